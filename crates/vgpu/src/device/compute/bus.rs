//! What a wave reaches: its GPU's memory and clocks, and the rest of the chip.

use wavetap_isa::exec::{self, Program, Region, Watch};
use wavetap_preload::time::now_ns;

use super::Controls;
use super::gws::Gws;
use super::launch::Launch;
use crate::clock::Clock;
use crate::device::memory::Memory;
use crate::events::Events;

/// The shaders run at 1700 MHz.
const CYCLES_IN_10_NS: u64 = 17;

#[derive(Clone, Copy)]
pub struct Bus<'a> {
    pub launch: &'a Launch,
    pub gws: &'a Gws,
    pub controls: &'a Controls,
    pub program: &'a Program,
    pub memory: Memory<'a>,
    pub clock: &'a Clock,
    pub events: &'a Events,
}

impl exec::Memory for Bus<'_> {
    #[allow(unsafe_code)]
    fn region(&self, address: u64) -> Option<Region<'_>> {
        let buffer = self.memory.mapping(address, "").ok()?;
        // SAFETY: the range is a buffer's, and the region borrows the table that maps it. Waves run
        // under `guarded`, in case it is the application's own memory and has been withdrawn.
        Some(unsafe { Region::new(buffer.address, buffer.host as *mut u8, buffer.bytes, buffer.writable) })
    }

    fn clock(&self) -> u64 {
        now_ns() * CYCLES_IN_10_NS / 10
    }

    fn real_time(&self) -> u64 {
        self.clock.tick(self.memory.gpu, now_ns())
    }

    fn watches(&self) -> [Option<Watch>; 4] {
        self.controls.watches
    }
}
