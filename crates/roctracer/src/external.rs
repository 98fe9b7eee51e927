//! External correlation ids: a stack for each thread.
//!
//! The SDK's own stacks won't do. There, an empty stack reads as 0 or as the main thread's top.

use std::cell::RefCell;

use wavetap_preload::memory;

use crate::error::{Error, Result};

wavetap_preload::per_thread! { static STACK: RefCell<Vec<u64>>; }

pub(crate) fn push(id: u64) -> Result {
    STACK.with(|stack| {
        let stack = &mut *stack.borrow_mut();
        memory::try_reserve(stack, 1).then(|| stack.push(id)).ok_or(Error::NoMemoryForId)
    })
}

pub(crate) fn pop() -> Result<u64> {
    STACK.with(|stack| stack.borrow_mut().pop()).ok_or(Error::NothingToPop)
}

#[inline]
pub(crate) fn top() -> Option<u64> {
    STACK.with(|stack| stack.borrow().last().copied())
}
