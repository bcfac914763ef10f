//! Going back to an earlier state, telling two states apart, and keeping one in a file.

mod compare;
mod content;
mod file;
mod history;
mod snapshot;

pub use compare::Difference;
pub(crate) use content::ensure_pose;
pub use file::SavedWorldError;
pub use history::History;
pub use snapshot::Snapshot;
