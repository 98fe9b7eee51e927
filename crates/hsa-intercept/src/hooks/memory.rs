//! Hooks on asynchronous copies, and on the runtime's notices of scratch memory.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use wavetap_preload::boundary;

use super::put;
use crate::aql::RawQueue;
use crate::copy::{self, End, Request};
use crate::runtime::{Agent, ERROR, SUCCESS, Status, call};
use crate::signal::Signal;
use crate::{ApiTable, Part, Scratch, ScratchAction, agents, queues, session};

pub(super) fn install(table: ApiTable) {
    put!(table, AmdExt, amd_ext, copy: hsa_amd_memory_async_copy);
    put!(table, AmdExt, amd_ext, copy_on_engine: hsa_amd_memory_async_copy_on_engine);
    put!(table, AmdExt, amd_ext, copy_rectangle: hsa_amd_memory_async_copy_rect);
    let notices: [Notice; _] =
        [scratch::<0>, scratch::<1>, scratch::<2>, scratch::<3>, scratch::<4>, scratch::<5>];
    for (index, notice) in notices.into_iter().enumerate() {
        // These slots are empty unless another tool has been here.
        if let Some(slot) = table.slot(Part::Tools, index) {
            EARLIER_NOTICES[index].store(slot.load(Acquire), Release);
            slot.store(notice as usize, Release);
        }
    }
}

/// # Safety
/// `signal` is the program's argument to a copy, which the runtime would follow too.
unsafe fn linear(
    [target, target_agent, source, source_agent, bytes]: [u64; 5],
    signal: u64,
) -> Option<Request> {
    let end = |address, agent| Some(End { address, agent: agents::find(Agent(agent))? });
    // SAFETY: the caller vouches for the handle.
    let signal = unsafe { Signal::from_handle(signal) }?;
    Some(Request {
        source: end(source, source_agent)?,
        target: end(target, target_agent)?,
        bytes,
        signal,
        performer: None,
    })
}

unsafe extern "C" fn copy<const SLOT: usize>(
    target: u64,
    target_agent: u64,
    source: u64,
    source_agent: u64,
    bytes: u64,
    count: u32,
    dependencies: *const u64,
    signal: u64,
) -> Status {
    // SAFETY: see `hooks`.
    unsafe {
        copy::submit(
            signal,
            || linear([target, target_agent, source, source_agent, bytes], signal),
            |signal| {
                call!(AmdExt[SLOT](
                target => u64, target_agent => u64, source => u64, source_agent => u64, bytes => u64,
                count => u32, dependencies => *const u64, signal => u64
            ) -> Status)
                .unwrap_or(ERROR)
            },
        )
    }
}

unsafe extern "C" fn copy_on_engine<const SLOT: usize>(
    target: u64,
    target_agent: u64,
    source: u64,
    source_agent: u64,
    bytes: u64,
    count: u32,
    dependencies: *const u64,
    signal: u64,
    engine: u32,
    force_engine: u8,
) -> Status {
    // SAFETY: see `hooks`.
    unsafe {
        copy::submit(
            signal,
            || linear([target, target_agent, source, source_agent, bytes], signal),
            |signal| {
                call!(AmdExt[SLOT](
                target => u64, target_agent => u64, source => u64, source_agent => u64, bytes => u64,
                count => u32, dependencies => *const u64, signal => u64, engine => u32, force_engine => u8
            ) -> Status)
                .unwrap_or(ERROR)
            },
        )
    }
}

/// `hsa_pitched_ptr_t`: a base, a row pitch and a slice pitch.
type Pitched = *const [u64; 3];
type Dimensions = *const [u32; 3];

unsafe extern "C" fn copy_rectangle<const SLOT: usize>(
    target: Pitched,
    target_offset: Dimensions,
    source: Pitched,
    source_offset: Dimensions,
    range: Dimensions,
    agent: u64,
    direction: u32,
    count: u32,
    dependencies: *const u64,
    signal: u64,
) -> Status {
    const TO_GPU: u32 = 1;
    const FROM_GPU: u32 = 2;
    // SAFETY: see `hooks`. The runtime would follow each of these pointers that isn't null.
    unsafe {
        let request = || {
            let gpu = agents::find(Agent(agent))?;
            let end = |pitched: Pitched, offset: Dimensions, on_gpu: bool| {
                let ([base, pitch, slice], [x, y, z]) = (*pitched.as_ref()?, offset.as_ref()?.map(u64::from));
                let address = [x, y.wrapping_mul(pitch), z.wrapping_mul(slice)]
                    .into_iter()
                    .fold(base, u64::wrapping_add);
                Some(End { address, agent: if on_gpu { gpu } else { agents::first_cpu()? } })
            };
            Some(Request {
                source: end(source, source_offset, direction & FROM_GPU != 0)?,
                target: end(target, target_offset, direction & TO_GPU != 0)?,
                bytes: range.as_ref()?.map(u64::from).into_iter().fold(1, u64::saturating_mul),
                signal: Signal::from_handle(signal)?,
                performer: Some(gpu),
            })
        };
        copy::submit(signal, request, |signal| {
            call!(AmdExt[SLOT](
                target => Pitched, target_offset => Dimensions, source => Pitched, source_offset => Dimensions,
                range => Dimensions, agent => u64, direction => u32, count => u32, dependencies => *const u64, signal => u64
            ) -> Status).unwrap_or(ERROR)
        })
    }
}

/// What every `hsa_amd_event_scratch_*_t` starts with. Up to three words follow.
#[repr(C)]
struct ScratchEvent {
    kind: u32,
    queue: u64,
    flags: u32,
}

type Notice = unsafe extern "C" fn(*const ScratchEvent) -> Status;

static EARLIER_NOTICES: [AtomicUsize; 6] = [const { AtomicUsize::new(0) }; _];

/// The tools table has the beginning and the end of an allocation, of a release and of a reclaim.
unsafe extern "C" fn scratch<const SLOT: usize>(event: *const ScratchEvent) -> Status {
    // SAFETY: the runtime passes the event of this slot, which has this many words after its start.
    let notice = unsafe {
        event.as_ref().map(|start| {
            let words = std::slice::from_raw_parts(event.add(1).cast::<u64>(), [1, 3, 0, 0, 0, 0][SLOT]);
            (start, words, RawQueue::from_address(start.queue))
        })
    };
    if let (Some((start, words, raw)), Some(listener)) =
        (notice, session::listener().filter(|_| session::is_attached()))
    {
        boundary((), || {
            let (queue, agent) = raw.map_or((0, 0), queues::ids_of);
            listener.scratch(&Scratch {
                action: [ScratchAction::Allocate, ScratchAction::Free, ScratchAction::Reclaim][SLOT / 2],
                begins: SLOT.is_multiple_of(2),
                kind: start.kind,
                agent,
                queue,
                flags: start.flags,
                details: std::array::from_fn(|index| words.get(index).copied().unwrap_or(0)),
            });
        });
    }
    // SAFETY: the slot held null or a function of this type.
    unsafe {
        std::mem::transmute::<usize, Option<Notice>>(EARLIER_NOTICES[SLOT].load(Acquire))
            .map_or(SUCCESS, |earlier| earlier(event))
    }
}
