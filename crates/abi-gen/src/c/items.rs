//! The C text of one item.

use super::{guard, spell};
use crate::declaration::{Declaration, Signature};
use crate::emit;
use crate::model::{Class, Description, Enum, Kind, Member, Record, Section};

const WIDTH: usize = 110;

pub(super) fn text(description: &Description, section: &Section, kind: &Kind) -> String {
    // A stand-in's name goes through its section's macro, as each use of it does.
    let own = |name: &str| match &section.foreign {
        Some(chooser) => format!("{chooser}({name})"),
        None => name.to_owned(),
    };
    let text = match kind {
        Kind::Include(_) => return String::new(),
        Kind::Verbatim(lines) => lines.join("\n"),
        Kind::Define { name, value } => format!("#define {name} {value}"),
        Kind::Typedef(alias) => format!("typedef {};", spell(description, &alias.to_string())),
        Kind::Enum(enumeration) => enum_text(enumeration, own),
        Kind::Record { name, record } => {
            let mut members = String::new();
            write_members(&mut members, description, name, record, "    ");
            let tag = record.tag.as_ref().unwrap_or(name);
            format!("typedef {} {} {{\n{members}}} {};", keyword(record), own(tag), own(name))
        }
        Kind::Callback(callback) => {
            signature(description, "typedef ", &format!("(*{})", callback.name), callback) + ";"
        }
        Kind::Function(function) => {
            let prototype = signature(description, "", &function.name, function);
            format!("__attribute__((visibility(\"default\")))\n{prototype};")
        }
        Kind::Sketch { name, class } => match class {
            Class::Enum => format!("typedef enum {0} {{ wavetap_any_{name} = INT32_MAX }} {0};", own(name)),
            Class::Handle => format!("typedef void *{};", own(name)),
            Class::Opaque => format!("typedef struct {0} {0};", own(name)),
        },
    };
    text + "\n"
}

fn keyword(record: &Record) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}

fn trailing(doc: &Option<String>) -> String {
    doc.as_ref().map_or(String::new(), |doc| format!(" ///< {doc}"))
}

fn declaration(description: &Description, field: &Declaration) -> String {
    let mut field = field.clone();
    field.ty.text = spell(description, &field.ty.text);
    field.to_string()
}

fn enum_text(enumeration: &Enum, own: impl Fn(&str) -> String) -> String {
    let name = own(&enumeration.name);
    let mut out = format!("typedef enum {name} {{\n");
    for enumerator in &enumeration.values {
        emit!(out, "    {} = {},{}", own(&enumerator.name), enumerator.value, trailing(&enumerator.doc));
    }
    format!("{out}}} {name};")
}

fn signature(description: &Description, prefix: &str, declarator: &str, signature: &Signature) -> String {
    let mut returns = signature.returns.clone();
    returns.text = spell(description, &returns.text);
    let head = format!("{prefix}{}", returns.declare(declarator));
    let parameters: Vec<_> =
        signature.parameters.iter().map(|field| declaration(description, field)).collect();
    match parameters.join(", ") {
        list if list.is_empty() => format!("{head}(void)"),
        list if head.len() + list.len() + 3 <= WIDTH => format!("{head}({list})"),
        _ => format!("{head}(\n    {})", parameters.join(",\n    ")),
    }
}

fn write_members(out: &mut String, description: &Description, owner: &str, record: &Record, indent: &str) {
    for member in &record.members {
        match member {
            Member::Field { declaration: field, doc } => {
                emit!(out, "{indent}{};{}", declaration(description, field), trailing(doc));
            }
            Member::Nested { name, record } => {
                // Unnamed structs are standard in C11, but an extension in C++.
                let mark = if name.is_none() { "__extension__ " } else { "" };
                emit!(out, "{indent}{mark}{} {{", keyword(record));
                write_members(out, description, owner, record, &format!("{indent}    "));
                emit!(out, "{indent}}}{};", name.as_ref().map_or(String::new(), |name| format!(" {name}")));
            }
            Member::Calls(table) => write_calls(out, description, owner, table),
        }
    }
    if record.tables().next().is_some() {
        let words = description.layout(record).size / 8;
        emit!(
            out,
            "{indent}uint64_t wavetap_words[{words}]; ///< Keeps the size with a runtime's older headers."
        );
    }
}

fn write_calls(out: &mut String, description: &Description, union: &str, table: &str) {
    let table = description.table(table);
    for calls in table.calls.chunk_by(|a, b| a.since == b.since) {
        if let Some(since) = &calls[0].since {
            emit!(out, "{}", guard(since));
        }
        for call in calls {
            let is_empty = call.signature.parameters.is_empty();
            emit!(out, "    {}struct {{", if is_empty && table.is_view { "__extension__ " } else { "" });
            if is_empty && !table.is_view {
                emit!(out, "        {}_no_args no_args;", union.trim_end_matches("_args_t"));
            }
            write_members(out, description, union, &call.arguments(), "        ");
            emit!(out, "    }} {};", call.signature.name);
        }
        if calls[0].since.is_some() {
            emit!(out, "#endif");
        }
    }
}
