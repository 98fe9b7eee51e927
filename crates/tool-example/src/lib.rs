//! The smallest useful tool: at exit it prints how often and how long each kernel ran.
//! Run it with `LD_PRELOAD=PREFIX/lib/libtool_example.so ./app`. Its twin in C is in `c/`.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::io::{Write, stderr};
use std::sync::Arc;

use parking_lot::Mutex;
use wavetap_tool::{Buffer, BufferOptions, EventKind, KernelId, Payload, Record, RecordKind};
use wavetap_tool::{Losses, Result, Setup, Tool};

#[derive(Default)]
struct Kernel {
    name: String,
    count: u64,
    total_ns: u64,
}

struct Example {
    kernels: Arc<Mutex<BTreeMap<KernelId, Kernel>>>,
    buffer: Buffer,
}

impl Tool for Example {
    const NAME: &CStr = c"example";

    fn initialize(setup: &Setup) -> Result<Self> {
        let kernels = Arc::<Mutex<BTreeMap<KernelId, Kernel>>>::default();
        let context = setup.context()?;

        // A record holds only its kernel's id. The name comes earlier, as the code is loaded.
        let table = Arc::clone(&kernels);
        setup.trace_events(context, EventKind::CodeObject, move |event| {
            if let Payload::KernelSymbol(symbol) = event.payload {
                table.lock().entry(symbol.id).or_default().name = symbol.name.to_string_lossy().into();
            }
        })?;

        let table = Arc::clone(&kernels);
        let buffer = setup.buffer(context, BufferOptions::default(), move |records| {
            let mut table = table.lock();
            for record in records {
                let Record::Dispatch(record) = record else { continue };
                let kernel = table.entry(record.dispatch.kernel).or_default();
                kernel.count += 1;
                kernel.total_ns += record.dispatch.time.map_or(0, |time| time.duration_ns());
            }
        })?;
        setup.trace_records(context, RecordKind::Dispatch, buffer)?;

        context.start()?;
        Ok(Self { kernels, buffer })
    }

    fn finalize(&self) -> Result<()> {
        self.buffer.flush()?;
        let mut out = stderr().lock();
        writeln!(out, "{:>10} {:>14}  kernel", "count", "total ns")?;
        for kernel in self.kernels.lock().values().filter(|kernel| kernel.count > 0) {
            writeln!(out, "{:>10} {:>14}  {}", kernel.count, kernel.total_ns, kernel.name)?;
        }
        if let Some(lost) = wavetap_tool::losses().filter(|lost| *lost != Losses::default()) {
            writeln!(out, "the table is incomplete: {lost:?}")?;
        }
        Ok(())
    }
}

wavetap_tool::export_tool!(Example);
wavetap_tool::reserve_memory!(8 MiB);
