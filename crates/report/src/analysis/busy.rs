//! The time that intervals cover, counting overlaps once. They must come in the order of their starts.

#[derive(Clone, Copy, Debug, Default)]
pub struct Busy {
    pub total_ns: u64,
    /// The latest end so far.
    pub until_ns: u64,
}

impl Busy {
    pub fn add(&mut self, start_ns: u64, end_ns: u64) {
        self.total_ns += end_ns.saturating_sub(start_ns.max(self.until_ns));
        self.until_ns = self.until_ns.max(end_ns);
    }

    /// The time covered before `now_ns`, which no interval so far may have started after.
    pub fn before(self, now_ns: u64) -> u64 {
        self.total_ns.saturating_sub(self.until_ns.saturating_sub(now_ns))
    }
}
