//! The C types of the libraries that wavetap provides, and the tables that describe each traced API.
//!
//! Nearly all of it is generated from the description in `api/`; `docs/api-description.md` has the
//! format. Types, fields and constants keep their C names. An enum is an integer newtype, so a value
//! that we don't know is harmless, and the default of every struct is all zeros.
//!
//! ```
//! use wavetap_abi::sdk::*;
//!
//! assert_eq!(ROCPROFILER_STATUS_SUCCESS.name(), Some(c"ROCPROFILER_STATUS_SUCCESS"));
//! assert_eq!(rocprofiler_status_t(9999).name(), None);
//! assert_eq!(rocprofiler_context_id_t::default().handle, 0);
//! ```

#![no_std]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

use core::ffi::CStr;

/// Includes a file that `build.rs` wrote.
macro_rules! generated {
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));
    };
}

pub mod calls;
pub mod hip_tracer;
generated!("call_macros");

/// `librocprofiler-sdk`.
#[allow(unsafe_code)]
pub mod sdk {
    use core::ffi::{c_char, c_void};

    pub use crate::foreign::hsa_agent_t;
    use crate::foreign::*;
    use crate::roctx::*;
    generated!("sdk");
}

/// `librocprofiler-register`.
#[allow(unsafe_code)]
pub mod register {
    use core::ffi::{c_char, c_void};
    generated!("register");
}

/// `librocprofiler-sdk-roctx`.
#[allow(unsafe_code)]
pub mod roctx {
    use core::ffi::{c_char, c_void};
    generated!("roctx");
}

/// `libroctracer64`.
#[allow(unsafe_code)]
pub mod roctracer {
    use core::ffi::{c_char, c_void};

    use crate::foreign::*;
    use crate::roctx::*;
    generated!("roctracer");
}

/// `librocprofiler-sdk-rocpd`.
#[allow(unsafe_code)]
pub mod rocpd {
    use core::ffi::{c_char, c_void};
    generated!("rocpd");
}

/// `librocm-dbgapi`.
#[allow(unsafe_code)]
pub mod dbgapi {
    use core::ffi::{c_char, c_void};
    generated!("dbgapi");
}

/// The types of other projects that traced calls pass by value.
#[allow(unsafe_code)]
pub mod foreign {
    use core::ffi::{c_char, c_void};
    generated!("foreign");
}

/// The index of each function in HSA's dispatch tables, counted from the first function pointer.
pub mod hsa {
    pub mod core {
        generated!("hsa_core_slots");
    }
    pub mod amd_ext {
        generated!("hsa_amd_ext_slots");
    }
    pub mod image_ext {
        generated!("hsa_image_ext_slots");
    }
    pub mod finalizer_ext {
        generated!("hsa_finalize_ext_slots");
    }
}

fn name_of<T: PartialEq>(names: &[(T, &'static CStr)], value: T) -> Option<&'static CStr> {
    names.iter().find(|entry| entry.0 == value).map(|entry| entry.1)
}
