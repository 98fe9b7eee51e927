//! The tables of traced calls, and the macros that hand out the same rows.

use std::ffi::{CStr, c_void};
use std::mem::offset_of;

use wavetap_abi::calls::{self, Api, Call, Class};
use wavetap_abi::sdk::*;

fn call(api: &Api, name: &CStr) -> &'static Call {
    api.calls.iter().find(|call| call.name == name).expect("the call is described")
}

/// Builds each row's arguments as a Rust struct, and compares its layout with the table's.
macro_rules! compare {
    ($api:ident: $($id:literal $name:ident($($argument:ident: $ty:ty),*) -> $returns:ty;)*) => {{
        let rows: &[(usize, &str, usize, usize, &[(usize, usize)])] = &[$({
            #[repr(C)]
            #[allow(non_snake_case)]
            struct Arguments { $($argument: $ty),* }
            let fields = const { &[$((offset_of!(Arguments, $argument), size_of::<$ty>())),*] };
            ($id, stringify!($name), size_of::<$returns>(), size_of::<Arguments>(), fields)
        }),*];
        assert_eq!(rows.len(), calls::$api.calls.len());
        for &(id, name, returns, size, fields) in rows {
            let call = &calls::$api.calls[id];
            let expected: Vec<_> = call.arguments.iter().map(|field| (field.offset, field.ty.size)).collect();
            assert_eq!((id, Ok(name)), (call.operation as usize, call.name.to_str()));
            assert_eq!((returns, size, fields), (call.returns.size, call.arguments_size, &*expected), "{name}");
        }
        calls::$api.name
    }};
}

#[test]
fn every_macro_gives_the_types_that_its_table_lays_out() {
    let mut compared = vec![
        wavetap_abi::for_each_hip_compiler_call!(compare, HIP_COMPILER:),
        wavetap_abi::for_each_hip_runtime_call!(compare, HIP_RUNTIME:),
        wavetap_abi::for_each_hsa_core_call!(compare, HSA_CORE:),
        wavetap_abi::for_each_hsa_amd_ext_call!(compare, HSA_AMD_EXT:),
        wavetap_abi::for_each_hsa_image_ext_call!(compare, HSA_IMAGE_EXT:),
        wavetap_abi::for_each_hsa_finalize_ext_call!(compare, HSA_FINALIZE_EXT:),
        wavetap_abi::for_each_marker_core_call!(compare, MARKER_CORE:),
        wavetap_abi::for_each_marker_control_call!(compare, MARKER_CONTROL:),
        wavetap_abi::for_each_marker_name_call!(compare, MARKER_NAME:),
        wavetap_abi::for_each_rccl_call!(compare, RCCL:),
        wavetap_abi::for_each_rocdecode_call!(compare, ROCDECODE:),
        wavetap_abi::for_each_rocjpeg_call!(compare, ROCJPEG:),
    ];
    compared.dedup();
    assert_eq!(compared.len(), calls::APIS.len());
}

/// Stamps out a wrapper for each row, which compiles only if every type may cross the C boundary.
macro_rules! wrappers {
    ($($id:literal $name:ident($($argument:ident: $ty:ty),*) -> $returns:ty;)*) => {$(
        #[deny(improper_ctypes_definitions)]
        #[allow(dead_code, non_snake_case, unused_variables)]
        pub extern "C" fn $name($($argument: $ty),*) -> $returns {
            crate::LAST_CALL.set($id);
            Default::default()
        }
    )*};
}

thread_local!(static LAST_CALL: std::cell::Cell<i32> = const { std::cell::Cell::new(-1) });

mod hip {
    wavetap_abi::for_each_hip_runtime_call!(wrappers);
}

#[test]
fn a_stamped_wrapper_has_the_signature_and_the_id_of_its_call() {
    let (null, shape) = (std::ptr::null_mut::<c_void>(), rocprofiler_dim3_t::default());
    hip::hipLaunchKernel(null, shape, shape, null, 0_u64, null);
    assert_eq!(LAST_CALL.get(), ROCPROFILER_HIP_RUNTIME_API_ID_hipLaunchKernel.0);
}

#[test]
fn a_row_gives_the_slot_that_the_runtime_uses() {
    let get_proc_address = call(&calls::HIP_RUNTIME, c"hipGetProcAddress");
    assert_eq!((get_proc_address.operation, get_proc_address.slot_offset), (442, 3544));
    let scratch_limit = call(&calls::HSA_AMD_EXT, c"hsa_amd_agent_set_async_scratch_limit");
    assert_eq!((scratch_limit.operation, scratch_limit.slot_offset), (67, 552));
    assert_eq!(wavetap_abi::hsa::amd_ext::hsa_amd_agent_set_async_scratch_limit, 67);
}

#[test]
fn each_argument_says_how_to_print_it() {
    let class = |name, index: usize| &call(&calls::HIP_RUNTIME, name).arguments[index].ty.class;
    assert!(matches!(class(c"hipMalloc", 0), Class::Pointer(to) if matches!(to.class, Class::Address)));
    assert!(matches!(class(c"hipMalloc", 1), Class::Unsigned));
    assert!(matches!(class(c"hipSetDevice", 0), Class::Signed));
    assert!(
        matches!(class(c"hipEventElapsedTime", 0), Class::Pointer(to) if matches!(to.class, Class::Float))
    );
    assert!(matches!(class(c"hipModuleLoad", 1), Class::String));
    assert!(matches!(class(c"hipStreamSynchronize", 0), Class::Address));
    assert!(
        matches!(class(c"hipMemcpy", 3), Class::Enum(names) if names[1] == (1, c"hipMemcpyHostToDevice"))
    );
    let Class::Struct(fields) = class(c"hipLaunchKernel", 1) else { panic!("dim3 is a struct") };
    let fields: Vec<_> = fields.iter().map(|field| (field.name, field.offset)).collect();
    assert_eq!(fields, [(c"x", 0), (c"y", 4), (c"z", 8)]);
}

#[test]
fn a_buffer_that_a_call_fills_is_not_printed_as_a_string() {
    let name = &call(&calls::HIP_RUNTIME, c"hipDeviceGetName").arguments[0];
    assert!(matches!(name.ty.class, Class::Address));
}

#[test]
fn an_enum_names_its_values_but_not_its_count() {
    assert_eq!(ROCPROFILER_CALLBACK_PHASE_LOAD.name(), Some(c"ROCPROFILER_CALLBACK_PHASE_ENTER"));
    assert_eq!(ROCPROFILER_STATUS_LAST.name(), None);
    assert_eq!(wavetap_abi::register::ROCP_REG_ERROR_CODE_END.name(), None);
    assert!(ROCPROFILER_KFD_EVENT_PAGE_MIGRATE_END.name().is_some());
}
