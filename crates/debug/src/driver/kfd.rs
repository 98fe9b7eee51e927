//! The real driver: `AMDKFD_IOC_DBG_TRAP` on `/dev/kfd`, and `/proc/PID/mem`.
//!
//! # Safety
//! The driver writes through the addresses in a request. Each is taken from a buffer that is
//! borrowed mutably across the call, whose size is passed with it, and which any bytes are valid for.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use super::{DeviceEntry, Driver, QUEUE_INVALID, QueueEntry, Raised, RuntimeInfo, raised};
use crate::{Error, Result, Violation, WatchKind};

const GET_VERSION: libc::Ioctl = libc::_IOR::<[u32; 2]>(b'K' as u32, 0x01);
const DBG_TRAP: libc::Ioctl = libc::_IOWR::<Request>(b'K' as u32, 0x26);

const MEMORY_VIOLATION_CODE: u32 = 33;
const RUNTIME_CODE: u32 = 48;
const TRAP_ON_ADDRESS_WATCH: u32 = 1 << 7;

#[derive(Clone, Copy)]
enum Operation {
    Enable,
    Disable,
    SendRuntimeEvent,
    SetExceptionsEnabled,
    SetWaveLaunchOverride,
    SetWaveLaunchMode,
    SuspendQueues,
    ResumeQueues,
    SetAddressWatch,
    ClearAddressWatch,
    SetFlags,
    QueryDebugEvent,
    QueryExceptionInfo,
    QueueSnapshot,
    DeviceSnapshot,
}

impl Operation {
    /// These are refused once the runtime has begun to end. Its event follows, and voids them anyway.
    fn is_runtime_setting(self) -> bool {
        use Operation::*;
        matches!(self, SetWaveLaunchOverride | SetWaveLaunchMode | SetAddressWatch | ClearAddressWatch)
    }

    fn action(self) -> &'static str {
        match self {
            Self::Enable => "start debugging the GPUs",
            Self::Disable => "stop debugging the GPUs",
            Self::SendRuntimeEvent => "pass an exception to the runtime",
            Self::SetExceptionsEnabled => "subscribe to exceptions",
            Self::SetWaveLaunchOverride | Self::SetWaveLaunchMode => "set how waves start",
            Self::SuspendQueues => "suspend queues",
            Self::ResumeQueues => "resume queues",
            Self::SetAddressWatch => "set a watchpoint",
            Self::ClearAddressWatch => "remove a watchpoint",
            Self::SetFlags => "set the precision of exceptions",
            Self::QueryDebugEvent | Self::QueryExceptionInfo => "read exceptions",
            Self::QueueSnapshot => "list queues",
            Self::DeviceSnapshot => "list GPUs",
        }
    }
}

/// An operation's arguments are at most three words, each a `u64` or a [`pair`].
#[repr(C)]
struct Request {
    pid: u32,
    operation: u32,
    words: [u64; 3],
}

fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) | u64::from(second) << 32
}

fn halves(word: u64) -> (u32, u32) {
    (word as u32, (word >> 32) as u32)
}

fn address_of<T: ?Sized>(buffer: &mut T) -> u64 {
    std::ptr::from_mut(buffer).cast::<u8>().expose_provenance() as u64
}

pub(crate) struct Kfd {
    pid: u32,
    device: File,
    memory: File,
}

impl Kfd {
    pub fn open(pid: u32) -> Result<Self> {
        let open = |path: &str| File::options().read(true).write(true).open(path);
        let device = open("/dev/kfd").map_err(Error::NoDriver)?;
        let mut version = [0u32; 2];
        // SAFETY: this request writes two `u32`.
        if unsafe { libc::ioctl(device.as_raw_fd(), GET_VERSION, version.as_mut_ptr()) } < 0 {
            return Err(Error::System { action: "read KFD's version", source: io::Error::last_os_error() });
        }
        if !([1, 13]..[2, 0]).contains(&version) {
            return Err(Error::DriverVersion(version[0], version[1]));
        }
        let memory = open(&format!("/proc/{pid}/mem")).map_err(|source| match source.raw_os_error() {
            Some(libc::ENOENT | libc::ESRCH) => Error::Exited,
            // The files of a process that has lost its memory belong to root.
            Some(libc::EACCES)
                if fs::read_to_string(format!("/proc/{pid}/statm"))
                    .map_or(true, |sizes| sizes.starts_with("0 ")) =>
            {
                Error::Exited
            }
            _ => Error::System { action: "open the process's memory", source },
        })?;
        Ok(Self { pid, device, memory })
    }

    /// Returns the words as the driver left them.
    fn call(&self, operation: Operation, words: [u64; 3]) -> Result<[u64; 3]> {
        let mut request = Request { pid: self.pid, operation: operation as u32, words };
        // SAFETY: the request has the size that its number states; the module's header covers the rest.
        while unsafe { libc::ioctl(self.device.as_raw_fd(), DBG_TRAP, &raw mut request) } < 0 {
            let source = io::Error::last_os_error();
            return Err(match (source.raw_os_error(), operation) {
                (Some(libc::EINTR), _) => continue,
                (Some(libc::ESRCH), _) => Error::Exited,
                (Some(libc::EACCES), _) if operation.is_runtime_setting() => break,
                (Some(libc::EALREADY), Operation::Enable) => Error::AlreadyDebugged,
                (Some(libc::EPERM), Operation::Enable) => Error::NotTracer,
                (Some(libc::ENOMEM), Operation::SetAddressWatch) => Error::NoWatchpointSlot,
                _ => Error::System { action: operation.action(), source },
            });
        }
        Ok(request.words)
    }

    fn snapshot<T>(&self, operation: Operation, clear: u64, entries: &mut [T]) -> Result<usize> {
        let room = pair(entries.len() as u32, size_of::<T>() as u32);
        let (count, entry_size) = halves(self.call(operation, [clear, address_of(entries), room])?[2]);
        if count > 0 && (entry_size as usize) < size_of::<T>() {
            let source = io::Error::other("the driver's entries are too short");
            return Err(Error::System { action: operation.action(), source });
        }
        Ok(count as usize)
    }
}

/// A runtime that has begun to end has no queues left.
fn mark_if_refused(result: Result<[u64; 3]>, ids: &mut [u32]) -> Result<()> {
    match result {
        Err(Error::System { source, .. }) if source.raw_os_error() == Some(libc::EACCES) => {
            ids.iter_mut().for_each(|id| *id |= QUEUE_INVALID);
            Ok(())
        }
        result => result.map(drop),
    }
}

/// The memory file is at its end only once the address space is gone. An error means a hole.
fn transferred(wanted: usize, result: io::Result<usize>) -> Result<usize> {
    match result {
        Ok(0) if wanted > 0 => Err(Error::Exited),
        result => Ok(result.unwrap_or(0)),
    }
}

impl Driver for Kfd {
    fn enable(&mut self, notifier: BorrowedFd) -> Result<RuntimeInfo> {
        let mut info = RuntimeInfo::default();
        let size_and_fd = pair(size_of_val(&info) as u32, notifier.as_raw_fd() as u32);
        self.call(Operation::Enable, [raised::RUNTIME, address_of(&mut info), size_and_fd])?;
        Ok(info)
    }

    fn disable(&mut self) -> Result<()> {
        self.call(Operation::Disable, [0; 3]).map(drop)
    }

    fn subscribe(&mut self, mask: u64) -> Result<()> {
        self.call(Operation::SetExceptionsEnabled, [mask, 0, 0]).map(drop)
    }

    fn next_raised(&mut self, clear: u64) -> Result<Option<Raised>> {
        match self.call(Operation::QueryDebugEvent, [clear, 0, 0]) {
            Ok([mask, source, _]) => {
                let (gpu_id, queue_id) = halves(source);
                Ok((mask != 0).then_some(Raised { mask, gpu_id, queue_id }))
            }
            Err(Error::System { source, .. }) if source.kind() == io::ErrorKind::WouldBlock => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn take_runtime_info(&mut self) -> Result<RuntimeInfo> {
        let mut info = RuntimeInfo::default();
        let words = [address_of(&mut info), pair(size_of_val(&info) as u32, 0), pair(RUNTIME_CODE, 1)];
        self.call(Operation::QueryExceptionInfo, words)?;
        Ok(info)
    }

    fn violation(&mut self, gpu_id: u32) -> Option<Violation> {
        // Clearing it here would also drop what the driver later tells the runtime.
        let mut data = [0u64; 4];
        let words =
            [address_of(&mut data), pair(size_of_val(&data) as u32, gpu_id), pair(MEMORY_VIOLATION_CODE, 0)];
        let (size, _) = halves(self.call(Operation::QueryExceptionInfo, words).ok()?[1]);
        let (is_read_only, is_not_executable) = (halves(data[0]).1 != 0, halves(data[1]).0 != 0);
        (size > 0).then_some(Violation { address: data[2], is_read_only, is_not_executable })
    }

    fn pass_to_runtime(&mut self, raised: Raised) -> Result<()> {
        self.call(Operation::SendRuntimeEvent, [raised.mask, pair(raised.gpu_id, raised.queue_id), 0])
            .map(drop)
    }

    fn devices(&mut self, entries: &mut [DeviceEntry]) -> Result<usize> {
        self.snapshot(Operation::DeviceSnapshot, 0, entries)
    }

    fn queues(&mut self, entries: &mut [QueueEntry]) -> Result<usize> {
        self.snapshot(Operation::QueueSnapshot, raised::NEW_QUEUE, entries)
    }

    fn suspend(&mut self, ids: &mut [u32]) -> Result<()> {
        let result = self.call(Operation::SuspendQueues, [raised::WAVE, address_of(ids), ids.len() as u64]);
        mark_if_refused(result, ids)
    }

    fn resume(&mut self, ids: &mut [u32]) -> Result<()> {
        let result = self.call(Operation::ResumeQueues, [address_of(ids), ids.len() as u64, 0]);
        mark_if_refused(result, ids)
    }

    fn halt_new_waves(&mut self, halt: bool) -> Result<()> {
        self.call(Operation::SetWaveLaunchMode, [halt.into(), 0, 0]).map(drop)
    }

    fn watch_in_new_waves(&mut self, watch: bool) -> Result<()> {
        // Mode 0 changes only the traps that the second word names.
        let enable = pair(0, if watch { TRAP_ON_ADDRESS_WATCH } else { 0 });
        let answer =
            self.call(Operation::SetWaveLaunchOverride, [enable, TRAP_ON_ADDRESS_WATCH.into(), 0])?;
        let (supported, _) = halves(answer[1]);
        if watch && supported & TRAP_ON_ADDRESS_WATCH == 0 {
            return Err(Error::NotSupported("watchpoints"));
        }
        Ok(())
    }

    fn set_precision(&mut self, memory: bool, arithmetic: bool) -> Result<()> {
        self.call(Operation::SetFlags, [u64::from(memory) | u64::from(arithmetic) << 1, 0, 0]).map(drop)
    }

    fn set_watch(&mut self, gpu_id: u32, address: u64, size: u64, kind: WatchKind) -> Result<u32> {
        let mode = match kind {
            WatchKind::Load => 0,
            WatchKind::StoreAndAtomic => 1,
            WatchKind::Atomic => 2,
            WatchKind::All => 3,
        };
        let words = [address, pair(mode, size.wrapping_neg() as u32), gpu_id.into()];
        Ok(halves(self.call(Operation::SetAddressWatch, words)?[2]).1)
    }

    fn clear_watch(&mut self, gpu_id: u32, slot: u32) -> Result<()> {
        self.call(Operation::ClearAddressWatch, [pair(gpu_id, slot), 0, 0]).map(drop)
    }

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize> {
        transferred(bytes.len(), self.memory.read_at(bytes, address))
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<usize> {
        transferred(bytes.len(), self.memory.write_at(bytes, address))
    }
}
