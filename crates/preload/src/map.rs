//! A map from handles to statics, which recording can read without a lock.
//!
//! Values are `&'static`, so a reader that races with a removal gets a stale value, never a
//! dangling one. A table that has been outgrown is leaked for the same reason; tables double, so
//! the leak is smaller than the live table.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};

use parking_lot::Mutex;

const EMPTY: u64 = 0;
const REMOVED: u64 = u64::MAX;

/// A `&'static T` that may be absent and may be replaced.
pub struct StaticRef<T: 'static>(AtomicPtr<T>, PhantomData<&'static T>);

impl<T> StaticRef<T> {
    pub const fn none() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    #[inline]
    pub fn get(&self) -> Option<&'static T> {
        // SAFETY: only `set` writes the pointer, from a `&'static T` or as null.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    #[inline]
    pub fn set(&self, value: Option<&'static T>) {
        self.0.store(value.map_or(ptr::null_mut(), |value| ptr::from_ref(value).cast_mut()), Release);
    }
}

impl<T> Default for StaticRef<T> {
    fn default() -> Self {
        Self::none()
    }
}

struct Table<T: 'static> {
    entries: Box<[(AtomicU64, StaticRef<T>)]>,
    /// How many entries the longest search looks at. Removals leave no empty entry to stop one.
    reach: AtomicUsize,
}

impl<T> Table<T> {
    #[inline(always)]
    fn entry(&self, key: u64, step: usize) -> &(AtomicU64, StaticRef<T>) {
        let start = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
        // SAFETY: a table's length is a power of two.
        unsafe { self.entries.get_unchecked((start + step) & (self.entries.len() - 1)) }
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<&(AtomicU64, StaticRef<T>)> {
        let first = self.entry(key, 0);
        match first.0.load(Acquire) {
            found if found == key => Some(first).filter(|_| !matches!(key, EMPTY | REMOVED)),
            EMPTY => None,
            _ => self.search(key),
        }
    }

    /// Goes on past the key's first entry.
    #[inline(never)]
    fn search(&self, key: u64) -> Option<&(AtomicU64, StaticRef<T>)> {
        for step in 1..self.reach.load(Acquire) {
            let entry = self.entry(key, step);
            match entry.0.load(Acquire) {
                EMPTY => break,
                found if found == key => return Some(entry).filter(|_| key != REMOVED),
                _ => {}
            }
        }
        None
    }

    fn add(&self, key: u64, value: &'static T) {
        let mut candidates = (0..self.entries.len()).map(|step| (step, self.entry(key, step)));
        if let Some((step, entry)) =
            candidates.find(|(_, entry)| matches!(entry.0.load(Relaxed), EMPTY | REMOVED))
        {
            self.reach.fetch_max(step + 1, Release);
            entry.1.set(Some(value));
            entry.0.store(key, Release);
        }
    }

    fn live(&self) -> impl Iterator<Item = (u64, &'static T)> {
        self.entries.iter().filter_map(|entry| match entry.0.load(Acquire) {
            EMPTY | REMOVED => None,
            key => Some((key, entry.1.get()?)),
        })
    }
}

/// Keys are addresses or ids. 0 and `u64::MAX` are never found.
pub struct HandleMap<T: 'static> {
    table: StaticRef<Table<T>>,
    /// The number of keys. Writers hold this lock.
    count: Mutex<usize>,
}

impl<T> HandleMap<T> {
    pub const fn new() -> Self {
        Self { table: StaticRef::none(), count: Mutex::new(0) }
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&'static T> {
        let entry = self.table.get()?.find(key)?;
        entry.1.get().filter(|_| entry.0.load(Acquire) == key)
    }

    /// The value of `key`, which `make` supplies if there is none.
    #[inline]
    pub fn get_or_insert(&self, key: u64, make: impl FnOnce() -> &'static T) -> &'static T {
        self.get(key).unwrap_or_else(|| self.insert_absent(key, make))
    }

    #[cold]
    fn insert_absent(&self, key: u64, make: impl FnOnce() -> &'static T) -> &'static T {
        let mut count = self.count.lock();
        if let Some(value) = self.get(key) {
            return value;
        }
        let value = make();
        if !matches!(key, EMPTY | REMOVED) {
            *count += 1;
            self.with_room_for(*count).add(key, value);
        }
        value
    }

    fn with_room_for(&self, count: usize) -> &'static Table<T> {
        let old = self.table.get();
        if let Some(table) = old.filter(|table| 4 * count <= table.entries.len()) {
            return table;
        }
        let entries = (0..(4 * count).next_power_of_two().max(64)).map(|_| Default::default()).collect();
        let table: &Table<T> = Box::leak(Box::new(Table { entries, reach: AtomicUsize::new(0) }));
        old.into_iter().flat_map(Table::live).for_each(|(key, value)| table.add(key, value));
        self.table.set(Some(table));
        table
    }

    pub fn remove(&self, key: u64) -> Option<&'static T> {
        let mut count = self.count.lock();
        let entry = self.table.get()?.find(key)?;
        entry.0.store(REMOVED, Release);
        *count -= 1;
        entry.1.get()
    }

    /// The keys and values, in no order.
    pub fn entries(&self) -> impl Iterator<Item = (u64, &'static T)> + use<T> {
        self.table.get().into_iter().flat_map(Table::live)
    }
}

impl<T> Default for HandleMap<T> {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leak(value: u64) -> &'static u64 {
        Box::leak(Box::new(value))
    }

    #[test]
    fn every_key_survives_growth_and_its_neighbours_removal() {
        let map = HandleMap::new();
        (1..=5000).for_each(|n| _ = map.get_or_insert(n * 64, || leak(n)));
        (1..=5000).step_by(2).for_each(|n| assert_eq!(map.remove(n * 64), Some(&n)));
        (1..=5000).for_each(|n| assert_eq!(map.get(n * 64), (n % 2 == 0).then_some(&n)));
        assert_eq!(map.entries().count(), 2500);
        assert_eq!((map.get(0), map.get(u64::MAX)), (None, None));
    }

    #[test]
    fn endless_churn_does_not_grow_the_table() {
        let map = HandleMap::new();
        for key in 1..100_000 {
            assert_eq!(*map.get_or_insert(key, || &7), 7);
            map.remove(key);
        }
        assert_eq!(map.table.get().unwrap().entries.len(), 64);
    }

    #[test]
    fn a_reader_never_misses_a_key_while_others_come_and_go() {
        static MAP: HandleMap<u64> = HandleMap::new();
        MAP.get_or_insert(1, || &1);
        let writer = std::thread::spawn(|| (2..50_000).for_each(|key| _ = MAP.get_or_insert(key, || &0)));
        while !writer.is_finished() {
            assert_eq!(MAP.get(1), Some(&1));
        }
    }
}
