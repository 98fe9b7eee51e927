//! Waits for a runtime that another thread may still be starting.
//!
//! A second `hsa_init` returns only after the first. It is made on a thread of its own, because the
//! caller may be a constructor, and the first may be waiting for the loader's lock.
#![allow(unsafe_code)]

use std::mem::transmute;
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
    let done = Arc::new(AtomicBool::new(false));
    let shared = done.clone();
    let spawned = thread::spawn("wavetap-visit", move || {
        // SAFETY: the two calls balance each other.
        unsafe {
            if init() == SUCCESS {
                shut_down();
            }
        }
        shared.store(true, SeqCst);
    });
    let started = Instant::now();
    while spawned.is_ok() && !done.load(SeqCst) && started.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_micros(200));
    }
    done.load(SeqCst)
}
