//! `hipRegisterTracerCallback`, of HIP 6 and 7.
//!
//! # Safety
//! HIP passes a `hip_api_data_t` followed by a [`Tail`] for a call, and an [`Activity`] for a command.

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::Relaxed;

use wavetap_abi::hip_tracer::{ARGUMENTS_OFFSET, Release};
use wavetap_preload::boundary;
use wavetap_preload::library::Address;

use super::{COMMANDS, Callback, IGNORED, OUTERMOST, current};
use crate::calls::{self, Place};
use crate::{Command, workers};

const COMMAND_DOMAIN: u32 = 2;
const CALL_DOMAIN: u32 = 3;
const YES: c_int = 0;
const NO: c_int = -1;

type Phase = Option<unsafe extern "C" fn(id: u32, data: *mut u8)>;

#[repr(C)]
struct Tail {
    /// The last field of `hip_api_data_t`, and two words for the tracer's own use.
    unused: [u64; 3],
    enter: Phase,
    exit: Phase,
}

/// The start of `activity_record_t`.
#[repr(C)]
struct Activity {
    domain: u32,
    kind: u32,
    operation: u32,
    ticket: u64,
}

/// # Safety
/// `register` is `hipRegisterTracerCallback`.
pub(super) unsafe fn switch(register: Address, on: bool) {
    type Report = unsafe extern "C" fn(u32, u32, *mut c_void) -> c_int;
    // SAFETY: that is its signature.
    unsafe {
        std::mem::transmute::<Address, unsafe extern "C" fn(Option<Report>)>(register)(on.then_some(report))
    };
}

/// HIP asks this four or five times in each launch, and mostly the answer is no.
unsafe extern "C" fn report(domain: u32, operation: u32, data: *mut c_void) -> c_int {
    let is_ignored = || IGNORED.get(operation as usize).is_some_and(|flag| flag.load(Relaxed));
    if !COMMANDS.load(Relaxed) && (domain != CALL_DOMAIN || is_ignored() || calls::place() != Place::Outside)
    {
        return NO;
    }
    // SAFETY: these are HIP's arguments.
    unsafe { consider(domain, operation, data) }
}

#[inline(never)]
unsafe extern "C" fn consider(domain: u32, operation: u32, data: *mut c_void) -> c_int {
    let Some(callback) = current() else { return NO };
    // SAFETY: see the module.
    boundary(NO, || unsafe {
        match domain {
            CALL_DOMAIN if !data.is_null() => call_begins(callback, operation, data.cast()),
            COMMAND_DOMAIN if COMMANDS.load(Relaxed) => command(callback, operation, data.cast()),
            _ => NO,
        }
    })
}

#[inline]
unsafe fn call_begins(callback: &Callback, id: u32, data: *mut u8) -> c_int {
    let commands = COMMANDS.load(Relaxed);
    let call = match calls::place() {
        Place::Outside => callback.wanted(id),
        Place::InTable if commands => None,
        // Accepting a nested call would make HIP forget the outer one's ticket.
        Place::InTable | Place::InCallback => return NO,
    };
    let is_followed = call.is_some() || commands || OUTERMOST.load(Relaxed);
    if callback.hazards.contains(&id) {
        callback.listener.callback_is_unsafe();
    }
    if !is_followed {
        return NO;
    }
    let ticket = commands.then(|| {
        workers::call_begins(id);
        callback.listener.ticket()
    });
    let tail = Tail { unused: [0; _], enter: call.and(Some(enter)), exit: Some(exit) };
    const _: () = assert!(Release::Hip6.arguments_size() == Release::Hip7.arguments_size());
    // SAFETY: see the module. The record starts with its correlation id.
    unsafe {
        data.cast::<u64>().write(ticket.unwrap_or(0));
        data.add(ARGUMENTS_OFFSET + Release::Hip7.arguments_size()).cast::<Tail>().write(tail);
        if let Some(call) = call {
            calls::clear_arguments(call, callback.release, data);
        }
    }
    calls::begin();
    YES
}

unsafe extern "C" fn enter(id: u32, data: *mut u8) {
    if let Some((callback, call)) = current().and_then(|callback| Some((callback, callback.call(id)?))) {
        // SAFETY: HIP has filled in the arguments of the record that `call_begins` accepted.
        unsafe { calls::enter(callback.listener, call, callback.release, data) };
    }
}

unsafe extern "C" fn exit(_: u32, _: *mut u8) {
    if let Some(callback) = current() {
        calls::end(callback.listener);
    }
}

/// HIP asks "is this traced?" with no record as it makes a command, and gives a record when the
/// command is done. HIP 7 also calls with the address 1.
unsafe fn command(callback: &Callback, operation: u32, activity: *const Activity) -> c_int {
    let command = match operation {
        0 => Command::Kernel,
        1 => Command::Copy,
        _ => return NO,
    };
    match activity.addr() {
        0 if workers::makes_real_commands() => callback.listener.command_made(command),
        0 | 1 => {}
        // SAFETY: see the module.
        _ => callback.listener.command_done(command, unsafe { (*activity).ticket }),
    }
    YES
}
