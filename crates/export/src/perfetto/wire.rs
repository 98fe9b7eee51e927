//! Protobuf, encoded in one pass and without allocation. A derived encoder sizes a nested message once
//! for each level above it, and a trace is tens of millions of small, deep messages.

const VARINT: u32 = 0;
const FIXED64: u32 = 1;
const LENGTH: u32 = 2;

/// Appends the fields of one message.
pub struct Message<'a>(pub &'a mut Vec<u8>);

impl Message<'_> {
    #[inline(always)]
    pub fn number(&mut self, field: u32, value: u64) -> &mut Self {
        if field < 16 && value < 0x80 {
            self.0.extend_from_slice(&[(field << 3 | VARINT) as u8, value as u8]);
            return self;
        }
        self.key(field, VARINT);
        varint(self.0, value);
        self
    }

    /// A nested message of two numbers, in one store where that is possible.
    #[inline(always)]
    pub fn pair(&mut self, field: u32, small: (u32, u8), large: (u32, u64)) -> &mut Self {
        let Some((digits, length)) =
            spread(large.1).filter(|_| field | small.0 | large.0 < 16 && small.1 < 0x80)
        else {
            return self.message(field, |it| _ = it.number(small.0, small.1.into()).number(large.0, large.1));
        };
        let key = |field: u32, kind: u32| (field << 3 | kind) as u8;
        let head = [
            key(field, LENGTH),
            3 + length as u8,
            key(small.0, VARINT),
            small.1,
            key(large.0, VARINT),
            0,
            0,
            0,
        ];
        let all = u128::from(u64::from_le_bytes(head)) | u128::from(digits) << 40;
        append(self.0, all.to_le_bytes(), 5 + length);
        self
    }

    #[inline(always)]
    pub fn fixed(&mut self, field: u32, value: u64) -> &mut Self {
        self.key(field, FIXED64);
        self.0.extend_from_slice(&value.to_le_bytes());
        self
    }

    pub fn text(&mut self, field: u32, value: &str) -> &mut Self {
        self.key(field, LENGTH);
        varint(self.0, value.len() as u64);
        self.0.extend_from_slice(value.as_bytes());
        self
    }

    #[inline(always)]
    pub fn message(&mut self, field: u32, fill: impl FnOnce(&mut Message<'_>)) -> &mut Self {
        self.key(field, LENGTH);
        let at = self.0.len();
        self.0.push(0);
        fill(self);
        match self.0.len() - at - 1 {
            short @ ..0x80 => self.0[at] = short as u8,
            long => self.widen_length(at, long),
        }
        self
    }

    #[cold]
    fn widen_length(&mut self, at: usize, length: usize) {
        let mut encoded = Vec::new();
        varint(&mut encoded, length as u64);
        self.0.splice(at..=at, encoded);
    }

    #[inline(always)]
    fn key(&mut self, field: u32, kind: u32) {
        varint(self.0, (field << 3 | kind).into());
    }
}

/// A copy of fixed size is a single store, so it is cheaper to take back what is too much.
#[inline(always)]
fn append<const N: usize>(out: &mut Vec<u8>, bytes: [u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(&bytes);
    out.truncate(end);
}

/// A varint of up to 8 bytes, and its length.
#[inline(always)]
fn spread(value: u64) -> Option<(u64, usize)> {
    if value >> 56 != 0 {
        return None;
    }
    let halves = (value & 0x0fff_ffff) | (value & 0x00ff_ffff_f000_0000) << 4;
    let quarters = (halves & 0x0000_3fff_0000_3fff) | (halves & 0x0fff_c000_0fff_c000) << 2;
    let digits = (quarters & 0x007f_007f_007f_007f) | (quarters & 0x3f80_3f80_3f80_3f80) << 1;
    let last = (digits | 1).ilog2() / 8;
    Some((digits | 0x8080_8080_8080_8080 & ((1 << (8 * last)) - 1), last as usize + 1))
}

#[inline(always)]
fn varint(out: &mut Vec<u8>, value: u64) {
    match spread(value) {
        _ if value < 0x80 => out.push(value as u8),
        Some((digits, length)) => append(out, digits.to_le_bytes(), length),
        None => long_varint(out, value),
    }
}

#[cold]
fn long_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_of_any_width_is_encoded_as_it_would_be_byte_by_byte() {
        for value in (0..64).flat_map(|bit| [1 << bit, (1 << bit) - 1, 0xd6e8_feb8_6659_fd93 >> bit]) {
            let mut digits = Vec::new();
            long_varint(&mut digits, value);
            let mut found = Vec::new();
            Message(&mut found).number(8, value).pair(4, (1, 9), (3, value));
            let pair = [0x22, 3 + digits.len() as u8, 0x08, 9, 0x18];
            assert_eq!(found, [&[0x40], &digits[..], &pair, &digits].concat(), "{value:#x}");
        }
    }
}
