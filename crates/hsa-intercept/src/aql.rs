//! A queue and its packets as the GPU sees them.
//!
//! # Safety
//! A [`RawQueue`] is used only while the queue lives: from a call that names it, or by the timer
//! under the lock that the destroy hook takes first.
#![allow(unsafe_code)]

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

    /// Whether a GPU reads it, and not host software.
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

/// Laid out as a kernel dispatch. The header and the signal are where they are in other kinds.
#[repr(C)]
#[derive(Default)]
pub(crate) struct Packet {
    header: AtomicU16,
    /// A vendor packet has its format in the low byte.
    setup: AtomicU16,
    workgroup: [AtomicU16; 3],
    grid: [AtomicU32; 3],
    private_segment_size: AtomicU32,
    group_segment_size: AtomicU32,
    kernel_object: AtomicU64,
    kernarg_and_reserved: [AtomicU64; 2],
    completion_signal: AtomicU64,
}

const _: () = assert!(size_of::<Packet>() == 64);

#[derive(Clone, Copy)]
pub(crate) struct Header(u16);

impl Header {
    const VENDOR: u8 = 0;
    const INVALID: u8 = 1;
    const DISPATCH: u8 = 2;
    const BARRIER_OR: u8 = 5;

    pub fn is_valid(self) -> bool {
        self.0 as u8 != Self::INVALID
    }

    pub fn is_dispatch(self) -> bool {
        self.0 as u8 == Self::DISPATCH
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

    #[inline]
    pub fn kernel_object(&self) -> u64 {
        self.kernel_object.load(Relaxed)
    }

    #[inline]
    pub fn describe(&self, agent: u64, queue: u64, kernel: u64) -> Dispatch {
        Dispatch {
            agent,
            queue,
            kernel,
            workgroup: self.workgroup.each_ref().map(|size| size.load(Relaxed)),
            grid: self.grid.each_ref().map(|size| size.load(Relaxed)),
            private_segment_size: self.private_segment_size.load(Relaxed),
            group_segment_size: self.group_segment_size.load(Relaxed),
            mark: self.kernarg_and_reserved[1].load(Relaxed),
        }
    }

    /// `None` also for a kind of packet whose layout we don't know.
    #[inline]
    pub fn completion_signal(&self, header: Header) -> Option<Signal> {
        const PM4: u8 = 1;
        const BARRIER_VALUE: u8 = 2;
        let known = match header.0 as u8 {
            Header::VENDOR => matches!(self.setup.load(Relaxed) as u8, PM4 | BARRIER_VALUE),
            kind => (Header::DISPATCH..=Header::BARRIER_OR).contains(&kind),
        };
        // SAFETY: the program has made the packet valid, so the GPU would follow this handle too.
        known.then(|| unsafe { Signal::from_handle(self.completion_signal.load(Relaxed)) })?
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
