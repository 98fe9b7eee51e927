//! A record's bytes: its kind, the length of its numbers, the numbers in LEB128, and maybe a text.
//!
//! The time is a difference from the chunk's last record, and the id from the last of the same
//! kind, so every chunk can be read alone, and so can a kind that the reader doesn't know. An end's
//! tick is a difference from the chunk's last.

use crate::record::{FIELD_COUNTS, MAX_FIELDS, Record, tick_field};

const HAS_TEXT: u8 = 0x80;
/// The most text in one record.
pub(crate) const MAX_TEXT: usize = 4096;
/// The most bytes in a record, apart from its text.
pub(crate) const MAX_HEAD: usize = 2 + 10 * (2 + MAX_FIELDS) + 2;

/// What the next record's differences start from.
#[derive(Clone)]
pub(crate) struct Deltas {
    pub time: u64,
    tick: u64,
    ids: [u64; 128],
}

impl Default for Deltas {
    fn default() -> Self {
        Self { time: 0, tick: 0, ids: [0; 128] }
    }
}

#[inline]
fn difference(last: &mut u64, next: u64) -> u64 {
    let step = next.wrapping_sub(std::mem::replace(last, next)) as i64;
    ((step << 1) ^ (step >> 63)) as u64
}

#[inline]
fn advance(last: &mut u64, coded: u64) -> u64 {
    *last = last.wrapping_add((coded >> 1) ^ (coded & 1).wrapping_neg());
    *last
}

/// Room for a head. A byte can index all of it, so writing needs no bounds check.
pub(crate) type Head = [u8; 256];
const _: () = assert!(MAX_HEAD <= size_of::<Head>());

/// Returns where the next number goes.
#[inline(always)]
fn put(out: &mut Head, mut at: usize, mut number: u64) -> usize {
    while number >= 0x80 {
        out[at % size_of::<Head>()] = number as u8 | 0x80;
        at += 1;
        number >>= 7;
    }
    out[at % size_of::<Head>()] = number as u8;
    at + 1
}

/// Most numbers fit one byte, and those go four at a time.
#[inline(always)]
fn put_all(out: &mut Head, mut at: usize, numbers: &[u64]) -> usize {
    let (fours, rest) = numbers.as_chunks::<4>();
    for four in fours {
        if four.iter().fold(0, |any, number| any | number) < 0x80 {
            out[at.min(size_of::<Head>() - 4)..][..4].copy_from_slice(&four.map(|number| number as u8));
            at += 4;
        } else {
            at = four.iter().fold(at, |at, &number| put(out, at, number));
        }
    }
    rest.iter().fold(at, |at, &number| put(out, at, number))
}

impl Deltas {
    /// Writes all of a record but its text, and gives the length.
    #[inline(always)]
    pub fn encode(
        &mut self,
        out: &mut Head,
        kind: u8,
        time: u64,
        id: u64,
        fields: &[u64],
        text: usize,
    ) -> usize {
        let at = put(out, 2, difference(&mut self.time, time));
        let at = put(out, at, difference(&mut self.ids[usize::from(kind & !HAS_TEXT)], id));
        let mut with_tick = [0; MAX_FIELDS];
        let fields = match tick_field(kind).filter(|&place| place < fields.len()) {
            None => fields,
            Some(place) => {
                with_tick[..fields.len()].copy_from_slice(fields);
                with_tick[place] = difference(&mut self.tick, fields[place]);
                &with_tick[..fields.len()]
            }
        };
        // Zeros at the end are left off. Each has taken one byte.
        let zeros = fields.iter().rev().take_while(|&&field| field == 0).count();
        let end = (put_all(out, at, fields) - zeros) % size_of::<Head>();
        out[1] = end as u8 - 2;
        if text == 0 {
            out[0] = kind;
            return end;
        }
        out[0] = kind | HAS_TEXT;
        out[end..end + 2].copy_from_slice(&(text as u16).to_le_bytes());
        end + 2
    }

    /// Reads the first record of `bytes` into `raw`. Gives its text and its length, or `None` if it isn't whole.
    #[inline]
    pub fn decode<'a>(&mut self, bytes: &'a [u8], raw: &mut Raw) -> Option<(&'a [u8], usize)> {
        let (&[kind, length], rest) = bytes.split_first_chunk()?;
        let (mut numbers, rest) = rest.split_at_checked(length.into())?;
        raw.kind = kind & !HAS_TEXT;
        raw.time = advance(&mut self.time, take(&mut numbers)?);
        raw.id = advance(&mut self.ids[usize::from(raw.kind)], take(&mut numbers)?);
        raw.fields = [0; MAX_FIELDS];
        for field in raw.fields.iter_mut().take(FIELD_COUNTS[usize::from(raw.kind)].into()) {
            if numbers.is_empty() {
                break;
            }
            *field = take(&mut numbers)?;
        }
        if let Some(place) = tick_field(raw.kind) {
            raw.fields[place] = advance(&mut self.tick, raw.fields[place]);
        }
        raw.has_more = !numbers.is_empty();
        let head = 2 + usize::from(length);
        if kind & HAS_TEXT == 0 {
            return Some((&[], head));
        }
        let (length, rest) = rest.split_first_chunk()?;
        let text = rest.get(..u16::from_le_bytes(*length).into())?;
        Some((text, head + 2 + text.len()))
    }
}

#[inline]
fn take(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// A record of any kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Raw {
    pub kind: u8,
    pub time: u64,
    pub id: u64,
    pub fields: [u64; MAX_FIELDS],
    /// It had fields that a later wavetap added.
    pub has_more: bool,
}

impl Raw {
    pub fn new<R: Record>(time: u64, id: u64, record: R) -> Self {
        let (own, mut fields) = (record.fields(), [0; MAX_FIELDS]);
        fields[..own.as_ref().len()].copy_from_slice(own.as_ref());
        Self { kind: R::KIND, time, id, fields, has_more: false }
    }

    #[inline]
    pub fn get<R: Record>(&self) -> R {
        R::from_fields(&self.fields)
    }
}
