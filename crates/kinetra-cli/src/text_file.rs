//! Reading a file of text, however an editor or a shell has saved it.

use std::path::Path;

use anyhow::{Context, Result, ensure};

/// `format` is what to save it as, if it is a workbook or the like.
pub fn read(path: &Path, format: &str) -> Result<String> {
    let bytes = kinetra_files::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let text = kinetra_files::decode_text(&bytes);
    ensure!(!text.contains('\0'), "{}: it is not text; save it as {format} in UTF-8", path.display());
    Ok(text.into_owned())
}
