//! What slows a body: the fluid around it, and its own damping.

use kinetra_math::{Scalar, Sym3, Vec3};

use crate::SoftBody;
use crate::elements::strand::Spin;
use crate::island::Substep;
use crate::particle::Particles;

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
    pub(crate) fn damp(&mut self, dt: S) {
        if self.damping == S::ZERO && self.linear_damping == S::ZERO {
            return;
        }
        let (center, linear) = (self.mean(&self.positions), self.mean(&self.velocities));
        let scale = self.bounds.half_extents().max_component().larger(self.model.spacing).inverse_or_zero();
        let (mut momentum, mut spread) = (Vec3::ZERO, Sym3::ZERO);
        for ((&position, &velocity), &mass) in self.positions.iter().zip(&self.velocities).zip(&self.model.masses) {
            let arm = (position - center) * scale;
            momentum += (arm * mass).cross(velocity - linear);
            spread += Sym3::outer(arm * mass, arm);
        }
        // A straight strand has no inertia about itself.
        let trace = spread.xx + spread.yy + spread.zz;
        let inertia = Sym3::from_diagonal(Vec3::repeat(trace + trace * S::from_f64(1e-5))) - spread;
        let unit = trace.inverse_or_zero();
        let angular = (inertia * unit).inverse() * (momentum * unit) * scale;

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
