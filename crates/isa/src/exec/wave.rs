//! The registers of one wave.
//!
//! Scalar registers are numbered as operands encode them, so that `vcc`, `m0` and `exec` need no
//! special case. No index can panic: a register that the wave wasn't given reads a spare row.

use super::{region::untouched_rows, sreg};

/// Lanes in a wave.
pub const LANES: usize = 64;

/// The bits that a program counter has.
pub(crate) const PC_MASK: u64 = (1 << 48) - 4;

/// Rows in the unified file of vector and accumulation registers.
const ROWS: usize = 512;

/// Bits of the MODE register.
pub mod mode {
    /// Two bits for single precision, then two for double and half.
    pub const ROUND: u32 = 0xf;
    /// Two bits for single precision, then two for double and half.
    pub const DENORM: u32 = 0xf0;
    pub const DX10_CLAMP: u32 = 1 << 8;
    pub const IEEE: u32 = 1 << 9;
    /// Trap after every instruction outside the trap handler.
    pub const DEBUG: u32 = 1 << 11;
    pub const ADDRESS_WATCH: u32 = 1 << 19;
    pub const FP16_OVERFLOW: u32 = 1 << 23;
    pub const GPR_INDEX: u32 = 1 << 27;
    /// Skip all vector instructions.
    pub const VSKIP: u32 = 1 << 28;
    /// The depth of the fork and join stack is in the bits from here up.
    pub const BRANCH_STACK_SHIFT: u32 = 29;
}

/// Bits of the STATUS register.
pub mod status {
    pub const SCC: u32 = 1;
    pub const USER_PRIORITY: u32 = 3 << 3;
    /// The wave is in the trap handler.
    pub const PRIV: u32 = 1 << 5;
    pub const TRAP_ENABLED: u32 = 1 << 6;
    pub const EXECZ: u32 = 1 << 9;
    pub const VCCZ: u32 = 1 << 10;
    pub const IN_GROUP: u32 = 1 << 11;
    pub const IN_BARRIER: u32 = 1 << 12;
    pub const HALT: u32 = 1 << 13;
    pub const VALID: u32 = 1 << 16;
    pub const SKIP_EXPORT: u32 = 1 << 18;
    pub const DEBUG_USER: u32 = 1 << 20;
    pub const DEBUG_SYSTEM: u32 = 1 << 21;
}

/// Bits of the TRAPSTS register.
pub mod trapsts {
    /// The bit of each address watch.
    pub const WATCH: [u32; 4] = [1 << 7, 1 << 12, 1 << 13, 1 << 14];
    pub const MEMORY_VIOLATION: u32 = 1 << 8;
    pub const ILLEGAL_INSTRUCTION: u32 = 1 << 11;
    pub const XNACK_ERROR: u32 = 1 << 28;
}

/// One vector register: a value for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Row(pub [u32; LANES]);

impl Row {
    pub const ZERO: Row = Row([0; LANES]);

    #[inline(always)]
    pub fn splat(value: u32) -> Row {
        Row([value; LANES])
    }

    /// A plain loop, which the compiler inlines and vectorises more surely than `array::from_fn`.
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> u32) -> Row {
        let mut row = Row::ZERO;
        for lane in 0..LANES {
            row.0[lane] = value(lane);
        }
        row
    }

    /// Takes the lanes in `mask` from `new`.
    #[inline(always)]
    pub fn merge(&mut self, new: &Row, mask: u64) {
        const BITS: [u32; 32] = {
            let mut bits = [0; 32];
            let mut lane = 0;
            while lane < 32 {
                bits[lane] = 1 << lane;
                lane += 1;
            }
            bits
        };
        if mask == u64::MAX {
            *self = *new;
            return;
        }
        for half in [0, 32] {
            let mask = (mask >> half) as u32;
            for (lane, bit) in (half..).zip(BITS) {
                let take = u32::from(mask & bit != 0).wrapping_neg();
                self.0[lane] = new.0[lane] & take | self.0[lane] & !take;
            }
        }
    }
}

/// The lanes in `mask`, lowest first.
#[inline(always)]
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Names a vector or an accumulation register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vreg {
    index: u16,
    /// All ones for an accumulation register.
    accumulator: u16,
}

impl Vreg {
    pub const fn v(index: u16) -> Vreg {
        Vreg { index, accumulator: 0 }
    }

    pub const fn a(index: u16) -> Vreg {
        Vreg { index, accumulator: u16::MAX }
    }

    /// The register `count` after this one.
    #[inline(always)]
    pub const fn plus(self, count: usize) -> Vreg {
        Vreg { index: self.index.wrapping_add(count as u16), ..self }
    }
}

/// What a wave was given at launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allocation {
    pub sgprs: u16,
    /// Vector and accumulation registers together, at most 512.
    pub vgprs: u16,
    /// The row of `a0`, and so the number of plain vector registers.
    pub accum_offset: u16,
}

/// Everything that a wave holds. Its workgroup's LDS and barrier are the device's.
#[derive(Clone)]
pub struct Wave {
    rows: Box<[Row; ROWS]>,
    /// By operand number. Twice as long as needed, so that a `u8` indexes it unchecked.
    scalars: [u32; 256],
    pub pc: u64,
    pub scc: bool,
    pub mode: u32,
    /// STATUS without the bits that mirror other registers.
    status: u32,
    pub trapsts: u32,
    pub ib_sts: u32,
    pub hw_id: u32,
    /// The trap handler's address.
    pub tba: u64,
    /// The address of the trap handler's memory.
    pub tma: u64,
    pub allocation: Allocation,
    /// Instructions completed since the last reset.
    pub retired: u64,
    /// A single step ended in a stop that the device had to serve first, and is yet to be reported.
    pub step_pending: bool,
}

impl Default for Wave {
    fn default() -> Wave {
        Wave::new()
    }
}

impl Wave {
    /// A wave with every register zero, and 256 vector and 256 accumulation registers.
    pub fn new() -> Wave {
        Wave {
            rows: untouched_rows(),
            scalars: [0; 256],
            pc: 0,
            scc: false,
            mode: 0,
            status: status::VALID,
            trapsts: 0,
            ib_sts: 0,
            hw_id: 0,
            tba: 0,
            tma: 0,
            allocation: Allocation { sgprs: 112, vgprs: ROWS as u16, accum_offset: 256 },
            retired: 0,
            step_pending: false,
        }
    }

    /// Readies the wave for a launch. All is zeroed but the vector registers, which keep what the
    /// last wave left in them, as on hardware.
    pub fn reset(&mut self, allocation: Allocation) {
        self.scalars[..128].fill(0);
        (self.pc, self.tba, self.tma, self.retired) = (0, 0, 0, 0);
        (self.mode, self.trapsts, self.ib_sts, self.hw_id) = (0, 0, 0, 0);
        self.set_status(status::VALID);
        self.step_pending = false;
        self.allocation = allocation;
    }

    /// A scalar register: `s0` to `s101`, or one of [`sreg`].
    #[inline(always)]
    pub fn scalar(&self, number: u8) -> u32 {
        self.scalars[usize::from(number)]
    }

    #[inline(always)]
    pub fn set_scalar(&mut self, number: u8, value: u32) {
        self.scalars[usize::from(number)] = value;
    }

    #[inline(always)]
    pub fn scalar64(&self, number: u8) -> u64 {
        u64::from(self.scalar(number)) | u64::from(self.scalar(number.wrapping_add(1))) << 32
    }

    #[inline(always)]
    pub fn set_scalar64(&mut self, number: u8, value: u64) {
        self.set_scalar(number, value as u32);
        self.set_scalar(number.wrapping_add(1), (value >> 32) as u32);
    }

    #[inline(always)]
    pub fn exec(&self) -> u64 {
        self.scalar64(sreg::EXEC)
    }

    #[inline(always)]
    pub fn set_exec(&mut self, mask: u64) {
        self.set_scalar64(sreg::EXEC, mask);
    }

    #[inline(always)]
    pub fn vcc(&self) -> u64 {
        self.scalar64(sreg::VCC)
    }

    #[cfg(test)]
    pub(crate) fn set_vcc(&mut self, mask: u64) {
        self.set_scalar64(sreg::VCC, mask);
    }

    #[inline(always)]
    pub fn m0(&self) -> u32 {
        self.scalar(sreg::M0)
    }

    pub fn ttmp(&self, index: u8) -> u32 {
        self.scalar(sreg::TTMP + index % 16)
    }

    pub fn set_ttmp(&mut self, index: u8, value: u32) {
        self.set_scalar(sreg::TTMP + index % 16, value);
    }

    /// STATUS as `s_getreg_b32` reads it.
    pub fn status(&self) -> u32 {
        let bit = |set: bool, bit: u32| if set { bit } else { 0 };
        self.status
            | bit(self.scc, status::SCC)
            | bit(self.exec() == 0, status::EXECZ)
            | bit(self.vcc() == 0, status::VCCZ)
    }

    /// Sets all of STATUS, and with it `scc`. EXECZ and VCCZ always follow their registers.
    pub fn set_status(&mut self, value: u32) {
        self.scc = value & status::SCC != 0;
        self.status = value & !(status::SCC | status::EXECZ | status::VCCZ);
    }

    /// Whether the wave is in the trap handler.
    #[inline(always)]
    pub fn is_privileged(&self) -> bool {
        self.status & status::PRIV != 0
    }

    /// Whether HALT holds the wave, which it doesn't inside the trap handler.
    #[inline(always)]
    pub fn is_halted(&self) -> bool {
        self.status & (status::HALT | status::PRIV) == status::HALT
    }

    /// Enters the trap handler, as the hardware and the driver's own handler do between them.
    /// `id` is that of `s_trap`, or 0 for any other cause.
    pub fn enter_trap(&mut self, id: u8, debugged: bool) {
        const DEBUGGED: u32 = 1 << 23;
        self.status |= status::PRIV;
        self.set_scalar64(sreg::TTMP, self.pc & PC_MASK | u64::from(id) << 48);
        self.set_ttmp(11, self.ttmp(11) & !DEBUGGED | if debugged { DEBUGGED } else { 0 });
        self.set_ttmp(12, self.status());
        self.set_scalar64(sreg::TTMP + 14, self.tma);
        self.pc = self.tba;
    }

    #[inline(always)]
    fn row_index(&self, register: Vreg) -> usize {
        usize::from(register.index.wrapping_add(self.allocation.accum_offset & register.accumulator)) % ROWS
    }

    #[inline(always)]
    pub fn row(&self, register: Vreg) -> &Row {
        &self.rows[self.row_index(register)]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, register: Vreg) -> &mut Row {
        let index = self.row_index(register);
        &mut self.rows[index]
    }

    /// Writes the active lanes of a register.
    #[inline(always)]
    pub fn write(&mut self, register: Vreg, value: &Row) {
        let exec = self.exec();
        self.row_mut(register).merge(value, exec);
    }

    /// The allocated rows: vector registers, then accumulation registers from `accum_offset` on.
    pub fn rows(&self) -> &[Row] {
        &self.rows[..usize::from(self.allocation.vgprs).min(ROWS)]
    }

    pub fn rows_mut(&mut self) -> &mut [Row] {
        &mut self.rows[..usize::from(self.allocation.vgprs).min(ROWS)]
    }
}
