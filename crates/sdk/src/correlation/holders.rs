//! Counts who still uses a correlation id: its call, and each piece of GPU work that the call caused.
//!
//! # Safety
//! A shared hold is the address of a counter that is never freed, only used again.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};

use crossbeam::queue::ArrayQueue;
use once_cell::race::OnceBox;
use parking_lot::Mutex;

/// One word, so that it fits in a dispatch's note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Hold(u64);

type Counter = &'static AtomicU64;

static SPARE: OnceBox<ArrayQueue<Counter>> = OnceBox::new();
/// For a burst that needed more counters than the queue has room for.
static SURPLUS: Mutex<Vec<Counter>> = Mutex::new(Vec::new());

fn spare() -> &'static ArrayQueue<Counter> {
    SPARE.get_or_init(|| Box::new(ArrayQueue::new(1 << 14)))
}

impl Hold {
    /// Nobody asked for this id's retirement.
    pub const NONE: Self = Self(0);
    /// The only user of its id.
    pub const SOLE: Self = Self(1);

    /// The first of several.
    pub fn shared() -> Self {
        let counter =
            spare().pop().or_else(|| SURPLUS.lock().pop()).unwrap_or_else(|| Box::leak(Box::default()));
        counter.store(1, Relaxed);
        Self(std::ptr::from_ref(counter).expose_provenance() as u64)
    }

    fn counter(self) -> Option<Counter> {
        // SAFETY: see the module.
        (self.0 > Self::SOLE.0).then(|| unsafe { &*std::ptr::with_exposed_provenance(self.0 as usize) })
    }

    /// One more hold on the same id. A sole hold cannot be shared, and gives none.
    #[inline]
    pub fn another(self) -> Self {
        self.counter().map_or(Self::NONE, |counter| {
            counter.fetch_add(1, Relaxed);
            self
        })
    }

    /// Returns whether it was the last.
    pub fn release(self) -> bool {
        let Some(counter) = self.counter() else { return self == Self::SOLE };
        let last = counter.fetch_sub(1, AcqRel) == 1;
        if last && spare().push(counter).is_err() {
            SURPLUS.lock().push(counter);
        }
        last
    }

    pub fn to_word(self) -> u64 {
        self.0
    }

    /// `word` is what [`to_word`](Self::to_word) gave.
    pub fn from_word(word: u64) -> Self {
        Self(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_hold_to_go_retires_the_id() {
        let call = Hold::shared();
        let kernels = [call.another(), Hold::from_word(call.another().to_word())];
        assert_eq!([kernels[0].release(), call.release(), kernels[1].release()], [false, false, true]);
        assert_eq!([Hold::SOLE.release(), Hold::NONE.release()], [true, false]);
    }
}
