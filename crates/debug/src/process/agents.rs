//! The GPUs that a process can use.

use std::fs;

use super::unless_exited;
use crate::driver::DeviceEntry;
use crate::gfx90a::{self, field};
use crate::*;

const CAN_WATCH: u32 = 1 << 7;
const CAN_DEBUG: u32 = 1 << 15 | 1 << 29;
const PRECISE_MEMORY: u32 = 1 << 18;
const PRECISE_ARITHMETIC: u32 = 1 << 30;
const ALWAYS_SETS_UP_WAVES: u32 = 1 << 10;
const WATCHES_EXCLUSIVELY: u32 = 1 << 11;

#[derive(Debug)]
pub struct Agent {
    entry: DeviceEntry,
    /// A memory violation that the runtime learns of when the wave behind it is resumed with it.
    pub(super) holds_violation: bool,
    pub(super) violation: Option<Violation>,
}

/// An access that a GPU's page tables refused. With neither flag, the page is not mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Exact only to the page.
    pub address: u64,
    pub is_read_only: bool,
    pub is_not_executable: bool,
}

impl Agent {
    /// The driver's id for it.
    pub fn gpu_id(&self) -> u32 {
        self.entry.gpu_id
    }

    /// Its latest memory violation, if the driver said where that was.
    pub fn violation(&self) -> Option<Violation> {
        self.violation
    }

    /// The product's name as libdrm lists it, or else its PCI ids.
    pub fn name(&self) -> String {
        let DeviceEntry { vendor_id, device_id, revision_id, .. } = self.entry;
        let wanted = [device_id, revision_id].map(Ok);
        let name_in = |line: &str| {
            let mut columns = line.splitn(3, ',').map(str::trim);
            let ids = [columns.next()?, columns.next()?].map(|id| u32::from_str_radix(id, 16));
            columns.next().filter(|_| ids == wanted).map(str::to_owned)
        };
        ["/opt/amdgpu", "/usr"]
            .iter()
            .filter_map(|prefix| fs::read_to_string(format!("{prefix}/share/libdrm/amdgpu.ids")).ok())
            .find_map(|list| list.lines().find_map(name_in))
            .unwrap_or_else(|| format!("Device {vendor_id:04x}:{device_id:04x}.{revision_id:02x}"))
    }

    /// From the driver's topology, as the debug interface lacks it.
    pub fn pci_domain(&self) -> Option<u16> {
        let read = |node: u32, file| {
            fs::read_to_string(format!("/sys/devices/virtual/kfd/kfd/topology/nodes/{node}/{file}"))
        };
        let mut ids = (0..).map_while(|node| Some((node, read(node, "gpu_id").ok()?)));
        let (node, _) = ids.find(|(_, id)| id.trim().parse() == Ok(self.gpu_id()))?;
        read(node, "properties").ok()?.lines().find_map(|line| line.strip_prefix("domain ")?.parse().ok())
    }

    /// Bus, device and function.
    pub fn pci_slot(&self) -> u16 {
        self.entry.location_id as u16
    }

    pub fn pci_vendor_id(&self) -> u32 {
        self.entry.vendor_id
    }

    pub fn pci_device_id(&self) -> u32 {
        self.entry.device_id
    }

    pub fn simd_count(&self) -> u32 {
        self.entry.simd_count
    }

    pub fn max_waves_per_simd(&self) -> u32 {
        self.entry.max_waves_per_simd
    }

    pub fn is_gfx90a(&self) -> bool {
        self.entry.gfx_target_version == gfx90a::TARGET_VERSION
    }

    /// The queues and events of an unsupported agent are ignored.
    pub fn is_supported(&self) -> bool {
        self.is_gfx90a() && self.can(CAN_DEBUG)
    }

    fn can(&self, bits: u32) -> bool {
        self.entry.capability & bits == bits
    }

    pub(super) fn shader_engines(&self) -> u32 {
        self.entry.array_count.checked_div(self.entry.arrays_per_engine).unwrap_or(0)
    }

    pub(super) fn always_sets_up_waves(&self) -> bool {
        self.entry.debug_properties & ALWAYS_SETS_UP_WAVES != 0
    }

    pub(super) fn watch_slots(&self) -> usize {
        if self.can(CAN_WATCH) { 1 << field(self.entry.capability, 11, 8) } else { 0 }
    }

    pub(super) fn watch_sharing(&self) -> WatchSharing {
        match self.entry.debug_properties & WATCHES_EXCLUSIVELY {
            _ if !self.can(CAN_WATCH) => WatchSharing::Unsupported,
            0 => WatchSharing::Shared,
            _ => WatchSharing::Unshared,
        }
    }

    /// The least and the most low address bits that a watchpoint can ignore.
    pub(super) fn watch_bits(&self) -> (u32, u32) {
        (field(self.entry.debug_properties, 3, 0), (field(self.entry.debug_properties, 9, 4) + 1).min(63))
    }
}

impl<H: Host> Process<H> {
    pub fn agents(&mut self) -> Result<Vec<AgentId>> {
        let result =
            self.operation(|process| process.target.driver()?.devices(&mut [DeviceEntry::default()]));
        unless_exited(result)?;
        if self.has_exited() {
            self.agents.clear();
        }
        Ok(self.agents.ids())
    }

    pub fn agent(&self, id: AgentId) -> Result<&Agent> {
        self.agents.find(id)
    }

    pub fn supports_precise_memory(&self) -> bool {
        self.least(|agent| agent.can(PRECISE_MEMORY)).unwrap_or(false)
    }

    pub fn supports_precise_arithmetic(&self) -> bool {
        self.least(|agent| agent.can(PRECISE_ARITHMETIC)).unwrap_or(false)
    }

    pub(super) fn supported_agents(&self) -> impl Iterator<Item = &Agent> {
        self.agents.values().filter(|agent| agent.is_supported())
    }

    /// What the weakest supported agent has.
    pub(super) fn least<T: Ord>(&self, measure: impl Fn(&Agent) -> T) -> Option<T> {
        self.supported_agents().map(measure).min()
    }

    pub(super) fn supported_agent(&self, gpu_id: u32) -> Option<AgentId> {
        self.agents.first_where(|agent| agent.gpu_id() == gpu_id && agent.is_supported())
    }

    /// The driver fixes a process's GPUs when it first meets the process.
    pub(super) fn find_agents(&mut self) -> Result<()> {
        let (mut entries, mut count) = (Vec::new(), 16);
        while count > entries.len() {
            entries.resize(count, DeviceEntry::default());
            count = self.target.driver()?.devices(&mut entries)?;
        }
        for &entry in &entries[..count] {
            let agent = Agent { entry, holds_violation: false, violation: None };
            if !agent.is_supported() {
                let reason =
                    if agent.is_gfx90a() { "its driver or firmware can't" } else { "it is not a gfx90a" };
                self.target.warn(&format!("GPU {} is not debugged: {reason}", entry.gpu_id));
            }
            self.agents.add(agent);
        }
        Ok(())
    }
}
