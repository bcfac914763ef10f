//! Constraints that act on several bodies or joints at once, such as a tendon's or a contact between two links.
//!
//! They do not fit the articulated-body algorithm. Their curvature is split into springs, which correct its answer by
//! Woodbury's identity: with `H = L D Lᵀ` and `Y = J L⁻ᵀ`, their forces solve `(R + Y D⁻¹ Yᵀ) z = Y D⁻¹ L⁻¹ r`. Each
//! spring has a lane. However many contacts two bodies have, they make at most six springs.

use kinetra_math::{Chunk, Lanes, Real};

use super::linkage::{BIAS, Body, Linkage, Matrix, Six, WORLD, dot, for_rows};
use crate::rows::vectorized;

/// With more springs than this, a [`Problem`](crate::Problem) is quicker.
pub(super) const MOST_SPRINGS: usize = 24;
/// A spring's compliance must be at least this share of its inverse inertia, or its force loses too many digits.
const LEAST_COMPLIANCE: f64 = 1e-9;
/// A part of a pair's curvature below this share of its stiffness is rounding error.
const LEAST_SHARE: f64 = 1e-13;

/// Two bodies in contact. To its constraints it is one more of the linkage's bodies, whose motion is the second's less
/// the first's.
#[derive(Clone, Copy, Debug)]
struct Pair {
    bodies: [usize; 2],
    /// The most springs that it can make.
    rank: usize,
}

#[derive(Clone, Copy, Debug)]
enum Spring {
    Row(usize),
    /// A wrench on the second body, and its opposite on the first.
    Between([usize; 2], Six),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Bridges {
    /// The length of a row, in whole chunks.
    width: usize,
    /// Each row's forces on the degrees of freedom.
    rows: Vec<f64>,
    pairs: Vec<Pair>,
    /// The most springs that they can make.
    rank: usize,
    /// Each with its compliance.
    springs: Vec<(Spring, f64)>,
    /// `Y`, by degree of freedom.
    reduced: Vec<[[f64; 8]; MOST_SPRINGS / 8]>,
    /// Where that may not be zero.
    support: Vec<usize>,
    /// By body, for eight springs: the wrenches that have reached it, if any have; and whether any spring's have.
    carried: Vec<(Matrix, bool, bool)>,
    /// The springs' matrix, as far as its diagonal.
    triangle: Vec<[f64; MOST_SPRINGS]>,
}

impl Bridges {
    #[inline(always)]
    pub fn clear(&mut self, dofs: usize) {
        (self.width, self.rank) = (dofs.next_multiple_of(8), 0);
        self.rows.clear();
        self.pairs.clear();
    }

    /// The most springs that they can make.
    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// Adds a row of zeros. Returns its index, and itself to fill.
    pub fn add_row(&mut self) -> (usize, &mut [f64]) {
        let first = self.rows.len();
        self.rank += 1;
        self.rows.resize(first + self.width, 0.0);
        (first / self.width, &mut self.rows[first..])
    }

    /// Counts `rows` between two bodies. Returns the index of their pair among the linkage's bodies.
    pub fn add_between(&mut self, bodies: [usize; 2], rows: usize, linkage: &mut Linkage) -> usize {
        let found = self.pairs.iter().position(|pair| pair.bodies == bodies);
        let (index, first) = (found.unwrap_or(self.pairs.len()), linkage.segments.len());
        if found.is_none() {
            self.pairs.push(Pair { bodies, rank: 0 });
            linkage.make_room(first + index + 1);
            linkage.bodies[first + index] = Body::default();
        }
        let more = rows.min(6 - self.pairs[index].rank);
        self.pairs[index].rank += more;
        self.rank += more;
        first + index
    }

    #[inline(always)]
    pub fn project<L: Lanes<Scalar = f64>>(&self, index: usize, rates: &[f64], zero: L) -> f64 {
        let mut sums = zero;
        for (own, rates) in self.rows[index * self.width..].as_chunks::<8>().0.iter().zip(rates.as_chunks::<8>().0) {
            sums += zero.load(own) * zero.load(rates);
        }
        Chunk::of(sums).sum()
    }

    #[inline(always)]
    pub fn apply<L: Lanes<Scalar = f64>>(&self, index: usize, force: f64, forces: &mut [f64], zero: L) {
        for (sum, own) in
            forces.as_chunks_mut::<8>().0.iter_mut().zip(self.rows[index * self.width..].as_chunks::<8>().0)
        {
            *sum = Chunk::of(zero.load(sum) + zero.load(own) * zero.splat(force)).0;
        }
    }

    /// Gives the pairs their motions.
    #[inline(always)]
    pub fn move_pairs<L: Lanes<Scalar = f64>>(&self, Linkage { segments, motions, .. }: &mut Linkage, zero: L) {
        for (index, Pair { bodies: [first, second], .. }) in (segments.len()..).zip(&self.pairs) {
            motions[index] = Chunk::of(motions[*second].lanes(zero) - motions[*first].lanes(zero));
        }
    }

    /// Turns the biases that constraints have added to the pairs into forces on the degrees of freedom.
    pub fn pass_on_biases(&self, linkage: &mut Linkage) {
        let mut forces = std::mem::take(&mut linkage.forces);
        for (index, pair) in (linkage.segments.len()..).zip(&self.pairs) {
            if linkage.bodies[index].is_pressed {
                let mut wrench = Chunk::ZERO;
                for_rows!(row => wrench.0[row] = -std::mem::take(&mut linkage.added[index][row].0[BIAS]));
                if wrench != Chunk::ZERO {
                    linkage.add_joint_forces(pair.bodies, &wrench, &mut forces);
                }
            }
        }
        linkage.forces = forces;
    }

    /// Lists the springs: these rows with their stiffnesses, and the parts of each pair's curvature, by `L D Lᵀ` from
    /// the largest pivot down.
    pub fn list_springs(&mut self, rows: &mut dyn Iterator<Item = (usize, f64)>, linkage: &Linkage) {
        self.springs.clear();
        if !self.rows.is_empty() {
            self.springs.extend(rows.map(|(row, stiffness)| (Spring::Row(row), 1.0 / stiffness)));
        }
        for (index, pair) in
            (linkage.segments.len()..).zip(&self.pairs).filter(|(it, _)| linkage.bodies[*it].is_pressed)
        {
            let mut rest = linkage.added[index];
            for _ in 0..pair.rank {
                let (mut pivot, mut best) = (linkage.bodies[index].stiffness * LEAST_SHARE, None);
                for_rows!(row => if rest[row].0[row] > pivot { (pivot, best) = (rest[row].0[row], Some(row)) });
                let Some(own) = best.map(|row| rest[row].0) else { break };
                let (compliance, mut mix) = (1.0 / pivot, Chunk::ZERO);
                for_rows!(column => mix.0[column] = own[column] * compliance);
                for_rows!(row => for_rows!(column => rest[row].0[column] -= mix.0[column] * own[row]));
                self.springs.push((Spring::Between(pair.bodies, mix), compliance));
            }
        }
    }

    /// Comes between a linkage's two passes. Returns what the springs take from the product that the first returned,
    /// unless one is too stiff.
    pub fn correct<L: Lanes<Scalar = f64>>(&mut self, linkage: &mut Linkage, zero: L) -> Option<f64> {
        if self.springs.is_empty() {
            return Some(0.0);
        }
        self.reduced.clear();
        self.reduced.resize(linkage.freedoms.len(), Default::default());
        self.carried.resize(linkage.segments.len(), Default::default());
        self.carried.iter_mut().for_each(|(_, now, ever)| (*now, *ever) = (false, false));
        self.triangle.resize(MOST_SPRINGS, [0.0; MOST_SPRINGS]);
        self.support.clear();
        for chunk in 0..self.springs.len().div_ceil(8) {
            self.load(chunk, linkage);
            vectorized!(zero, self.reduce(chunk, linkage, zero));
        }
        vectorized!(zero, self.solve(linkage, zero))
    }

    /// Puts unit forces of eight springs where they act.
    fn load(&mut self, chunk: usize, linkage: &Linkage) {
        let mut has_rows = false;
        for (lane, (spring, _)) in self.springs[8 * chunk..].iter().take(8).enumerate() {
            match *spring {
                Spring::Row(row) => {
                    let entries = self.reduced.iter_mut().zip(&self.rows[row * self.width..]);
                    entries.for_each(|(reduced, &entry)| reduced[chunk][lane] = entry);
                    has_rows = true;
                }
                Spring::Between(bodies, wrench) => {
                    for (body, sign) in bodies.into_iter().zip([1.0, -1.0]) {
                        let biases = reached(&mut self.carried[body]);
                        for_rows!(row => biases[row].0[lane] += wrench.0[row] * sign);
                    }
                }
            }
        }
        for (segment, carried) in linkage.segments.iter().zip(&mut self.carried).skip(1).filter(|_| has_rows) {
            if self.reduced[segment.first_dof..segment.end_dof].iter().any(|forces| forces[chunk] != [0.0; 8]) {
                reached(carried);
            }
        }
    }

    /// Carries them to the root.
    #[inline(always)]
    fn reduce<L: Lanes<Scalar = f64>>(&mut self, chunk: usize, Linkage { segments, freedoms, .. }: &Linkage, zero: L) {
        for (index, segment) in (1..segments.len()).zip(&segments[1..]).rev() {
            let ((own, now, ever), mut biases) = (&mut self.carried[index], [zero; 6]);
            if !std::mem::take(now) {
                continue;
            }
            if !std::mem::replace(ever, true) {
                (segment.first_dof..segment.end_dof).for_each(|dof| self.support.push(dof));
            }
            for_rows!(row => biases[row] = own[row].lanes(zero));
            for dof in (segment.first_dof..segment.end_dof).rev() {
                let (freedom, reduced) = (&freedoms[dof], &mut self.reduced[dof][chunk]);
                let mut excess = zero.load(reduced);
                for_rows!(row => excess -= biases[row] * zero.splat(freedom.axis.0[row]));
                for_rows!(row => biases[row] += excess * zero.splat(freedom.gain.0[row]));
                *reduced = Chunk::of(excess).0;
            }
            if segment.parent != WORLD {
                let (parent, is_reached, _) = &mut self.carried[segment.parent];
                if std::mem::replace(is_reached, true) {
                    for_rows!(row => biases[row] += parent[row].lanes(zero));
                }
                for_rows!(row => parent[row] = Chunk::of(biases[row]));
            }
        }
    }

    /// Eliminates the springs from the last to the first.
    #[inline(always)]
    fn solve<L: Lanes<Scalar = f64>>(&mut self, Linkage { rates, inverses, .. }: &mut Linkage, zero: L) -> Option<f64> {
        let (count, reduced, support) = (self.springs.len().min(MOST_SPRINGS), &self.reduced[..], &self.support[..]);
        let (triangle, rates, inverses) =
            (&mut self.triangle[..count], &mut rates[..reduced.len()], &inverses[..reduced.len()]);
        let (mut forces, mut taken) = ([0.0; MOST_SPRINGS], 0.0);
        for (chunk, forces) in forces.as_chunks_mut::<8>().0.iter_mut().enumerate().take(count.div_ceil(8)) {
            let mut sum = zero;
            for &dof in support {
                sum += zero.load(&reduced[dof][chunk]) * zero.splat(rates[dof]);
            }
            *forces = Chunk::of(sum).0;
            for (index, row) in triangle.iter_mut().enumerate().skip(8 * chunk) {
                let mut sum = zero;
                for &dof in support {
                    sum += zero.load(&reduced[dof][chunk])
                        * zero.splat(reduced[dof].as_flattened()[index] * inverses[dof]);
                }
                row.as_chunks_mut().0[chunk] = Chunk::of(sum).0;
            }
        }
        for (index, (row, &(_, compliance))) in triangle.iter_mut().zip(&self.springs).enumerate() {
            if compliance < row[index] * LEAST_COMPLIANCE {
                return None;
            }
            row[index] += compliance;
        }
        for index in (0..count).rev() {
            let (earlier, [own, ..]) = triangle.split_at_mut(index) else { break };
            let inverse = 1.0 / own[index].larger(self.springs[index].1);
            taken += forces[index] * forces[index] * inverse;
            for (other, row) in earlier.iter_mut().enumerate() {
                let factor = own[other] * inverse;
                forces[other] -= factor * forces[index];
                for (sum, own) in row.as_chunks_mut::<8>().0.iter_mut().zip(own.as_chunks::<8>().0).take(other / 8 + 1)
                {
                    *sum = Chunk::of(zero.load(sum) - zero.load(own) * zero.splat(factor)).0;
                }
            }
            own[index] = inverse;
        }
        for (index, row) in triangle.iter().enumerate() {
            forces[index] =
                row[..index].iter().zip(&forces).fold(forces[index], |sum, (a, b)| sum - a * b) * row[index];
        }
        for (chunk, forces) in forces.as_chunks::<8>().0.iter().enumerate().take(count.div_ceil(8)) {
            for &dof in support {
                rates[dof] -= dot(zero.load(&reduced[dof][chunk]), zero.load(forces)) * inverses[dof];
            }
        }
        Some(taken)
    }
}

/// A body's wrenches, which begin as zeros.
#[inline(always)]
fn reached((biases, is_reached, _): &mut (Matrix, bool, bool)) -> &mut Matrix {
    if !std::mem::replace(is_reached, true) {
        *biases = Matrix::default();
    }
    biases
}
