//! The device under a debugger: a session's life, and what the rest of the device tells it.

mod operations;
mod port;
mod save_area;

use std::os::fd::OwnedFd;

use wavetap_preload::time::now_ns;

pub use self::port::Address;
pub use self::save_area::SaveArea;

use self::port::{Arrival, Caller, Port};
use super::compute::{Controls, Raised};
use super::{Device, Engine, Halt, Queue, QueueId};
use crate::Errno;
use crate::debug::ledger::{self, Ledger, QueueEntry, Runtime, Source, mask};
use crate::debug::message::{Message, Operation};
use crate::events::Exception;
use crate::gpu::Gpu;
use crate::host::attention;

#[derive(Debug)]
struct Session {
    caller: Caller,
    ledger: Ledger,
    /// The runtime waits until the debugger has seen it start or end.
    holds_runtime: bool,
    /// The debugger remembers where some GPU addresses lead.
    has_translations: bool,
}

#[derive(Debug, Default)]
pub struct Debugging {
    port: Option<Port>,
    runtime: Option<Runtime>,
    session: Option<Session>,
}

impl Debugging {
    fn ledger(&mut self) -> Option<&mut Ledger> {
        self.session.as_mut().map(|session| &mut session.ledger)
    }

    pub(super) fn note_new_queue(&mut self, queue: &Queue) {
        if let Some(ledger) = self.ledger() {
            ledger.queues.insert(queue.id.doorbell, queue.entry());
            ledger.raise(Source::Queue(queue.id.doorbell), mask::NEW_QUEUE);
        }
    }

    pub(super) fn note_deleted_queue(&mut self, id: QueueId) {
        if let Some(ledger) = self.ledger() {
            ledger.queues.remove(&id.doorbell);
            ledger.raise(Source::Gpu(id.gpu), mask::DELETED_QUEUE);
        }
    }

    pub(super) fn note_new_mapping(&mut self) {
        if let (Some(port), Some(session)) = (&self.port, &mut self.session)
            && std::mem::take(&mut session.has_translations)
        {
            port.send(session.caller, &Message::new(Operation::ForgetTranslations, 0));
        }
    }

    /// Gives the debugger what it has subscribed to. Returns the rest, which is the runtime's.
    pub(super) fn intercept(&mut self, queue: &mut Queue, halt: Halt) -> Option<Halt> {
        let (Some(ledger), Halt::Raised(mut raised)) = (self.ledger(), halt) else { return Some(halt) };
        if ledger.raise(Source::Queue(queue.id.doorbell), raised.exceptions.0) {
            // A wave has halted itself. A bad packet stops its queue, whoever hears of it.
            queue.halted |= raised.exceptions.0 & !mask::WAVE != 0;
            raised.exceptions.0 = 0;
        }
        let gpu = queue.id.gpu;
        raised
            .page_fault
            .take_if(|&mut (address, cause)| ledger.raise_fault(Exception { gpu, address, cause }));
        (raised != Raised::default()).then_some(Halt::Raised(raised))
    }

    /// The same, for a fault of the packet processor or the copy engine.
    pub(super) fn takes_fault(&mut self, fault: Exception) -> bool {
        self.ledger().is_some_and(|ledger| ledger.raise_fault(fault))
    }
}

impl Queue {
    fn entry(&self) -> QueueEntry {
        let ring = self.ring;
        QueueEntry {
            raised: 0,
            gpu: self.id.gpu,
            addresses: [ring.base, ring.write_index, ring.read_index, ring.save_area.address],
            ring_bytes: ring.bytes as u32,
            kind: ring.kind,
            save_area_bytes: ring.save_area.bytes,
        }
    }
}

impl Device {
    /// Starts to listen for the application's debuggers. A device that is a thread can't.
    pub fn debug_address(&mut self, application: u32) -> Option<Address> {
        if self.debugging.port.is_none() {
            self.debugging.port = Port::open(application).ok();
        }
        self.debugging.port.as_ref().map(|port| port.address)
    }

    /// The runtime starts or ends. It must then wait while a debugger [holds it](Self::holds_runtime).
    pub fn set_runtime(&mut self, runtime: Option<Runtime>) -> Result<(), Errno> {
        match runtime {
            Some(_) if self.debugging.runtime.is_some() => return Err(Errno(libc::EBUSY)),
            Some(_) if !self.queues.is_empty() => return Err(Errno(libc::EEXIST)),
            None if self.debugging.session.is_some() => self.reset_debug_settings(true),
            _ => {}
        }
        self.debugging.runtime = runtime;
        if let Some(session) = &mut self.debugging.session {
            session.holds_runtime = true;
            session.ledger.raise(Source::Process, mask::RUNTIME);
        }
        Ok(())
    }

    pub fn holds_runtime(&self) -> bool {
        self.debugging.session.as_ref().is_some_and(|session| session.holds_runtime)
    }

    /// Answers what debuggers have sent.
    pub fn serve_debuggers(&mut self) {
        let Some(mut port) = self.debugging.port.take() else { return };
        self.collect_exceptions();
        port.admit();
        while let Some((caller, arrival)) = port.next_arrival() {
            let is_attached = self.debugging.session.as_ref().is_some_and(|session| session.caller == caller);
            match arrival {
                Arrival::Gone if is_attached => self.end_session(),
                Arrival::Gone => {}
                Arrival::Request(mut message, file) => {
                    message.status = match message.operation {
                        Operation::Enable => self.start_session(caller, &mut message, file).map(|()| 0),
                        _ if is_attached => self.operate(&mut message),
                        _ => Err(Errno(libc::EINVAL)),
                    };
                    port.send(caller, &message);
                    if matches!(message.operation, Operation::ResumeQueues | Operation::Disable) {
                        // Waves get a round, however soon the next request comes.
                        attention::ask();
                        break;
                    }
                }
            }
        }
        self.debugging.port = Some(port);
        self.pace.note_activity(now_ns());
    }

    /// Reports what waves have raised in the last round. Otherwise a debugger could deal with a
    /// stopped wave and leave, and the runtime would then hear of it.
    fn collect_exceptions(&mut self) {
        let raised = self.queues.iter_mut().filter_map(|(&id, queue)| match &mut queue.engine {
            Engine::Aql(aql) if !queue.halted => Some((id, aql.pipe.take_raised())),
            _ => None,
        });
        for (id, raised) in raised.filter(|(_, raised)| *raised != Raised::default()).collect::<Vec<_>>() {
            self.report(id, Halt::Raised(raised));
        }
    }

    fn start_session(
        &mut self,
        caller: Caller,
        message: &mut Message,
        file: Option<OwnedFd>,
    ) -> Result<(), Errno> {
        if self.debugging.session.is_some() {
            return Err(Errno(libc::EALREADY));
        }
        let mut ledger =
            Ledger::new(file.ok_or(Errno(libc::EBADF))?, message.wide(0), self.parts.settings.gpus);
        ledger.queues.extend(self.queues.iter().map(|(&id, queue)| (id, queue.entry())));
        self.debugging.session =
            Some(Session { caller, ledger, holds_runtime: false, has_translations: false });
        self.reset_debug_settings(true);
        message.list = ledger::runtime_info(self.debugging.runtime);
        Ok(())
    }

    /// Waves keep what the debugger has done to them: one that it left halted stays so.
    fn end_session(&mut self) {
        self.reset_debug_settings(false);
        self.debugging.session = None;
    }

    fn reset_debug_settings(&mut self, is_debugged: bool) {
        for id in self.queues.keys().copied().collect::<Vec<_>>() {
            // A queue whose save area is gone runs on with the waves as they were.
            let _ = self.resume(id);
        }
        for gpu in Gpu::all(self.parts.settings.gpus) {
            let controls = self.compute.controls(gpu);
            let Controls { trap_handler, trap_memory, .. } = *controls;
            *controls = Controls { trap_handler, trap_memory, is_debugged, ..Controls::default() };
        }
        if let Some(ledger) = self.debugging.ledger() {
            ledger.flags = 0;
        }
        self.compute.forget_code();
        self.parts.released.ring();
    }
}
