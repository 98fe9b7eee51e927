//! Structs and unions in Rust, each with a compile-time check of its layout.
//!
//! Rust has neither unnamed members nor bit-fields. An unnamed union stands as its first member, and
//! bit-fields as the integer that stores them.

use super::types::rust_type;
use super::{identifier, write_doc};
use crate::emit;
use crate::layout::Shape;
use crate::model::{Description, Member, Record};

struct Field {
    name: String,
    ty: String,
    offset: usize,
    doc: Option<String>,
}

pub(super) fn write(out: &mut String, description: &Description, name: &str, record: &Record) {
    let layout = description.layout(record);
    let (size, align) = (layout.size, layout.align);
    if size == align && record.declarations().iter().any(|field| field.bits.is_some()) {
        emit!(out, "pub type {name} = u{};", 8 * size);
        return;
    }
    let mut flat = Flattener {
        description,
        owner: name,
        is_union: record.is_union,
        fields: Vec::new(),
        nested: String::new(),
    };
    let is_opaque = record.tables().next().is_some();
    if is_opaque {
        flat.push("words", format!("[u64; {}]", size / 8), 0, None);
    } else {
        flat.add_members(record, record.members.len(), 0);
    }
    let comparable = if is_plain(description, record) { ", Debug, PartialEq, Eq, Hash" } else { "" };
    emit!(out, "#[repr(C)]\n#[derive(Clone, Copy{comparable})]");
    emit!(out, "pub {} {name} {{", if record.is_union && !is_opaque { "union" } else { "struct" });
    for field in &flat.fields {
        write_doc(out, &field.doc);
        emit!(out, "pub {}: {},", field.name, field.ty);
    }
    emit!(out, "}}\nimpl Default for {name} {{\n#[inline]\nfn default() -> Self {{");
    emit!(out, "// SAFETY: every field is a number, a raw pointer or an optional function.");
    emit!(out, "unsafe {{ core::mem::zeroed() }}\n}}\n}}");
    emit!(out, "const _: () = assert!(size_of::<{name}>() == {size} && align_of::<{name}>() == {align}");
    for field in &flat.fields {
        emit!(out, "&& core::mem::offset_of!({name}, {}) == {}", field.name, field.offset);
    }
    emit!(out, ", \"{name} is not laid out as in C\");");
    out.push_str(&flat.nested);
}

/// Whether the record holds only integers, so that comparing and hashing it make sense.
fn is_plain(description: &Description, record: &Record) -> bool {
    let is_plain_member = |member: &Member| match member {
        Member::Field { declaration, .. } => match description.shape(&declaration.ty) {
            Shape::Bool | Shape::Integer { .. } | Shape::Enum { .. } => true,
            Shape::Record { record, .. } => is_plain(description, record),
            _ => false,
        },
        _ => false,
    };
    !record.is_union && record.members.iter().all(is_plain_member)
}

struct Flattener<'a> {
    description: &'a Description,
    owner: &'a str,
    is_union: bool,
    fields: Vec<Field>,
    /// The definitions of the types of named nested records.
    nested: String,
}

impl Flattener<'_> {
    fn push(&mut self, name: &str, ty: String, offset: usize, doc: Option<String>) {
        self.fields.push(Field { name: identifier(name), ty, offset, doc });
    }

    /// Adds the first `count` members of a record that starts at byte `base`.
    fn add_members(&mut self, record: &Record, count: usize, base: usize) {
        let description = self.description;
        for (member, bit) in record.members.iter().zip(description.layout(record).bit_offsets).take(count) {
            let offset = base + bit / 8;
            match member {
                Member::Field { declaration: field, doc } => {
                    let ty = rust_type(description, &field.ty);
                    match (field.bits, field.array) {
                        (Some(_), _) if bit % (8 * description.field_size(field)) != 0 => {}
                        (Some(_), _) => self.push("bits", ty, offset, Some("The C bit-fields.".to_owned())),
                        (_, Some(length)) => {
                            self.push(&field.name, format!("[{ty}; {length}]"), offset, doc.clone())
                        }
                        _ => self.push(&field.name, ty, offset, doc.clone()),
                    }
                }
                Member::Nested { name: Some(name), record } => {
                    let ty = format!("{}_{name}", self.owner);
                    write(&mut self.nested, description, &ty, record);
                    self.push(name, ty, offset, None);
                }
                // Each field of a Rust union starts at 0, so it cannot hold an unnamed struct's.
                Member::Nested { name: None, record }
                    if self.is_union && description.layout(record).size > 8 => {}
                Member::Nested { name: None, record } => {
                    self.add_members(record, if record.is_union { 1 } else { record.members.len() }, offset);
                }
                Member::Calls(_) => {}
            }
        }
    }
}
