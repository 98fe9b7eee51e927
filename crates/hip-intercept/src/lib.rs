//! HIP as it is found in a process. This crate knows no tool.

mod image;
mod library;

pub use image::Import;
pub use library::Hip;
