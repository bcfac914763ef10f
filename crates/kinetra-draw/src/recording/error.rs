//! What can go wrong with a recording.

use std::io;
use std::path::PathBuf;

/// Why a [`Recording`](crate::Recording) could not be made, written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its fields")]
pub enum RecordingError {
    /// It was given an impossible number of frames a second.
    #[error("the frame rate is {given}; give a positive, finite number of frames a second")]
    #[non_exhaustive]
    FrameRate { given: f64 },
    /// It would not fit in a file that viewers open.
    #[error("the recording is too large for a glTF file; record a shorter time, or fewer frames a second")]
    TooLarge,
    /// It does not begin as a binary glTF file does.
    #[error("this is not a binary glTF file")]
    NotGlb,
    /// It is glTF, but from another program.
    #[error("this glTF file is not a recording that kinetra wrote; open it in a glTF viewer")]
    Foreign,
    /// It is of a layout that this version does not know.
    #[error("the recording is from a later version of kinetra; upgrade to replay it, or open it in a glTF viewer")]
    Newer,
    /// It is cut short, has been altered, or holds what no recording can.
    #[error("the recording is damaged: {problem}")]
    #[non_exhaustive]
    Damaged { problem: String },
    /// The operating system refused.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io { path: PathBuf, source: io::Error },
}

pub(crate) type Checked<T = ()> = Result<T, RecordingError>;

pub(crate) fn damaged(problem: impl Into<String>) -> RecordingError {
    RecordingError::Damaged { problem: problem.into() }
}

pub(crate) fn ensure(holds: bool, problem: &str) -> Checked {
    if holds { Ok(()) } else { Err(damaged(problem)) }
}
