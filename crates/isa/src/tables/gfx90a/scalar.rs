//! Scalar arithmetic, control and memory.

use crate::tables::Table;
use crate::tables::form::*;

pub const SOP1: Table = table! { 56:
    (B32 <- B32) {
        0 s_mov_b32  2 s_cmov_b32  4 s_not_b32  6 s_wqm_b32  8 s_brev_b32  10 s_bcnt0_i32_b32
        12 s_bcnt1_i32_b32  14 s_ff0_i32_b32  16 s_ff1_i32_b32  18 s_flbit_i32_b32  20 s_flbit_i32
        22 s_sext_i32_i8  23 s_sext_i32_i16  24 s_bitset0_b32  26 s_bitset1_b32  40 s_quadmask_b32
        44 s_movreld_b32  48 s_abs_i32
    }
    (B64 <- B64) {
        1 s_mov_b64  3 s_cmov_b64  5 s_not_b64  7 s_wqm_b64  9 s_brev_b64  30 s_swappc_b64
        32 s_and_saveexec_b64  33 s_or_saveexec_b64  34 s_xor_saveexec_b64  35 s_andn2_saveexec_b64
        36 s_orn2_saveexec_b64  37 s_nand_saveexec_b64  38 s_nor_saveexec_b64  39 s_xnor_saveexec_b64
        41 s_quadmask_b64  45 s_movreld_b64  51 s_andn1_saveexec_b64  52 s_orn1_saveexec_b64
        53 s_andn1_wrexec_b64  54 s_andn2_wrexec_b64
    }
    (B32 <- B64) {
        11 s_bcnt0_i32_b64  13 s_bcnt1_i32_b64  15 s_ff0_i32_b64  17 s_ff1_i32_b64  19 s_flbit_i32_b64
    }
    (B32 <- B64; SIGNED) { 21 s_flbit_i32_i64 }
    (B64 <- B32) { 25 s_bitset0_b64  27 s_bitset1_b64  55 s_bitreplicate_b64_b32 }
    (B64 <-) { 28 s_getpc_b64 }
    (NO <- B64; REGISTER_SOURCE) { 29 s_setpc_b64  31 s_rfe_b64 }
    (B32 <- B32; REGISTER_SOURCE) { 42 s_movrels_b32 }
    (B64 <- B64; REGISTER_SOURCE) { 43 s_movrels_b64 }
    (NO <- B32; REGISTER_SOURCE) { 46 s_cbranch_join }
    (NO <- B32) { 50 s_set_gpr_idx_idx }
};

pub const SOP2: Table = table! { 53:
    (B32 <- B32 B32) {
        0 s_add_u32  1 s_sub_u32  2 s_add_i32  3 s_sub_i32  4 s_addc_u32  5 s_subb_u32  6 s_min_i32
        7 s_min_u32  8 s_max_i32  9 s_max_u32  10 s_cselect_b32  12 s_and_b32  14 s_or_b32  16 s_xor_b32
        18 s_andn2_b32  20 s_orn2_b32  22 s_nand_b32  24 s_nor_b32  26 s_xnor_b32  28 s_lshl_b32
        30 s_lshr_b32  32 s_ashr_i32  34 s_bfm_b32  36 s_mul_i32  37 s_bfe_u32  38 s_bfe_i32  42 s_absdiff_i32
        44 s_mul_hi_u32  45 s_mul_hi_i32  46 s_lshl1_add_u32  47 s_lshl2_add_u32  48 s_lshl3_add_u32
        49 s_lshl4_add_u32  50 s_pack_ll_b32_b16  51 s_pack_lh_b32_b16  52 s_pack_hh_b32_b16
    }
    (B64 <- B64 B64) {
        11 s_cselect_b64  13 s_and_b64  15 s_or_b64  17 s_xor_b64  19 s_andn2_b64  21 s_orn2_b64
        23 s_nand_b64  25 s_nor_b64  27 s_xnor_b64
    }
    (B64 <- B64 B32) { 29 s_lshl_b64  31 s_lshr_b64  39 s_bfe_u64 }
    (B64 <- B64 B32; SIGNED) { 33 s_ashr_i64  40 s_bfe_i64 }
    (B64 <- B32 B32) { 35 s_bfm_b64 }
    (NO <- B64 B64) { 41 s_cbranch_g_fork }
    (NO <- B64 B32) { 43 s_rfe_restore_b64 }
};

pub const SOPK: Table = table! { 22:
    (B32 <-) { 0 s_movk_i32  1 s_cmovk_i32  17 s_getreg_b32 }
    (NO <- B32) {
        2 s_cmpk_eq_i32  3 s_cmpk_lg_i32  4 s_cmpk_gt_i32  5 s_cmpk_ge_i32  6 s_cmpk_lt_i32  7 s_cmpk_le_i32
        8 s_cmpk_eq_u32  9 s_cmpk_lg_u32  10 s_cmpk_gt_u32  11 s_cmpk_ge_u32  12 s_cmpk_lt_u32
        13 s_cmpk_le_u32  18 s_setreg_b32
    }
    (B32 <- B32) { 14 s_addk_i32  15 s_mulk_i32 }
    (NO <- B64) { 16 s_cbranch_i_fork }
    (NO <- B32; K_SECOND) { 20 s_setreg_imm32_b32 }
    (B64 <-) { 21 s_call_b64 }
};

pub const SOPC: Table = table! { 20:
    (NO <- B32 B32) {
        0 s_cmp_eq_i32  1 s_cmp_lg_i32  2 s_cmp_gt_i32  3 s_cmp_ge_i32  4 s_cmp_lt_i32  5 s_cmp_le_i32
        6 s_cmp_eq_u32  7 s_cmp_lg_u32  8 s_cmp_gt_u32  9 s_cmp_ge_u32  10 s_cmp_lt_u32  11 s_cmp_le_u32
        12 s_bitcmp0_b32  13 s_bitcmp1_b32  16 s_setvskip
    }
    (NO <- B64 B32) { 14 s_bitcmp0_b64  15 s_bitcmp1_b64 }
    (NO <- B32; IMMEDIATE) { 17 s_set_gpr_idx_on }
    (NO <- B64 B64) { 18 s_cmp_eq_u64  19 s_cmp_lg_u64 }
};

pub const SOPP: Table = table! { 31:
    (NO <-; IMMEDIATE) {
        0 s_nop  1 s_endpgm  2 s_branch  4 s_cbranch_scc0  5 s_cbranch_scc1  6 s_cbranch_vccz
        7 s_cbranch_vccnz  8 s_cbranch_execz  9 s_cbranch_execnz  11 s_setkill  12 s_waitcnt  13 s_sethalt
        14 s_sleep  15 s_setprio  16 s_sendmsg  17 s_sendmsghalt  18 s_trap  20 s_incperflevel
        21 s_decperflevel  23 s_cbranch_cdbgsys  24 s_cbranch_cdbguser  25 s_cbranch_cdbgsys_or_user
        26 s_cbranch_cdbgsys_and_user  29 s_set_gpr_idx_mode
    }
    (NO <-) {
        3 s_wakeup  10 s_barrier  19 s_icache_inv  22 s_ttracedata  27 s_endpgm_saved  28 s_set_gpr_idx_off
        30 s_endpgm_ordered_ps_done
    }
};

pub const SMEM: Table = table! { 173:
    (B32 <- B64) { 0 s_load_dword  5 s_scratch_load_dword }
    (B64 <- B64) { 1 s_load_dwordx2  6 s_scratch_load_dwordx2 }
    (X4 <- B64) { 2 s_load_dwordx4  7 s_scratch_load_dwordx4 }
    (X8 <- B64) { 3 s_load_dwordx8 }
    (X16 <- B64) { 4 s_load_dwordx16 }
    (B32 <- X4) { 8 s_buffer_load_dword }
    (B64 <- X4) { 9 s_buffer_load_dwordx2 }
    (X4 <- X4) { 10 s_buffer_load_dwordx4 }
    (X8 <- X4) { 11 s_buffer_load_dwordx8 }
    (X16 <- X4) { 12 s_buffer_load_dwordx16 }
    (NO <- B64 B32) { 16 s_store_dword  21 s_scratch_store_dword }
    (NO <- B64 B64) { 17 s_store_dwordx2  22 s_scratch_store_dwordx2 }
    (NO <- B64 X4) { 18 s_store_dwordx4  23 s_scratch_store_dwordx4 }
    (NO <- X4 B32) { 24 s_buffer_store_dword }
    (NO <- X4 B64) { 25 s_buffer_store_dwordx2 }
    (NO <- X4 X4) { 26 s_buffer_store_dwordx4 }
    (NO <-) { 32 s_dcache_inv  33 s_dcache_wb  34 s_dcache_inv_vol  35 s_dcache_wb_vol }
    (B64 <-) { 36 s_memtime  37 s_memrealtime }
    (NO <- B64; IMMEDIATE) { 38 s_atc_probe }
    (NO <- X4; IMMEDIATE) { 39 s_atc_probe_buffer }
    (NO <- B64) { 40 s_dcache_discard  41 s_dcache_discard_x2 }
    (B32 <- X4 B32) {
        64 s_buffer_atomic_swap  66 s_buffer_atomic_add  67 s_buffer_atomic_sub  68 s_buffer_atomic_smin
        69 s_buffer_atomic_umin  70 s_buffer_atomic_smax  71 s_buffer_atomic_umax  72 s_buffer_atomic_and
        73 s_buffer_atomic_or  74 s_buffer_atomic_xor  75 s_buffer_atomic_inc  76 s_buffer_atomic_dec
    }
    (B32 <- X4 B64) { 65 s_buffer_atomic_cmpswap }
    (B64 <- X4 B64) {
        96 s_buffer_atomic_swap_x2  98 s_buffer_atomic_add_x2  99 s_buffer_atomic_sub_x2
        100 s_buffer_atomic_smin_x2  101 s_buffer_atomic_umin_x2  102 s_buffer_atomic_smax_x2
        103 s_buffer_atomic_umax_x2  104 s_buffer_atomic_and_x2  105 s_buffer_atomic_or_x2
        106 s_buffer_atomic_xor_x2  107 s_buffer_atomic_inc_x2  108 s_buffer_atomic_dec_x2
    }
    (B64 <- X4 X4) { 97 s_buffer_atomic_cmpswap_x2 }
    (B32 <- B64 B32) {
        128 s_atomic_swap  130 s_atomic_add  131 s_atomic_sub  132 s_atomic_smin  133 s_atomic_umin
        134 s_atomic_smax  135 s_atomic_umax  136 s_atomic_and  137 s_atomic_or  138 s_atomic_xor
        139 s_atomic_inc  140 s_atomic_dec
    }
    (B32 <- B64 B64) { 129 s_atomic_cmpswap }
    (B64 <- B64 B64) {
        160 s_atomic_swap_x2  162 s_atomic_add_x2  163 s_atomic_sub_x2  164 s_atomic_smin_x2
        165 s_atomic_umin_x2  166 s_atomic_smax_x2  167 s_atomic_umax_x2  168 s_atomic_and_x2
        169 s_atomic_or_x2  170 s_atomic_xor_x2  171 s_atomic_inc_x2  172 s_atomic_dec_x2
    }
    (B64 <- B64 X4) { 161 s_atomic_cmpswap_x2 }
};
