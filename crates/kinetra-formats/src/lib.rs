//! Reads MJCF and URDF, with their meshes and height fields, into a [`Scene`].
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! Each element and attribute is marked as it is read, and whatever is left unmarked becomes a warning in the scene.
//! So a reader cannot drop anything silently: it has to apply it, or name it as having no bearing on the physics.
//!
//! ```
//! use kinetra_formats::{LoadOptions, load_str};
//!
//! let text = r#"<robot name="pendulum">
//!   <link name="stand"/>
//!   <link name="bob"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
//!   <joint name="pivot" type="continuous"><parent link="stand"/><child link="bob"/></joint>
//! </robot>"#;
//! let scene = load_str(text, ".", &LoadOptions::default())?;
//! assert_eq!(scene.actuators()[0].joint(), Some("pivot"));
//! # Ok::<(), kinetra_formats::LoadError>(())
//! ```

mod error;
mod files;
mod inertia;
mod limits;
mod mesh;
mod mjcf;
mod options;
mod urdf;
mod xacro;
mod xml;

use std::path::Path;
use std::rc::Rc;

use kinetra_scene::Scene;

pub use error::{LoadError, LoadProblem};
pub use mesh::{Painted, read_painted};
pub use options::{Drive, LoadOptions};
use xml::{Document, Shared};

/// Loads an MJCF or a URDF file, whichever its root element says that it is.
///
/// What the file asks for and kinetra does not apply is listed in the scene's [`warnings`](Scene::warnings).
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Scene, LoadError> {
    load_sharing(path.as_ref(), options, Rc::default())
}

/// What it reads counts toward the limits of the load that it shares with.
fn load_sharing(path: &Path, options: &LoadOptions, shared: Rc<Shared>) -> Result<Scene, LoadError> {
    let bytes = files::read(path).map_err(|problem| LoadError::in_file(path, None, problem))?;
    let document = Document::parse(&kinetra_files::decode_text(&bytes), path, shared)?;
    drop(bytes);
    read(document, path.parent().unwrap_or(Path::new("")), options)
}

/// As [`load`], from text. The files that it names are looked for as if it were a file in `folder`.
pub fn load_str(text: &str, folder: impl AsRef<Path>, options: &LoadOptions) -> Result<Scene, LoadError> {
    read(Document::parse(text, Path::new("<text>"), Rc::default())?, folder.as_ref(), options)
}

fn read(mut document: Document, folder: &Path, options: &LoadOptions) -> Result<Scene, LoadError> {
    xacro::check(document.root())?;
    let mut scene = match document.root().tag() {
        "robot" => urdf::read(document.root(), folder, options)?,
        "mujoco" => {
            let expansion = mjcf::expand(&mut document, folder)?;
            mjcf::read(document.root(), folder, &expansion, options)?
        }
        "mujocoinclude" => {
            return Err(document.root().broken_rule("it is only part of a model; load the file that includes it"));
        }
        _ => return Err(document.root().error(LoadProblem::UnknownFormat)),
    };
    scene.validate().map_err(|error| document.root().error(error))?;
    scene.warnings = document.into_warnings(options.strict)?;
    Ok(scene)
}
