//! Finding the files that a URDF names, without ROS.

use std::env;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use crate::xml::Attribute;
use crate::{LoadProblem, files};

/// How many folders, from the model's own upward, may be the root of a package that has been renamed.
const NEAR: usize = 3;

pub struct Packages {
    /// The model's folder, then each that holds it.
    ancestors: Vec<PathBuf>,
    given: Vec<PathBuf>,
}

impl Packages {
    pub fn new(folder: &Path, given: &[PathBuf]) -> Self {
        let folder = Path::new(".").join(folder);
        let folder = folder.canonicalize().unwrap_or(folder);
        Self { ancestors: folder.ancestors().map(Path::to_owned).collect(), given: given.to_vec() }
    }

    pub fn find(&self, uri: Attribute) -> Result<PathBuf, LoadProblem> {
        let spelled = uri.text().trim().replace('\\', "/");
        let spellings = [&spelled, &*percent_decode_str(&spelled).decode_utf8_lossy()].map(str::to_owned);
        uri.element.shared().finder.find(uri.text(), spellings.iter().flat_map(|uri| self.candidates(uri)))
    }

    fn candidates(&self, uri: &str) -> Vec<PathBuf> {
        let near = self.ancestors.iter().take(NEAR);
        let Some(in_package) = uri.strip_prefix("package://").or(uri.strip_prefix("model://")) else {
            let path = files::portable(uri.strip_prefix("file://").unwrap_or(uri));
            return near.map(|folder| folder.join(&path)).collect();
        };
        let in_package = in_package.trim_start_matches('/');
        let (package, rest) = in_package.split_once('/').unwrap_or(("", in_package));
        let listed = |variable| env::split_paths(&env::var_os(variable).unwrap_or_default()).collect::<Vec<_>>();
        let shared = listed("AMENT_PREFIX_PATH").into_iter().map(|prefix| prefix.join("share"));
        let of_ros = listed("ROS_PACKAGE_PATH").into_iter().chain(shared).filter(|folder| folder.is_absolute());

        let mut candidates = Vec::new();
        candidates.extend(self.given.iter().map(|folder| folder.join(in_package)));
        candidates.extend(self.given.iter().filter(|folder| folder.ends_with(package)).map(|folder| folder.join(rest)));
        candidates.extend(self.ancestors.iter().map(|folder| folder.join(in_package)));
        candidates.extend(of_ros.map(|folder| folder.join(in_package)));
        candidates.extend(self.given.iter().chain(near).map(|folder| folder.join(rest)));
        candidates
    }
}
