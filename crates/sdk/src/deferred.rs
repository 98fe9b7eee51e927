//! Callbacks for things that the GPU has finished.
//!
//! Completions are found under a lock, often on a thread of the program's that holds locks of its
//! own or of the tool's. So their callbacks go through a buffer, and run on a thread of ours.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use once_cell::race::OnceBox;
use wavetap_abi::sdk::rocprofiler_record_header_t;

use crate::buffer::{self, Buffer, Consumer, Patience, SharedWriter, ThreadWriter, Writer};
use crate::context::{Context, Event, Phase};
use crate::correlation::{self, Hold};
use crate::foreign::user_data;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Call<T> {
    pub context: &'static Context,
    pub event: Event,
    pub phase: Phase,
    /// The word that the tool left in an earlier callback of the same event.
    pub kept: u64,
    pub payload: T,
}

/// The kinds of records in the queue.
const CALL: u32 = 0;
const RELEASE: u32 = 1;

static QUEUE: OnceBox<&'static Buffer> = OnceBox::new();

pub(crate) fn start() {
    const BACKLOG_BYTES: u64 = 4 << 20;
    let mut made = None;
    let queue = QUEUE
        .get_or_init(|| Box::new(*made.insert(Buffer::internal(BACKLOG_BYTES, Consumer::Internal(run)))));
    if made.is_some_and(|made| std::ptr::eq(made, *queue)) {
        let _ = queue.assign(buffer::create_thread("wavetap-events"));
    }
}

pub(crate) fn call<T: Copy>(writer: &mut SharedWriter, time: u64, call: Call<T>) {
    const { assert!(std::mem::offset_of!(Call<T>, payload) == size_of::<Call<()>>()) };
    if let Some(queue) = QUEUE.get() {
        writer.write_with(queue, time, CALL, || {
            call.context.calls_due.fetch_add(1, SeqCst);
            call
        });
    }
}

/// Gives up a hold on a correlation id once the callbacks that are due have run.
pub(crate) fn release(writer: &mut SharedWriter, time: u64, internal: u64, hold: Hold) {
    if let Some(queue) = QUEUE.get().filter(|_| hold != Hold::NONE) {
        writer.write(queue, time, RELEASE, (internal, hold));
    }
}

fn run(header: &rocprofiler_record_header_t) {
    if header.kind == RELEASE {
        // SAFETY: only `release` writes records of this kind to this buffer.
        let (internal, hold) = unsafe { header.payload.cast::<(u64, Hold)>().read() };
        return correlation::release(&mut ThreadWriter, internal, hold);
    }
    let call = header.payload.cast::<Call<()>>();
    // SAFETY: only `call` writes the other records, and their payload follows a `Call<()>` directly.
    let (call, payload) = unsafe { (call.read(), call.add(1).cast::<c_void>()) };
    if call.context.calls_due.fetch_update(SeqCst, SeqCst, |due| due.checked_sub(1)).is_ok() {
        call.context.call(&call.event, call.phase, payload, &mut user_data(call.kept));
    }
}

/// Waits for the callbacks that are due, unless they are stuck: the caller may hold a lock that
/// one of them wants.
pub(crate) fn catch_up(patience: Duration) {
    QUEUE.get().map(|queue| queue.deliver_all(Patience::WhileMoving(patience)));
}
