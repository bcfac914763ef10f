//! An immutable articulated model.

use std::ops::Range;
use std::sync::Arc;

use kinetra_math::{MassProperties, Pose, Quat, Vec3};

use crate::algorithms::coordinates::quaternion_at;
use crate::check::{self, Checked};
use crate::error::label;
use crate::tree::{BodyInertia, Tree};
use crate::validate::{overloaded_link, parents_first, validated};
use crate::{DynamicsError, DynamicsScalar, Frame, JointKind, ModelDescription, ModelError, ModelProblem, State};

/// A forest of links and joints, compiled for the dynamics algorithms. It never changes, and clones share it.
///
/// Indices and coordinates follow the order of the scene or the description that it was made from.
#[derive(Clone, Debug)]
pub struct Model<S>(pub(crate) Arc<ModelData<S>>);

#[derive(Debug)]
pub(crate) struct ModelData<S> {
    pub tree: Tree<S>,
    pub gravity: Vec3<S>,
    /// By link.
    pub masses: Vec<MassProperties<S>>,
    /// By body.
    pub inertias: Vec<BodyInertia<S>>,
    /// By degree of freedom.
    pub armature: Vec<S>,
    reference_qpos: Vec<S>,
    joints: Vec<Joint>,
    description: ModelDescription,
}

/// A joint of a [`Model`], and where its coordinates are.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    name: String,
    kind: JointKind,
    link: usize,
    first_qpos: usize,
    first_dof: usize,
    range: Option<[f64; 2]>,
}

impl Joint {
    /// Its name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it moves.
    pub fn kind(&self) -> JointKind {
        self.kind
    }

    /// The index of the link that it moves.
    pub fn link(&self) -> usize {
        self.link
    }

    /// Its limits (rad or m), if it has any.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.range
    }

    /// Its place in `qpos`.
    pub fn qpos_range(&self) -> Range<usize> {
        self.first_qpos..self.first_qpos + self.kind.qpos_count()
    }

    /// Its place in `qvel`, `qacc` and joint forces.
    pub fn dof_range(&self) -> Range<usize> {
        self.first_dof..self.first_dof + self.kind.dof_count()
    }
}

impl<S: DynamicsScalar> Model<S> {
    /// Checks and compiles a description.
    #[doc(hidden)]
    pub fn new(description: &ModelDescription) -> Result<Self, ModelError> {
        (S::kernels().build)(description)
    }

    /// What it was built from, with axes and quaternions at unit length.
    #[doc(hidden)]
    pub fn description(&self) -> &ModelDescription {
        &self.0.description
    }

    /// The length of `qpos`.
    pub fn qpos_count(&self) -> usize {
        self.0.reference_qpos.len()
    }

    /// The number of degrees of freedom: the length of `qvel`, `qacc` and joint forces.
    pub fn dof_count(&self) -> usize {
        self.0.armature.len()
    }

    /// The number of links.
    pub fn link_count(&self) -> usize {
        self.0.masses.len()
    }

    /// The links' names, in order.
    pub fn link_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.description().links.iter().map(|link| link.name.as_str())
    }

    /// The index of each link's parent, in order; `None` is the world.
    pub fn link_parents(&self) -> impl ExactSizeIterator<Item = Option<usize>> {
        self.description().links.iter().map(|link| link.parent)
    }

    /// Each link's mass properties, in its own frame.
    pub fn link_masses(&self) -> &[MassProperties<S>] {
        &self.0.masses
    }

    /// The joints, in order.
    pub fn joints(&self) -> &[Joint] {
        &self.0.joints
    }

    /// The described frames and their names, in order.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (&str, Frame<S>)> {
        self.description().frames.iter().map(|frame| (frame.name.as_str(), Frame::new(frame.link, frame.pose.cast())))
    }

    /// The index of the link with this name.
    pub fn find_link(&self, name: &str) -> Option<usize> {
        self.link_names().position(|own| own == name && !name.is_empty())
    }

    /// The joint with this name.
    pub fn find_joint(&self, name: &str) -> Option<&Joint> {
        self.joints().iter().find(|joint| joint.name == name && !name.is_empty())
    }

    /// The described frame with this name.
    pub fn find_frame(&self, name: &str) -> Option<Frame<S>> {
        self.frames().find(|&(own, _)| own == name && !name.is_empty()).map(|(_, frame)| frame)
    }

    /// The acceleration of free fall (m/s²).
    pub fn gravity(&self) -> Vec3<S> {
        self.0.gravity
    }

    /// The rotor inertia of each degree of freedom.
    pub fn armature(&self) -> &[S] {
        &self.0.armature
    }

    /// The state at rest with every link at its described pose: MuJoCo's `qpos0`.
    pub fn reference_state(&self) -> State<S> {
        State::new(self.0.reference_qpos.clone(), vec![S::ZERO; self.dof_count()])
    }

    /// Advances the positions of `state` for `duration` seconds at its velocities. Quaternions come out normalised.
    pub fn integrate(&self, state: &mut State<S>, duration: S) -> Result<(), DynamicsError> {
        self.check_state(state)?;
        check::input("duration", &[duration], 1)?;
        let (qpos, qvel) = state.parts_mut();
        (S::kernels().integrate)(&self.0.tree, qpos, qvel, duration);
        check::output(qpos)
    }

    /// Writes the velocities that take the positions `from` to `to` in one second. A ball or a free joint turns
    /// the shorter way.
    pub fn difference(&self, from: &[S], to: &[S], qvel: &mut [S]) -> Result<(), DynamicsError> {
        self.check_qpos("from", from)?;
        self.check_qpos("to", to)?;
        check::size("qvel", qvel, self.dof_count())?;
        (S::kernels().difference)(&self.0.tree, from, to, qvel);
        check::output(qvel)
    }

    #[inline]
    pub(crate) fn check_state(&self, state: &State<S>) -> Checked {
        self.check_qpos("qpos", state.qpos())?;
        check::input("qvel", state.qvel(), self.dof_count())
    }

    #[inline]
    pub(crate) fn check_qpos(&self, array: &'static str, qpos: &[S]) -> Checked {
        check::input(array, qpos, self.qpos_count())?;
        for &(joint, first) in &self.0.tree.quaternions {
            let Quat { w, x, y, z } = quaternion_at(qpos, first);
            if w.abs().larger(Vec3::new(x, y, z).abs().max_component()) <= S::TINY {
                return Err(DynamicsError::ZeroQuaternion { joint, label: self.joint_label(joint) });
            }
        }
        Ok(())
    }

    pub(crate) fn joint_label(&self, joint: usize) -> String {
        let Joint { name, link, .. } = &self.0.joints[joint];
        format!("{} of {}", label("joint", joint, name), label("link", *link, &self.description().links[*link].name))
    }
}

pub(crate) fn build<S: DynamicsScalar>(description: &ModelDescription) -> Result<Model<S>, ModelError> {
    let ModelDescription { links, frames, gravity } = validated::<S>(description)?;
    let order = parents_first(&links)?;

    let mut world_from_link = vec![Pose::IDENTITY; links.len()];
    for &index in &order {
        let link = &links[index];
        let pose = link.parent.map_or(link.pose, |parent| world_from_link[parent] * link.pose);
        world_from_link[index] = pose.normalized().unwrap_or(pose);
    }

    let (mut joints, mut reference_qpos, mut armature) = (Vec::new(), Vec::new(), Vec::new());
    for (link, (described, pose)) in links.iter().zip(world_from_link).enumerate() {
        for joint in &described.joints {
            let (first_qpos, first_dof) = (reference_qpos.len(), armature.len());
            joints.push(Joint {
                name: joint.name.clone(),
                kind: joint.kind,
                link,
                first_qpos,
                first_dof,
                range: joint.range,
            });
            armature.resize(first_dof + joint.kind.dof_count(), S::from_f64(joint.armature));
            match joint.kind {
                JointKind::Hinge | JointKind::Slide => reference_qpos.push(S::from_f64(joint.reference)),
                JointKind::Ball => reference_qpos.extend(Quat::<S>::IDENTITY.to_array()),
                JointKind::Free => {
                    reference_qpos.extend(pose.translation.cast::<S>().to_array());
                    reference_qpos.extend(pose.rotation.cast::<S>().to_array());
                }
            }
        }
    }

    let tree = Tree::new(&links, &order, &joints);
    let masses: Vec<_> = links.iter().map(|link| link.mass.cast()).collect();
    let mut inertias = vec![BodyInertia::default(); tree.bodies.len()];
    tree.fold_masses(&masses, &mut inertias);
    let unfit = tree.links.iter().position(|link| !inertias[link.body].rigid.is_finite());
    if let Some(link) = unfit.or_else(|| overloaded_link::<S>(&links, &order)) {
        let problem = ModelProblem::NotFinite("inertia about its joint");
        return Err(ModelError { element: label("link", link, &links[link].name), problem });
    }

    Ok(Model(Arc::new(ModelData {
        tree,
        gravity: gravity.cast(),
        masses,
        inertias,
        armature,
        reference_qpos,
        joints,
        description: ModelDescription { links, frames, gravity },
    })))
}
