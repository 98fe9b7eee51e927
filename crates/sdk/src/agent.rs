//! The CPUs and GPUs of the machine, as the driver lists them and as the runtime knows them.
//!
//! The driver's topology comes first, because tools ask before any runtime is up. Whatever the
//! runtime then reports that the topology lacks is added from the runtime's own description.

mod record;
mod topology;
mod visibility;

use std::path::Path;

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_hsa_intercept::{AgentFacts, AgentIdentity};
use wavetap_preload::report;

pub(crate) use self::record::Agent;
use self::topology::Node;

const TOPOLOGY: [&str; 2] = ["/sys/devices/virtual/kfd/kfd/topology", "/sys/class/kfd/kfd/topology"];

struct Agents {
    list: Mutex<Vec<&'static Agent>>,
    /// Why the topology gave nothing, if it did not.
    problem: Option<String>,
}

fn agents() -> &'static Agents {
    static AGENTS: OnceBox<Agents> = OnceBox::new();
    AGENTS.get_or_init(|| {
        let read = topology::read(Path::new(TOPOLOGY[0]))
            .or_else(|error| topology::read(Path::new(TOPOLOGY[1])).or(Err(error)));
        let (nodes, problem) = read.map_or_else(|error| (Vec::new(), Some(error)), |nodes| (nodes, None));
        let mut visibilities = visibility::of_gpus(&nodes).into_iter();
        let mut list = Vec::new();
        for node in &nodes {
            let visibility = if node.is_gpu() { visibilities.next() } else { None };
            add(&mut list, node, visibility.unwrap_or(visibility::ALL));
        }
        Box::new(Agents { list: Mutex::new(list), problem })
    })
}

fn add(list: &mut Vec<&'static Agent>, node: &Node, visibility: u32) -> &'static Agent {
    let of_its_type = list.iter().filter(|agent| agent.is_gpu() == node.is_gpu()).count();
    let agent = Box::leak(Box::new(Agent::new(node, list.len(), of_its_type, visibility)));
    list.push(agent);
    agent
}

pub(crate) fn all() -> Vec<&'static Agent> {
    agents().list.lock().clone()
}

pub(crate) fn identify(runtime_agents: &[AgentFacts]) -> Vec<AgentIdentity> {
    let agents = agents();
    let mut list = agents.list.lock();
    let (mut taken, mut missing) = (Vec::new(), 0);
    let identify = |facts: &AgentFacts| {
        let free = list.iter().copied().filter(|agent| !taken.contains(&agent.id()));
        let agent = best_match(free, facts).unwrap_or_else(|| {
            missing += 1;
            add(&mut list, &Node::from_runtime(facts), visibility::ALL)
        });
        taken.push(agent.id());
        AgentIdentity { id: agent.id(), driver_id: facts.driver_id.or(agent.driver_id()) }
    };
    let identities = runtime_agents.iter().map(identify).collect();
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
