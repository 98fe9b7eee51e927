//! `AMDKFD_IOC_DBG_TRAP`: from the caller's pointers to a message, and back.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::os::fd::{FromRawFd, OwnedFd};
use std::ptr;

use super::Targets;
use crate::Errno;
use crate::debug::message::{LONGEST_LIST, Message, Operation};
use crate::driver::request::list;
use crate::driver::{Driver, abi};

impl Driver {
    /// # Safety
    /// Each pointer in the request is null or has the room that is given beside it.
    pub(in crate::driver) unsafe fn debug_trap(
        &'static self,
        request: &mut abi::DebugTrap,
    ) -> Result<u32, Errno> {
        let operation = Operation::of_kfd(request.operation).ok_or_else(|| Targets::refuse(request.pid))?;
        let asked = Message { operation, fields: request.fields, list: Vec::new(), status: Ok(0) };
        let mut message = asked.clone();
        // SAFETY: the caller's promise.
        let outcome = unsafe { self.debug_operation(request.pid, &asked, &mut message) };
        request.fields = message.fields;
        outcome
    }

    /// # Safety
    /// As for [`Self::debug_trap`].
    unsafe fn debug_operation(
        &'static self,
        pid: u32,
        asked: &Message,
        answer: &mut Message,
    ) -> Result<u32, Errno> {
        let targets = &self.targets;
        // SAFETY: the caller's promise covers `list` and `put` in every arm.
        unsafe {
            match asked.operation {
                Operation::Enable => {
                    let (info, [.., room, fd]) = (asked.wide(2), asked.fields);
                    check_room(info, room)?;
                    targets.enable(pid, answer, duplicate(fd as c_int))?;
                    put(&answer.list, info, room);
                    answer.fields[4] = size_of_val(&answer.list[..]) as u32;
                }
                Operation::SuspendQueues | Operation::ResumeQueues => {
                    let at = if asked.operation == Operation::SuspendQueues { 2 } else { 0 };
                    let ids: &mut [u32] = list(asked.wide(at), asked.fields[at + 2])?;
                    let mut done = 0;
                    for start in (0..ids.len().max(1)).step_by(LONGEST_LIST) {
                        answer.list = ids[start..].iter().take(LONGEST_LIST).map(|&id| id.into()).collect();
                        done += targets.operate(pid, answer)?;
                        ids[start..]
                            .iter_mut()
                            .zip(&answer.list)
                            .for_each(|(id, &marked)| *id = marked as u32);
                    }
                    return Ok(done);
                }
                Operation::QueryExceptionInfo => {
                    if asked.wide(0) == 0 {
                        return Err(Targets::refuse(pid));
                    }
                    targets.operate(pid, answer)?;
                    put(&answer.list, asked.wide(0), asked.fields[2]);
                }
                Operation::QueueSnapshot | Operation::DeviceSnapshot => {
                    let (first, [.., room, stride]) = (asked.wide(2), asked.fields);
                    check_room(first, room)?;
                    targets.operate(pid, answer)?;
                    let words =
                        answer.list.len().checked_div(room.min(answer.fields[4]) as usize).unwrap_or(1);
                    for (entry, number) in answer.list.chunks(words.max(1)).zip(0..) {
                        put(entry, first + number * u64::from(stride), stride);
                    }
                }
                _ => return targets.operate(pid, answer),
            }
        }
        Ok(0)
    }
}

fn check_room(address: u64, room: u32) -> Result<(), Errno> {
    if address == 0 && room != 0 { Err(Errno(libc::EFAULT)) } else { Ok(()) }
}

/// Copies as much as fits.
///
/// # Safety
/// `room` bytes may be written at `address`.
unsafe fn put(words: &[u64], address: u64, room: u32) {
    let bytes = size_of_val(words).min(room as usize);
    if bytes != 0 {
        // SAFETY: the caller's promise.
        unsafe { ptr::copy_nonoverlapping(words.as_ptr().cast(), address as *mut u8, bytes) };
    }
}

fn duplicate(fd: c_int) -> Option<OwnedFd> {
    // SAFETY: `fcntl` takes any number, and a new descriptor is ours alone.
    unsafe {
        Some(libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 3))
            .filter(|&new| new >= 0)
            .map(|new| OwnedFd::from_raw_fd(new))
    }
}
