//! Tests of the MJCF, URDF and mesh readers.

mod copies;
mod damaged;
mod flexcomp;
mod limits;
mod meshes;
mod messages;
mod mjcf;
mod mujoco_reference;
mod spellings;
mod supported_elements;
mod tendons;
mod urdf;

use std::path::PathBuf;

use kinetra_formats::{LoadError, LoadOptions, load, load_str};
use kinetra_math::Pose;
use kinetra_scene::{Collider, Scene};

/// A temporary folder for a model and its files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    fn load(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Scene, LoadError> {
        load(self.write(name, content), &LoadOptions::default())
    }
}

fn try_text(text: &str) -> Result<Scene, LoadError> {
    load_str(text, "", &LoadOptions::default())
}

#[track_caller]
fn mjcf(inside: &str) -> Scene {
    try_text(&format!("<mujoco>{inside}</mujoco>")).unwrap()
}

fn robot(inside: &str) -> String {
    format!(r#"<robot name="test">{inside}</robot>"#)
}

/// A link of 1 kg with anything else inside.
fn link(name: &str, inside: &str) -> String {
    let inertial = r#"<inertial><mass value="1"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>"#;
    format!(r#"<link name="{name}">{inertial}{inside}</link>"#)
}

/// A joint that is named after its child.
fn joint(kind: &str, parent: &str, child: &str, inside: &str) -> String {
    format!(r#"<joint name="{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{inside}</joint>"#)
}

/// A URDF whose one link collides with this mesh.
fn robot_with_mesh(filename: &str) -> String {
    robot(&link("base", &format!(r#"<collision><geometry><mesh filename="{filename}"/></geometry></collision>"#)))
}

fn colliders(scene: &Scene) -> Vec<&Collider> {
    scene.bodies().flat_map(|(_, body)| &body.colliders).collect()
}

/// The least corner and then the greatest.
fn bounds(collider: &Collider, world_from_body: Pose<f64>) -> Vec<f64> {
    let aabb = collider.shape.aabb(world_from_body * collider.pose);
    [aabb.min.to_array(), aabb.max.to_array()].concat()
}

fn warnings(scene: &Scene) -> Vec<&str> {
    scene.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

#[track_caller]
fn assert_within(actual: &[f64], expected: &[f64], tolerance: f64) {
    let close = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{actual:?} is not {expected:?}");
}
