//! One process's totals, and their bytes: little-endian words, and names behind their lengths.

use std::ops::AddAssign;

/// What one process has traced.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub pid: u32,
    pub program: Vec<u8>,
    /// Whether the process got as far as its exit handlers. Until then the rest is a part.
    pub complete: bool,
    /// `None` until the totals are complete, and under an SDK that doesn't count its losses.
    pub losses: Option<Losses>,
    pub kernels: Vec<Kernel>,
}

/// The dispatches of one kernel symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kernel {
    /// As the code object has it. Empty if the runtime never announced the kernel.
    pub symbol: Vec<u8>,
    pub count: u64,
    /// How many of `count` have times, and so are part of `total_ns`.
    pub timed: u64,
    pub total_ns: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub unfinished_dispatches: u64,
    pub untraced_dispatches: u64,
    pub untraced_queues: u64,
    pub dropped_records: u64,
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        self.unfinished_dispatches += other.unfinished_dispatches;
        self.untraced_dispatches += other.untraced_dispatches;
        self.untraced_queues += other.untraced_queues;
        self.dropped_records += other.dropped_records;
    }
}

impl Totals {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer(Vec::new());
        out.words([self.pid.into(), self.complete.into(), self.losses.is_some().into()]);
        out.name(&self.program);
        if let Some(lost) = self.losses {
            out.words([lost.unfinished_dispatches, lost.untraced_dispatches]);
            out.words([lost.untraced_queues, lost.dropped_records]);
        }
        out.words([self.kernels.len() as u64]);
        for kernel in &self.kernels {
            out.name(&kernel.symbol);
            out.words([kernel.count, kernel.timed, kernel.total_ns]);
        }
        out.0
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        let mut input = Reader(bytes);
        let (pid, complete, has_losses) = (input.word()?, input.word()? != 0, input.word()? != 0);
        let program = input.name()?;
        let losses = if has_losses { Some(input.losses()?) } else { None };
        let kernels = (0..input.word()?).map(|_| input.kernel()).collect::<Option<_>>()?;
        input.0.is_empty().then_some(Self { pid: pid.try_into().ok()?, program, complete, losses, kernels })
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn words<const N: usize>(&mut self, words: [u64; N]) {
        self.0.extend(words.into_iter().flat_map(u64::to_le_bytes));
    }

    fn name(&mut self, name: &[u8]) {
        self.words([name.len() as u64]);
        self.0.extend(name);
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?))
    }

    fn name(&mut self) -> Option<Vec<u8>> {
        let length = usize::try_from(self.word()?).ok()?;
        Some(self.0.split_off(..length)?.to_vec())
    }

    fn losses(&mut self) -> Option<Losses> {
        Some(Losses {
            unfinished_dispatches: self.word()?,
            untraced_dispatches: self.word()?,
            untraced_queues: self.word()?,
            dropped_records: self.word()?,
        })
    }

    fn kernel(&mut self) -> Option<Kernel> {
        Some(Kernel {
            symbol: self.name()?,
            count: self.word()?,
            timed: self.word()?,
            total_ns: self.word()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Totals {
        let losses = Losses {
            unfinished_dispatches: 1,
            untraced_dispatches: 2,
            untraced_queues: 3,
            dropped_records: 4,
        };
        let kernel = Kernel { symbol: b"odd\n\xff name".to_vec(), count: 7, timed: 6, total_ns: u64::MAX };
        let kernels = vec![kernel, Kernel::default()];
        Totals { pid: 5, program: b"my app".to_vec(), complete: true, losses: Some(losses), kernels }
    }

    #[test]
    fn totals_come_back_as_they_were_written() {
        for totals in [sample(), Totals::default()] {
            assert_eq!(Totals::decode(&totals.encode()), Some(totals));
        }
    }

    #[test]
    fn totals_that_are_cut_anywhere_are_refused() {
        let bytes = sample().encode();
        assert!((0..bytes.len()).all(|length| Totals::decode(&bytes[..length]).is_none()));
    }
}
