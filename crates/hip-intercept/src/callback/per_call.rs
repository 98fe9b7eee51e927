//! The callbacks of HIP 5.2, of which each call has two.
//!
//! HIP first asks the activity callback for a record to put the arguments in. If it gets one, it
//! calls the API callback at both ends of the call, and last the activity callback with its argument.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use wavetap_abi::hip_tracer::{ARGUMENTS_OFFSET, Release, TracerCall};
use wavetap_preload::boundary;
use wavetap_preload::library::Address;

use super::{OUTERMOST, current};
use crate::Hip;
use crate::calls::{self, Place};

type Register = unsafe extern "C" fn(id: u32, function: *const c_void, argument: *mut c_void) -> u32;

/// `hip_api_data_t`.
#[repr(C)]
struct Record {
    /// HIP doesn't touch the correlation id, so it says whether the listener wants the call.
    wanted: u64,
    /// 0 at the entry.
    phase: u32,
    arguments: [u64; Release::Hip5.arguments_size() / 8],
}

const _: () = assert!(std::mem::offset_of!(Record, arguments) == ARGUMENTS_OFFSET);

thread_local! {
    static RECORD: UnsafeCell<Record> = const { UnsafeCell::new(Record { wanted: 0, phase: 0, arguments: [0; _] }) };
}

/// # Safety
/// `register` is one of HIP's two functions, and `function` is null or of the kind that it takes.
unsafe fn register_all(register: Address, function: *const c_void) {
    for id in 1..TracerCall::ID_END {
        // SAFETY: HIP refuses an id that it doesn't have, and only hands the argument back.
        unsafe { std::mem::transmute::<Address, Register>(register)(id, function, ptr::dangling_mut()) };
    }
}

/// Returns the function for [`switch`]. The API callback does nothing until then.
pub(super) fn prepare(hip: &Hip) -> Option<Address> {
    let (api, activity) =
        (hip.symbol(c"hipRegisterApiCallback")?, hip.symbol(c"hipRegisterActivityCallback")?);
    super::stream_callbacks::mend(hip);
    // SAFETY: `on_phase` is an API callback.
    unsafe { register_all(api, on_phase as *const c_void) };
    Some(activity)
}

/// # Safety
/// `register` is what [`prepare`] gave.
pub(super) unsafe fn switch(register: Address, on: bool) {
    // SAFETY: `on_activity` is an activity callback. A call that has begun keeps the one that it had.
    unsafe { register_all(register, if on { on_activity as *const c_void } else { ptr::null() }) };
}

extern "C" fn on_activity(id: u32, _: *mut c_void, _: *const c_void, argument: *mut c_void) -> *mut Record {
    let Some(callback) = current() else { return ptr::null_mut() };
    if !argument.is_null() {
        calls::end(callback.listener);
        return ptr::null_mut();
    }
    if calls::place() != Place::Outside {
        return ptr::null_mut();
    }
    let call = boundary(None, || callback.wanted(id));
    if call.is_none() && !OUTERMOST.load(Relaxed) {
        return ptr::null_mut();
    }
    let record = RECORD.with(UnsafeCell::get);
    // SAFETY: the record is this thread's, and no other call of the thread has it.
    unsafe {
        ((*record).wanted, (*record).phase) = (call.is_some().into(), 0);
        if let Some(call) = call {
            calls::clear_arguments(call, Release::Hip5, record.cast());
        }
    }
    calls::begin();
    record
}

unsafe extern "C" fn on_phase(_domain: u32, id: u32, record: *const Record, _: *mut c_void) {
    // SAFETY: this thread's record is read only once it is known to be the one that HIP passes.
    let is_entry =
        record == RECORD.with(UnsafeCell::get) && unsafe { (*record).phase == 0 && (*record).wanted != 0 };
    let Some(callback) = current().filter(|_| is_entry) else { return };
    if let Some(call) = callback.call(id) {
        // SAFETY: HIP has filled in the arguments.
        unsafe { calls::enter(callback.listener, call, Release::Hip5, record.cast()) };
    }
}
