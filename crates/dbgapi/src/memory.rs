//! Address spaces and classes, and memory.

use std::ops::Range;

use wavetap_abi::dbgapi::*;
use wavetap_debug::{Address, AddressClass, AddressSpace, Scope, WaveId, gfx90a};

use crate::architecture::{by_id, check_architecture, id_where};
use crate::ffi::{Answer, In, List, Out, required};
use crate::library::{Process, call, with_process};
use crate::status::{INCOMPATIBLE, INVALID, OrStatus, Result, Status};
use crate::waves::with_wave;

const NO_LANE: u32 = u32::MAX;

fn space(id: u64) -> Result<AddressSpace> {
    by_id(&AddressSpace::ALL, id, AMD_DBGAPI_STATUS_ERROR_INVALID_ADDRESS_SPACE_ID)
}

fn class(id: u64) -> Result<AddressClass> {
    by_id(&AddressClass::ALL, id, AMD_DBGAPI_STATUS_ERROR_INVALID_ADDRESS_CLASS_ID)
}

/// Checks each part that is given.
fn address(wave: WaveId, lane: u32, space_id: u64, offset: u64) -> Result<Address> {
    let (space, wave, lane) =
        (space(space_id)?, (wave.0 != 0).then_some(wave), (lane != NO_LANE).then_some(lane));
    wave.map_or(Ok(()), |wave| with_wave(wave, |_, _| Ok(())))?;
    if lane.is_some_and(|lane| wave.is_none() || lane as usize >= gfx90a::LANES) {
        return Err(AMD_DBGAPI_STATUS_ERROR_INVALID_LANE_ID);
    }
    Ok(Address { space, offset, wave, lane })
}

pub extern "C" fn address_class_get_info(
    id: u64,
    query: amd_dbgapi_address_class_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| {
        let (class, answer) = (class(id)?, Answer::new(client, size, value));
        match query {
            AMD_DBGAPI_ADDRESS_CLASS_INFO_NAME => answer.text(class.name()),
            AMD_DBGAPI_ADDRESS_CLASS_INFO_ADDRESS_SPACE => {
                answer.if_known(id_where(&AddressSpace::ALL, |&space| space == class.space()))
            }
            AMD_DBGAPI_ADDRESS_CLASS_INFO_DWARF => answer.give(class.dwarf()),
            _ => Err(INVALID),
        }
    })
}

pub extern "C" fn address_space_get_info(
    id: u64,
    query: amd_dbgapi_address_space_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| {
        let (space, answer) = (space(id)?, Answer::new(client, size, value));
        match query {
            AMD_DBGAPI_ADDRESS_SPACE_INFO_NAME => answer.text(space.name()),
            AMD_DBGAPI_ADDRESS_SPACE_INFO_ADDRESS_SIZE => answer.give(u64::from(space.address_bits())),
            AMD_DBGAPI_ADDRESS_SPACE_INFO_NULL_ADDRESS => answer.give(space.null()),
            AMD_DBGAPI_ADDRESS_SPACE_INFO_ACCESS => answer.give(AMD_DBGAPI_ADDRESS_SPACE_ACCESS_ALL),
            AMD_DBGAPI_ADDRESS_SPACE_INFO_DWARF => answer.give(space.dwarf()),
            _ => Err(INVALID),
        }
    })
}

pub extern "C" fn architecture_address_class_list(
    architecture: u64,
    count: Option<Out<usize>>,
    ids: Option<Out<*mut u64>>,
) -> Status {
    call(|client| {
        let list = List::new(count, ids)?;
        check_architecture(architecture)?;
        list.give(client, 1..=AddressClass::ALL.len() as u64)
    })
}

pub extern "C" fn architecture_address_space_list(
    architecture: u64,
    count: Option<Out<usize>>,
    ids: Option<Out<*mut u64>>,
) -> Status {
    call(|client| {
        let list = List::new(count, ids)?;
        check_architecture(architecture)?;
        list.give(client, 1..=AddressSpace::ALL.len() as u64)
    })
}

pub extern "C" fn dwarf_address_class_to_address_class(
    architecture: u64,
    dwarf: u64,
    id: Option<Out<u64>>,
) -> Status {
    call(|_| {
        check_architecture(architecture)?;
        required(id)?.set(id_where(&AddressClass::ALL, |class| class.dwarf() == dwarf).ok_or(INCOMPATIBLE)?);
        Ok(())
    })
}

pub extern "C" fn dwarf_address_space_to_address_space(
    architecture: u64,
    dwarf: u64,
    id: Option<Out<u64>>,
) -> Status {
    call(|_| {
        check_architecture(architecture)?;
        required(id)?.set(id_where(&AddressSpace::ALL, |space| space.dwarf() == dwarf).ok_or(INCOMPATIBLE)?);
        Ok(())
    })
}

pub extern "C" fn address_dependency(
    space_id: u64,
    offset: u64,
    dependency: Option<Out<amd_dbgapi_segment_address_dependency_t>>,
) -> Status {
    call(|_| {
        let scope = space(space_id)?.scope(offset);
        required(dependency)?.set(match scope {
            Scope::Lane => AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_LANE,
            Scope::Wave => AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_WAVE,
            Scope::Workgroup => AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_WORKGROUP,
            Scope::Process => AMD_DBGAPI_SEGMENT_ADDRESS_DEPENDENCE_PROCESS,
        });
        Ok(())
    })
}

pub extern "C" fn convert_address_space(
    wave: WaveId,
    lane: u32,
    from: u64,
    offset: u64,
    to: u64,
    converted: Option<Out<u64>>,
    adjacent: Option<Out<u64>>,
) -> Status {
    call(|_| {
        let (converted, adjacent, to) = (required(converted)?, required(adjacent)?, space(to)?);
        let from = address(wave, lane, from, offset)?;
        let (offset, count) = match from.wave {
            None if (from.space.scope(offset), to) == (Scope::Process, AddressSpace::Global) => {
                (offset, offset.wrapping_neg())
            }
            _ => with_wave(wave, |process, _| process.convert_address(from, to).or_status())?,
        };
        converted.set(offset);
        adjacent.set(count);
        Ok(())
    })
}

pub extern "C" fn address_is_in_address_class(
    wave: WaveId,
    lane: u32,
    space_id: u64,
    offset: u64,
    class_id: u64,
    state: Option<Out<u32>>,
) -> Status {
    call(|_| {
        let (class, state) = (class(class_id)?, required(state)?);
        let Address { space, wave, lane, .. } = address(wave, lane, space_id, offset)?;
        if space != AddressSpace::Global && wave.is_none() {
            return Err(AMD_DBGAPI_STATUS_ERROR_INVALID_WAVE_ID);
        }
        if space.scope(offset) == Scope::Lane && lane.is_none() {
            return Err(AMD_DBGAPI_STATUS_ERROR_INVALID_LANE_ID);
        }
        state.set(class.contains(space, offset).into());
        Ok(())
    })
}

/// `copy` moves up to so many bytes at a place in the client's buffer, and returns how many it did.
/// It gets them in pieces, since a client may ask for far more than there is.
fn transfer<T: Copy>(
    process_id: u64,
    address: Result<Address>,
    size: Option<Out<usize>>,
    value: Option<T>,
    copy: impl Fn(&mut Process, Address, T, Range<usize>) -> wavetap_debug::Result<usize>,
) -> Result {
    const PIECE: usize = 1 << 20;
    with_process(process_id, |process| {
        let (size, value, address) = (required(size)?, required(value)?, address?);
        if address.wave.is_some_and(|wave| process.wave(wave).is_err()) {
            return Err(INCOMPATIBLE);
        }
        let (wanted, mut done) = (size.get(), 0);
        let result = loop {
            let at = Address { offset: address.offset.wrapping_add(done as u64), ..address };
            let piece = PIECE.min(wanted - done);
            match copy(process, at, value, done..done + piece).or_status() {
                Ok(count) if count == piece && done + count < wanted => done += count,
                Ok(count) => break Ok(done + count),
                Err(AMD_DBGAPI_STATUS_ERROR_MEMORY_ACCESS) if done > 0 => break Ok(done),
                failure => break failure,
            }
        };
        if let Ok(_) | Err(AMD_DBGAPI_STATUS_ERROR_MEMORY_ACCESS) = result {
            size.set(result.unwrap_or(0));
        }
        result.map(drop)
    })
}

pub extern "C" fn read_memory(
    process_id: u64,
    wave: WaveId,
    lane: u32,
    space_id: u64,
    offset: u64,
    size: Option<Out<usize>>,
    value: Option<Out<u8>>,
) -> Status {
    let read = |process: &mut Process, address: Address, value: Out<u8>, part: Range<usize>| {
        let mut bytes = vec![0; part.len()];
        process
            .read_memory(address, &mut bytes)
            .inspect(|&count| value.fill_from(part.start, &bytes[..count]))
    };
    call(|_| transfer(process_id, address(wave, lane, space_id, offset), size, value, read))
}

pub extern "C" fn write_memory(
    process_id: u64,
    wave: WaveId,
    lane: u32,
    space_id: u64,
    offset: u64,
    size: Option<Out<usize>>,
    value: Option<In<u8>>,
) -> Status {
    let write = |process: &mut Process, address: Address, value: In<u8>, part: Range<usize>| {
        process.write_memory(address, &value.bytes(part.end)[part])
    };
    call(|_| transfer(process_id, address(wave, lane, space_id, offset), size, value, write))
}
