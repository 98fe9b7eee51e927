//! The device under the runtime, and what a test may ask of it.

use std::cell::Cell;
use std::env;
use std::path::PathBuf;

/// What `WAVETAP_TEST_DEVICE` chooses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    /// Unset: wavetap's virtual GPU.
    Virtual,
    /// `hardware`: the machine's own GPUs.
    Hardware,
    /// A path: another preloadable KFD, set up by `VKFD_*` variables.
    Preloaded(PathBuf),
}

impl Device {
    pub fn current() -> Self {
        match env::var_os("WAVETAP_TEST_DEVICE").filter(|value| !value.is_empty()) {
            None => Self::Virtual,
            Some(value) if value == "hardware" => Self::Hardware,
            Some(value) => {
                let library = crate::repo().join(value);
                assert!(library.is_file(), "WAVETAP_TEST_DEVICE: no such library: {}", library.display());
                Self::Preloaded(library)
            }
        }
    }

    /// The longest that one reading of the device's clock takes, which bounds a timestamp's error.
    pub fn clock_sample_ns(&self) -> u64 {
        match self {
            Self::Preloaded(_) => 2_000,
            Self::Virtual | Self::Hardware => 10_000,
        }
    }

    fn offers(&self) -> Needs {
        match self {
            Self::Virtual => Needs::VirtualGpu,
            Self::Preloaded(_) => Needs::Simulated,
            Self::Hardware => Needs::AnyDevice,
        }
    }
}

/// What a test asks of the device, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    /// Nothing that a real GPU lacks.
    AnyDevice,
    /// A truth log, or a set number of GPUs, kernel duration or clock.
    Simulated,
    /// Flags or behaviour that only wavetap's virtual GPU has.
    VirtualGpu,
}

thread_local! {
    static DECLARED: Cell<Needs> = const { Cell::new(Needs::VirtualGpu) };
}

impl Needs {
    #[doc(hidden)]
    pub fn any_device() -> Self {
        Self::AnyDevice
    }

    #[doc(hidden)]
    pub fn simulated() -> Self {
        Self::Simulated
    }

    #[doc(hidden)]
    pub fn vgpu_only() -> Self {
        Self::VirtualGpu
    }

    #[doc(hidden)]
    pub fn declare(self) {
        DECLARED.set(self);
    }

    /// Fails a test that asks for more than its name says, even on a device that could serve it.
    pub(crate) fn require(self, what: &str) {
        let (declared, device) = (DECLARED.get(), Device::current());
        assert!(self <= declared, "{what} needs {self:?}, but the test is declared as {declared:?}");
        assert!(self <= device.offers(), "{what} needs {self:?}, but the device is {device:?}");
    }
}
