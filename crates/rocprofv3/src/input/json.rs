//! JSON, with the comments, trailing commas and single quotes that people write in it.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::text::CURLY_QUOTES;
use super::{Content, Fault, Node};

pub fn parse(text: &str) -> Result<Node, Fault> {
    // A lone backslash is more likely part of a path or a pattern than an escape.
    let options = ParseOptions {
        allow_extended_string_escapes: false,
        allow_missing_commas: false,
        ..Default::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|fault| {
        let rest = text.get(fault.range().start..).unwrap_or_default();
        let fix = match rest.chars().next() {
            Some(first) if CURLY_QUOTES.contains(&first) => "use straight quotes",
            _ if matches!(fault.kind(), ParseErrorKind::NestingDepthExceeded) => "the limit is 512 levels",
            Some('#') => "start a comment with //",
            Some('\\') => "write a backslash twice",
            _ if ["True", "False", "None"].iter().any(|word| rest.starts_with(word)) => {
                "write true, false or null"
            }
            _ => "check the commas, quotes and brackets up to there",
        };
        (
            fault.line_display(),
            format!("bad JSON at column {}: {}; {fix}", fault.column_display(), fault.kind()),
        )
    })?;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_of = |offset| line_ends.partition_point(|&end| end < offset) + 1;
    Ok(parsed.value.map_or(Node { line: 1, content: Content::Null }, |value| node(value, &line_of)))
}

fn node(value: Value<'_>, line_of: &dyn Fn(usize) -> usize) -> Node {
    let line = line_of(value.start());
    let content = match value {
        Value::NullKeyword(_) => Content::Null,
        Value::StringLit(text) => Content::Text(text.value.into()),
        Value::NumberLit(number) => Content::Text(number.value.into()),
        Value::BooleanLit(switch) => Content::Text(switch.value.to_string()),
        Value::Array(array) => {
            Content::List(array.elements.into_iter().map(|it| node(it, line_of)).collect())
        }
        Value::Object(object) => {
            let entries = object.properties.into_iter().map(|entry| {
                (
                    entry.name.into_string(),
                    Node { line: line_of(entry.range.start), ..node(entry.value, line_of) },
                )
            });
            Content::Map(entries.collect())
        }
    };
    Node { line, content }
}
