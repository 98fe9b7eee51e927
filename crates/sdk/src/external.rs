//! External correlation ids: the tool's own, as a stack for each thread or on request.

use std::cell::RefCell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use once_cell::race::OnceBox;
use parking_lot::Mutex;
use wavetap_abi::sdk::*;
use wavetap_preload::map::HandleMap;
use wavetap_preload::thread;

use crate::context::{Context, Event};
use crate::foreign::Callback;
use crate::kinds::{self, RequestKind};
use crate::life;
use crate::status::{Result, require};

/// Any thread may push for any other, so the stack has a lock. Recording reads only its top.
#[derive(Default)]
struct Stack {
    top: AtomicU64,
    filled: AtomicBool,
    ids: Mutex<Vec<u64>>,
}

impl Stack {
    fn change<R>(&self, change: impl FnOnce(&mut Vec<u64>) -> R) -> R {
        let mut ids = self.ids.lock();
        let result = change(&mut ids);
        ids.last().inspect(|&&top| self.top.store(top, Relaxed));
        self.filled.store(!ids.is_empty(), Release);
        result
    }

    #[inline]
    fn top(&self) -> Option<u64> {
        self.filled.load(Acquire).then(|| self.top.load(Relaxed))
    }
}

static UNUSED: Mutex<Vec<&'static Stack>> = Mutex::new(Vec::new());

/// Empties a thread's stacks when it ends, because the kernel gives its id to another.
#[derive(Default)]
struct OwnStacks(RefCell<Vec<&'static ExternalIds>>);

impl Drop for OwnStacks {
    fn drop(&mut self) {
        for ids in self.0.get_mut().iter().filter(|_| !life::is_inert()) {
            if let Some(stack) = ids.stacks.remove(thread::id().into()) {
                stack.change(Vec::clear);
                UNUSED.lock().push(stack);
            }
        }
    }
}

wavetap_preload::per_thread! { static OWN_STACKS: OwnStacks; }

pub(crate) type RequestCallback = Callback<rocprofiler_external_correlation_id_request_cb_t>;

struct Request {
    kinds: u64,
    callback: RequestCallback,
}

#[derive(Default)]
pub(crate) struct ExternalIds {
    stacks: HandleMap<Stack>,
    /// The main thread's id; 0 until something is pushed.
    main_thread: AtomicU32,
    request: OnceBox<Request>,
}

impl ExternalIds {
    pub fn push(&'static self, thread: u32, id: u64) -> Result {
        let stack = self.stacks.get_or_insert(thread.into(), || {
            self.main_thread.store(std::process::id(), Release);
            if thread == thread::id() {
                OWN_STACKS.with(|own| own.0.borrow_mut().push(self));
            }
            UNUSED.lock().pop().unwrap_or_else(|| Box::leak(Box::default()))
        });
        let pushed = stack.change(|ids| wavetap_preload::memory::try_reserve(ids, 1).then(|| ids.push(id)));
        pushed.ok_or(ROCPROFILER_STATUS_ERROR_OUT_OF_RESOURCES)
    }

    /// An empty stack gives 0.
    pub fn pop(&self, thread: u32) -> u64 {
        self.stacks.get(thread.into()).and_then(|stack| stack.change(Vec::pop)).unwrap_or(0)
    }

    /// The top of the thread's stack, or else of the main thread's.
    #[inline(always)]
    pub fn top(&self, thread: u32) -> u64 {
        match self.main_thread.load(Acquire) {
            0 => 0,
            main_thread => self.top_of_either(thread, main_thread),
        }
    }

    #[inline(never)]
    fn top_of_either(&self, thread: u32, main_thread: u32) -> u64 {
        let top = |thread: u32| self.stacks.get(thread.into())?.top();
        crate::hip::external_at_call(self, thread)
            .or_else(|| top(thread))
            .or_else(|| top(main_thread))
            .unwrap_or(0)
    }

    /// An empty list of kinds means all.
    pub fn set_request(&self, kinds: &[RequestKind], callback: RequestCallback) -> Result {
        let mut mask = if kinds.is_empty() { u64::MAX } else { 0 };
        for &kind in kinds {
            kinds::request_name(kind)?;
            require(
                kind != ROCPROFILER_EXTERNAL_CORRELATION_REQUEST_NONE,
                ROCPROFILER_STATUS_ERROR_KIND_NOT_FOUND,
            )?;
            mask |= 1 << kind.0;
        }
        let request = Box::new(Request { kinds: mask, callback });
        self.request.set(request).map_err(|_| ROCPROFILER_STATUS_ERROR_SERVICE_ALREADY_CONFIGURED)
    }
}

/// Gives the external id of an event that begins: the one that the tool gives when asked, or else
/// the top of its stack. `enter` runs the entry's callback, and an id that it pushes applies.
#[inline(always)]
pub(crate) fn at_entry(
    context: &Context,
    kind: RequestKind,
    event: Event,
    enter: Option<impl FnOnce(&Event)>,
) -> u64 {
    let requested = context.external.request.get().and_then(|request| request.ask(context, kind, &event));
    let external = || requested.unwrap_or_else(|| context.external.top(event.thread));
    if let Some(enter) = enter {
        enter(&Event { external: external(), ..event });
    }
    external()
}

impl Request {
    #[inline(always)]
    fn ask(&self, context: &Context, kind: RequestKind, event: &Event) -> Option<u64> {
        #[inline(never)]
        fn call(
            request: &Request,
            context: &Context,
            thread: u32,
            kind: RequestKind,
            operation: u32,
            internal: u64,
        ) -> Option<u64> {
            let ask = || request.callback.call(thread, context.id, kind, operation, internal);
            (request.kinds >> kind.0 & 1 == 1).then(|| crate::presence::enter(context, ask)?)?
        }
        call(self, context, event.thread, kind, event.operation, event.ids.internal)
    }
}
