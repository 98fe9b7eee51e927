//! A small ELF file to damage.

use std::process::Command;

const SOURCE: &str = "
    extern int imported(int);
    static inline __attribute__((always_inline)) int inner(int n) { return imported(n) + 1; }
    int plain(int n) { return inner(n) * inner(n + 2); }
    int _ZN2ns5scaleILi3EEEvPf(int n) { return plain(n) - 1; }";

/// A shared library with symbols, both hash tables, a build id, a search path, and DWARF for an inlined
/// call. Its code and its tables have addresses that are their offsets, and it has no padding to speak of.
pub fn elf() -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sample.c"), SOURCE).unwrap();
    let flags = "-g -gz=none -O1 -fPIC -shared -nostdlib -fdebug-prefix-map=/proc/self/cwd=/src -o sample sample.c \
                 -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16,-z,common-page-size=16 \
                 -Wl,--hash-style=both,--build-id=0x0102030405060708,-rpath,/a:/b";
    let mut compiler = Command::new("cc");
    // The folder's name differs each time, and must not get into the file.
    compiler.args(flags.split(' ')).current_dir(&folder).env("PWD", "/proc/self/cwd");
    let output = compiler.output().expect("a C compiler");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(folder.path().join("sample")).unwrap()
}
