//! Code objects and their kernels.
#![allow(unsafe_code)]

use wavetap_abi::sdk::*;
use wavetap_tool::Result;
use wavetap_trace::{CodeObject, Kernel};

use crate::sdk::{self, Context, Event};
use crate::{filter, gate, known, markers};

const LOAD: u32 = ROCPROFILER_CODE_OBJECT_LOAD.0;
const SYMBOL: u32 = ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER.0;

pub fn subscribe(always: Context) -> Result<()> {
    always.on(ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT, &[LOAD, SYMBOL], |event| {
        match (event.operation(), event.enters()) {
            (LOAD, true) => {
                gate::start_threads();
                known::code_object(&code_object(&event));
            }
            (LOAD, false) => known::unloaded(code_object(&event).id),
            (_, true) => {
                let kernel = kernel(&event);
                filter::judge(&kernel);
                known::kernel(&kernel);
            }
            (_, false) => {}
        }
    })
}

fn code_object(event: &Event<'_>) -> CodeObject {
    // SAFETY: this is the operation's payload.
    let data: &rocprofiler_callback_tracing_code_object_load_data_t = unsafe { event.payload() };
    markers::agent_seen(data.hsa_agent.handle, data.agent_id.handle);
    CodeObject {
        id: data.code_object_id,
        agent_handle: data.agent_id.handle,
        // SAFETY: the URI lasts for the callback.
        uri: unsafe { sdk::text(data.uri) }.to_vec(),
        load_base: data.load_base,
        load_size: data.load_size,
        load_delta: data.load_delta,
    }
}

fn kernel(event: &Event<'_>) -> Kernel {
    // SAFETY: this is the operation's payload.
    let data: &rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t =
        unsafe { event.payload() };
    Kernel {
        id: data.kernel_id,
        code_object: data.code_object_id,
        // SAFETY: the name lasts as long as the process.
        name: unsafe { sdk::text(data.kernel_name) }.to_vec(),
        object: data.kernel_object,
        kernarg_segment_bytes: data.kernarg_segment_size,
        kernarg_alignment: data.kernarg_segment_alignment,
        group_segment_bytes: data.group_segment_size,
        private_segment_bytes: data.private_segment_size,
        sgprs: data.sgpr_count,
        vgprs: data.arch_vgpr_count,
        accum_vgprs: data.accum_vgpr_count,
    }
}
