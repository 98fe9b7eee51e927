//! A C source that compiles only if the compiler lays every record out as the generator does.
//!
//! The generated Rust asserts the same numbers, so the two languages agree when both compile.

use super::{guard, spell};
use crate::emit;
use crate::model::{Description, Kind, Member, Record, Section};

/// Static assertions, valid as C11 and as C++, on each type that has a Rust twin in one of `modules`.
pub fn layout_checks(description: &Description, modules: impl Fn(&str) -> bool) -> String {
    let is_wanted = |section: &&Section| section.module.as_deref().is_some_and(&modules);
    let sections = || description.sections.iter().filter(is_wanted);
    let mut out = String::from("#include <assert.h>\n#include <stdalign.h>\n");
    for section in sections() {
        emit!(out, "#include <{}>", section.path);
    }
    for (section, item) in
        sections().flat_map(|section| section.items.iter().map(move |item| (section, item)))
    {
        let Kind::Record { name, record } = &item.kind else { continue };
        // Another project's older headers may lack the type. Its uses are checked wherever they exist.
        if section.foreign.is_some() {
            continue;
        }
        let (owner, layout) = (spell(description, name), description.layout(record));
        check(&mut out, &format!("sizeof({owner})"), layout.size);
        check(&mut out, &format!("alignof({owner})"), layout.align);
        check_members(&mut out, description, &owner, "", 0, record);
    }
    out
}

fn check(out: &mut String, expression: &str, value: usize) {
    emit!(out, "static_assert({expression} == {value}, \"{expression} should be {value}\");");
}

fn check_members(
    out: &mut String,
    description: &Description,
    owner: &str,
    path: &str,
    base: usize,
    record: &Record,
) {
    for (member, bit) in record.members.iter().zip(description.layout(record).bit_offsets) {
        let offset = base + bit / 8;
        match member {
            Member::Field { declaration: field, .. } if field.bits.is_none() => {
                check(out, &format!("offsetof({owner}, {path}{})", field.name), offset);
                check(
                    out,
                    &format!("sizeof((({owner} *)0)->{path}{})", field.name),
                    description.field_size(field),
                );
            }
            Member::Field { .. } => {}
            Member::Nested { name, record } => {
                let path = name.as_ref().map_or(path.to_owned(), |name| format!("{path}{name}."));
                check_members(out, description, owner, &path, offset, record);
            }
            Member::Calls(table) => {
                for call in &description.table(table).calls {
                    emit!(out, "{}", call.since.as_ref().map_or("#if 1".to_owned(), guard));
                    let path = format!("{path}{}.", call.signature.name);
                    check_members(out, description, owner, &path, offset, &call.arguments());
                    emit!(out, "#endif");
                }
            }
        }
    }
}
