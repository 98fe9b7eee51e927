//! The probe's own process: this command again, which starts the runtime as a program would and
//! prints what it answers, a `name value` on each line.
//!
//! # Safety
//! Each function is called with the signature that HSA or HIP documents for its name, and no
//! library is ever unloaded.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_int, c_void};
use std::mem::transmute;
use std::path::Path;
use std::process::ExitCode;

use wavetap_preload::library::{self, Address, Library};

/// The files to start. The first makes `wavetap doctor` the probe.
pub const HSA_VARIABLE: &str = "WAVETAP_PROBE_HSA";
pub const HIP_VARIABLE: &str = "WAVETAP_PROBE_HIP";

const AGENT_INFO_NAME: c_int = 0;
const AGENT_INFO_DEVICE: c_int = 17;
const DEVICE_TYPE_GPU: u32 = 1;

type AgentInfo = unsafe extern "C" fn(u64, c_int, *mut c_void) -> u32;
type Visit = unsafe extern "C" fn(u64, AgentInfo) -> u32;

pub fn serve() -> Option<ExitCode> {
    let hsa = std::env::var_os(HSA_VARIABLE)?;
    // SAFETY: the call takes no pointer. It keeps a runtime that crashes from leaving a core file.
    unsafe { libc::prctl(libc::PR_SET_DUMPABLE, 0 as libc::c_ulong) };
    let hip = std::env::var_os(HIP_VARIABLE);
    if let Err(cause) =
        start_hsa(hsa.as_ref()).and_then(|()| hip.map_or(Ok(()), |hip| start_hip(hip.as_ref())))
    {
        println!("error {cause}");
    }
    Some(ExitCode::SUCCESS)
}

/// Binds a name as a linked program would, so that a preloaded definition comes first.
fn bind(name: &CStr) -> Result<Address, String> {
    library::global_symbol(name).ok_or_else(|| format!("it has no {name:?}"))
}

fn start_hsa(path: &Path) -> Result<(), String> {
    Library::open(path, true)?;
    // SAFETY: see the module's header. The visitor's datum is as wide as a pointer.
    unsafe {
        let status = transmute::<Address, unsafe extern "C" fn() -> u32>(bind(c"hsa_init")?)();
        if status != 0 {
            return Err(format!("hsa_init gives status {status:#x}"));
        }
        let info = transmute::<Address, AgentInfo>(bind(c"hsa_agent_get_info")?);
        let iterate = bind(c"hsa_iterate_agents")?;
        transmute::<Address, unsafe extern "C" fn(Visit, AgentInfo) -> u32>(iterate)(print_gpu, info);
    }
    Ok(())
}

unsafe extern "C" fn print_gpu(agent: u64, info: AgentInfo) -> u32 {
    let (mut kind, mut name) = (0_u32, [0_u8; 65]);
    // SAFETY: the kind is an enumeration, and the name takes 64 bytes.
    unsafe {
        info(agent, AGENT_INFO_DEVICE, (&raw mut kind).cast());
        info(agent, AGENT_INFO_NAME, name.as_mut_ptr().cast());
    }
    if kind == DEVICE_TYPE_GPU {
        println!("gpu {}", CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy());
    }
    0
}

fn start_hip(path: &Path) -> Result<(), String> {
    Library::open(path, true)?;
    let (function, mut count) = (bind(c"hipGetDeviceCount")?, 0);
    // SAFETY: see the module's header. Without a device the count stays 0.
    unsafe { transmute::<Address, unsafe extern "C" fn(*mut c_int) -> u32>(function)(&mut count) };
    println!("hip_devices {count}");
    Ok(())
}
