//! Buffers and their threads.

use std::ffi::c_void;

use wavetap_abi::sdk::*;

use super::contexts::configurable;
use super::{Out, export};
use crate::buffer::{self, Consumer};
use crate::foreign::{Callback, Data};
use crate::life;
use crate::status::{INVALID_ARGUMENT, require};

type Id = rocprofiler_buffer_id_t;

export! {
    fn rocprofiler_create_buffer(
        context: rocprofiler_context_id_t,
        size: usize,
        watermark: usize,
        policy: rocprofiler_buffer_policy_t,
        callback: rocprofiler_buffer_tracing_cb_t,
        data: *mut c_void,
        id: *mut Id,
    ) {
        let (context, id) = (configurable(context)?, Out::required(id)?);
        require(buffer::find(id.get().handle).is_err(), ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED)?;
        require(callback.is_some(), INVALID_ARGUMENT)?;
        let consumer = Consumer::Tool(context, Callback(callback, Data::new(data)));
        id.set(Id { handle: buffer::create(size as u64, watermark as u64, policy, consumer)?.id })
    }

    fn rocprofiler_flush_buffer(id: Id) {
        buffer::find(id.handle)?.flush()
    }

    fn rocprofiler_destroy_buffer(id: Id) {
        buffer::find(id.handle)?.destroy()
    }

    fn rocprofiler_create_callback_thread(thread: *mut rocprofiler_callback_thread_t) {
        let thread = Out::required(thread)?;
        life::require_window_or_earlier()?;
        thread.set(rocprofiler_callback_thread_t { handle: buffer::create_thread("wavetap-buffers") })
    }

    fn rocprofiler_assign_callback_thread(id: Id, thread: rocprofiler_callback_thread_t) {
        life::require_window_or_earlier()?;
        buffer::find(id.handle)?.assign(thread.handle)
    }
}
