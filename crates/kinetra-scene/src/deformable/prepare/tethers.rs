//! How far each particle is from its nearest pin, along the elements.
//!
//! Kim, Chentanez and Müller, *Long Range Attachments* (2012). Paths along edges alone would be up to 41% too long on a
//! grid, so paths also cross triangles, as in Novotni and Klein, *Computing Geodesic Distances on Triangular Meshes* (2002).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use kinetra_math::Vec3;

use super::{NONE, Prepared, corners};

/// A path has to be shorter by this factor to replace another, so that rounding starts no new wave.
const SHORTER: f64 = 1.0 - 1e-9;

/// A bound on the distance from a particle to a held one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tether {
    /// The free particle.
    pub particle: u32,
    /// The held particle that is nearest to it.
    pub anchor: u32,
    /// The way between them at rest (m). It is never less than the straight line.
    pub length: f64,
}

impl Prepared {
    /// One tether for each other particle that elements connect to one of the `held`, in the order of the particles.
    pub fn tethers(&self, held: &[u32]) -> Vec<Tether> {
        // From a particle, each other one: along an edge, or across a triangle together with its third corner.
        let mut ways = vec![Vec::new(); self.positions.len()];
        let along = self.edges.iter().map(|edge| [edge.particles[0], edge.particles[1], NONE]);
        let across = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
        for [a, b, third] in along.chain(across) {
            ways[a as usize].push((b, third));
            ways[b as usize].push((a, third));
        }

        let mut best: Vec<_> =
            (0..ways.len() as u32).map(|particle| Tether { particle, anchor: NONE, length: f64::MAX }).collect();
        // The bits of lengths order as the lengths do.
        let mut front = BinaryHeap::new();
        for &particle in held {
            best[particle as usize] = Tether { particle, anchor: particle, length: 0.0 };
            front.push(Reverse((0, particle)));
        }
        while let Some(Reverse((bits, from))) = front.pop() {
            let Tether { anchor, length: so_far, .. } = best[from as usize];
            if so_far.to_bits() != bits {
                continue;
            }
            for &(particle, third) in &ways[from as usize] {
                let [start, end, pin] = corners(&self.positions, [from, particle, anchor]);
                let length = match best.get(third as usize) {
                    None => Some(so_far + (end - start).length()),
                    Some(other) if other.anchor == anchor => {
                        unfolded([start, self.positions[third as usize], end], so_far, other.length)
                    }
                    Some(_) => None,
                };
                let length = length.map(|length| length.max((end - pin).length()));
                if let Some(length) = length.filter(|&length| length < best[particle as usize].length * SHORTER) {
                    best[particle as usize] = Tether { particle, anchor, length };
                    front.push(Reverse((length.to_bits(), particle)));
                }
            }
        }
        best.retain(|tether| tether.anchor != NONE && tether.anchor != tether.particle);
        best
    }
}

/// The distance to `c` from the point of the triangle's plane that is so far from `a` and `b`, on their other side.
/// `None` if the line from there misses the edge between them.
fn unfolded([a, b, c]: [Vec3<f64>; 3], to_a: f64, to_b: f64) -> Option<f64> {
    let base = (b - a).length();
    let (x, y) = ((c - a).dot(b - a) / base, (c - a).cross(b - a).length() / base);
    let source_x = (to_a * to_a - to_b * to_b + base * base) / (2.0 * base);
    let depth = (to_a * to_a - source_x * source_x).sqrt();
    let crossing = source_x + (x - source_x) * depth / (depth + y);
    (0.0..=base).contains(&crossing).then(|| Vec3::new(x - source_x, y + depth, 0.0).length())
}
