//! Writes the C side: one header for each `header` and `foreign` section.

mod checks;
mod items;

use std::collections::BTreeSet;

pub use checks::layout_checks;

use crate::declaration::is_word_char;
use crate::model::{Description, Kind, Section};
use crate::{File, emit};

/// The first line of every generated header.
pub const NOTICE: &str =
    "// Generated from wavetap's crates/abi/api by `cargo run -p wavetap-abi-gen`. Do not edit.";

/// The headers, with paths relative to `include/`.
pub fn generate(description: &Description) -> Vec<File> {
    let file = |section: &Section| File { path: section.path.clone(), text: header(description, section) };
    description.sections.iter().map(file).collect()
}

fn header(description: &Description, section: &Section) -> String {
    let mut out = format!("{NOTICE}\n//\n");
    write_comment(&mut out, "//", &section.doc);
    emit!(out, "\n#pragma once\n");
    let mut body = String::new();
    let mut previous_was_short = false;
    for item in &section.items {
        let text = items::text(description, section, &item.kind);
        if text.is_empty() {
            continue;
        }
        let is_short = item.doc.is_empty() && text.lines().count() == 1;
        if !(is_short && previous_was_short) {
            body.push('\n');
        }
        previous_was_short = is_short;
        write_comment(&mut body, "///", &item.doc);
        body.push_str(&text);
    }
    let standard = if body.is_empty() { &[][..] } else { &["stdbool.h", "stddef.h", "stdint.h"] };
    for path in standard {
        emit!(out, "#include <{path}>");
    }
    for path in includes(description, section) {
        emit!(out, "#include {}", reference(&section.path, path));
    }
    // Another project's headers may hold templates, which cannot have C linkage.
    if section.foreign.is_some() || body.is_empty() {
        return out + &body;
    }
    out + "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n" + &body + "\n#ifdef __cplusplus\n}\n#endif\n"
}

/// How the header `from` names the header `to`. Many of roctracer's clients search only `include/roctracer`,
/// so its headers, and those of ours that they need, find each other by relative paths.
fn reference(from: &str, to: &str) -> String {
    match from.rsplit_once('/') {
        Some((folder, _)) if from.starts_with("roctracer/") || from.starts_with("wavetap/foreign/") => {
            match to.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) {
                Some(below) => format!("\"{below}\""),
                None => format!("\"{}{to}\"", "../".repeat(folder.split('/').count())),
            }
        }
        _ => format!("<{to}>"),
    }
}

/// The headers that a section asks for, and those that define the types it uses.
fn includes<'a>(description: &'a Description, section: &'a Section) -> BTreeSet<&'a str> {
    let mut paths = BTreeSet::new();
    for item in &section.items {
        if let Kind::Include(path) = &item.kind {
            paths.insert(path.as_str());
        }
        let words = description.types_used(&item.kind).into_iter().flat_map(|ty| ty.text.split(is_separator));
        paths.extend(words.filter_map(|word| description.find(word)).map(|(home, _)| home.path.as_str()));
    }
    paths.remove(section.path.as_str());
    paths
}

fn is_separator(c: char) -> bool {
    !is_word_char(c)
}

fn write_comment(out: &mut String, marker: &str, lines: &[String]) {
    for line in lines {
        emit!(out, "{}", format!("{marker} {line}").trim_end());
    }
}

/// Wraps each foreign type in `text` in the macro that picks the real type or its stand-in.
fn spell(description: &Description, text: &str) -> String {
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(is_separator);
        match description.find(word).and_then(|(home, _)| home.foreign.as_ref()) {
            Some(chooser) => format!("{chooser}({word}){}", &piece[word.len()..]),
            None => piece.to_owned(),
        }
    };
    text.split_inclusive(is_separator).map(piece).collect()
}

/// The condition under which the runtime's headers have the types of a call that came in that step.
fn guard((version, step): &(String, u32)) -> String {
    format!("#if !defined({version}) || {version} >= {step}")
}
