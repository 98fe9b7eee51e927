//! Sees to it that the SDK ends with the process, and at the right moment: before the tools' statics
//! are destroyed, and however the program leaves.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use wavetap_preload::{boundary, process, report, thread};

use crate::{context, life, threads};

/// Our newest exit hook was registered while the program's libraries were still being initialised.
static TOO_EARLY: AtomicBool = AtomicBool::new(false);

extern "C" fn hook() {
    boundary((), crate::buffer::step_down);
    boundary((), life::end);
}

/// Unlike `exit`, `quick_exit` may be called from any signal handler, even one that has interrupted
/// `malloc`. Neither our ending nor a tool's could run there without the risk of a deadlock.
extern "C" fn quick_hook() {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if !process::is_in_signal_handler() {
        hook();
    } else if !life::is_ending() && context::all().next().is_some() && !REPORTED.swap(true, SeqCst) {
        report!(
            "a signal handler calls quick_exit, so no tool is finalised and the last records are missing"
        );
    }
}

/// Exit hooks run newest first. Call this whenever statics that the ending needs have been made.
pub(crate) fn end_before_existing_statics() {
    extern "C" fn register_again() {
        if TOO_EARLY.load(SeqCst) {
            process::at_exit(hook);
        }
    }
    process::at_exit(hook);
    process::at_quick_exit(quick_hook);
    TOO_EARLY.store(process::is_starting_up(), SeqCst);
    if TOO_EARLY.load(SeqCst) {
        thread::destructors::before_exit_hooks(register_again);
    }
}

/// Dropped only if the main thread ends by `pthread_exit`.
#[derive(Default)]
struct MainThread;

/// The process then ends with its last thread, and ours must not keep it alive.
impl Drop for MainThread {
    fn drop(&mut self) {
        if life::is_inert() {
            return;
        }
        LEFT_BY_MAIN.store(std::process::id(), SeqCst);
        if threads::count() > 0 && await_last_thread().is_err() {
            exit_when_alone();
        }
    }
}

/// This process's id from the end of its main thread until a thread waits for the others.
static LEFT_BY_MAIN: AtomicU32 = AtomicU32::new(0);

/// Call this after each start of a thread of ours: the first may come after the main thread's end.
pub(crate) fn await_last_thread() -> io::Result<()> {
    let is_due = LEFT_BY_MAIN.swap(0, SeqCst) == std::process::id();
    if is_due { thread::spawn("wavetap-exit", exit_when_alone) } else { Ok(()) }
}

fn exit_when_alone() {
    loop {
        // With this one. Counted later, one that has just been started would stand for its creator.
        let ours = threads::count() + 1;
        match process::live_threads() {
            Some(count) if count > ours => std::thread::sleep(Duration::from_millis(20)),
            Some(_) => std::process::exit(0),
            None => {
                return report!(
                    "the main thread has ended, and without /proc the tracer's threads will outlive the others"
                );
            }
        }
    }
}

wavetap_preload::per_thread! { static MAIN: MainThread; }

pub(crate) fn watch_main_thread() {
    if process::is_main_thread() {
        MAIN.with(|_| {});
    }
}
