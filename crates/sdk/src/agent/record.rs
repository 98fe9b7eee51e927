//! An agent as tools see it.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_void};

use wavetap_abi::sdk::*;

use super::topology::{Node, Properties};
use super::visibility;

#[repr(transparent)]
pub(crate) struct Agent(rocprofiler_agent_v0_t);

// SAFETY: its pointers lead to leaked data that nobody changes.
unsafe impl Sync for Agent {}

impl Agent {
    /// `position` counts all agents before it, and `position_in_type` those of its type.
    pub(super) fn new(node: &Node, position: usize, position_in_type: usize) -> Self {
        let get = |name| node.properties.get(name);
        let per = |total: u32, parts: u32| total.checked_div(parts).unwrap_or(0);
        let is_gpu = node.is_gpu();
        let cu_count =
            if is_gpu { per(get("simd_count"), get("simd_per_cu")) } else { get("cpu_cores_count") };
        let num_shader_banks = per(get("array_count"), get("simd_arrays_per_engine"));
        // The runtime has these limits built in.
        let (workgroup_max_size, grid_max_size) = if is_gpu { (1024, u32::MAX) } else { (0, 0) };
        let (x, y) = if is_gpu { (i32::MAX as u32, u16::MAX.into()) } else { (0, 0) };
        let cube = |side| rocprofiler_dim3_t { x: side, y: side, z: side };
        Self(rocprofiler_agent_v0_t {
            size: size_of::<rocprofiler_agent_v0_t>() as u64,
            id: rocprofiler_agent_id_t { handle: position as u64 + 1 },
            r#type: if is_gpu { ROCPROFILER_AGENT_TYPE_GPU } else { ROCPROFILER_AGENT_TYPE_CPU },
            cpu_cores_count: get("cpu_cores_count"),
            simd_count: get("simd_count"),
            mem_banks_count: node.memory_banks.len() as u32,
            caches_count: node.caches.len() as u32,
            io_links_count: node.links.len() as u32,
            cpu_core_id_base: get("cpu_core_id_base"),
            simd_id_base: get("simd_id_base"),
            max_waves_per_simd: get("max_waves_per_simd"),
            lds_size_in_kb: get("lds_size_in_kb"),
            gds_size_in_kb: get("gds_size_in_kb"),
            num_gws: get("num_gws"),
            wave_front_size: get("wave_front_size"),
            num_xcc: get("num_xcc").max(1),
            cu_count,
            array_count: get("array_count"),
            num_shader_banks,
            simd_arrays_per_engine: get("simd_arrays_per_engine"),
            cu_per_simd_array: get("cu_per_simd_array"),
            simd_per_cu: get("simd_per_cu"),
            max_slots_scratch_cu: get("max_slots_scratch_cu"),
            gfx_target_version: get("gfx_target_version"),
            vendor_id: get("vendor_id") as u16,
            device_id: get("device_id") as u16,
            location_id: get("location_id"),
            domain: get("domain"),
            drm_render_minor: get("drm_render_minor"),
            num_sdma_engines: get("num_sdma_engines"),
            num_sdma_xgmi_engines: get("num_sdma_xgmi_engines"),
            num_sdma_queues_per_engine: get("num_sdma_queues_per_engine"),
            num_cp_queues: get("num_cp_queues"),
            max_engine_clk_ccompute: get("max_engine_clk_ccompute"),
            max_engine_clk_fcompute: get("max_engine_clk_fcompute"),
            sdma_fw_version: get("sdma_fw_version") & 0x3ff,
            fw_version: get("fw_version") & 0x3ff,
            capability: get("capability"),
            cu_per_engine: per(cu_count, num_shader_banks),
            max_waves_per_cu: get("simd_per_cu").saturating_mul(get("max_waves_per_simd")),
            family_id: 0,
            workgroup_max_size,
            grid_max_size,
            local_mem_size: node.properties.wide("local_mem_size"),
            hive_id: node.properties.wide("hive_id"),
            gpu_id: node.gpu_id.into(),
            workgroup_max_dim: cube(workgroup_max_size),
            grid_max_dim: rocprofiler_dim3_t { x, y, z: y },
            mem_banks: array(&node.memory_banks, memory_bank),
            caches: array(&node.caches, cache),
            io_links: array(&node.links, link),
            name: text(&node.name),
            vendor_name: text(if is_gpu { "AMD" } else { "CPU" }),
            product_name: text(&node.product_name),
            model_name: text(&node.model_name),
            node_id: node.number,
            logical_node_id: position as i32,
            logical_node_type_id: position_in_type as i32,
            runtime_visibility: visibility::ALL,
            uuid: rocprofiler_uuid_t { bytes: u128::from(node.properties.wide("unique_id")).to_le_bytes() },
        })
    }

    /// A tool may hold on to an agent, so a changed one is a copy.
    pub(super) fn with_visibility(&'static self, runtime_visibility: u32) -> &'static Self {
        if runtime_visibility == self.0.runtime_visibility {
            return self;
        }
        Box::leak(Box::new(Self(rocprofiler_agent_v0_t { runtime_visibility, ..self.0 })))
    }

    pub fn as_ptr(&self) -> *const c_void {
        std::ptr::from_ref(self).cast()
    }

    pub fn id(&self) -> u64 {
        self.0.id.handle
    }

    pub fn is_gpu(&self) -> bool {
        self.0.r#type == ROCPROFILER_AGENT_TYPE_GPU
    }

    pub(super) fn node(&self) -> u32 {
        self.0.node_id
    }

    pub(super) fn driver_id(&self) -> Option<u32> {
        Some(self.0.gpu_id as u32).filter(|&id| id != 0)
    }

    pub(super) fn unique_id(&self) -> u64 {
        u128::from_le_bytes(self.0.uuid.bytes) as u64
    }

    pub(super) fn pci_address(&self) -> (u32, u32) {
        (self.0.domain, self.0.location_id)
    }
}

fn text(text: &str) -> *const c_char {
    CString::new(text).unwrap_or_default().into_raw()
}

fn array<T>(items: &[Properties], convert: fn(&Properties) -> T) -> *const T {
    if items.is_empty() {
        std::ptr::null()
    } else {
        items.iter().map(convert).collect::<Vec<_>>().leak().as_ptr()
    }
}

fn memory_bank(bank: &Properties) -> rocprofiler_agent_mem_bank_t {
    rocprofiler_agent_mem_bank_t {
        heap_type: bank.get("heap_type"),
        flags: bank.get("flags"),
        width: bank.get("width"),
        mem_clk_max: bank.get("mem_clk_max"),
        size_in_bytes: bank.wide("size_in_bytes"),
    }
}

fn cache(cache: &Properties) -> rocprofiler_agent_cache_t {
    rocprofiler_agent_cache_t {
        processor_id_low: cache.wide("processor_id_low"),
        size: cache.wide("size"),
        level: cache.get("level"),
        cache_line_size: cache.get("cache_line_size"),
        cache_lines_per_tag: cache.get("cache_lines_per_tag"),
        association: cache.get("association"),
        latency: cache.get("latency"),
        r#type: cache.get("type"),
    }
}

fn link(link: &Properties) -> rocprofiler_agent_io_link_t {
    rocprofiler_agent_io_link_t {
        r#type: link.get("type"),
        version_major: link.get("version_major"),
        version_minor: link.get("version_minor"),
        node_from: link.get("node_from"),
        node_to: link.get("node_to"),
        weight: link.get("weight"),
        min_latency: link.get("min_latency"),
        max_latency: link.get("max_latency"),
        min_bandwidth: link.get("min_bandwidth"),
        max_bandwidth: link.get("max_bandwidth"),
        recommended_transfer_size: link.get("recommended_transfer_size"),
        flags: link.get("flags"),
    }
}
