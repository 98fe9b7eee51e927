//! A process that waits for `wavetap attach`. Each attach gets a file of its own, and lasts as long
//! as its connection.

mod socket;

use std::io::{self, Read};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::sleep;
use std::time::{Duration, Instant};

use wavetap_preload::{report, thread};
use wavetap_trace::attach::{self, Request};
use wavetap_trace::settings::Settings;

use crate::gate::{self, Gate};
use crate::{known, recorder, sdk, settings};
use socket::Socket;

/// How long the end of an attach waits for the GPU to finish what was recorded.
const GRACE: Duration = Duration::from_secs(1);
const STEP: Duration = Duration::from_millis(5);

static ON_STANDBY: AtomicBool = AtomicBool::new(false);
static ATTACHED: AtomicBool = AtomicBool::new(false);
/// Recorded kernels and copies that have yet to end.
static IN_FLIGHT: AtomicU64 = AtomicU64::new(0);

#[inline(always)]
pub fn work_begins() {
    if ON_STANDBY.load(Relaxed) {
        IN_FLIGHT.fetch_add(1, Relaxed);
    }
}

#[inline(always)]
pub fn work_ends() {
    if ON_STANDBY.load(Relaxed) {
        IN_FLIGHT.fetch_sub(1, Relaxed);
    }
}

/// Starts the thread that sleeps until somebody connects.
pub fn listen() {
    ON_STANDBY.store(true, Relaxed);
    ATTACHED.store(false, SeqCst);
    let listening = Socket::listen().and_then(|listener| {
        sdk::spawn_background("wavetap-standby", move || {
            while listener.wait(None).is_ok() {
                match listener.accept() {
                    Ok(connection) => welcome(connection),
                    // With no descriptor to spare, the connection stays ready.
                    Err(_) => sleep(20 * STEP),
                }
            }
        })
    });
    if let Err(cause) = listening {
        report!("process {} cannot go on standby: {cause}", std::process::id());
    }
}

/// Nothing is read from another user, and no thread is started for one.
fn welcome(connection: Socket) {
    if connection.peer().is_ok_and(attach::Peer::is_own_user) {
        let _ = thread::spawn("wavetap-attach", move || drop(serve(&connection)));
    }
}

fn serve(mut connection: &Socket) -> io::Result<()> {
    attach::send(connection, attach::greeting().as_bytes())?;
    let request = Request::decode(&attach::receive(connection)?);
    let (Some(Request { folder, last_bytes }), Some(standing)) = (request, settings()) else {
        return attach::send(connection, b"the request makes no sense to it");
    };
    // An attach whose command has just been killed may still be waiting for the GPU.
    if !within(2 * GRACE, || !ATTACHED.swap(true, SeqCst)) {
        return attach::send(connection, b"another `wavetap attach` is tracing it; end that one first");
    }
    let started = start(&Settings { folder, last_bytes, ..standing.clone() });
    if started.is_ok() && attach::send(connection, attach::STARTED).is_ok() {
        while connection.wait(None).is_ok() && connection.read(&mut [0; 64]).is_ok_and(|count| count > 0) {}
    }
    stop();
    ATTACHED.store(false, SeqCst);
    attach::send(connection, started.as_ref().map_or_else(|cause| cause.as_bytes(), |()| attach::STOPPED))
}

fn start(settings: &Settings) -> Result<(), String> {
    let recorder = recorder::attach(settings).map_err(|cause| {
        let folder = settings.folder.display();
        format!("it cannot write to {folder}: {cause}; choose a folder that it can reach by that path")
    })?;
    known::replay(recorder);
    gate::set(Gate::Attach, true)
        .map_err(|_| "it is exiting; trace it from its start with `wavetap run`".into())
}

fn stop() {
    let _ = gate::set(Gate::Attach, false);
    // Each pause lets the calls that are under way return: before they enqueue, and after they wait.
    sleep(STEP);
    within(GRACE, || IN_FLIGHT.load(Relaxed) == 0);
    sleep(STEP);
    recorder::detach();
}

fn within(patience: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > patience {
            return false;
        }
        sleep(STEP);
    }
    true
}
