//! What each package holds, and that it works where it lands.

use std::fs;
use std::path::Path;

use wavetap_tests::{Run, repo, stage};

use super::{assert_does_the_main_job, assert_serves_a_tools_build, glibc_floor, package, prefix_of, shell};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every line of `tar -tv` must be root's, and readable by all.
fn assert_is_for_every_user(listing: &str) {
    assert!(listing.lines().count() > 50, "{listing}");
    for line in listing.lines() {
        let [mode, owner, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
        let is_public = mode.starts_with('l') || ["rwxr-xr-x", "rw-r--r--"].contains(&&mode[1..]);
        assert!(is_public && ["0/0", "root/root"].contains(&owner), "{line}");
    }
}

#[test]
fn the_tarball_is_the_install_and_works_wherever_it_is_moved() {
    let folder = tempfile::tempdir().unwrap();
    let tarball = package("tarball", folder.path());
    assert!(tarball.ends_with(format!("wavetap-{VERSION}-x86_64-glibc{}.tar.gz", glibc_floor())));
    let prefix = folder.path().join("moved here");
    let unpack =
        r#"tar -xvvf "$1"; mv wavetap-* "$2"; diff -r --no-dereference -x doc -x __pycache__ "$2" "$3""#;
    assert_is_for_every_user(&shell(unpack).args([&tarball, &prefix, stage().prefix()]).succeed().stdout);

    let notices = fs::read_to_string(prefix.join("share/doc/wavetap/THIRD-PARTY")).unwrap();
    assert!(notices.contains("\nparquet ") && notices.contains("Apache License"));
    assert!(!notices.contains("\nproptest "), "only tests use that crate");
    assert_does_the_main_job(&prefix.join("bin/wavetap"), &prefix);
    assert_serves_a_tools_build(&prefix.join("bin/wavetap"), &prefix);
}

#[test]
fn the_deb_works_and_has_no_path_that_rocm_or_the_loader_would_use() {
    let folder = tempfile::tempdir().unwrap();
    let (deb, root) = (package("deb", folder.path()), folder.path().join("root"));
    let unpack = r#"
        dpkg-deb --contents "$1"
        dpkg-deb --raw-extract "$1" "$2"
        (cd "$2"; md5sum --quiet --check DEBIAN/md5sums; find . ! -type d -printf '%P\n' | sort) > paths
        dpkg-deb --field "$1" Depends > depends"#;
    let outcome = shell(unpack).args([&deb, &root]).succeed();
    assert_is_for_every_user(&outcome.stdout);
    assert!(outcome.file("depends").starts_with(&format!("libc6 (>= {}), libgcc-s1", glibc_floor())));

    let paths = outcome.file("paths");
    let is_private =
        |path: &&str| ["usr/lib/wavetap/", "usr/share/doc/wavetap/"].iter().any(|it| path.starts_with(it));
    let (private, public): (Vec<_>, Vec<_>) = paths.lines().partition(is_private);
    assert!(private.contains(&"usr/share/doc/wavetap/copyright"));
    assert!(public.contains(&"usr/share/man/man1/wavetap-run.1.gz"), "{public:?}");
    for path in public {
        let name = path.rsplit('/').next().unwrap().trim_start_matches('_');
        let expected = ["usr/bin/wavetap", "DEBIAN/control", "DEBIAN/md5sums"].contains(&path);
        assert!(expected || path.starts_with("usr/share/") && name.starts_with("wavetap"), "{path}");
    }

    let (command, prefix) = (root.join("usr/bin/wavetap"), root.join("usr/lib/wavetap"));
    assert_does_the_main_job(&command, &prefix);
    assert_serves_a_tools_build(&command, &prefix);
}

#[test]
fn the_wheel_works_and_adds_only_the_name_wavetap_to_an_environment() {
    let folder = tempfile::tempdir().unwrap();
    let (wheel, venv) = (package("wheel", folder.path()), folder.path().join("venv"));
    let tag = format!("py3-none-manylinux_{}_x86_64", glibc_floor().replace('.', "_"));
    assert!(wheel.ends_with(format!("wavetap-{VERSION}-{tag}.whl")), "{wheel:?}");
    let install = r#"
        list() { find "$1" -name wavetap -prune -print -o -name '*.dist-info' -prune -o -print | sort; }
        python3 -m venv --without-pip "$2"
        list "$2" > before
        python3 -m pip --python "$2/bin/python" install --quiet --no-index --no-compile "$1"
        list "$2" | comm -13 before -"#;
    let added = shell(install).args([&wheel, &venv]).succeed().stdout.clone();
    let (command, python) = (venv.join("bin/wavetap"), venv.join("bin/python"));
    let prefix = prefix_of(&python);
    assert!(added.lines().map(Path::new).eq([&command, prefix.parent().unwrap()]), "{added}");
    assert!(prefix.with_file_name("py.typed").exists());

    assert_does_the_main_job(&command, &prefix);
    assert_serves_a_tools_build(&command, &prefix);

    // These names are links in the other packages, and copies here.
    let by_short_names = "
import ctypes, wavetap
for name in 'librocprofiler-sdk-roctx.so', 'libroctx64.so':
    ctypes.CDLL(str(wavetap.library_dir() / name)).roctxMarkA(b'from ' + name.encode())";
    let job = r#""$1" run -o capture -- "$2" -c "$3"; "$1" export capture -f csv -o .; cat */*marker_api_trace.csv"#;
    let marks = shell(job).args([&command, &python]).arg(by_short_names).succeed();
    assert_eq!(marks.stdout.matches("from lib").count(), 2, "{marks}");
}

#[test]
fn the_source_archive_has_what_its_build_runs() {
    let job = r#"
        name=$(PYTHONPATH=$1 python3 -B -c 'from wavetap_build import backend; print(backend.build_sdist("."))')
        tar -tvf "$name""#;
    let listing = shell(job).arg(repo().join("python")).succeed().stdout.clone();
    assert_is_for_every_user(&listing);
    let mode = |file: &str| {
        let line = listing.lines().find(|line| line.ends_with(&format!(" wavetap-{VERSION}/{file}")));
        line.map(|line| &line[..4])
    };
    let files = ["PKG-INFO", "pyproject.toml", "Cargo.lock", "scripts/install", "target/"];
    assert_eq!(files.map(mode), [Some("-rw-"), Some("-rw-"), Some("-rw-"), Some("-rwx"), None]);
}

#[test]
fn the_command_alone_says_where_to_get_its_libraries() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("bin")).unwrap();
    let alone = folder.path().join("bin/wavetap");
    Run::on_host("cp").args([&stage().wavetap(), &alone]).succeed();
    let outcome = Run::on_host(alone).args(["run", "--", "true"]).finish();
    assert_eq!(outcome.status.code(), Some(2));
    assert!(outcome.stderr.contains("is missing") && outcome.stderr.contains("scripts/install"), "{outcome}");
}
