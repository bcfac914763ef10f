//! Sensors of frames and of subtrees.

use std::ops::Range;

use kinetra_math::{MassProperties, Motion, Pose, Quat, Vec3};
use kinetra_scene::SensorKind;

use super::loads::acceleration_at;
use super::plan::{Form, Part, Probe};
use super::{Reader, Work};
use crate::Number;
use crate::body::BodyData;

/// A frame in the world's.
pub(super) struct Frame<'a, S> {
    pub body: &'a BodyData<S>,
    pub pose: Pose<S>,
    /// Its origin, in its body's frame.
    origin: Vec3<S>,
}

impl<S: Number> Frame<'_, S> {
    /// To its origin, from the point that its body turns about.
    fn arm(&self) -> Vec3<S> {
        self.body.pose.rotation * (self.origin - self.body.local_center())
    }

    fn velocity(&self) -> Motion<S> {
        self.body.velocity.at(self.arm())
    }
}

/// That of a link's centre of mass, which is in the frame of the body that stands for it.
#[inline(always)]
fn center_velocity<S: Number>(body: &BodyData<S>, center: Vec3<S>) -> Vec3<S> {
    let offset = center - body.local_center();
    if offset == Vec3::ZERO { body.velocity.linear } else { body.velocity.at(body.pose.rotation * offset).linear }
}

impl<'a, S: Number> Reader<'a, S> {
    #[inline(always)]
    pub(super) fn body(self, link: usize) -> Option<&'a BodyData<S>> {
        self.spawn.body_index(link).map(|index| &self.state.bodies[index])
    }

    /// In the frame of the body that stands for the link.
    pub(super) fn mass(self, link: usize, body: &BodyData<S>) -> MassProperties<S> {
        self.plan.links[link].carried_mass.unwrap_or(body.mass)
    }

    /// A part's body, and its pose on that.
    #[inline(always)]
    fn mount(self, part: &Part<S>) -> Option<(&'a BodyData<S>, Pose<S>)> {
        let body = self.body(part.link)?;
        let local = match part.form {
            Form::CenterOfMass => Pose::new(self.mass(part.link, body).center, part.pose.rotation),
            Form::Collider(index) => self.state.colliders[self.spawn.collider_index(index)?].pose,
            _ => part.pose,
        };
        Some((body, local))
    }

    #[inline]
    pub(super) fn frame(self, part: &Part<S>) -> Option<Frame<'a, S>> {
        let (body, local) = self.mount(part)?;
        Some(Frame { body, pose: body.pose * local, origin: local.translation })
    }

    /// A force or a torque, in the axes of a frame as it was halfway through the time that it is the mean over.
    pub(super) fn read_load(self, kind: SensorKind, part: &Part<S>, values: &mut [S], work: &Work<S>) -> Option<()> {
        let ((body, local), load) = (self.mount(part)?, work.loads[part.link]);
        let mut vector = match kind {
            SensorKind::Force => load.force,
            _ => load.at(body.pose.rotation * local.translation).torque,
        };
        if work.lag > S::ZERO {
            vector = Quat::from_rotation_vector(body.velocity.angular * work.lag) * vector;
        }
        *values.first_chunk_mut()? = ((body.pose.rotation * local.rotation).inverse() * vector).to_array();
        Some(())
    }

    pub(super) fn read_frame(self, probe: &Probe<S>, part: &Part<S>, values: &mut [S], work: &Work<S>) -> Option<()> {
        use SensorKind::*;
        let frame = self.frame(part)?;
        let (mut pose, mut velocity) = (frame.pose, frame.velocity());
        if let Some(reference) = probe.reference.part() {
            let reference = self.frame(reference)?;
            let relative = velocity - reference.velocity().at(pose.translation - reference.pose.translation);
            let turn = reference.pose.rotation.inverse();
            velocity = Motion { angular: turn * relative.angular, linear: turn * relative.linear };
            pose = reference.pose.inverse_mul(pose);
        }
        let mut arm = frame.arm();
        if work.lag > S::ZERO {
            // A mean over a step belongs to the frame as it was halfway through.
            let back = Quat::from_rotation_vector(velocity.angular * -work.lag);
            (pose.rotation, arm) = (back * pose.rotation, back * arm);
        }
        let to_own_axes = pose.rotation.inverse();
        let felt =
            || acceleration_at(work.accelerations[part.link], velocity.angular, arm).linear - self.state.tuning.gravity;
        let vector = match probe.kind {
            Orientation => {
                values.copy_from_slice(&self.signed(part, &probe.reference, pose.rotation).to_array());
                return Some(());
            }
            Position => pose.translation,
            XAxis => pose.rotation * Vec3::X,
            YAxis => pose.rotation * Vec3::Y,
            ZAxis => pose.rotation * Vec3::Z,
            Velocity => velocity.linear,
            AngularVelocity => velocity.angular,
            Acceleration => felt(),
            AngularAcceleration => work.accelerations[part.link].angular,
            Accelerometer => to_own_axes * felt(),
            Velocimeter => to_own_axes * velocity.linear,
            Gyro => to_own_axes * velocity.angular,
            Magnetometer(field) => to_own_axes * field.cast(),
            _ => return None,
        };
        values.copy_from_slice(&vector.to_array());
        Some(())
    }

    /// Of each link that is left: its body, its mass, its centre of mass in the world, and the velocity of that.
    fn masses(
        self,
        links: Range<usize>,
    ) -> impl Iterator<Item = (&'a BodyData<S>, MassProperties<S>, Vec3<S>, Vec3<S>)> {
        links.filter_map(move |link| {
            let body = self.body(link)?;
            let mass = self.mass(link, body);
            Some((body, mass, body.pose * mass.center, center_velocity(body, mass.center)))
        })
    }

    pub(super) fn read_subtree(self, kind: SensorKind, links: Range<usize>, values: &mut [S]) {
        if kind == SensorKind::Velocity {
            let (mut total, mut momentum) = (S::ZERO, Vec3::ZERO);
            for link in links {
                let Some(body) = self.body(link) else { continue };
                let &MassProperties { mass, center, .. } =
                    self.plan.links[link].carried_mass.as_ref().unwrap_or(&body.mass);
                (total, momentum) = (total + mass, momentum + center_velocity(body, center) * mass);
            }
            return values.copy_from_slice(&(momentum * total.inverse_or_zero()).to_array());
        }
        // Sums are about the first centre of mass, where numbers are fine however far that is from the origin.
        let Some((_, _, first, _)) = self.masses(links.clone()).next() else { return };
        let (mut total, mut moment, mut momentum, mut spin) = (S::ZERO, Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        for (body, MassProperties { mass, inertia, .. }, center, velocity) in self.masses(links) {
            total += mass;
            moment += (center - first) * mass;
            momentum += velocity * mass;
            if kind == SensorKind::AngularMomentum {
                let rotation = body.pose.rotation;
                spin += rotation * (inertia * (rotation.inverse() * body.velocity.angular));
                spin += (center - first).cross(velocity * mass);
            }
        }
        let offset = moment * total.inverse_or_zero();
        let vector = if kind == SensorKind::Position { first + offset } else { spin - offset.cross(momentum) };
        values.copy_from_slice(&vector.to_array());
    }

    pub(super) fn kinetic_energy(self) -> S {
        let moving = self.masses(0..self.plan.links.len()).filter(|(body, ..)| body.is_movable());
        let twice = moving.fold(self.twice_armature_energy(), |sum, (body, mass, _, velocity)| {
            let rate = body.pose.rotation.inverse() * body.velocity.angular;
            sum + rate.dot(mass.inertia * rate) + velocity.length_squared() * mass.mass
        });
        twice * S::HALF
    }

    pub(super) fn potential_energy(self) -> S {
        let weights = self.masses(0..self.plan.links.len());
        weights.fold(self.spring_energy(), |sum, (_, mass, center, _)| {
            sum - self.state.tuning.gravity.dot(center) * mass.mass
        })
    }
}
