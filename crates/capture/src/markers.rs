//! roctx: marks, ranges, and the names that it gives to threads, streams and devices.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use wavetap_abi::calls::MARKER_NAME;
use wavetap_abi::sdk::*;
use wavetap_preload::{thread, time};
use wavetap_tool::Result;
use wavetap_trace::settings::Traced;
use wavetap_trace::{Named, record};

use crate::hip::streams;
use crate::known::label;
use crate::recorder;
use crate::sdk::{self, Context, Event};
use crate::unforked::Unforked;

const MARK: u32 = ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxMarkA.0 as u32;
const NESTED: u32 = ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxThreadRangeA.0 as u32;
const FREE: u32 = ROCPROFILER_MARKER_CORE_RANGE_API_ID_roctxProcessRangeA.0 as u32;

/// What a message is cut to.
const LONGEST_MESSAGE: usize = 64 << 10;

/// roctx names an agent by HSA's handle, and the file by the SDK's.
#[derive(Default)]
struct Handles {
    agents: BTreeMap<u64, u64>,
    /// Names of agents that have no code yet, which is what shows their ids.
    waiting: BTreeMap<u64, Vec<u8>>,
}

fn with_handles(body: impl FnOnce(&mut Handles)) {
    static HANDLES: Unforked<Mutex<Handles>> = Unforked::new();
    if let Some(handles) = HANDLES.get_or_make(|| Some(Mutex::default())) {
        body(&mut handles.lock().unwrap_or_else(PoisonError::into_inner));
    }
}

pub fn subscribe(always: Context, recording: Context, traced: Traced) -> Result<()> {
    if !traced.has(Traced::MARKER) {
        return Ok(());
    }
    always.on(ROCPROFILER_CALLBACK_TRACING_MARKER_NAME_API, &[], name)?;
    recording.on(ROCPROFILER_CALLBACK_TRACING_MARKER_CORE_RANGE_API, &[MARK, NESTED, FREE], marker)
}

/// # Safety
/// The event is a call whose first argument is null or a C string.
unsafe fn message<'a>(event: &Event<'a>) -> &'a [u8] {
    // SAFETY: the caller's promise.
    let text = unsafe { sdk::text(event.argument(0)) };
    text.get(..LONGEST_MESSAGE).unwrap_or(text)
}

fn marker(event: Event<'_>) {
    let id = event.correlation();
    match (event.operation(), event.enters()) {
        (operation, true) => recorder::begin(|lane, _, _| {
            // SAFETY: all three take a message.
            let (now, text) = (time::quick_ns(), unsafe { message(&event) });
            match operation {
                MARK => lane.push_text(now, id, record::Mark {}, text),
                NESTED => lane.push_text(now, id, record::Push {}, text),
                _ => lane.push_text(now, id, record::Start {}, text),
            }
        }),
        (NESTED, false) => recorder::end(|lane| lane.push(time::quick_ns(), id, record::Pop {})),
        (FREE, false) => recorder::end(|lane| lane.push(time::quick_ns(), id, record::Stop {})),
        _ => {}
    }
}

pub fn agent_seen(hsa_agent: u64, id: u64) {
    with_handles(|handles| {
        handles.agents.insert(hsa_agent, id);
        handles.waiting.remove(&hsa_agent).inspect(|name| label(Named::Agent, id, name));
    });
}

/// It acts at the exit: by then the thread has its lane, which comes with the system's name for it.
fn name(event: Event<'_>) {
    const SECOND: usize = size_of::<usize>();
    let Some(call) = MARKER_NAME.calls.get(event.operation() as usize).filter(|_| !event.enters()) else {
        return;
    };
    // SAFETY: each of these takes a name, and then what its description says.
    unsafe {
        let name = message(&event);
        match call.name.to_bytes() {
            b"roctxNameOsThread" => {
                _ = recorder::current().inspect(|it| it.writer.thread(thread::id(), name))
            }
            b"roctxNameHipDevice" => label(Named::HipDevice, event.argument::<u32>(SECOND).into(), name),
            b"roctxNameHipStream" => {
                streams::number(event.argument(SECOND)).inspect(|&id| label(Named::Stream, id, name));
            }
            b"roctxNameHsaAgent" => with_handles(|handles| {
                let Some(&agent) = event.argument::<*const u64>(SECOND).as_ref() else { return };
                match handles.agents.get(&agent) {
                    Some(&id) => label(Named::Agent, id, name),
                    None => _ = handles.waiting.insert(agent, name.to_vec()),
                }
            }),
            _ => {}
        }
    }
}
