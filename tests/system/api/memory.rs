//! Copies, allocations and scratch memory.

use wavetap_tests::{Device, Kind, Runtime, on_each_runtime};

use super::log::*;

on_each_runtime!(simulated:
    two_tools_get_each_copy_as_the_device_made_it_with_the_id_of_its_call,
    a_program_that_times_its_own_copies_agrees_with_the_trace,
    allocations_and_frees_have_their_agent_address_size_and_call,
    scratch_events_of_the_runtimes_tools_table_become_callbacks_and_records,
);
on_each_runtime!(vgpu_only: each_grant_of_scratch_memory_to_a_real_kernel_is_recorded);

const COPY: &str = "MEMORY_COPY";
const ALLOCATION: &str = "MEMORY_ALLOCATION";
const SCRATCH: &str = "SCRATCH_MEMORY";

/// Such as `gpu1`.
#[track_caller]
fn agent<'a>(trace: &'a Trace, event: &Event, key: &str) -> &'a str {
    let agent = trace.events("agent").into_iter().find(|agent| agent.is("id", event.text(key)));
    agent.unwrap_or_else(|| panic!("{key} is no agent: {event:?}")).text("name")
}

/// Requires times that hold the device's one copy of that size. The engine takes them in commands of their
/// own, so they may lie any way outside it.
#[track_caller]
fn assert_true_times(trace: &Trace, record: &Event) {
    let mut rows = trace.traced.truth();
    rows.retain(|row| row.kind == Kind::Copy && row.detail == record.number("bytes"));
    let [row] = &rows[..] else { panic!("{record:?}\n{:?}", trace.traced.truth()) };
    let error = record
        .number("start")
        .saturating_sub(row.start_ns)
        .max(row.end_ns.saturating_sub(record.number("end")));
    assert!(error <= Device::current().clock_sample_ns(), "{error} ns off\n{record:?}\n{row:?}");
}

fn two_tools_get_each_copy_as_the_device_made_it_with_the_id_of_its_call(runtime: Runtime) {
    let run = hsa(runtime, "memory", "copies").gpus(2).offset_ns(3_000_000_000).with_truth();
    let trace = Trace::compare(run, |run| {
        let run = with_logger(run, "first", &format!("agents {}", both(&[COPY, "HSA_AMD_EXT_API"])));
        with_logger(run, "second", "records:MEMORY_COPY:MEMORY_COPY_DEVICE_TO_HOST")
    });
    // ROCr 5.2 does not time a copy that the CPU makes.
    let is_timed = |copy: &Event| runtime != Runtime::Rocm5_2 || !copy.is("op", "MEMORY_COPY_HOST_TO_HOST");
    assert_eq!(trace.traced.reports().len(), usize::from(runtime == Runtime::Rocm5_2), "{}", trace.traced);
    let mut told = Told::new(&trace, "first");
    // The copy that the runtime refuses is announced before that is known, and must have no record.
    told.callbacks.retain(|event| !event.is("bytes", "5"));
    let (copies, calls, made) =
        (told.spans(&[COPY]), told.calls(&["HSA_AMD_EXT_API"]), trace.events("copied"));
    assert_eq!([copies.len(), told.records_of(COPY).len(), calls.len() - 1], [made.len(); 3], "{copies:?}");
    for ((Span { enter, exit, record }, call), made) in copies.iter().zip(&calls).zip(made) {
        for event in [enter, exit, record] {
            assert_same(&["op", "source", "destination", "bytes"], event, made);
            assert_eq!(
                ["from", "to"].map(|key| agent(&trace, event, key)),
                [made.text("from"), made.text("to")]
            );
            assert_same(&["id", "thread"], event, call.record);
        }
        assert_same(&["start", "end"], exit, record);
        if !is_timed(record) {
            assert_eq!([record.number("start"), record.number("end")], [0, 0]);
            continue;
        }
        let times =
            [call.record.number("start"), record.number("start"), record.number("end"), exit.number("began")];
        assert!(times.is_sorted(), "{record:?}\n{call:?}");
        assert!(record.number("end") <= made.number("seen"), "{record:?}\n{made:?}");
        if !record.is("op", "MEMORY_COPY_HOST_TO_HOST") {
            assert_true_times(&trace, record);
        }
    }
    let [only] = Told::new(&trace, "second").records[..] else { panic!("{:?}", trace.events("record")) };
    assert_same(&["id", "bytes", "start", "end"], only, copies[2].record);
}

fn a_program_that_times_its_own_copies_agrees_with_the_trace(runtime: Runtime) {
    let trace = logged(hsa(runtime, "memory", "timed_copies").with_truth(), "records:MEMORY_COPY");
    let (records, timed) = (trace.events("record"), trace.numbers("timed", "ns"));
    assert_eq!((records.len(), timed.len()), (4, 3));
    records.iter().for_each(|record| assert_true_times(&trace, record));
    for (record, own) in records.iter().zip(timed) {
        // The runtime fits its own rate to the GPU's clock, over the short time since it started.
        let traced = record.number("end") - record.number("start");
        assert!(
            traced.abs_diff(own) <= Device::current().clock_sample_ns() + own / 10,
            "{own} ns, but {record:?}"
        );
    }
}

fn allocations_and_frees_have_their_agent_address_size_and_call(runtime: Runtime) {
    let options = format!("agents {}", both(&[ALLOCATION, "HSA_CORE_API", "HSA_AMD_EXT_API"]));
    let trace = logged(hsa(runtime, "memory", "allocations").gpus(2), &options);
    let (told, made) = (Told::new(&trace, "first"), trace.events("allocated"));
    let (spans, calls) = (told.spans(&[ALLOCATION]), told.calls(&HSA_KINDS));
    assert_eq!([spans.len(), calls.len(), made.len()], [if runtime == Runtime::Rocm5_2 { 6 } else { 8 }; 3]);
    if Device::current() == Device::Virtual {
        assert!(spans.iter().all(|span| span.record.number("address") != 0), "{spans:?}");
    }
    for ((Span { exit, record, .. }, call), made) in spans.iter().zip(calls).zip(made) {
        for event in [exit, record] {
            assert_same(&["op", "address"], event, made);
            assert_same(&["id", "thread"], event, call.record);
            if !made.is("owner", "") {
                assert_eq!(
                    (agent(&trace, event, "agent"), event.text("bytes")),
                    (made.text("owner"), made.text("bytes"))
                );
            }
        }
        let times = [
            call.record.number("start"),
            record.number("start"),
            record.number("end"),
            call.record.number("end"),
        ];
        assert!(times.is_sorted(), "{record:?}\n{call:?}");
    }
}

fn scratch_events_of_the_runtimes_tools_table_become_callbacks_and_records(runtime: Runtime) {
    let options = format!("agents tables records:KERNEL_DISPATCH {}", both(&[SCRATCH]));
    let trace = logged(hsa(runtime, "memory", "scratch").gpus(2), &options);
    let told = Told::new(&trace, "first");
    let (spans, kernel) = (told.calls(&[SCRATCH]), told.records_of("KERNEL_DISPATCH")[0]);
    if runtime == Runtime::Rocm5_2 {
        return assert!(spans.is_empty(), "{spans:?}");
    }
    let operations = ["SCRATCH_MEMORY_ALLOC", "SCRATCH_MEMORY_FREE", "SCRATCH_MEMORY_ASYNC_RECLAIM"];
    assert_eq!(texts(spans.iter().map(|span| span.record), "op"), operations);
    assert_eq!(texts(told.callbacks, "event"), ["1", "2", "3", "4", "5", "6"]);
    for (Span { enter, exit, record }, flags) in spans.iter().zip(["1", "0", "0"]) {
        for event in [enter, exit, record] {
            assert_eq!([agent(&trace, event, "agent"), event.text("flags")], ["gpu1", flags]);
            assert_same(&["queue"], event, kernel);
        }
    }
    let Span { enter, exit, record } = spans[0];
    assert_eq!(
        [enter.number("dispatch"), exit.number("slots"), exit.number("bytes"), record.number("bytes")],
        [9, 32, 65536, 65536]
    );
}

fn each_grant_of_scratch_memory_to_a_real_kernel_is_recorded(runtime: Runtime) {
    let options = format!("agents records:KERNEL_DISPATCH records:{SCRATCH}");
    let trace = logged(crate::vgpu::waves::case(runtime, "scratch"), &options);
    let told = Told::new(&trace, "first");
    let (records, kernels) = (told.records_of(SCRATCH), told.records_of("KERNEL_DISPATCH"));
    assert_eq!(kernels.len(), 6);
    if runtime == Runtime::Rocm5_2 {
        return assert!(records.is_empty(), "{records:?}");
    }
    // Three grants are for the queue, and all 3328 waves. Two are for one dispatch of 40 waves.
    let (alloc, free) = ("SCRATCH_MEMORY_ALLOC", "SCRATCH_MEMORY_FREE");
    let (kept, once) = ([(alloc, "0")], [(alloc, "1"), (free, "1")]);
    // Only ROCr 7 tells of freeing a grant that the queue has outgrown.
    let outgrown = &[(alloc, "0"), (free, "0")][..if runtime == Runtime::Rocm7 { 2 } else { 1 }];
    assert_eq!(
        Vec::from_iter(records.iter().map(|record| (record.text("op"), record.text("flags")))),
        [outgrown, outgrown, &once, &once, &kept].concat()
    );
    let grants = records.iter().filter(|record| record.is("op", alloc));
    let sizes = [32 * 3328, 272 * 3328, 32784 * 40, 32784 * 40, 272 * 3328].map(|bytes| bytes * 64);
    assert_eq!(Vec::from_iter(grants.map(|record| record.number("bytes"))), sizes);
    for record in records {
        assert_eq!(agent(&trace, record, "agent"), "gpu0");
        assert_same(&["queue"], record, kernels[0]);
    }
}
