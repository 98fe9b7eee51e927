//! What is said of a dispatch that waits for scratch memory, since the wait may have no end.

/// Waiting for one's turn is normal, and the kernels ahead are slow.
const PATIENCE_S: u64 = 30;

#[derive(Clone, Copy, Debug)]
pub struct Wait {
    packet: u64,
    mib: u64,
    since_ns: u64,
    /// Until then it waits for room in the pool.
    has_asked: bool,
    is_told: bool,
}

impl Wait {
    pub fn new(packet: u64, bytes: u64, now_ns: u64) -> Self {
        Self { packet, mib: bytes.div_ceil(1 << 20), since_ns: now_ns, has_asked: false, is_told: false }
    }

    /// A grant that is too small is asked for again, and that is the same wait.
    pub fn note_request(&mut self, now_ns: u64) {
        if !self.has_asked {
            *self = Self { since_ns: now_ns, has_asked: true, is_told: false, ..*self };
        }
    }

    /// A line, once for each cause.
    pub fn overdue(&mut self, now_ns: u64) -> Option<String> {
        if self.is_told || now_ns.saturating_sub(self.since_ns) < PATIENCE_S * 1_000_000_000 {
            return None;
        }
        self.is_told = true;
        let cause = match self.has_asked {
            true => "the runtime has not granted it; its event thread may be stopped, or in a handler",
            false => "kernels of other queues hold too much, and it starts only after they end",
        };
        let Self { packet, mib, .. } = self;
        Some(format!("packet {packet} has waited {PATIENCE_S} s for {mib} MiB of scratch memory: {cause}"))
    }

    /// The line for a queue that is stopped during the wait, if that is the runtime's answer.
    pub fn refused(self) -> Option<String> {
        let Self { packet, mib, .. } = self;
        self.has_asked.then(|| {
            format!("packet {packet} needs {mib} MiB of scratch memory, and the runtime stopped the queue")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: u64 = 1_000_000_000;

    #[test]
    fn a_long_wait_is_told_once_for_each_cause() {
        let mut wait = Wait::new(7, 3 << 20, SECOND);
        assert_eq!((wait.overdue(30 * SECOND), wait.refused()), (None, None));
        let line = wait.overdue(31 * SECOND).unwrap();
        assert!(line.starts_with("packet 7 has waited 30 s for 3 MiB") && line.contains("other queues"));
        assert_eq!(wait.overdue(99 * SECOND), None);

        [100, 120].into_iter().for_each(|second| wait.note_request(second * SECOND));
        assert_eq!(wait.overdue(129 * SECOND), None);
        assert!(wait.overdue(130 * SECOND).unwrap().contains("the runtime has not granted it"));
        assert_eq!(wait.overdue(999 * SECOND), None);
    }
}
