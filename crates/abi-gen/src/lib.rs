//! Turns the API description in `crates/abi/api` into Rust types and C headers.
//!
//! `docs/api-description.md` gives the format. [`Description::load`] checks that every type resolves,
//! so the writers in [`rust`] and [`c`] cannot fail.

pub mod c;
mod declaration;
mod hip_tracer;
mod layout;
mod model;
mod parse;
pub mod rust;
mod validate;

pub use model::Description;

/// A generated file.
pub struct File {
    /// Relative to the folder that the file is meant for.
    pub path: String,
    pub text: String,
}

/// Appends a formatted line to a `String`.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}
pub(crate) use emit;
