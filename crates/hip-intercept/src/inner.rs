//! The dispatch tables of a HIP that never offers them.
//!
//! From HIP 6 on, each export calls a function that gives the table, and jumps through its slot. That
//! function has no symbol, so it is read out of two exports' code, which must agree.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use wavetap_abi::calls::Api;

use crate::Hip;

/// Exports with few arguments, whose code is therefore short.
const WITNESSES: [&CStr; 4] =
    [c"hipGetLastError", c"hipDeviceSynchronize", c"__hipRegisterFatBinary", c"__hipUnregisterFatBinary"];

const CODE_BYTES: usize = 40;

/// The table of `api`: its size in bytes, then the slots. `None` unless HIP is plainly built that way.
pub(crate) fn table(hip: &Hip, api: &Api) -> Option<NonNull<c_void>> {
    let witnesses = api.calls.iter().enumerate().filter(|(_, call)| WITNESSES.contains(&call.name));
    let found = witnesses.map(|(slot, call)| {
        let start = hip.symbol(call.name)?.as_ptr().expose_provenance();
        let offset = size_of::<usize>() * (1 + slot);
        // SAFETY: both ends are in the segment of HIP's code, which is readable and never unloaded.
        let code = (hip.holds(start) && hip.holds(start + CODE_BYTES))
            .then(|| unsafe { ptr::with_exposed_provenance::<[u8; CODE_BYTES]>(start).read() })?;
        Some((start.wrapping_add_signed(getter(&code, offset)?), offset))
    });
    let [(getter, first), (same, second)] = found.collect::<Option<Vec<_>>>()?[..] else { return None };
    if getter != same || !hip.holds(getter) {
        return None;
    }
    // SAFETY: two exports call this with no regard for their arguments, and use the result as the table.
    // So it is the address of a static that has the two slots.
    unsafe {
        let table =
            std::mem::transmute::<usize, unsafe extern "C" fn() -> Option<NonNull<c_void>>>(getter)()?;
        let word = |offset| table.byte_add(offset).cast::<AtomicUsize>().as_ref().load(Relaxed);
        let size = word(0);
        (size > first.max(second) && size < 1 << 16 && size.is_multiple_of(size_of::<usize>()))
            .then_some(table)
    }
}

/// The function that is in a slot of that table now.
pub(crate) fn function(hip: &Hip, api: &Api, slot: usize) -> Option<usize> {
    // SAFETY: the table starts with its size, and HIP is never unloaded.
    let slots = unsafe { wavetap_calls::leading_size_slots(table(hip, api)?) };
    Some(slots.get(slot)?.load(Relaxed)).filter(|&function| function != 0)
}

/// Where the `call` goes, from the start of `code`, that is soon followed by `mov rax, [rax + offset]`.
fn getter(code: &[u8], offset: usize) -> Option<isize> {
    const CALL: u8 = 0xe8;
    /// An argument or two may be put back in between.
    const MOST_BETWEEN: usize = 8;
    let load = match i8::try_from(offset) {
        Ok(short) => vec![0x48, 0x8b, 0x40, short as u8],
        Err(_) => [&[0x48, 0x8b, 0x80][..], &u32::try_from(offset).ok()?.to_le_bytes()].concat(),
    };
    let load_at = code.windows(load.len()).position(|window| window == load)?;
    let after_call =
        (load_at.saturating_sub(MOST_BETWEEN).max(5)..=load_at).find(|&end| code[end - 5] == CALL)?;
    let distance = i32::from_le_bytes(*code[after_call - 4..].first_chunk()?);
    Some(after_call as isize + distance as isize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_call_whose_result_is_read_at_the_slot_counts() {
        // sub rsp, 8; call -0x100; mov rax, [rax + 0x370]; add rsp, 8; jmp rax
        let long = [
            0x48, 0x83, 0xec, 8, 0xe8, 0, 0xff, 0xff, 0xff, 0x48, 0x8b, 0x80, 0x70, 3, 0, 0, 0x48, 0x83,
            0xc4, 8, 0xff, 0xe0,
        ];
        assert_eq!([0x370, 0x378, 0x70].map(|offset| getter(&long, offset)), [Some(9 - 0x100), None, None]);
        // push rbx; call +0x20; mov rdi, rbx; pop rbx; mov rax, [rax + 0x48]; jmp rax
        let short = [0x53, 0xe8, 0x20, 0, 0, 0, 0x48, 0x89, 0xdf, 0x5b, 0x48, 0x8b, 0x40, 0x48, 0xff, 0xe0];
        assert_eq!(getter(&short, 0x48), Some(6 + 0x20));
        assert_eq!(getter(&short[6..], 0x48), None);
    }
}
