//! The keys in an output folder or prefix, such as `%pid%`.

use std::collections::BTreeMap;

/// What the keys stand for in one process.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    /// Those that need no working out, such as `hostname` and `pid`.
    pub plain: BTreeMap<&'static str, String>,
    pub command: Vec<String>,
    pub variables: Vec<(String, String)>,
}

const SHORT: [(&str, &str); 5] =
    [("%h", "hostname"), ("%p", "pid"), ("%j", "job"), ("%r", "rank"), ("%s", "size")];
const VARIABLE: [(&str, &str); 5] =
    [("%env{", "}%"), ("%ENV{", "}%"), ("$env{", "}"), ("$ENV{", "}"), ("%q{", "}")];

/// Replaces each key once, so a value that looks like a key stays. Other text stays too.
pub fn expand(pattern: &str, keys: &Keys) -> String {
    let (mut rest, mut expanded) = (pattern, String::new());
    while let Some(first) = rest.chars().next() {
        let (value, after) = keys.at_start_of(rest).unwrap_or((first.into(), &rest[first.len_utf8()..]));
        expanded += &value;
        rest = after;
    }
    expanded
}

impl Keys {
    fn at_start_of<'a>(&self, text: &'a str) -> Option<(String, &'a str)> {
        let between = |(open, close): (&str, &str)| text.strip_prefix(open)?.split_once(close);
        let variable = VARIABLE.into_iter().find_map(between).map(|(name, after)| {
            let value = self.variables.iter().find(|(variable, _)| variable == name);
            (value.map(|(_, value)| value.clone()).unwrap_or_default(), after)
        });
        let long = || {
            let (name, after) = [("%", "%"), ("{", "}")].into_iter().find_map(between)?;
            Some((self.value(name)?, after))
        };
        let short =
            || SHORT.iter().find_map(|(form, name)| Some((self.value(name)?, text.strip_prefix(form)?)));
        variable.or_else(long).or_else(short)
    }

    fn value(&self, name: &str) -> Option<String> {
        // A word must not lead out of the folder, or hide the file.
        let word = |word: &String| {
            word.trim().replace('/', "_").trim_start_matches('.').trim_start_matches('_').to_owned()
        };
        let joined = |skip| self.command.iter().skip(skip).map(word).collect::<Vec<_>>().join("_");
        let tag = self.command.first().and_then(|program| program.rsplit('/').next()).unwrap_or_default();
        match name {
            "tag" => Some(tag.into()),
            "argv" => Some(joined(0)),
            "args" => Some(joined(1)),
            "argt" => Some(format!("{tag}{}", joined(1))),
            _ => self.plain.get(name).cloned().or_else(|| {
                let index: usize = name.strip_prefix("arg")?.parse().ok()?;
                Some(self.command.get(index).map(word).unwrap_or_default())
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_key_is_replaced_once_and_other_text_stays() {
        let plain =
            [("hostname", "n1"), ("pid", "7"), ("ppid", "6"), ("rank", "3"), ("size", "4"), ("job", "0")];
        let keys = Keys {
            plain: plain.map(|(name, value)| (name, value.into())).into(),
            command: ["./bin/app", "../in/a.dat", "%pid%"].map(String::from).into(),
            variables: vec![("USER".into(), "ann".into())],
        };
        for (pattern, expected) in [
            ("%hostname%/%pid%", "n1/7"),
            ("{ppid}-%ppid%-%p", "6-6-7"),
            ("%h.%j.%r%s", "n1.0.34"),
            ("%tag%|%arg1%|{arg9}|%arg2%", "app|in_a.dat||%pid%"),
            ("%argv%|%args%|%argt%", "bin_app_in_a.dat_%pid%|in_a.dat_%pid%|appin_a.dat_%pid%"),
            ("%env{USER}%$ENV{USER}%q{USER}%q{UNSET}", "annannann"),
            ("é 100% {x} %q{", "é 100% {x} %q{"),
        ] {
            assert_eq!(expand(pattern, &keys), expected);
        }
    }
}
