//! Loads and stores of all lanes at once, which is how nearly all of them go.

use std::sync::atomic::{Ordering::SeqCst, fence};

use super::{Addressing, Half, Pattern, Shape, lane};
use crate::exec::{
    LANES, Region, Row, Vreg, Wave,
    bus::Bus,
    step::{Flow, Step},
};

/// Finds the pattern of an access, the region of its first lane, and how far each lane reaches.
#[inline(always)]
fn plan<'a>(
    addressing: &impl Addressing,
    shape: Shape,
    wave: &Wave,
    bus: &mut Bus<'a>,
    offsets: &mut Row,
) -> Option<(Pattern, Region<'a>, u32)> {
    let pattern = addressing.pattern(wave, shape.size, offsets)?;
    let region = match pattern.in_lds {
        true => bus.lds,
        false if bus.is_watching() => return None,
        false => bus.region(pattern.base.wrapping_add(offsets.0[0].into()))?,
    };
    let farthest = pattern.dwords[..shape.dwords()].iter().fold(0, |farthest, at| farthest.max(*at));
    Some((pattern, region, farthest + shape.size.min(4)))
}

/// A `coherent` load is an atomic one, which may not pass the wave's earlier stores.
pub(super) fn load(addressing: impl Addressing, shape: Shape, destination: Vreg, coherent: bool) -> Step {
    Step::wide(
        #[inline(always)]
        move |wave, bus| {
            if coherent {
                fence(SeqCst);
            }
            if wave.exec() == 0 || gather(&addressing, shape, destination, wave, bus).is_some() {
                return Flow::Next;
            }
            let result = lane::load(&addressing, shape, destination, wave, bus);
            bus.finish(wave, result)
        },
    )
}

#[inline(always)]
fn gather(
    addressing: &impl Addressing,
    shape: Shape,
    destination: Vreg,
    wave: &mut Wave,
    bus: &mut Bus<'_>,
) -> Option<()> {
    let mut offsets = Row::ZERO;
    let (pattern, region, reach) = plan(addressing, shape, wave, bus, &mut offsets)?;
    let span = region.span(pattern.base, &offsets, reach, false)?;
    if shape.size < 4 {
        let row = if shape.size == 1 {
            let mut bytes = [0u8; LANES];
            span.gather(0, &mut bytes);
            Row::from_fn(|lane| bytes[lane].into())
        } else {
            let mut shorts = [0u16; LANES];
            span.gather(0, &mut shorts);
            Row::from_fn(|lane| shorts[lane].into())
        };
        write_narrow(wave, shape, destination, &row);
        return Some(());
    }
    // A value of 64 bits must come in one piece if another worker may be writing it.
    let paired = pattern.paired && !(pattern.in_lds && span.repeats());
    let mut index = 0;
    while index < shape.dwords() {
        let register = destination.plus(index);
        if paired && index + 1 < shape.dwords() {
            let mut pairs = [0u64; LANES];
            span.gather(pattern.dwords[index], &mut pairs);
            wave.write(register, &Row::from_fn(|lane| pairs[lane] as u32));
            wave.write(register.plus(1), &Row::from_fn(|lane| (pairs[lane] >> 32) as u32));
            index += 2;
        } else if wave.exec() == u64::MAX {
            span.gather(pattern.dwords[index], &mut wave.row_mut(register).0);
            index += 1;
        } else {
            let mut row = Row::ZERO;
            span.gather(pattern.dwords[index], &mut row.0);
            wave.write(register, &row);
            index += 1;
        }
    }
    Some(())
}

/// Extends loaded bytes or shorts, and puts them in their part of a register. The rest of it becomes
/// zero, as on a chip with ECC: rocBLAS joins two such loads with `v_or_b32`.
#[inline(always)]
pub(super) fn write_narrow(wave: &mut Wave, shape: Shape, destination: Vreg, loaded: &Row) {
    let spare = if shape.signed { 32 - 8 * shape.size } else { 0 };
    let (shift, part) = match shape.half {
        Half::Neither => (0, u32::MAX),
        Half::Low => (0, 0xffff),
        Half::High => (16, 0xffff_0000),
    };
    let row = Row::from_fn(|lane| {
        let value = ((loaded.0[lane] << spare) as i32 >> spare) as u32;
        value << shift & part
    });
    wave.write(destination, &row);
}

/// `data` has the register of each dword.
pub(super) fn store(addressing: impl Addressing, shape: Shape, data: [Vreg; 4]) -> Step {
    Step::wide(
        #[inline(always)]
        move |wave, bus| {
            if wave.exec() == 0 || scatter(&addressing, shape, &data, wave, bus).is_some() {
                return Flow::Next;
            }
            let result = lane::store(&addressing, shape, &data, wave, bus);
            bus.finish(wave, result)
        },
    )
}

#[inline(always)]
fn scatter(
    addressing: &impl Addressing,
    shape: Shape,
    data: &[Vreg; 4],
    wave: &Wave,
    bus: &mut Bus<'_>,
) -> Option<()> {
    let mut offsets = Row::ZERO;
    let (pattern, region, reach) = plan(addressing, shape, wave, bus, &mut offsets)?;
    let (span, exec) = (region.span(pattern.base, &offsets, reach, true)?, wave.exec());
    if shape.size < 4 {
        let (row, shift) = (wave.row(data[0]), if shape.half == Half::High { 16 } else { 0 });
        if shape.size == 1 {
            span.scatter(0, &each_lane(|lane| (row.0[lane] >> shift) as u8), exec);
        } else {
            span.scatter(0, &each_lane(|lane| (row.0[lane] >> shift) as u16), exec);
        }
        return Some(());
    }
    let mut index = 0;
    while index < shape.dwords() {
        let low = wave.row(data[index]);
        if pattern.paired && index + 1 < shape.dwords() {
            let high = wave.row(data[index + 1]);
            let pairs = each_lane(|lane| u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32);
            span.scatter(pattern.dwords[index], &pairs, exec);
            index += 2;
        } else {
            span.scatter(pattern.dwords[index], &low.0, exec);
            index += 1;
        }
    }
    Some(())
}

/// As [`Row::from_fn`], for lanes of another width.
#[inline(always)]
fn each_lane<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [T::default(); LANES];
    for (lane, place) in values.iter_mut().enumerate() {
        *place = value(lane);
    }
    values
}
