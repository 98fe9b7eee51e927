//! Callbacks for things that the GPU has finished.
//!
//! Completions are found under a lock, often on a thread of the program's that holds locks of its
//! own or of the tool's. So their callbacks go through a buffer, and run on a thread of ours.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::time::Duration;

use once_cell::race::OnceBox;
use wavetap_abi::sdk::rocprofiler_record_header_t;
use wavetap_preload::report;

use crate::buffer::{self, Buffer, Consumer, Patience, SharedWriter};
use crate::context::{Context, Event, Phase};
use crate::foreign::user_data;

#[derive(Clone, Copy)]
#[repr(C)]
struct Call<T> {
    context: &'static Context,
    event: Event,
    phase: Phase,
    kept: u64,
    payload: T,
}

static QUEUE: OnceBox<&'static Buffer> = OnceBox::new();

pub(crate) fn start() {
    const BACKLOG_BYTES: u64 = 4 << 20;
    let mut made = None;
    let queue = QUEUE
        .get_or_init(|| Box::new(*made.insert(Buffer::internal(BACKLOG_BYTES, Consumer::Internal(run)))));
    if made.is_some_and(|made| std::ptr::eq(made, *queue)) {
        match buffer::create_thread("wavetap-events") {
            Ok(thread) => _ = queue.assign(thread),
            Err(_) => report!("cannot start a thread: completion callbacks wait for the next flush"),
        }
    }
}

/// `kept` is the word that the tool left in an earlier callback of the same event.
pub(crate) fn call<T: Copy>(
    writer: &mut SharedWriter,
    context: &'static Context,
    event: Event,
    phase: Phase,
    kept: u64,
    payload: T,
) {
    const { assert!(std::mem::offset_of!(Call<T>, payload) == size_of::<Call<()>>()) };
    if let Some(queue) = QUEUE.get() {
        writer.write(queue, 0, Call { context, event, phase, kept, payload });
    }
}

fn run(header: &rocprofiler_record_header_t) {
    let call = header.payload.cast::<Call<()>>();
    // SAFETY: only `call` writes to this buffer, and its payload follows a `Call<()>` directly.
    let (call, payload) = unsafe { (call.read(), call.add(1).cast::<c_void>()) };
    call.context.call(&call.event, call.phase, payload, &mut user_data(call.kept));
}

/// Waits for the callbacks that are due, unless they are stuck: the caller may hold a lock that
/// one of them wants.
pub(crate) fn catch_up(patience: Duration) {
    QUEUE.get().map(|queue| queue.deliver_all(Patience::WhileMoving(patience)));
}
