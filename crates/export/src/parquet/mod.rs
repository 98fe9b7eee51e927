//! Parquet tables in Hive's layout: `TABLE/host=HOST/rank=RANK/data.parquet`.
//!
//! A partition gets a file for every table, even an empty one, so that no query fails for want of files
//! and nothing of an earlier export stays in it.

mod table;

use std::collections::BTreeMap;

use wavetap_trace::{AgentId, Direction, Event, HostMemory, MarkerKind};

use self::table::{Cell, Table};
use crate::error::Result;
use crate::files::Files;
use crate::kinds::{self, Group, Kind};
use crate::source::{self, Job, Name, Source, agent_type};
use crate::{Note, Output, Stacks, names};

macro_rules! cells {
    ($($value:expr),* $(,)?) => { [$(Cell::from($value)),*] };
}

/// The columns that every table of events starts with.
const EVENT: &str = "pid process tid correlation_id name$ state$ start_ns end_ns duration_ns";
/// And those that GPU work goes on with.
const WORK: &str = "enqueue_ns error_ns agent hip_device stream marker$";

struct Partition {
    kernels: Table,
    copies: Table,
    calls: Table,
    markers: Table,
    allocations: Table,
    processes: Table,
    agents: Table,
    notes: Table,
    stack_frames: Table,
}

pub fn write(job: &Job, output: &Output, files: &mut Files) -> Result {
    let mut partitions = BTreeMap::<_, Vec<usize>>::new();
    for &index in &output.processes {
        let identity = &job.source(index)?.process.identity;
        partitions
            .entry((names::path_part(&identity.host), identity.rank.unwrap_or(0)))
            .or_default()
            .push(index);
    }
    if partitions.is_empty() {
        partitions.insert((names::path_part(""), 0), Vec::new());
    }
    let mut unowned = &job.notes[..];
    for ((host, rank), processes) in partitions {
        let mut partition = Partition::create(output, files, &format!("host={host}/rank={rank}"))?;
        partition.add_notes(None, std::mem::take(&mut unowned))?;
        for index in processes {
            let source = job.source(index)?;
            partition.describe(&source, index as u64)?;
            source.each(|event, kind| partition.add(&source, index as u64, event, kind))?;
        }
        let Partition {
            kernels,
            copies,
            calls,
            markers,
            allocations,
            processes,
            agents,
            notes,
            stack_frames,
        } = partition;
        [kernels, copies, calls, markers, allocations, processes, agents, notes, stack_frames]
            .into_iter()
            .try_for_each(Table::finish)?;
    }
    Ok(())
}

impl Partition {
    fn create(output: &Output, files: &mut Files, place: &str) -> Result<Self> {
        let mut table = |name: &str, columns: &[&str]| {
            Table::create(files, output.path(name).join(place).join("data.parquet"), &columns.join(" "))
        };
        let launch = "queue dispatch_id kernel_id grid_x grid_y grid_z workgroup_x workgroup_y workgroup_z \
                      lds_bytes scratch_bytes vgprs accum_vgprs sgprs";
        Ok(Self {
            kernels: table("kernels", &[EVENT, WORK, launch])?,
            copies: table("copies", &[EVENT, WORK, "source_agent destination_agent bytes"])?,
            calls: table(
                "calls",
                &[EVENT, "domain$ ancestor_id result stream bytes direction$ host_memory$ call_stack_id"],
            )?,
            markers: table("markers", &[EVENT, "kind$"])?,
            allocations: table("allocations", &[EVENT, "agent queue address bytes"])?,
            processes: table(
                "processes",
                &[
                    "pid process ppid command$ start_ns end_ns clock_shift_ns clock_shift_error_ns boot_id$ recorder_version$",
                ],
            )?,
            agents: table("agents", &["pid process agent type$ type_index hip_device name$ product_name$"])?,
            notes: table("notes", &["pid process kind$ count description$"])?,
            stack_frames: table(
                "stack_frames",
                &["pid process call_stack_id depth function$ file$ line module$ address"],
            )?,
        })
    }

    fn describe(&mut self, source: &Source, process: u64) -> Result {
        let (pid, parent, command) = (source.pid, source.process.identity.parent, source.command().join(" "));
        let (start, end) = (source.start_ns(), source.end_ns());
        let (boot, version) = (source.boot_id(), &*source.process.identity.recorder);
        self.processes.row(&cells![
            pid,
            process,
            parent,
            &*command,
            start,
            end,
            source.shift_ns,
            source.shift_error_ns,
            boot.as_deref(),
            version
        ])?;
        for (stack, depth, it) in Stacks::new(source.process).rows() {
            let (function, module) = (it.function.as_deref(), it.module.as_deref());
            self.stack_frames.row(&cells![
                pid,
                process,
                stack,
                depth,
                function,
                it.file(),
                it.line_number(),
                module,
                it.address
            ])?;
        }
        for it in source.process.agents() {
            let (kind, name, product) = (agent_type(it.kind), &*it.name, &*it.product_name);
            self.agents.row(&cells![pid, process, it.node, kind, it.index, it.hip_device, name, product])?;
        }
        self.add_notes(Some((pid, process)), &source.notes())
    }

    fn add_notes(&mut self, owner: Option<(u32, u64)>, notes: &[Note]) -> Result {
        let (pid, process) = owner.unzip();
        notes
            .iter()
            .try_for_each(|it| self.notes.row(&cells![pid, process, it.kind, it.count, &*it.description]))
    }

    fn add(&mut self, source: &Source, process: u64, event: &Event, kind: &Kind) -> Result {
        let (thread, correlation) = source::thread_and_correlation(event);
        let (name, end, origin) =
            (source.name(event), event.end_ns(), source::gpu_work(event).map(|it| it.0));
        // GPU work without times has only its enqueue.
        let start = (end.is_some() || origin.is_none()).then(|| event.start_ns());
        let duration = end.map(|end| end.saturating_sub(event.start_ns()));
        let head = cells![
            source.pid,
            process,
            thread,
            correlation,
            &*name,
            kinds::state(event),
            start,
            end,
            duration
        ];

        let agent = source.agent_of(event).map(|id| source.process.agent(id));
        let (node, node_of) = (agent.map(|it| it.node), |id: AgentId| source.process.agent(id).node);
        let marker = origin.and_then(|it| it.range).map(|range| source.spell(Name::Text(range.text)));
        let work = cells![
            origin.map(|it| it.enqueue_ns),
            source::error_ns(event),
            node,
            agent.and_then(|it| it.hip_device),
            source::stream_of(event),
            marker.as_deref(),
        ];
        match event {
            Event::Dispatch(it) => {
                let (kernel, [gx, gy, gz], [wx, wy, wz]) =
                    (source.process.kernel(it.kernel), it.grid, it.workgroup);
                let launch = cells![it.queue, it.id, kernel.id, gx, gy, gz, wx, wy, wz];
                let memory = cells![it.group_segment_bytes, it.private_segment_bytes];
                let registers = cells![kernel.vgprs, kernel.accum_vgprs, kernel.sgprs];
                self.kernels.row(head.iter().chain(&work).chain(&launch).chain(&memory).chain(&registers))
            }
            Event::Copy(it) => {
                let rest = cells![node_of(it.source), node_of(it.destination), it.bytes];
                self.copies.row(head.iter().chain(&work).chain(&rest))
            }
            Event::Call(it) => {
                let direction = (it.direction != Direction::Unknown)
                    .then(|| kinds::operations(Group::Copy)[it.direction as usize]);
                let memory = match it.host_memory {
                    HostMemory::Pageable => Some("pageable"),
                    HostMemory::Pinned => Some("pinned"),
                    HostMemory::Unknown => None,
                };
                let result = end.map(|_| it.result);
                let rest = cells![
                    kind.name,
                    it.ancestor,
                    result,
                    it.stream,
                    it.bytes,
                    direction,
                    memory,
                    source::stack_of(event)
                ];
                self.calls.row(head.iter().chain(&rest))
            }
            Event::Marker(it) => {
                let kind = match it.kind {
                    MarkerKind::Mark => "mark",
                    MarkerKind::Nested => "thread_range",
                    MarkerKind::Free => "process_range",
                };
                self.markers.row(head.iter().chain(&cells![kind]))
            }
            Event::Allocation(it) => {
                self.allocations.row(head.iter().chain(&cells![node, Cell::Null, it.address, it.bytes]))
            }
            Event::Scratch(it) => {
                self.allocations.row(head.iter().chain(&cells![node, it.queue, Cell::Null, it.bytes]))
            }
        }
    }
}
