//! The binary file around a glTF document: a header, a chunk of JSON and a chunk of numbers.

use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::VERSION;
use crate::recording::error::{Checked, RecordingError, damaged, ensure};

const MAGIC: &[u8; 8] = b"glTF\x02\0\0\0";
const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;

/// No name can hold this, since its quotes would be escaped.
const CHECKSUM_KEY: &[u8] = b"\"checksum\":\"";
const CHECKSUM_DIGITS: usize = 16;

/// Where the checksum's digits are, and what they should be: the hash of all the other bytes.
fn checksum(file: &[u8]) -> Option<(Range<usize>, String)> {
    let start = file.windows(CHECKSUM_KEY.len()).position(|window| window == CHECKSUM_KEY)? + CHECKSUM_KEY.len();
    let mut hasher = Xxh3::new();
    hasher.update(&file[..start]);
    hasher.update(file.get(start + CHECKSUM_DIGITS..)?);
    Some((start..start + CHECKSUM_DIGITS, format!("{:016x}", hasher.digest())))
}

/// `numbers` has a multiple of four bytes.
pub fn pack(mut document: Value, numbers: &[u8]) -> Checked<Vec<u8>> {
    document["asset"] = json!({
        "version": "2.0",
        "generator": "kinetra",
        "extras": { "kinetra_recording": VERSION, "checksum": "0".repeat(CHECKSUM_DIGITS) },
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let chunks = [(b"JSON", &text[..]), (b"BIN\0", numbers)].into_iter().filter(|chunk| !chunk.1.is_empty());
    let length = HEADER + chunks.clone().map(|chunk| CHUNK_HEADER + chunk.1.len()).sum::<usize>();
    let mut file = Vec::with_capacity(length);
    file.extend(MAGIC);
    file.extend(u32::try_from(length).map_err(|_| RecordingError::TooLarge)?.to_le_bytes());
    for (kind, content) in chunks {
        file.extend((content.len() as u32).to_le_bytes());
        file.extend(kind);
        file.extend(content);
    }
    let (place, digits) = checksum(&file).expect("the asset has a checksum");
    file[place].copy_from_slice(digits.as_bytes());
    Ok(file)
}

fn length_at(bytes: &[u8], start: usize) -> Option<usize> {
    bytes.get(start..)?.first_chunk().map(|&word| u32::from_le_bytes(word) as usize)
}

/// A chunk's content, and what follows it.
fn chunk<'a>(bytes: &'a [u8], kind: &[u8; 4]) -> Checked<(&'a [u8], &'a [u8])> {
    let content = bytes.get(4..).and_then(|rest| rest.strip_prefix(kind));
    let split = content.zip(length_at(bytes, 0)).and_then(|(content, length)| content.split_at_checked(length));
    split.ok_or_else(|| damaged("a chunk is of the wrong kind or length"))
}

/// The document and its numbers.
pub fn unpack(file: &[u8]) -> Checked<(Value, &[u8])> {
    if !file.starts_with(MAGIC) {
        return Err(RecordingError::NotGlb);
    }
    let length = length_at(file, MAGIC.len()).unwrap_or(HEADER).max(HEADER);
    if file.len() < length {
        return Err(damaged(format!("it is cut short, with {} bytes of {length}", file.len())));
    }
    let (text, rest) = chunk(&file[HEADER..], b"JSON")?;
    let document: Value = serde_json::from_slice(text).map_err(|error| damaged(format!("its JSON has {error}")))?;
    let version = document["asset"]["extras"]["kinetra_recording"].as_u64().ok_or(RecordingError::Foreign)?;
    let is_whole = checksum(file).is_some_and(|(place, digits)| file[place] == *digits.as_bytes());
    ensure(is_whole, "its checksum is wrong; if another program changed it, open it in a glTF viewer")?;
    if version != VERSION {
        return Err(RecordingError::Newer);
    }
    Ok((document, if rest.is_empty() { rest } else { chunk(rest, b"BIN\0")?.0 }))
}

/// Reads no further than one byte past what the header gives, so that a large foreign file costs nothing.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if !std::fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let (mut file, mut bytes) = (std::fs::File::open(path)?.take(HEADER as u64), Vec::new());
    file.read_to_end(&mut bytes)?;
    let length = length_at(&bytes, MAGIC.len()).filter(|_| bytes.starts_with(MAGIC));
    file.set_limit(length.map_or(0, |length| length.saturating_sub(HEADER) as u64 + 1));
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
