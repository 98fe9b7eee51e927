//! How the process may go on while it is debugged. A setting made before the runtime is up waits for it.

use super::unless_exited;
use super::waves::Visibility;
use crate::*;

#[derive(Default)]
pub(super) struct Settings {
    pub holds_queues: bool,
    pub halts_new_waves: bool,
    precise_memory: bool,
    precise_arithmetic: bool,
    is_frozen: bool,
}

impl<H: Host> Process<H> {
    /// Without it, a queue that any call suspends stays so. That makes a series of calls faster, and
    /// lets them see one state. This call itself suspends none.
    pub fn set_forward_progress(&mut self, is_needed: bool) -> Result<()> {
        self.refuse_if_frozen()?;
        self.settings.holds_queues = !is_needed;
        self.operation(|_| Ok(()))
    }

    /// While it is off, new waves wait at their kernel's entry and are not listed.
    pub fn set_wave_creation(&mut self, is_allowed: bool) -> Result<()> {
        self.refuse_if_frozen()?;
        unless_exited(self.operation(|process| process.apply_wave_creation(!is_allowed)))
    }

    /// Makes a wave stop at the very instruction whose access faults or is watched, at a cost in speed.
    pub fn set_precise_memory(&mut self, is_precise: bool) -> Result<()> {
        if is_precise && !self.supports_precise_memory() && !self.has_exited() {
            return Err(Error::NotSupported("precise memory exceptions"));
        }
        unless_exited(
            self.operation(|process| {
                process.apply_precision(is_precise, process.settings.precise_arithmetic)
            }),
        )
    }

    pub fn set_precise_arithmetic(&mut self, is_precise: bool) -> Result<()> {
        if is_precise && !self.supports_precise_arithmetic() && !self.has_exited() {
            return Err(Error::NotSupported("precise arithmetic exceptions"));
        }
        unless_exited(
            self.operation(|process| process.apply_precision(process.settings.precise_memory, is_precise)),
        )
    }

    /// Puts all of the GPUs' state into the process's memory, and refuses changes until it is unfrozen.
    pub fn freeze(&mut self) -> Result<()> {
        if !self.settings.holds_queues || !self.settings.halts_new_waves {
            return Err(Error::CannotFreeze);
        }
        if self.is_frozen() {
            return Err(Error::AlreadyFrozen);
        }
        unless_exited(
            self.operation(|process| process.suspend_all().and_then(|()| process.write_back(|_| true))),
        )?;
        self.settings.is_frozen = true;
        Ok(())
    }

    pub fn unfreeze(&mut self) -> Result<()> {
        std::mem::take(&mut self.settings.is_frozen).then_some(()).ok_or(Error::NotFrozen)
    }

    pub fn is_frozen(&self) -> bool {
        self.settings.is_frozen
    }

    pub(super) fn refuse_if_frozen(&self) -> Result<()> {
        if self.is_frozen() { Err(Error::Frozen) } else { Ok(()) }
    }

    /// Tells the driver of a runtime that has just come up.
    pub(super) fn apply_settings(&mut self) -> Result<()> {
        let Settings { halts_new_waves, precise_memory, precise_arithmetic, .. } = self.settings;
        let driver = self.target.driver()?;
        driver.halt_new_waves(halts_new_waves)?;
        if precise_memory || precise_arithmetic {
            driver.set_precision(precise_memory, precise_arithmetic)?;
        }
        Ok(())
    }

    pub(super) fn apply_precision(&mut self, memory: bool, arithmetic: bool) -> Result<()> {
        if self.is_loaded()
            && (memory, arithmetic) != (self.settings.precise_memory, self.settings.precise_arithmetic)
        {
            self.target.driver()?.set_precision(memory, arithmetic)?;
        }
        (self.settings.precise_memory, self.settings.precise_arithmetic) = (memory, arithmetic);
        Ok(())
    }

    pub(super) fn apply_wave_creation(&mut self, halt: bool) -> Result<()> {
        if std::mem::replace(&mut self.settings.halts_new_waves, halt) == halt || !self.is_loaded() {
            return Ok(());
        }
        self.target.driver()?.halt_new_waves(halt)?;
        if !halt {
            self.suspend_all()?;
            for id in self.waves.ids_where(|wave| wave.visibility == Visibility::HeldAtLaunch) {
                self.waves.find_mut(id)?.visibility = Visibility::Visible;
                self.release(id, false)?;
            }
        }
        Ok(())
    }
}
