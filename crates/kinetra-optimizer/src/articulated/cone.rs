//! An elliptic cone, with a row in each lane. Its law is [`Law::Ellipse`](crate::Law::Ellipse).

use kinetra_math::{Chunk, Lanes, Real};

use super::linkage::{Linkage, Matrix, Six, dot, for_rows, in_bias, unit};
use super::recall::Key;

/// A slip below this share of the normal's excess gives no direction to slide in.
const LEAST_SLIP: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Zone {
    Sticking = 1,
    Apart,
    Sliding,
}

impl Zone {
    #[inline(always)]
    pub fn of_code(code: u8) -> Option<Self> {
        [None, Some(Self::Sticking), Some(Self::Apart), Some(Self::Sliding)][usize::from(code & 3)]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub body: usize,
    /// By row.
    pub wrenches: [Six; 6],
    pub first_row: usize,
    pub rows: usize,
    pub key: Key,
    /// That of its line, and the one for the first line to have.
    pub zone: Zone,
    pub recalled: Option<Zone>,
    stiffness: f64,
    ratio: f64,
    /// Of each row's friction coefficient. The normal's is zero.
    squares: Six,
    excess: Six,
    pub force: Six,
    /// The curvature that the linkage has for it.
    held: Matrix,
    /// Along the direction: the change of the excess, and `held` times that.
    change: Six,
    relief: Six,
    /// The square of the slip is `slip[0] + 2 length slip[1] + length² slip[2]`.
    slip: [f64; 3],
    /// The slope and the curvature of its cost on its line.
    line: [f64; 2],
}

/// Runs `$body` with a cone's number of rows, which is a constant if it is the usual three.
macro_rules! with_rows {
    ($cone:expr, |$rows:ident| $body:expr) => {
        match $cone.rows {
            3 => {
                let $rows = 3;
                $body
            }
            $rows => $body,
        }
    };
}
pub(super) use with_rows;

impl Cone {
    pub const IDLE: Self = {
        let zero = Chunk::ZERO;
        Self {
            body: 0,
            wrenches: [zero; 6],
            first_row: 0,
            rows: 0,
            key: Key::NONE,
            zone: Zone::Apart,
            recalled: None,
            stiffness: 0.0,
            ratio: 0.0,
            squares: zero,
            excess: zero,
            force: zero,
            held: [zero; 6],
            change: zero,
            relief: zero,
            slip: [0.0; 3],
            line: [0.0; 2],
        }
    };

    /// Becomes a new cone, apart and without force, whose wrenches are yet to be written.
    #[inline(always)]
    pub fn start(
        &mut self,
        (body, key, first_row): (usize, Key, usize),
        offsets: &[f64],
        &[a, b, c, d, e]: &[f64; 5],
        [stiffness, ratio]: [f64; 2],
    ) {
        let (zero, rows) = (Chunk::ZERO, offsets.len());
        (self.body, self.key, self.first_row, self.rows) = (body, key, first_row, rows);
        (self.zone, self.recalled, self.stiffness, self.ratio) = (Zone::Apart, None, stiffness, ratio);
        (self.excess, self.force, self.change, self.relief) = (zero, zero, zero, zero);
        self.squares = Chunk([0.0, a * a, b * b, 0.0, 0.0, 0.0, 0.0, 0.0]);
        self.excess.0[..3].copy_from_slice(&offsets[..3]);
        self.held[..3].fill(zero);
        for (row, friction) in (3..rows).zip([c, d, e]) {
            (self.excess.0[row], self.squares.0[row], self.held[row]) = (offsets[row], friction * friction, zero);
        }
    }

    #[inline(always)]
    fn zone_at(&self, normal: f64, slip: f64) -> Zone {
        match () {
            () if normal >= slip => Zone::Apart,
            () if slip <= -self.ratio * normal => Zone::Sticking,
            () => Zone::Sliding,
        }
    }

    /// Takes its body's `motion` as the direction. `rows` is its own, given so that it may be a constant.
    #[inline(always)]
    pub fn aim<L: Lanes<Scalar = f64>>(&mut self, rows: usize, motion: L, zero: L) {
        let mut change = Chunk::ZERO;
        for (change, wrench) in change.0.iter_mut().zip(&self.wrenches).take(rows) {
            *change = dot(wrench.lanes(zero), motion);
        }
        let (excess, along, squares) = (self.excess.lanes(zero), change.lanes(zero), self.squares.lanes(zero));
        let mut relief = zero;
        if self.zone != Zone::Apart {
            for (row, &entry) in self.held.iter().zip(&change.0).take(rows) {
                relief += row.lanes(zero) * zero.splat(entry);
            }
        }
        (self.change, self.relief) = (change, Chunk::of(relief));
        self.slip = [dot(squares * excess, excess), dot(squares * excess, along), dot(squares * along, along)];
        self.line = [-dot(self.force.lanes(zero), along), dot(relief, along)];
    }

    /// By how much its cost's slope and curvature are above those of its line.
    #[inline(always)]
    pub fn derivatives(&self, length: f64) -> (f64, f64) {
        let ([square, start, rate_square], sinking) = (self.slip, self.change.0[0]);
        let (mixed, normal) = (start + length * rate_square, self.excess.0[0] + length * sinking);
        let square = square + length * (start + mixed);
        let slip = if square > 0.0 { square.sqrt() } else { 0.0 };
        let (slope, curvature) = match self.zone_at(normal, slip) {
            zone @ (Zone::Apart | Zone::Sticking) if zone == self.zone => return (0.0, 0.0),
            Zone::Apart => (0.0, 0.0),
            Zone::Sticking => {
                let (across, pressing) = (self.stiffness / self.ratio, self.stiffness * sinking);
                (pressing * normal + across * mixed, pressing * sinking + across * rate_square)
            }
            Zone::Sliding => {
                let (stiffness, depth, slip_rate) = (self.stiffness / (1.0 + self.ratio), slip - normal, mixed / slip);
                let (rate, bending) = (slip_rate - sinking, (rate_square - slip_rate * slip_rate) / slip);
                (stiffness * depth * rate, stiffness * (rate * rate + depth * bending))
            }
        };
        (slope - (self.line[0] + length * self.line[1]), curvature - self.line[1])
    }

    /// Goes `length` along the direction. If it leaves its line, writes the change of its curvature and returns the
    /// surprise. `is_astray` is set if it takes its recalled zone in place of the true one.
    #[inline(always)]
    pub fn advance<L: Lanes<Scalar = f64>>(
        &mut self,
        (rows, length): (usize, f64),
        (lack, is_astray): (&mut Matrix, &mut bool),
        zero: L,
    ) -> Option<Six> {
        let (excess, squares) =
            (self.excess.lanes(zero) + self.change.lanes(zero) * zero.splat(length), self.squares.lanes(zero));
        self.excess = Chunk::of(excess);
        let (normal, slip) = (self.excess.0[0], dot(squares * excess, excess).sqrt());
        let (own, expected) =
            (self.zone_at(normal, slip), self.force.lanes(zero) - self.relief.lanes(zero) * zero.splat(length));
        // Sliding needs a direction.
        let zone = self
            .recalled
            .take()
            .filter(|&zone| zone != Zone::Sliding || slip > normal.abs() * LEAST_SLIP)
            .unwrap_or(own);
        *is_astray |= zone != own;
        // The curvature is `diagonal + firmness gradient gradientᵀ − bending tangent tangentᵀ`.
        let (mut force, mut diagonal, mut tangent, mut gradient) = (zero, zero, zero, zero);
        let (mut firmness, mut bending) = (0.0, 0.0);
        if zone == Zone::Sticking {
            diagonal = squares * zero.splat(self.stiffness / self.ratio) + unit(0, zero) * zero.splat(self.stiffness);
            force = -(diagonal * excess);
        } else if zone == Zone::Sliding {
            firmness = self.stiffness / (1.0 + self.ratio);
            let (pressure, per_slip) = (firmness * (slip - normal), 1.0 / slip);
            (tangent, bending) = (squares * excess * zero.splat(per_slip), pressure.larger(0.0) * per_slip);
            gradient = tangent - unit(0, zero);
            (force, diagonal) = (gradient * zero.splat(-pressure), squares * zero.splat(bending));
        }
        self.force = Chunk::of(force);
        if std::mem::replace(&mut self.zone, zone) == zone && zone != Zone::Sliding {
            return None;
        }
        let (firm, bent) = (Chunk::of(gradient * zero.splat(firmness)), Chunk::of(tangent * zero.splat(bending)));
        for (row, (lack, held)) in lack.iter_mut().zip(&mut self.held).enumerate().take(rows) {
            let own =
                diagonal * unit(row, zero) + gradient * zero.splat(firm.0[row]) - tangent * zero.splat(bent.0[row]);
            (*lack, *held) = (Chunk::of(own - held.lanes(zero)), Chunk::of(own));
        }
        Some(Chunk::of(force - expected))
    }

    /// Gives the linkage what [`Self::advance`] found.
    #[inline(always)]
    pub fn tell<L: Lanes<Scalar = f64>>(
        &self,
        rows: usize,
        (lack, surprise): (&Matrix, &Six),
        linkage: &mut Linkage,
        zero: L,
    ) {
        let (wrenches, mut weighted) = (&self.wrenches[..rows], [zero; 6]);
        for ((sum, lack), &surprise) in weighted.iter_mut().zip(lack).zip(&surprise.0).take(rows) {
            *sum = in_bias(-surprise, zero);
            for (wrench, &entry) in wrenches.iter().zip(&lack.0) {
                *sum += wrench.lanes(zero) * zero.splat(entry);
            }
        }
        let (matrix, mut sums) = linkage.open(self.body, zero);
        for (wrench, &weighted) in wrenches.iter().zip(&weighted) {
            for_rows!(row => sums[row] += weighted * zero.splat(wrench.0[row]));
        }
        for_rows!(row => matrix[row] = Chunk::of(sums[row]));
    }
}
