//! The function tables that runtimes hand over. Every way into a process ends here.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use wavetap_abi::calls::{HIP_COMPILER, HIP_RUNTIME};
use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Wrapped};
use wavetap_hip_intercept::Hip;
use wavetap_hsa_intercept::{ApiTable, Part};
use wavetap_preload::{library, report};

use crate::intercept::{self, Offered};
use crate::status::{INVALID_ARGUMENT, NOT_IMPLEMENTED, Result};
use crate::{hsa, initialization, life};

/// A library's version, and which of its copies in the process it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edition {
    pub version: u64,
    pub instance: u64,
}

type Library =
    (&'static [(Api, rocprofiler_intercept_table_t)], rocprofiler_runtime_initialization_operation_t);

/// The tables that a library hands over, in its order, and the event of its start.
fn library_named(name: &CStr) -> Option<Library> {
    Some(match name.to_bytes() {
        b"hip" => {
            (&[(Api::HipRuntime, ROCPROFILER_HIP_RUNTIME_TABLE)], ROCPROFILER_RUNTIME_INITIALIZATION_HIP)
        }
        b"hip_compiler" => {
            (&[(Api::HipCompiler, ROCPROFILER_HIP_COMPILER_TABLE)], ROCPROFILER_RUNTIME_INITIALIZATION_NONE)
        }
        b"roctx" => (
            &[
                (Api::MarkerCore, ROCPROFILER_MARKER_CORE_TABLE),
                (Api::MarkerControl, ROCPROFILER_MARKER_CONTROL_TABLE),
                (Api::MarkerName, ROCPROFILER_MARKER_NAME_TABLE),
            ],
            ROCPROFILER_RUNTIME_INITIALIZATION_MARKER,
        ),
        b"rccl" => (&[(Api::Rccl, ROCPROFILER_RCCL_TABLE)], ROCPROFILER_RUNTIME_INITIALIZATION_RCCL),
        b"rocdecode" => {
            (&[(Api::RocDecode, ROCPROFILER_ROCDECODE_TABLE)], ROCPROFILER_RUNTIME_INITIALIZATION_ROCDECODE)
        }
        b"rocjpeg" => {
            (&[(Api::RocJpeg, ROCPROFILER_ROCJPEG_TABLE)], ROCPROFILER_RUNTIME_INITIALIZATION_ROCJPEG)
        }
        _ => return None,
    })
}

/// # Safety
/// `tables` are the writable tables of the library called `name`.
pub(crate) unsafe fn set(name: &CStr, edition: Edition, tables: &[*mut c_void]) -> Result {
    let tables: Vec<_> =
        tables.iter().copied().map(NonNull::new).collect::<Option<_>>().ok_or(INVALID_ARGUMENT)?;
    let first = *tables.first().ok_or(INVALID_ARGUMENT)?;
    if name == c"hsa" {
        life::runtime_starts();
        // SAFETY: the caller vouches for the table.
        set_hsa(unsafe { ApiTable::new(first) }, edition, life::is_replaying());
        return Ok(());
    }
    let (kinds, event) = library_named(name).ok_or(NOT_IMPLEMENTED)?;
    if name == c"hip" {
        hsa::variable::extend();
        life::runtime_starts()
    } else {
        life::start()
    }
    if life::is_inert() {
        return Ok(());
    }
    let mut wrapped = Vec::new();
    for (&(api, kind), table) in kinds.iter().zip(tables) {
        // The wrappers call into that library for good.
        library::pin(table.as_ptr());
        // SAFETY: the caller vouches for the table, whose slots are in the order of the operations.
        let result = unsafe {
            let slots = wavetap_calls::leading_size_slots(table);
            wavetap_calls::wrap(api, table.as_ptr() as usize, false, |operation| slots.get(operation))
        };
        if result == Wrapped::Now {
            intercept::offer(Offered { kind, edition, address: table.as_ptr().expose_provenance() });
        }
        wrapped.push(result);
    }
    if !life::is_replaying() {
        hsa::attach_if_missed();
    }
    if name == c"hip" && wrapped[0] == Wrapped::Now {
        crate::hip::table_wrapped(first);
    }
    match wrapped[0] {
        Wrapped::Now if name == c"hip" && !crate::hip::claim_start() => {}
        Wrapped::Now => initialization::announce(event, edition),
        Wrapped::Before => {}
        Wrapped::NoRoom => report!("the calls of one more copy of {} are not traced", name.to_string_lossy()),
    }
    Ok(())
}

/// Wraps the tables that HIP calls through without offering them, which turns its callback off.
pub(crate) fn take_inner(hip: &Hip) {
    let (Some(compiler), Some(runtime)) = (hip.inner_table(&HIP_COMPILER), hip.inner_table(&HIP_RUNTIME))
    else {
        return;
    };
    let edition = Edition { version: hip.version().into(), instance: 0 };
    for (name, table) in [(c"hip_compiler", compiler), (c"hip", runtime)] {
        // SAFETY: it is HIP's own table of that name.
        let _ = unsafe { set(name, edition, &[table.as_ptr()]) };
    }
}

/// `late` says that the runtime may have been running for a while.
pub(crate) fn set_hsa(table: ApiTable, mut edition: Edition, late: bool) {
    const PARTS: [(Api, Part); 4] = [
        (Api::HsaCore, Part::Core),
        (Api::HsaAmdExt, Part::AmdExt),
        (Api::HsaImageExt, Part::ImageExt),
        (Api::HsaFinalizeExt, Part::FinalizerExt),
    ];
    if life::is_inert() || !hsa::attach(table, late) {
        return;
    }
    // These go on top of the queue and signal hooks, so a tool sees the program's own calls only.
    for (api, part) in PARTS {
        // SAFETY: `slot` finds an operation's function in this release's layout.
        unsafe { wavetap_calls::wrap(api, table.address(), true, |operation| table.slot(part, operation)) };
    }
    if edition.version == 0 {
        edition.version = wavetap_hsa_intercept::runtime_version();
    }
    intercept::offer(Offered { kind: ROCPROFILER_HSA_TABLE, edition, address: table.address() });
    initialization::announce(ROCPROFILER_RUNTIME_INITIALIZATION_HSA, edition);
    crate::hip::hsa_starts();
}
