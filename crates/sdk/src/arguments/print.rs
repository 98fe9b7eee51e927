//! A value of a described C type as text, in the forms that tools know from AMD's SDK.

use std::ffi::CStr;
use std::fmt::Display;
use std::io::Write;

use smallvec::{SmallVec, smallvec};
use wavetap_abi::calls::{Class, Type};

use super::peek;

/// A string is cut after this many bytes.
pub(super) const LONGEST_STRING: usize = 1 << 20;

/// Tools store the enumerators that start so without their prefix, as in `HostToDevice`.
const DROPPED_PREFIXES: [&str; 5] =
    ["hipMemcpy", "hipGraphNodeType", "hipMemAllocationType", "hipMemLocationType", "hipMemHandleType"];

/// Appends the text of an argument, following at most `depth` pointers, and says how many it followed.
/// A pointer that leads nowhere is printed as an address.
pub(super) fn argument(out: &mut Vec<u8>, ty: &Type, bytes: &[u8], depth: i32) -> i32 {
    if let Class::Pointer(pointee) = ty.class
        && depth > 0
    {
        let mut target: SmallVec<[u8; 64]> = smallvec![0; pointee.size];
        if peek::read(unsigned(bytes) as usize, &mut target) {
            return 1 + argument(out, pointee, &target, depth - 1);
        }
    }
    value(out, ty, bytes);
    0
}

fn value(out: &mut Vec<u8>, ty: &Type, bytes: &[u8]) {
    match ty.class {
        Class::Void => {}
        Class::Bool => show(out, unsigned(bytes) != 0),
        Class::Signed => show(out, signed(bytes)),
        Class::Unsigned => show(out, unsigned(bytes)),
        Class::Float if ty.size == 4 => show(out, f32::from_bits(unsigned(bytes) as u32)),
        Class::Float => show(out, f64::from_bits(unsigned(bytes))),
        Class::Enum(names) => enumerator(out, names, bytes),
        Class::String if peek::string(unsigned(bytes) as usize, LONGEST_STRING, out) => {}
        Class::String | Class::Address | Class::Pointer(_) => address(out, ty, unsigned(bytes)),
        // The last member comes first, as in `{z=1, y=1, x=64}`.
        Class::Struct(fields) => list(out, *b"{}", fields.iter().rev(), |out, field| {
            out.extend_from_slice(field.name.to_bytes());
            out.push(b'=');
            value(out, field.ty, &bytes[field.offset..][..field.ty.size]);
        }),
        Class::Array(element) if element.size == 1 => {
            show(out, "0x");
            bytes.iter().for_each(|byte| show(out, format_args!("{byte:02x}")));
        }
        Class::Array(element) => {
            list(out, *b"[]", bytes.chunks(element.size), |out, item| value(out, element, item));
        }
    }
}

fn enumerator(out: &mut Vec<u8>, names: &[(u32, &CStr)], bytes: &[u8]) {
    let Some((_, name)) = names.iter().find(|entry| u64::from(entry.0) == unsigned(bytes)) else {
        return show(out, signed(bytes));
    };
    let name = name.to_bytes();
    let short = DROPPED_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix.as_bytes()));
    out.extend_from_slice(short.unwrap_or(name));
}

/// Null is `0` for a handle and for `void *`, where it is a value like any other.
fn address(out: &mut Vec<u8>, ty: &Type, address: u64) {
    match address {
        0 if ty.stars == 0 || ty.text.to_bytes().ends_with(b"void *") => show(out, 0),
        0 => show(out, "(null)"),
        _ => show(out, format_args!("{address:#x}")),
    }
}

fn list<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: impl Iterator<Item = T>,
    print: impl Fn(&mut Vec<u8>, T),
) {
    out.push(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            show(out, ", ");
        }
        print(out, item);
    }
    out.push(close);
}

fn show(out: &mut Vec<u8>, value: impl Display) {
    // Writing to a vector cannot fail.
    let _ = write!(out, "{value}");
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn signed(bytes: &[u8]) -> i64 {
    let unused = 64 - 8 * bytes.len() as u32;
    (unsigned(bytes) << unused) as i64 >> unused
}
