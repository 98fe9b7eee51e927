//! The machine's CPUs and GPUs, with all that the SDK knows of them.
#![allow(unsafe_code)]

use wavetap_abi::sdk::rocprofiler_agent_v0_t;
use wavetap_tool as tool;
use wavetap_trace::{Agent, AgentKind};

use crate::sdk;

pub fn all() -> Vec<Agent> {
    let agents = tool::agents_in_full().unwrap_or_default();
    agents.iter().map(|(agent, raw)| convert(agent, raw)).collect()
}

fn convert(agent: &tool::Agent, raw: &rocprofiler_agent_v0_t) -> Agent {
    macro_rules! numbers {
        ($($field:ident)*) => { [$((stringify!($field).to_owned(), u64::from(raw.$field))),*] };
    }
    let numbers = numbers! {
        cpu_cores_count simd_count mem_banks_count caches_count io_links_count cpu_core_id_base simd_id_base
        max_waves_per_simd lds_size_in_kb gds_size_in_kb num_gws wave_front_size num_xcc cu_count array_count
        num_shader_banks simd_arrays_per_engine cu_per_simd_array simd_per_cu max_slots_scratch_cu
        gfx_target_version vendor_id device_id location_id domain drm_render_minor num_sdma_engines
        num_sdma_xgmi_engines num_sdma_queues_per_engine num_cp_queues max_engine_clk_ccompute
        max_engine_clk_fcompute sdma_fw_version fw_version capability cu_per_engine max_waves_per_cu family_id
        workgroup_max_size grid_max_size local_mem_size hive_id gpu_id runtime_visibility
    };
    let dimensions = [("workgroup_max_dim", raw.workgroup_max_dim), ("grid_max_dim", raw.grid_max_dim)];
    let dimensions = dimensions.into_iter().flat_map(|(name, size)| {
        [('x', size.x), ('y', size.y), ('z', size.z)]
            .map(|(axis, size)| (format!("{name}_{axis}"), size.into()))
    });
    // SAFETY: an agent's names are null or C strings that live as long as the process.
    let text = |name| String::from_utf8_lossy(unsafe { sdk::text(name) }).into_owned();
    Agent {
        handle: agent.id.0,
        kind: match agent.kind {
            tool::AgentKind::Cpu => AgentKind::Cpu,
            tool::AgentKind::Gpu => AgentKind::Gpu,
            _ => AgentKind::Unknown,
        },
        node: agent.node,
        logical_node: raw.logical_node_id as u32,
        index: agent.index,
        hip_device: sdk::hip_device(agent.id.0),
        name: agent.name.clone(),
        vendor_name: text(raw.vendor_name),
        product_name: agent.product_name.clone(),
        model_name: text(raw.model_name),
        properties: numbers.into_iter().chain(dimensions).collect(),
    }
}
