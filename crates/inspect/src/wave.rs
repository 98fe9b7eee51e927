//! What all three tools need of a stopped wave.

use std::fmt;

use wavetap_debug::{self as debug, Exceptions, Host, Process, StopReasons, WaveId};
use wavetap_isa::{Register, scalar};

use crate::error::Result;

/// A wave as the user sees it. Names order as waves are launched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WaveName {
    /// The id of its packet in its queue.
    pub dispatch: u64,
    /// Its workgroup's z, y and x.
    pub(crate) group_reversed: [u32; 3],
    /// Its place in its workgroup.
    pub place: u32,
}

impl WaveName {
    /// `None` for a wave that began before the debugger came, on a GPU that then notes nothing in it.
    pub(crate) fn of<H: Host>(gpu: &Process<H>, id: WaveId) -> Option<Self> {
        let wave = gpu.wave(id).ok()?;
        let ([x, y, z], dispatch) = (wave.coordinates?, gpu.dispatch(wave.dispatch?).ok()?.packet_id);
        Some(Self { dispatch, group_reversed: [z, y, x], place: wave.place_in_group? })
    }

    pub fn group(&self) -> [u32; 3] {
        let [z, y, x] = self.group_reversed;
        [x, y, z]
    }

    /// Without its dispatch.
    pub(crate) fn short(&self) -> String {
        format!("group={} wave={}", triple(self.group()), self.place)
    }
}

impl fmt::Display for WaveName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "dispatch={} {}", self.dispatch, self.short())
    }
}

pub(crate) fn triple<T: fmt::Display>([x, y, z]: [T; 3]) -> String {
    format!("{x},{y},{z}")
}

/// The value of an instruction's register, as `lane` sees it. `None` if the wave has no such register.
pub(crate) fn value<H: Host>(
    gpu: &mut Process<H>,
    wave: WaveId,
    register: Register,
    lane: u8,
) -> Result<Option<u64>> {
    let (register, offset) = match register {
        Register::Pair(low) => {
            let halves = [gpu.scalar_operand(wave, low)?, gpu.scalar_operand(wave, low + 1)?].map(u64::from);
            return Ok(Some(halves[0] | halves[1] << 32));
        }
        Register::Scalar(number @ scalar::TTMP..scalar::M0) => {
            (debug::Register::Trap(number - scalar::TTMP), 0)
        }
        Register::Scalar(number) => return Ok(Some(gpu.scalar_operand(wave, number)?.into())),
        Register::Vector(number) => (debug::Register::Vector(number), 4 * usize::from(lane)),
        Register::Accumulator(number) => (debug::Register::Accumulator(number), 4 * usize::from(lane)),
    };
    if !gpu.wave(wave)?.has(register) {
        return Ok(None);
    }
    let mut bytes = [0; 4];
    gpu.read_register(wave, register, offset, &mut bytes)?;
    Ok(Some(u32::from_le_bytes(bytes).into()))
}

/// What the runtime would have been told with no debugger, of a stop that no breakpoint of ours caused.
pub(crate) fn exceptions(reasons: StopReasons) -> Exceptions {
    let mut exceptions = reasons.faults();
    exceptions.set(Exceptions::TRAP, reasons.intersects(StopReasons::BREAKPOINT | StopReasons::TRAP));
    exceptions
}

pub(crate) fn describe(exceptions: Exceptions) -> &'static str {
    let names = [
        (Exceptions::MEMORY_VIOLATION, "memory violation"),
        (Exceptions::ADDRESS_ERROR, "address error"),
        (Exceptions::ILLEGAL_INSTRUCTION, "illegal instruction"),
        (Exceptions::ABORT, "abort"),
        (Exceptions::MATH_ERROR, "arithmetic exception"),
    ];
    names.into_iter().find(|row| exceptions.contains(row.0)).map_or("trap", |row| row.1)
}
