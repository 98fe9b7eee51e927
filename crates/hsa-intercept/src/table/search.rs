//! Finds the table of a runtime that started before we were loaded, and so never offered it.
//!
//! ROCr keeps the root table and the tables that it points to side by side in its static data, each
//! led by its size, which no other data imitates. It has two such sets, one of them for its own
//! use, so a candidate counts only once a call of an exported function has been seen to go through it.
#![allow(unsafe_code)]

use std::mem::transmute;
use std::ops::Range;
use std::path::Path;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use parking_lot::Mutex;
use wavetap_abi::hsa::core;
use wavetap_preload::library::{self, Address, Library};

use super::{ApiTable, Part, startup};
use crate::runtime::{SUCCESS, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// No runtime has passed us by. One that starts later will offer its table.
    NoRuntime,
    Found(ApiTable),
    /// Another thread is starting a runtime, and cannot finish while the caller waits.
    Starting,
    /// A runtime is up, and is not laid out as those that we know.
    Hidden,
}

type GetInfo = unsafe extern "C" fn(u32, *mut u64) -> Status;

pub fn search() -> Search {
    let runtime = Library::loaded(Path::new("libhsa-runtime64.so.1"));
    let Some(exported) = runtime.and_then(|runtime| runtime.symbol(c"hsa_system_get_info")) else {
        return Search::NoRuntime;
    };
    if !answers(exported) {
        return Search::NoRuntime;
    }
    let tables = candidates(exported);
    // A runtime answers from the first moment of `hsa_init`, long before it can be asked anything else.
    if tables.first().is_some_and(|&table| !startup::is_over(table, exported)) {
        return Search::Starting;
    }
    // It has offered its table meanwhile.
    if crate::is_attached() {
        return Search::NoRuntime;
    }
    tables.into_iter().find(|&table| is_called_through(table, exported)).map_or(Search::Hidden, Search::Found)
}

/// Whether a runtime's own constructors have run. Unlike [`search`], this never makes them run.
pub fn runtime_is_constructed() -> bool {
    library::definitions(c"hsa_system_get_info").into_iter().any(|function| !candidates(function).is_empty())
}

/// The root tables in the library that holds `function`.
pub(super) fn candidates(function: Address) -> Vec<ApiTable> {
    let in_segment = |segment: Range<usize>| {
        let start = segment.start.next_multiple_of(8);
        // SAFETY: the segment is mapped while its library is loaded. Words are only loaded.
        let words = unsafe {
            std::slice::from_raw_parts(start as *const AtomicUsize, segment.end.saturating_sub(start) / 8)
        };
        (0..words.len())
            .filter(move |&index| is_root(&words[index..]))
            .map(move |index| ApiTable(NonNull::from(&words[index]).cast()))
    };
    writable_segments(function.as_ptr() as usize).into_iter().flat_map(in_segment).collect()
}

fn answers(get_info: Address) -> bool {
    const VERSION_MAJOR: u32 = 0;
    // SAFETY: the address is that of the runtime's `hsa_system_get_info`, and the room is enough.
    unsafe { transmute::<Address, GetInfo>(get_info)(VERSION_MAJOR, &mut 0) == SUCCESS }
}

/// Whether `words` start with a root table, followed by the core table and the AMD table.
fn is_root(words: &[AtomicUsize]) -> bool {
    let word = |index: usize| words.get(index).map_or(0, |word| word.load(Relaxed));
    let address = |index: usize| words.as_ptr() as usize + 8 * index;
    let length = |header: usize| (word(header) >> 32) / 8;
    let core = length(0);
    let amd = core + length(core);
    (6..32).contains(&core)
        && word(2) == address(core)
        && word(3) == address(amd)
        && amd + length(amd) < words.len()
}

pub(super) fn is_called_through(table: ApiTable, exported: Address) -> bool {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    static ORIGINAL: AtomicUsize = AtomicUsize::new(0);
    static REACHED: AtomicBool = AtomicBool::new(false);
    unsafe extern "C" fn probe(attribute: u32, value: *mut u64) -> Status {
        REACHED.store(true, SeqCst);
        // SAFETY: this stands in the slot whose function was saved, and passes the arguments on.
        unsafe { transmute::<usize, GetInfo>(ORIGINAL.load(SeqCst))(attribute, value) }
    }
    let _turn = ONE_AT_A_TIME.lock();
    let Some(slot) = table.slot(Part::Core, core::hsa_system_get_info).filter(|slot| slot.load(SeqCst) != 0)
    else {
        return false;
    };
    ORIGINAL.store(slot.load(SeqCst), SeqCst);
    REACHED.store(false, SeqCst);
    slot.store(probe as GetInfo as usize, SeqCst);
    answers(exported);
    slot.store(ORIGINAL.load(SeqCst), SeqCst);
    REACHED.load(SeqCst)
}

/// Those of the library that holds `address`.
fn writable_segments(address: usize) -> Vec<Range<usize>> {
    let writable = library::holding(address, |library, _| {
        library.segments(libc::PT_LOAD).filter(|it| it.allows(libc::PF_W)).map(|it| it.addresses).collect()
    });
    writable.unwrap_or_default()
}
