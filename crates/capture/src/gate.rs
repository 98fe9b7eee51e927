//! When events are recorded: inside a time window, while the program has not paused, and, on
//! standby, during an attach.

use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::time::Duration;

use wavetap_abi::sdk::*;
use wavetap_preload::{report, time};
use wavetap_tool::Result;
use wavetap_trace::selection::{LeftOut, Selection};
use wavetap_trace::settings::{Settings, Traced};

use crate::sdk::{self, Context};
use crate::unforked::Unforked;
use crate::{identity, recorder, set_recording, settings, standby};

/// Events are recorded while every gate is open.
#[derive(Clone, Copy)]
pub enum Gate {
    Window = 1,
    Program = 2,
    Attach = 4,
}

static CLOSED: AtomicU8 = AtomicU8::new(0);

/// Opens or closes one gate.
pub fn set(gate: Gate, open: bool) -> Result<()> {
    note(gate, open);
    apply()
}

fn note(gate: Gate, open: bool) {
    if open {
        CLOSED.fetch_and(!(gate as u8), SeqCst)
    } else {
        CLOSED.fetch_or(gate as u8, SeqCst)
    };
}

/// Threads may race here. Each looks again afterwards, so the last one leaves the right state.
fn apply() -> Result<()> {
    loop {
        let open = CLOSED.load(SeqCst) == 0;
        set_recording(open)?;
        if open == (CLOSED.load(SeqCst) == 0) {
            return Ok(());
        }
    }
}

/// What a file that is made now will lack.
pub fn left_out(settings: &Settings) -> LeftOut {
    let selection = &settings.selection;
    LeftOut {
        window: !selection.periods.is_empty(),
        pause: CLOSED.load(SeqCst) & Gate::Program as u8 != 0,
        filter: selection.include.is_some() || selection.exclude.is_some(),
        attached: settings.standby,
    }
}

pub fn subscribe(always: Context, settings: &Settings) -> Result<()> {
    const PAUSE: u32 = ROCPROFILER_MARKER_CONTROL_API_ID_roctxProfilerPause.0 as u32;
    const RESUME: u32 = ROCPROFILER_MARKER_CONTROL_API_ID_roctxProfilerResume.0 as u32;
    note(Gate::Program, !settings.selection.paused);
    note(Gate::Attach, !settings.standby);
    if !settings.traced.has(Traced::MARKER) && !settings.selection.paused {
        return Ok(());
    }
    // Either acts as it returns, so the trace shows each pause. Only a process that is ending refuses.
    always.on(ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API, &[PAUSE, RESUME], |event| {
        if !event.enters() {
            let _ = set(Gate::Program, event.operation() == RESUME);
            if let (PAUSE, Some(recorder)) = (event.operation(), recorder::current()) {
                recorder.writer.leave_out(LeftOut { pause: true, ..LeftOut::default() });
            }
        }
    })
}

/// Starts to record, unless a gate is closed.
pub fn start() -> Result<()> {
    start_threads();
    apply()
}

/// Once in each process: a forked child has none of its parent's threads.
pub fn start_threads() {
    static STARTED: Unforked<()> = Unforked::new();
    let Some(settings) = settings().filter(|_| STARTED.get().is_none()) else { return };
    STARTED.get_or_make(|| {
        follow_windows(&settings.selection);
        if settings.standby {
            note(Gate::Attach, false);
            standby::listen();
        }
        Some(())
    });
    // Only a process that is ending refuses.
    let _ = apply();
}

fn follow_windows(selection: &'static Selection) {
    /// Windows that are shorter than this can't be kept apart, and must not make the thread spin.
    const SHORTEST_SLEEP_NS: u64 = 50_000;
    if selection.periods.is_empty() {
        return;
    }
    let anchor = identity::anchor();
    let before =
        if selection.epoch_ns == 0 { 0 } else { anchor.realtime_ns.saturating_sub(selection.epoch_ns) };
    let elapsed = move || before + time::now_ns().saturating_sub(anchor.boottime_ns);
    let (open, mut change) = selection.window_at(elapsed());
    note(Gate::Window, open);
    let follow = move || {
        while let Some(next) = change {
            std::thread::sleep(Duration::from_nanos(next.saturating_sub(elapsed()).max(SHORTEST_SLEEP_NS)));
            let (open, next) = selection.window_at(elapsed());
            change = set(Gate::Window, open).ok().and(next);
        }
    };
    if change.is_some()
        && let Err(cause) = sdk::spawn_background("wavetap-windows", follow)
    {
        report!("cannot start a thread, so the time windows are ignored: {cause}");
        note(Gate::Window, true);
    }
}
