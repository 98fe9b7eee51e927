//! Code object, kernel symbol and dispatch callbacks.

use wavetap_tests::{Runtime, on_each_runtime};

use super::trace::*;

on_each_runtime!(simulated: code_objects_and_symbols_are_announced_as_they_are_frozen);
on_each_runtime!(any_device:
    a_hip_kernel_is_announced_before_its_first_dispatch,
    an_unloaded_kernel_is_announced_and_its_id_is_not_reused,
    each_dispatch_gives_enter_exit_and_complete_that_agree_with_its_record,
);

fn in_phase<'a>(trace: &'a Trace, name: &str, phase: &str) -> Vec<&'a Event> {
    trace.events(name).into_iter().filter(|event| event.is("phase", phase)).collect()
}

fn sorted_ids(events: &[&Event]) -> Vec<u64> {
    let mut ids: Vec<_> = events.iter().map(|event| event.number("id")).collect();
    ids.sort_unstable();
    ids
}

fn code_objects_and_symbols_are_announced_as_they_are_frozen(runtime: Runtime) {
    let trace = trace(hsa(runtime, "queues", "mixed").gpus(2).with_truth(), "");
    let (objects, symbols) = (in_phase(&trace, "code_object", "load"), in_phase(&trace, "symbol", "load"));
    assert_eq!(sorted_ids(&objects), [1, 2]);
    assert_eq!(sorted_ids(&symbols), Vec::from_iter(1..=8));

    for (gpu, object) in objects.iter().enumerate() {
        let frozen = trace.events("frozen")[gpu];
        assert_eq!(object.number("agent"), trace.events("gpu")[gpu].number("agent"));
        assert!(
            object.text("uri").starts_with("file://") && object.text("uri").contains("kernels.co"),
            "{object:?}"
        );
        let memory = object.number("base")..object.number("base") + object.number("size");
        for symbol in &symbols[4 * gpu..][..4] {
            assert_eq!(
                (symbol.number("code_object"), symbol.number("tid")),
                (object.number("id"), frozen.number("tid"))
            );
            assert!(object.at < symbol.at && symbol.at < frozen.at, "{symbol:?}");
            assert!(memory.contains(&symbol.number("object")), "{symbol:?} is outside {object:?}");
        }
    }
    for (record, row) in trace.check_against_truth() {
        let symbol = symbols.iter().find(|symbol| symbol.number("id") == record.kernel_id).unwrap();
        assert_eq!(symbol.number("object"), row.detail);
    }
}

fn a_hip_kernel_is_announced_before_its_first_dispatch(runtime: Runtime) {
    let trace = trace(hip(runtime, "shaped_launch"), "callbacks");
    let symbols = in_phase(&trace, "symbol", "load");
    let mut launched = Vec::new();
    for dispatch in trace.events("dispatch") {
        let symbol = symbols.iter().find(|symbol| symbol.number("id") == dispatch.number("kernel")).unwrap();
        assert!(symbol.at < dispatch.at, "{symbol:?} came after {dispatch:?}");
        launched.push(symbol);
    }
    let scale = launched.iter().find(|symbol| symbol.is("name", "_Z5scalePff.kd")).expect("the kernel");
    assert!(scale.number("kernarg_size") >= 12, "{scale:?}");
}

fn an_unloaded_kernel_is_announced_and_its_id_is_not_reused(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "reloads_kernels"), "");
    let destruction = trace.event("destroying").at..trace.event("destroyed").at;
    for (name, first_ids) in [("code_object", vec![1]), ("symbol", vec![1, 2, 3, 4])] {
        let mut unloaded = in_phase(&trace, name, "unload");
        // What the program leaves loaded is unloaded at shutdown, before the tool ends.
        assert_eq!(sorted_ids(&unloaded), sorted_ids(&in_phase(&trace, name, "load")));
        assert!(unloaded.iter().all(|event| event.at < trace.event("finalize").at));
        unloaded.retain(|event| destruction.contains(&event.at));
        assert_eq!(sorted_ids(&unloaded), first_ids);
    }
    let records = trace.records();
    assert_eq!(counts(&records), [(PLAIN, 2)]);
    assert_distinct("kernel id", records.iter().map(|record| record.kernel_id));
}

fn each_dispatch_gives_enter_exit_and_complete_that_agree_with_its_record(runtime: Runtime) {
    let trace = trace(hsa(runtime, "steering", "external_ids"), "callbacks");
    let (records, callbacks) = (trace.records(), trace.events("dispatch"));
    assert_eq!((records.len(), callbacks.len()), (8, 3 * 8));
    for record in records {
        let own: Vec<_> = callbacks.iter().filter(|callback| callback.number("id") == record.id).collect();
        assert_eq!(
            own.iter().map(|callback| callback.text("step")).collect::<Vec<_>>(),
            ["enter", "exit", "complete"]
        );
        for callback in &own {
            let ids = ["kernel", "thread", "internal", "external"].map(|key| callback.number(key));
            assert_eq!(ids, [record.kernel_id, record.thread, record.internal, record.external]);
        }
        let (enter, exit, complete) = (own[0], own[1], own[2]);
        assert_eq!([enter.number("tid"), exit.number("tid")], [record.thread; 2]);
        assert_eq!([complete.number("start"), complete.number("end")], [record.start, record.end]);
        let times = [enter.number("now"), record.start, record.end, complete.number("now")];
        assert!(times.is_sorted(), "enqueue, start, end, completion seen: {times:?}");
    }
}
