//! Reading a file of text, however an editor or a shell has saved it.

use std::path::Path;

use anyhow::{Context, Result};

/// From UTF-8, or UTF-16 with a byte-order mark, which is what Windows PowerShell's `>` writes.
pub fn read(path: &Path, format: &str) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>()).ok()
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    let text = text.with_context(|| format!("{}: it is not text; save it as {format} in UTF-8", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
