//! A queue and its packets as the GPU sees them.
//!
//! # Safety
//! A [`RawQueue`] is used only while the queue lives: from a call that names it, or by the timer
//! under the lock that the destroy hook takes first.
#![allow(unsafe_code)]

use std::arch::x86_64::__m128i;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use crate::Dispatch;
use crate::signal::Signal;

/// The start of `amd_queue_t`.
#[repr(C)]
pub(crate) struct Descriptor {
    kind: u32,
    features: u32,
    ring: u64,
    doorbell: u64,
    size: u32,
    before_write_index: [AtomicU32; 7],
    write_index: AtomicU64,
    before_read_index: [AtomicU64; 8],
    read_index: AtomicU64,
    /// For the GPU, which is given the address of the read index. Other queues have 0.
    read_index_offset: u32,
}

const _: () = assert!(std::mem::offset_of!(Descriptor, write_index) == 56);
const _: () = assert!(std::mem::offset_of!(Descriptor, read_index) == 128);

#[derive(Clone, Copy)]
pub(crate) struct RawQueue(pub &'static Descriptor);

impl RawQueue {
    /// # Safety
    /// `address` is 0 or a live queue of the runtime's.
    #[inline]
    pub unsafe fn from_address(address: u64) -> Option<Self> {
        // SAFETY: every `hsa_queue_t` that ROCr hands out is the start of an `amd_queue_t`.
        unsafe { (address as *const Descriptor).as_ref().map(Self) }
    }

    #[inline]
    pub fn address(self) -> u64 {
        std::ptr::from_ref(self.0) as u64
    }

    #[inline]
    pub fn doorbell(self) -> u64 {
        self.0.doorbell
    }

    /// Whether its packets go to a GPU, directly or through an intercept queue, and not to host software.
    pub fn feeds_a_gpu(self) -> bool {
        self.0.read_index_offset as usize == std::mem::offset_of!(Descriptor, read_index)
    }

    /// Whether a device reads this very ring.
    pub fn is_hardware(self) -> bool {
        // SAFETY: a queue's doorbell lives as long as the queue.
        unsafe { Signal::from_handle(self.0.doorbell) }.and_then(Signal::doorbell_of) == Some(self.address())
    }

    /// The start of the runtime's own object for a hardware queue, which names the queue's GPU. This
    /// is for releases before ROCm 6.2, which have no call for that, and whose layouts cannot change.
    pub fn object_words(self) -> impl Iterator<Item = u64> {
        const DESCRIPTOR_BYTES: u64 = 256;
        const WORDS: usize = 32;
        // SAFETY: in those releases the object's address follows the descriptor, and the object is
        // longer than this. Its words are only loaded.
        let object =
            unsafe { (*((self.address() + DESCRIPTOR_BYTES) as *const *const [AtomicU64; WORDS])).as_ref() };
        object.into_iter().flatten().map(|word| word.load(Relaxed))
    }

    /// In packets; a power of two.
    #[inline]
    pub fn size(self) -> u64 {
        self.0.size.into()
    }

    #[inline]
    pub fn write_index(self) -> &'static AtomicU64 {
        &self.0.write_index
    }

    #[inline]
    pub fn read_index(self) -> u64 {
        self.0.read_index.load(Acquire)
    }

    #[inline]
    pub fn packet(self, index: u64) -> &'static Packet {
        // SAFETY: the ring holds `size` packets, and every field of one is atomic.
        unsafe { &*(self.0.ring as *const Packet).add((index & (self.size() - 1)) as usize) }
    }
}

/// A slot of the ring. The header and the signal are in the same places in every kind that we know.
#[repr(C, align(64))]
#[derive(Default)]
pub(crate) struct Packet {
    header: AtomicU16,
    body: [AtomicU16; 27],
    completion_signal: AtomicU64,
}

/// A copy of a finished packet, laid out as a kernel dispatch.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Contents {
    pub header: Header,
    /// A vendor packet has its format in the low byte.
    setup: u16,
    workgroup: [u16; 3],
    grid: [u32; 3],
    private_segment_size: u32,
    group_segment_size: u32,
    pub kernel_object: u64,
    kernarg: u64,
    /// HIP's correlation id. An extended dispatch has the signal that it waits for here.
    mark: u64,
    completion_signal: u64,
}

const _: () = assert!(size_of::<Packet>() == 64);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Header(u16);

impl Header {
    const VENDOR: u8 = 0;
    const INVALID: u8 = 1;
    const DISPATCH: u8 = 2;
    const BARRIER_OR: u8 = 5;

    pub fn is_valid(self) -> bool {
        self.0 as u8 != Self::INVALID
    }

    /// Whether the packet starts only after all earlier ones have finished.
    pub fn is_ordered(self) -> bool {
        self.0 >> 8 & 1 == 1
    }
}

impl Packet {
    #[inline]
    pub fn header(&self) -> Header {
        Header(self.header.load(Acquire))
    }

    /// Only for a packet that is valid and has not been published. A ring in device memory is not
    /// cached, and each load from it is a round trip over PCIe, so this makes as few as it can.
    #[inline(always)]
    pub fn read(&self) -> Contents {
        let quarters = std::ptr::from_ref(self).cast::<__m128i>();
        // SAFETY: the slot is aligned, nobody writes it now, and any bytes are valid contents.
        unsafe { std::mem::transmute([0, 1, 2, 3].map(|quarter| quarters.add(quarter).read_volatile())) }
    }

    /// Only for a packet that has not been published.
    #[inline]
    pub fn set_completion_signal(&self, signal: Option<Signal>) {
        self.completion_signal.store(signal.map_or(0, Signal::handle), Relaxed);
        // A ring in device memory is write-combined, and ordinary ordering does not cover that.
        // SAFETY: every x86-64 processor has SSE.
        unsafe { std::arch::x86_64::_mm_sfence() };
    }
}

impl Contents {
    const PM4: u8 = 1;
    const BARRIER_VALUE: u8 = 2;
    /// Of GPUs that run workgroups in clusters.
    const EXTENDED_DISPATCH: u8 = 3;

    #[inline(always)]
    fn is_extended_dispatch(&self) -> bool {
        self.header.0 as u8 == Header::VENDOR && self.setup as u8 == Self::EXTENDED_DISPATCH
    }

    #[inline(always)]
    pub fn is_dispatch(&self) -> bool {
        self.header.0 as u8 == Header::DISPATCH || self.is_extended_dispatch()
    }

    /// Whether it is a dispatch that waits for a signal.
    #[inline(always)]
    pub fn has_dependency(&self) -> bool {
        self.is_extended_dispatch() && self.mark != 0
    }

    #[inline(always)]
    pub fn describe(&self, agent: u64, queue: u64, kernel: u64) -> Dispatch {
        let Self { workgroup, grid, private_segment_size, group_segment_size, mark, .. } = *self;
        let mut dispatch = Dispatch {
            agent,
            queue,
            kernel,
            workgroup,
            grid,
            private_segment_size,
            group_segment_size,
            mark,
        };
        if self.is_extended_dispatch() {
            (dispatch.grid, dispatch.mark) = (Self::grid_of_clusters(grid, workgroup), 0);
        }
        dispatch
    }

    /// In the grid's place an extended dispatch has the number of clusters, and the workgroups in each.
    #[cold]
    #[inline(never)]
    fn grid_of_clusters(words: [u32; 3], workgroup: [u16; 3]) -> [u32; 3] {
        let (clusters, sizes) = ([words[0], words[1] & 0xffff, words[1] >> 16], words[2].to_le_bytes());
        let items = |axis: usize| u32::from(sizes[axis]) * u32::from(workgroup[axis]);
        [0, 1, 2].map(|axis| clusters[axis].saturating_mul(items(axis)))
    }

    /// `None` also for a kind of packet whose layout we don't know.
    #[inline(always)]
    pub fn completion_signal(&self) -> Option<Signal> {
        let known = match self.header.0 as u8 {
            Header::VENDOR => {
                matches!(self.setup as u8, Self::PM4 | Self::BARRIER_VALUE | Self::EXTENDED_DISPATCH)
            }
            kind => (Header::DISPATCH..=Header::BARRIER_OR).contains(&kind),
        };
        // SAFETY: the program has made the packet valid, so the GPU would follow this handle too.
        known.then(|| unsafe { Signal::from_handle(self.completion_signal) })?
    }
}

#[cfg(test)]
impl RawQueue {
    pub fn in_plain_memory(size: u32, first_index: u64) -> Self {
        let ring =
            (0..size).map(|_| Packet { header: 1.into(), ..Packet::default() }).collect::<Vec<_>>().leak();
        Self(Box::leak(Box::new(Descriptor {
            kind: 0,
            features: 1,
            ring: ring.as_ptr() as u64,
            doorbell: 0,
            size,
            before_write_index: Default::default(),
            write_index: first_index.into(),
            before_read_index: Default::default(),
            read_index: first_index.into(),
            read_index_offset: 0,
        })))
    }

    pub fn fill(self, index: u64) {
        self.packet(index).header.store(Header::DISPATCH.into(), std::sync::atomic::Ordering::Release);
    }

    pub fn consume(self) {
        self.packet(self.read_index()).header.store(Header::INVALID.into(), Relaxed);
        self.0.read_index.fetch_add(1, std::sync::atomic::Ordering::Release);
    }
}
