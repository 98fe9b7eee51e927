//! HIP's calls, with the ids and the argument layout of the HIP that is running.
#![allow(unsafe_code)]

use std::ptr;

use once_cell::race::OnceBox;
use wavetap_abi::calls::{HIP_COMPILER, HIP_RUNTIME};
use wavetap_abi::hip_tracer::{ARGUMENTS_OFFSET, Release, TracerCall};
use wavetap_abi::sdk::*;
use wavetap_preload::library::{self, Library};

use super::Table;
use crate::domain::Domain;
use crate::error::Result;
use crate::gpu::Cause;
use crate::records;
use crate::sdk::{Buffer, Context, Event};

const RUNTIME: Table = Table {
    callbacks: ROCPROFILER_CALLBACK_TRACING_HIP_RUNTIME_API,
    records: ROCPROFILER_BUFFER_TRACING_HIP_RUNTIME_API,
    requests: ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HIP_RUNTIME_API,
};
const COMPILER: Table = Table {
    callbacks: ROCPROFILER_CALLBACK_TRACING_HIP_COMPILER_API,
    records: ROCPROFILER_BUFFER_TRACING_HIP_COMPILER_API,
    requests: ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_HIP_COMPILER_API,
};

/// The largest `hip_api_data_t`, whose last word is `phase_data`.
const DATA_WORDS: usize = (ARGUMENTS_OFFSET + Release::Hip7.arguments_size()) / 8 + 1;

#[inline]
pub(super) fn call(is_its: impl Fn(&Table) -> bool, operation: u32) -> Option<&'static TracerCall> {
    let compiler = is_its(&COMPILER);
    TracerCall::of_operation(compiler, operation).filter(|_| compiler || is_its(&RUNTIME))
}

/// Each table, with those of its operations that roctracer has an id for.
fn tables() -> [(Table, Vec<i32>); 2] {
    [(RUNTIME, &HIP_RUNTIME, false), (COMPILER, &HIP_COMPILER, true)].map(|(table, api, compiler)| {
        let known =
            api.calls.iter().filter(|call| TracerCall::of_operation(compiler, call.operation).is_some());
        (table, known.map(|call| call.operation as i32).collect())
    })
}

pub(crate) fn trace(context: Context) -> Result {
    // Better to ask the loader now than inside the program's first call.
    release();
    tables()
        .iter()
        .try_for_each(|(table, operations)| context.trace_events(table.callbacks, operations, on_call))
}

pub(crate) fn record(context: Context, buffer: Buffer) -> Result {
    context.tag_records(|kind, operation, id| {
        call(|table| table.requests == kind, operation)
            .map_or(0, |call| records::tag_call(Domain::HipApi, call.id, id))
    })?;
    tables()
        .iter()
        .try_for_each(|(table, operations)| context.trace_records(table.records, operations, buffer))
}

/// The release of the HIP in this process, or the newest until there is one.
#[inline]
pub(crate) fn release() -> Release {
    static KNOWN: OnceBox<Release> = OnceBox::new();
    KNOWN.get_or_try_init(|| find_release().map(Box::new).ok_or(())).map_or(Release::Hip7, |known| *known)
}

/// A wheel's copy has no version in its name, and asking HIP would start it. So this goes by exports.
#[cold]
fn find_release() -> Option<Release> {
    let paths = library::loaded_paths();
    let is_hip = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b"libamdhip64");
    let hip = Library::loaded(paths.iter().find(|path| path.file_name().is_some_and(is_hip))?)?;
    let newer = [(c"hipDrvLaunchKernelEx", Release::Hip7), (c"hipGetDevicePropertiesR0600", Release::Hip6)];
    Some(
        newer
            .into_iter()
            .find(|(name, _)| hip.symbol(name).is_some())
            .map_or(Release::Hip5, |(_, release)| release),
    )
}

unsafe fn on_call(event: &Event, kept: &mut u64) {
    let operation = event.operation as u32;
    let Some(call) = call(|table| table.callbacks == event.kind, operation) else { return };
    // SAFETY: the payload is a HIP call's.
    let arguments =
        unsafe { &(*event.payload.cast::<rocprofiler_callback_tracing_hip_api_data_t>()).args.words };
    // SAFETY: the program has promised HIP a struct there, for the length of the call.
    let word_at = |address| unsafe { ptr::with_exposed_provenance::<u64>(address as usize).read_unaligned() };
    let cause = || (!call.compiler).then(|| Cause::of_call(operation, arguments, word_at))?;
    let Some((callback, phase)) = super::follow(event, Domain::HipApi, call.id, cause) else { return };

    let (release, mut data) = (release(), [0u64; DATA_WORDS]);
    data[..2].copy_from_slice(&[event.correlation_id.internal, phase.into()]);
    data[(ARGUMENTS_OFFSET + release.arguments_size()) / 8] = ptr::from_mut(kept).expose_provenance() as u64;
    for (from, to, size) in call.places(release) {
        // SAFETY: the API description places each argument inside both unions.
        unsafe {
            let place = data.as_mut_ptr().cast::<u8>().add(ARGUMENTS_OFFSET + to);
            ptr::copy_nonoverlapping(arguments.as_ptr().cast::<u8>().add(from), place, size);
        }
    }
    callback.call(Domain::HipApi, call.id, &mut data);
}
