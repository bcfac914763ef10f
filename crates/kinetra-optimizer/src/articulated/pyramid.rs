//! The commonest contact: a pyramid of three rows. Its four edges, `normal ± friction · tangent`, are kept as those rows.

use kinetra_math::{Chunk, Lanes};

use super::constraints::{AT_LOW, SPRING};
use super::linkage::{Linkage, Six, dot, for_rows, in_bias};
use super::recall::Key;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pyramid {
    /// By row.
    pub wrenches: [Six; 3],
    pub friction: [f64; 2],
    pub body: usize,
    pub first_row: usize,
    pub key: Key,
}

impl Pyramid {
    pub const IDLE: Self =
        Self { wrenches: [Chunk::ZERO; 3], friction: [0.0; 2], body: 0, first_row: 0, key: Key::NONE };

    /// From an acceleration along each row to that along each edge.
    #[inline(always)]
    pub fn on_edges(&self, [normal, first, second]: [f64; 3]) -> [f64; 4] {
        let (first, second) = (first * self.friction[0], second * self.friction[1]);
        [normal + first, normal - first, normal + second, normal - second]
    }

    /// From a force along each edge to that along each row.
    #[inline(always)]
    fn on_rows(&self, [a, b, c, d]: &[f64; 4]) -> [f64; 3] {
        [(a + b) + (c + d), (a - b) * self.friction[0], (c - d) * self.friction[1]]
    }

    /// The codes of its edges' zones, from a bit for each that is a spring.
    #[inline(always)]
    pub fn zones(springs: u8) -> [f64; 4] {
        const PAIRS: [[f64; 2]; 4] = {
            let (spring, slack) = (SPRING as f64, AT_LOW as f64);
            [[slack, slack], [spring, slack], [slack, spring], [spring, spring]]
        };
        let ([a, b], [c, d]) = (PAIRS[usize::from(springs & 3)], PAIRS[usize::from(springs >> 2 & 3)]);
        [a, b, c, d]
    }

    /// Each edge's acceleration under the bodies' `motions`.
    #[inline(always)]
    pub fn changes<L: Lanes<Scalar = f64>>(&self, motions: &[Six], zero: L) -> [f64; 4] {
        let (motion, [normal, first, second]) = (motions[self.body].lanes(zero), &self.wrenches);
        self.on_edges([
            dot(normal.lanes(zero), motion),
            dot(first.lanes(zero), motion),
            dot(second.lanes(zero), motion),
        ])
    }

    /// Gives the linkage the curvature that it lacks for each edge, and their surprises.
    #[inline(always)]
    pub fn tell<L: Lanes<Scalar = f64>>(&self, [lacks, surprises]: [&[f64; 4]; 2], linkage: &mut Linkage, zero: L) {
        if lacks.iter().chain(surprises).all(|&news| news == 0.0) {
            return;
        }
        let (mixed, forces, normal) = (self.on_rows(lacks), self.on_rows(surprises), self.wrenches[0].lanes(zero));
        let mut weighted = [normal * zero.splat(mixed[0]) - in_bias(forces[0], zero), zero, zero];
        for_rows!(@ row, {
            let (tangent, friction) = (self.wrenches[row].lanes(zero), self.friction[row - 1]);
            let own = (lacks[2 * row - 2] + lacks[2 * row - 1]) * (friction * friction);
            weighted[0] += tangent * zero.splat(mixed[row]);
            weighted[row] = normal * zero.splat(mixed[row]) + tangent * zero.splat(own) - in_bias(forces[row], zero);
        }, 1 2);
        let was_pressed = std::mem::replace(&mut linkage.bodies[self.body].is_pressed, true);
        let (matrix, [a, b, c]) = (&mut linkage.added[self.body], &self.wrenches);
        if !was_pressed {
            *matrix = [Chunk::ZERO; 6];
        }
        for_rows!(row => {
            let tangential = weighted[1] * zero.splat(b.0[row]) + weighted[2] * zero.splat(c.0[row]);
            matrix[row] = Chunk::of(weighted[0] * zero.splat(a.0[row]) + tangential + matrix[row].lanes(zero));
        });
    }

    /// Writes its rows' forces from its edges', and returns its entry in the list of zones.
    #[inline(always)]
    pub fn write_results(&self, own: &[f64; 4], curvatures: &[f64; 4], forces: &mut [f64]) -> u32 {
        forces[self.first_row..][..3].copy_from_slice(&self.on_rows(own));
        self.key.with_set((0..4).fold(0, |springs, edge| springs | u8::from(curvatures[edge] > 0.0) << edge))
    }
}
