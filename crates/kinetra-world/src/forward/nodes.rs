//! Each node's acceleration without constraints, and the way between its own coordinates and whitened ones.
//!
//! A rigid body's acceleration is taken as a free joint's is, so that its contacts behave as they do in MuJoCo: that of
//! its centre of mass, less the centripetal part about its origin.

use std::ops::Range;

use kinetra_dynamics::internal::{self as dynamics, Accelerating, Company, Factored, Finishing};
use kinetra_math::{Chunk, InstructionSet, Motion, Scalar, Vec3, Wrench};
use kinetra_scene::LockedAxes;

use super::Moment;
use crate::Number;
use crate::body::BodyData;
use crate::impulse::Whitening;
use crate::state::State;
use crate::together::{Seat, Several};
use crate::tree::{Damping, Tree};

pub(super) struct Node<S> {
    pub body: u32,
    /// Its first chunk in its island's problem, and how many it takes.
    pub base: u32,
    pub chunks: u32,
    /// If not, it takes no part, and is frozen when the step ends.
    pub sound: bool,
    /// Whether it has been solved [alone](super::lone), and if so its part of [`Nodes::damped`].
    pub is_solved: bool,
    pub damped: Range<usize>,
    pub damping: Damping,
    /// Its share of the scale of its island's cost.
    pub inertia: S,
    pub rigid: Option<Rigid<S>>,
}

/// A rigid body's unconstrained acceleration enters its rows' references, and is not whitened.
pub(super) struct Rigid<S> {
    pub whitening: Whitening<S>,
    pub unconstrained: Motion<S>,
    /// A guess at the whitened acceleration that constraints add.
    pub guess: [S; 6],
    pub centripetal: Vec3<S>,
    /// As [`Weights::links`](crate::tree::Weights::links).
    pub weights: [S; 2],
}

/// By place among those awake.
#[derive(Default)]
pub(super) struct Nodes<S> {
    pub all: Vec<Node<S>>,
    /// It goes as far as the last articulation, or farther.
    pub factored: Vec<Factored<S>>,
    /// As [`Factored::damped`], for those that were solved alone.
    pub damped: Vec<S>,
}

/// From the point whose path the integrators follow to a rigid body's centre of mass, in its frame. That point is its
/// origin, as for a free joint, unless it has locks, which hold its centre.
pub(crate) fn free_joint_center<S: Scalar>(body: &BodyData<S>) -> Vec3<S> {
    if body.locked == LockedAxes::NONE { body.mass.center } else { Vec3::ZERO }
}

impl<S: Number> Node<S> {
    #[inline(always)]
    fn new(body: u32) -> Self {
        let (damping, inertia) = (Damping::Absent, S::ZERO);
        Self { body, base: 0, chunks: 1, sound: true, is_solved: false, damped: 0..0, damping, inertia, rigid: None }
    }
}

impl<S: Number> Nodes<S> {
    /// Accelerates the rigid bodies, and finds the forces on the articulations.
    pub fn begin(&mut self, state: &mut State<S>, Moment { dt, implicit, elapsed, .. }: Moment<S>) {
        let State { awake, bodies, trees, tuning, settings, .. } = state;
        // What acts on links is the same in every stage of a step.
        let loaded = if elapsed > S::ZERO { self.all.len() } else { 0 };
        self.all.clear();
        self.damped.clear();
        for (place, &index) in awake.members().iter().enumerate() {
            self.all.push(Node::new(index));
            let (body, node) = (&bodies[index], &mut self.all[place]);
            if let Some(tree) = trees.get_mut(body.tree) {
                if place < loaded {
                    tree.follow_anchors(bodies);
                } else {
                    tree.take_loads(bodies, tuning.gravity);
                }
                tree.ensure_weights();
                tree.smooth.timestep = dt;
                tree.smooth_forces(settings.instruction_set);
                (node.chunks, node.inertia) = (tree.qvel.len().div_ceil(8) as u32, tree.weights.inertia);
                if self.factored.len() <= place {
                    self.factored.resize_with(place + 1, Factored::default);
                }
                let diagonal = &mut self.factored[place].implicit;
                if implicit {
                    diagonal.resize(tree.qvel.len(), S::ZERO);
                    node.damping = tree.find_damping(settings, dt, diagonal);
                }
                if node.damping != Damping::Diagonal {
                    diagonal.clear();
                }
            } else {
                let rigid = node.rigid.insert(accelerate_rigid(body, tuning.gravity));
                node.sound = rigid.unconstrained.is_finite();
                node.inertia = body.mass.inertia.diagonal().dot(Vec3::repeat(S::ONE)) + body.mass.mass * S::from_int(3);
            }
        }
    }

    /// Gives the sound nodes their places in their islands' problems.
    pub fn number_within_islands(&mut self, places: &[(u32, u32)]) {
        for members in places.chunk_by(|a, b| a.0 == b.0) {
            let mut base = 0;
            for &(_, place) in members {
                let node = &mut self.all[place as usize];
                if node.rigid.is_none() && !node.is_solved {
                    node.sound &= all_finite(&self.factored[place as usize].unconstrained);
                }
                node.chunks *= u32::from(node.sound);
                (node.base, base) = (base, base + node.chunks);
            }
        }
    }

    /// Takes the whitened acceleration that constraints add to a sound node.
    pub fn take_added(&mut self, place: usize, added: &[Chunk<S>], state: &mut State<S>) {
        let node = &mut self.all[place];
        if let Some(rigid) = &node.rigid {
            let added = rigid.whitening.unwhitened(added[0].0.first_chunk().expect("a chunk has eight"));
            let acceleration = &mut state.bodies[node.body].acceleration;
            *acceleration = rigid.unconstrained + added;
            acceleration.linear += rigid.centripetal;
        } else {
            let (whole, rest) = self.factored[place].added.as_chunks_mut();
            whole.iter_mut().zip(added).for_each(|(own, chunk)| *own = chunk.0);
            (0..7).for_each(|lane| rest.get_mut(lane).into_iter().for_each(|own| *own = added[whole.len()].0[lane]));
        }
    }

    /// Takes the results of an articulation that was solved alone: its acceleration, and its damped one if it has that.
    #[inline]
    pub fn take_solved(&mut self, place: usize, [qacc, damped]: [&[f64]; 2], zones: &[u32], state: &mut State<S>) {
        let node = &mut self.all[place];
        let (tree, first) = (&mut state.trees[state.bodies[node.body].tree], self.damped.len());
        let entries = &mut tree.zones.entries;
        entries.clear();
        // With room for a fall, so that steps seldom allocate.
        entries.reserve(zones.len().max(8 * qacc.len()));
        if !zones.is_empty() {
            entries.extend_from_slice(zones);
        }
        narrow(qacc, &mut tree.qacc);
        if !damped.is_empty() {
            self.damped.extend(damped.iter().map(|&value| S::from_f64(value)));
        }
        (node.is_solved, node.damped) = (true, first..self.damped.len());
    }

    /// Leaves no acceleration that is not finite.
    pub fn end(&mut self, state: &mut State<S>) {
        for node in &mut self.all {
            let body = &mut state.bodies[node.body];
            match state.trees.get_mut(body.tree) {
                Some(Tree { qacc, .. }) if !(node.sound && all_finite(qacc)) => qacc.fill(S::ZERO),
                None if !(node.sound && body.acceleration.is_finite()) => body.acceleration = Motion::ZERO,
                _ => continue,
            }
            node.sound = false;
        }
    }
}

#[inline]
fn narrow<S: Scalar>(values: &[f64], narrowed: &mut [S]) {
    narrowed.iter_mut().zip(values).for_each(|(narrowed, &value)| *narrowed = S::from_f64(value));
}

#[inline(always)]
pub(crate) fn all_finite<S: Scalar>(values: &[S]) -> bool {
    values.iter().fold(true, |all, value| all & value.is_finite())
}

/// Factors articulations, and whitens their accelerations without constraints.
pub(super) fn accelerate_freely<S: Number>(seats: &mut [Seat<S>], company: &mut Company, set: InstructionSet) {
    let mut instances = Several::new();
    for &mut Seat { ref tree, ref mut stepper, place, gravity } in seats {
        let Nodes { all, factored, .. } = &mut stepper.evaluator.nodes;
        if all[place].is_solved {
            continue;
        }
        instances.push(Accelerating {
            workspace: &tree.workspace,
            inertias: &tree.inertias,
            gravity,
            armature: &tree.armature,
            qvel: &tree.qvel,
            forces: &tree.smooth.forces,
            last: &tree.qacc,
            factored: &mut factored[place],
            regular: &mut all[place].sound,
        });
    }
    dynamics::accelerate_freely(&mut instances, company, set);
}

/// Stores the whole accelerations of articulations.
pub(super) fn finish_accelerating<S: Number>(seats: &mut [Seat<S>], company: &mut Company, set: InstructionSet) {
    let mut instances = Several::new();
    for Seat { tree, stepper, place, .. } in
        seats.iter_mut().filter(|it| !it.stepper.evaluator.nodes.all[it.place].is_solved)
    {
        let Tree { workspace, qacc, .. } = &mut **tree;
        instances.push(Finishing { workspace, factored: &mut stepper.evaluator.nodes.factored[*place], qacc });
    }
    dynamics::finish_accelerating(&mut instances, company, set);
}

fn accelerate_rigid<S: Number>(body: &BodyData<S>, gravity: Vec3<S>) -> Rigid<S> {
    let (whitening, inertia, spin) = (Whitening::of(body), body.world_inertia(), body.velocity.angular);
    let gyroscopic = if body.isotropic { Vec3::ZERO } else { spin.cross(inertia * spin) };
    let mut unconstrained = whitening.response(Wrench { torque: body.applied.torque - gyroscopic, ..body.applied });
    unconstrained.linear += (gravity * body.gravity_scale).scale(body.freedom().1);

    let last = body.acceleration - unconstrained;
    let guess = whitening.row(Wrench { torque: inertia * last.angular, force: last.linear * body.mass.mass });
    let centripetal = spin.cross(spin.cross(body.pose.rotation * free_joint_center(body)));
    unconstrained.linear -= centripetal;

    let turning = |torque: Vec3<S>| whitening.response(Wrench { torque, force: Vec3::ZERO }).angular.dot(torque);
    let weights =
        [body.mass.mass.inverse_or_zero(), (turning(Vec3::X) + turning(Vec3::Y) + turning(Vec3::Z)) / S::from_int(3)];
    Rigid { whitening, unconstrained, guess, centripetal, weights }
}
