//! YAML, with its anchors and merge keys.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Content, Fault, Node};

/// Aliases of aliases can ask for any amount of memory, and nesting for any amount of stack.
const MOST_NODES: usize = 100_000;
const DEEPEST: usize = 32;

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// With the number of nodes in each.
    anchors: BTreeMap<usize, (Node, usize)>,
    nodes: usize,
}

pub fn parse(text: &str) -> Result<Node, Fault> {
    let mut reader = Reader { parser: Parser::new_from_str(text), anchors: BTreeMap::new(), nodes: 0 };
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
                Err(fault) => {
                    let fix = "check the indentation, and quote a value that starts with % or {";
                    return Err((fault.marker().line(), format!("bad YAML: {}; {fix}", fault.info())));
                }
            }
        };
        let (line, before) = (span.start.line(), self.nodes);
        if depth > DEEPEST || self.nodes > MOST_NODES {
            return Err((line, "this is too deep or too large for a list of jobs".into()));
        }
        self.nodes += 1;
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
                let (node, size) =
                    self.anchors.get(&anchor).ok_or((line, "an alias is inside its own anchor".into()))?;
                self.nodes += size;
                (0, node.content.clone())
            }
            _ => return Ok(None),
        };
        let node = Node { line, content };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.nodes - before));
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
    for node in merged {
        let Content::Map(more) = node.content else { return Err((node.line, "`<<` takes a map".into())) };
        let new: Vec<_> =
            more.into_iter().filter(|(name, _)| entries.iter().all(|own| own.0 != *name)).collect();
        entries.extend(new);
    }
    Ok(Content::Map(entries))
}
