//! The domains `HIP_OPS` and `HSA_OPS`: work that the GPU has finished.
//!
//! The SDK reports what HSA ran, and a client expects what HIP was asked to do. So a kernel with
//! which HIP copies or fills counts as a copy, and the pieces of one copy are joined (`pieces`).

mod cause;
mod command;
mod kernels;
mod pieces;

use once_cell::race::OnceBox;
use wavetap_abi::roctracer::*;
use wavetap_abi::sdk::*;
use wavetap_tool::{Agent, AgentKind};

pub(crate) use self::cause::Cause;
use self::cause::Work;
pub(crate) use self::command::Command;
use self::kernels::Purpose;
pub(crate) use self::kernels::name_kernels;
pub(crate) use self::pieces::release_held;
use crate::domain::Domain;
use crate::error::Result;
use crate::pool::{Batch, PoolId};
use crate::records::Activity;
use crate::sdk::{Buffer, Context, RequestKind};
use crate::{calls, switches};

/// What is known of a piece of work when it is submitted, in a word that travels with it.
#[derive(Clone, Copy, Default)]
struct Tag {
    kernel_pool: Option<PoolId>,
    copy_pool: Option<PoolId>,
    /// Its record is for `HSA_OPS`.
    is_hsa: bool,
    /// `pieces` is waiting for it.
    is_piece: bool,
    /// The stream's number, if the call that submitted it is known.
    stream: Option<u32>,
}

impl Tag {
    const FLAGS: u32 = 2 * PoolId::BITS;

    fn pack(self) -> u64 {
        let flags =
            u64::from(self.is_hsa) | u64::from(self.is_piece) << 1 | u64::from(self.stream.is_some()) << 2;
        let pools = PoolId::pack(self.kernel_pool) | PoolId::pack(self.copy_pool) << PoolId::BITS;
        pools | flags << Self::FLAGS | u64::from(self.stream.unwrap_or(0)) << 32
    }

    fn unpack(word: u64) -> Self {
        let flag = |index: u32| word >> (Self::FLAGS + index) & 1 == 1;
        Self {
            kernel_pool: PoolId::unpack(word),
            copy_pool: PoolId::unpack(word >> PoolId::BITS),
            is_hsa: flag(0),
            is_piece: flag(1),
            stream: flag(2).then_some((word >> 32) as u32),
        }
    }
}

pub(crate) fn record_hip_work(context: Context, buffer: Buffer) -> Result {
    cause::prepare();
    context.tag_records(tag_hip_work)?;
    context.trace_records(ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH, &[], buffer)?;
    context.trace_records(ROCPROFILER_BUFFER_TRACING_MEMORY_COPY, &[], buffer)
}

pub(crate) fn record_hsa_copies(context: Context, buffer: Buffer) -> Result {
    context.tag_records(|_, _, _| {
        Tag { copy_pool: switches::pool(Domain::HsaOps, HSA_OP_ID_COPY.0), is_hsa: true, ..Tag::default() }
            .pack()
    })?;
    context.trace_records(ROCPROFILER_BUFFER_TRACING_MEMORY_COPY, &[], buffer)
}

fn tag_hip_work(_: RequestKind, _: u32, correlation_id: u64) -> u64 {
    let mut tag = Tag {
        kernel_pool: switches::pool(Domain::HipOps, HIP_OP_ID_DISPATCH.0),
        copy_pool: switches::pool(Domain::HipOps, HIP_OP_ID_COPY.0),
        ..Tag::default()
    };
    calls::with_cause(correlation_id, |cause| {
        tag.stream = Some(cause.stream_number());
        match (cause.work, tag.copy_pool) {
            // What HIP moves for its own needs is no operation of the program's.
            (Work::NoTransfer, _) => tag.copy_pool = None,
            (Work::Transfer(transfer), Some(pool)) => {
                tag.is_piece = pieces::expect(correlation_id, pool, transfer);
                cause.has_pieces |= tag.is_piece;
            }
            _ => {}
        }
    });
    tag.pack()
}

pub(crate) fn add_dispatch(
    batch: &mut Batch,
    record: &rocprofiler_buffer_tracing_kernel_dispatch_record_t,
    tag: u64,
) {
    let (tag, info) = (Tag::unpack(tag), &record.dispatch_info);
    let kernel = kernels::find(info.kernel_id);
    let activity = |op: hip_op_id_t, command: Command| Activity {
        kind: command.0,
        correlation_id: record.correlation_id.internal,
        begin_ns: record.start_timestamp,
        end_ns: record.end_timestamp,
        place: [node(&[info.agent_id]), tag.stream.map_or(info.queue_id.handle, u64::from)],
        ..Activity::new(Domain::HipOps, op.0)
    };
    let transfer = match kernel.purpose {
        Purpose::Transfer(command) => Some(activity(HIP_OP_ID_COPY, command)),
        Purpose::Program | Purpose::Housekeeping => None,
    };
    add_transfer(batch, tag, record.correlation_id.internal, transfer);
    if let (Purpose::Program, Some(pool)) = (kernel.purpose, tag.kernel_pool) {
        let detail = kernel.name.as_ptr().expose_provenance() as u64;
        batch.add(pool, Activity { detail, ..activity(HIP_OP_ID_DISPATCH, Command::KERNEL) });
    }
}

pub(crate) fn add_copy(
    batch: &mut Batch,
    record: &rocprofiler_buffer_tracing_memory_copy_record_t,
    tag: u64,
) {
    let tag = Tag::unpack(tag);
    let command = match record.operation {
        ROCPROFILER_MEMORY_COPY_HOST_TO_DEVICE => Command::TO_DEVICE,
        ROCPROFILER_MEMORY_COPY_DEVICE_TO_HOST => Command::TO_HOST,
        _ => Command::BETWEEN_DEVICES,
    };
    let what = match tag.is_hsa {
        true => Activity::new(Domain::HsaOps, HSA_OP_ID_COPY.0),
        false => Activity { kind: command.0, ..Activity::new(Domain::HipOps, HIP_OP_ID_COPY.0) },
    };
    let activity = Activity {
        correlation_id: record.correlation_id.internal,
        begin_ns: record.start_timestamp,
        end_ns: record.end_timestamp,
        place: [node(&[record.src_agent_id, record.dst_agent_id]), tag.stream.unwrap_or(0).into()],
        detail: record.bytes,
        ..what
    };
    add_transfer(batch, tag, activity.correlation_id, Some(activity));
}

fn add_transfer(batch: &mut Batch, tag: Tag, correlation_id: u64, activity: Option<Activity>) {
    if tag.is_piece {
        pieces::arrived(batch, correlation_id, activity);
    } else if let Some((pool, activity)) = tag.copy_pool.zip(activity) {
        batch.add(pool, activity);
    }
}

/// The driver's node of the first GPU among these agents.
fn node(agents: &[rocprofiler_agent_id_t]) -> u64 {
    static ALL: OnceBox<Vec<Agent>> = OnceBox::new();
    let all = ALL.get_or_init(|| Box::new(wavetap_tool::agents().unwrap_or_default()));
    let gpu = |id: &rocprofiler_agent_id_t| {
        all.iter().find(|agent| agent.id.0 == id.handle && agent.kind == AgentKind::Gpu)
    };
    agents.iter().find_map(gpu).map_or(0, |gpu| gpu.node.into())
}
