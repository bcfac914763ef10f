//! The body-centred cubic lattice, whose tetrahedra have only dihedral angles of 60° and 90°.

use kinetra_math::Vec3;

use crate::SceneError;
use crate::deformable::shapes::{MOST_VERTICES, lattice};
use crate::error::Item;

/// A cell's side may change by this share, so that a whole number of them spans the bounds and flat sides stay sharp.
const GIVE: f64 = 0.1;

/// A point of the lattice, in half cells. A cell's corners have three even numbers, and its centre three odd ones.
pub type Node = [u32; 3];

/// Cells that cover some bounds, and one more on every side.
pub struct Lattice {
    /// The corners along each axis. Each has the centre that follows it.
    pub counts: [u32; 3],
    first: Vec3<f64>,
    half_cell: Vec3<f64>,
}

impl Lattice {
    pub fn around(item: Item, half_extents: Vec3<f64>, cell_size: f64) -> Result<Self, SceneError> {
        item.positive("cell size", cell_size)?;
        let is_coarse = cell_size > 1e3 * half_extents.max_component();
        item.require(!is_coarse, "one cell would be far larger than its bounds; give a smaller cell size")?;
        let (mut cells, mut side) = (Vec3::ZERO, Vec3::repeat(cell_size));
        for axis in 0..3 {
            let exact = 2.0 * half_extents[axis] / cell_size;
            cells[axis] = exact.ceil();
            if (exact / exact.round() - 1.0).abs() <= GIVE {
                (cells[axis], side[axis]) = (exact.round(), cell_size * exact / exact.round());
            }
        }
        let counts = cells + Vec3::repeat(3.0);
        let fits = counts.x * counts.y * counts.z <= MOST_VERTICES as f64;
        item.require(fits, "its bounds would hold millions of cells; give a larger cell size")?;
        let first = -(cells / 2.0 + Vec3::repeat(1.0)).scale(side);
        Ok(Self { counts: counts.to_array().map(|count| count as u32), first, half_cell: side / 2.0 })
    }

    /// In the order of their indices.
    pub fn nodes(&self) -> impl Iterator<Item = Node> {
        lattice(self.counts).flat_map(|cell| [0, 1].map(|half| cell.map(|index| 2 * index + half)))
    }

    pub fn index(&self, [x, y, z]: Node) -> usize {
        (2 * (x / 2 + (y / 2 + z / 2 * self.counts[1]) * self.counts[0]) + x % 2) as usize
    }

    pub fn position(&self, node: Node) -> Vec3<f64> {
        self.first + Vec3::from(node.map(f64::from)).scale(self.half_cell)
    }

    /// Where a point is, in half cells.
    pub fn locate(&self, point: Vec3<f64>) -> [f64; 3] {
        [0, 1, 2].map(|axis| (point[axis] - self.first[axis]) / self.half_cell[axis])
    }

    /// The other end of each edge at a node, and whether the edge is long: along an axis, and not a half diagonal.
    pub fn neighbours(&self, node: Node) -> impl Iterator<Item = (Node, bool)> {
        let long = (0..6).map(|side| [0, 1, 2].map(|axis| if axis == side / 2 { side % 2 * 4 - 2 } else { 0 }));
        let short = (0..8).map(|bits| [0, 1, 2].map(|axis| (bits >> axis & 1) * 2 - 1));
        long.chain(short).filter_map(move |step: [i32; 3]| Some((self.moved(node, step)?, step.contains(&0))))
    }

    /// Four surround each edge between corners. Each has the ends of that edge, then two centres.
    pub fn tetrahedra(&self) -> impl Iterator<Item = [Node; 4]> {
        const RING: [[i32; 2]; 5] = [[1, 1], [-1, 1], [-1, -1], [1, -1], [1, 1]];
        let around = move |corner: Node, axis: usize, turn: usize| {
            let moved = |mut step: [i32; 3]| {
                step.rotate_right(axis);
                self.moved(corner, step)
            };
            let [[a, b], [c, d]] = [RING[turn], RING[turn + 1]];
            Some([corner, moved([2, 0, 0])?, moved([1, a, b])?, moved([1, c, d])?])
        };
        self.nodes().step_by(2).flat_map(move |corner| (0..12).filter_map(move |it| around(corner, it / 4, it % 4)))
    }

    fn moved(&self, node: Node, step: [i32; 3]) -> Option<Node> {
        let along = |axis: usize| node[axis].checked_add_signed(step[axis]).filter(|&it| it < 2 * self.counts[axis]);
        Some([along(0)?, along(1)?, along(2)?])
    }
}
