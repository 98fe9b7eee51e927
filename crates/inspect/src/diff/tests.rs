use super::*;

fn report(a: &str, b: &str, is_exact: bool) -> String {
    let [a, b] = [a, b].map(|text| Trace::parse(text).unwrap());
    Comparison::new(["a", "b"], [&a, &b], is_exact).to_string()
}

fn verdict(a: &str, b: &str) -> String {
    report(a, b, false).lines().next().unwrap().to_owned()
}

fn wave(dispatch: u32, group: u32, values: &[(u32, u32)]) -> String {
    let line = |(offset, value): &(u32, u32)| format!("f+{offset}: v_mov_b32_e32 v0, 1: v0={value:#x}\n");
    format!("# wave dispatch={dispatch} group={group},0,0 wave=0\n")
        + &values.iter().map(line).collect::<String>()
}

/// Loads a pointer, adds to it, spills and reloads its low half, and loads `datum` through it.
fn chase(pointer: u64, datum: u32) -> String {
    let (low, high, moved) = (pointer as u32, pointer >> 32, pointer + 0x2000);
    let (sum, carry, top) = (moved as u32, (moved >> 32) - high, moved >> 32);
    format!(
        "f+0: s_load_dwordx2 s[0:1], s[4:5], 0x0: s0={low:#x}, s1={high:#x}, s4={sum:#x}, s5={high:#x}
         f+8: v_add_co_u32_e32 v0, vcc, s0, v0: v0={sum:#x}, vcc={carry:#x}, s0={low:#x}, v0=0x2000
         f+12: v_addc_co_u32_e64 v1, s[8:9], s1, 0, vcc: v1={top:#x}, s8=0x0, s9=0x0, s1={high:#x}, vcc={carry:#x}
         f+20: ds_write_b32 v9, v0: v9=0x0, v0={sum:#x}
         f+28: ds_read_b32 v7, v9: v7={sum:#x}, v9=0x0
         f+36: global_load_dword v2, v[0:1], off: v2={datum:#x}, v0={sum:#x}, v1={top:#x}"
    )
}

#[test]
fn interleaving_and_packet_ids_are_no_difference() {
    let a = [wave(1, 0, &[(0, 1), (4, 2)]), wave(1, 1, &[(0, 3)]), wave(2, 0, &[(0, 4)])].concat();
    let b =
        [wave(5, 1, &[(0, 3)]), wave(5, 0, &[(0, 1)]), wave(9, 0, &[(0, 4)]), wave(5, 0, &[(4, 2)])].concat();
    assert_eq!(report(&a, &b, true), "no difference in 4 instructions of 3 waves\n");
}

#[test]
fn the_earliest_difference_of_the_earliest_dispatch_is_shown() {
    let trace =
        |n| [wave(1, 0, &[(0, 1), (4, 1), (8, n)]), wave(1, 1, &[(0, 1), (4, n)]), wave(2, 0, &[(0, n)])];
    let expected = "wave dispatch=1 group=1,0,0 wave=0 differs at its instruction 2: v0 is 0x7 against 0x8\n  \
        a:6: f+0: v_mov_b32_e32 v0, 1: v0=0x1\n\
        < a:7: f+4: v_mov_b32_e32 v0, 1: v0=0x7\n\
        > b:7: f+4: v_mov_b32_e32 v0, 1: v0=0x8\n\
        3 of 3 waves with a difference\n";
    assert_eq!(report(&trace(7).concat(), &trace(8).concat(), false), expected);
}

#[test]
fn another_path_a_missing_wave_and_an_early_end_are_differences() {
    let whole = wave(1, 0, &[(0, 1), (4, 1)]);
    assert!(verdict(&whole, &wave(1, 0, &[(0, 1), (8, 1)])).ends_with("2: the lane takes different paths"));
    assert!(verdict(&whole, &wave(1, 0, &[(0, 1)])).ends_with("2: the wave's lines end in b"));
    assert!(verdict("", &whole).ends_with("1: the wave is only in b"));
    assert!(verdict(&format!("{whole}# queue 2\n{whole}"), &whole).ends_with("1: the wave is only in a"));
}

#[test]
fn addresses_are_followed_and_what_they_lead_to_is_compared() {
    let [here, there] = [0x7f12_ffff_f040, 0x7a00_0300_0040];
    let same =
        "no difference in 6 instructions of 1 wave, but for addresses in 6 (--exact compares those too)";
    assert_eq!(verdict(&chase(here, 0), &chase(there, 0)), same);
    // The carry differs as 1 against 0 too.
    assert!(verdict(&chase(here, 1), &chase(there, 0)).ends_with("6: v2 is 0x1 against 0x0"));
    assert!(verdict(&chase(here, 0), &chase(there + 4, 0)).contains("instruction 1: s0 is"));
    assert!(report(&chase(here, 0), &chase(there, 0), true).contains("instruction 1: s0 is"));
}

#[test]
fn a_pointer_argument_is_known_though_its_halves_never_share_a_line() {
    let callee = |low: u32, high: u32| {
        format!(
            "f+0: v_mov_b32_e32 v4, v0: v4={low:#x}, v0={low:#x}\nf+4: v_mov_b32_e32 v5, v1: v5={high:#x}, v1={high:#x}"
        )
    };
    assert!(verdict(&callee(0x1000, 0x7f00), &callee(0x9000, 0x7e00)).starts_with("no difference"));
    assert!(verdict(&callee(0x1000, 5), &callee(0x9000, 5)).contains("instruction 1: v4 is"));
}

#[test]
fn line_ends_blank_lines_and_remarks_are_passed_over() {
    let plain = wave(1, 0, &[(0, 1), (4, 2)]);
    for other in ["\r\n", "\r", " \n\n# checked\n"].map(|end| plain.replace('\n', end)) {
        assert_eq!(verdict(&plain, &other), "no difference in 2 instructions of 1 wave");
    }
}

#[test]
fn what_is_no_trace_is_refused_by_its_line() {
    for bad in [
        "hello",
        "f+x: s_nop 0",
        "f+0: s_mov_b32 s0, 1: s0=",
        "# wave dispatch=1 group=0,0 wave=0",
        "# queue x",
    ] {
        let message = Trace::parse(&format!("f+0: s_nop 0\n{bad}\n")).unwrap_err();
        assert!(message.starts_with("line 2 is not of the form") && message.ends_with(bad), "{message}");
    }
}

#[test]
fn a_range_of_registers_may_have_any_numbers() {
    let trace = format!("f+0: v_mov_b64 v[0:{}], 1: v0=0x1", u64::MAX);
    assert_eq!(verdict(&trace, &trace), "no difference in 1 instruction of 1 wave");
}

mod fuzz {
    use wavetap_fuzz::{Shape, fuzz};

    use super::*;

    #[test]
    fn any_trace_is_refused_or_equal_to_itself_and_can_be_compared_with_another() {
        let other = chase(0x7f00_0000_1000, 5);
        let waves = format!("# queue 2\n{}# source a.hip:7\n{other}", wave(1, 0, &[(0, 1), (4, 2)]));
        fuzz(Shape::Text, 1500, &[chase(0x7e00_0000_3000, 5), waves], |bytes| {
            let text = String::from_utf8_lossy(bytes);
            let Ok(trace) = Trace::parse(&text) else { return false };
            assert!(Comparison::new(["a", "b"], [&trace, &trace], false).is_equal());
            !report(&text, &other, false).is_empty()
        });
    }
}
