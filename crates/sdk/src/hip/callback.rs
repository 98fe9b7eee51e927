//! Connects HIP's own callback, for the calls that come through no dispatch table.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use wavetap_abi::sdk::*;
use wavetap_calls::{Api, Data};
use wavetap_hip_intercept::{Callback, Command, Hip, Listener, Needs, uses_worker_threads};
use wavetap_preload::{library, report};

use super::{Visit, claim_start, host_functions, streams, workers};
use crate::call::{self, Open};
use crate::context::{self, Context};
use crate::tables::Edition;
use crate::{initialization, kinds, life, tables};

/// Whether a context has subscribed to calls of HIP's.
pub(super) fn traces_calls(context: &Context) -> bool {
    [Api::HipRuntime, Api::HipCompiler]
        .map(kinds::of_api)
        .iter()
        .any(|kinds| context.has_service(kinds.callback, [kinds.record, kinds.extended_record]))
}

pub(super) fn follows_workers() -> bool {
    context::all().any(|context| !context.is_closed() && traces_calls(context)) && uses_worker_threads()
}

fn awaits_start() -> bool {
    let kinds = (
        ROCPROFILER_CALLBACK_TRACING_RUNTIME_INITIALIZATION,
        [ROCPROFILER_BUFFER_TRACING_RUNTIME_INITIALIZATION],
    );
    !super::STARTED.load(SeqCst) && context::running().any(|context| context.has_service(kinds.0, kinds.1))
}

/// `costly` is that the callback slows launches down, which a name for a kernel is not worth.
/// Nor is it worth slowing every call down where the shim shows the launches anyway.
fn needs(costly: bool, shimmed: bool) -> Needs {
    let outermost = context::running().any(traces_calls) || streams::are_followed();
    Needs {
        calls: outermost || (!costly && !shimmed && host_functions::wants_launches()),
        outermost: outermost && context::running().next().is_some(),
        commands: !costly && follows_workers(),
        start: awaits_start(),
    }
}

/// Whether every call comes through a table, those by `dlsym` too.
static SEES_ALL: AtomicBool = AtomicBool::new(false);

pub(super) fn note_table(table: NonNull<c_void>) {
    if Hip::find().is_some_and(|hip| library::path_of(table.as_ptr()).is_some_and(|path| path == hip.path()))
    {
        SEES_ALL.store(true, SeqCst);
    }
}

/// Switches the callback on or off, if HIP has been loaded.
pub(super) fn update() {
    static USED: AtomicBool = AtomicBool::new(false);
    if life::is_inert() || (!USED.load(SeqCst) && needs(false, false) == Needs::default()) {
        return;
    }
    let Some(hip) = Hip::find() else { return };
    USED.store(true, SeqCst);
    // It asks HIP for its calls' names, which may go through a wrapped table.
    let Some(callback) = call::as_tool(|| Callback::of(hip, &Sdk)) else { return report_if_blind(hip) };
    let shimmed = is_shimmed(hip);
    callback.update(|| {
        let needs = needs(callback.is_costly(), shimmed);
        workers::follow(needs.commands);
        // The callback of a HIP that has tables is left to others where it can be.
        if hip.registers_itself() || SEES_ALL.load(SeqCst) {
            Needs { commands: needs.commands, ..Needs::default() }
        } else {
            needs
        }
    });
}

fn is_shimmed(hip: &Hip) -> bool {
    static SHIMMED: once_cell::race::OnceBool = once_cell::race::OnceBool::new();
    SHIMMED.get_or_init(|| {
        library::global_symbol(c"hipApiName").is_some_and(|first| Some(first) != hip.symbol(c"hipApiName"))
    })
}

fn report_if_blind(hip: &Hip) {
    static REPORTED: AtomicBool = AtomicBool::new(false);
    if needs(true, false).calls
        && !hip.registers_itself()
        && !is_shimmed(hip)
        && !REPORTED.swap(true, Relaxed)
    {
        let shim = library::own_path().unwrap_or_default().with_file_name("libwavetap_hip.so");
        report!(
            "{} has no dispatch table and no callback that wavetap knows, so no HIP call is traced; set LD_PRELOAD={}",
            hip.path().display(),
            shim.display()
        );
    }
}

wavetap_preload::per_thread! {
    static OPEN: Cell<Option<(Visit, Option<Open>)>>;
}

struct Sdk;

impl Listener for Sdk {
    fn runs(&self) {
        if !life::is_inert() && claim_start() {
            let edition = Edition { version: Hip::find().map_or(0, Hip::version).into(), instance: 0 };
            initialization::announce(ROCPROFILER_RUNTIME_INITIALIZATION_HIP, edition);
        }
    }

    fn callback_is_unsafe(&self) {
        static TRIED: AtomicBool = AtomicBool::new(false);
        if let Some(hip) = Hip::find().filter(|_| !SEES_ALL.load(Relaxed) && !TRIED.swap(true, Relaxed)) {
            tables::take_inner(hip);
        }
    }

    fn enter(&self, api: Api, operation: u32, data: Data) {
        if let Some(visit) = Visit::enter(api, operation, data) {
            let call = Open::enter(api, operation, data);
            OPEN.with(|open| open.set(Some((visit, call))));
        }
    }

    fn exit(&self, _: Api, _: u32, data: Data) {
        let Some((visit, call)) = OPEN.with(Cell::take) else { return };
        if let Some(call) = call {
            call.exit(data);
        }
        visit.exit(data, None);
    }

    fn ticket(&self) -> u64 {
        workers::ticket()
    }

    fn command_made(&self, command: Command) {
        workers::command_made(command);
    }

    fn command_done(&self, command: Command, ticket: u64) {
        workers::command_done(command, ticket);
    }
}
