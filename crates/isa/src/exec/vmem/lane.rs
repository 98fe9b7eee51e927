//! Accesses that go lane by lane: whatever is split, out of range, watched or faulty.
//!
//! A load changes no register until every lane has its value, so that it can run again after a fault.

use super::{Addressing, Half, Location, Shape, transfer::write_narrow};
use crate::exec::{
    Access, FaultKind, LDS_APERTURE, Row, Vreg, Wave,
    bus::{Bus, Violation},
    step::Step,
    wave::lanes,
};

impl Location {
    pub(super) fn plus(self, bytes: u32) -> Location {
        match self {
            Location::Memory(address) => Location::Memory(address.wrapping_add(bytes.into())),
            Location::Lds(offset) => Location::Lds(offset.wrapping_add(bytes)),
            Location::FlatLds(offset) => Location::FlatLds(offset.wrapping_add(bytes)),
            Location::Nowhere => Location::Nowhere,
        }
    }
}

/// Reads or writes one lane's bytes, in the largest pieces that are in one place.
pub(super) fn transfer(
    access: Access,
    addressing: &dyn Addressing,
    wave: &Wave,
    bus: &mut Bus<'_>,
    lane: usize,
    bytes: &mut [u8],
) -> Result<(), Violation> {
    let mut done = 0;
    while done < bytes.len() {
        let location = addressing.locate(wave, lane, done as u32);
        let left = bytes.len() - done;
        // LDS is checked for range dword by dword.
        let longest = if matches!(location, Location::Memory(_)) { left } else { left.min(4) };
        let is_whole = |size: &usize| {
            addressing.locate(wave, lane, (done + size - 1) as u32) == location.plus(*size as u32 - 1)
        };
        let size = [longest, left.min(4)].into_iter().find(is_whole).unwrap_or(1);
        piece(access, location, bus, &mut bytes[done..done + size])
            .map_err(|violation| violation.by(lane))?;
        done += size;
    }
    Ok(())
}

/// Leaves `bytes` as they are if a read is out of range.
fn piece(access: Access, location: Location, bus: &mut Bus<'_>, bytes: &mut [u8]) -> Result<(), Violation> {
    let reading = access == Access::Read;
    match location {
        Location::Memory(address) if reading => bus.read(access, address, bytes),
        Location::Memory(address) => bus.write(address, bytes),
        Location::Lds(offset) | Location::FlatLds(offset) => {
            let done = if reading {
                bus.lds.read(offset.into(), bytes)
            } else {
                bus.lds.write(offset.into(), bytes)
            };
            done.map_or_else(|| beyond_lds(access, location), Ok)
        }
        Location::Nowhere => Ok(()),
    }
}

pub(super) fn beyond_lds(access: Access, location: Location) -> Result<(), Violation> {
    match location {
        Location::FlatLds(offset) => {
            Err(Violation::at(FaultKind::Aperture(access), LDS_APERTURE + u64::from(offset)))
        }
        _ => Ok(()),
    }
}

fn read_rows(
    addressing: &dyn Addressing,
    size: u32,
    wave: &Wave,
    bus: &mut Bus<'_>,
) -> Result<[Row; 4], Violation> {
    let mut rows = [Row::ZERO; 4];
    for lane in lanes(wave.exec()) {
        let mut words = [[0; 4]; 4];
        transfer(Access::Read, addressing, wave, bus, lane, &mut words.as_flattened_mut()[..size as usize])?;
        for (row, word) in rows.iter_mut().zip(words) {
            row.0[lane] = u32::from_le_bytes(word);
        }
    }
    Ok(rows)
}

#[inline(never)]
pub(super) fn load(
    addressing: &dyn Addressing,
    shape: Shape,
    destination: Vreg,
    wave: &mut Wave,
    bus: &mut Bus<'_>,
) -> Result<(), Violation> {
    let rows = read_rows(addressing, shape.size, wave, bus)?;
    for (index, row) in rows[..shape.dwords()].iter().enumerate() {
        write_narrow(wave, shape, destination.plus(index), row);
    }
    Ok(())
}

#[inline(never)]
pub(super) fn store(
    addressing: &dyn Addressing,
    shape: Shape,
    data: &[Vreg; 4],
    wave: &Wave,
    bus: &mut Bus<'_>,
) -> Result<(), Violation> {
    let shift = if shape.half == Half::High { 16 } else { 0 };
    lanes(wave.exec()).try_for_each(|lane| {
        let mut words = data.map(|register| (wave.row(register).0[lane] >> shift).to_le_bytes());
        transfer(
            Access::Write,
            addressing,
            wave,
            bus,
            lane,
            &mut words.as_flattened_mut()[..shape.size as usize],
        )
    })
}

/// A lane's dword in LDS, for the instructions that have no register to say where.
pub(super) fn own_dword(wave: &Wave, offset: i32, lane: usize) -> u32 {
    (wave.m0() & 0xffff).wrapping_add_signed(offset).wrapping_add(4 * lane as u32)
}

/// Writes what would have been each lane's register to its dword in LDS.
pub(super) fn write_own_dwords(wave: &Wave, bus: &Bus<'_>, offset: i32, row: &Row) {
    for lane in lanes(wave.exec()) {
        bus.lds.write(own_dword(wave, offset, lane).into(), &row.0[lane].to_le_bytes());
    }
}

pub(super) fn load_to_lds(addressing: impl Addressing, shape: Shape, offset: i32) -> Step {
    let spare = if shape.signed { 32 - 8 * shape.size } else { 0 };
    Step::accessing(move |wave, bus| {
        let [row, ..] = read_rows(&addressing, shape.size, wave, bus)?;
        write_own_dwords(
            wave,
            bus,
            offset,
            &Row(row.0.map(|value| ((value << spare) as i32 >> spare) as u32)),
        );
        Ok(())
    })
}
