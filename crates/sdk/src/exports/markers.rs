//! What our `libroctx64` asks of the SDK. It is in no header, and is not for tools.

use super::export;
use crate::marker;

export! {
    fn wavetap_marker_reaches(operation: u32, code_start: usize, code_end: usize) -> bool, false, {
        marker::reaches(operation, code_start..code_end)
    }
}
