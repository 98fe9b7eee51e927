//! Lines on standard error.
//!
//! [`report!`](crate::report) is for what the user must know, and is always on. The `tracing`
//! macros are for detail, and are silent until [`enable`] is called. Both format on the stack and
//! make one `write`, so they take no lock and lines of different threads do not mix.
#![allow(unsafe_code)]

use std::fmt::{self, Write};
use std::{mem, ptr};

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

/// Tells the user something, in one line that starts with `wavetap: `.
#[macro_export]
macro_rules! report {
    ($($argument:tt)*) => { $crate::log::write_line(format_args!($($argument)*)) };
}

const LINE_BYTES: usize = 2048;

/// A line that is cut, not refused, when it is too long.
struct Line {
    bytes: [u8; LINE_BYTES],
    length: usize,
}

impl Line {
    fn new(message: fmt::Arguments<'_>) -> Self {
        let mut line = Self { bytes: [0; LINE_BYTES], length: 0 };
        let _ = write!(line, "wavetap: {message}");
        line
    }

    fn finish(&mut self) -> &[u8] {
        self.bytes[self.length] = b'\n';
        &self.bytes[..=self.length]
    }

    fn emit(mut self) {
        if !crate::streams::has_standard_error() {
            return;
        }
        let text = self.finish();
        without_write_signals(|| {
            loop {
                // SAFETY: the pointer and the length are those of one slice.
                let written = unsafe { libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len()) };
                let error = (written < 0).then(|| std::io::Error::last_os_error().raw_os_error()).flatten();
                if error != Some(libc::EINTR) {
                    return error;
                }
            }
        });
    }
}

/// A pipe that nobody reads and a file at its size limit answer a write with a signal, which would end a
/// program that never wrote there itself. `write` gives its error number.
pub fn without_write_signals(write: impl FnOnce() -> Option<libc::c_int>) {
    // SAFETY: all zeros are a valid, empty set and a valid time, and every pointer is to a local.
    unsafe {
        let errno = *libc::__errno_location();
        let [mut blocked, mut before, mut pending, mut raised]: [libc::sigset_t; 4] = mem::zeroed();
        let signals = [(libc::EPIPE, libc::SIGPIPE), (libc::EFBIG, libc::SIGXFSZ)];
        signals.iter().for_each(|&(_, signal)| _ = libc::sigaddset(&mut blocked, signal));
        libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut before);
        libc::sigpending(&mut pending);
        let error = write();
        for (cause, signal) in signals {
            if error == Some(cause) && libc::sigismember(&pending, signal) == 0 {
                libc::sigaddset(&mut raised, signal);
                libc::sigtimedwait(&raised, ptr::null_mut(), &mem::zeroed());
            }
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, ptr::null_mut());
        *libc::__errno_location() = errno;
    }
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for (place, byte) in self.bytes[self.length..LINE_BYTES - 1].iter_mut().zip(text.bytes()) {
            *place = if byte == b'\n' { b' ' } else { byte };
            self.length += 1;
        }
        Ok(())
    }
}

#[doc(hidden)]
pub fn write_line(message: fmt::Arguments<'_>) {
    Line::new(message).emit();
}

/// Turns this library's `tracing` events on: 1 for warnings, 2 for steps, 3 and up for everything.
pub fn enable(verbosity: u32) {
    let level = match verbosity {
        0 => return,
        1 => Level::WARN,
        2 => Level::INFO,
        _ => Level::TRACE,
    };
    // A second call keeps the first level.
    let _ = tracing::subscriber::set_global_default(Stderr(level));
}

struct Stderr(Level);

impl Subscriber for Stderr {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && *metadata.level() <= self.0
    }

    fn event(&self, event: &Event<'_>) {
        let mut line = Line::new(format_args!("{}:", event.metadata().target()));
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(line, " {value:?}"),
                name => write!(line, " {name}={value:?}"),
            };
        });
        line.emit();
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_one_line_whatever_it_holds() {
        assert_eq!(Line::new(format_args!("a\nb")).finish(), b"wavetap: a b\n");
        let mut long = Line::new(format_args!("{}", "x".repeat(3 * LINE_BYTES)));
        assert_eq!(long.finish().len(), LINE_BYTES);
        assert!(long.finish().ends_with(b"x\n"));
    }
}
