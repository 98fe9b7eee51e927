//! Lets a process outlive the truncation of a file that it has mapped, which raises `SIGBUS` at the next
//! store. It takes a signal handler, so it is done only on request.
//!
//! # Safety
//! A [`Range`] names a mapping of ours from just after it is made until just before it is removed.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicUsize};
use std::{iter, mem, process, ptr};

const PAGE_BYTES: usize = 4096;

static CATCHING: AtomicBool = AtomicBool::new(false);
/// The list only grows, so the handler can walk it at any moment.
static RANGES: AtomicPtr<Range> = AtomicPtr::new(ptr::null_mut());

#[derive(Debug, Default)]
pub(crate) struct Range {
    /// 0 while it is free. A forked child has the list, but none of the mappings.
    process: AtomicU32,
    start: AtomicUsize,
    length: AtomicUsize,
    next: AtomicPtr<Range>,
}

fn ranges() -> impl Iterator<Item = &'static Range> {
    // SAFETY: each link is null or a leaked box.
    let follow = |link: &AtomicPtr<Range>| unsafe { link.load(SeqCst).as_ref() };
    iter::successors(follow(&RANGES), move |range| follow(&range.next))
}

impl Range {
    pub fn note(start: usize, length: usize) -> Option<&'static Self> {
        if !CATCHING.load(Relaxed) {
            return None;
        }
        let take = |range: &&Self| range.process.compare_exchange(0, process::id(), SeqCst, SeqCst).is_ok();
        let range = ranges().find(take).unwrap_or_else(|| {
            let new: &Self = Box::leak(Box::new(Self { process: process::id().into(), ..Self::default() }));
            let _ = RANGES.fetch_update(SeqCst, SeqCst, |first| {
                new.next.store(first, SeqCst);
                Some(ptr::from_ref(new).cast_mut())
            });
            new
        });
        range.start.store(start, SeqCst);
        range.length.store(length, SeqCst);
        Some(range)
    }

    pub fn forget(&self) {
        self.length.store(0, SeqCst);
        self.process.store(0, SeqCst);
    }

    fn holds(&self, address: usize) -> bool {
        self.length.load(SeqCst) > address.wrapping_sub(self.start.load(SeqCst))
            && self.process.load(SeqCst) == process::id()
    }
}

/// A page of ours becomes ordinary memory. Any other `SIGBUS` ends the process, as it would have.
extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: `info` is the kernel's. The page is ours, and is replaced by memory that is as writable.
    unsafe {
        let address = info.as_ref().filter(|it| it.si_code == libc::BUS_ADRERR).map(|it| it.si_addr());
        let ours = address.filter(|address| ranges().any(|range| range.holds(address.addr())));
        let is_mended = ours.is_some_and(|address| {
            let page = address.map_addr(|address| address & !(PAGE_BYTES - 1));
            libc::mmap(page, PAGE_BYTES, access, kind | libc::MAP_FIXED, -1, 0) == page
        });
        if !is_mended {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

/// Guards the files that are made from now on. Returns false if the program handles `SIGBUS` itself.
pub fn catch() -> bool {
    // SAFETY: all zeros are a valid action, and the handler has the signature that its flag asks for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(libc::SIGBUS, ptr::null(), &mut action);
        if action.sa_sigaction == libc::SIG_DFL {
            (action.sa_sigaction, action.sa_flags) = (handle as *const () as usize, libc::SA_SIGINFO);
            CATCHING.store(libc::sigaction(libc::SIGBUS, &action, ptr::null_mut()) == 0, SeqCst);
        }
    }
    CATCHING.load(SeqCst)
}

/// Call it before a thread's first write. The kernel kills a process for a `SIGBUS` that is blocked.
#[inline]
pub fn admit_thread() {
    thread_local!(static ADMITTED: Cell<bool> = const { Cell::new(false) });
    if CATCHING.load(Relaxed) && !ADMITTED.replace(true) {
        // SAFETY: all zeros are the empty set.
        unsafe {
            let mut set = mem::zeroed();
            libc::sigaddset(&mut set, libc::SIGBUS);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, ptr::null_mut());
        }
    }
}
