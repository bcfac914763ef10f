//! MJCF's `<include>`, which is replaced by what is inside the root of another file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kinetra_files::decode_text;

use super::{Document, Element, Id};
use crate::error::Loaded;
use crate::files;

impl Document {
    /// Expands every `<include>`. A file may be included only once, which rules out cycles and bounds the result.
    pub fn expand_includes(&mut self, Id(root): Id, folder: &Path) -> Loaded {
        let mut included: HashSet<PathBuf> = self.files[self.nodes[root].file].canonicalize().into_iter().collect();
        let mut parents = vec![root];
        while let Some(parent) = parents.pop() {
            let mut pending = std::mem::take(&mut self.nodes[parent].children);
            pending.reverse();
            while let Some(index) = pending.pop() {
                if self.nodes[index].tag == "include" {
                    let root = self.include(index, folder, &mut included)?;
                    pending.extend(self.nodes[root].children.iter().rev());
                } else {
                    self.nodes[index].parent = Some(parent);
                    self.nodes[parent].children.push(index);
                }
            }
            parents.extend(self.nodes[parent].children.iter().rev());
        }
        Ok(())
    }

    /// Adds the file that an `<include>` names, and returns the index of its root.
    fn include(&mut self, index: usize, folder: &Path, included: &mut HashSet<PathBuf>) -> Loaded<usize> {
        let element = Element { document: self, index };
        let (name, path) = (element.required("file")?.text(), element.find_model_file(folder)?);
        if !included.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            return Err(element.broken_rule(format!("{name:?} is already part of the model; include a file only once")));
        }
        let bytes = files::read(&path).map_err(|problem| element.error(problem))?;
        self.add_file(&decode_text(&bytes), &path, element.model())
    }
}

impl<'a> Element<'a> {
    /// The `file` that it names, in the model's folder or else beside the included file that it is in.
    pub fn find_model_file(self, folder: &Path) -> Loaded<PathBuf> {
        let name = self.required("file")?.text();
        let folders = std::iter::once(folder).chain(self.included_from_folder());
        let path = self.shared().finder.find(name, folders.map(|folder| folder.join(files::portable(name))));
        path.map_err(|problem| self.error(problem))
    }

    /// The folder of its file, if that is an included one.
    pub fn included_from_folder(self) -> Option<&'a Path> {
        self.file().parent().filter(|_| self.node().file != self.model())
    }
}
