//! An instruction with its operands resolved, ready to run.
//!
//! A step that works on lanes is compiled twice, for any x86-64 and for AVX2 with FMA, and the
//! choice is made as the step is. Only what is inlined into its body gets the wider instructions.
//!
//! # Safety
//! A body compiled for AVX2 is made only after the processor was found to have it.
#![allow(unsafe_code)]

use super::{
    bus::{Bus, Violation},
    wave::Wave,
};

/// What comes after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Next,
    /// The step has set `pc`.
    Jump,
    /// The step has left a reason on the bus.
    Stop,
}

pub(crate) trait Body: Fn(&mut Wave, &mut Bus<'_>) -> Flow + Send + Sync + 'static {}
impl<F: Fn(&mut Wave, &mut Bus<'_>) -> Flow + Send + Sync + 'static> Body for F {}

pub(crate) struct Step(Box<dyn Body>);

impl Step {
    /// A step with no loop over lanes.
    pub(crate) fn new(body: impl Fn(&mut Wave, &mut Bus<'_>) -> Flow + Send + Sync + 'static) -> Step {
        Step(Box::new(body))
    }

    /// A step that only changes registers, compiled once.
    pub(crate) fn plain(body: impl Fn(&mut Wave) + Send + Sync + 'static) -> Step {
        Step::new(move |wave, _| {
            body(wave);
            Flow::Next
        })
    }

    /// A step that reaches memory through the bus, and so may fault or touch a watch.
    pub(crate) fn accessing(
        access: impl Fn(&mut Wave, &mut Bus<'_>) -> Result<(), Violation> + Send + Sync + 'static,
    ) -> Step {
        Step::new(move |wave, bus| {
            let result = access(wave, bus);
            bus.finish(wave, result)
        })
    }

    /// A step that only changes registers, with vector instructions. Mark `body` `#[inline(always)]`.
    pub(crate) fn lanes(body: impl Fn(&mut Wave) + Send + Sync + 'static) -> Step {
        Step::wide(
            #[inline(always)]
            move |wave, _| {
                body(wave);
                Flow::Next
            },
        )
    }

    /// A step with vector instructions. Mark `body` `#[inline(always)]`.
    pub(crate) fn wide(body: impl Fn(&mut Wave, &mut Bus<'_>) -> Flow + Send + Sync + 'static) -> Step {
        #[cfg(target_arch = "x86_64")]
        if has_avx2() {
            // SAFETY: the processor has every feature that `with_avx2` enables.
            return unsafe { with_avx2(body) };
        }
        Step::new(body)
    }

    #[inline(always)]
    pub(crate) fn run(&self, wave: &mut Wave, bus: &mut Bus<'_>) -> Flow {
        (self.0)(wave, bus)
    }
}

#[cfg(target_arch = "x86_64")]
pub(crate) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("fma")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2(body: impl Body) -> Step {
    // A closure takes the features of the function that it is in.
    Step::new(move |wave, bus| body(wave, bus))
}
