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
        self.key(field, VARINT);
        varint(self.0, value);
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

#[inline(always)]
fn varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}
