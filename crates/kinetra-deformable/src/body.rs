//! A soft body between steps.

use std::sync::Arc;

use kinetra_collision::internal::Surface;
use kinetra_collision::{Aabb, Filter};
use kinetra_math::{Pose, Quat, Row, Scalar, Vec3};
use kinetra_scene::internal::{Edge, Prepared};
use kinetra_scene::{Deformable, Fluid};

use crate::anchor::Tether;
use crate::elements::strand::Spin;
use crate::model::Built;
use crate::pressure::Gas;
use crate::{Model, OutOfRange};

/// The facets that share a box for rays.
pub(crate) const CLUSTER: usize = 32;

/// For so long after a body is put somewhere, its overlaps with others are undone gently (s).
const GRACE: f64 = 0.25;

/// A [`Fluid`] in the world's number type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Medium<S> {
    pub density: S,
    pub viscosity: S,
    pub wind: Vec3<S>,
}

impl<S: Scalar> Medium<S> {
    pub fn new(fluid: &Fluid) -> Option<Self> {
        let made = Self { density: fluid.density.cast(), viscosity: fluid.viscosity.cast(), wind: fluid.wind.cast() };
        let valid = |value: S| value >= S::ZERO && value.is_finite();
        (valid(made.density) && valid(made.viscosity) && made.wind.is_finite()).then_some(made)
    }
}

/// Cloth, rope, rods or a solid. Its particles are in its model's order.
#[derive(Clone, Debug)]
pub struct SoftBody<S> {
    pub model: Arc<Model<S>>,
    /// It follows the body, so that positions keep their digits anywhere in the world.
    pub origin: Vec3<S>,
    /// From the origin. After changing them, call [`Self::placed`].
    pub positions: Vec<Vec3<S>>,
    pub velocities: Vec<Vec3<S>>,
    /// Of each segment.
    pub(crate) spins: Vec<Row<S>>,
    /// Particles, each with an acceleration for the next step.
    pub loads: Vec<(u32, Vec3<S>)>,
    pub(crate) tethers: Arc<[Tether<S>]>,
    pub(crate) gas: Option<Gas<S>>,
    /// Of the skin's particles, and of each cluster's, from the origin.
    pub bounds: Aabb<S>,
    pub(crate) clusters: Vec<Aabb<S>>,
    /// What is left of [`GRACE`].
    pub(crate) grace: S,
    pub medium: Medium<S>,
    pub drag: S,
    pub damping: S,
    pub linear_damping: S,
    pub surface: Surface<S>,
    pub filter: Filter,
    pub self_collision: bool,
}

impl<S: Scalar> SoftBody<S> {
    pub(crate) fn new(source: &Deformable, mesh: &Prepared) -> Result<Self, OutOfRange> {
        let Built { model, velocities, frames } = Model::<S>::build(source, mesh)?;
        let number = |what, value: f64| Some(S::from_f64(value)).filter(|it| it.is_finite()).ok_or(OutOfRange(what));
        let turn = source.angular_velocity.cast();
        let gas = source.pressure.map(|gauge| Gas::new(gauge.cast(), &model).ok_or(OutOfRange("the pressure")));
        let mut body = Self {
            origin: mesh.origin.cast(),
            positions: model.rest.clone(),
            velocities,
            spins: frames.into_iter().map(|frame| Spin { frame, turn, stiffening: S::ZERO }.to_columns()).collect(),
            loads: Vec::new(),
            tethers: Arc::default(),
            gas: gas.transpose()?,
            bounds: Aabb::default(),
            clusters: Vec::new(),
            grace: S::ZERO,
            medium: Medium::default(),
            drag: number("the drag", source.drag)?,
            damping: number("the damping", source.damping)?,
            linear_damping: number("the linear damping", source.linear_damping)?,
            surface: Surface::new(&source.material).map_err(|_| OutOfRange("the material"))?,
            filter: source.filter,
            self_collision: source.self_collision,
            model: Arc::new(model),
        };
        if !body.origin.is_finite() || !body.velocities.iter().all(|velocity| velocity.is_finite()) {
            return Err(OutOfRange("the position and the velocity"));
        }
        body.placed();
        Ok(body)
    }

    /// Follows a change of the positions that no step made.
    pub fn placed(&mut self) {
        self.grace = S::from_f64(GRACE);
        self.measure();
    }

    pub(crate) fn measure_bounds(&mut self) {
        self.clusters.clear();
        for cluster in self.model.skin.facets.chunks(CLUSTER) {
            let first = self.positions[cluster[0].corners[0] as usize];
            let mut bounds = Aabb::new(first, first);
            for facet in cluster {
                let at = |corner: usize| self.positions[facet.corners[corner] as usize];
                bounds = bounds.union(Aabb::new(at(0).min(at(1)).min(at(2)), at(0).max(at(1)).max(at(2))));
            }
            self.clusters.push(bounds);
        }
        self.bounds = self.clusters.iter().fold(self.clusters[0], |all, &bounds| all.union(bounds));
    }

    /// Updates the bounds, and brings the origin back if the body has left it.
    pub(crate) fn measure(&mut self) {
        self.measure_bounds();
        if self.bounds.center().abs().max_component() > self.bounds.half_extents().max_component() {
            let origin = self.origin + self.bounds.center();
            let shift = origin - std::mem::replace(&mut self.origin, origin);
            self.positions.iter_mut().for_each(|position| *position -= shift);
            self.measure_bounds();
        }
    }

    /// Moves it rigidly, and turns its velocities with it.
    pub fn transform(&mut self, new_from_old: Pose<S>) {
        let rotation = new_from_old.rotation;
        self.origin = new_from_old * self.origin;
        self.positions.iter_mut().chain(&mut self.velocities).for_each(|vector| *vector = rotation * *vector);
        for row in &mut self.spins {
            let spin = Spin::from_columns(*row);
            *row = Spin { frame: rotation * spin.frame, turn: rotation * spin.turn, ..spin }.to_columns();
        }
        self.measure();
    }

    /// Turns each segment the shortest way to lie between its particles, after those were put somewhere.
    pub fn align_segments(&mut self) {
        for (row, ends) in self.spins.iter_mut().zip(&self.model.segments) {
            let [from, to] = ends.map(|end| self.positions[self.model.particle_of_vertex[end as usize] as usize]);
            let spin = Spin::from_columns(*row);
            if let Some(axis) = (to - from).normalized() {
                let frame = (Quat::between(spin.frame * Vec3::Z, axis) * spin.frame).renormalized();
                *row = Spin { frame, ..spin }.to_columns();
            }
        }
    }

    /// Also drops the loads for the next step.
    pub fn stop(&mut self) {
        self.loads.clear();
        self.velocities.fill(Vec3::ZERO);
        self.spins.iter_mut().for_each(|row| *row = Spin { turn: Vec3::ZERO, ..Spin::from_columns(*row) }.to_columns());
    }

    /// The orientation of a segment, with z along it.
    pub fn frame(&self, segment: usize) -> Quat<S> {
        Spin::from_columns(self.spins[segment]).frame
    }

    /// Makes its tethers anew, if it has any, for these pinned particles.
    pub fn tether(&mut self, pinned: &[u32]) {
        let model = &*self.model;
        if model.tethered_edges.is_empty() {
            return;
        }
        let edge = |&particles| Edge { particles, length: 0.0, area: 0.0, cotangent_weight: 0.0 };
        let mesh = Prepared {
            positions: model.rest.iter().map(|position| position.cast()).collect(),
            edges: model.tethered_edges.iter().map(edge).collect(),
            triangles: model.skin.facets.iter().filter(|_| !model.skin.is_line).map(|facet| facet.corners).collect(),
            ..Prepared::default()
        };
        let tethers = mesh.tethers(pinned).into_iter();
        self.tethers =
            tethers.map(|it| Tether { particle: it.particle, anchor: it.anchor, length: it.length.cast() }).collect();
    }

    /// Of its gas, above the atmosphere, at the volume at rest (Pa).
    pub fn pressure(&self) -> Option<S> {
        self.gas.map(|gas| gas.gauge)
    }

    pub fn set_pressure(&mut self, gauge: S) -> Result<(), OutOfRange> {
        self.gas = Some(Gas::new(gauge, &self.model).ok_or(OutOfRange("the pressure"))?);
        Ok(())
    }

    /// The mean of a vector for each particle, by mass.
    pub fn mean(&self, vectors: &[Vec3<S>]) -> Vec3<S> {
        let sum = vectors.iter().zip(&self.model.masses).fold(Vec3::ZERO, |sum, (&it, &mass)| sum + it * mass);
        sum / S::from_int(vectors.len() as i32)
    }

    /// What its skin encloses (m³); zero if that is open.
    pub fn volume(&self) -> S {
        let (side, scale) = (self.model.side, self.model.side.inverse_or_zero());
        let cones = self.model.skin.facets.iter().map(|facet| {
            let [a, b, c] = facet.corners.map(|corner| self.positions[corner as usize] * scale);
            (b - a).cross(c - a).dot(a)
        });
        cones.fold(S::ZERO, |sum, cone| sum + cone) / S::from_int(6) * side * side * side
    }

    /// For each particle, the unit normal of the triangles around it or the unit tangent of its strand; else zero.
    pub fn axes(&self, axes: &mut Vec<Vec3<S>>) {
        let (skin, scale) = (&self.model.skin, S::ONE / self.model.spacing);
        axes.clear();
        axes.resize(self.positions.len(), Vec3::ZERO);
        for facet in &skin.facets {
            let edge = |k: usize| {
                (self.positions[facet.corners[k] as usize] - self.positions[facet.corners[0] as usize]) * scale
            };
            let (axis, count) = if skin.is_line { (edge(1), 2) } else { (edge(1).cross(edge(2)), 3) };
            facet.corners[..count].iter().for_each(|&corner| axes[corner as usize] += axis);
        }
        axes.iter_mut().for_each(|axis| *axis = *axis * axis.length().inverse_or_zero());
    }

    /// How far each coordinate of the velocity spreads, as a box (m/s).
    pub fn velocity_bounds(&self) -> Aabb<S> {
        let first = Aabb::new(self.velocities[0], self.velocities[0]);
        self.velocities.iter().fold(first, |all, &velocity| all.union(Aabb::new(velocity, velocity)))
    }
}
