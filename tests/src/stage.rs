//! The release install that the tests run against.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use crate::lock::with_lock;

/// An installed tree, as `scripts/install` lays it out.
#[derive(Debug)]
pub struct Stage {
    prefix: PathBuf,
}

impl Stage {
    pub fn prefix(&self) -> &Path {
        &self.prefix
    }

    /// The `wavetap` command.
    pub fn wavetap(&self) -> PathBuf {
        self.file("bin/wavetap")
    }

    /// A file in `lib/`.
    pub fn lib(&self, name: &str) -> PathBuf {
        self.file(&format!("lib/{name}"))
    }

    fn file(&self, relative: &str) -> PathBuf {
        let path = self.prefix.join(relative);
        assert!(path.exists(), "{} is not installed", path.display());
        path
    }
}

/// The tree that `WAVETAP_STAGE` names, or else `target/stage`, brought up to date once in each run.
pub fn stage() -> &'static Stage {
    static STAGE: OnceLock<Stage> = OnceLock::new();
    STAGE.get_or_init(|| Stage {
        prefix: env::var_os("WAVETAP_STAGE").map_or_else(install, |ready| repo().join(ready)),
    })
}

fn install() -> PathBuf {
    let prefix = target().join("stage");
    with_lock(&target().join("stage.lock"), || {
        // nextest gives each test a process of its own; the first one installs for all.
        let (stamp, run) = (target().join("stage.run"), env::var("NEXTEST_RUN_ID").ok());
        if run.is_none() || fs::read_to_string(&stamp).ok() != run {
            script("install", [&prefix]);
            fs::write(stamp, run.unwrap_or_default()).expect("the stage's stamp");
        }
    });
    prefix
}

/// The checkout.
pub fn repo() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the package is inside the workspace")
}

/// The path of a tool that `scripts/get-build-tool` knows, which is installed first if it is missing.
pub fn build_tool(name: &str) -> String {
    script("get-build-tool", [name])
}

pub(crate) fn target() -> PathBuf {
    repo().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Runs one of `scripts/` and returns what it printed.
pub(crate) fn script(name: &str, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let mut command = Command::new(repo().join("scripts").join(name));
    let output = command.args(args).output().unwrap_or_else(|error| panic!("scripts/{name}: {error}"));
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().to_owned()
}
