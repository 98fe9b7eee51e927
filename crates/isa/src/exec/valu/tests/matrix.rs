//! Every MFMA against a plain triple loop. The places of elements are worked out from the matrix to
//! the registers, as AMD documents them; the interpreter goes the other way.

use fastrand::Rng;
use half::{bf16, f16};

use crate::exec::Vreg;
use crate::exec::testing::{Rig, assemble_each};

/// The side, the inner dimension, the number of blocks, and the type of A and B.
#[rustfmt::skip]
const SHAPES: [(usize, usize, usize, &str); 27] = [
    (32, 1, 2, "f32"), (16, 1, 4, "f32"), (4, 1, 16, "f32"), (32, 2, 1, "f32"), (16, 4, 1, "f32"),
    (32, 4, 2, "f16"), (16, 4, 4, "f16"), (4, 4, 16, "f16"), (32, 8, 1, "f16"), (16, 16, 1, "f16"),
    (32, 4, 2, "i8"), (16, 4, 4, "i8"), (4, 4, 16, "i8"), (32, 8, 1, "i8"), (16, 16, 1, "i8"),
    (32, 2, 2, "bf16"), (16, 2, 4, "bf16"), (4, 2, 16, "bf16"), (32, 4, 1, "bf16"), (16, 8, 1, "bf16"),
    (32, 4, 2, "bf16_1k"), (16, 4, 4, "bf16_1k"), (4, 4, 16, "bf16_1k"), (32, 8, 1, "bf16_1k"), (16, 16, 1, "bf16_1k"),
    (16, 4, 1, "f64"), (4, 4, 4, "f64"),
];

/// The bits of `value`, and how many there are.
fn encode(kind: &str, value: i32) -> (u64, usize) {
    match kind {
        "i8" => ((value as u8).into(), 8),
        "i32" => ((value as u32).into(), 32),
        "f16" => (f16::from_f32(value as f32).to_bits().into(), 16),
        "f32" => ((value as f32).to_bits().into(), 32),
        "f64" => (f64::from(value).to_bits(), 64),
        _ => (bf16::from_f32(value as f32).to_bits().into(), 16),
    }
}

/// Writes element `index` of a lane's registers from `first` on.
fn put(rig: &mut Rig, first: Vreg, lane: usize, index: usize, (bits, width): (u64, usize)) {
    for dword in 0..width.div_ceil(32) {
        rig.wave.row_mut(first.plus(index * width / 32 + dword)).0[lane] |=
            ((bits >> (32 * dword)) as u32) << (index * width % 32);
    }
}

#[derive(Clone, Copy)]
struct Case {
    shape: (usize, usize, usize, &'static str),
    cbsz: usize,
    abid: usize,
    blgp: usize,
}

impl Case {
    fn sum_kind(self) -> &'static str {
        match self.shape.3 {
            "i8" => "i32",
            "f64" => "f64",
            _ => "f32",
        }
    }

    fn text(self) -> String {
        let Case { shape: (side, depth, blocks, kind), cbsz, abid, blgp } = self;
        let last = |elements: usize, kind| elements * encode(kind, 0).1 / 32 / 64 - 1;
        let (factor, sum) = (last(blocks * side * depth, kind), last(blocks * side * side, self.sum_kind()));
        let operands = format!("a[0:{sum}], v[0:{factor}], v[2:{}], a[0:{sum}]", 2 + factor);
        format!(
            "v_mfma_{}_{side}x{side}x{depth}{kind} {operands} cbsz:{cbsz} abid:{abid} blgp:{blgp}",
            self.sum_kind()
        )
    }

    fn check(self, code: &[u8], rng: &mut Rng) {
        let (side, depth, blocks, kind) = self.shape;
        let (mut rig, mut expected) = (Rig::new(), Rig::new());
        let per_lane = depth * side * blocks / 64;
        let [a, b] = [0, 2].map(|register| {
            let values = [(); 64].map(|()| [(); 4].map(|()| rng.i32(-100..100)));
            for (lane, index) in (0..64).flat_map(|lane| (0..per_lane).map(move |index| (lane, index))) {
                put(&mut rig, Vreg::v(register), lane, index, encode(kind, values[lane][index]));
            }
            values
        });
        let lane_of = |block: usize, i: usize, k: usize| (k / per_lane * blocks + block) * side + i;
        let lane_of_b = |lane: usize| match self.blgp {
            0 => lane,
            1 | 2 => lane % 32 + 32 * (self.blgp - 1),
            3 => (lane + 16) % 64,
            _ => lane % 16 + 16 * (self.blgp - 4),
        };
        let height = if kind == "f64" { 1 } else { 4 };
        let (across, sharing) = (64 / side, 64usize.div_ceil(side * side / height));
        for element in 0..blocks * side * side {
            let (block, i, j) = (element / side / side, element / side % side, element % side);
            let block_of_a = (block >> self.cbsz << self.cbsz) + self.abid;
            let term = |k: usize| {
                a[lane_of(block_of_a, i, k)][k % per_lane] * b[lane_of_b(lane_of(block, j, k))][k % per_lane]
            };
            let index = block * (side * side / 64) + i / (height * across) * height + i % height;
            let lane = (block % sharing + i / height % across * sharing) * side + j;
            let c = rng.i32(-1000..1000);
            put(&mut rig, Vreg::a(0), lane, index, encode(self.sum_kind(), c));
            put(
                &mut expected,
                Vreg::a(0),
                lane,
                index,
                encode(self.sum_kind(), c + (0..depth).map(term).sum::<i32>()),
            );
        }
        rig.wave.set_exec(1);
        rig.run_code(code);
        for register in (0..33).map(Vreg::a) {
            assert_eq!(rig.wave.row(register), expected.wave.row(register), "{}, {register:?}", self.text());
        }
    }
}

#[test]
fn every_shape_multiplies_with_and_without_broadcasts() {
    let mut rng = Rng::with_seed(5);
    let mut cases = Vec::new();
    for (number, shape) in SHAPES.into_iter().enumerate() {
        cases.push(Case { shape, cbsz: 0, abid: 0, blgp: 0 });
        if shape.3 != "f64" {
            let cbsz = rng.usize(usize::from(shape.2 > 1)..=shape.2.ilog2() as usize);
            cases.push(Case { shape, cbsz, abid: rng.usize(..1 << cbsz), blgp: 1 + number % 7 });
        }
    }
    for (case, code) in cases.iter().zip(assemble_each(cases.iter().map(|case| case.text()))) {
        case.check(&code, &mut rng);
    }
}

#[test]
fn the_addend_may_be_a_constant_or_overlap_the_result() {
    let mut rig = Rig::new();
    (0..4).for_each(|index| rig.set(index, |_| index.into()));
    rig.set(8, |_| 0x0101_0101);
    rig.run("v_mfma_i32_4x4x4i8 v[2:5], v8, v8, v[0:3]\nv_mfma_i32_4x4x4i8 v[8:11], v8, v8, 7");
    for index in 0..4 {
        rig.expect(2 + index, |_| 4 + u32::from(index));
        rig.expect(8 + index, |_| 11);
    }
}
