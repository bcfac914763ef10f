//! Bending of cloth: the angle between two triangles.
//!
//! The energy is `B |e|² θ² / (2 A)` for an edge `e` between triangles of total area `A`. On a cylinder that sums to a
//! plate's `B κ² / 2` for each unit of area. After Grinspun and others, *Discrete Shells* (2003).

use kinetra_math::{Lanes, Real};

use super::Rest;
use super::{Batches, Element, Kind};
use crate::particle::{Particle, Slot, softness};

/// The square of the least height that a triangle is taken to have, over its edge's length at rest.
const FLATTEST: f64 = 1e-6;

/// A grid of right triangles sheds a sixth of that energy by folding along its diagonals too. This makes it up.
const GRID_FACTOR: f64 = 1.2;

/// The triangles are `a b c` and `b a d`. Its values are the edge's length, the inverse of that, its period, and the
/// sine and cosine of its angle.
pub fn at_rest(rest: &Rest, [a, b, c, d]: [u32; 4], angle: f64) -> Element {
    let edge = rest.edge(a, b);
    let area = (edge.cross(rest.edge(a, c)).length() + edge.cross(rest.edge(a, d)).length()) / 2.0;
    let (sine, cosine) = angle.sine_cosine();
    let values = vec![
        edge.length(),
        1.0 / edge.length(),
        rest.period(area / (GRID_FACTOR * rest.stiffness.bending)),
        sine,
        cosine,
    ];
    Element { kind: Kind::Hinge, indices: vec![a, b, c, d], values }
}

#[inline(always)]
pub fn solve<L: Lanes>(group: &Batches<L::Scalar>, rate: L, slots: &mut [Slot<L::Scalar>]) {
    let (zero, flattest) = (rate.zero(), rate.constant(FLATTEST));
    group.for_lanes(
        zero,
        #[inline(always)]
        |pack| {
            let mut a = Particle::gather(zero, slots, pack.index(0));
            let mut b = Particle::gather(zero, slots, pack.index(1));
            let mut c = Particle::gather(zero, slots, pack.index(2));
            let mut d = Particle::gather(zero, slots, pack.index(3));
            let (size, inverse_size) = (pack.value(0), pack.value(1));
            let (edge, ac, ad) = (a.to(&b) * inverse_size, a.to(&c) * inverse_size, a.to(&d) * inverse_size);
            let (first, second, length) = (edge.cross(ac), ad.cross(edge), edge.length());

            let (sine, cosine) = (-(first.dot(ad) * length), first.dot(second));
            let (rest_sine, rest_cosine) = (pack.value(3), pack.value(4));
            let angle = (sine * rest_cosine - cosine * rest_sine).arctangent(cosine * rest_cosine + sine * rest_sine);

            // Minus the gradients of the angle.
            let at_c = first * (length / first.length_squared().larger(flattest));
            let at_d = second * (length / second.length_squared().larger(flattest));
            let along = edge * (length * length).inverse_or_zero();
            let at_b = -(at_c * ac.dot(along) + at_d * ad.dot(along));
            let at_a = -(at_b + at_c + at_d);

            let mobility = (a.weight * at_a.length_squared() + b.weight * at_b.length_squared())
                + (c.weight * at_c.length_squared() + d.weight * at_d.length_squared());
            let push = angle * size / (mobility + softness(pack.value(2), rate)).larger(flattest);
            a.push += at_a * push;
            b.push += at_b * push;
            c.push += at_c * push;
            d.push += at_d * push;
            a.scatter(slots, pack.index(0));
            b.scatter(slots, pack.index(1));
            c.scatter(slots, pack.index(2));
            d.scatter(slots, pack.index(3));
        },
    );
}
