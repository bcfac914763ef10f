//! Neo-Hookean solids.
//!
//! The stress is that of Smith, de Goes and Kim, *Stable Neo-Hookean Flesh Simulation* (2018), without their barrier:
//! `μ (F − cof F) + (λ + μ) (J − 1) cof F`, for the deformation gradient `F` and `J = det F`. It is defined for flat and
//! inverted elements, and restores them. With `r = |F| / √3` it splits into two parts that both vanish at rest:
//!
//! ~~~text
//! distortion   μ D,  where D = F − cof F / r, about twice the deviatoric strain
//! dilation     ((λ + μ) (J − 1) + μ (1 / r − 1)) cof F,  about κ (J − 1) cof F for the bulk modulus κ
//! ~~~
//!
//! Each is a constraint along its own direction. Constraints that only cancel at rest would shrink the body unless
//! they had converged.

use kinetra_math::{Lanes, Mat3, Real, Vec3};

use super::{Batches, Element, Kind, Pack};
use super::{Constants, Rest};
use crate::particle::{Particle, Slot, softness};

/// The least `r` to divide by.
const LEAST_STRETCH: f64 = 0.01;
/// The most that `1 / r − 1` counts for in the dilation. Unbounded, it pulls an element that is crushed from all sides
/// to a point: at a Poisson's ratio of zero, from about half its size.
const MOST_SHRINKAGE: f64 = 0.25;

/// Its values are its size, the inverse of that, its two periods, and the gradients of three corners' shape functions.
pub fn at_rest(rest: &Rest, [a, b, c, d]: [u32; 4]) -> Element {
    let edges = Mat3::from_columns(rest.edge(a, b), rest.edge(a, c), rest.edge(a, d));
    let size = libm::cbrt(edges.x.dot(edges.y.cross(edges.z)));
    let gradients = cofactors(edges * (1.0 / size));
    // Its volume is a sixth of the cube of its size.
    let (mu, bulk) = (rest.stiffness.mu, rest.stiffness.lambda + rest.stiffness.mu * 2.0 / 3.0);
    let mut values = vec![size, 1.0 / size, rest.period(3.0 / (mu * size)), rest.period(6.0 / (bulk * size))];
    values.extend([gradients.x, gradients.y, gradients.z].into_iter().flat_map(Vec3::to_array));
    Element { kind: Kind::Tetrahedron, indices: vec![a, b, c, d], values }
}

#[inline(always)]
fn cofactors<R: Real>(Mat3 { x, y, z }: Mat3<R>) -> Mat3<R> {
    Mat3::from_columns(y.cross(z), z.cross(x), x.cross(y))
}

#[inline(always)]
fn square<R: Real>(Mat3 { x, y, z }: Mat3<R>) -> R {
    x.length_squared() + y.length_squared() + z.length_squared()
}

#[inline(always)]
fn vector<L: Lanes>(pack: &Pack<'_, L>, first: usize) -> Vec3<L> {
    Vec3::new(pack.value(first), pack.value(first + 1), pack.value(first + 2))
}

/// `Σ w p · q` over the corners. The columns are for `b`, `c` and `d`, and `a` has minus their sum.
#[inline(always)]
fn weighted<R: Real>(weights: [R; 4], p: Mat3<R>, q: Mat3<R>) -> R {
    let at_a = (p.x + p.y + p.z).dot(q.x + q.y + q.z);
    (weights[0] * at_a + weights[1] * p.x.dot(q.x)) + (weights[2] * p.y.dot(q.y) + weights[3] * p.z.dot(q.z))
}

#[inline(always)]
pub fn solve<L: Lanes>(
    group: &Batches<L::Scalar>,
    constants: &Constants<L::Scalar>,
    rate: L,
    slots: &mut [Slot<L::Scalar>],
) {
    let (zero, one, third) = (rate.zero(), rate.one(), rate.constant(1.0 / 3.0));
    let shear_share = zero.splat(constants.shear_over_bulk);
    let volume_share = one + shear_share * third;
    group.for_lanes(
        zero,
        #[inline(always)]
        |pack| {
            let mut a = Particle::gather(zero, slots, pack.index(0));
            let mut b = Particle::gather(zero, slots, pack.index(1));
            let mut c = Particle::gather(zero, slots, pack.index(2));
            let mut d = Particle::gather(zero, slots, pack.index(3));
            let weights = [a.weight, b.weight, c.weight, d.weight];
            let edges = Mat3::from_columns(a.to(&b), a.to(&c), a.to(&d)) * pack.value(1);
            let gradients = Mat3::from_columns(vector(&pack, 4), vector(&pack, 7), vector(&pack, 10));
            let deformation = edges * gradients.transpose();
            let inverse_stretch = one / (square(deformation) * third).sqrt().larger(zero.constant(LEAST_STRETCH));

            let distortion = deformation - cofactors(deformation) * inverse_stretch;
            let (distorting, amount) = (distortion * gradients, square(distortion));
            let resistance = weighted(weights, distorting, distorting) + softness(pack.value(2), rate) * amount;
            let mut pushes = distorting * (amount * resistance.inverse_or_zero() * zero.constant(-0.5));

            let dilating = cofactors(edges);
            let shrinkage = (inverse_stretch - one).smaller(zero.constant(MOST_SHRINKAGE));
            let dilation = volume_share * (edges.x.dot(dilating.x) - one) + shear_share * shrinkage;
            let resistance = weighted(weights, dilating, dilating) + softness(pack.value(3), rate);
            pushes -= dilating * ((dilation + weighted(weights, dilating, pushes)) * resistance.inverse_or_zero());

            let Mat3 { x, y, z } = pushes * pack.value(0);
            a.push -= x + y + z;
            b.push += x;
            c.push += y;
            d.push += z;
            a.scatter(slots, pack.index(0));
            b.scatter(slots, pack.index(1));
            c.scatter(slots, pack.index(2));
            d.scatter(slots, pack.index(3));
        },
    );
}
