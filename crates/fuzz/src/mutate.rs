//! Damage that keeps to an input's structure: whole lines, words, numbers, fields and rows.

use std::ops::Range;

use fastrand::Rng;

const LONGEST: usize = 64 << 10;
const MARKS: [&str; 32] = [
    "\n", "\r", "\t", " ", "\0", ",", ":", ": ", ";", "=", "-", "- ", "+", ".", "\"", "'", "\\", "#", "%",
    "&a ", "*a", "[", "]", "{", "}", "(", ")", "é", "\u{feff}", "e999", "0x", "/",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// Little-endian fields that are aligned, and may hold offsets.
    Binary,
    /// Rows of this many 64-bit words.
    Rows(usize),
}

/// `donor` is another input, to take parts from.
pub fn mutate(shape: Shape, input: &mut Vec<u8>, donor: &[u8], random: &mut Rng) {
    for _ in 0..1 << random.u8(..3) {
        match (shape, random.u8(..16)) {
            _ if input.is_empty() || donor.is_empty() => input.extend(donor),
            (Shape::Text, 0) | (Shape::Binary, 0..4) => *pick(input, random) ^= 1 << random.u8(..8),
            (Shape::Text | Shape::Binary, 4) if random.u8(..4) == 0 => {
                input.truncate(random.usize(..input.len()))
            }
            (Shape::Text, 1..4) => _ = replace_digits(input, random),
            (Shape::Text, 4..7) => {
                let at = word(input, random).end;
                input.splice(at..at, MARKS[random.usize(..MARKS.len())].bytes());
            }
            (Shape::Text, 7..10) => rearrange(input, donor, random, line),
            (Shape::Text, 10..13) => rearrange(input, donor, random, word),
            (Shape::Text, _) => rearrange(input, donor, random, stretch),
            (Shape::Binary, _) => replace_field(input, donor, 1 << random.u8(..4), random),
            (Shape::Rows(words), 0..4) => rearrange(input, donor, random, |bytes, random| {
                let start = random.usize(..bytes.len()) / (8 * words) * (8 * words);
                start..bytes.len().min(start + 8 * words * random.usize(1..4))
            }),
            (Shape::Rows(_), _) => replace_field(input, donor, 8, random),
        }
    }
    input.truncate(LONGEST);
}

fn pick<'a>(bytes: &'a mut [u8], random: &mut Rng) -> &'a mut u8 {
    let at = random.usize(..bytes.len());
    &mut bytes[at]
}

/// At the edge of some integer type of up to `bits`, or near `old`.
fn number(old: u64, bits: u32, random: &mut Rng) -> u64 {
    let near = |number: u64, random: &mut Rng| number.wrapping_add_signed(random.i64(-2..=2));
    match random.u8(..8) {
        0 => 0,
        1 => u64::MAX,
        2 => near(1 << (bits - 1), random),
        3 => near(1 << random.u32(..bits), random),
        4 => random.u64(..) >> random.u32(..64),
        5 => old.wrapping_add_signed(random.i64(..) >> random.u32(32..64)),
        6 => old.rotate_left(random.u32(1..24)),
        _ => near(old, random),
    }
}

/// Most fields that are zero are padding, so it looks a few times for one that is not.
fn replace_field(input: &mut [u8], donor: &[u8], size: usize, random: &mut Rng) {
    let field = |bytes: &[u8], random: &mut Rng| {
        let tries = (0..4).map(|_| {
            let start = random.usize(..bytes.len()) / size * size;
            let (place, mut value) = (start..bytes.len().min(start + size), [0; 8]);
            value[..place.len()].copy_from_slice(&bytes[place.clone()]);
            (place, u64::from_le_bytes(value))
        });
        tries.max_by_key(|field| field.1 != 0).unwrap()
    };
    let (place, old) = field(input, random);
    let new = if random.u8(..6) == 0 { field(donor, random).1 } else { number(old, 8 * size as u32, random) };
    input[place.clone()].copy_from_slice(&new.to_le_bytes()[..place.len()]);
}

fn replace_digits(input: &mut Vec<u8>, random: &mut Rng) -> Option<()> {
    let digits: Vec<_> = (0..input.len()).filter(|&at| input[at].is_ascii_digit()).collect();
    let place = around(input, *random.choice(&digits)?, |byte| byte.is_ascii_digit());
    let new = number(str::from_utf8(&input[place.clone()]).ok()?.parse().unwrap_or(0), 64, random);
    let new = if input[..place.start].ends_with(b"0x") { format!("{new:x}") } else { new.to_string() };
    input.splice(place, new.into_bytes());
    Some(())
}

/// The run of bytes at `at` that belong together.
fn around(bytes: &[u8], at: usize, belongs: impl Fn(u8) -> bool) -> Range<usize> {
    let start = bytes[..at].iter().rposition(|&byte| !belongs(byte)).map_or(0, |before| before + 1);
    start..bytes[at..].iter().position(|&byte| !belongs(byte)).map_or(bytes.len(), |length| at + length)
}

fn line(bytes: &[u8], random: &mut Rng) -> Range<usize> {
    let line = around(bytes, random.usize(..bytes.len()), |byte| byte != b'\n');
    line.start..bytes.len().min(line.end + 1)
}

fn word(bytes: &[u8], random: &mut Rng) -> Range<usize> {
    around(bytes, random.usize(..bytes.len()), |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn stretch(bytes: &[u8], random: &mut Rng) -> Range<usize> {
    let start = random.usize(..bytes.len());
    start..bytes.len().min(start + random.usize(1..8))
}

/// Removes a part, repeats it, or puts one of the donor's before it or in its place.
fn rearrange(
    input: &mut Vec<u8>,
    donor: &[u8],
    random: &mut Rng,
    part: impl Fn(&[u8], &mut Rng) -> Range<usize>,
) {
    let (own, other) = (part(input, random), &donor[part(donor, random)]);
    let new = match random.u8(..4) {
        0 => Vec::new(),
        1 => {
            let times = 2 << random.u8(..8).min(random.u8(..8));
            input[own.clone()].repeat(times.min(1 + LONGEST / own.len().max(1)))
        }
        2 => [other, &input[own.clone()]].concat(),
        _ => other.to_vec(),
    };
    input.splice(own, new);
}
