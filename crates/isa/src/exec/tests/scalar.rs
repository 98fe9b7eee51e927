use crate::exec::{
    FaultKind, sreg,
    testing::{DATA, Rig, SEAM, assemble_each},
};

const ALL: u64 = u64::MAX;
const ONES: u64 = 0xffff_ffff;
const TOP: u64 = 0x8000_0000;
/// What the destination holds at first.
const OLD: u64 = 0xaaaa_aaaa;

/// An instruction, `s[2:3]`, `s[4:5]` and SCC; then the `s[0:1]` and SCC that it must give.
const CASES: &[(&str, u64, u64, u8, u64, u8)] = &[
    ("s_add_u32 s0, s2, s4", ONES, 2, 0, 1, 1),
    ("s_sub_u32 s0, s2, s4", 1, 2, 0, ONES, 1),
    ("s_add_i32 s0, s2, s4", TOP - 1, 1, 0, TOP, 1),
    ("s_add_i32 s0, s2, s4", ONES, 2, 1, 1, 0),
    ("s_sub_i32 s0, s2, s4", TOP, 1, 0, TOP - 1, 1),
    ("s_addc_u32 s0, s2, -1", 0, 0, 1, 0, 1),
    ("s_addc_u32 s0, s2, s4", 5, 6, 1, 12, 0),
    ("s_subb_u32 s0, s2, s4", 5, 5, 1, ONES, 1),
    ("s_subb_u32 s0, s2, s4", ONES, ONES - 1, 1, 0, 0),
    ("s_lshl3_add_u32 s0, s2, s4", 0x2000_0001, 2, 0, 10, 1),
    ("s_min_i32 s0, s2, s4", ONES, 1, 0, ONES, 1),
    ("s_min_u32 s0, s2, s4", ONES, 1, 1, 1, 0),
    ("s_max_i32 s0, s2, s4", ONES, 1, 1, 1, 0),
    ("s_max_u32 s0, s2, s4", ONES, 1, 0, ONES, 1),
    ("s_abs_i32 s0, s2", TOP, 0, 0, TOP, 1),
    ("s_absdiff_i32 s0, s2, s4", TOP, 1, 0, TOP - 1, 1),
    ("s_absdiff_i32 s0, s2, s4", 2, 5, 0, 3, 1),
    ("s_mul_i32 s0, s2, -3", 5, 0, 1, ONES - 14, 1),
    ("s_mul_hi_u32 s0, s2, s4", ONES, ONES, 0, ONES - 1, 0),
    ("s_mul_hi_i32 s0, s2, s4", TOP, 6, 0, ONES - 2, 0),
    ("s_mov_b64 s[0:1], -2", 0, 0, 0, ALL - 1, 0),
    ("s_mov_b64 s[0:1], 0x80000000", 0, 0, 0, TOP, 0),
    ("s_mov_b64 s[0:1], src_shared_base", 0, 0, 0, 1 << 48, 0),
    ("s_mov_b64 s[0:1], src_private_limit", 0, 0, 0, 2 << 48 | ONES, 0),
    ("s_add_u32 s0, src_scc, src_vccz", 0, 0, 1, 2, 0),
    ("s_movk_i32 s0, 0x8000", 0, 0, 0, 0xffff_8000, 0),
    ("s_cmovk_i32 s0, 7", 0, 0, 0, OLD, 0),
    ("s_cmov_b64 s[0:1], s[2:3]", ALL, 0, 1, ALL, 1),
    ("s_addk_i32 s0, 0xffff", 0, 0, 1, OLD - 1, 0),
    ("s_mulk_i32 s0, 0xffff", 0, 0, 0, 0x5555_5556, 0),
    ("s_cselect_b64 s[0:1], s[2:3], s[4:5]", 1, ALL, 0, ALL, 0),
    ("s_sext_i32_i8 s0, s2", 0x180, 0, 0, 0xffff_ff80, 0),
    ("s_sext_i32_i16 s0, s2", 0x1_7fff, 0, 0, 0x7fff, 0),
    ("s_pack_ll_b32_b16 s0, s2, s4", 0x1111_2222, 0x3333_4444, 0, 0x4444_2222, 0),
    ("s_pack_lh_b32_b16 s0, s2, s4", 0x1111_2222, 0x3333_4444, 0, 0x3333_2222, 0),
    ("s_pack_hh_b32_b16 s0, s2, s4", 0x1111_2222, 0x3333_4444, 0, 0x3333_1111, 0),
    ("s_not_b32 s0, s2", ONES, 0, 1, 0, 0),
    ("s_and_b64 s[0:1], s[2:3], s[4:5]", 12 << 32, 10 << 32, 0, 8 << 32, 1),
    ("s_or_b32 s0, s2, s4", 12, 10, 0, 14, 1),
    ("s_xor_b32 s0, s2, s4", 12, 10, 0, 6, 1),
    ("s_andn2_b32 s0, s2, s4", 12, 10, 0, 4, 1),
    ("s_orn2_b32 s0, s2, s4", 12, 10, 0, ONES - 2, 1),
    ("s_nand_b32 s0, s2, s4", 12, 10, 0, ONES - 8, 1),
    ("s_nor_b32 s0, s2, s4", 12, 10, 0, ONES - 14, 1),
    ("s_xnor_b32 s0, s2, s4", ONES, 0, 1, 0, 0),
    ("s_lshl_b32 s0, s2, s4", TOP, 33, 1, 0, 0),
    ("s_lshl_b64 s[0:1], s[2:3], s4", 3, 33, 0, 6 << 32, 1),
    ("s_lshr_b32 s0, s2, s4", TOP, 63, 0, 1, 1),
    ("s_ashr_i32 s0, s2, s4", TOP, 4, 0, 0xf800_0000, 1),
    ("s_ashr_i64 s[0:1], s[2:3], s4", 1 << 63, 62, 0, ALL - 1, 1),
    ("s_bfm_b32 s0, s2, s4", 36, 8, 0, 0xf00, 0),
    ("s_bfm_b64 s[0:1], s2, s4", 36, 8, 0, 0xfff_ffff_ff00, 0),
    ("s_bfe_u32 s0, s2, s4", 0xabcd, 0x8_0004, 0, 0xbc, 1),
    ("s_bfe_u32 s0, s2, s4", 0xabcd, 4, 1, 0, 0),
    ("s_bfe_i32 s0, s2, s4", 0xabcd, 0x8_0004, 0, 0xffff_ffbc, 1),
    ("s_bfe_u64 s[0:1], s[2:3], s4", ALL, 63 << 16, 0, ALL >> 1, 1),
    ("s_bfe_i64 s[0:1], s[2:3], s4", TOP, 32 << 16, 0, ALL << 31, 1),
    ("s_bitset0_b32 s0, s2", 33, 0, 0, OLD - 2, 0),
    ("s_bitset1_b64 s[0:1], s2", 33, 0, 0, OLD | 2 << 32, 0),
    ("s_brev_b32 s0, s2", 6, 0, 0, 0x6000_0000, 0),
    ("s_brev_b64 s[0:1], s[2:3]", 6, 0, 0, 6 << 60, 0),
    ("s_bcnt0_i32_b32 s0, s2", 7, 0, 0, 29, 1),
    ("s_bcnt1_i32_b64 s0, s[2:3]", ALL - 1, 0, 0, 63, 1),
    ("s_ff0_i32_b32 s0, s2", ONES, 0, 0, ONES, 0),
    ("s_ff0_i32_b64 s0, s[2:3]", ONES, 0, 0, 32, 0),
    ("s_ff1_i32_b32 s0, s2", 0, 0, 0, ONES, 0),
    ("s_ff1_i32_b64 s0, s[2:3]", 1 << 40, 0, 0, 40, 0),
    ("s_flbit_i32_b32 s0, s2", 0xcccc, 0, 0, 16, 0),
    ("s_flbit_i32_b64 s0, s[2:3]", 0, 0, 0, ONES, 0),
    ("s_flbit_i32 s0, s2", 0xffff_3333, 0, 0, 16, 0),
    ("s_flbit_i32 s0, s2", ONES, 0, 0, ONES, 0),
    ("s_flbit_i32_i64 s0, s[2:3]", 1, 0, 0, 63, 0),
    ("s_wqm_b32 s0, s2", 0x0102_0080, 0, 0, 0x0f0f_00f0, 1),
    ("s_quadmask_b32 s0, s2", 0x0102_0080, 0, 0, 0b0101_0010, 1),
    ("s_bitreplicate_b64_b32 s[0:1], s2", TOP + 5, 0, 0, 3 << 62 | 0x33, 0),
    ("s_cmp_lt_i32 s2, s4", ONES, 0, 0, OLD, 1),
    ("s_cmp_lt_u32 s2, s4", ONES, 0, 1, OLD, 0),
    ("s_cmp_ge_i32 s2, s4", 3, 3, 0, OLD, 1),
    ("s_cmp_gt_u32 s2, s4", 3, 3, 1, OLD, 0),
    ("s_cmp_eq_u32 s2, -1", ONES, 0, 0, OLD, 1),
    ("s_cmp_lg_u64 s[2:3], 0", 1 << 32, 0, 0, OLD, 1),
    ("s_cmpk_eq_i32 s2, 0xffff", ONES, 0, 0, OLD, 1),
    ("s_cmpk_le_u32 s2, 0xffff", 0x1_0000, 0, 1, OLD, 0),
    ("s_bitcmp0_b32 s2, s4", 2, 33, 1, OLD, 0),
    ("s_bitcmp1_b64 s[2:3], s4", 2 << 32, 33, 0, OLD, 1),
    ("s_mov_b32 m0, 2\ns_movrels_b64 s[0:1], s[2:3]", 1, ALL, 0, ALL, 0),
    ("s_mov_b32 m0, 1\ns_movreld_b32 s0, s2", 7, 0, 0, 7 << 32 | OLD, 0),
    ("s_getreg_b32 s0, hwreg(HW_REG_SH_MEM_BASES)", 0, 0, 0, 0x1_0002, 0),
    ("s_setreg_b32 hwreg(HW_REG_MODE, 4, 2), s2\ns_getreg_b32 s0, hwreg(HW_REG_MODE, 2, 8)", 7, 0, 0, 12, 0),
    ("s_memtime s[0:1]", 0, 0, 0, 0x11_0000_0001, 0),
    ("s_memrealtime s[0:1]", 0, 0, 0, 0x22_0000_0002, 0),
];

#[test]
fn scalar_arithmetic_gives_its_result_and_condition() {
    let mut rig = Rig::new();
    for (&(text, a, b, scc, result, scc_after), code) in
        CASES.iter().zip(assemble_each(CASES.iter().map(|c| c.0)))
    {
        [(0, OLD), (2, a), (4, b)]
            .into_iter()
            .for_each(|(number, value)| rig.wave.set_scalar64(number, value));
        rig.wave.scc = scc != 0;
        rig.run_code(&code);
        assert_eq!((rig.wave.scalar64(0), u8::from(rig.wave.scc)), (result, scc_after), "{text}");
    }
}

#[test]
fn operations_on_exec_keep_the_old_mask_or_the_new() {
    let cases = [
        ("and_save", 8),
        ("or_save", 14),
        ("xor_save", 6),
        ("andn1_save", 2),
        ("andn2_save", 4),
        ("orn1_save", !4),
        ("orn2_save", !2),
        ("nand_save", !8),
        ("nor_save", !14),
        ("xnor_save", !6),
        ("andn1_wr", 2),
        ("andn2_wr", 4),
    ];
    let mut rig = Rig::new();
    let codes = assemble_each(cases.map(|(name, _)| format!("s_{name}exec_b64 s[0:1], 12")));
    for ((name, exec), code) in cases.into_iter().zip(codes) {
        rig.wave.set_exec(10);
        rig.run_code(&code);
        let kept = if name.ends_with("save") { 10 } else { exec };
        assert_eq!((rig.wave.exec(), rig.wave.scalar64(0), rig.wave.scc), (exec, kept, true), "{name}");
    }
}

#[test]
fn scalar_loads_add_both_offsets_and_cross_mappings() {
    let mut rig = Rig::new();
    rig.number_dwords(0);
    rig.wave.set_scalar64(0, SEAM);
    rig.wave.set_scalar(2, 0x103);
    rig.run("s_load_dwordx16 s[16:31], s[0:1], -0x20\ns_load_dword s3, s[0:1], s2\ns_load_dword vcc_hi, s[0:1], s2 offset:8");
    assert!((0..16).all(|index| rig.wave.scalar(16 + index) == 0x7fe0 + 4 * u32::from(index)));
    assert_eq!((rig.wave.scalar(3), rig.wave.scalar(sreg::VCC + 1)), (0x8100, 0x8108));
}

#[test]
fn scalar_buffer_accesses_end_at_the_last_record() {
    let mut rig = Rig::new();
    rig.number_dwords(1);
    rig.wave.set_scalar64(0, DATA);
    rig.wave.set_scalar(2, 16);
    rig.run("s_buffer_load_dwordx4 s[4:7], s[0:3], 8\ns_buffer_store_dwordx2 s[4:5], s[0:3], 12");
    assert_eq!([4, 5, 6, 7].map(|number| rig.wave.scalar(number)), [9, 13, 0, 0]);
    assert_eq!([rig.dword(DATA + 12), rig.dword(DATA + 16)], [9, 17]);
}

#[test]
fn a_scalar_atomic_returns_the_old_value_only_if_asked() {
    let mut rig = Rig::new();
    [(0, DATA), (2, ONES), (4, 9), (6, 2 * ONES)]
        .into_iter()
        .for_each(|(n, value)| rig.wave.set_scalar64(n, value));
    rig.run("s_atomic_add_x2 s[2:3], s[0:1], 0\ns_atomic_add_x2 s[2:3], s[0:1], 0\ns_atomic_cmpswap_x2 s[4:7], s[0:1], 0 glc");
    assert_eq!(
        (rig.wave.scalar64(2), rig.wave.scalar64(4), rig.read(DATA)),
        (ONES, 2 * ONES, 9u64.to_le_bytes())
    );
}

#[test]
fn a_wild_scalar_load_names_no_lane() {
    let fault = Rig::new().fault("s_load_dword s2, s[0:1], 0x10");
    assert!(matches!(fault.kind, FaultKind::Unmapped(_)));
    assert_eq!(fault.to_string(), "read at unmapped address 0x10 in `s_load_dword s2, s[0:1], 0x10`");
}
