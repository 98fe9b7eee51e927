//! Makes every tool depend on `librocprofiler-sdk.so.1`, with no SDK at hand.
//!
//! A tool is linked against a stand-in that has the SDK's soname. The stand-in defines only the
//! function that `export_tool!` alone refers to, so programs that export no tool, such as unit
//! tests, don't get the dependency. Its file has another name, so the loader never finds it.

use std::error::Error;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const NAME: &str = "wavetap_sdk_stand_in";

#[allow(clippy::disallowed_methods, reason = "it runs in the build")]
fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let source = folder.join(format!("{NAME}.rs"));
    fs::write(&source, "#[unsafe(no_mangle)] pub extern \"C\" fn rocprofiler_is_finalized() {}")?;

    let mut rustc = Command::new(env::var_os("RUSTC").ok_or("cargo sets RUSTC")?);
    rustc.args(["--crate-type=cdylib", "--edition=2024", "-Cstrip=symbols"]);
    rustc.args(["-Clink-arg=-Wl,-soname,librocprofiler-sdk.so.1", "--target", &env::var("TARGET")?]);
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    if !rustc.arg("--out-dir").arg(&folder).arg(source).status()?.success() {
        return Err(format!("{rustc:?} failed").into());
    }

    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-search=native={}", folder.display());
    println!("cargo::rustc-link-lib=dylib={NAME}");
    Ok(())
}
