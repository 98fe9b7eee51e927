//! Finds the packets that have finished, times them and tells the listener, a batch at a time.
//!
//! One lock covers a whole pass, so a thread that has harvested knows that everything finished
//! before its call has been reported, by it or by another. No tool code runs under that lock, and
//! no launch takes it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use wavetap_clock::{Ledger, Span, Timeline};
use wavetap_preload::lock::{Guard, Lock};
use wavetap_preload::report;
use wavetap_preload::time::now_ns;

use crate::agents::Known;
use crate::events::Timing;
use crate::flight::{self, Boxed, Completion, Flight};
use crate::gpu_clock::{self, GpuClock};
use crate::mailbox::Mailbox;
use crate::queues::Queue;
use crate::runtime::{self, Agent};
use crate::session::{self, LOSSES};
use crate::signal::{Ticks, Use};
use crate::timer;
use crate::watch::Ending;

/// One queue's packets in flight, in queue order, or one agent's copies.
struct Lane {
    submitted: &'static Mailbox<Flight>,
    /// An index into the clocks.
    gpu: usize,
    flights: VecDeque<Boxed>,
    timeline: Timeline,
    /// One more than the highest index on the timeline.
    next_index: u64,
    /// Whether the last packet on the timeline may have waited for a signal.
    waited: bool,
}

struct Ended {
    flight: Boxed,
    ending: Ending,
    lane: usize,
    /// Its place in the batch before sorting.
    sequence: usize,
}

struct Harvest {
    gpus: Vec<GpuClock>,
    lanes: Vec<Lane>,
    errors: Ledger,
    /// The runtime may be shutting down, so none of its memory may be touched.
    paused: bool,
    /// Packets in the lanes whose completion we owe to a signal of the program's.
    forwards: usize,
    ever_ended: u64,
    ended: Vec<Ended>,
    passed_over: Vec<Boxed>,
}

thread_local!(static INSIDE: Cell<bool> = const { Cell::new(false) });

static HARVEST: Lock<Harvest> = Lock::new(
    Harvest {
        gpus: Vec::new(),
        lanes: Vec::new(),
        errors: Ledger::new(),
        paused: false,
        forwards: 0,
        ever_ended: 0,
        ended: Vec::new(),
        passed_over: Vec::new(),
    },
    &INSIDE,
);

/// `None` also while the runtime's memory may not be touched.
fn running() -> Option<Guard<'static, Harvest>> {
    session::is_attached().then(|| HARVEST.lock())?.filter(|harvest| !harvest.paused)
}

/// What a pass found.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Counts the packets that any pass has found ended.
    pub ever_ended: u64,
    pub in_flight: usize,
    pub forwards: usize,
}

/// Reports every dispatch that has finished by now. It does not wait for the GPU.
#[inline]
pub fn harvest() {
    if timer::is_awake() {
        pass();
    }
}

/// As [`harvest`], for a caller that may have learnt of a copy's end from another thread's signal.
pub fn harvest_for_flush() {
    crate::copy::await_submissions();
    harvest();
}

pub(crate) fn pass() -> Progress {
    running().map(|mut harvest| harvest.pass()).unwrap_or_default()
}

/// Keeps the fit of each busy GPU's clock current, so that a wait seldom has to, and takes the samples
/// that only a refit needs. A wait gets its turn after every few.
pub(crate) fn refresh_clocks() {
    const MOST_ROUNDS: usize = 8;
    for _ in 0..MOST_ROUNDS {
        let Some(mut harvest) = running() else { return };
        let Harvest { gpus, lanes, .. } = &mut *harvest;
        let mut wants_more = false;
        for (index, gpu) in gpus.iter_mut().enumerate() {
            let busy = || lanes.iter().any(|lane| lane.gpu == index && !lane.flights.is_empty());
            if gpu.sampler.is_behind() || gpu.sampler.is_owed() || busy() {
                wants_more |= gpu.refresh_at_leisure();
            }
        }
        if !wants_more {
            return;
        }
    }
}

/// How far the times of the job that was reported to end at `end_ns` may be from the truth.
pub fn timestamp_error_ns(end_ns: u64) -> Option<u64> {
    HARVEST.lock()?.errors.error_ns(end_ns)
}

/// Harvests for as long as running dispatches keep finishing, but never for long.
pub fn drain() {
    const PATIENCE: Duration = Duration::from_millis(100);
    const LIMIT: Duration = Duration::from_secs(1);
    let started = Instant::now();
    let (mut last_end, mut ever_ended) = (started, 0);
    loop {
        let progress = pass();
        if progress.ever_ended != ever_ended {
            (last_end, ever_ended) = (Instant::now(), progress.ever_ended);
        }
        let waiting = running().is_some_and(|mut harvest| harvest.flights().any(|flight| flight.traced));
        if !waiting || last_end.elapsed() > PATIENCE || started.elapsed() > LIMIT {
            return;
        }
        std::thread::sleep(Duration::from_micros(200));
    }
}

/// Counts every dispatch that is still running as unfinished. None will be reported later.
pub fn write_off() {
    if !session::is_attached() {
        return;
    }
    let Some(mut harvest) = HARVEST.lock() else {
        LOSSES.unfinished_dispatches.fetch_add(1, Relaxed);
        return report!(
            "a signal handler ends the program in the middle of a harvest, so its last kernels are missing"
        );
    };
    if !harvest.paused {
        harvest.pass();
        harvest.gpus.iter_mut().for_each(GpuClock::close);
    }
    harvest.flights().for_each(abandon);
}

fn abandon(flight: &mut Boxed) {
    if std::mem::take(&mut flight.traced) {
        LOSSES.unfinished_dispatches.fetch_add(1, Relaxed);
        session::listener().inspect(|listener| listener.abandoned(&flight.job));
    }
}

pub(crate) fn add_agent(known: &'static Known) {
    let Some(mut harvest) = HARVEST.lock() else { return };
    let gpu = harvest.gpus.len();
    harvest.gpus.push(GpuClock::new(known));
    harvest.lanes.push(Lane::new(&known.copies, gpu));
    // An early sample gives the fit a long base for the rate, which not every runtime states.
    harvest.gpus[gpu].refresh(None);
}

/// Returns the listener's id of the queue's GPU, or `None` if the agent is no GPU.
pub(crate) fn add_queue(queue: &'static Queue, agent: Agent) -> Option<u64> {
    let mut harvest = HARVEST.lock()?;
    let gpu = harvest.gpus.iter().position(|gpu| gpu.known.agent == agent && gpu.known.is_gpu)?;
    harvest.lanes.push(Lane::new(&queue.submitted, gpu));
    harvest.gpus[gpu].refresh(None);
    Some(harvest.gpus[gpu].known.id)
}

/// The queue has been destroyed. What had not finished by then never will.
pub(crate) fn remove_queue(queue: &'static Queue) {
    let Some(mut harvest) = HARVEST.lock() else { return };
    let Some(lane) = harvest.lanes.iter().position(|lane| std::ptr::eq(lane.submitted, &*queue.submitted))
    else {
        return;
    };
    if !harvest.paused {
        harvest.pass();
    }
    harvest.give_up(lane);
    harvest.lanes.remove(lane);
}

/// Runs `body` while no pass is reading the program's signals.
pub(crate) fn between_passes(body: impl FnOnce()) {
    let _harvest = HARVEST.lock();
    body();
}

pub(crate) fn set_paused(paused: bool) {
    if let Some(mut harvest) = HARVEST.lock() {
        harvest.paused = paused;
    }
}

/// The runtime has shut down, while we were paused.
pub(crate) fn forget_all() {
    let Some(mut harvest) = HARVEST.lock() else { return };
    (0..harvest.lanes.len()).for_each(|lane| harvest.give_up(lane));
    harvest.lanes.clear();
    harvest.gpus.clear();
    gpu_clock::close_driver();
}

impl Lane {
    fn new(submitted: &'static Mailbox<Flight>, gpu: usize) -> Self {
        Self {
            submitted,
            gpu,
            flights: VecDeque::new(),
            timeline: Timeline::default(),
            next_index: 0,
            waited: false,
        }
    }
}

impl Harvest {
    fn flights(&mut self) -> impl Iterator<Item = &mut Boxed> {
        self.lanes.iter_mut().flat_map(|lane| &mut lane.flights)
    }

    fn pass(&mut self) -> Progress {
        for lane in 0..self.lanes.len() {
            self.take_in(lane);
            self.scan(lane);
        }
        if !self.ended.is_empty() {
            self.ever_ended += self.ended.len() as u64;
            self.time_batch();
            self.report_batch();
        }
        Progress {
            ever_ended: self.ever_ended,
            in_flight: self.lanes.iter().map(|lane| lane.flights.len()).sum(),
            forwards: self.forwards,
        }
    }

    fn take_in(&mut self, lane: usize) {
        let Lane { submitted, flights, gpu, .. } = &mut self.lanes[lane];
        self.passed_over.extend(submitted.take_all());
        if let Some(latest) = self.passed_over.first().filter(|flight| flight.traced) {
            self.gpus[*gpu].sampler.note_work(latest.job.enqueue_ns);
        }
        while let Some(flight) = self.passed_over.pop() {
            self.forwards += usize::from(matches!(flight.completion, Completion::Substituted { .. }));
            // Threads that share a queue ring out of order, but not by much.
            let later = flights.iter().rev().take_while(|other| other.index > flight.index).count();
            flights.insert(flights.len() - later, flight);
        }
    }

    fn scan(&mut self, lane: usize) {
        let Self { lanes, ended, passed_over, .. } = self;
        let flights = &mut lanes[lane].flights;
        let mut end = |flight, ending| ended.push(Ended { flight, ending, lane, sequence: ended.len() });
        // An ordered packet cannot have started while an earlier one runs, and packets start in
        // order. Only our own signals are trusted that far: the program can hide the end of its own.
        let mut blocked = false;
        while let Some(flight) = flights.pop_front() {
            if blocked && flight.ordered {
                flights.push_front(flight);
                break;
            }
            let Some(ending) = flight.poll() else {
                blocked |= !matches!(flight.completion, Completion::Own { .. });
                passed_over.push(flight);
                continue;
            };
            if flight.ordered && !passed_over.is_empty() {
                // Those must have finished since we looked, and go first.
                for earlier in std::mem::take(passed_over) {
                    match earlier.poll() {
                        Some(ending) => end(earlier, ending),
                        None => passed_over.push(earlier),
                    }
                }
            }
            end(flight, ending);
        }
        passed_over.drain(..).rev().for_each(|flight| flights.push_front(flight));
    }

    fn time_batch(&mut self) {
        let Self { gpus, lanes, ended, errors, .. } = self;
        let seen_ns = now_ns();
        let span = |ended: &Ended| match ended.ending {
            Ending::Finished(Ticks { start, end }) if ended.flight.traced => Some(Span {
                enqueue_ns: ended.flight.job.enqueue_ns,
                start_tick: start,
                end_tick: end,
                seen_ns,
            }),
            _ => None,
        };
        // All evidence goes into a fit before it places anything, so that one batch has one fit.
        for batch in ended.chunk_by(|a, b| a.lane == b.lane) {
            let clock = &mut gpus[lanes[batch[0].lane].gpu];
            let mut last_tick = None;
            for span in batch.iter().filter_map(span) {
                // Which GPU timed a copy is only inferred, so it is no evidence against a fit.
                if batch[0].flight.of == Use::Packet {
                    clock.clock.observe(&span);
                }
                last_tick = Some(span.end_tick).filter(|&tick| tick != 0).or(last_tick);
            }
            clock.sampler.note_work(seen_ns);
            clock.refresh(last_tick);
        }
        let mut rest = &mut ended[..];
        while let Some(ended) = rest.split_off_first_mut() {
            let Some(span) = span(ended) else { continue };
            let lane = &mut lanes[ended.lane];
            // Nothing can wait for a signal of ours, and what waits for a later packet waits for the next too.
            let next = rest.first().filter(|next| next.lane == ended.lane).map(|next| &next.flight);
            let is_screened =
                |next: &Boxed| next.index == ended.flight.index + 1 && next.ordered && next.traced;
            let may_be_awaited = ended.flight.of != Use::Packet
                || !matches!(ended.flight.completion, Completion::Lent)
                || !next.or(lane.flights.front()).is_some_and(is_screened);
            // A packet whose end was hidden from us for a while must not be pushed behind later ones.
            let in_order = ended.flight.index + 1 >= lane.next_index;
            let follows_other_packets =
                ended.flight.of != Use::Packet || ended.flight.index != lane.next_index;
            lane.waited = follows_other_packets
                || ended.flight.has_dependency
                || (lane.waited && !ended.flight.ordered);
            lane.next_index = lane.next_index.max(ended.flight.index + 1);
            let time =
                gpus[lane.gpu].clock.place(&span, &mut lane.timeline, ended.flight.ordered && in_order);
            if time.is_none() {
                LOSSES.untimed_dispatches.fetch_add(1, Relaxed);
            }
            let Span { start_tick, end_tick, .. } = span;
            let (job, counter) = (&mut ended.flight.job, gpus[lane.gpu].known.id);
            job.time = time;
            job.timing = Timing {
                start_tick,
                end_tick,
                seen_ns,
                counter,
                may_have_waited: lane.waited,
                may_be_awaited,
            };
        }
        errors.enter(
            ended.iter().filter(|ended| span(ended).is_some()).filter_map(|ended| ended.flight.job.time),
        );
        ended.sort_unstable_by_key(|ended| {
            (ended.flight.job.time.map_or(seen_ns, |time| time.end_ns), ended.sequence)
        });
    }

    fn report_batch(&mut self) {
        let finished =
            self.ended.iter().filter(|ended| ended.flight.traced && ended.ending != Ending::Unknown);
        if let Some(listener) = session::listener() {
            listener.completed(&mut finished.map(|ended| &ended.flight.job));
        }
        // The program hears of a substituted packet only now, after its record has been made.
        for Ended { mut flight, ending, .. } in self.ended.drain(..) {
            if ending == Ending::Unknown {
                abandon(&mut flight);
            }
            if let Completion::Substituted { signal, watch, incarnation } = flight.completion {
                self.forwards -= 1;
                if watch.forward(signal, flight.of, incarnation, ending) {
                    runtime::complete_signal(signal);
                }
            }
            flight::give_back(flight);
        }
    }

    fn give_up(&mut self, lane: usize) {
        self.take_in(lane);
        for (sequence, flight) in self.lanes[lane].flights.drain(..).enumerate() {
            flight.give_up();
            self.ended.push(Ended { flight, ending: Ending::Unknown, lane, sequence });
        }
        self.report_batch();
    }
}
