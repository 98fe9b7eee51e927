//! The traced calls in Rust: a static table and a macro for each API.

use std::collections::HashMap;

use super::identifier;
use super::write_doc;
use crate::declaration::Type;
use crate::emit;
use crate::layout::Shape;
use crate::model::{Description, Kind, Member, Record};

/// The statics of `wavetap_abi::calls`.
pub(super) fn tables(description: &Description) -> String {
    let mut types = Types { description, names: HashMap::new(), text: String::new() };
    let mut out = String::new();
    for table in description.dispatch_tables() {
        write_doc(&mut out, &table.doc);
        let (name, first_slot) = (&table.name, table.first_slot);
        emit!(
            out,
            "pub static {}: Api = Api {{ name: {name:?}, first_slot: {first_slot}, calls: &[",
            name.to_uppercase()
        );
        for (slot, call) in table.calls.iter().enumerate() {
            let (name, record) = (&call.signature.name, call.arguments());
            let (returns, arguments) = (types.name(&call.signature.returns), types.fields(&record));
            let size = description.layout(&record).size;
            let offset = first_slot + 8 * slot;
            emit!(
                out,
                "Call {{ name: c\"{name}\", operation: {slot}, slot_offset: {offset}, returns: &{returns},"
            );
            emit!(out, "arguments_size: {size}, arguments: &[{arguments}] }},");
        }
        emit!(out, "] }};");
    }
    let all: Vec<_> =
        description.dispatch_tables().map(|table| format!("&{}", table.name.to_uppercase())).collect();
    emit!(out, "/// Every table.\npub static APIS: &[&Api] = &[{}];", all.join(", "));
    out + &types.text
}

/// One static for each distinct type, shared by all the rows that mention it.
struct Types<'a> {
    description: &'a Description,
    names: HashMap<String, String>,
    text: String,
}

impl Types<'_> {
    fn name(&mut self, ty: &Type) -> String {
        let description = self.description;
        let shape = description.shape(ty);
        self.define(&ty.text, description.size_and_align(shape).0, ty.pointers.len(), |types| match shape {
            Shape::Unsized => "Void".to_owned(),
            Shape::Bool => "Bool".to_owned(),
            Shape::Integer { signed, .. } => if signed { "Signed" } else { "Unsigned" }.to_owned(),
            Shape::Float { .. } => "Float".to_owned(),
            Shape::Enum { .. } => match description.find(&ty.base) {
                Some((home, Kind::Enum(named))) if !named.is_signed() => {
                    format!("Enum(crate::{}::{}::NAMES)", home.module.as_deref().unwrap_or("sdk"), named.name)
                }
                _ => "Enum(&[])".to_owned(),
            },
            Shape::Pointer if ty.base == "char" && ty.pointers == [true] => "String".to_owned(),
            Shape::Pointer => match ty.pointee() {
                Some(pointee) if !matches!(description.shape(&pointee), Shape::Unsized) => {
                    format!("Pointer(&{})", types.name(&pointee))
                }
                _ => "Address".to_owned(),
            },
            Shape::Record { record, .. } => format!("Struct(&[{}])", types.fields(record)),
        })
    }

    fn define(
        &mut self,
        text: &str,
        size: usize,
        stars: usize,
        class: impl FnOnce(&mut Self) -> String,
    ) -> String {
        if let Some(name) = self.names.get(text) {
            return name.clone();
        }
        let name = format!("TYPE_{}", self.names.len());
        self.names.insert(text.to_owned(), name.clone());
        let class = class(self);
        emit!(self.text, "static {name}: Type = Type {{ text: c\"{text}\", size: {size}, stars: {stars},");
        emit!(self.text, "class: Class::{class} }};");
        name
    }

    /// The `Field`s of a record. A union is printed as its first member.
    fn fields(&mut self, record: &Record) -> String {
        self.fields_from(record, 0)
    }

    fn fields_from(&mut self, record: &Record, base: usize) -> String {
        let description = self.description;
        let count = if record.is_union { 1 } else { record.members.len() };
        let mut out = String::new();
        for (member, bit) in record.members.iter().zip(description.layout(record).bit_offsets).take(count) {
            let offset = base + bit / 8;
            match member {
                Member::Field { declaration: field, .. } if field.bits.is_none() => {
                    let mut ty = self.name(&field.ty);
                    if let Some(length) = field.array {
                        let text = format!("{}[{length}]", field.ty.text);
                        ty =
                            self.define(&text, description.field_size(field), 0, |_| format!("Array(&{ty})"));
                    }
                    out += &format!("Field {{ name: c\"{}\", offset: {offset}, ty: &{ty} }}, ", field.name);
                }
                Member::Nested { record, .. } => out += &self.fields_from(record, offset),
                _ => {}
            }
        }
        out
    }
}

/// The `for_each_*_call!` macros.
pub(super) fn macros(description: &Description) -> String {
    let mut out = String::new();
    for table in description.dispatch_tables() {
        let name = &table.name;
        emit!(
            out,
            "/// Hands the rows of [`calls::{}`] to a macro, as [`calls`] shows.",
            name.to_uppercase()
        );
        emit!(out, "#[macro_export]\nmacro_rules! for_each_{name}_call {{");
        emit!(out, "($($receiver:ident)::+ $(, $($first:tt)*)?) => {{ $($receiver)::+! {{ $($($first)*)?");
        for (slot, call) in table.calls.iter().enumerate() {
            let signature = &call.signature;
            let parameters: Vec<_> = (signature.parameters.iter())
                .map(|parameter| {
                    format!("{}: {}", identifier(&parameter.name), machine_type(description, &parameter.ty))
                })
                .collect();
            let returns = machine_type(description, &signature.returns);
            emit!(out, "{slot} {}({}) -> {returns};", signature.name, parameters.join(", "));
        }
        emit!(out, "}} }};\n}}");
    }
    out
}

/// A Rust type that is passed and returned as `ty` is, and for which every bit pattern is valid.
fn machine_type(description: &Description, ty: &Type) -> String {
    match description.shape(ty) {
        Shape::Unsized => "()".to_owned(),
        Shape::Bool => "u8".to_owned(),
        Shape::Integer { size, signed } => format!("{}{}", if signed { 'i' } else { 'u' }, 8 * size),
        Shape::Float { size } => format!("f{}", 8 * size),
        Shape::Enum { signed } => if signed { "i32" } else { "u32" }.to_owned(),
        Shape::Pointer => "*mut ::core::ffi::c_void".to_owned(),
        Shape::Record { name, .. } => {
            let module = description.find(name).and_then(|(home, _)| home.module.as_deref());
            format!("$crate::{}::{name}", module.unwrap_or("sdk"))
        }
    }
}
