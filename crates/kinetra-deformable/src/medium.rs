//! What slows a body: the fluid around it, and its own damping.

use kinetra_math::{Scalar, Vec3};

use crate::SoftBody;
use crate::elements::strand::Spin;
use crate::particle::Particles;
use crate::rigid::Turning;
use crate::step::Substep;

/// The drag of a flow along a sheet or a strand, as a share of that of a flow against it.
const SKIN_FRICTION: f64 = 0.02;

impl<S: Scalar> SoftBody<S> {
    pub(crate) fn feels_fluid(&self) -> bool {
        self.medium.density * self.drag > S::ZERO || self.medium.viscosity > S::ZERO
    }

    /// Each particle's drag is `½ ρ C A |v| v`, apart along its `axes` and across them, and a viscous part.
    pub(crate) fn drag_particles(
        &self,
        axes: &[Vec3<S>],
        particles: &mut Particles<S>,
        first: usize,
        substep: &Substep<S>,
    ) {
        let (model, Substep { h, rate, .. }) = (&*self.model, *substep);
        let (full, slight) = (self.medium.density * self.drag * S::HALF * h, S::from_f64(SKIN_FRICTION));
        let (along, across) = if model.skin.is_line { (full * slight, full) } else { (full, full * slight) };
        let viscous = self.medium.viscosity * model.stokes_drag * h;
        for (index, (&axis, &exposure)) in (first..).zip(axes.iter().zip(&model.exposures)) {
            // The stride holds this substep's gravity already, so the implicit form gives the true terminal speed.
            let flow = self.medium.wind - particles.strides[index] * rate;
            let speed = flow.dot(axis);
            let rest = flow - axis * speed;
            let share = |slope: S| (slope * exposure + viscous) / (S::ONE + (slope + slope) * exposure + viscous);
            particles
                .nudge(index, (axis * (speed * share(along * speed.abs())) + rest * share(across * rest.length())) * h);
        }
    }

    /// Slows all motion by the linear damping, and what is not rigid by the damping too, which keeps both momenta.
    ///
    /// After Müller and others, *Position Based Dynamics* (2007), §3.5.
    pub(crate) fn damp(&mut self, turning: &Turning<S>, dt: S) {
        if self.damping == S::ZERO && self.linear_damping == S::ZERO {
            return;
        }
        let (center, linear) = (turning.center, self.mean(&self.velocities));
        let particles = self.positions.iter().zip(&self.velocities).zip(&self.model.masses);
        let angular =
            turning.rate(particles.map(|((&at, &velocity), &mass)| (at - center, (velocity - linear) * mass)));
        let (kept, kept_of_all) = (S::ONE / (S::ONE + self.damping * dt), S::ONE / (S::ONE + self.linear_damping * dt));
        let damped = |own: Vec3<S>, rigid: Vec3<S>| (rigid + (own - rigid) * kept) * kept_of_all;
        for (&position, velocity) in self.positions.iter().zip(&mut self.velocities) {
            *velocity = damped(*velocity, linear + angular.cross(position - center));
        }
        for row in &mut self.spins {
            let spin = Spin::from_columns(*row);
            *row = Spin { turn: damped(spin.turn, angular), ..spin }.to_columns();
        }
    }
}
