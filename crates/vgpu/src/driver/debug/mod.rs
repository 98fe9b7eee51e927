//! The driver's part of the debug interface, in the debugger's process and in its target's.
//!
//! When its runtime starts or makes a queue, a target posts its device's address in its backing file, which
//! only those who may trace it can open. A debugger that attaches earlier keeps the session itself, and
//! listens. The target then knocks, and waits until the session has moved to its device.
//!
//! | module | has |
//! |---|---|
//! | [`ioctl`] | the debugger's request, and the memory that it points at |
//! | [`targets`] | the debugger's sessions |
//! | [`meeting`] | how the two find each other |

mod ioctl;
mod meeting;
mod targets;

use std::time::Duration;

pub use self::targets::Targets;

use super::{Driver, abi};
use crate::Errno;
use crate::debug::ledger::Runtime;
use crate::device::Device;

/// How soon a thread that waits for a debugger notices that the device, or the debugger, has died.
const PATIENCE: Duration = Duration::from_millis(200);

impl Driver {
    pub(super) fn runtime_enable(&'static self, request: &mut abi::RuntimeEnable) -> Result<(), Errno> {
        const ENABLE: u32 = 1;
        const SAVE_TTMPS: u32 = 2;
        let runtime = Runtime { r_debug: request.r_debug, wants_ttmps: request.mode & SAVE_TTMPS != 0 };
        let runtime = (request.mode & ENABLE != 0).then_some(runtime);
        if runtime.is_some() {
            self.meet_debuggers()?;
            self.posted.get_or_init(|| ());
        }
        self.on_device(|device| device.set_runtime(runtime))?;
        self.once_released(|device| Ok(!device.holds_runtime()))
    }

    pub(super) fn meet_debuggers(&'static self) -> Result<(), Errno> {
        let pid = std::process::id();
        meeting::post(&self.backing, self.on_device(|device| Ok(device.debug_address(pid)))?)?;
        self.targets.hand_over(pid);
        meeting::knock();
        Ok(())
    }

    /// Repeats `attempt` whenever a debugger lets go of something, until it says that it is done.
    pub(super) fn once_released(
        &'static self,
        attempt: impl Fn(&mut Device) -> Result<bool, Errno> + Sync,
    ) -> Result<(), Errno> {
        loop {
            let ticket = self.released.ticket();
            if self.on_device(&attempt)? {
                return Ok(());
            }
            self.released.wait(ticket, Some(PATIENCE));
        }
    }
}
