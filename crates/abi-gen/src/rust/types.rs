//! Constants, aliases, enums, callbacks and function declarations in Rust.

use super::{identifier, records, write_doc};
use crate::declaration::{Signature, Type};
use crate::emit;
use crate::layout::primitive;
use crate::model::{Class, Description, Enum, Kind};

pub(super) fn module(description: &Description, name: &str) -> String {
    let (mut out, mut functions) = (String::new(), String::new());
    let sections = description.sections.iter().filter(|section| section.module.as_deref() == Some(name));
    for item in sections.flat_map(|section| &section.items) {
        let mut text = String::new();
        match &item.kind {
            Kind::Define { name, value } => {
                emit!(
                    text,
                    "pub const {name}: {} = {value};",
                    if name.ends_with("_NONE") { "u64" } else { "u32" }
                )
            }
            Kind::Typedef(alias) => {
                emit!(text, "pub type {} = {};", alias.name, rust_type(description, &alias.ty))
            }
            Kind::Enum(enumeration) => write_enum(&mut text, enumeration),
            Kind::Record { name, record } => records::write(&mut text, description, name, record),
            Kind::Callback(callback) => {
                let tail = parameters_and_result(description, callback);
                emit!(text, "pub type {} = Option<unsafe extern \"C\" fn{tail}>;", callback.name);
            }
            Kind::Function(function) => {
                write_doc(&mut functions, &item.doc);
                emit!(functions, "pub fn {}{};", function.name, parameters_and_result(description, function));
            }
            _ => {}
        }
        if !text.is_empty() {
            write_doc(&mut out, &item.doc);
            out.push_str(&text);
        }
    }
    if !functions.is_empty() {
        emit!(out, "/// The library's functions, for a caller that links or has loaded it.");
        emit!(out, "pub mod functions {{\nuse super::*;\nunsafe extern \"C\" {{\n{functions}}}\n}}");
    }
    out
}

pub(super) fn rust_type(description: &Description, ty: &Type) -> String {
    let base = match (primitive(&ty.base), description.find(&ty.base)) {
        (Some((_, name)), _) => name,
        (_, Some((_, Kind::Sketch { class, .. }))) => match class {
            Class::Enum => "u32",
            Class::Handle => "*mut c_void",
            Class::Opaque => "c_void",
        },
        _ => &ty.base,
    };
    let star = |&is_const| if is_const { "*const " } else { "*mut " };
    ty.pointers.iter().rev().map(star).chain([base]).collect()
}

fn parameters_and_result(description: &Description, signature: &Signature) -> String {
    let parameters: Vec<_> = (signature.parameters.iter())
        .map(|parameter| {
            format!("{}: {}", identifier(&parameter.name), rust_type(description, &parameter.ty))
        })
        .collect();
    match &signature.returns {
        ty if ty.is_void() => format!("({})", parameters.join(", ")),
        ty => format!("({}) -> {}", parameters.join(", "), rust_type(description, ty)),
    }
}

fn write_enum(out: &mut String, enumeration: &Enum) {
    let name = &enumeration.name;
    let integer = if enumeration.is_signed() { "i32" } else { "u32" };
    emit!(out, "#[repr(transparent)]\n#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]");
    emit!(out, "pub struct {name}(pub {integer});");
    for enumerator in &enumeration.values {
        write_doc(out, &enumerator.doc);
        emit!(out, "pub const {}: {name} = {name}({});", enumerator.name, enumerator.value);
    }
    emit!(out, "impl {name} {{\n/// Each value with its C name, without the closing count.");
    emit!(out, "pub const NAMES: &[({integer}, &core::ffi::CStr)] = &[");
    for enumerator in enumeration.named_values() {
        emit!(out, "({}, c\"{}\"),", enumerator.value, enumerator.name);
    }
    emit!(out, "];\n/// The first C name of this value, if it has one.\n#[inline]");
    emit!(
        out,
        "pub fn name(self) -> Option<&'static core::ffi::CStr> {{ crate::name_of(Self::NAMES, self.0) }}\n}}"
    );
}
