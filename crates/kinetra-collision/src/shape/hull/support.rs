//! Finding the vertex of a hull that is farthest in a direction.

use kinetra_math::{Pose, Scalar, Vec3};

use super::ConvexHull;
use crate::Aabb;

/// Up to this many vertices, trying them all beats climbing.
const MOST_SCANNED: usize = 48;

impl ConvexHull<f64> {
    pub(super) fn with_support_tables(mut self) -> Self {
        let count = self.vertices.len();
        if count <= MOST_SCANNED {
            let block = |first: usize| {
                [0, 1, 2].map(|axis| [0, 1, 2, 3].map(|k| self.vertices[(first + k).min(count - 1)][axis]))
            };
            self.blocks = (0..count).step_by(4).map(block).collect();
            return self;
        }
        let cells = (count / 3).isqrt().clamp(4, 64);
        let middle = |cell: usize| (2 * cell + 1) as f64 / cells as f64 - 1.0;
        let mut vertex = 0;
        for cell in 0..6 * cells * cells {
            let (side, mut direction) = (cell / (cells * cells), Vec3::ZERO);
            direction[side / 2] = if side % 2 == 0 { 1.0 } else { -1.0 };
            direction[(side / 2 + 1) % 3] = middle(cell / cells % cells);
            direction[(side / 2 + 2) % 3] = middle(cell % cells);
            // A direction square to a face would leave the climb on a plateau; tilt it off any likely one.
            vertex = self.climb(vertex, direction + Vec3::new(1.3e-4, 2.9e-4, 4.7e-4));
            self.starts.push(vertex);
        }
        self.start_resolution = cells as i32;
        self
    }
}

impl<S: Scalar> ConvexHull<S> {
    /// The vertex farthest along `direction`, whose length should be near one in fixed point.
    #[inline]
    pub(crate) fn support(&self, direction: Vec3<S>) -> u32 {
        if self.blocks.is_empty() { self.climb(self.start(direction), direction) } else { self.scan(direction) }
    }

    /// How far the hull reaches along a unit `direction` (m).
    #[inline(always)]
    pub(crate) fn reach(&self, direction: Vec3<S>) -> S {
        if self.blocks.is_empty() {
            return self.vertices[self.support(direction) as usize].dot(direction);
        }
        let mut best = [-S::MAX; 4];
        for [x, y, z] in &self.blocks {
            for k in 0..4 {
                best[k] = best[k].larger(x[k] * direction.x + y[k] * direction.y + z[k] * direction.z);
            }
        }
        best[0].larger(best[1]).larger(best[2].larger(best[3]))
    }

    #[inline(always)]
    fn scan(&self, direction: Vec3<S>) -> u32 {
        let (mut best, mut best_block) = ([-S::MAX; 4], [0u32; 4]);
        for (block, [x, y, z]) in (0..).zip(&self.blocks) {
            for k in 0..4 {
                let height = x[k] * direction.x + y[k] * direction.y + z[k] * direction.z;
                best_block[k] = if height > best[k] { block } else { best_block[k] };
                best[k] = height.larger(best[k]);
            }
        }
        let (low, high) = (usize::from(best[1] > best[0]), 2 + usize::from(best[3] > best[2]));
        let lane = std::hint::select_unpredictable(best[high] > best[low], high, low);
        (4 * best_block[lane] + lane as u32).min(self.vertices.len() as u32 - 1)
    }

    fn start(&self, direction: Vec3<S>) -> u32 {
        let size = direction.abs();
        let (axis, [major, u, v]) = if size.x >= size.y && size.x >= size.z {
            (0, [direction.x, direction.y, direction.z])
        } else if size.y >= size.z {
            (1, [direction.y, direction.z, direction.x])
        } else {
            (2, [direction.z, direction.x, direction.y])
        };
        let cells = self.start_resolution;
        let (inverse, half) = (major.abs().inverse_or_zero(), S::from_int(cells) * S::HALF);
        let cell = |along: S| ((along * inverse + S::ONE) * half).floor_to_int().clamp(0, cells - 1);
        self.starts[(((2 * axis + i32::from(major < S::ZERO)) * cells + cell(u)) * cells + cell(v)) as usize]
    }

    /// Follows the steepest edge until none rises. On a convex surface that ends at the top.
    fn climb(&self, mut vertex: u32, direction: Vec3<S>) -> u32 {
        // A slope within rounding of level could lead in a circle.
        let level = S::EPSILON * S::from_int(4) * direction.abs().max_component();
        for _ in 0..self.vertices.len() {
            let (mut steepest, mut next) = (level, vertex);
            for spoke in self.spokes_of(vertex) {
                let slope = spoke.direction.dot(direction);
                next = std::hint::select_unpredictable(slope > steepest, spoke.to, next);
                steepest = slope.larger(steepest);
            }
            if next == vertex {
                break;
            }
            vertex = next;
        }
        vertex
    }

    pub(crate) fn aabb(&self, pose: Pose<S>) -> Aabb<S> {
        let rows = pose.rotation.to_matrix().transpose();
        let range = |axis: Vec3<S>| {
            if self.blocks.is_empty() {
                let height = |direction: Vec3<S>| self.vertices[self.support(direction) as usize].dot(axis);
                return (height(-axis), height(axis));
            }
            let (mut low, mut high) = ([S::MAX; 4], [-S::MAX; 4]);
            for [x, y, z] in &self.blocks {
                for k in 0..4 {
                    let height = x[k] * axis.x + y[k] * axis.y + z[k] * axis.z;
                    (low[k], high[k]) = (low[k].smaller(height), high[k].larger(height));
                }
            }
            (
                low[0].smaller(low[1]).smaller(low[2].smaller(low[3])),
                high[0].larger(high[1]).larger(high[2].larger(high[3])),
            )
        };
        let (x, y, z) = (range(rows.x), range(rows.y), range(rows.z));
        Aabb::new(pose.translation + Vec3::new(x.0, y.0, z.0), pose.translation + Vec3::new(x.1, y.1, z.1))
    }
}
