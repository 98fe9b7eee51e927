//! Contexts, their services, and external correlation ids.

use std::ffi::{c_int, c_void};

use wavetap_abi::sdk::*;

use super::{Out, export, list, set_optional};
use crate::context::{self, Context};
use crate::foreign::{Callback, Data, user_data, value_of};
use crate::kinds::{BufferKind, CallbackKind, Kind, RequestKind};
use crate::status::{INVALID_ARGUMENT, Result, require};
use crate::{buffer, life};

type Id = rocprofiler_context_id_t;

/// The context, if it may be configured now.
pub(super) fn configurable(id: Id) -> Result<&'static Context> {
    life::configuring_client()?;
    context::find(id.handle)
}

fn thread_id(thread: u64) -> Result<u32> {
    /// The kernel gives no thread an id this high.
    const PID_MAX_LIMIT: u64 = 1 << 22;
    require((1..PID_MAX_LIMIT).contains(&thread), INVALID_ARGUMENT).map(|()| thread as u32)
}

export! {
    fn rocprofiler_create_context(id: *mut Id) {
        let id = Out::required(id)?;
        require(id.get().handle == 0, ROCPROFILER_STATUS_ERROR_CONTEXT_ID_NOT_ZERO)?;
        id.set(Id { handle: context::create()?.id })
    }

    // For the capture alone, and in no header: the context's completion callbacks run inside the
    // harvest, before the program learns of the completion, and must neither block nor call the
    // runtime. Their data is followed by the error bound of its times, and by their `Timing`.
    // A copy that the runtime refuses gets a callback with no phase instead, on its own thread.
    fn wavetap_complete_directly(id: Id) {
        configurable(id)?.completes_directly.store(true, std::sync::atomic::Ordering::SeqCst);
        Ok(())
    }

    fn rocprofiler_start_context(id: Id) {
        context::find(id.handle)?.start()
    }

    fn rocprofiler_stop_context(id: Id) {
        context::find(id.handle)?.stop()
    }

    fn rocprofiler_context_is_active(id: Id, active: *mut c_int) {
        let context = context::find(id.handle);
        Out::required(active)?.set(context.is_ok_and(Context::is_running).into())?;
        context.map(drop)
    }

    fn rocprofiler_context_is_valid(id: Id, valid: *mut c_int) {
        let context = context::find(id.handle);
        Out::required(valid)?.set(context.is_ok().into())?;
        context.map(drop)
    }

    fn rocprofiler_configure_callback_tracing_service(
        id: Id,
        kind: CallbackKind,
        operations: *const rocprofiler_tracing_operation_t,
        count: usize,
        callback: rocprofiler_callback_tracing_cb_t,
        data: *mut c_void,
    ) {
        let context = configurable(id)?;
        Kind::of_callback(kind)?;
        require(callback.is_some(), INVALID_ARGUMENT)?;
        context.add_callback(kind, list(operations, count)?, Callback(callback, Data::new(data)))
    }

    fn rocprofiler_configure_buffer_tracing_service(
        id: Id,
        kind: BufferKind,
        operations: *const rocprofiler_tracing_operation_t,
        count: usize,
        buffer: rocprofiler_buffer_id_t,
    ) {
        let context = configurable(id)?;
        context.add_buffer(kind, list(operations, count)?, buffer::find(buffer.handle)?)
    }

    fn rocprofiler_configure_external_correlation_id_request_service(
        id: Id,
        kinds: *const RequestKind,
        count: usize,
        callback: rocprofiler_external_correlation_id_request_cb_t,
        data: *mut c_void,
    ) {
        let context = configurable(id)?;
        require(callback.is_some(), INVALID_ARGUMENT)?;
        context.external.set_request(list(kinds, count)?, Callback(callback, Data::new(data)))
    }

    fn rocprofiler_push_external_correlation_id(id: Id, thread: u64, external: rocprofiler_user_data_t) {
        let (context, thread) = (context::find(id.handle)?, thread_id(thread)?);
        if life::is_inert() { Ok(()) } else { context.external.push(thread, value_of(external)) }
    }

    fn rocprofiler_pop_external_correlation_id(id: Id, thread: u64, external: *mut rocprofiler_user_data_t) {
        let (context, thread) = (context::find(id.handle)?, thread_id(thread)?);
        set_optional(external, user_data(if life::is_inert() { 0 } else { context.external.pop(thread) }));
        Ok(())
    }
}
