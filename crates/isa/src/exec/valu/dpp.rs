//! Data-parallel primitives: the first source comes from another lane.

use crate::exec::{LANES, Row};
use crate::{Dpp, DppControl};

use super::simd::lanes_where;

#[derive(Clone)]
pub(super) struct Shuffle {
    /// The lane that each lane reads.
    from: [u8; LANES],
    /// The lanes that have one to read.
    in_range: u64,
    /// The lanes in enabled rows and banks.
    enabled: u64,
    bound_ctrl: bool,
}

impl Shuffle {
    pub fn new(dpp: Dpp) -> Shuffle {
        let from: [_; LANES] = std::array::from_fn(|lane| source_lane(dpp.control, lane as u8));
        Shuffle {
            from: from.map(|lane| lane.unwrap_or(0)),
            in_range: lanes_where(|lane| from[lane].is_some()),
            enabled: lanes_where(|lane| {
                dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0
            }),
            bound_ctrl: dpp.bound_ctrl,
        }
    }

    /// The lanes whose source is in range and active.
    #[inline(always)]
    fn readable(&self, exec: u64) -> u64 {
        if exec == u64::MAX {
            return self.in_range;
        }
        self.in_range & lanes_where(|lane| exec >> (self.from[lane] % 64) & 1 != 0)
    }

    /// The lanes that get a result.
    #[inline(always)]
    pub fn written(&self, exec: u64) -> u64 {
        exec & self.enabled & if self.bound_ctrl { u64::MAX } else { self.readable(exec) }
    }

    #[inline(always)]
    pub fn apply(&self, row: &Row, exec: u64) -> Row {
        let mut moved = Row::ZERO;
        moved.merge(&Row::from_fn(|lane| row.0[usize::from(self.from[lane]) % LANES]), self.readable(exec));
        moved
    }
}

fn source_lane(control: DppControl, lane: u8) -> Option<u8> {
    let (row, column) = (lane & !15, lane & 15);
    match control {
        DppControl::QuadPerm(order) => Some(lane & !3 | order >> (lane % 4 * 2) & 3),
        DppControl::RowShl(count) => (column + count < 16).then(|| lane + count),
        DppControl::RowShr(count) => (column >= count).then(|| lane - count),
        DppControl::RowRor(count) => Some(row | column.wrapping_sub(count) & 15),
        DppControl::WaveShl1 => (lane < 63).then(|| lane + 1),
        DppControl::WaveRol1 => Some((lane + 1) % 64),
        DppControl::WaveShr1 => lane.checked_sub(1),
        DppControl::WaveRor1 => Some((lane + 63) % 64),
        DppControl::RowMirror => Some(lane ^ 15),
        DppControl::RowHalfMirror => Some(lane ^ 7),
        DppControl::RowBcast15 => row.checked_sub(1),
        DppControl::RowBcast31 => (lane >= 32).then_some(31),
        DppControl::RowNewBcast(chosen) => Some(row | chosen),
    }
}
