//! Where each kind of handle starts to count.
//!
//! A tool that passes one kind for another, or leaves a small number in a handle that it never set,
//! is then told so, and does not reach somebody else's object. Agents and callback threads count from 1.

pub(crate) const FIRST_CONTEXT: u64 = 0x100_0001;
pub(crate) const FIRST_BUFFER: u64 = 0x200_0001;
pub(crate) const EMPTY_COUNTER_SET: u64 = 0x300_0001;
