//! HIP's functions. None touches an argument, so none depends on a signature.
//!
//! They carry no symbol version: the loader lets such a definition serve a reference of any version,
//! and no HIP defines one name twice.
//!
//! # Safety
//! `r10` and `r11` carry no argument and belong to the callee.
#![allow(unsafe_code)]

use std::arch::naked_asm;

use wavetap_preload::boundary;

use crate::table::{COMPILER, RUNTIME, Table};

macro_rules! export {
    ($table:ident, $name:expr, $slot:expr) => {
        const _: () = {
            #[unsafe(naked)]
            #[unsafe(export_name = $name)]
            unsafe extern "C" fn jump() {
                naked_asm!(
                    "mov r11, [rip + {table}]",
                    "mov r10d, {slot}",
                    "jmp [r11 + 8 * {slot}]",
                    table = sym $table,
                    slot = const $slot,
                )
            }
        };
    };
}

macro_rules! export_row {
    // The export of this name is the older of two twins, and is among the aliases.
    ($table:ident, hipChooseDevice, $slot:literal) => {};
    ($table:ident, $name:ident, $slot:literal) => {
        export!($table, stringify!($name), $slot);
    };
}

macro_rules! export_rows {
    ($table:ident $($slot:literal $name:ident($($argument:tt)*) -> $returns:ty;)*) => {
        $(export_row!($table, $name, $slot);)*
    };
}

macro_rules! export_aliases {
    ($($name:literal => $id:ident,)*) => { $(export!(RUNTIME, $name, wavetap_abi::sdk::$id.0);)* };
}

wavetap_abi::for_each_hip_runtime_call!(export_rows, RUNTIME);
wavetap_abi::for_each_hip_compiler_call!(export_rows, COMPILER);
crate::names::for_each_alias!(export_aliases);

/// Defines where a table's calls go until it is ready. It keeps every register that can hold an
/// argument, asks where the call belongs, and goes on there.
macro_rules! first_call {
    ($name:ident, $table:ident) => {
        #[unsafe(naked)]
        pub(crate) unsafe extern "C" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                "sub rsp, 184",
                ".cfi_adjust_cfa_offset 184",
                "mov [rsp + 128], rdi; mov [rsp + 136], rsi; mov [rsp + 144], rdx",
                "mov [rsp + 152], rcx; mov [rsp + 160], r8; mov [rsp + 168], r9",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movups [rsp + 16 * \\n], xmm\\n",
                ".endr",
                "lea rdi, [rip + {table}]",
                "mov esi, r10d",
                "call {route}",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movups xmm\\n, [rsp + 16 * \\n]",
                ".endr",
                "mov rdi, [rsp + 128]; mov rsi, [rsp + 136]; mov rdx, [rsp + 144]",
                "mov rcx, [rsp + 152]; mov r8, [rsp + 160]; mov r9, [rsp + 168]",
                "add rsp, 184",
                ".cfi_adjust_cfa_offset -184",
                "jmp rax",
                ".cfi_endproc",
                table = sym $table,
                route = sym route,
            )
        }
    };
}

first_call!(first_runtime_call, RUNTIME);
first_call!(first_compiler_call, COMPILER);

extern "C" fn route(table: &'static Table, slot: usize) -> usize {
    // SAFETY: `errno` is the calling thread's own.
    let errno = unsafe { *libc::__errno_location() };
    let target = boundary(None, || table.route(slot)).unwrap_or_else(|| table.stand_in(slot));
    // SAFETY: as above; and `dlerror` only takes this thread's last message, which is a search of ours.
    unsafe {
        libc::dlerror();
        *libc::__errno_location() = errno;
    }
    target
}
