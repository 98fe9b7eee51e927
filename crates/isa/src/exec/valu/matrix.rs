//! MFMA: `D = A × B + C` for one or more blocks of square matrices that are spread over the lanes.
//!
//! With side `N`, lane `(group × blocks + block) × N + i` holds a few neighbouring elements of row `i`
//! of A, and of column `i` of B; the groups follow each other along the inner dimension. Each run of
//! `N` lanes of C and D is one row of one block. All lanes take part, whatever EXEC says, and
//! sums round to nearest, whatever MODE says.

use super::{
    format::Format,
    integer::element,
    value::{Float, Half, Value},
};
use crate::exec::source::vector_register;
use crate::exec::{LANES, Row, Vreg, Wave, step::Step};
use crate::{Instruction, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Element {
    Byte,
    Half,
    Brain,
    Single,
    Double,
}

struct Product {
    element: Element,
    /// Elements of A, and of B, in each lane.
    per_lane: usize,
    blocks: usize,
    factors: [Vreg; 2],
    addend: Addend,
    target: Vreg,
    /// D's size in values for each lane.
    values: usize,
    /// The order that reads each register of C before it is overwritten.
    backwards: bool,
    /// Blocks whose numbers differ only in these bits all use the A of the one with `shared_block` there.
    shared_bits: usize,
    shared_block: usize,
    /// The quarter of the wave from which each quarter takes B.
    quarters: [usize; 4],
}

enum Addend {
    Registers(Vreg),
    Constant(u64),
}

pub(super) fn prepare(instruction: &Instruction) -> Option<Step> {
    // As in `v_mfma_f32_32x32x4bf16_1k`.
    let mut sizes = instruction.op.mnemonic().split('_').nth(3)?.split('x');
    let (side, rest): (usize, _) = (sizes.next()?.parse().ok()?, sizes.nth(1)?);
    let (depth, name) = rest.split_at(rest.find(char::is_alphabetic)?);
    let (element, bits) = match name {
        "i8" => (Element::Byte, 8),
        "f16" => (Element::Half, 16),
        "bf16" => (Element::Brain, 16),
        "f32" => (Element::Single, 32),
        "f64" => (Element::Double, 64),
        _ => return None,
    };
    let depth: usize = depth.parse().ok()?;
    let per_lane = usize::from(instruction.src[0].dwords) * 32 / bits;
    let blocks = LANES * per_lane / (side * depth);
    let (shared_bits, shared_block) = ((1 << instruction.cbsz) - 1, usize::from(instruction.abid));
    let is_double = element == Element::Double;
    if shared_bits >= blocks
        || shared_block > shared_bits
        || is_double && instruction.cbsz | instruction.blgp != 0
    {
        return None;
    }
    let quarters = [[0, 1, 2, 3], [0, 1, 0, 1], [2, 3, 2, 3], [1, 2, 3, 0], [0; 4], [1; 4], [2; 4], [3; 4]];
    let number = |place| match place {
        Place::Vector(number) | Place::Accumulator(number) => number,
        _ => 0,
    };
    let product = Product {
        element,
        per_lane,
        blocks,
        factors: [vector_register(&instruction.src[0])?, vector_register(&instruction.src[1])?],
        addend: match instruction.src[2].place {
            Place::Constant(bits) => Addend::Constant(bits),
            _ => Addend::Registers(vector_register(&instruction.src[2])?),
        },
        target: vector_register(&instruction.vdst)?,
        values: blocks * side * side / LANES,
        backwards: number(instruction.vdst.place) > number(instruction.src[2].place),
        shared_bits,
        shared_block,
        quarters: *quarters.get(usize::from(instruction.blgp))?,
    };
    Some(match (element, side) {
        (Element::Double, 4) => product.into_step::<f64, 4>(),
        (Element::Double, _) => product.into_step::<f64, 16>(),
        (Element::Byte, 4) => product.into_step::<i32, 4>(),
        (Element::Byte, 16) => product.into_step::<i32, 16>(),
        (Element::Byte, _) => product.into_step::<i32, 32>(),
        (_, 4) => product.into_step::<f32, 4>(),
        (_, 16) => product.into_step::<f32, 16>(),
        _ => product.into_step::<f32, 32>(),
    })
}

/// The type of C and D, to which A and B are converted.
trait Sum: Value {
    fn plus_product(self, a: Self, b: Self) -> Self;
}

impl Sum for i32 {
    #[inline(always)]
    fn plus_product(self, a: i32, b: i32) -> i32 {
        self.wrapping_add(a.wrapping_mul(b))
    }
}

impl<F: Float> Sum for F {
    #[inline(always)]
    fn plus_product(self, a: F, b: F) -> F {
        a.fused(b, self)
    }
}

impl Product {
    fn into_step<T: Sum, const N: usize>(self) -> Step {
        Step::lanes(
            #[inline(always)]
            move |wave| self.run::<T, N>(wave),
        )
    }

    #[inline(always)]
    fn run<T: Sum, const N: usize>(&self, wave: &mut Wave) {
        let (dwords, zero) = (T::SHAPE.dwords(), T::of_bits(0));
        let flushes = match self.element {
            Element::Half | Element::Brain => true,
            Element::Single => wave.mode & Format::Single.denormal_results_bit() == 0,
            Element::Byte | Element::Double => false,
        };
        let mut factors = [[[zero; LANES]; 4]; 2];
        for (elements, register) in factors.iter_mut().zip(self.factors) {
            for (index, elements) in elements.iter_mut().enumerate().take(self.per_lane) {
                *elements = self.unpack(wave, register, index, flushes);
            }
        }
        if self.quarters != [0, 1, 2, 3] {
            for elements in &mut factors[1] {
                let before = *elements;
                for (quarter, from) in elements.as_chunks_mut::<16>().0.iter_mut().zip(self.quarters) {
                    *quarter = before.as_chunks().0[from % 4];
                }
            }
        }
        // Registers come in groups that hold neighbouring rows, and small blocks share registers.
        let (group, runs) = (if dwords == 2 { 1 } else { 4 }, LANES / N);
        let sharing = (runs * group).div_ceil(N);
        let per_block = N * sharing / runs;
        for turn in 0..self.values {
            let value = if self.backwards { self.values - 1 - turn } else { turn };
            let mut sums: [T; LANES] = match self.addend {
                Addend::Registers(first) => read(wave, first.plus(value * dwords), flushes),
                Addend::Constant(bits) => [T::of_bits(bits); LANES],
            };
            for (run, sums) in sums.as_chunks_mut::<N>().0.iter_mut().enumerate() {
                let (block, within) = (value / per_block * sharing + run % sharing, value % per_block);
                let row = (within / group * (runs / sharing) + run / sharing) * group + within % group;
                *sums = self.row_sums(&factors, block, row, *sums);
            }
            for dword in 0..dwords {
                *wave.row_mut(self.target.plus(value * dwords + dword)) = Row::from_fn(
                    #[inline(always)]
                    |lane| (settled::<T>(sums[lane].bits(), flushes) >> (32 * dword)) as u32,
                );
            }
        }
    }

    #[inline(always)]
    fn row_sums<T: Sum, const N: usize>(
        &self,
        [a, b]: &[[[T; LANES]; 4]; 2],
        block: usize,
        row: usize,
        mut sums: [T; N],
    ) -> [T; N] {
        let block_of_a = block & !self.shared_bits | self.shared_block;
        for first in (0..LANES / N).step_by(self.blocks) {
            for (a, b) in a.iter().zip(b).take(self.per_lane) {
                let (a, b) = (
                    a[((first + block_of_a) * N + row) % LANES],
                    &b.as_chunks::<N>().0[(first + block) % (LANES / N)],
                );
                for (sum, b) in sums.iter_mut().zip(b) {
                    *sum = sum.plus_product(a, *b);
                }
            }
        }
        sums
    }

    /// Element `index` of each lane.
    #[inline(always)]
    fn unpack<T: Sum>(&self, wave: &Wave, first: Vreg, index: usize, flushes: bool) -> [T; LANES] {
        let half = |lane: usize| wave.row(first.plus(index / 2)).0[lane] >> (index % 2 * 16) & 0xffff;
        let row = match self.element {
            Element::Single | Element::Double => return read(wave, first, flushes),
            Element::Byte => {
                Row::from_fn(|lane| element::<8, true>(wave.row(first).0[lane], index as u32) as u32)
            }
            Element::Brain => Row::from_fn(|lane| Format::Single.flush((half(lane) << 16).into()) as u32),
            Element::Half => Row::from_fn(
                #[inline(always)]
                |lane| Half::of_bits(half(lane).into()).flushed().single().to_bits(),
            ),
        };
        let mut elements = [T::of_bits(0); LANES];
        for (element, bits) in elements.iter_mut().zip(row.0) {
            *element = T::of_bits(bits.into());
        }
        elements
    }
}

#[inline(always)]
fn read<T: Sum>(wave: &Wave, first: Vreg, flushes: bool) -> [T; LANES] {
    let (low, high) = (wave.row(first), wave.row(first.plus(1)));
    let mut values = [T::of_bits(0); LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = T::of_bits(settled::<T>(u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32, flushes));
    }
    values
}

/// Flushes a denormal if asked, and makes every NaN the same one, which the host would not.
#[inline(always)]
fn settled<T: Sum>(bits: u64, flushes: bool) -> u64 {
    match T::SHAPE.format {
        Some(format) if format.is_nan(bits) => format.invalid(),
        Some(format) if flushes => format.flush(bits),
        _ => bits,
    }
}
