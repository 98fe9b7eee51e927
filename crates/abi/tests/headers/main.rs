//! The committed headers in `include/`.
#![allow(clippy::disallowed_methods, reason = "it is a test")]

mod compiler;

use std::path::{Path, PathBuf};
use std::{env, fs};

use compiler::{Compiler, Language, Rocm, include_folder};
use wavetap_abi_gen::{Description, c};

fn description() -> Description {
    Description::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("api")).unwrap()
}

/// No ROCm, the system's, and each folder in `WAVETAP_TEST_ROCM_INCLUDE`.
fn rocms() -> Vec<Rocm> {
    let more = env::var_os("WAVETAP_TEST_ROCM_INCLUDE").unwrap_or_default();
    let more = env::split_paths(&more).filter(|folder| !folder.as_os_str().is_empty()).map(Rocm::From);
    [Rocm::Absent, Rocm::System].into_iter().chain(more).collect()
}

fn check_everywhere(source: &str) {
    for rocm in rocms() {
        println!("ROCm headers: {rocm:?}");
        Compiler::new(Language::C, &rocm).check(source);
        Compiler::new(Language::Cxx, &rocm).check(source);
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn the_committed_headers_match_the_description() {
    let (folder, headers) = (include_folder(), c::generate(&description()));
    for header in &headers {
        let is_fresh = fs::read_to_string(folder.join(&header.path)).is_ok_and(|text| text == header.text);
        assert!(is_fresh, "include/{} is stale: run `cargo run -p wavetap-abi-gen`", header.path);
    }
    for path in files_under(&folder) {
        let is_described = headers.iter().any(|header| folder.join(&header.path) == path);
        let is_generated = fs::read_to_string(&path).unwrap().starts_with(c::NOTICE);
        assert_eq!(is_generated, is_described, "{} is no longer described: delete it", path.display());
    }
}

#[test]
fn each_header_compiles_by_itself_without_rocm() {
    let compiler = Compiler::new(Language::C, &Rocm::Absent);
    compiler.check("#if __has_include(<hsa/hsa.h>) || __has_include(<hip/hip_runtime.h>)\n#error\n#endif\n");
    for header in c::generate(&description()) {
        compiler.check(&format!("#include <{}>\n", header.path));
    }
}

#[test]
fn a_tool_compiles_as_c_and_cxx_with_any_rocm_headers() {
    check_everywhere(include_str!("tool.c"));
}

#[test]
fn c_and_cxx_lay_out_every_record_as_rust_does() {
    // The two roctx interfaces give one macro different values, so no source can include both.
    check_everywhere(&c::layout_checks(&description(), |module| module != "roctracer"));
    check_everywhere(&c::layout_checks(&description(), |module| module == "roctracer"));
}

#[test]
fn the_macros_and_inline_functions_work_in_c_and_cxx() {
    for language in [Language::C, Language::Cxx] {
        Compiler::new(language, &Rocm::Absent).run(include_str!("macros.c"));
    }
}

#[test]
fn the_cxx_helpers_name_compare_and_hash() {
    for rocm in rocms() {
        Compiler::new(Language::Cxx, &rocm).run(include_str!("helpers.cpp"));
    }
}
