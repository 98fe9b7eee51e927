//! The ROCm releases that the tests run on.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::stage::script;

/// One of AMD's runtimes. It is installed at first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Runtime {
    Rocm5_2,
    Rocm6_3,
    Rocm7,
}

impl Runtime {
    /// Its name among the scripts' arguments.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rocm5_2 => "5.2",
            Self::Rocm6_3 => "6.3",
            Self::Rocm7 => "7",
        }
    }

    /// The folder that `scripts/get-rocm` keeps it in.
    pub fn dir(self) -> &'static Path {
        static DIRS: [OnceLock<PathBuf>; 3] = [const { OnceLock::new() }; 3];
        DIRS[self as usize].get_or_init(|| script("get-rocm", [self.name()]).into())
    }

    /// One of its libraries, such as `libhsa-runtime64.so.1`.
    pub fn lib(self, name: &str) -> PathBuf {
        let path = self.dir().join("lib").join(name);
        assert!(path.exists(), "ROCm {} has no {name}", self.name());
        path
    }

    /// A `rocminfo` that runs on this runtime.
    pub fn rocminfo(self) -> PathBuf {
        // 6.3 borrows the program from 5.2.
        Self::Rocm5_2.dir();
        self.dir().join("bin/rocminfo")
    }
}
