//! The ranges that are open. A program that never closes its ranges must not fill the memory, so
//! their number is bounded. No tool is called while a list is held.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use wavetap_preload::report;

use super::range::Range;

const MOST_PUSHED: i32 = 1 << 16;
const MOST_STARTED: usize = 1 << 18;
const SHARDS: usize = 64;

/// Each with the depth that its push returned. Pushes that nobody heard leave gaps.
#[derive(Default)]
struct Pushed(RefCell<Vec<(i32, Box<Range>)>>);

wavetap_preload::per_thread! { static PUSHED: Pushed; }

/// By id, and then by age: each copy of roctx in the process counts its ids from 1.
type Started = HashMap<(u64, usize), Box<Range>>;

/// Ids count up, so threads seldom meet at one lock.
static STARTED: [CachePadded<Mutex<Option<Started>>>; SHARDS] =
    [const { CachePadded::new(Mutex::new(None)) }; _];

fn with_started<R>(id: u64, body: impl FnOnce(&mut Started) -> R) -> R {
    body(STARTED[id as usize % SHARDS].lock().get_or_insert_default())
}

fn count_of(started: &Started, id: u64) -> usize {
    (0..).take_while(|&age| started.contains_key(&(id, age))).count()
}

fn has_room(room: bool) -> bool {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if !room && !REPORTED.swap(true, Relaxed) {
        report!(
            "too many roctx ranges are open (over {MOST_PUSHED} pushed on a thread, or about {MOST_STARTED} \
             started), so further ones are not traced as ranges"
        );
    }
    room
}

/// Keeps the range that `open` gives, if there is room for one.
#[inline(always)]
pub(super) fn push(depth: i32, open: impl FnOnce() -> Option<Box<Range>>) {
    // The list is busy only if a signal handler has interrupted this thread's use of it.
    let is_free = || PUSHED.with(|pushed| pushed.0.try_borrow_mut().is_ok());
    if let Some(range) = (has_room(depth < MOST_PUSHED) && is_free()).then(open).flatten() {
        PUSHED.with(|pushed| pushed.0.borrow_mut().push((depth, range)));
    }
}

/// The range whose push returned `depth`, as its pop does.
#[inline(always)]
pub(super) fn pop(depth: i32) -> Option<Box<Range>> {
    PUSHED.with(|pushed| Some(pushed.0.try_borrow_mut().ok()?.pop_if(|top| top.0 == depth)?.1))
}

/// Keeps the range that `open` gives, if there is room for one.
pub(super) fn start(id: u64, open: impl FnOnce() -> Option<Box<Range>>) {
    let room = with_started(id, |started| started.len() < MOST_STARTED / SHARDS);
    if let Some(range) = has_room(room).then(open).flatten() {
        with_started(id, |started| started.insert((id, count_of(started, id)), range));
    }
}

pub(super) fn stop(id: u64) -> Option<Box<Range>> {
    with_started(id, |started| started.remove(&(id, count_of(started, id).checked_sub(1)?)))
}
