//! The names of operations.

use std::ffi::CStr;

use wavetap_abi::hip_tracer::{Release, TracerCall};
use wavetap_abi::roctracer::*;

use crate::calls::hip;
use crate::domain::Domain;
use crate::error::{Error, Result};
use crate::gpu::Command;

pub(crate) fn name(domain: Domain, operation: u32, kind: u32) -> Result<&'static CStr> {
    let unknown = Error::UnknownOperation(domain, operation);
    let listed = |name: Option<&'static CStr>, prefix: &str| {
        name.filter(|_| operation < domain.operation_count()).map(|name| &name[prefix.len()..])
    };
    match domain {
        Domain::HipApi => Ok(TracerCall::with_id(operation).map_or(c"unknown", hip_name)),
        Domain::HsaApi if operation >= HSA_API_ID_DISPATCH.0 => Ok(c"unknown"),
        Domain::HsaApi => listed(hsa_api_id_t(operation).name(), "HSA_API_ID_").ok_or(unknown),
        Domain::HsaOps if operation == HSA_OP_ID_RESERVED1.0 => Ok(c"PCSAMPLE"),
        Domain::HsaOps => listed(hsa_op_id_t(operation).name(), "HSA_OP_ID_").ok_or(unknown),
        Domain::HsaEvents => listed(hsa_evt_id_t(operation).name(), "HSA_EVT_ID_").ok_or(unknown),
        Domain::HipOps => Ok(Command::name_of(kind)),
        Domain::External => Ok(c"EXT_API"),
        Domain::Roctx => Err(Error::DomainLacks(domain, "names")),
    }
}

pub(crate) fn operation(domain: Domain, wanted: &CStr) -> Result<u32> {
    let found = match domain {
        Domain::HipApi => {
            TracerCall::all().find(|call| call.name == wanted || hip_name(call) == wanted).map(|call| call.id)
        }
        Domain::HsaApi => {
            (0..HSA_API_ID_DISPATCH.0).find(|&id| name(domain, id, 0).is_ok_and(|name| name == wanted))
        }
        _ => return Err(Error::DomainLacks(domain, "calls to look up")),
    };
    found.ok_or_else(|| Error::UnknownName(domain, wanted.to_string_lossy().into_owned()))
}

/// HIP 6 renamed two calls when it gave them successors.
fn hip_name(call: &TracerCall) -> &'static CStr {
    let older = match call.name.to_bytes() {
        b"hipChooseDeviceR0000" => c"hipChooseDevice",
        b"hipGetDevicePropertiesR0000" => c"hipGetDeviceProperties",
        _ => return call.name,
    };
    if hip::release() == Release::Hip5 { older } else { call.name }
}
