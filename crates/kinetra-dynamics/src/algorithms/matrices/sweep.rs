//! The outward pass: every body's motion and every degree of freedom's axis, in the world's axes.
//!
//! Joint forces do not depend on where a tree is, nor on a velocity that all of it shares. So a body above which
//! nothing turns is put at the origin, and that at rest. A distant or fast base then loses no digits.

use kinetra_math::{MAX_LANES, Mat3, Motion, Real, Scalar, Transform, Vec3};

use super::record::{Flat, Record, flat, pack, unpack};
use crate::JointKind;
use crate::algorithms::Inputs;
use crate::algorithms::placement::{Placement, Placements, with_placement};
use crate::tree::{BodyInertia, Tree, WORLD};

/// A body's frame, with its spatial velocity and acceleration about the origin.
#[derive(Clone, Copy)]
pub(super) struct BodyMotion<R> {
    pub pose: Transform<R>,
    pub velocity: Motion<R>,
    pub acceleration: Motion<R>,
}

/// A degree of freedom, about the origin.
#[derive(Clone, Copy)]
pub(super) struct Axis<R> {
    /// `S`: the motion of a unit rate.
    pub unit: Motion<R>,
    /// The velocity of the joint's outer side, to which the axis is fixed.
    pub velocity: Motion<R>,
    pub parent_velocity: Motion<R>,
    pub parent_acceleration: Motion<R>,
}

flat! {
    BodyMotion { pose, velocity, acceleration }
    Axis { unit, velocity, parent_velocity, parent_acceleration }
}

/// Every array is padded to whole lanes.
#[derive(Clone, Debug)]
pub(super) struct Sweep<S> {
    /// By body: a [`BodyMotion`].
    pub bodies: Vec<Record<S, 3>>,
    /// By body: its rigid inertia, in its own frame.
    pub inertias: Vec<Record<S, 2>>,
    /// By degree of freedom: an [`Axis`].
    pub axes: Vec<Record<S, 3>>,
    pub dof_bodies: Vec<usize>,
    /// By degree of freedom: its joint's place in a depth-first order, and the place after its last descendant.
    /// A free joint counts as two, of which the shifts carry the turns.
    pub places: Vec<S>,
    pub ends: Vec<S>,
    /// By body: whether its joint or one above it turns.
    turns: Vec<bool>,
}

impl<S: Scalar> Sweep<S> {
    pub fn new(tree: &Tree<S>, inertias: &[BodyInertia<S>]) -> Self {
        let [bodies, dofs] = [tree.bodies.len(), tree.dof_bodies.len()].map(|count| count.next_multiple_of(MAX_LANES));
        let mut sweep = Self {
            bodies: vec![[[S::ZERO; 8]; 3]; bodies],
            inertias: vec![[[S::ZERO; 8]; 2]; bodies],
            axes: vec![[[S::ZERO; 8]; 3]; dofs],
            dof_bodies: tree.dof_bodies.clone(),
            places: vec![-S::ONE; dofs],
            ends: vec![-S::ONE; dofs],
            turns: vec![false; bodies],
        };
        sweep.dof_bodies.resize(dofs, WORLD);

        // Each body has two places. The first is for a free joint's shifts.
        let (mut sizes, mut vacant) = (vec![2; bodies], vec![0; bodies]);
        for (index, body) in tree.moving_bodies().rev() {
            sizes[body.parent] += sizes[index];
        }
        for (index, body) in tree.moving_bodies() {
            let first = vacant[body.parent];
            (vacant[body.parent], vacant[index]) = (first + sizes[index], first + 2);
            for k in 0..body.kind.dof_count() {
                sweep.places[body.first_dof + k] =
                    S::from_int(first + i32::from(body.kind != JointKind::Free || k >= 3));
                sweep.ends[body.first_dof + k] = S::from_int(first + sizes[index]);
            }
            sweep.turns[index] = sweep.turns[body.parent] || body.kind != JointKind::Slide;
            pack(inertias[index].rigid, &mut sweep.inertias[index]);
        }
        sweep
    }

    /// `inputs.given` are the joints' accelerations.
    pub fn run(&mut self, tree: &Tree<S>, placements: &Placements<S>, inputs: &Inputs<S>) {
        let acceleration = Motion { angular: Vec3::ZERO, linear: -inputs.gravity };
        pack(BodyMotion { pose: Transform::IDENTITY, velocity: Motion::ZERO, acceleration }, &mut self.bodies[WORLD]);
        for (index, body) in tree.moving_bodies() {
            let mut motion: BodyMotion<S> = unpack(&self.bodies[body.parent]);
            with_placement!(placements, body, |placement, kind| {
                if let Some(offset) = placement.offset().filter(|_| self.turns[body.parent]) {
                    motion.pose.translation = motion.pose * offset;
                }
                let rows = motion.pose.rotation.transpose();
                let [x, y, z] = placement.to_body_axes([rows.x, rows.y, rows.z]);
                motion.pose.rotation = Mat3::from_columns(x, y, z).transpose();

                let Transform { rotation: Mat3 { x, y, z }, translation } = motion.pose;
                let turn = |axis| Motion { angular: axis, linear: translation.cross(axis) };
                let shift = |axis| Motion { angular: Vec3::ZERO, linear: axis };
                let dof = body.first_dof;
                match kind {
                    JointKind::Hinge => self.cross_joint(&mut motion, [turn(z)], dof, inputs),
                    JointKind::Slide => self.cross_joint(&mut motion, [shift(z)], dof, inputs),
                    JointKind::Ball => self.cross_joint(&mut motion, [turn(x), turn(y), turn(z)], dof, inputs),
                    JointKind::Free => {
                        self.cross_joint(&mut motion, [shift(Vec3::X), shift(Vec3::Y), shift(Vec3::Z)], dof, inputs);
                        motion.velocity = Motion::ZERO;
                        self.cross_joint(&mut motion, [turn(x), turn(y), turn(z)], dof + 3, inputs);
                    }
                }
            });
            if !self.turns[index] {
                motion.velocity = Motion::ZERO;
            }
            pack(motion, &mut self.bodies[index]);
        }
    }

    /// Takes `motion` from a joint's inner side to its outer, and records its axes from degree of freedom `first` on.
    #[inline(always)]
    fn cross_joint<const N: usize>(
        &mut self,
        motion: &mut BodyMotion<S>,
        units: [Motion<S>; N],
        first: usize,
        inputs: &Inputs<S>,
    ) {
        let BodyMotion { velocity: parent_velocity, acceleration: parent_acceleration, .. } = *motion;
        let combined = |rates: &[S]| (1..N).fold(units[0] * rates[first], |sum, k| sum + units[k] * rates[first + k]);
        let relative = combined(inputs.qvel);
        motion.velocity += relative;
        motion.acceleration += combined(inputs.given) + parent_velocity.cross(relative);
        for (record, unit) in self.axes[first..first + N].iter_mut().zip(units) {
            pack(Axis { unit, velocity: motion.velocity, parent_velocity, parent_acceleration }, record);
        }
    }

    #[inline(always)]
    pub fn unit(&self, dof: usize) -> Motion<S> {
        unpack::<S, Axis<S>, 3>(&self.axes[dof]).unit
    }

    #[inline(always)]
    pub fn pose(&self, body: usize) -> Transform<S> {
        unpack::<S, BodyMotion<S>, 3>(&self.bodies[body]).pose
    }
}
