//! Moves that compute nothing: between lanes and scalar registers, and of whole registers.

use crate::exec::source::{Source, scalar_register, vector_register};
use crate::exec::{LANES, Row, step::Step};
use crate::{Instruction, Op};

pub(super) fn read_lane(instruction: &Instruction) -> Option<Step> {
    let (target, source) = (scalar_register(&instruction.sdst)?, vector_register(&instruction.src[0])?);
    if instruction.op == Op::v_readfirstlane_b32 {
        // With no active lane, that is lane 0.
        return Some(Step::plain(move |wave| {
            wave.set_scalar(target, wave.row(source).0[wave.exec().trailing_zeros() as usize % LANES]);
        }));
    }
    let lane = Source::new(&instruction.src[1])?;
    Some(Step::plain(move |wave| {
        wave.set_scalar(target, wave.row(source).0[lane.read(wave) as usize % LANES])
    }))
}

pub(super) fn write_lane(instruction: &Instruction) -> Option<Step> {
    let target = vector_register(&instruction.vdst)?;
    let (value, lane) = (Source::new(&instruction.src[0])?, Source::new(&instruction.src[1])?);
    Some(Step::plain(move |wave| {
        let lane = lane.read(wave) as usize % LANES;
        wave.row_mut(target).0[lane] = value.read(wave);
    }))
}

pub(super) fn swap(instruction: &Instruction) -> Option<Step> {
    let (first, second) = (vector_register(&instruction.vdst)?, vector_register(&instruction.src[0])?);
    Some(Step::plain(move |wave| {
        let (a, b) = (*wave.row(first), *wave.row(second));
        wave.write(first, &b);
        wave.write(second, &a);
    }))
}

/// A move without modifiers, the commonest instruction of all.
pub(super) fn copy(instruction: &Instruction) -> Option<Step> {
    let target = vector_register(&instruction.vdst)?;
    if let Some(source) = vector_register(&instruction.src[0]) {
        return Some(Step::lanes(
            #[inline(always)]
            move |wave| {
                let row = *wave.row(source);
                wave.write(target, &row);
            },
        ));
    }
    let source = Source::new(&instruction.src[0])?;
    Some(Step::lanes(
        #[inline(always)]
        move |wave| wave.write(target, &Row::splat(source.read(wave))),
    ))
}
