//! The threads that HIP submits from when `AMD_DIRECT_DISPATCH` is off: one for each stream.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use wavetap_abi::hip_tracer::TracerCall;
use wavetap_preload::env::OfRuntime;

use crate::Hip;
use crate::calls::{self, Place};

/// HIP reads the variable as it starts, and takes `true` or a number other than 0 for yes.
pub fn uses_worker_threads() -> bool {
    OfRuntime::DirectDispatch.value().is_some_and(|value| !is_on(&value))
}

fn is_on(value: &str) -> bool {
    let digits = value.trim_start().trim_start_matches(['+', '-']).bytes().take_while(u8::is_ascii_digit);
    value == "true" || digits.into_iter().any(|digit| digit != b'0')
}

/// Graphs make commands that HIP never reports as done.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Ordinary,
    /// It makes commands only to keep their packets.
    BuildsGraph,
    /// If it submits kept packets, it does so itself. Each looks like a command, and one more holds them all.
    LaunchesGraph,
}

thread_local!(static ROLE: Cell<Role> = const { Cell::new(Role::Ordinary) });

pub(crate) fn call_begins(id: u32) {
    ROLE.set(match TracerCall::with_id(id).map_or(&[][..], |call| call.name.to_bytes()) {
        b"hipGraphLaunch" => Role::LaunchesGraph,
        name if name.starts_with(b"hipGraph") || name.starts_with(b"hipDrvGraph") => Role::BuildsGraph,
        _ => Role::Ordinary,
    });
}

/// Whether a command that this thread makes now will be run.
pub(crate) fn makes_real_commands() -> bool {
    calls::place() == Place::InCallback && ROLE.get() != Role::BuildsGraph
}

/// To be asked as this thread submits a packet. It is true once in a graph launch, and means that one
/// of the call's kernel commands will not be reported as done.
pub fn replays_packets() -> bool {
    let replays = calls::place() == Place::InCallback && ROLE.get() == Role::LaunchesGraph;
    if replays {
        ROLE.set(Role::Ordinary);
    }
    replays
}

/// Whether HIP started the calling thread. Its threads have no name, so each one's stack is looked at once.
pub fn on_worker_thread() -> bool {
    thread_local!(static IS_WORKER: Cell<Option<bool>> = const { Cell::new(None) });
    let find_out = || {
        let is_worker =
            Hip::find().is_some_and(|hip| outermost_frames().iter().any(|&frame| hip.holds(frame)));
        IS_WORKER.set(Some(is_worker));
        is_worker
    };
    // Inside a call, HIP may be that far out on the stack of one of the program's threads too.
    calls::place() == Place::Outside && IS_WORKER.get().unwrap_or_else(find_out)
}

/// Two of libc's, the thread's own function, and one more in case a sanitizer has wrapped that.
type Frames = [usize; 4];

/// libc's `backtrace` would wait for the loader's lock, whose holder may be waiting for this thread.
fn outermost_frames() -> Frames {
    type Visit = unsafe extern "C" fn(frame: *mut c_void, frames: *mut Frames) -> c_int;
    unsafe extern "C" {
        fn _Unwind_Backtrace(visit: Visit, frames: *mut Frames) -> c_int;
        fn _Unwind_GetIP(frame: *mut c_void) -> usize;
    }
    unsafe extern "C" fn visit(frame: *mut c_void, frames: *mut Frames) -> c_int {
        // SAFETY: the unwinder passes a frame of its own, and the array below.
        let (address, frames) = unsafe { (_Unwind_GetIP(frame), &mut *frames) };
        if address != 0 {
            frames.rotate_right(1);
            frames[0] = address;
        }
        0
    }
    let mut frames = Frames::default();
    // SAFETY: `visit` has the callback's type, and `frames` outlives the call.
    unsafe { _Unwind_Backtrace(visit, &mut frames) };
    frames
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_is_read_as_hip_reads_it() {
        assert_eq!(
            ["1", "true", " 02x", "0", "false", "on"].map(is_on),
            [true, true, true, false, false, false]
        );
    }
}
