//! An event from the record of its beginning, and its completion by the record of its end.

use std::collections::VecDeque;

use super::tables::Tables;
use crate::codec::Raw;
use crate::layout::LATEST_NS;
use crate::model::*;
use crate::record::{self, Record};

/// The record of an event's end, whose kind is known from the event.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    time: u64,
    fields: [u64; END_FIELDS],
}

const END_FIELDS: usize = record::FIELD_COUNTS[record::TransferEnd::KIND as usize] as usize;

impl End {
    pub fn new(raw: &Raw) -> Self {
        Self { time: raw.time.min(LATEST_NS), fields: std::array::from_fn(|place| raw.fields[place]) }
    }

    #[inline]
    pub fn get<R: Record>(self) -> R {
        let mut fields = [0; record::MAX_FIELDS];
        fields[..END_FIELDS].copy_from_slice(&self.fields);
        R::from_fields(&fields)
    }

    /// Whether this, as the end of `event`, says that it never began.
    #[inline]
    pub fn withdraws(self, event: &Event) -> bool {
        matches!(event, Event::Copy(_)) && self.get::<record::TransferEnd>().untimed == record::REFUSED
    }

    /// Work can't start before it is enqueued, so a start that says otherwise is moved.
    fn outcome(self, enqueue_ns: u64) -> Outcome {
        let record::DispatchEnd { duration_ns, error_ns, untimed, .. } = self.get();
        let start_ns = self.time.saturating_sub(duration_ns).max(enqueue_ns);
        if untimed == 0 {
            Outcome::Timed(GpuTime { start_ns, end_ns: self.time.max(start_ns), error_ns })
        } else {
            Outcome::Untimed
        }
    }

    #[inline]
    pub fn apply(self, event: &mut Event, tables: &Tables) {
        let end_ns = Some(self.time.max(event.start_ns()));
        match event {
            Event::Call(call) => {
                (call.end_ns, call.result) = (end_ns, self.get::<record::Return>().result as u32)
            }
            Event::Marker(marker) => marker.end_ns = end_ns,
            Event::Dispatch(Dispatch { origin, outcome, .. })
            | Event::Copy(MemoryCopy { origin, outcome, .. }) => *outcome = self.outcome(origin.enqueue_ns),
            Event::Allocation(allocation) => {
                let record::AllocationEnd { address, bytes, agent } = self.get();
                let agent = tables.agents.place(agent).filter(|_| agent != 0).map(AgentId);
                *allocation = Allocation { address, bytes, agent, end_ns, ..*allocation };
            }
            Event::Scratch(scratch) => {
                (scratch.bytes, scratch.end_ns) = (self.get::<record::ScratchEnd>().bytes, end_ns);
            }
        }
    }
}

/// Appends the event to `out`, unless the record refers to something that the tables lack.
#[inline]
pub(super) fn begin(
    raw: &Raw,
    text: &[u8],
    thread: u32,
    start_ns: u64,
    tables: &Tables,
    out: &mut VecDeque<Event>,
) -> Option<()> {
    let agent = |handle| tables.agents.place(handle).map(AgentId);
    let marker = |kind, end_ns| {
        let (text, correlation) = (TextId(tables.texts.find(text)?), raw.id);
        Some(Event::Marker(Marker { kind, text, thread, correlation, start_ns, end_ns }))
    };
    let origin = |correlation, stream, other_thread| Origin {
        thread: if other_thread == 0 { thread } else { other_thread as u32 },
        correlation,
        stream: stream as u32,
        enqueue_ns: start_ns,
        call: None,
        range: None,
    };
    out.push_back(match raw.kind {
        record::Call::KIND => {
            let call: record::Call = raw.get();
            Event::Call(Call {
                function: FunctionId(tables.functions.place(call.function)?),
                thread,
                correlation: raw.id,
                ancestor: call.ancestor,
                start_ns,
                end_ns: None,
                result: 0,
                stream: call.stream as u32,
                bytes: call.bytes,
                direction: Direction::from_code(call.direction),
                host_memory: HostMemory::from_code(call.host_memory),
                stack: if text.is_empty() { None } else { tables.stacks.find(text).map(StackId) },
            })
        }
        record::Mark::KIND => marker(MarkerKind::Mark, Some(start_ns))?,
        record::Push::KIND => marker(MarkerKind::Nested, None)?,
        record::Start::KIND => marker(MarkerKind::Free, None)?,
        record::Dispatch::KIND => {
            let it: record::Dispatch = raw.get();
            Event::Dispatch(Dispatch {
                id: raw.id,
                kernel: KernelId(tables.kernels.place(it.kernel)?),
                agent: agent(it.agent)?,
                queue: it.queue,
                origin: origin(it.correlation, it.stream, it.thread),
                outcome: Outcome::Unfinished,
                grid: [it.grid_x, it.grid_y, it.grid_z].map(|size| size as u32),
                workgroup: [it.workgroup_x, it.workgroup_y, it.workgroup_z].map(|size| size as u32),
                private_segment_bytes: it.private_segment_bytes as u32,
                group_segment_bytes: it.group_segment_bytes as u32,
            })
        }
        record::Transfer::KIND => {
            let it: record::Transfer = raw.get();
            Event::Copy(MemoryCopy {
                direction: Direction::from_code(it.direction),
                source: agent(it.source)?,
                destination: agent(it.destination)?,
                bytes: it.bytes,
                origin: origin(it.correlation, it.stream, it.thread),
                outcome: Outcome::Unfinished,
            })
        }
        record::Allocation::KIND => {
            let record::Allocation { correlation, action } = raw.get();
            let action = AllocationAction::from_code(action);
            Event::Allocation(Allocation { action, thread, correlation, start_ns, ..Allocation::default() })
        }
        record::Scratch::KIND => {
            let it: record::Scratch = raw.get();
            Event::Scratch(Scratch {
                action: ScratchAction::from_code(it.action),
                agent: agent(it.agent)?,
                queue: it.queue,
                thread,
                correlation: it.correlation,
                flags: it.flags as u32,
                bytes: 0,
                start_ns,
                end_ns: None,
            })
        }
        _ => return None,
    });
    Some(())
}
