//! Work on the GPU, from its enqueue to its completion: what dispatches and copies have in common.
//!
//! The contexts that run at a job's enqueue hear of its completion, whether or not they still run
//! then. They are listed in the job's note.

use std::sync::atomic::Ordering::Relaxed;

use wavetap_hsa_intercept::{self as intercept, Interest, Job, Note, Submitter, Timing, Work};
use wavetap_preload::time;

use crate::buffer::{SharedWriter, ThreadWriter};
use crate::context::{self, Context, Event, payload};
use crate::correlation::{self, Hold, Ids};
use crate::foreign::user_data;
use crate::kinds::CallbackKind;
use crate::{copy, deferred, dispatch, hip, life, losses};

/// A note's words. It has a row for each listener: its context's id, its external id and its own word.
const INTERNAL: usize = 0;
const ANCESTOR: usize = 1;
const HOLD: usize = 2;
/// A dispatch's id.
pub(crate) const NUMBER: usize = 3;

pub(crate) fn update_interest() {
    dispatch::update_audience();
    let interest = |wants: fn(&Context) -> bool| {
        // What other threads still launch during the SDK's shutdown comes after the trace.
        let of = |context: &Context| {
            if context.is_running() && !life::is_ending() { Interest::Now } else { Interest::Later }
        };
        context::all().filter(|context| wants(context)).map(of).max().unwrap_or(Interest::None)
    };
    intercept::set_interest(interest(dispatch::is_wanted), interest(copy::is_wanted));
}

/// Starts the threads that jobs will need, so that no launch has to.
pub(crate) fn start_threads() {
    intercept::start_harvesting();
    let mut deferring = context::all().filter(|context| !context.completes_directly.load(Relaxed));
    if deferring.any(|context| dispatch::has_late_callback(context) || copy::has_late_callback(context)) {
        deferred::start();
    }
}

/// Gives the job its cause and its number.
#[inline(always)]
pub(crate) fn open_note(job: &mut Job, submitter: Submitter, number: u64) {
    let cause = match submitter {
        Submitter::ThisThread => hip::cause_on_worker(&job.work),
        Submitter::OtherThread => Some(correlation::of_other_thread(job.thread)),
    };
    let cause = if let Some(cause) = cause { cause } else { correlation::of_gpu_work() };
    job.thread = cause.thread;
    job.note.words = [cause.ids.internal, cause.ids.ancestor, cause.hold.to_word(), number];
    job.note.row_count = 0;
}

#[inline(always)]
pub(crate) fn add_listener(job: &mut Job, context: &Context, external: u64, kept: u64) {
    #[inline(never)]
    fn add_later(note: &mut Note, row: [u64; 3]) {
        note.more.truncate(note.row_count - 1);
        note.more.push(row);
    }
    let (note, row) = (&mut job.note, [context.id, external, kept]);
    if note.row_count == 0 {
        note.first_row = row
    } else {
        add_later(note, row)
    }
    note.row_count += 1;
}

#[inline]
pub(crate) fn ids(job: &Job) -> Ids {
    Ids { internal: job.note.words[INTERNAL], ancestor: job.note.words[ANCESTOR] }
}

#[inline(always)]
pub(crate) fn event(job: &Job, kind: CallbackKind, operation: u32, external: u64) -> Event {
    Event { kind, operation, thread: job.thread, ids: ids(job), external }
}

/// Both are 0 at the enqueue, and for a job that the GPU did not time.
#[inline]
pub(crate) fn times(job: &Job) -> (u64, u64) {
    job.time.map_or((0, 0), |time| (time.start_ns, time.end_ns))
}

/// The contexts that wait for the job, each with its external id and its own word.
#[inline(always)]
pub(crate) fn listeners(job: &Job) -> impl Iterator<Item = (&'static Context, u64, u64)> {
    let rows = std::iter::once(&job.note.first_row).chain(&job.note.more).take(job.note.row_count);
    rows.filter_map(|&[id, external, kept]| {
        let context = context::find(id).ok().filter(|context| !context.is_closed());
        if context.is_none() {
            losses::count_dropped();
        }
        Some((context?, external, kept))
    })
}

/// Returns whether anybody waits for its completion.
#[inline(always)]
pub(crate) fn enqueue(job: &mut Job, submitter: Submitter) -> bool {
    match job.work {
        Work::Dispatch(_) => dispatch::enqueue(job, submitter),
        Work::Copy(work) => copy::enqueue(job, &work),
    }
}

#[cold]
pub(crate) fn abandoned(job: &Job) {
    correlation::release(&mut ThreadWriter, job.note.words[INTERNAL], Hold::from_word(job.note.words[HOLD]));
}

/// A batch of completions on its way out.
pub(crate) struct Batch {
    pub writer: SharedWriter,
    pub time: u64,
}

impl Batch {
    /// Has a completion's callback run. Returns whether that is still to come.
    #[inline]
    pub fn call<T: Copy>(&mut self, job: &Job, call: deferred::Call<T>) -> bool {
        #[repr(C)]
        struct Completed<T>(T, u64, Timing);
        let direct = call.context.completes_directly.load(Relaxed);
        if direct {
            let mut data = Completed(call.payload, job.time.map_or(0, |time| time.error_ns), job.timing);
            call.context.call(&call.event, call.phase, payload(&mut data), &mut user_data(call.kept));
        } else {
            deferred::call(&mut self.writer, self.time, call);
        }
        !direct
    }
}

/// This runs under the harvest's lock, so callbacks are left to a thread of their own.
pub(crate) fn completed(jobs: &mut dyn Iterator<Item = &Job>) {
    let mut batch = Batch { writer: SharedWriter::default(), time: time::now_ns() };
    for job in jobs {
        let has_callback = match &job.work {
            Work::Dispatch(work) => dispatch::complete(&mut batch, job, work),
            Work::Copy(work) => copy::complete(&mut batch, job, work),
        };
        let (internal, hold) = (job.note.words[INTERNAL], Hold::from_word(job.note.words[HOLD]));
        if has_callback {
            deferred::release(&mut batch.writer, batch.time, internal, hold);
        } else {
            correlation::release(&mut batch.writer, internal, hold);
        }
    }
}
