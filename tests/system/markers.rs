//! The two roctx libraries, and what tools hear of them.

use std::path::PathBuf;

use wavetap_tests::{Outcome, Program, Run, Runtime, stage};

const NEWER: &str = "librocprofiler-sdk-roctx.so.1";
const OLDER: &str = "libroctx64.so.4";
const CALLS: &str = "MARKER_CORE_API";
const RANGES: &str = "MARKER_CORE_RANGE_API";

/// With both, the first hides the other's functions.
const LINKAGES: [&[&str]; 4] = [&[NEWER], &[OLDER], &[NEWER, OLDER], &[OLDER, NEWER]];

/// A line of `markers/tool.c`.
#[derive(Debug)]
struct Event {
    what: String,
    kind: String,
    /// The operation without `roctx`, and its message if it has one.
    call: String,
    thread: u64,
    id: u64,
    ancestor: u64,
    external: u64,
    start: u64,
    end: u64,
}

struct Heard(Vec<Event>);

impl Heard {
    fn of(outcome: &Outcome) -> Self {
        let parse = |line: &str| {
            let words: Vec<_> = line.split(' ').collect();
            let [thread, id, ancestor, external, start, end] =
                std::array::from_fn(|index| words[3 + index].parse().expect(line));
            let call = format!("{} {}", &words[2]["roctx".len()..], words[9]).trim_end_matches(" -").into();
            Event {
                what: words[0].into(),
                kind: words[1].into(),
                call,
                thread,
                id,
                ancestor,
                external,
                start,
                end,
            }
        };
        Self(outcome.stdout.lines().map(parse).collect())
    }

    fn all(&self, what: &str, kind: &str) -> Vec<&Event> {
        self.0.iter().filter(|event| event.what == what && event.kind == kind).collect()
    }

    fn calls(&self, what: &str, kind: &str) -> Vec<&str> {
        self.all(what, kind).iter().map(|event| event.call.as_str()).collect()
    }

    fn count(&self, what: &str, kind: &str, call: &str) -> usize {
        self.calls(what, kind).iter().filter(|&&each| each == call).count()
    }

    /// The record of the call that is the `nth` to read like this.
    fn record(&self, kind: &str, call: &str, nth: usize) -> &Event {
        let entry =
            self.all("enter", kind).into_iter().filter(|event| event.call == call).nth(nth).expect(call);
        self.all("record", kind).into_iter().find(|record| record.id == entry.id).expect(call)
    }
}

fn tool() -> PathBuf {
    Program::new("markers/tool.c").link_sdk().library()
}

fn sequence(libraries: &[&str], runtime: Runtime) -> Run {
    let link = |program: Program, name: &&str| program.link(stage().lib(name));
    Run::on_host(libraries.iter().fold(Program::new("markers/sequence.c"), link).build(runtime))
}

fn case(name: &str) -> Run {
    let program = Program::new("markers/cases.c").link(stage().lib(NEWER)).build(Runtime::Rocm5_2);
    Run::on_host(program).arg(name).env("OLDER", stage().lib(OLDER)).env("TOOL", tool())
}

fn traced(run: Run) -> Outcome {
    run.env("ROCP_TOOL_LIBRARIES", tool()).succeed()
}

const SEQUENCE: [&str; 13] = [
    "RangePushA outer",
    "RangePushA null",
    "MarkA mark",
    "RangeStartA first",
    "RangeStartA second",
    "RangePop",
    "RangePop",
    "RangeStop",
    "RangePop",
    "RangePop",
    "RangeStop",
    "RangeStop",
    "MarkA null",
];

#[test]
fn with_no_tool_depths_and_ids_are_right_and_the_sdk_stays_out() {
    for libraries in LINKAGES {
        assert_eq!(sequence(libraries, Runtime::Rocm5_2).succeed().stderr, "untraced\n", "{libraries:?}");
    }
    case("names").succeed();
    case("forks").succeed();
}

#[test]
fn a_tool_hears_each_call_once_whichever_library_takes_it() {
    let preloaded = sequence(&[OLDER], Runtime::Rocm5_2).preload(stage().lib(NEWER));
    for run in LINKAGES.map(|libraries| sequence(libraries, Runtime::Rocm5_2)).into_iter().chain([preloaded])
    {
        let outcome = traced(run);
        let heard = Heard::of(&outcome);
        assert_eq!(outcome.stderr, "traced\n");
        assert_eq!(heard.calls("enter", CALLS), SEQUENCE);
        assert_eq!(heard.calls("exit", CALLS), SEQUENCE);
        assert_eq!(heard.all("record", CALLS).len(), SEQUENCE.len());
    }
}

#[test]
fn markers_reach_tools_through_amds_register_library_too() {
    let register = Runtime::Rocm7.lib("librocprofiler-register.so.0");
    let run = sequence(&[OLDER], Runtime::Rocm7).preload(register).preload(tool());
    let outcome = run.succeed();
    assert_eq!(Heard::of(&outcome).calls("enter", CALLS), SEQUENCE);
}

#[test]
fn a_range_is_one_event_between_its_two_calls_with_its_message_at_both_ends() {
    let outcome = traced(sequence(&[NEWER], Runtime::Rocm5_2));
    let heard = Heard::of(&outcome);
    let [outer, inner] = ["ThreadRangeA outer", "ThreadRangeA null"];
    let [first, second] = ["ProcessRangeA first", "ProcessRangeA second"];
    assert_eq!(heard.calls("enter", RANGES), [outer, inner, "MarkA mark", first, second, "MarkA null"]);
    assert_eq!(heard.calls("exit", RANGES), ["MarkA mark", inner, first, outer, second, "MarkA null"]);
    assert_eq!(heard.all("record", RANGES).len(), 6);

    for (range, opener, closer, nth) in [
        (outer, "RangePushA outer", "RangePop", 2),
        (inner, "RangePushA null", "RangePop", 0),
        (first, "RangeStartA first", "RangeStop", 0),
        (second, "RangeStartA second", "RangeStop", 1),
    ] {
        let range = heard.record(RANGES, range, 0);
        let (opener, closer) = (heard.record(CALLS, opener, 0), heard.record(CALLS, closer, nth));
        let before_closer = heard.all("record", CALLS).into_iter().filter(|call| call.id < closer.id);
        let last_inside = before_closer.map(|call| call.end).max().unwrap();
        assert!([opener.end, range.start, range.end, closer.start].is_sorted(), "{range:?}");
        assert!(last_inside <= range.end, "{range:?}");
        assert_eq!((range.thread, range.external), (outcome.pid.into(), range.id + 1000));
    }
    assert_ne!(heard.record(CALLS, "RangeStop", 0).thread, u64::from(outcome.pid));

    let range = |call| heard.record(RANGES, call, 0);
    assert_eq!(range(outer).ancestor, 0);
    assert_eq!(range(inner).ancestor, range(outer).id);
    assert_eq!(heard.record(CALLS, "MarkA mark", 0).ancestor, range(inner).id);
    assert_eq!(heard.record(CALLS, "MarkA null", 0).ancestor, 0);
}

#[test]
fn names_reach_the_tool() {
    let heard = Heard::of(&traced(case("names")));
    let names = ["NameOsThread thread", "NameHsaAgent agent", "NameHipDevice device", "NameHipStream null"];
    assert_eq!(heard.calls("enter", "MARKER_NAME_API"), names);
    assert_eq!(heard.calls("record", RANGES), ["GetThreadId", "GetThreadId"]);
}

#[test]
fn a_pause_never_pairs_a_push_with_the_wrong_pop() {
    let heard = Heard::of(&traced(case("pauses")));
    assert_eq!(heard.calls("enter", "MARKER_CONTROL_API"), ["ProfilerPause", "ProfilerResume"]);
    assert_eq!(
        heard.calls("exit", RANGES),
        ["ThreadRangeA heard-inner", "MarkA in-outer", "ThreadRangeA heard-outer"]
    );

    let heard = Heard::of(&traced(case("pauses").env("TOOL_TAKES_RANGE_RECORDS_ONLY", "1")));
    assert_eq!(heard.calls("record", RANGES), ["ThreadRangeA", "MarkA", "ThreadRangeA"]);
}

#[test]
fn the_tracer_callback_gets_the_older_librarys_calls_and_takes_none_from_tools() {
    let told = "6 0 mark 0\n6 1 older 0\n6 2 null 0\n6 3 start 2\n6 4 null 2\n";
    assert_eq!(case("tracer").succeed().stderr, told);
    let outcome = traced(case("tracer"));
    assert_eq!(outcome.stderr, told);
    assert_eq!(Heard::of(&outcome).all("enter", CALLS).len(), 8);
}

#[test]
fn a_library_that_listens_both_ways_hears_each_call_once() {
    let outcome = case("both_ways").succeed();
    assert_eq!(Heard::of(&outcome).calls("enter", CALLS), ["RangePushA once", "RangePop"]);
    // Only the mark, which comes while its context is stopped.
    assert_eq!(outcome.stderr, "tool's tracer 0\n");
}

#[test]
fn a_late_tool_gets_the_ranges_that_open_after_it() {
    let heard = Heard::of(&case("late").succeed());
    assert_eq!(heard.calls("enter", CALLS), ["RangePushA after", "RangePop", "RangePop"]);
    assert_eq!(heard.calls("exit", RANGES), ["ThreadRangeA after"]);
}

#[test]
fn no_mark_is_lost_while_tools_start_or_as_threads_and_the_process_end() {
    let outcome = traced(case("threads").env("TOOL_STARTS_SLOWLY", "1"));
    let heard = Heard::of(&outcome);
    assert_eq!(heard.count("exit", RANGES, "MarkA racing"), 8);
    assert_eq!(heard.count("exit", RANGES, "ThreadRangeA ending"), 8);
    assert_eq!(heard.count("exit", RANGES, "MarkA at-exit"), 1);
    assert_eq!(heard.all("record", RANGES).len(), 17);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_forked_child_keeps_its_depth_and_adds_nothing_to_its_parents_trace() {
    let heard = Heard::of(&traced(case("forks").env("TOOL_TAKES_RANGE_RECORDS_ONLY", "1")));
    assert_eq!(heard.count("record", RANGES, "ProcessRangeA"), 2000);
    assert_eq!(heard.count("record", RANGES, "ThreadRangeA"), 1);
}

#[test]
fn ranges_that_never_close_are_bounded_and_reported() {
    let outcome = traced(case("never_closed").env("TOOL_TAKES_RANGE_RECORDS_ONLY", "1"));
    assert_eq!(Heard::of(&outcome).calls("record", RANGES), ["ProcessRangeA"]);
    assert!(
        matches!(outcome.reports()[..], [line] if line.starts_with("too many roctx ranges")),
        "{outcome}"
    );
}
