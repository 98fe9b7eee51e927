//! Builds the sources in `tests/programs` with `scripts/rocm-cc`, each once.
//!
//! A result is kept under a hash of all that went into it, so a stale one is never used.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::lock::with_lock;
use crate::stage::{script, target};
use crate::{Runtime, repo, stage};

/// A C or HIP source file, and how to build it.
#[derive(Clone, Debug)]
pub struct Program {
    source: PathBuf,
    compiler: Runtime,
    compile: Vec<String>,
    link: Vec<String>,
}

impl Program {
    /// `source` is relative to `tests/programs`, or absolute. It may include files by their path from
    /// its own folder or from `tests/programs`, and the installed headers.
    pub fn new(source: impl AsRef<Path>) -> Self {
        Self {
            source: programs().join(source),
            compiler: Runtime::Rocm5_2,
            compile: Vec::new(),
            link: Vec::new(),
        }
    }

    /// Adds a compiler flag, such as `-DNAME=1`.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.compile.push(flag.into());
        self
    }

    /// Compiles HIP with ROCm 7's compiler instead of 5.2's. The result does not run on 5.2.
    pub fn latest_compiler(self) -> Self {
        Self { compiler: Runtime::Rocm7, ..self }
    }

    /// Adds a linker flag, such as `-rdynamic`.
    pub fn link_flag(mut self, flag: impl Into<String>) -> Self {
        self.link.push(flag.into());
        self
    }

    /// Links a library by its path, and finds it there at run time.
    pub fn link(self, library: impl AsRef<Path>) -> Self {
        let library = library.as_ref();
        let folder = library.parent().expect("a library is in a folder");
        self.link_flag("-Wl,--no-as-needed")
            .link_flag(library.display().to_string())
            .link_flag(format!("-Wl,-rpath,{}", folder.display()))
    }

    /// Links the staged SDK.
    pub fn link_sdk(self) -> Self {
        self.link(stage().lib("librocprofiler-sdk.so"))
    }

    /// An executable that is tied to `runtime`: it needs no variable to find it, under any parent.
    pub fn build(&self, runtime: Runtime) -> PathBuf {
        let name = self.stem();
        if self.source.extension().is_some_and(|extension| extension == "hip") {
            let object = build(self.compiler, &format!("{name}.o"), &self.source, &self.compile_flags());
            build(runtime, name, &object, &self.link)
        } else {
            build(runtime, name, &self.source, &[self.compile_flags(), self.link.clone()].concat())
        }
    }

    /// A shared library `lib<stem>.so`, from C. It links no runtime, so it serves them all.
    pub fn library(&self) -> PathBuf {
        self.library_named(&format!("lib{}.so", self.stem()))
    }

    /// As [`Self::library`], under a file name that ends in `.so`.
    pub fn library_named(&self, name: &str) -> PathBuf {
        build(Runtime::Rocm5_2, name, &self.source, &[self.compile_flags(), self.link.clone()].concat())
    }

    fn stem(&self) -> &str {
        self.source.file_stem().and_then(|stem| stem.to_str()).expect("a source file has a name")
    }

    fn compile_flags(&self) -> Vec<String> {
        let includes = include_dirs().map(|dir| format!("-I{}", dir.display()));
        [&includes[..], &["-Werror".to_owned()], &self.compile].concat()
    }
}

/// The GPU code object of an OpenCL source in `tests/programs`.
pub fn code_object(source: &str) -> PathBuf {
    let program = Program::new(source);
    build(Runtime::Rocm5_2, &format!("{}.co", program.stem()), &program.source, &[])
}

fn programs() -> PathBuf {
    repo().join("tests/programs")
}

fn include_dirs() -> [PathBuf; 2] {
    [programs(), stage().prefix().join("include")]
}

fn build(runtime: Runtime, name: &str, source: &Path, flags: &[String]) -> PathBuf {
    let mut key = DefaultHasher::new();
    (name, flags, ["WAVETAP_GPU_ARCH", "WAVETAP_GPU_COMPILER", "CC"].map(env::var_os)).hash(&mut key);
    let installed = fs::metadata(runtime.dir().join("version")).and_then(|file| file.modified());
    (runtime.dir(), installed.expect("an installed runtime"), read(&repo().join("scripts/rocm-cc")))
        .hash(&mut key);
    hash_with_includes(source, &mut BTreeSet::new(), &mut key);

    let folder = target().join(format!("programs/{:016x}", key.finish()));
    let output = folder.join(name);
    if !output.exists() {
        with_lock(&folder.join("lock"), || {
            if !output.exists() {
                let partial = folder.join(format!("partial-{name}"));
                let args = [runtime.name().as_ref(), partial.as_os_str(), source.as_os_str()];
                script("rocm-cc", args.into_iter().chain(flags.iter().map(AsRef::as_ref)));
                fs::rename(partial, &output).expect("the compiler's output");
            }
        });
    }
    output
}

/// Hashes a file and, transitively, those of the project's own files that it includes.
fn hash_with_includes(file: &Path, seen: &mut BTreeSet<PathBuf>, key: &mut DefaultHasher) {
    let content = read(file);
    if !seen.insert(file.canonicalize().expect("a file that was just read")) {
        return;
    }
    content.hash(key);
    let text = String::from_utf8_lossy(&content);
    let includes = text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        rest.split(['"', '<', '>']).nth(1)
    });
    for name in includes {
        let mut places =
            [file.with_file_name(name)].into_iter().chain(include_dirs().map(|dir| dir.join(name)));
        if let Some(found) = places.find(|place| place.is_file()) {
            hash_with_includes(&found, seen, key);
        }
    }
}

fn read(file: &Path) -> Vec<u8> {
    fs::read(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}
