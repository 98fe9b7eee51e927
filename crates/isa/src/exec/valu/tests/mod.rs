mod examples;
mod floats;
mod lanes;
mod matrix;

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{
    compare,
    evaluate::Evaluation,
    float,
    format::Format,
    integer,
    kernel::{Input, Kernel, ROOM, USUAL_MODE},
    value::Shape,
};
use crate::exec::{LANES, Row, mode, step::has_avx2};
use crate::{Architecture, Op, decode};

fn vector_operations() -> impl Iterator<Item = Op> {
    Op::ALL.iter().copied().filter(|op| op.mnemonic().starts_with("v_"))
}

/// Any float, often from an edge of its format.
fn edgy_float(rng: &mut Rng, format: Format) -> u64 {
    let (top, ones) = (2 * format.bias() as u64 + 1, (1 << format.fraction()) - 1);
    let exponent = match rng.u8(..8) {
        0 => rng.u64(..2),
        1 => top - rng.u64(..3),
        2..5 => top / 2 - 3 + rng.u64(..8),
        _ => rng.u64(..top),
    };
    let fraction = match rng.u8(..8) {
        0 => 0,
        1 => ones - rng.u64(..2),
        2 => rng.u64(..=ones) & !(ones >> 3),
        3 => rng.u64(..=ones) >> rng.u32(..format.fraction()),
        _ => rng.u64(..=ones),
    };
    (format.sign() * rng.u64(..2)) | exponent << format.fraction() | fraction
}

fn edgy(rng: &mut Rng, shape: Shape) -> u64 {
    match shape.format {
        // A half shares its register with something else.
        Some(Format::Half) => edgy_float(rng, Format::Half) | rng.u64(..) << 16,
        Some(format) => edgy_float(rng, format),
        None => (rng.i64(..) >> (rng.u32(..64) * rng.u32(..2))) as u64,
    }
}

#[test]
fn every_vector_operation_but_one_for_graphics_has_an_executor() {
    let mut built = BTreeMap::new();
    for opcode in 0..1024u64 {
        let short = [0x7e00_0102 | opcode << 9 & 0x1_fe00, 0x102 | opcode << 25 & 0x7e00_0000];
        let sources = [0, 0x102, 0x0002_0902, 0x0418_0902 | 0x2_0000, 0x0002_0902 | 106 << 18, 0x902, 0x802];
        let long = sources.map(|sources: u64| 0xd000_0000 | opcode << 16 | sources << 32);
        for word in short.into_iter().chain(long) {
            if let Ok(instruction) = decode(Architecture::Gfx90a, &word.to_le_bytes()) {
                *built.entry(instruction.op).or_insert(true) &= super::prepare(&instruction).is_some();
            }
        }
    }
    let missing: Vec<_> = vector_operations().filter(|op| built.get(op) != Some(&true)).collect();
    assert_eq!(missing, [Op::v_screen_partition_4se_b32]);
}

#[test]
fn rows_and_single_lanes_give_the_same_bits() {
    let mut rng = Rng::with_seed(1);
    for op in vector_operations() {
        let comparison = || Some(compare::find(op)?.kernel);
        let Some(kernel) = integer::find(op).or_else(|| float::find(op)).or_else(comparison) else {
            continue;
        };
        assert_eq!(kernel.rows.is_some(), has_avx2());
        for round in 0..24 {
            // Any mode that rounds to nearest.
            let mode = if round < 8 { USUAL_MODE } else { rng.u32(..) & USUAL_MODE & !mode::ROUND };
            let clamp = round % 4 == 3;
            let rows = kernel.sources.map(|shape| {
                let values = [(); LANES].map(|()| edgy(&mut rng, shape));
                [0, 32].map(|shift| Row::from_fn(|lane| (values[lane] >> shift) as u32))
            });
            let input = Input { rows: rows.each_ref().map(|pair| pair.each_ref()), flags: rng.u64(..) };
            let [vectorised, single] = [kernel, Kernel { rows: None, ..kernel }].map(|kernel| {
                let mut room = ROOM;
                let output = Evaluation::new(kernel, clamp, 0).run(&input, mode, u64::MAX, &mut room);
                let word = |dword: usize, lane: usize| output.rows[dword].as_ref().map(|row| row.0[lane]);
                (0..LANES)
                    .map(|lane| (word(0, lane), word(1, lane), output.flags >> lane & 1))
                    .collect::<Vec<_>>()
            });
            for lane in 0..LANES {
                let sources = [0, 1, 2].map(|source| input.bits(source, lane));
                assert_eq!(
                    vectorised[lane], single[lane],
                    "{op:?} of {sources:x?}, mode {mode:#x}, clamp {clamp}"
                );
            }
        }
    }
}
