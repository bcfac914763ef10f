//! Making an articulation from trees of a scene.

use kinetra_dynamics::internal::{Workspace, body_inertias};
use kinetra_dynamics::{Model, ModelDescription};
use kinetra_math::{Scalar, Vec3};
use kinetra_scene::internal::{Resolved, ResolvedCoupling, ResolvedJoint};

use super::{CouplingData, JointData, Lever, Tree, Work};
use crate::error::{Checked, finite};
use crate::range::check_angle;
use crate::{Number, WorldError};

/// A bound beyond the number type's range is no bound.
pub(super) fn bounds<S: Scalar>(range: Option<[f64; 2]>) -> [S; 2] {
    range.map_or([-S::MAX, S::MAX], |range| range.map(|bound| S::from_f64(bound).clamped(-S::MAX, S::MAX)))
}

pub(super) fn number<S: Scalar>(what: &'static str, value: f64) -> Checked<S> {
    finite(what, S::from_f64(value))
}

impl<S: Scalar> CouplingData<S> {
    /// `own` turns the scene's index of a joint or a tendon into the tree's.
    pub(super) fn new(coupling: &ResolvedCoupling, own: impl Fn(usize) -> usize) -> Checked<Self> {
        let coefficients = coupling.coefficients.map(S::from_f64);
        coefficients.iter().try_for_each(|&coefficient| finite("a coupling's coefficient", coefficient).map(drop))?;
        let (follower, leader) = (own(coupling.follower), coupling.leader.map(own));
        Ok(Self { follower, leader, coefficients, softness: coupling.softness, force: S::ZERO })
    }
}

/// The parts of a scene that make one articulation, each as an index into [`Resolved`] and in its order.
#[derive(Default)]
pub(crate) struct TreeParts {
    pub trees: Vec<usize>,
    /// Those on hinges and slides by joint, then those on tendons by tendon, then the others.
    pub actuators: Vec<usize>,
    pub tendons: Vec<usize>,
    pub tendon_couplings: Vec<usize>,
    pub couplings: Vec<usize>,
}

impl<S: Number> Tree<S> {
    /// Its links have no bodies yet.
    pub fn new(scene: &Resolved, parts: &TreeParts) -> Checked<Self> {
        let mut description = ModelDescription::default();
        for &tree in &parts.trees {
            let (first, mut links) =
                (description.links.len(), scene.description(scene.trees[tree].bodies.clone()).links);
            links.iter_mut().for_each(|link| link.parent = link.parent.map(|parent| parent + first));
            description.links.append(&mut links);
        }
        let model = Model::<S>::new(&description)?;
        let (nv, links) = (model.dof_count(), model.link_count());
        let mut tree = Self {
            workspace: Workspace::new(&model),
            origin: Vec3::ZERO,
            bodies: Vec::new(),
            parents: model.link_parents().collect(),
            moving_bodies: Vec::new(),
            qpos: Vec::new(),
            qvel: Vec::new(),
            act: Vec::new(),
            smooth: Default::default(),
            tendons: Vec::new(),
            tendon_couplings: Vec::new(),
            anchors: Vec::new(),
            medium: super::fluid::Medium::new(scene.scene.options.fluid),
            sharing: Default::default(),
            qacc: vec![S::ZERO; nv],
            zones: Default::default(),
            steadiness: S::ZERO,
            twice_energy: None,
            applied: vec![S::ZERO; nv],
            joints: Vec::new(),
            actuators: Vec::new(),
            couplings: Vec::new(),
            dofs: vec![Default::default(); nv],
            armature: model.armature().to_vec(),
            masses: model.link_masses().to_vec(),
            reweighed: vec![false; links],
            inertias: body_inertias(&model).to_vec(),
            inverse_mass: S::ZERO,
            weights: Default::default(),
            levers: Vec::new(),
            work: Work {
                forces: vec![S::ZERO; nv],
                armature: vec![S::ZERO; nv],
                velocity: vec![S::ZERO; nv],
                acceleration: vec![S::ZERO; nv],
                drives: vec![Default::default(); model.joints().len()],
                center_wrenches: Vec::with_capacity(links),
                link_wrenches: Vec::with_capacity(links),
                start: Default::default(),
                pulls: vec![Vec3::ZERO; links],
            },
            model,
        };

        let joints: Vec<usize> = parts.trees.iter().flat_map(|&tree| scene.trees[tree].joints.clone()).collect();
        for joint in joints.iter().map(|&joint| &scene.joints[joint]) {
            tree.add_joint(scene, joint).map_err(|error: WorldError| error.within("joint", &joint.joint.name))?;
        }
        let own = |joint: usize| joints.partition_point(|&other| other < joint);
        for &coupling in &parts.couplings {
            tree.couplings.push(CouplingData::new(&scene.couplings[coupling], own)?);
        }
        tree.equip(scene, parts)?;
        tree.find_levers(&description);
        tree.weigh();
        tree.refresh();
        tree.factor()?;
        Ok(tree)
    }

    fn add_joint(&mut self, scene: &Resolved, it: &ResolvedJoint) -> Checked {
        let (joint, kind) = (it.joint, it.joint.kind);
        let (qpos_index, dof_index) = (self.qpos.len(), self.qvel.len());
        for &position in &scene.initial.qpos[it.qpos_index..][..kind.qpos_count()] {
            self.qpos.push(number("the position", position)?);
        }
        if kind == kinetra_dynamics::JointKind::Hinge {
            [self.qpos[qpos_index], S::from_f64(joint.reference)].into_iter().try_for_each(check_angle)?;
        }
        for &velocity in &scene.initial.qvel[it.qvel_index..][..kind.dof_count()] {
            self.qvel.push(number("the velocity", velocity)?);
        }
        let mut spring_rest = [number("the spring's rest position", joint.spring_rest)?; 7];
        if kind.dof_count() > 1 {
            spring_rest[..kind.qpos_count()].copy_from_slice(&self.qpos[qpos_index..]);
        }
        self.joints.push(JointData {
            kind,
            qpos_index,
            dof_index,
            range: joint.range.map(|range| bounds(Some(range.map(|bound| bound.clamp(-1e9, 1e9))))),
            reference: number("the reference", joint.reference)?,
            damping: number("the damping", joint.damping)?,
            stiffness: number("the stiffness", joint.stiffness)?,
            spring_rest,
            friction_loss: number("the friction loss", joint.friction_loss)?,
            limit_softness: joint.limit_softness,
            friction_softness: joint.friction_softness,
            actuators: 0..0,
            compensates_gravity: joint.actuators_compensate_gravity,
            actuator_force_range: bounds(joint.actuator_force_range),
        });
        Ok(())
    }

    fn find_levers(&mut self, description: &ModelDescription) {
        let mut first_joints = vec![0];
        for (index, link) in description.links.iter().enumerate() {
            first_joints.push(first_joints[index] + link.joints.len());
            let Some(parent) = link.parent else { continue };
            let pulled_at = link.pose * link.joints.first().map_or(Vec3::ZERO, |joint| joint.anchor);
            for (joint, data) in description.links[parent].joints.iter().zip(&self.joints[first_joints[parent]..]) {
                let arm = pulled_at - joint.anchor;
                let length = match joint.kind.dof_count() {
                    1 if joint.kind == kinetra_dynamics::JointKind::Hinge => arm.cross(joint.axis).length(),
                    3 => arm.length(),
                    _ => continue,
                };
                self.levers.push(Lever { link: index, dofs: data.dofs(), length: S::from_f64(length) });
            }
        }
    }
}
