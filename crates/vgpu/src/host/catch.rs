//! Running code that reaches lent memory through plain pointers, as the interpreter does.
//!
//! If such an access faults, the device's signal handler abandons the frames above [`guarded`].
//! So the code must hold no lock there, and whatever those frames own is leaked.

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

use super::heap;

std::arch::global_asm!(
    ".pushsection .text.wavetap_vgpu_catch, \"ax\", @progbits",
    ".globl wavetap_vgpu_guard, wavetap_vgpu_landing",
    ".hidden wavetap_vgpu_guard, wavetap_vgpu_landing",
    "wavetap_vgpu_guard:",
    "push rbx; push rbp; push r12; push r13; push r14; push r15",
    "sub rsp, 8; stmxcsr [rsp]",
    "mov [rdx], rsp",
    "call rsi",
    "jmp 2f",
    "wavetap_vgpu_landing:",
    "ldmxcsr [rsp]",
    "2: add rsp, 8",
    "pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx",
    "ret",
    ".popsection",
);

unsafe extern "sysv64" {
    /// Calls `body(argument)` with its stack pointer in `catcher`. After a fault, returns the address.
    fn wavetap_vgpu_guard(
        argument: *mut c_void,
        body: extern "sysv64" fn(*mut c_void),
        catcher: *mut usize,
    ) -> usize;
    fn wavetap_vgpu_landing();
}

/// The result of `work`, or the host address at which it faulted. A device that is a thread of the
/// application has no handler, and so catches nothing.
pub fn guarded<R>(mut work: impl FnMut() -> R) -> Result<R, usize> {
    extern "sysv64" fn body(argument: *mut c_void) {
        // SAFETY: the argument is `call` below, which outlives this.
        (unsafe { &mut *argument.cast::<&mut dyn FnMut()>() })();
    }
    let Some(catcher) = heap::catcher() else { return Ok(work()) };
    let mut result = None;
    // A panic must not cross the assembly, so it is carried over.
    let mut call: &mut dyn FnMut() =
        &mut || result = Some(std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut work)));
    // SAFETY: the routine keeps the C calling convention on both of its ways out.
    let address = unsafe { wavetap_vgpu_guard((&raw mut call).cast(), body, catcher.as_ptr()) };
    catcher.store(0, Relaxed);
    Ok(result.ok_or(address)?.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

/// Makes the interrupted code return from [`guarded`], and says whether it was in there.
pub(super) fn abandon(registers: &mut [libc::greg_t], address: usize) -> bool {
    let Some(stack) = heap::catcher().map(|catcher| catcher.load(Relaxed)).filter(|&stack| stack != 0) else {
        return false;
    };
    registers[libc::REG_RSP as usize] = stack as i64;
    registers[libc::REG_RAX as usize] = address as i64;
    registers[libc::REG_RIP as usize] = wavetap_vgpu_landing as *const () as i64;
    true
}
