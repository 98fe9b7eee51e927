//! The parts of a process's JSON object that are not records. SQLite uses some of them too.

use serde_json::{Map, Value, json};
use wavetap_abi::sdk::*;
use wavetap_trace::{Agent, AgentKind, CodeObject, KernelId};

use crate::kinds;
use crate::source::{Name, Source};
use crate::statistics::Statistic;
use crate::{KernelNames, Note, names};

/// No table of functions is this long, so a higher number is damage.
const MOST_OPERATIONS: usize = 1 << 14;

pub fn note(note: &Note) -> Value {
    json!({ "kind": note.kind, "count": note.count, "description": note.description })
}

pub fn agent(agent: &Agent) -> Value {
    let is_gpu = agent.kind == AgentKind::Gpu;
    let mut object = Map::new();
    for (name, value) in &agent.properties {
        let (outer, inner) = match name.rsplit_once('_') {
            Some((outer, axis)) if outer.ends_with("_max_dim") => (outer, axis),
            _ if name == "fw_version" => (&**name, "uCode"),
            _ if name == "sdma_fw_version" => (&**name, "uCodeSDMA"),
            _ => {
                object.insert(name.clone(), json!(value));
                continue;
            }
        };
        if let Value::Object(nested) = object.entry(outer).or_insert(json!({})) {
            nested.insert(inner.to_owned(), json!(value));
        }
    }
    let fields = [
        ("size", json!(size_of::<rocprofiler_agent_v0_t>())),
        ("id", json!({ "handle": agent.handle })),
        ("type", json!(agent.kind as u32)),
        ("name", json!(agent.name)),
        ("vendor_name", json!(agent.vendor_name)),
        ("product_name", json!(agent.product_name)),
        ("model_name", json!(agent.model_name)),
        ("node_id", json!(agent.node)),
        ("logical_node_id", json!(agent.logical_node)),
        ("logical_node_type_id", json!(agent.index)),
        ("gpu_index", json!(if is_gpu { i64::from(agent.index) } else { -1 })),
        ("hip_device", json!(agent.hip_device)),
    ];
    object.extend(fields.map(|(name, value)| (name.to_owned(), value)));
    object.into()
}

pub fn is_in_file(object: &CodeObject) -> bool {
    object.uri.starts_with(b"file:")
}

/// Each at the place of its id, as rocprofv3 has them, with empty ones between.
fn by_id<'a, T: 'a>(rows: impl Iterator<Item = (u64, T)> + 'a) -> impl Iterator<Item = Option<T>> + 'a {
    const LONGEST_GAP: u64 = 1 << 16;
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by_key(|row| row.0);
    let mut next = 0;
    rows.into_iter().flat_map(move |(id, row)| {
        let gap = Some(id.saturating_sub(next)).filter(|&gap| gap <= LONGEST_GAP).unwrap_or(0);
        next += gap + 1;
        (0..gap).map(|_| None).chain([Some(row)])
    })
}

pub fn code_objects<'a>(source: &'a Source) -> impl Iterator<Item = Value> + 'a {
    by_id(source.process.code_objects().iter().map(|it| (it.id, it))).map(|found| {
        let it = &found.cloned().unwrap_or_default();
        json!({
            "size": found.map_or(0, |_| size_of::<rocprofiler_callback_tracing_code_object_load_data_t>()),
            "code_object_id": it.id,
            "agent_id": { "handle": it.agent_handle },
            "uri": names::text(&it.uri),
            "load_base": it.load_base,
            "load_size": it.load_size,
            "load_delta": it.load_delta,
            "storage_type": found.map_or(0, |it| if is_in_file(it) { 1 } else { 2 }),
        })
    })
}

pub fn kernel_symbols<'a>(source: &'a Source) -> impl Iterator<Item = Value> + 'a {
    type Symbol = rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t;
    by_id(source.process.kernels().iter().zip(0..).map(|(it, at)| (it.id, KernelId(at)))).map(|found| {
        let it = found.map(|id| source.process.kernel(id).clone()).unwrap_or_default();
        let styled = |style| found.map(|_| names::kernel(&it.name, style)).unwrap_or_default();
        json!({
            "size": found.map_or(0, |_| size_of::<Symbol>()),
            "kernel_id": it.id,
            "code_object_id": it.code_object,
            "kernel_name": names::text(&it.name),
            "kernel_object": it.object,
            "kernarg_segment_size": it.kernarg_segment_bytes,
            "kernarg_segment_alignment": it.kernarg_alignment,
            "group_segment_size": it.group_segment_bytes,
            "private_segment_size": it.private_segment_bytes,
            "sgpr_count": it.sgprs,
            "arch_vgpr_count": it.vgprs,
            "accum_vgpr_count": it.accum_vgprs,
            "formatted_kernel_name": found.map(|id| source.spell(Name::Kernel(id))).unwrap_or_default(),
            "demangled_kernel_name": styled(KernelNames::Demangled),
            "truncated_kernel_name": styled(KernelNames::Truncated),
        })
    })
}

fn short_name(constant: Option<&std::ffi::CStr>) -> &str {
    let name = constant.and_then(|name| name.to_str().ok()).unwrap_or_default();
    name.split_once("_TRACING_").map_or(name, |(_, short)| short)
}

pub fn callback_kinds() -> Value {
    let kind = |number| json!({ "kind": short_name(rocprofiler_callback_tracing_kind_t(number).name()), "operations": [] });
    (0..ROCPROFILER_CALLBACK_TRACING_LAST.0).map(kind).collect()
}

/// By number, each with the names of the operations that the process's records may have.
pub fn buffer_kinds(source: &Source) -> Value {
    let mut operations = vec![Vec::new(); ROCPROFILER_BUFFER_TRACING_LAST.0 as usize];
    for kind in [kinds::KERNEL, kinds::COPY, kinds::ALLOCATION, kinds::SCRATCH, kinds::RANGE] {
        operations[kind.number as usize] = kinds::operations(kind.group).to_vec();
    }
    for function in source.process.functions() {
        let names = &mut operations[kinds::of_table(function.domain).number as usize];
        let at = function.operation as usize;
        if at < MOST_OPERATIONS {
            names.resize(names.len().max(at + 1), "");
            names[at] = &function.name;
        }
    }
    let kind = |(operations, number)| json!({ "kind": short_name(rocprofiler_buffer_tracing_kind_t(number).name()), "operations": operations });
    operations.iter().zip(0..).map(kind).collect()
}

/// The members of a statistic's object, without its braces.
pub fn statistic(it: &Statistic) -> String {
    let (Statistic { calls, total_ns, min_ns, max_ns, .. }, deviation) = (it, it.deviation_ns());
    format!(
        r#""count":{calls},"sum":{total_ns},"sqr":{:?},"min":{min_ns},"max":{max_ns},"mean":{:?},"stddev":{deviation:?},"variance":{:?}"#,
        it.squares as f64,
        it.mean_ns(),
        deviation * deviation,
    )
}
