//! The memory of the device's process: its stacks and its heap, in one region.
//!
//! The device cannot use `malloc`, whose locks a stopped or killed thread of the application may
//! hold. Code that runs on a stack in the region allocates from the region, and all other code from
//! `malloc`. Blocks have sizes that are powers of two, and are kept for reuse when freed.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{io, ptr};

const PAGE_BYTES: usize = 4096;
/// A free block of this size, such as a wave's registers, gives its pages back to the system, and so
/// holds only zeros after its first word.
const LARGE_BYTES: usize = 128 << 10;
const STACK_BYTES: usize = 2 << 20;
/// Only the pages that get used cost anything.
const REGION_BYTES: usize = 8 << 30;
/// The device's, its launcher's and its workers'. They come first in the region.
const STACKS: usize = 1 + wavetap_vgpu_settings::MAX_WORKERS;

struct Heap {
    /// 0 while there is no region.
    region: AtomicUsize,
    stacks_used: AtomicUsize,
    /// For each stack, where a fault on it is caught.
    catchers: [AtomicUsize; STACKS],
    /// Guards the fields below, which are atomics only to be static. Only the device's threads take it.
    locked: AtomicBool,
    unused: AtomicUsize,
    /// For each size, the first free block, which holds the address of the next.
    free: [AtomicUsize; usize::BITS as usize],
}

#[global_allocator]
static HEAP: Heap = Heap {
    region: AtomicUsize::new(0),
    stacks_used: AtomicUsize::new(0),
    catchers: [const { AtomicUsize::new(0) }; STACKS],
    locked: AtomicBool::new(false),
    unused: AtomicUsize::new(0),
    free: [const { AtomicUsize::new(0) }; usize::BITS as usize],
};

/// Makes the region, and returns the tops of two stacks in it. A forked child that starts a device
/// of its own leaves its parent's region behind.
pub fn create() -> io::Result<[*mut c_void; 2]> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the kernel picks the address, so nothing is replaced.
    let region = unsafe {
        libc::mmap(ptr::null_mut(), REGION_BYTES, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0)
    };
    if region == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    // A huge page would back all the registers of sixteen waves, of which most are never used.
    for advice in [libc::MADV_DONTDUMP, libc::MADV_NOHUGEPAGE] {
        // SAFETY: the range is the new mapping.
        unsafe { libc::madvise(region, REGION_BYTES, advice) };
    }
    HEAP.free.iter().chain(&HEAP.catchers).for_each(|word| word.store(0, Relaxed));
    HEAP.locked.store(false, Relaxed);
    HEAP.stacks_used.store(0, Relaxed);
    HEAP.unused.store(region as usize + STACKS * STACK_BYTES, Relaxed);
    HEAP.region.store(region as usize, Relaxed);
    new_stack().zip(new_stack()).map(Into::into).ok_or(io::ErrorKind::OutOfMemory.into())
}

/// The top of an unused stack in the region.
pub fn new_stack() -> Option<*mut c_void> {
    let (region, number) = (HEAP.region.load(Relaxed), HEAP.stacks_used.fetch_add(1, Relaxed));
    (region != 0 && number < STACKS).then(|| {
        let bottom = (region + number * STACK_BYTES) as *mut c_void;
        // SAFETY: the page is the region's, and unused. It guards the stack.
        unsafe { libc::mprotect(bottom, PAGE_BYTES, libc::PROT_NONE) };
        bottom.wrapping_byte_add(STACK_BYTES)
    })
}

/// A word that is the calling thread's own, if it is one of the device's process.
pub fn catcher() -> Option<&'static AtomicUsize> {
    let local = 0u8;
    HEAP.catchers.get((&raw const local).addr().wrapping_sub(HEAP.region.load(Relaxed)) / STACK_BYTES)
}

impl Heap {
    fn holds(&self, address: usize) -> bool {
        let region = self.region.load(Relaxed);
        region != 0 && address.wrapping_sub(region) < REGION_BYTES
    }

    fn while_locked<R>(&self, work: impl FnOnce() -> R) -> R {
        while self.locked.swap(true, Acquire) {
            std::thread::yield_now();
        }
        let result = work();
        self.locked.store(false, Release);
        result
    }

    fn on_device(&self) -> bool {
        let local = 0u8;
        self.holds((&raw const local).addr())
    }

    fn list(&self, layout: Layout) -> (usize, &AtomicUsize) {
        let bytes = layout.size().max(layout.align()).max(size_of::<usize>()).next_power_of_two();
        (bytes, &self.free[bytes.trailing_zeros() as usize])
    }
}

// SAFETY: a block is aligned to its size, lies in the region, and is either lent or on one list.
// Only the device touches the lists, and a block goes back to where it came from or is leaked.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !self.on_device() {
            // SAFETY: the caller's promise about `layout`.
            return unsafe { System.alloc(layout) };
        }
        let (bytes, list) = self.list(layout);
        self.while_locked(|| {
            let first = list.load(Relaxed) as *mut usize;
            if !first.is_null() {
                // SAFETY: `dealloc` wrote the next block's address there.
                list.store(unsafe { first.read() }, Relaxed);
                return first.cast();
            }
            let block = self.unused.load(Relaxed).next_multiple_of(bytes);
            if bytes > REGION_BYTES || !self.holds(block + bytes - 1) {
                return ptr::null_mut();
            }
            self.unused.store(block + bytes, Relaxed);
            block as *mut u8
        })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if !self.on_device() {
            // SAFETY: the caller's promise about `layout`.
            return unsafe { System.alloc_zeroed(layout) };
        }
        // SAFETY: as above.
        let block = unsafe { self.alloc(layout) };
        if !block.is_null() {
            let dirty = if self.list(layout).0 >= LARGE_BYTES { size_of::<usize>() } else { layout.size() };
            // SAFETY: the block has that many bytes.
            unsafe { block.write_bytes(0, dirty) };
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.holds(block.addr()) {
            // SAFETY: it isn't the region's, so `System` lent it.
            unsafe { System.dealloc(block, layout) };
        } else if self.on_device() {
            let (bytes, list) = self.list(layout);
            // SAFETY: a large block is whole pages, and nobody needs what it holds.
            if bytes >= LARGE_BYTES && unsafe { libc::madvise(block.cast(), bytes, libc::MADV_DONTNEED) } != 0
            {
                // SAFETY: as above. The application has locked its memory.
                unsafe { block.write_bytes(0, bytes) };
            }
            self.while_locked(|| {
                // SAFETY: every block is large and aligned enough for an address.
                unsafe { block.cast::<usize>().write(list.load(Relaxed)) };
                list.store(block as usize, Relaxed);
            });
        }
    }
}
