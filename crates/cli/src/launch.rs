//! The user's command, with our libraries preloaded.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Error;

const PRELOAD: &str = "LD_PRELOAD";
const SANITIZER: &str = "ASAN_OPTIONS";
const SEARCH_PATH: &str = "LD_LIBRARY_PATH";

/// The loader splits its list at these, and has no way to escape them.
fn is_separator(byte: &u8) -> bool {
    matches!(byte, b':' | b' ')
}

#[derive(Debug)]
pub struct Launch {
    command: Command,
    preloads: Vec<PathBuf>,
    /// Those that go before the inherited ones.
    first: Vec<PathBuf>,
}

impl Launch {
    /// `words` is the program and its arguments.
    pub fn new(words: &[OsString]) -> Result<Self, Error> {
        let (program, arguments) = words.split_first().ok_or_else(|| Error::new("no command to run"))?;
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(Self { command, preloads: Vec::new(), first: Vec::new() })
    }

    /// Adds a library, after those that the user preloads and those added before.
    pub fn preload(&mut self, library: &Path) -> Result<(), Error> {
        let holds = |bytes: &[u8]| library.as_os_str().as_bytes().iter().any(|byte| bytes.contains(byte));
        if holds(b":") || holds(b" ") && holds(b";") {
            return Err(Error::new(format!(
                "cannot preload {}: the loader would split the path at its colon or semicolon; move the install",
                library.display()
            )));
        }
        match (library.parent(), library.file_name()) {
            // The search path may hold spaces, so there the loader finds the library by its name.
            (Some(folder), Some(name)) if holds(b" ") => {
                let mut path = OsString::from(folder);
                let set = self.command.get_envs().find(|(name, _)| *name == SEARCH_PATH).and_then(|it| it.1);
                let so_far = set.map(OsString::from).or_else(|| std::env::var_os(SEARCH_PATH));
                let others = so_far.iter().filter(|list| !list.is_empty()).flat_map(std::env::split_paths);
                for inherited in others.filter(|other| other != folder).map(PathBuf::into_os_string) {
                    path.extend([OsStr::new(":"), &inherited]);
                }
                self.command.env(SEARCH_PATH, path);
                self.preloads.push(name.into());
            }
            _ => self.preloads.push(library.to_owned()),
        }
        Ok(())
    }

    /// Adds a library before those that the user preloads, as a sanitizer needs.
    pub fn preload_first(&mut self, library: &Path) -> Result<(), Error> {
        self.preload(library)?;
        self.first.extend(self.preloads.pop());
        Ok(())
    }

    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.command.env(name, value);
    }

    pub fn into_command(mut self) -> Command {
        let mut before = preload_list("".as_ref(), &self.first);
        before.extend([":".into(), std::env::var_os(PRELOAD).unwrap_or_default()]);
        self.command.env(PRELOAD, preload_list(&before, &self.preloads));
        // AddressSanitizer stops a program that has preloads, in case they replace `malloc`. Ours do not.
        let mut options = OsString::from("verify_asan_link_order=0");
        options.extend(std::env::var_os(SANITIZER).into_iter().flat_map(|users| [":".into(), users]));
        self.command.env(SANITIZER, options);
        self.command
    }
}

fn preload_list(inherited: &OsStr, added: &[PathBuf]) -> OsString {
    let mut list: Vec<&OsStr> = Vec::new();
    let inherited = inherited.as_bytes().split(is_separator).map(OsStr::from_bytes);
    for entry in inherited.chain(added.iter().map(|path| path.as_os_str())) {
        if !entry.is_empty() && !list.contains(&entry) {
            list.push(entry);
        }
    }
    list.join(OsStr::new(":"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_preloads_stay_first_and_none_is_repeated() {
        let added = ["/lib/ours.so", "/lib/more.so"].map(PathBuf::from);
        let list = preload_list(OsStr::new(":asan.so /lib/ours.so"), &added);
        assert_eq!(list, "asan.so:/lib/ours.so:/lib/more.so");
    }

    #[test]
    fn a_path_that_the_loader_would_split_is_refused() {
        let mut launch = Launch::new(&["true".into()]).unwrap();
        let error = launch.preload(Path::new("/my:tools/lib.so")).unwrap_err();
        assert!(error.to_string().contains("colon"), "{error}");
    }
}
