//! HSA's calls. roctracer numbers three tables as one, and lays arguments out as the SDK does.
#![allow(unsafe_code)]

use once_cell::race::OnceBox;
use wavetap_abi::calls::{Api, HSA_AMD_EXT, HSA_CORE, HSA_IMAGE_EXT};
use wavetap_abi::foreign::hsa_dim3_t;
use wavetap_abi::roctracer::*;
use wavetap_abi::sdk::*;

use super::Table;
use crate::domain::Domain;
use crate::error::Result;
use crate::sdk::{Buffer, Context, Event};
use crate::{names, records};

static TABLES: [(Table, &Api); 3] = [
    (
        Table {
            callbacks: ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API,
            records: ROCPROFILER_BUFFER_TRACING_HSA_CORE_API,
            requests: ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_CORE_API,
        },
        &HSA_CORE,
    ),
    (
        Table {
            callbacks: ROCPROFILER_CALLBACK_TRACING_HSA_AMD_EXT_API,
            records: ROCPROFILER_BUFFER_TRACING_HSA_AMD_EXT_API,
            requests: ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_AMD_EXT_API,
        },
        &HSA_AMD_EXT,
    ),
    (
        Table {
            callbacks: ROCPROFILER_CALLBACK_TRACING_HSA_IMAGE_EXT_API,
            records: ROCPROFILER_BUFFER_TRACING_HSA_IMAGE_EXT_API,
            requests: ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HSA_IMAGE_EXT_API,
        },
        &HSA_IMAGE_EXT,
    ),
];

/// For each table, roctracer's id of each operation.
fn ids() -> &'static [Vec<Option<u32>>; 3] {
    static IDS: OnceBox<[Vec<Option<u32>>; 3]> = OnceBox::new();
    let of =
        |api: &Api| api.calls.iter().map(|call| names::operation(Domain::HsaApi, call.name).ok()).collect();
    IDS.get_or_init(|| Box::new(TABLES.each_ref().map(|(_, api)| of(api))))
}

#[inline]
pub(super) fn id(is_its: impl Fn(&Table) -> bool, operation: u32) -> Option<u32> {
    *ids()[TABLES.iter().position(|(table, _)| is_its(table))?].get(operation as usize)?
}

pub(crate) fn trace(context: Context) -> Result {
    ids();
    TABLES.iter().try_for_each(|(table, _)| context.trace_events(table.callbacks, &[], on_call))
}

pub(crate) fn record(context: Context, buffer: Buffer) -> Result {
    context.tag_records(|kind, operation, correlation_id| {
        let id = id(|table| table.requests == kind, operation);
        id.map_or(0, |id| records::tag_call(Domain::HsaApi, id, correlation_id))
    })?;
    TABLES.iter().try_for_each(|(table, _)| context.trace_records(table.records, &[], buffer))
}

unsafe fn on_call(event: &Event, kept: &mut u64) {
    let Some(id) = id(|table| table.callbacks == event.kind, event.operation as u32) else { return };
    let Some((callback, phase)) = super::follow(event, Domain::HsaApi, id, || None) else { return };
    let mut data = hsa_api_data_t {
        correlation_id: event.correlation_id.internal,
        phase,
        phase_data: kept,
        ..Default::default()
    };
    // SAFETY: the payload is an HSA call's, and any bits are a number.
    unsafe {
        let call = &*event.payload.cast::<rocprofiler_callback_tracing_hsa_api_data_t>();
        data.args.words = std::array::from_fn(|index| call.args.words[index]);
        if phase == ACTIVITY_API_PHASE_EXIT.0 {
            data.uint64_t_retval = call.retval.uint64_t_retval;
        }
        if id == HSA_API_ID_hsa_amd_memory_async_copy_rect.0 {
            insert_range(&mut data.args.words);
        }
    }
    callback.call(Domain::HsaApi, id, &mut data);
}

/// Puts the value of a rectangular copy's `range` after the pointer, as `range__val`.
///
/// # Safety
/// The pointer is null or valid.
unsafe fn insert_range(words: &mut [u64; 11]) {
    const RANGE: usize = 4;
    let pointer = std::ptr::with_exposed_provenance::<hsa_dim3_t>(words[RANGE] as usize);
    // SAFETY: the caller's promise.
    let range = unsafe { pointer.as_ref() }.copied().unwrap_or_default();
    words.copy_within(RANGE + 1..9, RANGE + 3);
    words[RANGE + 1] = u64::from(range.x) | u64::from(range.y) << 32;
    words[RANGE + 2] = range.z.into();
}
