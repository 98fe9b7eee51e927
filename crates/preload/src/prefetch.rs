//! Fetches memory for writing, ahead of its use.
//!
//! A line that another core or the GPU has touched takes hundreds of nanoseconds to get back. The
//! program's own stores would hide that wait, but our atomic steps come after them and cannot.
#![allow(unsafe_code)]

#[inline(always)]
pub fn for_writing<T>(start: *const T, bytes: usize) {
    for offset in (0..bytes).step_by(64) {
        let address = start.wrapping_byte_add(offset);
        // SAFETY: a prefetch of any address is harmless, and changes nothing that a program can see.
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
        };
    }
}
