//! The law of a plain ball joint between rigid bodies: that of any constraint, for three locked rows along the world's
//! axes. Each row then moves one linear velocity of a side, and all of it fits in a few cache lines.

use kinetra_math::{Motion, Real, Scalar, Vec3};

use super::bodies::{Whitened, Whitening};
use super::constraint_rows::least_pivot;
use super::softness::{Pass, Substep};
use crate::constraint::{Anchoring, CoordinateForces};

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct BallRows<R> {
    /// The whitened Jacobians: the angular part by side and row, and the one linear entry of each row by side.
    angular: [[Vec3<R>; 3]; 2],
    linear: [Vec3<R>; 2],
    /// Of the couplings' `L D Lᵀ`: the entries yx, zx and zy of `L`, and one over `D`.
    factors: [R; 3],
    masses: Vec3<R>,
    /// The part of the gap's rate that the solver does not change (m/s).
    drift: Vec3<R>,
    gap: Vec3<R>,
    impulse: Vec3<R>,
    /// The sum of the impulses in the substeps so far.
    total: Vec3<R>,
}

#[inline(always)]
fn combined<R: Real>([x, y, z]: &[Vec3<R>; 3], shares: Vec3<R>) -> Vec3<R> {
    *x * shares.x + *y * shares.y + *z * shares.z
}

#[inline(always)]
fn projected<R: Real>([x, y, z]: &[Vec3<R>; 3], vector: Vec3<R>) -> Vec3<R> {
    Vec3::new(x.dot(vector), y.dot(vector), z.dot(vector))
}

/// The whitened torques of unit forces along the world's axes, at `arm`.
#[inline(always)]
fn torques<R: Real>(whitening: &Whitening<R>, Vec3 { x, y, z }: Vec3<R>) -> [Vec3<R>; 3] {
    let (d, u) = (whitening.diagonal, whitening.upper);
    [
        Vec3::new(x.zero(), d.y * z, u.z * z - d.z * y),
        Vec3::new(-(d.x * z), -(u.x * z), d.z * x - u.y * z),
        Vec3::new(d.x * y, u.x * y - d.y * x, u.y * y - u.z * x),
    ]
}

impl<R: Real> BallRows<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        let none = Vec3::repeat(zero);
        let (angular, linear, factors) = ([[none; 3]; 2], [none; 2], [zero; 3]);
        Self { angular, linear, factors, masses: none, drift: none, gap: none, impulse: none, total: none }
    }

    /// Begins a step. The first [`Self::linearise`] completes the warm start.
    #[inline(always)]
    pub fn start(&mut self, impulse: Vec3<R>, whitenings: &[Whitening<R>; 2], sides: &mut [Whitened<R>; 2]) {
        let none = Vec3::repeat(impulse.x.zero());
        (self.angular, self.linear) = ([[none; 3]; 2], [-whitenings[0].linear, whitenings[1].linear]);
        (self.impulse, self.total) = (impulse, none);
        sides[0].linear += self.linear[0].scale(impulse);
        sides[1].linear += self.linear[1].scale(impulse);
    }

    /// Follows new arms, and turns the warm start to them.
    #[inline(always)]
    pub fn linearise(
        &mut self,
        Anchoring { arms, gap, .. }: &Anchoring<R>,
        [first, second]: &[Motion<R>; 2],
        whitenings: &[Whitening<R>; 2],
        least_coupling: R,
        sides: &mut [Whitened<R>; 2],
    ) {
        let [a, b] = [torques(&whitenings[0], -arms[0]), torques(&whitenings[1], arms[1])];
        sides[0].angular += combined(&a, self.impulse) - combined(&self.angular[0], self.impulse);
        sides[1].angular += combined(&b, self.impulse) - combined(&self.angular[1], self.impulse);
        (self.angular, self.gap) = ([a, b], *gap);
        self.drift = (second.linear + second.angular.cross(arms[1])) - (first.linear + first.angular.cross(arms[0]));

        macro_rules! coupling {
            ($row:literal, $column:literal) => {
                a[$row].dot(a[$column]) + b[$row].dot(b[$column])
            };
        }
        let linear = self.linear[0].scale(self.linear[0]) + self.linear[1].scale(self.linear[1]);
        let own = linear + Vec3::new(coupling!(0, 0), coupling!(1, 1), coupling!(2, 2));
        let (yx, zx) = (coupling!(1, 0), coupling!(2, 0));
        let x = own.x.larger(least_coupling).inverse_or_zero();
        let (l_yx, l_zx) = (yx * x, zx * x);
        let y = (own.y - yx * l_yx).larger(least_pivot(own.y, least_coupling)).inverse_or_zero();
        let zy = coupling!(2, 1) - zx * l_yx;
        let l_zy = zy * y;
        let z = (own.z - zx * l_zx - zy * l_zy).larger(least_pivot(own.z, least_coupling)).inverse_or_zero();
        (self.factors, self.masses) = ([l_yx, l_zx, l_zy], Vec3::new(x, y, z));
    }

    /// One sweep. Returns the largest correction of a speed.
    #[inline(always)]
    pub fn solve(&mut self, sides: &mut [Whitened<R>; 2], pass: Pass, substep: &Substep<R::Scalar>) -> R {
        let ([yx, zx, zy], softness) = (self.factors, substep.joint.broadcast(self.gap.x));
        let wanted = if pass == Pass::Push { self.drift + self.gap * softness.bias_rate } else { self.drift };
        let mut speed = (projected(&self.angular[0], sides[0].angular) + projected(&self.angular[1], sides[1].angular))
            + (self.linear[0].scale(sides[0].linear) + self.linear[1].scale(sides[1].linear) + wanted);
        speed.y -= yx * speed.x;
        speed.z = speed.z - zx * speed.x - zy * speed.y;
        let mut change = -speed.scale(self.masses);
        change.y -= zy * change.z;
        change.x = change.x - zx * change.z - yx * change.y;
        if pass == Pass::Push {
            change -= (self.impulse + change) * softness.leak;
        }
        self.impulse += change;
        sides[0].angular += combined(&self.angular[0], change);
        sides[1].angular += combined(&self.angular[1], change);
        sides[0].linear += self.linear[0].scale(change);
        sides[1].linear += self.linear[1].scale(change);
        speed.x.abs().larger(speed.y.abs()).larger(speed.z.abs())
    }

    /// Adds the impulses of the substep that ends to the step's.
    #[inline(always)]
    pub fn end_substep(&mut self) {
        self.total += self.impulse;
    }

    /// What the step leaves in one lane, which `get` reads, and the load under which a contact would give as far.
    #[inline(always)]
    pub fn unload(
        &self,
        substep: &Substep<R::Scalar>,
        step_rate: R::Scalar,
        get: impl Fn(&R) -> R::Scalar,
    ) -> ([CoordinateForces<R::Scalar>; 3], R::Scalar) {
        let lane = |it: &Vec3<R>| Vec3::new(get(&it.x), get(&it.y), get(&it.z));
        let (bound, mean, gap) = (lane(&self.impulse) * substep.rate, lane(&self.total) * step_rate, lane(&self.gap));
        let row = |axis| CoordinateForces {
            bound: bound[axis],
            motor: R::Scalar::ZERO,
            mean: mean[axis],
            position: gap[axis],
        };
        ([row(0), row(1), row(2)], gap.abs().max_component() * substep.load_per_sag)
    }
}
