//! Kernels' names, which are kept for good: clients hold on to them after the buffer callback.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};

use wavetap_abi::sdk::*;
use wavetap_preload::map::HandleMap;

use super::Command;
use crate::error::Result;
use crate::sdk::{Context, Event};

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Program,
    /// HIP's own, for a copy or a fill.
    Transfer(Command),
    /// HIP's own, such as the one that prepares a cooperative launch.
    Housekeeping,
}

pub(super) struct Kernel {
    /// Mangled, without the descriptor's `.kd`.
    pub name: &'static CStr,
    pub purpose: Purpose,
}

static BY_ID: HandleMap<Kernel> = HandleMap::new();

pub(super) fn find(id: u64) -> &'static Kernel {
    BY_ID.get(id).unwrap_or(&Kernel { name: c"", purpose: Purpose::Program })
}

pub(crate) fn name_kernels(context: Context) -> Result {
    let symbols = [ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER.0 as i32];
    context.trace_events(ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, &symbols, on_symbol)
}

unsafe fn on_symbol(event: &Event, _: &mut u64) {
    // SAFETY: the payload is a kernel symbol's, whose name is a C string.
    let (id, name) = unsafe {
        let symbol =
            &*event.payload.cast::<rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t>();
        (symbol.kernel_id, CStr::from_ptr(symbol.kernel_name).to_bytes())
    };
    BY_ID.get_or_insert(id, || {
        let plain = CString::new(name.strip_suffix(b".kd").unwrap_or(name)).unwrap_or_default();
        Box::leak(Box::new(Kernel { name: Box::leak(plain.into_boxed_c_str()), purpose: purpose(name) }))
    });
}

fn purpose(name: &[u8]) -> Purpose {
    let Some(job) = name.strip_prefix(b"__amd_rocclr_") else { return Purpose::Program };
    let transfers = [
        ("copyBufferToImage", Command::TO_IMAGE),
        ("copyBufferRect", Command::BETWEEN_DEVICES.rectangular()),
        ("copyBuffer", Command::BETWEEN_DEVICES),
        ("copyImageToBuffer", Command::FROM_IMAGE),
        ("copyImage", Command::BETWEEN_IMAGES),
        ("fillBuffer", Command::FILL),
        ("fillImage", Command::FILL_IMAGE),
    ];
    let found = transfers.into_iter().find(|(start, _)| job.starts_with(start.as_bytes()));
    found.map_or(Purpose::Housekeeping, |(_, command)| Purpose::Transfer(command))
}
