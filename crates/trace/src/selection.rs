//! Which part of a run is recorded, and a capture's note of what it was asked to leave out.

use std::ffi::OsString;
use std::fmt;

const PERIODS: &str = "WAVETAP_CAPTURE_PERIODS";
const EPOCH: &str = "WAVETAP_CAPTURE_EPOCH";
const PAUSED: &str = "WAVETAP_CAPTURE_PAUSED";
const INCLUDE: &str = "WAVETAP_CAPTURE_INCLUDE";
const EXCLUDE: &str = "WAVETAP_CAPTURE_EXCLUDE";

/// Waits for `delay_ns` and records for `length_ns`, `repeat` times. A `repeat` of 0 is for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub delay_ns: u64,
    pub length_ns: u64,
    pub repeat: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// They follow one another. Without any, the whole run is recorded.
    pub periods: Vec<Period>,
    /// The wall-clock time that the periods count from. With 0, each process counts from the moment
    /// that its tracing starts.
    pub epoch_ns: u64,
    /// Nothing is recorded before the program calls `roctxProfilerResume`.
    pub paused: bool,
    /// Regular expressions that are sought in a kernel's demangled name.
    pub include: Option<String>,
    pub exclude: Option<String>,
}

impl Selection {
    /// Whether a window is open `elapsed_ns` into the run, and the next time that this may change.
    pub fn window_at(&self, elapsed_ns: u64) -> (bool, Option<u64>) {
        let mut start = 0u64;
        for &Period { delay_ns, length_ns, repeat } in &self.periods {
            let cycle = delay_ns.saturating_add(length_ns);
            let Some(done) = (elapsed_ns - start).checked_div(cycle) else { continue };
            if repeat == 0 || done < repeat {
                let start = start + done * cycle;
                let open = elapsed_ns - start >= delay_ns;
                let change = start.checked_add(if open { cycle } else { delay_ns });
                return (open, change.filter(|&change| change != u64::MAX));
            }
            start += repeat * cycle;
        }
        (self.periods.is_empty(), None)
    }

    pub(crate) fn variables(&self) -> [(&'static str, OsString); 5] {
        let periods = self.periods.iter().map(|it| format!("{}:{}:{}", it.delay_ns, it.length_ns, it.repeat));
        [
            (PERIODS, periods.collect::<Vec<_>>().join(",")),
            (EPOCH, self.epoch_ns.to_string()),
            (PAUSED, u8::from(self.paused).to_string()),
            (INCLUDE, self.include.clone().unwrap_or_default()),
            (EXCLUDE, self.exclude.clone().unwrap_or_default()),
        ]
        .map(|(name, value)| (name, value.into()))
    }

    pub(crate) fn from_variables(variable: &impl Fn(&str) -> Option<OsString>) -> Self {
        let text = |name| variable(name)?.into_string().ok().filter(|text| !text.is_empty());
        let period = |text: &str| {
            let mut numbers = text.split(':').map(|number| number.parse().ok());
            Some(Period { delay_ns: numbers.next()??, length_ns: numbers.next()??, repeat: numbers.next()?? })
        };
        Self {
            periods: text(PERIODS).unwrap_or_default().split(',').filter_map(period).collect(),
            epoch_ns: text(EPOCH).and_then(|text| text.parse().ok()).unwrap_or(0),
            paused: text(PAUSED).is_some_and(|text| text == "1"),
            include: text(INCLUDE),
            exclude: text(EXCLUDE),
        }
    }
}

/// Why a process's file lacks some of its work on purpose. None of it is a loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    pub window: bool,
    pub pause: bool,
    pub filter: bool,
    /// The file holds one attach, and nothing from before or after it.
    pub attached: bool,
}

impl LeftOut {
    pub fn any(self) -> bool {
        self != Self::default()
    }

    pub fn union(self, other: Self) -> Self {
        Self::from_word(self.word() | other.word())
    }

    fn flags(self) -> [bool; 4] {
        [self.window, self.pause, self.filter, self.attached]
    }

    pub(crate) fn word(self) -> u64 {
        (0..).zip(self.flags()).map(|(bit, set)| u64::from(set) << bit).sum()
    }

    pub(crate) fn from_word(word: u64) -> Self {
        let [window, pause, filter, attached] = [0, 1, 2, 3].map(|bit| word >> bit & 1 == 1);
        Self { window, pause, filter, attached }
    }
}

/// Such as "a time window and a kernel filter".
impl fmt::Display for LeftOut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = ["a time window", "a roctx pause", "a kernel filter", "the span of the attach"];
        let names: Vec<_> = names.into_iter().zip(self.flags()).filter(|it| it.1).map(|it| it.0).collect();
        match names.split_last() {
            None => out.write_str("nothing"),
            Some((only, [])) => out.write_str(only),
            Some((last, rest)) => write!(out, "{} and {last}", rest.join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(periods: &[(u64, u64, u64)]) -> Selection {
        let period = |&(delay_ns, length_ns, repeat)| Period { delay_ns, length_ns, repeat };
        Selection { periods: periods.iter().map(period).collect(), ..Selection::default() }
    }

    #[test]
    fn periods_follow_one_another_and_the_last_may_repeat_for_ever() {
        let picture = |periods| {
            let selection = with(periods);
            let open: Vec<_> = (0..20).map(|time| selection.window_at(time)).collect();
            for (time, &(is_open, change)) in open.iter().enumerate() {
                let change = change.map_or(open.len(), |change| open.len().min(change as usize));
                assert!(change > time && open[time..change].iter().all(|later| later.0 == is_open));
            }
            open.iter().map(|it| if it.0 { '#' } else { '.' }).collect::<String>()
        };
        assert_eq!(picture(&[]), "####################");
        assert_eq!(picture(&[(2, 1, 2), (0, 0, 0), (0, 2, 1)]), "..#..###............");
        assert_eq!(picture(&[(0, 3, 1), (3, 2, 0)]), "###...##...##...##..");
        assert_eq!(picture(&[(5, u64::MAX, 1)]), ".....###############");
        assert_eq!(with(&[(5, u64::MAX, 1)]).window_at(5), (true, None));
    }

    #[test]
    fn a_selection_comes_back_from_its_variables() {
        let (include, exclude) = (Some("a,b:c".into()), Some("^d".into()));
        let full = Selection { epoch_ns: 9, paused: true, include, exclude, ..with(&[(1, 2, 3), (0, 5, 0)]) };
        for selection in [Selection::default(), full] {
            let variables = selection.variables();
            let find = |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.clone());
            assert_eq!(Selection::from_variables(&find), selection);
        }
    }
}
