//! Soft constraints, after Catto, *Soft Constraints* (GDC 2011) and *Solver2D* (2024).
//!
//! A row acts as an implicit spring and damper of angular frequency ω and damping ratio ζ on its own effective mass
//! `m`, so under a steady force `F` it gives by `F / (m ω²)`, whatever the substep.

use kinetra_math::{Real, Scalar};

/// ω times the substep. Where a sweep makes little headway, as under a heavy load, a warm-started row is a spring
/// whose damping goes as `2 − (ω h)²`. Above √2 it feeds on itself.
const CONTACT_STIFFNESS: f64 = 0.9;
const GROUND_STIFFNESS: f64 = 1.35;
const JOINT_STIFFNESS: f64 = 1.2;
const CONTACT_DAMPING_RATIO: f64 = 10.0;
const JOINT_DAMPING_RATIO: f64 = 3.0;
/// An articulation's own rows see its exact inertia, so a sweep does make headway and they can be far stiffer.
const FIRM_STIFFNESS: f64 = 8.0;
const FIRM_DAMPING_RATIO: f64 = 46.0;
/// A motor's spring has the same bound on `ω h`. This length turns its `ω²` into the load that keeps it there (m).
pub(super) const MOTOR_LOAD_LENGTH: f64 = 0.0016;

#[derive(Clone, Copy, Debug)]
pub(super) struct Softness<R> {
    /// Speed asked for, per unit of error (1/s).
    pub bias_rate: R,
    /// The share of the accumulated impulse that a sweep gives up; the rest is the share of the rigid correction
    /// that it applies.
    pub leak: R,
}

impl<S: Scalar> Softness<S> {
    /// `stiffness` is ω h.
    fn new(stiffness: S, damping_ratio: f64, substep: S) -> Self {
        let damping = S::from_f64(damping_ratio) * S::TWO + stiffness;
        Self { bias_rate: stiffness / damping / substep, leak: S::ONE / (S::ONE + stiffness * damping) }
    }

    #[inline(always)]
    pub fn broadcast<L: Real<Scalar = S>>(self, like: L) -> Softness<L> {
        Softness { bias_rate: like.splat(self.bias_rate), leak: like.splat(self.leak) }
    }
}

/// The constants of one group's substeps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Substep<S> {
    /// Its length (s).
    pub length: S,
    /// One over its length.
    pub rate: S,
    pub contact: Softness<S>,
    /// Stiffer, for contacts with a body that does not move.
    pub ground_contact: Softness<S>,
    pub joint: Softness<S>,
    /// For the limits and couplings of articulations.
    pub firm: Softness<S>,
    /// The inverse of [`sag`]: a contact's `ω²`.
    pub load_per_sag: S,
    /// The highest speed at which an overlap is undone (m/s).
    pub max_push_speed: S,
    /// Whether a patch sweeps its points forth and back. One way alone tips a hard-pressed body a little.
    pub thorough: bool,
}

impl<S: Scalar> Substep<S> {
    /// Stiffness follows `steady_dt` rather than `dt`, so that a varying step does not shake what rests.
    pub fn new(dt: S, steady_dt: S, substeps: u32, max_push_speed: S, thorough: bool) -> Self {
        let count = S::from_int(substeps as i32);
        let (length, share) = (dt / count, dt / steady_dt);
        let contact = S::from_f64(CONTACT_STIFFNESS) * share;
        Self {
            length,
            rate: count / dt,
            contact: Softness::new(contact, CONTACT_DAMPING_RATIO, length),
            ground_contact: Softness::new(S::from_f64(GROUND_STIFFNESS) * share, CONTACT_DAMPING_RATIO, length),
            joint: Softness::new(S::from_f64(JOINT_STIFFNESS) * share, JOINT_DAMPING_RATIO, length),
            firm: Softness::new(S::from_f64(FIRM_STIFFNESS), FIRM_DAMPING_RATIO, length),
            load_per_sag: ((contact / length) * (contact / length)).smaller(S::MAX),
            max_push_speed,
            thorough,
        }
    }
}

/// How far a contact gives (m) under a `load`, its force over its effective mass (m/s²), at a given substep.
pub(super) fn sag<S: Scalar>(load: S, substep: S) -> S {
    load * substep * substep * S::from_f64(1.0 / (CONTACT_STIFFNESS * CONTACT_STIFFNESS))
}

/// The two sweeps of a substep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// Before positions move: soft, and pushing errors out.
    Push,
    /// After they have moved: rigid, and taking the pushing speed away again, so that it adds no energy.
    Relax,
}

/// The accumulated impulse that a row wants, before clamping, to keep `gap` from going negative.
///
/// An open gap may close within the substep and no further, which makes the row speculative.
#[inline(always)]
pub(super) fn one_sided<R: Real>(
    pass: Pass,
    substep: &Substep<R::Scalar>,
    softness: Softness<R>,
    gap: R,
    speed: R,
    mass: R,
    impulse: R,
) -> R {
    let zero = gap.zero();
    let allowance = gap * zero.splat(substep.rate);
    if pass == Pass::Relax {
        return impulse - mass * (speed + allowance.larger(zero));
    }
    let open = zero.less(gap);
    let push = (gap * softness.bias_rate).larger(zero.splat(-substep.max_push_speed));
    let rigid = impulse - mass * (speed + R::select(open, allowance, push));
    R::select(open, rigid, rigid - rigid * softness.leak)
}

/// The accumulated impulse that keeps a coordinate between two bounds, which are `gaps` below and above it.
#[inline(always)]
pub(super) fn two_sided<R: Real>(
    pass: Pass,
    substep: &Substep<R::Scalar>,
    softness: Softness<R>,
    gaps: [R; 2],
    speed: R,
    mass: R,
    impulse: R,
) -> R {
    // An absent bound is at the end of the number range.
    let (zero, far) = (speed.zero(), speed.constant(1e3));
    one_sided(pass, substep, softness, gaps[0].smaller(far), speed, mass, impulse).larger(zero)
        - one_sided(pass, substep, softness, gaps[1].smaller(far), -speed, mass, -impulse).larger(zero)
}

/// The accumulated impulse that takes `error` to zero.
#[inline(always)]
pub(super) fn equality<R: Real>(pass: Pass, softness: Softness<R>, error: R, speed: R, mass: R, impulse: R) -> R {
    if pass == Pass::Relax {
        return impulse - mass * speed;
    }
    let rigid = impulse - mass * (speed + error * softness.bias_rate);
    rigid - rigid * softness.leak
}
