//! The `kind` of a `HIP_OPS` record: the type of OpenCL command with which HIP does the work.

use std::ffi::CStr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Command(pub u32);

const FIRST: u32 = 0x11F0;

/// As HIP's `hipGetCmdName` has them, from `FIRST` on.
const NAMES: [&CStr; 30] = [
    c"KernelExecution",
    c"Task",
    c"NativeKernel",
    c"CopyDeviceToHost",
    c"CopyHostToDevice",
    c"CopyDeviceToDevice",
    c"ReadImage",
    c"WriteImage",
    c"CopyImage",
    c"CopyImageToBuffer",
    c"CopyBufferToImage",
    c"MapBuffer",
    c"MapImage",
    c"UnmapMemObject",
    c"Marker",
    c"AcquireGLObjects",
    c"ReleaseGLObjects",
    c"CopyDeviceToHost2D",
    c"CopyHostToDevice2D",
    c"CopyDeviceToDevice2D",
    c"User",
    c"Barrier",
    c"MigrateMemObjects",
    c"FillBuffer",
    c"FillImage",
    c"SvmFree",
    c"SvmMemcpy",
    c"SvmMemFill",
    c"SvmMap",
    c"SvmUnmap",
];

impl Command {
    pub const KERNEL: Self = Self(FIRST);
    pub const TO_HOST: Self = Self(0x11F3);
    pub const TO_DEVICE: Self = Self(0x11F4);
    pub const BETWEEN_DEVICES: Self = Self(0x11F5);
    pub const BETWEEN_IMAGES: Self = Self(0x11F8);
    pub const FROM_IMAGE: Self = Self(0x11F9);
    pub const TO_IMAGE: Self = Self(0x11FA);
    pub const FILL: Self = Self(0x1207);
    pub const FILL_IMAGE: Self = Self(0x1208);

    /// The same copy, of a rectangle.
    pub fn rectangular(self) -> Self {
        match self {
            Self::TO_HOST => Self(0x1201),
            Self::TO_DEVICE => Self(0x1202),
            Self::BETWEEN_DEVICES => Self(0x1203),
            _ => self,
        }
    }

    pub fn name_of(kind: u32) -> &'static CStr {
        match kind {
            0 => c"InternalMarker",
            0x4501 => c"StreamWait",
            0x4502 => c"StreamWrite",
            _ => NAMES.get(kind.wrapping_sub(FIRST) as usize).copied().unwrap_or(c"Unknown command kind"),
        }
    }
}
