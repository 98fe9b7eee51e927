//! Linked boxes that pass between threads with no lock and no allocation.
//!
//! # Safety
//! Every pointer in a [`Mailbox`] or a [`Stack`] came from `Box::into_raw` and is owned by it. A
//! mailbox is only ever emptied whole, so its compare-and-swap cannot be fooled by a reused node.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

/// Aligned so that two threads' nodes never share a cache line.
#[repr(C, align(64))]
pub(crate) struct Node<T> {
    next: *mut Node<T>,
    value: T,
}

// SAFETY: `next` is followed only by the list that owns the node.
unsafe impl<T: Send> Send for Node<T> {}

impl<T> Node<T> {
    pub fn new(value: T) -> Box<Self> {
        Box::new(Self { next: ptr::null_mut(), value })
    }
}

impl<T> Deref for Node<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Node<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

/// One thread's list. Iterating takes the nodes out, newest first.
pub(crate) struct Stack<T>(*mut Node<T>);

// SAFETY: the stack owns its nodes.
unsafe impl<T: Send> Send for Stack<T> {}

impl<T> Default for Stack<T> {
    fn default() -> Self {
        Self(ptr::null_mut())
    }
}

impl<T> Stack<T> {
    /// Takes the top node, and starts to fetch the next for writing: another core had it last.
    #[inline(always)]
    pub fn pop(cell: &Cell<Self>) -> Option<Box<Node<T>>> {
        let mut stack = cell.take();
        let top = stack.next();
        wavetap_preload::prefetch::for_writing(stack.0, size_of::<Node<T>>());
        // What it replaces is the empty stack that `take` left.
        std::mem::forget(cell.replace(stack));
        top
    }
}

impl<T> Iterator for Stack<T> {
    type Item = Box<Node<T>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: see the module; ownership moves to the box.
        let node = (!self.0.is_null()).then(|| unsafe { Box::from_raw(self.0) })?;
        self.0 = node.next;
        Some(node)
    }
}

impl<T> Drop for Stack<T> {
    fn drop(&mut self) {
        self.for_each(drop);
    }
}

/// A list that any thread adds to. Adding is sequentially consistent.
pub(crate) struct Mailbox<T>(AtomicPtr<Node<T>>, PhantomData<parking_lot::Mutex<T>>);

impl<T> Default for Mailbox<T> {
    fn default() -> Self {
        Self(AtomicPtr::default(), PhantomData)
    }
}

impl<T> Mailbox<T> {
    #[inline]
    pub fn push(&self, node: Box<Node<T>>) {
        let node = Box::into_raw(node);
        let _ = self.0.fetch_update(SeqCst, Relaxed, |head| {
            // SAFETY: the node is still ours until the swap succeeds.
            unsafe { (*node).next = head };
            Some(node)
        });
    }

    #[inline]
    pub fn take_all(&self) -> Stack<T> {
        // Loading first leaves an idle mailbox's cache line with its producer.
        if self.0.load(SeqCst).is_null() {
            Stack::default()
        } else {
            Stack(self.0.swap(ptr::null_mut(), SeqCst))
        }
    }
}

impl<T> Drop for Mailbox<T> {
    fn drop(&mut self) {
        self.take_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_of_every_producer_arrives_once() {
        let mailbox = Mailbox::default();
        let mut seen = Vec::new();
        std::thread::scope(|scope| {
            for producer in 0..4 {
                let mailbox = &mailbox;
                scope.spawn(move || (0..10_000).for_each(|n| mailbox.push(Node::new(producer * 10_000 + n))));
            }
            while seen.len() < 40_000 {
                seen.extend(mailbox.take_all().map(|node| **node));
            }
        });
        seen.sort_unstable();
        assert!(seen.into_iter().eq(0..40_000));
    }
}
