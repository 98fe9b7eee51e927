//! Decides whether a tool is present, and finds the SDK. The SDK loads the tools.
//!
//! # Safety
//! A symbol named `rocprofiler_set_api_table` has the ABI's signature, and its library stays
//! loaded: we close none, and the loader pins one in which it has found a symbol for us.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{mem, ptr};

use once_cell::race::OnceBox;
use wavetap_preload::library::{self, Address, Library};
use wavetap_preload::{env, report};

use crate::error::Error;
use crate::registry::Registration;
use crate::turn::Turn;

const ENTRY: &CStr = c"rocprofiler_set_api_table";
const FILE_NAMES: [&str; 2] = ["librocprofiler-sdk.so.1", "librocprofiler-sdk.so"];
const CHOSEN_FILE: &str = "ROCPROFILER_REGISTER_LIBRARY";

wavetap_preload::refer_to_tool_entry!();

type SetApiTable = unsafe extern "C" fn(*const c_char, u64, u64, *mut *mut c_void, u64) -> c_int;

#[derive(Clone, Copy)]
pub struct Sdk(SetApiTable);

/// Once there is one, it gets every later registration.
static FOUND: OnceBox<Sdk> = OnceBox::new();

impl Sdk {
    /// The SDK, if a tool is present. Loading it runs constructors, so do not hold the turn.
    pub fn for_tools() -> Result<Self, Error> {
        match Self::found() {
            Some(sdk) => Ok(sdk),
            None if tool_is_present() => Self::in_process().map_or_else(Self::load, Ok),
            None => Err(Error::NoTools),
        }
    }

    /// An SDK that is loaded already, globally or not.
    pub fn in_process() -> Option<Self> {
        Self::found().or_else(|| {
            let mut names = chosen_file().into_iter().chain(FILE_NAMES.map(PathBuf::from));
            let entry =
                global_symbol(ENTRY).or_else(|| names.find_map(|name| Library::loaded(&name)?.symbol(ENTRY)));
            entry.map(Self::adopt)
        })
    }

    pub fn found() -> Option<Self> {
        FOUND.get().copied()
    }

    fn load() -> Result<Self, Error> {
        static REPORTED: AtomicBool = AtomicBool::new(false);

        let mut first_failure = None;
        for path in candidates() {
            let entry = Library::open(&path, true).and_then(|library| {
                library.symbol(ENTRY).ok_or_else(|| format!("it has no {}", ENTRY.to_string_lossy()))
            });
            match entry {
                Ok(entry) => return Ok(Self::adopt(entry)),
                Err(cause) => {
                    tracing::debug!("{} is no SDK: {cause}", path.display());
                    first_failure.get_or_insert((path, cause));
                }
            }
        }
        if let Some((path, cause)) = first_failure.filter(|_| !REPORTED.swap(true, Relaxed)) {
            report!("no tool will run: cannot load the SDK {}: {cause}", path.display());
        }
        Err(Error::Sdk)
    }

    fn adopt(entry: Address) -> Self {
        tracing::info!("the SDK is {}", library::path_of(entry.as_ptr()).unwrap_or_default().display());
        // SAFETY: `entry` is the address of `rocprofiler_set_api_table`.
        let function = unsafe { mem::transmute::<*mut c_void, SetApiTable>(entry.as_ptr()) };
        *FOUND.get_or_init(|| Box::new(Self(function)))
    }

    pub fn set_api_table(self, _: &Turn, registration: &Registration) -> Result<(), Error> {
        let (offer, instance) = (&registration.offer, registration.instance);
        let mut tables: Vec<_> = offer.tables.iter().copied().map(ptr::with_exposed_provenance_mut).collect();
        let (name, count) = (offer.api.name(), tables.len() as u64);
        // SAFETY: the name is static, and `tables` holds `count` pointers that a runtime gave for this.
        let status =
            unsafe { self.0(name.as_ptr(), offer.version.into(), instance, tables.as_mut_ptr(), count) };
        if status != 0 {
            tracing::warn!("the SDK refused instance {instance} of {name:?} with status {status}");
            return Err(Error::Sdk);
        }
        Ok(())
    }
}

fn tool_is_present() -> bool {
    let named = || chosen_file().is_some() || !env::path_list("ROCP_TOOL_LIBRARIES").is_empty();
    env::flag("ROCPROFILER_REGISTER_FORCE_LOAD").unwrap_or_else(named)
        || global_symbol(c"rocprofiler_configure").is_some()
}

/// Leaves no error behind for the program's next `dlerror` to find.
fn global_symbol(name: &CStr) -> Option<Address> {
    let address = library::global_symbol(name);
    // SAFETY: `dlerror` only takes this thread's last message.
    unsafe { libc::dlerror() };
    address
}

fn chosen_file() -> Option<PathBuf> {
    env::var(CHOSEN_FILE).map(PathBuf::from)
}

/// The files to try, in order. A bare name goes by the loader's search path.
fn candidates() -> Vec<PathBuf> {
    let beside = |name: &Path| Some(own_folder()?.join(name)).filter(|path| path.exists());
    if let Some(chosen) = chosen_file() {
        let name = chosen.file_name().map(PathBuf::from);
        let neighbour = name.as_deref().filter(|_| chosen.is_relative()).and_then(beside);
        return [Some(chosen), neighbour, name].into_iter().flatten().collect();
    }
    // The search path may lead to another installation, so it never stands in for our own SDK.
    match FILE_NAMES.into_iter().find_map(|name| beside(name.as_ref())) {
        Some(own) => vec![own],
        None => FILE_NAMES.map(PathBuf::from).into(),
    }
}

/// The loader's name for this library may be relative to a folder that the program later leaves.
pub fn remember_own_folder() {
    own_folder();
}

fn own_folder() -> Option<&'static Path> {
    static FOLDER: OnceBox<Option<PathBuf>> = OnceBox::new();
    let find = || Some(library::own_path()?.canonicalize().ok()?.parent()?.to_owned());
    FOLDER.get_or_init(|| Box::new(find())).as_deref()
}
