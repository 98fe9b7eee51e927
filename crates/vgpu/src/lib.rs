//! A virtual GPU for `LD_PRELOAD`. It replaces the kernel driver (KFD) and the chip, so AMD's
//! unmodified runtimes run above it.
//!
//! | module | stands for | runs on |
//! |---|---|---|
//! | [`entry`], [`topology`] | libc's way to the driver, libdrm, sysfs | the application's threads |
//! | [`driver`] | KFD: ioctls, buffers | the application's threads |
//! | [`events`], [`clock`] | interrupts, the GPUs' counters | both sides, with no lock |
//! | [`debug`] | the way from a debugger to its target's device | both sides, and the debugger |
//! | [`host`] | the process that the chip runs in, and the way to call it | both sides |
//! | [`device`] | the chip: page tables, queues, kernels | the device's process |

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!("the virtual GPU needs Linux on x86-64");

mod clock;
mod debug;
mod device;
mod driver;
mod entry;
mod events;
mod gpu;
mod host;
mod random;
mod topology;

use once_cell::race::OnceBox;
use wavetap_preload::{env, report};
use wavetap_vgpu_settings::Settings;

// A constructor may start the runtime, and wait for the device's thread.
wavetap_preload::own_thread_destructors!();

/// The C library's code for why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Errno(libc::c_int);

impl From<std::io::Error> for Errno {
    fn from(error: std::io::Error) -> Self {
        Self(error.raw_os_error().unwrap_or(libc::EIO))
    }
}

/// The settings, read at the first use of the device. A bad one gets a line, and no device.
fn settings() -> Result<&'static Settings, Errno> {
    static SETTINGS: OnceBox<Option<&Settings>> = OnceBox::new();
    let read = || {
        let settings = &*Box::leak(Box::new(Settings::read(env::var).map_err(|error| error.to_string())?));
        clock::Clock::new(settings).check().map(|()| settings)
    };
    let settings = SETTINGS
        .get_or_init(|| Box::new(read().inspect_err(|error| report!("no virtual GPU: {error}")).ok()));
    settings.ok_or(Errno(libc::EINVAL))
}
