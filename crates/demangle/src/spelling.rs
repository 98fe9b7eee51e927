//! From the demangler's spelling to that of `c++filt`, which GDB and rocprofv3 print and scripts match.

/// The types whose literals have a suffix instead of a cast.
const SUFFIXES: [(&str, &str); 5] = [
    ("(unsigned int)", "u"),
    ("(long)", "l"),
    ("(unsigned long)", "ul"),
    ("(long long)", "ll"),
    ("(unsigned long long)", "ull"),
];

pub fn respell(mut rest: &str) -> String {
    let mut name = String::with_capacity(rest.len());
    while let Some(at) = rest.find(['(', ',']) {
        name.push_str(&rest[..at]);
        rest = &rest[at..];
        if let Some((number, suffix, after)) = literal(rest) {
            name.extend([number, suffix]);
            rest = after;
        } else if let Some(after) = rest.strip_prefix(", ").filter(|after| borders_empty_pack(&name, after)) {
            rest = after;
        } else {
            name.push_str(&rest[..1]);
            rest = &rest[1..];
        }
    }
    name + rest
}

/// Splits `(long)-3>` into `-3`, `l` and `>`.
fn literal(text: &str) -> Option<(&str, &str, &str)> {
    let (value, suffix) =
        SUFFIXES.iter().find_map(|&(cast, suffix)| Some((text.strip_prefix(cast)?, suffix)))?;
    let digits = value.strip_prefix('-').unwrap_or(value);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    (after.len() < digits.len()).then(|| (&value[..value.len() - after.len()], suffix, after))
}

/// Whether a comma between these has nothing on one side.
fn borders_empty_pack(before: &str, after: &str) -> bool {
    before.ends_with(['<', '(']) || after.starts_with(['>', ')', ','])
}
