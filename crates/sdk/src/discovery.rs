//! Finds the tools of a process.

use std::ffi::CStr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use wavetap_preload::library::{self, Library};
use wavetap_preload::{env, report};

use crate::foreign::Configure;

const ENTRY: &CStr = c"rocprofiler_configure";

/// In order of priority, with repeats. This loads libraries, whose constructors may call back.
pub(crate) fn tools() -> Vec<Configure> {
    static LISTED_ARE_LOADED: AtomicBool = AtomicBool::new(false);
    let listed =
        if LISTED_ARE_LOADED.swap(true, SeqCst) { Vec::new() } else { env::path_list("ROCP_TOOL_LIBRARIES") };
    let mut found: Vec<_> = listed.iter().filter_map(|path| load(path)).collect();
    // Libraries that were loaded locally count only beside a global tool: a framework that merely
    // contains a profiler does not ask to be profiled.
    if let Some(global) = library::global_symbol(ENTRY) {
        found.push(global);
        found.extend(library::definitions(ENTRY));
    }
    found.into_iter().map(Configure::at).collect()
}

/// Unlike [`tools`], this loads nothing.
pub(crate) fn any_tool_is_named() -> bool {
    library::global_symbol(ENTRY).is_some() || !env::path_list("ROCP_TOOL_LIBRARIES").is_empty()
}

fn load(path: &Path) -> Option<library::Address> {
    // The loader takes a bare name from its search path alone; a user may mean the file right here.
    let here = Path::new(".").join(path);
    let opened =
        Library::open(path, false).or_else(|error| match path.components().count() == 1 && here.is_file() {
            true => Library::open(&here, false),
            false => Err(error),
        });
    let entry = opened
        .and_then(|library| library.symbol(ENTRY).ok_or("it does not export rocprofiler_configure".into()));
    entry.inspect_err(|cause| report!("skipping {} of ROCP_TOOL_LIBRARIES: {cause}", path.display())).ok()
}
