//! Finding and reading the files that a model names.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use crate::LoadProblem;

/// Reads a regular file. A device or a pipe might never end.
pub fn read(path: &Path) -> Result<Vec<u8>, LoadProblem> {
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::FileTooLarge => LoadProblem::TooLarge { what: "bytes in one file", most: kinetra_files::MOST_BYTES },
        _ => LoadProblem::Unreadable(error.to_string()),
    };
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(LoadProblem::Unreadable("it is not a regular file".to_owned()));
    }
    kinetra_files::read(path).map_err(unreadable)
}

/// Reads a file and decodes it.
pub fn decode<T>(path: &Path, decoder: impl FnOnce(&[u8]) -> Result<T, String>) -> Result<T, LoadProblem> {
    let bytes = kinetra_files::read(path).map_err(|error| error.to_string());
    let decoded = bytes.and_then(|bytes| {
        if bytes.starts_with(b"version https://git-lfs") {
            return Err("it is a Git LFS pointer, which `git lfs pull` replaces by the data".to_owned());
        }
        decoder(&bytes)
    });
    decoded.map_err(|reason| LoadProblem::InvalidAsset { path: path.to_owned(), reason })
}

/// In bytes, and zero if that is unknown.
pub fn length(path: &Path) -> usize {
    fs::metadata(path).map_or(0, |metadata| metadata.len().try_into().unwrap_or(usize::MAX))
}

/// Looks for files. It lists each folder once.
#[derive(Default)]
pub struct Finder {
    /// By folder, and then by a name in lower case, the name as it is spelled there.
    listings: RefCell<HashMap<PathBuf, HashMap<String, OsString>>>,
}

impl Finder {
    /// The first candidate that is a regular file, or else the first that is one but for the case of its path, as in
    /// models that were written on Windows or macOS.
    pub fn find(&self, name: &str, candidates: impl IntoIterator<Item = PathBuf>) -> Result<PathBuf, LoadProblem> {
        let mut tried = Vec::new();
        for candidate in candidates {
            if candidate.is_file() {
                return Ok(candidate);
            } else if !tried.contains(&candidate) {
                tried.push(candidate);
            }
        }
        let found = tried.iter().find_map(|candidate| self.in_another_case(candidate));
        found.ok_or_else(|| LoadProblem::FileNotFound { name: name.to_owned(), tried })
    }

    fn in_another_case(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for component in path.components() {
            match component {
                Component::Normal(name) if !found.join(name).exists() => found.push(self.namesake(&found, name)?),
                _ => found.push(component),
            }
        }
        found.is_file().then_some(found)
    }

    /// Of several, the least.
    fn namesake(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
        let list = |folder: &PathBuf| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
            names.sort_unstable();
            names.into_iter().rev().map(|name| (lower(&name), name)).collect()
        };
        let folder = Path::new(".").join(folder).canonicalize().ok()?;
        self.listings.borrow_mut().entry(folder).or_insert_with_key(list).get(&lower(name)).cloned()
    }
}

/// A path as a model spells it, with Windows' separators made portable.
pub fn portable(name: &str) -> PathBuf {
    PathBuf::from(name.trim().replace('\\', "/"))
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
