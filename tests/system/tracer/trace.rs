//! Runs the programs in `programs/tracer` under the recorder, and reads what they wrote down.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::PathBuf;

use wavetap_tests::{Device, Kind, Outcome, Program, Run, Runtime, TruthRow, code_object};

/// The kernels of the test programs, as opposed to the runtimes' own.
const KERNELS: [&str; 4] = [PLAIN, MARKED, STUCK, TOGETHER];
pub const PLAIN: &str = "plain.kd";
pub const MARKED: &str = "marked.kd";
pub const STUCK: &str = "stuck.kd";
pub const TOGETHER: &str = "together.kd";

pub fn kernel_name(number: u64) -> &'static str {
    KERNELS[number as usize % KERNELS.len()]
}

/// A scenario of the HSA program `programs/tracer/<program>.c`.
pub fn hsa(runtime: Runtime, program: &str, scenario: &str) -> Run {
    let program = Program::new(format!("tracer/{program}.c")).build(runtime);
    Run::new(program).arg(scenario).arg(code_object("tracer/kernels.cl"))
}

pub fn hip(runtime: Runtime, scenario: &str) -> Run {
    Run::new(Program::new("tracer/streams.hip").build(runtime)).arg(scenario)
}

/// An instance of the recorder, to be built.
pub fn tool_source(name: &str) -> Program {
    Program::new("tracer/recorder.c").flag(format!("-DTOOL=\"{name}\"")).link_sdk()
}

pub fn tool(name: &str) -> PathBuf {
    tool_source(name).library_named(&format!("lib{name}.so"))
}

/// Runs `run` with the recorder preloaded, and requires that nothing was lost or reported.
#[track_caller]
pub fn trace(run: Run, options: &str) -> Trace {
    let trace = trace_with_losses(run, options);
    trace.assert_losses(&[]);
    trace
}

#[track_caller]
pub fn trace_with_losses(run: Run, options: &str) -> Trace {
    Trace::compare(run, |run| run.preload(tool("recorder")).env("recorder_OPTIONS", options))
}

/// One line of `events.log`.
#[derive(Debug)]
pub struct Event {
    /// Its place in the log.
    pub at: usize,
    pub name: String,
    fields: BTreeMap<String, String>,
}

impl Event {
    pub fn read_all(outcome: &Outcome) -> Vec<Self> {
        let event = |(at, line): (usize, &str)| {
            let mut words = line.split(' ');
            let name = words.next().unwrap().to_owned();
            let pairs = words.filter_map(|word| word.split_once('='));
            Self { at, name, fields: pairs.map(|(key, value)| (key.into(), value.into())).collect() }
        };
        let log = fs::read_to_string(outcome.dir().join("events.log")).unwrap_or_default();
        log.lines().enumerate().map(event).collect()
    }

    #[track_caller]
    pub fn text(&self, key: &str) -> &str {
        self.fields.get(key).unwrap_or_else(|| panic!("no {key} in {self:?}"))
    }

    #[track_caller]
    pub fn number(&self, key: &str) -> u64 {
        self.text(key).parse().unwrap()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(String::as_str)
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.fields.get(key).is_some_and(|found| found == value)
    }
}

/// A dispatch record, with its kernel's name and its GPU's number looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub id: u64,
    pub kernel_id: u64,
    pub name: String,
    pub gpu: u64,
    pub queue: u64,
    pub thread: u64,
    pub internal: u64,
    pub external: u64,
    pub start: u64,
    pub end: u64,
    /// The grid size, by which the programs number their launches.
    pub tag: u64,
    pub workgroup: u64,
    pub group_memory: u64,
}

/// A traced run and its untraced twin.
pub struct Trace {
    pub traced: Outcome,
    pub untraced: Outcome,
    pub events: Vec<Event>,
}

impl Trace {
    /// Makes `run` as it is, and as `add_tools` changes it.
    #[track_caller]
    pub fn compare(run: Run, add_tools: impl FnOnce(Run) -> Run) -> Self {
        let untraced = run.finish();
        // The programs' own checks exit with 99.
        assert!(
            untraced.status.code().is_some_and(|code| code < 99),
            "untraced: {}\n{untraced}",
            untraced.status
        );
        let traced = add_tools(run).finish();
        assert_eq!(traced.status, untraced.status, "\n{traced}");
        assert_eq!(traced.stdout, untraced.stdout, "\n{traced}");
        Self { events: Event::read_all(&traced), traced, untraced }
    }

    pub fn events(&self, name: &str) -> Vec<&Event> {
        self.events.iter().filter(|event| event.name == name).collect()
    }

    /// The one event of that name.
    #[track_caller]
    pub fn event(&self, name: &str) -> &Event {
        let events = self.events(name);
        assert_eq!(events.len(), 1, "{name} events: {events:?}\n{}", self.traced);
        events[0]
    }

    /// One field of every event of that name.
    pub fn numbers(&self, name: &str, key: &str) -> Vec<u64> {
        self.events(name).iter().map(|event| event.number(key)).collect()
    }

    /// Requires these losses and no others, and a report on stderr exactly if there are any.
    #[track_caller]
    pub fn assert_losses(&self, expected: &[(&str, u64)]) {
        let losses =
            *self.events("losses").last().unwrap_or_else(|| panic!("no finaliser ran\n{}", self.traced));
        for key in ["unfinished", "untimed", "untraced", "untraced_queues", "dropped"] {
            let count = expected.iter().find(|(name, _)| *name == key).map_or(0, |(_, count)| *count);
            assert_eq!(losses.number(key), count, "{key}\n{}", self.traced);
        }
        assert_eq!(self.traced.reports().is_empty(), expected.is_empty(), "\n{}", self.traced);
    }

    /// All that a tool's buffer received, in that order. No dispatch or correlation id comes twice.
    #[track_caller]
    pub fn all_records_of(&self, tool: &str) -> Vec<Record> {
        let of_tool = |name| self.events(name).into_iter().filter(|event| event.is("tool", tool));
        let names: HashMap<_, _> =
            of_tool("symbol").map(|symbol| (symbol.number("id"), symbol.text("name"))).collect();
        let gpus: HashMap<_, _> =
            of_tool("gpu").map(|gpu| (gpu.number("agent"), gpu.number("number"))).collect();
        let bytes = fs::read(self.traced.dir().join(format!("{tool}.records")))
            .unwrap_or_else(|_| panic!("{tool} was never initialised\n{}", self.traced));
        let records: Vec<_> = bytes
            .chunks(12 * 8)
            .map(|row| {
                let field = |at: usize| u64::from_ne_bytes(row[8 * at..8 * at + 8].try_into().unwrap());
                Record {
                    id: field(0),
                    kernel_id: field(1),
                    name: names.get(&field(1)).expect("a kernel id that the tool was told of").to_string(),
                    gpu: *gpus.get(&field(2)).expect("an agent that the tool was told of"),
                    queue: field(3),
                    thread: field(4),
                    internal: field(5),
                    external: field(6),
                    start: field(7),
                    end: field(8),
                    tag: field(9),
                    workgroup: field(10),
                    group_memory: field(11),
                }
            })
            .collect();
        assert_distinct("dispatch id", records.iter().map(|record| record.id));
        assert_distinct("correlation id", records.iter().map(|record| record.internal));
        records
    }

    /// A tool's records of the program's own kernels, by queue and then by tag.
    #[track_caller]
    pub fn records_of(&self, tool: &str) -> Vec<Record> {
        let mut records = self.all_records_of(tool);
        records.retain(|record| KERNELS.contains(&record.name.as_str()));
        records.sort_by_key(|record| (record.queue, record.tag));
        records
    }

    #[track_caller]
    pub fn records(&self) -> Vec<Record> {
        self.records_of("recorder")
    }

    /// Pairs each record with the device's row, requiring one record for each dispatch that ran, with
    /// the right kernel and GPU, on the right queue, and within one clock sample of the true times.
    #[track_caller]
    pub fn check_against_truth(&self) -> Vec<(Record, TruthRow)> {
        let (records, mut queues) = (self.records(), dispatches_by_queue(&self.traced));
        assert_eq!(
            records.len(),
            queues.iter().map(Vec::len).sum::<usize>(),
            "records against dispatches that ran"
        );
        let bound = Device::current().clock_sample_ns();
        let mut pairs = Vec::new();
        for records in records.chunk_by(|a, b| a.queue == b.queue) {
            // The device and the tracer number queues differently.
            let first = &records[0];
            let distance = |rows: &[TruthRow]| {
                let is_alike = u64::from(rows[0].gpu) == first.gpu && rows[0].name == first.name;
                (!is_alike, rows.len() != records.len(), rows[0].start_ns.abs_diff(first.start))
            };
            let nearest =
                (0..queues.len()).min_by_key(|&at| distance(&queues[at])).expect("a queue of the device");
            let rows = queues.swap_remove(nearest);
            assert_eq!(records.len(), rows.len(), "dispatches on queue {}", first.queue);
            for (record, row) in records.iter().zip(rows) {
                assert_eq!((&record.name, record.gpu), (&row.name, row.gpu.into()), "{record:?}\n{row:?}");
                let error = record.start.abs_diff(row.start_ns).max(record.end.abs_diff(row.end_ns));
                assert!(record.start <= record.end && error <= bound, "{error} ns off\n{record:?}\n{row:?}");
                pairs.push((record.clone(), row));
            }
        }
        pairs
    }
}

/// The packets of each queue that ran one of the program's kernels, in queue order.
pub fn packets_by_queue(outcome: &Outcome) -> Vec<Vec<TruthRow>> {
    let mut rows = outcome.truth();
    rows.retain(|row| row.kind != Kind::Copy);
    rows.sort_by_key(|row| (row.gpu, row.queue, row.index));
    let queues = rows.chunk_by(|a, b| (a.gpu, a.queue) == (b.gpu, b.queue));
    queues.filter(|rows| rows.iter().any(is_own_kernel)).map(<[_]>::to_vec).collect()
}

fn dispatches_by_queue(outcome: &Outcome) -> Vec<Vec<TruthRow>> {
    let mut queues = packets_by_queue(outcome);
    queues.iter_mut().for_each(|rows| rows.retain(is_own_kernel));
    queues
}

pub fn is_own_kernel(row: &TruthRow) -> bool {
    row.kind == Kind::Dispatch && KERNELS.contains(&row.name.as_str())
}

/// How many records there are of each kernel, by name.
pub fn counts(records: &[Record]) -> Vec<(&str, usize)> {
    let mut counts = BTreeMap::new();
    records.iter().for_each(|record| *counts.entry(record.name.as_str()).or_default() += 1);
    counts.into_iter().collect()
}

pub fn tags(records: &[Record]) -> Vec<u64> {
    records.iter().map(|record| record.tag).collect()
}

#[track_caller]
pub fn assert_distinct(what: &str, ids: impl IntoIterator<Item = u64>) {
    let mut seen = HashSet::new();
    for id in ids {
        assert!(id != 0 && seen.insert(id), "{what} {id} is zero or comes twice");
    }
}
