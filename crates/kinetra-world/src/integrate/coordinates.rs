//! The state of all awake nodes as flat vectors, which is how the integrators see it.
//!
//! A rigid body has a free joint's coordinates. A node's rates and changes are laid out as its displacement (one
//! number for each degree of freedom), then its velocity, then its activations.

use std::ops::Range;

use kinetra_dynamics::JointKind;
use kinetra_dynamics::internal::{Advancing, Company, advance};
use kinetra_math::{InstructionSet, Motion, Pose, Quat, Scalar, Vec3};

use crate::Number;
use crate::body::BodyData;
use crate::forward::{Evaluator, all_finite, free_joint_center};
use crate::range::is_about_unit;
use crate::state::State;
use crate::together::{Seat, Several};
use crate::tree::{Damping, JointData, Tree, quaternion_at, vector_at};

struct Moving {
    node: u32,
    dofs: usize,
    /// In [`Coordinates::start`].
    start: Range<usize>,
    rates: Range<usize>,
    first_link: usize,
    sound: bool,
}

#[derive(Default)]
pub(super) struct Coordinates<S> {
    /// Those that were awake when the step began. Any that wake in a later stage come after them, and wait.
    nodes: Vec<Moving>,
    /// Each node's `qpos`, `qvel` and activations when the step began.
    start: Vec<S>,
    pub rates: Vec<S>,
    /// From the start to where it is aimed.
    changes: Vec<S>,
    /// The poses and velocities of each articulation's links, in its model's frame.
    links: Vec<(Pose<S>, Motion<S>)>,
}

fn pair<S: Scalar>(first: Vec3<S>, second: Vec3<S>) -> [S; 6] {
    [first.x, first.y, first.z, second.x, second.y, second.z]
}

fn free_velocity<S: Scalar>(body: &BodyData<S>) -> [S; 6] {
    let Motion { angular, linear } = body.velocity.at(-(body.pose.rotation * free_joint_center(body)));
    pair(linear, body.pose.rotation.inverse() * angular)
}

pub(crate) fn free_acceleration<S: Scalar>(body: &BodyData<S>) -> [S; 6] {
    let (center, spin) = (body.pose.rotation * free_joint_center(body), body.velocity.angular);
    let Motion { angular, linear } = body.acceleration.at(-center);
    pair(linear - spin.cross(spin.cross(center)), body.pose.rotation.inverse() * angular)
}

/// False, with the body unchanged, if the result is not finite.
fn place_rigid<S: Scalar>(body: &mut BodyData<S>, start: &[S], changes: &[S]) -> bool {
    let (center, before) = (free_joint_center(body), quaternion_at(start, 3));
    let (pivot, rotation) =
        (body.mass.center - center, (before * Quat::from_rotation_vector(vector_at(changes, 3))).renormalized());
    let pose = Pose::new(vector_at(start, 0) + vector_at(changes, 0) + (before * pivot - rotation * pivot), rotation);
    let angular = rotation * (vector_at(start, 10) + vector_at(changes, 9));
    let velocity = Motion { angular, linear: vector_at(start, 7) + vector_at(changes, 6) }.at(rotation * center);
    let finite = pose.is_finite() && velocity.is_finite() && is_about_unit(rotation);
    if finite {
        (body.pose, body.velocity) = (pose, velocity);
        body.hold_locked_axes();
    }
    finite
}

#[inline]
fn add<S: Scalar>(values: &mut [S], start: &[S], changes: &[S]) {
    values.iter_mut().zip(start).zip(changes).for_each(|((value, &from), &change)| *value = from + change);
}

/// Advances the velocity, and writes the displacement at the new one.
#[inline]
fn take_euler_step<S: Scalar>(qvel: &mut [S], displacement: &mut [S], qacc: &[S], dt: S) {
    for ((speed, shift), &rate) in qvel.iter_mut().zip(displacement).zip(qacc) {
        *speed += rate * dt;
        *shift = *speed * dt;
    }
}

/// Sets all but the position. With a `dt`, the activations keep to their own rule for a whole step.
fn set_out_tree<S: Number>(tree: &mut Tree<S>, start: &[S], changes: &[S], dt: Option<S>) {
    let (positions, dofs) = (tree.qpos.len(), tree.qvel.len());
    tree.qpos.copy_from_slice(&start[..positions]);
    add(&mut tree.qvel, &start[positions..], &changes[dofs..]);
    match dt {
        _ if tree.act.is_empty() => {}
        None => add(&mut tree.act, &start[positions + dofs..], &changes[2 * dofs..]),
        Some(dt) => {
            tree.act.copy_from_slice(&start[positions + dofs..]);
            tree.smooth.act_dot.iter_mut().zip(&changes[2 * dofs..]).for_each(|(rate, &change)| *rate = change / dt);
            tree.advance_activations(dt);
        }
    }
}

/// Moves articulations from where they began to where they are aimed.
pub(super) fn move_trees<S: Number>(seats: &mut [Seat<S>], company: &mut Company, set: InstructionSet) {
    let mut instances = Several::new();
    for Seat { tree, stepper, place, .. } in seats {
        let (Tree { workspace, qpos, qvel, masses, .. }, coordinates) = (&mut **tree, &mut stepper.coordinates);
        let it = &coordinates.nodes[*place];
        let (displacement, links) = (&coordinates.changes[it.rates.start..][..it.dofs], &mut coordinates.links);
        instances.push(Advancing { workspace, qpos, displacement, qvel, masses, links: &mut links[it.first_link..] });
    }
    advance(&mut instances, company, set);
}

impl<S: Number> Coordinates<S> {
    pub fn begin(&mut self, state: &State<S>) {
        self.nodes.clear();
        self.start.clear();
        let (mut length, mut links) = (0, 0);
        for &node in state.awake.members() {
            let (body, first, first_link) = (&state.bodies[node], self.start.len(), links);
            let (dofs, activations) = if let Some(tree) = state.trees.get(body.tree) {
                self.start.extend_from_slice(&tree.qpos);
                self.start.extend_from_slice(&tree.qvel);
                if !tree.act.is_empty() {
                    self.start.extend_from_slice(&tree.act);
                }
                links += tree.masses.len();
                (tree.qvel.len(), tree.act.len())
            } else {
                self.start.extend_from_slice(&body.pose_row()[..7]);
                self.start.extend_from_slice(&free_velocity(body));
                (6, 0)
            };
            let rates = length..length + 2 * dofs + activations;
            length = rates.end;
            self.nodes.push(Moving { node, dofs, start: first..self.start.len(), rates, first_link, sound: true });
        }
        self.rates.resize(length, S::ZERO);
        self.changes.resize(length, S::ZERO);
        self.links.resize(links, (Pose::IDENTITY, Motion::ZERO));
    }

    /// From the evaluation that has just been made.
    pub fn read_rates(&mut self, state: &State<S>, evaluator: &Evaluator<S>) {
        for (place, it) in self.nodes.iter_mut().enumerate() {
            it.sound &= evaluator.is_sound(place);
            let (body, (velocity, rest)) = (&state.bodies[it.node], self.rates[it.rates.clone()].split_at_mut(it.dofs));
            if let Some(tree) = state.trees.get(body.tree) {
                velocity.copy_from_slice(&tree.qvel);
                rest[..it.dofs].copy_from_slice(&tree.qacc);
                if !tree.act.is_empty() {
                    rest[it.dofs..].copy_from_slice(&tree.smooth.act_dot);
                }
            } else {
                velocity.copy_from_slice(&free_velocity(body));
                rest.copy_from_slice(&free_acceleration(body));
            }
        }
    }

    /// Each sound node after its place, and its `qacc` among the rates.
    pub fn accelerations(&mut self) -> impl Iterator<Item = (usize, u32, &mut [S])> {
        let mut rest = &mut self.rates[..];
        self.nodes.iter().enumerate().filter_map(move |(place, it)| {
            let own = rest.split_off_mut(..it.rates.len())?;
            it.sound.then(|| (place, it.node, &mut own[it.dofs..2 * it.dofs]))
        })
    }

    /// Aims at `duration` times the rates, with positions going at the velocity that is reached after `lead`.
    pub fn aim(&mut self, duration: S, lead: S) {
        for it in &self.nodes {
            let (rates, changes) = (&self.rates[it.rates.clone()], &mut self.changes[it.rates.clone()]);
            for ((change, &velocity), &acceleration) in changes[..it.dofs].iter_mut().zip(rates).zip(&rates[it.dofs..])
            {
                *change = (velocity + acceleration * lead) * duration;
            }
        }
        self.aim_velocities(duration);
    }

    /// [`Self::aim`] and [`Self::set_out`] for an Euler step, straight from an evaluation that
    /// [has plain trees](Evaluator::has_plain_trees).
    pub fn set_out_plain_trees(&mut self, state: &mut State<S>, evaluator: &Evaluator<S>, dt: S) {
        for (place, it) in self.nodes.iter().enumerate() {
            let tree = &mut state.trees[state.bodies[it.node].tree];
            let qacc = if let (Damping::Diagonal, damped) = evaluator.damping(place) { damped } else { &tree.qacc };
            take_euler_step(&mut tree.qvel, &mut self.changes[it.rates.start..], qacc, dt);
            if !tree.act.is_empty() {
                tree.advance_activations(dt);
            }
        }
    }

    /// Aims the velocities and the activations, and leaves the positions as they were aimed.
    pub fn aim_velocities(&mut self, duration: S) {
        for rest in self.nodes.iter().map(|it| it.rates.start + it.dofs..it.rates.end) {
            let changes = self.changes[rest.clone()].iter_mut();
            changes.zip(&self.rates[rest]).for_each(|(change, &rate)| *change = rate * duration);
        }
    }

    /// Turns do not add. With `θ` the turn since the step began, its rate is `ω + θ × ω / 2 + θ × (θ × ω) / 12`, as far as
    /// the fourth order needs (the Runge-Kutta method of Munthe-Kaas).
    pub fn express_spins_as_turn_rates(&mut self, state: &State<S>) {
        for it in &self.nodes {
            let mut express = |dof: usize| {
                let first = it.rates.start + dof;
                let (turn, spin) = (vector_at(&self.changes, first), vector_at(&self.rates, first));
                let rate = spin + turn.cross(spin) * S::HALF + turn.cross(turn.cross(spin)) / S::from_int(12);
                self.rates[first..first + 3].copy_from_slice(&rate.to_array());
            };
            match state.trees.get(state.bodies[it.node].tree) {
                None => express(3),
                Some(tree) => {
                    let turning =
                        tree.joints.iter().filter(|joint| matches!(joint.kind, JointKind::Ball | JointKind::Free));
                    turning.for_each(|joint| express(joint.dofs().end - 3));
                }
            }
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Puts the rigid bodies where they are aimed, and readies the articulations for [`move_trees`].
    ///
    /// With a `dt` it is for good. A node that is not sound goes back to where it began, at rest.
    pub fn set_out(&mut self, state: &mut State<S>, dt: Option<S>) {
        for it in &mut self.nodes {
            let (start, changes) = (&self.start[it.start.clone()], &self.changes[it.rates.clone()]);
            let body = &mut state.bodies[it.node];
            if let Some(tree) = state.trees.get_mut(body.tree) {
                set_out_tree(tree, start, changes, dt);
            } else {
                it.sound = it.sound && place_rigid(body, start, changes);
                if !it.sound {
                    (body.pose, body.velocity) =
                        (Pose::new(vector_at(start, 0), quaternion_at(start, 3)), Motion::ZERO);
                }
            }
        }
    }

    /// Gives the links what [`move_trees`] found.
    #[inline(always)]
    pub fn settle(&mut self, State { bodies, trees, .. }: &mut State<S>) {
        for it in &mut self.nodes {
            let Some(tree) = trees.get_mut(bodies[it.node].tree) else { continue };
            it.sound &= tree.is_in_range() && all_finite(&tree.act);
            if tree.qpos.len() > it.dofs {
                let mut turning = tree.joints.iter().filter(|joint| joint.kind.dof_count() > 1);
                let rotation = |it: &JointData<S>| quaternion_at(&tree.qpos, it.qpos_index + it.kind.qpos_count() - 4);
                it.sound &= turning.all(|joint| is_about_unit(rotation(joint)));
            }
            if it.sound {
                let links = &self.links[it.first_link..];
                for &body in &tree.moving_bodies {
                    let body = &mut bodies[body];
                    tree.set_link(body, &links[body.link as usize]);
                }
            } else {
                let start = &self.start[it.start.clone()];
                let (positions, activations) = (tree.qpos.len(), start.len() - tree.act.len());
                tree.qpos.copy_from_slice(&start[..positions]);
                tree.act.copy_from_slice(&start[activations..]);
                tree.halt();
                tree.place_links(bodies);
            }
        }
    }

    pub fn failed_nodes(&self) -> impl Iterator<Item = u32> {
        self.nodes.iter().filter(|it| !it.sound).map(|it| it.node)
    }
}
