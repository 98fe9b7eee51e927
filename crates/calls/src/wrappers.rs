//! Stamps the wrappers out, and puts them into tables.
//!
//! # Safety
//! A wrapper has the signature that the description gives for its slot, and `wrap` saves the
//! runtime's function before it publishes the wrapper. Wrappers let unwinding pass, because a
//! runtime may throw and a thread may be cancelled inside one.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::mem::{MaybeUninit, offset_of, transmute};
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, Release};

use parking_lot::Mutex;

use crate::{Api, Data, MOST_OPERATIONS, TRACER, wanted};

/// Several libraries in one process each have marker tables of their own.
const MARKER_INSTANCES: usize = 4;

struct Function(*const ());

// SAFETY: it is the address of code.
unsafe impl Sync for Function {}

/// The wrappers for one table, and the runtime's functions that they call.
struct Set {
    wrappers: &'static [Function],
    originals: &'static [AtomicUsize],
}

#[inline(never)]
fn trace(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    match TRACER.get() {
        Some(tracer) => tracer(api, operation, data, invoke),
        None => invoke(),
    }
}

macro_rules! stamp {
    ($api:ident $instances:expr; $($id:literal $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {{
        const COUNT: usize = [$($id),*].len();
        const _: () = assert!(COUNT <= MOST_OPERATIONS);
        static ORIGINALS: [[AtomicUsize; COUNT]; $instances] = [const { [const { AtomicUsize::new(0) }; _] }; _];
        $(
            #[allow(non_snake_case, clippy::too_many_arguments, clippy::unused_unit)]
            unsafe extern "C-unwind" fn $name<const INSTANCE: usize>($($argument: $type),*) -> $result {
                #[inline(always)]
                fn original<const INSTANCE: usize>() -> unsafe extern "C-unwind" fn($($type),*) -> $result {
                    // SAFETY: see the module.
                    unsafe { transmute::<usize, unsafe extern "C-unwind" fn($($type),*) -> $result>(ORIGINALS[INSTANCE][$id].load(Relaxed)) }
                }
                // Kept apart, so that the wrapper itself needs no stack frame.
                #[inline(never)]
                unsafe extern "C-unwind" fn traced<const INSTANCE: usize>($($argument: $type),*) -> $result {
                    #[repr(C)]
                    #[allow(dead_code)]
                    struct Arguments { $($argument: $type),* }
                    let mut words = [0; Api::$api.data_layout().0 / 8];
                    let call_data = Data::new(Api::$api, &mut words);
                    $(call_data.set_argument(offset_of!(Arguments, $argument), $argument);)*
                    let mut returned = MaybeUninit::<$result>::zeroed();
                    // SAFETY: these are the program's own arguments, unchanged.
                    let mut invoke = || call_data.of(Api::$api).set_result(*returned.write(unsafe { original::<INSTANCE>()($($argument),*) }));
                    trace(Api::$api, $id, call_data, &mut invoke);
                    // SAFETY: results are numbers, pointers or plain structs, for which zeros are valid too.
                    unsafe { returned.assume_init() }
                }
                // SAFETY: these are the program's own arguments, unchanged.
                unsafe {
                    if wanted(Api::$api, $id) { traced::<INSTANCE>($($argument),*) } else { original::<INSTANCE>()($($argument),*) }
                }
            }
        )*
        const fn wrappers<const INSTANCE: usize>() -> [Function; COUNT] {
            [$(Function($name::<INSTANCE> as *const ())),*]
        }
        stamp!(@sets $instances)
    }};
    (@sets $instances:expr) => {
        const {
            const LAST: usize = $instances - 1;
            // Past the last instance the same one is named again, and cut off below.
            static SETS: [Set; MARKER_INSTANCES] = [
                Set { wrappers: &wrappers::<0>(), originals: &ORIGINALS[0] },
                Set { wrappers: &wrappers::<{ at_most(1, LAST) }>(), originals: &ORIGINALS[at_most(1, LAST)] },
                Set { wrappers: &wrappers::<{ at_most(2, LAST) }>(), originals: &ORIGINALS[at_most(2, LAST)] },
                Set { wrappers: &wrappers::<{ at_most(3, LAST) }>(), originals: &ORIGINALS[at_most(3, LAST)] },
            ];
            SETS.split_at($instances).0
        }
    };
}

const fn at_most(value: usize, limit: usize) -> usize {
    if value < limit { value } else { limit }
}

/// One for each table of this kind that can be wrapped at once.
fn sets(api: Api) -> &'static [Set] {
    use wavetap_abi as abi;
    match api {
        Api::HsaCore => abi::for_each_hsa_core_call!(stamp, HsaCore 1;),
        Api::HsaAmdExt => abi::for_each_hsa_amd_ext_call!(stamp, HsaAmdExt 1;),
        Api::HsaImageExt => abi::for_each_hsa_image_ext_call!(stamp, HsaImageExt 1;),
        Api::HsaFinalizeExt => abi::for_each_hsa_finalize_ext_call!(stamp, HsaFinalizeExt 1;),
        Api::HipRuntime => abi::for_each_hip_runtime_call!(stamp, HipRuntime 1;),
        Api::HipCompiler => abi::for_each_hip_compiler_call!(stamp, HipCompiler 1;),
        Api::MarkerCore => abi::for_each_marker_core_call!(stamp, MarkerCore MARKER_INSTANCES;),
        Api::MarkerControl => abi::for_each_marker_control_call!(stamp, MarkerControl MARKER_INSTANCES;),
        Api::MarkerName => abi::for_each_marker_name_call!(stamp, MarkerName MARKER_INSTANCES;),
        Api::Rccl => abi::for_each_rccl_call!(stamp, Rccl 1;),
        Api::RocDecode => abi::for_each_rocdecode_call!(stamp, RocDecode 1;),
        Api::RocJpeg => abi::for_each_rocjpeg_call!(stamp, RocJpeg 1;),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapped {
    /// For the first time.
    Now,
    /// This table has been here before. Its functions were wrapped again only if `reset` said so.
    Before,
    /// Other tables of this kind have taken every set of wrappers.
    NoRoom,
}

/// Wraps every function of the table at `address` that `slot` finds and that isn't null. `reset`
/// says that the runtime has put its own functions back since the table was last wrapped.
///
/// # Safety
/// `slot(operation)` is where the runtime keeps that function of `api`, if it has it.
pub unsafe fn wrap(
    api: Api,
    address: usize,
    reset: bool,
    slot: impl Fn(usize) -> Option<&'static AtomicUsize>,
) -> Wrapped {
    static TABLES: Mutex<Vec<(Api, usize)>> = Mutex::new(Vec::new());
    let mut tables = TABLES.lock();
    let of_api = || tables.iter().filter(|(known, _)| *known == api);
    let known = of_api().position(|&(_, known)| known == address);
    let Some(set) = sets(api).get(known.unwrap_or_else(|| of_api().count())) else { return Wrapped::NoRoom };
    if known.is_none() || reset {
        for (operation, (wrapper, original)) in set.wrappers.iter().zip(set.originals).enumerate() {
            let Some(slot) = slot(operation) else { continue };
            let function = slot.load(Relaxed);
            if function != 0 && function != wrapper.0 as usize {
                original.store(function, Release);
                slot.store(wrapper.0 as usize, Release);
            }
        }
    }
    if known.is_some() {
        return Wrapped::Before;
    }
    tables.push((api, address));
    Wrapped::Now
}

/// The function slots of a table that starts with its own size in bytes, as all but HSA's do.
///
/// # Safety
/// `table` is such a table, and stays for the life of the process.
pub unsafe fn leading_size_slots(table: NonNull<c_void>) -> &'static [AtomicUsize] {
    let table = table.cast::<AtomicUsize>();
    // SAFETY: the caller vouches for the table. Other threads only load its words.
    unsafe {
        let count = (table.as_ref().load(Relaxed) / size_of::<usize>()).saturating_sub(1);
        std::slice::from_raw_parts(table.add(1).as_ptr(), count.min(MOST_OPERATIONS))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    thread_local!(static SEEN: RefCell<Vec<(u32, u64, i32)>> = const { RefCell::new(Vec::new()) });

    fn tracer(_: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
        invoke();
        let seen = (operation, u64::from_ne_bytes(data.argument(0)), i32::from_ne_bytes(data.result()));
        SEEN.with_borrow_mut(|all| all.push(seen));
    }

    extern "C-unwind" fn double(value: u64) -> i32 {
        2 * value as i32
    }

    extern "C-unwind" fn negate(value: u64) -> i32 {
        -(value as i32)
    }

    /// A marker control table that claims to have one function, and has a second behind it.
    fn short_table(function: extern "C-unwind" fn(u64) -> i32) -> (&'static [AtomicUsize], Wrapped) {
        let table = [16, function as usize, function as usize].map(AtomicUsize::new);
        let table: &[AtomicUsize] = Box::leak(Box::new(table));
        // SAFETY: both control functions have this signature, and the table is leaked.
        unsafe {
            let slots = leading_size_slots(NonNull::from(table).cast());
            let wrap =
                || wrap(Api::MarkerControl, table.as_ptr() as usize, false, |operation| slots.get(operation));
            let first = wrap();
            assert_eq!(wrap(), if first == Wrapped::Now { Wrapped::Before } else { first });
            (table, first)
        }
    }

    #[test]
    fn each_table_keeps_its_own_functions_and_only_wanted_calls_are_traced() {
        crate::set_tracer(tracer);
        let tables = [double, negate, double, double, double].map(short_table);
        assert_eq!(tables.map(|(_, wrapped)| wrapped == Wrapped::Now), [true, true, true, true, false]);
        assert_eq!(tables[0].0[2].load(Relaxed), double as *const () as usize);
        // SAFETY: the slot holds a function of this type.
        let call = |table: usize, value| unsafe {
            transmute::<usize, extern "C-unwind" fn(u64) -> i32>(tables[table].0[1].load(Relaxed))(value)
        };
        assert_eq!((call(0, 3), call(1, 3)), (6, -3));
        crate::set_wanted(Api::MarkerControl, |operation| operation == 0);
        assert_eq!((call(0, 4), call(1, 5)), (8, -5));
        assert_eq!(SEEN.take(), [(0, 4, 8), (0, 5, -5)]);
    }
}
