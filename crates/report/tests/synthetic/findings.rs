use wavetap_report::FindingKind::{self, *};
use wavetap_report::{Report, Stretch};
use wavetap_trace::selection::LeftOut;
use wavetap_trace::settings::{Settings, Traced};
use wavetap_trace::{Call, Direction, HostMemory, Identity, Outcome};

use crate::scene::*;

/// The kind, count and cost of each finding.
fn found(report: &Report) -> Vec<(FindingKind, u64, u64)> {
    report.findings.iter().map(|it| (it.kind, it.count, it.cost_ns)).collect()
}

fn lacks(kind: FindingKind, program: impl FnOnce(&mut Scene)) -> bool {
    report(program).findings.iter().all(|finding| finding.kind != kind)
}

fn causes(report: &Report) -> Vec<(&str, u64)> {
    report.findings[0].causes.iter().map(|it| (&it.name[..], it.cost_ns)).collect()
}

#[test]
fn a_launch_bound_stretch_costs_the_time_between_its_kernels() {
    let report = report(|app| {
        app.launch("large", MS);
        app.sync();
        app.repeat(1000, |app| app.launch("tiny", US));
    });
    assert_eq!(found(&report), [(LaunchBound, 1000, 999 * (CALL - US))]);
    assert_eq!(causes(&report), [("tiny", 999 * (CALL - US))]);
    let start_ns = LATENCY + MS;
    let end_ns = start_ns + 999 * CALL + LATENCY + US;
    assert_eq!(report.findings[0].example, Stretch { process: 0, start_ns, end_ns });
}

#[test]
fn tiny_kernels_are_not_launch_bound_behind_a_backlog_or_in_a_graph() {
    assert!(lacks(LaunchBound, |app| {
        app.launch("large", 10 * MS);
        app.repeat(1000, |app| app.launch("tiny", US));
    }));
    assert!(lacks(LaunchBound, |app| {
        app.repeat(1000, |app| {
            let origin = app.call("hipGraphLaunch", CALL);
            app.kernel("tiny", origin, US);
        });
    }));
}

fn lockstep(app: &mut Scene, steps: u64, after_wait: impl Fn(&mut Scene)) {
    app.repeat(steps, |app| {
        app.launch("step", 50 * US);
        app.sync();
        after_wait(app);
    });
}

#[test]
fn a_needless_wait_costs_the_gap_that_it_makes_and_no_other_finding_claims_it() {
    let report = report(|app| lockstep(app, 200, |app| app.now += 195 * US));
    assert_eq!(found(&report), [(NeedlessSync, 199, 199 * (195 * US + LATENCY))]);
    assert_eq!(causes(&report)[0].0, "hipDeviceSynchronize");
}

#[test]
fn a_wait_is_needed_if_the_host_then_copies_times_or_computes() {
    assert!(!lacks(NeedlessSync, |app| lockstep(app, 500, |app| _ = app.call("hipGetLastError", US))));
    for reason in ["hipMemcpy", "hipMemcpyAsync", "hipEventElapsedTime", "hipFree"] {
        assert!(lacks(NeedlessSync, |app| lockstep(app, 500, |app| _ = app.call(reason, US))), "{reason}");
    }
    assert!(lacks(NeedlessSync, |app| lockstep(app, 500, |app| app.now += MS)));
    assert!(lacks(NeedlessSync, |app| lockstep(app, 8, |app| app.now += 190 * US)));
}

/// Each copy first waits out a kernel of 1 ms, and then takes 100 µs.
fn copies(app: &mut Scene, count: u64, bytes: u64, host_memory: HostMemory) {
    app.repeat(count, |app| {
        app.launch("work", MS);
        app.now += 10 * US;
        let call = Call { bytes, direction: Direction::HostToDevice, host_memory, ..Call::default() };
        app.blocking("hipMemcpy", 100 * US, call);
    });
}

#[test]
fn a_pageable_copy_costs_only_the_time_in_which_no_kernel_ran() {
    let report = report(|app| copies(app, 20, 1 << 20, HostMemory::Pageable));
    assert_eq!(found(&report), [(PageableCopies, 20, 20 * 100 * US)]);
    assert!(report.findings[0].text.starts_with("20 copies moved 21.0 MB"));
    for memory in [HostMemory::Pinned, HostMemory::Unknown] {
        assert!(lacks(PageableCopies, |app| copies(app, 20, 1 << 20, memory)));
    }
}

#[test]
fn many_tiny_copies_are_tiny_whatever_their_memory() {
    assert_eq!(found(&report(|app| copies(app, 32, 8, HostMemory::Pageable))), [(TinyCopies, 32, 3200 * US)]);
    assert_eq!(found(&report(|app| copies(app, 31, 8, HostMemory::Pageable))), []);
    assert_eq!(found(&report(|app| copies(app, 32, 64_000, HostMemory::Pinned))), []);
}

#[test]
fn calls_that_are_recorded_into_a_graph_copy_nothing() {
    let on = |app: &mut Scene, thread, stream, name: &str| {
        app.thread = thread;
        app.call_with(name, Some(100 * US), Call { stream, bytes: 8, ..Call::default() });
    };
    let copies =
        |app: &mut Scene, thread, stream| app.repeat(40, |app| on(app, thread, stream, "hipMemcpyAsync"));
    let record = |app: &mut Scene, meanwhile: &dyn Fn(&mut Scene)| {
        app.launch("work", US);
        on(app, 7, 1, "hipStreamBeginCapture");
        copies(app, 7, 1);
        // A stream that has joined the capture, and another thread that adds to it.
        copies(app, 7, 2);
        copies(app, 8, 1);
        meanwhile(app);
        on(app, 7, 1, "hipStreamEndCapture");
    };
    let only_recorded = report(|app| record(app, &|_| {}));
    assert_eq!((found(&only_recorded), only_recorded.processes[0].active_ns), (vec![], US));
    let also_made = report(|app| {
        record(app, &|app| copies(app, 8, 3));
        copies(app, 7, 1);
    });
    assert_eq!(found(&also_made), [(TinyCopies, 80, 80 * 100 * US)]);
}

#[test]
fn a_gap_that_a_copy_explains_is_not_counted_again() {
    let report = report(|app| {
        app.repeat(2, |app| {
            app.launch("work", US);
            app.now += 3 * MS;
            let call = Call { bytes: 1 << 20, host_memory: HostMemory::Pageable, ..Call::default() };
            app.call_with("hipMemcpy", Some(5 * MS), call);
        });
    });
    assert_eq!(found(&report), [(PageableCopies, 2, 10 * MS), (IdleGaps, 1, 3 * MS + CALL - US)]);
    assert!(report.findings[1].text.contains("Besides 5.00 ms that other findings explain"));
}

#[test]
fn threads_that_copy_at_once_pay_once() {
    let report = report(|app| {
        app.launch("work", US);
        for thread in 1..=4 {
            (app.thread, app.now) = (thread, EPOCH + MS);
            let call = Call { bytes: 1 << 20, host_memory: HostMemory::Pageable, ..Call::default() };
            app.call_with("hipMemcpy", Some(5 * MS), call);
        }
    });
    assert_eq!(found(&report), [(PageableCopies, 4, 5 * MS)]);
}

fn rounds(app: &mut Scene, count: u64, allocate: &str, free: &str) {
    app.repeat(count, |app| {
        app.call(allocate, 90 * US);
        app.launch("work", MS);
        app.now += 10 * US;
        app.blocking(free, 60 * US, Call::default());
    });
}

#[test]
fn allocation_in_a_loop_costs_all_but_the_first_allocation_and_the_last_free() {
    let report = report(|app| rounds(app, 11, "hipMalloc", "hipFree"));
    assert_eq!(found(&report), [(AllocationInLoop, 10, 10 * 150 * US)]);
    assert_eq!(causes(&report), [("hipMalloc", 900 * US), ("hipFree", 600 * US)]);
}

#[test]
fn a_free_counts_even_if_the_first_kernel_has_not_yet_started() {
    let report = report(|app| {
        app.launch("work", US);
        app.call("hipFree", MS);
        rounds(app, 10, "hipMalloc", "hipFree");
    });
    assert_eq!((report.findings[0].kind, report.findings[0].count), (AllocationInLoop, 10));
}

#[test]
fn a_pool_and_a_change_of_phase_are_no_allocation_loops() {
    assert!(lacks(AllocationInLoop, |app| rounds(app, 20, "hipMallocAsync", "hipFreeAsync")));
    assert!(lacks(AllocationInLoop, |app| {
        app.launch("work", US);
        for name in ["hipMalloc", "hipFree", "hipMalloc", "hipFree"] {
            app.repeat(100, |app| _ = app.call(name, MS));
        }
    }));
}

#[test]
fn an_idle_gap_says_what_the_launching_thread_did_in_it() {
    let report = report(|app| {
        app.range("epoch", 100 * MS, |app| {
            app.launch("work", MS);
            app.blocking("hipStreamSynchronize", 500 * US, Call::default());
            app.range("load", 20 * MS, |app| {
                let start_ns = app.call("hipModuleLoad", 3 * MS).enqueue_ns;
                app.now = start_ns + US;
                app.call("hsa_executable_freeze", 2 * MS);
                (app.thread, app.now) = (8, start_ns);
                app.call("hipEventQuery", 15 * MS);
                app.thread = 7;
            });
            app.launch("work", MS);
        });
    });
    assert_eq!(found(&report), [(IdleGaps, 1, 20_500 * US + 1 + LATENCY)]);
    let expected = [("hipModuleLoad", 3 * MS), ("hipStreamSynchronize", 500 * US), ("hipLaunchKernel", CALL)];
    assert_eq!(causes(&report), expected);
    assert_eq!(
        report.findings[0].text,
        "The GPU had nothing to do in 1 gap, the longest 20.5 ms. The thread that ended it spent 17.0 ms outside \
         traced calls, 3.00 ms in hipModuleLoad, 500 µs in hipStreamSynchronize. By marker range, it spent 20.0 \
         ms in \"load\"."
    );
}

#[test]
fn time_that_unseen_work_may_fill_is_no_gap() {
    for outcome in [Outcome::Untimed, Outcome::Unfinished] {
        assert!(lacks(IdleGaps, |app| {
            app.launch("work", US);
            app.now += MS / 10;
            let origin = app.call("hipLaunchKernel", CALL);
            app.dispatch("unseen", origin, outcome);
            app.now += 50 * MS;
            app.launch("work", US);
        }));
    }
}

#[test]
fn a_trace_with_holes_says_so_and_draws_no_conclusion_from_them() {
    let whole = LeftOut::default();
    for (left_out, untraced, expected) in [
        (whole, 0, &[IdleGaps, LaunchBound][..]),
        (whole, 1, &[LaunchBound]),
        (LeftOut { pause: true, ..whole }, 0, &[LaunchBound]),
        (LeftOut { filter: true, ..whole }, 0, &[]),
    ] {
        let report = report(|app| {
            app.builder.writer().leave_out(left_out);
            app.builder.writer().set_untraced(untraced, 0);
            app.repeat(1000, |app| app.launch("tiny", US));
            app.now += 50 * MS;
            app.launch("tiny", US);
        });
        assert_eq!(report.findings.iter().map(|it| it.kind).collect::<Vec<_>>(), expected);
        assert_eq!(report.warnings.is_empty(), expected.len() == 2);
    }
}

#[test]
fn work_of_a_kind_that_was_not_traced_is_not_taken_for_idleness() {
    for (skipped, name, expected) in
        [(Traced::COPY, "copies", &[LaunchBound][..]), (Traced::KERNEL, "kernels", &[])]
    {
        let folder = tempfile::tempdir().unwrap();
        let settings =
            Settings { traced: Traced::DEFAULT.without(skipped), ..Settings::new(folder.path().into()) };
        let program = |app: &mut Scene| {
            app.repeat(1000, |app| app.launch("tiny", US));
            app.now += 50 * MS;
            app.launch("tiny", US);
        };
        Scene::run_with(&settings, &Identity { pid: 1, ..Identity::default() }, program).finish();
        let report = read(&folder);
        assert_eq!(report.findings.iter().map(|it| it.kind).collect::<Vec<_>>(), expected);
        assert!(report.warnings[0].starts_with(&format!("{name} were not traced")), "{:?}", report.warnings);
    }
}

#[test]
fn a_finding_must_cost_a_millisecond_and_a_fiftieth_of_the_active_time() {
    let is_found = |kernel_ns, gap_ns| {
        !lacks(IdleGaps, |app| {
            app.launch("work", kernel_ns);
            app.now += kernel_ns + gap_ns - CALL;
            app.launch("work", 0);
        })
    };
    assert_eq!([is_found(MS, MS), is_found(MS, MS - 1)], [true, false]);
    assert_eq!([is_found(98 * MS, 2 * MS), is_found(99 * MS, 2 * MS)], [true, false]);
}

#[test]
fn a_finding_names_the_processes_that_have_it_and_the_dearest_comes_first() {
    let folder = tempfile::tempdir().unwrap();
    Scene::run(folder.path(), &identity(1), |app| lockstep(app, 201, |_| {})).finish();
    for pid in [2, 3] {
        Scene::run(folder.path(), &identity(pid), |app| app.repeat(501, |app| app.launch("tiny", US)))
            .finish();
    }
    let report = read(&folder);
    assert_eq!(found(&report), [(LaunchBound, 1002, 3 * MS), (NeedlessSync, 200, 200 * LATENCY)]);
    assert_eq!([&report.findings[0].processes[..], &report.findings[1].processes], [&[1, 2][..], &[0]]);
}
