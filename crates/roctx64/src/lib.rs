//! `libroctx64.so.4`: the older roctx interface.
//!
//! Each call goes on to `librocprofiler-sdk-roctx`, so a process has one depth for each thread and one
//! series of ids, and SDK tools hear a call once whichever library the loader has bound it to.
//!
//! # Safety
//! Arguments are only passed on, to a function of the same name and signature.
#![allow(unsafe_code)]

mod newer;
mod tracer;

use std::ffi::{c_char, c_int};
use std::ptr;

use wavetap_abi::roctx::roctx_range_id_t;

use crate::tracer::Operation;

wavetap_preload::reserve_memory!(1 MiB);

wavetap_preload::export_versioned! {
    "ROCTX_4.1":
    roctx_version_major = version_major,
    roctx_version_minor = version_minor,
    roctxMarkA = mark,
    roctxRangePushA = push,
    roctxRangePop = pop,
    roctxRangeStartA = start,
    roctxRangeStop = stop,
    roctxRegisterTracerCallback = register_tracer,
}

extern "C" fn version_major() -> u32 {
    4
}

extern "C" fn version_minor() -> u32 {
    1
}

unsafe extern "C" fn mark(message: *const c_char) {
    // SAFETY: see the module.
    newer::functions().roctxMarkA_fn.inspect(|mark| unsafe { mark(message) });
    tracer::tell(Operation::Mark, message, 0);
}

unsafe extern "C" fn push(message: *const c_char) -> c_int {
    // SAFETY: see the module.
    let depth = newer::functions().roctxRangePushA_fn.map_or(-1, |push| unsafe { push(message) });
    tracer::tell(Operation::Push, message, 0);
    depth
}

extern "C" fn pop() -> c_int {
    // SAFETY: see the module.
    let depth = newer::functions().roctxRangePop_fn.map_or(-1, |pop| unsafe { pop() });
    tracer::tell(Operation::Pop, ptr::null(), 0);
    depth
}

unsafe extern "C" fn start(message: *const c_char) -> roctx_range_id_t {
    // SAFETY: see the module.
    let id = newer::functions().roctxRangeStartA_fn.map_or(0, |start| unsafe { start(message) });
    tracer::tell(Operation::Start, message, id);
    id
}

extern "C" fn stop(id: roctx_range_id_t) {
    // SAFETY: see the module.
    newer::functions().roctxRangeStop_fn.inspect(|stop| unsafe { stop(id) });
    tracer::tell(Operation::Stop, ptr::null(), id);
}

extern "C" fn register_tracer(callback: Option<tracer::Callback>) {
    wavetap_preload::boundary((), || tracer::set(callback));
}
