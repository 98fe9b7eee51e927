//! Runs the C and C++ compilers on our headers, with a chosen set of ROCm headers in reach.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

/// What ROCm and OpenMP put into an include folder, and our headers look for.
const FOREIGN: &[&str] = &["hip", "hsa", "hsakmt", "rccl", "rocdecode", "rocjpeg", "omp-tools.h"];

#[derive(Clone, Copy, Debug)]
pub enum Language {
    C,
    Cxx,
}

#[derive(Debug)]
pub enum Rocm {
    /// No ROCm header can be found.
    Absent,
    /// Whatever the compiler finds by itself.
    System,
    /// Only those of this include folder.
    From(PathBuf),
}

pub fn include_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../include")
}

pub struct Compiler {
    language: Language,
    scratch: TempDir,
    search: Vec<PathBuf>,
}

impl Compiler {
    pub fn new(language: Language, rocm: &Rocm) -> Compiler {
        let mut compiler = Compiler { language, scratch: TempDir::new().unwrap(), search: Vec::new() };
        if let Rocm::From(folder) = rocm {
            assert!(folder.join("hsa").is_dir(), "{} has no HSA headers", folder.display());
            compiler.search_part_of(folder, true);
        }
        if !matches!(rocm, Rocm::System) {
            for folder in compiler.default_search() {
                compiler.search_part_of(&folder, false);
            }
        }
        compiler
    }

    fn command(&self) -> Command {
        let (variable, default, flags) = match self.language {
            Language::C => ("CC", "cc", ["-std=c11", "-xc"]),
            Language::Cxx => ("CXX", "c++", ["-std=c++17", "-xc++"]),
        };
        let mut command = Command::new(env::var_os(variable).unwrap_or(default.into()));
        command.args(flags).env("LC_ALL", "C").stdin(Stdio::null());
        command
    }

    fn default_search(&self) -> Vec<PathBuf> {
        let output = self.command().args(["-E", "-v", "-"]).output().expect("a compiler is installed");
        let log = String::from_utf8_lossy(&output.stderr);
        let list = log.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        list.take_while(|line| line.starts_with(' ')).map(|line| line.trim().into()).collect()
    }

    /// Searches a folder of links to either the foreign entries of `folder` or all the others.
    fn search_part_of(&mut self, folder: &Path, foreign: bool) {
        let links = self.scratch.path().join(self.search.len().to_string());
        fs::create_dir(&links).unwrap();
        for entry in fs::read_dir(folder.canonicalize().unwrap()).unwrap().map(Result::unwrap) {
            if FOREIGN.iter().any(|&name| entry.file_name() == name) == foreign {
                symlink(entry.path(), links.join(entry.file_name())).unwrap();
            }
        }
        self.search.push(links);
    }

    #[track_caller]
    fn compile(&self, source: &str, flags: &[&str]) {
        let path = self.scratch.path().join("source");
        fs::write(&path, source).unwrap();
        let mut command = self.command();
        command.args(["-Wall", "-Wextra", "-Werror", "-I"]).arg(include_folder()).args(flags).arg(path);
        if !self.search.is_empty() {
            command.arg("-nostdinc");
        }
        for folder in &self.search {
            command.arg("-isystem").arg(folder);
        }
        let output = command.current_dir(&self.scratch).output().expect("a compiler is installed");
        assert!(
            output.status.success(),
            "as {:?}:\n{}",
            self.language,
            String::from_utf8_lossy(&output.stderr)
        );
    }

    /// Fails the test unless `source` compiles without a warning.
    #[track_caller]
    pub fn check(&self, source: &str) {
        self.compile(source, &["-fsyntax-only"]);
    }

    /// Fails the test unless `source` builds and exits with 0.
    #[track_caller]
    pub fn run(&self, source: &str) {
        self.compile(source, &["-o", "program"]);
        let output = Command::new(self.scratch.path().join("program")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
