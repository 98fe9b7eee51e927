//! Writes the Rust side: one file for each `module`, and the tables of traced calls.

mod calls;
mod records;
mod types;

use std::collections::BTreeSet;

use crate::model::Description;
use crate::{File, emit};

/// The files that `wavetap-abi` includes.
pub fn generate(description: &Description) -> Vec<File> {
    let modules: BTreeSet<_> = description.sections.iter().filter_map(|s| s.module.as_deref()).collect();
    let module = |name| File { path: format!("{name}.rs"), text: types::module(description, name) };
    let mut files: Vec<_> = modules.into_iter().map(module).collect();
    for table in description.dispatch_tables() {
        let mut text = String::new();
        for (slot, call) in table.calls.iter().enumerate() {
            emit!(text, "pub const {}: usize = {slot};", call.signature.name);
        }
        files.push(File { path: format!("{}_slots.rs", table.name), text });
    }
    files.push(File { path: "calls.rs".to_owned(), text: calls::tables(description) });
    files.push(File { path: "hip_tracer.rs".to_owned(), text: crate::hip_tracer::statics(description) });
    files.push(File { path: "call_macros.rs".to_owned(), text: calls::macros(description) });
    files
}

fn write_doc<'a>(out: &mut String, lines: impl IntoIterator<Item = &'a String>) {
    for line in lines {
        emit!(out, "/// {line}");
    }
}

/// A C name as a Rust identifier.
fn identifier(name: &str) -> String {
    const KEYWORDS: &[&str] = &[
        "as", "async", "box", "dyn", "fn", "gen", "impl", "in", "let", "loop", "match", "mod", "move", "mut",
        "pub", "ref", "trait", "type", "use", "where",
    ];
    if KEYWORDS.contains(&name) { format!("r#{name}") } else { name.to_owned() }
}
