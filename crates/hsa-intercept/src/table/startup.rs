//! Waits for a runtime that another thread may still be starting.
//!
//! A second `hsa_init` returns only after the first. It is made on a thread of its own, because the
//! caller may be a constructor, and the first may be waiting for the loader's lock. For the same
//! reason that thread is a bare one: Rust's own take that lock as they start.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::{MaybeUninit, transmute};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use wavetap_abi::hsa::core;
use wavetap_preload::library::{self, Address};
use wavetap_preload::{process, thread};

use super::{ApiTable, Part};
use crate::runtime::{SUCCESS, Status};

const PATIENCE: Duration = Duration::from_secs(3);

type Function = unsafe extern "C" fn() -> Status;

struct Visit {
    init: Function,
    shut_down: Function,
    done: AtomicBool,
}

/// `exported` is any function of the runtime that `table` belongs to.
pub(super) fn is_over(table: ApiTable, exported: Address) -> bool {
    // The runtime calls out only once it is ready, and may be holding the lock that `hsa_init` takes.
    let runtime = library::path_of(exported.as_ptr());
    if process::callers().into_iter().any(|caller| library::path_of(caller) == runtime) {
        return true;
    }
    // SAFETY: both slots hold null or a function of this type.
    let function =
        |slot| unsafe { transmute::<usize, Option<Function>>(table.slot(Part::Core, slot)?.load(SeqCst)) };
    let (Some(init), Some(shut_down)) = (function(core::hsa_init), function(core::hsa_shut_down)) else {
        return false;
    };
    let visit = Arc::new(Visit { init, shut_down, done: AtomicBool::new(false) });
    let mut handle = MaybeUninit::uninit();
    // SAFETY: the thread takes over one count of the `Arc`, and a thread that was made can be detached.
    let spawned = thread::with_signals_blocked(|| unsafe {
        let shared = Arc::into_raw(visit.clone()).cast_mut().cast();
        libc::pthread_create(handle.as_mut_ptr(), std::ptr::null(), come_and_go, shared) == 0
            && libc::pthread_detach(handle.assume_init()) == 0
    });
    let started = Instant::now();
    while spawned && !visit.done.load(SeqCst) && started.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_micros(200));
    }
    visit.done.load(SeqCst)
}

extern "C" fn come_and_go(visit: *mut c_void) -> *mut c_void {
    // SAFETY: this is the count that `is_over` gave up, and the two calls balance each other.
    unsafe {
        let visit = Arc::from_raw(visit.cast::<Visit>());
        if (visit.init)() == SUCCESS {
            (visit.shut_down)();
        }
        visit.done.store(true, SeqCst);
    }
    std::ptr::null_mut()
}
