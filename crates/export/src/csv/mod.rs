//! CSV files with rocprofv3's names and columns. What those have no column for is in files beside them.

mod sheet;
mod tables;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use wavetap_trace::{AgentId, Event};

use self::sheet::{Sheet, row};
use self::tables::Table;
use crate::error::Result;
use crate::files::Files;
use crate::kinds::{self, Kind};
use crate::source::{self, Job, Source, agent_type};
use crate::statistics::{Statistic, Tally};
use crate::{Output, Stacks};

pub fn write(job: &Job, output: &Output, files: &mut Files) -> Result {
    let mut sheets = Sheets { output, files, open: BTreeMap::new() };
    let mut tally = Tally::default();
    let mut nodes = Vec::new();
    for &index in &output.processes {
        let source = job.source(index)?;
        let agents = source.agent_names();
        describe(&mut sheets, &source, &agents, &mut nodes)?;
        source.each(|event, kind| {
            if job.options.stats {
                tally.add(&source, event, kind.group);
            }
            if let Some(stack) = source::stack_of(event) {
                row!(sheets.get(Table::CallStacks)?; source.pid, source::thread_and_correlation(event).1, stack)?;
            }
            match event.end_ns() {
                Some(end) => complete(&mut sheets, &source, &agents, event, kind, end),
                None => incomplete(sheets.get(Table::Incomplete)?, &source, &agents, event, kind),
            }
        })?;
        tally.close(&source);
    }
    for note in &job.notes {
        row!(sheets.get(Table::Notes)?; None::<u32>, note.kind, note.count, &*note.description)?;
    }

    let domains = tally.finish();
    let all_ns = domains.iter().map(|(_, domain)| domain.total.total_ns as f64).sum();
    for (group, domain) in &domains {
        statistic(sheets.get(Table::DomainStats)?, &domain.total, all_ns)?;
        for row in &domain.rows {
            statistic(sheets.get(Table::Stats(*group))?, row, domain.total.total_ns as f64)?;
        }
    }
    sheets.finish()
}

/// The files of one output. Each is made when it gets its first row.
struct Sheets<'a> {
    output: &'a Output,
    files: &'a mut Files,
    open: BTreeMap<Table, Sheet>,
}

impl Sheets<'_> {
    fn get(&mut self, table: Table) -> Result<&mut Sheet> {
        Ok(match self.open.entry(table) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let file = self.files.create(self.output.path(&table.file_name()))?;
                entry.insert(Sheet::new(file, table.header())?)
            }
        })
    }

    fn finish(self) -> Result {
        for table in Table::all().filter(|table| !self.open.contains_key(table)) {
            self.files.supersede(self.output.path(&table.file_name()));
        }
        self.open.into_values().try_for_each(Sheet::finish)
    }
}

/// `nodes` are those that already have their row in `agent_info`.
fn describe(
    sheets: &mut Sheets,
    source: &Source,
    names: &[String],
    nodes: &mut Vec<(String, u32)>,
) -> Result {
    let (identity, pid) = (&source.process.identity, source.pid);
    row!(sheets.get(Table::Processes)?;
        pid, identity.parent, &*identity.host, identity.rank, &*source.command().join(" "),
        source.start_ns(), source.end_ns(), source.shift_ns, source.shift_error_ns,
        source.boot_id().as_deref(), &*identity.recorder)?;
    for (stack, depth, it) in Stacks::new(source.process).rows() {
        row!(sheets.get(Table::StackFrames)?;
            pid, stack, depth, it.function.as_deref(), it.file(), it.line_number(), it.module.as_deref(),
            &*format!("{:#x}", it.address))?;
    }
    for note in source.notes() {
        row!(sheets.get(Table::Notes)?; pid, note.kind, note.count, &*note.description)?;
    }
    let mut agents: Vec<_> = source.process.agents().iter().zip(names).collect();
    agents.sort_by_key(|(agent, _)| agent.node);
    for (agent, name) in agents {
        row!(sheets.get(Table::Devices)?; pid, name.as_str(), agent.node, agent.hip_device)?;
        let node = (identity.host.clone(), agent.node);
        if nodes.contains(&node) {
            continue;
        }
        nodes.push(node);
        let sheet = sheets.get(Table::Agents)?;
        for column in Table::Agents.header().split(',') {
            match column {
                "Node_Id" => sheet.field(agent.node),
                "Logical_Node_Id" => sheet.field(agent.logical_node),
                "Agent_Type" => sheet.field(agent_type(agent.kind)),
                "Name" => sheet.field(&*agent.name),
                "Vendor_Name" => sheet.field(&*agent.vendor_name),
                "Product_Name" => sheet.field(&*agent.product_name),
                "Model_Name" => sheet.field(&*agent.model_name),
                _ => sheet.field(agent.property(&column.to_lowercase())),
            }
        }
        sheet.end_row()?;
    }
    Ok(())
}

fn complete(
    sheets: &mut Sheets,
    source: &Source,
    agents: &[String],
    event: &Event,
    kind: &Kind,
    end: u64,
) -> Result {
    const LDS_BLOCK: u64 = 512;
    let agent = |id: AgentId| agents[id.index()].as_str();
    let (name, start) = (&*source.name(event), event.start_ns());
    let (thread, correlation) = source::thread_and_correlation(event);
    let sheet = sheets.get(Table::Trace(kind.group))?;
    let mut dispatch_id = None;
    match event {
        Event::Call(_) | Event::Marker(_) => {
            row!(sheet; kind.name, name, source.pid, thread, correlation, start, end)
        }
        Event::Dispatch(it) => {
            let (kernel, [wx, wy, wz], [gx, gy, gz]) =
                (source.process.kernel(it.kernel), it.workgroup, it.grid);
            let lds = u64::from(kernel.group_segment_bytes).next_multiple_of(LDS_BLOCK);
            dispatch_id = Some(it.id);
            row!(sheet;
                kind.name, agent(it.agent), it.queue, it.origin.stream, thread, it.id, kernel.id, name,
                correlation, start, end, lds, it.private_segment_bytes, kernel.vgprs, kernel.accum_vgprs,
                kernel.sgprs, wx, wy, wz, gx, gy, gz)
        }
        Event::Copy(it) => row!(sheet;
            kind.name, name, it.origin.stream, agent(it.source), agent(it.destination), correlation, start, end),
        Event::Allocation(it) => row!(sheet;
            kind.name, name, it.agent.map_or("", agent), it.bytes, &*format!("{:#018x}", it.address),
            correlation, start, end),
        Event::Scratch(it) => {
            row!(sheet; kind.name, name, agent(it.agent), it.queue, thread, it.flags, start, end, it.bytes)
        }
    }?;
    let Some(error_ns) = source::error_ns(event) else { return Ok(()) };
    row!(sheets.get(Table::ErrorBounds)?; kind.name, source.pid, dispatch_id, correlation, start, error_ns)
}

fn incomplete(sheet: &mut Sheet, source: &Source, agents: &[String], event: &Event, kind: &Kind) -> Result {
    let (thread, correlation) = source::thread_and_correlation(event);
    let agent = source.agent_of(event).map(|id| agents[id.index()].as_str());
    row!(sheet;
        kind.name, &*source.name(event), kinds::state(event), source.pid, thread, correlation, agent,
        source::queue_of(event), source::stream_of(event), event.start_ns())
}

fn statistic(sheet: &mut Sheet, it: &Statistic, all_ns: f64) -> Result {
    let percentage = 100.0 * it.total_ns as f64 / all_ns.max(1.0);
    row!(sheet; &*it.name, it.calls, it.total_ns, it.mean_ns(), percentage, it.min_ns, it.max_ns, it.deviation_ns())
}
