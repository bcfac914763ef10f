//! Each node's acceleration without constraints, and the way between its own coordinates and whitened ones.
//!
//! A rigid body's acceleration is taken as a free joint's is, so that its contacts behave as they do in MuJoCo: that of
//! its centre of mass, less the centripetal part about its origin.

use kinetra_dynamics::internal::Forcing;
use kinetra_math::{Motion, Scalar, Vec3, Wrench};
use kinetra_scene::LockedAxes;

use crate::Number;
use crate::body::BodyData;
use crate::impulse::Whitening;
use crate::state::State;
use crate::store::NONE;
use crate::tree::Tree;

pub(super) struct Node<S> {
    pub body: u32,
    /// Its first degree of freedom in [`Nodes`], and in its island's problem.
    first: usize,
    pub base: u32,
    pub size: usize,
    /// If not, it takes no part, and is frozen when the step ends.
    pub sound: bool,
    /// Its share of the scale of its island's cost.
    pub inertia: S,
    pub rigid: Option<Rigid<S>>,
}

/// A rigid body's velocity and unconstrained acceleration enter its rows' references, and are not whitened.
pub(super) struct Rigid<S> {
    pub whitening: Whitening<S>,
    pub unconstrained: Motion<S>,
    pub centripetal: Vec3<S>,
    /// As [`Weights::links`](crate::tree::Weights::links).
    pub weights: [S; 2],
}

#[derive(Default)]
pub(super) struct Nodes<S> {
    /// By place among those awake.
    pub all: Vec<Node<S>>,
    /// Whitened: the velocity, the unconstrained acceleration, and a guess at what constraints add.
    vectors: [Vec<S>; 3],
}

/// From the point whose path the integrators follow to a rigid body's centre of mass, in its frame. That point is its
/// origin, as for a free joint, unless it has locks, which hold its centre.
pub(crate) fn free_joint_center<S: Scalar>(body: &BodyData<S>) -> Vec3<S> {
    if body.locked == LockedAxes::NONE { body.mass.center } else { Vec3::ZERO }
}

impl<S: Number> Nodes<S> {
    pub fn vectors_of(&self, node: &Node<S>) -> [&[S]; 3] {
        self.vectors.each_ref().map(|vector| &vector[node.first..][..node.size])
    }

    /// Leaves each articulation factored, and its unconstrained acceleration in `qacc`.
    pub fn accelerate_freely(&mut self, state: &mut State<S>, dt: S) {
        let State { awake, bodies, trees, tuning, settings, .. } = state;
        self.all.clear();
        self.vectors.iter_mut().for_each(Vec::clear);
        for &index in awake.members() {
            let (body, first) = (&bodies[index], self.vectors[0].len());
            let size = if body.tree == NONE { 6 } else { trees[body.tree].qvel.len() };
            let mut vectors = self.vectors.each_mut().map(|vector| {
                vector.resize(first + size, S::ZERO);
                &mut vector[first..]
            });
            let mut node = Node { body: index, first, base: 0, size, sound: true, inertia: S::ZERO, rigid: None };
            if let Some(tree) = trees.get_mut(body.tree) {
                tree.begin_step(bodies, tuning.gravity);
                tree.ensure_weights();
                tree.smooth.timestep = dt;
                (node.sound, node.inertia) =
                    (accelerate_tree(tree, tuning.gravity, &mut vectors), tree.weights.inertia);
            } else {
                let rigid = node.rigid.insert(accelerate_rigid(body, tuning.gravity, vectors[2]));
                node.sound = rigid.unconstrained.is_finite();
                node.inertia = body.mass.inertia.diagonal().dot(Vec3::repeat(S::ONE)) + body.mass.mass * S::from_int(3);
            }
            if !settings.optimizer.warm_start {
                vectors[2].fill(S::ZERO);
            }
            self.all.push(node);
        }
    }

    pub fn number_within_islands(&mut self, places: &[(u32, u32)]) {
        for members in places.chunk_by(|a, b| a.0 == b.0) {
            let mut base = 0;
            for &(_, place) in members {
                let node = &mut self.all[place as usize];
                (node.base, base) = (base, base + node.size as u32);
            }
        }
    }

    /// Stores a node's whole acceleration, given the whitened one that constraints add.
    pub fn finish(&mut self, place: u32, added: &[S], state: &mut State<S>) {
        let node = &mut self.all[place as usize];
        let body = &mut state.bodies[node.body];
        if let Some(rigid) = &node.rigid {
            let added = added.first_chunk().expect("a rigid body has six");
            body.acceleration = rigid.unconstrained + rigid.whitening.unwhitened(added);
            body.acceleration.linear += rigid.centripetal;
            node.sound &= body.acceleration.is_finite();
            if !node.sound {
                body.acceleration = Motion::ZERO;
            }
        } else {
            let Tree { workspace, qacc, .. } = &mut state.trees[body.tree];
            if added.iter().any(|&value| value != S::ZERO) {
                workspace.add_unwhitened(added, qacc);
            }
            node.sound &= qacc.iter().all(|value| value.is_finite());
            if !node.sound {
                qacc.fill(S::ZERO);
            }
        }
    }
}

/// False if the mass matrix is singular or the result is not finite.
fn accelerate_tree<S: Number>(tree: &mut Tree<S>, gravity: Vec3<S>, vectors: &mut [&mut [S]; 3]) -> bool {
    tree.smooth_forces(gravity);
    let Tree { workspace, inertias, armature, qvel, qacc, smooth, work, .. } = tree;
    let forcing = Forcing { inertias, armature, gravity, link_wrenches: &[] };
    let (last, [velocity, unconstrained, guess]) = (&mut work.acceleration, vectors);
    last.copy_from_slice(qacc);
    if workspace.forward_dynamics(&forcing, qvel, &smooth.forces, qacc).is_err() {
        return false;
    }
    workspace.whiten(qvel, velocity);
    workspace.whiten(qacc, unconstrained);
    workspace.whiten(last, guess);
    guess.iter_mut().zip(unconstrained.iter()).for_each(|(guess, &free)| *guess -= free);
    unconstrained.iter().all(|value| value.is_finite())
}

fn accelerate_rigid<S: Number>(body: &BodyData<S>, gravity: Vec3<S>, guess: &mut [S]) -> Rigid<S> {
    let (whitening, inertia, spin) = (Whitening::of(body), body.world_inertia(), body.velocity.angular);
    let gyroscopic = if body.isotropic { Vec3::ZERO } else { spin.cross(inertia * spin) };
    let mut unconstrained = whitening.response(Wrench { torque: body.applied.torque - gyroscopic, ..body.applied });
    unconstrained.linear += (gravity * body.gravity_scale).scale(body.freedom().1);

    let last = body.acceleration - unconstrained;
    guess.copy_from_slice(
        &whitening.row(Wrench { torque: inertia * last.angular, force: last.linear * body.mass.mass }),
    );
    let centripetal = spin.cross(spin.cross(body.pose.rotation * free_joint_center(body)));
    unconstrained.linear -= centripetal;

    let turning = |torque: Vec3<S>| whitening.response(Wrench { torque, force: Vec3::ZERO }).angular.dot(torque);
    let weights =
        [body.mass.mass.inverse_or_zero(), (turning(Vec3::X) + turning(Vec3::Y) + turning(Vec3::Z)) / S::from_int(3)];
    Rigid { whitening, unconstrained, centripetal, weights }
}
