//! The threads that HIP submits from when `AMD_DIRECT_DISPATCH` is off: one for each stream.
#![allow(unsafe_code)]

use std::cell::Cell;

/// HIP reads the variable as it starts, and takes `true` or a number other than 0 for yes.
pub fn uses_worker_threads() -> bool {
    std::env::var_os("AMD_DIRECT_DISPATCH").is_some_and(|value| !is_on(&value.to_string_lossy()))
}

fn is_on(value: &str) -> bool {
    let digits = value.trim_start().trim_start_matches(['+', '-']).bytes().take_while(u8::is_ascii_digit);
    value == "true" || digits.into_iter().any(|digit| digit != b'0')
}

/// A worker takes its name before its first command. Only a thread's first call makes a system call.
pub fn on_worker_thread() -> bool {
    thread_local!(static IS_WORKER: Cell<Option<bool>> = const { Cell::new(None) });
    IS_WORKER.get().unwrap_or_else(|| {
        let mut name = [0u8; 16];
        // SAFETY: the kernel writes at most 16 bytes.
        unsafe { libc::prctl(libc::PR_GET_NAME, name.as_mut_ptr()) };
        let is_worker = name.starts_with(b"Command Queue T");
        IS_WORKER.set(Some(is_worker));
        is_worker
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variable_is_read_as_hip_reads_it() {
        assert_eq!(
            ["1", "true", " 02x", "0", "false", "on"].map(is_on),
            [true, true, true, false, false, false]
        );
    }
}
