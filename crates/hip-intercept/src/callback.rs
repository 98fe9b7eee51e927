//! HIP's own way to tell of its calls. It is switched on only while somebody listens, because HIP
//! has room for one callback, and HIP 5.2 times every command while it has one.
#![allow(unsafe_code)]

mod per_call;
mod stream_callbacks;
mod tracer;

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_abi::hip_tracer::{Release, TracerCall};
use wavetap_preload::library::Address;

use crate::{Hip, Listener};

/// What the listener needs now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The calls for which `wavetap_calls::wanted` holds.
    pub calls: bool,
    /// None of them may be one that HIP makes to itself, which takes following every call.
    pub outermost: bool,
    /// The commands that calls leave to HIP's worker threads. HIP then times every command.
    pub commands: bool,
    /// [`Listener::runs`].
    pub start: bool,
}

pub struct Callback {
    listener: &'static dyn Listener,
    release: Release,
    /// By HIP's id.
    calls: Vec<Option<&'static TracerCall>>,
    register: Address,
    /// HIP's ids of the [`HAZARDS`], or 0.
    hazards: [u32; HAZARDS.len()],
    on: Mutex<bool>,
}

// SAFETY: the one pointer is the address of code.
unsafe impl Send for Callback {}
// SAFETY: as above.
unsafe impl Sync for Callback {}

static CALLBACK: OnceBox<Option<Callback>> = OnceBox::new();
static CALLS: AtomicBool = AtomicBool::new(false);
static OUTERMOST: AtomicBool = AtomicBool::new(false);
static COMMANDS: AtomicBool = AtomicBool::new(false);
static START: AtomicBool = AtomicBool::new(false);
/// By HIP's id: the calls that need no attention at all.
static IGNORED: [AtomicBool; 2 * TracerCall::ID_END as usize] = [const { AtomicBool::new(false) }; _];

/// The calls of a launch. They make no other call, so they need not be followed for that.
const LEAVES: [&CStr; 3] = [c"__hipPushCallConfiguration", c"__hipPopCallConfiguration", c"hipLaunchKernel"];

/// While it has a callback, HIP 7 reads a finished command's stream on a thread of its own. It does not wait
/// for that before it frees a stream which the program has polled, or the streams of a graph.
const HAZARDS: [&CStr; 5] =
    [c"hipStreamQuery", c"hipStreamQuery_spt", c"hipStreamDestroy", c"hipGraphLaunch", c"hipDeviceReset"];

#[inline]
fn current() -> Option<&'static Callback> {
    CALLBACK.get()?.as_ref()
}

impl Callback {
    /// `None` for a release whose callback we don't know. Its record is on HIP's stack and does not
    /// state its size, so a guess at the layout would corrupt the program.
    pub fn of(hip: &'static Hip, listener: &'static dyn Listener) -> Option<&'static Self> {
        CALLBACK.get_or_init(|| Box::new(Self::new(hip, listener))).as_ref()
    }

    fn new(hip: &Hip, listener: &'static dyn Listener) -> Option<Self> {
        let (release, register) = match hip.version() {
            50200 => (Release::Hip5, per_call::prepare(hip)?),
            60000..70000 => (Release::Hip6, hip.symbol(c"hipRegisterTracerCallback")?),
            70000..80000 => (Release::Hip7, hip.symbol(c"hipRegisterTracerCallback")?),
            _ => return None,
        };
        // Its calls all come through its tables, and `hipApiName` would be one of them.
        let calls = if hip.registers_itself() { Vec::new() } else { calls_by_id(hip)? };
        let id_of = |name| calls.iter().position(|call| call.is_some_and(|call| call.name == name));
        let hazards =
            HAZARDS.map(|name| id_of(name).filter(|_| release == Release::Hip7).unwrap_or(0) as u32);
        Some(Self { listener, release, calls, register, hazards, on: Mutex::new(false) })
    }

    /// Whether HIP slows every launch down while this callback is on.
    pub fn is_costly(&self) -> bool {
        self.release == Release::Hip5
    }

    /// `needs` runs under a lock, so that the latest answer is the one that holds.
    pub fn update(&self, needs: impl FnOnce() -> Needs) {
        let mut on = self.on.lock();
        let needs = needs();
        CALLS.store(needs.calls, Relaxed);
        OUTERMOST.store(needs.outermost, Relaxed);
        COMMANDS.store(needs.commands, Relaxed);
        START.store(needs.start, Relaxed);
        for (flag, call) in IGNORED.iter().zip(&self.calls) {
            let is_followed = needs.outermost && call.is_none_or(|call| !LEAVES.contains(&call.name));
            let is_wanted = needs.calls && call.is_some_and(|call| is_wanted(&call));
            flag.store(!(needs.start || needs.commands || is_followed || is_wanted), Relaxed);
        }
        self.hazards.iter().for_each(|&id| IGNORED[id as usize].store(false, Relaxed));
        let wanted = needs != Needs::default();
        if std::mem::replace(&mut *on, wanted) != wanted {
            // SAFETY: `new` found the function that each of these expects.
            unsafe {
                match self.release {
                    Release::Hip5 => per_call::switch(self.register, wanted),
                    Release::Hip6 | Release::Hip7 => tracer::switch(self.register, wanted),
                }
            }
        }
    }

    #[inline]
    fn call(&self, id: u32) -> Option<&'static TracerCall> {
        *self.calls.get(id as usize)?
    }

    /// The call, if the listener wants to be told of it.
    #[inline]
    fn wanted(&self, id: u32) -> Option<&'static TracerCall> {
        if START.load(Relaxed) && START.swap(false, Relaxed) {
            wavetap_preload::boundary((), || self.listener.runs());
        }

        self.call(id).filter(|_| CALLS.load(Relaxed)).filter(is_wanted)
    }
}

fn is_wanted(call: &&TracerCall) -> bool {
    wavetap_calls::wanted(crate::calls::api_of(call), call.operation)
}

/// Goes by the running library's own names for its ids.
fn calls_by_id(hip: &Hip) -> Option<Vec<Option<&'static TracerCall>>> {
    type Name = unsafe extern "C" fn(u32) -> *const c_char;
    // SAFETY: that is the function's signature.
    let name_of = unsafe { std::mem::transmute::<Address, Name>(hip.symbol(c"hipApiName")?) };
    let by_name: std::collections::HashMap<_, _> =
        TracerCall::all().map(|call| (call.name.to_bytes(), call)).collect();
    let call = |id| {
        // SAFETY: it takes any id, needs no running HIP, and returns null or a static string.
        let name = unsafe { CStr::from_ptr(name_of(id).as_ref()?) }.to_bytes();
        // HIP 5 has only the older of each pair of twins, under the plain name.
        by_name.get(name).or_else(|| by_name.get(&*[name, b"R0000"].concat())).copied()
    };
    Some((0..2 * TracerCall::ID_END).map(call).collect())
}
