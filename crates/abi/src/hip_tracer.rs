//! HIP's calls as its tracer callback and roctracer's clients know them: `hip_api_id_t` and
//! `hip_api_data_t`. The ids are not the SDK's, and the arguments lie further apart.
//!
//! ```
//! use wavetap_abi::hip_tracer::{Release, TracerCall};
//!
//! let malloc = TracerCall::all().find(|call| call.name == c"hipMalloc").unwrap();
//! assert_eq!(TracerCall::with_id(malloc.id).unwrap().call().name, c"hipMalloc");
//! assert_eq!(malloc.offsets(Release::Hip7), [0, 16]);
//! ```

use core::ffi::CStr;

use crate::calls::{Call, HIP_COMPILER, HIP_RUNTIME};

/// Where `args` starts in `hip_api_data_t`, after the 64-bit correlation id and the 32-bit phase.
pub const ARGUMENTS_OFFSET: usize = 16;

/// The major releases of HIP, whose layouts differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Release {
    Hip5,
    Hip6,
    Hip7,
}

impl Release {
    /// The size of `hip_api_data_t.args`. After HIP 5.2, the pointer `phase_data` follows it.
    pub const fn arguments_size(self) -> usize {
        match self {
            Release::Hip5 => 816,
            Release::Hip6 | Release::Hip7 => 1496,
        }
    }
}

/// A call that has a `hip_api_id_t`.
#[derive(Debug)]
pub struct TracerCall {
    pub id: u32,
    pub name: &'static CStr,
    /// Whether it belongs to [`HIP_COMPILER`] rather than [`HIP_RUNTIME`].
    pub compiler: bool,
    /// Its operation id in the SDK.
    pub operation: u32,
    offsets: [&'static [u16]; 3],
}

impl TracerCall {
    /// One more than the highest id. No call has the id 0.
    pub const ID_END: u32 = BY_ID.len() as u32;

    pub fn all() -> impl Iterator<Item = &'static TracerCall> {
        BY_ID.iter().flatten()
    }

    pub fn with_id(id: u32) -> Option<&'static TracerCall> {
        BY_ID.get(id as usize)?.as_ref()
    }

    /// The call as which HIP reports an operation of the SDK: `hipMemcpy_spt` as `hipMemcpy`, and
    /// `hipApiName` not at all.
    pub fn of_operation(compiler: bool, operation: u32) -> Option<&'static TracerCall> {
        let ids = if compiler { HIP_COMPILER_IDS } else { HIP_RUNTIME_IDS };
        TracerCall::with_id((*ids.get(operation as usize)?).into())
    }

    /// Its row in the dispatch table.
    pub fn call(&self) -> &'static Call {
        &if self.compiler { &HIP_COMPILER } else { &HIP_RUNTIME }.calls[self.operation as usize]
    }

    /// Where each of the [`call`](Self::call)'s arguments lies in `hip_api_data_t.args`.
    pub fn offsets(&self, release: Release) -> &'static [u16] {
        self.offsets[release as usize]
    }

    /// For each argument: its offset in the SDK's union, its offset in `hip_api_data_t.args`, and its size.
    pub fn places(&self, release: Release) -> impl Iterator<Item = (usize, usize, usize)> + use<> {
        let arguments = self.call().arguments.iter().zip(self.offsets(release));
        arguments.map(|(argument, &offset)| (argument.offset, offset.into(), argument.ty.size))
    }
}

generated!("hip_tracer");
