//! From a path to bytes, and from bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// The longest file that [`read`] takes.
pub const MOST_BYTES: usize = 256 << 20;

/// All of a file or a pipe. One of over 256 MiB is an error of the kind [`ErrorKind::FileTooLarge`].
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than {} MiB", MOST_BYTES >> 20));
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MOST_BYTES as u64 {
        return Err(too_large());
    }
    // A pipe states no length.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Text from UTF-8, from UTF-16 of either byte order, or else from Latin-1. It has no byte-order mark.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        String::from_utf16_lossy(&units).trim_start_matches('\u{feff}').to_owned().into()
    };
    match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), Cow::from)
        }
    }
}
