//! Where the memory that HIP has handed out is, so that a copy can be told pinned or pageable.
//!
//! Only calls that allocate or free change the map. A copy never waits for it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use wavetap_trace::{Direction, HostMemory};

use crate::unforked::Unforked;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Device,
    Pinned,
    Managed,
    /// HIP did not hand it out, as far as we saw.
    Other,
}

#[derive(Default)]
struct Places {
    /// Each range's end and place, by its start.
    ranges: RwLock<BTreeMap<u64, (u64, Place)>>,
    /// Whether the program has device memory that is not in the map.
    incomplete: AtomicBool,
}

/// A forked child must not meet its parent's lock.
fn places() -> Option<&'static Places> {
    static PLACES: Unforked<Places> = Unforked::new();
    PLACES.get().or_else(|| PLACES.get_or_make(|| Some(Places::default())))
}

fn change(change: impl FnOnce(&mut BTreeMap<u64, (u64, Place)>)) {
    if let Some(places) = places() {
        change(&mut places.ranges.write().unwrap_or_else(PoisonError::into_inner));
    }
}

pub fn add(start: u64, bytes: u64, place: Place) {
    change(|ranges| _ = ranges.insert(start, (start.saturating_add(bytes), place)));
}

pub fn remove(start: u64) {
    change(|ranges| _ = ranges.remove(&start));
}

pub fn clear() {
    change(BTreeMap::clear);
}

pub fn note_unknown_device_memory() {
    places().inspect(|places| places.incomplete.store(true, Relaxed));
}

fn find(address: Option<u64>) -> Option<Place> {
    let (address, ranges) = (address?, places()?.ranges.try_read().ok()?);
    let before = ranges.range(..=address).next_back().map(|(_, &range)| range);
    Some(before.filter(|range| address < range.0).map_or(Place::Other, |range| range.1))
}

/// `stated` is unknown for `hipMemcpyDefault`. An end without an address is an array or a symbol.
pub fn classify(stated: Direction, source: Option<u64>, destination: Option<u64>) -> (Direction, HostMemory) {
    let is_device = |address: Option<u64>| match address.map_or(Some(Place::Device), |_| find(address))? {
        Place::Device => Some(true),
        Place::Pinned => Some(false),
        Place::Managed => None,
        Place::Other => (!places()?.incomplete.load(Relaxed)).then_some(false),
    };
    let inferred = || match (is_device(source)?, is_device(destination)?) {
        (false, false) => Some(Direction::HostToHost),
        (false, true) => Some(Direction::HostToDevice),
        (true, false) => Some(Direction::DeviceToHost),
        (true, true) => Some(Direction::DeviceToDevice),
    };
    let direction = if stated == Direction::Unknown { inferred().unwrap_or_default() } else { stated };
    let host = match direction {
        Direction::HostToDevice => find(source),
        Direction::DeviceToHost => find(destination),
        _ => None,
    };
    let memory = match host {
        Some(Place::Pinned) => HostMemory::Pinned,
        Some(Place::Other) => HostMemory::Pageable,
        _ => HostMemory::Unknown,
    };
    (direction, memory)
}
