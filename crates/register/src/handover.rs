//! Takes registrations, and hands them to the SDK one at a time.
//!
//! A call that cannot have the turn returns the deadlock code, and leaves its work marked as due.
//! Every call ends by doing the work that is due, so no table is lost.

use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use wavetap_preload::{env, report};

use crate::error::Error;
use crate::module::place_of;
use crate::registry::{Offer, Registration, Registry};
use crate::sdk::Sdk;
use crate::turn::{Turn, Visit};

/// A thread that has had the turn for this long is taken to be waiting for the one that wants it.
const PATIENCE: Duration = Duration::from_secs(5);

pub static REGISTRY: Registry = Registry::new();

/// Which of the remembered registrations to hand over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replay {
    All,
    NotHandedOver,
}

fn is_enabled() -> bool {
    env::flag("ROCPROFILER_REGISTER_ENABLED").unwrap_or(true)
}

/// A runtime that is built without this library never registers. The SDK hooks such a one itself,
/// but only if it is in the process first.
pub fn load_sdk_early() {
    if let Some(visit) = Visit::begin().filter(|_| is_enabled()) {
        // A failure is reported already.
        let _ = Sdk::for_tools();
        finish(&visit);
    }
}

/// Remembers `offer`, tells its id, and hands it over if a tool is present.
pub fn register(offer: Offer, tell_id: impl FnOnce(u64)) -> Result<(), Error> {
    if !is_enabled() {
        return Err(Error::NoTools);
    }
    if env::flag("ROCPROFILER_REGISTER_SECURE").unwrap_or(false) && !comes_from_its_library(&offer) {
        return Err(Error::WrongAddress);
    }
    let registration = REGISTRY.add(offer)?;
    tell_id(registration.id());
    hand_over(&[registration], Replay::NotHandedOver, Sdk::for_tools)
}

/// Hands remembered registrations to an SDK that came late. Having none to call is no error.
pub fn replay(which: Replay) -> Result<(), Error> {
    if !is_enabled() {
        return Ok(());
    }
    let registrations: Vec<_> = REGISTRY.iter().collect();
    match hand_over(&registrations, which, || Sdk::in_process().map_or_else(Sdk::for_tools, Ok)) {
        Err(Error::NoTools) => Ok(()),
        result => result,
    }
}

fn comes_from_its_library(offer: &Offer) -> bool {
    let place = place_of(offer.import_function);
    let accepted = place.as_ref().is_some_and(|place| {
        // A link's name says nothing of the file. One that was deleted has only the loader's name.
        let file = place.path.canonicalize().unwrap_or_else(|_| place.path.clone());
        place.executable && file.file_name().is_some_and(|name| offer.api.lives_in(name))
    });
    if !accepted {
        tracing::warn!("secure mode refuses {:?}: its import function is in {place:?}", offer.api.name());
    }
    accepted
}

fn hand_over(
    registrations: &[&Registration],
    which: Replay,
    find_sdk: impl FnOnce() -> Result<Sdk, Error>,
) -> Result<(), Error> {
    let wanted =
        || registrations.iter().filter(|each| which == Replay::All || !each.handed_over.load(SeqCst));
    let postpone = || {
        wanted().for_each(|registration| registration.due.store(true, SeqCst));
        Err(Error::Deadlock)
    };
    let Some(visit) = Visit::begin() else { return postpone() };
    let result = find_sdk().and_then(|sdk| {
        let Some(turn) = visit.wait_for_turn(PATIENCE) else {
            report!(
                "tools have been starting for over {PATIENCE:?}; a runtime goes on untraced until they have"
            );
            return postpone();
        };
        // One refusal keeps no other table from the SDK.
        let results: Vec<_> = wanted().map(|registration| give(sdk, &turn, registration)).collect();
        results.into_iter().collect()
    });
    finish(&visit);
    result
}

fn give(sdk: Sdk, turn: &Turn, registration: &Registration) -> Result<(), Error> {
    registration.due.store(false, SeqCst);
    if registration.is_unloaded() {
        return Ok(());
    }
    let had_it = registration.handed_over.swap(true, SeqCst);
    sdk.set_api_table(turn, registration).inspect_err(|_| registration.handed_over.store(had_it, SeqCst))
}

/// Does the work that is due. If another thread has the turn, that one will.
fn finish(visit: &Visit) {
    let next_due = || REGISTRY.iter().find(|registration| registration.due.load(SeqCst));
    while next_due().is_some() {
        let (Some(sdk), Some(turn)) = (Sdk::found(), visit.wait_for_turn(Duration::ZERO)) else { return };
        if let Some(registration) = next_due() {
            // Its caller is gone, and a refusal is logged.
            let _ = give(sdk, &turn, registration);
        }
    }
}
