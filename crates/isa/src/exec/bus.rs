//! A running wave's way out: to memory, to LDS, and back to the device.

use super::{
    Access, FaultKind, LDS_APERTURE, Memory, Region, Stop, Watch,
    step::Flow,
    wave::{Wave, mode, trapsts},
};

/// A fault, before the run loop has added the instruction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Violation {
    pub kind: FaultKind,
    pub address: Option<u64>,
    pub lane: Option<u8>,
}

impl Violation {
    pub(crate) fn new(kind: FaultKind) -> Violation {
        Violation { kind, address: None, lane: None }
    }

    pub(crate) fn at(kind: FaultKind, address: u64) -> Violation {
        Violation { kind, address: Some(address), lane: None }
    }

    pub(crate) fn by(self, lane: usize) -> Violation {
        Violation { lane: Some(lane as u8), ..self }
    }
}

pub(crate) struct Bus<'a> {
    pub memory: &'a dyn Memory,
    pub lds: Region<'a>,
    /// The regions used last, and which of them goes next.
    recent: [Region<'a>; 4],
    oldest: usize,
    watches: Option<[Option<Watch>; 4]>,
    /// TRAPSTS bits of the watches that the present instruction has touched.
    watched: u32,
    /// Why the last step returned [`Flow::Stop`].
    pub outcome: Result<Stop, Violation>,
    /// The wave has said that code was written.
    pub code_changed: bool,
}

impl<'a> Bus<'a> {
    pub(crate) fn new(memory: &'a dyn Memory, lds: &'a mut [u8]) -> Bus<'a> {
        Bus {
            memory,
            lds: Region::exclusive(lds),
            recent: [Region::EMPTY; 4],
            oldest: 0,
            watches: None,
            watched: 0,
            outcome: Ok(Stop::Budget),
            code_changed: false,
        }
    }

    /// Turns the watches on or off, after a change of MODE or STATUS.
    pub(crate) fn follow_mode(&mut self, wave: &Wave) {
        let enabled = wave.mode & mode::ADDRESS_WATCH != 0 && !wave.is_privileged();
        self.watches = enabled.then(|| self.memory.watches());
    }

    #[inline(always)]
    pub(crate) fn is_watching(&self) -> bool {
        self.watches.is_some()
    }

    pub(crate) fn stop(&mut self, stop: Stop) -> Flow {
        self.outcome = Ok(stop);
        Flow::Stop
    }

    #[cold]
    pub(crate) fn fault(&mut self, violation: Violation) -> Flow {
        self.outcome = Err(violation);
        Flow::Stop
    }

    /// Ends an instruction that used [`Bus::read`], [`Bus::write`] or [`Bus::update`].
    #[inline(always)]
    pub(crate) fn finish(&mut self, wave: &mut Wave, result: Result<(), Violation>) -> Flow {
        match (result, std::mem::take(&mut self.watched)) {
            (Err(violation), _) => self.fault(violation),
            (Ok(()), 0) => Flow::Next,
            (Ok(()), watched) => {
                wave.trapsts |= watched;
                self.stop(Stop::Watch)
            }
        }
    }

    #[inline(always)]
    pub(crate) fn region(&mut self, address: u64) -> Option<Region<'a>> {
        match self.recent.iter().find(|region| region.holds(address)) {
            Some(region) => Some(*region),
            None => self.look_up(address),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, address: u64) -> Option<Region<'a>> {
        let region = self.memory.region(address).filter(|region| region.holds(address))?;
        self.recent[self.oldest % self.recent.len()] = region;
        self.oldest += 1;
        Some(region)
    }

    /// The region of an access's first byte, if it allows the access.
    #[inline(always)]
    fn begin(&mut self, access: Access, address: u64, size: usize) -> Result<Region<'a>, Violation> {
        let Some(region) = self.region(address) else {
            let beyond = address >= LDS_APERTURE;
            let kind = if beyond { FaultKind::Aperture(access) } else { FaultKind::Unmapped(access) };
            return Err(Violation::at(kind, address));
        };
        if matches!(access, Access::Write | Access::Atomic) && !region.is_writable() {
            return Err(Violation::at(FaultKind::ReadOnly, address));
        }
        if self.is_watching() {
            self.check_watches(access, address, size);
        }
        Ok(region)
    }

    #[cold]
    fn check_watches(&mut self, access: Access, address: u64, size: usize) {
        for (watch, bit) in self.watches.iter().flatten().zip(trapsts::WATCH) {
            if watch.is_some_and(|watch| watch.sees(access, address, size)) {
                self.watched |= bit;
            }
        }
    }

    /// Reads bytes that may lie in more than one region.
    pub(crate) fn read(&mut self, access: Access, address: u64, bytes: &mut [u8]) -> Result<(), Violation> {
        if self.begin(access, address, bytes.len())?.read(address, bytes).is_none() {
            for (address, byte) in (address..).zip(bytes.chunks_mut(1)) {
                self.begin(access, address, 1)?.read(address, byte);
            }
        }
        Ok(())
    }

    pub(crate) fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Violation> {
        if self.begin(Access::Write, address, bytes.len())?.write(address, bytes).is_none() {
            for (address, byte) in (address..).zip(bytes.chunks(1)) {
                self.begin(Access::Write, address, 1)?.write(address, byte);
            }
        }
        Ok(())
    }

    /// Atomically changes four or eight bytes, and returns what they were.
    #[inline(always)]
    pub(crate) fn update(
        &mut self,
        address: u64,
        size: usize,
        change: impl Fn(u64) -> u64,
    ) -> Result<u64, Violation> {
        let region = self.begin(Access::Atomic, address, size)?;
        if address & (size as u64 - 1) != 0 {
            return Err(Violation::at(FaultKind::Misaligned, address));
        }
        region
            .update(address, size, change)
            .ok_or(Violation::at(FaultKind::Unmapped(Access::Atomic), address))
    }
}
