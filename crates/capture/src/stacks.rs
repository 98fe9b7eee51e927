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

use once_cell::race::OnceBox;
use wavetap_preload::library::{self, Loaded, global_symbol};
use wavetap_trace::Module;

use crate::recorder::{self, Recorder};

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
        let loads = library::find_loaded(|library| Some(library.loads)).unwrap_or(0);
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

fn loaded() -> Vec<Module> {
    library::map_loaded(|library| Some(module(library)))
}

fn module(library: Loaded<'_>) -> Module {
    let mapped = || library.segments(libc::PT_LOAD);
    let is_readable = |note: &Range<usize>| {
        mapped().any(|it| {
            it.allows(libc::PF_R) && it.addresses.start <= note.start && note.end <= it.addresses.end
        })
    };
    let build_id = library.segments(libc::PT_NOTE).filter(|it| is_readable(&it.addresses)).find_map(|it| {
        // SAFETY: the notes lie in a readable segment, which stays loaded while the library is lent.
        let notes = unsafe { slice::from_raw_parts(it.addresses.start as *const u8, it.addresses.len()) };
        build_id(notes, it.alignment.max(4))
    });
    Module {
        path: library.path.as_os_str().as_bytes().to_vec(),
        start: mapped().map(|it| it.addresses.start).min().unwrap_or(0) as u64,
        end: mapped().map(|it| it.addresses.end).max().unwrap_or(0) as u64,
        bias: library.bias as u64,
        build_id: build_id.unwrap_or_default().to_vec(),
    }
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
