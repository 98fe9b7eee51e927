//! What LLVM's text can't show: the values of constants, accesses, control flow, and errors.
//! The encodings are those that `llvm-mc` gives for the text beside them.

use wavetap_isa::{Access, Architecture, DecodeError, Flow, Instruction, Place, decode};

const ADDRESS: u64 = 0x1000;

fn attempt(word: u64, length: usize) -> Result<Instruction, DecodeError> {
    decode(Architecture::Gfx90a, &word.to_le_bytes()[..length])
}

#[track_caller]
fn instruction(word: u64, text: &str) -> Instruction {
    let instruction = attempt(word, 8).unwrap();
    assert_eq!(instruction.to_string(), text);
    instruction
}

#[test]
fn constants_have_the_bits_that_their_type_receives() {
    for (word, text, bits) in [
        (0x7e00_02c1, "v_mov_b32_e32 v0, -1", 0xffff_ffff),
        (0xbe80_01c1, "s_mov_b64 s[0:1], -1", u64::MAX),
        (0x8000_0000_be80_01ff, "s_mov_b64 s[0:1], 0x80000000", 0x8000_0000),
        (0x8000_0000_7dd2_00ff, "v_cmp_lt_u64_e32 vcc, 0x80000000, v[0:1]", 0x8000_0000),
        (0x8000_0000_7dc2_00ff, "v_cmp_lt_i64_e32 vcc, 0x80000000, v[0:1]", 0xffff_ffff_8000_0000),
        (0x7e00_7af2, "v_rcp_f16_e32 v0, 1.0", 0x3c00),
        (0x7e00_44f8, "v_rcp_f32_e32 v0, 0.15915494", 0x3e22_f983),
        (0x7e00_4af5, "v_rcp_f64_e32 v[0:1], -2.0", (-2f64).to_bits()),
        (0x4008_0000_7e00_4aff, "v_rcp_f64_e32 v[0:1], 0x40080000", 3f64.to_bits()),
        (0x1802_02f2_d38f_4000, "v_pk_add_f16 v0, 1.0, v1", 0x3c00),
        (0x040a_02f2_d3a0_0000, "v_fma_mix_f32 v0, 1.0, v1, v2", 0x3f80_0000),
        (0x0c0a_02f2_d3a0_0000, "v_fma_mix_f32 v0, 1.0, v1, v2 op_sel_hi:[1,0,0]", 0x3c00),
    ] {
        assert_eq!(instruction(word, text).src[0].place, Place::Constant(bits), "{text}");
    }
}

#[test]
fn registers_are_marked_as_read_or_written() {
    for (word, text, expected) in [
        (0x3802_0480, "v_addc_co_u32_e32 v1, vcc, 0, v2, vcc", "=v1 =vcc v2 vcc"),
        (0x0800_0802, "v_fmac_f64_e32 v[0:1], s[2:3], v[4:5]", "+v0 +v1 s2 s3 v4 v5"),
        (0x040e_0501_d206_0000, "v_fma_f16 v0, v1, v2, v3", "+v0 v1 v2 v3"),
        (0x040e_0501_d1ee_0000, "v_fma_legacy_f16 v0, v1, v2, v3", "=v0 v1 v2 v3"),
        (0x7e00_a301, "v_swap_b32 v0, v1", "+v0 +v1"),
        (0x1800_0101_d3d9_4003, "v_accvgpr_write_b32 a3, v1", "=a3 v1"),
        (0x7ef8_0501, "v_readfirstlane_b32 m0, v1", "=m0 v1"),
        (0xb76e_0004, "s_addk_i32 ttmp2, 0x4", "+ttmp2"),
        (0xb47f_0004, "s_cmpk_eq_u32 exec_hi, 0x4", "exec_hi"),
        (0xbee6_017e, "s_mov_b64 flat_scratch, exec", "=flat_scratch exec"),
        (0x0000_0006_c004_0002, "s_load_dwordx2 s[0:1], s[4:5], s6", "=s0 =s1 s4 s5 s6"),
        (0x0000_0000_c042_0002, "s_store_dword s0, s[4:5], 0x0", "s0 s4 s5"),
        (0x0000_0201_dd09_8000, "global_atomic_add v0, v1, v2, s[0:1] glc", "=v0 v1 v2 s0 s1"),
        (0x007f_0002_dc94_8000, "global_load_short_d16_hi v0, v[2:3], off", "+v0 v2 v3"),
        (0x8000_0000_e108_4000, "buffer_atomic_add v0, off, s[0:3], 0 glc", "+v0 s0 s1 s2 s3"),
        (0x8000_0000_e108_0000, "buffer_atomic_add v0, off, s[0:3], 0", "v0 s0 s1 s2 s3"),
        (0x0002_0100_d81c_0100, "ds_write2_b32 v0, v1, v2 offset1:1", "v0 v1 v2"),
    ] {
        let marked = instruction(word, text).registers().map(|(register, access)| match access {
            Access::Read => format!("{register}"),
            Access::Write => format!("={register}"),
            Access::ReadWrite => format!("+{register}"),
        });
        assert_eq!(marked.collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn control_flow_is_classified() {
    for (word, text, flow) in [
        (0xbf82_ffff, "s_branch 65535", Flow::Branch { target: ADDRESS }),
        (0xbf88_0003, "s_cbranch_execz 3", Flow::ConditionalBranch { target: ADDRESS + 16 }),
        (0xb802_0000, "s_cbranch_i_fork s[2:3], 0", Flow::ConditionalBranch { target: ADDRESS + 4 }),
        (0x9480_0402, "s_cbranch_g_fork s[2:3], s[4:5]", Flow::IndirectConditionalBranch { pair: 4 }),
        (0xbe80_2e00, "s_cbranch_join s0", Flow::Special),
        (0xbe80_1d1e, "s_setpc_b64 s[30:31]", Flow::IndirectBranch { pair: 30 }),
        (0xba9e_0001, "s_call_b64 s[30:31], 1", Flow::Call { target: ADDRESS + 8, link: 30 }),
        (0xbe9e_1e04, "s_swappc_b64 s[30:31], s[4:5]", Flow::IndirectCall { pair: 4, link: 30 }),
        (0xbe80_1f6c, "s_rfe_b64 ttmp[0:1]", Flow::Unknown),
        (0xbf81_0000, "s_endpgm", Flow::Terminate),
        (0xbf92_0007, "s_trap 7", Flow::Trap { id: 7 }),
        (0xbf8d_0001, "s_sethalt 1", Flow::Halt),
        (0xbf8d_0000, "s_sethalt 0", Flow::Sequential),
        (0xbf8a_0000, "s_barrier", Flow::Barrier),
        (0xbf8e_0001, "s_sleep 1", Flow::Sleep),
    ] {
        assert_eq!(instruction(word, text).flow(ADDRESS), flow, "{text}");
    }
}

#[test]
fn scalar_instructions_and_lane_moves_ignore_exec() {
    for (word, text, ignores) in [
        (0x0000_0000_c002_0002, "s_load_dword s0, s[4:5], 0x0", true),
        (0x0001_0701_d289_0000, "v_readlane_b32 s0, v1, 3", true),
        (0x0001_0600_d28a_0001, "v_writelane_b32 v1, s0, 3", true),
        (0x7d94_0080, "v_cmp_eq_u32_e32 vcc, 0, v0", false),
        (0x0000_0001_d86c_0000, "ds_read_b32 v0, v1", false),
    ] {
        assert_eq!(instruction(word, text).ignores_exec(), ignores, "{text}");
    }
}

#[test]
fn errors_name_their_cause() {
    assert_eq!(attempt(0xbf81_0000, 3), Err(DecodeError::Truncated { needed: 4 }));
    assert_eq!(attempt(0x7e00_02ff, 7), Err(DecodeError::Truncated { needed: 8 }));
    assert_eq!(attempt(u64::MAX, 8), Err(DecodeError::Illegal("no such encoding")));
    assert_eq!(attempt(0xbfff_0000, 4), Err(DecodeError::Illegal("no such opcode")));
    assert_eq!(attempt(0xbe81_0100, 4), Err(DecodeError::Illegal("misaligned scalar registers")));
    for (word, family, size) in
        [(0xf000_0100, "image", 8), (0xc400_0000, "export", 8), (0xd400_0000, "interpolation", 4)]
    {
        assert_eq!(attempt(word, 8), Err(DecodeError::Unsupported { family, size }));
    }
}
