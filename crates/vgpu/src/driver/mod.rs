//! KFD: one process's state in the driver, and the ioctls' handlers.
//!
//! These run on the application's threads. What the chip must know, they tell it through
//! [`Host::call`]. A forked child starts with no driver, as it does with the real one.

mod abi;
mod backing;
mod buffers;
mod debug;
mod render;
mod request;
mod sharing;
mod system;

use std::ffi::c_int;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use wavetap_preload::thread::Bell;
use wavetap_preload::time::now_ns;
use wavetap_preload::{constructor, report};
use wavetap_vgpu_settings::{MAX_GPUS, Settings};

pub use self::backing::Metadata;
pub use self::request::Request;
pub use self::system::{identity, memory_file};

use self::abi::{event_kind, queue_kind, wait_result};
use self::backing::Backing;
use self::buffers::{Buffers, Source};
use self::debug::Targets;
use self::render::Render;
use self::system::{Pages, PerProcess};
use crate::clock::Clock;
use crate::device::{self, Device, Mapping, QueueKind, Ring, SaveArea, TruthFile};
use crate::events::{Events, Kind, Wait};
use crate::gpu::{APERTURES, Gpu};
use crate::host::Host;
use crate::{Errno, settings};

static DRIVER: PerProcess<Driver> = PerProcess::new();

constructor!(forget_in_forked_children);

fn forget_in_forked_children() {
    extern "C" fn forget() {
        DRIVER.get().inspect(|driver| driver.targets.close_in_child());
        DRIVER.forget();
    }
    system::in_forked_child(forget);
}

#[derive(Debug)]
pub struct Driver {
    settings: &'static Settings,
    backing: Backing,
    truth: Option<TruthFile>,
    events: Events,
    /// Locked before `buffers`.
    render: Mutex<Render>,
    buffers: Mutex<Buffers>,
    clock_samples: AtomicU64,
    doorbells: [OnceCell<Pages>; MAX_GPUS],
    /// Started when the chip is first needed: a process that only reads clocks has none.
    host: OnceCell<Host>,
    released: Bell,
    /// Set once debuggers can find the device.
    posted: OnceCell<()>,
    pub targets: Targets,
}

impl Driver {
    /// A new descriptor of a GPU's render node, or of KFD. It makes the driver if this process has none.
    pub fn open(node: Option<Gpu>) -> Result<OwnedFd, Errno> {
        let settings = settings()?;
        let make = || {
            Self::new(settings).map_err(|cause| {
                report!("no virtual GPU: {cause}");
                Errno(libc::ENODEV)
            })
        };
        Ok(DRIVER.get_or_make(make)?.backing.open_at(node.map_or(0, Gpu::render_minor).into())?.into())
    }

    fn new(settings: &'static Settings) -> std::io::Result<Self> {
        Ok(Self {
            settings,
            backing: Backing::new()?,
            truth: settings.truth.as_deref().map(TruthFile::open).transpose()?,
            events: Events::new(),
            render: Mutex::default(),
            buffers: Mutex::new(Buffers::new()),
            clock_samples: AtomicU64::new(0),
            doorbells: Default::default(),
            host: OnceCell::new(),
            released: Bell::new(),
            posted: OnceCell::new(),
            targets: Targets::default(),
        })
    }

    pub fn current() -> Result<&'static Self, Errno> {
        DRIVER.get().ok_or(Errno(libc::ENODEV))
    }

    /// The driver, if `fd` is one of its descriptors.
    pub fn behind(fd: c_int) -> Option<&'static Self> {
        DRIVER.get().filter(|driver| driver.backing.is_behind(fd))
    }

    fn on_device<R: Copy + Send>(
        &'static self,
        work: impl Fn(&mut Device) -> Result<R, Errno> + Sync,
    ) -> Result<R, Errno> {
        let parts = device::Parts {
            settings: self.settings,
            events: &self.events,
            truth: self.truth.as_ref(),
            released: &self.released,
        };
        self.host.get_or_try_init(|| Host::start(parts))?.call(work)?
    }

    fn gpu(&self, id: u32) -> Result<Gpu, Errno> {
        Gpu::all(self.settings.gpus).find(|gpu| gpu.id() == id).ok_or(Errno(libc::EINVAL))
    }

    fn version(version: &mut abi::Version) -> Result<(), Errno> {
        *version = abi::Version { major: 1, minor: 17 };
        Ok(())
    }

    /// A negative mode is a query. These GPUs cannot retry a fault.
    fn xnack_mode(mode: &mut abi::XnackMode) -> Result<(), Errno> {
        if mode.enabled > 0 {
            return Err(Errno(libc::EPERM));
        }
        mode.enabled = 0;
        Ok(())
    }

    /// The GPU's counter is read first, and the host's after it. The CPU's node has no counter.
    fn clock_counters(&self, counters: &mut abi::ClockCounters) -> Result<(), Errno> {
        let sample = |gpu| Clock::new(self.settings).sample(gpu, self.clock_samples.fetch_add(1, Relaxed));
        counters.gpu = self.gpu(counters.gpu_id).map_or(0, sample);
        counters.cpu = system::monotonic_raw_ns();
        counters.system = now_ns();
        counters.system_frequency = 1_000_000_000;
        Ok(())
    }

    /// With no room in `list`, only counts.
    fn apertures(&self, list: &mut [abi::Aperture], request: &mut abi::Apertures) -> Result<(), Errno> {
        let [lds, scratch, gpuvm] = APERTURES;
        for (place, gpu) in list.iter_mut().zip(Gpu::all(self.settings.gpus)) {
            *place = abi::Aperture { lds, scratch, gpuvm, gpu_id: gpu.id(), pad: 0 };
        }
        let gpus = self.settings.gpus as u32;
        request.count = if list.is_empty() { gpus } else { request.count.min(gpus) };
        Ok(())
    }

    fn available_memory(&self, request: &mut abi::AvailableMemory) -> Result<(), Errno> {
        request.bytes = self.buffers.lock().free_vram(&self.backing, self.gpu(request.gpu_id)?);
        Ok(())
    }

    fn allocate(&self, request: &mut abi::Allocate) -> Result<(), Errno> {
        self.buffers.lock().allocate(&self.backing, self.gpu(request.gpu_id)?, request)
    }

    fn free(&'static self, handle: u64) -> Result<(), Errno> {
        let mut buffers = self.buffers.lock();
        buffers.set_access(handle, Gpu::all(self.settings.gpus), false, |mapping| self.tell(mapping))?;
        buffers.free(&self.backing, handle);
        Ok(())
    }

    /// Maps a buffer to some GPUs, or unmaps it from them.
    fn map(&'static self, gpu_ids: &[u32], request: &mut abi::Map, mapped: bool) -> Result<(), Errno> {
        let mut buffers = self.buffers.lock();
        let buffer = buffers.get(request.handle)?;
        let gpus = gpu_ids.iter().map(|&id| self.gpu(id)).collect::<Result<Vec<_>, _>>()?;
        if let Source::Imported { storage, owes_view: owes_view @ true } = &mut buffer.source {
            storage.show_at(buffer.mapping.address)?;
            *owes_view = false;
        }
        buffers.set_access(request.handle, gpus, mapped, |mapping| self.tell(mapping))?;
        request.done = request.count;
        Ok(())
    }

    fn tell(&'static self, mapping: Mapping) -> Result<(), Errno> {
        self.on_device(|device| {
            device.map(mapping);
            Ok(())
        })
    }

    fn create_queue(&'static self, request: &mut abi::CreateQueue) -> Result<(), Errno> {
        let gpu = self.gpu(request.gpu_id)?;
        let kind = match request.kind {
            queue_kind::AQL => QueueKind::Aql,
            queue_kind::SDMA | queue_kind::SDMA_XGMI | queue_kind::SDMA_BY_ENGINE => QueueKind::Sdma,
            _ => return Err(Errno(libc::EINVAL)),
        };
        if !request.ring_bytes.is_power_of_two() || request.ring_bytes < 64 {
            return Err(Errno(libc::EINVAL));
        }
        let ring = Ring {
            base: request.ring,
            bytes: request.ring_bytes.into(),
            read_index: request.read_pointer,
            write_index: request.write_pointer,
            save_area: SaveArea {
                address: request.save_area,
                bytes: request.save_area_bytes,
                stack_bytes: request.control_stack_bytes,
            },
            kind: if request.kind == queue_kind::SDMA_BY_ENGINE { queue_kind::SDMA } else { request.kind },
        };
        // A runtime older than the debug interface has not announced itself.
        self.posted.get_or_try_init(|| self.meet_debuggers())?;
        let active = has_share(request.percentage);
        let doorbells = self.settings.need_doorbells.then(|| self.doorbells(gpu)).transpose()?;
        request.id = self.on_device(|device| device.create_queue(gpu, kind, ring, doorbells, active))?;
        request.doorbell_offset = buffers::doorbell_page(gpu.index()) + u64::from(request.id) * 8;
        Ok(())
    }

    /// The registers that the runtime maps, one for each queue id.
    fn doorbells(&self, gpu: Gpu) -> Result<&[AtomicU64], Errno> {
        let map = || self.backing.map(buffers::doorbell_page(gpu.index()), u64::from(device::MAX_QUEUES) * 8);
        Ok(self.doorbells[gpu.index()].get_or_try_init(map)?.words())
    }

    fn update_queue(&'static self, request: &mut abi::UpdateQueue) -> Result<(), Errno> {
        let (id, active) = (request.id, has_share(request.percentage) && request.ring != 0);
        self.on_device(|device| device.remap_queue(id, Some(active)))
    }

    /// KFD takes a queue off the chip to change its mask. The mask itself has no effect here.
    fn set_cu_mask(&'static self, id: u32) -> Result<(), Errno> {
        self.on_device(|device| device.remap_queue(id, None))
    }

    fn set_trap_handler(&'static self, request: &mut abi::TrapHandler) -> Result<(), Errno> {
        let (gpu, code, memory) = (self.gpu(request.gpu_id)?, request.code, request.memory);
        self.on_device(|device| {
            device.set_trap_handler(gpu, code, memory);
            Ok(())
        })
    }

    fn destroy_queue(&'static self, id: u32) -> Result<(), Errno> {
        self.once_released(|device| device.destroy_queue(id))
    }

    fn create_event(&self, request: &mut abi::CreateEvent) -> Result<(), Errno> {
        /// The runtime gives a signal no mailbox unless the offset is non-zero.
        const EVENT_PAGE: u64 = 2 << 62;
        let kind = match request.kind {
            event_kind::SIGNAL | event_kind::DEBUG => Kind::Signal,
            event_kind::MEMORY => Kind::MemoryException,
            _ => Kind::Other,
        };
        let id = self.events.create(kind, request.auto_reset != 0)?;
        (request.id, request.trigger_data, request.slot) = (id, id, id);
        request.page_offset = if kind == Kind::Signal { EVENT_PAGE } else { 0 };
        Ok(())
    }

    fn wait_events(&self, list: &mut [abi::EventData], request: &mut abi::WaitEvents) -> Result<(), Errno> {
        let mut waits: Vec<_> =
            list.iter().map(|entry| Wait { id: entry.id, age: entry.data[0], fired: None }).collect();
        let timeout =
            (request.timeout_ms != u32::MAX).then(|| Duration::from_millis(request.timeout_ms.into()));
        request.result = wait_result::FAILED;
        let complete = self.events.wait(&mut waits, request.for_all != 0, timeout)?;
        request.result = if complete { wait_result::COMPLETE } else { wait_result::TIMEOUT };
        for (entry, wait) in list.iter_mut().zip(waits) {
            match (wait.fired, self.events.exception()) {
                (Some(Kind::Signal), _) if entry.data[0] != 0 => entry.data[0] = wait.age,
                (Some(Kind::MemoryException), Some(exception)) => entry.data = exception.data(),
                _ => {}
            }
        }
        Ok(())
    }
}

/// A queue with no share of the chip is suspended. The higher bits name a partition.
fn has_share(percentage: u32) -> bool {
    percentage & 0xff != 0
}
