//! A pool's thread. It fills the pool and calls the client, under no lock.

use std::mem;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use wavetap_preload::report;
use wavetap_preload::thread::{self, Bell};

use super::Storage;
use crate::domain::Domain;
use crate::error::{Error, Result};
use crate::records::Activity;
use crate::{fork, switches};

/// How many records may wait for the thread before their producer is held up.
const BACKLOG: usize = 1 << 14;

/// Each asks for all that the one before it does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Request {
    /// Take in what was posted.
    #[default]
    Settle,
    /// Deliver it, though the pool is not full.
    Flush,
    /// Free the pool, and end.
    Close,
}

#[derive(Default)]
struct Inbox {
    activities: Vec<Activity>,
    request: Request,
    /// Counts requests.
    asked: u64,
}

#[derive(Default)]
pub(super) struct Worker {
    generation: u32,
    thread: AtomicU32,
    inbox: Mutex<Inbox>,
    served: AtomicU64,
    /// Records that have left the inbox, and that the client has yet to see.
    in_hand: AtomicUsize,
    /// The client has called `exit` from its callback, which will never return.
    stranded: AtomicBool,
    /// Rings for the thread.
    work: Bell,
    /// Rings when it has emptied the inbox, or served a request.
    progress: Bell,
}

/// Counts the records of stranded pools.
static DROPPED: AtomicUsize = AtomicUsize::new(0);

pub(super) fn report_dropped() {
    if let count @ 1.. = DROPPED.swap(0, SeqCst) {
        report!("the program ends in the middle of a pool's callback; records dropped: {count}");
    }
}

impl Worker {
    pub fn start(storage: Storage) -> Result<&'static Self> {
        let worker: &Self = Box::leak(Box::new(Self { generation: fork::generation(), ..Self::default() }));
        // Tracing the calls that a buffer callback makes would fill the pool again without end.
        let body = move || switches::muted(|| worker.run(storage));
        thread::spawn("wavetap-pool", body).map(|()| worker).map_err(Error::NoThread)
    }

    pub fn is_of_this_process(&self) -> bool {
        self.generation == fork::generation()
    }

    /// Returns false if the pool is closed.
    pub fn post(&self, activities: Vec<Activity>) -> bool {
        let mut inbox = self.inbox.lock();
        if self.stranded.load(SeqCst) {
            DROPPED.fetch_add(activities.len(), SeqCst);
        } else if inbox.request == Request::Close {
            return false;
        } else if inbox.activities.is_empty() {
            inbox.activities = activities;
        } else {
            inbox.activities.extend(activities);
        }
        drop(inbox);
        self.work.ring();
        true
    }

    pub fn wait_for_room(&self) {
        self.wait_until(None, || self.inbox.lock().activities.len() <= BACKLOG);
    }

    /// Waits until the request is served, unless it comes from the pool's own callback.
    pub fn ask(&self, request: Request, patience: Option<Duration>) {
        let number = {
            let mut inbox = self.inbox.lock();
            inbox.request = inbox.request.max(request);
            inbox.asked += 1;
            inbox.asked
        };
        self.work.ring();
        if self.thread.load(SeqCst) != thread::id() {
            self.wait_until(patience, || self.served.load(SeqCst) >= number);
        }
    }

    fn wait_until(&self, patience: Option<Duration>, done: impl Fn() -> bool) {
        let started = Instant::now();
        loop {
            let ticket = self.progress.ticket();
            let left = patience.map(|patience| patience.saturating_sub(started.elapsed()));
            if done() || left == Some(Duration::ZERO) {
                return;
            }
            self.progress.wait(ticket, left);
        }
    }

    fn run(&self, storage: Storage) {
        self.thread.store(thread::id(), SeqCst);
        let mut filled = 0;
        loop {
            let ticket = self.work.ticket();
            let Inbox { activities, request, asked } = self.take();
            self.progress.ring();
            let mut left = activities.len();
            let deliver = |filled: &mut usize, left| {
                self.in_hand.store(left, SeqCst);
                storage.deliver(mem::take(filled));
            };
            for group in activities.chunk_by(|first, _| first.domain == Domain::External as u32) {
                if filled + group.len() > storage.capacity() {
                    deliver(&mut filled, left);
                }
                storage.write(filled, group);
                filled += group.len();
                left -= group.len();
                if filled >= storage.capacity() {
                    deliver(&mut filled, left);
                }
            }
            drop(activities);
            if request >= Request::Flush {
                deliver(&mut filled, 0);
            }
            if request == Request::Close {
                storage.free();
                self.served.store(u64::MAX, SeqCst);
                return self.progress.ring();
            }
            self.served.store(asked, SeqCst);
            self.progress.ring();
            self.work.wait(ticket, None);
        }
    }

    /// The calling thread is in `exit`. If it is this pool's, nobody may wait for it any more: a later
    /// exit handler may wait for them.
    pub fn step_down(&self) {
        if self.thread.load(SeqCst) != thread::id() || self.stranded.swap(true, SeqCst) {
            return;
        }
        DROPPED.fetch_add(self.in_hand.load(SeqCst) + self.take().activities.len(), SeqCst);
        self.served.store(u64::MAX, SeqCst);
        self.progress.ring();
    }

    fn take(&self) -> Inbox {
        let mut inbox = self.inbox.lock();
        let request = if inbox.request == Request::Close { Request::Close } else { Request::Settle };
        let empty = Inbox { activities: Vec::new(), request, asked: inbox.asked };
        mem::replace(&mut inbox, empty)
    }
}
