//! Memory allocations, seen in the HSA calls that make and free them.
#![allow(unsafe_code)]

use wavetap_abi::hsa::{amd_ext, core};
use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data};
use wavetap_preload::{boundary, time};

use crate::context::{self, payload};
use crate::step::{Kinds, Step};

const KINDS: Kinds = (
    ROCPROFILER_CALLBACK_TRACING_MEMORY_ALLOCATION,
    ROCPROFILER_BUFFER_TRACING_MEMORY_ALLOCATION,
    ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_MEMORY_ALLOCATION,
);

/// The operation, and for one that allocates, which argument receives the address. A call that
/// allocates starts with its pool and its size, and one that frees with its address.
#[inline]
fn meaning(api: Api, function: u32) -> Option<(rocprofiler_memory_allocation_operation_t, Option<usize>)> {
    Some(match (api, function as usize) {
        (Api::HsaCore, core::hsa_memory_allocate) => (ROCPROFILER_MEMORY_ALLOCATION_ALLOCATE, Some(2)),
        (Api::HsaAmdExt, amd_ext::hsa_amd_memory_pool_allocate) => {
            (ROCPROFILER_MEMORY_ALLOCATION_ALLOCATE, Some(3))
        }
        (Api::HsaAmdExt, amd_ext::hsa_amd_vmem_handle_create) => {
            (ROCPROFILER_MEMORY_ALLOCATION_VMEM_ALLOCATE, Some(4))
        }
        (Api::HsaCore, core::hsa_memory_free) | (Api::HsaAmdExt, amd_ext::hsa_amd_memory_pool_free) => {
            (ROCPROFILER_MEMORY_ALLOCATION_FREE, None)
        }
        (Api::HsaAmdExt, amd_ext::hsa_amd_vmem_handle_release) => {
            (ROCPROFILER_MEMORY_ALLOCATION_VMEM_FREE, None)
        }
        _ => return None,
    })
}

#[inline]
pub(crate) fn is_involved(api: Api, function: u32) -> bool {
    meaning(api, function).is_some()
}

pub(crate) fn wants(api: Api, function: u32) -> bool {
    let listens =
        |operation: u32| context::running().any(|context| context.listens(KINDS.0, KINDS.1, operation));
    meaning(api, function).is_some_and(|(operation, _)| listens(operation.0))
}

/// Runs `invoke`, the runtime's function. An allocation that fails has the address 0.
pub(crate) fn trace(api: Api, function: u32, call: Data, invoke: &mut dyn FnMut()) {
    let Some((operation, result_argument)) = meaning(api, function) else { return invoke() };
    let argument = |index: usize| {
        u64::from_ne_bytes(call.argument(api.description().calls[function as usize].arguments[index].offset))
    };
    let (agent, allocation_size, address) = match result_argument {
        Some(_) => (wavetap_hsa_intercept::owner_of_pool(argument(0)), argument(1), 0),
        None => (0, 0, argument(0)),
    };
    let result = result_argument.map(|index| argument(index) as *const u64);
    let mut data = rocprofiler_callback_tracing_memory_allocation_data_t {
        size: size_of::<rocprofiler_callback_tracing_memory_allocation_data_t>() as u64,
        agent_id: rocprofiler_agent_id_t { handle: agent },
        address: rocprofiler_address_t { value: address },
        allocation_size,
        ..Default::default()
    };
    let step = boundary(None, || Step::begin(KINDS, operation.0, payload(&mut { data })));
    invoke();
    let Some(step) = step else { return };
    (data.start_timestamp, data.end_timestamp) = (step.start_ns, time::now_ns());
    if let Some(result) = result.filter(|_| call.result() == [0; 4]) {
        // SAFETY: the call has succeeded, so the runtime has just written its result there.
        data.address = rocprofiler_address_t { value: unsafe { result.read() } };
    }
    let record = |correlation_id, thread_id| rocprofiler_buffer_tracing_memory_allocation_record_t {
        size: size_of::<rocprofiler_buffer_tracing_memory_allocation_record_t>() as u64,
        kind: KINDS.1,
        operation,
        correlation_id,
        thread_id,
        start_timestamp: data.start_timestamp,
        end_timestamp: data.end_timestamp,
        agent_id: data.agent_id,
        address: data.address,
        allocation_size,
    };
    boundary((), || step.end(data.end_timestamp, payload(&mut { data }), record));
}
