//! Buffered tracing: records that arrive in batches, away from the program's threads.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::slice;

use wavetap_abi::sdk::*;
use wavetap_preload::{boundary, report};

use crate::error::sdk_call;
use crate::{AllocationRecord, CallRecord, CopyRecord, Correlation, Dispatch, RecordKind, Result};
use crate::{RuntimeStartRecord, ScratchRecord, ThreadId, foreign};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Buffer(pub(crate) rocprofiler_buffer_id_t);

impl Buffer {
    /// Returns once the records made so far are delivered. It doesn't wait for the GPU. Hold no
    /// lock that the buffer's closure takes.
    pub fn flush(self) -> Result<()> {
        // SAFETY: the call takes only an id.
        unsafe { sdk_call!(rocprofiler_flush_buffer(self.0)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferOptions {
    pub bytes: usize,
    /// Delivery starts once this much is filled.
    pub watermark_bytes: usize,
    pub when_full: WhenFull,
}

impl Default for BufferOptions {
    /// One MiB, delivered when half full, that loses nothing.
    fn default() -> Self {
        Self { bytes: 1 << 20, watermark_bytes: 1 << 19, when_full: WhenFull::Wait }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhenFull {
    /// Records wait for room.
    Wait,
    /// Records are dropped, and counted in [`Records::dropped`].
    Discard,
}

impl WhenFull {
    pub(crate) fn raw(self) -> rocprofiler_buffer_policy_t {
        match self {
            Self::Wait => ROCPROFILER_BUFFER_POLICY_LOSSLESS,
            Self::Discard => ROCPROFILER_BUFFER_POLICY_DISCARD,
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Record {
    Dispatch(DispatchRecord),
    Call(CallRecord),
    Copy(CopyRecord),
    Allocation(AllocationRecord),
    Scratch(ScratchRecord),
    RuntimeStart(RuntimeStartRecord),
    Retirement(Retirement),
    /// A record that this crate has no type for.
    Unknown {
        category: u32,
        kind: u32,
    },
}

/// A kernel that has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DispatchRecord {
    /// The thread that submitted it.
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub dispatch: Dispatch,
}

/// No later record carries this correlation id, so what a tool keeps under it can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retirement {
    /// A [`Correlation::internal`].
    pub internal: u64,
    pub time_ns: u64,
}

/// One batch of records, in the order in which they were completed.
#[derive(Clone)]
pub struct Records<'a> {
    headers: slice::Iter<'a, &'a rocprofiler_record_header_t>,
    dropped: u64,
}

impl Records<'_> {
    /// How many records this buffer has dropped since it was made.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let &&rocprofiler_record_header_t { category, kind, payload, .. } = self.headers.next()?;
        let known = RecordKind::from_raw(rocprofiler_buffer_tracing_kind_t(kind));
        Some(match known.filter(|_| category == ROCPROFILER_BUFFER_CATEGORY_TRACING.0) {
            // SAFETY: the header gives the payload's type.
            Some(known) => unsafe { record(known, payload) },
            None => Record::Unknown { category, kind },
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.headers.size_hint()
    }
}

impl ExactSizeIterator for Records<'_> {}

/// # Safety
/// `payload` is the SDK's record of that kind.
unsafe fn record(kind: RecordKind, payload: *const c_void) -> Record {
    use foreign::versioned;
    // SAFETY: the caller's promise.
    unsafe {
        match kind {
            RecordKind::Dispatch => {
                let raw: rocprofiler_buffer_tracing_kernel_dispatch_record_t = versioned(payload);
                Record::Dispatch(DispatchRecord {
                    thread: ThreadId(raw.thread_id),
                    correlation: Correlation::new(raw.correlation_id.internal, raw.correlation_id.external),
                    dispatch: Dispatch::new(&raw.dispatch_info, raw.start_timestamp, raw.end_timestamp),
                })
            }
            RecordKind::Call(api) => Record::Call(CallRecord::new(api, payload, false)),
            RecordKind::CallWithArguments(api) => Record::Call(CallRecord::new(api, payload, true)),
            RecordKind::Copy => Record::Copy(CopyRecord::new(versioned(payload))),
            RecordKind::Allocation => Record::Allocation(AllocationRecord::new(versioned(payload))),
            RecordKind::Scratch => Record::Scratch(ScratchRecord::new(versioned(payload))),
            RecordKind::RuntimeStart => Record::RuntimeStart(RuntimeStartRecord::new(versioned(payload))),
            RecordKind::Retirement => {
                let raw: rocprofiler_buffer_tracing_correlation_id_retirement_record_t = versioned(payload);
                Record::Retirement(Retirement {
                    internal: raw.internal_correlation_id,
                    time_ns: raw.timestamp,
                })
            }
        }
    }
}

/// # Safety
/// `closure` is an `F`, and `headers` holds `count` pointers to records that live for this call.
pub(crate) unsafe extern "C" fn deliver<F: Fn(Records<'_>)>(
    _: rocprofiler_context_id_t,
    _: rocprofiler_buffer_id_t,
    headers: *mut *mut rocprofiler_record_header_t,
    count: usize,
    closure: *mut c_void,
    dropped: u64,
) {
    // SAFETY: the caller's promise.
    let (on_records, headers) = unsafe { (&*closure.cast::<F>(), foreign::array(headers.cast(), count)) };
    let returned = boundary(false, || {
        on_records(Records { headers: headers.iter(), dropped });
        true
    });
    if !returned {
        report!("a tool panicked over a batch of {count} records, and may have missed some of them");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;

    fn deliver_to<F: Fn(Records<'_>)>(mut closure: F) {
        let mut raw = rocprofiler_buffer_tracing_kernel_dispatch_record_t::default();
        raw.size = size_of_val(&raw) as u64;
        raw.dispatch_info.kernel_id = 7;
        let (kind, payload) = (ROCPROFILER_BUFFER_TRACING_KERNEL_DISPATCH.0, (&raw mut raw).cast());
        let mut headers = [ROCPROFILER_BUFFER_CATEGORY_TRACING, ROCPROFILER_BUFFER_CATEGORY_COUNTERS]
            .map(|category| rocprofiler_record_header_t { category: category.0, kind, payload });
        let mut pointers = headers.each_mut().map(|header| &raw mut *header);
        let (context, buffer) = Default::default();
        // SAFETY: the headers and the closure are locals of those types.
        unsafe { deliver::<F>(context, buffer, pointers.as_mut_ptr(), 2, (&raw mut closure).cast(), 3) };
    }

    #[test]
    fn a_record_without_times_is_untimed_and_one_of_another_category_is_not_misread() {
        let seen = RefCell::new((0, Vec::new()));
        deliver_to(|records| *seen.borrow_mut() = (records.dropped(), records.collect()));
        let (dropped, records) = seen.into_inner();
        let [Record::Dispatch(record), Record::Unknown { .. }] = records[..] else { panic!("{records:?}") };
        assert_eq!((record.dispatch.kernel.0, record.dispatch.time, dropped), (7, None, 3));
    }
}
