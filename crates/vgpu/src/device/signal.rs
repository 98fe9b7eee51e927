//! An HSA signal in memory: `amd_signal_t`.

use super::memory::{Fault, Memory, Span};
use crate::events::Events;
use crate::host::access::Operation;

pub const VALUE: u64 = 8;
const MAILBOX: u64 = 16;
const EVENT_ID: u64 = 24;
const START_TICK: u64 = 32;
const END_TICK: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub struct Signal<'a>(Span<'a>);

impl<'a> Signal<'a> {
    /// A handle of 0 means no signal.
    pub fn at(memory: Memory<'a>, handle: u64, what: &'static str) -> Result<Option<Self>, Fault> {
        (handle != 0).then(|| memory.span(handle, what).map(Self)).transpose()
    }

    pub fn value(self) -> Result<i64, Fault> {
        self.0.load64(VALUE).map(|value| value as i64)
    }

    pub fn set_ticks(self, [start, end]: [u64; 2]) -> Result<(), Fault> {
        self.0.store(START_TICK, Operation::Store64(start))?;
        self.0.store(END_TICK, Operation::Store64(end))
    }

    pub fn decrement(self, events: &Events) -> Result<(), Fault> {
        self.change(Operation::Add64(u64::MAX), events)
    }

    pub fn set(self, value: u64, events: &Events) -> Result<(), Fault> {
        self.change(Operation::Store64(value), events)
    }

    /// Wakes whoever waits for the signal, which something else has changed.
    pub fn interrupt(self, events: &Events) {
        if let Ok(event) = self.event() {
            wake(event, events);
        }
    }

    fn event(self) -> Result<Option<u32>, Fault> {
        Ok((self.0.load64(MAILBOX)? != 0).then_some(self.0.load32(EVENT_ID)?))
    }

    fn change(self, change: Operation<'_>, events: &Events) -> Result<(), Fault> {
        // Read first: the owner may destroy the signal as soon as it changes.
        let event = self.event()?;
        self.0.store(VALUE, change)?;
        wake(event, events);
        Ok(())
    }
}

fn wake(event: Option<u32>, events: &Events) {
    // An interrupt for an event that is gone is dropped.
    let _ = event.map(|event| events.set(event));
}
