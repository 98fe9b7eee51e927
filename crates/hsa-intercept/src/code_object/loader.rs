//! Asks the runtime's loader what an executable holds.
//!
//! # Safety
//! Every handle here comes from the runtime, or from a call that it has just accepted. Attribute
//! numbers and sizes are those of `hsa.h` and `hsa_ven_amd_loader.h`.
#![allow(unsafe_code)]

use std::ffi::{CString, c_void};

use wavetap_abi::hsa::core;

use super::registers::Descriptor;
use super::{CodeObject, Kernel, Storage};
use crate::runtime::{Agent, Getter, SUCCESS, Status, call, collect, get};
use crate::{Part, agents, table};

type Visitor = unsafe extern "C" fn(u64, *mut c_void) -> Status;
type ChildVisitor = unsafe extern "C" fn(u64, u64, *mut c_void) -> Status;

/// `hsa_ven_amd_loader_1_03_pfn_t`.
#[repr(C)]
#[derive(Default)]
struct Loader {
    query_host_address: Option<unsafe extern "C" fn(u64, *mut *const [u32; 16]) -> Status>,
    unused: [usize; 2],
    iterate_loaded_code_objects: Option<unsafe extern "C" fn(u64, ChildVisitor, *mut c_void) -> Status>,
    code_object_info: Option<Getter>,
    create_reader: usize,
    iterate_executables: Option<unsafe extern "C" fn(Visitor, *mut c_void) -> Status>,
}

unsafe extern "C" fn collect_child(_parent: u64, handle: u64, list: *mut c_void) -> Status {
    // SAFETY: `handles` passes its vector.
    unsafe { collect(handle, list) }
}

/// The handles that an iteration passes to `collect` or `collect_child`.
fn handles(iterate: impl FnOnce(*mut c_void) -> Option<Status>) -> Vec<u64> {
    let mut list = Vec::<u64>::new();
    iterate((&raw mut list).cast());
    list
}

/// One object's attributes. One that the runtime lacks reads as zero.
struct Attributes(Option<Getter>, u64);

impl Attributes {
    fn number(&self, attribute: u32) -> u64 {
        // SAFETY: see the module; none of the numbers that we read is longer than 64 bits.
        unsafe { get(self.0, self.1, attribute, 0u64) }.unwrap_or(0)
    }

    fn text(&self, length_attribute: u32, attribute: u32) -> CString {
        let mut bytes = vec![0u8; self.number(length_attribute) as usize + 1];
        // SAFETY: see the module; there is room for the stated length and a terminator.
        self.0.map(|getter| unsafe { getter(self.1, attribute, bytes.as_mut_ptr().cast()) });
        bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(0));
        CString::new(bytes).unwrap_or_default()
    }
}

fn core_getter(function: usize) -> Option<Getter> {
    // SAFETY: this is called only with the slots of `hsa_*_get_info` functions.
    unsafe { table::original(Part::Core, function) }
}

impl Loader {
    fn get() -> Self {
        const AMD_LOADER: u16 = 0x201;
        let mut loader = Self::default();
        // SAFETY: the runtime fills at most the given size with function pointers of this layout.
        unsafe {
            call!(Core[core::hsa_system_get_major_extension_table](
                AMD_LOADER => u16, 1 => u16, size_of::<Self>() => usize, &mut loader => *mut Self
            ) -> Status)
        };
        loader
    }

    fn code_object(&self, handle: u64) -> Option<CodeObject> {
        const KIND: u32 = 2;
        const AGENT: u32 = 3;
        const STORAGE_TYPE: u32 = 4;
        const MEMORY_BASE: u32 = 5;
        const MEMORY_SIZE: u32 = 6;
        const FILE: u32 = 7;
        const LOAD_DELTA: u32 = 8;
        const LOAD_BASE: u32 = 9;
        const LOAD_SIZE: u32 = 10;
        const URI_LENGTH: u32 = 11;
        const URI: u32 = 12;
        const FOR_AN_AGENT: u64 = 2;
        let info = Attributes(self.code_object_info, handle);
        let hsa_agent = (info.number(KIND) == FOR_AN_AGENT).then(|| info.number(AGENT))?;
        Some(CodeObject {
            agent: agents::find(Agent(hsa_agent)).map_or(0, |known| known.id),
            hsa_agent,
            uri: info.text(URI_LENGTH, URI),
            load_base: info.number(LOAD_BASE),
            load_size: info.number(LOAD_SIZE),
            load_delta: info.number(LOAD_DELTA) as i64,
            storage: match info.number(STORAGE_TYPE) {
                1 => Storage::File { descriptor: info.number(FILE) as i32 },
                2 => Storage::Memory { base: info.number(MEMORY_BASE), size: info.number(MEMORY_SIZE) },
                _ => Storage::Unknown,
            },
            ..CodeObject::default()
        })
    }

    fn kernel(&self, symbol: u64, code_object: &CodeObject, isa: &str) -> Option<Kernel> {
        const TYPE: u32 = 0;
        const NAME_LENGTH: u32 = 1;
        const NAME: u32 = 2;
        const KERNARG_SIZE: u32 = 11;
        const KERNARG_ALIGNMENT: u32 = 12;
        const GROUP_SEGMENT_SIZE: u32 = 13;
        const PRIVATE_SEGMENT_SIZE: u32 = 14;
        const KERNEL_OBJECT: u32 = 22;
        const A_KERNEL: u64 = 1;
        let info = Attributes(core_getter(core::hsa_executable_symbol_get_info), symbol);
        let object = (info.number(TYPE) == A_KERNEL).then(|| info.number(KERNEL_OBJECT))?;
        if object.wrapping_sub(code_object.load_base) >= code_object.load_size {
            return None;
        }
        let descriptor = self.descriptor(object);
        let [scalar_registers, vector_registers, accumulation_registers] =
            descriptor.as_ref().map_or([0; 3], |descriptor| descriptor.registers(isa));
        Some(Kernel {
            id: 0,
            name: info.text(NAME_LENGTH, NAME),
            object,
            kernarg_size: info.number(KERNARG_SIZE) as u32,
            kernarg_alignment: info.number(KERNARG_ALIGNMENT) as u32,
            group_segment_size: info.number(GROUP_SEGMENT_SIZE) as u32,
            private_segment_size: info.number(PRIVATE_SEGMENT_SIZE) as u32,
            scalar_registers,
            vector_registers,
            accumulation_registers,
            entry_offset: descriptor.map_or(0, |descriptor| descriptor.entry_offset()),
        })
    }

    /// Read from the loader's host copy: the GPU's own may be out of the CPU's reach.
    fn descriptor(&self, object: u64) -> Option<Descriptor> {
        let mut host = std::ptr::null();
        // SAFETY: on success `host` points at the copy of the kernel's 64-byte descriptor.
        unsafe {
            let found = self.query_host_address?(object, &mut host) == SUCCESS && !host.is_null();
            found.then(|| Descriptor(host.read_unaligned()))
        }
    }
}

/// The code objects of a frozen executable, with no ids yet.
pub(super) fn describe(executable: u64) -> Vec<CodeObject> {
    let loader = Loader::get();
    // SAFETY: see the module.
    let (objects, symbols) = unsafe {
        let objects =
            handles(|list| Some(loader.iterate_loaded_code_objects?(executable, collect_child, list)));
        let symbols = handles(|list| {
            call!(Core[core::hsa_executable_iterate_symbols](
                executable => u64, collect_child => ChildVisitor, list => *mut c_void
            ) -> Status)
        });
        (objects, symbols)
    };
    let with_kernels = |mut object: CodeObject| {
        let isa = Agent(object.hsa_agent).name();
        object.kernels = symbols.iter().filter_map(|&symbol| loader.kernel(symbol, &object, &isa)).collect();
        object.kernels.sort_by_key(|kernel| kernel.object);
        object
    };
    objects.into_iter().filter_map(|handle| loader.code_object(handle)).map(with_kernels).collect()
}

pub(super) fn frozen_executables() -> Vec<u64> {
    const STATE: u32 = 2;
    const FROZEN: u64 = 1;
    // SAFETY: see the module.
    let mut all = handles(|list| unsafe { Some(Loader::get().iterate_executables?(collect, list)) });
    all.retain(|&executable| {
        Attributes(core_getter(core::hsa_executable_get_info), executable).number(STATE) == FROZEN
    });
    all
}
