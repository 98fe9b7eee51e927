//! The processes that this one debugs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{fs, io, mem};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use wavetap_preload::{report, thread};
use wavetap_vgpu_settings::Settings;

use super::meeting;
use crate::debug::ledger::{self, Ledger};
use crate::debug::message::{Message, Operation, Stretch};
use crate::debug::process::Status;
use crate::debug::socket::Socket;
use crate::{Errno, settings};

const GONE: Errno = Errno(libc::ESRCH);

#[derive(Debug)]
enum Target {
    /// Its runtime has not started, and perhaps not even its program.
    Early(Ledger),
    Reached(Connection),
}

/// The way to a target's device. It breaks when the target exits or execs.
#[derive(Debug)]
struct Connection {
    socket: Socket,
    /// By their ends.
    translations: BTreeMap<u64, Stretch>,
}

impl Connection {
    /// Starts a session. `message` is the request to enable one.
    fn open(socket: Socket, message: &mut Message, notifier: BorrowedFd<'_>) -> Result<Self, Errno> {
        let mut connection = Self { socket, translations: BTreeMap::new() };
        connection.ask(message, Some(notifier)).map(|_| connection)
    }

    /// The answer that has come, if any.
    fn receive(&mut self) -> Result<Option<Message>, Errno> {
        while let Some((message, _)) = self.socket.receive().map_err(|_| GONE)? {
            match message.operation {
                Operation::ForgetTranslations => self.translations.clear(),
                _ => return Ok(Some(message)),
            }
        }
        Ok(None)
    }

    fn ask(&mut self, message: &mut Message, file: Option<BorrowedFd<'_>>) -> Result<u32, Errno> {
        self.socket.send(message, file).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset | io::ErrorKind::NotConnected => GONE,
            _ => error.into(),
        })?;
        loop {
            self.socket.wait(None);
            if let Some(answer) = self.receive()? {
                *message = answer;
                return message.status;
            }
        }
    }

    fn translate(&mut self, address: u64) -> Option<Stretch> {
        self.receive().ok()?;
        let known = self.translations.range(address.checked_add(1)?..).next().map(|(_, &stretch)| stretch);
        known.filter(|stretch| stretch.start <= address).or_else(|| {
            let mut message = Message::new(Operation::Translate, address);
            self.ask(&mut message, None).ok()?;
            let &[start, end, host] = &message.list[..] else { return None };
            self.translations.insert(end, Stretch { start, end, host });
            Some(Stretch { start, end, host })
        })
    }
}

#[derive(Debug, Default)]
pub struct Targets {
    by_pid: Mutex<BTreeMap<u32, Target>>,
    has_any: AtomicBool,
    answers_knocks: OnceCell<()>,
}

/// As in KFD, it is the tracing thread that may, and not its whole process.
fn check_caller(pid: u32, operation: Option<Operation>) -> Result<(), Errno> {
    let tracer = Status::of(pid).ok_or(GONE)?.tracer();
    let may =
        pid == std::process::id() || tracer == Some(thread::id()) || operation == Some(Operation::Disable);
    if may { Ok(()) } else { Err(Errno(libc::EPERM)) }
}

/// How many GPUs a process will find. Another `wavetap vgpu` may have started it.
fn gpus_of(pid: u32) -> Result<usize, Errno> {
    let environment = fs::read(format!("/proc/{pid}/environ")).ok().filter(|_| pid != std::process::id());
    let theirs = environment.filter(|text| !text.is_empty()).and_then(|text| {
        let variable = |name: &str| {
            let mut entries = text.split(|&byte| byte == 0);
            let value = entries.find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"="));
            value.map(|value| OsString::from_vec(value.to_vec()))
        };
        Settings::read(variable).ok()
    });
    Ok(theirs.as_ref().unwrap_or(settings()?).gpus)
}

impl Targets {
    /// The status of an operation that KFD doesn't have.
    pub fn refuse(pid: u32) -> Errno {
        check_caller(pid, None).err().unwrap_or(Errno(libc::EINVAL))
    }

    pub fn enable(
        &'static self,
        pid: u32,
        message: &mut Message,
        notifier: Option<OwnedFd>,
    ) -> Result<u32, Errno> {
        check_caller(pid, Some(Operation::Enable))?;
        let mut by_pid = self.by_pid.lock();
        let lasts = |target: &mut Target| match target {
            Target::Early(_) => true,
            Target::Reached(connection) => connection.receive().is_ok(),
        };
        if by_pid.get_mut(&pid).is_some_and(lasts) {
            return Err(Errno(libc::EALREADY));
        }
        let notifier = notifier.ok_or(Errno(libc::EBADF))?;
        let mut device = meeting::reach_device(pid)?;
        if device.is_none() && pid != std::process::id() {
            self.answers_knocks
                .get_or_try_init(|| meeting::answer_knocks(|pid| self.hand_over(pid)))
                .inspect_err(|cause| report!("cannot wait for the runtime of process {pid}: {cause}"))?;
            // It may have knocked just before.
            device = meeting::reach_device(pid)?;
        }
        let target = match device {
            Some(socket) => Target::Reached(Connection::open(socket, message, notifier.as_fd())?),
            None => {
                message.list = ledger::runtime_info(None);
                Target::Early(Ledger::new(notifier, message.wide(0), gpus_of(pid)?))
            }
        };
        by_pid.insert(pid, target);
        self.has_any.store(true, Relaxed);
        Ok(0)
    }

    /// Any operation but the one that enables.
    pub fn operate(&self, pid: u32, message: &mut Message) -> Result<u32, Errno> {
        let (operation, mut by_pid) = (message.operation, self.by_pid.lock());
        let outcome = check_caller(pid, Some(operation)).and_then(|()| match by_pid.get_mut(&pid) {
            None => Err(Errno(libc::EINVAL)),
            Some(Target::Reached(connection)) => connection.ask(message, None),
            Some(Target::Early(ledger)) => match operation {
                Operation::Disable | Operation::SendRuntimeEvent => Ok(0),
                _ if operation.needs_runtime() => Err(Errno(libc::EACCES)),
                _ => ledger.answer(message, None).map(|()| 0),
            },
        });
        if operation == Operation::Disable || (outcome == Err(GONE) && Status::of(pid).is_none()) {
            by_pid.remove(&pid);
            self.has_any.store(!by_pid.is_empty(), Relaxed);
        }
        outcome
    }

    /// Moves an early session to its target's device, which has just come up.
    pub fn hand_over(&self, pid: u32) {
        let mut by_pid = self.by_pid.lock();
        let Some(Target::Early(ledger)) = by_pid.get(&pid) else { return };
        let Ok(Some(socket)) = meeting::reach_device(pid) else { return };
        let mut enable = Message::new(Operation::Enable, ledger.subscribed);
        let moved = Connection::open(socket, &mut enable, ledger.notifier()).and_then(|mut connection| {
            connection
                .ask(&mut Message::new(Operation::SetFlags, ledger.flags.into()), None)
                .map(|_| connection)
        });
        match moved {
            Ok(connection) => drop(by_pid.insert(pid, Target::Reached(connection))),
            Err(GONE) => {}
            Err(Errno(code)) => {
                report!("process {pid} cannot be debugged: {}", io::Error::from_raw_os_error(code))
            }
        }
    }

    pub fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    /// Where a target's address space has the memory that its GPUs see at `address`.
    pub fn translate(&self, pid: u32, address: u64) -> Option<Stretch> {
        match self.by_pid.lock().get_mut(&pid)? {
            Target::Reached(connection) => connection.translate(address),
            Target::Early(_) => None,
        }
    }

    /// A forked child's copies of the connections would hide its parent's death from the devices.
    pub fn close_in_child(&self) {
        if let Some(mut by_pid) = self.by_pid.try_lock() {
            by_pid.clear();
            // Unlocking could look for threads that the child doesn't have.
            mem::forget(by_pid);
        }
    }
}
