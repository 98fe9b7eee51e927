//! The device's workers: threads of its process that sleep until it has work to share.
//!
//! libc does not know of them, as it does not know of the process. They borrow the same
//! thread-local storage, and so live by the rules of [`device`](crate::device).

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize};

use wavetap_preload::boundary;
use wavetap_preload::thread::Bell;

use super::heap;

const THREAD: c_int = libc::CLONE_VM
    | libc::CLONE_THREAD
    | libc::CLONE_SIGHAND
    | libc::CLONE_FILES
    | libc::CLONE_FS
    | libc::CLONE_UNTRACED;
/// Set in [`Shared::present`] while workers may join.
const OPEN: u32 = 1 << 31;

type Job<'a> = &'a (dyn Fn() + Sync);

#[derive(Debug, Default)]
struct Shared {
    /// Points at a [`Job`] on the device's stack while `present` is not 0.
    job: AtomicPtr<()>,
    /// How many workers are in the job.
    present: AtomicU32,
    called: Bell,
    left: Bell,
}

#[derive(Debug)]
pub struct Crew {
    shared: &'static Shared,
    workers: usize,
    most_workers: usize,
}

impl Crew {
    /// A crew of `threads`, of which the caller is one. The others start when first needed.
    pub(super) fn new(threads: usize) -> Self {
        Self { shared: Box::leak(Box::default()), workers: 0, most_workers: threads.saturating_sub(1) }
    }

    pub fn threads(&self) -> usize {
        self.most_workers + 1
    }

    /// Calls `work` once for each item, on this thread and on any workers that wake in time.
    pub fn share<T: Send>(&mut self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.hire(items.len().saturating_sub(1));
        if items.len() < 2 || self.workers == 0 {
            return items.iter_mut().for_each(work);
        }
        let (count, first, taken) = (items.len(), AtomicPtr::new(items.as_mut_ptr()), AtomicUsize::new(0));
        let job: Job<'_> = &|| {
            while let Some(number) = Some(taken.fetch_add(1, Relaxed)).filter(|&number| number < count) {
                // SAFETY: each number is taken once, and `items` stays borrowed until all have left.
                work(unsafe { &mut *first.load(Relaxed).add(number) });
            }
        };
        self.shared.job.store((&raw const job).cast_mut().cast(), SeqCst);
        self.shared.present.store(OPEN, SeqCst);
        let _open = OpenJob(self.shared);
        self.shared.called.ring();
        job();
    }

    fn hire(&mut self, wanted: usize) {
        while self.workers < wanted.min(self.most_workers) {
            let argument = ptr::from_ref(self.shared).cast_mut().cast();
            // SAFETY: the stack is unused, and neither it nor the argument is ever freed.
            let start = |stack| unsafe { libc::clone(worker_main, stack, THREAD, argument) } != -1;
            match heap::new_stack().is_some_and(start) {
                true => self.workers += 1,
                false => self.most_workers = self.workers,
            }
        }
    }
}

/// Closes the job and waits for the workers in it, even during a panic.
struct OpenJob(&'static Shared);

impl Drop for OpenJob {
    fn drop(&mut self) {
        self.0.present.fetch_and(!OPEN, SeqCst);
        loop {
            let ticket = self.0.left.ticket();
            if self.0.present.load(SeqCst) == 0 {
                return;
            }
            self.0.left.wait(ticket, None);
        }
    }
}

extern "C" fn worker_main(shared: *mut c_void) -> c_int {
    // SAFETY: `hire` passes a static reference.
    let shared = unsafe { &*shared.cast::<Shared>() };
    boundary((), || {
        loop {
            let ticket = shared.called.ticket();
            let join = |present: u32| (present & OPEN != 0).then_some(present + 1);
            if shared.present.fetch_update(SeqCst, SeqCst, join).is_ok() {
                // SAFETY: the job lives until this worker has left it.
                (unsafe { *shared.job.load(SeqCst).cast::<Job<'_>>() })();
                shared.present.fetch_sub(1, SeqCst);
                shared.left.ring();
            }
            shared.called.wait(ticket, None);
        }
    });
    // SAFETY: this ends only the device's process, whose anchor then tells the runtime.
    unsafe { libc::_exit(1) }
}
