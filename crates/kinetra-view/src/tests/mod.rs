//! The viewer as a user drives it, without a window.

mod dragging;
mod opening;
mod playing;
mod steering;
mod timeline;

use anyhow::Result;
use clap::Parser;
use kinetra::World;
use kinetra::math::Vec3;
use tempfile::TempDir;

use crate::arguments::Arguments;
use crate::camera::{HALF_VIEW, ViewPoint};
use crate::viewer::Viewer;

/// `models/` in a command line is the project's folder.
fn try_open(command_line: &str) -> Result<Viewer> {
    let models = concat!(env!("CARGO_MANIFEST_DIR"), "/../../models/");
    let words = command_line.split_whitespace().map(|word| word.replace("models/", models));
    Arguments::try_parse_from(["kinetra-view".into()].into_iter().chain(words))?.viewer()
}

#[track_caller]
fn open(command_line: &str) -> Viewer {
    try_open(command_line).unwrap()
}

fn open_file(name: &str, contents: impl AsRef<[u8]>) -> Result<Viewer> {
    let folder = TempDir::new()?;
    let path = folder.path().join(name);
    std::fs::write(&path, contents)?;
    Arguments::try_parse_from(["kinetra-view".into(), path])?.viewer()
}

fn open_world(world: &World<f64>) -> Viewer {
    open_file("saved.kinetra", world.to_bytes()).unwrap()
}

#[track_caller]
fn position(viewer: &Viewer, figure: &str) -> Vec3<f64> {
    viewer.subject.figures().iter().find(|it| it.name() == figure).unwrap().pose().translation
}

/// Where a point of the world is seen.
fn seen(viewer: &Viewer, point: Vec3<f64>) -> ViewPoint {
    let local = viewer.camera.pose().inverse_point(point);
    [-local.y, local.z].map(|it| it / (local.x * HALF_VIEW))
}
