//! The articulated-body algorithm (Featherstone 2008, §7.3), with every vector about one origin and in the world's
//! axes.
//!
//! Nothing is then transformed between a body and its parent. A spatial vector is one chunk and an inertia is six, with
//! the bias wrench as a seventh column, so that one tree alone fills the lanes.

use kinetra_dynamics::internal::Segment;
use kinetra_math::{Chunk, Lanes, Vec3};

use crate::rows::vectorized;

/// An angular part, a linear part, and two spare numbers.
pub(super) type Six = Chunk<f64>;
/// The rows of `[inertia | bias]`: an acceleration `a` takes the wrench `inertia a + bias`.
pub(super) type Matrix = [Six; 6];

/// The column of the bias.
pub(super) const BIAS: usize = 6;
pub(super) const WORLD: usize = 0;

/// Repeats a statement for each row of a [`Matrix`], so that it can stay in registers.
macro_rules! for_rows {
    ($row:ident => $body:expr) => {
        for_rows!(@ $row, $body, 0 1 2 3 4 5)
    };
    (@ $row:ident, $body:expr, $($value:literal)*) => {{$({
        let $row: usize = $value;
        $body;
    })*}};
}
pub(super) use for_rows;

#[inline(always)]
pub(super) fn six(angular: Vec3<f64>, linear: Vec3<f64>) -> Six {
    Chunk([angular.x, angular.y, angular.z, linear.x, linear.y, linear.z, 0.0, 0.0])
}

/// One in a lane, and zero in the others.
#[inline(always)]
pub(super) fn unit<L: Lanes<Scalar = f64>>(lane: usize, zero: L) -> L {
    static UNITS: [f64; 15] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    zero.load(&UNITS[7 - lane..][..8])
}

/// A row that has only a bias.
#[inline(always)]
pub(super) fn in_bias<L: Lanes<Scalar = f64>>(value: f64, zero: L) -> L {
    zero.load(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0]) * zero.splat(value)
}

#[inline(always)]
pub(super) fn dot<L: Lanes<Scalar = f64>>(a: L, b: L) -> f64 {
    Chunk::of(a * b).sum()
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    /// From the common origin to its own (m).
    pub offset: Vec3<f64>,
    /// The inertia that its constraints can add, summed roughly (kg).
    pub stiffness: f64,
    /// A pivot `D` of its joint at or below this has lost too many digits.
    pub least_pivot: f64,
    /// Whether it has a [`Linkage::added`].
    pub is_pressed: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Freedom {
    /// The motion of its body at unit speed.
    pub axis: Six,
    /// `U / D`.
    pub gain: Six,
}

/// The system `(M + Jᵀ C J) rates = forces − bias`, for constraints that each act on one body or one degree of freedom.
#[derive(Clone, Debug, Default)]
pub(super) struct Linkage {
    /// The bodies that have links.
    pub massive: Vec<usize>,
    /// How much of the biases in [`Self::rigid`] still counts.
    pub share: f64,
    /// By body, as the next four are.
    pub segments: Vec<Segment>,
    pub bodies: Vec<Body>,
    /// What its mass gives, if it has links.
    pub rigid: Vec<Matrix>,
    /// What its constraints add.
    pub added: Vec<Matrix>,
    /// Its acceleration under the rates.
    pub motions: Vec<Six>,
    /// By degree of freedom, as the next four are. Vectors of numbers are padded to whole chunks.
    pub freedoms: Vec<Freedom>,
    /// The armature, and what constraints add.
    pub diagonal: Vec<f64>,
    pub forces: Vec<f64>,
    /// `1 / D`.
    pub inverses: Vec<f64>,
    /// After [`Self::factor`], each as it would be if its parent had no acceleration. After [`Self::spread`], whole.
    pub rates: Vec<f64>,
    /// By branch: what the children visited so far hand to their parent.
    handed_up: Vec<Matrix>,
}

impl Linkage {
    /// Takes the shape of a tree.
    pub fn fit(&mut self, branches: usize, segments: &mut dyn Iterator<Item = Segment>) {
        self.segments.clear();
        self.segments.extend(segments);
        let bodies = self.segments.len();
        let dofs = self.segments[1..].iter().map(|segment| segment.end_dof).max().unwrap_or(0);
        self.massive.clear();
        self.massive.extend((1..bodies).filter(|&body| self.segments[body].has_links));
        self.make_room(bodies);
        self.rigid.resize(bodies, Matrix::default());
        self.freedoms.resize(dofs, Freedom::default());
        self.handed_up.resize(branches, Matrix::default());
        for vector in [&mut self.diagonal, &mut self.forces, &mut self.inverses, &mut self.rates] {
            vector.clear();
            vector.resize(dofs.next_multiple_of(8), 0.0);
        }
    }

    /// For this many bodies that constraints can act on. Those beyond the tree's stand for pairs of them.
    pub fn make_room(&mut self, bodies: usize) {
        self.bodies.resize(bodies, Body::default());
        self.added.resize(bodies, Matrix::default());
        self.motions.resize(bodies, Chunk::ZERO);
    }

    /// The matrix that a body's constraints add to, and its rows so far. The caller writes them back.
    #[inline(always)]
    pub fn open<L: Lanes<Scalar = f64>>(&mut self, body: usize, zero: L) -> (&mut Matrix, [L; 6]) {
        let (matrix, mut rows) = (&mut self.added[body], [zero; 6]);
        if std::mem::replace(&mut self.bodies[body].is_pressed, true) {
            for_rows!(row => rows[row] = matrix[row].lanes(zero));
        }
        (matrix, rows)
    }

    /// Multiplies the forces and the biases by `share`.
    #[inline(always)]
    pub fn scale_loads<L: Lanes<Scalar = f64>>(&mut self, share: f64, zero: L) {
        self.share *= share;
        for forces in self.forces.as_chunks_mut::<8>().0 {
            *forces = Chunk::of(zero.load(forces) * zero.splat(share)).0;
        }
        for (_, added) in self.bodies.iter().zip(&mut self.added).filter(|(body, _)| body.is_pressed) {
            for_rows!(row => added[row].0[BIAS] *= share);
        }
    }

    /// The pass from the leaves to the root. Returns the right-hand side times the solution, unless a pivot is too
    /// small.
    pub fn factor<L: Lanes<Scalar = f64>>(&mut self, zero: L) -> Option<f64> {
        vectorized!(zero, {
            let (count, dofs) = (self.segments.len(), self.freedoms.len());
            let (bodies, rigid, added) = (&self.bodies[..count], &self.rigid[..count], &self.added[..count]);
            let (diagonal, forces) = (&self.diagonal[..dofs], &self.forces[..dofs]);
            let (inverses, rates) = (&mut self.inverses[..dofs], &mut self.rates[..dofs]);
            let (segments, freedoms) = (&self.segments[..count], &mut self.freedoms[..dofs]);
            let (handed_up, mut product) = (&mut self.handed_up[..], 0.0);
            let shares = Chunk([1.0, 1.0, 1.0, 1.0, 1.0, 1.0, self.share, 1.0]);
            for index in (1..count).rev() {
                // The sum stays in memory, as AVX2 has too few registers for it.
                let (segment, body) = (&segments[index], &bodies[index]);
                let sum = &mut handed_up[segment.branch];
                if segment.is_leaf {
                    for_rows!(row => sum[row] = Chunk::of(rigid[index][row].lanes(zero) * shares.lanes(zero)));
                } else if segment.has_links {
                    let own = &rigid[index];
                    for_rows!(row => sum[row] = Chunk::of(own[row].lanes(zero) * shares.lanes(zero) + sum[row].lanes(zero)));
                }
                if body.is_pressed {
                    for_rows!(row => sum[row] = Chunk::of(sum[row].lanes(zero) + added[index][row].lanes(zero)));
                }
                let mut dof = segment.end_dof;
                loop {
                    dof -= 1;
                    let Freedom { axis, gain } = &mut freedoms[dof];
                    let mut halves = [zero; 2];
                    for_rows!(@ row, halves[row] = sum[row].lanes(zero) * zero.splat(axis.0[row]), 0 1);
                    for_rows!(@ row, halves[row % 2] += sum[row].lanes(zero) * zero.splat(axis.0[row]), 2 3 4 5);
                    let column = halves[0] + halves[1];
                    let pivot = dot(column, axis.lanes(zero)) + diagonal[dof];
                    if pivot <= body.least_pivot {
                        return None;
                    }
                    let (inverse, excess) = (1.0 / pivot, forces[dof] - column.as_slice()[BIAS]);
                    (inverses[dof], rates[dof]) = (inverse, excess * inverse);
                    product += excess * rates[dof];
                    let relief = (in_bias(forces[dof], zero) - column) * zero.splat(inverse);
                    *gain = Chunk::of(-relief);
                    let is_last = dof == segment.first_dof;
                    if !(is_last && segment.parent == WORLD) {
                        let entries = column.as_slice();
                        for_rows!(row => sum[row] = Chunk::of(relief * zero.splat(entries[row]) + sum[row].lanes(zero)));
                    }
                    if is_last {
                        break;
                    }
                }
                if segment.parent != WORLD && segment.branch != segment.parent_branch {
                    let [own, parent] = handed_up.get_disjoint_mut([segment.branch, segment.parent_branch]).ok()?;
                    for_rows!(row => parent[row] = Chunk::of(parent[row].lanes(zero) + own[row].lanes(zero)));
                }
            }
            product.is_finite().then_some(product)
        })
    }

    /// The pass from the root to the leaves, which completes the rates and finds the motions.
    pub fn spread<L: Lanes<Scalar = f64>>(&mut self, zero: L) {
        vectorized!(zero, {
            let (motions, freedoms) = (&mut self.motions[..self.segments.len()], &self.freedoms[..]);
            let rates = &mut self.rates[..freedoms.len()];
            for (index, segment) in (1..motions.len()).zip(&self.segments[1..]) {
                let mut motion = motions[segment.parent].lanes(zero);
                // A loop that tests at its end, since most joints have one degree of freedom and none has fewer.
                let mut dof = segment.first_dof;
                loop {
                    rates[dof] -= dot(freedoms[dof].gain.lanes(zero), motion);
                    motion += freedoms[dof].axis.lanes(zero) * zero.splat(rates[dof]);
                    dof += 1;
                    if dof == segment.end_dof {
                        break;
                    }
                }
                motions[index] = Chunk::of(motion);
            }
        });
    }

    /// With `L D Lᵀ` as last factored, takes from forces the biases that constraints have added, and multiplies by
    /// `L⁻¹`.
    pub fn reduce<L: Lanes<Scalar = f64>>(&mut self, values: &mut [f64], zero: L) {
        vectorized!(zero, {
            let (freedoms, handed_up) = (&self.freedoms[..], &mut self.handed_up[..]);
            let values = &mut values[..freedoms.len()];
            for (index, segment) in (1..self.segments.len()).zip(&self.segments[1..]).rev() {
                let mut bias = if segment.is_leaf { zero } else { handed_up[segment.branch][0].lanes(zero) };
                if self.bodies[index].is_pressed {
                    let mut column = Chunk::ZERO;
                    for_rows!(row => column.0[row] = self.added[index][row].0[BIAS]);
                    bias += column.lanes(zero);
                }
                for dof in (segment.first_dof..segment.end_dof).rev() {
                    values[dof] -= dot(bias, freedoms[dof].axis.lanes(zero));
                    bias += freedoms[dof].gain.lanes(zero) * zero.splat(values[dof]);
                }
                if segment.parent != WORLD {
                    let parent = &mut handed_up[segment.parent_branch][0];
                    if segment.branch != segment.parent_branch {
                        bias += parent.lanes(zero);
                    }
                    *parent = Chunk::of(bias);
                }
            }
        });
    }

    /// Adds to `forces` what a wrench on `bodies[1]`, and its opposite on `bodies[0]`, do to the degrees of freedom.
    #[inline]
    pub fn add_joint_forces(&self, mut bodies: [usize; 2], wrench: &Six, forces: &mut [f64]) {
        while bodies[0] != bodies[1] {
            let (side, sign) = if bodies[1] > bodies[0] { (1, 1.0) } else { (0, -1.0) };
            let segment = &self.segments[bodies[side]];
            let dofs = segment.first_dof..segment.end_dof;
            for (force, freedom) in forces[dofs.clone()].iter_mut().zip(&self.freedoms[dofs]) {
                let ([a, b, c, d, e, f, ..], w) = (freedom.axis.0, &wrench.0);
                *force += sign * ((a * w[0] + c * w[2] + e * w[4]) + (b * w[1] + d * w[3] + f * w[5]));
            }
            bodies[side] = segment.parent;
        }
    }
}
