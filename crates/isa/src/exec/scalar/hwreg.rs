//! The hardware registers that `s_getreg_b32` and `s_setreg_b32` reach.

use super::control::mode_changed;
use crate::exec::{
    LDS_APERTURE, SCRATCH_APERTURE,
    source::Source,
    step::{Flow, Step},
    wave::{Allocation, mode, status},
};

const MODE: u16 = 1;
const STATUS: u16 = 2;
const TRAPSTS: u16 = 3;
const HW_ID: u16 = 4;
const GPR_ALLOC: u16 = 5;
const LDS_ALLOC: u16 = 6;
const IB_STS: u16 = 7;
const PC_LO: u16 = 8;
const PC_HI: u16 = 9;
const SH_MEM_BASES: u16 = 15;
const TBA_LO: u16 = 16;
const TBA_HI: u16 = 17;
const TMA_LO: u16 = 18;
const TMA_HI: u16 = 19;

/// The bits of STATUS that not even the trap handler can write.
const FIXED_STATUS: u32 =
    status::PRIV | status::TRAP_ENABLED | status::IN_GROUP | status::IN_BARRIER | status::VALID;

/// The register, and the position and mask of the field, that an immediate names.
fn field(immediate: u16) -> (u16, u32, u32) {
    let (offset, size) = (u32::from(immediate >> 6 & 31), u32::from(immediate >> 11) + 1);
    (immediate & 63, offset, u32::MAX >> (32 - size) << offset)
}

/// `None` for a register that isn't modelled.
pub(super) fn get(immediate: u16, destination: u8, next: u64) -> Option<Step> {
    let (register, offset, mask) = field(immediate);
    matches!(register, MODE..=PC_HI | SH_MEM_BASES..=TMA_HI).then(|| {
        Step::new(move |wave, bus| {
            let value = match register {
                MODE => wave.mode,
                STATUS => wave.status(),
                TRAPSTS => wave.trapsts,
                HW_ID => wave.hw_id,
                GPR_ALLOC => gpr_alloc(wave.allocation),
                LDS_ALLOC => (bus.lds.length().div_ceil(256) as u32) << 12,
                IB_STS => wave.ib_sts,
                PC_LO => next as u32,
                PC_HI => (next >> 32) as u32,
                SH_MEM_BASES => (LDS_APERTURE >> 32 | SCRATCH_APERTURE >> 48) as u32,
                // These hold their address in units of 256 bytes.
                TBA_LO => (wave.tba >> 8) as u32,
                TBA_HI => (wave.tba >> 40) as u32,
                TMA_LO => (wave.tma >> 8) as u32,
                _ => (wave.tma >> 40) as u32,
            };
            wave.set_scalar(destination, (value & mask) >> offset);
            Flow::Next
        })
    })
}

/// A write to what is read-only does nothing, as on hardware.
pub(super) fn set(immediate: u16, source: Source, next: u64) -> Step {
    let (register, offset, mask) = field(immediate);
    Step::new(move |wave, bus| {
        let value = source.read(wave) << offset;
        let merged = |old: u32, writable: u32| old & !(mask & writable) | value & mask & writable;
        match register {
            MODE => wave.mode = merged(wave.mode, u32::MAX),
            STATUS if wave.is_privileged() => wave.set_status(merged(wave.status(), !FIXED_STATUS)),
            TRAPSTS => wave.trapsts = merged(wave.trapsts, u32::MAX),
            IB_STS if wave.is_privileged() => wave.ib_sts = merged(wave.ib_sts, u32::MAX),
            _ => {}
        }
        // Compilers switch the float modes around every division, and the run loop needn't know.
        if mask & !(mode::ROUND | mode::DENORM) == 0 { Flow::Next } else { mode_changed(wave, bus, next) }
    })
}

/// Each size is in granules, less one. Every wave's registers start at 0.
fn gpr_alloc(allocation: Allocation) -> u32 {
    let size = |count: u16, granule: u16| u32::from(count.div_ceil(granule).saturating_sub(1)) & 63;
    size(allocation.vgprs, 8) << 6 | size(allocation.accum_offset, 4) << 12 | size(allocation.sgprs, 16) << 24
}
