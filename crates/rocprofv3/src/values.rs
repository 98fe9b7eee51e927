//! A flag's value, checked and spelled one way, whether it came from the command line or a file.

use std::collections::BTreeMap;

use crate::flags::{Flag, Support, Takes};

const LONGEST_WORD: usize = 64 << 10;

#[derive(Clone, Debug)]
pub struct Value {
    pub flag: &'static Flag,
    /// A switch has `true` or `false`, and a choice is in lower case.
    pub words: Vec<String>,
    /// How a message names it: the flag, or the file, line and key.
    pub origin: String,
}

/// By the flag's name.
pub type Values = BTreeMap<&'static str, Value>;

impl Value {
    pub fn new(flag: &'static Flag, words: Vec<String>, origin: String) -> Result<Self, String> {
        if words.iter().any(|word| word.len() > LONGEST_WORD) {
            return Err(format!(
                "{origin} is longer than the limit of {} KiB for a value",
                LONGEST_WORD >> 10
            ));
        }
        let words = spell(flag.takes, words).map_err(|fault| format!("{origin}: {fault}"))?;
        let value = Self { flag, words, origin };
        let has = |word: &str| value.words.iter().any(|given| given == word);
        let refusal = match flag.name {
            "output-format" if has("otf2") => "wavetap writes no OTF2; use csv, json, pftrace or rocpd",
            "perfetto-backend" if has("system") => "wavetap feeds no Perfetto daemon; open its pftrace file",
            _ if flag.support == Support::Refused && !value.is_off() => flag.help,
            _ => return Ok(value),
        };
        Err(format!("{} is refused: {refusal}", value.origin))
    }

    pub fn is_off(&self) -> bool {
        self.flag.takes == Takes::Switch && self.words == ["false"]
    }
}

fn spell(takes: Takes, words: Vec<String>) -> Result<Vec<String>, String> {
    let choose = |choices: &[&str], word: &str| {
        let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(word.trim()));
        choice
            .map(|&choice| choice.to_owned())
            .ok_or_else(|| format!("{word:?} is not one of {}", choices.join(", ")))
    };
    match (takes, &words[..]) {
        (Takes::Many(_), _) | (Takes::One(_), [_]) => Ok(words),
        (Takes::OneOf(choices), [word]) => Ok(vec![choose(choices, word)?]),
        (Takes::ManyOf(choices), _) => {
            let words = words.iter().flat_map(|word| word.split([',', ' '])).filter(|word| !word.is_empty());
            let mut words = words.map(|word| choose(choices, word)).collect::<Result<Vec<_>, _>>()?;
            words.sort();
            words.dedup();
            Ok(words)
        }
        (Takes::Switch, [word]) => match word.trim().to_ascii_lowercase().as_str() {
            "true" | "t" | "yes" | "y" | "on" | "1" => Ok(vec!["true".into()]),
            "false" | "f" | "no" | "n" | "off" | "0" => Ok(vec!["false".into()]),
            _ => Err(format!("{word:?} is neither true nor false")),
        },
        _ => Err(format!("it takes one value, not {}", words.len())),
    }
}
