//! Reads the driver's topology: a folder for each node, with files of `name value` lines.

use std::collections::HashMap;
use std::fs::read_to_string;
use std::path::Path;

use wavetap_hsa_intercept::AgentFacts;

/// More than any machine has. It bounds the work that a damaged count can cause.
const MOST_ENTRIES: u64 = 4096;

#[derive(Debug, Default)]
pub(super) struct Properties(HashMap<String, u64>);

impl Properties {
    fn parse(text: &str) -> Self {
        let pair = |line: &str| {
            let mut words = line.split_ascii_whitespace();
            Some((words.next()?.to_owned(), words.next()?.parse().ok()?))
        };
        Self(text.lines().filter_map(pair).collect())
    }

    /// 0 if this driver does not give it.
    pub fn wide(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    pub fn get(&self, name: &str) -> u32 {
        self.wide(name) as u32
    }
}

#[derive(Debug, Default)]
pub(super) struct Node {
    pub number: u32,
    pub gpu_id: u32,
    /// `gfx90a`, or a CPU's model.
    pub name: String,
    pub product_name: String,
    /// The driver's name for the chip.
    pub model_name: String,
    pub properties: Properties,
    pub memory_banks: Vec<Properties>,
    pub caches: Vec<Properties>,
    pub links: Vec<Properties>,
}

impl Node {
    pub fn is_gpu(&self) -> bool {
        self.properties.get("simd_count") > 0
    }

    /// Before Linux 6.6 an APU could be one node, of which ROCr makes two agents.
    fn cpu_beside_gpu(&self) -> Option<Self> {
        (self.is_gpu() && self.properties.get("cpu_cores_count") > 0).then(|| {
            let of_cpu = self.properties.0.iter().filter(|(name, _)| name.starts_with("cpu_"));
            let properties = Properties(of_cpu.map(|(name, &value)| (name.clone(), value)).collect());
            let name = cpu_model().unwrap_or_default();
            Self { number: self.number, product_name: name.clone(), name, properties, ..Self::default() }
        })
    }

    /// ROCr passes over a GPU whose render node is missing or refused, as a container's may be.
    pub fn can_be_opened(&self) -> bool {
        let minor = self.properties.get("drm_render_minor");
        wavetap_preload::devices::may_open(Path::new(&format!("/dev/dri/renderD{minor}")))
    }

    pub fn from_runtime(facts: &AgentFacts) -> Self {
        let units = u64::from(facts.compute_units.max(1));
        let properties = match facts.is_gpu {
            false => vec![("cpu_cores_count", units)],
            true => vec![
                ("simd_count", units),
                ("simd_per_cu", 1),
                ("wave_front_size", facts.wavefront_size.into()),
                ("domain", facts.pci_domain.into()),
                ("location_id", facts.pci_location.into()),
            ],
        };
        Self {
            number: facts.node,
            gpu_id: facts.driver_id.unwrap_or(0),
            name: facts.name.clone(),
            product_name: facts.product_name.clone(),
            properties: Properties(
                properties.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            ),
            ..Self::default()
        }
    }
}

/// The nodes that this process may see. The error says why there is none.
pub(super) fn read(root: &Path) -> Result<Vec<Node>, String> {
    let (mut nodes, mut problem) = (Vec::new(), None);
    for number in 0..MOST_ENTRIES as u32 {
        let folder = root.join(format!("nodes/{number}"));
        let file = folder.join("properties");
        match read_to_string(&file) {
            Ok(text) => {
                let node = read_node(&folder, number, Properties::parse(&text));
                nodes.extend(node.as_ref().and_then(Node::cpu_beside_gpu).into_iter().chain(node));
            }
            Err(error) => {
                problem.get_or_insert_with(|| format!("cannot read {}: {error}", file.display()));
                // A container's rules refuse the nodes of other people's GPUs, and later ones follow.
                if error.raw_os_error() != Some(libc::EPERM) {
                    break;
                }
            }
        }
    }
    if nodes.is_empty() {
        Err(problem.unwrap_or_else(|| format!("{} lists no device", root.display())))
    } else {
        Ok(nodes)
    }
}

fn read_node(folder: &Path, number: u32, properties: Properties) -> Option<Node> {
    let text = |path: &Path| read_to_string(path).unwrap_or_default().trim().to_owned();
    let children = |name: &str| -> Vec<Properties> {
        let count = properties.wide(&format!("{name}_count")).min(MOST_ENTRIES);
        (0..count)
            .map(|index| Properties::parse(&text(&folder.join(format!("{name}/{index}/properties")))))
            .collect()
    };
    let mut node = Node {
        number,
        gpu_id: text(&folder.join("gpu_id")).parse().unwrap_or(0),
        model_name: text(&folder.join("name")),
        memory_banks: children("mem_banks"),
        caches: children("caches"),
        links: children("io_links"),
        properties,
        ..Node::default()
    };
    if node.is_gpu() {
        let version = node.properties.get("gfx_target_version");
        node.name = format!("gfx{}{}{:x}", version / 10000, version / 100 % 100, version % 100);
        let minor = node.properties.get("drm_render_minor");
        let product_name = text(Path::new(&format!("/sys/class/drm/renderD{minor}/device/product_name")));
        node.product_name = if product_name.is_empty() { node.name.clone() } else { product_name };
    } else if node.properties.get("cpu_cores_count") > 0 {
        node.name = cpu_model().unwrap_or_default();
        node.product_name = node.name.clone();
    } else {
        return None;
    }
    Some(node)
}

/// Reads only the first processor's lines: the whole file is slow to make on a large machine.
fn cpu_model() -> Option<String> {
    use std::io::BufRead;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    static REPORTED: AtomicBool = AtomicBool::new(false);
    let file = std::fs::File::open("/proc/cpuinfo").inspect_err(|cause| {
        if !REPORTED.swap(true, Relaxed) {
            wavetap_preload::report!(
                "cannot read /proc/cpuinfo, so the CPU has no name in the trace: {cause}"
            );
        }
    });
    std::io::BufReader::new(file.ok()?)
        .lines()
        .map_while(Result::ok)
        .find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_are_read_until_one_is_missing_and_damage_is_passed_over() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join("nodes").join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        write("0/properties", "cpu_cores_count 8\nsimd_count 0\n");
        write("1/properties", "");
        write(
            "2/properties",
            "simd_count 416\nnonsense\ngfx_target_version 90010\nfw_version x\nmem_banks_count 2\n",
        );
        write("2/gpu_id", "4242\n");
        write("2/mem_banks/0/properties", "size_in_bytes 68719476736\n");
        write("4/properties", "simd_count 1\n");
        let nodes = read(root.path()).unwrap();
        assert_eq!(
            nodes.iter().map(|node| (node.number, node.is_gpu())).collect::<Vec<_>>(),
            [(0, false), (2, true)]
        );
        assert_eq!((nodes[1].name.as_str(), nodes[1].gpu_id), ("gfx90a", 4242));
        assert_eq!(
            nodes[1].memory_banks.iter().map(|bank| bank.wide("size_in_bytes")).collect::<Vec<_>>(),
            [64 << 30, 0]
        );
    }

    #[test]
    fn a_node_with_cores_and_compute_units_is_a_cpu_and_a_gpu() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("nodes/0")).unwrap();
        let raven = "cpu_cores_count 8\nsimd_count 44\ngfx_target_version 90002\n";
        std::fs::write(root.path().join("nodes/0/properties"), raven).unwrap();
        let [cpu, gpu] = &read(root.path()).unwrap()[..] else { panic!("not two agents") };
        assert_eq!((cpu.number, cpu.is_gpu(), cpu.properties.get("cpu_cores_count")), (0, false, 8));
        assert_eq!((gpu.number, gpu.is_gpu(), gpu.name.as_str()), (0, true, "gfx902"));
    }

    #[test]
    fn a_missing_topology_is_named() {
        let error = read(Path::new("/nowhere")).unwrap_err();
        assert!(error.starts_with("cannot read /nowhere/nodes/0/properties: No such file"), "{error}");
    }
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, fuzz, scratch};

    use super::super::record::Agent;
    use super::*;

    #[test]
    fn any_properties_give_agents_or_a_cause() {
        let sample = "cpu_cores_count 8\nsimd_count 416\nsimd_per_cu 4\narray_count 8\nsimd_arrays_per_engine 1\n\
                      max_waves_per_simd 8\ngfx_target_version 90010\nnum_xcc 1\nmem_banks_count 1\nsize_in_bytes 64\n";
        fuzz(Shape::Text, 300, &[sample], |bytes| {
            let node = scratch().join("nodes/0");
            std::fs::create_dir_all(node.join("mem_banks/0")).unwrap();
            for file in ["properties", "gpu_id", "name", "mem_banks/0/properties"] {
                std::fs::write(node.join(file), bytes).unwrap();
            }
            let Ok(nodes) = read(&scratch()) else { return false };
            for node in &nodes {
                assert!(node.memory_banks.len() as u64 <= MOST_ENTRIES);
                assert_eq!(Agent::new(node, 0, 0).is_gpu(), node.is_gpu());
            }
            true
        });
    }
}
