//! Stretch and shear of cloth.
//!
//! `u` and `v` are what a triangle makes of unit vectors along its two threads. The constraints are `|u| − 1`, `|v| − 1`
//! and `u · v`, as in Baraff and Witkin, *Large Steps in Cloth Simulation* (1998). At small strains they are plane
//! stress, whatever the mesh.

use kinetra_math::{Lanes, Vec3};

use super::{Batches, Element, Kind};
use super::{Constants, Rest};
use crate::particle::{Particle, Slot, softness};

/// Its values are its size, the inverse of that, and the shares of its two edges in `u` and then in `v`.
pub fn at_rest(rest: &Rest, [a, b, c]: [u32; 3]) -> Element {
    let edges = [rest.edge(a, b), rest.edge(a, c)];
    let twice_area = edges[0].cross(edges[1]).length();
    let (size, normal) = (twice_area.sqrt(), edges[0].cross(edges[1]) / twice_area);
    let (x, y) = (rest.axes * Vec3::X, rest.axes * Vec3::Y);
    let weft = normal.cross(if normal.dot(x).abs() < 0.9 { x } else { y }).normalized().unwrap_or(y);
    let [[bu, bv], [cu, cv]] = edges.map(|edge| [edge.dot(weft.cross(normal)) / size, edge.dot(weft) / size]);
    Element { kind: Kind::Triangle, indices: vec![a, b, c], values: vec![size, 1.0 / size, cv, -bv, -cu, bu] }
}

#[inline(always)]
pub fn solve<L: Lanes>(
    group: &Batches<L::Scalar>,
    constants: &Constants<L::Scalar>,
    rate: L,
    slots: &mut [Slot<L::Scalar>],
) {
    let (zero, one) = (rate.zero(), rate.one());
    let stretch = softness(zero.splat(constants.stretch_period), rate);
    let shear = softness(zero.splat(constants.shear_period), rate).larger(zero.splat(constants.least_shear_softness));
    let narrowing = stretch * zero.splat(constants.poissons_ratio);
    group.for_lanes(
        zero,
        #[inline(always)]
        |pack| {
            let mut a = Particle::gather(zero, slots, pack.index(0));
            let mut b = Particle::gather(zero, slots, pack.index(1));
            let mut c = Particle::gather(zero, slots, pack.index(2));
            let (size, inverse_size) = (pack.value(0), pack.value(1));
            let in_u = Vec3::new(-(pack.value(2) + pack.value(3)), pack.value(2), pack.value(3));
            let in_v = Vec3::new(-(pack.value(4) + pack.value(5)), pack.value(4), pack.value(5));
            let (ab, ac) = (a.to(&b) * inverse_size, a.to(&c) * inverse_size);
            let (u, v) = (ab * in_u.y + ac * in_u.z, ab * in_v.y + ac * in_v.z);

            // How far a push on `u` or `v` moves each of them.
            let weights = Vec3::new(a.weight, b.weight, c.weight);
            let weighted_u = in_u.scale(weights);
            let (uu, uv, vv) = (weighted_u.dot(in_u), weighted_u.dot(in_v), in_v.scale(weights).dot(in_v));

            let slant = u.dot(v);
            let mobility = uu * v.length_squared() + vv * u.length_squared() + (uv + uv) * slant;
            let of_shear = -slant * (mobility + shear).inverse_or_zero();
            let (mut on_u, mut on_v) = (v * of_shear, u * of_shear);
            let (u, v) = (u + on_u * uu + on_v * uv, v + on_u * uv + on_v * vv);

            // The two stretches are solved together, since Poisson's ratio ties them.
            let (u_length, v_length) = (u.length(), v.length());
            let (u, v) = (u * u_length.inverse_or_zero(), v * v_length.inverse_or_zero());
            let (coupling, first_inverse) = (uv * u.dot(v) - narrowing, (uu + stretch).inverse_or_zero());
            let carried = coupling * first_inverse;
            // With two corners pinned and the threads in line, the two constraints are one.
            let pivot = (vv + stretch - carried * coupling).larger(vv * zero.constant(0.1));
            let along_v = ((one - v_length) - carried * (one - u_length)) * pivot.inverse_or_zero();
            on_u += u * ((one - u_length) * first_inverse - carried * along_v);
            on_v += v * along_v;

            let (on_u, on_v) = (on_u * size, on_v * size);
            let (on_b, on_c) = (on_u * in_u.y + on_v * in_v.y, on_u * in_u.z + on_v * in_v.z);
            a.push -= on_b + on_c;
            b.push += on_b;
            c.push += on_c;
            a.scatter(slots, pack.index(0));
            b.scatter(slots, pack.index(1));
            c.scatter(slots, pack.index(2));
        },
    );
}
