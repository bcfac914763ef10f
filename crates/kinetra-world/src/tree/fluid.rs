//! The fluid around an articulation's links.

use kinetra_math::{MassProperties, Motion, Pose, Quat, Real, Scalar, Sym3, Transform, Vec3, Wrench};
use kinetra_record::overlay;
use kinetra_scene::{Body, Fluid};

use super::drag::DragLaw;
use super::drive::Line;
use super::{Tree, rotated};
use crate::Number;
use crate::error::{Checked, require};

/// Drag that would take more than this share of a link's velocity in a substep is left to a solver row.
const MOST_EXPLICIT_SHARE: f64 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct Medium<S> {
    fluid: Fluid,
    pub wind: Vec3<S>,
    pub parts: Vec<WetPart<S>>,
}

/// A shape on a link that the fluid acts on.
#[derive(Clone, Debug)]
pub(crate) struct WetPart<S> {
    link: usize,
    /// In the link's frame.
    pose: Transform<S>,
    law: DragLaw<S>,
    /// For the box of the link's inertia: the axes to prefer.
    box_axes: Option<Quat<f64>>,
    /// The least inertia that it can have about each of its axes, and then along each.
    inertias: [S; 6],
    /// For each of those six, the law that a row must apply in this substep, if any, and the row's last force.
    pub lines: [Option<Line<S>>; 6],
    pub forces: [S; 6],
}

overlay!(Medium<S> { saved { wind } cached { parts } kept { fluid } });
overlay!(WetPart<S> { saved { lines, forces } derived { pose, law, inertias } kept { link, box_axes } });

fn components<S: Scalar>(first: Vec3<S>, second: Vec3<S>) -> [S; 6] {
    [first.x, first.y, first.z, second.x, second.y, second.z]
}

fn from_components<S: Scalar>([a, b, c, x, y, z]: [S; 6]) -> Wrench<S> {
    Wrench { torque: Vec3::new(a, b, c), force: Vec3::new(x, y, z) }
}

/// The pose and the half extents of the uniform box that has this inertia.
fn inertia_box(mass: MassProperties<f64>, preferred: Quat<f64>) -> (Pose<f64>, Vec3<f64>) {
    let turned = mass.inertia.rotated(preferred.inverse().to_matrix());
    let Sym3 { xy, xz, yz, .. } = turned;
    // Rounding to single precision must not lose the preferred axes.
    let are_principal = Vec3::new(xy, xz, yz).length() <= 1e-6 * turned.diagonal().length();
    let (moments, axes) = if are_principal { (turned.diagonal(), preferred) } else { mass.inertia.principal_axes() };
    let sum = moments.x + moments.y + moments.z;
    let half =
        |moment: f64| if mass.mass > 0.0 { (1.5 * (sum - 2.0 * moment) / mass.mass).max(0.0).sqrt() } else { 0.0 };
    (Pose::new(mass.center, axes), moments.to_array().map(half).into())
}

impl<S: Number> WetPart<S> {
    fn new(link: usize, pose: Pose<f64>, law: DragLaw<S>, box_axes: Option<Quat<f64>>) -> Self {
        let (pose, zeros) = (pose.cast::<S>().into(), [S::ZERO; 6]);
        Self { link, pose, law, box_axes, inertias: zeros, lines: [None; 6], forces: zeros }
    }

    /// The link's other joints and links can only add to the inertia that it has when it is free.
    fn weigh(&mut self, mass: MassProperties<f64>) {
        let least_moment = mass.inertia.principal_axes().0.min_component().max(0.0);
        let arm_squared = (self.pose.translation.cast::<f64>() - mass.center).length_squared();
        let least_mass = mass.mass * least_moment * (least_moment + mass.mass * arm_squared).inverse_or_zero();
        self.inertias = components(Vec3::repeat(least_moment), Vec3::repeat(least_mass)).map(S::from_f64);
    }
}

impl<S: Number> Medium<S> {
    pub(super) fn new(fluid: Fluid) -> Self {
        Self { fluid, wind: fluid.wind.cast(), parts: Vec::new() }
    }

    pub(super) fn add_link(&mut self, link: usize, body: &Body, mass: MassProperties<f64>) -> Checked {
        let first = self.parts.len();
        for it in &body.fluid_ellipsoids {
            let pose = it.pose.normalized().unwrap_or_default();
            self.parts.push(WetPart::new(link, pose, DragLaw::ellipsoid(it, &self.fluid), None));
        }
        if body.fluid_ellipsoids.is_empty() {
            let axes = body.inertia_axes.and_then(Quat::normalized).unwrap_or_default();
            self.parts.push(WetPart::new(link, Pose::IDENTITY, DragLaw::cuboid(Vec3::ZERO, &self.fluid), Some(axes)));
        }
        let fluid = self.fluid;
        self.parts[first..].iter_mut().for_each(|part| Self::fit(part, mass, &fluid));
        let probe = Motion { angular: Vec3::repeat(S::ONE), linear: self.wind + Vec3::repeat(S::ONE) };
        let fits = self.parts[first..].iter().all(|part| part.law.wrench(probe, probe)[0].is_finite());
        require(fits, "the fluid's force", "within the number type's range")
    }

    pub(super) fn set_link_mass(&mut self, link: usize, mass: MassProperties<S>) {
        let parts = self.parts.iter_mut().filter(|part| part.link == link);
        parts.for_each(|part| Self::fit(part, mass.cast(), &self.fluid));
    }

    fn fit(part: &mut WetPart<S>, mass: MassProperties<f64>, fluid: &Fluid) {
        if let Some(axes) = part.box_axes {
            let (pose, half_extents) = inertia_box(mass, axes);
            (part.pose, part.law) = (pose.cast::<S>().into(), DragLaw::cuboid(half_extents, fluid));
        }
        part.weigh(mass);
    }
}

/// All of these need the workspace's velocities.
impl<S: Number> Tree<S> {
    /// A part's frame, and its velocity through the fluid in that frame.
    #[inline(always)]
    fn flow(&self, part: &WetPart<S>) -> (Transform<S>, Motion<S>) {
        let (link, (pivot, velocity)) =
            (self.workspace.link_transform(part.link), self.workspace.link_pivot(part.link));
        let (frame, mut velocity) = (link * part.pose, velocity.at(link.rotation * part.pose.translation - pivot));
        velocity.linear -= self.medium.wind;
        (frame, in_axes(frame, velocity))
    }

    /// Adds the fluid's forces on the degrees of freedom.
    #[inline(always)]
    pub(super) fn add_fluid_forces(&self, forces: &mut [S]) {
        for part in &self.medium.parts {
            let (frame, velocity) = self.flow(part);
            let wrench = rotated(frame.rotation, part.law.wrench(velocity, Motion::ZERO)[0]);
            self.add_link_wrench(part.link, frame.translation, wrench, forces);
        }
    }

    /// Adds their derivative by `qvel`, row by row.
    pub(super) fn add_fluid_derivative(&self, matrix: &mut [S]) {
        let size = self.qvel.len();
        for part in &self.medium.parts {
            let (frame, velocity) = self.flow(part);
            self.workspace.visit_columns(part.link, frame.translation, 0, |first, columns| {
                for (column, &change) in (first..).zip(columns) {
                    let wrench = rotated(frame.rotation, part.law.wrench(velocity, in_axes(frame, change))[1]);
                    self.workspace.visit_columns(part.link, frame.translation, 0, |first, rows| {
                        (first..).zip(rows).for_each(|(row, motion)| matrix[row * size + column] += motion.dot(wrench));
                    });
                }
            });
        }
    }

    /// For a substep of the impulse solver: adds the gentle forces to the links' wrenches, and leaves the stiff ones
    /// as lines for solver rows.
    pub(super) fn split_fluid_forces(&mut self, substep: S) {
        self.work.link_wrenches.resize(self.masses.len(), Wrench::ZERO);
        for index in 0..self.medium.parts.len() {
            let (frame, velocity) = self.flow(&self.medium.parts[index]);
            let part = &mut self.medium.parts[index];
            let ([wrench, _], slopes) = (part.law.wrench(velocity, Motion::ZERO), part.law.slopes(velocity));
            let (mut explicit, slopes) =
                (components(wrench.torque, wrench.force), components(slopes.torque, slopes.force));
            // A row's speed does not count the wind.
            let speeds = components(velocity.angular, velocity.linear + frame.rotation.transpose_mul(self.medium.wind));
            for (axis, (force, slope)) in explicit.iter_mut().zip(slopes).enumerate() {
                let is_stiff = slope * substep > part.inertias[axis] * S::from_f64(MOST_EXPLICIT_SHARE);
                part.lines[axis] =
                    is_stiff.then(|| Line { offset: std::mem::take(force) + slope * speeds[axis], slope });
                if !is_stiff {
                    part.forces[axis] = *force;
                }
            }
            let offset = frame.translation - self.workspace.link_transform(part.link).translation;
            self.work.link_wrenches[part.link] += rotated(frame.rotation, from_components(explicit)).at(-offset);
        }
    }

    /// A part's link, and the wrench about that link's origin of a unit force on one of its six axes.
    pub fn fluid_row(&self, part: &WetPart<S>, axis: usize) -> (usize, Wrench<S>) {
        let (mut unit, link) = ([S::ZERO; 6], self.workspace.link_transform(part.link));
        unit[axis] = S::ONE;
        (part.link, rotated(link.rotation, part.pose.wrench_in_parent(from_components(unit))))
    }
}

#[inline(always)]
fn in_axes<S: Scalar>(frame: Transform<S>, Motion { angular, linear }: Motion<S>) -> Motion<S> {
    Motion { angular: frame.rotation.transpose_mul(angular), linear: frame.rotation.transpose_mul(linear) }
}
