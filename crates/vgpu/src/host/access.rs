//! The device's reads and writes of host memory.
//!
//! An application can unmap memory that it has lent to the GPU. So each access is one of a few
//! instructions in a known range, and the device's own signal handler turns a fault there into an
//! error. They are also the right kind of access for memory that other threads change: on x86-64
//! each load acquires and each store releases.

use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use super::catch;

std::arch::global_asm!(
    ".pushsection .text.wavetap_vgpu_access, \"ax\", @progbits",
    ".macro routine name",
    ".globl wavetap_vgpu_\\name",
    ".hidden wavetap_vgpu_\\name",
    "wavetap_vgpu_\\name:",
    ".endm",
    "routine load32; mov eax, [rdi]; xor edx, edx; ret",
    "routine load64; mov rax, [rdi]; xor edx, edx; ret",
    "routine store16; mov [rdi], si; xor edx, edx; ret",
    "routine store32; mov [rdi], esi; xor edx, edx; ret",
    "routine store64; mov [rdi], rsi; xor edx, edx; ret",
    "routine add64; lock add [rdi], rsi; xor edx, edx; ret",
    "routine copy; mov rcx, rdx; rep movsb; xor edx, edx; ret",
    "routine failed; mov edx, 1; ret",
    ".purgem routine",
    ".popsection",
);

#[repr(C)]
struct Outcome {
    value: u64,
    failed: u64,
}

unsafe extern "sysv64" {
    fn wavetap_vgpu_load32(address: usize) -> Outcome;
    fn wavetap_vgpu_load64(address: usize) -> Outcome;
    fn wavetap_vgpu_store16(address: usize, value: u64) -> Outcome;
    fn wavetap_vgpu_store32(address: usize, value: u64) -> Outcome;
    fn wavetap_vgpu_store64(address: usize, value: u64) -> Outcome;
    fn wavetap_vgpu_add64(address: usize, value: u64) -> Outcome;
    fn wavetap_vgpu_copy(to: usize, from: usize, bytes: usize) -> Outcome;
    fn wavetap_vgpu_failed() -> Outcome;
}

#[derive(Clone, Copy, Debug)]
pub enum Operation<'a> {
    Load32,
    Load64,
    Store16(u16),
    Store32(u32),
    Store64(u64),
    Add64(u64),
    Write(&'a [u8]),
}

impl Operation<'_> {
    pub fn bytes(self) -> usize {
        match self {
            Self::Store16(_) => 2,
            Self::Load32 | Self::Store32(_) => 4,
            Self::Load64 | Self::Store64(_) | Self::Add64(_) => 8,
            Self::Write(bytes) => bytes.len(),
        }
    }
}

/// Host memory that the application has handed to the GPU. No Rust value lives in it.
#[derive(Clone, Copy, Debug)]
pub struct Lent {
    address: usize,
    bytes: usize,
}

impl Lent {
    /// # Safety
    /// The range is a GPU buffer's, and the result is dropped before that buffer is unmapped.
    pub unsafe fn new(address: usize, bytes: usize) -> Self {
        Self { address, bytes }
    }

    pub fn len(self) -> usize {
        self.bytes
    }

    fn at(self, offset: usize, bytes: usize) -> Option<usize> {
        (offset.checked_add(bytes)? <= self.bytes).then(|| self.address.wrapping_add(offset))
    }

    /// Gives the value that a load read, or `None` if the memory is gone or out of range.
    #[inline]
    pub fn apply(self, offset: usize, operation: Operation<'_>) -> Option<u64> {
        let address = self.at(offset, operation.bytes())?;
        // SAFETY: `at` keeps the access within the lent range.
        checked(unsafe {
            match operation {
                Operation::Load32 => wavetap_vgpu_load32(address),
                Operation::Load64 => wavetap_vgpu_load64(address),
                Operation::Store16(value) => wavetap_vgpu_store16(address, value.into()),
                Operation::Store32(value) => wavetap_vgpu_store32(address, value.into()),
                Operation::Store64(value) => wavetap_vgpu_store64(address, value),
                Operation::Add64(value) => wavetap_vgpu_add64(address, value),
                Operation::Write(bytes) => wavetap_vgpu_copy(address, bytes.as_ptr() as usize, bytes.len()),
            }
        })
    }

    pub fn read(self, offset: usize, into: &mut [u8]) -> Option<()> {
        let from = self.at(offset, into.len())?;
        // SAFETY: `at` keeps the source within the lent range, and the target is the slice.
        checked(unsafe { wavetap_vgpu_copy(into.as_mut_ptr() as usize, from, into.len()) }).map(drop)
    }
}

fn checked(outcome: Outcome) -> Option<u64> {
    (outcome.failed == 0).then_some(outcome.value)
}

/// Installs the handler. Only the device's process may call this: its handlers are its own.
pub(super) fn catch_faults() {
    extern "C" fn on_fault(_: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
        let routines = wavetap_vgpu_load32 as *const () as i64..wavetap_vgpu_failed as *const () as i64;
        // SAFETY: the kernel passes the interrupted context. The routines use no stack, so
        // `failed` can return for any of them.
        unsafe {
            let registers = &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs;
            let next = &mut registers[libc::REG_RIP as usize];
            if routines.contains(next) {
                *next = routines.end;
            } else if !catch::abandon(registers, (*info).si_addr().addr()) {
                libc::_exit(1);
            }
        }
    }
    // SAFETY: all zeros are a valid action and an empty set, and the handler has the flag's type.
    unsafe {
        let (mut action, mut faults): (libc::sigaction, libc::sigset_t) = mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO;
        for signal in [libc::SIGSEGV, libc::SIGBUS] {
            libc::sigaction(signal, &action, ptr::null_mut());
            libc::sigaddset(&mut faults, signal);
        }
        libc::sigprocmask(libc::SIG_UNBLOCK, &faults, ptr::null_mut());
    }
}
