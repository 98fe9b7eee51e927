//! The interpreter against the ISA manual, on code that LLVM assembles.

mod atomics;
mod buffer;
mod control;
mod coverage;
mod flat;
mod lds;
mod scalar;
mod traps;
