//! Calls of the runtimes' and roctx's functions, with their arguments and results.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fmt;
use std::mem::offset_of;

use wavetap_abi::calls::{self, Class};
use wavetap_abi::sdk::*;

use crate::error::sdk_call;
use crate::{Api, Correlation, Error, EventKind, Interval, RecordKind, Result, ThreadId, foreign};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    pub name: String,
    /// As C spells it. Another SDK may give it mangled.
    pub type_name: String,
    /// The value, or what it points to, in words.
    pub text: String,
    /// The value itself, if it is an integer, an enum, an address or a handle. A negative one is
    /// sign-extended.
    pub value: Option<u64>,
}

/// A call that is being entered or left.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Call<'a> {
    pub api: Api,
    /// The function's number within its API.
    pub operation: u32,
    /// Says how to read the payload, which the public fields can't: a tool may change them.
    layout: Api,
    raw: &'a rocprofiler_callback_tracing_record_t,
}

// SAFETY: the payload is only read, and nobody changes it while the callback runs.
unsafe impl Send for Call<'_> {}
// SAFETY: as above.
unsafe impl Sync for Call<'_> {}

impl<'a> Call<'a> {
    /// # Safety
    /// `raw` is the SDK's record of a call of `api`, and its payload lives as long as it.
    pub(crate) unsafe fn new(api: Api, raw: &'a rocprofiler_callback_tracing_record_t) -> Self {
        Self { api, operation: raw.operation as u32, layout: api, raw }
    }

    /// The function's name.
    pub fn name(&self) -> &'static CStr {
        EventKind::Call(self.api).operation_name(self.operation).unwrap_or_default()
    }

    /// Their texts follow at most `depth` pointers each. What a function puts out is there at its exit.
    pub fn arguments(&self, depth: u32) -> Result<Vec<Argument>> {
        let mut list = Arguments::new(self.layout, self.raw.operation as u32);
        let (depth, data) = (depth.try_into().unwrap_or(i32::MAX), (&raw mut list).cast());
        // SAFETY: the record is live, and the callback is given the list that it expects.
        unsafe {
            sdk_call!(rocprofiler_iterate_callback_tracing_kind_operation_args(
                *self.raw,
                Some(of_event),
                depth,
                data
            ))
        }?;
        Ok(list.found)
    }

    /// What it returned, read as [`Argument::value`] is. `None` before the exit.
    pub fn result(&self) -> Option<u64> {
        let function = self.function()?;
        let payload = self.payload().filter(|_| self.raw.phase == ROCPROFILER_CALLBACK_PHASE_EXIT)?;
        let (offset, size) = result_in_payload(self.layout);
        // SAFETY: a payload starts with its size. One of our size has the result where we know it.
        unsafe {
            (payload.cast::<usize>().read() == size)
                .then(|| scalar(function.returns, payload.byte_add(offset)))?
        }
    }

    /// The text of a roctx mark or range, or the name that a roctx call gives.
    pub fn message(&self) -> Option<&'a CStr> {
        let is_marker = matches!(self.layout, Api::MarkerCore | Api::MarkerName | Api::MarkerRange);
        let first = self.function()?.arguments.first()?;
        let payload = self.payload().filter(|_| is_marker && matches!(first.ty.class, Class::String))?;
        let offset = offset_of!(rocprofiler_callback_tracing_marker_api_data_t, args);
        // SAFETY: the first argument is a string, which roctx's caller keeps alive during the call.
        unsafe {
            let text = payload.byte_add(offset).cast::<*const c_char>().read();
            (!text.is_null()).then(|| CStr::from_ptr(text))
        }
    }

    fn function(&self) -> Option<&'static calls::Call> {
        self.layout.function(self.raw.operation as u32)
    }

    fn payload(&self) -> Option<*const c_void> {
        (!self.raw.payload.is_null()).then_some(self.raw.payload.cast_const())
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Call").field("api", &self.api).field("operation", &self.operation).finish()
    }
}

/// The offset of the result in an API's payload, and the payload's size.
fn result_in_payload(api: Api) -> (usize, usize) {
    macro_rules! place {
        ($payload:ty) => {
            (offset_of!($payload, retval), size_of::<$payload>())
        };
    }
    match api {
        Api::HsaCore | Api::HsaAmdExt | Api::HsaImageExt | Api::HsaFinalizeExt => {
            place!(rocprofiler_callback_tracing_hsa_api_data_t)
        }
        Api::HipRuntime | Api::HipCompiler => place!(rocprofiler_callback_tracing_hip_api_data_t),
        Api::MarkerCore | Api::MarkerControl | Api::MarkerName | Api::MarkerRange => {
            place!(rocprofiler_callback_tracing_marker_api_data_t)
        }
        Api::Rccl => place!(rocprofiler_callback_tracing_rccl_api_data_t),
        Api::RocDecode => place!(rocprofiler_callback_tracing_rocdecode_api_data_t),
        Api::RocJpeg => place!(rocprofiler_callback_tracing_rocjpeg_api_data_t),
    }
}

/// The largest record of a call. The others start as it does.
type Extended = rocprofiler_buffer_tracing_hip_api_ext_record_t;
type Words = [u64; size_of::<Extended>() / 8];

/// A call that has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallRecord {
    pub thread: ThreadId,
    pub correlation: Correlation,
    pub api: Api,
    /// The function's number within its API.
    pub operation: u32,
    /// It leaves out the time that tools spent in the call's events.
    pub time: Interval,
    extended: Option<Saved>,
}

/// The SDK's own record, to be shown to it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Saved {
    api: Api,
    operation: u32,
    words: Words,
}

impl CallRecord {
    /// # Safety
    /// `payload` is the SDK's record of a call of `api`, with its arguments if `is_extended`.
    pub(crate) unsafe fn new(api: Api, payload: *const c_void, is_extended: bool) -> Self {
        // SAFETY: the caller's promise.
        let raw: rocprofiler_buffer_tracing_hip_api_record_t = unsafe { foreign::versioned(payload) };
        let operation = raw.operation as u32;
        // A newer SDK's record may hold more arguments than there is room for here.
        let fits = is_extended && raw.size as usize <= size_of::<Words>();
        Self {
            thread: ThreadId(raw.thread_id),
            correlation: Correlation::nested(raw.correlation_id),
            api,
            operation,
            time: Interval { start_ns: raw.start_timestamp, end_ns: raw.end_timestamp },
            // SAFETY: the caller's promise.
            extended: fits.then(|| Saved { api, operation, words: unsafe { foreign::versioned(payload) } }),
        }
    }

    /// The function's name.
    pub fn name(&self) -> &'static CStr {
        RecordKind::Call(self.api).operation_name(self.operation).unwrap_or_default()
    }

    /// Needs [`RecordKind::CallWithArguments`]. No pointer is followed, because the call is over.
    pub fn arguments(&self) -> Result<Vec<Argument>> {
        let Saved { api, operation, mut words } = self.extended.ok_or(Error::ArgumentsNotRecorded)?;
        let header = rocprofiler_record_header_t {
            category: ROCPROFILER_BUFFER_CATEGORY_TRACING.0,
            kind: RecordKind::CallWithArguments(api).raw()?.0,
            payload: words.as_mut_ptr().cast(),
        };
        let mut list = Arguments::new(api, operation);
        // SAFETY: the payload is a whole record of its kind, and the callback is given the list that it
        // expects.
        unsafe {
            sdk_call!(rocprofiler_iterate_buffer_tracing_record_args(
                header,
                Some(of_record),
                (&raw mut list).cast()
            ))
        }?;
        Ok(list.found)
    }

    /// What it returned, read as [`Argument::value`] is. Needs [`RecordKind::CallWithArguments`].
    pub fn result(&self) -> Option<u64> {
        type Decode = rocprofiler_buffer_tracing_rocdecode_api_ext_record_t;
        let Saved { api, operation, words } = self.extended.as_ref()?;
        let (offset, size) = match api {
            Api::RocDecode => (offset_of!(Decode, retval), size_of::<Decode>()),
            _ => (offset_of!(Extended, retval), size_of::<Extended>()),
        };
        let returns = api.function(*operation).filter(|_| words[0] as usize == size)?.returns;
        // SAFETY: the result is inside the record.
        unsafe { scalar(returns, words.as_ptr().byte_add(offset).cast()) }
    }
}

/// # Safety
/// `place` holds a value of that type.
unsafe fn scalar(ty: &calls::Type, place: *const c_void) -> Option<u64> {
    let is_signed = match ty.class {
        Class::Signed => true,
        Class::Struct([only]) if only.ty.size == 8 && ty.size == 8 => false,
        Class::Void | Class::Float | Class::Struct(_) | Class::Array(_) => return None,
        _ => false,
    };
    // SAFETY: the caller's promise.
    let bytes = unsafe { foreign::array(place.cast::<u8>(), ty.size) };
    let sign = if is_signed && *bytes.last()? >= 0x80 { u64::MAX } else { 0 };
    Some(bytes.iter().rev().fold(sign, |value, &byte| value << 8 | u64::from(byte)))
}

struct Arguments {
    described: &'static [calls::Field],
    found: Vec<Argument>,
}

impl Arguments {
    fn new(api: Api, operation: u32) -> Self {
        Self { described: api.function(operation).map_or(&[], |call| call.arguments), found: Vec::new() }
    }
}

/// # Safety
/// `list` is an `Arguments` of the call that the rest describes an argument of.
unsafe extern "C" fn of_record<Kind>(
    _: Kind,
    _: i32,
    number: u32,
    address: *const c_void,
    _: i32,
    type_name: *const c_char,
    name: *const c_char,
    text: *const c_char,
    list: *mut c_void,
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe {
        let list = &mut *list.cast::<Arguments>();
        let [type_name, name, text] =
            [type_name, name, text].map(|text| foreign::text(text).to_string_lossy().into_owned());
        let value = list.described.get(number as usize).and_then(|field| scalar(field.ty, address));
        list.found.push(Argument { name, type_name, text, value });
    }
    0
}

/// # Safety
/// As for [`of_record`].
unsafe extern "C" fn of_event<Kind>(
    kind: Kind,
    operation: i32,
    number: u32,
    address: *const c_void,
    indirections: i32,
    type_name: *const c_char,
    name: *const c_char,
    text: *const c_char,
    _: i32,
    list: *mut c_void,
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { of_record(kind, operation, number, address, indirections, type_name, name, text, list) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_read_only_at_the_exit_and_only_from_a_payload_of_the_known_size() {
        let result = |phase, extra_bytes| {
            let mut data = rocprofiler_callback_tracing_marker_api_data_t::default();
            (data.size, data.retval.int32_t_retval) = (size_of_val(&data) as u64 + extra_bytes, -1);
            let (operation, payload) =
                (ROCPROFILER_MARKER_CORE_API_ID_roctxRangePop.0, (&raw mut data).cast());
            let raw =
                rocprofiler_callback_tracing_record_t { operation, phase, payload, ..Default::default() };
            // SAFETY: the payload is a marker's, and outlives the call.
            unsafe { Call::new(Api::MarkerCore, &raw) }.result()
        };
        assert_eq!(result(ROCPROFILER_CALLBACK_PHASE_EXIT, 0), Some(-1_i64 as u64));
        assert_eq!(result(ROCPROFILER_CALLBACK_PHASE_ENTER, 0), None);
        assert_eq!(result(ROCPROFILER_CALLBACK_PHASE_EXIT, 8), None);
    }

    #[test]
    fn only_a_marker_call_that_takes_a_text_has_a_message() {
        let message = |api, operation| {
            let mut data = rocprofiler_callback_tracing_marker_api_data_t::default();
            data.args.words[0] = c"step".as_ptr() as u64;
            let payload = (&raw mut data).cast();
            let raw = rocprofiler_callback_tracing_record_t { operation, payload, ..Default::default() };
            // SAFETY: the payload is a marker's, and outlives the call.
            unsafe { Call::new(api, &raw) }.message().map(CStr::to_owned)
        };
        assert_eq!(message(Api::MarkerRange, 2).as_deref(), Some(c"step"));
        assert_eq!(message(Api::MarkerCore, ROCPROFILER_MARKER_CORE_API_ID_roctxRangeStop.0), None);
        assert_eq!(message(Api::MarkerCore, 999), None);
    }
}
