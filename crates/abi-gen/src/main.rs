//! Rewrites the generated headers in `include/` from the description.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use wavetap_abi_gen::{Description, c};

fn main() -> ExitCode {
    match regenerate(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn regenerate(project: &Path) -> Result<(), String> {
    for file in c::generate(&Description::load(&project.join("crates/abi/api"))?) {
        let path = project.join("include").join(&file.path);
        if fs::read_to_string(&path).is_ok_and(|old| old == file.text) {
            continue;
        }
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&path, file.text))
            .map_err(|error| format!("{}: {error}", path.display()))?;
        println!("wrote include/{}", file.path);
    }
    Ok(())
}
