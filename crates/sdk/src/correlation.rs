//! Internal correlation ids: which call caused what, and when an id has been used for the last time.
//!
//! Each thread knows the traced calls that it is inside. Work that it hands to the GPU takes the
//! id of the innermost HIP call, since HIP's own calls into HSA are of no interest to a user, or
//! else of the innermost call of any kind.

mod holders;
mod numbers;

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;
use wavetap_abi::sdk::*;
use wavetap_preload::map::HandleMap;
use wavetap_preload::{thread, time};

pub(crate) use self::holders::Hold;
use self::numbers::Numbers;
use crate::buffer::Writer;
use crate::{context, life};

const RETIREMENTS: rocprofiler_buffer_tracing_kind_t = ROCPROFILER_BUFFER_TRACING_CORRELATION_ID_RETIREMENT;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Ids {
    pub internal: u64,
    /// The id of the traced call that encloses it on its thread, or 0.
    pub ancestor: u64,
}

impl Ids {
    #[inline]
    pub fn for_async(self, external: u64) -> rocprofiler_async_correlation_id_t {
        rocprofiler_async_correlation_id_t {
            internal: self.internal,
            external: crate::foreign::user_data(external),
        }
    }

    #[inline]
    pub fn with_external(self, external: u64) -> rocprofiler_correlation_id_t {
        let external = crate::foreign::user_data(external);
        rocprofiler_correlation_id_t { internal: self.internal, external, ancestor: self.ancestor }
    }
}

/// Why a piece of GPU work exists. Its holder must pass it to [`release`] once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cause {
    pub ids: Ids,
    pub thread: u32,
    pub hold: Hold,
}

/// The call that GPU work is put down to. Its parts are kept and moved one word at a time, because
/// a wider load of words that were just stored stalls the processor.
#[derive(Default)]
struct Responsible {
    internal: Cell<u64>,
    ancestor: Cell<u64>,
    is_hip: Cell<bool>,
    /// The call's own, made when its first piece of GPU work needs one.
    hold: Cell<Hold>,
}

impl Responsible {
    #[inline(always)]
    fn ids(&self) -> Ids {
        Ids { internal: self.internal.get(), ancestor: self.ancestor.get() }
    }

    #[inline(always)]
    fn set(&self, ids: Ids, is_hip: bool, hold: Hold) {
        self.internal.set(ids.internal);
        self.is_hip.set(is_hip);
        self.hold.set(hold);
        self.ancestor.set(ids.ancestor);
    }
}

/// The HIP call that a thread is in, for a thread that publishes its packet for it.
#[derive(Default)]
struct Visible {
    internal: AtomicU64,
    ancestor: AtomicU64,
}

static VISIBLE: HandleMap<CachePadded<Visible>> = HandleMap::new();
static UNUSED: Mutex<Vec<&'static CachePadded<Visible>>> = Mutex::new(Vec::new());
static RETIRING: AtomicBool = AtomicBool::new(false);

struct Calls {
    numbers: Numbers,
    thread: u32,
    innermost: Cell<u64>,
    responsible: Responsible,
    visible: &'static Visible,
}

impl Default for Calls {
    fn default() -> Self {
        let thread = thread::id();
        let make = || UNUSED.lock().pop().unwrap_or_else(|| Box::leak(Box::default()));
        let visible = if life::is_inert() {
            Box::leak(Box::default())
        } else {
            VISIBLE.get_or_insert(thread.into(), make)
        };
        let (numbers, innermost, responsible) = Default::default();
        Self { numbers, thread, innermost, responsible, visible }
    }
}

impl Drop for Calls {
    fn drop(&mut self) {
        if !life::is_inert() {
            self.show(Ids::default());
            UNUSED.lock().extend(VISIBLE.remove(self.thread.into()));
        }
    }
}

wavetap_preload::per_thread! { static CALLS: Calls; }

impl Calls {
    #[inline]
    fn show(&self, ids: Ids) {
        self.visible.internal.store(ids.internal, Relaxed);
        self.visible.ancestor.store(ids.ancestor, Relaxed);
    }
}

/// A traced call, from its entry to its exit. Scopes of one thread end in reverse order.
#[derive(Default)]
pub(crate) struct Scope {
    /// All zero before it is entered and after it is left.
    pub ids: Ids,
    is_hip: bool,
    /// Whether this call took the responsibility over, and who had it before.
    took_over: bool,
    outer: Responsible,
}

impl Scope {
    #[inline(always)]
    pub fn enter(&mut self, is_hip: bool) {
        CALLS.with(|calls| {
            let (internal, responsible) = (calls.numbers.next(), &calls.responsible);
            let ids = Ids { internal, ancestor: calls.innermost.replace(internal) };
            (self.ids, self.is_hip, self.took_over) = (ids, is_hip, is_hip || !responsible.is_hip.get());
            if self.took_over {
                self.outer.set(responsible.ids(), responsible.is_hip.get(), responsible.hold.get());
                responsible.set(ids, is_hip, Hold::NONE);
            }
            if is_hip {
                calls.show(ids);
            }
        });
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        let mut hold = Hold::NONE;
        CALLS.with(|calls| {
            calls.innermost.set(self.ids.ancestor);
            if self.took_over {
                hold = calls.responsible.hold.get();
                calls.responsible.set(self.outer.ids(), self.outer.is_hip.get(), self.outer.hold.get());
            }
            if self.is_hip {
                calls.show(if self.outer.is_hip.get() { self.outer.ids() } else { Ids::default() });
            }
        });
        let internal = std::mem::take(&mut self.ids).internal;
        release(
            &mut crate::buffer::ThreadWriter,
            internal,
            if hold == Hold::NONE { sole_hold() } else { hold },
        );
    }
}

/// For a call that is left by an exception, or in a forked child.
impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        #[cold]
        fn leave(scope: &mut Scope) {
            scope.leave();
        }
        if self.ids.internal != 0 {
            leave(self);
        }
    }
}

#[inline]
fn sole_hold() -> Hold {
    if RETIRING.load(Relaxed) { Hold::SOLE } else { Hold::NONE }
}

/// An id for something that is no call and has no part in the calls that follow on its thread.
#[inline(always)]
pub(crate) fn fresh() -> Cause {
    let ids = CALLS.with(|calls| Ids { internal: calls.numbers.next(), ancestor: calls.innermost.get() });
    Cause { ids, thread: thread::id(), hold: sole_hold() }
}

/// Changes the ancestor of this thread's next calls, if it is `old`. A roctx range does so, and is no
/// [`Scope`] because it need not nest with calls.
#[inline(always)]
pub(crate) fn replace_innermost(old: u64, new: u64) {
    CALLS.with(|calls| calls.innermost.update(|innermost| if innermost == old { new } else { innermost }));
}

/// The traced call that this thread's GPU work is put down to, if it is in one.
#[inline(always)]
pub(crate) fn current() -> Option<Cause> {
    CALLS.with(
        #[inline(always)]
        |calls| {
            let responsible = &calls.responsible;
            if responsible.internal.get() == 0 {
                return None;
            }
            if responsible.hold.get() == Hold::NONE && RETIRING.load(Relaxed) {
                responsible.hold.set(Hold::shared());
            }
            Some(Cause {
                ids: responsible.ids(),
                thread: thread::id(),
                hold: responsible.hold.get().another(),
            })
        },
    )
}

/// The cause of work that this thread hands to the GPU now.
#[inline(always)]
pub(crate) fn of_gpu_work() -> Cause {
    if let Some(cause) = current() { cause } else { fresh() }
}

/// The cause of a packet that `thread` has written and not yet rung for. HIP rings before its call
/// returns, so a HIP call that the thread is in is the one that wrote it.
#[cold]
pub(crate) fn of_other_thread(thread: u32) -> Cause {
    let ids = |visible: &CachePadded<Visible>| Ids {
        internal: visible.internal.load(Relaxed),
        ancestor: visible.ancestor.load(Relaxed),
    };
    match VISIBLE.get(thread.into()).map(ids).filter(|ids| ids.internal != 0) {
        Some(ids) => Cause { ids, thread, hold: Hold::NONE },
        None => {
            let cause = fresh();
            Cause { ids: Ids { ancestor: 0, ..cause.ids }, thread, ..cause }
        }
    }
}

/// Gives up a hold on an id. The last one to go records the id's retirement.
#[inline(always)]
pub(crate) fn release(writer: &mut impl Writer, internal: u64, hold: Hold) {
    if hold != Hold::NONE && hold.release() {
        retire(writer, internal);
    }
}

#[cold]
fn retire(writer: &mut impl Writer, internal: u64) {
    let timestamp = time::now_ns();
    let record = rocprofiler_buffer_tracing_correlation_id_retirement_record_t {
        size: size_of::<rocprofiler_buffer_tracing_correlation_id_retirement_record_t>() as u64,
        kind: RETIREMENTS,
        timestamp,
        internal_correlation_id: internal,
    };
    for buffer in
        context::running().filter_map(|context| context.buffer(RETIREMENTS, 0)).filter(|_| !life::is_inert())
    {
        writer.write(buffer, timestamp, RETIREMENTS.0, record);
    }
}

pub(crate) fn update_interest() {
    RETIRING.store(context::running().any(|context| context.buffer(RETIREMENTS, 0).is_some()), Relaxed);
}
