//! Events, the host breakpoint that causes some, and watchpoints.

use wavetap_abi::dbgapi::*;
use wavetap_debug::{
    BreakpointAction, BreakpointId, Event, EventId, Object, RuntimeState, WatchKind, WatchpointId,
};

use crate::ffi::{Answer, Out, required};
use crate::library::{Process, call, with_owner, with_process, with_processes};
use crate::status::{INVALID, OrStatus, Status};

fn kind_of(event: Event) -> amd_dbgapi_event_kind_t {
    match event {
        Event::WaveStop(_) => AMD_DBGAPI_EVENT_KIND_WAVE_STOP,
        Event::WaveCommandTerminated(_) => AMD_DBGAPI_EVENT_KIND_WAVE_COMMAND_TERMINATED,
        Event::CodeObjectsUpdated => AMD_DBGAPI_EVENT_KIND_CODE_OBJECT_LIST_UPDATED,
        Event::BreakpointResume { .. } => AMD_DBGAPI_EVENT_KIND_BREAKPOINT_RESUME,
        Event::Runtime(_) => AMD_DBGAPI_EVENT_KIND_RUNTIME,
    }
}

pub extern "C" fn process_next_pending_event(
    process_id: u64,
    id: Option<Out<EventId>>,
    kind: Option<Out<amd_dbgapi_event_kind_t>>,
) -> Status {
    call(|_| {
        let (id, kind) = (required(id)?, required(kind)?);
        let next = with_processes(|all| {
            let mut chosen = all.matching(process_id)?.into_iter();
            chosen.find_map(|attached| attached.process.next_event().transpose()).transpose().or_status()
        })?;
        id.set(next.map_or(EventId(0), |next| next.0));
        kind.set(next.map_or(AMD_DBGAPI_EVENT_KIND_NONE, |next| kind_of(next.1)));
        Ok(())
    })
}

pub extern "C" fn event_get_info(
    id: EventId,
    query: amd_dbgapi_event_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.event(id).is_ok();
    call(|client| {
        let (event, process_id) =
            with_owner(Object::Event, owns, |process, owner| Ok((process.event(id).or_status()?, owner)))?;
        let answer = Answer::new(client, size, value);
        match (query, event) {
            (AMD_DBGAPI_EVENT_INFO_PROCESS, _) => answer.id(process_id),
            (AMD_DBGAPI_EVENT_INFO_KIND, _) => answer.give(kind_of(event)),
            (AMD_DBGAPI_EVENT_INFO_WAVE, Event::WaveStop(wave) | Event::WaveCommandTerminated(wave)) => {
                answer.id(wave.0)
            }
            (AMD_DBGAPI_EVENT_INFO_BREAKPOINT, Event::BreakpointResume { breakpoint, .. }) => {
                answer.id(breakpoint.0)
            }
            (AMD_DBGAPI_EVENT_INFO_CLIENT_THREAD, Event::BreakpointResume { thread, .. }) => {
                answer.give(thread)
            }
            (AMD_DBGAPI_EVENT_INFO_RUNTIME_STATE, Event::Runtime(state)) => answer.give(match state {
                RuntimeState::Unloaded => AMD_DBGAPI_RUNTIME_STATE_UNLOADED,
                RuntimeState::Loaded => AMD_DBGAPI_RUNTIME_STATE_LOADED_SUCCESS,
                RuntimeState::Restricted => AMD_DBGAPI_RUNTIME_STATE_LOADED_ERROR_RESTRICTION,
            }),
            _ => Err(INVALID),
        }
    })
}

pub extern "C" fn event_processed(id: EventId) -> Status {
    let owns = |process: &Process| process.event(id).is_ok();
    call(|_| with_owner(Object::Event, owns, |process, _| process.event_processed(id).or_status()))
}

pub extern "C" fn breakpoint_get_info(
    id: BreakpointId,
    query: amd_dbgapi_breakpoint_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.owns_breakpoint(id);
    call(|client| match (with_owner(Object::Breakpoint, owns, |_, owner| Ok(owner))?, query) {
        (owner, AMD_DBGAPI_BREAKPOINT_INFO_PROCESS) => Answer::new(client, size, value).id(owner),
        _ => Err(INVALID),
    })
}

pub extern "C" fn report_breakpoint_hit(
    id: BreakpointId,
    thread: u64,
    action: Option<Out<amd_dbgapi_breakpoint_action_t>>,
) -> Status {
    let owns = |process: &Process| process.owns_breakpoint(id);
    call(|_| {
        let action = required(action)?;
        action.set(
            match with_owner(Object::Breakpoint, owns, |process, _| {
                process.breakpoint_hit(id, thread).or_status()
            })? {
                BreakpointAction::Resume => AMD_DBGAPI_BREAKPOINT_ACTION_RESUME,
                BreakpointAction::Halt => AMD_DBGAPI_BREAKPOINT_ACTION_HALT,
            },
        );
        Ok(())
    })
}

pub extern "C" fn set_watchpoint(
    process_id: u64,
    address: u64,
    size: u64,
    kind: amd_dbgapi_watchpoint_kind_t,
    id: Option<Out<WatchpointId>>,
) -> Status {
    call(|_| {
        with_process(process_id, |process| {
            let id = required(id)?;
            let kind = match kind {
                AMD_DBGAPI_WATCHPOINT_KIND_LOAD => WatchKind::Load,
                AMD_DBGAPI_WATCHPOINT_KIND_STORE_AND_RMW => WatchKind::StoreAndAtomic,
                AMD_DBGAPI_WATCHPOINT_KIND_RMW => WatchKind::Atomic,
                AMD_DBGAPI_WATCHPOINT_KIND_ALL => WatchKind::All,
                _ => return Err(INVALID),
            };
            process.set_watchpoint(address, size, kind).or_status().map(|new| id.set(new))
        })
    })
}

pub extern "C" fn remove_watchpoint(id: WatchpointId) -> Status {
    let owns = |process: &Process| process.watchpoint(id).is_ok();
    call(|_| with_owner(Object::Watchpoint, owns, |process, _| process.remove_watchpoint(id).or_status()))
}

pub extern "C" fn watchpoint_get_info(
    id: WatchpointId,
    query: amd_dbgapi_watchpoint_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    let owns = |process: &Process| process.watchpoint(id).is_ok();
    call(|client| {
        with_owner(Object::Watchpoint, owns, |process, process_id| {
            let (watchpoint, answer) =
                (process.watchpoint(id).or_status()?, Answer::new(client, size, value));
            match query {
                AMD_DBGAPI_WATCHPOINT_INFO_PROCESS => answer.id(process_id),
                AMD_DBGAPI_WATCHPOINT_INFO_ADDRESS => answer.give(watchpoint.address),
                AMD_DBGAPI_WATCHPOINT_INFO_SIZE => answer.give(watchpoint.size),
                _ => Err(INVALID),
            }
        })
    })
}
