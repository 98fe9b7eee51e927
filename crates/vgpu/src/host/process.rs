//! The device's process: it shares the application's memory, and nothing else.
//!
//! A thread of the application, the anchor, starts it and then only sleeps. The device borrows the
//! anchor's thread-local storage, so libc finds an `errno` that nobody else uses, and it inherits
//! the anchor's blocked signals. When the anchor dies, the application is gone.

use std::ffi::{c_int, c_uint, c_void};
use std::io::{self, Write};
use std::ptr;

use super::{Link, access, attention, heap};

const SHARED_MEMORY: c_int = libc::CLONE_VM | libc::CLONE_UNTRACED;

struct Start {
    link: &'static Link,
    application: u32,
    device_stack: *mut c_void,
}

/// Starts the device, and returns when it has ended. The calling thread becomes the anchor.
pub fn run(link: &'static Link) -> io::Result<()> {
    let [device_stack, launcher_stack] = heap::create()?;
    let start = Start { link, application: std::process::id(), device_stack };
    // SAFETY: the word is static. This thread is detached, so nobody waits on libc's own word.
    unsafe { libc::syscall(libc::SYS_set_tid_address, link.application.word()) };

    let started = if adopts_orphans() { start_device(&start) } else { start_orphan(&start, launcher_stack) };
    while let Some(ticket) = link.device.ticket().filter(|_| started.is_ok()) {
        link.device.wait(ticket, None);
    }
    // SAFETY: null only turns the kernel's write off.
    unsafe { libc::syscall(libc::SYS_set_tid_address, ptr::null_mut::<u32>()) };
    started
}

/// Whether an orphan would come back as an ordinary child, which `wait` sees.
fn adopts_orphans() -> bool {
    let mut subreaper: c_int = 0;
    // SAFETY: this request writes one `int`.
    unsafe { libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &raw mut subreaper) };
    subreaper != 0 || std::process::id() == 1
}

/// Starts the device as a child with no exit signal, which a plain `wait` passes over.
fn start_device(start: &Start) -> io::Result<()> {
    let (flags, word) = (SHARED_MEMORY | libc::CLONE_CHILD_CLEARTID, start.link.device.word());
    let (argument, none) = (ptr::from_ref(start).cast_mut().cast(), ptr::null_mut::<c_void>());
    // SAFETY: the stack is unused and never freed, and the anchor keeps `start` while the device lives.
    match unsafe { libc::clone(device_main, start.device_stack, flags, argument, none, none, word) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Starts the device through a launcher that ends at once. A child that outlived an exec would
/// send the new program SIGCHLD, and stay as its zombie.
fn start_orphan(start: &Start, stack: *mut c_void) -> io::Result<()> {
    extern "C" fn launch(start: *mut c_void) -> c_int {
        // SAFETY: the anchor is suspended, with `start` on its stack.
        let (start, outcome) = unsafe { &mut *start.cast::<(&Start, io::Result<()>)>() };
        *outcome = start_device(start);
        0
    }
    let mut shared = (start, io::Result::Err(io::ErrorKind::Interrupted.into()));
    // SAFETY: the stack is unused, and `CLONE_VFORK` suspends this thread until the launcher ends.
    let launcher =
        unsafe { libc::clone(launch, stack, SHARED_MEMORY | libc::CLONE_VFORK, (&raw mut shared).cast()) };
    if launcher == -1 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the status may be null.
    unsafe { libc::waitpid(launcher, ptr::null_mut(), libc::__WCLONE) };
    shared.1
}

extern "C" fn device_main(start: *mut c_void) -> c_int {
    // SAFETY: the anchor keeps `start`, and its stack stays mapped even if it dies.
    let &Start { link, application, .. } = unsafe { &*start.cast::<Start>() };
    let mut name = [0u8; 16];
    let _ = write!(&mut name[..15], "vgpu-{application}");
    // SAFETY: both are C strings. The name and the folder are this process's own.
    unsafe {
        libc::prctl(libc::PR_SET_NAME, name.as_ptr());
        libc::chdir(c"/".as_ptr());
    }
    let truth = link.parts.truth.map_or(libc::STDERR_FILENO, |file| file.descriptor());
    close_all_but([libc::STDERR_FILENO, truth].map(|fd| fd as c_uint));
    access::catch_faults();
    attention::ring_on_signal(&link.application);

    link.serve(link.parts.settings.workers);

    // Exiting would close these too, but only after taking the whole address space down.
    close_range(0, c_uint::MAX);
    // SAFETY: this ends the device's process with its workers, and runs nothing of the application's.
    unsafe { libc::_exit(0) }
}

fn close_all_but(mut kept: [c_uint; 2]) {
    kept.sort_unstable();
    let mut first = 0;
    for fd in kept {
        if fd > first {
            close_range(first, fd - 1);
        }
        first = fd + 1;
    }
    close_range(first, c_uint::MAX);
}

fn close_range(first: c_uint, last: c_uint) {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the table of descriptors is this process's own copy, and `limit` is a valid place.
    unsafe {
        if libc::syscall(libc::SYS_close_range, first, last, 0) != 0 {
            // Linux before 5.9.
            libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit);
            for fd in u64::from(first)..limit.rlim_cur.min(u64::from(last) + 1) {
                libc::syscall(libc::SYS_close, fd);
            }
        }
    }
}
