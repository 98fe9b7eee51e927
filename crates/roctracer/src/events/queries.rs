//! What an event says of a pool or an agent has to be asked of HSA. That happens inside a callback of
//! the SDK's, so the calls are not traced.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::mem::transmute;

use once_cell::race::OnceBox;
use wavetap_preload::library::{self, Address};

/// Regions and pools number these two attributes alike.
const SEGMENT: u32 = 0;
const GLOBAL_FLAGS: u32 = 1;
const POOL_ACCESS: u32 = 0;
const ALLOWED_BY_DEFAULT: u32 = 1;
const AGENT_DEVICE: u32 = 17;
const AGENT_DRIVER_NODE_ID: u32 = 0xA004;
const DEVICE_GPU: u32 = 1;

type GetInfo = unsafe extern "C" fn(u64, u32, *mut u32) -> u32;
type GetAccess = unsafe extern "C" fn(u64, u64, u32, *mut u32) -> u32;
type IterateAgents = unsafe extern "C" fn(unsafe extern "C" fn(u64, *mut c_void) -> u32, *mut c_void) -> u32;

/// A handle that is passed in must be one that HSA has just accepted.
pub(super) struct Hsa {
    region_info: GetInfo,
    pool_info: GetInfo,
    agent_info: GetInfo,
    access_info: GetAccess,
    iterate_agents: IterateAgents,
}

impl Hsa {
    pub fn get() -> Option<&'static Self> {
        static HSA: OnceBox<Hsa> = OnceBox::new();
        HSA.get_or_try_init(|| Self::find().map(Box::new).ok_or(())).ok()
    }

    fn find() -> Option<Self> {
        let symbol =
            |name: &CStr| library::definitions(name).first().copied().inspect(|at| library::pin(at.as_ptr()));
        // SAFETY: these are the functions' signatures, and their library stays loaded.
        unsafe {
            Some(Self {
                region_info: transmute::<Address, GetInfo>(symbol(c"hsa_region_get_info")?),
                pool_info: transmute::<Address, GetInfo>(symbol(c"hsa_amd_memory_pool_get_info")?),
                agent_info: transmute::<Address, GetInfo>(symbol(c"hsa_agent_get_info")?),
                access_info: transmute::<Address, GetAccess>(symbol(c"hsa_amd_agent_memory_pool_get_info")?),
                iterate_agents: transmute::<Address, IterateAgents>(symbol(c"hsa_iterate_agents")?),
            })
        }
    }

    /// Its segment and its global flags.
    pub fn of_region(&self, region: u64) -> (u32, u32) {
        (ask(self.region_info, region, SEGMENT), ask(self.region_info, region, GLOBAL_FLAGS))
    }

    /// Its segment and its global flags.
    pub fn of_pool(&self, pool: u64) -> (u32, u32) {
        (ask(self.pool_info, pool, SEGMENT), ask(self.pool_info, pool, GLOBAL_FLAGS))
    }

    /// A GPU's id is its node in the driver's topology, and any other agent's is its number among its kind.
    pub fn type_and_id(&self, agent: u64) -> (u32, u32) {
        let type_of = |agent| ask(self.agent_info, agent, AGENT_DEVICE);
        match type_of(agent) {
            DEVICE_GPU => (DEVICE_GPU, ask(self.agent_info, agent, AGENT_DRIVER_NODE_ID)),
            kind => {
                let earlier = self.agents().into_iter().take_while(|&other| other != agent);
                (kind, earlier.filter(|&other| type_of(other) == kind).count() as u32)
            }
        }
    }

    /// The agents that may use the pool's memory without asking.
    pub fn users_of(&self, pool: u64) -> Vec<u64> {
        let mut agents = self.agents();
        agents.retain(|&agent| {
            let mut access = 0;
            // SAFETY: the handles are HSA's, and the attribute has 32 bits.
            unsafe { (self.access_info)(agent, pool, POOL_ACCESS, &mut access) };
            access == ALLOWED_BY_DEFAULT
        });
        agents
    }

    fn agents(&self) -> Vec<u64> {
        unsafe extern "C" fn add(agent: u64, agents: *mut c_void) -> u32 {
            // SAFETY: this is the vector below.
            unsafe { (*agents.cast::<Vec<u64>>()).push(agent) };
            0
        }
        let mut agents = Vec::<u64>::new();
        // SAFETY: `add` is given the vector that it expects, which outlives the call.
        unsafe { (self.iterate_agents)(add, (&raw mut agents).cast()) };
        agents
    }
}

/// 0 if HSA has no answer.
fn ask(function: GetInfo, handle: u64, attribute: u32) -> u32 {
    let mut value = 0;
    // SAFETY: the handle is HSA's, and each attribute that we ask for has 32 bits.
    unsafe { function(handle, attribute, &mut value) };
    value
}
