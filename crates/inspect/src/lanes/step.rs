//! One instruction of one wave: its sources are read before it, and its destinations after.

use std::rc::Rc;

use wavetap_debug::{self as debug, WaveId};
use wavetap_isa::{Access, Flow, Register};

use super::listing::Site;
use super::output::Run;
use crate::error::Result;
use crate::session::Gpu;
use crate::wave;

/// A line that waits for its instruction to run.
#[derive(Debug)]
pub struct Step {
    site: Rc<Site>,
    lane: u8,
    values: Vec<(Register, Option<u64>)>,
}

impl Step {
    /// `None` if the instruction gets no line.
    pub fn begin(gpu: &mut Gpu, wave: WaveId, site: &Rc<Site>, lane: u8) -> Result<Option<Self>> {
        let is_active = gpu.register(wave, debug::Register::Exec)? >> lane & 1 != 0;
        if site.text.is_none() || !(is_active || site.instruction.ignores_exec()) {
            return Ok(None);
        }
        let values = site.instruction.registers().map(|(register, _)| (register, None)).collect();
        let mut step = Self { site: Rc::clone(site), lane, values };
        step.read(gpu, wave, |access| access == Access::Read)?;
        Ok(Some(step))
    }

    pub fn read_results(&mut self, gpu: &mut Gpu, wave: WaveId) -> Result<()> {
        self.read(gpu, wave, |access| access != Access::Read)
    }

    fn read(&mut self, gpu: &mut Gpu, wave: WaveId, wanted: fn(Access) -> bool) -> Result<()> {
        for ((register, access), (_, value)) in self.site.instruction.registers().zip(&mut self.values) {
            if wanted(access) {
                *value = wave::value(gpu, wave, register, self.lane)?;
            }
        }
        Ok(())
    }

    pub fn ends_the_wave(&self) -> bool {
        self.site.instruction.flow(0) == Flow::Terminate
    }

    pub fn log(&self, run: &mut Run) {
        run.instruction(
            self.site.source.as_ref(),
            self.site.text.as_deref().unwrap_or_default(),
            &self.values,
        );
    }
}
