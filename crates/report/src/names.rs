//! Every name in a capture, numbered once for all of its processes.

use std::collections::HashMap;

use serde::Serialize;

/// A program may give each marker a text of its own. Past this many of a kind, names share one row.
pub const MOST_NAMES: usize = 10_000;
pub const OTHER_NAMES: &str = "(other names)";
const LONGEST: usize = 4096;

/// What a name is the name of. The timeline has a colour for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Kernel,
    Copy,
    Call,
    Wait,
    Allocation,
    Marker,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameId(pub u32);

#[derive(Debug, Serialize)]
pub struct Name {
    pub kind: Kind,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Names {
    pub all: Vec<Name>,
    by_kind: [HashMap<String, NameId>; Kind::Marker as usize + 1],
    pub overflowed: bool,
}

impl Names {
    pub fn id(&mut self, kind: Kind, text: &str) -> NameId {
        let known = &mut self.by_kind[kind as usize];
        let mut text = text;
        if known.len() >= MOST_NAMES && !known.contains_key(text) {
            (text, self.overflowed) = (OTHER_NAMES, true);
        }
        known.get(text).copied().unwrap_or_else(|| {
            let id = NameId(self.all.len() as u32);
            self.all.push(Name { kind, text: text.to_owned() });
            known.insert(text.to_owned(), id);
            id
        })
    }

    pub fn marker(&mut self, text: &[u8]) -> NameId {
        self.id(Kind::Marker, &String::from_utf8_lossy(&text[..text.len().min(LONGEST)]))
    }

    pub fn kernel(&mut self, symbol: &[u8]) -> NameId {
        let symbol = symbol.strip_suffix(b".kd").unwrap_or(symbol);
        let demangled = wavetap_demangle::signature(symbol);
        let text = demangled.unwrap_or_else(|| String::from_utf8_lossy(symbol).into_owned());
        self.id(Kind::Kernel, if text.is_empty() { "(unnamed kernel)" } else { &text })
    }

    pub fn text(&self, id: NameId) -> &str {
        &self.all[id.0 as usize].text
    }
}
