//! The driver's files in sysfs. The CPUs' nodes come first, and then the GPUs'.

use std::fmt::Write;

use wavetap_vgpu_settings::Machine;

use crate::gpu::{Gpu, VRAM_BYTES, WATCH_BITS};

const ROOTS: [&str; 2] = ["/sys/devices/virtual/kfd/kfd/topology", "/sys/class/kfd/kfd/topology"];
/// Bit 29 of `capability`. Without it ROCm 7 cannot leave the driver, and so cannot start twice.
const DEBUG_FIRMWARE: u64 = 1 << 29;
/// Bits 12 and 13 of `capability`: a doorbell takes a 64-bit write index.
const DOORBELL_TYPE: u64 = 2 << 12;
/// Bit 26 of `capability`. An MI200 is `sramecc+`, and code is built for what `d16` loads do there.
const SRAM_ECC: u64 = 1 << 26;
/// More of `capability`: traps, launch overrides, launch modes, precise memory, and 2^2 watchpoints.
const DEBUGGING: u64 = 0xf << 15 | 1 << 7 | 2 << 8;
/// Bit 10 of `debug_prop`: every wave is told its dispatch and its place there.
const TTMPS_ALWAYS_SET: u64 = 1 << 10;
const CACHE_KIB: [u64; 2] = [16, 8192];

/// The part of `path` below the topology's folder.
pub fn relative(path: &str) -> Option<&str> {
    let rest = ROOTS.iter().find_map(|root| path.strip_prefix(root))?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
}

fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Topology {
    pub gpus: usize,
    pub machine: Machine,
    pub host_cores: u64,
    pub host_bytes: u64,
}

impl Topology {
    fn nodes(&self) -> usize {
        self.machine.sockets + self.gpus
    }

    fn gpu_at(&self, node: usize) -> Option<Gpu> {
        Gpu::all(self.gpus).nth(node.checked_sub(self.machine.sockets)?)
    }

    /// Whether the file at a [`relative`] path can be opened but not read.
    pub fn is_forbidden(&self, path: &str) -> bool {
        let ["nodes", node, ..] = parts(path)[..] else { return false };
        let gpu = node.parse().ok().and_then(|node| self.gpu_at(node));
        gpu.is_some_and(|gpu| self.machine.forbidden.contains(gpu.index()))
    }

    /// The text of the file at a [`relative`] path.
    pub fn file(&self, path: &str) -> Option<String> {
        match parts(path)[..] {
            ["generation_id"] => Some("1\n".to_owned()),
            ["system_properties"] => {
                Some(lines([("platform_oem", 0), ("platform_id", 0), ("platform_rev", 0)]))
            }
            ["nodes", node, ref rest @ ..] => self.node_file(number_below(node, self.nodes())?, rest),
            _ => None,
        }
    }

    /// Whether a [`relative`] path is a folder.
    pub fn is_folder(&self, path: &str) -> bool {
        let holds = |file| self.file(&format!("{path}/{file}")).is_some();
        holds("generation_id") || holds("properties") || self.numbered_entries(path).is_some()
    }

    /// How many entries the folder at a [`relative`] path has, if they are the numbers from 0.
    pub fn numbered_entries(&self, path: &str) -> Option<usize> {
        match parts(path)[..] {
            ["nodes"] => {}
            ["nodes", node, "mem_banks" | "caches" | "io_links" | "p2p_links"] => {
                number_below(node, self.nodes())?;
            }
            _ => return None,
        }
        (0..).find(|number| self.file(&format!("{path}/{number}/properties")).is_none())
    }

    fn node_file(&self, node: usize, parts: &[&str]) -> Option<String> {
        let gpu = self.gpu_at(node);
        Some(match parts {
            ["gpu_id"] => format!("{}\n", gpu.map_or(0, Gpu::id)),
            ["name"] => format!("{}\n", gpu.map_or("", |gpu| gpu.facts(&self.machine).name)),
            ["properties"] => self.properties(gpu),
            ["mem_banks", "0", "properties"] => self.memory_bank(gpu),
            ["caches", number, "properties"] => cache(gpu?, number_below(number, CACHE_KIB.len())?),
            ["io_links", number, "properties"] => self.link(node, number_below(number, self.nodes() - 1)?),
            _ => return None,
        })
    }

    fn properties(&self, gpu: Option<Gpu>) -> String {
        let of_node = [
            (
                "cpu_cores_count",
                if gpu.is_some() { 0 } else { self.host_cores.div_ceil(self.machine.sockets as u64) },
            ),
            ("mem_banks_count", 1),
            ("io_links_count", self.nodes() as u64 - 1),
            ("p2p_links_count", 0),
            ("cpu_core_id_base", 0),
            ("max_engine_clk_ccompute", 3000),
        ];
        // The CPU's node has these too, as zeros.
        let of_gpu = gpu_properties(gpu.unwrap_or(Gpu::FIRST), &self.machine)
            .map(|(name, value)| (name, gpu.map_or(0, |_| value)));
        lines(of_node.into_iter().chain(of_gpu))
    }

    /// Heap type 1 is device memory that the CPU can reach, as with a large BAR.
    fn memory_bank(&self, gpu: Option<Gpu>) -> String {
        let (heap, bytes, width) = if gpu.is_some() {
            (1, VRAM_BYTES, 4096)
        } else {
            (0, self.host_bytes / self.machine.sockets as u64, 64)
        };
        lines([
            ("heap_type", heap),
            ("size_in_bytes", bytes),
            ("flags", 0),
            ("width", width),
            ("mem_clk_max", 1600),
        ])
    }

    /// Each node has a PCIe link to every other. ROCr 7 takes a link into a GPU to mean a large BAR.
    fn link(&self, from: usize, number: usize) -> String {
        let to = if number < from { number } else { number + 1 };
        lines([
            ("type", 2),
            ("version_major", 0),
            ("version_minor", 0),
            ("node_from", from as u64),
            ("node_to", to as u64),
            ("weight", if from.min(to) < self.machine.sockets { 20 } else { 40 }),
            ("min_latency", 0),
            ("max_latency", 0),
            ("min_bandwidth", 0),
            ("max_bandwidth", 32000),
            ("recommended_transfer_size", 0),
            ("flags", 1),
        ])
    }
}

fn first_simd(gpu: Gpu) -> u64 {
    0x8000_0000 + gpu.index() as u64 * 0x1000
}

pub fn property(gpu: Gpu, machine: &Machine, name: &str) -> u64 {
    gpu_properties(gpu, machine).find(|&(other, _)| other == name).expect("a GPU has this property").1
}

fn gpu_properties(gpu: Gpu, machine: &Machine) -> impl Iterator<Item = (&'static str, u64)> + use<> {
    let facts = gpu.facts(machine);
    // A card's partitions share its id, and have their number in the place of its PCI function.
    let [card, partition] =
        [gpu.index() / machine.partitions, gpu.index() % machine.partitions].map(|n| n as u64);
    let sram_ecc = if facts.has_sram_ecc { SRAM_ECC } else { 0 };
    let is_integrated = machine.unsupported.contains(gpu.index());
    [
        ("simd_count", facts.units * facts.simds_per_unit),
        ("caches_count", CACHE_KIB.len() as u64),
        ("simd_id_base", first_simd(gpu)),
        ("max_waves_per_simd", facts.waves_per_simd),
        ("lds_size_in_kb", 64),
        ("gds_size_in_kb", 0),
        ("num_gws", 64),
        ("wave_front_size", facts.lanes),
        ("array_count", facts.arrays),
        ("simd_arrays_per_engine", facts.arrays_per_engine),
        ("cu_per_simd_array", facts.units_per_array),
        ("simd_per_cu", facts.simds_per_unit),
        ("max_slots_scratch_cu", 32),
        ("gfx_target_version", facts.version),
        ("vendor_id", 0x1002),
        ("device_id", facts.device_id.into()),
        ("location_id", (card + 1) << 8 | partition),
        ("domain", 0),
        ("drm_render_minor", gpu.render_minor().into()),
        ("hive_id", 0),
        ("num_sdma_engines", 2),
        ("num_sdma_xgmi_engines", 0),
        ("num_sdma_queues_per_engine", 8),
        ("num_cp_queues", 24),
        ("max_engine_clk_fcompute", 1700),
        ("local_mem_size", 0),
        ("fw_version", 80),
        ("capability", DOORBELL_TYPE | sram_ecc | DEBUG_FIRMWARE | DEBUGGING),
        ("debug_prop", WATCH_BITS.start() | WATCH_BITS.end() << 4 | TTMPS_ALWAYS_SET),
        ("sdma_fw_version", 8),
        ("unique_id", if is_integrated { 0 } else { 0x5eed00 + card }),
        ("num_xcc", facts.dies),
    ]
    .into_iter()
}

fn cache(gpu: Gpu, number: usize) -> String {
    lines([
        ("processor_id_low", first_simd(gpu)),
        ("level", number as u64 + 1),
        ("size", CACHE_KIB[number]),
        ("cache_line_size", 64),
        ("cache_lines_per_tag", 1),
        ("association", 16),
        ("latency", 0),
        ("type", 9),
        ("sibling_map", 1),
    ])
}

fn number_below(text: &str, limit: usize) -> Option<usize> {
    text.parse().ok().filter(|&number| number < limit)
}

fn lines(properties: impl IntoIterator<Item = (&'static str, u64)>) -> String {
    properties.into_iter().fold(String::new(), |mut text, (name, value)| {
        let _ = writeln!(text, "{name} {value}");
        text
    })
}
