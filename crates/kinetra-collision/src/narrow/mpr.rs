//! Overlap by Minkowski portal refinement.
//!
//! Snethen, *XenoCollide: Complex Collision Made Simple*, in Game Programming Gems 7 (2008). A ray from inside the
//! Minkowski difference runs through the origin, and a triangle that it pierces is pushed out to the surface.

use kinetra_math::{Scalar, Vec3};

use super::convex::Pair;
use super::simplex::triangle_normal;
use crate::numeric::{conditioned, rounding, unit};

const MOST_ITERATIONS: u32 = 96;

/// If the shapes overlap, a unit normal from `a` to `b`: that of the surface where the line of their centres leaves
/// the difference. It need not be the shortest way out.
pub(crate) fn overlap_normal<S: Scalar>(pair: &Pair<'_, S>) -> Option<Vec3<S>> {
    let radii = pair.a.radius + pair.b.radius;
    let noise = rounding(pair.scale() + radii);
    let farthest = |direction: Vec3<S>| pair.lowest(-direction).point + direction * radii;
    // The surface along `direction`, unless it ends before the origin.
    let beyond = |direction: Vec3<S>| Some(farthest(direction)).filter(|point| point.dot(direction) >= S::ZERO);
    let center = pair.place(pair.b.center()) - pair.a.center();
    let ray = unit(-center).unwrap_or(Vec3::Z);
    // Seen along the ray, the origin is to the left of the edge if this is positive.
    let turn = |from: Vec3<S>, to: Vec3<S>| conditioned(to - from).cross(ray).dot(from);

    let mut a = beyond(ray)?;
    let aside = a.cross(ray);
    let Some(across) = unit(aside).filter(|_| aside.abs().max_component() > noise) else { return Some(-ray) };
    let mut b = beyond(across)?;
    let mut c = b;
    for _ in 0..MOST_ITERATIONS {
        if turn(a, b) < S::ZERO {
            std::mem::swap(&mut a, &mut b);
        }
        let Some(left) = unit(triangle_normal(center, a, b)) else { break };
        c = beyond(left)?;
        if turn(b, c) < S::ZERO {
            a = c;
        } else if turn(c, a) < S::ZERO {
            b = c;
        } else {
            break;
        }
    }

    let (mut normal, mut depth) = (ray, farthest(ray).dot(ray));
    for _ in 0..MOST_ITERATIONS {
        let Some(outward) = unit(triangle_normal(a, b, c)) else { break };
        let new = beyond(outward)?;
        if new.dot(outward) < depth {
            (normal, depth) = (outward, new.dot(outward));
        }
        if (new - a).dot(outward) <= noise {
            break;
        }
        // Of the three triangles from the new point, keep the one that the ray pierces.
        match (turn(new, a) >= S::ZERO, turn(new, b) >= S::ZERO, turn(new, c) >= S::ZERO) {
            (true, false, _) => c = new,
            (_, true, false) => a = new,
            _ => b = new,
        }
    }
    Some(-normal)
}
