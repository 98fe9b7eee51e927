//! The CPUs and GPUs of the machine, as the driver lists them and as the runtime knows them.
//!
//! The driver's topology comes first, because tools ask before any runtime is up. Whatever the
//! runtime then reports that the topology lacks is added from the runtime's own description.

mod record;
mod topology;
mod visibility;

use std::path::Path;

use once_cell::race::OnceBox;
use parking_lot::{Mutex, MutexGuard};
use wavetap_hsa_intercept::{AgentFacts, AgentIdentity};
use wavetap_preload::report;

pub(crate) use self::record::Agent;
use self::topology::Node;

const TOPOLOGY: [&str; 2] = ["/sys/devices/virtual/kfd/kfd/topology", "/sys/class/kfd/kfd/topology"];

struct Agents {
    list: Vec<&'static Agent>,
    /// The ids of the GPUs that this process may open.
    reachable: Vec<u64>,
    /// The ids of the runtime's GPUs in its order, once it has started.
    of_runtime: Option<Vec<u64>>,
    /// Why the topology gave nothing, if it did not.
    problem: Option<String>,
}

fn agents() -> MutexGuard<'static, Agents> {
    static AGENTS: OnceBox<Mutex<Agents>> = OnceBox::new();
    AGENTS.get_or_init(|| Box::new(Mutex::new(Agents::read()))).lock()
}

impl Agents {
    fn read() -> Self {
        let read = topology::read(Path::new(TOPOLOGY[0]))
            .or_else(|error| topology::read(Path::new(TOPOLOGY[1])).or(Err(error)));
        let (nodes, problem) = read.map_or_else(|error| (Vec::new(), Some(error)), |nodes| (nodes, None));
        let mut agents = Self { list: Vec::new(), reachable: Vec::new(), of_runtime: None, problem };
        for node in &nodes {
            let id = agents.add(node).id();
            agents.reachable.extend((node.is_gpu() && node.can_be_opened()).then_some(id));
        }
        agents
    }

    fn add(&mut self, node: &Node) -> &'static Agent {
        let of_its_type = self.list.iter().filter(|agent| agent.is_gpu() == node.is_gpu()).count();
        let agent = Box::leak(Box::new(Agent::new(node, self.list.len(), of_its_type)));
        self.list.push(agent);
        agent
    }

    /// The ids of ROCr's GPUs and of HIP's. A program may set their variables until they start.
    fn visible(&self, hips_list: Option<&str>) -> [Vec<u64>; 2] {
        let choose = |ids: &[u64], rule: &dyn Fn(&[u64]) -> Vec<usize>| {
            let agents = ids.iter().filter_map(|&id| self.list.iter().find(|agent| agent.id() == id));
            let unique_ids: Vec<_> = agents.map(|agent| agent.unique_id()).collect();
            rule(&unique_ids).into_iter().map(|place| ids[place]).collect::<Vec<_>>()
        };
        let hsa = self.of_runtime.clone().unwrap_or_else(|| choose(&self.reachable, &visibility::of_rocr));
        let hip = choose(&hsa, &|unique_ids| visibility::of_hip(unique_ids, hips_list));
        [hsa, hip]
    }
}

pub(crate) fn all() -> Vec<&'static Agent> {
    let hips_list = visibility::hips_list();
    let mut agents = agents();
    let [hsa, hip] = agents.visible(hips_list.as_deref());
    for gpu in agents.list.iter_mut().filter(|agent| agent.is_gpu()) {
        *gpu = gpu.with_visibility(match (hsa.contains(&gpu.id()), hip.contains(&gpu.id())) {
            (_, true) => visibility::ALL,
            (true, false) => visibility::HSA,
            (false, false) => 0,
        });
    }
    agents.list.clone()
}

/// HIP's number for the agent with this id.
pub(crate) fn hip_device(id: u64) -> Option<u32> {
    let hips_list = visibility::hips_list();
    let [_, hip] = agents().visible(hips_list.as_deref());
    hip.iter().position(|&gpu| gpu == id).map(|number| number as u32)
}

pub(crate) fn identify(runtime_agents: &[AgentFacts]) -> Vec<AgentIdentity> {
    let mut agents = agents();
    let (mut taken, mut missing) = (Vec::new(), 0);
    let identify = |facts: &AgentFacts| {
        let free = agents.list.iter().copied().filter(|agent| !taken.contains(&agent.id()));
        let agent = best_match(free, facts).unwrap_or_else(|| {
            missing += 1;
            agents.add(&Node::from_runtime(facts))
        });
        taken.push(agent.id());
        AgentIdentity { id: agent.id(), driver_id: facts.driver_id.or(agent.driver_id()) }
    };
    let identities = runtime_agents.iter().map(identify).collect();
    let gpus = taken.into_iter().zip(runtime_agents).filter(|(_, facts)| facts.is_gpu);
    agents.of_runtime = Some(gpus.map(|(id, _)| id).collect());
    if missing > 0 {
        let cause = agents.problem.clone().unwrap_or_else(|| format!("{} does not list them", TOPOLOGY[0]));
        report!(
            "{missing} of the runtime's {} agents are described from the runtime alone: {cause}",
            runtime_agents.len()
        );
    }
    identities
}

/// The runtime renumbers nodes when a container hides some, so a GPU's number is the last resort.
fn best_match(agents: impl Iterator<Item = &'static Agent>, facts: &AgentFacts) -> Option<&'static Agent> {
    let fits = |agent: &&Agent| match (facts.driver_id, agent.driver_id()) {
        _ if agent.is_gpu() != facts.is_gpu => false,
        _ if !facts.is_gpu => true,
        (Some(ours), Some(theirs)) => ours == theirs,
        _ => agent.pci_address() == (facts.pci_domain, facts.pci_location),
    };
    agents.filter(fits).min_by_key(|agent| agent.node() != facts.node)
}
