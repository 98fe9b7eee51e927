//! This process's file, and each thread's lane in it.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::{io, mem, process, ptr};

use wavetap_preload::{report, thread, time};
use wavetap_trace::settings::Settings;
use wavetap_trace::truncation;
use wavetap_trace::write::{Lane, Writer};

use crate::unforked::Unforked;
use crate::{agents, calls, gate, identity, settings, stacks};

/// A flight recorder never writes over names, so a server that keeps making threads gets only these.
const MOST_NAMED_THREADS: u32 = 4096;

static CURRENT: Unforked<Recorder> = Unforked::new();
/// Events of a process that could not create its file.
static UNRECORDED: AtomicU64 = AtomicU64::new(0);

pub struct Recorder {
    pub writer: Writer,
    pub functions: calls::Defined,
    pub modules: stacks::Modules,
    /// What the SDK had failed to trace before the file was made.
    untraced_before: u64,
    /// Its attach is over, and its lanes hold only ordinary memory.
    released: AtomicBool,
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
        let settings = settings().filter(|settings| !settings.standby)?;
        let (pid, folder) = (process::id(), settings.folder.display());
        if settings.catch_sigbus && !truncation::catch() {
            report!("process {pid} handles SIGBUS itself, so --catch-sigbus does not guard it");
        }
        truncation::admit_thread();
        Self::new(settings)
            .inspect_err(|cause| report!("process {pid} is not traced: cannot write to {folder}: {cause}"))
            .ok()
    }

    fn new(settings: &Settings) -> io::Result<Self> {
        let writer = Writer::create(settings, &identity::of_this_process())?;
        writer.anchor(identity::anchor());
        writer.leave_out(gate::left_out(settings));
        let names = if settings.last_bytes.is_some() { MOST_NAMED_THREADS } else { u32::MAX };
        let (functions, modules, untraced_before, released, has_agents, idle) = Default::default();
        let names_left = names.into();
        Ok(Self { writer, functions, modules, untraced_before, released, has_agents, names_left, idle })
    }

    /// Not before a runtime is up: until then the program may still choose its devices.
    pub fn define_agents(&self) {
        if !self.has_agents.load(Relaxed) && !self.has_agents.swap(true, Relaxed) {
            agents::all().iter().for_each(|agent| self.writer.agent(agent));
        }
    }

    fn last_words(&self) {
        if let Some(losses) = wavetap_tool::losses() {
            let dispatches = losses.untraced_dispatches.saturating_sub(self.untraced_before);
            self.writer.set_untraced(dispatches, losses.untraced_queues);
        }
        self.writer.anchor(identity::anchor());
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
    CURRENT.get().or_else(|| CURRENT.get_or_make(Recorder::create)).inspect(|_| truncation::admit_thread())
}

/// Counts work that the SDK let pass.
pub fn count_untraced(dispatches: u64, queues: u64) {
    match current() {
        Some(recorder) => recorder.writer.count_untraced(dispatches, queues),
        None => count_unrecorded(dispatches),
    }
}

/// Makes a new file the current one, in a process on standby.
pub fn attach(settings: &Settings) -> io::Result<&'static Recorder> {
    let untraced_before = wavetap_tool::losses().map_or(0, |losses| losses.untraced_dispatches);
    let recorder = Box::leak(Box::new(Recorder { untraced_before, ..Recorder::new(settings)? }));
    CURRENT.replace(Some(recorder));
    Ok(recorder)
}

/// Finishes the current file for good. Its recorder is never freed, as a thread may still hold it.
pub fn detach() {
    let Some(recorder) = CURRENT.get() else { return };
    recorder.last_words();
    recorder.writer.release(time::now_ns());
    recorder.released.store(true, Relaxed);
    CURRENT.replace(None);
    recorder.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
}

pub fn finish() {
    if let Some(recorder) = CURRENT.get() {
        truncation::admit_thread();
        recorder.last_words();
        recorder.writer.finish(time::now_ns());
        if let Some(lost) = recorder.writer.unwritten_if_displaced() {
            let (pid, path) = (process::id(), recorder.writer.path().display());
            report!(
                "{path} was removed, renamed or truncated under process {pid}; later events lost: {lost}"
            );
        }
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
    /// The number of its per-thread stream, once it has used it.
    pub own_stream: Cell<u64>,
}

wavetap_preload::per_thread! { static LOCAL: Local; }

#[inline(always)]
pub fn local<R>(body: impl FnOnce(&Local) -> R) -> R {
    LOCAL.with(body)
}

/// Writes an event's beginning to the calling thread's lane, or counts its loss.
#[inline(always)]
pub fn begin(write: impl FnOnce(&mut Lane, &Local, &'static Recorder)) {
    if !local(
        #[inline(always)]
        |local| {
            local.with_lane(
                #[inline(always)]
                |lane, recorder| write(lane, local, recorder),
            )
        },
    ) {
        count_loss();
    }
}

#[cold]
fn count_loss() {
    match CURRENT.get() {
        Some(recorder) => recorder.writer.count_unwritten(1),
        None => count_unrecorded(1),
    }
}

fn count_unrecorded(events: u64) {
    // An event that begins as an attach ends is no part of it.
    if !settings().is_some_and(|settings| settings.standby) {
        UNRECORDED.fetch_add(events, Relaxed);
    }
}

/// Writes an event's end to the calling thread's lane.
#[inline(always)]
pub fn end(write: impl FnOnce(&mut Lane)) {
    local(
        #[inline(always)]
        |local| {
            local.with_lane(
                #[inline(always)]
                |lane, _| write(lane),
            )
        },
    );
}

impl Local {
    #[inline(always)]
    fn with_lane(&self, write: impl FnOnce(&mut Lane, &'static Recorder)) -> bool {
        // It is taken only if a signal handler has interrupted a write.
        let Ok(mut own) = self.lane.try_borrow_mut() else { return false };
        if !own.as_ref().is_some_and(|(recorder, _)| recorder.is_current()) {
            renew(&mut own);
        }
        let Some((recorder, lane)) = &mut *own else { return false };
        write(lane, recorder);
        true
    }
}

/// A lane from before a fork points at memory that this process lacks, so it is never dropped.
fn discard(stale: Option<(&'static Recorder, Lane)>) {
    mem::forget(stale.filter(|(recorder, _)| !recorder.released.load(Relaxed)));
}

#[cold]
#[inline(never)]
fn renew(own: &mut Option<(&'static Recorder, Lane)>) {
    discard(mem::replace(own, current().map(|recorder| (recorder, recorder.take_lane()))));
}

impl Drop for Local {
    fn drop(&mut self) {
        match self.lane.take() {
            Some((recorder, lane)) if recorder.is_current() => {
                recorder.idle.lock().unwrap_or_else(PoisonError::into_inner).push(lane);
            }
            stale => discard(stale),
        }
    }
}
