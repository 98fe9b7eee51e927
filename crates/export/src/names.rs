//! The traced program's bytes as text.

use std::borrow::Cow;
use std::fmt::Write;

use crate::KernelNames;

/// A byte that is not UTF-8 becomes `\xNN`, so that names which differ only there stay apart.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.into()
}

/// One part of a path, which can't lead out of its folder. Hive's readers undo the `%NN`.
pub fn path_part(name: &str) -> String {
    // No host has a longer name, and three times as much still fits a file's.
    const LONGEST: usize = 64;
    let encode = |(at, byte): (usize, u8)| match byte {
        b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'_' => char::from(byte).to_string(),
        b'.' if at > 0 => ".".to_owned(),
        _ => format!("%{byte:02X}"),
    };
    if name.is_empty() {
        "unknown".to_owned()
    } else {
        name.bytes().take(LONGEST).enumerate().map(encode).collect()
    }
}

pub fn kernel(symbol: &[u8], style: KernelNames) -> String {
    match style {
        _ if symbol.is_empty() => "(unknown kernel)".to_owned(),
        KernelNames::Mangled => text(symbol).into_owned(),
        KernelNames::Demangled => demangle(symbol),
        KernelNames::Truncated => base_name(&demangle(symbol)).to_owned(),
    }
}

fn demangle(symbol: &[u8]) -> String {
    let name = symbol.strip_suffix(b".kd").unwrap_or(symbol);
    wavetap_demangle::signature(name).unwrap_or_else(|| text(name).into_owned())
}

/// The last word that is outside all brackets.
fn base_name(signature: &str) -> &str {
    let mut depth = 0_usize;
    let head = signature.trim_end_matches(|c| {
        match c {
            ')' | '>' | ']' => depth += 1,
            '(' | '<' | '[' => depth = depth.saturating_sub(1),
            _ => return depth > 0 || c == ' ',
        }
        true
    });
    head.rsplit([' ', ':']).next().filter(|name| !name.is_empty()).unwrap_or(signature)
}

pub fn uuid(number: u128) -> String {
    let digits = format!("{number:032x}");
    [&digits[..8], &digits[8..12], &digits[12..16], &digits[16..20], &digits[20..]].join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_has_a_name_in_each_style() {
        for (symbol, demangled, truncated) in [
            ("_ZN2ns5scaleILi3EEEvPf.kd", "void ns::scale<3>(float*)", "scale"),
            ("_ZN12_GLOBAL__N_14stepEPFviE.kd", "(anonymous namespace)::step(void (*)(int))", "step"),
            ("f.kd", "f", "f"),
            ("_Znonsense.kd", "_Znonsense", "_Znonsense"),
            ("<b>", "<b>", "<b>"),
        ] {
            let styles = [KernelNames::Mangled, KernelNames::Demangled, KernelNames::Truncated];
            assert_eq!(styles.map(|style| kernel(symbol.as_bytes(), style)), [symbol, demangled, truncated]);
        }
    }

    #[test]
    fn a_host_name_stays_within_its_folder() {
        assert_eq!(["n1.site", "..", "/a=b", ""].map(path_part), ["n1.site", "%2E.", "%2Fa%3Db", "unknown"]);
        assert_eq!(path_part(&"/".repeat(1000)), "%2F".repeat(64));
    }
}
