//! Runs a program under loggers, and reads what they wrote down.

use std::path::PathBuf;

use wavetap_tests::{Program, Run, Runtime, code_object};

pub use crate::tracer::trace::{Event, Trace};

pub const HSA_KINDS: [&str; 4] =
    ["HSA_CORE_API", "HSA_AMD_EXT_API", "HSA_IMAGE_EXT_API", "HSA_FINALIZE_EXT_API"];

/// A scenario of the HSA program `programs/api/<program>.c`.
pub fn hsa(runtime: Runtime, program: &str, scenario: &str) -> Run {
    let program = Program::new(format!("api/{program}.c")).build(runtime);
    Run::new(program).arg(scenario).arg(code_object("tracer/kernels.cl"))
}

pub fn logger_source(name: &str) -> Program {
    Program::new("api/logger.c").flag(format!("-DTOOL=\"{name}\""))
}

pub fn logger(name: &str) -> PathBuf {
    logger_source(name).link_sdk().library_named(&format!("lib{name}.so"))
}

pub fn with_logger(run: Run, name: &str, options: &str) -> Run {
    run.preload(logger(name)).env(&format!("{name}_OPTIONS"), options)
}

/// The options that ask for the callbacks and the records of these kinds.
pub fn both(kinds: &[&str]) -> String {
    kinds.iter().map(|kind| format!("callbacks:{kind} records:{kind}")).collect::<Vec<_>>().join(" ")
}

/// Runs `run` untraced and under the logger `first`, and requires the same output and no report.
#[track_caller]
pub fn logged(run: Run, options: &str) -> Trace {
    let trace = Trace::compare(run, |run| with_logger(run, "first", options));
    assert_eq!(trace.traced.reports(), [""; 0]);
    trace.event("finalize");
    trace
}

/// What one tool was told. The callbacks are those between the program's "begin" and "end", if it has them.
pub struct Told<'a> {
    pub callbacks: Vec<&'a Event>,
    pub records: Vec<&'a Event>,
}

/// An operation's two callbacks and its record.
#[derive(Clone, Copy, Debug)]
pub struct Span<'a> {
    pub enter: &'a Event,
    pub exit: &'a Event,
    pub record: &'a Event,
}

impl<'a> Told<'a> {
    pub fn new(trace: &'a Trace, tool: &str) -> Self {
        let place = |name, otherwise| trace.events(name).first().map_or(otherwise, |event| event.at);
        let window = place("begin", 0)..place("end", usize::MAX);
        let of_tool = |name| trace.events(name).into_iter().filter(|event| event.is("tool", tool));
        Self {
            callbacks: of_tool("callback").filter(|event| window.contains(&event.at)).collect(),
            records: of_tool("record").collect(),
        }
    }

    pub fn records_of(&self, kind: &str) -> Vec<&'a Event> {
        self.records.iter().copied().filter(|record| record.is("kind", kind)).collect()
    }

    /// Each entry of these kinds, with its one exit and its one record, which must agree with it.
    #[track_caller]
    pub fn spans(&self, kinds: &[&str]) -> Vec<Span<'a>> {
        let callbacks = self.callbacks.iter().copied().filter(|event| kinds.contains(&event.text("kind")));
        let (enters, exits): (Vec<_>, Vec<_>) = callbacks.partition(|event| event.is("phase", "enter"));
        assert_eq!(enters.len(), exits.len(), "entries {enters:?}\nexits {exits:?}");
        let span = |enter: &'a Event| {
            let (exit, record) = (counterpart(enter, &exits), counterpart(enter, &self.records));
            let word = enter.number("id") << 8 | u64::from(enter.text("tool").as_bytes()[0]);
            assert_eq!((enter.number("slot"), exit.number("slot")), (0, word), "{exit:?}");
            assert!(enter.at < exit.at && exit.is("phase", "exit"), "{exit:?}");
            assert_same(&["op", "thread"], enter, exit);
            assert_same(&["op", "thread", "external"], exit, record);
            assert_eq!(enter.text("thread"), enter.text("tid"));
            Span { enter, exit, record }
        };
        enters.into_iter().map(span).collect()
    }

    /// The spans of calls. Each ends on its own thread, and its record's times lie between its callbacks.
    #[track_caller]
    pub fn calls(&self, kinds: &[&str]) -> Vec<Span<'a>> {
        let spans = self.spans(kinds);
        for span @ Span { enter, exit, record } in &spans {
            assert_same(&["tid", "ancestor"], enter, exit);
            assert_same(&["ancestor"], enter, record);
            let times =
                [enter.number("ended"), record.number("start"), record.number("end"), exit.number("began")];
            assert!(times.is_sorted(), "{span:?}");
        }
        spans
    }
}

#[track_caller]
fn counterpart<'a>(event: &Event, among: &[&'a Event]) -> &'a Event {
    let is_same = |other: &&&Event| ["kind", "id"].iter().all(|key| other.is(key, event.text(key)));
    let found: Vec<_> = among.iter().filter(is_same).collect();
    assert_eq!(found.len(), 1, "for {event:?}: {found:?}");
    found[0]
}

#[track_caller]
pub fn assert_same(keys: &[&str], one: &Event, other: &Event) {
    for key in keys {
        assert_eq!(one.text(key), other.text(key), "{key} of\n{one:?}\n{other:?}");
    }
}

/// Requires that the outermost of `calls` are just those that the program noted, with their results.
#[track_caller]
pub fn assert_are_the_programs(trace: &Trace, calls: &[Span]) {
    let outermost = calls.iter().filter(|call| call.enter.is("ancestor", "0")).map(|call| call.exit);
    let outline = |event: &Event| format!("{} = {}", event.text("op"), event.text("result"));
    let made: Vec<_> = trace.events("called").into_iter().map(outline).collect();
    assert!(!made.is_empty());
    assert_eq!(outermost.map(outline).collect::<Vec<_>>(), made);
}

#[track_caller]
pub fn first_call<'a>(calls: &[Span<'a>], name: &str) -> Span<'a> {
    *calls.iter().find(|call| call.enter.is("op", name)).unwrap_or_else(|| panic!("no call of {name}"))
}

/// An argument, as `type|name|text|indirections|dereferences`.
#[track_caller]
pub fn argument(event: &Event, number: u32) -> String {
    event.text(&number.to_string()).replace('~', " ")
}

pub fn texts<'a>(events: impl IntoIterator<Item = &'a Event>, key: &str) -> Vec<&'a str> {
    events.into_iter().map(|event| event.text(key)).collect()
}
