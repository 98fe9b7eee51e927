//! Atomic operations, applied for each active lane in turn.

use super::{
    Addressing, Location,
    lane::{beyond_lds, transfer},
};
use crate::exec::{
    Access, FaultKind, LANES, LDS_APERTURE, Row, Vreg, Wave,
    atomic::Atomic,
    bus::{Bus, Violation},
    step::Step,
    wave::lanes,
};

/// `operands` are the first registers of the operation's two values.
pub(super) fn step(
    addressing: impl Addressing,
    atomic: Atomic,
    operands: [Vreg; 2],
    destination: Option<Vreg>,
) -> Step {
    Step::accessing(move |wave, bus| {
        let old = update(&addressing, atomic, operands, destination.is_some(), wave, bus)?;
        write_old(wave, atomic, destination, &old);
        Ok(())
    })
}

pub(super) fn write_old(wave: &mut Wave, atomic: Atomic, destination: Option<Vreg>, old: &[u64; LANES]) {
    let Some(destination) = destination else { return };
    for index in 0..atomic.size() / 4 {
        wave.write(destination.plus(index), &Row::from_fn(|lane| (old[lane] >> (32 * index)) as u32));
    }
}

/// Returns what each lane found, if `returns`. Neighbours with one address share one update of memory.
pub(super) fn update(
    addressing: &impl Addressing,
    atomic: Atomic,
    operands: [Vreg; 2],
    returns: bool,
    wave: &Wave,
    bus: &mut Bus<'_>,
) -> Result<[u64; LANES], Violation> {
    let [a, b] = operands.map(|register| (wave.row(register), wave.row(register.plus(1))));
    let value =
        |(low, high): (&Row, &Row), lane: usize| u64::from(low.0[lane]) | u64::from(high.0[lane]) << 32;
    let apply = |old: u64, lane: usize| atomic.apply(old, value(a, lane), value(b, lane), wave.mode);
    let (size, mut found, mut waiting) = (atomic.size(), [0; LANES], wave.exec());
    while let Some(first) = lanes(waiting).next() {
        let location = addressing.locate(wave, first, 0);
        let neighbours =
            lanes(waiting).skip(1).take_while(|lane| addressing.locate(wave, *lane, 0) == location);
        let run = neighbours.fold(1 << first, |run, lane| run | 1 << lane);
        waiting &= !run;
        let change = |old| lanes(run).fold(old, apply);
        let last = if size == 4 { location.plus(7) } else { addressing.locate(wave, first, 7) };
        let old = match (location, last) {
            (Location::Nowhere, _) | (_, Location::Nowhere) => Ok(None),
            (Location::Lds(offset) | Location::FlatLds(offset), _) => {
                in_lds(bus, location, offset, size, change)
            }
            (Location::Memory(address), _) if last == location.plus(7) => {
                bus.update(address, size, change).map(Some)
            }
            (Location::Memory(_), _) => in_scratch(addressing, wave, bus, first, &change).map(Some),
        };
        if let Some(mut old) = old.map_err(|violation| violation.by(first))?.filter(|_| returns) {
            for lane in lanes(run) {
                (found[lane], old) = (old, apply(old, lane));
            }
        }
    }
    Ok(found)
}

/// A workgroup's waves take turns, so this needn't be atomic. `None` if the value is out of range.
#[inline(always)]
fn in_lds(
    bus: &Bus<'_>,
    location: Location,
    offset: u32,
    size: usize,
    change: impl Fn(u64) -> u64,
) -> Result<Option<u64>, Violation> {
    let (address, mut bytes) = (u64::from(offset), [0; 8]);
    // Each size has its own calls, so that they become single moves.
    let read =
        if size == 4 { bus.lds.read(address, &mut bytes[..4]) } else { bus.lds.read(address, &mut bytes) };
    if read.is_none() {
        return beyond_lds(Access::Atomic, location).map(|()| None);
    }
    if offset as usize & (size - 1) != 0 {
        return Err(Violation::at(FaultKind::Misaligned, LDS_APERTURE + address));
    }
    let [a, b, c, d, ..] = bytes;
    let old = if size == 4 { u32::from_le_bytes([a, b, c, d]).into() } else { u64::from_le_bytes(bytes) };
    let new = change(old).to_le_bytes();
    let written = if size == 4 { bus.lds.write(address, &new[..4]) } else { bus.lds.write(address, &new) };
    Ok(written.map(|()| old))
}

/// Eight bytes in two places, which only this lane sees.
fn in_scratch(
    addressing: &dyn Addressing,
    wave: &Wave,
    bus: &mut Bus<'_>,
    lane: usize,
    change: &dyn Fn(u64) -> u64,
) -> Result<u64, Violation> {
    let mut bytes = [0; 8];
    transfer(Access::Read, addressing, wave, bus, lane, &mut bytes)?;
    let old = u64::from_le_bytes(bytes);
    transfer(Access::Write, addressing, wave, bus, lane, &mut change(old).to_le_bytes())?;
    Ok(old)
}
