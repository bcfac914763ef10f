//! Steps one scene in Box3D or Rapier.

mod box3d;
mod measure;
mod rapier;
mod scene;

use std::process::ExitCode;

use measure::{Engine, Result, State};

fn main() -> ExitCode {
    measure::main(|name, scene, threads| match name {
        "rapier" => Ok(Box::new(rapier::Rapier::new(scene, threads)?)),
        "box3d" if scene.has_articulations() => Err("Box3D has no articulations".into()),
        "box3d" => Ok(Box::new(box3d::Box3d::new(scene, threads)?)),
        _ => Err(format!("there is no engine '{name}': give box3d or rapier").into()),
    })
}
