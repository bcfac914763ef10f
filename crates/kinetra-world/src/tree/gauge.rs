//! A length that depends on an articulation's positions, with its Jacobian.

use kinetra_dynamics::internal::{Workspace, dof_support, link_support};
use kinetra_dynamics::{JointKind, Model};
use kinetra_math::{Motion, Pose, Quat, Scalar, Transform, Vec3, Wrench};
use kinetra_record::overlay;

use super::{JointData, quaternion_at};
use crate::route::{Grip, Pull, Route};
use crate::{BodyHandle, Number};

/// A body outside the articulation that a route is tied to: a fixed or a kinematic one.
#[derive(Clone, Debug)]
pub(crate) struct Anchor<S> {
    /// The index of the scene's body.
    pub member: usize,
    /// The body that it is simulated as, and its pose in that.
    pub host: Option<(BodyHandle, Pose<S>)>,
    /// In the model's frame.
    pub pose: Pose<S>,
    /// At its origin.
    pub velocity: Motion<S>,
}

overlay!(Anchor<S> { saved { pose, velocity } derived { host } kept { member } });

/// What a route's slots stand for: the links, and then the anchors.
#[derive(Clone, Copy)]
pub(super) struct Frames<'a, S> {
    pub workspace: &'a Workspace<S>,
    pub anchors: &'a [Anchor<S>],
}

impl<S: Number> Frames<'_, S> {
    fn anchor(&self, slot: usize) -> Option<&Anchor<S>> {
        slot.checked_sub(self.workspace.model().link_count()).map(|index| &self.anchors[index])
    }

    fn transform(&self, slot: usize) -> Transform<S> {
        self.anchor(slot).map_or_else(|| self.workspace.link_transform(slot), |anchor| anchor.pose.into())
    }

    /// The first degree of freedom past those that move both grips alike.
    fn first_unshared(&self, Pull { near, far, .. }: &Pull<S>) -> usize {
        let [a, b] =
            [Some(near), far.as_ref()].map(|grip| grip.map_or(&[][..], |it| support(self.workspace.model(), it.slot)));
        a.iter().zip(b).take_while(|(a, b)| a == b).last().map_or(0, |(&dof, _)| dof as usize + 1)
    }

    /// The velocity of a grip's point, and its acceleration if no joint accelerates.
    fn motion(&self, grip: Grip<S>, qvel: &[S]) -> (Vec3<S>, Vec3<S>) {
        if let Some(anchor) = self.anchor(grip.slot) {
            return (anchor.velocity.at(grip.point - anchor.pose.translation).linear, Vec3::ZERO);
        }
        // Each joint adds the cross product of its own motion with that of the joints beyond it.
        let (mut beyond, mut bias) = (Motion::ZERO, Motion::ZERO);
        self.workspace.visit_columns(grip.slot, grip.point, 0, |first, columns| {
            let own =
                columns.iter().zip(&qvel[first..]).fold(Motion::ZERO, |sum, (&column, &rate)| sum + column * rate);
            bias += own.cross(beyond);
            beyond += own;
        });
        (beyond.linear, bias.linear + beyond.angular.cross(beyond.linear))
    }
}

fn support<S: Number>(model: &Model<S>, slot: usize) -> &[u32] {
    if slot < model.link_count() { link_support(model, slot) } else { &[] }
}

#[derive(Clone, Debug)]
enum Source<S> {
    /// The index in `qpos` of each hinge and slide, with its coefficient. The Jacobian is constant.
    Joints(Vec<(usize, S)>),
    /// A ball or a free joint, by where its quaternion and its turning freedoms begin.
    Turning {
        quaternion: usize,
        dof: usize,
        axis: Vec3<S>,
        in_parent: bool,
        has_length: bool,
    },
    Route(Route<S>),
}

#[derive(Clone, Debug)]
pub(crate) struct Gauge<S> {
    source: Source<S>,
    pub length: S,
    /// The Jacobian times `qvel`.
    pub velocity: S,
    /// What moving anchors add to that.
    pub drift: S,
    /// By degree of freedom.
    pub jacobian: Vec<S>,
    /// Where the Jacobian may not be zero, in order.
    pub dofs: Vec<usize>,
    /// Those, and all between them and the root.
    pub reach: Vec<usize>,
}

overlay!(Gauge<S> { saved { length, velocity, drift, jacobian } kept { source, dofs, reach } });

impl<S: Number> Gauge<S> {
    fn new(model: &Model<S>, source: Source<S>, jacobian: Vec<S>, mut dofs: Vec<usize>) -> Self {
        let mut reach: Vec<_> = dofs.iter().flat_map(|&dof| dof_support(model, dof)).map(|&dof| dof as usize).collect();
        for list in [&mut dofs, &mut reach] {
            list.sort_unstable();
            list.dedup();
        }
        Self { source, length: S::ZERO, velocity: S::ZERO, drift: S::ZERO, jacobian, dofs, reach }
    }

    pub(super) fn of_joints(model: &Model<S>, terms: &[(&JointData<S>, S)]) -> Self {
        let mut jacobian = vec![S::ZERO; model.dof_count()];
        terms.iter().for_each(|&(joint, weight)| jacobian[joint.dof_index] += weight);
        let positions = terms.iter().map(|&(joint, weight)| (joint.qpos_index, weight)).collect();
        Self::new(model, Source::Joints(positions), jacobian, terms.iter().map(|term| term.0.dof_index).collect())
    }

    /// For a ball or a free joint. `axes` has an actuator's first three as its force.
    pub(super) fn of_turning(model: &Model<S>, joint: &JointData<S>, axes: Wrench<S>, in_parent: bool) -> Self {
        let (mut jacobian, is_ball) = (vec![S::ZERO; model.dof_count()], joint.kind == JointKind::Ball);
        jacobian[joint.dof_index..][..3].copy_from_slice(&axes.force.to_array());
        let (skipped, axis) = if is_ball { (0, axes.force) } else { (3, axes.torque) };
        let (quaternion, dof) = (joint.qpos_index + skipped, joint.dof_index + skipped);
        let source = Source::Turning { quaternion, dof, axis, in_parent, has_length: is_ball };
        Self::new(model, source, jacobian, joint.dofs().collect())
    }

    pub(super) fn of_route(model: &Model<S>, route: Route<S>) -> Self {
        let dofs = route.slots().into_iter().flat_map(|slot| support(model, slot)).map(|&dof| dof as usize).collect();
        Self::new(model, Source::Route(route), vec![S::ZERO; model.dof_count()], dofs)
    }

    /// The entries of the Jacobian that may not be zero.
    pub fn terms(&self) -> impl Iterator<Item = (usize, S)> + Clone {
        self.dofs.iter().map(|&dof| (dof, self.jacobian[dof]))
    }

    /// Adds what a force along it does to the degrees of freedom.
    pub fn apply(&self, force: S, forces: &mut [S]) {
        self.terms().for_each(|(dof, entry)| forces[dof] += entry * force);
    }

    /// Brings it up to date. Unless `bends` is empty, it gets a bound on the length's second derivative by each of
    /// [`Self::dofs`].
    pub(super) fn measure(&mut self, frames: Frames<S>, qpos: &[S], qvel: &[S], bends: &mut [S]) {
        let Self { jacobian, drift, .. } = self;
        if !bends.is_empty() {
            self.dofs.iter().for_each(|&dof| bends[dof] = S::ZERO);
        }
        self.length = match &self.source {
            Source::Joints(terms) => terms.iter().fold(S::ZERO, |sum, &(index, weight)| sum + weight * qpos[index]),
            &Source::Turning { quaternion, dof, axis, in_parent, has_length } => {
                let turn: Quat<S> = quaternion_at(qpos, quaternion);
                let own_axis = if in_parent { turn.inverse() * axis } else { axis };
                jacobian[dof..][..3].copy_from_slice(&own_axis.to_array());
                if has_length { axis.dot(turn.to_rotation_vector()) } else { S::ZERO }
            }
            Source::Route(route) => {
                self.dofs.iter().for_each(|&dof| jacobian[dof] = S::ZERO);
                *drift = S::ZERO;
                route.trace(&|slot| frames.transform(slot), &mut |pull| {
                    let first = frames.first_unshared(&pull);
                    for Grip { slot, point, wrench } in [pull.near].into_iter().chain(pull.far) {
                        if let Some(anchor) = frames.anchor(slot) {
                            *drift += anchor.velocity.at(point - anchor.pose.translation).dot(wrench);
                            continue;
                        }
                        frames.workspace.visit_columns(slot, point, first, |first, columns| {
                            for (dof, &column) in (first..).zip(columns) {
                                jacobian[dof] += column.dot(wrench);
                                if let Some(bend) = bends.get_mut(dof) {
                                    *bend += bend_of(column, wrench, pull.inverse_span);
                                }
                            }
                        });
                    }
                })
            }
        };
        self.velocity = self.terms().fold(S::ZERO, |sum, (dof, entry)| sum + entry * qvel[dof]);
    }

    /// The length's acceleration if no joint accelerates: `J̇ q̇`. A path must have no obstacles.
    pub(super) fn bias_acceleration(&self, frames: Frames<S>, qvel: &[S]) -> S {
        let Source::Route(route) = &self.source else { return S::ZERO };
        let mut sum = S::ZERO;
        route.trace(&|slot| frames.transform(slot), &mut |Pull { near, far, inverse_span }| {
            let Some(far) = far else { return };
            let (end, start, force) = (frames.motion(near, qvel), frames.motion(far, qvel), near.wrench.force);
            let sideways = (end.0 - start.0).cross((near.point - far.point) * inverse_span);
            sum += force.dot(end.1 - start.1) + force.length() * sideways.length_squared() * inverse_span;
        });
        sum
    }
}

/// The grip's point swings about the joint, and the straight piece swings about its other end.
fn bend_of<S: Scalar>(column: Motion<S>, wrench: Wrench<S>, inverse_span: S) -> S {
    let speed = column.linear.length();
    wrench.force.length() * speed * (column.angular.length() + speed * inverse_span)
}
