//! The decoder and the printer against LLVM's disassembler.

mod kernels;
mod llvm;
pub mod sweep;
