//! Host memory behind a range of GPU addresses: the interpreter's only raw memory access.
//!
//! # Safety
//! Every access is checked against the region's bounds first, once for all lanes in a [`Span`].
//! The host and other waves change the memory at any time, so no reference to plain data in it is
//! ever made. An aligned value of up to eight bytes moves in one piece.
#![allow(unsafe_code)]

use std::{
    alloc::{self, Layout},
    hint::black_box,
    marker::PhantomData,
    ptr,
    sync::atomic::{AtomicU32, AtomicU64, Ordering::SeqCst},
};

use super::wave::{LANES, Row, lanes};

/// A run of GPU addresses that is one run of host memory.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    address: u64,
    host: *mut u8,
    length: u64,
    writable: bool,
    memory: PhantomData<&'a [u8]>,
}

impl<'a> Region<'a> {
    pub(crate) const EMPTY: Region<'a> =
        Region { address: 0, host: ptr::null_mut(), length: 0, writable: false, memory: PhantomData };

    /// # Safety
    /// For all of `'a`, the `length` bytes at `host` can be read, and written if `writable`.
    pub unsafe fn new(address: u64, host: *mut u8, length: u64, writable: bool) -> Region<'a> {
        Region { address, host, length, writable, memory: PhantomData }
    }

    /// Writable memory that threads can share.
    #[cfg(test)]
    pub(crate) fn from_atomics(address: u64, words: &'a [AtomicU64]) -> Region<'a> {
        // SAFETY: the words are borrowed, and atomics may be written through a shared reference.
        unsafe { Region::new(address, words.as_ptr().cast_mut().cast(), size_of_val(words) as u64, true) }
    }

    /// Memory that starts at address 0, and that nobody else sees.
    pub(crate) fn exclusive(bytes: &'a mut [u8]) -> Region<'a> {
        // SAFETY: the bytes are borrowed mutably.
        unsafe { Region::new(0, bytes.as_mut_ptr(), bytes.len() as u64, true) }
    }

    #[cfg(test)]
    pub(crate) fn read_only(self) -> Region<'a> {
        Region { writable: false, ..self }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.address) < self.length
    }

    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.writable
    }

    /// The host's address of `size` bytes, if all are inside.
    #[inline(always)]
    fn pointer(&self, address: u64, size: u64) -> Option<*mut u8> {
        let offset = address.wrapping_sub(self.address);
        (offset < self.length && size <= self.length - offset)
            .then(|| self.host.wrapping_add(offset as usize))
    }

    /// Does nothing, and returns `None`, unless all the bytes are inside.
    #[inline(always)]
    pub(crate) fn read(&self, address: u64, bytes: &mut [u8]) -> Option<()> {
        let from = self.pointer(address, bytes.len() as u64)?;
        // SAFETY: `pointer` checked the range.
        unsafe { copy(from, bytes.as_mut_ptr(), bytes.len()) };
        Some(())
    }

    /// Does nothing, and returns `None`, unless all the bytes are inside and writable.
    #[inline(always)]
    pub(crate) fn write(&self, address: u64, bytes: &[u8]) -> Option<()> {
        let to = self.pointer(address, bytes.len() as u64).filter(|_| self.writable)?;
        // SAFETY: `pointer` checked the range, and the region is writable.
        unsafe { copy(bytes.as_ptr(), to, bytes.len()) };
        Some(())
    }

    /// Atomically replaces an aligned value of eight bytes, or else four, and returns the old one.
    #[inline(always)]
    pub(crate) fn update(&self, address: u64, size: usize, change: impl Fn(u64) -> u64) -> Option<u64> {
        let size = if size == 8 { 8 } else { 4 };
        let at = self.pointer(address, size as u64).filter(|at| self.writable && at.addr() % size == 0)?;
        if size == 8 {
            // SAFETY: the place is inside, writable and aligned.
            let word = unsafe { AtomicU64::from_ptr(at.cast()) };
            word.fetch_update(SeqCst, SeqCst, |old| Some(change(old))).ok()
        } else {
            // SAFETY: as above.
            let word = unsafe { AtomicU32::from_ptr(at.cast()) };
            word.fetch_update(SeqCst, SeqCst, |old| Some(change(old.into()) as u32)).ok().map(u64::from)
        }
    }

    /// The `size` bytes at `base` plus each lane's offset, if all are inside and allow the access.
    #[inline(always)]
    pub(crate) fn span<'s>(
        &'s self,
        base: u64,
        offsets: &'s Row,
        size: u32,
        write: bool,
    ) -> Option<Span<'s>> {
        let (mut least, mut most) = (u32::MAX, 0);
        for offset in offsets.0 {
            (least, most) = (least.min(offset), most.max(offset));
        }
        let reach = u64::from(most - least) + u64::from(size);
        let first =
            self.pointer(base.wrapping_add(least.into()), reach).filter(|_| self.writable || !write)?;
        let origin = first.wrapping_sub(least as usize);
        // Offsets this close together can't wrap around within a run.
        let step = if most - least < 1 << 31 { step_within_runs(offsets) } else { None };
        Some(Span { origin, offsets, size, step, write })
    }
}

/// Zeroed rows, of which the allocator need only back those that get used.
pub(super) fn untouched_rows<const COUNT: usize>() -> Box<[Row; COUNT]> {
    const { assert!(COUNT > 0) };
    let layout = Layout::new::<[Row; COUNT]>();
    // SAFETY: the layout isn't empty.
    let rows = unsafe { alloc::alloc_zeroed(layout) };
    if rows.is_null() {
        alloc::handle_alloc_error(layout);
    }
    // SAFETY: the block is the global allocator's, with this type's layout, and zeros are valid rows.
    unsafe { Box::from_raw(rows.cast()) }
}

/// Lanes in a run: as many as a host vector has, and no more than a tile's row usually does.
const RUN: usize = 8;
const PLACE_IN_RUN: [u32; RUN] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The distance from each lane's offset to the next, if it is the same within all runs.
#[inline(always)]
fn step_within_runs(offsets: &Row) -> Option<u32> {
    let step = offsets.0[1].wrapping_sub(offsets.0[0]);
    // Seen through, the first lane of each run would be dropped from the loop, which then isn't vectorised.
    let (firsts, places) = black_box((offsets, &PLACE_IN_RUN));
    let ramp = places.map(|place| step.wrapping_mul(place));
    let mut differences = [0; RUN];
    for start in (0..LANES).step_by(RUN) {
        for lane in 0..RUN {
            differences[lane] |= offsets.0[start + lane].wrapping_sub(firsts.0[start]) ^ ramp[lane];
        }
    }
    (differences == [0; RUN]).then_some(step)
}

/// Copies in the widest pieces that fit, so that no aligned value is torn.
///
/// # Safety
/// `length` bytes can be read at `from` and written at `to`.
#[inline(always)]
unsafe fn copy(from: *const u8, to: *mut u8, length: usize) {
    #[derive(Clone, Copy)]
    #[repr(C, packed)]
    struct Piece<T>(T);
    let mut done = 0;
    macro_rules! pieces {
        ($($width:ty),*) => {$(
            while length - done >= size_of::<$width>() {
                // SAFETY: the piece is within `length`, and needs no alignment. It is volatile to keep
                // the loop from becoming a call to `memcpy`, which may move bytes twice or singly.
                unsafe {
                    let piece = from.add(done).cast::<Piece<$width>>().read_volatile();
                    to.add(done).cast::<Piece<$width>>().write_volatile(piece);
                }
                done += size_of::<$width>();
            }
        )*};
    }
    pieces!(u64, u32, u16, u8);
}

/// An integer, of which every bit pattern is a value.
pub(crate) trait Element: Copy + Default {}
impl Element for u8 {}
impl Element for u16 {}
impl Element for u32 {}
impl Element for u64 {}

/// The same number of bytes for each lane, all known to be inside one region.
pub(crate) struct Span<'s> {
    /// Where offset 0 is, which may be outside the region.
    origin: *mut u8,
    offsets: &'s Row,
    size: u32,
    /// From one lane's offset to the next within a run, if that is always the same.
    step: Option<u32>,
    write: bool,
}

impl Span<'_> {
    #[inline(always)]
    fn has<T>(&self, at: u32) -> bool {
        at as usize + size_of::<T>() <= self.size as usize
    }

    #[inline(always)]
    fn place<T>(&self, lane: usize, at: u32) -> *mut T {
        self.origin.wrapping_add(at as usize).wrapping_add(self.offsets.0[lane] as usize).cast()
    }

    /// Whether the lanes of each run have one address.
    #[inline(always)]
    pub(crate) fn repeats(&self) -> bool {
        self.step == Some(0)
    }

    /// Whether each run is an array of `T`.
    #[inline(always)]
    fn has_arrays_of<T>(&self) -> bool {
        self.step == Some(size_of::<T>() as u32)
    }

    /// Reads the `T` that is `at` bytes into each lane's part. Past the part's end it reads nothing.
    #[inline(always)]
    pub(crate) fn gather<T: Element>(&self, at: u32, values: &mut [T; LANES]) {
        if !self.has::<T>(at) {
            return;
        }
        // SAFETY: each lane's `T` is inside its part of the span, and an array is made of just those.
        unsafe {
            if self.repeats() {
                for (index, run) in values.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
                    *run = [self.place::<T>(index * RUN, at).read_unaligned(); RUN];
                }
            } else if self.has_arrays_of::<T>() {
                for (index, run) in values.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
                    *run = self.place::<[T; RUN]>(index * RUN, at).read_unaligned();
                }
            } else {
                for (lane, value) in values.iter_mut().enumerate() {
                    *value = self.place::<T>(lane, at).read_unaligned();
                }
            }
        }
    }

    /// Writes the `T` that is `at` bytes into the part of each lane in `mask`. The highest lane wins.
    #[inline(always)]
    pub(crate) fn scatter<T: Element>(&self, at: u32, values: &[T; LANES], mask: u64) {
        if !self.has::<T>(at) || !self.write {
            return;
        }
        // SAFETY: as in `gather`, and the region was found writable.
        unsafe {
            if mask != u64::MAX {
                lanes(mask).for_each(|lane| self.place::<T>(lane, at).write_unaligned(values[lane]));
            } else if self.has_arrays_of::<T>() {
                for (index, run) in values.as_chunks::<RUN>().0.iter().enumerate() {
                    self.place::<[T; RUN]>(index * RUN, at).write_unaligned(*run);
                }
            } else {
                for (lane, value) in values.iter().enumerate() {
                    self.place::<T>(lane, at).write_unaligned(*value);
                }
            }
        }
    }
}
