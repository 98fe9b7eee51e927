//! The domains, and what each one offers.

use std::fmt;

use wavetap_abi::hip_tracer::TracerCall;
use wavetap_abi::roctracer::*;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Domain {
    HsaApi = ACTIVITY_DOMAIN_HSA_API.0,
    HsaOps = ACTIVITY_DOMAIN_HSA_OPS.0,
    HipOps = ACTIVITY_DOMAIN_HIP_OPS.0,
    HipApi = ACTIVITY_DOMAIN_HIP_API.0,
    External = ACTIVITY_DOMAIN_EXT_API.0,
    Roctx = ACTIVITY_DOMAIN_ROCTX.0,
    HsaEvents = ACTIVITY_DOMAIN_HSA_EVT.0,
}

impl Domain {
    pub const ALL: [Self; 7] = [
        Self::HsaApi,
        Self::HsaOps,
        Self::HipOps,
        Self::HipApi,
        Self::External,
        Self::Roctx,
        Self::HsaEvents,
    ];

    pub fn new(number: u32) -> Result<Self> {
        Self::ALL.into_iter().find(|&domain| domain as u32 == number).ok_or(Error::UnknownDomain(number))
    }

    /// One more than its highest operation.
    pub const fn operation_count(self) -> u32 {
        match self {
            Self::HsaApi => HSA_API_ID_NUMBER.0,
            Self::HsaOps => HSA_OP_ID_NUMBER.0,
            Self::HipOps => HIP_OP_ID_NUMBER.0,
            Self::HipApi => TracerCall::ID_END,
            Self::External => 0,
            Self::Roctx => ROCTX_API_ID_NUMBER.0,
            Self::HsaEvents => HSA_EVT_ID_NUMBER.0,
        }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&activity_domain_t(*self as u32).name().unwrap_or_default().to_string_lossy())
    }
}

/// Some of a domain's operations.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    pub domain: Domain,
    /// `None` for all of them.
    pub operation: Option<u32>,
}

impl Selection {
    pub fn whole(domain: u32) -> Result<Self> {
        Ok(Self { domain: Domain::new(domain)?, operation: None })
    }

    pub fn one(domain: u32, operation: u32) -> Result<Self> {
        let domain = Domain::new(domain)?;
        if operation >= domain.operation_count() {
            return Err(Error::UnknownOperation(domain, operation));
        }
        Ok(Self { domain, operation: Some(operation) })
    }

    pub fn every_domain() -> impl Iterator<Item = Self> {
        Domain::ALL.into_iter().map(|domain| Self { domain, operation: None })
    }

    /// Its part of a table that has a slot for each operation, or none at all.
    pub fn of<T>(self, table: &[T]) -> &[T] {
        let Some(operation) = self.operation else { return table };
        table.get(operation as usize).map_or(&[], std::slice::from_ref)
    }
}
