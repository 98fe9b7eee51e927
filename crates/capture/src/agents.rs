//! The machine's CPUs and GPUs, with all that the SDK knows of them.
#![allow(unsafe_code)]

use std::ffi::c_void;

use wavetap_abi::sdk::functions::rocprofiler_query_available_agents;
use wavetap_abi::sdk::*;
use wavetap_preload::boundary;
use wavetap_trace::{Agent, AgentKind};

use crate::sdk;

type Raw = rocprofiler_agent_v0_t;

pub fn all() -> Vec<Agent> {
    unsafe extern "C" fn collect(
        _: rocprofiler_agent_version_t,
        list: *mut *const c_void,
        count: usize,
        agents: *mut c_void,
    ) -> rocprofiler_status_t {
        // SAFETY: the SDK passes `count` agents of the version that was asked for, and our vector.
        boundary((), || unsafe {
            (*agents.cast::<Vec<Raw>>()).extend((0..count).map(|at| *(*list.add(at)).cast::<Raw>()));
        });
        ROCPROFILER_STATUS_SUCCESS
    }
    let mut raw = Vec::<Raw>::new();
    let (version, place) = (ROCPROFILER_AGENT_INFO_VERSION_0, (&raw mut raw).cast());
    // SAFETY: `collect` is given the vector that it expects, which outlives the call.
    unsafe { rocprofiler_query_available_agents(version, Some(collect), size_of::<Raw>(), place) };
    let devices = hip_devices(&raw);
    let number = |agent: &Raw| devices.iter().position(|device| device.id.handle == agent.id.handle);
    raw.iter().map(|agent| convert(agent, number(agent))).collect()
}

/// The SDK says which GPUs HIP sees, but not in which order, and the lists may change that.
fn hip_devices(agents: &[Raw]) -> Vec<&Raw> {
    let list = |name| std::env::var(name).ok();
    let for_hip = ["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"];
    let for_hip = for_hip.into_iter().filter_map(list).find(|list| !list.is_empty());
    let gpus = agents.iter().filter(|agent| agent.r#type == ROCPROFILER_AGENT_TYPE_GPU).collect();
    [list("ROCR_VISIBLE_DEVICES"), for_hip].into_iter().flatten().fold(gpus, |gpus: Vec<&Raw>, list| {
        let name = |gpu: &Raw| format!("gpu-{:016x}", u128::from_le_bytes(gpu.uuid.bytes) as u64);
        let find = |entry: &str| match entry.parse::<usize>() {
            Ok(position) => gpus.get(position).copied(),
            Err(_) => {
                gpus.iter().copied().find(|gpu| entry.starts_with("gpu-") && name(gpu).starts_with(entry))
            }
        };
        list.to_ascii_lowercase().split(',').map(str::trim).map_while(find).collect()
    })
}

fn convert(raw: &Raw, hip_device: Option<usize>) -> Agent {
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
        handle: raw.id.handle,
        kind: match raw.r#type {
            ROCPROFILER_AGENT_TYPE_CPU => AgentKind::Cpu,
            ROCPROFILER_AGENT_TYPE_GPU => AgentKind::Gpu,
            _ => AgentKind::Unknown,
        },
        node: raw.node_id,
        logical_node: raw.logical_node_id as u32,
        index: raw.logical_node_type_id as u32,
        hip_device: hip_device.map(|number| number as u32),
        name: text(raw.name),
        vendor_name: text(raw.vendor_name),
        product_name: text(raw.product_name),
        model_name: text(raw.model_name),
        properties: numbers.into_iter().chain(dimensions).collect(),
    }
}
