//! What a lane trace holds.

use std::collections::BTreeSet;

use wavetap_tests::{Run, Runtime, code_object, stage};

use super::*;

debugged!(
    a_divergent_kernels_trace_equals_the_values_worked_out_on_the_host,
    every_kind_of_register_is_shown,
    a_function_is_traced_through_calls_and_shows_only_its_operands,
    offsets_cut_a_part_out_of_the_whole_trace,
    an_equal_name_wins_and_a_pattern_labels_each_function,
    code_that_is_loaded_later_is_traced_and_an_equal_name_in_it_wins,
    waves_are_stepped_through_barriers_and_told_apart,
    one_wave_of_many_is_selected,
    two_runs_differ_only_where_their_input_does,
);

/// Each value that the program shows with `literal`, from the instruction's source and from its result.
fn shown<'l>(lines: impl IntoIterator<Item = &'l Line>, literals: &[u64]) -> Vec<(u64, u64)> {
    let show = |line: &Line| {
        let is_used = |literal: &&u64| line.instruction.contains(&format!(", {literal:#x}, "));
        let &literal = literals.iter().find(is_used).filter(|_| line.instruction.starts_with("v_xor_b32"))?;
        let [(result, after), (source, before)] = &line.values[..] else { panic!("{line:?}") };
        assert_eq!((result, *after), (source, before ^ literal), "{line:?}");
        Some((literal, *before))
    };
    lines.into_iter().filter_map(show).collect()
}

fn of_wave<'l>(lines: &'l [Line], name: &'l str) -> impl Iterator<Item = &'l Line> {
    lines.iter().filter(move |line| line.wave.ends_with(name))
}

fn functions(outcome: &Outcome) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(lines(outcome).into_iter().map(|line| line.function)))
}

fn a_divergent_kernels_trace_equals_the_values_worked_out_on_the_host() {
    let untraced = Run::new(work(Runtime::Rocm7)).arg("collatz").succeed();
    let names = [
        "sequences::collatz",
        "_ZN9sequences7collatzEPKjPj",
        r"sequences::collatz\(unsigned.int.const",
        "coll.tz",
    ];
    for (lane, name) in [0, 31, 32, 63].into_iter().zip(names) {
        let outcome = tracing(name, lane, "", "collatz").succeed();
        assert_eq!((&outcome.stdout, outcome.reports()), (&untraced.stdout, vec![]));
        let lines = lines(&outcome);
        for group in 0..2 {
            let (mut n, mut expected) = (input(64 * group + lane), Vec::new());
            while n != 1 {
                expected.push((if n % 2 == 1 { 0x1000 } else { 0x2000 }, n));
                n = if n % 2 == 1 { 3 * n + 1 } else { n / 2 };
            }
            let name = format!(" group={group},0,0 wave=0");
            let wave: Vec<_> = of_wave(&lines, &name).collect();
            assert_eq!(shown(wave.iter().copied(), &[0x1000, 0x2000]), expected, "lane {lane}");
            let used = |mnemonic| wave.iter().find(|line| line.instruction.starts_with(mnemonic)).unwrap();
            assert_eq!(used("global_load_dword").numbers()[0], input(64 * group + lane));
            assert!(used("global_store_dword").numbers().contains(&(expected.len() as u64)));
            assert_eq!((wave[0].offset, wave[wave.len() - 1].instruction.as_str()), (0, "s_endpgm"));
        }
        assert!(lines.iter().all(|line| line.function == "sequences::collatz"));
        for (literal, words) in [(", 0x1000, ", "odd"), (", 0x2000, ", "even")] {
            let place = source_line(words);
            let mut shows = lines.iter().filter(|line| line.instruction.contains(literal));
            assert!(shows.all(|line| line.source.ends_with(&place)), "{place}");
        }
    }
}

fn every_kind_of_register_is_shown() {
    let outcome = tracing("registers", 40, "", "registers").succeed();
    let text = outcome.file(FILE);
    let written = format!(": a3={:#x}, v", input(40));
    let endings = [
        "s_mov_b32 m0, 0x4321: m0=0x4321\n",
        "s_mov_b32 vcc_lo, exec_hi: vcc_lo=0xffffffff, exec_hi=0xffffffff\n",
        "s_and_b64 vcc, vcc, exec: vcc=0x8765ffffffff, vcc=0x8765ffffffff, exec=0xffffffffffffffff\n",
        "s_mov_b32 vcc_lo, ttmp8: vcc_lo=0x0, ttmp8=0x0\n",
    ];
    for part in endings.into_iter().chain([written.as_str()]) {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}

/// The numbered registers in an instruction's text, with ranges taken apart.
fn operands(instruction: &str) -> Vec<String> {
    let registers = |word: &str| {
        let (file, rest) = word.split_at_checked(1).filter(|(file, _)| "sva".contains(file))?;
        let rest = rest.trim_matches(['[', ']']);
        let (first, last) = rest.split_once(':').unwrap_or((rest, rest));
        Some(
            (first.parse::<u32>().ok()?..=last.parse().ok()?)
                .map(|n| format!("{file}{n}"))
                .collect::<Vec<_>>(),
        )
    };
    instruction.split([' ', ',']).filter_map(registers).flatten().collect()
}

fn a_function_is_traced_through_calls_and_shows_only_its_operands() {
    let callee = lines(&tracing("conv2", 5, "", "work").succeed());
    assert_eq!(shown(&callee, &[0x3000]), [(0x3000, input(5)), (0x3000, input(5).pow(2))]);
    let caller = lines(&tracing("work", 5, "", "work").succeed());
    assert_eq!(caller.iter().filter(|line| line.instruction.starts_with("s_swappc_b64")).count(), 2);
    assert!(caller.is_sorted_by(|a, b| a.offset < b.offset && b.offset <= a.offset + 8), "{caller:#?}");
    let store = caller.iter().find(|line| line.instruction.starts_with("global_store")).unwrap();
    assert!(store.numbers().contains(&input(5).pow(4)), "{store:?}");
    for line in caller.iter().chain(&callee) {
        let numbered =
            line.values.iter().map(|(name, _)| name.clone()).filter(|name| !operands(name).is_empty());
        assert_eq!(numbered.collect::<Vec<_>>(), operands(&line.instruction), "{line:?}");
    }
}

fn offsets_cut_a_part_out_of_the_whole_trace() {
    let whole = lines(&tracing("sequences::collatz", 9, "--group 1", "collatz").succeed());
    let offset = |literal| whole.iter().find(|line| line.instruction.contains(literal)).unwrap().offset;
    let (odd, even) = (offset(", 0x1000, "), offset(", 0x2000, "));
    for (min, max) in [(odd.min(even), odd.max(even)), (odd.max(even) - 1, 0)] {
        let part =
            lines(&tracing("sequences::collatz", 9, &format!("{min} {max} --group 1"), "collatz").succeed());
        let inside = whole.iter().filter(|line| line.offset >= min && (max == 0 || line.offset <= max));
        assert!(
            part.iter().map(|line| line.offset).eq(inside.clone().map(|line| line.offset)),
            "{min} {max}"
        );
        assert_eq!(shown(&part, &[0x1000, 0x2000]), shown(inside, &[0x1000, 0x2000]));
    }
}

fn an_equal_name_wins_and_a_pattern_labels_each_function() {
    let traced = |symbol| functions(&tracing(symbol, 0, "", "work work2 face").succeed());
    assert_eq!(traced("work"), ["work"]);
    assert_eq!(traced("^wor"), ["work", "work2"]);
    // It would do for a hexadecimal number.
    assert_eq!(traced("face"), ["face"]);
}

fn code_that_is_loaded_later_is_traced_and_an_equal_name_in_it_wins() {
    let module = code_object("lanes/late.cl");
    let outcome = tracing("stage", 0, "", "stage_one").args([&module, &module]).arg("stage_one").succeed();
    assert_eq!(functions(&outcome), ["stage"]);
    assert_eq!(lines(&outcome).iter().filter(|line| line.instruction == "s_endpgm").count(), 2);

    let bytes = fs::read(&module).unwrap();
    let elf = goblin::elf::Elf::parse(&bytes).unwrap();
    let address = format!("{:#x}", elf.syms.iter().find(|symbol| symbol.is_function()).unwrap().st_value + 4);
    assert_eq!(functions(&tracing(&address, 0, "", "spoil").arg(module).succeed()), ["stage"]);
}

fn sum(group: u64) -> u64 {
    (0..256).map(input).sum::<u64>() + 256 * group
}

fn sums(outcome: &Outcome, count: usize) -> bool {
    outcome
        .stdout
        .split_whitespace()
        .skip(1)
        .take(count)
        .map(|it| it.parse())
        .eq((0..count as u64).map(sum).map(Ok))
}

fn waves_are_stepped_through_barriers_and_told_apart() {
    let outcome = tracing("reduce", 63, "", "reduce").succeed();
    assert!(sums(&outcome, 3), "{outcome}");
    let lines = lines(&outcome);
    for (group, place) in (0..3).flat_map(|group| (0..4).map(move |place| (group, place))) {
        let name = format!(" group={group},0,0 wave={place}");
        assert_eq!(shown(of_wave(&lines, &name), &[0x4000]), [(0x4000, sum(group))], "{name}");
        assert_eq!(
            of_wave(&lines, &name).filter(|line| line.instruction == "s_barrier").count(),
            9,
            "{name}"
        );
    }
}

fn one_wave_of_many_is_selected() {
    let outcome = tracing("reduce", 0, "--group 2 --wave 3", "reduce reduce").succeed();
    let waves = BTreeSet::from_iter(lines(&outcome).into_iter().map(|line| line.wave));
    let mut dispatches: Vec<u64> = waves
        .iter()
        .map(|name| {
            name.strip_suffix(" group=2,0,0 wave=3").expect(name)["dispatch=".len()..].parse().unwrap()
        })
        .collect();
    dispatches.sort_unstable();
    let [_, second] = dispatches[..] else { panic!("{waves:?}") };

    let outcome =
        tracing("reduce", 0, &format!("--dispatch {second} --wave 1 --group 2"), "reduce many").succeed();
    let lines = lines(&outcome);
    assert!(lines.iter().all(|line| line.wave == format!("dispatch={second} group=2,0,0 wave=1")));
    assert_eq!(shown(&lines, &[0x4000]), [(0x4000, sum(2))]);
    let expected: String = (0..256).map(|group| format!(" {}", sum(group))).collect();
    assert!(outcome.stdout.ends_with(&format!("many:{expected}\n")), "{outcome}");
}

fn two_runs_differ_only_where_their_input_does() {
    let runs =
        ["collatz", "face collatz", "spoil collatz"].map(|steps| tracing("collatz", 31, "", steps).succeed());
    let diff = |other: usize| {
        let files = [0, other].map(|run| runs[run].dir().join(FILE));
        Run::on_host(stage().wavetap()).args(["lanes", "diff"]).args(files).finish()
    };
    let same = diff(1);
    assert!(same.status.success() && same.stdout.starts_with("no difference in "), "{same}");

    let spoiled = diff(2);
    let report: Vec<_> = spoiled.stdout.lines().collect();
    assert_eq!(spoiled.status.code(), Some(1), "{spoiled}");
    let values = format!(" is {:#x} against {:#x}", input(95), input(95) + 1);
    assert!(report[0].contains(" group=1,0,0 wave=0 differs") && report[0].ends_with(&values), "{spoiled}");
    assert!(
        report.iter().any(|line| line.starts_with("> ") && line.contains(": global_load_dword ")),
        "{spoiled}"
    );
}
