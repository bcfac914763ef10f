//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A file's next content, which is written beside it as `NAME.0.part`.
///
/// Whatever happens, the file holds all of its old bytes or all of the new. A draft that is dropped is removed.
pub struct Draft {
    destination: PathBuf,
    /// Before `path`, so that it is closed before it is removed, as Windows needs.
    file: File,
    path: Unfinished,
}

/// Removes its file, unless that has been taken.
struct Unfinished(Option<PathBuf>);

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| _ = fs::remove_file(path));
    }
}

impl Draft {
    /// Fails at once if `path` is read-only or not a regular file, or if its folder cannot be written.
    pub fn create(path: &Path) -> io::Result<Self> {
        // A link stays one, and its target is replaced.
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let old = fs::metadata(&destination).ok();
        match &old {
            Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            _ => {}
        }
        let mut attempt = 0u32;
        let draft = loop {
            let path = destination.with_added_extension(format!("{attempt}.part"));
            match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists && attempt < 10_000 => attempt += 1,
                created => break Self { file: created?, destination, path: Unfinished(Some(path)) },
            }
        };
        old.map_or(Ok(()), |old| draft.file.set_permissions(old.permissions())).map(|()| draft)
    }

    /// Puts what has been written in the file's place.
    pub fn finish(self) -> io::Result<()> {
        let Self { destination, file, mut path } = self;
        let synced = file.sync_all();
        drop(file);
        synced?;
        path.0.iter().try_for_each(|draft| fs::rename(draft, &destination))?;
        path.0 = None;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Writes `bytes` through a [`Draft`].
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::create(path)?;
    draft.write_all(bytes)?;
    draft.finish()
}
