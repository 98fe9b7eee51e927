//! What a wave's traps, faults and messages lead to.
//!
//! As on hardware, the wave enters the runtime's trap handler, which reports to the queue and halts
//! it. A page fault also reaches the driver by a way of its own.

use std::fmt;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

use wavetap_isa::exec::{Access, Fault, FaultKind, Wave, status, trapsts};

use super::bus::Bus;
use super::descriptor::CODE;
use crate::device::memory;
use crate::device::queue_record::{Exceptions, QueueRecord};
use crate::events::Cause;

const ABORT: u8 = 2;
/// `llvm.debugtrap`, which does nothing unless a debugger is there.
const DEBUG_TRAP: u8 = 3;
const INTERRUPT: u16 = 1;
const GET_DOORBELL: u16 = 10;
const DOORBELL_BITS: u32 = 10;

/// What waves have raised, for the packet processor to pass on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raised {
    pub exceptions: Exceptions,
    pub page_fault: Option<(u64, Cause)>,
}

impl Raised {
    pub fn add(&mut self, other: Self) {
        self.exceptions.0 |= other.exceptions.0;
        self.page_fault = self.page_fault.or(other.page_fault);
    }
}

/// Lets one wave of a dispatch tell of its trouble. The others wait until it has, as the runtime
/// may end the process when it hears from any of them.
#[derive(Debug, Default)]
pub struct FirstReport(AtomicU8);

impl FirstReport {
    fn make(&self, report: impl FnOnce()) {
        if self.0.compare_exchange(0, 1, SeqCst, SeqCst).is_ok() {
            report();
            self.0.store(2, SeqCst);
        }
        while self.0.load(SeqCst) == 1 {
            std::thread::yield_now();
        }
    }

    pub fn is_made(&self) -> bool {
        self.0.load(SeqCst) != 0
    }
}

/// A wave that has stopped for the device's attention.
pub struct Stopped<'a> {
    pub wave: &'a mut Wave,
    /// Its workgroup's id, and its place in that.
    pub place: ([u32; 3], usize),
    pub raised: &'a mut Raised,
    pub bus: &'a Bus<'a>,
}

impl Stopped<'_> {
    pub fn trap(self, id: u8) {
        let lane = self.wave.exec().trailing_zeros() % u64::BITS;
        match id {
            DEBUG_TRAP if !self.bus.controls.is_debugged => self.wave.pc += 4,
            ABORT => {
                self.report(format_args!("abort by lane {lane} in `s_trap {id}`"));
                self.enter(id, Exceptions::WAVE_ABORT);
            }
            _ => self.call_debugger(id, format_args!("trap by lane {lane} in `s_trap {id}`")),
        }
    }

    /// A single step or a watched address.
    pub fn debug_event(self) {
        self.call_debugger(0, format_args!("a single step or a watched address, with no debugger"));
    }

    /// The older handler would ignore these, or wait for a debugger for ever.
    fn call_debugger(self, id: u8, what: fmt::Arguments<'_>) {
        self.report(what);
        match self.has_older_handler() {
            true => self.halt(Exceptions::WAVE_TRAP),
            false => self.enter(id, Exceptions::WAVE_TRAP),
        }
    }

    pub fn fault(self, fault: &Fault) {
        let cause = match fault.kind {
            FaultKind::Unmapped(_) => Cause::NotPresent,
            FaultKind::ReadOnly => Cause::ReadOnly,
            FaultKind::Aperture(_) | FaultKind::Misaligned => {
                self.report(format_args!("{fault}"));
                return self.enter(0, Exceptions::APERTURE_VIOLATION);
            }
            FaultKind::Illegal | FaultKind::Unimplemented => {
                self.report(format_args!("{fault}"));
                return self.enter(0, Exceptions::ILLEGAL_INSTRUCTION);
            }
        };
        let hint = match fault.kind {
            FaultKind::Unmapped(Access::Read | Access::Write | Access::Atomic)
                if self.bus.memory.is_another_gpus(fault.address) =>
            {
                "; only other GPUs have it mapped"
            }
            _ => "",
        };
        self.page_fault(fault.address, cause, format_args!("{fault}{hint}"));
    }

    /// The host refused an access to memory that the GPU has mapped.
    pub fn withdrawn(self, host_address: usize) {
        let address = self.bus.memory.address_of(host_address).expect("the interpreter faulted by itself");
        self.wave.trapsts |= trapsts::MEMORY_VIOLATION | trapsts::XNACK_ERROR;
        let what = format_args!("{address:#x} is host memory that the program has unmapped or protected");
        self.page_fault(address, Cause::NotPresent, what);
    }

    pub fn message(self, id: u16) {
        let (launch, events, payload) = (self.bus.launch, self.bus.events, self.wave.m0());
        match id & 0xf {
            GET_DOORBELL => {
                self.wave.set_exec(self.wave.exec() >> 32 << 32 | u64::from(launch.plan.queue.doorbell));
            }
            INTERRUPT if !self.wave.is_privileged() => events.interrupt(payload),
            INTERRUPT if self.has_older_handler() => {
                // That handler has changed the signal itself.
                if let Ok(Some(signal)) = self.record().and_then(QueueRecord::inactive_signal) {
                    signal.interrupt(events);
                }
            }
            INTERRUPT => self.raised.exceptions.0 |= u64::from(payload >> DOORBELL_BITS),
            _ => {}
        }
    }

    fn page_fault(self, address: u64, cause: Cause, what: fmt::Arguments<'_>) {
        self.report(format_args!("memory fault: {what}"));
        self.raised.page_fault.get_or_insert((address, cause));
        self.enter(0, Exceptions::MEMORY_VIOLATION);
    }

    fn record(&self) -> Result<QueueRecord<'_>, memory::Fault> {
        QueueRecord::of(self.bus.launch.plan.ring, self.bus.memory)
    }

    /// Whether the runtime takes no exceptions from the driver, as ROCr 5.2 doesn't.
    fn has_older_handler(&self) -> bool {
        !matches!(self.record().and_then(QueueRecord::error_signal), Ok(Some(_)))
    }

    /// Enters the trap handler. Where that can't be done, halts the wave and raises `otherwise`.
    fn enter(self, id: u8, otherwise: Exceptions) {
        if self.wave.tba == 0 || self.wave.is_privileged() {
            return self.halt(otherwise);
        }
        self.wave.enter_trap(id, self.bus.controls.is_debugged);
    }

    fn halt(self, exceptions: Exceptions) {
        self.wave.set_status(self.wave.status() & !status::PRIV | status::HALT);
        self.raised.exceptions.0 |= exceptions.0;
    }

    /// A debugger tells its user itself.
    fn report(&self, what: fmt::Arguments<'_>) {
        if self.bus.controls.is_debugged {
            return;
        }
        let (launch, ([x, y, z], wave)) = (self.bus.launch, self.place);
        let name =
            launch.name.as_deref().map_or("(unnamed)", |name| name.strip_suffix(".kd").unwrap_or(name));
        let (pc, entry) = (self.wave.pc, launch.plan.descriptor.entry);
        launch.report.make(|| {
            let code = self.bus.memory.mapping(entry, CODE);
            let place = match code.is_ok_and(|code| (code.address..code.end()).contains(&pc)) {
                true => format!("{:+}", pc.wrapping_sub(entry) as i64),
                false => format!(" at {pc:#x}"),
            };
            launch
                .plan
                .queue
                .complain(format_args!("kernel {name}{place}, workgroup {x},{y},{z}, wave {wave}: {what}"));
        });
    }
}
