//! The two things that need the host's vector instructions by name.
//!
//! # Safety
//! A body compiled for AVX2 is made only after the processor was found to have it.
#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, _mm_movemask_epi8, _mm_packs_epi16, _mm_packs_epi32};

use super::kernel::{Input, Output, Room, Rows};
use crate::exec::{step::has_avx2, wave::Row};

/// Compiles `body` for AVX2 only. `None` if the processor lacks it.
pub(super) fn vectorised(
    body: impl for<'a> Fn(&Input<'_>, &'a mut Room) -> Output<'a> + Sync + 'static,
) -> Option<Rows> {
    // A closure takes the features of the function that it is in.
    #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
    fn compile(body: impl for<'a> Fn(&Input<'_>, &'a mut Room) -> Output<'a> + Sync + 'static) -> Rows {
        fn keep(body: impl for<'a> Fn(&Input<'_>, &'a mut Room) -> Output<'a> + Sync + 'static) -> Rows {
            // A body captures nothing, so nothing is allocated.
            Box::leak(Box::new(body))
        }
        keep(move |input, room| body(input, room))
    }
    // SAFETY: `has_avx2` checks every feature that `compile` enables.
    if has_avx2() { Some(unsafe { compile(body) }) } else { None }
}

/// The mask of the lanes for which `test` holds.
#[inline(always)]
pub(super) fn lanes_where(test: impl Fn(usize) -> bool) -> u64 {
    sign_bits(&Row::from_fn(
        #[inline(always)]
        |lane| u32::from(test(lane)).wrapping_neg(),
    ))
}

/// The mask of the lanes whose highest bit is set.
#[inline(always)]
pub(super) fn sign_bits(row: &Row) -> u64 {
    // SAFETY: both types are 256 bytes of plain integers.
    let quarters: [[__m128i; 4]; 4] = unsafe { std::mem::transmute(row.0) };
    let mut mask = 0;
    for (index, [a, b, c, d]) in quarters.into_iter().enumerate() {
        // SAFETY: every x86-64 processor has SSE2.
        let bits =
            unsafe { _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d))) };
        mask |= u64::from(bits as u16) << (16 * index);
    }
    mask
}
