//! The tool that `wavetap run` preloads. It writes each event to its process's file as it happens.
//!
//! It has two contexts. One always runs, and notes what events refer to; the other records the
//! events, and [`set_recording`] starts and stops it.

mod agents;
mod calls;
mod code;
mod filter;
mod gate;
mod gpu;
mod hip;
mod identity;
mod known;
mod markers;
mod memory;
mod recorder;
mod sdk;
mod stacks;
mod standby;
mod unforked;

use std::ffi::CStr;

use once_cell::race::OnceBox;
use wavetap_preload::env;
use wavetap_tool::{Error, Result, Setup, Tool};
use wavetap_trace::settings::Settings;

use sdk::Context;

wavetap_preload::reserve_memory!(8 MiB);

static RECORDING: OnceBox<Context> = OnceBox::new();

fn settings() -> Option<&'static Settings> {
    static SETTINGS: OnceBox<Option<Settings>> = OnceBox::new();
    SETTINGS.get_or_init(|| Box::new(Settings::from_variables(env::var))).as_ref()
}

// The program may clear its environment before it starts a runtime.
wavetap_preload::constructor!(read_environment);

fn read_environment() {
    settings();
    identity::job();
}

/// Starts or stops the recording of events. What began while it ran still gets its end.
fn set_recording(on: bool) -> Result<()> {
    RECORDING.get().map_or(Ok(()), |context| context.set_running(on))
}

extern "C" fn count_untraced(dispatches: u64, queues: u64) {
    wavetap_preload::boundary((), || recorder::count_untraced(dispatches, queues));
}

struct Capture;

impl Tool for Capture {
    const NAME: &CStr = c"wavetap-capture";

    fn initialize(_: &Setup) -> Result<Self> {
        let settings = settings().ok_or_else(|| Error::tool("it works only under `wavetap run`"))?;
        let traced = settings.traced;
        filter::set_up(&settings.selection)?;
        let (always, recording) = (Context::new()?, Context::new()?);
        gate::subscribe(always, settings)?;
        code::subscribe(always)?;
        hip::subscribe(always, recording, traced, settings.stacks)?;
        markers::subscribe(always, recording, traced)?;
        calls::subscribe(recording, traced)?;
        gpu::subscribe(recording, traced)?;
        memory::subscribe(recording, traced)?;
        sdk::watch_untraced(count_untraced)?;
        RECORDING.get_or_init(|| Box::new(recording));

        // The file is there from now on, so that the command learns of a process that dies early.
        recorder::current();
        always.set_running(true)?;
        gate::start()?;
        Ok(Self)
    }

    fn finalize(&self) -> Result<()> {
        recorder::finish();
        Ok(())
    }
}

wavetap_tool::export_tool!(Capture);
