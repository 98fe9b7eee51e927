//! Our table of HIP's ids and argument offsets, against HIP's own header. The 6.3 packages have none.

use std::fmt::Write;
use std::fs;

use wavetap_abi::hip_tracer::{ARGUMENTS_OFFSET, Release, TracerCall};
use wavetap_tests::{Run, Runtime, stage};

/// The names of a call's members in `hip_api_data_t`, without the room for what pointers point to.
fn members<'a>(header: &'a str, call: &str) -> Vec<&'a str> {
    let Some((before, _)) = header.split_once(&format!("\n    }} {call};")) else { return Vec::new() };
    let fields = before.rsplit_once("struct {").unwrap().1.split_terminator(';');
    fields
        .filter_map(|field| field.split_whitespace().last())
        .filter(|name| !name.ends_with("__val"))
        .collect()
}

#[test]
fn every_argument_lies_where_hips_header_puts_it() {
    for (runtime, release) in [(Runtime::Rocm5_2, Release::Hip5), (Runtime::Rocm7, Release::Hip7)] {
        let include = runtime.dir().join("include");
        let header = fs::read_to_string(include.join("hip/amd_detail/hip_prof_str.h")).unwrap();
        let mut source = String::from("#include <roctracer/roctracer_hip.h>\nextern hip_api_data_t data;\n");
        let mut require = |condition: String| writeln!(source, "static_assert({condition});").unwrap();
        require(format!("sizeof data.args == {}", release.arguments_size()));
        let has_id = |name: &str| {
            let value = header.split_once(&format!("HIP_API_ID_{name} = "));
            value.is_some_and(|(_, value)| !value.starts_with("HIP_API_ID_NONE"))
        };
        let known: Vec<_> = (TracerCall::all().map(|call| (call, call.name.to_str().unwrap())))
            .filter(|(_, name)| has_id(name))
            .collect();
        assert!(known.len() > 300);
        for (call, name) in known {
            require(format!("HIP_API_ID_{name} == {}", call.id));
            let members = members(&header, name);
            // HIP 5.2 has ids for some calls that it never reports, and no members for them.
            let is_unreported = release == Release::Hip5 && members.is_empty();
            assert!(members.len() == call.offsets(release).len() || is_unreported, "{name}");
            for (member, (_, offset, size)) in members.into_iter().zip(call.places(release)) {
                require(format!(
                    "offsetof(hip_api_data_t, args.{name}.{member}) == {}",
                    ARGUMENTS_OFFSET + offset
                ));
                require(format!("sizeof data.args.{name}.{member} == {size}"));
            }
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, source).unwrap();
        let run = Run::on_host("cc").args(["-std=c++17", "-fsyntax-only", "-w", "-xc++"]).arg(file.path());
        run.arg("-I").arg(stage().prefix().join("include")).arg("-I").arg(include).succeed();
    }
}
