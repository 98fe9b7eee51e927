//! What every library that lives in someone else's process needs: a panic boundary, messages that
//! take no lock, settings that a set-user-id process ignores, library loading, the host clock, state
//! that recording reads without a lock, a reserve of memory, and threads that take none of the
//! program's signals.

pub mod devices;
pub mod env;
pub mod library;
pub mod local;
pub mod lock;
pub mod log;
pub mod map;
pub mod memory;
pub mod per_thread;
pub mod prefetch;
pub mod process;
pub mod streams;
pub mod thread;
pub mod time;

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the body of a C entry point, and gives `fallback` if it panics.
#[inline(always)]
pub fn boundary<T>(fallback: T, body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(fallback)
}

/// Runs a `fn()` when the library is loaded.
#[macro_export]
macro_rules! constructor {
    ($function:path) => {
        const _: () = {
            extern "C" fn run() {
                $crate::boundary((), $function);
            }
            #[used]
            #[unsafe(link_section = ".init_array")]
            static ENTRY: extern "C" fn() = run;
        };
    };
}

/// Gives the library a weak reference to `rocprofiler_configure`. A linker exports a program's own
/// only if some library refers to it.
#[macro_export]
macro_rules! refer_to_tool_entry {
    () => {
        ::std::arch::global_asm!(
            ".weak rocprofiler_configure",
            ".pushsection .data.rel.ro.configure_reference, \"awR\"",
            ".balign 8",
            ".quad rocprofiler_configure",
            ".popsection",
        );
    };
}

/// Exports `extern "C"` functions under a symbol version, as `"V_1": exported_name = function, …`.
///
/// rustc exports a `no_mangle` function with no version, so these functions must not be that. The
/// crate's build script declares the versions with `wavetap_link::versions`.
#[macro_export]
macro_rules! export_versioned {
    ($version:literal: $($name:ident = $function:path),+ $(,)?) => {$(
        ::std::arch::global_asm!(
            concat!(".globl ", stringify!($name)),
            concat!(".type ", stringify!($name), ", @function"),
            concat!(".symver ", stringify!($name), ", ", stringify!($name), "@@@", $version),
            concat!(stringify!($name), ": jmp {function}"),
            concat!(".size ", stringify!($name), ", . - ", stringify!($name)),
            function = sym $function,
        );
    )+};
}
