//! The virtual GPU's settings. The command checks its flags with the parser that the device reads
//! its variables with, so the two accept the same values and refuse the rest in the same words.

mod machine;

use std::ffi::OsString;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

pub use machine::{Chip, GpuList, Machine};

/// The names of the environment variables.
pub mod variable {
    macro_rules! variables {
        ($($name:ident)+) => {
            $(pub const $name: &str = concat!("WAVETAP_VGPU_", stringify!($name));)+
            /// In the order in which they are applied.
            pub(crate) const ALL: &[&str] = &[$($name),+];
        };
    }

    pub const TRUTH: &str = "WAVETAP_VGPU_TRUTH";

    // `HARSH` is first, so that any other variable overrides its part of it.
    variables! {
        HARSH GPUS SEED THREAD NO_EXECUTE WORKERS KERNEL_NS RENDEZVOUS
        DRIFT_PPM OFFSET_NS TICK_KHZ WANDER_PPM WANDER_PERIOD_NS STEP_NS STEP_PERIOD_NS SAMPLE_NS SAMPLE_STALL_NS
        JITTER_NS REORDER_NS EARLY_START_NS STUCK NO_TIMESTAMPS
        CHIP SOCKETS PARTITIONS FORBIDDEN NO_RENDER_NODE UNSUPPORTED NPU NEED_DOORBELLS EXTENDED_DISPATCH
    }
}

pub const MAX_GPUS: usize = 16;
const MAX_DRIFT_PPM: f64 = 100_000.0;
/// Sixteen times this still fits a signed count of nanoseconds.
const MAX_OFFSET_NS: i64 = 100_000_000_000_000_000;
const MAX_KERNEL_NS: u64 = 1_000_000_000_000_000_000;
const MAX_GROUP: u64 = 4096;
pub const MAX_WORKERS: usize = 256;
const MAX_DELAY_NS: u64 = 1_000_000_000;
const PERIOD_NS: RangeInclusive<u64> = 1_000_000..=1_000_000_000_000;
const MAX_STEP_NS: i64 = *PERIOD_NS.end() as i64 / 2;

/// What [`variable::HARSH`] stands for: everything that a correct program survives.
const HARSH_VALUES: [(&str, &str); 8] = [
    (variable::DRIFT_PPM, "-500"),
    (variable::TICK_KHZ, "27000"),
    (variable::WANDER_PPM, "20"),
    (variable::STEP_NS, "50000"),
    (variable::SAMPLE_NS, "20000"),
    (variable::SAMPLE_STALL_NS, "1000000"),
    (variable::JITTER_NS, "20000"),
    (variable::REORDER_NS, "100000"),
];

/// A number that applies to the kernels whose name contains `name`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub name: String,
    pub value: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub gpus: usize,
    pub drift_ppm: f64,
    pub offset_ns: i64,
    pub truth: Option<PathBuf>,
    /// The duration of a kernel that none of `durations` names.
    pub kernel_ns: u64,
    pub durations: Vec<Rule>,
    pub rendezvous: Vec<Rule>,
    pub seed: u64,
    pub no_timestamps: bool,
    pub thread: bool,
    pub no_execute: bool,
    /// How many tasks run waves, the device's main one included.
    pub workers: usize,
    pub tick_khz: u32,
    pub wander_ppm: f64,
    pub wander_period_ns: u64,
    /// Once in each period a counter jumps ahead by this, or stands still if it is negative.
    pub step_ns: i64,
    pub step_period_ns: u64,
    /// The longest that a clock sample takes, unless it stalls.
    pub sample_ns: u64,
    pub sample_stall_ns: u64,
    pub jitter_ns: u64,
    /// A dispatch that may overlap others runs longer by up to half its time, plus up to this.
    pub reorder_ns: u64,
    /// A dispatch's start tick is that of so long before its true start.
    pub early_start_ns: u64,
    /// Which launch of these kernels, counted from 1, never starts.
    pub stuck: Vec<Rule>,
    pub machine: Machine,
    /// A queue looks at its write index only when its doorbell has been rung.
    pub need_doorbells: bool,
    pub extended_dispatch: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gpus: 2,
            drift_ppm: 0.0,
            offset_ns: 10_000_000_000_000,
            truth: None,
            kernel_ns: 2000,
            durations: Vec::new(),
            rendezvous: Vec::new(),
            seed: 0,
            no_timestamps: false,
            thread: false,
            no_execute: false,
            workers: std::thread::available_parallelism().map_or(1, |cpus| cpus.get().min(MAX_WORKERS)),
            tick_khz: 100_000,
            wander_ppm: 0.0,
            wander_period_ns: 1_000_000_000,
            step_ns: 0,
            step_period_ns: 1_000_000_000,
            sample_ns: 10_000,
            sample_stall_ns: 0,
            jitter_ns: 0,
            reorder_ns: 1000,
            early_start_ns: 0,
            stuck: Vec::new(),
            machine: Machine::default(),
            need_doorbells: false,
            extended_dispatch: false,
        }
    }
}

/// A value that was refused.
#[derive(Debug, PartialEq, Eq)]
pub struct Error {
    pub variable: &'static str,
    pub value: String,
    pub reason: String,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}: {}", self.variable, self.value, self.reason)
    }
}

impl std::error::Error for Error {}

impl Settings {
    /// Reads every variable through `lookup`. One that is unset or blank keeps its default.
    pub fn read(lookup: impl Fn(&str) -> Option<OsString>) -> Result<Self, Error> {
        let truth = lookup(variable::TRUTH).filter(|path| !path.is_empty()).map(PathBuf::from);
        let mut settings = Self { truth, ..Self::default() };
        for &variable in variable::ALL {
            let value = lookup(variable).unwrap_or_default().to_string_lossy().trim().to_owned();
            if !value.is_empty() {
                settings.set(variable, &value).map_err(|reason| Error { variable, value, reason })?;
            }
        }
        let longest_step = settings.step_period_ns / 2;
        if settings.step_ns.unsigned_abs() > longest_step {
            let reason = format!("expected at most half the steps' period, {longest_step}, either way");
            return Err(Error { variable: variable::STEP_NS, value: settings.step_ns.to_string(), reason });
        }
        let Machine { chip, forbidden, no_render_node, unsupported, .. } = settings.machine;
        for (variable, list) in [
            (variable::FORBIDDEN, forbidden),
            (variable::NO_RENDER_NODE, no_render_node),
            (variable::UNSUPPORTED, unsupported),
        ] {
            if let Some(gpu) = list.highest().filter(|&gpu| gpu >= settings.gpus) {
                let reason = format!("expected a GPU's number, from 0 to {}", settings.gpus - 1);
                return Err(Error { variable, value: gpu.to_string(), reason });
            }
        }
        // The interpreter knows no other instruction set.
        settings.no_execute |= chip != Chip::Gfx90a;
        Ok(settings)
    }

    /// Applies one variable's value, or says what it should have been.
    pub fn set(&mut self, variable: &str, value: &str) -> Result<(), String> {
        match variable {
            variable::GPUS => self.gpus = whole(value, 1..=MAX_GPUS)?,
            variable::DRIFT_PPM => {
                self.drift_ppm = within(value, -MAX_DRIFT_PPM..=MAX_DRIFT_PPM, "a number")?
            }
            variable::OFFSET_NS => self.offset_ns = whole(value, -MAX_OFFSET_NS..=MAX_OFFSET_NS)?,
            variable::SEED => self.seed = whole(value, 0..=u64::MAX)?,
            variable::NO_TIMESTAMPS => self.no_timestamps = switch(value)?,
            variable::THREAD => self.thread = switch(value)?,
            variable::NO_EXECUTE => self.no_execute = switch(value)?,
            variable::WORKERS => self.workers = whole(value, 1..=MAX_WORKERS)?,
            variable::TICK_KHZ => self.tick_khz = whole(value, 1000..=1_000_000)?,
            variable::WANDER_PPM => self.wander_ppm = within(value, 0.0..=MAX_DRIFT_PPM, "a number")?,
            variable::WANDER_PERIOD_NS => self.wander_period_ns = whole(value, PERIOD_NS)?,
            variable::STEP_NS => self.step_ns = whole(value, -MAX_STEP_NS..=MAX_STEP_NS)?,
            variable::STEP_PERIOD_NS => self.step_period_ns = whole(value, PERIOD_NS)?,
            variable::SAMPLE_NS => self.sample_ns = whole(value, 0..=MAX_DELAY_NS)?,
            variable::SAMPLE_STALL_NS => self.sample_stall_ns = whole(value, 0..=MAX_DELAY_NS)?,
            variable::JITTER_NS => self.jitter_ns = whole(value, 0..=MAX_DELAY_NS)?,
            variable::EARLY_START_NS => self.early_start_ns = whole(value, 0..=MAX_DELAY_NS)?,
            variable::REORDER_NS => self.reorder_ns = whole(value, 0..=MAX_DELAY_NS)?,
            variable::CHIP => self.machine.chip = Chip::parse(value)?,
            variable::SOCKETS => self.machine.sockets = whole(value, 1..=machine::MAX_SOCKETS)?,
            variable::PARTITIONS => self.machine.partitions = whole(value, 1..=machine::MAX_PARTITIONS)?,
            variable::FORBIDDEN => self.machine.forbidden = GpuList::parse(value)?,
            variable::NO_RENDER_NODE => self.machine.no_render_node = GpuList::parse(value)?,
            variable::UNSUPPORTED => self.machine.unsupported = GpuList::parse(value)?,
            variable::NPU => self.machine.npu = switch(value)?,
            variable::NEED_DOORBELLS => self.need_doorbells = switch(value)?,
            variable::EXTENDED_DISPATCH => self.extended_dispatch = switch(value)?,
            variable::HARSH => {
                if switch(value)? {
                    HARSH_VALUES.iter().try_for_each(|(variable, value)| self.set(variable, value))?;
                }
            }
            variable::STUCK => {
                for entry in value.split(',') {
                    self.stuck.push(rule(entry, 1..=u64::MAX)?);
                }
            }
            variable::KERNEL_NS => {
                for entry in value.split(',') {
                    if entry.contains('=') {
                        self.durations.push(rule(entry, 0..=MAX_KERNEL_NS)?);
                    } else {
                        self.kernel_ns = whole(entry, 0..=MAX_KERNEL_NS)?;
                    }
                }
            }
            variable::RENDEZVOUS => {
                for entry in value.split(',') {
                    self.rendezvous.push(rule(entry, 1..=MAX_GROUP)?);
                }
            }
            _ => return Err(format!("{variable} is not a setting")),
        }
        Ok(())
    }

    /// How long a kernel takes. The last rule that matches wins.
    pub fn duration_of(&self, kernel: &str) -> u64 {
        last_match(&self.durations, kernel).map_or(self.kernel_ns, |rule| self.durations[rule].value)
    }

    /// The index of the rendezvous that a kernel takes part in. The last rule that matches wins.
    pub fn rendezvous_of(&self, kernel: &str) -> Option<usize> {
        last_match(&self.rendezvous, kernel)
    }

    /// The index of the rule in `stuck` that counts a kernel's launches. The last that matches wins.
    pub fn stuck_rule_of(&self, kernel: &str) -> Option<usize> {
        last_match(&self.stuck, kernel)
    }
}

fn switch(text: &str) -> Result<bool, String> {
    whole(text, 0..=1).map(|number| number == 1)
}

fn last_match(rules: &[Rule], kernel: &str) -> Option<usize> {
    rules.iter().rposition(|rule| kernel.contains(&rule.name))
}

fn rule(entry: &str, range: RangeInclusive<u64>) -> Result<Rule, String> {
    match entry.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => {
            Ok(Rule { name: name.trim().to_owned(), value: whole(value, range)? })
        }
        _ => Err("expected part of a kernel's name, then '=' and a number".to_owned()),
    }
}

fn whole<T: FromStr + PartialOrd + fmt::Display>(text: &str, range: RangeInclusive<T>) -> Result<T, String> {
    within(text, range, "a whole number")
}

fn within<T>(text: &str, range: RangeInclusive<T>, kind: &str) -> Result<T, String>
where
    T: FromStr + PartialOrd + fmt::Display,
{
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected {kind} from {} to {}", range.start(), range.end()))
}

#[cfg(test)]
mod tests {
    use super::variable::*;
    use super::*;

    fn read(variable: &str, value: &str) -> Result<Settings, Error> {
        Settings::read(|name| (name == variable).then(|| value.into()))
    }

    #[test]
    fn the_last_matching_rule_gives_a_kernel_its_duration() {
        let settings = read(KERNEL_NS, "slow=9, 5 ,slower=11").unwrap();
        assert_eq!(["_Z4slowv", "_Z6slowerv", "other"].map(|name| settings.duration_of(name)), [9, 11, 5]);
    }

    #[test]
    fn drift_may_be_negative_and_fractional() {
        assert_eq!(read(DRIFT_PPM, "-0.25").unwrap().drift_ppm, -0.25);
    }

    #[test]
    fn any_other_variable_overrides_its_part_of_harsh() {
        let lookup = |name: &str| {
            [(HARSH, "1"), (STEP_NS, "0")].iter().find(|set| set.0 == name).map(|set| set.1.into())
        };
        let harsh = read(HARSH, "1").unwrap();
        assert_ne!(harsh.step_ns, 0);
        assert_eq!(Settings::read(lookup), Ok(Settings { step_ns: 0, ..harsh }));
    }

    #[test]
    fn a_blank_variable_keeps_its_default() {
        assert_eq!(read(GPUS, " "), Ok(Settings::default()));
    }

    #[test]
    fn a_bad_value_is_refused_with_its_variable_and_what_was_expected() {
        let error = read(GPUS, "17").unwrap_err();
        assert_eq!(error.to_string(), "WAVETAP_VGPU_GPUS=17: expected a whole number from 1 to 16");
        let bad = [
            (GPUS, "0"),
            (DRIFT_PPM, "NaN"),
            (DRIFT_PPM, "inf"),
            (OFFSET_NS, "1.5"),
            (KERNEL_NS, "-1"),
            (KERNEL_NS, "=5"),
            (KERNEL_NS, "a=5,"),
            (RENDEZVOUS, "3"),
            (RENDEZVOUS, "a=0"),
            (SEED, "x"),
            (NO_TIMESTAMPS, "2"),
            (WORKERS, "0"),
            (TICK_KHZ, "0"),
            (WANDER_PPM, "-1"),
            (STEP_NS, "-500000001"),
            (STEP_PERIOD_NS, "0"),
            (STUCK, "a=0"),
            (CHIP, "gfx900"),
            (SOCKETS, "0"),
            (PARTITIONS, "9"),
            (FORBIDDEN, "0,2"),
            (NO_RENDER_NODE, "16"),
            (UNSUPPORTED, "0,"),
        ];
        for (variable, value) in bad {
            assert_eq!(read(variable, value).unwrap_err().variable, variable, "{value}");
        }
    }
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, fuzz};

    use super::*;

    #[test]
    fn any_value_of_any_variable_is_refused_or_within_its_range() {
        fuzz(Shape::Text, 1000, &["1", "-0.25", "2000000", "slow=9, 5", "a=2"], |bytes| {
            let (mut settings, value) = (Settings::default(), String::from_utf8_lossy(bytes));
            let taken =
                variable::ALL.iter().filter(|variable| settings.set(variable, &value).is_ok()).count();
            assert!((1..=MAX_GPUS).contains(&settings.gpus) && settings.drift_ppm.is_finite());
            assert!(settings.duration_of("slow") <= MAX_KERNEL_NS);
            taken > 0
        });
    }
}
