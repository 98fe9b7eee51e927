//! The names of kinds, of operations and of enumerators.

use std::collections::BTreeSet;
use std::ffi::CStr;
use std::fmt::Write;
use std::process::Command;
use std::{env, fs};

use wavetap_abi::calls::{APIS, Class, Type};
use wavetap_tests::{Program, Run, Runtime, stage};

use super::log::*;

/// The names in a header's enum that start so, without that, from the one whose value is 0 to the last
/// before the count.
fn enumerators(header: &str, prefix: &str) -> Vec<String> {
    let text = fs::read_to_string(stage().prefix().join("include/rocprofiler-sdk").join(header)).unwrap();
    let values = text.lines().filter_map(|line| line.trim().strip_prefix(prefix)?.split_once(" = "));
    let names = values.filter(|(name, value)| *name != "LAST" && !value.starts_with('-'));
    names.map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn kinds_and_operations_count_from_zero_without_a_gap_under_the_names_of_the_headers() {
    let program = Program::new("api/libraries.c").link(stage().lib("librocprofiler-register.so"));
    let trace = logged(Run::on_host(program.build(Runtime::Rocm5_2)).arg("short"), "names");
    let names = |what: &str, of: &str, kind: Option<&str>| {
        let mut events = trace.events(what);
        events.retain(|event| event.is("of", of) && kind.is_none_or(|kind| event.is("kind", kind)));
        assert!(events.iter().map(|event| event.number("number")).eq(0..events.len() as u64), "{events:?}");
        texts(events, "name")
    };
    assert_eq!(names("kind", "callbacks", None), enumerators("fwd.h", "ROCPROFILER_CALLBACK_TRACING_"));
    assert_eq!(names("kind", "records", None), enumerators("fwd.h", "ROCPROFILER_BUFFER_TRACING_"));

    for of in ["callbacks", "records"] {
        for (kind, header) in [
            ("HSA_CORE_API", "hsa/core_api_id.h"),
            ("HSA_AMD_EXT_API", "hsa/amd_ext_api_id.h"),
            ("HSA_IMAGE_EXT_API", "hsa/image_ext_api_id.h"),
            ("HSA_FINALIZE_EXT_API", "hsa/finalize_ext_api_id.h"),
            ("HIP_RUNTIME_API", "hip/runtime_api_id.h"),
            ("HIP_COMPILER_API", "hip/compiler_api_id.h"),
            ("MARKER_CORE_API", "marker/api_id.h"),
            ("MARKER_CONTROL_API", "marker/api_id.h"),
            ("MARKER_NAME_API", "marker/api_id.h"),
            ("MARKER_CORE_RANGE_API", "marker/api_id.h"),
            ("RCCL_API", "rccl/api_id.h"),
            ("ROCDECODE_API", "rocdecode/api_id.h"),
            ("ROCJPEG_API", "rocjpeg/api_id.h"),
        ] {
            let expected = enumerators(header, &format!("ROCPROFILER_{kind}_ID_"));
            assert!(!expected.is_empty(), "{header}");
            assert_eq!(names("operation", of, Some(kind)), expected, "{kind}");
        }
        for kind in [
            "MEMORY_COPY",
            "MEMORY_ALLOCATION",
            "SCRATCH_MEMORY",
            "KERNEL_DISPATCH",
            "RUNTIME_INITIALIZATION",
            "HIP_STREAM",
        ] {
            let expected = enumerators("fwd.h", &format!("ROCPROFILER_{kind}_"));
            assert!(expected.len() > 2);
            let expected: Vec<_> = expected.iter().map(|name| format!("{kind}_{name}")).collect();
            assert_eq!(names("operation", of, Some(kind)), expected);
        }
    }
    for kind in ["HIP_RUNTIME_API", "HIP_COMPILER_API", "ROCDECODE_API"] {
        assert_eq!(
            names("operation", "records", Some(&format!("{kind}_EXT"))),
            names("operation", "records", Some(kind))
        );
    }
}

fn add_enumerators(ty: &Type, found: &mut BTreeSet<(u32, &'static CStr)>) {
    match ty.class {
        Class::Enum(names) => found.extend(names),
        Class::Pointer(inner) | Class::Array(inner) => add_enumerators(inner, found),
        Class::Struct(fields) => fields.iter().for_each(|field| add_enumerators(field.ty, found)),
        _ => {}
    }
}

#[test]
fn every_enumerator_that_an_argument_is_printed_as_has_its_value_in_amds_headers() {
    let mut found = BTreeSet::new();
    let arguments = APIS.iter().flat_map(|api| api.calls).flat_map(|call| call.arguments);
    arguments.for_each(|argument| add_enumerators(argument.ty, &mut found));
    assert!(found.len() > 100);
    let mut source = String::from("#include <hip/hip_runtime_api.h>\n#include <hsa/hsa_ext_amd.h>\n");
    for (value, name) in found {
        writeln!(source, "_Static_assert({} == {value}, {name:?});", name.to_string_lossy()).unwrap();
    }
    let file = tempfile::Builder::new().suffix(".c").tempfile().unwrap();
    fs::write(&file, source).unwrap();
    let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
    compiler
        .args(["-fsyntax-only", "-D__HIP_PLATFORM_AMD__", "-I"])
        .arg(Runtime::Rocm7.dir().join("include"));
    let output = compiler.arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
