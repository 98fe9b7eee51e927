//! The tool that `wavetap run` preloads. It adds up each process's kernels, and leaves the totals
//! in the folder that the command names.

mod ledger;

use std::ffi::CStr;
use std::path::PathBuf;
use std::sync::Arc;

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_tool::{Buffer, BufferOptions, EventKind, Payload, Phase, RecordKind};
use wavetap_tool::{Error, Result, Setup, Tool};
use wavetap_trace::FOLDER_VARIABLE;

use ledger::Ledger;

static FOLDER: OnceBox<Option<PathBuf>> = OnceBox::new();

fn folder() -> Option<&'static PathBuf> {
    FOLDER.get_or_init(|| Box::new(wavetap_preload::env::var(FOLDER_VARIABLE).map(PathBuf::from))).as_ref()
}

// The program may clear its environment before it starts a runtime.
wavetap_preload::constructor!(read_environment);

fn read_environment() {
    folder();
}

struct Capture {
    ledger: Arc<Mutex<Ledger>>,
    buffer: Buffer,
}

impl Tool for Capture {
    const NAME: &CStr = c"capture";

    fn initialize(setup: &Setup) -> Result<Self> {
        let folder = folder().ok_or_else(|| Error::tool(format!("{FOLDER_VARIABLE} is not set")))?;
        let ledger = Arc::new(Mutex::new(Ledger::open(folder)?));
        let context = setup.context()?;

        let shared = Arc::clone(&ledger);
        setup.trace_events(context, EventKind::CodeObject, move |event| {
            if let (Phase::Enter, Payload::KernelSymbol(symbol)) = (event.phase, event.payload) {
                shared.lock().name(symbol.id, symbol.name);
            }
        })?;

        let shared = Arc::clone(&ledger);
        let buffer =
            setup.buffer(context, BufferOptions::default(), move |records| shared.lock().add(records))?;
        setup.trace_records(context, RecordKind::Dispatch, buffer)?;

        context.start()?;
        Ok(Self { ledger, buffer })
    }

    fn finalize(&self) -> Result<()> {
        self.buffer.flush()?;
        let losses = wavetap_tool::losses();
        self.ledger.lock().close(losses)
    }
}

wavetap_tool::export_tool!(Capture);
