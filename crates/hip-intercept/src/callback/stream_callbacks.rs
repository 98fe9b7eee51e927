//! Keeps HIP 5.2 from hanging in `hipStreamAddCallback` while it has a tracer's callback.
//!
//! The signal of such a marker starts at 2, and HIP takes the last 1 off after it has run the program's
//! function. But with a tracer, its handler first waits for every signal of the batch to be 0, that one
//! included. So while the handler runs, HIP reads that signal as 0.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use wavetap_preload::{library, report};

use crate::Hip;

type Handler = unsafe extern "C" fn(value: i64, argument: *mut c_void) -> bool;
type Watch = unsafe extern "C" fn(u64, u32, i64, Handler, *mut c_void) -> u32;
type Load = unsafe extern "C" fn(u64) -> i64;

const LESS_THAN: u32 = 2;
const MARKERS_START: i64 = 2;

static WATCH: AtomicUsize = AtomicUsize::new(0);
static LOAD: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
struct Marker {
    signal: u64,
    handler: Handler,
    argument: *mut c_void,
}

thread_local!(static HANDLING: Cell<Option<Marker>> = const { Cell::new(None) });

pub(super) fn mend(hip: &Hip) {
    static DONE: AtomicBool = AtomicBool::new(false);
    if DONE.swap(true, SeqCst) {
        return;
    }
    let replacements: [(&CStr, &AtomicUsize, usize); 2] = [
        (c"hsa_signal_load_relaxed", &LOAD, load as Load as usize),
        (c"hsa_amd_signal_async_handler", &WATCH, watch as Watch as usize),
    ];
    for (name, original, ours) in replacements {
        let Some(found) = library::global_symbol(name).or_else(|| hip.symbol(name)) else { return };
        original.store(found.as_ptr().expose_provenance(), SeqCst);
        for import in hip.imports().filter(|import| import.name == name) {
            // SAFETY: ours has that function's type and calls it, and only one thread gets here.
            if let Err(cause) = unsafe { import.redirect(ours) } {
                return report!("HIP 5.2 will hang if the program adds a callback to a stream: {cause}");
            }
        }
    }
}

unsafe extern "C" fn load(signal: u64) -> i64 {
    if HANDLING.get().is_some_and(|marker| marker.signal == signal) {
        return 0;
    }
    // SAFETY: `mend` saved the function of this type.
    unsafe { transmute::<usize, Load>(LOAD.load(SeqCst))(signal) }
}

unsafe extern "C" fn watch(
    signal: u64,
    condition: u32,
    value: i64,
    handler: Handler,
    argument: *mut c_void,
) -> u32 {
    // A handler that finds earlier work unfinished has itself called again when that is done.
    let put_off = HANDLING.get().filter(|marker| marker.argument == argument);
    let new =
        ((condition, value) == (LESS_THAN, MARKERS_START)).then_some(Marker { signal, handler, argument });
    let (handler, argument) = match new.or(put_off) {
        Some(marker) => (handle as Handler, Box::into_raw(Box::new(marker)).cast()),
        None => (handler, argument),
    };
    // SAFETY: `mend` saved the function of this type, and the argument is the one that the handler expects.
    unsafe { transmute::<usize, Watch>(WATCH.load(SeqCst))(signal, condition, value, handler, argument) }
}

unsafe extern "C" fn handle(value: i64, boxed: *mut c_void) -> bool {
    // SAFETY: this is the box that `watch` made. The runtime passes it again only after a result of true.
    unsafe {
        let marker = boxed.cast::<Marker>().read();
        HANDLING.set(Some(marker));
        let again = (marker.handler)(value, marker.argument);
        HANDLING.set(None);
        if !again {
            drop(Box::from_raw(boxed.cast::<Marker>()));
        }
        again
    }
}
