//! From text to a tree.
//!
//! Like the parsers that these formats are written for, it accepts undeclared prefixes and `--` in comments. It
//! expands no entities beyond XML's own.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Document, Node, Shared, StoredAttribute, Usage};
use crate::error::Loaded;
use crate::limits::{Limit, MOST_ATTRIBUTES, MOST_DEPTH, MOST_NAME_BYTES, at_most};
use crate::{LoadError, LoadProblem};

/// The attributes whose values are repeated in messages, in copies, or in the paths of other elements.
const NAMING: [&str; 6] = ["name", "class", "prefix", "sep", "meshdir", "assetdir"];

/// Finds the lines of offsets that never decrease.
struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl LineCounter<'_> {
    fn line_at(&mut self, offset: u64) -> u32 {
        let end = (offset as usize).clamp(self.offset, self.text.len());
        let ends_line = |&at: &usize| match self.text[at] {
            b'\r' => self.text.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line = self.line.saturating_add((self.offset..end).filter(ends_line).count() as u32);
        self.offset = end;
        self.line
    }
}

impl Document {
    pub fn parse(text: &str, file: &Path, shared: Rc<Shared>) -> Loaded<Self> {
        let mut document = Self { shared, ..Self::default() };
        document.add_file(text, file, 0)?;
        document.root().mark_read();
        Ok(document)
    }

    /// Adds a file's nodes, and returns the index of its root.
    pub(super) fn add_file(&mut self, text: &str, file: &Path, model: usize) -> Loaded<usize> {
        let text = text.trim_start_matches('\u{feff}');
        let at = |line| move |problem| LoadError::in_file(file, Some(line), problem);
        let syntax = |line, reason: String| at(line)(LoadProblem::Syntax(reason));
        let budget = &self.shared.budget;
        budget.spend(Limit::Files, 1).and_then(|()| budget.spend(Limit::TextBytes, text.len())).map_err(at(1))?;
        let (root, mut open) = (self.nodes.len(), Vec::<usize>::new());
        let mut lines = LineCounter { text: text.as_bytes(), offset: 0, line: 1 };
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        self.files.push(file.to_owned());
        self.models.push(model);
        loop {
            let line = lines.line_at(reader.buffer_position());
            match reader.read_event().map_err(|error| syntax(line, error.to_string()))? {
                Event::Start(_) if open.is_empty() && self.nodes.len() > root => {
                    return Err(syntax(line, "it has a second root element".to_owned()));
                }
                Event::Start(start) => {
                    at_most(MOST_DEPTH, "levels of nested elements", open.len() + 1).map_err(at(line))?;
                    open.push(self.add_node(&start, line, open.last().copied()).map_err(at(line))?);
                }
                Event::End(_) => drop(open.pop()),
                Event::Text(content) => self.add_text(open.last(), &content),
                Event::CData(content) => self.add_text(open.last(), &content),
                Event::Eof => break,
                _ => {}
            }
        }
        match open.last().map(|&index| &self.nodes[index]) {
            Some(node) => Err(syntax(node.line, format!("<{}> is never closed", node.tag))),
            None if self.nodes.len() == root => Err(syntax(1, "it has no element".to_owned())),
            None => Ok(root),
        }
    }

    fn add_node(&mut self, start: &BytesStart, line: u32, parent: Option<usize>) -> Result<usize, LoadProblem> {
        let short = |name: &str| at_most(MOST_NAME_BYTES, "bytes in one name", name.len());
        short(start.name().as_ref())?;
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            let attribute = attribute.map_err(|error| LoadProblem::Syntax(error.to_string()))?;
            let (name, raw) = (attribute.key.as_ref().to_owned(), attribute.value.into_owned());
            let value = quick_xml::escape::unescape(&raw).map(Cow::into_owned).unwrap_or(raw);
            short(if NAMING.contains(&&*name) { &value } else { &name })?;
            at_most(MOST_ATTRIBUTES, "attributes on one element", attributes.len() + 1)?;
            let is_about_xml = ["xmlns", "xml:", "xsi:"].iter().any(|prefix| name.starts_with(prefix));
            attributes.push(StoredAttribute { name, value, read: Cell::new(is_about_xml) });
        }
        attributes.shrink_to_fit();
        self.shared.budget.spend(Limit::Elements, 1)?;
        self.shared.budget.spend(Limit::Attributes, attributes.len())?;
        let (index, file, tag) = (self.nodes.len(), self.files.len() - 1, start.name().as_ref().to_owned());
        let usage = Cell::new(Usage::Unread);
        self.nodes.push(Node { tag, file, line, parent, attributes, children: Vec::new(), text: String::new(), usage });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(index);
        }
        Ok(index)
    }

    fn add_text(&mut self, node: Option<&usize>, content: &str) {
        if let Some(&node) = node.filter(|_| !content.trim_ascii().is_empty()) {
            self.nodes[node].text.push_str(content);
        }
    }
}
