//! Makes C cases for a library's functions out of a `.rules` file in `tests/programs/misuse`.
//!
//! | line | meaning |
//! |---|---|
//! | `\| TEXT` | C, ahead of the cases |
//! | `values NAME = A \| B` | a name for several bad values; `RANGE` is those outside the parameter's enumeration |
//! | `call FUNCTIONS = RESULT` | what valid arguments give; indented `before C` and `after C` run around each case |
//! | `argument FUNCTIONS : PARAMETERS = VALUE` | a valid value; each indented `BAD \| BAD => RESULT` makes cases |
//!
//! Functions and parameters are lists of patterns, in which `%` is any text. The first rule that fits
//! counts, and there must be one. In a case one argument is bad and the others are valid. `PLACE` is
//! the parameter's position, and `cases.h` has the other words.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Write;

use super::declarations::{Declarations, Function, split};

struct Rule {
    line: String,
    functions: String,
    /// `None` in the rule of a call.
    parameters: Option<String>,
    value: String,
    details: Vec<String>,
    is_used: Cell<bool>,
}

#[derive(Default)]
pub struct Rules {
    pub preamble: String,
    values: HashMap<String, String>,
    rules: Vec<Rule>,
}

fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('%') else { return pattern == text };
    text.strip_prefix(start).is_some_and(|rest| (0..=rest.len()).any(|skip| fits(pattern, &rest[skip..])))
}

fn any_fits(patterns: &str, text: &str) -> bool {
    patterns.split(", ").any(|pattern| fits(pattern, text))
}

impl Rules {
    /// `fallbacks` may have rules that nothing uses.
    pub fn parse(own: &str, fallbacks: &str) -> Self {
        let mut all = Self::default();
        own.lines().for_each(|line| all.add(line, false));
        fallbacks.lines().for_each(|line| all.add(line, true));
        all
    }

    fn add(&mut self, line: &str, is_used: bool) {
        let Some((keyword, rest)) = line.split_once(' ') else { return };
        let sides = || rest.split_once(" = ").unwrap_or_else(|| panic!("no value in `{line}`"));
        match keyword {
            "#" => {}
            "|" => writeln!(self.preamble, "{rest}").unwrap(),
            "" => self.rules.last_mut().unwrap().details.push(rest.trim().to_owned()),
            "values" => _ = self.values.insert(sides().0.to_owned(), sides().1.to_owned()),
            "call" | "argument" => {
                let mut patterns = sides().0.split(" : ").map(str::to_owned);
                self.rules.push(Rule {
                    line: line.to_owned(),
                    functions: patterns.next().unwrap(),
                    parameters: patterns.next(),
                    value: sides().1.to_owned(),
                    details: Vec::new(),
                    is_used: Cell::new(is_used),
                });
            }
            _ => panic!("`{line}` is no rule"),
        }
    }

    fn find(&self, function: &str, parameter: Option<&str>) -> &Rule {
        let rule = self.rules.iter().find(|rule| {
            any_fits(&rule.functions, function)
                && match (&rule.parameters, parameter) {
                    (Some(patterns), Some(parameter)) => any_fits(patterns, parameter),
                    (patterns, parameter) => patterns.is_none() && parameter.is_none(),
                }
        });
        let rule = rule.unwrap_or_else(|| panic!("no rule fits {function}({})", parameter.unwrap_or("…")));
        rule.is_used.set(true);
        rule
    }

    /// Each bad value, with the result that it must give.
    fn bad_values<'a>(&self, rule: &'a Rule, ty: &str, declared: &Declarations) -> Vec<(String, &'a str)> {
        assert!(!rule.details.is_empty(), "`{}` has no bad value", rule.line);
        let mut found = Vec::new();
        for detail in &rule.details {
            let (values, result) =
                detail.split_once(" => ").unwrap_or_else(|| panic!("no result in `{detail}`"));
            for value in values.split(" | ") {
                let values = match self.values.get(value).map_or(value, String::as_str) {
                    "RANGE" => declared.outside(ty),
                    values => values.split(" | ").map(str::to_owned).collect(),
                };
                found.extend(values.into_iter().map(|value| (value, result)));
            }
        }
        found
    }

    /// The valid call comes last, and so shows that the others have left things as they were.
    fn cases_of(&self, function: &Function, declared: &Declarations) -> String {
        let Function { name, returns, parameters } = function;
        let call = self.find(name, None);
        let around = |word| call.details.iter().find_map(|line| line.strip_prefix(word)).unwrap_or_default();
        let rules: Vec<_> = parameters.iter().map(|parameter| self.find(name, Some(parameter))).collect();
        let argument = |place: usize, value: &str| {
            let (ty, value) = (split(&parameters[place]).0, value.replace("PLACE", &place.to_string()));
            if ty.contains('*') { format!("({ty})({value})") } else { format!("({ty}){{{value}}}") }
        };
        let is_status = returns.ends_with("status_t") || returns.ends_with("error_code_t");
        let case = |bad: Option<(usize, &str)>, expected: &str| {
            let value =
                |place: usize| bad.filter(|bad| bad.0 == place).map_or(&*rules[place].value, |bad| bad.1);
            let arguments: Vec<_> = (0..rules.len()).map(|place| argument(place, value(place))).collect();
            let result = match format!("ENTRY({name})({})", arguments.join(", ")) {
                call if returns == "void" => format!("({call}, 0)"),
                call if returns.ends_with('*') => format!("{call} != NULL"),
                call => call,
            };
            let which = bad.map_or("valid".into(), |(place, value)| {
                format!("{} = {value}", split(&parameters[place]).1)
            });
            let label = format!("{name}\t{which}\t{is_status}");
            format!(
                "if (case_begins(label = {label:?}, valid, {expected})) {{ {}; got = case_ends({result}); {}; }}\n",
                around("before "),
                around("after "),
            )
        };
        let mut text = format!(
            "static void try_{name}(void) {{\nconst char *label;\nlong got, valid = {};\n",
            call.value
        );
        for (place, rule) in rules.iter().enumerate() {
            for (value, expected) in self.bad_values(rule, &split(&parameters[place]).0, declared) {
                text += &case(Some((place, &value)), expected);
            }
        }
        text + &case(None, "ACCEPTED") + "}\n"
    }

    /// A whole program, but for what the preamble brings.
    pub fn program(&self, functions: &[Function], declared: &Declarations) -> String {
        let cases: String = functions.iter().map(|function| self.cases_of(function, declared)).collect();
        let calls: String = functions.iter().map(|function| format!("try_{}();\n", function.name)).collect();
        let unused: Vec<_> =
            self.rules.iter().filter(|rule| !rule.is_used.get()).map(|rule| &rule.line).collect();
        assert!(unused.is_empty(), "these rules fit nothing: {unused:#?}");
        format!("{}{cases}static void run_cases(void) {{\n{calls}}}\n", self.preamble)
    }
}
