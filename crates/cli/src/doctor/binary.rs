//! What an ELF file says of itself, and which libraries the loader would give it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use goblin::elf::{Elf, header::EM_X86_64};

pub const SYSTEM_LOADER: &str = "/lib64/ld-linux-x86-64.so.2";
/// No name that is asked for is longer, and any number of symbols may share the bytes of a long one.
const LONGEST_NAME: usize = 128;

#[derive(Debug)]
pub struct Binary {
    pub is_x86_64: bool,
    pub loader: Option<PathBuf>,
    pub needs_libraries: bool,
    /// The entries of its RPATH and RUNPATH.
    pub own_path: Vec<String>,
    imports: Vec<String>,
    exports: Vec<String>,
    bytes: Vec<u8>,
}

impl Binary {
    pub fn read(path: &Path) -> io::Result<Self> {
        // Reading a pipe or a device could wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Self::parse(wavetap_limits::PROGRAM.read(path)?)
    }

    fn parse(bytes: Vec<u8>) -> io::Result<Self> {
        let elf = Elf::parse(&bytes).map_err(|_| io::Error::other("it is not a whole ELF file"))?;
        let names = |imported: bool| {
            let symbols = elf.dynsyms.iter().filter(|symbol| (symbol.st_shndx == 0) == imported);
            symbols
                .filter_map(|symbol| elf.dynstrtab.get_at(symbol.st_name))
                .filter(|name| name.len() <= LONGEST_NAME)
                .map(String::from)
                .collect()
        };
        Ok(Self {
            is_x86_64: elf.is_64 && elf.header.e_machine == EM_X86_64,
            loader: elf.interpreter.map(PathBuf::from),
            needs_libraries: !elf.libraries.is_empty(),
            // The loader heeds only the last of each.
            own_path: elf
                .rpaths
                .last()
                .into_iter()
                .chain(elf.runpaths.last())
                .flat_map(|list| list.split(':'))
                .map(String::from)
                .collect(),
            imports: names(true),
            exports: names(false),
            bytes,
        })
    }

    pub fn imports(&self, name: &str) -> bool {
        self.imports.iter().any(|import| import == name)
    }

    pub fn exports(&self, name: &str) -> bool {
        self.exports.iter().any(|export| export == name)
    }

    /// Whether the text is in the file, as the name of a symbol that it looks up at run time is.
    pub fn mentions(&self, text: &str) -> bool {
        self.bytes.windows(text.len()).any(|window| window == text.as_bytes())
    }
}

/// The libraries that a file starts with, in load order, and why others would not load.
#[derive(Debug, Default, PartialEq)]
pub struct Loaded {
    pub paths: Vec<PathBuf>,
    pub faults: Vec<String>,
}

impl Loaded {
    /// `loader` must be glibc's, which in this mode maps the files and runs none of their code.
    pub fn list(loader: &Path, file: &Path, first_folders: &[PathBuf]) -> Self {
        let mut command = Command::new(loader);
        let inherited: Vec<_> = env::var_os("LD_LIBRARY_PATH").iter().flat_map(env::split_paths).collect();
        command.env(
            "LD_LIBRARY_PATH",
            env::join_paths([first_folders, &inherited].concat()).unwrap_or_default(),
        );
        command.env("LD_TRACE_LOADED_OBJECTS", "1").env_remove("LD_DEBUG").stdin(Stdio::null());
        // A bare name would be searched for.
        match command.arg(Path::new(".").join(file)).output() {
            Ok(output) => Self::parse(&[output.stdout, output.stderr].concat()),
            Err(cause) => {
                Self { paths: Vec::new(), faults: vec![format!("cannot run {}: {cause}", loader.display())] }
            }
        }
    }

    fn parse(listing: &[u8]) -> Self {
        let find = |line: &[u8], text: &[u8]| line.windows(text.len()).rposition(|window| window == text);
        let mut loaded = Self::default();
        for line in listing.split(|&byte| byte == b'\n') {
            let start = find(line, b" => ").map_or(1, |arrow| arrow + 4);
            let path = find(line, b" (0x").and_then(|address| line.get(start..address));
            if let Some(path) = path.filter(|_| line.starts_with(b"\t")) {
                loaded.paths.extend(path.contains(&b'/').then(|| OsStr::from_bytes(path).into()));
            } else if find(line, b"not found").or(find(line, b"error while loading")).is_some() {
                let fault = String::from_utf8_lossy(line).trim().replace(" => ", " is ");
                if !loaded.faults.contains(&fault) {
                    loaded.faults.push(fault);
                }
            }
        }
        loaded
    }

    pub fn named(&self, stem: &str) -> Option<&PathBuf> {
        self.paths.iter().find(|path| is_library(path, stem))
    }
}

/// Whether the file is `STEM.so`, with any version, and with or without the hash that a wheel adds.
pub fn is_library(path: &Path, stem: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((tag, version)) = name.strip_prefix(stem).and_then(|rest| rest.split_once(".so")) else {
        return false;
    };
    let is_hash = |hash: &str| hash.len() >= 4 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    (tag.is_empty() || tag.strip_prefix('-').is_some_and(is_hash))
        && (version.is_empty() || version.starts_with('.'))
}

/// A folder's entries, sorted. One that cannot be read has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loaders_listing_gives_paths_with_spaces_and_each_missing_library_once() {
        let listing =
            b"\tlinux-vdso.so.1 (0x7ffc)\n\t/pre load.so (0x7f)\n\tliba.so => /my (x)/liba.so (0x7f)\n\
                        \tlibb.so => not found\n\tlibb.so => not found\n";
        let paths = vec!["/pre load.so".into(), "/my (x)/liba.so".into()];
        assert_eq!(Loaded::parse(listing), Loaded { paths, faults: vec!["libb.so is not found".into()] });
    }

    #[test]
    fn a_missing_library_may_have_a_name_that_looks_like_an_address() {
        assert_eq!(Loaded::parse(b"\tlib (0x1).so => not found").faults, ["lib (0x1).so is not found"]);
    }

    #[test]
    fn a_library_is_known_by_any_version_or_hash_and_not_by_a_longer_name() {
        let names = ["/a/libsdk.so", "libsdk.so.1.2", "libsdk-1f3c9a.so.1", "libsdk-roctx.so", "libsdk.sock"];
        assert_eq!(names.map(|name| is_library(name.as_ref(), "libsdk")), [true, true, true, false, false]);
    }
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, fuzz};

    use super::*;

    #[test]
    fn any_program_is_described_or_refused() {
        fuzz(Shape::Binary, 1000, &[wavetap_fuzz::elf()], |bytes| {
            Binary::parse(bytes.into()).is_ok_and(|it| it.imports("imported") && it.own_path == ["/a", "/b"])
        });
    }

    #[test]
    fn any_listing_of_the_loaders_gives_only_paths() {
        let sample = "\t/pre load.so (0x7f)\n\tliba.so => /my (x)/liba.so (0x7f)\n\tlibb.so => not found\n";
        fuzz(Shape::Text, 2000, &[sample], |bytes| {
            let Loaded { paths, .. } = Loaded::parse(bytes);
            assert!(paths.iter().all(|path| path.as_os_str().as_bytes().contains(&b'/')));
            !paths.is_empty()
        });
    }
}
