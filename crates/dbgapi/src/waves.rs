//! Asking about waves, and stopping, resuming and stepping them.

use wavetap_abi::dbgapi::*;
use wavetap_debug::{DisplacedStepId, Exceptions, Object, Register, WaveId, WaveState, gfx90a};

use crate::architecture::GFX90A;
use crate::ffi::{Answer, In, Out, required};
use crate::library::{Process, call, with_owner};
use crate::process::flag;
use crate::status::{INCOMPATIBLE, INVALID, OrStatus, Result, Status};

pub fn with_wave<T>(id: WaveId, body: impl FnOnce(&mut Process, u64) -> Result<T>) -> Result<T> {
    with_owner(Object::Wave, |process| process.wave(id).is_ok(), body)
}

pub extern "C" fn wave_get_info(
    id: WaveId,
    query: amd_dbgapi_wave_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| {
        with_wave(id, |process, process_id| {
            let (wave, answer) = (process.wave(id).or_status()?, Answer::new(client, size, value));
            let state = process.wave_state(id).or_status()?;
            match query {
                AMD_DBGAPI_WAVE_INFO_STATE => answer.give(match state {
                    WaveState::Running => AMD_DBGAPI_WAVE_STATE_RUN,
                    WaveState::Stepping => AMD_DBGAPI_WAVE_STATE_SINGLE_STEP,
                    WaveState::Stopped => AMD_DBGAPI_WAVE_STATE_STOP,
                }),
                AMD_DBGAPI_WAVE_INFO_STOP_REASON
                | AMD_DBGAPI_WAVE_INFO_WATCHPOINTS
                | AMD_DBGAPI_WAVE_INFO_PC
                | AMD_DBGAPI_WAVE_INFO_EXEC_MASK
                    if state != WaveState::Stopped =>
                {
                    Err(AMD_DBGAPI_STATUS_ERROR_WAVE_NOT_STOPPED)
                }
                AMD_DBGAPI_WAVE_INFO_STOP_REASON => answer.give(process.stop_reasons(id).or_status()?.bits()),
                AMD_DBGAPI_WAVE_INFO_WATCHPOINTS => answer.give_with(|| {
                    let hit = process.watchpoints_hit(id).or_status()?;
                    Ok(amd_dbgapi_watchpoint_list_t {
                        count: hit.len(),
                        watchpoint_ids: client.copy(&hit)?.cast(),
                    })
                }),
                AMD_DBGAPI_WAVE_INFO_PC => answer.give(process.register(id, Register::Pc).or_status()?),
                AMD_DBGAPI_WAVE_INFO_EXEC_MASK => {
                    answer.give(process.register(id, Register::Exec).or_status()?)
                }
                AMD_DBGAPI_WAVE_INFO_WORKGROUP => answer.id(wave.workgroup.0),
                AMD_DBGAPI_WAVE_INFO_DISPATCH => answer.if_known(wave.dispatch),
                AMD_DBGAPI_WAVE_INFO_QUEUE => answer.id(wave.queue.0),
                AMD_DBGAPI_WAVE_INFO_AGENT => answer.id(wave.agent.0),
                AMD_DBGAPI_WAVE_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_WAVE_INFO_ARCHITECTURE => answer.id(GFX90A),
                AMD_DBGAPI_WAVE_INFO_WORKGROUP_COORD => answer.if_known(wave.coordinates),
                AMD_DBGAPI_WAVE_INFO_WAVE_NUMBER_IN_WORKGROUP => answer.if_known(wave.place_in_group),
                AMD_DBGAPI_WAVE_INFO_LANE_COUNT => answer.give(gfx90a::LANES),
                _ => Err(INVALID),
            }
        })
    })
}

pub extern "C" fn wave_stop(id: WaveId) -> Status {
    call(|_| with_wave(id, |process, _| process.stop(id).or_status()))
}

pub extern "C" fn wave_resume(
    id: WaveId,
    mode: amd_dbgapi_resume_mode_t,
    exceptions: amd_dbgapi_exceptions_t,
) -> Status {
    call(|_| {
        with_wave(id, |process, _| {
            let exceptions = Exceptions::from_bits(exceptions.0 as u32).ok_or(INVALID)?;
            process.resume_with(id, flag(mode.0)?, exceptions).or_status()
        })
    })
}

pub extern "C" fn displaced_stepping_start(
    id: WaveId,
    replaced: Option<In<[u8; gfx90a::BREAKPOINT.len()]>>,
    step: Option<Out<DisplacedStepId>>,
) -> Status {
    call(|_| {
        let (replaced, step) = (required(replaced)?.get(), required(step)?);
        with_wave(id, |process, _| process.start_displaced_step(id, replaced).or_status())
            .map(|id| step.set(id))
    })
}

pub extern "C" fn displaced_stepping_complete(id: WaveId, step: DisplacedStepId) -> Status {
    call(|_| match with_wave(id, |process, _| process.complete_displaced_step(id, step).or_status()) {
        // It may be one of another process.
        Err(AMD_DBGAPI_STATUS_ERROR_INVALID_DISPLACED_STEPPING_ID) => step_owner(step).and(Err(INCOMPATIBLE)),
        result => result,
    })
}

pub extern "C" fn displaced_stepping_get_info(
    step: DisplacedStepId,
    query: amd_dbgapi_displaced_stepping_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| match (step_owner(step)?, query) {
        (owner, AMD_DBGAPI_DISPLACED_STEPPING_INFO_PROCESS) => Answer::new(client, size, value).id(owner),
        _ => Err(INVALID),
    })
}

fn step_owner(step: DisplacedStepId) -> Result<u64> {
    with_owner(Object::DisplacedStep, |process| process.owns_displaced_step(step), |_, id| Ok(id))
}
