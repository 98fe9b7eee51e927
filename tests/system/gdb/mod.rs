//! GDB on our debugger library, and the `amdgpu_trace` command.

mod logic;
mod session;

use std::path::PathBuf;

use wavetap_tests::stage;

/// Where the command is installed.
fn scripts() -> PathBuf {
    stage().prefix().join("share/wavetap/gdb")
}
