//! What can be asked of code objects, agents, queues, dispatches and workgroups.

use wavetap_abi::dbgapi::*;
use wavetap_debug::{AgentId, CodeObjectId, DispatchId, Object, QueueId, QueueKind, WorkgroupId};

use crate::architecture::GFX90A;
use crate::ffi::{Answer, Out, required};
use crate::library::{Process, call, with_owner};
use crate::status::{INVALID, OrStatus, Status};

pub extern "C" fn code_object_get_info(
    id: CodeObjectId,
    query: amd_dbgapi_code_object_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.code_object(id).is_ok();
    call(|client| {
        with_owner(Object::CodeObject, owns, |process, process_id| {
            let (object, answer) = (process.code_object(id).or_status()?, Answer::new(client, size, value));
            match query {
                AMD_DBGAPI_CODE_OBJECT_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_CODE_OBJECT_INFO_URI_NAME => answer.text(&object.uri),
                AMD_DBGAPI_CODE_OBJECT_INFO_LOAD_ADDRESS => answer.give(object.load_address),
                _ => Err(INVALID),
            }
        })
    })
}

pub extern "C" fn agent_get_info(
    id: AgentId,
    query: amd_dbgapi_agent_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.agent(id).is_ok();
    call(|client| {
        with_owner(Object::Agent, owns, |process, process_id| {
            let (agent, answer) = (process.agent(id).or_status()?, Answer::new(client, size, value));
            match query {
                AMD_DBGAPI_AGENT_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_AGENT_INFO_NAME => answer.text(&agent.name()),
                AMD_DBGAPI_AGENT_INFO_ARCHITECTURE => answer.if_known(agent.is_gfx90a().then_some(GFX90A)),
                AMD_DBGAPI_AGENT_INFO_STATE if agent.is_supported() => {
                    answer.give(AMD_DBGAPI_AGENT_STATE_SUPPORTED)
                }
                AMD_DBGAPI_AGENT_INFO_STATE => answer.give(AMD_DBGAPI_AGENT_STATE_NOT_SUPPORTED),
                AMD_DBGAPI_AGENT_INFO_PCI_DOMAIN => answer.if_known(agent.pci_domain()),
                AMD_DBGAPI_AGENT_INFO_PCI_SLOT => answer.give(agent.pci_slot()),
                AMD_DBGAPI_AGENT_INFO_PCI_VENDOR_ID => answer.give(agent.pci_vendor_id()),
                AMD_DBGAPI_AGENT_INFO_PCI_DEVICE_ID => answer.give(agent.pci_device_id()),
                AMD_DBGAPI_AGENT_INFO_EXECUTION_UNIT_COUNT => answer.give(agent.simd_count() as usize),
                AMD_DBGAPI_AGENT_INFO_MAX_WAVES_PER_EXECUTION_UNIT => {
                    answer.give(agent.max_waves_per_simd() as usize)
                }
                AMD_DBGAPI_AGENT_INFO_OS_ID => answer.give(u64::from(agent.gpu_id())),
                _ => Err(INVALID),
            }
        })
    })
}

pub extern "C" fn queue_get_info(
    id: QueueId,
    query: amd_dbgapi_queue_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.queue(id).is_ok();
    call(|client| {
        with_owner(Object::Queue, owns, |process, process_id| {
            let (queue, answer) = (process.queue(id).or_status()?, Answer::new(client, size, value));
            match query {
                AMD_DBGAPI_QUEUE_INFO_AGENT => answer.id(queue.agent.0),
                AMD_DBGAPI_QUEUE_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_QUEUE_INFO_ARCHITECTURE => answer.id(GFX90A),
                AMD_DBGAPI_QUEUE_INFO_TYPE => answer.give(match queue.kind {
                    QueueKind::Aql => AMD_DBGAPI_OS_QUEUE_TYPE_HSA_AQL,
                    QueueKind::Pm4 => AMD_DBGAPI_OS_QUEUE_TYPE_AMD_PM4,
                    QueueKind::Sdma => AMD_DBGAPI_OS_QUEUE_TYPE_AMD_SDMA,
                    QueueKind::SdmaXgmi => AMD_DBGAPI_OS_QUEUE_TYPE_AMD_SDMA_XGMI,
                    QueueKind::Unknown => AMD_DBGAPI_OS_QUEUE_TYPE_UNKNOWN,
                }),
                AMD_DBGAPI_QUEUE_INFO_STATE | AMD_DBGAPI_QUEUE_INFO_ERROR_REASON => {
                    Err(AMD_DBGAPI_STATUS_ERROR_NOT_IMPLEMENTED)
                }
                AMD_DBGAPI_QUEUE_INFO_ADDRESS => answer.give(queue.ring().start),
                AMD_DBGAPI_QUEUE_INFO_SIZE => answer.give(queue.ring().end - queue.ring().start),
                AMD_DBGAPI_QUEUE_INFO_OS_ID => answer.give(u64::from(queue.driver_id())),
                _ => Err(INVALID),
            }
        })
    })
}

pub extern "C" fn queue_packet_list(
    id: QueueId,
    read_id: Option<Out<u64>>,
    write_id: Option<Out<u64>>,
    size: Option<Out<usize>>,
    bytes: Option<Out<*mut u8>>,
) -> Status {
    let owns = |process: &Process| process.queue(id).is_ok();
    call(|client| {
        let (read_id, write_id, size) = (required(read_id)?, required(write_id)?, required(size)?);
        let (ids, packets) = with_owner(Object::Queue, owns, |process, _| process.packets(id).or_status())?;
        if let Some(bytes) = bytes {
            bytes.set(client.copy(&packets)?);
        }
        read_id.set(ids.start);
        write_id.set(ids.end);
        size.set(packets.len());
        Ok(())
    })
}

pub extern "C" fn dispatch_get_info(
    id: DispatchId,
    query: amd_dbgapi_dispatch_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.dispatch(id).is_ok();
    call(|client| {
        with_owner(Object::Dispatch, owns, |process, process_id| {
            let (dispatch, answer) = (process.dispatch(id).or_status()?, Answer::new(client, size, value));
            match query {
                AMD_DBGAPI_DISPATCH_INFO_QUEUE => answer.id(dispatch.queue.0),
                AMD_DBGAPI_DISPATCH_INFO_AGENT => answer.id(dispatch.agent.0),
                AMD_DBGAPI_DISPATCH_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_DISPATCH_INFO_ARCHITECTURE => answer.id(GFX90A),
                AMD_DBGAPI_DISPATCH_INFO_OS_QUEUE_PACKET_ID => answer.give(dispatch.packet_id),
                AMD_DBGAPI_DISPATCH_INFO_BARRIER => answer.give(u32::from(dispatch.has_barrier)),
                AMD_DBGAPI_DISPATCH_INFO_ACQUIRE_FENCE => answer.give(dispatch.acquire_fence),
                AMD_DBGAPI_DISPATCH_INFO_RELEASE_FENCE => answer.give(dispatch.release_fence),
                AMD_DBGAPI_DISPATCH_INFO_GRID_DIMENSIONS => answer.give(dispatch.dimensions),
                AMD_DBGAPI_DISPATCH_INFO_WORKGROUP_SIZES => answer.give(dispatch.workgroup_size),
                AMD_DBGAPI_DISPATCH_INFO_GRID_SIZES => answer.give(dispatch.grid_size),
                AMD_DBGAPI_DISPATCH_INFO_PRIVATE_SEGMENT_SIZE => {
                    answer.give(u64::from(dispatch.private_segment_size))
                }
                AMD_DBGAPI_DISPATCH_INFO_GROUP_SEGMENT_SIZE => {
                    answer.give(u64::from(dispatch.group_segment_size))
                }
                AMD_DBGAPI_DISPATCH_INFO_KERNEL_ARGUMENT_SEGMENT_ADDRESS => {
                    answer.give(dispatch.kernel_arguments)
                }
                AMD_DBGAPI_DISPATCH_INFO_KERNEL_DESCRIPTOR_ADDRESS => answer.give(dispatch.kernel_descriptor),
                AMD_DBGAPI_DISPATCH_INFO_KERNEL_CODE_ENTRY_ADDRESS => answer.give(dispatch.kernel_entry),
                AMD_DBGAPI_DISPATCH_INFO_KERNEL_COMPLETION_ADDRESS => answer.give(dispatch.completion_signal),
                _ => Err(INVALID),
            }
        })
    })
}

pub extern "C" fn workgroup_get_info(
    id: WorkgroupId,
    query: amd_dbgapi_workgroup_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.workgroup(id).is_ok();
    call(|client| {
        with_owner(Object::Workgroup, owns, |process, process_id| {
            let (group, answer) = (process.workgroup(id).or_status()?, Answer::new(client, size, value));
            match query {
                AMD_DBGAPI_WORKGROUP_INFO_DISPATCH => {
                    answer.id(group.dispatch.map_or(0, |dispatch| dispatch.0))
                }
                AMD_DBGAPI_WORKGROUP_INFO_QUEUE => answer.id(group.queue.0),
                AMD_DBGAPI_WORKGROUP_INFO_AGENT => answer.id(group.agent.0),
                AMD_DBGAPI_WORKGROUP_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_WORKGROUP_INFO_ARCHITECTURE => answer.id(GFX90A),
                AMD_DBGAPI_WORKGROUP_INFO_WORKGROUP_COORD => answer.if_known(group.coordinates),
                _ => Err(INVALID),
            }
        })
    })
}
