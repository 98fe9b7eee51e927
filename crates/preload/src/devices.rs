//! Which GPUs the variables `ROCR_VISIBLE_DEVICES` and `HIP_VISIBLE_DEVICES` leave to a program.

use crate::env::OfRuntime;

/// Places in the machine's list of GPUs, in the order in which each runtime numbers them.
#[derive(Debug, PartialEq, Eq)]
pub struct Visible {
    pub hsa: Vec<usize>,
    pub hip: Vec<usize>,
}

impl Visible {
    /// Of the GPUs that the driver lists with these `unique_id`s, as the environment is now.
    pub fn among(unique_ids: &[u64]) -> Self {
        let hip = [OfRuntime::HipVisibleDevices, OfRuntime::CudaVisibleDevices, OfRuntime::GpuDeviceOrdinal];
        let hip = hip.into_iter().filter_map(OfRuntime::value).find(|list| !list.is_empty());
        Self::by_lists(unique_ids, OfRuntime::RocrVisibleDevices.value().as_deref(), hip.as_deref())
    }

    fn by_lists(unique_ids: &[u64], rocr: Option<&str>, hip: Option<&str>) -> Self {
        let hsa = select(unique_ids, (0..unique_ids.len()).collect(), rocr);
        Self { hip: select(unique_ids, hsa.clone(), hip), hsa }
    }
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
        let visible = |rocr, hip| {
            let Visible { hsa, hip } =
                Visible::by_lists(&[0xa << 60, 0xb << 60, 0xc << 60, 0xd << 60], rocr, hip);
            (hsa, hip)
        };
        assert_eq!(visible(None, None), (vec![0, 1, 2, 3], vec![0, 1, 2, 3]));
        assert_eq!(visible(None, Some("3,1")), (vec![0, 1, 2, 3], vec![3, 1]));
        assert_eq!(visible(Some("2, GPU-A0"), Some("1")), (vec![2, 0], vec![0]));
        assert_eq!(visible(Some("1,9,2"), None), (vec![1], vec![1]));
        assert_eq!(visible(Some(""), None), (vec![], vec![]));
    }
}
