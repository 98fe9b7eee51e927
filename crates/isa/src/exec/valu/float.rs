//! Float operations and conversions. A packed or mixed operation shares the row of its plain form.

use super::{
    approximate::{cos, exp2, log2, sin},
    arithmetic::{frexp, saturate},
    division,
    integer::pair,
    kernel::{Kernel, kernel, kernels},
    value::{Float, Half, Value},
};
use crate::Op;

pub(super) fn find(op: Op) -> Option<Kernel> {
    half(op).or_else(|| single(op)).or_else(|| double(op)).or_else(|| conversion(op))
}

fn half(op: Op) -> Option<Kernel> {
    kernels! { op, lane;
        v_add_f16 | v_pk_add_f16 (a: Half, b: Half) => lane.add(a, b);
        v_sub_f16 (a: Half, b: Half) => lane.add(a, b.negated());
        v_subrev_f16 (a: Half, b: Half) => lane.add(b, a.negated());
        v_mul_f16 | v_pk_mul_f16 (a: Half, b: Half) => lane.mul(a, b);
        v_fma_f16 | v_fma_legacy_f16 | v_pk_fma_f16 | v_pk_fmac_f16 (a: Half, b: Half, c: Half) => lane.fma(a, b, c);
        v_mad_f16 | v_mad_legacy_f16 | v_mac_f16 | v_madmk_f16 | v_madak_f16 (a: Half, b: Half, c: Half) =>
            lane.add_flushed(lane.mul(a.flushed(), b.flushed()), c);
        v_fma_mixlo_f16 | v_fma_mixhi_f16 (a: f32, b: f32, c: f32) => lane.narrow(lane.fma(a, b, c));
        v_min_f16 | v_pk_min_f16 (a: Half, b: Half) => lane.min(a, b);
        v_max_f16 | v_pk_max_f16 (a: Half, b: Half) => lane.max(a, b);
        v_min3_f16 (a: Half, b: Half, c: Half) => lane.min(lane.min(a, b), c);
        v_max3_f16 (a: Half, b: Half, c: Half) => lane.max(lane.max(a, b), c);
        v_med3_f16 (a: Half, b: Half, c: Half) => lane.median(a, b, c);
        v_floor_f16 (a: Half) => Half::nearest_to_single(a.single().floor());
        v_ceil_f16 (a: Half) => Half::nearest_to_single(a.single().ceil());
        v_trunc_f16 (a: Half) => Half::nearest_to_single(a.single().trunc());
        v_rndne_f16 (a: Half) => Half::nearest_to_single(a.single().round_ties_even());
        v_fract_f16 (a: Half) => lane.fract(a);
        v_ldexp_f16 (a: Half, b: i16) => lane.ldexp(a, b.into());
        v_frexp_mant_f16 (a: Half) => frexp(a).0;
        v_frexp_exp_i16_f16 (a: Half) => frexp(a).1 as i16;
        v_rcp_f16 (a: Half) => Half::nearest(1.0 / a.wide());
        v_sqrt_f16 (a: Half) => Half::nearest(a.wide().sqrt());
        v_rsq_f16 (a: Half) => Half::nearest(1.0 / a.wide().sqrt());
        v_exp_f16 (a: Half) => Half::nearest(exp2(a.wide()));
        v_log_f16 (a: Half) => Half::nearest(log2(a.wide()));
        v_sin_f16 (a: Half) => Half::nearest(sin(a.wide()));
        v_cos_f16 (a: Half) => Half::nearest(cos(a.wide()));
        v_div_fixup_f16 | v_div_fixup_legacy_f16 (a: Half, b: Half, c: Half) => division::fix_up(lane, a, b, c);
        v_pack_b32_f16 (a: Half, b: Half) => pair(a, b);
        // This chip's dot products and matrix products of halves never keep denormals.
        v_dot2_f32_f16 | v_dot2c_f32_f16 (a: u32, b: u32, c: f32) => {
            let products = flushed_half(a) * flushed_half(b) + flushed_half(a >> 16) * flushed_half(b >> 16);
            f32::nearest(products + c.flushed().wide()).flushed()
        };
    }
}

fn single(op: Op) -> Option<Kernel> {
    kernels! { op, lane;
        v_add_f32 | v_pk_add_f32 (a: f32, b: f32) => lane.add(a, b);
        v_sub_f32 (a: f32, b: f32) => lane.add(a, -b);
        v_subrev_f32 (a: f32, b: f32) => lane.add(b, -a);
        v_mul_f32 | v_pk_mul_f32 (a: f32, b: f32) => lane.mul(a, b);
        v_mul_legacy_f32 (a: f32, b: f32) => lane.mul_legacy(a, b);
        v_fma_f32 | v_fmac_f32 | v_pk_fma_f32 | v_fma_mix_f32 (a: f32, b: f32, c: f32) => lane.fma(a, b, c);
        v_mad_f32 | v_mac_f32 | v_madmk_f32 | v_madak_f32 (a: f32, b: f32, c: f32) =>
            lane.add_flushed(lane.mul(a.flushed(), b.flushed()), c);
        v_mad_legacy_f32 (a: f32, b: f32, c: f32) => lane.add_flushed(lane.mul_legacy(a.flushed(), b.flushed()), c);
        v_min_f32 (a: f32, b: f32) => lane.min(a, b);
        v_max_f32 (a: f32, b: f32) => lane.max(a, b);
        v_min3_f32 (a: f32, b: f32, c: f32) => lane.min(lane.min(a, b), c);
        v_max3_f32 (a: f32, b: f32, c: f32) => lane.max(lane.max(a, b), c);
        v_med3_f32 (a: f32, b: f32, c: f32) => lane.median(a, b, c);
        v_floor_f32 (a: f32) => a.floor();
        v_ceil_f32 (a: f32) => a.ceil();
        v_trunc_f32 (a: f32) => a.trunc();
        v_rndne_f32 (a: f32) => a.round_ties_even();
        v_fract_f32 (a: f32) => lane.fract(a);
        v_ldexp_f32 (a: f32, b: i32) => lane.ldexp(a, b);
        v_frexp_mant_f32 (a: f32) => frexp(a).0;
        v_frexp_exp_i32_f32 (a: f32) => frexp(a).1;
        // These five never keep denormals, and compilers scale around them.
        v_rcp_f32 | v_rcp_iflag_f32 (a: f32) => (1.0 / a.flushed()).flushed();
        v_sqrt_f32 (a: f32) => a.flushed().sqrt();
        v_rsq_f32 (a: f32) => f32::nearest(1.0 / a.flushed().wide().sqrt());
        v_exp_f32 | v_exp_legacy_f32 (a: f32) => f32::nearest(exp2(a.wide())).flushed();
        v_log_f32 | v_log_legacy_f32 (a: f32) => f32::nearest(log2(a.flushed().wide()));
        v_sin_f32 (a: f32) => f32::nearest(sin(a.wide()));
        v_cos_f32 (a: f32) => f32::nearest(cos(a.wide()));
        v_div_scale_f32 (a: f32, b: f32, c: f32) => division::scale(a, b, c);
        v_div_fmas_f32 (a: f32, b: f32, c: f32) => division::finish(lane, a, b, c);
        v_div_fixup_f32 (a: f32, b: f32, c: f32) => division::fix_up(lane, a, b, c);
        v_cubeid_f32 (x: f32, y: f32, z: f32) => cube(x, y, z).face;
        v_cubesc_f32 (x: f32, y: f32, z: f32) => cube(x, y, z).s;
        v_cubetc_f32 (x: f32, y: f32, z: f32) => cube(x, y, z).t;
        v_cubema_f32 (x: f32, y: f32, z: f32) => lane.mul(cube(x, y, z).major, 2.0);
    }
}

fn double(op: Op) -> Option<Kernel> {
    kernels! { op, lane;
        v_add_f64 (a: f64, b: f64) => lane.add(a, b);
        v_mul_f64 (a: f64, b: f64) => lane.mul(a, b);
        v_fma_f64 | v_fmac_f64 (a: f64, b: f64, c: f64) => lane.fma(a, b, c);
        v_min_f64 (a: f64, b: f64) => lane.min(a, b);
        v_max_f64 (a: f64, b: f64) => lane.max(a, b);
        v_floor_f64 (a: f64) => a.floor();
        v_ceil_f64 (a: f64) => a.ceil();
        v_trunc_f64 (a: f64) => a.trunc();
        v_rndne_f64 (a: f64) => a.round_ties_even();
        v_fract_f64 (a: f64) => lane.fract(a);
        v_ldexp_f64 (a: f64, b: i32) => lane.ldexp(a, b);
        v_frexp_mant_f64 (a: f64) => frexp(a).0;
        v_frexp_exp_i32_f64 (a: f64) => frexp(a).1;
        v_rcp_f64 (a: f64) => 1.0 / a;
        v_sqrt_f64 (a: f64) => a.sqrt();
        v_rsq_f64 (a: f64) => 1.0 / a.sqrt();
        v_div_scale_f64 (a: f64, b: f64, c: f64) => division::scale(a, b, c);
        v_div_fmas_f64 (a: f64, b: f64, c: f64) => division::finish(lane, a, b, c);
        v_div_fixup_f64 (a: f64, b: f64, c: f64) => division::fix_up(lane, a, b, c);
        v_trig_preop_f64 (a: f64, b: u32) => division::two_over_pi(a, b);
    }
}

fn conversion(op: Op) -> Option<Kernel> {
    kernels! { op, lane;
        v_cvt_f16_f32 (a: f32) => lane.narrow(a);
        v_cvt_f16_u16 (a: u16) => lane.narrow(a.into());
        v_cvt_f16_i16 (a: i16) => lane.narrow(a.into());
        v_cvt_f32_f16 (a: Half) => a.single();
        v_cvt_f32_f64 (a: f64) => lane.round::<f32>(a);
        v_cvt_f32_u32 (a: u32) => lane.round::<f32>(a.into());
        v_cvt_f32_i32 (a: i32) => lane.round::<f32>(a.into());
        v_cvt_f32_ubyte0 (a: u32) => f32::from(a as u8);
        v_cvt_f32_ubyte1 (a: u32) => f32::from((a >> 8) as u8);
        v_cvt_f32_ubyte2 (a: u32) => f32::from((a >> 16) as u8);
        v_cvt_f32_ubyte3 (a: u32) => f32::from((a >> 24) as u8);
        v_cvt_off_f32_i4 (a: i32) => (a << 28 >> 28) as f32 / 16.0;
        v_cvt_f64_f32 (a: f32) => a.wide();
        v_cvt_f64_u32 (a: u32) => f64::from(a);
        v_cvt_f64_i32 (a: i32) => f64::from(a);

        v_cvt_u16_f16 (a: Half) => saturate(a.wide().trunc(), 0, u16::MAX) as u16;
        v_cvt_i16_f16 (a: Half) => saturate(a.wide().trunc(), i16::MIN, i16::MAX) as u16;
        v_cvt_u32_f32 (a: f32) => saturate(a.wide().trunc(), 0, u32::MAX);
        v_cvt_i32_f32 (a: f32) => saturate(a.wide().trunc(), i32::MIN, i32::MAX);
        v_cvt_u32_f64 (a: f64) => saturate(a.trunc(), 0, u32::MAX);
        v_cvt_i32_f64 (a: f64) => saturate(a.trunc(), i32::MIN, i32::MAX);
        v_cvt_flr_i32_f32 (a: f32) => saturate(a.wide().floor(), i32::MIN, i32::MAX);
        v_cvt_rpi_i32_f32 (a: f32) => saturate((a.wide() + 0.5).floor(), i32::MIN, i32::MAX);

        v_cvt_norm_u16_f16 (a: Half) => unsigned_norm(a);
        v_cvt_norm_i16_f16 (a: Half) => signed_norm(a);
        v_cvt_pknorm_u16_f16 (a: Half, b: Half) => pair(unsigned_norm(a), unsigned_norm(b));
        v_cvt_pknorm_i16_f16 (a: Half, b: Half) => pair(signed_norm(a), signed_norm(b));
        v_cvt_pknorm_u16_f32 (a: f32, b: f32) => pair(unsigned_norm(a), unsigned_norm(b));
        v_cvt_pknorm_i16_f32 (a: f32, b: f32) => pair(signed_norm(a), signed_norm(b));
        // Half of it.
        v_cvt_pkrtz_f16_f32 (a: f32) => towards_zero(a);
        v_cvt_pk_u8_f32 | v_cvt_pkaccum_u8_f32 (a: f32, b: u32, c: u32) =>
            c & !(0xff << (b % 4 * 8)) | saturate(a.wide().round_ties_even(), 0, 255) << (b % 4 * 8);
    }
}

#[inline(always)]
fn flushed_half(bits: u32) -> f64 {
    Half::of_bits(bits.into()).flushed().wide()
}

#[inline(always)]
fn unsigned_norm(a: impl Float) -> u16 {
    saturate((a.wide() * 65535.0).round_ties_even(), 0, 65535) as u16
}

#[inline(always)]
fn signed_norm(a: impl Float) -> u16 {
    saturate((a.wide() * 32767.0).round_ties_even(), -32767, 32767) as u16
}

#[inline(always)]
fn towards_zero(a: f32) -> Half {
    let nearest = Half::nearest_to_single(a);
    Half::of_bits(nearest.bits() - u64::from(nearest.single().abs() > a.abs()))
}

/// Where a direction meets a cube map.
struct Cube {
    face: f32,
    s: f32,
    t: f32,
    major: f32,
}

#[inline(always)]
fn cube(x: f32, y: f32, z: f32) -> Cube {
    let (face, major, [s, t], [s_behind, t_behind]) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (4.0, z, [x, -y], [-x, -y])
    } else if y.abs() >= x.abs() {
        (2.0, y, [x, z], [x, -z])
    } else {
        (0.0, x, [-z, -y], [z, -y])
    };
    if major < 0.0 {
        Cube { face: face + 1.0, s: s_behind, t: t_behind, major }
    } else {
        Cube { face, s, t, major }
    }
}
