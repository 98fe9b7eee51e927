//! Hooks on the life of the process.
#![allow(unsafe_code)]

use std::ffi::OsStr;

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

pub fn is_main_thread() -> bool {
    crate::thread::id() == std::process::id()
}

/// Sets a variable for a runtime that has yet to read it.
pub fn set_variable(name: &str, value: &OsStr) {
    // SAFETY: this races only with another thread's `getenv`, and only when the variable is new.
    // It is called as a library loads or a tool starts, and the runtimes offer no other way in.
    unsafe { std::env::set_var(name, value) };
}
