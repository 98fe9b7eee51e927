//! C++ symbols as names. A symbol refers back to its own parts, so 200 bytes can spell gigabytes.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// Neither a symbol nor its name may be longer.
const LONGEST: usize = 256 << 10;

/// With its parameters. `None` for a symbol that is not C++'s, is damaged or is past the limit.
pub fn signature(symbol: &[u8]) -> Option<String> {
    demangle(symbol, DemangleOptions::new())
}

/// Likewise, but without its parameters and its return type.
pub fn name(symbol: &[u8]) -> Option<String> {
    demangle(symbol, DemangleOptions::new().no_params().no_return_type())
}

fn demangle(symbol: &[u8], options: DemangleOptions) -> Option<String> {
    // The demangler also takes bare types, and would turn a C kernel named `f` into `float`.
    if !symbol.starts_with(b"_Z") || symbol.len() > LONGEST {
        return None;
    }
    let mut name = Bounded(String::new());
    Symbol::new(symbol).ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(name.0)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > LONGEST { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

#[cfg(test)]
mod fuzz {
    use wavetap_fuzz::{Shape, capped, fuzz};

    use super::*;

    #[test]
    fn any_symbol_gives_a_name_or_none() {
        let samples = [
            "_ZN2ns5scaleILi3EEEvPf",
            "_ZN12_GLOBAL__N_14stepEPFviE",
            "_Z1fIJicEEvDpT_",
            "_ZZ4mainENKUliE_clEi",
            "_Z3addIiEDTplfp_fp0_ET_S1_",
            "_ZNKSt6vectorISt4pairIiA3_dESaIS2_EEcvbEv",
        ];
        fuzz(Shape::Text, 3000, &samples, |symbol| name(symbol).is_some() & signature(symbol).is_some());
    }

    #[test]
    fn a_symbol_whose_name_doubles_with_each_parameter_stays_mangled() {
        let digit = |number| char::from_digit(number, 36).unwrap().to_ascii_uppercase();
        let symbol = |levels| {
            let pairs: String = (0..levels).map(|level| format!("S_IS{0}_S{0}_E", digit(level))).collect();
            format!("_Z1f1AIiE{pairs}")
        };
        capped(|| {
            assert_eq!(signature(symbol(1).as_bytes()).unwrap(), "f(A<int>, A<A<int>, A<int> >)");
            assert_eq!(signature(symbol(30).as_bytes()), None);
        });
    }
}
