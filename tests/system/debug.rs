//! `librocm-dbgapi`, driven by one scripted client: see `tests/programs/debug`.
//!
//! Most scenarios run through AMD's library too, on the same device, and must print the same.

use std::path::PathBuf;
use std::time::Duration;

use wavetap_tests::{Outcome, Program, Run, Runtime, code_object, stage};

const LIBRARY: &str = "librocm-dbgapi.so.0";
/// What `probe`'s stretch adds in each lane.
const ADDEND: u64 = 1000 + 0x10000;

/// The sum of `probe`'s results, if nobody interferes.
fn probe_sum() -> u64 {
    (0..256).map(|id| (id + ADDEND) + (3 * (id ^ 1) + 1) + (100 * id + 1)).sum()
}

fn client(library: PathBuf, scenario: &str, runtime: Runtime) -> Run {
    Run::new(Program::new("debug/client.c").build(Runtime::Rocm7))
        .arg(library)
        .arg(scenario)
        .arg(Program::new("debug/target.hip").build(runtime))
        .arg(code_object("debug/module.cl"))
        .limit(Duration::from_secs(300))
}

fn ours(scenario: &str) -> Outcome {
    client(stage().lib(LIBRARY), scenario, Runtime::Rocm7).succeed()
}

/// Runs the scenario through both libraries, and returns our run.
fn compare_with(scenario: &str, runtime: Runtime, set_up: impl Fn(Run) -> Run) -> Outcome {
    let libraries = [Runtime::Rocm7.lib(LIBRARY), stage().lib(LIBRARY)];
    let [theirs, ours] = libraries.map(|library| set_up(client(library, scenario, runtime)).succeed());
    let shared = |outcome: &Outcome| -> Vec<String> {
        outcome.stdout.lines().filter(|line| !line.starts_with("own ")).map(str::to_owned).collect()
    };
    let (their_lines, our_lines) = (shared(&theirs), shared(&ours));
    for (index, (their_line, our_line)) in their_lines.iter().zip(&our_lines).enumerate() {
        assert_eq!(
            our_line,
            their_line,
            "ours (left) differs after {:#?}",
            &our_lines[index.saturating_sub(3)..index]
        );
    }
    assert_eq!(our_lines.len(), their_lines.len());
    ours
}

fn compare(scenario: &str) -> Outcome {
    compare_with(scenario, Runtime::Rocm7, |run| run)
}

/// The log must have each of these, in this order. `$SUM` stands for [`probe_sum`].
#[track_caller]
fn expect(outcome: &Outcome, parts: &[&str]) {
    let mut rest = outcome.stdout.as_str();
    for part in parts.iter().chain(&["done\n"]) {
        let part = part.replace("$SUM", &format!("sum {}", probe_sum()));
        let found = rest.split_once(&part);
        rest = found.unwrap_or_else(|| panic!("no {part:?}, or too early, in\n{}", outcome.stdout)).1;
    }
}

mod any_device {
    use super::*;

    #[test]
    fn the_architecture_its_instructions_and_misuse_are_as_amds() {
        let outcome = compare("tables");
        expect(
            &outcome,
            &[
                "version 0.77.",
                "process_attach uninitialised: NOT_INITIALIZED",
                "own queue_packet_list unknown: INVALID_QUEUE",
                "breakpoint 0xbf920001, pc is pc",
                "2=a255 3=0x100 4=int32_t[64] 5=0xcff",
                "dwarf 17 is exec",
                "\"s_branch 3  # <f+16>\"; SUCCESS, 4 bytes, kind 2, properties 0: 0x1010",
                "\"s_swappc_b64 s[30:31], s[4:5]\"; SUCCESS, 4 bytes, kind 7, properties 0: s4 s5 s30 s31",
            ],
        );
        assert!(
            outcome.stderr.contains("log 4: amd_dbgapi_wave_stop: AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID")
        );
    }

    #[test]
    fn a_process_without_a_pid_is_attached_and_has_nothing() {
        for outcome in [compare("no_pid"), ours("exited_before_attach")] {
            expect(&outcome, &["6=NOT_AVAILABLE", "agents: 0, waves: 0", "stop: SUCCESS"]);
        }
    }
}

mod vgpu_only {
    use super::*;

    const LOADED: &str = "2=0x5 3=INVALID_ARGUMENT 4=INVALID_ARGUMENT 5=INVALID_ARGUMENT 6=0x1";
    const EXITED: &str = "target: exit 0";

    #[test]
    fn a_debugger_that_comes_first_sees_the_runtime_and_each_code_object_load() {
        let outcome = compare_with("attach_early", Runtime::Rocm7, |run| run.gpus(2));
        let loading =
            ["loading\n", "host breakpoint: halt", "2=0x3", "2=0x4", "unloaded: agent=same code_object="];
        expect(
            &outcome,
            &[&["ALREADY_ATTACHED", "before the runtime: agent=2", LOADED][..], &loading, &[EXITED]].concat(),
        );
    }

    #[test]
    fn a_debugger_that_comes_later_finds_the_runtime() {
        expect(
            &compare("attach_late"),
            &["first event: 5", "twice: INVALID_EVENT", "id is new", "breakpoint: removed", EXITED],
        );
    }

    #[test]
    fn a_process_can_debug_itself() {
        expect(&compare("attach_to_self"), &["started: 0", LOADED, "attached: agent=", "ended: 0"]);
    }

    #[test]
    fn a_runtime_may_end_and_start_again() {
        let ended = "state 2, 0 code objects, host breakpoint removed";
        expect(&compare("runtime_restart"), &[LOADED, ended, LOADED, ended, EXITED]);
    }

    #[test]
    fn a_starting_runtime_waits_for_the_debugger_until_it_leaves() {
        expect(&compare("runtime_waits"), &["the runtime waits", "started: 0", EXITED]);
    }

    #[test]
    fn a_refused_host_breakpoint_restricts_debugging_and_the_program_works() {
        let outcome = ours("refused_breakpoint");
        expect(&outcome, &["runtime state 3, no queues", "$SUM", EXITED]);
        assert!(outcome.stderr.contains("no host breakpoint could be put"));
    }

    #[test]
    fn rocm_6_3_is_debugged_and_5_2_gets_a_message_and_runs() {
        let [older, oldest] = [Runtime::Rocm6_3, Runtime::Rocm5_2]
            .map(|runtime| compare_with("run_attached", runtime, |run| run));
        expect(&older, &["runtime state 1, some queues", "$SUM", EXITED]);
        expect(&oldest, &["no queues", "$SUM", EXITED]);
        assert!(
            oldest.stderr.contains("the GPU runtime cannot be debugged: it is too old"),
            "{}",
            oldest.stderr
        );
    }

    #[test]
    fn waves_are_listed_stopped_and_resumed() {
        expect(
            &compare("stop_and_resume"),
            &[
                "dispatch=1 workgroup=2 wave=4",
                "128,1,1",
                "256,1,1",
                "twice: OUTSTANDING_STOP",
                "event 1 is of that wave",
                "12=1,0,0 13=0x1 14=0x40",
                "unprocessed: NOT_RESUMABLE",
                "$SUM",
                "ended: INVALID_WAVE",
            ],
        );
    }

    /// Where each step through `probe`'s stretch ends, and the registers after the last.
    fn expect_stretch(outcome: &Outcome, label: &str) {
        let mut parts = vec!["breakpoint: reasons 0x1 at +4\n".to_owned(); 4];
        parts
            .extend([8, 12, 20, 24, 28, 36, 40, 32, 44].map(|pc| format!("{label}: reasons 0x4 at +{pc}\n")));
        parts
            .extend([format!("s40={ADDEND:#x} scc=1 s42=28 s44=32 v21[1]={:#x}", ADDEND + 1), "$SUM".into()]);
        expect(outcome, &Vec::from_iter(parts.iter().map(String::as_str)));
    }

    #[test]
    fn a_wave_steps_through_branches_and_calls_to_its_end() {
        let outcome = compare("single_steps");
        expect_stretch(&outcome, "step");
        expect(&outcome, &["wave 1=INVALID_WAVE", "3 waves are left", "cancelled: reasons 0 at +0"]);
    }

    #[test]
    fn displaced_steps_pass_breakpoints_on_every_kind_of_instruction() {
        let outcome = compare("displaced_steps");
        expect_stretch(&outcome, "displaced step");
        expect(
            &outcome,
            &[
                "two waves share",
                "RESUME_DISPLACED_STEP",
                "untaken: reasons 0x1 at +0",
                "ILLEGAL_INSTRUCTION",
            ],
        );
    }

    #[test]
    fn registers_are_read_and_what_is_written_changes_the_result() {
        let sum = format!("sum {}", probe_sum() + 64 + 9 - 64 * ADDEND);
        let read = ["s40=0x3e8\nm0=0x4d\nvcc=0x5\nexec=0xffffffffffffffff", "v21[0]=64 v21[63]=127 a1[5]=69"];
        expect(&compare("registers"), &[read[0], read[1], "v255 exists 0", "execz 1", "vccz 1", &sum]);
    }

    #[test]
    fn memory_is_read_and_written_in_every_address_space() {
        expect(
            &compare("memory"),
            &[
                "global lane -1: MEMORY_ACCESS, 0 bytes",
                "local lane -1: SUCCESS, 16 bytes: 385 388 391 394",
                "generic lane -1: SUCCESS, 8 bytes: 7 10",
                "private_lane lane 3: SUCCESS, 16 bytes: 13100 13101 13102 13103",
                "generic lane 63: SUCCESS, 8 bytes: 19101 19102",
                "private_wave lane -1: SUCCESS, 16 bytes: 12800 12900 13000 13100",
                "address 5 in private_lane: scratch+269/3",
                &format!("sum {}", probe_sum() + 1020),
            ],
        );
    }

    #[test]
    fn watchpoints_stop_old_and_new_waves_and_go_with_the_debugger() {
        let hits = ["1 hit, the right one; watchpoint: reasons 0x2"; 6];
        expect(
            &compare("watchpoints"),
            &[&["fifth: NO_WATCHPOINT"][..], &hits, &["sum 1\nsum 1\n"]].concat(),
        );
    }

    #[test]
    fn new_waves_wait_unseen_until_they_are_allowed_or_the_debugger_leaves() {
        expect(&compare("wave_creation"), &["0 waves, and the kernel waits\n$SUM, 0 stops"; 2]);
    }

    #[test]
    fn without_forward_progress_suspended_queues_stay_so() {
        expect(&compare("progress"), &["4 waves, and the kernel waits", "twice: ALREADY_FROZEN", "$SUM"]);
    }

    #[test]
    fn traps_stop_a_wave_and_a_faulted_one_waits_for_the_next_debugger() {
        let parts = [
            "reasons 0x400",
            "sum 42",
            "reasons 0x1000",
            "sum 42",
            "trap: reasons 0x800",
            "found: reasons 0x800",
        ];
        expect(&compare("traps"), &parts);
    }

    #[test]
    fn a_fault_reaches_the_runtime_only_when_its_wave_is_resumed_with_it() {
        for (scenario, reasons) in
            [("memory_fault", "reasons 0x2000"), ("illegal_instruction", "reasons 0x8000")]
        {
            expect(&compare(scenario), &[reasons, "the target still answers", "the target failed"]);
        }
    }

    #[test]
    fn waves_that_began_before_the_debugger_came_are_stopped_and_run_on() {
        expect(&compare("attach_to_waves"), &["wave 1=0x3 2=0", "$SUM", EXITED]);
    }

    #[test]
    fn waves_that_are_stepping_when_the_debugger_leaves_run_on() {
        expect(&ours("leave_in_steps"), &["$SUM\n0 stops", EXITED]);
    }

    #[test]
    fn an_exit_empties_the_lists_and_settings_still_succeed() {
        let lists = "process_agent: 0\nown process_code_object: 0\nprocess_queue: 0";
        let parts = [
            "creation exited: SUCCESS",
            lists,
            "process_wave: 0",
            "stop exited: INVALID_WAVE",
            "detach exited: SUCCESS",
        ];
        expect(&compare("exit_while_running"), &parts);
    }

    #[test]
    fn an_exit_ends_a_step_and_the_process_can_be_attached_again() {
        let parts =
            ["resume exited: INVALID_WAVE", "1 terminations", "PROCESS_EXITED", "attached again: 0 agents"];
        expect(&ours("exit_while_stopped"), &parts);
    }

    #[test]
    fn two_hundred_visits_with_watchpoints_to_over_16_queues_leave_the_results_right() {
        expect(
            &ours("many_visits"),
            &["200 visits, over 16 queues, some waves", "several rounds, 0 wrong", EXITED],
        );
    }

    #[test]
    fn killing_the_debugger_leaves_the_results_right() {
        expect(&ours("killed_debuggers"), &["several rounds, 0 wrong", EXITED]);
    }

    #[test]
    fn a_target_that_dies_at_any_moment_gives_only_clear_statuses() {
        expect(&ours("exits_at_any_moment"), &["6 exits"]);
    }
}
