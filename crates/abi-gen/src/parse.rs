//! Reads `.api` files into a [`Description`].
//!
//! A statement is a keyword at the start of a line, and runs on over indented lines.

use std::fs;
use std::path::{Path, PathBuf};

use crate::declaration::{Declaration, Signature, number};
use crate::model::*;

struct Statement<'a> {
    keyword: &'a str,
    line: usize,
    doc: Vec<String>,
    /// The rest of the first line, then each further line.
    lines: Vec<&'a str>,
}

impl Description {
    /// Reads every `.api` file under `folder`. An error starts with the file and line at fault.
    pub fn load(folder: &Path) -> Result<Description, String> {
        let mut paths = Vec::new();
        find_files(folder, &mut paths).map_err(|error| format!("{}: {error}", folder.display()))?;
        paths.sort();
        let mut files = Vec::new();
        for path in paths {
            let name = path.display().to_string();
            let text = fs::read_to_string(&path).map_err(|error| format!("{name}: {error}"))?;
            files.push((name, text));
        }
        Description::parse(&files)
    }

    /// Reads a description from the name and text of each of its files.
    pub fn parse(files: &[(String, String)]) -> Result<Description, String> {
        let files = files.iter().map(|(name, text)| statements(name, text).map(|list| (name, list)));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let mut description = Description::default();
        // Tables come first, because the other statements refer to them.
        for tables in [true, false] {
            for (name, list) in &files {
                let mut file = FileState { module: None, first_section: description.sections.len() };
                for statement in list.iter().filter(|statement| (statement.keyword == "calls") == tables) {
                    let origin = format!("{name}:{}", statement.line);
                    description.add(statement, &origin, &mut file).map_err(|e| format!("{origin}: {e}"))?;
                }
            }
        }
        description.index_and_validate()?;
        Ok(description)
    }

    fn add(&mut self, statement: &Statement, origin: &str, file: &mut FileState) -> Result<(), String> {
        let argument = statement.lines[0].trim().to_owned();
        let doc = statement.doc.clone();
        match statement.keyword {
            "module" => file.module = Some(argument),
            "calls" => self.tables.push(table(statement, origin)?),
            "view" => self.tables.push(self.view(statement, origin)?),
            "hip_tracer_ids" => {
                let calls = statement.lines[1..].iter().map(|line| self.tracer_call(line));
                self.hip_tracer_calls = calls.collect::<Result<_, _>>()?;
            }
            "header" | "foreign" => {
                let (foreign, path) = match (statement.keyword, argument.split_once(' ')) {
                    ("header", None) => (None, argument),
                    ("foreign", Some((chooser, path))) => (Some(chooser.to_owned()), path.to_owned()),
                    _ => return Err("expected `header PATH` or `foreign MACRO PATH`".to_owned()),
                };
                let module = file.module.clone();
                self.sections.push(Section { path, foreign, module, doc, items: Vec::new() });
            }
            _ => {
                let kinds = self.kinds(statement)?;
                let section = self.sections[file.first_section..].last_mut();
                let items = &mut section.ok_or("a `header` or `foreign` statement must come first")?.items;
                let item = |kind| Item { doc: doc.clone(), origin: origin.to_owned(), kind };
                items.extend(kinds.into_iter().map(item));
            }
        }
        Ok(())
    }

    fn kinds(&self, statement: &Statement) -> Result<Vec<Kind>, String> {
        let text = statement.lines.join(" ");
        let words: Vec<_> = text.split_whitespace().collect();
        let sketch = |class| words.iter().map(move |&name| Kind::Sketch { name: name.to_owned(), class });
        Ok(vec![match (statement.keyword, &words[..]) {
            ("|", _) => Kind::Verbatim(statement.lines.iter().map(|&line| line.to_owned()).collect()),
            ("include", [_, ..]) => {
                return Ok(words.iter().map(|&path| Kind::Include(path.into())).collect());
            }
            ("define", &[name, value]) => Kind::Define { name: name.to_owned(), value: number(value)? },
            ("typedef", _) => Kind::Typedef(Declaration::parse(&text)?),
            ("callback", _) => Kind::Callback(Signature::parse(&text)?),
            ("function", _) => Kind::Function(Signature::parse(&text)?),
            ("enum", &[name, prefix, ..]) => {
                let lines = statement.lines[1..].iter().map(|&line| match line.strip_prefix("calls ") {
                    Some(table) => Ok(self.known_table(table)?.names().collect::<Vec<_>>().join(" ")),
                    None => Ok(line.to_owned()),
                });
                Kind::Enum(enumeration(name, prefix, &lines.collect::<Result<Vec<_>, String>>()?)?)
            }
            ("struct" | "union", &[name, _, ..]) => {
                let mut lines = statement.lines.clone();
                lines[0] = lines[0].trim_start().trim_start_matches(name);
                let tag = lines[0].trim().strip_prefix("tag=").map(str::to_owned);
                let members = record(statement.keyword == "union", &lines[tag.is_some().into()..])?;
                Kind::Record { name: name.to_owned(), record: Record { tag, ..members } }
            }
            ("enums", _) => return Ok(sketch(Class::Enum).collect()),
            ("handles", _) => return Ok(sketch(Class::Handle).collect()),
            ("opaque", _) => return Ok(sketch(Class::Opaque).collect()),
            ("ids", &[table]) => Kind::Enum(self.known_table(table)?.ids()),
            ("prototypes", &[table]) => {
                let calls = self.known_table(table)?.calls.iter();
                return Ok(calls.map(|call| Kind::Function(call.signature.clone())).collect());
            }
            ("dispatch", &[name, table]) => return self.known_table(table)?.dispatch(name),
            (keyword, _) => return Err(format!("`{keyword} {}` is not a statement", statement.lines[0])),
        }])
    }

    /// The first calls of some tables in one list. A signature replaces the call of its name, or is added.
    fn view(&self, statement: &Statement, origin: &str) -> Result<Table, String> {
        let mut head = statement.lines[0].split_whitespace();
        let name = head.next().ok_or("expected `view NAME TABLE=COUNT…`")?.to_owned();
        let mut calls = Vec::new();
        for part in head {
            let (table, count) = part.split_once('=').ok_or("expected `view NAME TABLE=COUNT…`")?;
            let first = self.known_table(table)?.calls.get(..number(count)?);
            calls.extend_from_slice(first.ok_or(format!("`{table}` has fewer than {count} calls"))?);
        }
        for own in calls_of(&statement.lines[1..])? {
            match calls.iter_mut().find(|call| call.signature.name == own.signature.name) {
                Some(call) => call.signature = own.signature,
                None => calls.push(own),
            }
        }
        let (doc, origin) = (statement.doc.clone(), origin.to_owned());
        Ok(Table { name, doc, origin, first_slot: 0, calls, is_view: true })
    }
}

struct FileState {
    module: Option<String>,
    first_section: usize,
}

fn find_files(folder: &Path, found: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "api") {
            found.push(path);
        }
    }
    Ok(())
}

fn statements<'a>(file: &str, text: &'a str) -> Result<Vec<Statement<'a>>, String> {
    let mut list: Vec<Statement> = Vec::new();
    let mut doc = Vec::new();
    let mut previous = "";
    for (line, text) in (1..).zip(text.lines()) {
        let (keyword, rest) = text.split_once(' ').unwrap_or((text, ""));
        match (keyword, list.last_mut()) {
            _ if text.trim().is_empty() || text.trim_start().starts_with('#') => {}
            ("///", _) => doc.push(rest.to_owned()),
            ("", Some(last)) => last.lines.push(rest.trim()),
            ("", None) => return Err(format!("{file}:{line}: this indented line continues nothing")),
            ("|", Some(last)) if previous.starts_with('|') => last.lines.push(rest),
            _ => list.push(Statement { keyword, line, doc: std::mem::take(&mut doc), lines: vec![rest] }),
        }
        previous = text;
    }
    Ok(list)
}

/// Splits a line from its trailing `///` comment.
fn split_doc(line: &str) -> (&str, Option<String>) {
    line.split_once("///").map_or((line, None), |(code, doc)| (code, Some(doc.trim().to_owned())))
}

fn enumeration(name: &str, prefix: &str, lines: &[String]) -> Result<Enum, String> {
    let mut values: Vec<Enumerator> = Vec::new();
    for (words, doc) in lines.iter().map(|line| split_doc(line)) {
        for word in words.split_whitespace() {
            let (suffix, value) = match word.split_once('=') {
                Some((suffix, value)) => (suffix, number(value)?),
                None => (word, values.last().map_or(0, |last| last.value + 1)),
            };
            values.push(Enumerator { name: format!("{prefix}{suffix}"), value, doc: doc.clone() });
        }
    }
    if values.is_empty() {
        return Err(format!("`{name}` has no enumerators"));
    }
    Ok(Enum { name: name.to_owned(), values })
}

fn record(is_union: bool, lines: &[&str]) -> Result<Record, String> {
    let mut current = Record { is_union, tag: None, members: Vec::new() };
    let mut enclosing = Vec::new();
    // A nested record whose `}` has been read, and whose name has not.
    let mut closed = None;
    for (code, doc) in lines.iter().map(|line| split_doc(line)) {
        for piece in code.split_inclusive([';', '{', '}']).map(str::trim).filter(|piece| !piece.is_empty()) {
            match piece.strip_suffix(';').map(str::trim) {
                Some(text) => current.members.push(match (closed.take(), text.strip_prefix("calls ")) {
                    (Some(record), _) => {
                        Member::Nested { name: (!text.is_empty()).then(|| text.to_owned()), record }
                    }
                    (None, Some(table)) => Member::Calls(table.to_owned()),
                    (None, None) => {
                        Member::Field { declaration: Declaration::parse(text)?, doc: doc.clone() }
                    }
                }),
                None if piece == "struct {" || piece == "union {" => {
                    let nested = Record { is_union: piece == "union {", tag: None, members: Vec::new() };
                    enclosing.push(std::mem::replace(&mut current, nested));
                }
                None if piece == "}" => {
                    let outer = enclosing.pop().ok_or("a `}` closes nothing")?;
                    closed = Some(std::mem::replace(&mut current, outer));
                }
                None => return Err(format!("`{piece}` lacks its `;`")),
            }
        }
    }
    if !enclosing.is_empty() || closed.is_some() {
        return Err("a nested record lacks its `};`".to_owned());
    }
    Ok(current)
}

fn table(statement: &Statement, origin: &str) -> Result<Table, String> {
    let head = statement.lines[0].split_once(" first_slot=");
    let (name, first_slot) = head.ok_or("expected `calls NAME first_slot=OFFSET`")?;
    let calls = calls_of(&statement.lines[1..])?;
    let (name, origin) = (name.trim().to_owned(), origin.to_owned());
    Ok(Table {
        name,
        doc: statement.doc.clone(),
        origin,
        first_slot: number(first_slot)?,
        calls,
        is_view: false,
    })
}

fn calls_of(lines: &[&str]) -> Result<Vec<Call>, String> {
    let (mut calls, mut since) = (Vec::new(), None);
    for line in lines {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["since", version, step] => since = Some((version.to_owned(), number(step)?)),
            _ => calls.push(Call { signature: Signature::parse(line)?, since: since.clone() }),
        }
    }
    Ok(calls)
}
