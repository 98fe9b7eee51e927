//! Instructions whose lanes differ: DPP, counts of lanes, and moves between them.

use crate::exec::testing::{Rig, assemble_each};

const OLD: u32 = 999;

fn numbered() -> Rig {
    let mut rig = Rig::new();
    rig.set(0, |_| OLD);
    rig.set(2, |lane| 100 + lane);
    rig
}

#[test]
fn each_dpp_control_reads_its_lane() {
    const NONE: u32 = OLD - 100;
    const LANES: [usize; 8] = [0, 1, 6, 15, 16, 31, 45, 63];
    let controls = [
        ("quad_perm:[3,0,1,1]", [3, 0, 5, 13, 19, 29, 44, 61]),
        ("row_shl:3", [3, 4, 9, NONE, 19, NONE, NONE, NONE]),
        ("row_shr:2", [NONE, NONE, 4, 13, NONE, 29, 43, 61]),
        ("row_ror:2", [14, 15, 4, 13, 30, 29, 43, 61]),
        ("wave_shl:1", [1, 2, 7, 16, 17, 32, 46, NONE]),
        ("wave_rol:1", [1, 2, 7, 16, 17, 32, 46, 0]),
        ("wave_shr:1", [NONE, 0, 5, 14, 15, 30, 44, 62]),
        ("wave_ror:1", [63, 0, 5, 14, 15, 30, 44, 62]),
        ("row_mirror", [15, 14, 9, 0, 31, 16, 34, 48]),
        ("row_half_mirror", [7, 6, 1, 8, 23, 24, 42, 56]),
        ("row_bcast:15 row_mask:0xa", [NONE, NONE, NONE, NONE, 15, 15, NONE, 47]),
        ("row_bcast:31 row_mask:0xc", [NONE, NONE, NONE, NONE, NONE, NONE, 31, 31]),
        ("row_newbcast:5 bank_mask:0x9", [5, 5, NONE, 5, 21, 21, 37, 53]),
    ];
    let codes = assemble_each(controls.map(|(control, _)| format!("v_mov_b32_dpp v0, v2 {control}")));
    for ((control, from), code) in controls.into_iter().zip(codes) {
        let mut rig = numbered();
        rig.run_code(&code);
        let row = rig.wave.row(crate::exec::Vreg::v(0));
        assert_eq!(LANES.map(|lane| row.0[lane] - 100), from, "{control}");
    }
}

#[test]
fn an_inactive_or_missing_source_lane_stops_the_write_or_reads_as_zero() {
    let mut rig = numbered();
    rig.set(1, |_| OLD);
    rig.wave.set_exec(!(1 << 40));
    rig.run("v_add_u32_dpp v0, v2, v2 wave_shr:1\nv_add_u32_dpp v1, v2, v2 wave_shr:1 bound_ctrl:1");
    rig.expect(0, |lane| if matches!(lane, 0 | 40 | 41) { OLD } else { 199 + 2 * lane });
    rig.expect(1, |lane| match lane {
        40 => OLD,
        0 | 41 => 100 + lane,
        _ => 199 + 2 * lane,
    });
}

#[test]
fn dpp_moves_both_halves_of_a_double_and_then_negates() {
    let mut rig = Rig::new();
    let value = |lane: u64| lane as f64 + 0.1;
    rig.set64(2, |lane| value(lane).to_bits());
    rig.set64(4, |_| 1f64.to_bits());
    rig.run("v_fmac_f64_dpp v[0:1], -v[2:3], v[4:5] row_newbcast:3");
    let expected = |lane: u32| (-value((lane & !15 | 3).into())).to_bits();
    rig.expect(0, |lane| expected(lane) as u32);
    rig.expect(1, |lane| (expected(lane) >> 32) as u32);
}

#[test]
fn masks_are_read_and_written_lane_by_lane() {
    const MASK: u64 = 0x8421_0000_ffff_1234;
    let mut rig = numbered();
    rig.wave.set_scalar64(4, MASK);
    rig.run(
        "v_mbcnt_lo_u32_b32 v0, s4, 1
         v_mbcnt_hi_u32_b32 v0, s5, v0
         v_cndmask_b32 v1, 0, v2, s[4:5]
         v_addc_co_u32 v3, s[6:7], -1, 0, s[4:5]",
    );
    rig.expect(0, |lane| 1 + (0..lane).filter(|below| MASK >> below & 1 != 0).count() as u32);
    rig.expect(1, |lane| (MASK >> lane & 1) as u32 * (100 + lane));
    assert_eq!(rig.wave.scalar64(6), MASK);
}

#[test]
fn single_lanes_are_reached_whatever_is_active() {
    let mut rig = numbered();
    rig.wave.set_scalar(9, 64 + 7);
    rig.run(
        "s_mov_b64 exec, 0x30
         v_readfirstlane_b32 s0, v2
         s_mov_b64 exec, 0
         v_readfirstlane_b32 s1, v2
         v_readlane_b32 s2, v2, s9
         v_writelane_b32 v0, s2, 63",
    );
    assert_eq!([0, 1, 2].map(|number| rig.wave.scalar(number)), [104, 100, 107]);
    rig.expect(0, |lane| if lane == 63 { 107 } else { OLD });
}

#[test]
fn swaps_and_accumulator_moves_touch_active_lanes_only() {
    let mut rig = numbered();
    rig.wave.set_exec(0xff);
    rig.run(
        "v_swap_b32 v0, v2\nv_accvgpr_write_b32 a2, v0\nv_accvgpr_mov_b32 a0, a2\nv_accvgpr_read_b32 v1, a0",
    );
    rig.expect(2, |lane| if lane < 8 { OLD } else { 100 + lane });
    rig.expect(1, |lane| if lane < 8 { 100 + lane } else { 0 });
}

#[test]
fn four_masked_distances_fill_four_registers() {
    let mut rig = Rig::new();
    rig.set64(4, |_| 0x8070_6050_4030_2010);
    (0..4).for_each(|index| rig.set(8 + index, |lane| 1000 * u32::from(index) + lane));
    rig.run("v_mqsad_u32_u8 v[0:3], v[4:5], 1, v[8:11]");
    (0..4).for_each(|index| rig.expect(index, |lane| 1016 * u32::from(index) + 15 + lane));
}
