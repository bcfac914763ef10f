//! Scenes in a world: spawning them, and keeping their names and the order of their coordinates.

mod actuation;
mod build;
mod edit;
mod frame;
mod group;
mod joint_frames;
mod lookup;
mod loose;
mod pushes;
mod quantity;
mod read;
mod scan;
mod stored;
mod view;
mod write;

use std::ops::Range;
use std::sync::Arc;

pub use edit::SpawnMut;
pub use frame::FrameRef;
use kinetra_dynamics::JointKind;
use kinetra_math::Pose;
use kinetra_scene::Scene;
pub(crate) use loose::{Adhesion, LooseActuator};
pub(crate) use pushes::Pushed;
pub use quantity::Quantity;
pub use scan::RayScan;
pub use view::SpawnRef;
pub(crate) use write::check_writable;

use crate::sensor::Sensors;
use crate::{BodyHandle, ColliderHandle, ConstraintHandle, Number, Settings, SpawnHandle, World, WorldError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Spawn<S> {
    layout: Arc<Layout<S>>,
    /// As last set, in the scene's order.
    controls: Vec<S>,
    /// The lasting force on each degree of freedom, and then the wrench on each body. Empty if all are zero.
    pushes: Vec<S>,
    pub sensors: Option<Box<Sensors<S>>>,
}

/// What a scene became. Each list is in the scene's order.
#[derive(Debug, Default)]
struct Layout<S> {
    /// As it was spawned. A saved world builds all this again from it.
    scene: Arc<Scene>,
    links: Vec<NamedFrame<S>>,
    /// Each link's body and its index, sorted. Only a scene with sensors has it.
    links_by_body: Vec<(u32, usize)>,
    sites: Vec<NamedFrame<S>>,
    colliders: Vec<(String, ColliderHandle)>,
    constraints: Vec<(String, ConstraintHandle)>,
    joints: Vec<NamedJoint>,
    /// Each with its tree and its index there, unless it is loose.
    actuators: Vec<(String, Option<(u32, usize)>)>,
    tendons: Vec<actuation::NamedTendon<S>>,
    kinematic_bodies: Vec<BodyHandle>,
    trees: Vec<u32>,
    soft: crate::deformable::Spawned,
    qpos_count: usize,
    dof_count: usize,
}

#[derive(Debug)]
struct NamedFrame<S> {
    name: String,
    body: BodyHandle,
    /// In the body's frame.
    pose: Pose<S>,
}

#[derive(Debug)]
struct NamedJoint {
    name: String,
    kind: JointKind,
    qpos_index: usize,
    dof_index: usize,
    home: Home,
    seat: joint_frames::JointSeat,
}

/// Where a joint's coordinates are kept.
#[derive(Clone, Copy, Debug)]
enum Home {
    /// In the pose and velocity of a rigid body.
    Body(BodyHandle),
    Tree {
        tree: u32,
        joint: usize,
    },
}

impl NamedJoint {
    fn qpos(&self) -> Range<usize> {
        self.qpos_index..self.qpos_index + self.kind.qpos_count()
    }

    fn dofs(&self) -> Range<usize> {
        self.dof_index..self.dof_index + self.kind.dof_count()
    }
}

/// The index of `name`, which must not be empty.
fn find_name<'a>(
    kind: &'static str,
    mut names: impl Iterator<Item = &'a String>,
    name: &str,
) -> Result<usize, WorldError> {
    let found = names.position(|other| other == name).filter(|_| !name.is_empty());
    found.ok_or_else(|| WorldError::UnknownName { kind, name: name.into() })
}

impl<S: Number> World<S> {
    /// A world with the scene in it, whose settings follow the scene's [`options`](Scene::options).
    pub fn from_scene(scene: &Scene) -> Result<(Self, SpawnHandle), WorldError> {
        let mut world = Self::with_settings(Settings::from(&scene.options))?;
        let spawn = world.spawn(scene)?;
        Ok((world, spawn))
    }

    /// Adds a copy of everything in a scene. The world keeps its own settings.
    ///
    /// A body with nothing but a plain free joint becomes a rigid body, and any other tree with joints an articulation.
    /// So does a free body that a tendon, an actuator or a fluid acts on.
    pub fn spawn(&mut self, scene: &Scene) -> Result<SpawnHandle, WorldError> {
        S::spawn_scene(self, scene)
    }

    pub(crate) fn spawn_checked(&mut self, scene: &Scene) -> Result<SpawnHandle, WorldError> {
        let plan = build::Plan::new(scene)?;
        let index = plan.carry_out(Arc::new(scene.clone()), &mut self.state);
        Ok(SpawnHandle(self.state.spawns.key(index)))
    }

    /// Removes what is left of a spawned scene, and wakes what it touched.
    pub fn despawn(&mut self, spawn: SpawnHandle) -> Result<(), WorldError> {
        let state = &mut self.state;
        let index = spawn.find(&state.spawns)?;
        let layout = std::mem::take(&mut state.spawns[index]).layout;
        for remove in [false, true] {
            for link in &layout.links {
                match link.body.find(&state.bodies) {
                    Ok(body) if remove => state.delete_body(body),
                    Ok(body) => state.set_enabled(body, false),
                    Err(_) => {}
                }
            }
        }
        layout.trees.iter().for_each(|&tree| state.trees.remove(tree));
        state.loose.retain(|actuator| actuator.spawn != index);
        state.sensing.remove(index);
        state.pushed.remove(index);
        state.spawns.remove(index);
        self.remove_spawned(&layout.soft);
        Ok(())
    }
}
