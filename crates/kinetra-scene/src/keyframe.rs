//! Named states of a whole scene.

use std::collections::{BTreeMap, HashSet};

use kinetra_dynamics::JointKind;
use kinetra_math::Pose;

use crate::error::Item;
use crate::resolve::Resolved;
use crate::{Body, BodyId, ItemKind, Scene, SceneError};

/// A state of a whole scene, in the order of its coordinates.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Keyframe {
    /// Unique among the scene's keyframes, or empty.
    pub name: String,
    /// The time (s).
    pub time: f64,
    /// Joint positions. A ball has a quaternion (w first); a free joint has a position, then a quaternion.
    pub qpos: Vec<f64>,
    /// Joint velocities. A free joint's linear velocity is in the world's axes, its angular velocity in the body's.
    pub qvel: Vec<f64>,
    /// One control for each actuator.
    pub ctrl: Vec<f64>,
    /// One activation for each actuator that has one.
    pub act: Vec<f64>,
    /// The pose of each kinematic body, in the order of the bodies: MJCF's `mpos` and `mquat`.
    pub kinematic_poses: Vec<Pose<f64>>,
}

impl Keyframe {
    /// A keyframe with no values. Whatever it leaves off the end of a vector takes the scene's initial value.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets the [`time`](Self::time).
    #[must_use]
    pub fn with_time(self, time: f64) -> Self {
        Self { time, ..self }
    }

    /// Sets [`qpos`](Self::qpos).
    #[must_use]
    pub fn with_qpos(self, qpos: impl Into<Vec<f64>>) -> Self {
        Self { qpos: qpos.into(), ..self }
    }

    /// Sets [`qvel`](Self::qvel).
    #[must_use]
    pub fn with_qvel(self, qvel: impl Into<Vec<f64>>) -> Self {
        Self { qvel: qvel.into(), ..self }
    }

    /// Sets [`ctrl`](Self::ctrl).
    #[must_use]
    pub fn with_ctrl(self, ctrl: impl Into<Vec<f64>>) -> Self {
        Self { ctrl: ctrl.into(), ..self }
    }

    /// Sets [`act`](Self::act).
    #[must_use]
    pub fn with_act(self, act: impl Into<Vec<f64>>) -> Self {
        Self { act: act.into(), ..self }
    }

    /// Sets the [`kinematic_poses`](Self::kinematic_poses).
    #[must_use]
    pub fn with_kinematic_poses(self, poses: impl Into<Vec<Pose<f64>>>) -> Self {
        Self { kinematic_poses: poses.into(), ..self }
    }
}

/// A keyframe filed by body and by actuator, so that it survives edits that renumber the coordinates.
#[derive(Clone, Debug, Default)]
pub(crate) struct StoredKeyframe {
    pub name: String,
    pub time: f64,
    pub bodies: BTreeMap<BodyId, Vec<JointState>>,
    /// By actuator; `None` or past the end for the initial control.
    pub ctrl: Vec<Option<f64>>,
    /// By actuator; zero past the end.
    pub act: Vec<f64>,
    /// Of kinematic bodies.
    pub poses: BTreeMap<BodyId, Pose<f64>>,
}

/// A joint's share of a keyframe. An empty vector stands for the initial value.
#[derive(Clone, Debug)]
pub(crate) struct JointState {
    pub kind: JointKind,
    pub qpos: Vec<f64>,
    pub qvel: Vec<f64>,
}

impl StoredKeyframe {
    fn new(keyframe: Keyframe, index: usize, resolved: &Resolved) -> Result<Self, SceneError> {
        let Keyframe { name, time, qpos, qvel, ctrl, act, kinematic_poses } = keyframe;
        let (item, initial) = (Item::numbered(ItemKind::Keyframe, &name, index), &resolved.initial);
        item.finite("time", &[time])?;
        for (what, given, all) in [
            ("qpos", &qpos, &initial.qpos),
            ("qvel", &qvel, &initial.qvel),
            ("ctrl", &ctrl, &initial.ctrl),
            ("act", &act, &initial.act),
        ] {
            item.finite(what, given)?;
            if given.len() > all.len() {
                let (given, most) = (given.len(), all.len());
                return Err(item.error(format_args!("its {what} has {given} numbers; give at most {most}")));
            }
        }
        let few_enough = kinematic_poses.len() <= initial.kinematic_poses.len();
        item.require(few_enough, "it has more poses than the scene has kinematic bodies; remove the extra ones")?;
        let poses = kinematic_bodies(resolved).zip(kinematic_poses).map(|(id, pose)| Ok((id, item.pose(pose)?)));
        let poses = poses.collect::<Result<_, SceneError>>()?;
        let given = |index: Option<usize>| index.and_then(|index| act.get(index).copied()).unwrap_or(0.0);
        let act = resolved.actuators.iter().map(|it| given(it.activation)).collect();
        let mut bodies = BTreeMap::<_, Vec<_>>::new();
        for joint in resolved.joints.iter().take_while(|it| it.qpos_index < qpos.len() || it.qvel_index < qvel.len()) {
            let kind = joint.joint.kind;
            let qpos = share(&qpos, &initial.qpos, joint.qpos_index, kind.qpos_count());
            let qvel = share(&qvel, &initial.qvel, joint.qvel_index, kind.dof_count());
            bodies.entry(resolved.bodies[joint.body].id).or_default().push(JointState { kind, qpos, qvel });
        }
        let ctrl = ctrl.into_iter().map(Some).collect();
        Ok(Self { name, time, bodies, ctrl, act, poses })
    }

    /// Checks that each body still begins with the joints that it had when the keyframe was added.
    pub fn check(&self, scene: &Scene, index: usize) -> Result<(), SceneError> {
        for (&id, states) in &self.bodies {
            let Body { name, joints, .. } = scene.get(id)?;
            if states.len() > joints.len() || states.iter().zip(joints).any(|(state, joint)| state.kind != joint.kind) {
                return Err(Item::numbered(ItemKind::Keyframe, &self.name, index).error(format_args!(
                    "the joints of body {name:?} have changed since it was added; \
                     remove joints with `remove_joint`, or remove the keyframe"
                )));
            }
        }
        Ok(())
    }

    pub fn assemble(&self, resolved: &Resolved) -> Keyframe {
        let mut keyframe = resolved.initial.clone().with_time(self.time);
        keyframe.name.clone_from(&self.name);
        for body in &resolved.bodies {
            for (joint, state) in resolved.joints[body.joints.clone()].iter().zip(self.states_of(body.id)) {
                keyframe.qpos[joint.qpos_index..][..state.qpos.len()].copy_from_slice(&state.qpos);
                keyframe.qvel[joint.qvel_index..][..state.qvel.len()].copy_from_slice(&state.qvel);
            }
        }
        for (control, stored) in keyframe.ctrl.iter_mut().zip(&self.ctrl) {
            *control = stored.unwrap_or(*control);
        }
        for (actuator, &stored) in resolved.actuators.iter().zip(&self.act) {
            actuator.activation.into_iter().for_each(|index| keyframe.act[index] = stored);
        }
        for (pose, id) in keyframe.kinematic_poses.iter_mut().zip(kinematic_bodies(resolved)) {
            *pose = self.poses.get(&id).copied().unwrap_or(*pose);
        }
        keyframe
    }

    fn states_of(&self, body: BodyId) -> &[JointState] {
        self.bodies.get(&body).map_or(&[], Vec::as_slice)
    }
}

fn kinematic_bodies<'a>(resolved: &'a Resolved) -> impl Iterator<Item = BodyId> + 'a {
    resolved.bodies.iter().filter(|it| it.body.kinematic).map(|it| it.id)
}

/// One joint's values from a vector that may stop short of them, or in the middle of them.
fn share(given: &[f64], initial: &[f64], start: usize, count: usize) -> Vec<f64> {
    if given.len() <= start {
        return Vec::new();
    }
    (start..start + count).map(|index| *given.get(index).unwrap_or(&initial[index])).collect()
}

/// [`Scene::add_keyframe`] for many, with one pass over the scene. An error has the index of the keyframe at fault.
pub fn add_keyframes(scene: &mut Scene, keyframes: Vec<Keyframe>) -> Result<(), (usize, SceneError)> {
    let resolved = Resolved::new(scene).map_err(|error| (0, error))?;
    let mut names: HashSet<_> = scene.keyframes.iter().map(|keyframe| keyframe.name.clone()).collect();
    let mut stored = Vec::new();
    for (index, keyframe) in keyframes.into_iter().enumerate() {
        if !keyframe.name.is_empty() && !names.insert(keyframe.name.clone()) {
            return Err((index, SceneError::DuplicateName { kind: ItemKind::Keyframe, name: keyframe.name }));
        }
        let number = scene.keyframes.len() + index;
        stored.push(StoredKeyframe::new(keyframe, number, &resolved).map_err(|error| (index, error))?);
    }
    scene.keyframes.append(&mut stored);
    Ok(())
}

impl Scene {
    /// The state in which the scene starts.
    pub fn initial_state(&self) -> Result<Keyframe, SceneError> {
        Ok(Resolved::new(self)?.initial)
    }

    /// Adds a keyframe, given in the coordinates that the scene has now. It follows later edits.
    pub fn add_keyframe(&mut self, keyframe: Keyframe) -> Result<(), SceneError> {
        add_keyframes(self, vec![keyframe]).map_err(|(_, error)| error)
    }

    /// Every keyframe, at full length, in the coordinates that the scene has now.
    pub fn keyframes(&self) -> Result<Vec<Keyframe>, SceneError> {
        Ok(Resolved::new(self)?.keyframes())
    }

    /// The keyframe of this name, at full length, in the coordinates that the scene has now.
    pub fn keyframe(&self, name: &str) -> Result<Keyframe, SceneError> {
        Ok(self.keyframes[self.keyframe_index(name)?].assemble(&Resolved::new(self)?))
    }

    /// Removes the keyframe of this name.
    pub fn remove_keyframe(&mut self, name: &str) -> Result<(), SceneError> {
        self.keyframes.remove(self.keyframe_index(name)?);
        Ok(())
    }

    fn keyframe_index(&self, name: &str) -> Result<usize, SceneError> {
        crate::edit::position(ItemKind::Keyframe, name, self.keyframes.iter().map(|keyframe| &keyframe.name))
    }
}
