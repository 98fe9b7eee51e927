//! The four scalar registers that describe a buffer.

use crate::exec::Wave;

#[derive(Clone, Copy)]
pub(in crate::exec) struct Resource([u32; 4]);

impl Resource {
    #[inline(always)]
    pub(in crate::exec) fn read(wave: &Wave, first: u8) -> Resource {
        let word = |index| wave.scalar(first.wrapping_add(index));
        Resource([word(0), word(1), word(2), word(3)])
    }

    pub(in crate::exec) fn base(self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1] & 0xffff) << 32
    }

    pub(in crate::exec) fn stride(self) -> u32 {
        self.0[1] >> 16 & 0x3fff
    }

    /// Whether the dwords of [`Resource::index_stride`] neighbouring records alternate.
    pub(super) fn is_swizzled(self) -> bool {
        self.0[1] >> 31 != 0
    }

    pub(in crate::exec) fn records(self) -> u32 {
        self.0[2]
    }

    /// What each register of a formatted load gets: 0, 1, or from 4 up a component.
    pub(super) fn selects(self) -> [u8; 4] {
        [0, 3, 6, 9].map(|shift| (self.0[3] >> shift & 7) as u8)
    }

    pub(super) fn number_format(self) -> u8 {
        (self.0[3] >> 12 & 7) as u8
    }

    pub(super) fn data_format(self) -> u8 {
        (self.0[3] >> 15 & 15) as u8
    }

    pub(super) fn index_stride(self) -> u32 {
        8 << (self.0[3] >> 21 & 3)
    }

    /// Whether a lane's number is added to its index, as for scratch.
    pub(super) fn adds_lane(self) -> bool {
        self.0[3] >> 23 & 1 != 0
    }
}
