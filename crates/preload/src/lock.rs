//! A lock that its own holder cannot deadlock on.
//!
//! Programs call `exit` from signal handlers, and so our exit hook may run on a thread that was
//! interrupted in the middle of our own code.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{Ordering::SeqCst, compiler_fence};
use std::thread::LocalKey;

use parking_lot::{Mutex, MutexGuard};

pub struct Lock<T> {
    mutex: Mutex<T>,
    /// Set from before this thread asks for the mutex until after it has let go of it.
    inside: &'static LocalKey<Cell<bool>>,
}

pub struct Guard<'a, T> {
    guard: MutexGuard<'a, T>,
    _inside: Inside,
}

struct Inside(&'static LocalKey<Cell<bool>>);

impl<T> Lock<T> {
    /// `inside` is a thread-local of this lock's alone.
    pub const fn new(value: T, inside: &'static LocalKey<Cell<bool>>) -> Self {
        Self { mutex: Mutex::new(value), inside }
    }

    /// `None` if the calling thread has it already.
    pub fn lock(&self) -> Option<Guard<'_, T>> {
        let inside = (!self.inside.replace(true)).then(|| Inside(self.inside))?;
        compiler_fence(SeqCst);
        Some(Guard { guard: self.mutex.lock(), _inside: inside })
    }
}

impl Drop for Inside {
    fn drop(&mut self) {
        compiler_fence(SeqCst);
        self.0.set(false);
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.guard
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn its_holder_is_refused_and_may_take_it_again_afterwards() {
        thread_local!(static INSIDE: Cell<bool> = const { Cell::new(false) });
        let lock = Lock::new(7, &INSIDE);
        let first = lock.lock();
        assert!(first.is_some() && lock.lock().is_none() && lock.lock().is_none());
        drop(first);
        assert_eq!(lock.lock().as_deref(), Some(&7));
    }
}
