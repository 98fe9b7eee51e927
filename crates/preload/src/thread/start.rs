//! Starts a thread without the standard library, which allocates for one past the reserve of memory, and
//! aborts if that fails.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::{MaybeUninit, transmute};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::{io, ptr};

use crate::library::{Address, global_symbol};

/// Tool code runs on these threads, and expects the stack of an ordinary C thread.
const STACK_BYTES: usize = 8 << 20;

/// A lookup takes the loader's lock, whose holder may later be a constructor that waits for this thread.
fn stack_query() -> Option<Address> {
    static FOUND: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());
    Address::new(FOUND.load(Relaxed)).or_else(|| {
        global_symbol(c"__pthread_get_minstack").inspect(|found| FOUND.store(found.as_ptr(), Relaxed))
    })
}

crate::constructor!(look_up_early);

fn look_up_early() {
    stack_query();
}

/// glibc takes the program's thread-locals out of the stack, and they can be larger than all of it.
fn overhead(attributes: &libc::pthread_attr_t) -> usize {
    type Query = unsafe extern "C" fn(&libc::pthread_attr_t) -> usize;
    // SAFETY: glibc's function of that name has this signature.
    let ask = |query| unsafe { transmute::<Address, Query>(query)(attributes) };
    stack_query().map_or(0, ask)
}

struct Start<F> {
    /// The kernel keeps 15 bytes.
    name: [u8; 16],
    body: F,
}

extern "C" fn run<F: FnOnce()>(start: *mut c_void) -> *mut c_void {
    // SAFETY: it is the box that `spawn` gave to this thread, and the name ends in a zero.
    let start = unsafe {
        let start = Box::from_raw(start.cast::<Start<F>>());
        libc::prctl(libc::PR_SET_NAME, start.name.as_ptr());
        start
    };
    crate::boundary((), start.body);
    ptr::null_mut()
}

/// Starts a detached thread with every signal blocked: the program's signals are not ours to take.
pub fn spawn<F: FnOnce() + Send + 'static>(name: &str, body: F) -> io::Result<()> {
    let mut start = Box::new(Start { name: [0; 16], body });
    start.name[..15].iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
    let (start, mut attributes, mut thread) = (Box::into_raw(start), MaybeUninit::uninit(), 0);
    // SAFETY: glibc can't fail to initialise attributes. The box goes to the thread, if there is one.
    unsafe {
        let attributes = attributes.as_mut_ptr();
        libc::pthread_attr_init(attributes);
        libc::pthread_attr_setstacksize(attributes, STACK_BYTES + overhead(&*attributes));
        libc::pthread_attr_setdetachstate(attributes, libc::PTHREAD_CREATE_DETACHED);
        let error = super::with_signals_blocked(|| {
            libc::pthread_create(&mut thread, attributes, run::<F>, start.cast())
        });
        libc::pthread_attr_destroy(attributes);
        if error != 0 {
            drop(Box::from_raw(start));
            return Err(io::Error::from_raw_os_error(error));
        }
    }
    Ok(())
}
