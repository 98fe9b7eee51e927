//! The tarball, the `.deb` and the wheel, each put in a temporary folder and used from there.

mod formats;
mod from_source;
mod python;
mod refusals;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use wavetap_tests::{Program, Run, Runtime, build_tool, repo, stage};

fn script(name: &str) -> Run {
    Run::on_host(repo().join("scripts").join(name))
}

fn shell(commands: &str) -> Run {
    Run::on_host("bash").args(["-euo", "pipefail", "-c", commands, "bash"])
}

/// The 35 of glibc 2.35.
fn minor(version: &str) -> Option<u32> {
    version.trim_end().split('.').nth(1)?.parse().ok()
}

/// Debian 12's build must serve Ubuntu 22.04. That of a later system serves only its own glibc.
fn glibc_limit() -> Vec<String> {
    let host = minor(&Run::on_host("getconf").arg("GNU_LIBC_VERSION").succeed().stdout).unwrap();
    if host <= 36 { Vec::new() } else { vec!["--glibc".into(), format!("2.{host}")] }
}

/// The latest version of glibc that the staged binaries ask the loader for.
fn glibc_floor() -> String {
    let libraries = crate::libraries::installed().into_iter().map(|name| stage().lib(&name));
    let latest = libraries.chain([stage().wavetap()]).filter_map(|file| {
        let bytes = fs::read(file).unwrap();
        let elf = goblin::elf::Elf::parse(&bytes).unwrap();
        let mut minors = Vec::new();
        for need in elf.verneed.as_ref()?.iter() {
            let names = need.iter().map(|version| elf.dynstrtab.get_at(version.vna_name).unwrap());
            minors.extend(names.filter(|name| name.starts_with("GLIBC_2.")).filter_map(minor));
        }
        minors.into_iter().max()
    });
    format!("2.{}", latest.max().unwrap())
}

/// Packages the stage into `folder`, under a umask that must not show in the result.
fn package(kind: &str, folder: &Path) -> PathBuf {
    let run = shell(r#"umask 077; exec "$@""#).arg(repo().join("scripts/package")).args(glibc_limit());
    let run = run.arg("--from").arg(stage().prefix()).arg("-o").arg(folder).arg(kind);
    run.env("SOURCE_DATE_EPOCH", "1700000000").succeed().stdout.trim_end().into()
}

/// A HIP program that is outside the checkout. It runs `often` as often as it is told to, and `once`.
fn program(folder: &Path) -> PathBuf {
    let copy = folder.join("app");
    fs::copy(Program::new("run/kernels.hip").build(Runtime::Rocm6_3), &copy).unwrap();
    copy
}

/// Traces, exports and reports with `command`, which must use the libraries of `prefix` and no others.
fn assert_does_the_main_job(command: &Path, prefix: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let job = r#"
        "$1" run --virtual-gpu -o capture -- "$2" 7
        "$1" export capture --format csv,json,perfetto,sqlite,parquet -o out
        cat out/*/*_kernel_trace.csv > kernels.csv
        "$1" report capture --html report.html > report.txt
        "$1" vgpu -- "$3/bin/rocprofv3" --kernel-trace --output-format csv -d v3 -o it -- "$2" 2
        "$1" run --virtual-gpu -- cat /proc/self/maps > maps"#;
    let run = shell(job).args([command, &program(folder.path()), prefix]);
    let outcome = run.env("PATH", "/usr/bin:/bin").succeed();
    assert_eq!(outcome.stdout, "done\ndone\n");
    let launches = |file| outcome.file(file).matches("physics::often<3>").count();
    assert_eq!((launches("kernels.csv"), launches("v3/it_kernel_trace.csv")), (7, 2), "{outcome}");
    assert!(launches("report.txt") > 0 && outcome.file("report.html").contains("physics::often"));

    let (maps, lib) = (outcome.file("maps"), prefix.canonicalize().unwrap().join("lib"));
    let files = maps.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    let ours: BTreeMap<_, _> = files
        .map(|file| (file, file.file_name().unwrap().to_str().unwrap()))
        .filter(|(_, name)| name.starts_with("libwavetap") || name.starts_with("librocprofiler"))
        .collect();
    assert!(ours.len() >= 5 && ours.keys().all(|file| file.parent() == Some(&lib)), "{maps}");
}

/// Builds the example tool against `prefix`, with CMake and with pkg-config, and runs both.
fn assert_serves_a_tools_build(command: &Path, prefix: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let job = r#"
        wavetap=$1 app=$2 prefix=$3
        cp -r "$4" source
        "$CMAKE" -S source -B build -DCMAKE_MAKE_PROGRAM="$MAKE_PROGRAM" -DCMAKE_PREFIX_PATH="$prefix" >&2
        "$CMAKE" --build build >&2
        mv build/libtool_example_c.so cmake.so
        eval "set -- $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig "$PKG_CONFIG" --cflags --libs rocprofiler-sdk)"
        "${CC:-cc}" -shared -fPIC -pthread source/tool_example.c "$@" -Wl,-z,defs,-rpath,"$prefix/lib" -o pc.so
        for tool in cmake pc; do
            ldd $tool.so > $tool.needs
            ROCP_TOOL_LIBRARIES=$PWD/$tool.so LD_LIBRARY_PATH=$prefix/lib "$wavetap" vgpu -- \
                sh -c 'LD_PRELOAD=$LD_PRELOAD:librocprofiler-sdk.so.1 exec "$0" 5' "$app" 2> $tool.table
        done"#;
    let source = repo().join("crates/tool-example/c");
    let run = shell(job).args([command, &program(folder.path()), prefix, &source]);
    let tools = [("CMAKE", "cmake"), ("MAKE_PROGRAM", "make"), ("PKG_CONFIG", "pkg-config")];
    let outcome = tools.iter().fold(run, |run, (name, tool)| run.env(name, build_tool(tool))).succeed();
    for tool in ["cmake", "pc"] {
        let needs = outcome.file(&format!("{tool}.needs"));
        assert!(needs.contains(&format!("=> {}/lib/librocprofiler-sdk.so.1", prefix.display())), "{needs}");
        let table = outcome.file(&format!("{tool}.table"));
        let row = table.lines().find(|line| line.contains("often"));
        assert_eq!(row.and_then(|row| row.split_whitespace().next()), Some("5"), "{table}");
    }
}

/// Where the wheel that `python` has installed keeps its libraries.
fn prefix_of(python: &Path) -> PathBuf {
    let ask = Run::on_host(python).args(["-c", "import wavetap; print(wavetap.prefix())"]);
    ask.succeed().stdout.trim_end().into()
}
