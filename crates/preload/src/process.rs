//! Hooks on the life of the process.
#![allow(unsafe_code)]

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

/// Runs `hook` in the child of every later `fork`. Other threads are gone there, with their locks.
pub fn in_forked_child(hook: extern "C" fn()) {
    // SAFETY: `hook` is a plain function; libc forgets it if its library is unloaded.
    unsafe { libc::pthread_atfork(None, None, Some(hook)) };
}

/// Runs `hook` at `exit`, before the destructors of the statics that exist by now.
pub fn at_exit(hook: extern "C" fn()) {
    // SAFETY: `hook` is a plain function; libc runs it early if its library is unloaded.
    unsafe { libc::atexit(hook) };
}

/// Runs `hook` at `quick_exit`.
pub fn at_quick_exit(hook: extern "C" fn()) {
    unsafe extern "C" {
        fn at_quick_exit(hook: extern "C" fn()) -> libc::c_int;
    }
    // SAFETY: `hook` is a plain function; libc forgets it if its library is unloaded.
    unsafe { at_quick_exit(hook) };
}

/// Whether the loader is still running the constructors of the program's libraries. An exit hook
/// that is registered then runs only after those libraries' destructors.
pub fn is_starting_up() -> bool {
    let outermost = callers().last().copied().filter(|_| is_main_thread());
    let library = outermost.and_then(|frame| crate::library::path_of(frame));
    library
        .is_some_and(|path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"ld-")))
}

/// The return addresses on the calling thread's stack, innermost first, as far as they can be followed.
pub fn callers() -> Vec<*mut std::ffi::c_void> {
    let mut frames = vec![std::ptr::null_mut(); 1024];
    // SAFETY: there is room for as many frames as it is told.
    let count = unsafe { libc::backtrace(frames.as_mut_ptr(), frames.len() as libc::c_int) };
    frames.truncate(count as usize);
    frames
}

/// Whether a signal handler is on the calling thread's stack. It allocates nothing.
pub fn is_in_signal_handler() -> bool {
    type Visit = extern "C" fn(frame: *mut c_void, interrupted: &mut c_int) -> c_int;
    unsafe extern "C" {
        fn _Unwind_Backtrace(visit: Visit, interrupted: &mut c_int) -> c_int;
        fn _Unwind_GetIPInfo(frame: *mut c_void, interrupted: &mut c_int) -> usize;
    }
    /// Any result but 0 ends the walk.
    extern "C" fn visit(frame: *mut c_void, interrupted: &mut c_int) -> c_int {
        // SAFETY: the frame is the unwinder's.
        unsafe { _Unwind_GetIPInfo(frame, interrupted) };
        *interrupted
    }
    let mut interrupted = 0;
    // SAFETY: the unwinder only reads the stack, and passes the second argument on to the first.
    unsafe { _Unwind_Backtrace(visit, &mut interrupted) };
    interrupted != 0
}

pub fn is_main_thread() -> bool {
    crate::thread::id() == std::process::id()
}

/// How many threads have not ended, for a caller that is the main thread or has outlived it. It needs no
/// descriptor, and no `/proc` where glibc shows its own count.
pub fn live_threads() -> Option<usize> {
    // The folder has two links of its own, and the main thread stays listed.
    let links = std::fs::metadata("/proc/self/task").map_or(0, |folder| folder.nlink() as usize);
    if links > 2 {
        return Some(links - 2 - usize::from(!is_main_thread()));
    }
    let count = crate::library::global_symbol(c"__nptl_nthreads")?;
    // SAFETY: glibc keeps this count for debuggers, and changes it atomically.
    Some(unsafe { count.cast::<AtomicU32>().as_ref() }.load(SeqCst) as usize)
}

/// The path that was given to `execve`.
pub fn started_as() -> Option<&'static Path> {
    // SAFETY: the entry is 0 or a C string on the first stack, which lasts as long as the process.
    let name = unsafe {
        let address = std::num::NonZero::new(libc::getauxval(libc::AT_EXECFN) as usize)?;
        CStr::from_ptr(std::ptr::with_exposed_provenance(address.get()))
    };
    Some(OsStr::from_bytes(name.to_bytes()).as_ref())
}
