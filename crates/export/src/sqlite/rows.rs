//! One process's rows.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use rusqlite::{Connection, Result, Statement, ToSql, params};
use serde_json::json;
use wavetap_trace::{AgentId, AllocationAction, Event, KernelId, MarkerKind, Named, ScratchAction};

use super::schema;
use crate::json::tables;
use crate::kinds::{self, Kind};
use crate::source::{self, Name, Source, agent_type};
use crate::{KernelNames, Stacks, names};

/// How many strings are remembered by their ids before the database is asked again.
const MOST_REMEMBERED: usize = 1 << 18;

/// SQLite's integers are signed, and an address or a handle may use the top bit.
fn int(number: u64) -> i64 {
    number.cast_signed()
}

pub struct Rows<'a> {
    db: &'a Connection,
    source: &'a Source<'a>,
    guid: &'a str,
    suffix: String,
    node: i64,
    event: Statement<'a>,
    region: Statement<'a>,
    dispatch: Statement<'a>,
    names: HashMap<Name, i64>,
    /// By the kind's number.
    categories: HashMap<u32, i64>,
    no_region: i64,
    /// The rows of `info_thread`, `info_queue` and `info_stream` that exist.
    known: HashSet<(Info, u64)>,
    tracks: HashMap<u32, i64>,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Info {
    Thread,
    Queue,
    Stream,
}

impl<'a> Rows<'a> {
    /// Writes all that describes the process.
    pub fn new(db: &'a Connection, source: &'a Source, guid: &'a str, node: i64) -> Result<Self> {
        let (suffix, pid) = (schema::suffix(guid), source.pid);
        let event = format!(
            "INSERT INTO rocpd_event{suffix} (category_id, stack_id, parent_stack_id, correlation_id, extdata)
             VALUES (?, ?, ?, 0, ?)"
        );
        let region = format!(
            "INSERT INTO rocpd_region{suffix} (nid, pid, tid, start, end, name_id, event_id)
             VALUES ({node}, {pid}, ?, ?, ?, ?, ?)"
        );
        let dispatch = format!(
            "INSERT INTO rocpd_kernel_dispatch{suffix} (nid, pid, tid, agent_id, kernel_id, dispatch_id,
                 queue_id, stream_id, start, end, private_segment_size, group_segment_size, workgroup_size_x,
                 workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z, region_name_id,
                 event_id, extdata)
             VALUES ({node}, {pid}{})",
            ", ?".repeat(19)
        );
        let mut rows = Self {
            event: db.prepare(&event)?,
            region: db.prepare(&region)?,
            dispatch: db.prepare(&dispatch)?,
            names: HashMap::new(),
            categories: HashMap::new(),
            no_region: 0,
            known: HashSet::new(),
            tracks: HashMap::new(),
            text: String::new(),
            db,
            source,
            guid,
            suffix,
            node,
        };
        rows.no_region = rows.string("")?;
        rows.describe_process()?;
        rows.describe_stacks()?;
        rows.describe_code().map(|()| rows)
    }

    /// Adds a row that belongs to the process, and gives its id.
    fn insert(&self, table: &str, columns: &str, values: &[&dyn ToSql]) -> Result<i64> {
        let (Self { suffix, node, .. }, pid, marks) = (self, self.source.pid, ", ?".repeat(values.len()));
        // A damaged capture may define an id twice.
        let sql =
            format!("REPLACE INTO rocpd_{table}{suffix} (nid, pid, {columns}) VALUES ({node}, {pid}{marks})");
        self.db.prepare_cached(&sql)?.insert(values)
    }

    fn describe_process(&self) -> Result<()> {
        let (source, identity) = (self.source, &self.source.process.identity);
        self.db.execute(
            &format!(
                "INSERT INTO rocpd_info_node{} (id, hash, machine_id, system_name, hostname)
                 VALUES (?1, ?1, ?2, 'Linux', ?2)",
                self.suffix
            ),
            params![self.node, identity.host],
        )?;
        let (start, end) = (int(source.start_ns()), int(source.end_ns()));
        let extra = json!({
            "rank": identity.rank, "clock_shift_ns": source.shift_ns, "boot_id": source.boot_id(),
            "clock_shift_error_ns": source.shift_error_ns, "recorder_version": identity.recorder,
        })
        .to_string();
        self.insert(
            "info_process",
            "id, ppid, init, fini, start, end, command, extdata",
            params![source.pid, identity.parent, start, end, start, end, source.command().join(" "), extra],
        )?;
        for (it, at) in source.process.agents().iter().zip(0..) {
            let label = source.agent_label(AgentId(at)).unwrap_or_else(|| it.product_name.as_str().into());
            self.insert(
                "info_agent",
                "id, type, absolute_index, logical_index, type_index, name, model_name, vendor_name, \
                 product_name, user_name, extdata",
                params![
                    it.node,
                    agent_type(it.kind),
                    it.node,
                    it.logical_node,
                    it.index,
                    it.name,
                    it.model_name,
                    it.vendor_name,
                    it.product_name,
                    label,
                    tables::agent(it).to_string()
                ],
            )?;
        }
        Ok(())
    }

    fn describe_code(&self) -> Result<()> {
        let process = self.source.process;
        for it in process.code_objects() {
            let agent =
                process.agents().iter().find(|agent| agent.handle == it.agent_handle).map(|it| it.node);
            let storage = if tables::is_in_file(it) { "FILE" } else { "MEMORY" };
            let (uri, base, size) = (names::text(&it.uri), int(it.load_base), int(it.load_size));
            self.insert(
                "info_code_object",
                "id, agent_id, uri, load_base, load_size, load_delta, storage_type",
                params![int(it.id), agent, uri, base, size, it.load_delta, storage],
            )?;
        }
        let objects: HashSet<_> = process.code_objects().iter().map(|it| it.id).collect();
        for (it, at) in process.kernels().iter().zip(0..) {
            let extra = json!({
                "demangled_kernel_name": names::kernel(&it.name, KernelNames::Demangled),
                "truncated_kernel_name": names::kernel(&it.name, KernelNames::Truncated),
            });
            self.insert(
                "info_kernel_symbol",
                "id, code_object_id, kernel_name, display_name, kernel_object, kernarg_segment_size, \
                 kernarg_segment_alignment, group_segment_size, private_segment_size, sgpr_count, \
                 arch_vgpr_count, accum_vgpr_count, extdata",
                params![
                    int(it.id),
                    objects.get(&it.code_object).copied().map(int),
                    names::text(&it.name),
                    self.source.spell(Name::Kernel(KernelId(at))),
                    int(it.object),
                    it.kernarg_segment_bytes,
                    it.kernarg_alignment,
                    it.group_segment_bytes,
                    it.private_segment_bytes,
                    it.sgprs,
                    it.vgprs,
                    it.accum_vgprs,
                    extra.to_string()
                ],
            )?;
        }
        Ok(())
    }

    fn describe_stacks(&self) -> Result<()> {
        let mut insert =
            self.db.prepare_cached("INSERT INTO wavetap_stack_frames VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        Stacks::new(self.source.process).rows().try_for_each(|(stack, depth, it)| {
            let (pid, line, address) = (self.source.pid, it.line_number(), int(it.address));
            insert
                .execute((self.guid, pid, stack, depth, &it.function, it.file(), line, &it.module, address))
                .map(drop)
        })
    }

    fn string(&self, text: &str) -> Result<i64> {
        let sql = format!(
            "INSERT INTO rocpd_string{} (string) VALUES (?) ON CONFLICT DO UPDATE SET id = id RETURNING id",
            self.suffix
        );
        self.db.prepare_cached(&sql)?.query_row([text], |row| row.get(0))
    }

    fn name(&mut self, name: Name) -> Result<i64> {
        if let Some(&id) = self.names.get(&name) {
            return Ok(id);
        }
        if self.names.len() == MOST_REMEMBERED {
            self.names.clear();
        }
        let id = self.string(&self.source.spell(name))?;
        self.names.insert(name, id);
        Ok(id)
    }

    fn category(&mut self, kind: &Kind) -> Result<i64> {
        if !self.categories.contains_key(&kind.number) {
            self.categories.insert(kind.number, self.string(kind.name)?);
        }
        Ok(self.categories[&kind.number])
    }

    /// Gives a thread, a queue or a stream its row at its first use.
    fn require(&mut self, info: Info, id: u64) -> Result<()> {
        if !self.known.insert((info, id)) {
            return Ok(());
        }
        let source = self.source;
        let (table, name) = match info {
            Info::Thread => {
                let (parent, name) = (source.process.identity.parent, source.thread_name(id as u32));
                return self
                    .insert("info_thread", "id, ppid, tid, name", params![id, parent, id, name])
                    .map(drop);
            }
            Info::Queue => ("info_queue", format!("Queue {id}")),
            Info::Stream => match source.label(Named::Stream, id) {
                Some(label) => ("info_stream", label.into_owned()),
                None if id == 0 => ("info_stream", "Default Stream".to_owned()),
                None => ("info_stream", format!("Stream {id}")),
            },
        };
        self.insert(table, "id, name", params![int(id), name]).map(drop)
    }

    fn add_incomplete(&self, event: &Event, kind: &Kind) -> Result<()> {
        let (source, (thread, correlation)) = (self.source, source::thread_and_correlation(event));
        let sql = "INSERT INTO wavetap_incomplete VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = params![
            self.guid,
            source.pid,
            thread,
            kind.name,
            source.name(event),
            kinds::state(event),
            int(correlation),
            int(event.start_ns()),
            source.agent_of(event).map(|id| source.process.agent(id).node),
            source::queue_of(event).map(int),
            source::stream_of(event)
        ];
        self.db.prepare_cached(sql)?.execute(values).map(drop)
    }

    pub fn add(&mut self, event: &Event, kind: &Kind) -> Result<()> {
        if let Some(stack) = source::stack_of(event) {
            let values = (self.guid, self.source.pid, int(source::thread_and_correlation(event).1), stack);
            self.db.prepare_cached("INSERT INTO wavetap_call_stacks VALUES (?, ?, ?, ?)")?.execute(values)?;
        }
        let Some(end) = event.end_ns().map(int) else { return self.add_incomplete(event, kind) };
        let (source, start) = (self.source, int(event.start_ns()));
        let (thread, correlation) = source::thread_and_correlation(event);
        let (stream, queue) = (source::stream_of(event), source::queue_of(event));
        self.require(Info::Thread, thread.into())?;
        stream.map(|id| self.require(Info::Stream, id.into())).transpose()?;
        queue.map(|id| self.require(Info::Queue, id)).transpose()?;

        let category = self.category(kind)?;
        let ancestor = if let Event::Call(call) = event { int(call.ancestor) } else { 0 };
        let message =
            matches!(event, Event::Marker(_)).then(|| json!({ "message": source.name(event) }).to_string());
        let id =
            self.event.insert((category, int(correlation), ancestor, message.as_deref().unwrap_or("{}")))?;

        let range = source::gpu_work(event).and_then(|(origin, _)| origin.range);
        let region = range.map_or(Ok(self.no_region), |range| self.name(Name::Text(range.text)))?;
        self.text.clear();
        if let Some(error_ns) = source::error_ns(event) {
            let _ = write!(self.text, r#"{{"error_ns":{error_ns}}}"#);
        }
        let node = |id: AgentId| source.process.agent(id).node;
        match event {
            Event::Marker(it) if it.kind == MarkerKind::Mark => {
                self.add_sample(thread, category, start, id)?
            }
            Event::Call(_) | Event::Marker(_) => {
                let name = self.name(source.name_of(event))?;
                self.region.execute((thread, start, end, name, id))?;
            }
            Event::Dispatch(it) => {
                let ([wx, wy, wz], [gx, gy, gz]) = (it.workgroup, it.grid);
                let (agent, kernel) = (node(it.agent), int(source.process.kernel(it.kernel).id));
                let (private, group) = (it.private_segment_bytes, it.group_segment_bytes);
                let (number, queue, extra) = (int(it.id), int(it.queue), &self.text);
                self.dispatch.execute(params![
                    thread, agent, kernel, number, queue, stream, start, end, private, group, wx, wy, wz, gx,
                    gy, gz, region, id, extra
                ])?;
            }
            Event::Copy(it) => {
                let (name, to, from) =
                    (self.name(source.name_of(event))?, node(it.destination), node(it.source));
                self.insert(
                    "memory_copy",
                    "tid, start, end, name_id, dst_agent_id, src_agent_id, size, stream_id, region_name_id, \
                     event_id, extdata",
                    params![thread, start, end, name, to, from, int(it.bytes), stream, region, id, self.text],
                )?;
            }
            Event::Allocation(it) => {
                let (action, level) = match it.action {
                    AllocationAction::Allocate => (Some("ALLOC"), "REAL"),
                    AllocationAction::Free => (Some("FREE"), "REAL"),
                    AllocationAction::AllocateVirtual => (Some("ALLOC"), "VIRTUAL"),
                    AllocationAction::FreeVirtual => (Some("FREE"), "VIRTUAL"),
                    AllocationAction::Unknown => (None, "REAL"),
                };
                let (agent, address, bytes) = (it.agent.map(node), int(it.address), int(it.bytes));
                self.insert(
                    "memory_allocate",
                    "tid, agent_id, type, level, start, end, address, size, event_id",
                    params![thread, agent, action, level, start, end, address, bytes, id],
                )?;
            }
            Event::Scratch(it) => {
                let action = match it.action {
                    ScratchAction::Allocate => Some("ALLOC"),
                    ScratchAction::Free => Some("FREE"),
                    ScratchAction::Reclaim => Some("RECLAIM"),
                    ScratchAction::Unknown => None,
                };
                let (agent, extra) = (node(it.agent), json!({ "flags": it.flags }).to_string());
                self.insert(
                    "memory_allocate",
                    "tid, agent_id, type, level, start, end, size, queue_id, event_id, extdata",
                    params![
                        thread,
                        agent,
                        action,
                        "SCRATCH",
                        start,
                        end,
                        int(it.bytes),
                        int(it.queue),
                        id,
                        extra
                    ],
                )?;
            }
        }
        Ok(())
    }

    fn add_sample(&mut self, thread: u32, category: i64, time: i64, event: i64) -> Result<()> {
        if !self.tracks.contains_key(&thread) {
            self.tracks.insert(thread, self.insert("track", "tid, name_id", params![thread, category])?);
        }
        let sql = format!(
            "INSERT INTO rocpd_sample{} (track_id, timestamp, event_id) VALUES (?, ?, ?)",
            self.suffix
        );
        self.db.prepare_cached(&sql)?.execute((self.tracks[&thread], time, event)).map(drop)
    }
}
