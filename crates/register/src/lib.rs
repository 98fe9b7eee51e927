//! `librocprofiler-register.so.0`: runtimes offer it their function tables, and it hands them to
//! the SDK if a tool is present. `docs/register.md` lists its variables, results and ids.
//!
//! Nothing here blocks but [`turn`], so a child that is forked at any moment can go on.

mod api;
mod error;
mod exports;
mod handover;
mod module;
mod registry;
mod sdk;
mod turn;

use wavetap_preload::{env, log, report};

wavetap_preload::reserve_memory!(1 MiB);

wavetap_preload::constructor!(on_load);

fn on_load() {
    if let Some(value) = env::var("ROCPROFILER_REGISTER_VERBOSE") {
        match value.to_str().and_then(|text| text.trim().parse::<i32>().ok()) {
            Some(level) => log::enable(level.try_into().unwrap_or(0)),
            None => report!("ignoring ROCPROFILER_REGISTER_VERBOSE={}: use 0 to 3", value.display()),
        }
    }
    sdk::remember_own_folder();
    handover::load_sdk_early();
}
