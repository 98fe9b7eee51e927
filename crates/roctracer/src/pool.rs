//! Pools: where a client's records wait until its buffer callback gets them.
//!
//! A pool's memory belongs to the pool's thread alone (`worker`). The few words that describe a
//! pool are never freed, so that no later pool has the handle of a closed one.

mod storage;
mod worker;

use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;
use wavetap_preload::map::{HandleMap, StaticRef};
use wavetap_preload::report;

pub(crate) use self::storage::Storage;
use self::worker::{Request, Worker};
use crate::error::{Error, Result};
use crate::records::Activity;
use crate::{fork, session, switches};

/// A pool's number among the open ones, which is small enough to share a word with other things.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PoolId(NonZero<u16>);

impl PoolId {
    pub const BITS: u32 = 12;
    pub const MOST: u16 = (1 << Self::BITS) - 1;

    pub fn number(self) -> u16 {
        self.0.get()
    }

    pub fn pack(id: Option<Self>) -> u64 {
        id.map_or(0, |id| id.number().into())
    }

    /// Reads the lowest bits of `word`.
    pub fn unpack(word: u64) -> Option<Self> {
        NonZero::new(word as u16 & Self::MOST).map(Self)
    }
}

pub(crate) struct Pool {
    pub id: PoolId,
    storage: Storage,
    worker: StaticRef<Worker>,
}

static OPEN: HandleMap<Pool> = HandleMap::new();
static DEFAULT: StaticRef<Pool> = StaticRef::none();
/// Held to open or close a pool or to change the default. It keeps the number given out last.
static CHANGING: Mutex<u16> = Mutex::new(0);

fn all() -> impl Iterator<Item = &'static Pool> {
    OPEN.entries().map(|(_, pool)| pool)
}

/// The pool with this handle, or for 0 the default one if there is one.
pub(crate) fn find(handle: usize) -> Result<Option<&'static Pool>> {
    if handle == 0 {
        return Ok(DEFAULT.get());
    }
    all().find(|pool| pool.handle() == handle).map(Some).ok_or(Error::UnknownPool)
}

/// Gives the default pool, and then makes `new` the default if there is one.
pub(crate) fn swap_default(new: Option<&'static Pool>) -> Option<&'static Pool> {
    let _changing = fork::lock(&CHANGING);
    let old = DEFAULT.get();
    DEFAULT.set(new.or(old));
    old
}

pub(crate) fn smallest_bytes() -> Option<usize> {
    all().map(|pool| pool.storage.capacity() * size_of::<Activity>()).min()
}

/// For the exit. Waits for the callbacks that are due, unless they are stuck, and reports those that will never come.
pub(crate) fn settle_all() {
    for worker in all().filter_map(Pool::running_worker) {
        worker.step_down();
        worker.ask(Request::Settle, Some(Duration::from_secs(5)));
    }
    worker::report_dropped();
}

impl Pool {
    pub fn open(allocate: impl FnOnce() -> Result<Storage>, is_default: bool) -> Result<&'static Self> {
        fork::watch();
        if is_default && DEFAULT.get().is_some() {
            return Err(Error::DefaultPoolIsOpen);
        }
        let opened = allocate()
            .and_then(|storage| Self::register(storage, is_default).inspect_err(|_| storage.free()));
        // Few clients look at the status, and their traces would just be empty.
        static REPORTED: AtomicBool = AtomicBool::new(false);
        if let Err(cause @ (Error::NoMemory(_) | Error::NoThread(_))) = &opened
            && !REPORTED.swap(true, Relaxed)
        {
            report!("roctracer cannot open a pool, so its client gets no records: {cause}");
        }
        opened
    }

    fn register(storage: Storage, is_default: bool) -> Result<&'static Self> {
        let mut last = fork::lock(&CHANGING);
        if is_default && DEFAULT.get().is_some() {
            return Err(Error::DefaultPoolIsOpen);
        }
        // Numbers go round, so that a late record of a closed pool finds no other in its place.
        let start = last.as_deref().map_or(0, |&last| u64::from(last));
        let mut ids = (start + 1..=start + u64::from(PoolId::MOST) + 1).filter_map(PoolId::unpack);
        let id = ids.find(|id| OPEN.get(id.number().into()).is_none()).ok_or(Error::TooManyPools)?;
        let worker = Worker::start(storage)?;
        let pool: &Self = Box::leak(Box::new(Self { id, storage, worker: StaticRef::none() }));
        pool.worker.set(Some(worker));
        OPEN.get_or_insert(id.number().into(), || pool);
        if is_default {
            DEFAULT.set(Some(pool));
        }
        if let Some(last) = &mut last {
            **last = id.number();
        }
        Ok(pool)
    }

    pub fn handle(&'static self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// `None` in a forked child, which must not deliver its parent's records.
    fn running_worker(&self) -> Option<&'static Worker> {
        self.worker.get().filter(|worker| worker.is_of_this_process())
    }

    fn worker(&self) -> Result<&'static Worker> {
        if let Some(worker) = self.running_worker() {
            return Ok(worker);
        }
        let _changing = fork::lock(&CHANGING);
        let worker = self.running_worker().map_or_else(|| Worker::start(self.storage), Ok)?;
        self.worker.set(Some(worker));
        Ok(worker)
    }

    pub fn flush(&self) -> Result {
        let result = catch_up();
        self.running_worker().inspect(|worker| worker.ask(Request::Flush, None));
        result
    }

    pub fn close(&'static self) -> Result {
        switches::forget(self.id);
        let result = catch_up();
        {
            let _changing = fork::lock(&CHANGING);
            // Another thread may have been closing it too.
            find(self.handle())?;
            OPEN.remove(self.id.number().into());
            DEFAULT.set(DEFAULT.get().filter(|default| default.id != self.id));
        }
        match self.running_worker() {
            Some(worker) => worker.ask(Request::Close, None),
            None => self.storage.free(),
        }
        result
    }
}

/// A pool's thread cannot wait for the SDK's, which may be waiting for it.
fn catch_up() -> Result {
    if switches::is_muted() { Ok(()) } else { session::catch_up() }
}

/// Records on their way to their pools.
#[derive(Default)]
pub(crate) struct Batch(Vec<(PoolId, Vec<Activity>)>);

impl Batch {
    pub fn add(&mut self, pool: PoolId, activity: Activity) {
        match self.0.iter_mut().find(|(id, _)| *id == pool) {
            Some((_, activities)) => activities.push(activity),
            None => self.0.push((pool, vec![activity])),
        }
    }

    /// Never waits.
    pub fn post(self) {
        self.hand_over().for_each(drop);
    }

    /// Waits while a pool is far behind. The SDK's buffer then fills, and slows the program down.
    pub fn post_and_keep_pace(self) {
        self.hand_over().collect::<Vec<_>>().into_iter().for_each(Worker::wait_for_room);
    }

    fn hand_over(self) -> impl Iterator<Item = &'static Worker> {
        self.0.into_iter().filter_map(|(id, activities)| {
            let worker = OPEN.get(id.number().into()).and_then(|pool| pool.worker().ok());
            let worker = worker.filter(|worker| worker.post(activities));
            static REPORTED: AtomicBool = AtomicBool::new(false);
            if worker.is_none() && !REPORTED.swap(true, Relaxed) {
                report!("roctracer dropped the records of work that finished after its pool was closed");
            }
            worker
        })
    }
}
