//! Sensors of frames and of subtrees.

use std::ops::Range;

use kinetra_math::{MassProperties, Motion, Pose, Quat, Vec3};
use kinetra_scene::SensorKind;

use super::loads::acceleration_at;
use super::plan::{Form, Part, Probe};
use super::{Reader, Work};
use crate::Number;
use crate::body::BodyData;

/// A frame on a body. Its methods give it in the world's.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a, S> {
    pub body: &'a BodyData<S>,
    local: Pose<S>,
}

impl<S: Number> Frame<'_, S> {
    #[inline(always)]
    pub fn position(&self) -> Vec3<S> {
        self.body.pose * self.local.translation
    }

    #[inline(always)]
    pub fn rotation(&self) -> Quat<S> {
        self.body.pose.rotation * self.local.rotation
    }

    pub fn pose(&self) -> Pose<S> {
        Pose::new(self.position(), self.rotation())
    }

    /// To its origin, from the point that its body turns about.
    #[inline(always)]
    fn arm(&self) -> Vec3<S> {
        self.body.pose.rotation * (self.local.translation - self.body.local_center())
    }

    #[inline(always)]
    fn velocity(&self) -> Motion<S> {
        self.body.velocity.at(self.arm())
    }

    /// Its turn, as seen from another frame or else from the world's.
    #[inline(always)]
    fn rotation_in(&self, reference: Option<&Self>) -> Quat<S> {
        let own = self.rotation();
        reference.map_or(own, |reference| reference.rotation().inverse() * own)
    }

    fn velocity_in(&self, reference: &Self) -> Motion<S> {
        let relative = self.velocity() - reference.velocity().at(self.position() - reference.position());
        let turn = reference.rotation().inverse();
        Motion { angular: turn * relative.angular, linear: turn * relative.linear }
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

    #[inline(always)]
    pub(super) fn frame(self, part: &Part<S>) -> Option<Frame<'a, S>> {
        let body = self.body(part.link)?;
        let local = match part.form {
            Form::CenterOfMass => Pose::new(self.mass(part.link, body).center, part.pose.rotation),
            Form::Collider(index) => self.state.colliders[self.spawn.collider_index(index)?].pose,
            _ => part.pose,
        };
        Some(Frame { body, local })
    }

    /// A force or a torque, in the axes of a frame as it was halfway through the time that it is the mean over.
    pub(super) fn read_load(self, kind: SensorKind, part: &Part<S>, values: &mut [S], work: &Work<S>) -> Option<()> {
        let (Frame { body, local }, load) = (self.frame(part)?, work.loads[part.link]);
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
        let reference = if let Some(reference) = probe.reference.part() { Some(self.frame(reference)?) } else { None };
        let (reference, spin) = (reference.as_ref(), frame.body.velocity.angular);
        // A mean over a step belongs to the frame as it was halfway through.
        let back = (work.lag > S::ZERO).then(|| Quat::from_rotation_vector(spin * -work.lag));
        let vector = match probe.kind {
            Orientation => {
                let turn = self.signed(part, &probe.reference, frame.rotation_in(reference));
                values.copy_from_slice(&turn.to_array());
                return Some(());
            }
            Position => reference.map_or(frame.position(), |it| it.pose().inverse_point(frame.position())),
            XAxis => frame.rotation_in(reference) * Vec3::X,
            YAxis => frame.rotation_in(reference) * Vec3::Y,
            ZAxis => frame.rotation_in(reference) * Vec3::Z,
            Velocity | Velocimeter => reference.map_or_else(|| frame.velocity(), |it| frame.velocity_in(it)).linear,
            AngularVelocity | Gyro => reference.map_or(spin, |it| frame.velocity_in(it).angular),
            Acceleration | Accelerometer => {
                let arm = back.map_or(frame.arm(), |back| back * frame.arm());
                acceleration_at(work.accelerations[part.link], spin, arm).linear - self.state.tuning.gravity
            }
            AngularAcceleration => work.accelerations[part.link].angular,
            Magnetometer(field) => field.cast(),
            _ => return None,
        };
        *values.first_chunk_mut()? = if matches!(probe.kind, Accelerometer | Velocimeter | Gyro | Magnetometer(_)) {
            let rotation = frame.rotation_in(reference);
            (back.map_or(rotation, |back| back * rotation).inverse() * vector).to_array()
        } else {
            vector.to_array()
        };
        Some(())
    }

    /// Of each link that is left: its body, its mass, its centre of mass in the world, and the velocity of that.
    #[inline(always)]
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
        // Sums are about the first body's origin, where numbers are fine however far that is from the world's.
        let Some(first) = links.clone().find_map(|link| self.body(link)).map(|body| body.pose.translation) else {
            return;
        };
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
