//! An input file, as its jobs. Whatever cannot be read in just one way is an error with its line.

mod json;
mod text;
mod yaml;

use crate::flags::{COUNTERS, FLAGS, Flag};
use crate::values::{Value, Values};

const SHAPE: &str = "the file must hold `jobs`, a list of jobs such as {\"kernel_trace\": true}";
const MOST_JOBS: usize = 1000;

/// What JSON and YAML have in common. Every scalar stays text, so `007` is a name and not a number.
#[derive(Clone, Debug)]
struct Node {
    line: usize,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Null,
    Text(String),
    List(Vec<Node>),
    /// A value's line is that of its key.
    Map(Vec<(String, Node)>),
}

/// A line and what is wrong with it.
type Fault = (usize, String);

pub fn jobs(path: &str, bytes: &[u8], warnings: &mut Vec<String>) -> Result<Vec<Values>, String> {
    let text = text::decode(bytes);
    let located = |(line, fault): Fault| format!("{path}:{line}: {fault}");
    let counters = text.lines().position(|line| line.starts_with("pmc") && line.contains(':'));
    if let Some(index) = counters.filter(|_| !text.contains("jobs")) {
        return Err(format!("{path}:{}: pmc is refused: {COUNTERS}", index + 1));
    }
    // The content decides, unless the name says YAML, which has its own flow style.
    let lower = path.to_ascii_lowercase();
    let says_yaml = lower.ends_with(".yaml") || lower.ends_with(".yml");
    let is_json = lower.ends_with(".json") || !says_yaml && text.trim_start().starts_with(['{', '[', '/']);
    let read = |root: Result<Node, Fault>| {
        let mut warnings = Vec::new();
        Ok::<_, String>((from_root(path, root.map_err(located)?, &mut warnings)?, warnings))
    };

    let (jobs, more) = if is_json {
        read(json::parse(&text))?
    } else if let Some(line) = text::first_indented_by_tab(&text) {
        // YAML forbids them, but they are safe where no width of a tab gives another meaning.
        let readings = [2, 4, 8].map(|width| read(yaml::parse(&text::expand_tabs(&text, width))));
        let meaning = |jobs: &[Values]| -> Vec<Vec<_>> {
            jobs.iter().map(|job| job.iter().map(|(name, it)| (*name, it.words.clone())).collect()).collect()
        };
        let meanings: Vec<_> = readings.iter().flatten().map(|(jobs, _)| meaning(jobs)).collect();
        if meanings.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(located((line, "the meaning depends on a tab's width; indent with spaces".into())));
        }
        let reading = readings.into_iter().reduce(|first, next| first.or_else(|fault| next.or(Err(fault))));
        let hint = |fault| format!("{fault} (line {line} has a tab; YAML is indented with spaces)");
        reading.expect("three widths").map_err(hint)?
    } else {
        read(yaml::parse(&text))?
    };
    warnings.extend(more);
    Ok(jobs)
}

fn from_root(path: &str, root: Node, warnings: &mut Vec<String>) -> Result<Vec<Values>, String> {
    let misshapen = |line| format!("{path}:{line}: {SHAPE}");
    let Content::Map(entries) = root.content else { return Err(misshapen(root.line)) };
    let mut list = None;
    for (key, node) in entries {
        let place = format!("{path}:{}: {key}", node.line);
        if spelled(&key) == "jobs" {
            if list.replace(node).is_some() {
                return Err(format!("{place} is given twice; join the two lists"));
            }
        } else if flag_for(&key).is_some() {
            return Err(format!("{place} is outside any job; {SHAPE}"));
        } else if !is_remark(&key) {
            warnings.push(format!("{place} has no effect: only `jobs` is read"));
        }
    }
    let list = list.ok_or_else(|| misshapen(root.line))?;
    let nodes = match list.content {
        Content::List(nodes) if !nodes.is_empty() => nodes,
        Content::Map(_) => vec![list],
        _ => return Err(misshapen(list.line)),
    };
    if let Some(Node { line, .. }) = nodes.get(MOST_JOBS) {
        return Err(format!("{path}:{line}: this job is past the limit of {MOST_JOBS} jobs"));
    }
    let job = |node: Node| match node.content {
        Content::Map(entries) => values(path, entries),
        _ => Err(misshapen(node.line)),
    };
    nodes.into_iter().map(job).collect()
}

fn values(path: &str, entries: Vec<(String, Node)>) -> Result<Values, String> {
    let mut values = Values::new();
    for (key, node) in entries.into_iter().filter(|(key, _)| !is_remark(key)) {
        let origin = format!("{path}:{}: {}", node.line, key.escape_debug());
        let Some(flag) = flag_for(&key) else {
            let fix = nearest(&key).map_or("keys are the flags of --help, with underscores".into(), |flag| {
                format!("write {}", flag.name.replace('-', "_"))
            });
            return Err(format!("{origin} is not a setting; {fix}"));
        };
        let mut words = Vec::new();
        flatten(&node, &mut words).map_err(|fault| format!("{origin}: {fault}"))?;
        if words.is_empty() {
            continue;
        }
        let value = Value::new(flag, words, origin)?;
        if let Some(first) = values.get(flag.name).filter(|first| first.words != value.words) {
            return Err(format!(
                "{} differs from {}; remove one, or start a new job",
                value.origin, first.origin
            ));
        }
        values.insert(flag.name, value);
    }
    Ok(values)
}

fn flatten(node: &Node, words: &mut Vec<String>) -> Result<(), &'static str> {
    match &node.content {
        Content::Null => {}
        Content::Text(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
            return Err("the value is not UTF-8; save the file as UTF-8");
        }
        Content::Text(text) if text.starts_with(text::CURLY_QUOTES) => {
            return Err("the value is in curly quotes; use straight ones");
        }
        Content::Text(text) if text.contains('\0') => return Err("the value has a NUL; remove it"),
        Content::Text(text) => words.push(text.trim_end_matches('\n').into()),
        Content::List(nodes) => return nodes.iter().try_for_each(|node| flatten(node, words)),
        Content::Map(_) => return Err("it takes a value or a list, not keys; check the indentation"),
    }
    Ok(())
}

/// Keys that people use for notes, since JSON has no comments.
fn is_remark(key: &str) -> bool {
    key.starts_with(['_', '$', '#', '/']) || ["name", "description", "comment"].contains(&&*spelled(key))
}

fn spelled(key: &str) -> String {
    key.trim().trim_start_matches('-').to_ascii_lowercase().replace(['_', ' '], "-")
}

fn flag_for(key: &str) -> Option<&'static Flag> {
    let name = spelled(key);
    FLAGS.iter().find(|flag| flag.name != "input" && (flag.name == name || flag.alias == Some(&name)))
}

/// The flag that the key starts and ends like, but for a slip of two letters.
fn nearest(key: &str) -> Option<&'static Flag> {
    let key = spelled(key);
    let slip = |flag: &&Flag| {
        let start = key.bytes().zip(flag.name.bytes()).take_while(|(a, b)| a == b).count();
        let end = key.bytes().rev().zip(flag.name.bytes().rev()).take_while(|(a, b)| a == b).count();
        key.len().max(flag.name.len()).saturating_sub(start + end)
    };
    FLAGS.iter().filter(|flag| flag.name != "input").min_by_key(slip).filter(|flag| slip(flag) <= 2)
}
