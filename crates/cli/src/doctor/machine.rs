//! The install and the device files.
//!
//! # Safety
//! The one call takes a C string that outlives it.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::binary::{Binary, entries, is_library};
use super::findings::Findings;
use crate::install;

/// The libraries that a traced program may load, and a symbol that shows each to be the right one.
const LIBRARIES: [(&str, &str); 8] = [
    ("librocprofiler-sdk.so.1", "wavetap_query_losses"),
    ("librocprofiler-register.so.0", "rocprofiler_register_library_api_table"),
    ("librocprofiler-sdk-roctx.so.1", "roctxMarkA"),
    ("libroctx64.so.4", "roctxMarkA"),
    ("libroctracer64.so.4", "roctracer_version_major"),
    ("libwavetap_hip.so", "hipMalloc"),
    ("libwavetap_capture.so", "rocprofiler_configure"),
    ("libwavetap_vgpu.so", "ioctl"),
];

/// Tells whether the install is whole.
pub fn check_install(findings: &mut Findings) -> bool {
    let mut folder = PathBuf::new();
    let mut faults = Vec::new();
    for (name, symbol) in LIBRARIES {
        let Ok(path) = install::library(name) else {
            faults.push(format!("{name} is missing"));
            continue;
        };
        match Binary::read(&path) {
            Ok(library) if library.exports(symbol) => {}
            Ok(_) => faults.push(format!("{name} is not wavetap's")),
            Err(cause) => faults.push(format!("{name} is unusable: {cause}")),
        }
        folder = path.with_file_name("");
    }
    if !faults.is_empty() {
        let fix = "run `scripts/install PREFIX`, and use the wavetap in PREFIX/bin";
        findings.problem("install", format!("in ../lib beside this command, {}", faults.join(", ")), fix);
    } else if folder.as_os_str().as_bytes().contains(&b':') {
        let text = format!("the loader cannot preload from {}, which has a colon", folder.display());
        findings.problem("install", text, "move the install");
        return false;
    } else {
        findings.fine("install", format!("wavetap {} in {}", env!("CARGO_PKG_VERSION"), folder.display()));
    }
    faults.is_empty()
}

/// Tells whether a child would find a GPU without our help.
pub fn check_device(virtual_gpu: bool, findings: &mut Findings) -> bool {
    let inherited = wavetap_preload::library::loaded_paths();
    let inherited = inherited.iter().any(|path| is_library(path, "libwavetap_vgpu"));
    if virtual_gpu || inherited {
        findings.fine("device", "the virtual GPU");
        return inherited;
    }
    check_files(Path::new("/"), &may_use, findings)
}

fn check_files(root: &Path, may_use: &dyn Fn(&Path) -> io::Result<()>, findings: &mut Findings) -> bool {
    const MEANWHILE: &str = "or use --virtual-gpu";
    const PASS: &str = "give the container the devices, as with `--device /dev/kfd --device /dev/dri`";
    let mut nodes = entries(&root.join("dev/dri"));
    nodes.retain(|path| path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"renderD")));
    // Nodes of other GPUs may be closed to us.
    let node = nodes.iter().find(|path| may_use(path).is_ok()).or(nodes.first());
    let needed = [root.join("dev/kfd"), node.cloned().unwrap_or_else(|| root.join("dev/dri/renderD128"))];

    let Some((path, cause)) = needed.iter().find_map(|path| Some((path, may_use(path).err()?))) else {
        findings.fine("device", format!("{} and {} can be used", needed[0].display(), needed[1].display()));
        return true;
    };
    let (state, fix) = match cause.raw_os_error() {
        Some(libc::ENOENT) if root.join("sys/class/kfd").exists() => {
            ("is missing, though the driver is loaded".into(), PASS.into())
        }
        Some(libc::ENOENT) if root.join("dev/dxg").exists() => {
            ("is missing: this is WSL, which has no amdgpu driver".into(), "trace on native Linux".into())
        }
        Some(libc::ENOENT) => (
            "is missing: there is no AMD GPU, or its driver is not loaded".into(),
            "run `sudo modprobe amdgpu` on a machine that has one".into(),
        ),
        Some(libc::EACCES) => (
            "is closed to this user".into(),
            format!("run `sudo usermod -aG {} $USER` and log in again", group_of(root, path)),
        ),
        _ => (format!("cannot be used: {cause}"), PASS.to_owned()),
    };
    findings.problem("device", format!("{} {state}", path.display()), format!("{fix}, {MEANWHILE}"));
    false
}

/// Asks without opening: opening the driver's file makes this a GPU process.
fn may_use(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the string lives until the call returns.
    match unsafe { libc::access(path.as_ptr(), libc::R_OK | libc::W_OK) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// The name of the file's group, or else its number.
fn group_of(root: &Path, file: &Path) -> String {
    let id = fs::metadata(file).map_or_else(|_| "render".into(), |file| file.gid().to_string());
    let groups = fs::read_to_string(root.join("etc/group")).unwrap_or_default();
    let line = groups.lines().find(|line| line.split(':').nth(2) == Some(&id));
    line.and_then(|line| line.split(':').next()).map_or(id.clone(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The findings for a machine with these files. Root may use any file, so refusal is by name.
    fn machine(files: &[&str], closed: &str) -> (bool, String) {
        let root = tempfile::tempdir().unwrap();
        let group = format!("gpus:x:{}:\n", fs::metadata(root.path()).unwrap().gid());
        for file in files.iter().chain(&["etc/group"]).map(|file| root.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, &group).unwrap();
        }
        let refuse = |path: &Path| match path.ends_with(closed) {
            true => Err(io::Error::from_raw_os_error(libc::EACCES)),
            false => may_use(path),
        };
        let mut findings = Findings::default();
        (check_files(root.path(), &refuse, &mut findings), findings.to_string())
    }

    #[test]
    fn each_way_to_lack_a_device_has_its_own_fix() {
        let both = ["dev/kfd", "dev/dri/renderD128"];
        for (files, closed, expected) in [
            (&[][..], "none", "modprobe amdgpu"),
            (&["sys/class/kfd"], "none", "--device /dev/kfd"),
            (&["sys/class/kfd", "dev/kfd"], "none", "renderD128 is missing"),
            (&["dev/dxg"], "none", "WSL"),
            (&both, "kfd", "usermod -aG gpus"),
            (&both, "renderD128", "renderD128 is closed"),
        ] {
            let (usable, text) = machine(files, closed);
            assert!(!usable && text.contains(expected) && text.contains("--virtual-gpu"), "{text}");
        }
    }

    #[test]
    fn one_open_render_node_is_enough() {
        let (usable, text) = machine(&["dev/kfd", "dev/dri/renderD128", "dev/dri/renderD129"], "renderD128");
        assert!(usable && text.contains("renderD129 can be used"), "{text}");
    }
}
