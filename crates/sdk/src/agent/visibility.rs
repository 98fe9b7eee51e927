//! Which GPUs the variables `ROCR_VISIBLE_DEVICES` and `HIP_VISIBLE_DEVICES` leave to a program.

use super::topology::Node;

/// The bits of `rocprofiler_agent_runtime_visiblity_t`. The libraries above HIP see what it sees.
const HSA: u32 = 0b0001;
pub(super) const ALL: u32 = 0b1111;

pub(super) fn of_gpus(nodes: &[Node]) -> Vec<u32> {
    let ids: Vec<_> =
        nodes.iter().filter(|node| node.is_gpu()).map(|node| node.properties.wide("unique_id")).collect();
    let hip = ["HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL"];
    let hip = hip.into_iter().find_map(|name| std::env::var(name).ok().filter(|list| !list.is_empty()));
    visibilities(&ids, std::env::var("ROCR_VISIBLE_DEVICES").ok().as_deref(), hip.as_deref())
}

fn visibilities(unique_ids: &[u64], rocr: Option<&str>, hip: Option<&str>) -> Vec<u32> {
    let for_hsa = select(unique_ids, (0..unique_ids.len()).collect(), rocr);
    let for_hip = select(unique_ids, for_hsa.clone(), hip);
    let bits = |gpu| if for_hip.contains(&gpu) { ALL } else { u32::from(for_hsa.contains(&gpu)) * HSA };
    (0..unique_ids.len()).map(bits).collect()
}

/// A list names GPUs by position or by the start of `GPU-<id>`, and ends at its first bad entry.
fn select(unique_ids: &[u64], gpus: Vec<usize>, list: Option<&str>) -> Vec<usize> {
    let Some(list) = list else { return gpus };
    let named = |entry: &str| match entry.trim().to_ascii_lowercase() {
        entry if entry.starts_with("gpu-") => {
            gpus.iter().copied().find(|&gpu| format!("gpu-{:016x}", unique_ids[gpu]).starts_with(&entry))
        }
        entry => gpus.get(entry.parse::<usize>().ok()?).copied(),
    };
    list.split(',').map_while(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hip_chooses_among_the_gpus_that_rocr_left_in_rocrs_order() {
        let ids = [0xa << 60, 0xb << 60, 0xc << 60, 0xd << 60];
        assert_eq!(visibilities(&ids, None, None), [ALL; 4]);
        assert_eq!(visibilities(&ids, None, Some("3,1")), [HSA, ALL, HSA, ALL]);
        assert_eq!(visibilities(&ids, Some("2, GPU-A0"), Some("1")), [ALL, 0, HSA, 0]);
        assert_eq!(visibilities(&ids, Some("1,9,2"), None), [0, ALL, 0, 0]);
        assert_eq!(visibilities(&ids, Some(""), None), [0; 4]);
    }
}
