//! Ties kernels to the host functions that stand for them, by their common name.
//!
//! The compiler's registration calls give the functions. A tool that missed those, because it came
//! late or HIP has no table, learns of a function from HIP when it is first launched.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};

use parking_lot::Mutex;
use wavetap_abi::calls::HIP_COMPILER;
use wavetap_abi::sdk::*;
use wavetap_calls::Data;
use wavetap_hip_intercept::Hip;
use wavetap_hsa_intercept::{CodeObject, Kernel};
use wavetap_preload::map::HandleMap;
use wavetap_preload::thread;

use super::{memory, shape};
use crate::call::as_tool;
use crate::context::{self, Context, Event, payload};
use crate::correlation::Ids;
use crate::foreign::user_data;

const KIND: rocprofiler_callback_tracing_kind_t = ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT;
const OPERATION: u32 = ROCPROFILER_CODE_OBJECT_HOST_KERNEL_SYMBOL_REGISTER.0;
const REGISTER: u32 = ROCPROFILER_HIP_COMPILER_API_ID___hipRegisterFunction.0 as u32;
const UNREGISTER: u32 = ROCPROFILER_HIP_COMPILER_API_ID___hipUnregisterFatBinary.0 as u32;

/// It is never freed, because tools keep names until exit.
#[derive(Default)]
struct Function {
    id: u64,
    address: u64,
    name: CString,
    /// 0 for one that was learnt at a launch, of which only the name is known.
    modules: u64,
    thread_limit: u32,
    /// The thread and block ids, then the block and grid sizes.
    dimensions: [rocprofiler_dim3_t; 4],
    workgroup_size: u32,
}

struct Known {
    last_id: u64,
    by_name: BTreeMap<&'static [u8], Vec<&'static Function>>,
    by_modules: BTreeMap<u64, Vec<&'static Function>>,
    /// The ids of a code object, a context, a kernel and a function.
    told: BTreeSet<[u64; 4]>,
}

static BY_ADDRESS: HandleMap<Function> = HandleMap::new();
static KNOWN: Mutex<Known> = Mutex::new(Known {
    last_id: 0,
    by_name: BTreeMap::new(),
    by_modules: BTreeMap::new(),
    told: BTreeSet::new(),
});

impl Known {
    fn add(&mut self, function: Function) {
        if BY_ADDRESS.get(function.address).is_none() {
            self.last_id += 1;
            let function: &Function = Box::leak(Box::new(Function { id: self.last_id, ..function }));
            self.by_name.entry(function.name.to_bytes()).or_default().push(function);
            if function.modules != 0 {
                self.by_modules.entry(function.modules).or_default().push(function);
            }
            BY_ADDRESS.get_or_insert(function.address, || function);
        }
    }

    fn remove(&mut self, function: &Function) {
        BY_ADDRESS.remove(function.address);
        if let Some(namesakes) = self.by_name.get_mut(function.name.to_bytes()) {
            namesakes.retain(|other| other.id != function.id);
        }
    }

    fn of_kernel(&self, kernel: &Kernel) -> Vec<&'static Function> {
        self.by_name.get(plain(&kernel.name)).cloned().unwrap_or_default()
    }
}

fn plain(name: &CStr) -> &[u8] {
    name.to_bytes().strip_suffix(b".kd").unwrap_or(name.to_bytes())
}

pub(crate) fn listens(context: &Context) -> bool {
    context.callback(KIND, OPERATION).is_some()
}

/// Following launches slows each of them down, and most tools that take all code object events
/// want only the kernels' names.
pub(super) fn wants_launches() -> bool {
    context::running().any(|context| context.names(KIND, OPERATION))
}

pub(super) fn wants_compiler_call(operation: u32) -> bool {
    matches!(operation, REGISTER | UNREGISTER) && context::all().any(listens)
}

/// Runs before the call, which may load the function's code object.
#[inline]
pub(super) fn compiler_call(operation: u32, data: Data) {
    if !wants_compiler_call(operation) {
        return;
    }
    let argument = |name| shape::argument(&HIP_COMPILER.calls[operation as usize], name);
    let modules = argument("modules").map_or(0, |word| word.of(data));
    if operation == UNREGISTER {
        let mut known = KNOWN.lock();
        known.by_modules.remove(&modules).into_iter().flatten().for_each(|function| known.remove(function));
        return;
    }
    let registered = || {
        let dimensions = |name| memory::pointee(argument(name)?, data);
        Some(Function {
            id: 0,
            address: argument("hostFunction")?.of(data),
            name: memory::string(argument("deviceName")?, data)?,
            modules,
            thread_limit: argument("threadLimit")?.of(data) as u32,
            dimensions: ["tid", "bid", "blockDim", "gridDim"]
                .map(|name| dimensions(name).unwrap_or_default()),
            workgroup_size: memory::pointee(argument("wSize")?, data).unwrap_or(0),
        })
    };
    if let Some(function) = registered() {
        KNOWN.lock().add(function);
    }
}

#[inline]
pub(super) fn launching(address: u64, stream: u64) {
    if BY_ADDRESS.get(address).is_none() && context::running().any(listens) {
        learn(address, stream);
    }
}

#[cold]
fn learn(address: u64, stream: u64) {
    let Some(name) = Hip::find().and_then(|hip| as_tool(|| hip.kernel_name(address, stream))) else { return };
    KNOWN.lock().add(Function { address, name: name.clone(), ..Function::default() });
    for object in wavetap_hsa_intercept::code_objects() {
        for kernel in object.kernels.iter().filter(|kernel| plain(&kernel.name) == name.to_bytes()) {
            let knows_it = |context: &&Context| context.code_objects.lock().contains_key(&object.id);
            context::running().filter(knows_it).for_each(|context| announce_kernel(context, object, kernel));
        }
    }
}

/// The context has just been told of the object and its kernels.
pub(crate) fn announce(context: &Context, object: &CodeObject) {
    object.kernels.iter().for_each(|kernel| announce_kernel(context, object, kernel));
}

/// A library that is closed gives its addresses to the next, and nobody unregisters what was learnt.
pub(crate) fn unloading(object: &CodeObject) {
    let mut known = KNOWN.lock();
    for kernel in &object.kernels {
        let learnt = known.of_kernel(kernel).into_iter().filter(|function| function.modules == 0);
        learnt.for_each(|function| known.remove(function));
    }
    let told: Vec<_> = known.told.range([object.id, 0, 0, 0]..[object.id + 1, 0, 0, 0]).copied().collect();
    told.iter().for_each(|key| _ = known.told.remove(key));
}

fn announce_kernel(context: &Context, object: &CodeObject, kernel: &Kernel) {
    if !listens(context) {
        return;
    }
    let mut known = KNOWN.lock();
    let mut functions = known.of_kernel(kernel);
    functions.retain(|function| known.told.insert([object.id, context.id, kernel.id, function.id]));
    drop(known);
    for function in functions {
        let [thread_ids, block_ids, block_dims, grid_dims] = function.dimensions;
        let mut data = rocprofiler_callback_tracing_code_object_host_kernel_symbol_register_data_t {
            size: size_of::<rocprofiler_callback_tracing_code_object_host_kernel_symbol_register_data_t>()
                as u64,
            host_function_id: function.id,
            kernel_id: kernel.id,
            code_object_id: object.id,
            host_function: rocprofiler_address_t { value: function.address },
            modules: rocprofiler_address_t { value: function.modules },
            device_function: function.name.as_ptr(),
            thread_limit: function.thread_limit,
            thread_ids,
            block_ids,
            block_dims,
            grid_dims,
            workgroup_size: function.workgroup_size.into(),
        };
        let (thread, ids) = (thread::id(), Ids::default());
        let event =
            Event { kind: KIND, operation: OPERATION, thread, ids, external: context.external.top(thread) };
        context.call(&event, ROCPROFILER_CALLBACK_PHASE_LOAD, payload(&mut data), &mut user_data(0));
    }
}
