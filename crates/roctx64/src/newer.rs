//! The functions of `librocprofiler-sdk-roctx`. They have the names of our own exports, so they are
//! looked up in that library and not linked.

use std::ffi::CStr;
use std::mem;

use once_cell::race::OnceBox;
use wavetap_abi::roctx::roctxCoreApiTable_t;
use wavetap_preload::library::{self, Address, Library};
use wavetap_preload::report;

const SONAME: &str = "librocprofiler-sdk-roctx.so.1";

#[inline]
pub(crate) fn functions() -> &'static roctxCoreApiTable_t {
    static FUNCTIONS: OnceBox<roctxCoreApiTable_t> = OnceBox::new();
    FUNCTIONS.get_or_init(find)
}

#[cold]
#[allow(clippy::missing_transmute_annotations, reason = "each type is that of its field")]
fn find() -> Box<roctxCoreApiTable_t> {
    // A wheel may have renamed the library, so it is known by a function that only it has.
    let landmark = library::definitions(c"rocprofiler_register_import_roctx").into_iter().next();
    let renamed = || Library::loaded(&library::path_of(landmark?.as_ptr())?);
    let library = Library::loaded(SONAME.as_ref()).or_else(renamed);
    let symbol = |name: &CStr| -> Option<Address> {
        let address = library.as_ref().and_then(|library| library.symbol(name));
        if address.is_none() {
            report!("{name:?} does nothing: the process has no {SONAME} that defines it");
        }
        address
    };
    // SAFETY: each function has the signature of the slot that is named after it.
    Box::new(unsafe {
        roctxCoreApiTable_t {
            roctxMarkA_fn: mem::transmute(symbol(c"roctxMarkA")),
            roctxRangePushA_fn: mem::transmute(symbol(c"roctxRangePushA")),
            roctxRangePop_fn: mem::transmute(symbol(c"roctxRangePop")),
            roctxRangeStartA_fn: mem::transmute(symbol(c"roctxRangeStartA")),
            roctxRangeStop_fn: mem::transmute(symbol(c"roctxRangeStop")),
            ..Default::default()
        }
    })
}
