//! The functions that the program's calls would have reached without this library.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use wavetap_abi::calls::{Api, Call, Class, HIP_RUNTIME};
use wavetap_abi::foreign::hipChannelFormatDesc;
use wavetap_hip_intercept::Hip;
use wavetap_preload::library::{self, Address};
use wavetap_preload::report;

use crate::names;

/// A library that is preloaded after this one keeps its place in front of HIP.
fn next(hip: &Hip, name: &CStr) -> Option<Address> {
    // SAFETY: `name` is a C string. libloading has no handle for this search order.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) }).or_else(|| hip.symbol(name))
}

fn is_in_a_shim(address: Address) -> bool {
    let own = library::own_path();
    library::path_of(address.as_ptr()).zip(own).is_some_and(|(path, own)| path.file_name() == own.file_name())
}

/// One for each slot.
pub(crate) fn all(hip: &Hip, api: &Api) -> Vec<usize> {
    let target = |call| {
        let found = names::of(api, call).iter().find_map(|name| next(hip, name));
        found.map_or_else(|| stand_in(call), |address| address.as_ptr().expose_provenance())
    };
    api.calls.iter().map(target).collect()
}

/// Whether the calls that we pass on reach a registered table anyway: HIP's, or another shim's.
pub(crate) fn have_a_table(hip: &Hip) -> bool {
    hip.registers_itself() || next(hip, c"hipApiName").is_some_and(is_in_a_shim)
}

/// What HIP's `export` of that name leads to through its inner table, which is still to be wrapped.
fn behind_inner_table(hip: &Hip, name: &CStr, export: Address) -> Option<usize> {
    if have_a_table(hip) || hip.symbol(name) != Some(export) {
        return None;
    }
    let has_name = |call| names::of(&HIP_RUNTIME, call).iter().any(|known| **known == *name);
    hip.inner_function(&HIP_RUNTIME, HIP_RUNTIME.calls.iter().position(has_name)?)
}

/// HIP calls some of its own exports, and the loader has sent those calls here. They are not the
/// program's, so they go back to where they would have gone, past any table.
pub(crate) fn release_hips_own_calls(hip: &Hip) {
    static DONE: AtomicBool = AtomicBool::new(false);
    if DONE.swap(true, SeqCst) {
        return;
    }
    let may_be_ours = |name: &CStr| name.to_bytes().windows(3).any(|part| part == b"hip");
    for import in hip.imports().filter(|import| may_be_ours(import.name)) {
        let comes_here = library::global_symbol(import.name).is_some_and(is_in_a_shim);
        let Some(target) = next(hip, import.name).filter(|_| comes_here) else { continue };
        let target =
            behind_inner_table(hip, import.name, target).unwrap_or(target.as_ptr().expose_provenance());
        // SAFETY: the target is a definition of that name, and only one thread gets here.
        if let Err(cause) = unsafe { import.redirect(target) } {
            report!("HIP's own calls of {:?} will be traced as the program's: {cause}", import.name);
        }
    }
}

/// What answers for a function that the process has no HIP for. The caller removes its own
/// arguments, so only the type of the result matters.
pub(crate) fn stand_in(call: &Call) -> usize {
    extern "C" fn not_supported() -> u32 {
        801
    }
    extern "C" fn text() -> *const c_char {
        c"hipErrorNotSupported".as_ptr()
    }
    extern "C" fn no_device() -> i32 {
        -1
    }
    extern "C" fn no_format() -> hipChannelFormatDesc {
        hipChannelFormatDesc::default()
    }
    extern "C" fn null() -> usize {
        0
    }
    let function = match call.returns.class {
        Class::Enum(_) => not_supported as *const (),
        Class::String => text as *const (),
        Class::Signed => no_device as *const (),
        Class::Struct(_) => no_format as *const (),
        _ => null as *const (),
    };
    function.expose_provenance()
}
