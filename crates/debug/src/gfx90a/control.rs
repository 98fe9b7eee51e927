//! A wave's hardware and trap handler registers, through which it is stopped, stepped and resumed.
//!
//! The runtime's trap handler stops waves in the same way. A stopped wave must not rest on
//! `s_endpgm`, so its pc points to a parking place, and the real one is in `ttmp7` and `ttmp11`.

use wavetap_isa::Op;

use super::{field, join};
use crate::StopReasons;

/// Indices of the registers.
pub(crate) mod word {
    pub const M0: usize = 0;
    pub const PC: usize = 1;
    pub const EXEC: usize = 3;
    pub const STATUS: usize = 5;
    pub const TRAP_STATUS: usize = 6;
    pub const XNACK_MASK: usize = 7;
    pub const MODE: usize = 9;
    pub const TTMP: usize = 16;
    pub const WAVE_ID: usize = TTMP + 4;
    pub const FLAGS: usize = TTMP + 6;
    pub const PARKED_PC: usize = TTMP + 7;
    pub const GROUP: usize = TTMP + 8;
    pub const PLACE: usize = TTMP + 11;
}

/// Some bits of one register.
#[derive(Clone, Copy)]
pub(crate) struct Bits(usize, u32);

const SCC: Bits = Bits(word::STATUS, 1);
const PRIVILEGED: Bits = Bits(word::STATUS, 1 << 5);
pub(crate) const EXEC_ZERO: Bits = Bits(word::STATUS, 1 << 9);
pub(crate) const VCC_ZERO: Bits = Bits(word::STATUS, 1 << 10);
const HALT: Bits = Bits(word::STATUS, 1 << 13);
/// Says that `STOPPED` can be trusted even if the wave's launch left its `ttmp`s unset.
const STOP_MARK: Bits = Bits(word::STATUS, 1 << 18);
const DEBUG_USER: Bits = Bits(word::STATUS, 1 << 20);
const DEBUG_SYSTEM: Bits = Bits(word::STATUS, 1 << 21);
const STEP: Bits = Bits(word::MODE, 1 << 11);
pub(crate) const WATCH: Bits = Bits(word::MODE, 1 << 19);
const ADDRESS_ERROR: Bits = Bits(word::TRAP_STATUS, 1 << 8);
const ILLEGAL: Bits = Bits(word::TRAP_STATUS, 1 << 11);
const PAGE_FAULT: Bits = Bits(word::TRAP_STATUS, 1 << 28);
const WATCH_HITS: [Bits; 4] = {
    const AT: usize = word::TRAP_STATUS;
    [Bits(AT, 1 << 7), Bits(AT, 1 << 12), Bits(AT, 1 << 13), Bits(AT, 1 << 14)]
};
const PACKET_INDEX: Bits = Bits(word::FLAGS, 0x01ff_ffff);
const TRAP_ID: Bits = Bits(word::FLAGS, 0xf << 25);
const HALTED_BEFORE: Bits = Bits(word::FLAGS, 1 << 29);
const STOPPED: Bits = Bits(word::FLAGS, 1 << 30);
/// Left by a debugger for the next one.
const LAUNCH_UNKNOWN: Bits = Bits(word::FLAGS, 1 << 31);
const PLACE_IN_GROUP: Bits = Bits(word::PLACE, 0x3f);
const PARKED_PC_HIGH: Bits = Bits(word::PLACE, 0xffff << 7);

/// In the order of their bits in TRAPSTS, and of their enables in MODE from bit 12.
const ARITHMETIC: [StopReasons; 7] = [
    StopReasons::FP_INVALID_OPERATION,
    StopReasons::FP_INPUT_DENORMAL,
    StopReasons::FP_DIVIDE_BY_ZERO,
    StopReasons::FP_OVERFLOW,
    StopReasons::FP_UNDERFLOW,
    StopReasons::FP_INEXACT,
    StopReasons::INT_DIVIDE_BY_ZERO,
];

/// What a wave was told about itself at its launch.
#[derive(Clone, Copy)]
pub(crate) struct Launch {
    pub packet_index: u32,
    pub group: [u32; 3],
    pub place: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Control(pub [u32; 32]);

impl Control {
    pub fn bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    fn get(&self, Bits(at, mask): Bits) -> u32 {
        (self.0[at] & mask) >> mask.trailing_zeros()
    }

    fn put(&mut self, Bits(at, mask): Bits, value: u32) {
        self.0[at] = self.0[at] & !mask | (value << mask.trailing_zeros()) & mask;
    }

    pub fn has(&self, bits: Bits) -> bool {
        self.get(bits) != 0
    }

    pub fn set(&mut self, bits: Bits, on: bool) {
        self.put(bits, on.into());
    }

    pub fn pair(&self, at: usize) -> u64 {
        join(self.0[at], self.0[at + 1])
    }

    pub fn set_pair(&mut self, at: usize, value: u64) {
        self.0[at..at + 2].copy_from_slice(&[value as u32, (value >> 32) as u32]);
    }

    /// Takes charge of a wave that is seen for the first time. `was_set_up` says whether its launch
    /// wrote its `ttmp`s. From `r_version` 10 on, the trap handler leaves a spare bit alone.
    pub fn adopt(&mut self, was_set_up: bool, r_version: u32) -> Option<Launch> {
        if !was_set_up {
            if r_version < 10 || !self.has(STOP_MARK) {
                self.0[word::FLAGS] = 0;
            }
            self.put(PACKET_INDEX, 0);
            self.put(PLACE_IN_GROUP, 0);
            self.0[word::GROUP..][..3].fill(0);
            self.set(LAUNCH_UNKNOWN, r_version >= 10);
            return None;
        }
        (r_version < 10 || !self.has(LAUNCH_UNKNOWN)).then(|| Launch {
            packet_index: self.get(PACKET_INDEX),
            group: std::array::from_fn(|axis| self.0[word::GROUP + axis]),
            place: self.get(PLACE_IN_GROUP),
        })
    }

    pub fn is_stopped(&self) -> bool {
        self.has(STOPPED)
    }

    pub fn pc(&self) -> u64 {
        match self.is_stopped() {
            true => join(self.0[word::PARKED_PC], self.get(PARKED_PC_HIGH)),
            false => self.pair(word::PC),
        }
    }

    pub fn set_pc(&mut self, pc: u64) {
        if self.is_stopped() {
            self.0[word::PARKED_PC] = pc as u32;
            self.put(PARKED_PC_HIGH, (pc >> 32) as u32);
        } else {
            self.set_pair(word::PC, pc);
        }
    }

    /// Whether the wave would stand still even if it weren't stopped.
    pub fn is_halted(&self) -> bool {
        self.has(if self.is_stopped() { HALTED_BEFORE } else { HALT })
    }

    pub fn set_halted(&mut self, halted: bool) {
        self.set(if self.is_stopped() { HALTED_BEFORE } else { HALT }, halted);
    }

    /// STATUS as it would be if the wave weren't stopped.
    pub fn status(&self) -> u32 {
        let own = self.0[word::STATUS] & !(PRIVILEGED.1 | HALT.1 | STOP_MARK.1);
        own | if self.is_halted() { HALT.1 } else { 0 }
    }

    pub fn set_status(&mut self, status: u32) {
        let kept = PRIVILEGED.1 | HALT.1 | STOP_MARK.1;
        self.0[word::STATUS] = self.0[word::STATUS] & kept | status & !kept;
        self.set_halted(status & HALT.1 != 0);
    }

    /// Stops a running wave as the trap handler would, but for no reason.
    pub fn stop(&mut self, parking_place: u64) {
        let (pc, halted) = (self.pc(), self.is_halted());
        self.set_pair(word::PC, parking_place);
        for bit in [STOPPED, HALT, STOP_MARK] {
            self.set(bit, true);
        }
        self.put(TRAP_ID, 0);
        self.set_pc(pc);
        self.set_halted(halted);
    }

    /// Lets the wave go on, for one instruction or for good.
    pub fn resume(&mut self, step: bool) {
        let (pc, halted) = (self.pc(), self.is_halted());
        for bit in [STOPPED, HALTED_BEFORE, STOP_MARK] {
            self.set(bit, false);
        }
        self.set(STEP, step);
        self.set_pc(pc);
        self.set_halted(halted);
    }

    /// Arithmetic flags that trap nothing are the kernel's own, and stay.
    pub fn forget_reasons(&mut self) {
        self.0[word::TRAP_STATUS] &= !self.trapping_arithmetic();
        for bit in WATCH_HITS.into_iter().chain([ADDRESS_ERROR, ILLEGAL, PAGE_FAULT, TRAP_ID]) {
            self.set(bit, false);
        }
    }

    fn trapping_arithmetic(&self) -> u32 {
        self.0[word::TRAP_STATUS] & field(self.0[word::MODE], 18, 12)
    }

    /// Why the trap handler stopped the wave. A finished step leaves no sign here.
    pub fn reasons(&self) -> StopReasons {
        let arithmetic = (0..).zip(ARITHMETIC).filter(|(bit, _)| self.trapping_arithmetic() >> bit & 1 != 0);
        let mut reasons: StopReasons = arithmetic.map(|(_, reason)| reason).collect();
        reasons.set(StopReasons::MEMORY_VIOLATION, self.has(PAGE_FAULT));
        reasons.set(StopReasons::ADDRESS_ERROR, self.has(ADDRESS_ERROR) && !self.has(PAGE_FAULT));
        reasons.set(StopReasons::ILLEGAL_INSTRUCTION, self.has(ILLEGAL));
        reasons.set(StopReasons::WATCHPOINT, self.watch_slots_hit().next().is_some());
        reasons
            | match self.get(TRAP_ID) {
                0 => StopReasons::empty(),
                1 => StopReasons::BREAKPOINT,
                2 => StopReasons::ASSERT_TRAP,
                3 => StopReasons::DEBUG_TRAP,
                _ => StopReasons::TRAP,
            }
    }

    pub fn watch_slots_hit(&self) -> impl Iterator<Item = u32> {
        (0..).zip(WATCH_HITS).filter(|&(_, bit)| self.has(WATCH) && self.has(bit)).map(|(slot, _)| slot)
    }

    /// Whether a conditional branch would be taken. `None` if that depends on more than STATUS.
    pub fn takes(&self, branch: Op) -> Option<bool> {
        Some(match branch {
            Op::s_cbranch_scc0 => !self.has(SCC),
            Op::s_cbranch_scc1 => self.has(SCC),
            Op::s_cbranch_vccz => self.has(VCC_ZERO),
            Op::s_cbranch_vccnz => !self.has(VCC_ZERO),
            Op::s_cbranch_execz => self.has(EXEC_ZERO),
            Op::s_cbranch_execnz => !self.has(EXEC_ZERO),
            Op::s_cbranch_cdbgsys => self.has(DEBUG_SYSTEM),
            Op::s_cbranch_cdbguser => self.has(DEBUG_USER),
            Op::s_cbranch_cdbgsys_or_user => self.has(DEBUG_SYSTEM) || self.has(DEBUG_USER),
            Op::s_cbranch_cdbgsys_and_user => self.has(DEBUG_SYSTEM) && self.has(DEBUG_USER),
            _ => return None,
        })
    }
}
