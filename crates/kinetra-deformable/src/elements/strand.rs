//! Rope and rods: chains of particles, with an orientation for each segment.
//!
//! The constraints are those of Kugelstadt and Schömer, *Position and Orientation Based Cosserat Rods* (2016). With `d`
//! a segment's z axis and `l` its length at rest, `x₁ − x₀ − l d` holds stretch and shear, and the rotation from one
//! segment to the next holds bending and twist. A strand's constraints are solved at once, as in Deul and others,
//! *Direct Position-Based Solver for Stiff Rods* (2018), so no stiffness is too high for the substep.
//!
//! Tension `T` stiffens a segment against turning by `T l`. Adding `h² T l` to its inertia makes that implicit, and
//! keeps a light rope under a heavy load from shaking.

use kinetra_math::{Lanes, Mat3, Quat, Real, Row, Scalar, Sym3, Vec3};

use super::{Batches, Element, Kind, Pack};
use super::{Constants, Rest};
use crate::particle::{Particle, Slot, softness};

/// A strand that is pulled straight between two pins has no solution without some compliance.
const LEAST_SOFTNESS: f64 = 1e-4;

/// A segment's values: its length over the spacing, its inertia, the periods of stretch and shear; and for the joint
/// after it the periods of bending and twist, and the rotation at rest.
const VALUES: usize = 10;

/// How a segment turns.
#[derive(Clone, Copy, Debug)]
pub struct Spin<R> {
    pub frame: Quat<R>,
    /// Its angular velocity in the world's axes: in rad/s between steps, and per substep during one.
    pub turn: Vec3<R>,
    /// What the last substep's load adds to its inertia.
    pub stiffening: R,
}

impl<R: Real> Spin<R> {
    #[inline(always)]
    pub fn from_columns(c: [R; 8]) -> Self {
        Self { frame: Quat::new(c[0], c[1], c[2], c[3]), turn: Vec3::new(c[4], c[5], c[6]), stiffening: c[7] }
    }

    #[inline(always)]
    pub fn to_columns(self) -> [R; 8] {
        let Self { frame: q, turn, stiffening } = self;
        [q.w, q.x, q.y, q.z, turn.x, turn.y, turn.z, stiffening]
    }
}

/// `frame`, turned by nearly `angle` if that is small, and never by more than half a turn.
#[inline(always)]
pub fn turned<R: Real>(frame: Quat<R>, angle: Vec3<R>) -> Quat<R> {
    let (half, one) = (angle * frame.w.constant(0.5), frame.w.one());
    let q = Quat::new(one, half.x, half.y, half.z) * frame;
    let scale = one / q.dot(q).sqrt();
    Quat::new(q.w * scale, q.x * scale, q.y * scale, q.z * scale)
}

/// Twice the sine of half the angle from one orientation to another, along its axis in the world.
#[inline(always)]
pub fn angle_between<R: Real>(from: Quat<R>, to: Quat<R>) -> Vec3<R> {
    let (change, two) = (to * from.inverse(), from.w.constant(2.0));
    change.vector() * R::select(change.w.less(two.zero()), -two, two)
}

fn length(rest: &Rest, segment: usize) -> f64 {
    rest.edge(rest.segments[segment][0], rest.segments[segment][1]).length()
}

/// The same about every axis. The part that a real rod lacks vanishes as its segments shrink.
pub fn inertia(rest: &Rest, segment: usize) -> f64 {
    let [a, b] = rest.segments[segment].map(|end| rest.masses[end as usize] / rest.unit_mass);
    let (length, radius) = (length(rest, segment) / rest.spacing, rest.radius / rest.spacing);
    ((a + b) / 2.0 * (length * length / 12.0 + radius * radius / 2.0)).max(1e-4)
}

/// Of a `length` of rod (m) with a stiffness against bending or twist (N·m²).
fn turning_period(rest: &Rest, length: f64, stiffness: f64) -> f64 {
    rest.period(rest.spacing * rest.spacing * length / stiffness)
}

/// Half a segment lies between a clamp and the segment's middle.
pub fn clamp_period(rest: &Rest, segment: usize) -> f64 {
    turning_period(rest, length(rest, segment) / 2.0, rest.stiffness.bending)
}

pub fn at_rest(rest: &Rest, particles: &[u32], first_segment: usize) -> Element {
    let (last, material, mut values) = (first_segment + particles.len() - 2, rest.stiffness, Vec::new());
    for segment in first_segment..=last {
        let (own, next) = (length(rest, segment), last.min(segment + 1));
        values.extend([own / rest.spacing, inertia(rest, segment)]);
        values.extend([material.stretch_compliance, material.shear_compliance].map(|it| rest.period(it * own)));
        values.extend(
            [material.bending, material.twist].map(|it| turning_period(rest, (own + length(rest, next)) / 2.0, it)),
        );
        values.extend((rest.frames[segment].inverse() * rest.frames[next]).to_array());
    }
    Element { kind: Kind::Strand, indices: [particles, &[first_segment as u32]].concat(), values }
}

#[derive(Clone, Copy)]
struct Segment<R> {
    spin: Spin<R>,
    axis: Vec3<R>,
    length: R,
    /// The inverse of its stiffened inertia.
    weight: R,
}

/// Three rows of a symmetric system in which each such block is coupled to the next two.
#[derive(Clone, Copy)]
struct Rows<R> {
    diagonal: Sym3<R>,
    next: Mat3<R>,
    /// A multiple of the identity.
    after_next: R,
    /// The right-hand side, and in the end the solution.
    value: Vec3<R>,
}

pub struct Work<R> {
    particles: Vec<Particle<R>>,
    segments: Vec<Segment<R>>,
    rows: Vec<Rows<R>>,
}

impl<R> Default for Work<R> {
    fn default() -> Self {
        Self { particles: Vec::new(), segments: Vec::new(), rows: Vec::new() }
    }
}

/// Solves the strands, and predicts their orientations for the next substep.
#[inline(always)]
pub fn solve<S: Scalar, L: Lanes<Scalar = S>>(
    group: &Batches<S>,
    constants: &Constants<S>,
    rate: L,
    slots: &mut [Slot<S>],
    spins: &mut [Row<S>],
    work: &mut Work<L>,
) {
    group.for_lanes(
        rate.zero(),
        #[inline(always)]
        |pack| {
            work.gather(&pack, slots, spins);
            work.assemble(&pack, constants, rate);
            eliminate(&mut work.rows);
            work.scatter(&pack, constants, slots, spins);
        },
    );
}

/// `across` in every direction but the unit `axis`, and `along` in that.
#[inline(always)]
fn about_axis<R: Real>(axis: Vec3<R>, across: R, along: R) -> Sym3<R> {
    Sym3::from_diagonal(Vec3::repeat(across)) + Sym3::outer(axis, axis * (along - across))
}

impl<S: Scalar, L: Lanes<Scalar = S>> Work<L> {
    #[inline(always)]
    fn gather(&mut self, pack: &Pack<'_, L>, slots: &[Slot<S>], spins: &[Row<S>]) {
        let (zero, count) = (pack.zero, pack.index_count() - 2);
        let firsts = pack.index(count + 1);
        self.particles.clear();
        for k in 0..=count {
            self.particles.push(Particle::gather(zero, slots, pack.index(k)));
        }
        self.segments.clear();
        for k in 0..count {
            let spin = Spin::from_columns(zero.gather(
                #[inline(always)]
                |lane| spins[firsts[lane] as usize + k],
            ));
            let weight = zero.one() / (pack.value(k * VALUES + 1) + spin.stiffening);
            self.segments.push(Segment {
                spin,
                axis: spin.frame.to_matrix().z,
                length: pack.value(k * VALUES),
                weight,
            });
        }
    }

    /// For each segment the rows of stretch, and if it bends those of the joint after it; then two empty blocks.
    #[inline(always)]
    fn assemble(&mut self, pack: &Pack<'_, L>, constants: &Constants<S>, rate: L) {
        let (zero, inverse_spacing) = (pack.zero, rate.splat(S::ONE / constants.spacing));
        let (nothing, least) = (Vec3::repeat(zero), zero.constant(LEAST_SOFTNESS));
        self.rows.clear();
        for k in 0..self.segments.len() {
            let (Segment { spin, axis, length, weight }, first) = (self.segments[k], k * VALUES);
            let (from, to) = (&self.particles[k], &self.particles[k + 1]);
            let shared = from.weight + to.weight + least;
            let along = shared + softness(pack.value(first + 2), rate);
            let across = shared + softness(pack.value(first + 3), rate) + weight * length * length;
            let (diagonal, value) = (about_axis(axis, across, along), axis * length - from.to(to) * inverse_spacing);
            if !constants.bends {
                let next = Sym3::from_diagonal(Vec3::repeat(-to.weight)).to_matrix();
                self.rows.push(Rows { diagonal, next, after_next: zero, value });
                continue;
            }
            self.rows.push(Rows {
                diagonal,
                next: Mat3::skew(axis * -(weight * length)),
                after_next: -to.weight,
                value,
            });
            if let Some(other) = self.segments.get(k + 1) {
                let shared = (weight + other.weight) * zero.splat(S::ONE + S::EPSILON * S::from_int(64));
                let (bend, twist) = (softness(pack.value(first + 4), rate), softness(pack.value(first + 5), rate));
                let (w, x) = (pack.value(first + 6), pack.value(first + 7));
                let relaxed = spin.frame * Quat::new(w, x, pack.value(first + 8), pack.value(first + 9));
                self.rows.push(Rows {
                    diagonal: about_axis((axis + other.axis) * zero.constant(0.5), shared + bend, shared + twist),
                    next: Mat3::skew(other.axis * -(other.weight * other.length)),
                    after_next: -other.weight,
                    value: angle_between(other.spin.frame, relaxed),
                });
            }
        }
        let empty = Rows {
            diagonal: Sym3::from_diagonal(nothing),
            next: Mat3::skew(nothing),
            after_next: zero,
            value: nothing,
        };
        self.rows.push(empty);
        self.rows.push(empty);
    }

    #[inline(always)]
    fn scatter(&mut self, pack: &Pack<'_, L>, constants: &Constants<S>, slots: &mut [Slot<S>], spins: &mut [Row<S>]) {
        let (count, spacing) = (self.segments.len(), pack.zero.splat(constants.spacing));
        let (firsts, nothing) = (pack.index(count + 1), Vec3::repeat(pack.zero));
        let (mut last_force, mut last_moment) = (nothing, nothing);
        for k in 0..count {
            let (force, moment) = match constants.bends {
                true => (self.rows[2 * k].value, self.rows[2 * k + 1].value),
                false => (self.rows[k].value, nothing),
            };
            let Segment { spin, axis, length, weight } = self.segments[k];
            let correction = (force.cross(axis * length) + last_moment - moment) * weight;
            let turn = spin.turn + correction;
            let stiffening = (force.abs().dot(Vec3::repeat(length))) + moment.abs().max_component();
            L::scatter(
                Spin { frame: turned(turned(spin.frame, correction), turn), turn, stiffening }.to_columns(),
                #[inline(always)]
                |lane, row| spins[firsts[lane] as usize + k] = row,
            );
            self.particles[k].push += (last_force - force) * spacing;
            (last_force, last_moment) = (force, moment);
        }
        self.particles[count].push += last_force * spacing;
        for k in 0..=count {
            self.particles[k].scatter(slots, pack.index(k));
        }
    }
}

/// Solves by block Gaussian elimination. The last two blocks are no part of the system, and are left zero.
#[inline(always)]
fn eliminate<R: Real>(rows: &mut [Rows<R>]) {
    let count = rows.len() - 2;
    for k in 0..count {
        let Rows { diagonal, next, after_next, value } = rows[k];
        let inverse = diagonal.inverse();
        let (to_next, to_after_next, value) = (inverse.to_matrix() * next, inverse * after_next, inverse * value);
        rows[k + 1].diagonal -= Sym3::from_upper(next.transpose() * to_next);
        rows[k + 1].next -= to_next.transpose() * after_next;
        rows[k + 1].value -= next.transpose_mul(value);
        rows[k + 2].diagonal -= to_after_next * after_next;
        rows[k + 2].value -= value * after_next;
        rows[k] = Rows { diagonal: to_after_next, next: to_next, after_next, value };
    }
    let nothing = Vec3::repeat(rows[0].after_next.zero());
    (rows[count].value, rows[count + 1].value) = (nothing, nothing);
    for k in (0..count).rev() {
        let later = rows[k].next * rows[k + 1].value + rows[k].diagonal * rows[k + 2].value;
        rows[k].value -= later;
    }
}
