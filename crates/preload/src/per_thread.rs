//! Per-thread state that can be used at any moment of a thread's life.
//!
//! Rust's own thread-locals are gone once their destructor has run, and `exit` runs those of the
//! main thread before the program's exit handlers, which still call the runtimes. This state is
//! dropped by a pthread key instead, which `exit` leaves alone, and is made again if it is used
//! after that.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use once_cell::race::OnceNonZeroUsize;

use crate::local::Local;

/// Declares `NAME: PerThread<T>` in a module. Each thread's value starts as `T::default()`.
#[macro_export]
macro_rules! per_thread {
    ($(#[$attribute:meta])* static $name:ident: $type:ty;) => {
        $crate::local!(@storage $name: $crate::per_thread::Slot<()>);
        $(#[$attribute])*
        const $name: $crate::per_thread::PerThread<$type> = {
            static KEY: $crate::per_thread::Key = $crate::per_thread::Key::new();
            $crate::per_thread::PerThread::new($crate::local!(@access $name: $crate::per_thread::Slot<$type>), &KEY)
        };
    };
}

/// A pthread key plus one.
#[doc(hidden)]
pub type Key = OnceNonZeroUsize;

#[doc(hidden)]
pub struct Slot<T: 'static>(Cell<*const Owned<T>>);

struct Owned<T: 'static> {
    value: T,
    slot: *const Slot<T>,
}

pub struct PerThread<T: 'static> {
    slot: Local<Slot<T>>,
    key: &'static Key,
}

impl<T: Default> PerThread<T> {
    #[doc(hidden)]
    pub const fn new(slot: Local<Slot<T>>, key: &'static Key) -> Self {
        Self { slot, key }
    }

    #[inline(always)]
    pub fn with<R>(&self, body: impl FnOnce(&T) -> R) -> R {
        let mut owned = self.slot.with(|slot| slot.0.get());
        if owned.is_null() {
            owned = self.slot.with(|slot| Self::create(slot, self.key));
        }
        // SAFETY: the value is freed only by this thread's key destructor, which libc runs after
        // the thread's own code has returned or been unwound.
        body(unsafe { &(*owned).value })
    }

    /// The calling thread's value, if it has one.
    pub fn if_present(&self, body: impl FnOnce(&T)) {
        if !self.slot.with(|slot| slot.0.get()).is_null() {
            self.with(body);
        }
    }

    #[cold]
    #[inline(never)]
    fn create(slot: &Slot<T>, key: &Key) -> *const Owned<T> {
        unsafe extern "C" fn destroy<T: 'static>(owned: *mut c_void) {
            // SAFETY: the key holds only the box made below, and libc hands it over once.
            let owned = unsafe { Box::from_raw(owned.cast::<Owned<T>>()) };
            // SAFETY: libc runs this on the slot's own thread.
            unsafe { &*owned.slot }.0.set(ptr::null());
            crate::boundary((), || drop(owned));
        }
        let owned = Box::into_raw(Box::new(Owned { value: T::default(), slot }));
        slot.0.set(owned);
        let key = key.get_or_try_init(|| {
            let mut key = 0;
            // SAFETY: `key` is a valid place, and our libraries are never unloaded.
            let made = unsafe { libc::pthread_key_create(&mut key, Some(destroy::<T>)) } == 0;
            std::num::NonZero::new(key as usize + 1).filter(|_| made).ok_or(())
        });
        // With no key left in the process the value is leaked, and works all the same.
        if let Ok(key) = key {
            // SAFETY: the key was made above.
            unsafe { libc::pthread_setspecific((key.get() - 1) as libc::pthread_key_t, owned.cast()) };
        }
        owned
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    static TOTAL: AtomicU32 = AtomicU32::new(0);

    #[derive(Default)]
    struct Count(Cell<u32>);

    impl Drop for Count {
        fn drop(&mut self) {
            TOTAL.fetch_add(self.0.get(), SeqCst);
        }
    }

    per_thread! { static COUNT: Count; }

    struct UsesItLate;

    impl Drop for UsesItLate {
        fn drop(&mut self) {
            COUNT.with(|count| count.0.set(count.0.get() + 10));
        }
    }

    #[test]
    fn a_value_is_usable_from_other_destructors_and_dropped_with_its_thread() {
        thread_local!(static LATE: UsesItLate = const { UsesItLate });
        let thread = std::thread::spawn(|| {
            LATE.with(|_| {});
            COUNT.with(|count| count.0.set(1));
        });
        thread.join().unwrap();
        assert_eq!(TOTAL.load(SeqCst), 11);
        COUNT.with(|count| assert_eq!(count.0.get(), 0));
    }
}
