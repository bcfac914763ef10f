//! Tendons, and the forces along them.

use std::ops::Range;

use kinetra_dynamics::internal::dof_support;
use kinetra_math::{Motion, Scalar};
use kinetra_record::{overlay, record};
use kinetra_scene::{Softness, Tendon};

use super::build::{bounds, number};
use super::gauge::{Frames, Gauge};
use super::{CouplingData, DriveLaw, Tree};
use crate::Number;
use crate::body::BodyData;
use crate::error::Checked;
use crate::store::Arena;

/// See [`Tendon`]. The transmission of an actuator on a site, a ball or a free joint is one too, with nothing else on it.
#[derive(Clone, Debug)]
pub(crate) struct TendonData<S> {
    pub gauge: Gauge<S>,
    /// Its length in the reference pose.
    pub reference: S,
    pub range: Option<[S; 2]>,
    pub spring: Spring<S>,
    pub armature: S,
    pub friction_loss: S,
    pub limit_softness: Softness,
    pub friction_softness: Softness,
    pub actuators: Range<usize>,
    /// Bounds on the sum of its actuators' forces, before their gears.
    pub actuator_force_range: [S; 2],
    pub forces: TendonForces<S>,
    /// Its actuators' law in the present substep of the impulse solver.
    pub drive: DriveLaw<S>,
    /// Its [`Tree::tendon_bias`] as that substep began.
    pub bias: S,
}

/// The forces along a tendon in the last substep. A positive one lengthens it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TendonForces<S> {
    pub limit: S,
    pub friction: S,
    /// These three are kept by the impulse solver alone.
    pub actuators: S,
    pub spring: S,
    pub inertia: S,
}

overlay!(TendonData<S> {
    saved { gauge, forces, drive, bias }
    kept {
        reference, range, spring, armature, friction_loss, limit_softness, friction_softness, actuators,
        actuator_force_range,
    }
});
record!(TendonForces<S> { saved { limit, friction, actuators, spring, inertia } });

/// A spring that is slack over a range of lengths, with a damper.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring<S> {
    stiffness: S,
    damping: S,
    pub(super) slack: [S; 2],
    /// Whether the two are one tension, which vanishes with the stretch.
    is_cable: bool,
}

impl<S: Scalar> Spring<S> {
    pub fn acts(&self) -> bool {
        self.stiffness > S::ZERO || self.damping > S::ZERO
    }

    fn stretch(&self, length: S) -> S {
        length - length.clamped(self.slack[0], self.slack[1])
    }

    pub fn twice_energy(&self, length: S) -> S {
        self.stiffness * self.stretch(length) * self.stretch(length)
    }

    /// A cable's damping saturates, so that its tension stays between none and three times the spring's. This is the
    /// share of it that is left, as in *Cables* of MuJoCo's manual.
    fn damping_share(&self, length: S, velocity: S) -> S {
        if !self.is_cable {
            return S::ONE;
        }
        let (spring, damper) = (self.stiffness * self.stretch(length), self.damping * velocity);
        let most = if damper > S::ZERO { spring + spring } else { spring };
        let scale = most.larger(damper.abs()).inverse_or_zero();
        let (most, damper) = (most * scale, damper * scale);
        if spring > S::ZERO { most / (most * most + damper * damper).sqrt() } else { S::ZERO }
    }

    pub fn force(&self, length: S, velocity: S) -> S {
        -(self.stiffness * self.stretch(length) + self.damping * self.damping_share(length, velocity) * velocity)
    }

    /// The derivative of [`Self::force`] by the velocity.
    pub fn force_per_speed(&self, length: S, velocity: S) -> S {
        let share = self.damping_share(length, velocity);
        -(self.damping * share * share * share)
    }

    /// The spring with a cable's damping fixed at its present share.
    pub fn frozen(&self, length: S, velocity: S) -> Self {
        Self { damping: self.damping * self.damping_share(length, velocity), ..*self }
    }

    /// The force of a [frozen](Self::frozen) spring at the end of a substep, if the velocity is then
    /// `coasting + mobility · force`.
    pub fn implicit_force(&self, length: S, coasting: S, mobility: S, substep: S) -> S {
        let kept = S::ONE / (S::ONE + mobility * self.damping);
        let (coasting, mobility) = (coasting * kept, mobility * kept);
        let stretch = self.stretch(length + coasting * substep);
        let spring = -(self.stiffness * stretch) / (S::ONE + self.stiffness * substep * mobility);
        let force = spring - self.damping * (coasting + mobility * spring);
        if self.is_cable { force.smaller(S::ZERO) } else { force }
    }
}

impl<S: Number> TendonData<S> {
    /// Its reference length, and a rest length that the scene leaves open, are yet to be measured.
    pub(super) fn new(tendon: &Tendon, gauge: Gauge<S>, actuators: Range<usize>) -> Checked<Self> {
        let is_spatial = matches!(tendon.path, kinetra_scene::TendonPath::Spatial(_));
        Ok(Self {
            gauge,
            reference: S::ZERO,
            range: tendon.range.map(|range| bounds(Some(range.map(|bound| bound.clamp(-1e9, 1e9))))),
            spring: Spring {
                stiffness: number("the stiffness", tendon.stiffness)?,
                damping: number("the damping", tendon.damping)?,
                slack: bounds(tendon.spring_rest),
                is_cable: is_spatial && tendon.spring_rest.is_some_and(|[low, high]| low == 0.0 && high > 0.0),
            },
            armature: number("the armature", tendon.armature)?,
            friction_loss: number("the friction loss", tendon.friction_loss)?,
            limit_softness: tendon.limit_softness,
            friction_softness: tendon.friction_softness,
            actuators,
            actuator_force_range: bounds(tendon.actuator_force_range),
            forces: TendonForces::default(),
            drive: DriveLaw::default(),
            bias: S::ZERO,
        })
    }
}

impl<S: Number> Tree<S> {
    pub(super) fn frames(&self) -> Frames<'_, S> {
        Frames { workspace: &self.workspace, anchors: &self.anchors }
    }

    /// Takes the poses and velocities of the anchors. One that has been removed stays where it was.
    pub fn follow_anchors(&mut self, bodies: &Arena<BodyData<S>>) {
        for anchor in &mut self.anchors {
            anchor.velocity = Motion::ZERO;
            if let Some((body, offset)) = anchor.host.and_then(|(host, offset)| Some((host.find(bodies).ok()?, offset)))
            {
                let body = &bodies[body];
                anchor.pose = body.pose * offset;
                if body.enabled {
                    anchor.velocity = body.origin_velocity().at(anchor.pose.translation - body.pose.translation);
                }
                anchor.pose.translation -= self.origin;
            }
        }
    }

    /// Brings every tendon's gauge up to date with the workspace.
    pub fn measure_tendons(&mut self) {
        let frames = Frames { workspace: &self.workspace, anchors: &self.anchors };
        self.tendons.iter_mut().for_each(|tendon| tendon.gauge.measure(frames, &self.qpos, &self.qvel, &mut []));
    }

    /// The acceleration of a tendon's length if no joint accelerates, for one with armature.
    pub fn tendon_bias(&self, tendon: &TendonData<S>) -> S {
        tendon.gauge.bias_acceleration(self.frames(), &self.qvel)
    }

    /// The sum of all forces along a tendon, as the last substep or evaluation left them.
    pub fn tendon_force(&self, index: usize) -> S {
        let tendon @ TendonData { gauge, forces, .. } = &self.tendons[index];
        let mut sum = tendon.spring.force(gauge.length, gauge.velocity) + forces.limit + forces.friction;
        self.actuators[tendon.actuators.clone()].iter().for_each(|it| sum += it.gear * it.force);
        if tendon.armature > S::ZERO {
            let terms = gauge.terms().map(|(dof, weight)| weight * self.qacc[dof]);
            sum -= tendon.armature * terms.fold(self.tendon_bias(tendon), |sum, term| sum + term);
        }
        for coupling in &self.tendon_couplings {
            if coupling.follower == index {
                sum += coupling.force;
            } else if coupling.leader == Some(index) {
                sum -= coupling.force * self.linearise_tendon_coupling(coupling).1;
            }
        }
        sum
    }

    /// The follower's length less the polynomial, and the polynomial's slope. The tendons must be measured.
    pub fn linearise_tendon_coupling(&self, coupling: &CouplingData<S>) -> (S, S) {
        let length = |tendon: usize| self.tendons[tendon].gauge.length - self.tendons[tendon].reference;
        let x = coupling.leader.map_or(S::ZERO, length);
        let horner = |(value, slope): (S, S), &coefficient: &S| (value * x + coefficient, slope * x + value);
        let (value, slope) = coupling.coefficients.iter().rev().fold((S::ZERO, S::ZERO), horner);
        (length(coupling.follower) - value, slope)
    }

    /// Adds the tendons' armature to a dense mass matrix. They must be measured.
    pub fn add_tendon_inertia(&self, matrix: &mut [S]) {
        self.tendons.iter().for_each(|tendon| self.add_outer_product(&tendon.gauge, tendon.armature, matrix));
    }

    /// Adds `factor Jᵀ J`, but as MuJoCo does, only between freedoms of which one carries the other.
    pub(super) fn add_outer_product(&self, gauge: &Gauge<S>, factor: S, matrix: &mut [S]) {
        let size = self.qvel.len();
        for (row, entry) in gauge.terms().filter(|_| factor != S::ZERO) {
            for column in dof_support(&self.model, row).iter().map(|&dof| dof as usize).filter(|&dof| dof <= row) {
                let value = factor * entry * gauge.jacobian[column];
                matrix[row * size + column] += value;
                if column != row {
                    matrix[column * size + row] += value;
                }
            }
        }
    }
}
