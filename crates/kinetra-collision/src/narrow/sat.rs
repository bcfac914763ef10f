//! The separating axis test for boxes and hulls.
//!
//! Two edges are tried only if their arcs cross on the Gauss map, for only then do they make a face of the Minkowski
//! difference (Gregorius, *The Separating Axis Test between Convex Polyhedra*, 2013).

use kinetra_math::{Scalar, Vec3};

use super::convex::{Convex, Core, Pair};
use crate::numeric::unit;

/// An edge, with the normals of the faces to its left and right.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge<S> {
    direction: Vec3<S>,
    normals: [Vec3<S>; 2],
}

/// The unit axis from `a` to `b` with the widest gap, and that gap; or the first with a gap above `limit`.
///
/// `None` unless both shapes are boxes or hulls.
pub(crate) fn best_axis<S: Scalar>(
    pair: &Pair<'_, S>,
    limit: S,
    edges_of_b: &mut Vec<Edge<S>>,
) -> Option<(Vec3<S>, S)> {
    if !(pair.a.is_polyhedron() && pair.b.is_polyhedron()) {
        return None;
    }
    let mut best = (Vec3::Z, -S::MAX);
    let consider = |best: &mut (Vec3<S>, S), axis: Vec3<S>| {
        if best.1 <= limit {
            let gap = pair.gap(axis);
            *best = if gap > best.1 { (axis, gap) } else { *best };
        }
    };
    visit_normals(&pair.a, |normal| consider(&mut best, normal));
    visit_normals(&pair.b, |normal| consider(&mut best, -(pair.rotation * normal)));
    if best.1 > limit {
        return Some(best);
    }
    edges_of_b.clear();
    visit_edges(&pair.b, |Edge { direction, normals }| {
        let normals = normals.map(|normal| -(pair.rotation * normal));
        edges_of_b.push(Edge { direction: pair.rotation * direction, normals });
    });
    visit_edges(&pair.a, |of_a| {
        for of_b in edges_of_b.iter() {
            // An arc lies in the plane square to its edge. Each must have its ends on both sides of the other's.
            let straddles = |arc: &Edge<S>, edge: &Edge<S>| {
                (arc.normals[0].dot(edge.direction) < S::ZERO) != (arc.normals[1].dot(edge.direction) < S::ZERO)
            };
            if straddles(of_b, &of_a) && straddles(&of_a, of_b) {
                let axis = of_a.direction.cross(of_b.direction);
                let faces = |edge: &Edge<S>| axis.dot(edge.normals[0] + edge.normals[1]) > S::ZERO;
                if let Some(axis) = unit(axis).filter(|_| faces(&of_a) == faces(of_b)) {
                    consider(&mut best, if faces(&of_a) { axis } else { -axis });
                }
            }
        }
    });
    Some(best)
}

fn visit_normals<S: Scalar>(convex: &Convex<'_, S>, visit: impl FnMut(Vec3<S>)) {
    match convex.core {
        Core::Hull(hull) => hull.faces.iter().map(|face| face.normal).for_each(visit),
        _ => [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]).for_each(visit),
    }
}

fn visit_edges<S: Scalar>(convex: &Convex<'_, S>, mut visit: impl FnMut(Edge<S>)) {
    if let Core::Hull(hull) = convex.core {
        let spokes = (0..hull.vertices.len() as u32).flat_map(|vertex| hull.spokes_of(vertex));
        for spoke in spokes.filter(|spoke| spoke.faces[0] < spoke.faces[1]) {
            visit(Edge {
                direction: spoke.direction,
                normals: spoke.faces.map(|face| hull.faces[face as usize].normal),
            });
        }
        return;
    }
    for [direction, u, v] in [[Vec3::X, Vec3::Y, Vec3::Z], [Vec3::Y, Vec3::Z, Vec3::X], [Vec3::Z, Vec3::X, Vec3::Y]] {
        [[u, v], [v, -u], [-u, -v], [-v, u]].into_iter().for_each(|normals| visit(Edge { direction, normals }));
    }
}
