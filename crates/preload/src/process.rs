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

/// Sets a variable for a runtime that has yet to read it.
pub fn set_variable(name: &str, value: &OsStr) {
    // SAFETY: this races only with another thread's `getenv`, and only when the variable is new.
    // It is called as a library loads or a tool starts, and the runtimes offer no other way in.
    unsafe { std::env::set_var(name, value) };
}
