//! Turns an instruction into a step, by handing it to its family.

use super::{
    FaultKind, Wave,
    bus::Violation,
    mode, scalar, sreg,
    step::{Flow, Step},
    valu, vmem,
};
use crate::{Encoding, Instruction, Op, Operand, Place};

/// The step of the instruction at `pc`, or `None` if it has no effect. It depends on the wave only in
/// the modes that index registers and skip vector instructions.
pub(super) fn step(instruction: &Instruction, pc: u64, wave: &Wave) -> Result<Option<Step>, Violation> {
    use Encoding::*;
    let is_scalar = matches!(instruction.encoding, Sop1 | Sop2 | Sopk | Sopc | Sopp | Smem);
    if has_no_effect(instruction.op) || !is_scalar && wave.mode & mode::VSKIP != 0 {
        return Ok(None);
    }
    let step = match instruction.encoding {
        Sop1 | Sop2 | Sopk | Sopc | Sopp => {
            scalar::alu::prepare(instruction).or_else(|| scalar::control::prepare(instruction, pc))
        }
        Smem => scalar::memory::prepare(instruction),
        Vop1 | Vop2 | Vopc | Vop3 | Vop3p if wave.mode & mode::GPR_INDEX != 0 => {
            match indexed(instruction, wave) {
                Some(moved) => valu::prepare(&moved),
                None => return Ok(None),
            }
        }
        Vop1 | Vop2 | Vopc | Vop3 | Vop3p => valu::prepare(instruction),
        Ds => vmem::ds::prepare(instruction),
        Flat | Global | Scratch => vmem::flat::prepare(instruction),
        Mubuf | Mtbuf => vmem::buffer::prepare(instruction),
    };
    let step = step.ok_or(Violation::new(FaultKind::Unimplemented))?;
    Ok(Some(if writes_ttmp(&instruction.sdst) { guarding_ttmps(step) } else { step }))
}

/// Whether what follows the instruction is a likely place to resume at, or may not be code.
pub(super) fn ends_block(instruction: &Instruction) -> bool {
    use Op::*;
    let op = instruction.op;
    matches!(
        op,
        s_branch | s_setpc_b64 | s_swappc_b64 | s_call_b64 | s_rfe_b64 | s_endpgm | s_barrier | s_trap
    ) || op.mnemonic().starts_with("s_cbranch")
}

/// Waits and hints. Every access is complete when its instruction is, and there are no caches.
fn has_no_effect(op: Op) -> bool {
    use Op::*;
    matches!(op, s_nop | s_waitcnt | s_wakeup | s_incperflevel | s_decperflevel | s_ttracedata | ds_nop)
        || matches!(op, s_atc_probe | s_atc_probe_buffer)
        || op.mnemonic().starts_with("s_dcache_")
}

/// Adds the index in `m0` to the vector registers that it selects. A source that leaves the wave's
/// registers becomes the first one; if the destination does, nothing is done.
fn indexed(instruction: &Instruction, wave: &Wave) -> Option<Instruction> {
    let moved = |operand: Operand, bit: usize| match operand.place {
        Place::Vector(number) if wave.m0() >> (12 + bit) & 1 != 0 => {
            let number = u16::from(number) + u16::from(wave.m0() as u8);
            let fits = number + u16::from(operand.dwords) <= wave.allocation.accum_offset.min(256);
            fits.then_some(Operand { place: Place::Vector(number as u8), ..operand })
        }
        _ => Some(operand),
    };
    let mut result = Instruction { vdst: moved(instruction.vdst, 3)?, ..*instruction };
    for (bit, source) in result.src.iter_mut().enumerate() {
        *source = moved(*source, bit).unwrap_or(Operand { place: Place::Vector(0), ..*source });
    }
    if instruction.op.mnemonic().contains("mac_") {
        result.src[2].place = result.vdst.place;
    }
    Some(result)
}

fn writes_ttmp(destination: &Operand) -> bool {
    matches!(destination.place, Place::Scalar(first) if first < sreg::M0 && first + destination.dwords > sreg::TTMP)
}

/// Only the trap handler can write its registers, in which a debugger keeps its state.
fn guarding_ttmps(step: Step) -> Step {
    Step::new(move |wave, bus| -> Flow {
        let saved =
            (!wave.is_privileged()).then(|| std::array::from_fn::<_, 16, _>(|index| wave.ttmp(index as u8)));
        let flow = step.run(wave, bus);
        for (index, value) in (0..).zip(saved.into_iter().flatten()) {
            wave.set_ttmp(index, value);
        }
        flow
    })
}
