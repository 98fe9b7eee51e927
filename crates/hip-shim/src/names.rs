//! The exports of HIP that are not named after their slot.

use std::ffi::CString;

use wavetap_abi::calls::{Api, Call, HIP_RUNTIME};

/// The plain names of the twins take the device properties of HIP 5, in every release. The mangled
/// ones are what HIP 5's headers declare.
macro_rules! for_each_alias {
    ($receiver:ident) => {
        $receiver! {
            "hipChooseDevice" => ROCPROFILER_HIP_RUNTIME_API_ID_hipChooseDeviceR0000,
            "hipChooseDeviceR0600" => ROCPROFILER_HIP_RUNTIME_API_ID_hipChooseDevice,
            "hipGetDeviceProperties" => ROCPROFILER_HIP_RUNTIME_API_ID_hipGetDevicePropertiesR0000,
            "_Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc"
                => ROCPROFILER_HIP_RUNTIME_API_ID_hipCreateSurfaceObject,
            "_Z23hipDestroySurfaceObjectP13__hip_surface"
                => ROCPROFILER_HIP_RUNTIME_API_ID_hipDestroySurfaceObject,
            "_Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j"
                => ROCPROFILER_HIP_RUNTIME_API_ID_hipExtModuleLaunchKernel,
            "_Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_"
                => ROCPROFILER_HIP_RUNTIME_API_ID_hipHccModuleLaunchKernel,
        }
    };
}
pub(crate) use for_each_alias;

macro_rules! list {
    ($($name:literal => $id:ident,)*) => { &[$(($name, wavetap_abi::sdk::$id.0 as u32)),*] };
}

const ALIASES: &[(&str, u32)] = for_each_alias!(list);

/// The names under which a HIP may export `call`.
pub(crate) fn of(api: &Api, call: &Call) -> Vec<CString> {
    let aliases = if std::ptr::eq(api, &HIP_RUNTIME) { ALIASES } else { &[] };
    let is_anothers = aliases.iter().any(|(name, _)| name.as_bytes() == call.name.to_bytes());
    let others = aliases.iter().filter(|(_, slot)| *slot == call.operation);
    let own = (!is_anothers).then(|| call.name.to_owned());
    own.into_iter().chain(others.filter_map(|(name, _)| CString::new(*name).ok())).collect()
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    fn names(name: &CStr) -> Vec<CString> {
        of(&HIP_RUNTIME, HIP_RUNTIME.calls.iter().find(|call| call.name == name).unwrap())
    }

    #[test]
    fn a_twin_is_never_served_by_the_function_for_the_other_layout() {
        assert_eq!(names(c"hipChooseDevice"), [c"hipChooseDeviceR0600"]);
        assert_eq!(names(c"hipChooseDeviceR0000"), [c"hipChooseDeviceR0000", c"hipChooseDevice"]);
        assert_eq!(names(c"hipGetDevicePropertiesR0600"), [c"hipGetDevicePropertiesR0600"]);
        assert_eq!(names(c"hipGetDevicePropertiesR0000")[1], c"hipGetDeviceProperties");
    }
}
