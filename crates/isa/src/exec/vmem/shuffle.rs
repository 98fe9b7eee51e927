//! The data share's moves between lanes, which touch no LDS. An inactive lane gives 0.

use crate::exec::{LANES, Row, Vreg, Wave, step::Step, wave::lanes};

#[inline(always)]
fn take(wave: &mut Wave, destination: Vreg, data: Vreg, sources: &Row) {
    let mut offered = Row::ZERO;
    offered.merge(wave.row(data), wave.exec());
    wave.write(destination, &Row::from_fn(|lane| offered.0[sources.0[lane] as usize % LANES]));
}

/// Each lane reads the lane that its address names.
pub(super) fn pull(destination: Vreg, address: Vreg, data: Vreg, offset: u32) -> Step {
    Step::lanes(
        #[inline(always)]
        move |wave| {
            let addresses = wave.row(address);
            take(wave, destination, data, &Row::from_fn(|lane| addresses.0[lane].wrapping_add(offset) / 4));
        },
    )
}

/// Each lane writes to the lane that its address names. The highest writer wins.
pub(super) fn push(destination: Vreg, address: Vreg, data: Vreg, offset: u32) -> Step {
    Step::plain(move |wave| {
        let mut row = Row::ZERO;
        for lane in lanes(wave.exec()) {
            row.0[wave.row(address).0[lane].wrapping_add(offset) as usize / 4 % LANES] =
                wave.row(data).0[lane];
        }
        wave.write(destination, &row);
    })
}

/// Each lane reads a lane of its half of the wave, by a rule that `pattern` encodes.
pub(super) fn swizzle(destination: Vreg, data: Vreg, pattern: u32) -> Step {
    let [low, middle, high] = [0, 5, 10].map(|shift| pattern >> shift & 31);
    let sources = Row::from_fn(|lane| {
        let own = lane as u32 % 32;
        let source = match pattern {
            // The order of a fast Fourier transform.
            0xe000.. => own.reverse_bits() >> 27 >> low.count_ones() | own & low,
            0xc000.. => {
                let rotated = if high & 1 == 0 { own + middle } else { own + 32 - middle };
                own & low | rotated & !low
            }
            0x8000.. => own & !3 | pattern >> (own % 4 * 2) & 3,
            _ => (own & low | middle) ^ high,
        };
        (source % 32) | lane as u32 & 32
    });
    Step::lanes(
        #[inline(always)]
        move |wave| take(wave, destination, data, &sources),
    )
}
