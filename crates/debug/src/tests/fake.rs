//! A driver with a process behind it, in which nothing moves unless a test moves it.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::os::fd::BorrowedFd;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::driver::*;
use crate::gfx90a::control::{Control, word};
use crate::*;

pub const R_DEBUG: u64 = 0x100;
pub const CODE: u64 = 0x400;
pub const LINKS: u64 = 0x1000;
pub const QUEUES: u64 = 0x8000;
const QUEUE_SIZE: u64 = 0x1000;
const DESCRIPTOR: u64 = 0x200;
/// One wave with 16 scalar and 8 vector registers.
const WAVE_SIZE: u32 = 64 + 128 + 16 * 4 + 8 * 256;
const WAVES_END: u32 = 0x110 + WAVE_SIZE;

#[derive(Default)]
pub struct World {
    pub memory: Vec<u8>,
    pub runtime: RuntimeInfo,
    pub devices: Vec<DeviceEntry>,
    pub queues: BTreeMap<u32, QueueEntry>,
    pub suspended: Vec<u32>,
    pub raised: VecDeque<Raised>,
    pub passed: Vec<Raised>,
    pub watches: Vec<(u32, u32)>,
    pub slots_per_gpu: BTreeMap<u32, u32>,
    pub is_enabled: bool,
    pub halts_new_waves: bool,
    pub watches_in_new_waves: bool,
    /// The process exits after this many more calls.
    pub calls_left: Option<usize>,
    /// The calls that fail, by name.
    pub failing: Vec<&'static str>,
    pub calls: Vec<&'static str>,
    pub warnings: Vec<String>,
    pub host_breakpoint: Option<BreakpointId>,
}

#[derive(Clone)]
pub struct Fake(Arc<Mutex<World>>);

pub fn gpu(gpu_id: u32) -> DeviceEntry {
    DeviceEntry {
        gpu_id,
        gfx_target_version: 90010,
        capability: 1 << 29 | 1 << 18 | 1 << 15 | 2 << 8 | 1 << 7,
        debug_properties: 1 << 10 | 30 << 4 | 7,
        ..Default::default()
    }
}

impl World {
    pub fn put(&mut self, address: u64, words: &[u32]) {
        let bytes: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.memory[address as usize..][..bytes.len()].copy_from_slice(&bytes);
    }

    /// An AQL queue with one wave, which is at [`CODE`].
    pub fn add_queue(&mut self, queue_id: u32, raised: u64) {
        let base = QUEUES + QUEUE_SIZE * u64::from(queue_id);
        let (ring, read_index, write_index) = (base + 0xe00, base + 0xf00, base + 0xf08);
        self.memory[base as usize..][..QUEUE_SIZE as usize].fill(0);
        self.put(base, &[0x100, 0x10, WAVES_END, WAVE_SIZE, 0xc00, 0x100]);
        self.put(base + 0x108, &[1 << 31 | 1 << 24 | 1 << 6, 3 << 16]);
        self.put(ring + 32, &[DESCRIPTOR as u32]);
        self.put(write_index, &[1]);
        let (gpu_id, ring_size, kind, save_area_size) = (1, 128, 2, 0xc00);
        let entry = QueueEntry {
            raised,
            ring,
            write_index,
            read_index,
            save_area: base,
            queue_id,
            gpu_id,
            ring_size,
            kind,
            save_area_size,
            reserved: 0,
        };
        self.queues.insert(queue_id, entry);
        self.change_wave(queue_id, |control| control.set_pc(CODE));
    }

    fn control_address(queue_id: u32) -> u64 {
        QUEUES + QUEUE_SIZE * u64::from(queue_id) + u64::from(WAVES_END) - 192
    }

    pub fn wave(&self, queue_id: u32) -> Control {
        let words = self.memory[Self::control_address(queue_id) as usize..].as_chunks().0;
        Control(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
    }

    pub fn change_wave(&mut self, queue_id: u32, change: impl FnOnce(&mut Control)) {
        let mut control = self.wave(queue_id);
        change(&mut control);
        self.put(Self::control_address(queue_id), &control.0);
    }

    /// Does what the trap handler would, with these bits in TRAPSTS.
    pub fn trap(&mut self, queue_id: u32, status: u32) {
        self.change_wave(queue_id, |control| {
            control.stop(0);
            control.0[word::TRAP_STATUS] = status;
        });
        self.raised.push_back(Raised { mask: 2, gpu_id: 1, queue_id });
    }

    pub fn set_runtime(&mut self, state: u32) {
        self.runtime.state = state;
        self.raised.push_back(Raised::RUNTIME);
    }
}

impl Fake {
    /// A process with one GPU whose runtime is up and has this many queues.
    pub fn with_queues(count: u32) -> Self {
        let runtime = RuntimeInfo { r_debug: R_DEBUG, state: RuntimeInfo::ENABLED, ttmp_setup: 0 };
        let mut world =
            World { memory: vec![0; 0x80000], runtime, devices: vec![gpu(1)], ..Default::default() };
        world.put(R_DEBUG, &[10]);
        (0..count).for_each(|id| world.add_queue(id, 0));
        Self(Arc::new(Mutex::new(world)))
    }

    pub fn before_runtime() -> Self {
        let fake = Self::with_queues(0);
        fake.world().runtime.state = RuntimeInfo::DISABLED;
        fake
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn try_attach(&self) -> Result<Process<Self>> {
        Process::attach_through(Some(1), Some(Box::new(self.clone())), self.clone())
    }

    pub fn attach(&self) -> Process<Self> {
        self.try_attach().unwrap()
    }

    fn enter(&self, name: &'static str) -> Result<MutexGuard<'_, World>> {
        let mut world = self.world();
        if let Some(left) = &mut world.calls_left {
            *left = left.checked_sub(1).ok_or(Error::Exited)?;
        }
        world.calls.push(name);
        if world.failing.contains(&name) {
            return Err(Error::System { action: name, source: io::ErrorKind::Other.into() });
        }
        Ok(world)
    }
}

impl Host for Fake {
    fn insert_breakpoint(&mut self, id: BreakpointId, _: u64) -> bool {
        self.world().host_breakpoint.replace(id).is_none()
    }

    fn remove_breakpoint(&mut self, id: BreakpointId) {
        self.world().host_breakpoint.take_if(|inserted| *inserted == id);
    }

    fn log(&mut self, level: Level, message: &str) {
        self.world().warnings.extend((level == Level::Warning).then(|| message.to_owned()));
    }
}

impl Driver for Fake {
    fn enable(&mut self, _: BorrowedFd) -> Result<RuntimeInfo> {
        let mut world = self.enter("enable")?;
        if std::mem::replace(&mut world.is_enabled, true) {
            Err(Error::AlreadyDebugged)
        } else {
            Ok(world.runtime)
        }
    }

    fn disable(&mut self) -> Result<()> {
        let mut world = self.enter("disable")?;
        world.is_enabled = false;
        world.suspended.clear();
        Ok(())
    }

    fn subscribe(&mut self, _: u64) -> Result<()> {
        self.enter("subscribe").map(drop)
    }

    fn next_raised(&mut self, _: u64) -> Result<Option<Raised>> {
        Ok(self.enter("next_raised")?.raised.pop_front())
    }

    fn take_runtime_info(&mut self) -> Result<RuntimeInfo> {
        Ok(self.enter("take_runtime_info")?.runtime)
    }

    fn pass_to_runtime(&mut self, raised: Raised) -> Result<()> {
        self.enter("pass_to_runtime").map(|mut world| world.passed.push(raised))
    }

    fn devices(&mut self, entries: &mut [DeviceEntry]) -> Result<usize> {
        let world = self.enter("devices")?;
        entries.iter_mut().zip(&world.devices).for_each(|(entry, device)| *entry = *device);
        Ok(world.devices.len())
    }

    fn queues(&mut self, entries: &mut [QueueEntry]) -> Result<usize> {
        let mut world = self.enter("queues")?;
        for (entry, queue) in entries.iter_mut().zip(world.queues.values_mut()) {
            *entry = *queue;
            queue.raised = 0;
        }
        Ok(world.queues.len())
    }

    fn suspend(&mut self, ids: &mut [u32]) -> Result<()> {
        let mut world = self.enter("suspend")?;
        for id in ids {
            match world.queues.get(id) {
                Some(queue) if queue.raised & raised::NEW_QUEUE == 0 => world.suspended.push(*id),
                _ => *id |= QUEUE_INVALID,
            }
        }
        Ok(())
    }

    fn resume(&mut self, ids: &mut [u32]) -> Result<()> {
        let mut world = self.enter("resume")?;
        world.suspended.retain(|id| !ids.contains(id));
        ids.iter_mut().filter(|id| !world.queues.contains_key(id)).for_each(|id| *id |= QUEUE_INVALID);
        Ok(())
    }

    fn halt_new_waves(&mut self, halt: bool) -> Result<()> {
        self.enter("halt_new_waves").map(|mut world| world.halts_new_waves = halt)
    }

    fn watch_in_new_waves(&mut self, watch: bool) -> Result<()> {
        self.enter("watch_in_new_waves").map(|mut world| world.watches_in_new_waves = watch)
    }

    fn set_precision(&mut self, _: bool, _: bool) -> Result<()> {
        self.enter("set_precision").map(drop)
    }

    fn set_watch(&mut self, gpu_id: u32, _: u64, _: u64, _: WatchKind) -> Result<u32> {
        let mut world = self.enter("set_watch")?;
        let mut slots = 0..world.slots_per_gpu.get(&gpu_id).copied().unwrap_or(4);
        let slot =
            slots.find(|&slot| !world.watches.contains(&(gpu_id, slot))).ok_or(Error::NoWatchpointSlot)?;
        world.watches.push((gpu_id, slot));
        Ok(slot)
    }

    fn clear_watch(&mut self, gpu_id: u32, slot: u32) -> Result<()> {
        self.enter("clear_watch").map(|mut world| world.watches.retain(|&watch| watch != (gpu_id, slot)))
    }

    fn read(&mut self, address: u64, bytes: &mut [u8]) -> Result<usize> {
        let world = self.enter("read")?;
        Ok(io::Read::read(&mut world.memory.get(address as usize..).unwrap_or_default(), bytes).unwrap_or(0))
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<usize> {
        let mut world = self.enter("write")?;
        Ok(io::Write::write(&mut world.memory.get_mut(address as usize..).unwrap_or_default(), bytes)
            .unwrap_or(0))
    }
}
