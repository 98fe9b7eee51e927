//! Registers and their classes.

use once_cell::sync::Lazy;
use wavetap_abi::dbgapi::*;
use wavetap_debug::{Register, RegisterClass, WaveId};

use crate::architecture::{GFX90A, by_id, check_architecture, id_where};
use crate::ffi::{Answer, In, List, Out, required};
use crate::library::{Process, call};
use crate::status::{INCOMPATIBLE, INVALID, OrStatus, Result, Status};
use crate::waves::with_wave;

static REGISTERS: Lazy<Vec<Register>> = Lazy::new(|| Register::all().collect());

pub fn register_id(register: Register) -> Option<u64> {
    id_where(&REGISTERS, |&other| other == register)
}

fn register(id: u64) -> Result<Register> {
    by_id(&REGISTERS, id, AMD_DBGAPI_STATUS_ERROR_INVALID_REGISTER_ID)
}

fn class(id: u64) -> Result<RegisterClass> {
    by_id(&RegisterClass::ALL, id, AMD_DBGAPI_STATUS_ERROR_INVALID_REGISTER_CLASS_ID)
}

pub extern "C" fn architecture_register_class_get_info(
    id: u64,
    query: amd_dbgapi_register_class_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| match (class(id)?, query) {
        (_, AMD_DBGAPI_REGISTER_CLASS_INFO_ARCHITECTURE) => Answer::new(client, size, value).id(GFX90A),
        (class, AMD_DBGAPI_REGISTER_CLASS_INFO_NAME) => Answer::new(client, size, value).text(class.name()),
        _ => Err(INVALID),
    })
}

pub extern "C" fn architecture_register_class_list(
    architecture: u64,
    count: Option<Out<usize>>,
    ids: Option<Out<*mut u64>>,
) -> Status {
    call(|client| {
        check_architecture(architecture)?;
        List::new(count, ids)?.give(client, 1..=RegisterClass::ALL.len() as u64)
    })
}

pub extern "C" fn architecture_register_list(
    architecture: u64,
    count: Option<Out<usize>>,
    ids: Option<Out<*mut u64>>,
) -> Status {
    call(|client| {
        check_architecture(architecture)?;
        List::new(count, ids)?.give(client, 1..=REGISTERS.len() as u64)
    })
}

pub extern "C" fn register_get_info(
    id: u64,
    query: amd_dbgapi_register_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| {
        let (register, answer) = (register(id)?, Answer::new(client, size, Some(required(value)?)));
        let properties = [
            (register.read_only_bits() != 0, AMD_DBGAPI_REGISTER_PROPERTY_READONLY_BITS),
            (register.is_volatile(), AMD_DBGAPI_REGISTER_PROPERTY_VOLATILE),
            (register.changes_others(), AMD_DBGAPI_REGISTER_PROPERTY_INVALIDATE_VOLATILE),
        ];
        match query {
            AMD_DBGAPI_REGISTER_INFO_ARCHITECTURE => answer.id(GFX90A),
            AMD_DBGAPI_REGISTER_INFO_NAME => answer.text(&register.to_string()),
            AMD_DBGAPI_REGISTER_INFO_SIZE => answer.give(register.size()),
            AMD_DBGAPI_REGISTER_INFO_TYPE => answer.text(&register.type_name()),
            AMD_DBGAPI_REGISTER_INFO_DWARF => answer.if_known(register.dwarf()),
            AMD_DBGAPI_REGISTER_INFO_PROPERTIES => {
                answer.give(properties.iter().filter(|row| row.0).map(|row| row.1.0).sum::<u32>())
            }
            _ => Err(INVALID),
        }
    })
}

pub extern "C" fn dwarf_register_to_register(architecture: u64, dwarf: u64, id: Option<Out<u64>>) -> Status {
    call(|_| {
        check_architecture(architecture)?;
        required(id)?
            .set(id_where(&REGISTERS, |register| register.dwarf() == Some(dwarf)).ok_or(INCOMPATIBLE)?);
        Ok(())
    })
}

pub extern "C" fn register_is_in_register_class(class_id: u64, id: u64, state: Option<Out<u32>>) -> Status {
    call(|_| {
        let is_member = class(class_id)?.contains(register(id)?);
        required(state).map(|state| state.set(is_member.into()))
    })
}

pub extern "C" fn wave_register_exists(wave: WaveId, id: u64, exists: Option<Out<u32>>) -> Status {
    call(|_| {
        let has = with_wave(wave, |process, _| Ok(process.wave(wave).or_status()?.has(register(id)?)))?;
        required(exists).map(|exists| exists.set(has.into()))
    })
}

pub extern "C" fn wave_register_list(
    wave: WaveId,
    count: Option<Out<usize>>,
    ids: Option<Out<*mut u64>>,
) -> Status {
    call(|client| {
        with_wave(wave, |process, _| {
            let wave = process.wave(wave).or_status()?;
            let present = (1..).zip(REGISTERS.iter()).filter(|(_, register)| wave.has(**register));
            List::new(count, ids)?.give(client, present.map(|(id, _)| id))
        })
    })
}

fn with_register(wave: WaveId, id: u64, body: impl FnOnce(&mut Process, Register) -> Result) -> Result {
    with_wave(wave, |process, _| {
        let register = register(id)?;
        process.stop_reasons(wave).or_status()?;
        body(process, register)
    })
}

/// The client's buffer, once it is known to be no larger than the register.
fn buffer<T>(value: Option<T>, size: usize, register: Register) -> Result<T> {
    let value = required(value.filter(|_| size != 0))?;
    if size > register.size() { Err(INCOMPATIBLE) } else { Ok(value) }
}

pub extern "C" fn read_register(
    wave: WaveId,
    id: u64,
    offset: usize,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|_| {
        with_register(wave, id, |process, register| {
            let (value, mut bytes) = (buffer(value, size, register)?, vec![0; size]);
            process
                .read_register(wave, register, offset, &mut bytes)
                .or_status()
                .map(|()| value.fill_from(0, &bytes))
        })
    })
}

pub extern "C" fn write_register(
    wave: WaveId,
    id: u64,
    offset: usize,
    size: usize,
    value: Option<In<u8>>,
) -> Status {
    call(|_| {
        with_register(wave, id, |process, register| {
            process
                .write_register(wave, register, offset, buffer(value, size, register)?.bytes(size))
                .or_status()
        })
    })
}

/// Only a hint, and a read costs one system call with or without it.
pub extern "C" fn prefetch_register(wave: WaveId, id: u64, _count: u64) -> Status {
    call(|_| {
        with_register(wave, id, |process, register| {
            let has = process.wave(wave).or_status()?.has(register);
            has.then_some(()).ok_or(AMD_DBGAPI_STATUS_ERROR_REGISTER_NOT_AVAILABLE)
        })
    })
}
