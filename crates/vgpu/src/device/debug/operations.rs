//! The debugger's operations that change the chip.

use wavetap_isa::exec::{Watch, mode};

use crate::Errno;
use crate::debug::ledger::{Ledger, mask};
use crate::debug::message::{Message, Operation};
use crate::device::compute::Controls;
use crate::device::queue_record::{Exceptions, QueueRecord};
use crate::device::{Device, Engine};
use crate::events::{Cause, Exception};
use crate::gpu::{Gpu, WATCH_BITS};

/// The marks on a queue's id that say why it was not suspended or resumed.
const QUEUE_INVALID: u32 = 1 << 31;
const QUEUE_ERROR: u32 = 1 << 30;

/// MODE has the trap enables from this bit up, in the order of KFD's mask.
const TRAPS_SHIFT: u32 = 12;
/// Address watch and memory violation. No arithmetic traps here.
const SUPPORTED_TRAPS: u32 = 3 << 7;
const LAST_OVERRIDE_MODE: u32 = 1;

const INVALID: Errno = Errno(libc::EINVAL);

impl Device {
    /// Answers the attached debugger.
    pub(super) fn operate(&mut self, message: &mut Message) -> Result<u32, Errno> {
        let runtime = self.debugging.runtime;
        if message.operation.needs_runtime() && runtime.is_none() {
            return Err(Errno(libc::EACCES));
        }
        match message.operation {
            Operation::Disable => self.end_session(),
            Operation::SendRuntimeEvent => self.pass_to_runtime(message)?,
            Operation::SetWaveLaunchOverride => self.set_launch_traps(message)?,
            Operation::SetWaveLaunchMode => self.set_launch_mode(message.fields[0])?,
            Operation::SuspendQueues => {
                let clear = message.wide(0);
                return Ok(for_each_queue(&mut message.list, |id| self.suspend(id, clear)));
            }
            Operation::ResumeQueues => {
                self.compute.forget_code();
                self.parts.released.ring();
                return Ok(for_each_queue(&mut message.list, |id| self.resume(id)));
            }
            Operation::SetAddressWatch => self.set_watch(message)?,
            Operation::ClearAddressWatch => {
                let [gpu_id, slot, ..] = message.fields;
                self.watches(gpu_id)?.get_mut(slot as usize).and_then(Option::take).ok_or(INVALID)?;
            }
            Operation::Translate => {
                let stretch = self.pages.stretch(message.wide(0));
                message.list = vec![stretch.start, stretch.end, stretch.host];
                self.debugging.session.iter_mut().for_each(|session| session.has_translations = true);
            }
            _ => self.ledger()?.answer(message, runtime)?,
        }
        Ok(0)
    }

    fn ledger(&mut self) -> Result<&mut Ledger, Errno> {
        self.debugging.ledger().ok_or(INVALID)
    }

    fn pass_to_runtime(&mut self, message: &Message) -> Result<(), Errno> {
        let (exceptions, [_, _, gpu_id, queue_id, ..]) = (message.wide(0), message.fields);
        if exceptions & mask::PAGE_FAULT != 0 {
            let ledger = self.ledger()?;
            let gpu = ledger.gpu(gpu_id).ok_or(Errno(libc::ENODEV))?;
            let fault = ledger.fault(gpu).unwrap_or(Exception { gpu, address: 0, cause: Cause::NotPresent });
            self.evict(fault);
        }
        if exceptions & mask::RUNTIME != 0 {
            self.debugging.session.iter_mut().for_each(|session| session.holds_runtime = false);
            self.parts.released.ring();
        }
        // As in KFD, an exception for a queue that is gone is dropped.
        let rest = exceptions & !(mask::PAGE_FAULT | mask::RUNTIME);
        match self.queues.get(&queue_id) {
            Some(queue) if rest != 0 && matches!(queue.engine, Engine::Aql(_)) => {
                QueueRecord::of(queue.ring, self.pages.seen_by(queue.id.gpu))
                    .and_then(|record| record.raise(Exceptions(rest), self.parts.events))
                    .map_err(|_| Errno(libc::EFAULT))
            }
            _ => Ok(()),
        }
    }

    fn on_each_gpu(&mut self, change: impl Fn(&mut Controls)) {
        Gpu::all(self.parts.settings.gpus).for_each(|gpu| change(self.compute.controls(gpu)));
    }

    /// On a gfx90a both of KFD's modes set the traps that are named, and leave the others.
    fn set_launch_traps(&mut self, message: &mut Message) -> Result<(), Errno> {
        let [override_mode, enabled, named, ..] = message.fields;
        message.fields[2] = SUPPORTED_TRAPS;
        if override_mode > LAST_OVERRIDE_MODE {
            return Err(Errno(libc::EPERM));
        } else if named & !SUPPORTED_TRAPS != 0 {
            return Err(Errno(libc::EACCES));
        }
        message.fields[1] = self.compute.controls(Gpu::FIRST).extra_mode >> TRAPS_SHIFT;
        self.on_each_gpu(|controls| {
            controls.extra_mode =
                controls.extra_mode & !(named << TRAPS_SHIFT) | (enabled & named) << TRAPS_SHIFT;
        });
        Ok(())
    }

    fn set_launch_mode(&mut self, launch_mode: u32) -> Result<(), Errno> {
        let (starts_halted, stepping) = match launch_mode {
            0 => (false, 0),
            1 => (true, 0),
            3 => (false, mode::DEBUG),
            _ => return Err(INVALID),
        };
        self.on_each_gpu(|controls| {
            controls.starts_halted = starts_halted;
            controls.extra_mode = controls.extra_mode & !mode::DEBUG | stepping;
        });
        Ok(())
    }

    fn watches(&mut self, gpu_id: u32) -> Result<&mut [Option<Watch>], Errno> {
        let gpu = self.ledger()?.gpu(gpu_id).ok_or(Errno(libc::ENODEV))?;
        Ok(&mut self.compute.controls(gpu).watches)
    }

    fn set_watch(&mut self, message: &mut Message) -> Result<(), Errno> {
        let [_, _, kind, mask, gpu_id, _] = message.fields;
        let watches = self.watches(gpu_id)?;
        let (reads, writes, atomics) = match kind {
            0 => (true, false, false),
            1 => (false, true, true),
            2 => (false, false, true),
            3 => (true, true, true),
            _ => return Err(INVALID),
        };
        // The bits below the mask's are never compared, and those above it always are.
        let mask = (u64::from(mask) | u64::MAX << (WATCH_BITS.end() + 1)) & u64::MAX << WATCH_BITS.start();
        let slot = watches.iter().position(Option::is_none).ok_or(Errno(libc::ENOMEM))?;
        watches[slot] = Some(Watch { address: message.wide(0), mask, reads, writes, atomics });
        message.fields[5] = slot as u32;
        Ok(())
    }

    /// A queue that the debugger has yet to learn of may have the id of one that it knew.
    fn suspend(&mut self, id: u32, clear: u64) -> Result<(), u32> {
        let entry = self.debugging.ledger().and_then(|ledger| ledger.queues.get_mut(&id));
        let entry = entry.filter(|entry| entry.raised & mask::NEW_QUEUE == 0).ok_or(QUEUE_INVALID)?;
        let queue = self.queues.get_mut(&id).filter(|queue| !queue.is_doomed).ok_or(QUEUE_INVALID)?;
        if let (Engine::Aql(aql), false) = (&mut queue.engine, queue.is_suspended) {
            queue
                .ring
                .save_area
                .save(&mut aql.pipe, self.pages.seen_by(queue.id.gpu))
                .map_err(|_| QUEUE_ERROR)?;
        }
        queue.is_suspended = true;
        entry.raised &= !clear;
        Ok(())
    }

    pub(super) fn resume(&mut self, id: u32) -> Result<(), u32> {
        let queue = self.queues.get_mut(&id).ok_or(QUEUE_INVALID)?;
        let (true, Engine::Aql(aql)) = (std::mem::take(&mut queue.is_suspended), &mut queue.engine) else {
            return Ok(());
        };
        aql.remap();
        queue.ring.save_area.restore(&mut aql.pipe, self.pages.seen_by(queue.id.gpu)).map_err(|_| QUEUE_ERROR)
    }
}

/// Marks each id that `action` fails for, and counts the others.
fn for_each_queue(ids: &mut [u64], mut action: impl FnMut(u32) -> Result<(), u32>) -> u32 {
    let mut done = 0;
    for id in ids {
        match action(*id as u32) {
            Ok(()) => done += 1,
            Err(mark) => *id |= u64::from(mark),
        }
    }
    done
}
