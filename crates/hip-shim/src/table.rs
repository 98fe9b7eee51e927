//! A dispatch table, and its first call.
//!
//! The exports jump through the table only once the SDK has put its wrappers in, so a second thread
//! loses no call meanwhile: it waits, as it would in AMD's builds. The wait has an end, because the
//! tools that are starting may be waiting for that thread.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use once_cell::race::OnceBox;
use wavetap_abi::calls::{Api, HIP_COMPILER, HIP_RUNTIME};
use wavetap_hip_intercept::Hip;
use wavetap_preload::{report, thread};

use crate::exports::{first_compiler_call, first_runtime_call};
use crate::{offer, targets};

const PATIENCE: Duration = Duration::from_secs(2);

type Entry = unsafe extern "C" fn();

#[repr(C)]
pub(crate) struct Table {
    /// What the exports jump through. They read it at offset 0.
    slots: AtomicPtr<AtomicUsize>,
    name: &'static std::ffi::CStr,
    api: &'static Api,
    /// The size in bytes, then the slots.
    words: &'static [AtomicUsize],
    targets: OnceBox<Vec<usize>>,
    /// The process and the thread that offer the table, or 0.
    owner: AtomicU64,
    overdue: AtomicBool,
}

macro_rules! table {
    ($table:ident, $name:literal, $api:ident, $first_call:ident) => {
        pub(crate) static $table: Table = {
            const COUNT: usize = $api.calls.len();
            static NOT_READY: [Entry; COUNT] = [$first_call; COUNT];
            static WORDS: [AtomicUsize; COUNT + 1] = [const { AtomicUsize::new(0) }; COUNT + 1];
            Table {
                slots: AtomicPtr::new(NOT_READY.as_ptr().cast_mut().cast()),
                name: $name,
                api: &$api,
                words: &WORDS,
                targets: OnceBox::new(),
                owner: AtomicU64::new(0),
                overdue: AtomicBool::new(false),
            }
        };
    };
}

table!(RUNTIME, c"hip", HIP_RUNTIME, first_runtime_call);
table!(COMPILER, c"hip_compiler", HIP_COMPILER, first_compiler_call);

impl Table {
    /// Where a call goes that came before the table was ready. `None` while the process has no HIP.
    pub fn route(&self, slot: usize) -> Option<usize> {
        let hip = Hip::find()?;
        // These need the loader's lock, which a waiting thread may hold, so nobody waits for them.
        let targets = self.targets.get_or_init(|| Box::new(targets::all(hip, self.api)));
        targets::release_hips_own_calls(hip);
        let register = if targets::have_a_table(hip) { None } else { offer::register_library() };

        let process = u64::from(std::process::id());
        let this_thread = process << 32 | u64::from(thread::id());
        let claim = |owner: u64| (owner >> 32 != process && !self.is_ready()).then_some(this_thread);
        match self.owner.fetch_update(SeqCst, SeqCst, claim) {
            Ok(owner_before) => {
                self.fill(targets);
                // A child that was forked in the middle of the offer has its parent's half-started tools.
                if let Some(register) = register.filter(|_| owner_before == 0) {
                    // HIP's own table, where it has one, also sees the callers that pass us by.
                    let table = hip.inner_table(self.api).unwrap_or(NonNull::from(self.words).cast());
                    register.offer(hip, self.name, table);
                }
                self.slots.store(self.first_slot(), SeqCst);
            }
            // A tool is calling HIP as it starts.
            Err(owner) if owner == this_thread => {}
            Err(_) => self.wait(),
        }
        Some(if self.is_ready() { self.words[1 + slot].load(SeqCst) } else { targets[slot] })
    }

    pub fn stand_in(&self, slot: usize) -> usize {
        targets::stand_in(&self.api.calls[slot])
    }

    fn fill(&self, targets: &[usize]) {
        let values = std::iter::once(size_of_val(self.words)).chain(targets.iter().copied());
        self.words.iter().zip(values).for_each(|(word, value)| word.store(value, SeqCst));
    }

    fn first_slot(&self) -> *mut AtomicUsize {
        self.words[1..].as_ptr().cast_mut()
    }

    fn is_ready(&self) -> bool {
        self.slots.load(SeqCst) == self.first_slot()
    }

    fn wait(&self) {
        let started = Instant::now();
        while !self.is_ready() && !self.overdue.load(SeqCst) {
            if started.elapsed() > PATIENCE && !self.overdue.swap(true, SeqCst) {
                report!(
                    "tools have been starting for over {PATIENCE:?}; HIP calls go on untraced until they have"
                );
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}
