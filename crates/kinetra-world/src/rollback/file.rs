//! A saved world's frame: what marks it, says how to read it, and shows that it is whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kinetra_math::{Fixed, Scalar};
use kinetra_record::Fault;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Number, World};

/// As in PNG's, the first byte and the last four show up a transfer that took it for text.
const MAGIC: &[u8; 12] = b"\x89kinetra\r\n\x1a\n";
const VERSION: u16 = 1;
/// Each is stored as its place here, counted from 1.
const NUMBER_TYPES: [&str; 3] = [f32::NAME, f64::NAME, Fixed::NAME];
/// The magic, the version, the number type and the length of the content.
const HEADER: usize = 24;
const CHECKSUM: usize = 8;

/// Why a world could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its fields")]
pub enum SavedWorldError {
    /// It does not begin as a saved world does.
    #[error("this is not a saved world; if it was one, it may have been copied as text")]
    Foreign,
    /// It is shorter than it says. Both lengths are in bytes.
    #[error("the saved world is cut short: it has {found} bytes of at least {expected}")]
    #[non_exhaustive]
    Truncated { found: u64, expected: u64 },
    /// Its checksum does not match, or something follows it.
    #[error("the saved world has been altered: its checksum or its length is wrong")]
    Altered,
    /// It has a format version, a field or a kind of thing that this version does not know.
    #[error("the saved world is from a later version of kinetra: it has {novelty}; upgrade to read it")]
    #[non_exhaustive]
    Newer { novelty: String },
    /// It is of another number type.
    #[error("the world was saved in {found}, and cannot go on in {expected}; read it as {found}")]
    #[non_exhaustive]
    NumberType { found: &'static str, expected: &'static str },
    /// It is whole, but holds what no world can.
    #[error("the saved world is not valid: {place}{}{problem}", if place.is_empty() { "" } else { ": " })]
    #[non_exhaustive]
    Invalid { place: String, problem: String },
    /// The operating system refused.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io { path: PathBuf, source: io::Error },
}

#[doc(hidden)]
impl From<Fault> for SavedWorldError {
    fn from(fault: Fault) -> Self {
        let (place, problem) = (fault.place(), fault.problem().to_owned());
        match fault.is_unknown() {
            true if place.is_empty() => Self::Newer { novelty: format!("`{problem}`") },
            true => Self::Newer { novelty: format!("`{problem}` in {place}") },
            false => Self::Invalid { place, problem },
        }
    }
}

pub(crate) fn framed(number: &str, content: &[u8]) -> Vec<u8> {
    let number = NUMBER_TYPES.iter().position(|&name| name == number).map_or(0, |place| place as u16 + 1);
    let length = content.len() as u64;
    let mut bytes = Vec::with_capacity(HEADER + content.len() + CHECKSUM);
    for part in [&MAGIC[..], &VERSION.to_le_bytes(), &number.to_le_bytes(), &length.to_le_bytes(), content] {
        bytes.extend_from_slice(part);
    }
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The content. The frame is the same in every version, so damage is not mistaken for a later one.
pub(crate) fn unframed<'a>(expected: &'static str, bytes: &'a [u8]) -> Result<&'a [u8], SavedWorldError> {
    if !bytes.iter().zip(MAGIC).all(|(byte, magic)| byte == magic) {
        return Err(SavedWorldError::Foreign);
    }
    let (found, length) = (bytes.len() as u64, bytes.get(16..HEADER).map_or(0, little_endian));
    let whole = length.saturating_add((HEADER + CHECKSUM) as u64);
    if found < whole {
        return Err(SavedWorldError::Truncated { found, expected: whole });
    }
    let (summed, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    if found > whole || xxh3_64(summed) != little_endian(checksum) {
        return Err(SavedWorldError::Altered);
    }
    let (version, number) = (little_endian(&bytes[12..14]), little_endian(&bytes[14..16]));
    if version != u64::from(VERSION) {
        return Err(SavedWorldError::Newer { novelty: format!("format version {version}") });
    }
    match NUMBER_TYPES.get((number as usize).wrapping_sub(1)) {
        Some(&found) if found == expected => Ok(&summed[HEADER..]),
        Some(&found) => Err(SavedWorldError::NumberType { found, expected }),
        None => Err(SavedWorldError::Newer { novelty: format!("number type {number}") }),
    }
}

/// A file's bytes, up to one past the length that it states. So a foreign file of any size is refused at once.
fn read_frame(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(HEADER as u64).read_to_end(&mut bytes)?;
    if let Some(length) = bytes.get(16..HEADER).filter(|_| bytes.starts_with(MAGIC)).map(little_endian) {
        file.take(length.saturating_add(CHECKSUM as u64 + 1)).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn refusal_of(path: &Path) -> impl FnOnce(io::Error) -> SavedWorldError {
    |source| SavedWorldError::Io { path: path.into(), source }
}

impl<S: Number> World<S> {
    /// The whole world, in a form that any platform and any later version can read.
    ///
    /// Read by the same version, it goes on to the bit as this one does.
    pub fn to_bytes(&self) -> Vec<u8> {
        framed(S::NAME, &self.write_content(true))
    }

    /// [`Self::to_bytes`] without the solver's caches. It is smaller, and goes on much as this one does.
    pub fn to_compact_bytes(&self) -> Vec<u8> {
        framed(S::NAME, &self.write_content(false))
    }

    /// The world that was saved, with its handles. It has one thread, and the processor's widest instructions.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SavedWorldError> {
        S::read_world(unframed(S::NAME, bytes)?)
    }

    /// Writes [`Self::to_bytes`] to a file, atomically: a failure or a crash leaves any old file as it was.
    pub fn write_file(&self, path: impl AsRef<Path>) -> Result<(), SavedWorldError> {
        kinetra_files::replace(path.as_ref(), &self.to_bytes()).map_err(refusal_of(path.as_ref()))
    }

    /// [`Self::from_bytes`], from a file.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self, SavedWorldError> {
        Self::from_bytes(&read_frame(path.as_ref()).map_err(refusal_of(path.as_ref()))?)
    }
}
