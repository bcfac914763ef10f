//! Going back to an earlier state, telling two states apart, and keeping one in a file.

mod compare;
mod content;
mod file;
mod history;
mod snapshot;

pub use compare::Difference;
pub(crate) use content::{ensure_pose, read_content, write_content};
pub use file::SavedWorldError;
pub(crate) use file::{framed, unframed};
pub use history::History;
pub use snapshot::Snapshot;
