//! Turns the SDK's records into roctracer's, and sorts them into their pools.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use wavetap_abi::roctracer::*;
use wavetap_abi::sdk::rocprofiler_buffer_tracing_hip_api_record_t as CallRecord;

use crate::domain::Domain;
use crate::pool::{Batch, PoolId};
use crate::sdk::Record;
use crate::{calls, external, fork, gpu, switches};

/// A call's tag is its pool, then one of these flags, then an external id that is narrow enough.
const NARROW: u64 = 1 << PoolId::BITS;
const WIDE: u64 = NARROW << 1;
const ID_SHIFT: u32 = PoolId::BITS + 2;

/// The external ids that don't fit in a tag, by the correlation id of a call that is yet to be delivered.
static WIDE_IDS: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());

/// The tag of a call that begins on this thread now.
#[inline]
pub(crate) fn tag_call(domain: Domain, operation: u32, correlation_id: u64) -> u64 {
    let Some(pool) = switches::pool(domain, operation) else { return 0 };
    PoolId::pack(Some(pool))
        | match external::top() {
            None => 0,
            Some(id) if id.leading_zeros() >= ID_SHIFT => NARROW | id << ID_SHIFT,
            Some(id) => {
                keep_wide(correlation_id, id);
                WIDE
            }
        }
}

fn keep_wide(correlation_id: u64, id: u64) {
    /// More calls than the SDK's buffer holds. Any older ones have had their records dropped.
    const MOST_WITHOUT_MEMORY: usize = 1 << 17;
    let Some(mut ids) = fork::lock(&WIDE_IDS) else { return };
    if ids.len() >= MOST_WITHOUT_MEMORY && !wavetap_preload::memory::may_grow() {
        ids.pop_first();
    }
    ids.insert(correlation_id, id);
}

pub(crate) fn consume(records: &mut dyn Iterator<Item = Record<'_>>) {
    let (mut batch, process_id) = (Batch::default(), std::process::id());
    // However many the SDK hands over, a batch must fit in the reserve of memory.
    const MOST_RECORDS: usize = 4096;
    for (number, record) in (1..).zip(records) {
        if number % MOST_RECORDS == 0 {
            std::mem::take(&mut batch).post_and_keep_pace();
        }
        match (record.tag(), record) {
            (0, _) => {}
            (tag, Record::Call(call)) => add_call(&mut batch, call, tag, process_id),
            (tag, Record::Dispatch(dispatch)) => gpu::add_dispatch(&mut batch, dispatch, tag),
            (tag, Record::Copy(copy)) => gpu::add_copy(&mut batch, copy, tag),
        }
    }
    batch.post_and_keep_pace();
}

fn add_call(batch: &mut Batch, call: &CallRecord, tag: u64, process_id: u32) {
    let (Some(pool), Some((domain, op))) = (PoolId::unpack(tag), calls::of_record(call)) else { return };
    let correlation_id = call.correlation_id.internal;
    let external_id = match tag & (NARROW | WIDE) {
        NARROW => Some(tag >> ID_SHIFT),
        WIDE => fork::lock(&WIDE_IDS).and_then(|mut ids| ids.remove(&correlation_id)),
        _ => None,
    };
    if let Some(id) = external_id {
        let (domain, op) = (Domain::External, ACTIVITY_EXT_OP_EXTERN_ID.0);
        batch.add(pool, Activity { correlation_id, place: [id, 0], ..Activity::new(domain, op) });
    }
    let activity = Activity {
        correlation_id,
        begin_ns: call.start_timestamp,
        end_ns: call.end_timestamp,
        place: [u64::from(process_id) | call.thread_id << 32, 0],
        ..Activity::new(domain, op)
    };
    batch.add(pool, activity);
}

/// `activity_record_t` with its unions as words, so that every byte of it is set.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Activity {
    pub domain: u32,
    pub kind: u32,
    pub op: u32,
    pub padding: u32,
    pub correlation_id: u64,
    pub begin_ns: u64,
    pub end_ns: u64,
    /// The device and the queue; or the process and the thread, in one word; or the external id.
    pub place: [u64; 2],
    /// The bytes copied, or the address of the kernel's name.
    pub detail: u64,
}

const _: () = {
    use std::mem::offset_of;
    assert!(size_of::<Activity>() == size_of::<activity_record_t>());
    assert!(offset_of!(Activity, correlation_id) == offset_of!(activity_record_t, correlation_id));
    assert!(offset_of!(Activity, place) == offset_of!(activity_record_t, device_id));
    assert!(offset_of!(Activity, detail) == offset_of!(activity_record_t, bytes));
};

impl Activity {
    pub fn new(domain: Domain, op: u32) -> Self {
        Self { domain: domain as u32, op, ..Self::default() }
    }
}
