//! What a debugger has subscribed to, and what has been raised since it attached.
//!
//! The target's device keeps this. Until the target's runtime starts, the debugger's own driver does.

use std::collections::BTreeMap;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use super::message::{Message, Operation, pair};
use super::socket;
use crate::events::Exception;
use crate::gpu::{APERTURES, Gpu};
use crate::{Errno, settings, topology};

/// Sets of exceptions, in which code N is bit N-1.
pub mod mask {
    const fn codes(first: u32, last: u32) -> u64 {
        (1 << last) - (1 << (first - 1))
    }
    pub const WAVE: u64 = codes(1, 6);
    pub const NEW_QUEUE: u64 = codes(31, 31);
    pub const DELETED_QUEUE: u64 = codes(32, 32);
    pub const PAGE_FAULT: u64 = codes(33, 33);
    pub const RUNTIME: u64 = codes(48, 48);
    pub const OF_QUEUE: u64 = WAVE | codes(16, 18) | codes(20, 23) | codes(30, 31);
    pub const OF_GPU: u64 = codes(32, 36);
    pub const OF_PROCESS: u64 = codes(48, 49);
}

/// The flag for precise memory exceptions. Here they always are.
const PRECISE_MEMORY: u32 = 1;
const QUEUE_ENTRY_WORDS: usize = 8;
const DEVICE_ENTRY_WORDS: usize = 15;

/// What the runtime has said of itself.
#[derive(Clone, Copy, Debug)]
pub struct Runtime {
    pub r_debug: u64,
    pub wants_ttmps: bool,
}

/// `kfd_runtime_info`.
pub fn runtime_info(runtime: Option<Runtime>) -> Vec<u64> {
    runtime.map_or(vec![0, 0], |runtime| vec![runtime.r_debug, pair(1, runtime.wants_ttmps.into())])
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Queue(u32),
    Gpu(Gpu),
    Process,
}

/// A queue, as its snapshot describes it.
#[derive(Clone, Copy, Debug)]
pub struct QueueEntry {
    pub raised: u64,
    pub gpu: Gpu,
    /// Of the ring, the write index, the read index and the save area.
    pub addresses: [u64; 4],
    pub ring_bytes: u32,
    pub kind: u32,
    pub save_area_bytes: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct GpuEntry {
    raised: u64,
    /// The first since the debugger last cleared one.
    fault: Option<Exception>,
}

#[derive(Debug)]
pub struct Ledger {
    notifier: OwnedFd,
    pub subscribed: u64,
    pub flags: u32,
    pub queues: BTreeMap<u32, QueueEntry>,
    gpus: Vec<GpuEntry>,
    process: u64,
}

impl Ledger {
    pub fn new(notifier: OwnedFd, subscribed: u64, gpus: usize) -> Self {
        let gpus = vec![GpuEntry::default(); gpus];
        Self { notifier, subscribed, flags: 0, queues: BTreeMap::new(), gpus, process: 0 }
    }

    pub fn notifier(&self) -> BorrowedFd<'_> {
        self.notifier.as_fd()
    }

    pub fn gpu(&self, id: u32) -> Option<Gpu> {
        Gpu::all(self.gpus.len()).find(|gpu| gpu.id() == id)
    }

    fn raised(&mut self, source: Source) -> Option<&mut u64> {
        match source {
            Source::Queue(id) => self.queues.get_mut(&id).map(|queue| &mut queue.raised),
            Source::Gpu(gpu) => Some(&mut self.gpus[gpu.index()].raised),
            Source::Process => Some(&mut self.process),
        }
    }

    /// Notes exceptions, and says whether the debugger takes them.
    pub fn raise(&mut self, source: Source, exceptions: u64) -> bool {
        if let Some(raised) = self.raised(source) {
            *raised |= exceptions;
        }
        let is_taken = exceptions & self.subscribed != 0;
        if is_taken {
            socket::nudge(self.notifier());
        }
        is_taken
    }

    pub fn raise_fault(&mut self, fault: Exception) -> bool {
        self.gpus[fault.gpu.index()].fault.get_or_insert(fault);
        self.raise(Source::Gpu(fault.gpu), mask::PAGE_FAULT)
    }

    pub fn fault(&self, gpu: Gpu) -> Option<Exception> {
        self.gpus[gpu.index()].fault
    }

    /// The first source with a subscribed exception, and its GPU's id.
    fn next_event(&self) -> Option<(Source, u32)> {
        let queues = self.queues.iter().map(|(&id, queue)| (queue.raised, Source::Queue(id), queue.gpu.id()));
        let gpus =
            Gpu::all(self.gpus.len()).map(|gpu| (self.gpus[gpu.index()].raised, Source::Gpu(gpu), gpu.id()));
        let mut all = queues.chain(gpus).chain([(self.process, Source::Process, 0)]);
        all.find(|(raised, ..)| raised & self.subscribed != 0).map(|(_, source, gpu_id)| (source, gpu_id))
    }

    /// Answers an operation that needs no chip.
    pub fn answer(&mut self, message: &mut Message, runtime: Option<Runtime>) -> Result<(), Errno> {
        match message.operation {
            Operation::SetExceptionsEnabled => {
                self.subscribed = message.wide(0);
                if self.next_event().is_some() {
                    socket::nudge(self.notifier());
                }
            }
            Operation::SetFlags => {
                let wanted = std::mem::replace(&mut message.fields[0], self.flags);
                if wanted & !PRECISE_MEMORY != 0 {
                    return Err(Errno(libc::EACCES));
                }
                self.flags = wanted;
            }
            Operation::QueryDebugEvent => self.query_event(message)?,
            Operation::QueryExceptionInfo => self.query_info(message, runtime)?,
            Operation::QueueSnapshot => {
                let entries = self.queues.iter_mut().map(|(&id, queue)| (queue.words(id), &mut queue.raised));
                snapshot(message, entries);
            }
            Operation::DeviceSnapshot => {
                let gpus = Gpu::all(self.gpus.len()).zip(&mut self.gpus);
                snapshot(
                    message,
                    gpus.map(|(gpu, entry)| (device_words(gpu, entry.raised), &mut entry.raised)),
                );
            }
            _ => return Err(Errno(libc::EINVAL)),
        }
        Ok(())
    }

    fn query_event(&mut self, message: &mut Message) -> Result<(), Errno> {
        let (clear, none) = (message.wide(0), Errno(libc::EAGAIN));
        message.fields[..4].fill(0);
        let (source, gpu_id) = self.next_event().ok_or(none)?;
        let raised = self.raised(source).ok_or(none)?;
        message.set_wide(0, *raised);
        message.set_wide(2, pair(gpu_id, if let Source::Queue(id) = source { id } else { 0 }));
        *raised &= !clear;
        Ok(())
    }

    fn query_info(&mut self, message: &mut Message, runtime: Option<Runtime>) -> Result<(), Errno> {
        let ([.., source_id, code, clear], invalid) = (message.fields, Errno(libc::EINVAL));
        let exception = 1u64.checked_shl(code.wrapping_sub(1)).ok_or(invalid)?;
        let source = match exception {
            _ if exception & mask::OF_QUEUE != 0 => Source::Queue(source_id),
            _ if exception & mask::OF_GPU != 0 => Source::Gpu(self.gpu(source_id).ok_or(invalid)?),
            _ if exception & mask::OF_PROCESS != 0 => Source::Process,
            _ => return Err(invalid),
        };
        let raised = self.raised(source).ok_or(invalid)?;
        if *raised & exception == 0 {
            return Err(Errno(libc::ENODATA));
        }
        *raised &= if clear == 0 { u64::MAX } else { !exception };
        message.list = match (exception, source) {
            (mask::RUNTIME, _) => runtime_info(runtime),
            (mask::PAGE_FAULT, Source::Gpu(gpu)) => {
                let fault = &mut self.gpus[gpu.index()].fault;
                let fault = if clear == 0 { *fault } else { fault.take() };
                fault.into_iter().flat_map(Exception::data).collect()
            }
            _ => Vec::new(),
        };
        message.fields[2] = size_of_val(&message.list[..]) as u32;
        Ok(())
    }
}

/// Lists as many entries as there is room for, and clears exceptions on those alone.
fn snapshot<'a, const WORDS: usize>(
    message: &mut Message,
    entries: impl Iterator<Item = ([u64; WORDS], &'a mut u64)>,
) {
    let (clear, room, mut count) = (message.wide(0), message.fields[4], 0);
    for (words, raised) in entries {
        if count < room {
            message.list.extend(words);
            *raised &= !clear;
        }
        count += 1;
    }
    message.fields[4] = count;
    message.fields[5] = message.fields[5].min(8 * WORDS as u32);
}

impl QueueEntry {
    fn words(&self, id: u32) -> [u64; QUEUE_ENTRY_WORDS] {
        let [ring, write_index, read_index, save_area] = self.addresses;
        let (ids, shape) = (pair(id, self.gpu.id()), pair(self.ring_bytes, self.kind));
        [self.raised, ring, write_index, read_index, save_area, ids, shape, self.save_area_bytes.into()]
    }
}

/// `kfd_dbg_device_info_entry`.
fn device_words(gpu: Gpu, raised: u64) -> [u64; DEVICE_ENTRY_WORDS] {
    let machine = settings().map(|settings| settings.machine).unwrap_or_default();
    let property = |name| topology::property(gpu, &machine, name);
    let both = |low, high| property(low) | property(high) << 32;
    let [[lds, lds_limit], [scratch, scratch_limit], [gpuvm, gpuvm_limit]] = APERTURES;
    [
        raised,
        lds,
        lds_limit,
        scratch,
        scratch_limit,
        gpuvm,
        gpuvm_limit,
        u64::from(gpu.id()) | property("location_id") << 32,
        both("vendor_id", "device_id"),
        // The revision is 0, and the board is the chip maker's own.
        property("vendor_id") << 32,
        both("device_id", "fw_version"),
        both("gfx_target_version", "simd_count"),
        both("max_waves_per_simd", "array_count"),
        both("simd_arrays_per_engine", "num_xcc"),
        both("capability", "debug_prop"),
    ]
}
