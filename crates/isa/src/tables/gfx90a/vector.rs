//! Vector arithmetic.

use crate::tables::Table;
use crate::tables::form::*;

pub const VOP1: Table = table! { 128:
    (NO <-) { 0 v_nop }
    (B32 <- B32) {
        1 v_mov_b32  43 v_not_b32  44 v_bfrev_b32  45 v_ffbh_u32  46 v_ffbl_b32  47 v_ffbh_i32
        55 v_screen_partition_4se_b32  79 v_sat_pk_u8_i16
    }
    (B32 <- B32; SCALAR_RESULT VECTOR_FIRST SINGLE) { 2 v_readfirstlane_b32 }
    (B32 <- F64; CLAMP OMOD NO_SDWA) { 3 v_cvt_i32_f64  21 v_cvt_u32_f64  48 v_frexp_exp_i32_f64 }
    (F64 <- B32; CLAMP OMOD NO_SDWA) { 4 v_cvt_f64_i32  22 v_cvt_f64_u32 }
    (F32 <- B32; CLAMP OMOD) {
        5 v_cvt_f32_i32  6 v_cvt_f32_u32  14 v_cvt_off_f32_i4  17 v_cvt_f32_ubyte0  18 v_cvt_f32_ubyte1
        19 v_cvt_f32_ubyte2  20 v_cvt_f32_ubyte3
    }
    (B32 <- F32; CLAMP OMOD) { 7 v_cvt_u32_f32  8 v_cvt_i32_f32 }
    (F16 <- F32; CLAMP OMOD) { 10 v_cvt_f16_f32 }
    (F32 <- F16; CLAMP OMOD) { 11 v_cvt_f32_f16 }
    (B32 <- F32; CLAMP) { 12 v_cvt_rpi_i32_f32  13 v_cvt_flr_i32_f32  51 v_frexp_exp_i32_f32 }
    (F32 <- F64; CLAMP OMOD NO_SDWA) { 15 v_cvt_f32_f64 }
    (F64 <- F32; CLAMP OMOD NO_SDWA) { 16 v_cvt_f64_f32 }
    (F64 <- F64; CLAMP OMOD NO_SDWA) {
        23 v_trunc_f64  24 v_ceil_f64  25 v_rndne_f64  26 v_floor_f64  37 v_rcp_f64  38 v_rsq_f64
        40 v_sqrt_f64  49 v_frexp_mant_f64  50 v_fract_f64
    }
    (F32 <- F32; CLAMP OMOD) {
        27 v_fract_f32  28 v_trunc_f32  29 v_ceil_f32  30 v_rndne_f32  31 v_floor_f32  32 v_exp_f32
        33 v_log_f32  34 v_rcp_f32  35 v_rcp_iflag_f32  36 v_rsq_f32  39 v_sqrt_f32  41 v_sin_f32
        42 v_cos_f32  52 v_frexp_mant_f32  75 v_exp_legacy_f32  76 v_log_legacy_f32
    }
    (NO <-; NO_SDWA NO_DPP) { 53 v_clrexcp }
    (F16 <- B16; CLAMP OMOD) { 57 v_cvt_f16_u16  58 v_cvt_f16_i16 }
    (B16 <- F16; CLAMP OMOD) {
        59 v_cvt_u16_f16  60 v_cvt_i16_f16  67 v_frexp_exp_i16_f16  77 v_cvt_norm_i16_f16
        78 v_cvt_norm_u16_f16
    }
    (F16 <- F16; CLAMP OMOD) {
        61 v_rcp_f16  62 v_sqrt_f16  63 v_rsq_f16  64 v_log_f16  65 v_exp_f16  66 v_frexp_mant_f16
        68 v_floor_f16  69 v_ceil_f16  70 v_trunc_f16  71 v_rndne_f16  72 v_fract_f16  73 v_sin_f16
        74 v_cos_f16
    }
    (B32 <- B32; VECTOR_FIRST SINGLE) { 81 v_swap_b32 }
    (B32 <- B32; TO_ACC FROM_ACC SINGLE) { 82 v_accvgpr_mov_b32 }
};

pub const VOP2: Table = table! { 62:
    (B32 <- B32 B32 B64; FLOAT_MODS MASK_IN) { 0 v_cndmask_b32 }
    (F32 <- F32 F32; CLAMP OMOD) {
        1 v_add_f32  2 v_sub_f32  3 v_subrev_f32  5 v_mul_f32  10 v_min_f32  11 v_max_f32
    }
    (F64 <- F64 F64; CLAMP OMOD ACCUMULATES NO_SDWA) { 4 v_fmac_f64 }
    (B32 <- B32 B32; CLAMP) { 6 v_mul_i32_i24  8 v_mul_u32_u24  52 v_add_u32  53 v_sub_u32  54 v_subrev_u32 }
    (B32 <- B32 B32) {
        7 v_mul_hi_i32_i24  9 v_mul_hi_u32_u24  12 v_min_i32  13 v_max_i32  14 v_min_u32  15 v_max_u32
        16 v_lshrrev_b32  17 v_ashrrev_i32  18 v_lshlrev_b32  19 v_and_b32  20 v_or_b32  21 v_xor_b32
        61 v_xnor_b32
    }
    (F32 <- F32 F32; CLAMP OMOD ACCUMULATES NO_SDWA) { 22 v_mac_f32  59 v_fmac_f32 }
    (F32 <- F32 F32; K_SECOND SINGLE) { 23 v_madmk_f32 }
    (F32 <- F32 F32; K_THIRD SINGLE) { 24 v_madak_f32 }
    (B32 <- B32 B32; CLAMP MASK_OUT) { 25 v_add_co_u32  26 v_sub_co_u32  27 v_subrev_co_u32 }
    (B32 <- B32 B32 B64; CLAMP MASK_OUT MASK_IN) { 28 v_addc_co_u32  29 v_subb_co_u32  30 v_subbrev_co_u32 }
    (F16 <- F16 F16; CLAMP OMOD) {
        31 v_add_f16  32 v_sub_f16  33 v_subrev_f16  34 v_mul_f16  45 v_max_f16  46 v_min_f16
    }
    (F16 <- F16 F16; CLAMP OMOD ACCUMULATES NO_SDWA) { 35 v_mac_f16 }
    (F16 <- F16 F16; K_SECOND SINGLE) { 36 v_madmk_f16 }
    (F16 <- F16 F16; K_THIRD SINGLE) { 37 v_madak_f16 }
    (B16 <- B16 B16; CLAMP) { 38 v_add_u16  39 v_sub_u16  40 v_subrev_u16 }
    (B16 <- B16 B16) {
        41 v_mul_lo_u16  42 v_lshlrev_b16  43 v_lshrrev_b16  44 v_ashrrev_i16  47 v_max_u16  48 v_max_i16
        49 v_min_u16  50 v_min_i16
    }
    (F16 <- F16 B32; CLAMP OMOD IDLE_MODS) { 51 v_ldexp_f16 }
    (F32 <- PF16 PF16; CLAMP OMOD ACCUMULATES NO_SDWA) { 55 v_dot2c_f32_f16 }
    (B32 <- B32 B32; CLAMP IDLE_MODS ACCUMULATES NO_SDWA) {
        56 v_dot2c_i32_i16  57 v_dot4c_i32_i8  58 v_dot8c_i32_i4
    }
    (PF16 <- PF16 PF16; CLAMP OMOD ACCUMULATES NO_SDWA) { 60 v_pk_fmac_f16 }
};

pub const VOPC: Table = table! { 256:
    (B64 <- F32 B32; SCALAR_RESULT NO_DPP) { 16 v_cmp_class_f32  17 v_cmpx_class_f32 }
    (B64 <- F64 B32; SCALAR_RESULT NO_SDWA NO_DPP) { 18 v_cmp_class_f64  19 v_cmpx_class_f64 }
    (B64 <- F16 B32; SCALAR_RESULT NO_DPP) { 20 v_cmp_class_f16  21 v_cmpx_class_f16 }
    (B64 <- F16 F16; SCALAR_RESULT CLAMP NO_DPP) {
        32 v_cmp_f_f16  33 v_cmp_lt_f16  34 v_cmp_eq_f16  35 v_cmp_le_f16  36 v_cmp_gt_f16  37 v_cmp_lg_f16
        38 v_cmp_ge_f16  39 v_cmp_o_f16  40 v_cmp_u_f16  41 v_cmp_nge_f16  42 v_cmp_nlg_f16  43 v_cmp_ngt_f16
        44 v_cmp_nle_f16  45 v_cmp_neq_f16  46 v_cmp_nlt_f16  47 v_cmp_tru_f16  48 v_cmpx_f_f16
        49 v_cmpx_lt_f16  50 v_cmpx_eq_f16  51 v_cmpx_le_f16  52 v_cmpx_gt_f16  53 v_cmpx_lg_f16
        54 v_cmpx_ge_f16  55 v_cmpx_o_f16  56 v_cmpx_u_f16  57 v_cmpx_nge_f16  58 v_cmpx_nlg_f16
        59 v_cmpx_ngt_f16  60 v_cmpx_nle_f16  61 v_cmpx_neq_f16  62 v_cmpx_nlt_f16  63 v_cmpx_tru_f16
    }
    (B64 <- F32 F32; SCALAR_RESULT CLAMP NO_DPP) {
        64 v_cmp_f_f32  65 v_cmp_lt_f32  66 v_cmp_eq_f32  67 v_cmp_le_f32  68 v_cmp_gt_f32  69 v_cmp_lg_f32
        70 v_cmp_ge_f32  71 v_cmp_o_f32  72 v_cmp_u_f32  73 v_cmp_nge_f32  74 v_cmp_nlg_f32  75 v_cmp_ngt_f32
        76 v_cmp_nle_f32  77 v_cmp_neq_f32  78 v_cmp_nlt_f32  79 v_cmp_tru_f32  80 v_cmpx_f_f32
        81 v_cmpx_lt_f32  82 v_cmpx_eq_f32  83 v_cmpx_le_f32  84 v_cmpx_gt_f32  85 v_cmpx_lg_f32
        86 v_cmpx_ge_f32  87 v_cmpx_o_f32  88 v_cmpx_u_f32  89 v_cmpx_nge_f32  90 v_cmpx_nlg_f32
        91 v_cmpx_ngt_f32  92 v_cmpx_nle_f32  93 v_cmpx_neq_f32  94 v_cmpx_nlt_f32  95 v_cmpx_tru_f32
    }
    (B64 <- F64 F64; SCALAR_RESULT CLAMP NO_SDWA NO_DPP) {
        96 v_cmp_f_f64  97 v_cmp_lt_f64  98 v_cmp_eq_f64  99 v_cmp_le_f64  100 v_cmp_gt_f64  101 v_cmp_lg_f64
        102 v_cmp_ge_f64  103 v_cmp_o_f64  104 v_cmp_u_f64  105 v_cmp_nge_f64  106 v_cmp_nlg_f64
        107 v_cmp_ngt_f64  108 v_cmp_nle_f64  109 v_cmp_neq_f64  110 v_cmp_nlt_f64  111 v_cmp_tru_f64
        112 v_cmpx_f_f64  113 v_cmpx_lt_f64  114 v_cmpx_eq_f64  115 v_cmpx_le_f64  116 v_cmpx_gt_f64
        117 v_cmpx_lg_f64  118 v_cmpx_ge_f64  119 v_cmpx_o_f64  120 v_cmpx_u_f64  121 v_cmpx_nge_f64
        122 v_cmpx_nlg_f64  123 v_cmpx_ngt_f64  124 v_cmpx_nle_f64  125 v_cmpx_neq_f64  126 v_cmpx_nlt_f64
        127 v_cmpx_tru_f64
    }
    (B64 <- B16 B16; SCALAR_RESULT NO_DPP) {
        160 v_cmp_f_i16  161 v_cmp_lt_i16  162 v_cmp_eq_i16  163 v_cmp_le_i16  164 v_cmp_gt_i16
        165 v_cmp_ne_i16  166 v_cmp_ge_i16  167 v_cmp_t_i16  168 v_cmp_f_u16  169 v_cmp_lt_u16
        170 v_cmp_eq_u16  171 v_cmp_le_u16  172 v_cmp_gt_u16  173 v_cmp_ne_u16  174 v_cmp_ge_u16
        175 v_cmp_t_u16  176 v_cmpx_f_i16  177 v_cmpx_lt_i16  178 v_cmpx_eq_i16  179 v_cmpx_le_i16
        180 v_cmpx_gt_i16  181 v_cmpx_ne_i16  182 v_cmpx_ge_i16  183 v_cmpx_t_i16  184 v_cmpx_f_u16
        185 v_cmpx_lt_u16  186 v_cmpx_eq_u16  187 v_cmpx_le_u16  188 v_cmpx_gt_u16  189 v_cmpx_ne_u16
        190 v_cmpx_ge_u16  191 v_cmpx_t_u16
    }
    (B64 <- B32 B32; SCALAR_RESULT NO_DPP) {
        192 v_cmp_f_i32  193 v_cmp_lt_i32  194 v_cmp_eq_i32  195 v_cmp_le_i32  196 v_cmp_gt_i32
        197 v_cmp_ne_i32  198 v_cmp_ge_i32  199 v_cmp_t_i32  200 v_cmp_f_u32  201 v_cmp_lt_u32
        202 v_cmp_eq_u32  203 v_cmp_le_u32  204 v_cmp_gt_u32  205 v_cmp_ne_u32  206 v_cmp_ge_u32
        207 v_cmp_t_u32  208 v_cmpx_f_i32  209 v_cmpx_lt_i32  210 v_cmpx_eq_i32  211 v_cmpx_le_i32
        212 v_cmpx_gt_i32  213 v_cmpx_ne_i32  214 v_cmpx_ge_i32  215 v_cmpx_t_i32  216 v_cmpx_f_u32
        217 v_cmpx_lt_u32  218 v_cmpx_eq_u32  219 v_cmpx_le_u32  220 v_cmpx_gt_u32  221 v_cmpx_ne_u32
        222 v_cmpx_ge_u32  223 v_cmpx_t_u32
    }
    (B64 <- B64 B64; SCALAR_RESULT NO_SDWA NO_DPP SIGNED) {
        224 v_cmp_f_i64  225 v_cmp_lt_i64  226 v_cmp_eq_i64  227 v_cmp_le_i64  228 v_cmp_gt_i64
        229 v_cmp_ne_i64  230 v_cmp_ge_i64  231 v_cmp_t_i64  240 v_cmpx_f_i64  241 v_cmpx_lt_i64
        242 v_cmpx_eq_i64  243 v_cmpx_le_i64  244 v_cmpx_gt_i64  245 v_cmpx_ne_i64  246 v_cmpx_ge_i64
        247 v_cmpx_t_i64
    }
    (B64 <- B64 B64; SCALAR_RESULT NO_SDWA NO_DPP) {
        232 v_cmp_f_u64  233 v_cmp_lt_u64  234 v_cmp_eq_u64  235 v_cmp_le_u64  236 v_cmp_gt_u64
        237 v_cmp_ne_u64  238 v_cmp_ge_u64  239 v_cmp_t_u64  248 v_cmpx_f_u64  249 v_cmpx_lt_u64
        250 v_cmpx_eq_u64  251 v_cmpx_le_u64  252 v_cmpx_gt_u64  253 v_cmpx_ne_u64  254 v_cmpx_ge_u64
        255 v_cmpx_t_u64
    }
};

pub const VOP3: Table = table! { 674:
    (F32 <- F32 F32 F32; CLAMP OMOD) {
        448 v_mad_legacy_f32  449 v_mad_f32  452 v_cubeid_f32  453 v_cubesc_f32  454 v_cubetc_f32
        455 v_cubema_f32  459 v_fma_f32  464 v_min3_f32  467 v_max3_f32  470 v_med3_f32  478 v_div_fixup_f32
        482 v_div_fmas_f32
    }
    (B32 <- B32 B32 B32; CLAMP) {
        450 v_mad_i32_i24  451 v_mad_u32_u24  473 v_sad_u8  474 v_sad_hi_u8  475 v_sad_u16  476 v_sad_u32
        484 v_msad_u8
    }
    (B32 <- B32 B32 B32) {
        456 v_bfe_u32  457 v_bfe_i32  458 v_bfi_b32  461 v_lerp_u8  465 v_min3_i32  466 v_min3_u32
        468 v_max3_i32  469 v_max3_u32  471 v_med3_i32  472 v_med3_u32  493 v_perm_b32  499 v_xad_u32
        509 v_lshl_add_u32  510 v_add_lshl_u32  511 v_add3_u32  512 v_lshl_or_b32  513 v_and_or_b32
        514 v_or3_b32
    }
    (F64 <- F64 F64 F64; CLAMP OMOD) { 460 v_fma_f64  479 v_div_fixup_f64  483 v_div_fmas_f64 }
    (B32 <- B32 B32 B32; CLAMP OP_SEL) { 462 v_alignbit_b32  463 v_alignbyte_b32 }
    (B32 <- F32 B32 B32; CLAMP IDLE_MODS) { 477 v_cvt_pk_u8_f32 }
    (F32 <- F32 F32 F32; CLAMP OMOD MASK_OUT) { 480 v_div_scale_f32 }
    (F64 <- F64 F64 F64; CLAMP OMOD MASK_OUT) { 481 v_div_scale_f64 }
    (B64 <- B64 B32 B64; CLAMP) { 485 v_qsad_pk_u16_u8  486 v_mqsad_pk_u16_u8 }
    (X4 <- B64 B32 X4; CLAMP) { 487 v_mqsad_u32_u8 }
    (B64 <- B32 B32 B64; CLAMP MASK_OUT) { 488 v_mad_u64_u32  489 v_mad_i64_i32 }
    (F16 <- F16 F16 F16; CLAMP OMOD) {
        490 v_mad_legacy_f16  494 v_fma_legacy_f16  495 v_div_fixup_legacy_f16
    }
    (B16 <- B16 B16 B16; CLAMP) { 491 v_mad_legacy_u16  492 v_mad_legacy_i16 }
    (B32 <- F32 B32; CLAMP IDLE_MODS) { 496 v_cvt_pkaccum_u8_f32 }
    (B32 <- B16 B16 B32; CLAMP OP_SEL) { 497 v_mad_u32_u16  498 v_mad_i32_i16 }
    (F16 <- F16 F16 F16; CLAMP OMOD OP_SEL) {
        500 v_min3_f16  503 v_max3_f16  506 v_med3_f16  515 v_mad_f16  518 v_fma_f16  519 v_div_fixup_f16
    }
    (B16 <- B16 B16 B16; CLAMP OP_SEL) {
        501 v_min3_i16  502 v_min3_u16  504 v_max3_i16  505 v_max3_u16  507 v_med3_i16  508 v_med3_u16
        516 v_mad_u16  517 v_mad_i16
    }
    (F64 <- F64 F64; CLAMP OMOD) { 640 v_add_f64  641 v_mul_f64  642 v_min_f64  643 v_max_f64 }
    (F64 <- F64 B32; CLAMP OMOD IDLE_MODS) { 644 v_ldexp_f64  658 v_trig_preop_f64 }
    (B32 <- B32 B32) {
        645 v_mul_lo_u32  646 v_mul_hi_u32  647 v_mul_hi_i32  651 v_bcnt_u32_b32  652 v_mbcnt_lo_u32_b32
        653 v_mbcnt_hi_u32_b32  659 v_bfm_b32  663 v_cvt_pk_u16_u32  664 v_cvt_pk_i16_i32
    }
    (F32 <- F32 B32; CLAMP OMOD IDLE_MODS) { 648 v_ldexp_f32 }
    (B32 <- B32 B32; SCALAR_RESULT VECTOR_FIRST SCALAR_SOURCES) { 649 v_readlane_b32 }
    (B32 <- B32 B32; SCALAR_SOURCES) { 650 v_writelane_b32 }
    (B64 <- B32 B64) { 655 v_lshlrev_b64  656 v_lshrrev_b64  657 v_ashrrev_i64 }
    (B32 <- F32 F32; CLAMP) { 660 v_cvt_pknorm_i16_f32  661 v_cvt_pknorm_u16_f32 }
    (B32 <- F32 F32; CLAMP OMOD) { 662 v_cvt_pkrtz_f16_f32 }
    (B32 <- F16 F16; CLAMP OP_SEL) { 665 v_cvt_pknorm_i16_f16  666 v_cvt_pknorm_u16_f16  672 v_pack_b32_f16 }
    (B32 <- B32 B32; CLAMP) { 668 v_add_i32  669 v_sub_i32 }
    (B16 <- B16 B16; CLAMP OP_SEL) { 670 v_add_i16  671 v_sub_i16 }
    (F32 <- F32 F32; CLAMP OMOD) { 673 v_mul_legacy_f32 }
};

pub const VOP3P: Table = table! { 112:
    (PB16 <- PB16 PB16 PB16) { 0 v_pk_mad_i16  9 v_pk_mad_u16 }
    (PB16 <- PB16 PB16) {
        1 v_pk_mul_lo_u16  2 v_pk_add_i16  3 v_pk_sub_i16  4 v_pk_lshlrev_b16  5 v_pk_lshrrev_b16
        6 v_pk_ashrrev_i16  7 v_pk_max_i16  8 v_pk_min_i16  10 v_pk_add_u16  11 v_pk_sub_u16  12 v_pk_max_u16
        13 v_pk_min_u16
    }
    (PF16 <- PF16 PF16 PF16) { 14 v_pk_fma_f16 }
    (PF16 <- PF16 PF16) { 15 v_pk_add_f16  16 v_pk_mul_f16  17 v_pk_min_f16  18 v_pk_max_f16 }
    (F32 <- F16 F16 F16; MIX) { 32 v_fma_mix_f32 }
    (F16 <- F16 F16 F16; MIX) { 33 v_fma_mixlo_f16  34 v_fma_mixhi_f16 }
    (F32 <- PF16 PF16 F32) { 35 v_dot2_f32_f16 }
    (B32 <- PB16 PB16 B32) { 38 v_dot2_i32_i16  39 v_dot2_u32_u16 }
    (B32 <- B32 B32 B32; NO_OP_SEL) { 40 v_dot4_i32_i8  41 v_dot4_u32_u8  42 v_dot8_i32_i4  43 v_dot8_u32_u4 }
    (PF32 <- PF32 PF32 PF32) { 48 v_pk_fma_f32 }
    (PF32 <- PF32 PF32) { 49 v_pk_mul_f32  50 v_pk_add_f32  51 v_pk_mov_b32 }
    (F32X32 <- F32 F32 F32X32; MFMA) { 64 v_mfma_f32_32x32x1f32 }
    (F32X16 <- F32 F32 F32X16; MFMA) { 65 v_mfma_f32_16x16x1f32  68 v_mfma_f32_32x32x2f32 }
    (F32X4 <- F32 F32 F32X4; MFMA) { 66 v_mfma_f32_4x4x1f32  69 v_mfma_f32_16x16x4f32 }
    (F32X32 <- X2 X2 F32X32; MFMA) { 72 v_mfma_f32_32x32x4f16  99 v_mfma_f32_32x32x4bf16_1k }
    (F32X16 <- X2 X2 F32X16; MFMA) {
        73 v_mfma_f32_16x16x4f16  76 v_mfma_f32_32x32x8f16  100 v_mfma_f32_16x16x4bf16_1k
        102 v_mfma_f32_32x32x8bf16_1k
    }
    (F32X4 <- X2 X2 F32X4; MFMA) {
        74 v_mfma_f32_4x4x4f16  77 v_mfma_f32_16x16x16f16  101 v_mfma_f32_4x4x4bf16_1k
        103 v_mfma_f32_16x16x16bf16_1k
    }
    (X32 <- B32 B32 X32; MFMA) { 80 v_mfma_i32_32x32x4i8 }
    (X16 <- B32 B32 X16; MFMA) { 81 v_mfma_i32_16x16x4i8  84 v_mfma_i32_32x32x8i8 }
    (X4 <- B32 B32 X4; MFMA) { 82 v_mfma_i32_4x4x4i8  85 v_mfma_i32_16x16x16i8 }
    (B32 <- B32; FROM_ACC) { 88 v_accvgpr_read_b32 }
    (B32 <- B32; TO_ACC) { 89 v_accvgpr_write_b32 }
    (F32X32 <- B32 B32 F32X32; MFMA) { 104 v_mfma_f32_32x32x2bf16 }
    (F32X16 <- B32 B32 F32X16; MFMA) { 105 v_mfma_f32_16x16x2bf16  108 v_mfma_f32_32x32x4bf16 }
    (F32X4 <- B32 B32 F32X4; MFMA) { 107 v_mfma_f32_4x4x2bf16  109 v_mfma_f32_16x16x8bf16 }
    (F64X4 <- F64 F64 F64X4; MFMA) { 110 v_mfma_f64_16x16x4f64 }
    (F64 <- F64 F64 F64; MFMA) { 111 v_mfma_f64_4x4x4f64 }
};
