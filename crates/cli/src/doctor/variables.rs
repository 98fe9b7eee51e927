//! Variables that turn tracing off, or send it somewhere else.

use std::ffi::OsString;
use std::path::Path;

use super::binary::{Binary, is_library};
use super::findings::Findings;

const SUBJECT: &str = "variable";

/// The variables that hide GPUs from a program.
pub const VISIBILITY: [&str; 3] = ["ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"];

pub fn is_no(value: &str) -> bool {
    ["0", "false", "f", "no", "n", "off"].contains(&value.trim().to_ascii_lowercase().as_str())
}

/// Whether the file is a rocprofiler SDK other than wavetap's.
fn is_foreign_sdk(path: &Path) -> bool {
    Binary::read(path)
        .is_ok_and(|file| file.exports("rocprofiler_set_api_table") && !file.exports("wavetap_query_losses"))
}

pub fn check(variable: &dyn Fn(&str) -> Option<OsString>, findings: &mut Findings) {
    let value = |name: &str| {
        variable(name).map(|value| value.to_string_lossy().into_owned()).filter(|it| !it.trim().is_empty())
    };
    for (name, effect) in [
        ("ROCPROFILER_REGISTER_ENABLED", "no library can hand its table over, so API calls may be missing"),
        ("ROCPROFILER_REGISTER_FORCE_LOAD", "the tools in ROCP_TOOL_LIBRARIES do not load the SDK"),
    ] {
        if let Some(value) = value(name).filter(|value| is_no(value)) {
            findings.warning(SUBJECT, format!("{name}={value}: {effect}"), format!("unset {name}"));
        }
    }
    let name = "ROCPROFILER_REGISTER_LIBRARY";
    let is_ours = |path: &str| Binary::read(path.as_ref()).is_ok_and(|it| it.exports("wavetap_query_losses"));
    if let Some(path) = value(name).filter(|path| !is_ours(path)) {
        let text = format!("{name} sends tools to {path}, which is not wavetap's SDK");
        findings.warning(SUBJECT, text, format!("unset {name}"));
    }

    for (name, separators) in
        [("LD_PRELOAD", &[':', ' '][..]), ("ROCP_TOOL_LIBRARIES", &[':']), ("HSA_TOOLS_LIB", &[' '])]
    {
        // In HSA's list, a backslash protects a space.
        let list = value(name).unwrap_or_default().replace("\\ ", "\0");
        for entry in list.split(separators).map(str::trim).filter(|entry| !entry.is_empty()) {
            check_entry(name, Path::new(&entry.replace('\0', " ")), findings);
        }
    }

    for name in VISIBILITY {
        if let Some(value) = variable(name) {
            findings.fine(SUBJECT, format!("{name}={} chooses among the GPUs", value.display()));
        }
    }
    if let Err(cause) = tempfile::tempdir() {
        findings.problem(
            SUBJECT,
            format!("cannot make a temporary folder: {cause}"),
            "set TMPDIR to a writable one",
        );
    }
}

fn check_entry(name: &str, entry: &Path, findings: &mut Findings) {
    let (shown, fix) = (entry.display(), format!("remove it from {name}"));
    // A bare name is searched for, and the loader expands `$LIB` and the like.
    let is_path = entry.components().count() > 1 && !entry.to_string_lossy().contains('$');
    if let Some(cause) = Binary::read(entry).err().filter(|_| is_path) {
        let text = format!("{name} names {shown}, which will not load: {cause}");
        findings.warning(SUBJECT, text, format!("correct the path, or {fix}"));
    } else if is_foreign_sdk(entry) {
        findings.problem(
            SUBJECT,
            format!("{name} puts another rocprofiler SDK before wavetap's: {shown}"),
            fix,
        );
    } else if name == "HSA_TOOLS_LIB" && !is_library(entry, "librocprofiler-sdk") {
        let text = format!("{name} loads {shown}, which may replace the same queue functions as wavetap");
        findings.warning(SUBJECT, text, format!("if kernels are missing, {fix}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(name: &str, value: &str) -> String {
        let mut findings = Findings::default();
        check(&|asked| (asked == name).then(|| value.into()), &mut findings);
        findings.to_string()
    }

    #[test]
    fn a_variable_in_the_way_is_named_with_its_fix() {
        for (name, value, fix) in [
            ("ROCPROFILER_REGISTER_ENABLED", " Off", "unset ROCPROFILER_REGISTER_ENABLED"),
            ("ROCPROFILER_REGISTER_FORCE_LOAD", "0", "unset ROCPROFILER_REGISTER_FORCE_LOAD"),
            ("ROCPROFILER_REGISTER_LIBRARY", "/no/sdk.so", "unset ROCPROFILER_REGISTER_LIBRARY"),
            ("ROCP_TOOL_LIBRARIES", "libfine.so:/no/tool.so", "correct the path"),
            ("HSA_TOOLS_LIB", r"/no\ such/tool.so", "names /no such/tool.so"),
            ("HSA_TOOLS_LIB", "librocprofiler64.so.1", "remove it from HSA_TOOLS_LIB"),
        ] {
            let text = with(name, value);
            assert!(text.contains(fix) && text.ends_with("0 problems, 1 warning\n"), "{text}");
        }
    }

    #[test]
    fn a_harmless_value_draws_nothing() {
        for (name, value) in [
            ("ROCPROFILER_REGISTER_ENABLED", "1"),
            ("ROCPROFILER_REGISTER_LIBRARY", ""),
            ("LD_PRELOAD", "libjemalloc.so.2 /usr/$LIB/libx.so"),
        ] {
            assert_eq!(with(name, value), "0 problems, 0 warnings\n");
        }
    }
}
