//! YAML, with its anchors and merge keys.

use std::collections::{BTreeMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Content, Fault, Node};

/// Aliases of aliases can ask for any amount of memory, and nesting for any amount of stack.
const MOST_NODES: usize = 100_000;
const MOST_TEXT: usize = 4 << 20;
const DEEPEST: usize = 32;

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: BTreeMap<usize, Node>,
    /// What has been made so far, with the copies for anchors and aliases.
    made: Size,
}

#[derive(Default)]
struct Size {
    nodes: usize,
    text: usize,
}

impl Size {
    /// Adds one node at `depth`, without those in it.
    fn add(&mut self, text: usize, depth: usize) -> Result<(), String> {
        (self.nodes, self.text) = (self.nodes + 1, self.text + text);
        let limit = match *self {
            _ if depth > DEEPEST => format!("{DEEPEST} levels"),
            Self { nodes, .. } if nodes > MOST_NODES => format!("{MOST_NODES} keys and values"),
            Self { text, .. } if text > MOST_TEXT => format!("{} MiB of text", MOST_TEXT >> 20),
            _ => return Ok(()),
        };
        Err(format!("with its aliases spelled out, the file is past the limit of {limit}"))
    }

    fn copy(&mut self, node: &Node, depth: usize) -> Result<Node, String> {
        self.add_all(node, depth).map(|()| node.clone())
    }

    fn add_all(&mut self, node: &Node, depth: usize) -> Result<(), String> {
        self.add(if let Content::Text(text) = &node.content { text.len() } else { 0 }, depth)?;
        match &node.content {
            Content::List(nodes) => nodes.iter().try_for_each(|node| self.add_all(node, depth + 1)),
            Content::Map(entries) => entries.iter().try_for_each(|(key, node)| {
                self.add(key.len(), depth + 1).and_then(|()| self.add_all(node, depth + 1))
            }),
            Content::Null | Content::Text(_) => Ok(()),
        }
    }
}

pub fn parse(text: &str) -> Result<Node, Fault> {
    let mut reader =
        Reader { parser: Parser::new_from_str(text), anchors: BTreeMap::new(), made: Size::default() };
    let mut root = None;
    while let Some(document) = reader.node(0)? {
        let line = document.line;
        if !matches!(document.content, Content::Null) && root.replace(document).is_some() {
            return Err((line, "a second YAML document starts here; put all jobs in one list".into()));
        }
    }
    Ok(root.unwrap_or(Node { line: 1, content: Content::Null }))
}

impl Reader<'_> {
    /// `None` at the end of the list, map or file.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Fault> {
        let (event, span) = loop {
            match self.parser.next_event().transpose() {
                Ok(Some((Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _))) => {}
                Ok(Some(next)) => break next,
                Ok(None) => return Ok(None),
                // The scanner looks ahead, and has a greater limit of its own.
                Err(fault) if fault.info().contains("recursion limit") => {
                    return Err((
                        fault.marker().line(),
                        format!("the file is past the limit of {DEEPEST} levels"),
                    ));
                }
                Err(fault) => {
                    let fix = "check the indentation, and quote a value that starts with % or {";
                    return Err((fault.marker().line(), format!("bad YAML: {}; {fix}", fault.info())));
                }
            }
        };
        let line = span.start.line();
        let here = |fault| (line, fault);
        match &event {
            Event::Scalar(text, ..) => self.made.add(text.len(), depth).map_err(here)?,
            Event::SequenceStart(..) | Event::MappingStart(..) => self.made.add(0, depth).map_err(here)?,
            _ => {}
        }
        let (anchor, content) = match event {
            Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                if ["", "~", "null", "Null", "NULL"].contains(&&*text) =>
            {
                (anchor, Content::Null)
            }
            Event::Scalar(text, _, anchor, _) => (anchor, Content::Text(text.into())),
            Event::SequenceStart(anchor, _) => (anchor, Content::List(self.children(depth)?)),
            Event::MappingStart(anchor, _) => (anchor, map(self.children(depth)?)?),
            Event::Alias(anchor) => {
                let node =
                    self.anchors.get(&anchor).ok_or((line, "an alias is inside its own anchor".into()))?;
                (0, self.made.copy(node, depth).map_err(here)?.content)
            }
            _ => return Ok(None),
        };
        let node = Node { line, content };
        if anchor != 0 {
            self.anchors.insert(anchor, self.made.copy(&node, depth).map_err(here)?);
        }
        Ok(Some(node))
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Fault> {
        std::iter::from_fn(|| self.node(depth + 1).transpose()).collect()
    }
}

/// `nodes` is each key and then its value.
fn map(nodes: Vec<Node>) -> Result<Content, Fault> {
    let (mut entries, mut merged) = (Vec::new(), Vec::new());
    let mut nodes = nodes.into_iter();
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        match (key.content, value.content) {
            (Content::Text(name), Content::List(maps)) if name == "<<" => merged.extend(maps),
            (Content::Text(name), content) if name == "<<" => merged.push(Node { line: key.line, content }),
            (Content::Text(name), content) => entries.push((name, Node { line: key.line, content })),
            _ => return Err((key.line, "a key must be a name".into())),
        }
    }
    let mut names: HashSet<_> = entries.iter().map(|(name, _)| name.clone()).collect();
    for node in merged {
        let Content::Map(more) = node.content else { return Err((node.line, "`<<` takes a map".into())) };
        let new: Vec<_> = more.into_iter().filter(|(name, _)| !names.contains(name)).collect();
        names.extend(new.iter().map(|(name, _)| name.clone()));
        entries.extend(new);
    }
    Ok(Content::Map(entries))
}
