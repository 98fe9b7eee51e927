//! For the build script of a `cdylib`: what cargo has no setting for.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// Names the library, binds its references to its own symbols, and keeps it loaded for good.
pub fn name(soname: &str) {
    println!("cargo::rerun-if-changed=build.rs");
    link_arg(&format!("-Wl,-soname,{soname},-Bsymbolic,-z,nodelete"));
}

/// Makes the library need another of ours, which the loader also looks for in the same folder.
///
/// Cargo cannot order one `cdylib` after another, so the link is against an empty stand-in.
pub fn needs(soname: &str) {
    let stand_in = out_dir().join(soname);
    let compiler = env::var_os("RUSTC_LINKER").unwrap_or("cc".into());
    let mut command = Command::new(compiler);
    command.args(["-shared", "-nostdlib", "-xc", "/dev/null", &format!("-Wl,-soname,{soname}"), "-o"]);
    output_of(command.arg(&stand_in));
    link_arg("-Wl,--push-state,--no-as-needed");
    link_arg(&stand_in.display().to_string());
    link_arg("-Wl,--pop-state,--enable-new-dtags,-rpath,$ORIGIN");
}

/// Declares the symbol versions that `wavetap_preload::export_versioned!` may use.
pub fn versions(names: &[&str]) {
    let script = out_dir().join("versions.map");
    let text: String = names.iter().map(|name| format!("{name} {{}};\n")).collect();
    fs::write(&script, text).expect("a writable build folder");
    // rustc passes a version script of its own, which only lld combines with a second one.
    let rustc = env::var_os("RUSTC").expect("cargo's variables");
    let libraries = output_of(Command::new(rustc).args(["--print", "target-libdir"]));
    let bundled = PathBuf::from(libraries.trim_end()).with_file_name("bin").join("gcc-ld");
    if bundled.is_dir() {
        link_arg(&format!("-B{}", bundled.display()));
    }
    link_arg("-fuse-ld=lld");
    link_arg("-Xlinker");
    link_arg(&format!("--version-script={}", script.display()));
}

fn link_arg(argument: &str) {
    println!("cargo::rustc-cdylib-link-arg={argument}");
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo's variables").into()
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
