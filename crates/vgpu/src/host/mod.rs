//! Where the device runs, and how the driver calls it.
//!
//! A debugger stops every thread of its target, and then asks the device about waves. So the
//! device is a process of its own that shares the application's memory, and it waits for nothing
//! that a thread of the application can hold: it owns its state, has its own heap, and takes
//! requests through a mailbox.
#![allow(unsafe_code)]

pub mod access;
pub mod attention;
pub mod catch;
mod crew;
mod heap;
mod lifeline;
mod process;

use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

use parking_lot::Mutex;
use wavetap_preload::thread::{self, Bell};
use wavetap_preload::{boundary, env, report};

pub use self::crew::Crew;

use self::lifeline::Lifeline;
use crate::Errno;
use crate::device::{Device, Parts};
use crate::events::{Cause, Exception};
use crate::gpu::Gpu;

type Work<'a> = &'a mut (dyn FnMut(&mut Device) + Send);

/// What the two sides share.
#[derive(Debug)]
struct Link {
    parts: Parts,
    /// Points at a [`Work`] on the caller's stack, until the device has done it.
    mailbox: AtomicPtr<()>,
    /// The device sleeps on this. It is cut when the application ends or execs.
    application: Lifeline,
    /// Cut when the device ends.
    device: Lifeline,
    answered: Bell,
}

#[derive(Debug)]
pub struct Host {
    link: &'static Link,
    /// Taken by callers alone.
    turn: Mutex<()>,
}

impl Host {
    pub fn start(parts: Parts) -> Result<Self, Errno> {
        let link: &Link = Box::leak(Box::new(Link {
            parts,
            mailbox: AtomicPtr::new(ptr::null_mut()),
            application: Lifeline::new(),
            device: Lifeline::new(),
            answered: Bell::new(),
        }));
        let as_thread = parts.settings.thread || under_valgrind();
        thread::spawn("wavetap-vgpu", move || {
            if as_thread {
                link.serve(1);
            } else if let Err(cause) = process::run(link) {
                report!("the virtual GPU runs as a thread, as its process did not start: {cause}");
                link.serve(1);
            }
            link.mourn();
        })?;
        Ok(Self { link, turn: Mutex::new(()) })
    }

    /// Runs `work` on the device, between two of its steps. Neither `work` nor its result owns
    /// anything, so no side frees the other's memory.
    pub fn call<R: Copy + Send>(&self, work: impl Fn(&mut Device) -> R + Sync) -> Result<R, Errno> {
        let mut result = None;
        let mut work: Work<'_> = &mut |device| result = Some(work(device));
        let (link, _turn) = (self.link, self.turn.lock());
        link.mailbox.store((&raw mut work).cast(), SeqCst);
        link.application.ring();
        loop {
            let ticket = link.answered.ticket();
            if link.mailbox.load(SeqCst).is_null() || link.device.is_cut() {
                return result.ok_or(Errno(libc::EIO));
            }
            link.answered.wait(ticket, None);
        }
    }
}

impl Link {
    /// The device's life. It returns when the application has gone, or after a panic.
    fn serve(&self, threads: usize) {
        use_default_float_modes();
        boundary((), || {
            let mut device = Device::new(self.parts, Crew::new(threads));
            while let Some(ticket) = self.application.ticket() {
                self.answer(&mut device);
                if attention::is_wanted() {
                    device.serve_debuggers();
                }
                let rest = device.step();
                if rest.is_none_or(|rest| !rest.is_zero()) {
                    self.application.wait(ticket, rest);
                }
            }
        });
    }

    fn answer(&self, device: &mut Device) {
        // SAFETY: a caller keeps its `Work` alive, and leaves it alone, until the mailbox is null.
        if let Some(work) = unsafe { self.mailbox.load(SeqCst).cast::<Work<'_>>().as_mut() } {
            work(device);
            self.mailbox.store(ptr::null_mut(), SeqCst);
            self.answered.ring();
        }
    }

    /// The device has ended before the application: to the runtime, the GPU has hung.
    fn mourn(&self) {
        report!("the virtual GPU has stopped: its process was killed or failed");
        self.device.cut();
        self.answered.ring();
        self.parts.events.raise(Exception { gpu: Gpu::FIRST, address: 0, cause: Cause::Hang });
    }
}

/// A new thread inherits its parent's rounding and flushing, which `-ffast-math` changes.
fn use_default_float_modes() {
    const DEFAULT: u32 = 0x1f80;
    // SAFETY: these are the modes that Rust assumes.
    unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &DEFAULT, options(nostack, readonly)) };
}

/// valgrind ends a program that makes a process share its memory.
fn under_valgrind() -> bool {
    env::var("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains("vgpreload_core"))
}
