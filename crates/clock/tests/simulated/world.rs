//! A simulated GPU with a known truth, and a harvester that drives a [`Clock`] as a tracer does.

use std::f64::consts::TAU;
use std::ops::{Range, RangeInclusive};

use wavetap_clock::{
    Clock, Counter, Estimate, Hindsight, Interval, Sample, Sampler, Sequence, Span, Ties, Timeline,
};

pub const US: u64 = 1_000;
pub const MS: u64 = 1_000_000;
pub const SECOND: u64 = 1_000_000_000;
pub const HOUR: u64 = 3_600 * SECOND;
/// The host's clock at time 0: far more than an `f64` holds exactly.
pub const BOOT_NS: u64 = 1 << 57;

#[derive(Clone, Debug)]
pub struct Device {
    pub hz: u64,
    pub first_tick: u64,
    pub drift_ppm: f64,
    /// The drift changes its sign at this time.
    pub flip_ns: u64,
    /// The amplitude of a further drift, which swings once a minute.
    pub wander_ppm: f64,
    /// When the counter jumps, and by how many nanoseconds' worth.
    pub steps: Vec<(u64, i64)>,
    /// When the counter stands still.
    pub halt: Range<u64>,
    pub sample_ns: RangeInclusive<u64>,
    /// One sample in so many is preempted for milliseconds.
    pub preempt_one_in: u64,
}

impl Device {
    pub fn tick(&self, time: u64) -> u64 {
        let time = time - (time.clamp(self.halt.start, self.halt.end) - self.halt.start);
        let before_flip = time.min(self.flip_ns) as f64;
        let drift = self.drift_ppm * 1e-6 * (2.0 * before_flip - time as f64);
        let wander = self.wander_ppm * 1e-6 * 60e9 / TAU * (time as f64 * TAU / 60e9).sin();
        let steps: i64 = self.steps.iter().filter(|step| step.0 <= time).map(|step| step.1).sum();
        let elapsed = i128::from(time) + (drift + wander) as i128 + i128::from(steps);
        (i128::from(self.first_tick) + (elapsed * i128::from(self.hz)).div_euclid(SECOND.into())) as u64
    }

    pub fn tick_ns(&self) -> u64 {
        SECOND.div_ceil(self.hz)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    pub enqueue: u64,
    pub start: u64,
    pub end: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub kernel: Kernel,
    pub span: Span,
    pub placed: Interval,
}

impl Outcome {
    pub fn error(&self) -> u64 {
        let start = self.placed.start_ns.abs_diff(BOOT_NS + self.kernel.start);
        start.max(self.placed.end_ns.abs_diff(BOOT_NS + self.kernel.end))
    }

    pub fn length(&self) -> u64 {
        self.kernel.end - self.kernel.start
    }

    pub fn length_error(&self) -> u64 {
        (self.placed.end_ns - self.placed.start_ns).abs_diff(self.length())
    }
}

/// SplitMix64.
pub fn pick(random: &mut u64, range: RangeInclusive<u64>) -> u64 {
    *random = random.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*random ^ (*random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    range.start() + (mixed ^ (mixed >> 31)) % (range.end() - range.start() + 1)
}

struct Reader<'a> {
    device: &'a Device,
    now: &'a mut u64,
    random: &'a mut u64,
    narrowest_ns: &'a mut u64,
}

impl Counter for Reader<'_> {
    fn now_ns(&mut self) -> u64 {
        BOOT_NS + *self.now
    }

    fn sample(&mut self) -> Option<Sample> {
        let preempted = pick(self.random, 1..=self.device.preempt_one_in) == 1;
        let duration =
            pick(self.random, if preempted { 100 * US..=3 * MS } else { self.device.sample_ns.clone() });
        let (before_ns, tick) =
            (self.now_ns(), self.device.tick(*self.now + pick(self.random, 0..=duration)));
        *self.now += duration;
        *self.narrowest_ns = duration.min(*self.narrowest_ns);
        Some(Sample { before_ns, tick, after_ns: before_ns + duration })
    }
}

pub struct World {
    pub device: Device,
    pub clock: Clock,
    pub timeline: Timeline,
    pub now: u64,
    pub rounds: u64,
    pub narrowest_ns: u64,
    /// The samples that a capture would hold.
    pub kept: Vec<Sample>,
    pub takes_samples: bool,
    pub ordered: bool,
    /// The device reports each start this many ticks early.
    pub early_ticks: u64,
    sampler: Sampler,
    nominal_hz: Option<u64>,
    random: u64,
}

impl World {
    pub fn new(device: Device, nominal_hz: Option<u64>, seed: u64) -> Self {
        Self {
            device,
            clock: Clock::new(nominal_hz),
            timeline: Timeline::default(),
            now: 0,
            rounds: 0,
            narrowest_ns: u64::MAX,
            kept: Vec::new(),
            sampler: Sampler::default(),
            nominal_hz,
            takes_samples: true,
            ordered: true,
            early_ticks: 0,
            random: seed,
        }
    }

    /// The tracer meets the GPU a little before its first kernel.
    pub fn introduced(mut self) -> Self {
        self.sample_if_wanted();
        self.now += self.pick(MS..=200 * MS);
        self
    }

    pub fn pick(&mut self, range: RangeInclusive<u64>) -> u64 {
        pick(&mut self.random, range)
    }

    pub fn sample_if_wanted(&mut self) {
        self.round(false);
    }

    fn round(&mut self, at_leisure: bool) {
        let Self { device, now, random, sampler, .. } = self;
        let mut counter = Reader { device, now, random, narrowest_ns: &mut self.narrowest_ns };
        let began = *counter.now;
        if self.takes_samples {
            sampler.round(&mut self.clock, &mut counter, at_leisure);
        }
        self.rounds += u64::from(self.now > began);
        self.kept.extend(self.sampler.kept());
    }

    /// What the tracer's own thread does for the clock.
    fn tick(&mut self) {
        self.round(true);
        while self.takes_samples && self.sampler.is_owed() {
            self.round(true);
        }
    }

    /// The tracer's thread outlives the work, to take a sample after it.
    pub fn idle(&mut self, time: u64) {
        let until = self.now + time;
        let mut wait =
            if self.sampler.is_owed() { self.pick(20 * US..=200 * US) } else { self.pick(0..=4 * MS) };
        while self.takes_samples
            && (self.sampler.is_behind() || self.sampler.is_owed())
            && self.now + wait < until
        {
            self.now += std::mem::replace(&mut wait, 4 * MS);
            self.tick();
        }
        self.now = self.now.max(until);
    }

    /// The same outcomes as an export would give them.
    pub fn refit(&self, outcomes: &[Outcome]) -> Vec<Outcome> {
        let mut hindsight = Hindsight::new(self.nominal_hz);
        self.kept.iter().for_each(|&sample| hindsight.add(sample));
        let fit = hindsight.finish();
        let (mut sequence, mut refitted) = (Sequence::default(), Vec::new());
        for outcome @ Outcome { span, placed: live, .. } in outcomes {
            let mut estimate = fit.estimate(span, Some(*live)).unwrap_or(Estimate::unchanged(span, *live));
            let ties = Ties { queue: Some((1, [live.start_ns, live.end_ns])), ..Ties::default() };
            sequence.admit(&mut estimate, ties);
            let placed = sequence.place(&estimate, ties);
            assert!(
                [span.enqueue_ns, placed.start_ns, placed.end_ns, span.seen_ns].is_sorted(),
                "{outcome:?}"
            );
            refitted.push(Outcome { placed, ..*outcome });
        }
        refitted
    }

    /// Kernels that are enqueued together and run one after another.
    pub fn train(
        &mut self,
        count: u64,
        lengths: RangeInclusive<u64>,
        gaps: RangeInclusive<u64>,
    ) -> Vec<Kernel> {
        let mut free = self.now + self.pick(US..=30 * US);
        let kernels = (0..count).map(|index| {
            let start = free + self.pick(gaps.clone());
            free = start + self.pick(lengths.clone());
            Kernel { enqueue: self.now + 50 * index, start, end: free }
        });
        kernels.collect()
    }

    pub fn span(&self, kernel: Kernel) -> Span {
        Span {
            enqueue_ns: BOOT_NS + kernel.enqueue,
            start_tick: self.device.tick(kernel.start) - self.early_ticks,
            end_tick: self.device.tick(kernel.end),
            seen_ns: BOOT_NS + self.now,
        }
    }

    /// Harvests `kernels`, which are sorted by their ends, on a timer that starts at 1 ms, and in a last wait.
    pub fn run(&mut self, mut kernels: &[Kernel]) -> Vec<Outcome> {
        let (mut outcomes, mut longest_wait) = (Vec::new(), MS);
        self.sampler.note_work(BOOT_NS + self.now);
        while let Some(last) = kernels.last() {
            let synchronised = last.end + self.pick(US..=20 * US);
            self.now = (self.now + self.pick(MS..=longest_wait)).min(synchronised.max(self.now));
            longest_wait = (2 * longest_wait).min(8 * MS);
            let (batch, rest) = kernels.split_at(kernels.partition_point(|kernel| kernel.end <= self.now));
            outcomes.extend(self.harvest(batch));
            kernels = rest;
            if !kernels.is_empty() {
                self.tick();
            }
        }
        outcomes
    }

    /// Places one batch, and checks what holds whatever the clock does.
    fn harvest(&mut self, batch: &[Kernel]) -> Vec<Outcome> {
        let spans: Vec<_> = batch.iter().map(|&kernel| self.span(kernel)).collect();
        spans.iter().for_each(|span| self.clock.observe(span));
        if !spans.is_empty() {
            self.sampler.note_work(BOOT_NS + self.now);
        }
        self.sample_if_wanted();
        let outcomes = batch.iter().zip(spans).filter_map(|(&kernel, span)| {
            let placed = self.clock.place(&span, &mut self.timeline, self.ordered);
            assert_eq!(placed.is_none(), span.end_tick < span.start_tick, "{kernel:?} {span:?}");
            let outcome = Outcome { kernel, span, placed: placed? };
            let times = [span.enqueue_ns, outcome.placed.start_ns, outcome.placed.end_ns, span.seen_ns];
            assert!(times.is_sorted(), "{outcome:?}");
            Some(outcome)
        });
        outcomes.collect()
    }

    /// Bursts of kernels, with idle times of any magnitude up to `longest_idle`.
    pub fn bursts(&mut self, count: u32, longest_idle: u64) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for _ in 0..count {
            let (kernels, longest) = (1 << self.pick(0..=7), US << self.pick(0..=11));
            let train = self.train(kernels, 500..=longest, 0..=3 * US);
            outcomes.extend(self.run(&train));
            let idle = longest_idle >> self.pick(0..=30);
            let idle = self.pick(0..=idle);
            self.idle(idle);
        }
        outcomes
    }
}
