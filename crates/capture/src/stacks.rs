//! The host's call stack at a launch, as return addresses, and the libraries that they lie in.
//!
//! libgcc unwinds by the tables that C++ exceptions use, so it needs no frame pointers and follows
//! no guess: it stops at the first function that has no table.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::{OsStr, c_int, c_void};
use std::ops::Range;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Mutex, PoisonError};
use std::{fs, slice};

use libc::dl_phdr_info;
use once_cell::race::OnceBox;
use wavetap_preload::library::{self, global_symbol};
use wavetap_trace::Module;

use crate::recorder::{self, Recorder};
use crate::sdk;

const MOST_FRAMES: usize = 64;

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
}

/// Whether calls of this HIP function get a stack.
pub fn is_launch(name: &str) -> bool {
    name.contains("Launch") && name != "hipLaunchHostFunc" && name != "hipLaunchHostFunc_spt"
}

pub struct Stack {
    frames: [[u8; 8]; MOST_FRAMES],
    depth: usize,
}

impl Stack {
    /// The calling thread's, without the tracer's own frames.
    #[inline(never)]
    pub fn here() -> Self {
        unsafe extern "C" fn visit(frame: *mut c_void, stack: *mut c_void) -> c_int {
            const GO_ON: c_int = 0;
            const STOP: c_int = 5;
            // SAFETY: the unwinder passes its own frame, and the stack below.
            let (address, stack) = unsafe { (_Unwind_GetIP(frame) as u64, &mut *stack.cast::<Stack>()) };
            let is_ours = OWN_CODE.get().is_some_and(|own| own.iter().any(|code| code.contains(&address)));
            let Some(place) = stack.frames.get_mut(stack.depth) else { return STOP };
            if address != 0 && !is_ours {
                *place = address.to_le_bytes();
                stack.depth += 1;
            }
            GO_ON
        }
        OWN_CODE.get_or_init(own_code);
        let mut stack = Self { frames: [[0; 8]; _], depth: 0 };
        // SAFETY: `visit` gets the stack that it expects, which outlives the call.
        unsafe { _Unwind_Backtrace(visit, (&raw mut stack).cast()) };
        recorder::current().inspect(|recorder| recorder.modules.update(recorder));
        stack
    }

    /// As a call's record has it.
    pub fn text(&self) -> &[u8] {
        self.frames[..self.depth].as_flattened()
    }
}

static OWN_CODE: OnceBox<Vec<Range<u64>>> = OnceBox::new();

#[allow(clippy::box_collection, reason = "`OnceBox` takes a box")]
fn own_code() -> Box<Vec<Range<u64>>> {
    let sdk = global_symbol(c"wavetap_query_losses").and_then(|address| library::path_of(address.as_ptr()));
    let is_ours = |module: &Module| {
        let path = std::path::Path::new(OsStr::from_bytes(&module.path));
        Some(path) == sdk.as_deref()
            || path.file_name().is_some_and(|it| it.as_bytes().starts_with(b"libwavetap_"))
    };
    Box::new(loaded().into_iter().filter(is_ours).map(|module| module.start..module.end).collect())
}

/// A library's first address, path and build id.
type Key = (u64, Vec<u8>, Vec<u8>);

/// The libraries that a file has been told of.
#[derive(Default)]
pub struct Modules {
    /// How many the loader had ever loaded by then.
    loads: AtomicU64,
    written: Mutex<BTreeSet<Key>>,
}

impl Modules {
    fn update(&self, recorder: &Recorder) {
        let mut loads = 0;
        each_library(|library| {
            loads = library.dlpi_adds;
            false
        });
        if self.loads.load(Acquire) == loads {
            return;
        }
        let modules = loaded();
        let mut written = self.written.lock().unwrap_or_else(PoisonError::into_inner);
        for mut module in modules {
            if written.insert((module.start, module.path.clone(), module.build_id.clone())) {
                // The loader has no name for the program, and may have a relative one for a library.
                let name = if module.path.is_empty() { b"/proc/self/exe" } else { &module.path[..] };
                if let Ok(path) = fs::canonicalize(OsStr::from_bytes(name)) {
                    module.path = path.into_os_string().into_vec();
                }
                recorder.writer.module(&module);
            }
        }
        self.loads.store(loads, Release);
    }
}

/// Goes on while `visit` gives true.
fn each_library<F: FnMut(&dl_phdr_info) -> bool>(mut visit: F) {
    unsafe extern "C" fn call<F: FnMut(&dl_phdr_info) -> bool>(
        library: *mut dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a valid record, and the closure below.
        wavetap_preload::boundary(1, || unsafe { (!(*visit.cast::<F>())(&*library)).into() })
    }
    // SAFETY: `call` gets a closure of its own type, which outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(call::<F>), (&raw mut visit).cast()) };
}

fn loaded() -> Vec<Module> {
    let mut modules = Vec::new();
    each_library(|library| {
        // SAFETY: the loader's record gives a C string and that many headers, for this call.
        let (path, headers) = unsafe {
            (
                sdk::text(library.dlpi_name),
                slice::from_raw_parts(library.dlpi_phdr, library.dlpi_phnum.into()),
            )
        };
        let bias = library.dlpi_addr;
        let ranges = |kind| {
            let of_kind = headers.iter().filter(move |it| it.p_type == kind);
            of_kind.map(|it| (bias.wrapping_add(it.p_vaddr), it)).map(|(at, it)| (at..at + it.p_memsz, it))
        };
        let is_readable = |note: &Range<u64>| {
            ranges(libc::PT_LOAD)
                .any(|(at, it)| it.p_flags & libc::PF_R != 0 && at.start <= note.start && note.end <= at.end)
        };
        let build_id = ranges(libc::PT_NOTE).filter(|note| is_readable(&note.0)).find_map(|(at, header)| {
            // SAFETY: the notes lie in a readable segment, which stays loaded during this call.
            let notes = unsafe { slice::from_raw_parts(at.start as *const u8, header.p_memsz as usize) };
            build_id(notes, header.p_align.max(4) as usize)
        });
        modules.push(Module {
            path: path.to_vec(),
            start: ranges(libc::PT_LOAD).map(|it| it.0.start).min().unwrap_or(0),
            end: ranges(libc::PT_LOAD).map(|it| it.0.end).max().unwrap_or(0),
            bias,
            build_id: build_id.unwrap_or_default().to_vec(),
        });
        true
    });
    modules
}

fn build_id(mut notes: &[u8], alignment: usize) -> Option<&[u8]> {
    const NT_GNU_BUILD_ID: usize = 3;
    loop {
        let (header, _) = notes.first_chunk::<12>()?.as_chunks::<4>();
        let [name, length, kind] = [0, 1, 2].map(|field| u32::from_ne_bytes(header[field]) as usize);
        let start = (12 + name).next_multiple_of(alignment);
        if kind == NT_GNU_BUILD_ID && notes.get(12..12 + name)? == b"GNU\0" {
            return notes.get(start..start + length);
        }
        notes = notes.get((start + length).next_multiple_of(alignment)..)?;
    }
}
