//! Finding and reading the files that a model names.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Problem;

/// Reads a regular file. A device or a pipe might never end.
pub fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let unreadable = |error: std::io::Error| Problem::Unreadable(error.to_string());
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(Problem::Unreadable("it is not a regular file".to_owned()));
    }
    fs::read(path).map_err(unreadable)
}

/// Reads a file and decodes it.
pub fn decode<T>(path: &Path, decoder: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, Problem> {
    let bytes = fs::read(path).map_err(|error| error.to_string());
    let decoded = bytes.and_then(|bytes| {
        if bytes.starts_with(b"version https://git-lfs") {
            return Err("it is a Git LFS pointer, which `git lfs pull` replaces by the data".to_owned());
        }
        decoder(&bytes)
    });
    decoded.map_err(|reason| Problem::BadAsset { path: path.to_owned(), reason })
}

/// The first candidate that is a regular file, or else the first that is one but for the case of its name, as in
/// models that were written on Windows or macOS.
pub fn find(name: &str, candidates: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf, Problem> {
    let mut tried = Vec::new();
    for candidate in candidates {
        if candidate.is_file() {
            return Ok(candidate);
        } else if !tried.contains(&candidate) {
            tried.push(candidate);
        }
    }
    let found = tried.iter().find_map(|candidate| in_another_case(candidate));
    found.ok_or_else(|| Problem::FileNotFound { name: name.to_owned(), tried })
}

fn in_another_case(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?;
    let entries = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?.flatten().map(|entry| entry.file_name());
    let namesakes = entries.filter(|other| other.eq_ignore_ascii_case(name)).map(|other| path.with_file_name(other));
    namesakes.filter(|path| path.is_file()).min()
}

/// A path as a model spells it, with Windows' separators made portable.
pub fn portable(name: &str) -> PathBuf {
    PathBuf::from(name.trim().replace('\\', "/"))
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
