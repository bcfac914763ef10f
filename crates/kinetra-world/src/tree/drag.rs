//! The force of a fluid on one shape, by the two models in *Fluid forces* of MuJoCo's manual.
//!
//! Velocities and wrenches are in the shape's own frame, and relative to the fluid.

use std::f64::consts::PI;

use kinetra_math::{Motion, Scalar, Vec3, Wrench};
use kinetra_scene::{Fluid, FluidEllipsoid};

#[derive(Clone, Copy, Debug)]
pub(super) struct DragLaw<S> {
    /// Stokes's law for a sphere of the mean radius: torque per unit of spin, and force per unit of speed.
    viscous: [S; 2],
    /// The coefficients of the torque and of the force that grow with the square of the velocity.
    spin_drag: Vec3<S>,
    shape: Shape<S>,
}

#[derive(Clone, Copy, Debug)]
enum Shape<S> {
    Box { drag: Vec3<S> },
    Ellipsoid(Ellipsoid<S>),
}

/// Its coefficients include the density, and those of drag and of Kutta's lift also the largest section.
#[derive(Clone, Copy, Debug)]
struct Ellipsoid<S> {
    /// The squares of the three sections, as shares of the largest.
    sections: Vec3<S>,
    blunt: S,
    slender: S,
    kutta: S,
    magnus: S,
    added_mass: Vec3<S>,
    added_inertia: Vec3<S>,
}

fn by_axis(radii: Vec3<f64>, value: impl Fn(f64, f64, f64) -> f64) -> Vec3<f64> {
    let Vec3 { x, y, z } = radii;
    Vec3::new(value(x, y, z), value(y, z, x), value(z, x, y))
}

fn stokes<S: Scalar>(radii: Vec3<f64>, fluid: &Fluid) -> [S; 2] {
    let radius = (radii.x + radii.y + radii.z) / 3.0;
    [8.0 * radius * radius * radius, 6.0 * radius].map(|factor| S::from_f64(PI * fluid.viscosity * factor))
}

fn fourth_power(value: f64) -> f64 {
    value * value * value * value
}

/// The `κ` of the axis of radius `a`: `∫ a b c / √((a² + λ)³ (b² + λ) (c² + λ)) dλ`, which is Carlson's `R_D` times
/// `2 a b c / 3`. His duplication theorem brings the three squares together by a factor of four in each round.
fn potential_coefficient(a: f64, b: f64, c: f64) -> f64 {
    let (mut squares, mut sum, mut scale) = (Vec3::new(a * a, b * b, c * c), 0.0, 1.0);
    for _ in 0..24 {
        let [x, y, z] = squares.to_array().map(f64::sqrt);
        let shift = x * y + y * z + z * x;
        sum += 3.0 * scale / (x * (squares.x + shift));
        (squares, scale) = ((squares + Vec3::repeat(shift)) / 4.0, scale / 4.0);
    }
    let mean = (3.0 * squares.x + squares.y + squares.z) / 5.0;
    2.0 / 3.0 * a * b * c * (sum + scale / (mean * mean.sqrt()))
}

impl<S: Scalar> DragLaw<S> {
    pub fn cuboid(half_extents: Vec3<f64>, fluid: &Fluid) -> Self {
        let spin_drag = by_axis(half_extents, |a, b, c| 0.5 * a * (fourth_power(b) + fourth_power(c))) * fluid.density;
        let drag = by_axis(half_extents, |_, b, c| 2.0 * b * c) * fluid.density;
        Self {
            viscous: stokes(half_extents, fluid),
            spin_drag: spin_drag.cast(),
            shape: Shape::Box { drag: drag.cast() },
        }
    }

    /// The added mass is Tuckerman's (1925).
    pub fn ellipsoid(it: &FluidEllipsoid, fluid: &Fluid) -> Self {
        let (radii, density) = (it.radii, fluid.density);
        let displaced = density * 4.0 / 3.0 * PI * radii.x * radii.y * radii.z;
        let added_mass = by_axis(by_axis(radii, potential_coefficient), |own, _, _| displaced * own / (2.0 - own));
        let added_inertia = by_axis(radii, |a, b, c| {
            let (spread, lead) = (b * b - c * c, potential_coefficient(c, a, b) - potential_coefficient(b, c, a));
            let is_round = spread.abs() < 1e-7 * b * b;
            if is_round {
                0.0
            } else {
                displaced / 5.0 * spread * spread * lead / (2.0 * spread - (b * b + c * c) * lead)
            }
        });
        let swept = by_axis(radii, |a, b, c| density * 8.0 / 15.0 * PI * a * fourth_power(b.max(c)));
        let spin_drag = swept * it.angular_drag + (Vec3::repeat(swept.max_component()) - swept) * it.slender_drag;
        let sections = by_axis(radii, |_, b, c| PI * b * c);
        let largest = sections.max_component();
        let [blunt, slender, kutta] =
            [it.blunt_drag, it.slender_drag, it.kutta_lift].map(|factor| S::from_f64(density * largest * factor));
        let shape = Shape::Ellipsoid(Ellipsoid {
            sections: (sections.scale(sections) / (largest * largest)).cast(),
            blunt,
            slender,
            kutta,
            magnus: S::from_f64(displaced * it.magnus_lift),
            added_mass: added_mass.cast(),
            added_inertia: added_inertia.cast(),
        });
        Self { viscous: stokes(radii, fluid), spin_drag: spin_drag.cast(), shape }
    }

    /// The wrench at `velocity`, and its derivative in the direction `change`.
    #[inline(always)]
    pub fn wrench(&self, velocity: Motion<S>, change: Motion<S>) -> [Wrench<S>; 2] {
        let [torque, force] = self.viscous;
        let viscous = |motion: Motion<S>| Wrench { torque: motion.angular * torque, force: motion.linear * force };
        let [own, own_change] = match &self.shape {
            Shape::Box { drag } => {
                let (torque, force) = (self.spin_drag.scale(velocity.angular.abs()), drag.scale(velocity.linear.abs()));
                let drag = |it: Motion<S>| -Wrench { torque: torque.scale(it.angular), force: force.scale(it.linear) };
                [drag(velocity), drag(change * S::TWO)]
            }
            Shape::Ellipsoid(ellipsoid) => ellipsoid.wrench(self.spin_drag, velocity, change),
        };
        [own - viscous(velocity), own_change - viscous(change)]
    }

    /// How fast the drag on each axis grows with the velocity along it, at most. Lift is left out.
    pub fn slopes(&self, Motion { angular, linear }: Motion<S>) -> Wrench<S> {
        let (torque, force) = match &self.shape {
            Shape::Box { drag } => (self.spin_drag.scale(angular.abs()), drag.scale(linear.abs())),
            Shape::Ellipsoid(it) => (
                Vec3::repeat(self.spin_drag.scale(angular).length()),
                Vec3::repeat(it.blunt.larger(it.slender) * linear.length()),
            ),
        };
        Wrench {
            torque: torque * S::TWO + Vec3::repeat(self.viscous[0]),
            force: force * S::TWO + Vec3::repeat(self.viscous[1]),
        }
    }
}

impl<S: Scalar> Ellipsoid<S> {
    fn wrench(&self, spin_drag: Vec3<S>, velocity: Motion<S>, change: Motion<S>) -> [Wrench<S>; 2] {
        // The added mass's terms and Magnus's lift are products of two velocities.
        let product = |a: Motion<S>, b: Motion<S>| {
            let momentum = self.added_mass.scale(a.linear);
            Wrench {
                torque: momentum.cross(b.linear) + self.added_inertia.scale(a.angular).cross(b.angular),
                force: (momentum - a.linear * self.magnus).cross(b.angular),
            }
        };
        let moment = spin_drag.scale(velocity.angular);
        let (resistance, [force, force_change]) = (moment.length(), self.translation(velocity.linear, change.linear));
        let resistance_change = moment.dot(spin_drag.scale(change.angular)) * resistance.inverse_or_zero();
        let torque_change = -(change.angular * resistance + velocity.angular * resistance_change);
        [
            product(velocity, velocity) + Wrench { torque: -(velocity.angular * resistance), force },
            product(velocity, change)
                + product(change, velocity)
                + Wrench { torque: torque_change, force: force_change },
        ]
    }

    /// Drag and Kutta's lift: the square of the speed, times a function of the flow's direction.
    fn translation(&self, velocity: Vec3<S>, change: Vec3<S>) -> [Vec3<S>; 2] {
        let Some(flow) = velocity.normalized() else { return [Vec3::ZERO; 2] };
        // `turn` is the change of the direction, times the speed.
        let (speed, speeding) = (flow.dot(velocity), flow.dot(change));
        let turn = change - flow * speeding;
        // The outline that the flow sees lies in the plane with this normal.
        let Some(normal) = self.sections.scale(flow).normalized() else { return [Vec3::ZERO; 2] };
        let (size, cosine) = (normal.dot(self.sections.scale(flow)), normal.dot(flow));
        let raw_tilt = self.sections.scale(turn) * size.inverse_or_zero();
        let tilt = raw_tilt - normal * normal.dot(raw_tilt);
        let cosine_change = tilt.dot(flow) + normal.dot(turn);
        // The area within that outline, as a share of the largest.
        let area = (size * cosine.inverse_or_zero()).sqrt();
        let area_change = area * S::HALF * (normal.dot(raw_tilt) - cosine_change * cosine.inverse_or_zero());

        let (drag, drag_change) =
            (self.slender + (self.blunt - self.slender) * area, (self.blunt - self.slender) * area_change);
        let (lift, lift_change) =
            (self.kutta * area * cosine, self.kutta * (area_change * cosine + area * cosine_change));
        let (side, side_change) = (flow * cosine - normal, turn * cosine + flow * cosine_change - tilt);
        let unit = side * lift - flow * drag;
        let unit_change = side_change * lift + side * lift_change - turn * drag - flow * drag_change;
        [unit * (speed * speed), (unit * (speeding + speeding) + unit_change) * speed]
    }
}
