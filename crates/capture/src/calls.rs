//! Calls of the runtimes' functions: one record at the entry, and one at the return.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use wavetap_abi::calls::{self, Api};
use wavetap_abi::sdk::*;
use wavetap_preload::time;
use wavetap_tool::Result;
use wavetap_trace::settings::Traced;
use wavetap_trace::{Domain, record};

use crate::recorder::{self, Recorder};
use crate::sdk::{Context, Event, Kind};

/// A function's id in the file is its operation times this, plus its domain.
const DOMAINS: usize = 16;
const MOST_OPERATIONS: usize = 1024;

/// The tables whose calls have nothing but a name and times. `hip` has the HIP runtime's.
static PLAIN: [(Traced, Kind, Domain, &Api); 10] = [
    (
        Traced::HIP_COMPILER,
        ROCPROFILER_CALLBACK_TRACING_HIP_COMPILER_API,
        Domain::HipCompiler,
        &calls::HIP_COMPILER,
    ),
    (Traced::HSA_CORE, ROCPROFILER_CALLBACK_TRACING_HSA_CORE_API, Domain::HsaCore, &calls::HSA_CORE),
    (Traced::HSA_AMD, ROCPROFILER_CALLBACK_TRACING_HSA_AMD_EXT_API, Domain::HsaAmdExt, &calls::HSA_AMD_EXT),
    (
        Traced::HSA_IMAGE,
        ROCPROFILER_CALLBACK_TRACING_HSA_IMAGE_EXT_API,
        Domain::HsaImageExt,
        &calls::HSA_IMAGE_EXT,
    ),
    (
        Traced::HSA_FINALIZER,
        ROCPROFILER_CALLBACK_TRACING_HSA_FINALIZE_EXT_API,
        Domain::HsaFinalizeExt,
        &calls::HSA_FINALIZE_EXT,
    ),
    (
        Traced::MARKER,
        ROCPROFILER_CALLBACK_TRACING_MARKER_CONTROL_API,
        Domain::MarkerControl,
        &calls::MARKER_CONTROL,
    ),
    (Traced::MARKER, ROCPROFILER_CALLBACK_TRACING_MARKER_NAME_API, Domain::MarkerName, &calls::MARKER_NAME),
    (Traced::RCCL, ROCPROFILER_CALLBACK_TRACING_RCCL_API, Domain::Rccl, &calls::RCCL),
    (Traced::ROCDECODE, ROCPROFILER_CALLBACK_TRACING_ROCDECODE_API, Domain::RocDecode, &calls::ROCDECODE),
    (Traced::ROCJPEG, ROCPROFILER_CALLBACK_TRACING_ROCJPEG_API, Domain::RocJpeg, &calls::ROCJPEG),
];

/// Which functions the file has a name for. Each gets it at its first call.
pub struct Defined(Box<[AtomicBool]>);

impl Default for Defined {
    fn default() -> Self {
        Self((0..DOMAINS * MOST_OPERATIONS).map(|_| AtomicBool::new(false)).collect())
    }
}

pub fn subscribe(recording: Context, traced: Traced) -> Result<()> {
    PLAIN.iter().filter(|row| traced.has(row.0)).try_for_each(|&(_, kind, domain, api)| {
        recording.on(kind, &[], move |event| {
            if event.enters() {
                enter(&event, domain, api, record::Call::default(), &[])
            } else {
                leave(&event, 0)
            }
        })
    })
}

/// `details` are the fields that come from the call's arguments. `stack` is empty for most calls.
#[inline(always)]
pub fn enter(event: &Event<'_>, domain: Domain, api: &Api, details: record::Call, stack: &[u8]) {
    recorder::begin(
        #[inline(always)]
        |lane, local, recorder| {
            let function = event.operation() as usize * DOMAINS + domain as usize;
            if !recorder.functions.0[function].load(Acquire) {
                define(recorder, function, domain, &api.calls[event.operation() as usize]);
            }
            let (function, stream, ancestor) = (function as u64, local.stream.get(), event.ancestor());
            let (now, record) = (time::quick_ns(), record::Call { function, stream, ancestor, ..details });
            if stack.is_empty() {
                lane.push(now, event.correlation(), record);
            } else {
                lane.push_text(now, event.correlation(), record, stack);
            }
        },
    );
}

#[inline(always)]
pub fn leave(event: &Event<'_>, result: u64) {
    let now = time::quick_ns();
    recorder::end(
        #[inline(always)]
        |lane| lane.push(now, event.correlation(), record::Return { result }),
    );
}

/// Two threads may both get here, and the reader takes the same name twice.
#[cold]
fn define(recorder: &Recorder, function: usize, domain: Domain, call: &calls::Call) {
    recorder.writer.function(function as u64, domain, call.operation, call.name.to_bytes());
    recorder.functions.0[function].store(true, Release);
}
