//! The machine's CPUs and GPUs.
#![allow(unsafe_code)]

use std::ffi::c_void;

use wavetap_abi::sdk::*;

use crate::error::sdk_call;
use crate::{Result, foreign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentKind {
    Cpu,
    Gpu,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agent {
    pub id: AgentId,
    pub kind: AgentKind,
    /// Its number among the agents of its kind, from 0.
    pub index: u32,
    /// Its node in the kernel driver's topology.
    pub node: u32,
    /// A GPU's architecture, such as `gfx90a`, or a CPU's model.
    pub name: String,
    pub product_name: String,
    pub compute_units: u32,
}

/// Lists the agents. It works before any runtime is up.
pub fn agents() -> Result<Vec<Agent>> {
    Ok(agents_in_full()?.into_iter().map(|(agent, _)| agent).collect())
}

type InFull = (Agent, rocprofiler_agent_v0_t);

/// As [`agents`], each with the SDK's own record, which has every figure of the hardware.
pub fn agents_in_full() -> Result<Vec<InFull>> {
    let mut agents = Vec::<InFull>::new();
    // SAFETY: `collect` is given the vector that it expects, which outlives the call.
    unsafe {
        sdk_call!(rocprofiler_query_available_agents(
            ROCPROFILER_AGENT_INFO_VERSION_0,
            Some(collect),
            size_of::<rocprofiler_agent_v0_t>(),
            (&raw mut agents).cast(),
        ))
    }?;
    Ok(agents)
}

unsafe extern "C" fn collect(
    _: rocprofiler_agent_version_t,
    list: *mut *const c_void,
    count: usize,
    agents: *mut c_void,
) -> rocprofiler_status_t {
    // SAFETY: the SDK passes `count` agents of the version that was asked for, and our vector.
    unsafe {
        let list = foreign::array(list, count).iter().map(|&raw| foreign::versioned(raw));
        (*agents.cast::<Vec<InFull>>()).extend(list.map(|raw| (agent(raw), raw)));
    }
    ROCPROFILER_STATUS_SUCCESS
}

/// # Safety
/// The agent's names are null or C strings.
unsafe fn agent(raw: rocprofiler_agent_v0_t) -> Agent {
    // SAFETY: the caller's promise.
    let text = |name| unsafe { foreign::text(name) }.to_string_lossy().into_owned();
    Agent {
        id: AgentId(raw.id.handle),
        kind: match raw.r#type {
            ROCPROFILER_AGENT_TYPE_CPU => AgentKind::Cpu,
            ROCPROFILER_AGENT_TYPE_GPU => AgentKind::Gpu,
            _ => AgentKind::Unknown,
        },
        index: raw.logical_node_type_id as u32,
        node: raw.node_id,
        name: text(raw.name),
        product_name: text(raw.product_name),
        compute_units: raw.cu_count,
    }
}
