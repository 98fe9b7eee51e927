//! Where full buffers go. A large file gets a thread, as the kernel takes about as long to store
//! records as it takes to encode them.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

/// How much is written directly. Most files end before that.
const SMALL: usize = 2 << 20;
const WAITING_BUFFERS: usize = 4;

pub struct Sink {
    file: File,
    written: usize,
    helper: Option<Helper>,
}

struct Helper {
    full: SyncSender<Vec<u8>>,
    empty: Receiver<Vec<u8>>,
    thread: JoinHandle<io::Result<()>>,
}

impl Helper {
    fn start(mut file: File) -> io::Result<Self> {
        let ((full, to_write), (done, empty)) =
            (mpsc::sync_channel::<Vec<u8>>(WAITING_BUFFERS), mpsc::channel());
        let thread = thread::Builder::new().spawn(move || {
            to_write.into_iter().try_for_each(|mut bytes| {
                file.write_all(&bytes)?;
                bytes.clear();
                // Nobody wants the last ones back.
                let _ = done.send(bytes);
                Ok(())
            })
        })?;
        Ok(Self { full, empty, thread })
    }
}

impl Sink {
    pub fn new(file: File) -> Self {
        Self { file, written: 0, helper: None }
    }

    /// Leaves `bytes` empty. A failure may show only in a later call.
    pub fn send(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        if self.helper.is_none() && self.written >= SMALL {
            self.helper = Some(Helper::start(self.file.try_clone()?)?);
        }
        self.written += bytes.len();
        let Some(helper) = &self.helper else {
            return self.file.write_all(bytes).map(|()| bytes.clear());
        };
        let next = helper.empty.try_recv().unwrap_or_else(|_| Vec::with_capacity(bytes.capacity()));
        // The thread stops taking buffers only when it has failed.
        helper.full.send(std::mem::replace(bytes, next)).or_else(|_| self.settle().map(drop))
    }

    /// The file, once all that was sent is in it.
    pub fn settle(&mut self) -> io::Result<&mut File> {
        if let Some(Helper { full, thread, .. }) = self.helper.take() {
            drop(full);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(&mut self.file)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek};

    use super::*;

    #[test]
    fn buffers_arrive_in_order_on_both_sides_of_the_change_to_a_thread() {
        let buffers: Vec<_> = (0..40).map(|number| vec![number; SMALL / 10]).collect();
        let (mut sink, mut found) = (Sink::new(tempfile::tempfile().unwrap()), Vec::new());
        buffers.iter().for_each(|buffer| sink.send(&mut buffer.clone()).unwrap());
        let file = sink.settle().unwrap();
        file.rewind().and_then(|()| file.read_to_end(&mut found)).unwrap();
        assert!(found == buffers.concat());
    }

    #[test]
    fn a_failure_on_the_thread_is_reported() {
        let mut sink = Sink { written: SMALL, ..Sink::new(File::create("/dev/full").unwrap()) };
        let failure = sink.send(&mut vec![1]).and_then(|()| sink.settle().map(drop)).unwrap_err();
        assert_eq!(failure.kind(), io::ErrorKind::StorageFull);
    }
}
