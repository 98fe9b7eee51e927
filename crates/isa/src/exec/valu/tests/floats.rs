//! Float arithmetic against the host's, the `half` crate's and the C library's.

use std::f64::consts::TAU;

use fastrand::Rng;
use half::f16;

use super::super::{
    approximate,
    format::{Format, Rounding},
    kernel::USUAL_MODE,
    value::{Float, Half, Value},
};
use super::edgy_float;
use crate::exec::testing::{Rig, assemble};
use crate::exec::{LANES, Vreg};

fn finite(rng: &mut Rng, format: Format) -> u64 {
    let mut floats = std::iter::repeat_with(|| edgy_float(rng, format));
    floats.find(|bits| bits & format.infinity() != format.infinity()).unwrap()
}

#[test]
fn every_half_widens_exactly_and_every_midpoint_narrows_to_even() {
    for bits in (0..0x7c00).chain(0x8000..0xfc00) {
        let value = f16::from_bits(bits).to_f64();
        assert_eq!(Half::of_bits(bits.into()).wide().to_bits(), value.to_bits());
        let middle = (value + f16::from_bits(bits + 1).to_f64().clamp(-65536.0, 65536.0)) / 2.0;
        let around = [middle.to_bits() - 1, middle.to_bits(), middle.to_bits() + 1].map(f64::from_bits);
        assert_eq!(around.map(|near| Half::nearest(near).bits() as u16), [bits, bits + bits % 2, bits + 1]);
        assert_eq!(Half::nearest(value).bits(), u64::from(bits));
    }
}

fn check_fused<F: Float>() {
    let mut rng = Rng::with_seed(2);
    for round in 0..40_000 {
        let [a, b, mut c] = [(); 3].map(|()| F::of_bits(finite(&mut rng, F::FORMAT)));
        let product = F::nearest(a.wide() * b.wide());
        if round % 4 == 0 && product.wide().is_finite() {
            c = product.negated();
        }
        let sources = [a, b, c].map(F::wide);
        let [nearest, up, down, zero] = [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::Zero]
            .map(|rounding| F::FORMAT.fused(sources, 0, rounding));
        assert_eq!(nearest, a.fused(b, c).bits(), "{sources:?}");
        let (high, low) = (F::of_bits(up).wide(), F::of_bits(down).wide());
        assert!(low <= high && (low == high || up.abs_diff(down) == 1), "{sources:?}");
        assert!([up, down].contains(&nearest), "{sources:?}");
        assert_eq!(zero, if high > 0.0 { down } else { up }, "{sources:?}");
        if F::FORMAT != Format::Double {
            // Here the product is exact, and so is the error of the sum.
            let (product, c) = (sources[0] * sources[1], sources[2]);
            let sum = product + c;
            let error = (product - (sum - (sum - product))) + (c - (sum - product));
            assert!((low, 0.0) <= (sum, error) && (sum, error) <= (high, 0.0), "{sources:?}");
            assert_eq!(low == high, (sum, error) == (low, 0.0), "{sources:?}");
        }
    }
}

#[test]
fn exact_arithmetic_matches_the_host_and_directed_results_enclose_it() {
    check_fused::<Half>();
    check_fused::<f32>();
    check_fused::<f64>();
}

/// Runs LLVM's expansion of `v[2:3] / v[4:5]` into `v[0:1]`.
fn check_division<F: Float>(code: &str) {
    let (mut rig, mut rng) = (Rig::new(), Rng::with_seed(3));
    let code = assemble(&format!("{code}\ns_endpgm"));
    rig.wave.mode = USUAL_MODE;
    for _ in 0..1000 {
        let [over, under] = [(); 2].map(|()| [(); LANES].map(|()| edgy_float(&mut rng, F::FORMAT)));
        rig.set64(2, |lane| over[lane as usize]);
        rig.set64(4, |lane| under[lane as usize]);
        rig.run_code(&code);
        for lane in 0..LANES {
            let [low, high] = [0, 1].map(|register| u64::from(rig.wave.row(Vreg::v(register)).0[lane]));
            let got = F::of_bits(low | high << 32);
            let expected = F::nearest(F::of_bits(over[lane]).wide() / F::of_bits(under[lane]).wide());
            let same = got.bits() == expected.bits() || got.wide().is_nan() && expected.wide().is_nan();
            assert!(
                same,
                "{:x} / {:x} gave {:x}, not {:x}",
                over[lane],
                under[lane],
                got.bits(),
                expected.bits()
            );
        }
    }
}

#[test]
fn the_compilers_division_of_singles_is_correctly_rounded() {
    check_division::<f32>(
        "v_div_scale_f32 v6, s[0:1], v4, v4, v2
         v_div_scale_f32 v8, vcc, v2, v4, v2
         v_rcp_f32 v10, v6
         v_fma_f32 v12, -v6, v10, 1.0
         v_fmac_f32 v10, v12, v10
         v_mul_f32 v12, v8, v10
         v_fma_f32 v14, -v6, v12, v8
         v_fmac_f32 v12, v14, v10
         v_fma_f32 v6, -v6, v12, v8
         v_div_fmas_f32 v6, v6, v10, v12
         v_div_fixup_f32 v0, v6, v4, v2",
    );
}

#[test]
fn the_compilers_division_of_doubles_is_correctly_rounded() {
    check_division::<f64>(
        "v_div_scale_f64 v[6:7], s[0:1], v[4:5], v[4:5], v[2:3]
         v_div_scale_f64 v[8:9], vcc, v[2:3], v[4:5], v[2:3]
         v_rcp_f64 v[10:11], v[6:7]
         v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0
         v_fmac_f64 v[10:11], v[10:11], v[12:13]
         v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0
         v_fmac_f64 v[10:11], v[10:11], v[12:13]
         v_mul_f64 v[12:13], v[8:9], v[10:11]
         v_fma_f64 v[6:7], -v[6:7], v[12:13], v[8:9]
         v_div_fmas_f64 v[6:7], v[6:7], v[10:11], v[12:13]
         v_div_fixup_f64 v[0:1], v[6:7], v[4:5], v[2:3]",
    );
}

#[test]
fn approximations_have_eleven_digits() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..20_000 {
        let (any, small) = (f32::of_bits(finite(&mut rng, Format::Single)).wide(), rng.f64() * 300.0 - 150.0);
        for (name, got, expected, floor) in [
            ("exp2", approximate::exp2(small), small.exp2(), 0.0),
            ("log2", approximate::log2(any.abs()), any.abs().log2(), 0.0),
            ("sin", approximate::sin(any), (any.fract() * TAU).sin(), 1e-15),
            ("cos", approximate::cos(small), (small.fract() * TAU).cos(), 1e-15),
        ] {
            let is_near = got == expected || (got - expected).abs() <= expected.abs() * 1e-11 + floor;
            assert!(is_near, "{name} of {any} or {small} gave {got}, not {expected}");
        }
    }
}
