//! What the installed libraries export and need, and how a build finds them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use goblin::elf::{Elf, section_header::SHN_UNDEF};
use wavetap_tests::{Run, repo, stage};

const SYSTEM: [&str; 3] = ["libc.so.6", "libgcc_s.so.1", "ld-linux-x86-64.so.2"];

/// A library, the installed headers that declare its exports, and those exports that no header does.
/// A name that ends in `*` is a prefix.
const LIBRARIES: &[(&str, &[&str], &str)] = &[
    (
        "librocprofiler-register.so.0",
        &["rocprofiler-register"],
        "rocprofiler_register_invoke_* rocprofiler_register_attach rocprofiler_register_detach",
    ),
    (
        "librocprofiler-sdk.so.1",
        &["rocprofiler-sdk", "wavetap"],
        "rocprofiler_set_api_table OnLoad HSA_AMD_TOOL_PRIORITY ompt_start_tool wavetap_marker_reaches \
         wavetap_complete_directly wavetap_watch_untraced wavetap_watch_clocks wavetap_query_hip_device \
         wavetap_count_thread",
    ),
    ("librocprofiler-sdk-rocpd.so.1", &["rocprofiler-sdk-rocpd"], ""),
    ("librocprofiler-sdk-roctx.so.1", &["rocprofiler-sdk-roctx"], "rocprofiler_register_import_roctx"),
    (
        "libroctracer64.so.4",
        &["roctracer"],
        "OnLoad OnUnload HSA_AMD_TOOL_PRIORITY roctracer_load roctracer_unload roctracer_flush_buf \
         roctracer_mark roctracer_enable_* roctracer_disable_*",
    ),
    ("libroctx64.so.4", &["roctracer/roctx.h"], "roctxRegisterTracerCallback"),
    ("librocm-dbgapi.so.0", &["amd-dbgapi"], ""),
    ("libtool_example.so", &[], "rocprofiler_configure"),
    ("libwavetap_capture.so", &[], "rocprofiler_configure"),
    ("libwavetap_hip.so", &[], "hip* __hip* _Z22hip* _Z23hip* _Z24hip*"),
    ("libwavetap_kokkos.so", &[], "kokkosp_*"),
    (
        "libwavetap_vgpu.so",
        &[],
        "amdgpu_* drm* __open* open* fopen* popen access stat* lstat* readdir* closedir ioctl pread* __pread* pwrite*",
    ),
];

/// The files in `lib/` that are neither links nor folders.
pub fn installed() -> Vec<String> {
    let entries = fs::read_dir(stage().prefix().join("lib")).unwrap().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().unwrap().is_file());
    files
        .map(|entry| entry.file_name().into_string().unwrap())
        .filter(|name| !name.contains(".new"))
        .collect()
}

pub fn text_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| text_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

fn exports<'a>(elf: &Elf<'a>) -> BTreeSet<&'a str> {
    let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != SHN_UNDEF as usize);
    defined.map(|symbol| elf.dynstrtab.get_at(symbol.st_name).unwrap()).collect()
}

#[test]
fn each_library_exports_its_interface_and_nothing_else() {
    for name in installed() {
        let row = LIBRARIES.iter().find(|row| row.0 == name);
        let (_, headers, others) = row.unwrap_or_else(|| panic!("{name} has no row in LIBRARIES"));
        let declared: String =
            headers.iter().map(|path| text_under(&stage().prefix().join("include").join(path))).collect();
        let belongs = |export: &str| {
            let listed =
                |word: &str| word.strip_suffix('*').map_or(word == export, |stem| export.starts_with(stem));
            [" ", "*"].iter().any(|before| declared.contains(&format!("{before}{export}(")))
                || others.split(' ').any(listed)
        };
        let bytes = fs::read(stage().lib(&name)).unwrap();
        let mut exports = exports(&Elf::parse(&bytes).unwrap());
        assert!(!exports.is_empty(), "{name}");
        exports.retain(|export| !belongs(export));
        assert!(exports.is_empty(), "{name} also exports {exports:?}");
    }
}

#[test]
fn each_library_has_its_own_name_and_needs_only_libc_libgcc_and_ours() {
    let ours = installed();
    assert!(LIBRARIES.iter().all(|row| ours.iter().any(|name| name == row.0)), "{ours:?}");
    for name in &ours {
        let bytes = fs::read(stage().lib(name)).unwrap();
        let elf = Elf::parse(&bytes).unwrap();
        assert_eq!(elf.soname, Some(name.as_str()));
        for needed in elf.libraries {
            assert!(
                SYSTEM.contains(&needed) || ours.iter().any(|name| name == needed),
                "{name} needs {needed}"
            );
        }
    }
}

#[test]
fn the_older_roctx_has_the_symbol_version_that_programs_bind() {
    let listing =
        Run::on_host("nm").args(["-D", "--defined-only"]).arg(stage().lib("libroctx64.so")).succeed();
    let versioned = listing.stdout.lines().filter(|line| line.ends_with("@@ROCTX_4.1"));
    assert_eq!(versioned.count(), 8, "{listing}");
}

#[test]
fn cmake_and_pkg_config_find_roctx() {
    let build = |script: &str| {
        let run = Run::on_host("sh").args(["-ec", script]).env("PREFIX", stage().prefix());
        let run = run.env("TOOL", repo().join("scripts/get-build-tool"));
        run.env("SOURCE", repo().join("tests/programs/packages")).succeed().stdout.clone()
    };
    let with_cmake = r#"
        cmake=$("$TOOL" cmake) make=$("$TOOL" make)
        "$cmake" -S "$SOURCE" -B . -DCMAKE_MAKE_PROGRAM="$make" -DCMAKE_PREFIX_PATH="$PREFIX" >&2
        "$cmake" --build . >&2
        ./user"#;
    assert_eq!(build(with_cmake), "depth 1\nAMD_INTERNAL_BUILD\n");
    let with_pkg_config = r#"
        flags=$(PKG_CONFIG_PATH="$PREFIX/lib/pkgconfig" "$("$TOOL" pkg-config)" --cflags --libs rocprofiler-sdk-roctx)
        eval "set -- $flags"
        "${CC:-cc}" "$SOURCE/user.c" "$@" -o user
        LD_LIBRARY_PATH="$PREFIX/lib" ./user"#;
    assert_eq!(build(with_pkg_config), "depth 1\n");
}
