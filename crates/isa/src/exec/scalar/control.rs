//! Branches, calls, and the instructions that stop a wave or change its mode.

use super::{Destination, hwreg};
use crate::{
    Instruction, Op,
    exec::{
        FaultKind, Stop,
        bus::{Bus, Violation},
        source::Source,
        sreg,
        step::{Flow, Step},
        wave::{PC_MASK, Wave, mode, status},
    },
};

/// `None` for what isn't such an instruction.
pub(in crate::exec) fn prepare(instruction: &Instruction, pc: u64) -> Option<Step> {
    use Op::*;
    let immediate = instruction.simm16;
    let next = pc.wrapping_add(instruction.size.into());
    let target = next.wrapping_add_signed(i64::from(immediate as i16) * 4);
    let d = Destination::new(&instruction.sdst);
    let (a, b) = (Source::new(&instruction.src[0])?, Source::new(&instruction.src[1])?);
    let debugged = |bits: u32, all: bool| {
        branch(target, move |wave| if all { wave.status() & bits == bits } else { wave.status() & bits != 0 })
    };
    Some(match instruction.op {
        s_branch => branch(target, |_| true),
        s_cbranch_scc0 => branch(target, |wave| !wave.scc),
        s_cbranch_scc1 => branch(target, |wave| wave.scc),
        s_cbranch_vccz => branch(target, |wave| wave.vcc() == 0),
        s_cbranch_vccnz => branch(target, |wave| wave.vcc() != 0),
        s_cbranch_execz => branch(target, |wave| wave.exec() == 0),
        s_cbranch_execnz => branch(target, |wave| wave.exec() != 0),
        s_cbranch_cdbgsys => debugged(status::DEBUG_SYSTEM, true),
        s_cbranch_cdbguser => debugged(status::DEBUG_USER, true),
        s_cbranch_cdbgsys_or_user => debugged(status::DEBUG_SYSTEM | status::DEBUG_USER, false),
        s_cbranch_cdbgsys_and_user => debugged(status::DEBUG_SYSTEM | status::DEBUG_USER, true),
        s_cbranch_i_fork => Step::new(move |wave, _| fork(wave, a.read64(wave), target, next)),
        s_cbranch_g_fork => Step::new(move |wave, _| fork(wave, a.read64(wave), b.read64(wave), next)),
        s_cbranch_join => Step::new(move |wave, _| join(wave, a.read(wave))),

        s_getpc_b64 => {
            let d = d?;
            Step::plain(move |wave| wave.set_scalar64(d.number, next))
        }
        s_setpc_b64 => Step::new(move |wave, _| jump(wave, a.read64(wave))),
        s_swappc_b64 | s_call_b64 => {
            let (d, callee) = (d?, if instruction.op == s_call_b64 { Source::Constant(target) } else { a });
            Step::new(move |wave, _| {
                let callee = callee.read64(wave);
                d.write(wave, next);
                jump(wave, callee)
            })
        }
        s_rfe_b64 | s_rfe_restore_b64 => Step::new(move |wave, bus| {
            if !wave.is_privileged() {
                return bus.fault(Violation::new(FaultKind::Illegal));
            }
            wave.set_status(wave.status() & !status::PRIV);
            mode_changed(wave, bus, a.read64(wave))
        }),

        s_endpgm | s_endpgm_saved | s_endpgm_ordered_ps_done => stop(Stop::End),
        s_setkill if immediate & 1 != 0 => stop(Stop::End),
        s_setkill => Step::plain(|_| {}),
        s_barrier => Step::new(|_, bus| bus.stop(Stop::Barrier)),
        s_sleep => stop(Stop::Sleep { cycles: 64 * u32::from(immediate & 0x7f) }),
        s_trap => stop(Stop::Trap { id: immediate as u8 }),
        s_sendmsg => stop(Stop::Message { id: immediate }),
        s_sendmsghalt => Step::new(move |wave, bus| {
            wave.set_status(wave.status() | status::HALT);
            bus.stop(Stop::Message { id: immediate })
        }),
        s_sethalt => changing_mode(next, move |wave| {
            wave.set_status(with_bits(wave.status(), status::HALT, immediate.into()));
        }),
        s_setprio => Step::plain(move |wave| {
            wave.set_status(with_bits(wave.status(), status::USER_PRIORITY, immediate.into()));
        }),
        s_icache_inv => Step::new(move |wave, bus| {
            bus.code_changed = true;
            jump(wave, next)
        }),

        s_getreg_b32 => hwreg::get(immediate, d?.number, next)?,
        s_setreg_b32 | s_setreg_imm32_b32 => hwreg::set(immediate, a, next),
        s_setvskip => changing_mode(next, move |wave| {
            wave.mode = with_bits(wave.mode, mode::VSKIP, a.read(wave) >> (b.read(wave) & 31));
        }),
        s_set_gpr_idx_on => changing_mode(next, move |wave| {
            set_m0_bits(wave, INDEX, a.read(wave));
            set_m0_bits(wave, INDEXED_OPERANDS, immediate.into());
            wave.mode |= mode::GPR_INDEX;
        }),
        s_set_gpr_idx_off => changing_mode(next, |wave| wave.mode &= !mode::GPR_INDEX),
        s_set_gpr_idx_idx => Step::plain(move |wave| set_m0_bits(wave, INDEX, a.read(wave))),
        s_set_gpr_idx_mode => Step::plain(move |wave| set_m0_bits(wave, INDEXED_OPERANDS, immediate.into())),
        _ => return None,
    })
}

/// The fields of `m0` in register indexing mode.
const INDEX: u32 = 0xff;
const INDEXED_OPERANDS: u32 = 0xf000;

fn set_m0_bits(wave: &mut Wave, field: u32, value: u32) {
    wave.set_scalar(sreg::M0, with_bits(wave.m0(), field, value));
}

/// Puts the low bits of `value` in a field of `word`.
fn with_bits(word: u32, field: u32, value: u32) -> u32 {
    word & !field | value << field.trailing_zeros() & field
}

#[inline(always)]
fn jump(wave: &mut Wave, target: u64) -> Flow {
    wave.pc = target & PC_MASK;
    Flow::Jump
}

fn branch(target: u64, taken: impl Fn(&Wave) -> bool + Send + Sync + 'static) -> Step {
    Step::new(move |wave, _| if taken(wave) { jump(wave, target) } else { Flow::Next })
}

fn stop(reason: Stop) -> Step {
    Step::new(move |_, bus| bus.stop(reason.clone()))
}

/// Leaves the block, since the run loop looks at MODE and STATUS only between blocks.
pub(super) fn mode_changed(wave: &mut Wave, bus: &mut Bus<'_>, next: u64) -> Flow {
    bus.follow_mode(wave);
    jump(wave, next)
}

fn changing_mode(next: u64, change: impl Fn(&mut Wave) + Send + Sync + 'static) -> Step {
    Step::new(move |wave, bus| {
        change(wave);
        mode_changed(wave, bus, next)
    })
}

/// Runs the smaller side of a divergent branch, and pushes the other on a stack in `s0` and up.
fn fork(wave: &mut Wave, condition: u64, target: u64, next: u64) -> Flow {
    let taken = (wave.exec() & condition, target);
    let passed = (wave.exec() & !condition, next);
    if passed.0 == 0 || taken.0 == 0 {
        return jump(wave, if passed.0 == 0 { target } else { next });
    }
    let (now, later) =
        if passed.0.count_ones() < taken.0.count_ones() { (passed, taken) } else { (taken, passed) };
    let top = 4 * (wave.mode >> mode::BRANCH_STACK_SHIFT) as u8;
    wave.set_scalar64(top, later.0);
    wave.set_scalar64(top + 2, later.1);
    wave.mode = wave.mode.wrapping_add(1 << mode::BRANCH_STACK_SHIFT);
    wave.set_exec(now.0);
    jump(wave, now.1)
}

/// Goes on if the stack is back at `depth`, and otherwise runs the side that is on top of it.
fn join(wave: &mut Wave, depth: u32) -> Flow {
    if wave.mode >> mode::BRANCH_STACK_SHIFT == depth {
        return Flow::Next;
    }
    wave.mode = wave.mode.wrapping_sub(1 << mode::BRANCH_STACK_SHIFT);
    let top = 4 * (wave.mode >> mode::BRANCH_STACK_SHIFT) as u8;
    wave.set_exec(wave.scalar64(top));
    jump(wave, wave.scalar64(top + 2))
}
