//! Catches a program's GPU faults, says what happened, and lets each take its course.

mod access;

use std::collections::BTreeSet;
use std::process::Command;
use std::time::Duration;
use std::{fmt, thread};

use wavetap_debug::gfx90a::LANES;
use wavetap_debug::{Dispatch, DispatchId, Exceptions, Register, Violation, WaveId};
use wavetap_isa::{Encoding, Instruction, Op, Operand};

use crate::code::{self, Location};
use crate::error::{Result, unless_gone};
use crate::host::Task;
use crate::packet::{self, Packet};
use crate::session::{self, Ending, Gpu, Observer, Supervisor};
use crate::wave::{self, triple};
use crate::{WaveName, counted};

const PAGE: u64 = 4096;

/// It prints as the report for the user.
#[derive(Debug)]
pub struct Fault {
    pub pid: u32,
    what: &'static str,
    violation: Option<Violation>,
    kernel: Option<String>,
    pub dispatch: Option<Dispatch>,
    /// How many later launches of the same kernel wait in its queue.
    pub later_launches: usize,
    wave: Option<WaveName>,
    location: Location,
    instruction: Option<Instruction>,
    /// The lanes that are to blame, or else those that were active.
    lanes: u64,
    /// That of the first of them.
    address: Option<u64>,
}

/// Runs `command` to its end. Each faulting dispatch is reported once, before the runtime hears of it.
pub fn watch(
    command: &mut Command,
    supervisor: &mut dyn Supervisor,
    report: &mut dyn FnMut(&Fault),
) -> Result<Ending> {
    session::run(command, &mut Watcher { report, reported: BTreeSet::new() }, supervisor)
}

struct Watcher<'r> {
    report: &'r mut dyn FnMut(&Fault),
    reported: BTreeSet<Option<DispatchId>>,
}

impl Observer for Watcher<'_> {
    const SETS_BREAKPOINTS: bool = false;

    fn wave_stopped(&mut self, process: Task, gpu: &mut Gpu, wave: WaveId) -> Result<()> {
        let exceptions = wave::exceptions(gpu.stop_reasons(wave)?);
        let mut examined = Ok(());
        if !exceptions.is_empty() && self.reported.insert(gpu.wave(wave)?.dispatch) {
            examined = examine(process, gpu, wave, exceptions).map(|fault| (self.report)(&fault));
        }
        gpu.resume_with(wave, false, exceptions)?;
        unless_gone(examined)
    }
}

fn examine(process: Task, gpu: &mut Gpu, wave: WaveId, exceptions: Exceptions) -> Result<Fault> {
    let (agent, dispatch) = gpu.wave(wave).map(|it| (it.agent, it.dispatch))?;
    let dispatch = dispatch.map(|id| gpu.dispatch(id).cloned()).transpose()?;
    let is_page_fault = exceptions.contains(Exceptions::MEMORY_VIOLATION);
    let violation = gpu.agent(agent)?.violation().filter(|_| is_page_fault);
    let (mut pc, mut lanes) = (gpu.register(wave, Register::Pc)?, gpu.register(wave, Register::Exec)?);
    let mut address = None;
    if exceptions.intersects(Exceptions::MEMORY_VIOLATION | Exceptions::ADDRESS_ERROR) {
        // A wave stops at the access, or just after it. Every memory instruction has 8 bytes.
        for at in [pc, pc.wrapping_sub(8)] {
            let culprits = culprits(gpu, wave, at, violation)?;
            if let Some(&(_, first)) = culprits.first() {
                (pc, address) = (at, Some(first));
                lanes = culprits.iter().fold(0, |mask, &(lane, _)| mask | 1 << lane);
                break;
            }
        }
    } else if exceptions.intersects(Exceptions::ABORT | Exceptions::TRAP) {
        // The trap handler moves a wave past some kinds of trap.
        let is_trap = |at: &u64| gpu.instruction_at(*at).is_ok_and(|it| it.op == Op::s_trap);
        pc = [pc, pc.wrapping_sub(4)].into_iter().find(is_trap).unwrap_or(pc);
    }
    let entry = dispatch.as_ref().map(|dispatch| dispatch.kernel_entry);
    let mut places = code::locate(gpu, entry.into_iter().chain([pc]))?;
    Ok(Fault {
        pid: process.0,
        what: wave::describe(exceptions),
        violation,
        kernel: entry.and_then(|entry| Some(places.get(&entry)?.function.clone()?.0)),
        wave: WaveName::of(gpu, wave),
        location: places.remove(&pc).unwrap_or_default(),
        instruction: gpu.instruction_at(pc).ok(),
        later_launches: dispatch.as_ref().map_or(Ok(0), |dispatch| later_launches(gpu, dispatch))?,
        dispatch,
        lanes,
        address,
    })
}

/// The active lanes for which the instruction at `pc` reaches bad memory, each with its address.
fn culprits(gpu: &mut Gpu, wave: WaveId, pc: u64, violation: Option<Violation>) -> Result<Vec<(u8, u64)>> {
    let Ok(instruction) = gpu.instruction_at(pc) else { return Ok(Vec::new()) };
    let active = if instruction.ignores_exec() { 1 } else { gpu.register(wave, Register::Exec)? };
    let (mut in_page, mut unreadable) = (Vec::new(), Vec::new());
    for lane in (0..LANES as u8).filter(|lane| active >> lane & 1 != 0) {
        let mut read = |operand: Operand, lane| {
            let words =
                operand.registers().map(|it| wave::value(gpu, wave, it, lane).ok().flatten().unwrap_or(0));
            words.zip([0, 32, 64, 96]).fold(0, |whole, (word, shift)| whole | u128::from(word) << shift)
        };
        let Some(first) = access::address(&instruction, lane, &mut read) else { break };
        let ends = [first, first.wrapping_add(access::width(&instruction) - 1)];
        if violation.is_some_and(|it| ends.iter().any(|end| end / PAGE == it.address / PAGE)) {
            in_page.push((lane, first));
        } else if ends.iter().any(|&end| gpu.read_memory(end, &mut [0]).is_err()) {
            unreadable.push((lane, first));
        }
    }
    // The driver names one page for the whole GPU, which may be another wave's.
    Ok(if in_page.is_empty() { unreadable } else { in_page })
}

/// Waits until the program has stopped adding to the queue, so that the count holds for a while.
fn later_launches(gpu: &mut Gpu, dispatch: &Dispatch) -> Result<usize> {
    let mut packets = packet::in_queue(gpu, dispatch.queue)?;
    for _ in 0..100 {
        thread::sleep(Duration::from_millis(20));
        let before = std::mem::replace(&mut packets, packet::in_queue(gpu, dispatch.queue)?);
        if packets == before {
            break;
        }
    }
    let same = Packet::Dispatch { descriptor: dispatch.kernel_descriptor };
    Ok(packets.into_iter().filter(|&(id, packet)| id > dispatch.packet_id && packet == same).count())
}

impl Fault {
    /// The work-item that is `lane` of the wave, within its workgroup.
    fn work_item(&self, lane: u32) -> Option<[u32; 3]> {
        let (wave, dispatch) = (self.wave?, self.dispatch.as_ref()?);
        // A workgroup at the grid's edge may be smaller.
        let [width, height] = [0, 1].map(|axis| {
            let whole = u32::from(dispatch.workgroup_size[axis]);
            dispatch.grid_size[axis]
                .saturating_sub(wave.group()[axis].saturating_mul(whole))
                .min(whole)
                .max(1)
        });
        let flat = wave.place * LANES as u32 + lane;
        Some([flat % width, flat / width % height, flat / width / height])
    }

    fn lane(&self) -> String {
        if self.instruction.is_some_and(|it| it.encoding == Encoding::Smem) {
            return "all, as the access is scalar".into();
        }
        if self.lanes == 0 {
            return "none is active".into();
        }
        let lane = self.lanes.trailing_zeros();
        let item = self.work_item(lane).map(|item| format!(" (work-item {} of its group)", triple(item)));
        let kind = if self.address.is_some() { "other" } else { "other active lane" };
        let others = match self.lanes.count_ones() as usize - 1 {
            0 => String::new(),
            count => format!(", and {}", counted(count, kind)),
        };
        format!("{lane}{}{others}", item.unwrap_or_default())
    }

    fn address(&self) -> Option<String> {
        let why = match self.violation {
            Some(Violation { is_read_only: true, .. }) => ", which is read-only",
            Some(Violation { is_not_executable: true, .. }) => ", which is not executable",
            Some(_) => ", which is not mapped to the GPU",
            None => "",
        };
        let page = self.violation.map(|it| format!("in the page at {:#x}", it.address / PAGE * PAGE));
        self.address.map(|address| format!("{address:#x}")).or(page).map(|place| place + why)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "GPU fault in process {}: {}", self.pid, self.what)?;
        let sizes = self
            .dispatch
            .as_ref()
            .map(|it| format!(", grid {}, workgroup {}", triple(it.grid_size), triple(it.workgroup_size)));
        let text = self.instruction.map(|instruction| format!(": {instruction}")).unwrap_or_default();
        let source =
            self.location.source.as_ref().map_or("unknown; is it built with -g?".into(), ToString::to_string);
        let rows = [
            (
                "kernel",
                Some(self.kernel.as_deref().unwrap_or("unknown").to_owned() + &sizes.unwrap_or_default()),
            ),
            ("source", Some(source)),
            ("instruction", Some(format!("{}{text}", self.location))),
            ("wave", self.wave.map(|wave| wave.to_string())),
            ("lane", Some(self.lane())),
            ("address", self.address()),
        ];
        let mut known = rows.into_iter().filter_map(|(name, value)| Some((name, value?)));
        known.try_for_each(|(name, value)| writeln!(out, "  {name:<12} {value}"))
    }
}
