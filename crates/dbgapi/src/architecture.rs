//! The one architecture, and its instructions.

use wavetap_abi::dbgapi::*;
use wavetap_debug::{Flow, Register, gfx90a};

use crate::client::Symbolizer;
use crate::ffi::{Answer, In, Out, required};
use crate::library::call;
use crate::registers::register_id;
use crate::status::{INVALID, OrStatus, Result, Status};

pub const GFX90A: u64 = 1;

pub fn check_architecture(id: u64) -> Result {
    if id == GFX90A { Ok(()) } else { Err(AMD_DBGAPI_STATUS_ERROR_INVALID_ARCHITECTURE_ID) }
}

/// The id of what an architecture has a fixed list of is its place in that list, from 1.
pub fn by_id<T: Copy>(all: &[T], id: u64, invalid: Status) -> Result<T> {
    all.get((id as usize).wrapping_sub(1)).copied().ok_or(invalid)
}

pub fn id_where<T>(all: &[T], wanted: impl Fn(&T) -> bool) -> Option<u64> {
    all.iter().position(wanted).map(|index| index as u64 + 1)
}

pub extern "C" fn get_architecture(machine: u32, id: Option<Out<u64>>) -> Status {
    call(|_| {
        let id = required(id)?;
        (machine == gfx90a::ELF_MACHINE)
            .then(|| id.set(GFX90A))
            .ok_or(AMD_DBGAPI_STATUS_ERROR_INVALID_ELF_AMDGPU_MACHINE)
    })
}

pub extern "C" fn architecture_get_info(
    id: u64,
    query: amd_dbgapi_architecture_info_t,
    size: usize,
    value: Option<Out<u8>>,
) -> Status {
    call(|client| {
        check_architecture(id)?;
        let answer = Answer::new(client, size, value);
        match query {
            AMD_DBGAPI_ARCHITECTURE_INFO_NAME => answer.text(gfx90a::NAME),
            AMD_DBGAPI_ARCHITECTURE_INFO_ELF_AMDGPU_MACHINE => answer.give(gfx90a::ELF_MACHINE),
            AMD_DBGAPI_ARCHITECTURE_INFO_LARGEST_INSTRUCTION_SIZE => answer.give(gfx90a::LARGEST_INSTRUCTION),
            AMD_DBGAPI_ARCHITECTURE_INFO_MINIMUM_INSTRUCTION_ALIGNMENT => {
                answer.give(gfx90a::INSTRUCTION_ALIGNMENT)
            }
            AMD_DBGAPI_ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION_SIZE
            | AMD_DBGAPI_ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION_PC_ADJUST => {
                answer.give(gfx90a::BREAKPOINT.len())
            }
            AMD_DBGAPI_ARCHITECTURE_INFO_BREAKPOINT_INSTRUCTION => {
                answer.give_with(|| client.copy(&gfx90a::BREAKPOINT))
            }
            AMD_DBGAPI_ARCHITECTURE_INFO_PC_REGISTER => answer.if_known(register_id(Register::Pc)),
            _ => Err(INVALID),
        }
    })
}

/// The instruction at `address`, and the place for its size.
fn decode(
    id: u64,
    address: u64,
    size: Option<Out<u64>>,
    memory: Option<In<u8>>,
) -> Result<(gfx90a::Instruction, Out<u64>)> {
    let (size, memory) = (required(size.filter(|size| size.get() != 0))?, required(memory)?);
    check_architecture(id)?;
    if !address.is_multiple_of(gfx90a::INSTRUCTION_ALIGNMENT) {
        return Err(INVALID);
    }
    let bytes = memory.bytes(gfx90a::LARGEST_INSTRUCTION.min(size.get() as usize));
    Ok((gfx90a::decode(bytes).or_status()?, size))
}

pub extern "C" fn disassemble_instruction(
    id: u64,
    address: u64,
    size: Option<Out<u64>>,
    memory: Option<In<u8>>,
    text: Option<Out<*mut u8>>,
    symbolizer_id: usize,
    symbolizer: Option<Symbolizer>,
) -> Status {
    call(|client| {
        let (instruction, size) = decode(id, address, size, memory)?;
        if let Some(text) = text {
            let mut line = instruction.to_string();
            // LLVM names the target only of an instruction that has no other operand.
            let target = instruction.branch_target(address).filter(|_| !line.contains(','));
            if let Some(target) = target {
                let name = symbolizer
                    .map_or(Ok(None), |symbolizer| client.symbol(symbolizer, symbolizer_id, target))?;
                line = format!("{line}  # {}", name.unwrap_or_else(|| format!("{target:#x}")));
            }
            text.set(client.text(&line)?);
        }
        size.set(instruction.size.into());
        Ok(())
    })
}

pub extern "C" fn classify_instruction(
    id: u64,
    address: u64,
    size: Option<Out<u64>>,
    memory: Option<In<u8>>,
    kind: Option<Out<amd_dbgapi_instruction_kind_t>>,
    properties: Option<Out<amd_dbgapi_instruction_properties_t>>,
    information: Option<Out<*mut u64>>,
) -> Status {
    call(|client| {
        let kind = required(kind)?;
        let (instruction, size) = decode(id, address, size, memory)?;
        let (found, words) = classify(gfx90a::flow(&instruction, address)).unwrap_or_default();
        if let Some(information) = information {
            information.set(if words.is_empty() { std::ptr::null_mut() } else { client.copy(&words)? });
        }
        properties.inspect(|properties| properties.set(AMD_DBGAPI_INSTRUCTION_PROPERTY_NONE));
        kind.set(found);
        size.set(instruction.size.into());
        Ok(())
    })
}

/// `None` if it goes through registers, such as `vcc`, whose halves have no ids.
fn classify(flow: Flow) -> Option<(amd_dbgapi_instruction_kind_t, Vec<u64>)> {
    let ids =
        |first| Some(vec![register_id(Register::Scalar(first))?, register_id(Register::Scalar(first + 1))?]);
    Some(match flow {
        Flow::Sequential => (AMD_DBGAPI_INSTRUCTION_KIND_SEQUENTIAL, vec![]),
        Flow::Branch { target } => (AMD_DBGAPI_INSTRUCTION_KIND_DIRECT_BRANCH, vec![target]),
        Flow::ConditionalBranch { target } => {
            (AMD_DBGAPI_INSTRUCTION_KIND_DIRECT_BRANCH_CONDITIONAL, vec![target])
        }
        Flow::IndirectBranch { pair } => {
            (AMD_DBGAPI_INSTRUCTION_KIND_INDIRECT_BRANCH_REGISTER_PAIR, ids(pair)?)
        }
        Flow::IndirectConditionalBranch { pair } => {
            (AMD_DBGAPI_INSTRUCTION_KIND_INDIRECT_BRANCH_CONDITIONAL_REGISTER_PAIR, ids(pair)?)
        }
        Flow::Call { target, link } => {
            (AMD_DBGAPI_INSTRUCTION_KIND_DIRECT_CALL_REGISTER_PAIR, [vec![target], ids(link)?].concat())
        }
        Flow::IndirectCall { pair, link } => {
            (AMD_DBGAPI_INSTRUCTION_KIND_INDIRECT_CALL_REGISTER_PAIRS, [ids(pair)?, ids(link)?].concat())
        }
        Flow::Terminate => (AMD_DBGAPI_INSTRUCTION_KIND_TERMINATE, vec![]),
        Flow::Trap { id } => (AMD_DBGAPI_INSTRUCTION_KIND_TRAP, vec![id.into()]),
        Flow::Halt => (AMD_DBGAPI_INSTRUCTION_KIND_HALT, vec![]),
        Flow::Barrier => (AMD_DBGAPI_INSTRUCTION_KIND_BARRIER, vec![]),
        Flow::Sleep => (AMD_DBGAPI_INSTRUCTION_KIND_SLEEP, vec![]),
        Flow::Special => (AMD_DBGAPI_INSTRUCTION_KIND_SPECIAL, vec![]),
        Flow::Unknown => return None,
    })
}
