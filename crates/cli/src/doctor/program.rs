//! The program that the user asks about: whether it takes a preload, and what it would load.
//!
//! # Safety
//! The calls take only C strings that outlive them, and write nothing.
#![allow(unsafe_code)]

use std::ffi::{CString, OsStr};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io, ptr};

use super::binary::{Binary, Loaded, SYSTEM_LOADER, entries, is_library};
use super::findings::Findings;
use super::runtime::{HIP, HSA};
use crate::error::Error;

const SUBJECT: &str = "program";

#[derive(Debug, Default)]
pub struct Program {
    /// glibc's loader, if the program names one.
    pub loader: Option<PathBuf>,
    pub loaded: Loaded,
    /// The folders that it names itself for its libraries.
    pub own_path: Vec<PathBuf>,
    /// The folders in which its Python packages keep a runtime of their own.
    pub bundles: Vec<PathBuf>,
}

pub fn examine(name: &OsStr, findings: &mut Findings) -> Result<Program, Error> {
    let unreadable =
        |path: &Path, cause: io::Error| Error::new(format!("cannot examine {}: {cause}", path.display()));
    let mut path = locate(name).map_err(|cause| unreadable(name.as_ref(), cause))?;
    // The kernel follows this many interpreters.
    for _ in 0..5 {
        let Some(interpreter) = interpreter_of(&path) else { break };
        let Ok(next) = locate(&interpreter) else {
            let text = format!("the interpreter of {}, {interpreter:?}, is missing", path.display());
            findings.problem(
                SUBJECT,
                text,
                "correct the script's first line, and save it with Unix line ends",
            );
            return Ok(Program::default());
        };
        findings.fine(SUBJECT, format!("{} is a script for {}", path.display(), next.display()));
        path = next;
    }
    let binary = Binary::read(&path).map_err(|cause| unreadable(&path, cause))?;
    if let Some((obstacle, fix)) = obstacle(&path, &binary) {
        findings.problem(SUBJECT, format!("{} {obstacle}", path.display()), fix);
        return Ok(Program::default());
    }

    let mut loaded = Loaded::list(binary.loader.as_deref().unwrap_or(SYSTEM_LOADER.as_ref()), &path, &[]);
    // It may be a library of the runtime itself.
    loaded.paths.insert(0, Path::new(".").join(&path));
    for fault in &loaded.faults {
        findings.problem(SUBJECT, fault, "install that library, or add its folder to LD_LIBRARY_PATH");
    }
    if loaded.faults.is_empty() {
        findings.fine(SUBJECT, format!("{} takes preloaded libraries", path.display()));
    }
    let origin = path.canonicalize().unwrap_or_default().with_file_name(".").display().to_string();
    let own_path =
        binary.own_path.iter().map(|it| it.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin));
    Ok(Program {
        loader: binary.loader,
        loaded,
        own_path: own_path.map(PathBuf::from).collect(),
        bundles: python_bundles(&path),
    })
}

/// As a shell finds a command, and then in the working folder.
fn locate(name: &OsStr) -> io::Result<PathBuf> {
    let is_command =
        |path: &PathBuf| fs::metadata(path).is_ok_and(|it| it.is_file() && it.mode() & 0o111 != 0);
    let search_path = env::var_os("PATH").filter(|_| !name.as_bytes().contains(&b'/'));
    let found = search_path.and_then(|list| env::split_paths(&list).map(|it| it.join(name)).find(is_command));
    found.map_or_else(|| fs::metadata(name).map(|_| name.into()), Ok)
}

/// The program that a script's first line names, looking past `env`.
fn interpreter_of(path: &Path) -> Option<std::ffi::OsString> {
    let mut start = Vec::new();
    fs::File::open(path.is_file().then_some(path)?).ok()?.take(256).read_to_end(&mut start).ok()?;
    let line = start.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let mut words = line.split(|byte| b" \t".contains(byte)).filter(|word| !word.is_empty());
    let first = words.next()?;
    let named = words.find(|word| !word.starts_with(b"-") && !word.contains(&b'='));
    Some(OsStr::from_bytes(named.filter(|_| first.ends_with(b"/env")).unwrap_or(first)).into())
}

/// Why nothing can be preloaded into the program, and the fix.
fn obstacle(path: &Path, binary: &Binary) -> Option<(String, &'static str)> {
    const COPY: &str = "trace a copy made with `cp`, which drops the privilege";
    const IGNORES: &str = "so for other users than its owner the loader ignores LD_PRELOAD";
    let mode = fs::metadata(path).map_or(0, |file| file.mode());
    let loader = binary.loader.as_deref().unwrap_or(SYSTEM_LOADER.as_ref());
    Some(if !binary.is_x86_64 {
        ("is not an x86-64 program".into(), "build it for x86-64")
    } else if binary.loader.is_none() && !binary.needs_libraries {
        let fix = "link it dynamically; if it only starts the GPU program, ask about that one";
        ("is linked statically, so nothing can be preloaded into it".into(), fix)
    } else if mode & libc::S_ISUID != 0 {
        (format!("is set-user-id, {IGNORES}"), COPY)
    } else if mode & libc::S_ISGID != 0 && mode & libc::S_IXGRP != 0 {
        (format!("is set-group-id, {IGNORES}"), COPY)
    } else if has_capabilities(path) {
        ("has file capabilities, so the loader ignores LD_PRELOAD".into(), COPY)
    } else if loader.file_name() != Path::new(SYSTEM_LOADER).file_name() {
        (format!("is loaded by {}, which is not glibc's loader", loader.display()), "build it against glibc")
    } else {
        return None;
    })
}

fn has_capabilities(path: &Path) -> bool {
    let Ok(path) = CString::new(path.as_os_str().as_bytes()) else { return false };
    // SAFETY: both strings live until the call returns, and a size of 0 asks only for the length.
    unsafe { libc::getxattr(path.as_ptr(), c"security.capability".as_ptr(), ptr::null_mut(), 0) > 0 }
}

/// Python loads its runtime later, from a wheel. Asking Python for its path would run start-up code.
fn python_bundles(program: &Path) -> Vec<PathBuf> {
    let is_python = |path: &Path| path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"python"));
    if !is_python(program) {
        return Vec::new();
    }
    let mut sites: Vec<_> = env::var_os("PYTHONPATH").iter().flat_map(env::split_paths).collect();
    // The link is not followed: a virtual environment's leads out of it.
    let prefix = std::path::absolute(program).unwrap_or_default();
    let prefix = prefix.ancestors().nth(2).unwrap_or(Path::new("/"));
    let user = env::var_os("HOME").filter(|_| !prefix.join("pyvenv.cfg").exists());
    let user = user.map(|home| Path::new(&home).join(".local"));
    for prefix in user.into_iter().chain([prefix.join("local"), prefix.into()]) {
        for version in entries(&prefix.join("lib")).into_iter().filter(|path| is_python(path)) {
            sites.extend(["site-packages", "dist-packages"].map(|name| version.join(name)));
        }
    }
    let packages = sites.iter().flat_map(|site| entries(site));
    let folders =
        packages.map(|it| if it.extension() == Some("libs".as_ref()) { it } else { it.join("lib") });
    let has_runtime =
        |folder: &PathBuf| entries(folder).iter().any(|it| is_library(it, HIP) || is_library(it, HSA));
    folders.filter(has_runtime).collect()
}
