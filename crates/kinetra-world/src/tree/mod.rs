//! Articulations: trees of links in joint coordinates.

mod actuator;
mod build;
mod damping;
mod drag;
mod drive;
mod equip;
mod fluid;
mod forces;
mod gauge;
mod links;
mod pace;
mod sharing;
mod smooth;
mod stored;
mod tendon;
mod weights;

use std::ops::{Index, IndexMut, Range};

pub(crate) use actuator::{ActuatorData, ActuatorReading};
pub(crate) use build::TreeParts;
pub(crate) use damping::Damping;
pub(crate) use drive::{DriveLaw, Line};
pub(crate) use equip::axes_of;
use kinetra_dynamics::internal::{BodyInertia, Forcing, Workspace, fold_masses};
use kinetra_dynamics::{DynamicsError, JointKind, Model};
use kinetra_math::{MassProperties, Mat3, Quat, Scalar, Vec3, Wrench};
use kinetra_scene::Softness;
pub(crate) use tendon::{Spring, TendonData};
pub(crate) use weights::Weights;

use crate::Number;
use crate::store::{Arena, NONE};

/// The articulations of a world. Each is boxed, so that the solver can borrow it for a thread.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trees<S>(Arena<Option<Box<Tree<S>>>>);

impl<S> Trees<S> {
    pub fn never_had_any(&self) -> bool {
        self.0.slots() == 0
    }

    pub fn insert(&mut self, tree: Tree<S>) -> u32 {
        self.0.insert(Some(Box::new(tree)))
    }

    pub fn remove(&mut self, index: u32) {
        self.0[index] = None;
        self.0.remove(index);
    }

    /// `index` may be [`NONE`].
    #[inline]
    pub fn get(&self, index: u32) -> Option<&Tree<S>> {
        if index == NONE { None } else { self.0[index].as_deref() }
    }

    pub fn get_mut(&mut self, index: u32) -> Option<&mut Tree<S>> {
        if index == NONE { None } else { self.0[index].as_deref_mut() }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Tree<S>> {
        self.0.slots_mut().iter_mut().filter_map(Option::as_deref_mut)
    }

    pub fn lend(&mut self, index: u32) -> Box<Tree<S>> {
        self.0[index].take().expect("a tree is lent once at a time")
    }

    pub fn take_back(&mut self, index: u32, tree: Box<Tree<S>>) {
        self.0[index] = Some(tree);
    }
}

impl<S> Index<u32> for Trees<S> {
    type Output = Tree<S>;

    fn index(&self, index: u32) -> &Tree<S> {
        self.get(index).expect("the tree is here")
    }
}

impl<S> IndexMut<u32> for Trees<S> {
    fn index_mut(&mut self, index: u32) -> &mut Tree<S> {
        self.get_mut(index).expect("the tree is here")
    }
}

/// One tree of a scene, or several that couplings tie together.
///
/// Its model has a frame of its own, whose origin is at [`Self::origin`] and whose axes are the world's.
#[derive(Clone, Debug)]
pub(crate) struct Tree<S> {
    pub model: Model<S>,
    /// Between steps its positions and velocities are current.
    pub workspace: Workspace<S>,
    pub origin: Vec3<S>,
    /// By link.
    pub bodies: Vec<u32>,
    parents: Vec<Option<usize>>,
    /// Those that a joint can move. The first is the node.
    pub moving_bodies: Vec<u32>,
    pub qpos: Vec<S>,
    pub qvel: Vec<S>,
    /// The activations of the actuators that have dynamics.
    pub act: Vec<S>,
    /// The acceleration in the last substep, contacts included.
    pub qacc: Vec<S>,
    /// What each of its constraints did when Newton last solved it alone.
    pub zones: Zones,
    /// How far `qacc` is a guide to the next substep's, from 0 to 1.
    pub steadiness: S,
    /// Twice its kinetic energy after the last substep (J), unless it has been edited since.
    pub twice_energy: Option<S>,
    /// The user's forces on the degrees of freedom, for the next step.
    pub applied: Vec<S>,
    pub joints: Vec<JointData<S>>,
    /// In the order of their joints, and then of their tendons.
    pub actuators: Vec<ActuatorData<S>>,
    /// The scene's, and then one for each actuator on a site, a ball or a free joint.
    pub tendons: Vec<TendonData<S>>,
    /// Their indices are of tendons.
    pub tendon_couplings: Vec<CouplingData<S>>,
    pub anchors: Vec<gauge::Anchor<S>>,
    pub medium: fluid::Medium<S>,
    pub sharing: sharing::Sharing<S>,
    pub couplings: Vec<CouplingData<S>>,
    /// By degree of freedom.
    pub dofs: Vec<DofForces<S>>,
    pub armature: Vec<S>,
    pub masses: Vec<MassProperties<S>>,
    /// By link, whether its mass has been set since it was built.
    reweighed: Vec<bool>,
    pub inertias: Vec<BodyInertia<S>>,
    /// One over the mass of the moving links (1/kg).
    pub inverse_mass: S,
    /// Empty until Newton or PGS needs them.
    pub weights: Weights<S>,
    levers: Vec<Lever<S>>,
    pub work: Work<S>,
    pub smooth: smooth::Smooth<S>,
}

/// A joint, with what acts on it.
#[derive(Clone, Debug)]
pub(crate) struct JointData<S> {
    pub kind: JointKind,
    pub qpos_index: usize,
    pub dof_index: usize,
    pub range: Option<[S; 2]>,
    /// Where a hinge or a slide has its described pose.
    pub reference: S,
    pub damping: S,
    pub stiffness: S,
    /// The position at which the spring is slack.
    pub spring_rest: [S; 7],
    pub friction_loss: S,
    pub limit_softness: Softness,
    pub friction_softness: Softness,
    pub actuators: Range<usize>,
    /// Bounds on the sum of its actuators' forces.
    pub actuator_force_range: [S; 2],
    /// Whether gravity compensation counts in that sum.
    pub compensates_gravity: bool,
}

impl<S> JointData<S> {
    pub fn dofs(&self) -> Range<usize> {
        self.dof_index..self.dof_index + self.kind.dof_count()
    }
}

/// One joint as a polynomial of another.
#[derive(Clone, Debug)]
pub(crate) struct CouplingData<S> {
    pub follower: usize,
    pub leader: Option<usize>,
    pub coefficients: [S; 5],
    pub softness: Softness,
    /// On the follower, in the last substep.
    pub force: S,
}

/// See [`kinetra_optimizer::ArticulatedProblem::zones`]. Any numbers will do.
#[derive(Clone, Debug, Default)]
pub(crate) struct Zones {
    pub entries: Vec<u32>,
}

/// The forces on a degree of freedom in the last substep. A ball's limit is under its first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DofForces<S> {
    pub limit: S,
    pub friction: S,
    pub actuators: S,
}

/// Where a link pulls on its parent, as seen from one of the parent's turning joints.
#[derive(Clone, Debug)]
struct Lever<S> {
    link: usize,
    dofs: Range<usize>,
    /// Across the joint's axis (m).
    length: S,
}

/// A substep's intermediate results. Nothing in it outlasts a step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work<S> {
    pub forces: Vec<S>,
    /// The armature, and the implicit part of damping, springs and drives.
    pub armature: Vec<S>,
    pub velocity: Vec<S>,
    pub acceleration: Vec<S>,
    /// By joint.
    pub drives: Vec<DriveLaw<S>>,
    /// By link, in the world's axes and about its centre of mass; empty if all are zero.
    pub center_wrenches: Vec<Wrench<S>>,
    /// The same, about its origin.
    link_wrenches: Vec<Wrench<S>>,
    start: pace::Checkpoint<S>,
    /// By link, the pull of its subtree on its parent (N).
    pulls: Vec<Vec3<S>>,
}

pub(crate) fn vector_at<S: Scalar>(values: &[S], first: usize) -> Vec3<S> {
    Vec3::new(values[first], values[first + 1], values[first + 2])
}

pub(crate) fn quaternion_at<S: Scalar>(values: &[S], first: usize) -> Quat<S> {
    Quat::new(values[first], values[first + 1], values[first + 2], values[first + 3])
}

#[inline(always)]
fn rotated<S: Scalar>(rotation: Mat3<S>, Wrench { torque, force }: Wrench<S>) -> Wrench<S> {
    Wrench { torque: rotation * torque, force: rotation * force }
}

impl<S: Number> Tree<S> {
    /// Brings the workspace up to date with the coordinates.
    pub fn refresh(&mut self) {
        self.workspace.update_positions(&self.qpos);
        self.workspace.update_velocities(&self.qvel);
    }

    pub fn stop(&mut self) {
        self.qvel.fill(S::ZERO);
        self.qacc.fill(S::ZERO);
        self.zones.entries.clear();
        self.workspace.update_velocities(&self.qvel);
    }

    pub fn shift_origin(&mut self, origin: Vec3<S>) {
        self.origin -= origin;
        // With nothing fixed in the model's frame, that frame can stay at the origin, where numbers are finest.
        if self.joints.iter().filter(|joint| joint.kind == JointKind::Free).count() == self.root_count() {
            for joint in self.joints.iter_mut().filter(|joint| joint.kind == JointKind::Free) {
                for axis in 0..3 {
                    self.qpos[joint.qpos_index + axis] += self.origin[axis];
                    joint.spring_rest[axis] += self.origin[axis];
                }
            }
            self.origin = Vec3::ZERO;
            self.refresh();
        }
    }

    fn root_count(&self) -> usize {
        self.parents.iter().filter(|parent| parent.is_none()).count()
    }

    pub fn set_link_mass(&mut self, link: usize, mass: MassProperties<S>) {
        (self.masses[link], self.reweighed[link]) = (mass, true);
        self.medium.set_link_mass(link, mass);
        fold_masses(&self.model, &self.masses, &mut self.inertias);
        self.forget_weights();
        self.weigh();
    }

    fn weigh(&mut self) {
        let moving = (0..self.masses.len()).filter(|&link| self.moves(link));
        self.inverse_mass = moving.fold(S::ZERO, |sum, link| sum + self.masses[link].mass).inverse_or_zero();
    }

    pub fn moves(&self, link: usize) -> bool {
        !kinetra_dynamics::internal::link_support(&self.model, link).is_empty()
    }

    /// Factors the mass matrix, with the tree's own armature alone.
    pub fn factor(&mut self) -> Result<(), DynamicsError> {
        let forcing =
            Forcing { inertias: &self.inertias, armature: &self.armature, gravity: Vec3::ZERO, link_wrenches: &[] };
        let Work { forces, acceleration, .. } = &mut self.work;
        forces.fill(S::ZERO);
        self.workspace.forward_dynamics(&forcing, forces, forces, acceleration)
    }

    /// The joint forces that leave it without acceleration.
    pub fn bias_forces(&mut self, gravity: Vec3<S>) -> &[S] {
        let forcing = Forcing { inertias: &self.inertias, armature: &self.armature, gravity, link_wrenches: &[] };
        let Work { forces, acceleration, .. } = &mut self.work;
        acceleration.fill(S::ZERO);
        self.workspace.inverse_dynamics(&forcing, &self.qvel, acceleration, forces);
        self.measure_tendons();
        for tendon in self.tendons.iter().filter(|tendon| tendon.armature > S::ZERO) {
            tendon.gauge.apply(tendon.armature * self.tendon_bias(tendon), &mut self.work.forces);
        }
        &self.work.forces
    }

    /// Writes the dense mass matrix, with the armature of joints and tendons.
    pub fn mass_matrix(&mut self, matrix: &mut [S]) {
        self.workspace.mass_matrix(&self.inertias, &self.armature, matrix);
        self.measure_tendons();
        self.add_tendon_inertia(matrix);
    }

    /// Whether something that its own motion does not show will move it: an activation, or an anchor.
    pub fn is_being_driven(&self) -> bool {
        let activating = !self.act.is_empty() && self.actuators.iter().any(|actuator| actuator.is_changing(&self.act));
        activating || self.anchors.iter().any(|anchor| anchor.velocity != kinetra_math::Motion::ZERO)
    }

    /// Goes back to where the step began, at rest.
    pub fn abandon_step(&mut self) {
        self.rewind();
        self.halt();
    }

    /// Stops it at its `qpos`, and forgets the forces on it.
    pub fn halt(&mut self) {
        self.dofs.fill(DofForces::default());
        self.tendons.iter_mut().for_each(|tendon| tendon.forces = Default::default());
        self.couplings.iter_mut().chain(&mut self.tendon_couplings).for_each(|coupling| coupling.force = S::ZERO);
        self.workspace.update_positions(&self.qpos);
        self.stop();
    }
}
