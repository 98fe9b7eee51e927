//! External ids, and the retirement of internal ones.

use std::collections::BTreeSet;

use wavetap_tests::{Runtime, on_each_runtime};

use super::log::*;

const REQUESTED: u64 = 5_000_000;
const PUSHED_AT_ENTRY: u64 = 7_000_000;
const RETIREMENT: &str = "CORRELATION_ID_RETIREMENT";

on_each_runtime!(any_device: an_id_retires_once_after_the_last_kernel_or_copy_that_carries_it);

fn an_id_retires_once_after_the_last_kernel_or_copy_that_carries_it(runtime: Runtime) {
    let options = format!(
        "{} records:KERNEL_DISPATCH records:MEMORY_COPY records:{RETIREMENT} request:KERNEL_DISPATCH request:MEMORY_COPY",
        both(&HSA_KINDS)
    );
    let trace = logged(hsa(runtime, "hsa_calls", "held_work"), &options);
    let told = Told::new(&trace, "first");
    let (calls, retirements) = (told.calls(&HSA_KINDS), told.records_of(RETIREMENT));
    let retirement_of = |record: &Event| {
        let found: Vec<_> = retirements.iter().filter(|it| it.is("id", record.text("id"))).collect();
        assert_eq!(found.len(), 1, "retirements of {record:?}");
        *found[0]
    };
    let uses: Vec<_> = told.records.iter().filter(|record| !record.is("kind", RETIREMENT)).collect();
    for record in &uses {
        let retirement = retirement_of(record);
        assert!(
            record.at < retirement.at && record.number("end") <= retirement.number("time"),
            "{record:?}\n{retirement:?}"
        );
    }
    assert_eq!(
        uses.iter().map(|record| record.number("id")).collect::<BTreeSet<_>>().len(),
        retirements.len()
    );

    let (kernels, copies) = (told.records_of("KERNEL_DISPATCH"), told.records_of("MEMORY_COPY"));
    let cause = |work: &Event| {
        calls.iter().find(|call| call.enter.is("id", work.text("id"))).map(|call| call.enter.text("op"))
    };
    assert_eq!(
        kernels.iter().map(|kernel| cause(kernel)).collect::<Vec<_>>(),
        [Some("hsa_signal_store_screlease"); 3]
    );
    assert_eq!(
        copies.iter().map(|copy| cause(copy)).collect::<Vec<_>>(),
        [Some("hsa_amd_memory_async_copy")]
    );
    for work in kernels.into_iter().chain(copies) {
        assert!(retirement_of(work).number("time") > trace.event("opening").number("now"));
        assert_eq!(work.number("external"), REQUESTED + work.number("id"));
    }
}

mod any_device {
    use super::*;

    /// The internal and the external id of each call of `pushed_ids`.
    fn ids(options: &str) -> (Vec<(u64, u64)>, Trace) {
        let trace = logged(
            hsa(Runtime::Rocm7, "hsa_calls", "pushed_ids"),
            &format!("{} {options}", both(&HSA_KINDS)),
        );
        let calls = Told::new(&trace, "first").calls(&HSA_KINDS);
        assert_are_the_programs(&trace, &calls);
        (calls.iter().map(|call| (call.record.number("id"), call.record.number("external"))).collect(), trace)
    }

    #[test]
    fn an_id_still_retires_when_the_program_exits_during_its_last_callback() {
        let options = format!("slow callbacks:MEMORY_COPY records:MEMORY_COPY records:{RETIREMENT}");
        let trace = logged(hsa(Runtime::Rocm7, "memory", "timed_copies"), &options);
        let told = Told::new(&trace, "first");
        let (copies, retired) =
            (texts(told.records_of("MEMORY_COPY"), "id"), texts(told.records_of(RETIREMENT), "id"));
        assert!(
            copies.len() == 4 && copies.iter().all(|id| retired.contains(id)),
            "{copies:?}, but {retired:?}"
        );
    }

    #[test]
    fn an_id_pushed_at_the_entry_applies_to_that_call() {
        let (ids, _) = ids("push");
        assert!(ids.iter().all(|&(internal, external)| external == PUSHED_AT_ENTRY + internal), "{ids:?}");
    }

    #[test]
    fn a_supplied_id_replaces_the_pushed_one_unless_the_tool_declines() {
        let (ids, trace) = ids("request:HSA_CORE_API");
        let requests = trace.events("request");
        assert!(
            requests.iter().all(
                |request| request.is("kind", "HSA_CORE_API") && request.is("thread", request.text("tid"))
            )
        );
        for (at, &(internal, external)) in ids.iter().enumerate() {
            assert_eq!(external, if at == 4 { 11 } else { REQUESTED + internal });
            assert_eq!(requests.iter().filter(|request| request.number("id") == internal).count(), 1);
        }
    }
}
