//! The functions that we put into the runtime's table.
//!
//! # Safety
//! Each hook has the signature of every slot that it is installed in, and passes the program's own
//! arguments on. A hook that is generic over `SLOT` serves all memory orders of one operation.
#![allow(unsafe_code)]

mod lifecycle;
mod memory;
mod queue;
mod signal;

use crate::ApiTable;

/// Installs `hook::<SLOT>` in each of the named slots.
macro_rules! put {
    ($table:expr, $part:ident, $module:ident, $hook:ident: $($function:ident),+ $(,)?) => {
        $($crate::table::hook(
            $table,
            $crate::Part::$part,
            wavetap_abi::hsa::$module::$function,
            $hook::<{ wavetap_abi::hsa::$module::$function }> as *const (),
        );)+
    };
}
use put;

pub(crate) fn install(table: ApiTable) {
    // Other threads may be running. A doorbell must be ours before any index is held back for it.
    signal::install(table);
    lifecycle::install(table);
    memory::install(table);
    queue::install(table);
}
