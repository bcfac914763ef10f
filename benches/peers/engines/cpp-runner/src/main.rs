//! Steps one scene in Jolt or PhysX.

mod jolt;
#[path = "../../runner/src/measure.rs"]
mod measure;
#[cfg(feature = "physx")]
mod physx;
#[expect(dead_code, reason = "only Rapier reads hinges")]
#[path = "../../runner/src/scene.rs"]
mod scene;

use std::process::ExitCode;

use measure::{Engine, Result, State};

fn main() -> ExitCode {
    measure::main(|name, scene, threads| match name {
        _ if scene.has_articulations() => Err("this runner builds no articulations".into()),
        "jolt" => Ok(Box::new(jolt::Jolt::new(scene, threads)?)),
        #[cfg(feature = "physx")]
        "physx_pgs" | "physx_tgs" => Ok(Box::new(physx::Physx::new(scene, threads, name == "physx_tgs")?)),
        _ => Err(format!("there is no engine '{name}': give jolt, physx_pgs or physx_tgs").into()),
    })
}
