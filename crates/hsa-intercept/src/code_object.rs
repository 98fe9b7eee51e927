//! The code objects that are loaded, and the kernels in them.
//!
//! Their descriptions are never freed, because tools keep kernel names until exit.

mod loader;
mod registers;

use std::ffi::CString;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use wavetap_preload::map::HandleMap;

use crate::{harvest, session};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    Unknown,
    File {
        descriptor: i32,
    },
    Memory {
        base: u64,
        size: u64,
    },
}

#[derive(Debug, Default)]
pub struct CodeObject {
    /// Counts from 1.
    pub id: u64,
    /// The listener's id of the agent.
    pub agent: u64,
    pub hsa_agent: u64,
    pub uri: CString,
    pub load_base: u64,
    pub load_size: u64,
    pub load_delta: i64,
    pub storage: Storage,
    pub kernels: Vec<Kernel>,
}

#[derive(Debug, Default)]
pub struct Kernel {
    /// Counts from 1.
    pub id: u64,
    /// Mangled, and ending in `.kd`.
    pub name: CString,
    /// The address of its descriptor, as packets give it.
    pub object: u64,
    pub kernarg_size: u32,
    pub kernarg_alignment: u32,
    pub group_segment_size: u32,
    pub private_segment_size: u32,
    pub scalar_registers: u32,
    pub vector_registers: u32,
    pub accumulation_registers: u32,
    /// From the descriptor to the first instruction.
    pub entry_offset: i64,
}

/// With the executable that each belongs to.
static LOADED: Mutex<Vec<(u64, &'static CodeObject)>> = Mutex::new(Vec::new());
static KERNELS: HandleMap<Kernel> = HandleMap::new();

#[inline]
pub(crate) fn kernel_id(object: u64) -> u64 {
    KERNELS.get(object).map_or(0, |kernel| kernel.id)
}

/// The code objects that are loaded now, oldest first.
pub fn code_objects() -> Vec<&'static CodeObject> {
    if session::is_attached() {
        LOADED.lock().iter().map(|&(_, object)| object).collect()
    } else {
        Vec::new()
    }
}

pub(crate) fn frozen(executable: u64) {
    static LAST_OBJECT: AtomicU64 = AtomicU64::new(0);
    static LAST_KERNEL: AtomicU64 = AtomicU64::new(0);
    let described = loader::describe(executable);
    let mut loaded = LOADED.lock();
    if loaded.iter().any(|&(known, _)| known == executable) {
        return;
    }
    let register = |mut object: CodeObject| {
        object.id = LAST_OBJECT.fetch_add(1, Relaxed) + 1;
        object.kernels.iter_mut().for_each(|kernel| kernel.id = LAST_KERNEL.fetch_add(1, Relaxed) + 1);
        let object: &CodeObject = Box::leak(Box::new(object));
        object.kernels.iter().for_each(|kernel| _ = KERNELS.get_or_insert(kernel.object, || kernel));
        loaded.push((executable, object));
        object
    };
    let objects: Vec<_> = described.into_iter().map(register).collect();
    drop(loaded);
    if let Some(listener) = session::listener() {
        objects.into_iter().for_each(|object| listener.code_object_loaded(object));
    }
}

/// Takes in what was loaded before our hooks were.
pub(crate) fn find_all() {
    loader::frozen_executables().into_iter().for_each(frozen);
}

pub(crate) fn destroying(executable: u64) {
    unload(|known| known == executable);
}

pub(crate) fn unload_all() {
    unload(|_| true);
}

fn unload(wanted: impl Fn(u64) -> bool) {
    harvest::harvest();
    let gone: Vec<_> = LOADED.lock().extract_if(.., |&mut (executable, _)| wanted(executable)).collect();
    for (_, object) in gone {
        object.kernels.iter().for_each(|kernel| _ = KERNELS.remove(kernel.object));
        session::listener().inspect(|listener| listener.code_object_unloading(object));
    }
}
