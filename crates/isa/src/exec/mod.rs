//! The gfx90a interpreter.
//!
//! A device keeps [`Wave`]s, shares one [`Program`] between its workers and implements [`Memory`].
//! [`Program::run`] runs a wave until it needs the device, and says why in a [`Stop`].
//!
//! The device may be a process without thread-local storage. So nothing here uses a thread-local,
//! takes a lock, does I/O or panics, whatever the code that it runs.

mod atomic;
mod bus;
mod memory;
mod prepare;
mod program;
mod region;
mod scalar;
mod source;
mod step;
mod stop;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod valu;
mod vmem;
mod wave;

pub use memory::{APERTURE_SIZE, LDS_APERTURE, Memory, SCRATCH_APERTURE, Watch};
pub use program::Program;
pub use region::Region;
pub use stop::{Access, Fault, FaultKind, Gws, Stop};
pub use wave::{Allocation, LANES, Row, Vreg, Wave, mode, status, trapsts};

pub use crate::scalar as sreg;
