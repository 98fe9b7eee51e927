//! Reads what a program's pointer points to, whatever the pointer is.
//!
//! # Safety
//! Only the live part of the calling thread's own stack is read directly: no other memory is sure to stay
//! mapped. For the rest the kernel makes the copy, and fails where we would fault. Nothing here changes
//! `errno`.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

/// No piece of a string crosses a multiple of this, so each lies in one page.
const PIECE: usize = 256;

/// Fills `into` from `address`, if all of that can be read.
pub(super) fn read(address: usize, into: &mut [u8]) -> bool {
    if address == 0 {
        return false;
    }
    // SAFETY: libc gives the calling thread's own `errno`.
    let (errno, before) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
    let done = from_own_stack(address, into)
        || through_kernel(address, into).unwrap_or_else(|| through_pipe(address, into));
    // SAFETY: as above.
    unsafe { *errno = before };
    done
}

/// Appends the string at `address`, up to its end, to `limit` bytes or to the end of readable memory.
/// False if not even its start can be read.
pub(super) fn string(address: usize, limit: usize, out: &mut Vec<u8>) -> bool {
    let (mut length, mut piece) = (0, [0; PIECE]);
    while length < limit {
        let next = address.wrapping_add(length);
        let piece = &mut piece[..(PIECE - next % PIECE).min(limit - length)];
        if !read(next, piece) {
            return length > 0;
        }
        let end = piece.iter().position(|&byte| byte == 0);
        out.extend_from_slice(&piece[..end.unwrap_or(piece.len())]);
        if end.is_some() {
            break;
        }
        length += piece.len();
    }
    true
}

/// The addresses of the thread's stack; empty if libc can't tell.
struct Stack(Range<usize>);

impl Default for Stack {
    fn default() -> Self {
        let (mut attributes, mut low, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
        // SAFETY: the attributes are used only once they are filled in, and are destroyed once.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstack(attributes.as_ptr(), &mut low, &mut size);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        Self(low.addr()..low.addr() + size)
    }
}

wavetap_preload::per_thread! { static STACK: Stack; }

/// Most pointers lead to a caller's local variable, and this spares them a system call.
fn from_own_stack(address: usize, into: &mut [u8]) -> bool {
    let (stack, here) = (STACK.with(|stack| stack.0.clone()), ptr::from_ref(&address).addr());
    // A coroutine or a signal handler may be running on some other stack.
    let is_live = stack.contains(&here) && address >= here && into.len() <= stack.end.saturating_sub(address);
    if is_live {
        // SAFETY: a stack is mapped from the running frame to its top. The bytes may be another thread's
        // to write or not yet written, so they are copied outside the compiler's view.
        unsafe {
            std::arch::asm!(
                "rep movsb",
                inout("rdi") into.as_mut_ptr() => _,
                inout("rsi") address => _,
                inout("rcx") into.len() => _,
                options(nostack, preserves_flags),
            );
        }
    }
    is_live
}

/// `None` if a sandbox refuses the call.
fn through_kernel(address: usize, into: &mut [u8]) -> Option<bool> {
    let local = libc::iovec { iov_base: into.as_mut_ptr().cast(), iov_len: into.len() };
    let remote = libc::iovec { iov_base: ptr::with_exposed_provenance_mut(address), iov_len: into.len() };
    // The thread's id, because the process's leads nowhere once the main thread has ended.
    // SAFETY: the kernel writes only to `into`, and checks `remote`.
    let count = unsafe { libc::process_vm_readv(libc::gettid(), &local, 1, &remote, 1, 0) };
    let answered = count >= 0 || std::io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT);
    answered.then_some(count == into.len() as isize)
}

/// The pipe is not kept, because programs close descriptors that they don't know.
pub(super) fn through_pipe(address: usize, into: &mut [u8]) -> bool {
    let (mut ends, length) = ([0; 2], into.len());
    // SAFETY: the kernel checks the source and writes only to `into`; the descriptors are ours alone.
    unsafe {
        if libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC | libc::O_NONBLOCK) != 0 {
            return false;
        }
        let done = libc::write(ends[1], ptr::with_exposed_provenance::<c_void>(address), length)
            == length as isize
            && libc::read(ends[0], into.as_mut_ptr().cast(), length) == length as isize;
        libc::close(ends[0]);
        libc::close(ends[1]);
        done
    }
}

/// A readable page between two that are not. It is never unmapped.
#[cfg(test)]
pub(super) fn lone_page() -> &'static mut [u8] {
    const PAGE: usize = 4096;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the mapping is new, so nothing else refers to it.
    unsafe {
        let page = libc::mmap(ptr::null_mut(), 3 * PAGE, libc::PROT_NONE, flags, -1, 0).byte_add(PAGE);
        assert_eq!(libc::mprotect(page, PAGE, libc::PROT_READ | libc::PROT_WRITE), 0);
        std::slice::from_raw_parts_mut(page.cast(), PAGE)
    }
}
