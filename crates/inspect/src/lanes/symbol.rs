//! Which functions the user means.

use std::str::FromStr;

use regex::bytes::{Regex, RegexBuilder};

use crate::code::Function;

/// In the name of each kernel that HIP brings along for its copies and fills.
const RUNTIME_MARK: &str = "rocclr";

/// A function's address, its name, or else a regular expression.
#[derive(Clone, Debug)]
pub struct Symbol {
    text: String,
    address: Option<u64>,
    /// A name such as `operator[]` is none.
    pattern: Option<Regex>,
}

/// A better fit rules out every worse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Loose,
    Exact,
}

impl FromStr for Symbol {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().is_empty() {
            return Err("give a function's name, a regular expression or an address");
        }
        let address = text.strip_prefix("0x").map(|digits| u64::from_str_radix(digits, 16)).transpose();
        let address = address.map_err(|_| "an address has up to 16 hexadecimal digits after 0x")?;
        Ok(Self { text: text.into(), address, pattern: RegexBuilder::new(text).unicode(false).build().ok() })
    }
}

impl Symbol {
    pub(super) fn fit(&self, function: &Function, load_address: u64) -> Option<Fit> {
        let is_in_reach = !function.symbol.contains(RUNTIME_MARK) || self.text.contains(RUNTIME_MARK);
        let names = [&function.symbol, &function.signature, &function.name];
        let (is_exact, is_loose) = match self.address {
            Some(address) => (function.holds(address.wrapping_sub(load_address)), function.holds(address)),
            None => {
                let wanted = self.text.strip_suffix(".kd").unwrap_or(&self.text);
                let matches = |pattern: &Regex| names.iter().any(|name| pattern.is_match(name.as_bytes()));
                (
                    names.iter().any(|name| unspaced(name).eq(unspaced(wanted))),
                    self.pattern.iter().any(matches),
                )
            }
        };
        if is_exact { Some(Fit::Exact) } else { (is_loose && is_in_reach).then_some(Fit::Loose) }
    }

    /// Says that nothing fitted.
    pub(super) fn not_found(&self) -> String {
        match (self.address, &self.pattern) {
            (Some(address), _) => {
                format!("no GPU function that the program loaded holds the address {address:#x}")
            }
            (None, Some(_)) => format!("no GPU function that the program loaded matches `{}`", self.text),
            (None, None) => format!(
                "no GPU function that the program loaded is named `{}`, and that is no regular expression",
                self.text
            ),
        }
    }
}

/// Demanglers differ in their spaces, and print a template's return type or don't.
fn unspaced(name: &str) -> impl Iterator<Item = char> {
    name.strip_prefix("void ").unwrap_or(name).chars().filter(|letter| !letter.is_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(text: &str, symbol: &str) -> Option<Fit> {
        text.parse::<Symbol>().unwrap().fit(&Function::new(symbol, 0xa00, 0x100), 0x7000_0000)
    }

    #[test]
    fn every_spelling_of_a_name_is_equal_to_it() {
        let symbol = "_ZN7physics4stepILi3EEEvPfi";
        let signatures = ["physics::step<3>(float *,int)", "void physics::step<3>(float*, int)"];
        for text in
            [symbol, "_ZN7physics4stepILi3EEEvPfi.kd", "physics::step<3>"].into_iter().chain(signatures)
        {
            assert_eq!(fit(text, symbol), Some(Fit::Exact), "{text}");
        }
        assert_eq!(fit(r"^physics::\w+<\d>$", symbol), Some(Fit::Loose));
        assert_eq!(fit("physics::step<4>", symbol), None);
    }

    #[test]
    fn only_0x_starts_an_address() {
        assert_eq!([fit("add", "add"), fit("add", "other")], [Some(Fit::Exact), None]);
        assert_eq!(fit("0xadd", "other"), Some(Fit::Loose));
        assert_eq!([fit("0x70000aff", "other"), fit("0x70000b00", "other")], [Some(Fit::Exact), None]);
        assert!(["0x", "0xg", ""].iter().all(|text| text.parse::<Symbol>().is_err()));
    }

    #[test]
    fn the_runtimes_own_kernels_fit_only_when_asked_for() {
        let symbol = "__amd_rocclr_copyBuffer";
        assert_eq!([fit("copy", symbol), fit("0xa00", symbol)], [None, None]);
        assert_eq!(fit("rocclr_copy", symbol), Some(Fit::Loose));
    }
}
