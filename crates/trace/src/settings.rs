//! What the command tells the capture tool, and the variables that carry it into each process.

use std::ffi::OsString;
use std::ops::BitOr;
use std::path::PathBuf;
use std::str::FromStr;

use crate::selection::Selection;

const FOLDER: &str = "WAVETAP_CAPTURE_FOLDER";
const LAUNCH: &str = "WAVETAP_CAPTURE_LAUNCH";
const TRACED: &str = "WAVETAP_CAPTURE_TRACED";
const LAST: &str = "WAVETAP_CAPTURE_LAST";
const STACKS: &str = "WAVETAP_CAPTURE_STACKS";
const CATCH_SIGBUS: &str = "WAVETAP_CAPTURE_CATCH_SIGBUS";
/// It is 1 in a process on standby.
pub const STANDBY: &str = "WAVETAP_CAPTURE_STANDBY";

/// A set of things to trace. Its bits are part of the capture format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traced(u32);

impl Traced {
    pub const NONE: Self = Self(0);
    pub const KERNEL: Self = Self(1);
    pub const COPY: Self = Self(1 << 1);
    pub const MARKER: Self = Self(1 << 2);
    pub const HIP_RUNTIME: Self = Self(1 << 3);
    pub const HIP_COMPILER: Self = Self(1 << 4);
    pub const HSA_CORE: Self = Self(1 << 5);
    pub const HSA_AMD: Self = Self(1 << 6);
    pub const HSA_IMAGE: Self = Self(1 << 7);
    pub const HSA_FINALIZER: Self = Self(1 << 8);
    pub const ALLOCATION: Self = Self(1 << 9);
    pub const SCRATCH: Self = Self(1 << 10);
    pub const RCCL: Self = Self(1 << 11);
    pub const ROCDECODE: Self = Self(1 << 12);
    pub const ROCJPEG: Self = Self(1 << 13);

    pub const DEFAULT: Self = Self(Self::KERNEL.0 | Self::COPY.0 | Self::MARKER.0 | Self::HIP_RUNTIME.0);
    pub const HSA: Self =
        Self(Self::HSA_CORE.0 | Self::HSA_AMD.0 | Self::HSA_IMAGE.0 | Self::HSA_FINALIZER.0);
    pub const ALL: Self = Self((Self::ROCJPEG.0 << 1) - 1);

    /// As the command line has them.
    pub const NAMES: [(&str, Self); 16] = [
        ("kernel", Self::KERNEL),
        ("copy", Self::COPY),
        ("marker", Self::MARKER),
        ("hip", Self::HIP_RUNTIME),
        ("hip-compiler", Self::HIP_COMPILER),
        ("hsa", Self::HSA),
        ("hsa-core", Self::HSA_CORE),
        ("hsa-amd", Self::HSA_AMD),
        ("hsa-image", Self::HSA_IMAGE),
        ("hsa-finalizer", Self::HSA_FINALIZER),
        ("allocation", Self::ALLOCATION),
        ("scratch", Self::SCRATCH),
        ("rccl", Self::RCCL),
        ("rocdecode", Self::ROCDECODE),
        ("rocjpeg", Self::ROCJPEG),
        ("all", Self::ALL),
    ];

    /// Whether the two have anything in common.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn word(self) -> u64 {
        self.0.into()
    }

    /// A file that doesn't say may hold anything.
    pub(crate) fn from_word(word: u64) -> Self {
        if word == 0 { Self::ALL } else { Self(word as u32) }
    }
}

impl BitOr for Traced {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// An absolute path.
    pub folder: PathBuf,
    /// Marks the files of one command's processes, among those of a job's other ranks.
    pub launch: u32,
    pub traced: Traced,
    /// How much of each process's latest events the flight recorder keeps.
    pub last_bytes: Option<u64>,
    pub selection: Selection,
    /// Whether launches get their host call stacks.
    pub stacks: bool,
    /// Nothing is recorded until an attach, which names the folder.
    pub standby: bool,
    /// Whether a process is to outlive the [truncation](crate::truncation) of its file.
    pub catch_sigbus: bool,
}

impl Settings {
    pub fn new(folder: PathBuf) -> Self {
        let (last_bytes, selection, stacks, standby, catch_sigbus) = Default::default();
        Self {
            folder,
            launch: 0,
            traced: Traced::DEFAULT,
            last_bytes,
            selection,
            stacks,
            standby,
            catch_sigbus,
        }
    }

    /// Every variable is set, blank if need be, so that none is inherited from an outer run.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        let number = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default().into();
        let mut variables = vec![
            (FOLDER, self.folder.clone().into()),
            (LAUNCH, number(Some(self.launch.into()))),
            (TRACED, number(Some(self.traced.0.into()))),
            (LAST, number(self.last_bytes)),
            (STACKS, number(Some(self.stacks.into()))),
            (STANDBY, number(Some(self.standby.into()))),
            (CATCH_SIGBUS, number(Some(self.catch_sigbus.into()))),
        ];
        variables.extend(self.selection.variables());
        variables
    }

    /// `None` without a folder, unless on standby.
    pub fn from_variables(variable: impl Fn(&str) -> Option<OsString>) -> Option<Self> {
        fn parsed<T: FromStr>(value: Option<OsString>) -> Option<T> {
            value?.to_str()?.parse().ok()
        }
        let [stacks, standby, catch_sigbus] =
            [STACKS, STANDBY, CATCH_SIGBUS].map(|name| parsed(variable(name)) == Some(1));
        Some(Self {
            folder: variable(FOLDER).or(standby.then(OsString::new))?.into(),
            launch: parsed(variable(LAUNCH)).unwrap_or(0),
            traced: parsed(variable(TRACED)).map_or(Traced::DEFAULT, Traced),
            last_bytes: parsed(variable(LAST)),
            selection: Selection::from_variables(&variable),
            stacks,
            standby,
            catch_sigbus,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_come_back_from_their_variables() {
        let plain = Settings::new("/a b".into());
        let full = Settings { launch: 7, traced: Traced::HSA, last_bytes: Some(1 << 40), ..plain.clone() };
        for settings in [plain, full] {
            let variables = settings.variables();
            let find = |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.clone());
            assert_eq!(Settings::from_variables(find), Some(settings));
        }
    }
}
