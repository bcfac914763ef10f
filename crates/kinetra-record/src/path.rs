//! The way from a record to something in it.

use std::fmt::Write;

/// One step of the way from a record to something in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Into a field.
    Field(String),
    /// Into an item of a list.
    Item(usize),
}

/// A way, as in `pose.translation[2]`.
pub fn path_text<'a>(steps: impl IntoIterator<Item = &'a Step>) -> String {
    steps.into_iter().fold(String::new(), |mut text, step| {
        _ = match step {
            Step::Field(name) if text.is_empty() => write!(text, "{name}"),
            Step::Field(name) => write!(text, ".{name}"),
            Step::Item(index) => write!(text, "[{index}]"),
        };
        text
    })
}
