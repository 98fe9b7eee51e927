//! Callback tracing: events that a tool sees as they happen.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};

use wavetap_abi::sdk::*;
use wavetap_preload::boundary;

use crate::{AgentId, Allocation, Call, Correlation, Dispatch, EventKind, KernelId, MemoryCopy};
use crate::{RuntimeStart, Scratch, Stream, ThreadId, foreign};

#[derive(Debug)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The thread that caused it, which need not be the one that delivers it.
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub phase: Phase,
    pub payload: Payload<'a>,
    /// The tool's own: what it stores here at [`Phase::Enter`], it finds at the matching exit.
    pub slot: &'a mut u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// A call begins, or code is loaded.
    Enter,
    /// The call ends, or the code is unloaded.
    Exit,
    /// An event that stands alone.
    Instant,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Payload<'a> {
    CodeObject(CodeObject<'a>),
    KernelSymbol(KernelSymbol<'a>),
    /// Entered and left on the submitting thread.
    Enqueue(Dispatch),
    Complete(Dispatch),
    Call(Call<'a>),
    /// Entered as it is submitted, and left when it has finished.
    Copy(MemoryCopy),
    Allocation(Allocation),
    Scratch(Scratch),
    Stream(Stream),
    RuntimeStart(RuntimeStart),
    /// An event that this crate has no type for.
    Unknown {
        kind: u32,
        operation: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CodeObjectId(pub u64);

/// GPU code, loaded on one GPU.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CodeObject<'a> {
    pub id: CodeObjectId,
    pub agent: AgentId,
    /// Where its ELF file is: `file://` or `memory://`, with an offset and a size.
    pub uri: &'a CStr,
    pub load_address: u64,
    pub load_bytes: u64,
}

/// A kernel of a code object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KernelSymbol<'a> {
    pub id: KernelId,
    pub code_object: CodeObjectId,
    /// Mangled, and ends in `.kd`.
    pub name: &'a CStr,
    /// The address of its descriptor, which is what a dispatch packet holds.
    pub kernel_object: u64,
    pub argument_bytes: u32,
    pub private_segment_bytes: u32,
    pub group_segment_bytes: u32,
}

/// # Safety
/// `closure` is an `F`, `record` is the SDK's, and `slot` is null or ours alone for this call.
pub(crate) unsafe extern "C" fn deliver<F: Fn(Event<'_>)>(
    record: rocprofiler_callback_tracing_record_t,
    slot: *mut rocprofiler_user_data_t,
    closure: *mut c_void,
) {
    let mut spare = 0;
    // SAFETY: the caller's promise. The slot is a union of one word.
    let (on_event, payload, slot) =
        unsafe { (&*closure.cast::<F>(), payload(&record), slot.cast::<u64>().as_mut()) };
    let event = Event {
        thread: ThreadId(record.thread_id),
        correlation: Correlation::nested(record.correlation_id),
        phase: match record.phase {
            ROCPROFILER_CALLBACK_PHASE_ENTER => Phase::Enter,
            ROCPROFILER_CALLBACK_PHASE_EXIT => Phase::Exit,
            _ => Phase::Instant,
        },
        payload,
        slot: slot.unwrap_or(&mut spare),
    };
    boundary((), || on_event(event));
}

/// # Safety
/// The record's payload is of the type that its kind and operation give, and lives as long as it.
unsafe fn payload(record: &rocprofiler_callback_tracing_record_t) -> Payload<'_> {
    use foreign::versioned;
    const LOAD: u32 = ROCPROFILER_CODE_OBJECT_LOAD.0;
    const SYMBOL: u32 = ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER.0;
    const ENQUEUE: u32 = ROCPROFILER_KERNEL_DISPATCH_ENQUEUE.0;
    const COMPLETE: u32 = ROCPROFILER_KERNEL_DISPATCH_COMPLETE.0;
    let (operation, raw) = (record.operation as u32, record.payload);
    let unknown = Payload::Unknown { kind: record.kind.0, operation };
    let Some(kind) = EventKind::from_raw(record.kind) else { return unknown };
    // SAFETY: the caller's promise.
    unsafe {
        match (kind, operation) {
            (EventKind::CodeObject, LOAD) => Payload::CodeObject(code_object(versioned(raw))),
            (EventKind::CodeObject, SYMBOL) => Payload::KernelSymbol(kernel_symbol(versioned(raw))),
            (EventKind::Dispatch, ENQUEUE) => Payload::Enqueue(dispatch(versioned(raw))),
            (EventKind::Dispatch, COMPLETE) => Payload::Complete(dispatch(versioned(raw))),
            (EventKind::CodeObject | EventKind::Dispatch, _) => unknown,
            (EventKind::Call(api), _) => Payload::Call(Call::new(api, record)),
            (EventKind::Copy, _) => Payload::Copy(MemoryCopy::new(operation, versioned(raw))),
            (EventKind::Allocation, _) => Payload::Allocation(Allocation::new(operation, versioned(raw))),
            (EventKind::Scratch, _) => Payload::Scratch(Scratch::new(operation, versioned(raw))),
            (EventKind::Stream, _) => Payload::Stream(Stream::new(operation, versioned(raw))),
            (EventKind::RuntimeStart, _) => {
                let raw: rocprofiler_callback_tracing_runtime_initialization_data_t = versioned(raw);
                Payload::RuntimeStart(RuntimeStart::new(operation, raw.version, raw.instance))
            }
        }
    }
}

/// # Safety
/// The URI lives for `'a`.
unsafe fn code_object<'a>(raw: rocprofiler_callback_tracing_code_object_load_data_t) -> CodeObject<'a> {
    CodeObject {
        id: CodeObjectId(raw.code_object_id),
        agent: AgentId(raw.agent_id.handle),
        // SAFETY: the caller's promise.
        uri: unsafe { foreign::text(raw.uri) },
        load_address: raw.load_base,
        load_bytes: raw.load_size,
    }
}

/// # Safety
/// The name lives for `'a`.
unsafe fn kernel_symbol<'a>(
    raw: rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t,
) -> KernelSymbol<'a> {
    KernelSymbol {
        id: KernelId(raw.kernel_id),
        code_object: CodeObjectId(raw.code_object_id),
        // SAFETY: the caller's promise.
        name: unsafe { foreign::text(raw.kernel_name) },
        kernel_object: raw.kernel_object,
        argument_bytes: raw.kernarg_segment_size,
        private_segment_bytes: raw.private_segment_size,
        group_segment_bytes: raw.group_segment_size,
    }
}

fn dispatch(raw: rocprofiler_callback_tracing_kernel_dispatch_data_t) -> Dispatch {
    Dispatch::new(&raw.dispatch_info, raw.start_timestamp, raw.end_timestamp)
}
