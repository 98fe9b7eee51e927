//! What HIP's calls mean beyond themselves: streams, host functions, and work that they cause later.
//!
//! A call arrives through a dispatch table ([`trace`]) or through HIP's `callback`, never both.

mod callback;
pub(crate) mod host_functions;
mod memory;
mod shape;
mod streams;
mod workers;

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use wavetap_abi::hip_tracer::TracerCall;
use wavetap_abi::hsa::core::hsa_init;
use wavetap_calls::{Api, Data};
use wavetap_hsa_intercept::Work;
use wavetap_preload::boundary;

use self::workers::Transfer;
pub(crate) use self::workers::external_at_call;
use crate::correlation::Cause;
use crate::{call, context, life};

static STARTED: AtomicBool = AtomicBool::new(false);

/// A table of HIP's calls has been wrapped.
pub(crate) fn table_wrapped(table: NonNull<c_void>) {
    callback::note_table(table);
}

/// The table and the callback both show that HIP has started. Only the first to ask tells the tools.
pub(crate) fn claim_start() -> bool {
    let is_first = !STARTED.swap(true, SeqCst);
    callback::update();
    is_first
}

/// Whether this module needs to see the call even if no context traces it. It is asked for every
/// function, under a lock, whenever a context changes.
pub(crate) fn wants(api: Api, operation: u32) -> bool {
    if !api.is_hip() {
        return is_hsa_init(api, operation);
    }
    let shape = shape::of(api, operation);
    shape.stream.is_some_and(|(role, _)| streams::wants(role))
        || (shape.launches.is_some() && host_functions::wants_launches())
        || (api == Api::HipCompiler && host_functions::wants_compiler_call(operation))
        || (shape.copies.is_some() && callback::follows_workers())
        || (callback_mistakes(api, operation) && context::running().any(callback::traces_calls))
}

/// Whether this module has a use for a call that is traced anyway.
pub(crate) fn learns_from(api: Api, operation: u32) -> bool {
    api.is_hip()
        && shape::of(api, operation).launches.is_some()
        && context::running().any(host_functions::listens)
}

/// HIP's callback reports this call under another's name, or only the calls that it makes.
fn callback_mistakes(api: Api, operation: u32) -> bool {
    TracerCall::of_operation(api == Api::HipCompiler, operation)
        .is_none_or(|call| call.operation != operation)
}

/// Runs after every change of a context, under no lock.
pub(crate) fn contexts_changed() {
    callback::update();
}

/// HIP calls this as it starts, also where it was loaded after HSA had started.
#[inline]
pub(crate) fn is_hsa_init(api: Api, operation: u32) -> bool {
    api == Api::HsaCore && operation as usize == hsa_init
}

/// Somebody is starting HSA. If that is HIP, it looks for its callback next, in the same call.
pub(crate) fn hsa_starts() {
    boundary((), callback::update);
}

/// Gets every wanted call that came through a dispatch table.
#[inline]
pub(crate) fn trace(api: Api, operation: u32, data: Data, invoke: &mut dyn FnMut()) {
    let _place = wavetap_hip_intercept::enter_table();
    let visit = boundary(None, || {
        // Every call that the callback knows starts HIP. A forked child may be the first to do so.
        if life::is_inert() && TracerCall::of_operation(api == Api::HipCompiler, operation).is_some() {
            life::runtime_starts();
        }
        Visit::enter(api, operation, data)
    });
    call::trace(api, operation, data, invoke);
    if let Some(visit) = visit {
        boundary((), || visit.exit(data, Some(data.result() == [0; 4])));
    }
}

/// The call behind work that one of HIP's worker threads submits, if this is one and that is known.
#[inline(always)]
pub(crate) fn cause_on_worker(work: &Work) -> Option<Cause> {
    if workers::are_followed() { look_up_cause(work) } else { None }
}

#[inline(never)]
fn look_up_cause(work: &Work) -> Option<Cause> {
    match *work {
        Work::Dispatch(ref dispatch) => workers::cause_of_packet(dispatch.mark),
        Work::Copy(copy) => workers::cause_of_copy(Transfer {
            destination: copy.target,
            source: copy.source,
            bytes: copy.bytes,
        }),
    }
}

/// What happens around a call, outside its own callbacks and its record.
struct Visit {
    stream: Option<streams::Visit>,
}

impl Visit {
    /// `None` if the call is not the program's.
    #[inline]
    fn enter(api: Api, operation: u32, data: Data) -> Option<Self> {
        if !call::is_programs() {
            return None;
        }
        let shape = shape::of(api, operation);
        if api == Api::HipCompiler {
            host_functions::compiler_call(operation, data);
        }
        if let Some(function) = shape.launches {
            host_functions::launching(
                function.of(data),
                shape.stream.map_or(0, |(role, argument)| role.handle(argument, data)),
            );
        }
        if let Some(words) = shape.copies.filter(|_| workers::are_followed()) {
            let [destination, source, bytes] = words.map(|word| word.of(data));
            workers::set_transfer(Some(Transfer { destination, source, bytes }));
        }
        Some(Self { stream: shape.stream.and_then(|stream| streams::Visit::enter(stream, data)) })
    }

    #[inline]
    fn exit(self, data: Data, succeeded: Option<bool>) {
        if workers::are_followed() {
            workers::set_transfer(None);
        }
        if let Some(stream) = self.stream.filter(|_| !life::is_inert()) {
            stream.exit(data, succeeded);
        }
    }
}
