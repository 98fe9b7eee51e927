//! What `scripts/package` will not ship.

use std::fs;
use std::path::Path;

use wavetap_tests::stage;

use super::{glibc_floor, minor, script, shell};

#[track_caller]
fn assert_refuses(prefix: &Path, flags: &[&str], cause: &str) {
    let outcome = script("package").arg("--from").arg(prefix).args(["-o", "out"]).args(flags).finish();
    assert_eq!(outcome.status.code(), Some(1), "{outcome}");
    assert!(outcome.stderr.lines().count() == 1 && outcome.stderr.contains(cause), "{outcome}");
    assert_eq!(fs::read_dir(outcome.dir().join("out")).map_or(0, Iterator::count), 0);
}

#[test]
fn a_binary_that_needs_a_later_glibc_than_was_asked_for_is_refused() {
    let floor = glibc_floor();
    let earlier = format!("2.{}", minor(&floor).unwrap() - 1);
    let cause = format!("needs glibc {floor}, which is later than {earlier}");
    assert_refuses(stage().prefix(), &["--glibc", &earlier], &cause);
}

#[test]
fn a_tree_that_would_not_work_elsewhere_is_refused() {
    // `uses SONAME VERSION [FLAG]` adds a library that needs that version of that one.
    let make = r#"
        uses() {
            echo "$2 { global: f; };" > map
            echo 'void f(void) {}' | "${CC:-cc}" -shared -nostdlib -xc - -Wl,-soname,"$1",--version-script=map -o f.so
            echo 'void f(void); void g(void) { f(); }' |
                "${CC:-cc}" -shared -fPIC -nostdlib ./f.so -xc - "${@:3}" -Wl,--no-as-needed,./f.so -o lib/libnew.so
        }
        mkdir -p bin lib include/wavetap
        cp "$1/bin/wavetap" bin
        touch lib/libwavetap_capture.so
        eval "$2""#;
    for (change, cause) in [
        ("uses libc.so.6 GLIBC_2.99", "lib/libnew.so needs glibc 2.99, which is later than 2.98"),
        ("uses libc.so.6 GLIBC_PRIVATE", "needs GLIBC_PRIVATE"),
        ("uses libgcc_s.so.1 GCC_13.0.0", "needs GCC_13.0.0"),
        ("uses libz.so.1 ZLIB_1", "needs libz.so.1, which no package brings"),
        ("uses libc.so.6 GLIBC_2.17 -Wl,-rpath,/build", "looks for libraries in /build"),
        ("ln -s /build/libx.so lib", "lib/libx.so is a link to /build/libx.so"),
        ("touch bin/hipcc", "holds more than wavetap, such as bin/hipcc"),
        ("rm lib/*", "has no lib/libwavetap_capture.so"),
        (r"printf '#!/bin/sh\necho wavetap 0.0.1' > bin/wavetap", "holds wavetap 0.0.1, not"),
    ] {
        let tree = shell(make).arg(stage().prefix()).arg(change).succeed();
        assert_refuses(tree.dir(), &["--glibc", "2.98"], cause);
    }
}
