//! What kind of machine the virtual GPUs are part of.

use crate::{MAX_GPUS, whole};

pub const MAX_SOCKETS: usize = 8;
/// The driver numbers a card's partitions in the three bits of a PCI function.
pub const MAX_PARTITIONS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chip {
    Gfx90a,
    Gfx942,
    Gfx1100,
    Gfx1201,
}

impl Chip {
    const NAMES: [(&str, Self); 4] = [
        ("gfx90a", Self::Gfx90a),
        ("gfx942", Self::Gfx942),
        ("gfx1100", Self::Gfx1100),
        ("gfx1201", Self::Gfx1201),
    ];

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let found = Self::NAMES.iter().find(|(name, _)| *name == text).map(|&(_, chip)| chip);
        found.ok_or_else(|| format!("expected one of {}", Self::NAMES.map(|(name, _)| name).join(", ")))
    }
}

/// Some of the GPUs, by their numbers from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GpuList(u16);

impl GpuList {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        text.split(',')
            .try_fold(Self(0), |list, entry| Ok(Self(list.0 | 1 << whole(entry, 0..=MAX_GPUS - 1)?)))
    }

    pub fn contains(self, gpu: usize) -> bool {
        self.0 >> gpu & 1 == 1
    }

    pub(crate) fn highest(self) -> Option<usize> {
        self.0.checked_ilog2().map(|bit| bit as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Machine {
    pub chip: Chip,
    /// How many CPU nodes come before the GPUs'.
    pub sockets: usize,
    /// How many GPUs in a row are parts of one card.
    pub partitions: usize,
    /// A container's device rules refuse these.
    pub forbidden: GpuList,
    /// These are in the topology, and missing from `/dev/dri`.
    pub no_render_node: GpuList,
    /// These are of a kind that no runtime knows.
    pub unsupported: GpuList,
    pub npu: bool,
}

impl Default for Machine {
    fn default() -> Self {
        let [forbidden, no_render_node, unsupported] = Default::default();
        Self {
            chip: Chip::Gfx90a,
            sockets: 1,
            partitions: 1,
            forbidden,
            no_render_node,
            unsupported,
            npu: false,
        }
    }
}
