//! This process's file, and each thread's lane in it.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::{mem, process, ptr};

use wavetap_preload::{report, thread, time};
use wavetap_trace::write::{Lane, Writer};

use crate::unforked::Unforked;
use crate::{agents, calls, identity, settings};

/// A flight recorder never writes over names, so a server that keeps making threads gets only these.
const MOST_NAMED_THREADS: u32 = 4096;

static CURRENT: Unforked<Recorder> = Unforked::new();
/// Events of a process that could not create its file.
static UNRECORDED: AtomicU64 = AtomicU64::new(0);

pub struct Recorder {
    pub writer: Writer,
    pub functions: calls::Defined,
    has_agents: AtomicBool,
    names_left: AtomicU32,
    /// The lanes of threads that have ended, for new threads to go on with.
    idle: Mutex<Vec<Lane>>,
}

impl Recorder {
    fn create() -> Option<Self> {
        extern "C" fn after_fork() {
            CURRENT.forget();
            UNRECORDED.store(0, Relaxed);
        }
        wavetap_preload::process::in_forked_child(after_fork);
        let settings = settings()?;
        let (pid, folder) = (process::id(), settings.folder.display());
        let writer = Writer::create(settings, &identity::of_this_process())
            .inspect_err(|cause| report!("process {pid} is not traced: cannot write to {folder}: {cause}"))
            .ok()?;
        writer.anchor(identity::anchor());
        let names = if settings.last_bytes.is_some() { MOST_NAMED_THREADS } else { u32::MAX };
        let (functions, has_agents, idle) = Default::default();
        Some(Self { writer, functions, has_agents, names_left: names.into(), idle })
    }

    /// Not before a runtime is up: until then the program may still choose its devices.
    pub fn define_agents(&self) {
        if !self.has_agents.load(Relaxed) && !self.has_agents.swap(true, Relaxed) {
            agents::all().iter().for_each(|agent| self.writer.agent(agent));
        }
    }

    fn is_current(&self) -> bool {
        CURRENT.get().is_some_and(|current| ptr::eq(current, self))
    }

    fn take_lane(&self) -> Lane {
        let id = thread::id();
        if self.names_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            self.writer.thread(id, &identity::thread_name());
        }
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let Some(mut lane) = idle else { return self.writer.lane(id) };
        lane.switch(id);
        lane
    }
}

/// A forked child gets a file of its own, once it has something to record.
pub fn current() -> Option<&'static Recorder> {
    CURRENT.get().or_else(|| CURRENT.get_or_make(Recorder::create))
}

pub fn finish() {
    if let Some(recorder) = CURRENT.get() {
        if let Some(losses) = wavetap_tool::losses() {
            recorder.writer.set_untraced(losses.untraced_dispatches, losses.untraced_queues);
        }
        recorder.writer.anchor(identity::anchor());
        recorder.writer.finish(time::now_ns());
    } else if let lost @ 1.. = UNRECORDED.load(Relaxed) {
        report!("process {} lost {lost} events for want of a file", process::id());
    }
}

/// What the capture keeps for a thread.
#[derive(Default)]
pub struct Local {
    lane: RefCell<Option<(&'static Recorder, Lane)>>,
    /// The HIP stream of the call that the thread is in.
    pub stream: Cell<u64>,
}

wavetap_preload::per_thread! { static LOCAL: Local; }

#[inline(always)]
pub fn local<R>(body: impl FnOnce(&Local) -> R) -> R {
    LOCAL.with(body)
}

/// Writes an event's beginning to the calling thread's lane, or counts its loss.
#[inline(always)]
pub fn begin(write: impl FnOnce(&mut Lane, &Local, &'static Recorder)) {
    if !local(|local| local.with_lane(|lane, recorder| write(lane, local, recorder))) {
        match CURRENT.get() {
            Some(recorder) => recorder.writer.count_unwritten(1),
            None => _ = UNRECORDED.fetch_add(1, Relaxed),
        }
    }
}

/// Writes an event's end to the calling thread's lane.
#[inline(always)]
pub fn end(write: impl FnOnce(&mut Lane)) {
    local(|local| local.with_lane(|lane, _| write(lane)));
}

impl Local {
    #[inline(always)]
    fn with_lane(&self, write: impl FnOnce(&mut Lane, &'static Recorder)) -> bool {
        // It is taken only if a signal handler has interrupted a write.
        let Ok(mut own) = self.lane.try_borrow_mut() else { return false };
        if !own.as_ref().is_some_and(|(recorder, _)| recorder.is_current()) {
            renew(&mut own);
        }
        own.as_mut().map(|(recorder, lane)| write(lane, recorder)).is_some()
    }
}

/// A lane from before a fork points at memory that this process lacks, so it is never dropped.
#[cold]
#[inline(never)]
fn renew(own: &mut Option<(&'static Recorder, Lane)>) {
    mem::forget(mem::replace(own, current().map(|recorder| (recorder, recorder.take_lane()))));
}

impl Drop for Local {
    fn drop(&mut self) {
        match self.lane.take() {
            Some((recorder, lane)) if recorder.is_current() => {
                recorder.idle.lock().unwrap_or_else(PoisonError::into_inner).push(lane);
            }
            inherited => mem::forget(inherited),
        }
    }
}
