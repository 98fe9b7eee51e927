//! The runtime's asynchronous copies. They are followed through their completion signals, as
//! packets are, and timed on the clock of the agent that performs them.

use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use once_cell::race::OnceBool;
use wavetap_preload::boundary;
use wavetap_preload::env::OfRuntime;

use crate::agents::Known;
use crate::runtime::{SUCCESS, Status};
use crate::signal::{Signal, Use};
use crate::{Interest, MemoryCopy, Work, follow, session};

/// Copies that the runtime may have begun, and that the harvest has yet to be given.
static SUBMITTING: AtomicU32 = AtomicU32::new(0);

/// Waits for those, but not for long: threads may overlap without end.
pub(crate) fn await_submissions() {
    let started = Instant::now();
    while SUBMITTING.load(SeqCst) != 0
        && session::is_attached()
        && started.elapsed() < Duration::from_millis(20)
    {
        std::thread::sleep(Duration::from_micros(20));
    }
}

/// One end of a copy.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub address: u64,
    pub agent: &'static Known,
}

pub(crate) struct Request {
    pub source: End,
    pub target: End,
    pub bytes: u64,
    pub signal: Signal,
    /// `None` leaves the choice to the runtime.
    pub performer: Option<&'static Known>,
}

impl Request {
    /// The runtime takes the source's GPU if there is one, unless it has been told otherwise.
    fn performer(&self) -> &'static Known {
        static REVERSED: OnceBool = OnceBool::new();
        let reversed = REVERSED
            .get_or_init(|| OfRuntime::ReverseCopyDirection.value().is_some_and(|value| value == "1"));
        let (first, second) = if reversed { (self.target, self.source) } else { (self.source, self.target) };
        self.performer.unwrap_or(if first.agent.is_gpu { first.agent } else { second.agent })
    }

    fn describe(&self) -> Work {
        Work::Copy(MemoryCopy {
            source: self.source.address,
            target: self.target.address,
            source_agent: self.source.agent.id,
            target_agent: self.target.agent.id,
            bytes: self.bytes,
            from_gpu: self.source.agent.is_gpu,
            to_gpu: self.target.agent.is_gpu,
        })
    }
}

/// Runs `submit`, the runtime's call, with the handle of the signal that the copy is to complete.
/// `request` gives `None` for arguments that the runtime will refuse.
pub(crate) fn submit(
    signal: u64,
    request: impl FnOnce() -> Option<Request>,
    submit: impl FnOnce(u64) -> Status,
) -> Status {
    let begun = boundary(None, || {
        let listener = session::listener()
            .filter(|_| session::interest() != Interest::None && session::is_attached())?;
        // The runtime never signals an empty copy.
        let request = request().filter(|request| request.bytes != 0)?;
        let work = session::wants_copies().then_some(|| request.describe());
        Some((
            listener,
            follow::begin(listener, work, 0, Use::Copy, Some(request.signal))?,
            request.performer(),
        ))
    });
    let Some((listener, mut flight, performer)) = begun else { return submit(signal) };
    SUBMITTING.fetch_add(1, SeqCst);
    (flight.index, flight.ordered) = (0, false);
    let replacement = flight.replacement().inspect(|signal| signal.set_ticks(Use::Copy, Default::default()));
    let status = submit(replacement.map_or(signal, Signal::handle));
    let traced = boundary(false, || {
        if status != SUCCESS {
            if flight.traced {
                listener.refused(&flight.job);
            }
            follow::cancel(listener, flight);
            return false;
        }
        follow::launch(flight, &performer.copies)
    });
    SUBMITTING.fetch_sub(1, SeqCst);
    if traced {
        boundary((), || listener.pace());
    }
    status
}
