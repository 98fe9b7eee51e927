//! The traced tables, and where each one's data keeps its parts.

use std::mem::offset_of;

use wavetap_abi::calls;
use wavetap_abi::sdk::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Api {
    HsaCore,
    HsaAmdExt,
    HsaImageExt,
    HsaFinalizeExt,
    HipRuntime,
    HipCompiler,
    MarkerCore,
    MarkerControl,
    MarkerName,
    Rccl,
    RocDecode,
    RocJpeg,
}

impl Api {
    pub const ALL: [Self; 12] = [
        Self::HsaCore,
        Self::HsaAmdExt,
        Self::HsaImageExt,
        Self::HsaFinalizeExt,
        Self::HipRuntime,
        Self::HipCompiler,
        Self::MarkerCore,
        Self::MarkerControl,
        Self::MarkerName,
        Self::Rccl,
        Self::RocDecode,
        Self::RocJpeg,
    ];

    pub const fn description(self) -> &'static calls::Api {
        match self {
            Self::HsaCore => &calls::HSA_CORE,
            Self::HsaAmdExt => &calls::HSA_AMD_EXT,
            Self::HsaImageExt => &calls::HSA_IMAGE_EXT,
            Self::HsaFinalizeExt => &calls::HSA_FINALIZE_EXT,
            Self::HipRuntime => &calls::HIP_RUNTIME,
            Self::HipCompiler => &calls::HIP_COMPILER,
            Self::MarkerCore => &calls::MARKER_CORE,
            Self::MarkerControl => &calls::MARKER_CONTROL,
            Self::MarkerName => &calls::MARKER_NAME,
            Self::Rccl => &calls::RCCL,
            Self::RocDecode => &calls::ROCDECODE,
            Self::RocJpeg => &calls::ROCJPEG,
        }
    }

    pub const fn is_hip(self) -> bool {
        matches!(self, Self::HipRuntime | Self::HipCompiler)
    }

    pub const fn is_marker(self) -> bool {
        matches!(self, Self::MarkerCore | Self::MarkerControl | Self::MarkerName)
    }

    /// The size of its `rocprofiler_callback_tracing_*_api_data_t`, and the offset of the result.
    pub const fn data_layout(self) -> (usize, usize) {
        macro_rules! of {
            ($data:ty) => {
                (size_of::<$data>(), offset_of!($data, retval))
            };
        }
        match self {
            Self::HsaCore | Self::HsaAmdExt | Self::HsaImageExt | Self::HsaFinalizeExt => {
                of!(rocprofiler_callback_tracing_hsa_api_data_t)
            }
            Self::HipRuntime | Self::HipCompiler => of!(rocprofiler_callback_tracing_hip_api_data_t),
            Self::MarkerCore | Self::MarkerControl | Self::MarkerName => {
                of!(rocprofiler_callback_tracing_marker_api_data_t)
            }
            Self::Rccl => of!(rocprofiler_callback_tracing_rccl_api_data_t),
            Self::RocDecode => of!(rocprofiler_callback_tracing_rocdecode_api_data_t),
            Self::RocJpeg => of!(rocprofiler_callback_tracing_rocjpeg_api_data_t),
        }
    }
}
