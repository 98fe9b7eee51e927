//! The lane trace: each instruction of a function, as one lane sees it.

mod code;
mod listing;
mod output;
mod step;
mod symbol;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use wavetap_debug::gfx90a::BREAKPOINT;
use wavetap_debug::{CodeObjectId, DisplacedStepId, QueueId, Register, StopReasons, WaveId};

use crate::code::Image;
use crate::error::{Error, Result};
use crate::host::Task;
use crate::session::{self, Ending, Gpu, Observer, Supervisor};
use crate::{WaveName, wave};
use code::Code;
use listing::Listing;
use output::{Output, Run};
use step::Step;
use symbol::Fit;
pub use symbol::Symbol;

/// The longest that a line waits for more of its wave, so that the trace of a hang can be read.
const LONGEST_DELAY: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Request {
    pub symbol: Symbol,
    /// Below 64.
    pub lane: u8,
    pub file: PathBuf,
    /// Byte offsets in the function.
    pub offsets: RangeInclusive<u64>,
    pub waves: Selection,
}

/// Which waves are traced. `None` stands for any.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    pub dispatch: Option<u64>,
    pub group: Option<[u32; 3]>,
    pub place: Option<u32>,
}

impl Selection {
    fn admits(&self, name: &WaveName) -> bool {
        self.dispatch.is_none_or(|it| it == name.dispatch)
            && self.group.is_none_or(|it| it == name.group())
            && self.place.is_none_or(|it| it == name.place)
    }
}

/// What came of a trace.
#[derive(Debug, Default)]
pub struct Tally {
    /// Says so if no function fitted the symbol.
    pub not_found: Option<String>,
    /// The labels of those that did.
    pub functions: BTreeSet<String>,
    /// Whether any of them has an instruction within the offsets.
    pub has_instructions: bool,
    /// Whether a selected wave came to one.
    pub has_waves: bool,
    /// The first wave that came to one and was not selected.
    pub passed_over: Option<WaveName>,
    pub lines: u64,
}

/// Runs `command` to its end, and writes the trace.
pub fn trace(
    request: &Request,
    command: &mut Command,
    supervisor: &mut dyn Supervisor,
) -> Result<(Ending, Tally)> {
    let mut tracer = Tracer {
        request,
        output: Output::new(&request.file),
        fit: None,
        code: BTreeMap::new(),
        walkers: BTreeMap::new(),
        queues: Vec::new(),
        written_at: Instant::now(),
        tally: Tally::default(),
    };
    let mut ending = session::run(command, &mut tracer, supervisor)?;
    ending.trouble = ending.trouble.or(tracer.output.check().err());
    tracer.tally.not_found = tracer.fit.is_none().then(|| request.symbol.not_found());
    Ok((ending, tracer.tally))
}

/// A wave that is being stepped: through traced code, or only past a breakpoint.
struct Walker {
    process: Task,
    /// `None` if it is not selected.
    run: Option<Run>,
    step: Option<Step>,
    displaced: Option<DisplacedStepId>,
}

struct Tracer<'r> {
    request: &'r Request,
    output: Output,
    /// The best so far.
    fit: Option<Fit>,
    code: BTreeMap<Task, Code>,
    walkers: BTreeMap<WaveId, Walker>,
    queues: Vec<QueueId>,
    written_at: Instant,
    tally: Tally,
}

impl Tracer<'_> {
    fn load(&mut self, process: Task, gpu: &mut Gpu, object: CodeObjectId) -> Result<()> {
        let image = match Image::read(process.0, gpu.code_object(object)?) {
            Ok(image) => image,
            Err(message) => {
                gpu.host_mut().warnings.push(message);
                return Ok(());
            }
        };
        let fits: Vec<_> =
            image.functions.iter().map(|it| self.request.symbol.fit(it, image.load_address)).collect();
        let Some(best) = fits.iter().copied().max().flatten().filter(|&best| Some(best) >= self.fit) else {
            return Ok(());
        };
        if self.fit.replace(best).is_some_and(|before| before < best) {
            self.start_over(gpu);
        }
        // All are read before any gets a breakpoint, as two symbols may name the same code.
        let (lines, mut listings) = (image.lines(), Vec::new());
        for (function, _) in image.functions.iter().zip(fits).filter(|(_, fit)| *fit == Some(best)) {
            let (start, mut code) =
                (image.load_address.wrapping_add(function.address), vec![0; function.size as usize]);
            let count = gpu.read_memory(start, &mut code)?;
            let source = |offset| lines.at(function.address + offset);
            listings
                .push((start, Listing::new(function.label(), &code[..count], &self.request.offsets, source)));
            self.tally.functions.insert(function.label().into());
        }
        for (start, listing) in listings {
            self.tally.has_instructions |= !listing.sites.is_empty();
            self.code.entry(process).or_default().add(gpu, object, start, listing)?;
        }
        Ok(())
    }

    /// A function has come whose name is equal, so those that only matched were not meant.
    fn start_over(&mut self, gpu: &mut Gpu) {
        self.code.values_mut().for_each(Code::mute);
        self.walkers.values_mut().for_each(|walker| (walker.run, walker.step) = (None, None));
        self.queues.clear();
        let matched = Vec::from_iter(std::mem::take(&mut self.tally).functions).join(", ");
        if !self.output.start_over() {
            gpu.host_mut().warnings.push(format!("the trace begins with {matched}, which matched first"));
        }
    }

    /// A wave has come to a breakpoint.
    fn enlist(&mut self, process: Task, gpu: &Gpu, wave: WaveId, is_traced: bool) -> Result<Walker> {
        let (queue, name) = (gpu.wave(wave)?.queue, WaveName::of(gpu, wave).filter(|_| is_traced));
        let run = name.filter(|name| self.request.waves.admits(name)).map(|name| {
            if !self.queues.contains(&queue) {
                self.queues.push(queue);
            }
            Run::new(wave, self.queues.iter().take_while(|&&known| known != queue).count() + 1, name)
        });
        self.tally.has_waves |= run.is_some();
        if run.is_none() {
            self.tally.passed_over = self.tally.passed_over.or(name);
        }
        Ok(Walker { process, run, step: None, displaced: None })
    }

    /// Finishes the wave's last step and starts its next. Returns whether there is one.
    fn advance(
        &mut self,
        gpu: &mut Gpu,
        wave: WaveId,
        walker: &mut Walker,
        reasons: StopReasons,
    ) -> Result<bool> {
        if let Some(displaced) = walker.displaced.take() {
            gpu.complete_displaced_step(wave, displaced)?;
        }
        let exceptions = wave::exceptions(reasons);
        if let (Some(mut step), Some(run)) = (walker.step.take(), &mut walker.run) {
            // An instruction that faults has no results.
            if exceptions.is_empty() {
                step.read_results(gpu, wave)?;
            }
            step.log(run);
            self.tally.lines += 1;
        }
        if !exceptions.is_empty() {
            walker.run.iter_mut().for_each(|run| run.comment("fault", wave::describe(exceptions)));
            gpu.resume_with(wave, false, exceptions)?;
            return Ok(false);
        }
        let (code, pc) = (self.code.entry(walker.process).or_default(), gpu.register(wave, Register::Pc)?);
        let (site, breakpoint) = (code.site(pc).filter(|_| walker.run.is_some()), code.breakpoint(pc));
        if site.is_none() && breakpoint.is_none() {
            gpu.resume(wave)?;
            return Ok(false);
        }
        if let Some(site) = site {
            walker.step = Step::begin(gpu, wave, site, self.request.lane)?;
        }
        if let Some(breakpoint) = breakpoint {
            walker.displaced = Some(gpu.start_displaced_step(wave, breakpoint.replaced)?);
        }
        gpu.step(wave)?;
        Ok(true)
    }
}

impl Observer for Tracer<'_> {
    const SETS_BREAKPOINTS: bool = true;

    fn begin(&mut self) -> Result<()> {
        self.output.create()
    }

    fn code_changed(&mut self, process: Task, gpu: &mut Gpu) -> Result<()> {
        let new = self.code.entry(process).or_default().update(gpu)?;
        new.into_iter().try_for_each(|object| self.load(process, gpu, object))
    }

    fn wave_stopped(&mut self, process: Task, gpu: &mut Gpu, wave: WaveId) -> Result<(), Error> {
        let mut reasons = gpu.stop_reasons(wave)?;
        let mut walker = match self.walkers.remove(&wave) {
            Some(walker) => walker,
            None => {
                let hit = gpu.register(wave, Register::Pc)?.wrapping_sub(BREAKPOINT.len() as u64);
                let code = self.code.entry(process).or_default();
                let is_ours = reasons.contains(StopReasons::BREAKPOINT) && code.had_breakpoint(hit);
                let is_traced = is_ours && code.site(hit).is_some();
                if is_ours {
                    reasons.remove(StopReasons::BREAKPOINT);
                    gpu.set_register(wave, Register::Pc, hit)?;
                }
                self.enlist(process, gpu, wave, is_traced)?
            }
        };
        let goes_on = self.advance(gpu, wave, &mut walker, reasons);
        let is_stepping = matches!(goes_on, Ok(true));
        if let Some(run) = walker.run.as_mut().filter(|run| !is_stepping || run.is_long()) {
            self.output.write(run);
        }
        self.walkers.extend(is_stepping.then_some((wave, walker)));
        goes_on.map(drop)
    }

    fn wave_ended(&mut self, wave: WaveId) -> Result<()> {
        if let Some(Walker { run: Some(mut run), step, .. }) = self.walkers.remove(&wave) {
            // Otherwise its queue was destroyed under it.
            if let Some(step) = step.filter(Step::ends_the_wave) {
                step.log(&mut run);
                self.tally.lines += 1;
            }
            self.output.write(&mut run);
        }
        Ok(())
    }

    fn withdraw(&mut self, process: Task, gpu: &mut Gpu) -> Result<()> {
        self.code.entry(process).or_default().withdraw(gpu)
    }

    fn forget(&mut self, process: Task) {
        self.code.remove(&process);
        for walker in self.walkers.values_mut().filter(|walker| walker.process == process) {
            walker.run.iter_mut().for_each(|run| self.output.write(run));
        }
        self.walkers.retain(|_, walker| walker.process != process);
    }

    fn idle(&mut self) -> Result<Option<Duration>> {
        if self.walkers.is_empty() || self.written_at.elapsed() >= LONGEST_DELAY {
            self.walkers.values_mut().filter_map(|it| it.run.as_mut()).for_each(|run| self.output.write(run));
            self.written_at = Instant::now();
        }
        self.output.check()?;
        Ok((!self.walkers.is_empty()).then_some(LONGEST_DELAY))
    }
}
