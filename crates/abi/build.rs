//! Generates this crate's types and tables from the description in `api/`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use wavetap_abi_gen::{Description, rust};

#[allow(clippy::disallowed_methods, reason = "it runs in the build")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=api");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for file in rust::generate(&Description::load(Path::new("api"))?) {
        fs::write(out.join(file.path), file.text)?;
    }
    Ok(())
}
