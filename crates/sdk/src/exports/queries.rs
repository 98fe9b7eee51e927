//! Questions that can be asked at any time.

use std::ffi::c_void;

use wavetap_abi::sdk::*;
use wavetap_preload::{thread, time};

use super::{Out, export, set_optional};
use crate::status::{INVALID_ARGUMENT, require};
use crate::{agent, clocks, losses};

const VERSION: rocprofiler_version_triplet_t = rocprofiler_version_triplet_t {
    major: ROCPROFILER_SDK_VERSION_MAJOR,
    minor: ROCPROFILER_SDK_VERSION_MINOR,
    patch: ROCPROFILER_SDK_VERSION_PATCH,
};

export! {
    fn rocprofiler_get_version(major: *mut u32, minor: *mut u32, patch: *mut u32) {
        set_optional(major, VERSION.major);
        set_optional(minor, VERSION.minor);
        set_optional(patch, VERSION.patch);
        Ok(())
    }

    fn rocprofiler_get_version_triplet(version: *mut rocprofiler_version_triplet_t) {
        Out::required(version)?.set(VERSION)
    }

    fn rocprofiler_get_timestamp(timestamp: *mut u64) {
        Out::required(timestamp)?.set(time::now_ns())
    }

    fn rocprofiler_get_thread_id(id: *mut u64) {
        Out::required(id)?.set(thread::id().into())
    }

    fn rocprofiler_query_available_agents(
        version: rocprofiler_agent_version_t,
        callback: rocprofiler_query_available_agents_cb_t,
        agent_size: usize,
        data: *mut c_void,
    ) {
        require(version == ROCPROFILER_AGENT_INFO_VERSION_0, INVALID_ARGUMENT)?;
        require(agent_size <= size_of::<rocprofiler_agent_v0_t>(), ROCPROFILER_STATUS_ERROR_INCOMPATIBLE_ABI)?;
        let callback = callback.ok_or(INVALID_ARGUMENT)?;
        let mut agents: Vec<_> = agent::all().into_iter().map(agent::Agent::as_ptr).collect();
        // SAFETY: the tool's callback, with the tool's data and a list that outlives the call.
        let status = unsafe { callback(version, agents.as_mut_ptr(), agents.len(), data) };
        require(status == ROCPROFILER_STATUS_SUCCESS, status)
    }

    // For the capture alone, and in no header: it is told of untraced work as that is counted, since
    // a process that is killed never gets to ask. It must not call the runtime.
    fn wavetap_watch_untraced(watcher: Option<losses::Watcher>) {
        watcher.map(losses::watch).ok_or(INVALID_ARGUMENT)
    }

    // Likewise: it is given the samples of each agent's counter, inside the harvest.
    fn wavetap_watch_clocks(watcher: Option<clocks::Watcher>) {
        watcher.map(clocks::watch).ok_or(INVALID_ARGUMENT)
    }

    // Likewise: it has started a thread that never ends, which must not keep the process alive.
    fn wavetap_count_thread() {
        crate::threads::count_new();
        Ok(())
    }

    // Likewise in no header: an agent's description says whether HIP has it, but not under which number.
    fn wavetap_query_hip_device(agent: u64, device: *mut u32) {
        Out::required(device)?.set(agent::hip_device(agent).ok_or(ROCPROFILER_STATUS_ERROR_AGENT_NOT_FOUND)?)
    }

    fn wavetap_query_timestamp_error(end_timestamp: u64, error_ns: *mut u64) {
        let error_ns = Out::required(error_ns)?;
        error_ns.set(wavetap_hsa_intercept::timestamp_error_ns(end_timestamp).ok_or(INVALID_ARGUMENT)?)
    }

    fn wavetap_query_losses(losses: *mut wavetap_losses_t) {
        // A caller that was built against another release has a struct of another size.
        let size = Out::required(losses.cast::<u64>())?.get();
        require(size >= size_of::<u64>() as u64, INVALID_ARGUMENT)?;
        let mut current = losses::current();
        current.size = current.size.min(size);
        // SAFETY: the caller has said that there is room for this many bytes.
        unsafe { losses.cast::<u8>().copy_from_nonoverlapping((&raw const current).cast(), current.size as usize) };
        Ok(())
    }
}
