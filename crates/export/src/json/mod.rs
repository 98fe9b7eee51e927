//! JSON as rocprofv3 lays it out. Records arrive in order of time and are listed by kind, so each array
//! is gathered in a file of its own and then joined to the rest.

mod records;
pub mod tables;

use std::collections::BTreeSet;
use std::fmt::Display;

use serde_json::{Value, json};
use wavetap_trace::Event;

use crate::error::Result;
use crate::files::{Buffered, Files};
use crate::kinds::Group;
use crate::source::{Job, Name, Source};
use crate::statistics::Tally;
use crate::{Output, Stacks};

pub fn write(job: &Job, output: &Output, files: &mut Files) -> Result {
    let mut out = Text(files.create(output.path("results.json"))?);
    out.put(r#"{"rocprofiler-sdk-tool":"#)?;
    out.array(&output.processes, |out, &index| process(out, job, &job.source(index)?))?;
    out.put("}\n")?;
    out.0.drain()
}

struct Text(Buffered);

impl Text {
    fn put(&mut self, text: impl Display) -> Result {
        self.0.bytes.extend_from_slice(text.to_string().as_bytes());
        self.0.drain_if_full()
    }

    fn array<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut put: impl FnMut(&mut Self, T) -> Result,
    ) -> Result {
        self.put('[')?;
        for (at, item) in items.into_iter().enumerate() {
            self.put(if at == 0 { "" } else { ",\n" })?;
            put(self, item)?;
        }
        self.put(']')
    }

    fn gathered(&mut self, key: &str, array: Gathered) -> Result {
        self.put(format_args!("\n\"{key}\":["))?;
        array.0.map_or(Ok(()), |spool| self.0.append(spool))?;
        self.put(']')
    }
}

/// The elements of an array, if it has any.
#[derive(Default)]
struct Gathered(Option<Buffered>);

impl Gathered {
    fn add(&mut self, beside: &Text, put: impl FnOnce(&mut Vec<u8>)) -> Result {
        let spool = match &mut self.0 {
            Some(spool) => {
                spool.bytes.extend_from_slice(b",\n");
                spool
            }
            None => self.0.insert(beside.0.spool()?),
        };
        put(&mut spool.bytes);
        spool.drain_if_full()
    }
}

fn process(out: &mut Text, job: &Job, source: &Source) -> Result {
    let mut groups = Group::ALL.map(|_| Gathered::default());
    let (mut messages, mut incomplete) = (Gathered::default(), Gathered::default());
    let (mut tally, mut new_names) = (Tally::default(), BTreeSet::new());
    source.each(|event, kind| {
        let mut new_name = None;
        match (event, source.name_of(event)) {
            (Event::Marker(it), name) => {
                messages.add(out, |out| records::entry(out, it.correlation, &source.spell(name)))?;
            }
            (_, Name::Text(text)) => new_name = Some(text),
            _ => {}
        }
        new_names.extend(new_name);
        if job.options.stats {
            tally.add(source, event, kind.group);
        }
        let array = if event.end_ns().is_some() { &mut groups[kind.group as usize] } else { &mut incomplete };
        array.add(out, |out| records::put(out, source, event, kind, new_name))
    })?;
    tally.close(source);

    metadata(out, job, source, incomplete)?;
    out.put(",\n\"agents\":")?;
    out.array(source.process.agents().iter().map(tables::agent), Text::put)?;
    out.put(format_args!(
        r#","counters":[],"strings":{{"callback_records":{},"buffer_records":{},"#,
        tables::callback_kinds(),
        tables::buffer_kinds(source)
    ))?;
    out.gathered("marker_api", messages)?;
    out.put(r#","correlation_id":{"external":"#)?;
    out.array(new_names, |out, text| {
        records::entry(&mut out.0.bytes, records::external_id(text), &source.spell(Name::Text(text)));
        Ok(())
    })?;
    out.put(r#"},"counters":{"dimension_ids":[]},"pc_sample_instructions":[],"pc_sample_comments":[],"#)?;
    out.put(r#""att_filenames":[],"code_object_snapshot_filenames":[]},"code_objects":"#)?;
    out.array(tables::code_objects(source), Text::put)?;
    out.put(",\n\"kernel_symbols\":")?;
    out.array(tables::kernel_symbols(source), Text::put)?;
    out.put(r#","host_functions":[],"summary":"#)?;
    out.array(tally.finish(), |out, (_, it)| {
        let total = tables::statistic(&it.total);
        out.put(format_args!(r#"{{"domain":"{}","stats":{{{total},"operations":"#, it.domain))?;
        out.array(&it.rows, |out, row| {
            out.put(format_args!(r#"{{"key":{},"value":{{{}}}}}"#, json!(row.name), tables::statistic(row)))
        })?;
        out.put("}}")
    })?;
    out.put(r#","callback_records":{"counter_collection":[]},"buffer_records":{"#)?;
    for (group, array) in Group::ALL.into_iter().zip(groups) {
        if group != Group::Unknown || array.0.is_some() {
            out.gathered(&group.name().to_lowercase(), array)?;
            out.put(',')?;
        }
    }
    out.put(r#""pc_sample_host_trap":[],"pc_sample_stochastic":[]}}"#)
}

/// Opens the process's object, and writes its first member.
fn metadata(out: &mut Text, job: &Job, source: &Source, incomplete: Gathered) -> Result {
    let identity = &source.process.identity;
    let config = json!({ "stats": job.options.stats, "kernel_rename": job.options.rename_kernels });
    let notes: Value = source.notes().iter().chain(&job.notes).map(tables::note).collect();
    out.put(format_args!(
        r#"{{"metadata":{{"node":{},"pid":{},"init_time":{},"fini_time":{},"command":{},"config":{config},"#,
        json!({ "hostname": identity.host }),
        source.pid,
        source.start_ns(),
        source.end_ns(),
        json!(source.command()),
    ))?;
    out.put(format_args!(
        r#""wavetap":{{"ppid":{},"rank":{},"clock_shift_ns":{},"clock_shift_error_ns":{},"boot_id":{},"recorder_version":{},"notes":{notes},"#,
        identity.parent,
        json!(identity.rank),
        source.shift_ns,
        json!(source.shift_error_ns),
        json!(source.boot_id()),
        json!(identity.recorder),
    ))?;
    out.put(r#""stack_frames":"#)?;
    out.array(Stacks::new(source.process).rows(), |out, (stack, depth, it)| {
        out.put(json!({
            "call_stack_id": stack, "depth": depth, "function": it.function, "file": it.file(),
            "line": it.line_number(), "module": it.module, "address": it.address,
        }))
    })?;
    out.put(',')?;
    out.gathered("incomplete", incomplete)?;
    out.put("}}")
}
