//! One process of a capture. Opening it reads its whole file once, and keeps no event.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::build::End;
use super::events::{Events, end_may_be_overwritten};
use super::file::{Cursor, Faults, Index};
use super::hash::Map;
use super::pairing::{LateEnds, MOST_OUTLASTING, Pairing, Reading};
use super::refit::Fits;
use super::tables::Tables;
use crate::layout::{DEFINITIONS, EXITED, LATEST_NS, SIGNALLED, VERSION, Word};
use crate::model::*;
use crate::selection::LeftOut;
use crate::settings::Traced;
use crate::{Damage, Error, folder, sys};

#[derive(Debug)]
pub struct Process {
    pub identity: Identity,
    pub ending: Ending,
    /// Known for the process that `wavetap run` started itself.
    pub status: Option<Status>,
    /// The last moment that it is known to have reached. What was in flight lasted at least until then.
    pub end_ns: u64,
    pub counts: Counts,
    pub losses: Losses,
    /// The `errno` that stopped its file from growing. Events that seem in flight may have ended since.
    pub stop_cause: Option<i32>,
    /// The flight recorder has kept every event that began after this.
    pub horizon_ns: Option<u64>,
    pub left_out: LeftOut,
    /// The kinds of events that were asked for. Having none of another kind says nothing of the program.
    pub traced: Traced,
    pub damage: Vec<Damage>,
    pub path: PathBuf,
    /// A copy to read in the place of a file that keeps changing.
    frozen: Option<File>,
    index: Index,
    tables: Tables,
    late: LateEnds,
    fits: Fits,
}

/// The first reading of a file.
#[derive(Default)]
struct Survey {
    tables: Tables,
    late: LateEnds,
    /// Events that left the window without an end.
    outlasting: Map<u64, Event>,
    counts: Counts,
    end_ns: u64,
}

impl Reading for Survey {
    fn tables(&self) -> &Tables {
        &self.tables
    }

    #[inline]
    fn require(&mut self, cursor: &Cursor<'_>) {
        self.tables.require(&cursor.raw, &cursor.text, cursor.thread);
    }

    fn ended_late(&mut self, number: u64, end: End) -> bool {
        let Some(mut event) = self.outlasting.remove(&number) else { return false };
        end.apply(&mut event, &self.tables);
        self.late.push((number, end));
        if !end.withdraws(&event) {
            self.count(&event);
        }
        true
    }
}

impl Survey {
    #[inline]
    fn count(&mut self, event: &Event) {
        self.end_ns = self.end_ns.max(event.end_ns().unwrap_or_else(|| event.start_ns()));
        let (counts, unfinished) = (&mut self.counts, u64::from(event.in_flight()));
        match event {
            Event::Call(_) => {
                counts.calls += 1;
                counts.unfinished_calls += unfinished;
            }
            Event::Dispatch(dispatch) => {
                counts.dispatches += 1;
                counts.unfinished_dispatches += unfinished;
                counts.untimed_dispatches += u64::from(dispatch.outcome == Outcome::Untimed);
            }
            Event::Copy(copy) => {
                counts.copies += 1;
                counts.unfinished_copies += unfinished;
                counts.untimed_copies += u64::from(copy.outcome == Outcome::Untimed);
            }
            Event::Marker(_) => counts.markers += 1,
            Event::Allocation(_) => counts.allocations += 1,
            Event::Scratch(_) => counts.scratch += 1,
        }
    }

    /// Reads every event, and gives how many had to be left out for the flight recorder.
    fn read(&mut self, pairing: &mut Pairing<'_>, horizon_ns: u64) -> u64 {
        let mut overwritten = 0;
        let mut settle = |survey: &mut Self, event: &Event| {
            if end_may_be_overwritten(event, horizon_ns) { overwritten += 1 } else { survey.count(event) }
        };
        while let Some((number, event)) = pairing.next(self) {
            if event.in_flight() && self.outlasting.len() < MOST_OUTLASTING {
                self.outlasting.insert(number, *event);
            } else {
                settle(self, event);
            }
        }
        std::mem::take(&mut self.outlasting).values().for_each(|event| settle(self, event));
        self.late.sort_unstable_by_key(|late| late.0);
        overwritten
    }
}

/// A driver may keep a process's memory, and so its hold on its file, for a moment after its death.
fn may_be_alive(identity: &Identity) -> bool {
    let status = || std::fs::read(format!("/proc/{}/status", identity.pid));
    let is_zombie = |status: Vec<u8>| String::from_utf8_lossy(&status).contains("\nState:\tZ");
    if identity.host != sys::host_name() {
        return true;
    }
    let same_boot = identity.boot_id.zip(folder::boot_id()).is_none_or(|(then, now)| then == now);
    // Another boot id under this name is another machine's, whose pids mean nothing here.
    !same_boot || sys::process_exists(identity.pid) && !status().is_ok_and(is_zombie)
}

impl Process {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(Error::io(path))?;
        let running = sys::is_held(&file);
        let mut faults = Faults::new(path);
        let mut index = Index::read(&file, &mut faults).map_err(Error::io(path))?;
        if index.header(Word::Version) > VERSION {
            return Err(Error::Newer { path: path.to_owned(), version: index.header(Word::Version) });
        }

        if running {
            index.end_at_open_chunks();
        }
        let frozen = (running && index.header(Word::LastBytes) != 0).then(|| index.freeze(&file));
        let frozen = frozen.transpose().map_err(Error::io(path))?;
        let file = frozen.as_ref().map_or(Ok(file), File::try_clone).map_err(Error::io(path))?;

        let mut survey = Survey::default();
        survey.tables.identity.pid = index.header(Word::Pid) as u32;
        let mut definitions = Cursor::new(index.lanes.get(&DEFINITIONS).map_or(&[], Vec::as_slice));
        while definitions.advance(&file, &mut faults) {
            if let Err(fault) = survey.tables.define(&definitions.raw, &definitions.text) {
                faults.add(definitions.offset(), fault);
            }
        }
        let fits = Fits::read(&file, &index, &survey.tables, &mut faults);
        let mut pairing = Pairing::new(file, &index, faults);
        let overwritten = survey.read(&mut pairing, index.header(Word::HorizonNs));
        survey.end_ns = survey.end_ns.max(pairing.seen_ns);
        let damage = pairing.faults.found;

        let known = |word| Some(index.header(word)).filter(|&value| value != 0);
        let Survey { mut tables, late, counts, end_ns, .. } = survey;
        let identity = std::mem::take(&mut tables.identity);
        Ok(Self {
            ending: match known(Word::FinishedNs) {
                Some(_) => Ending::Finished,
                None if running && known(Word::Status).is_none() && may_be_alive(&identity) => {
                    Ending::Running
                }
                None => Ending::Abrupt,
            },
            status: known(Word::Status).and_then(|status| match status & !0xff {
                EXITED => Some(Status::Code(status as u8)),
                SIGNALLED => Some(Status::Signal(status as u8)),
                _ => None,
            }),
            end_ns: end_ns.max(index.header(Word::FinishedNs).min(LATEST_NS)).max(identity.start_ns),
            losses: Losses {
                untraced_dispatches: index.header(Word::UntracedDispatches),
                untraced_queues: index.header(Word::UntracedQueues),
                unwritten_events: index.header(Word::UnwrittenEvents),
                overwritten_events: index.header(Word::OverwrittenEvents).saturating_add(overwritten),
            },
            stop_cause: known(Word::StopCause).map(|errno| errno as i32),
            horizon_ns: known(Word::HorizonNs),
            left_out: LeftOut::from_word(index.header(Word::LeftOut)),
            traced: Traced::from_word(index.header(Word::Traced)),
            path: path.to_owned(),
            identity,
            counts,
            damage,
            frozen,
            index,
            tables,
            late,
            fits,
        })
    }

    /// Streams the events in the order of [`Event::start_ns`], the same each time, in bounded memory.
    ///
    /// Each is whole: it has its end, and GPU work has its call and its range, and times that are
    /// refitted from all the samples of its GPU's counter. At equal times, what
    /// began first comes first, so a call or a range precedes all that it holds or launched.
    pub fn events(&self) -> Result<Events<'_>, Error> {
        let file = self.frozen.as_ref().map_or_else(|| File::open(&self.path), File::try_clone);
        let file = file.map_err(Error::io(&self.path))?;
        let pairing = Pairing::new(file, &self.index, Faults::new(&self.path));
        Ok(Events::new(pairing, &self.tables, &self.late, &self.fits, self.horizon_ns.unwrap_or(0)))
    }

    pub fn agents(&self) -> &[Agent] {
        &self.tables.agents.rows
    }

    pub fn kernels(&self) -> &[Kernel] {
        &self.tables.kernels.rows
    }

    pub fn functions(&self) -> &[Function] {
        &self.tables.functions.rows
    }

    pub fn threads(&self) -> &[Thread] {
        &self.tables.threads.rows
    }

    pub fn code_objects(&self) -> &[CodeObject] {
        &self.tables.code_objects
    }

    pub fn modules(&self) -> &[Module] {
        &self.tables.modules
    }

    pub fn labels(&self) -> &[Label] {
        &self.tables.labels
    }

    pub fn anchors(&self) -> &[Anchor] {
        &self.tables.anchors
    }

    pub fn agent(&self, id: AgentId) -> &Agent {
        &self.agents()[id.index()]
    }

    pub fn kernel(&self, id: KernelId) -> &Kernel {
        &self.kernels()[id.index()]
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions()[id.index()]
    }

    pub fn text(&self, id: TextId) -> &[u8] {
        self.tables.texts.get(id.index())
    }

    /// One more than the highest [`TextId`].
    pub fn text_count(&self) -> usize {
        self.tables.texts.len()
    }

    /// Return addresses, the innermost first.
    pub fn stack(&self, id: StackId) -> impl Iterator<Item = u64> {
        self.tables.stacks.get(id.index()).as_chunks().0.iter().map(|frame| u64::from_le_bytes(*frame))
    }

    pub fn stack_ids(&self) -> impl Iterator<Item = StackId> + use<> {
        (0..self.stack_count() as u32).map(StackId)
    }

    /// One more than the highest [`StackId`].
    pub fn stack_count(&self) -> usize {
        self.tables.stacks.len()
    }

    /// What to add, wrapping, to one of this process's times to get `CLOCK_REALTIME`. It is 0 without an anchor.
    pub fn realtime_offset_ns(&self) -> u64 {
        self.anchors().first().map_or(0, |anchor| anchor.realtime_ns.wrapping_sub(anchor.boottime_ns))
    }

    /// Why its file stopped growing.
    pub fn stop_error(&self) -> Option<io::Error> {
        self.stop_cause.map(io::Error::from_raw_os_error)
    }
}
