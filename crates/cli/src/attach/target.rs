//! Finds a process's standby socket in `/proc`, or else the reason that it has none.

use std::collections::HashSet;
use std::fs;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};
use std::path::{Path, PathBuf};

use wavetap_trace::attach::{self, Peer, SOCKET_PREFIX};
use wavetap_trace::settings;

const RESTART: &str = "start it with `wavetap run --standby -- CMD`";

pub struct Target {
    pid: u32,
}

impl Target {
    /// It must be a live process of this user.
    pub fn find(pid: u32) -> Result<Self, String> {
        let target = Self { pid };
        if !Path::new("/proc/self").exists() {
            return Err("its socket is found through /proc, which is not mounted".into());
        }
        let (Some(state), Some(user)) = (target.status("State:", 0), target.status("Uid:", 1)) else {
            return Err("there is no such process; it may have ended, or be on another host".into());
        };
        if let Some(process) = target.status("Tgid:", 0).filter(|process| *process != pid.to_string()) {
            return Err(format!("that is a thread; attach to its process, {process}"));
        }
        if state == "Z" {
            return Err("it has ended; trace it from its start with `wavetap run -o DIR -- CMD`".into());
        }
        if user != attach::own_user().to_string() {
            return Err(format!("only its own user may; run `sudo -u '#{user}' wavetap attach …`"));
        }
        if state == "T" {
            return Err(format!("it is stopped; let it go on with `kill -CONT {pid}`"));
        }
        Ok(target)
    }

    fn read(&self, file: &str) -> String {
        String::from_utf8_lossy(&fs::read(format!("/proc/{}/{file}", self.pid)).unwrap_or_default())
            .into_owned()
    }

    fn status(&self, field: &str, column: usize) -> Option<String> {
        let status = self.read("status");
        Some(status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().nth(column)?.into())
    }

    /// Those that seem to be of a socket that the process holds. Anybody can add a line to the kernel's
    /// list, by binding a name that has a newline.
    fn socket_names(&self) -> Vec<String> {
        let held: HashSet<_> = (fs::read_dir(format!("/proc/{}/fd", self.pid)).into_iter().flatten())
            .filter_map(|entry| fs::read_link(entry.ok()?.path()).ok())
            .collect();
        let name_in = |line: &str| {
            let mut columns = line.split_whitespace().skip(6);
            let (inode, name) = (columns.next()?, columns.next()?.strip_prefix('@')?);
            let is_held = held.contains(Path::new(&format!("socket:[{inode}]")));
            (name.starts_with(SOCKET_PREFIX) && is_held).then(|| name.to_owned())
        };
        self.read("net/unix").lines().filter_map(name_in).collect()
    }

    pub fn connect(&self) -> Result<UnixStream, String> {
        let mut refusal = None;
        for name in self.socket_names() {
            match self.connect_to(&name) {
                Ok(socket) => return Ok(socket),
                Err(cause) => refusal = Some(cause),
            }
        }
        Err(refusal.unwrap_or_else(|| self.why_no_socket()))
    }

    fn connect_to(&self, name: &str) -> Result<UnixStream, String> {
        let connected = SocketAddr::from_abstract_name(name).and_then(|name| UnixStream::connect_addr(&name));
        let socket = connected.map_err(|cause| match Self::find(self.pid) {
            Err(gone) => gone,
            Ok(_) => format!(
                "its socket is out of reach: {cause}; if it is in a container, attach from inside that"
            ),
        })?;
        match Peer::of(&socket).map_err(|cause| cause.to_string())? {
            peer if peer.is_own_user() && peer.pid == self.pid => Ok(socket),
            Peer { pid, user } => Err(format!(
                "the socket that it holds was opened by process {pid} of user {user}; attach to that one, as that user"
            )),
        }
    }

    /// Where the libraries that it has loaded came from, even if they have been replaced since.
    pub fn install(&self) -> Option<PathBuf> {
        let maps = self.read("maps");
        let line = maps.lines().find(|line| line.contains("/libwavetap_capture.so"))?;
        Some(Path::new(&line[line.find('/')?..]).parent()?.parent()?.to_owned())
    }

    fn descendants_on_standby(&self) -> Vec<String> {
        let all: Vec<(u32, u32)> = (fs::read_dir("/proc").into_iter().flatten())
            .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
            .filter_map(|pid| Some((pid, Self { pid }.status("PPid:", 0)?.parse().ok()?)))
            .collect();
        let (mut family, mut next) = (vec![self.pid], 0);
        while let Some(&parent) = family.get(next) {
            let children: Vec<_> =
                all.iter().filter(|it| it.1 == parent && !family.contains(&it.0)).collect();
            family.extend(children.into_iter().map(|it| it.0));
            next += 1;
        }
        family[1..]
            .iter()
            .filter(|&&pid| !Self { pid }.socket_names().is_empty())
            .map(u32::to_string)
            .collect()
    }

    fn why_no_socket(&self) -> String {
        let (others, maps) = (self.descendants_on_standby(), self.read("maps"));
        let has_runtime = maps.contains("/libamdhip64") || maps.contains("/libhsa-runtime64");
        let on_standby = self.read("environ").split('\0').any(|it| it == format!("{}=1", settings::STANDBY));
        let was_listening =
            (fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten().flatten()).any(|task| {
                fs::read(task.path().join("comm")).is_ok_and(|name| name == b"wavetap-standby\n")
            });
        if let Err(gone) = Self::find(self.pid) {
            gone
        } else if !others.is_empty() {
            format!(
                "it is not on standby itself; attach to one of its descendants that are: {}",
                others.join(", ")
            )
        } else if maps.is_empty() {
            "it is exiting, or has made itself undumpable, which hides it from its own user too".into()
        } else if was_listening {
            "it has closed its standby socket; trace it from its start with `wavetap run`".into()
        } else if on_standby && self.install().is_some() {
            "it has not started HIP or HSA; attach again once it has".into()
        } else if self.install().is_some() {
            format!("`wavetap run` is tracing it already, without --standby; to attach, {RESTART}")
        } else if has_runtime {
            format!("it is not on standby, and a runtime can't be hooked once it runs; {RESTART}")
        } else {
            format!("it has loaded neither HIP nor HSA, and is not on standby; check the pid, and {RESTART}")
        }
    }
}
