//! Which runtimes see each GPU.

use wavetap_preload::devices::Visible;

use super::topology::Node;

/// The bits of `rocprofiler_agent_runtime_visiblity_t`. The libraries above HIP see what it sees.
const HSA: u32 = 0b0001;
pub(super) const ALL: u32 = 0b1111;

pub(super) fn of_gpus(nodes: &[Node]) -> Vec<u32> {
    let ids: Vec<_> =
        nodes.iter().filter(|node| node.is_gpu()).map(|node| node.properties.wide("unique_id")).collect();
    let Visible { hsa, hip } = Visible::among(&ids);
    (0..ids.len())
        .map(|gpu| if hip.contains(&gpu) { ALL } else { u32::from(hsa.contains(&gpu)) * HSA })
        .collect()
}
