//! What a runtime tells of itself: that it has started, and which HIP stream a thread works on.

use wavetap_abi::sdk::*;

use crate::{Correlation, ThreadId, memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Library {
    Hsa,
    Hip,
    Roctx,
    Rccl,
    RocDecode,
    RocJpeg,
    Unknown,
}

/// A library has handed its functions over for tracing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuntimeStart {
    pub library: Library,
    /// major * 10000 + minor * 100 + patch
    pub version: u64,
    /// Counts the starts of this library, from 0.
    pub instance: u64,
}

impl RuntimeStart {
    pub(crate) fn new(operation: u32, version: u64, instance: u64) -> Self {
        let library = match rocprofiler_runtime_initialization_operation_t(operation) {
            ROCPROFILER_RUNTIME_INITIALIZATION_HSA => Library::Hsa,
            ROCPROFILER_RUNTIME_INITIALIZATION_HIP => Library::Hip,
            ROCPROFILER_RUNTIME_INITIALIZATION_MARKER => Library::Roctx,
            ROCPROFILER_RUNTIME_INITIALIZATION_RCCL => Library::Rccl,
            ROCPROFILER_RUNTIME_INITIALIZATION_ROCDECODE => Library::RocDecode,
            ROCPROFILER_RUNTIME_INITIALIZATION_ROCJPEG => Library::RocJpeg,
            _ => Library::Unknown,
        };
        Self { library, version, instance }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuntimeStartRecord {
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub time_ns: u64,
    pub start: RuntimeStart,
}

impl RuntimeStartRecord {
    pub(crate) fn new(raw: rocprofiler_buffer_tracing_runtime_initialization_record_t) -> Self {
        Self {
            thread: ThreadId(raw.thread_id),
            correlation: Correlation::nested(raw.correlation_id),
            time_ns: raw.timestamp,
            start: RuntimeStart::new(raw.operation.0, raw.version, raw.instance),
        }
    }
}

/// A HIP stream. Unlike its `hipStream_t`, the id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StreamId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StreamAction {
    Create,
    Destroy,
    /// Entered and left around a call that works on the stream.
    Use,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stream {
    pub action: StreamAction,
    pub id: StreamId,
    /// The program's `hipStream_t`.
    pub handle: u64,
}

impl Stream {
    pub(crate) fn new(operation: u32, raw: rocprofiler_callback_tracing_hip_stream_data_t) -> Self {
        let action = match rocprofiler_hip_stream_operation_t(operation) {
            ROCPROFILER_HIP_STREAM_CREATE => StreamAction::Create,
            ROCPROFILER_HIP_STREAM_DESTROY => StreamAction::Destroy,
            ROCPROFILER_HIP_STREAM_SET => StreamAction::Use,
            _ => StreamAction::Unknown,
        };
        Self { action, id: StreamId(raw.stream_id.handle), handle: memory::address(raw.stream_value) }
    }
}
