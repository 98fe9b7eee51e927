//! The runtime's agents and their memory pools, for lookups that take no lock.

use crossbeam::utils::CachePadded;
use wavetap_preload::map::{HandleMap, StaticRef};

use crate::flight::Flight;
use crate::mailbox::Mailbox;
use crate::runtime::Agent;
use crate::{harvest, session};

pub(crate) struct Known {
    pub agent: Agent,
    /// The listener's.
    pub id: u64,
    pub driver_id: Option<u32>,
    pub is_gpu: bool,
    /// Copies that this agent performs, on their way to the harvest.
    pub copies: CachePadded<Mailbox<Flight>>,
}

static BY_HANDLE: HandleMap<Known> = HandleMap::new();
static BY_POOL: HandleMap<Known> = HandleMap::new();
static FIRST_CPU: StaticRef<Known> = StaticRef::none();

#[inline]
pub(crate) fn find(agent: Agent) -> Option<&'static Known> {
    BY_HANDLE.get(agent.0)
}

pub(crate) fn first_cpu() -> Option<&'static Known> {
    FIRST_CPU.get()
}

/// The one GPU whose handle is among these words.
pub(crate) fn gpu_among(words: impl Iterator<Item = u64>) -> Option<Agent> {
    let mut gpus =
        words.filter_map(|word| find(Agent(word))).filter(|known| known.is_gpu).map(|known| known.agent);
    gpus.next().filter(|&first| gpus.all(|other| other == first))
}

/// The listener's id of the agent that a memory pool or region belongs to, or 0.
pub fn owner_of_pool(pool: u64) -> u64 {
    BY_POOL.get(pool).map_or(0, |known| known.id)
}

/// Has the listener name the runtime's agents.
pub(crate) fn identify() {
    let agents = Agent::all();
    let facts: Vec<_> = agents.iter().map(|agent| agent.facts()).collect();
    let identities = session::listener().map(|listener| listener.identify(&facts)).unwrap_or_default();
    for ((agent, facts), identity) in agents.into_iter().zip(facts).zip(identities) {
        if find(agent).is_some() {
            continue;
        }
        let (id, driver_id, is_gpu) = (identity.id, identity.driver_id, facts.is_gpu);
        let known: &Known =
            Box::leak(Box::new(Known { agent, id, driver_id, is_gpu, copies: Default::default() }));
        harvest::add_agent(known);
        BY_HANDLE.get_or_insert(agent.0, || known);
        agent.pools().into_iter().for_each(|pool| _ = BY_POOL.get_or_insert(pool, || known));
        if !is_gpu && first_cpu().is_none() {
            FIRST_CPU.set(Some(known));
        }
    }
}

/// The runtime has shut down.
pub(crate) fn forget_all() {
    FIRST_CPU.set(None);
    for map in [&BY_HANDLE, &BY_POOL] {
        map.entries().for_each(|(handle, _)| _ = map.remove(handle));
    }
}
