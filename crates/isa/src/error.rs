//! Why some bytes are not an instruction that we can decode.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// The bytes end inside the instruction, which has at least this many.
    Truncated { needed: u8 },
    /// The architecture has no such instruction; the text names the field at fault.
    Illegal(&'static str),
    /// An image, export or interpolation instruction.
    Unsupported { family: &'static str, size: u8 },
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Truncated { needed } => write!(f, "the code ends inside an instruction of {needed} bytes"),
            Self::Illegal(cause) => write!(f, "illegal instruction: {cause}"),
            Self::Unsupported { family, .. } => write!(f, "{family} instructions are not supported"),
        }
    }
}

impl std::error::Error for DecodeError {}
