//! Events as the objects that rocprofv3 makes of the SDK's records.

use wavetap_abi::sdk::*;
use wavetap_trace::{AgentId, Event, TextId};

use crate::kinds::{self, Group, Kind};
use crate::source::{self, Source};

/// Appends literal text and numbers, in turns.
macro_rules! put {
    ($out:ident; $($text:literal $number:expr),+ $(; $last:literal)?) => {{
        $(
            $out.extend_from_slice($text.as_bytes());
            $out.extend_from_slice(itoa::Buffer::new().format($number).as_bytes());
        )+
        $($out.extend_from_slice($last.as_bytes());)?
    }};
}

fn record_size(group: Group) -> usize {
    match group {
        Group::Kernel => size_of::<rocprofiler_buffer_tracing_kernel_dispatch_record_t>(),
        Group::Hip => size_of::<rocprofiler_buffer_tracing_hip_api_ext_record_t>(),
        Group::Copy => size_of::<rocprofiler_buffer_tracing_memory_copy_record_t>(),
        Group::Allocation => size_of::<rocprofiler_buffer_tracing_memory_allocation_record_t>(),
        Group::Scratch => size_of::<rocprofiler_buffer_tracing_scratch_memory_record_t>(),
        Group::RocDecode => size_of::<rocprofiler_buffer_tracing_rocdecode_api_ext_record_t>(),
        _ => size_of::<rocprofiler_buffer_tracing_hsa_api_record_t>(),
    }
}

/// The external correlation id that stands for a kernel's new name.
pub fn external_id(text: TextId) -> u64 {
    u64::from(text.0) + 1
}

/// One that is incomplete has a state, a name and a `since_timestamp` instead of its times.
pub fn put(out: &mut Vec<u8>, source: &Source, event: &Event, kind: &Kind, new_name: Option<TextId>) {
    let handle = |id: AgentId| source.process.agent(id).handle;
    let (thread, correlation) = source::thread_and_correlation(event);
    put!(out;
        r#"{"size":"# record_size(kind.group), r#","kind":"# kind.number,
        r#","operation":"# kinds::operation(event, source.process), r#","thread_id":"# thread,
        r#","correlation_id":{"internal":"# correlation, r#","external":"# new_name.map_or(0, external_id));
    match event {
        Event::Call(call) => put!(out; r#","ancestor":"# call.ancestor; "}"),
        Event::Dispatch(_) | Event::Copy(_) => out.push(b'}'),
        _ => out.extend_from_slice(br#","ancestor":0}"#),
    }
    match event.end_ns() {
        Some(end_ns) => put!(out; r#","start_timestamp":"# event.start_ns(), r#","end_timestamp":"# end_ns),
        None => {
            put!(out; r#","since_timestamp":"# event.start_ns(); r#","state":"#);
            string(out, kinds::state(event));
            out.extend_from_slice(br#","name":"#);
            string(out, &source.name(event));
        }
    }
    match event {
        Event::Call(call) if kind.group == Group::Hip => put!(out;
            r#","args":[],"retval":{"uint64_t_retval":"# call.result, r#"},"stream_id":{"handle":"# call.stream; "}"),
        Event::Call(_) | Event::Marker(_) => {}
        Event::Dispatch(it) => put!(out;
            r#","dispatch_info":{"size":"# size_of::<rocprofiler_kernel_dispatch_info_t>(),
            r#","agent_id":{"handle":"# handle(it.agent), r#"},"queue_id":{"handle":"# it.queue,
            r#"},"kernel_id":"# source.process.kernel(it.kernel).id, r#","dispatch_id":"# it.id,
            r#","private_segment_size":"# it.private_segment_bytes,
            r#","group_segment_size":"# it.group_segment_bytes,
            r#","workgroup_size":{"x":"# it.workgroup[0], r#","y":"# it.workgroup[1], r#","z":"# it.workgroup[2],
            r#"},"grid_size":{"x":"# it.grid[0], r#","y":"# it.grid[1], r#","z":"# it.grid[2],
            r#"}},"stream_id":{"handle":"# it.origin.stream; "}"),
        Event::Copy(it) => put!(out;
            r#","dst_agent_id":{"handle":"# handle(it.destination),
            r#"},"src_agent_id":{"handle":"# handle(it.source), r#"},"bytes":"# it.bytes,
            r#","stream_id":{"handle":"# it.origin.stream; "}"),
        Event::Allocation(it) => {
            put!(out;
                r#","agent_id":{"handle":"# it.agent.map_or(0, handle),
                r#"},"allocation_size":"# it.bytes; r#","stream_id":{"handle":0},"address":"#);
            string(out, &format!("{:#018x}", it.address));
        }
        Event::Scratch(it) => put!(out;
            r#","agent_id":{"handle":"# handle(it.agent), r#"},"queue_id":{"handle":"# it.queue,
            r#"},"flags":"# it.flags, r#","allocation_size":"# it.bytes),
    }
    if let Some(stack) = source::stack_of(event) {
        put!(out; r#","call_stack_id":"# stack);
    }
    if let Some(error_ns) = source::error_ns(event) {
        put!(out; r#","error_ns":"# error_ns);
    }
    out.push(b'}');
}

/// A member of a map, which rocprofv3 writes as an array.
pub fn entry(out: &mut Vec<u8>, key: u64, value: &str) {
    put!(out; r#"{"key":"# key; r#","value":"#);
    string(out, value);
    out.push(b'}');
}

pub fn string(out: &mut Vec<u8>, text: &str) {
    // Writing text to memory can't fail.
    let _ = serde_json::to_writer(out, text);
}
