//! C++ symbols as names. A symbol refers back to its own parts, so 200 bytes can spell gigabytes.

mod spelling;

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// Neither a symbol nor its name may be longer.
const LONGEST: usize = 256 << 10;
const MOST_NEW_AND_DELETE: usize = 8;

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
    if let Some(plain) = without_new_and_delete(symbol) {
        Symbol::new(&plain[..]).ok()?;
    }
    let mut name = Bounded(String::new());
    Symbol::new(symbol).ok()?.structured_demangle(&mut name, &options).ok()?;
    Some(spelling::respell(&name.0))
}

/// Each `new` or `delete` around a damaged expression doubles the time that the parser takes. So a symbol
/// with many of their codes must first parse with those replaced. It does if they are only letters of names
/// such as `internal`, or types such as `double, long`.
fn without_new_and_delete(symbol: &[u8]) -> Option<Vec<u8>> {
    let is_code = |at: &usize| matches!(&symbol[at - 1..=*at], b"nw" | b"na" | b"dl" | b"da");
    let codes = (1..symbol.len()).filter(is_code);
    codes.clone().nth(MOST_NEW_AND_DELETE)?;
    let mut plain = symbol.to_vec();
    codes.for_each(|at| plain[at - 1..=at].fill(b'i'));
    Some(plain)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > LONGEST { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_and_empty_packs_are_spelled_as_cxxfilt_spells_them() {
        for (symbol, expected) in [
            ("_Z3redILj128EEvPd", "void red<128u>(double*)"),
            ("_Z1fILln3ELm2ELx4ELy5ELi6ELs7ELb1EEvl", "void f<-3l, 2ul, 4ll, 5ull, 6, (short)7, true>(long)"),
            ("_Z1fPFvjEm", "f(void (*)(unsigned int), unsigned long)"),
            ("_Z1fIiJEEvT_DpT0_", "void f<int>(int)"),
            ("_Z1f1AIiJEE", "f(A<int>)"),
        ] {
            assert_eq!(signature(symbol.as_bytes()).unwrap(), expected);
        }
    }

    /// Clang 18 and later add the parameter's own type, as for `enable_if_t<…, int> = 0` and `auto`.
    #[test]
    fn a_template_parameter_of_a_dependent_type_is_understood() {
        let symbol =
            b"_Z4condIiTnNSt9enable_ifIXaagtstT_Li2Esr3std11is_integralIS1_EE5valueEiE4typeELi0EEvS1_";
        assert_eq!(signature(symbol).unwrap(), "void cond<int, 0>(int)");
        assert_eq!(name(b"_Z3valITnDaLln3EEvv").unwrap(), "val<-3l>");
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
    fn nested_new_and_delete_take_no_time_and_their_letters_may_be_in_any_name() {
        capped(|| {
            for code in ["nw", "na", "dl", "da", "gsnw"] {
                assert_eq!(signature(format!("_Z1fIX{}", code.repeat(36)).as_bytes()), None);
            }
            let name = signature(format!("_Z1f{}", "8internaldl".repeat(9)).as_bytes()).unwrap();
            assert_eq!(name, format!("f({})", ["internal, double, long"; 9].join(", ")));
        });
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
