//! The values that a world in fixed point can simulate. Floating point need only be finite.
//!
//! They lie well inside the number's own range, since a step squares speeds, inverts masses and multiplies them by
//! accelerations. An intermediate value that saturates may look finite once it is scaled down, but leaves a speed
//! beyond the bound here.

use kinetra_math::{MassProperties, Motion, Pose, Quat, Scalar, Vec3};

use crate::error::{Checked, finite_vector, require};

/// Along each axis (m, or rad for a joint).
const MOST_COORDINATE: f64 = 1e8;
/// Along and about each axis (m/s, rad/s).
const MOST_SPEED: f64 = 2e4;
/// Of a centre of mass from its body's origin, along each axis (m).
const MOST_OFFSET: f64 = 1e4;
/// In kg.
const MASSES: [f64; 2] = [1e-6, 1e7];
/// Of the largest moment (kg·m²). The least is 17 steps of the number.
const MOMENTS: [f64; 2] = [4e-9, 1e8];

#[inline]
fn is_within<S: Scalar>(value: S, bound: f64) -> bool {
    if S::IS_FIXED_POINT { value.abs() <= S::from_f64(bound) } else { value.is_finite() }
}

#[inline]
fn all_within<S: Scalar>(Vec3 { x, y, z }: Vec3<S>, bound: f64) -> bool {
    is_within(x, bound) & is_within(y, bound) & is_within(z, bound)
}

#[inline]
pub(crate) fn holds_pose<S: Scalar>(pose: Pose<S>) -> bool {
    all_within(pose.translation, MOST_COORDINATE) & pose.rotation.is_finite()
}

#[inline]
pub(crate) fn holds_velocity<S: Scalar>(velocity: Motion<S>) -> bool {
    all_within(velocity.angular, MOST_SPEED) & all_within(velocity.linear, MOST_SPEED)
}

pub(crate) fn holds_coordinates<S: Scalar>(qpos: &[S], qvel: &[S]) -> bool {
    qpos.iter().all(|&it| is_within(it, MOST_COORDINATE)) && qvel.iter().all(|&it| is_within(it, MOST_SPEED))
}

/// Whether no kinematics can overflow at these coordinates. It spares nearly every step a look at each link.
#[inline]
pub(crate) fn are_modest<S: Scalar>(qpos: &[S], qvel: &[S]) -> bool {
    let is_modest = |values: &[S]| values.iter().fold(true, |all, it| all & (it.abs() <= S::from_int(10_000)));
    is_modest(qpos) & is_modest(qvel)
}

/// Refuses a position that would overflow once it is turned, or added to a few others.
pub(crate) fn check_place<S: Scalar>(position: Vec3<S>) -> Checked {
    finite_vector("each new position", position * S::from_int(8)).map(drop)
}

/// Refuses a hinge's angle whose neighbours are a radian away, so that it has no sine to speak of.
pub(crate) fn check_angle<S: Scalar>(angle: S) -> Checked {
    let is_resolved = S::IS_FIXED_POINT || angle.abs() * S::EPSILON < S::ONE;
    require(is_resolved, "a hinge's angle", "below 8e6 rad in f32, and 4e15 rad in f64")
}

/// A turn by an absurd angle can leave a quaternion that is finite, and yet no rotation.
#[inline]
pub(crate) fn is_about_unit<S: Scalar>(rotation: Quat<S>) -> bool {
    (rotation.dot(rotation) - S::ONE).abs() < S::HALF
}

/// About the gap between neighbouring positions at `point` (m).
#[inline]
pub(crate) fn resolution_at<S: Scalar>(point: Vec3<S>) -> S {
    if S::IS_FIXED_POINT { S::EPSILON } else { point.abs().max_component() * S::EPSILON }
}

/// The moment below which a slender body's spin about its length is not resolved, and which it is given instead.
#[inline]
pub(crate) fn least_moment<S: Scalar>(sum_of_moments: S) -> S {
    let relative = sum_of_moments * S::EPSILON;
    if S::IS_FIXED_POINT && sum_of_moments > S::ZERO { relative.larger(S::from_f64(MOMENTS[0])) } else { relative }
}

/// Refuses a body that a world of `S` cannot move. A link may be as light as it likes, as others lend it inertia.
///
/// A description is checked as it is given, in `T`, since a small inertia would round to none.
pub(crate) fn check_mass_range<S: Scalar, T: Scalar>(mass: &MassProperties<T>, is_link: bool) -> Checked {
    if !S::IS_FIXED_POINT {
        return Ok(());
    }
    let fits =
        |value: T, [least, most]: [f64; 2]| value <= T::from_f64(most) && (is_link || value >= T::from_f64(least));
    let moment = mass.inertia.diagonal().max_component();
    require(fits(mass.mass, MASSES), "in fixed point, the mass", "from 1e-6 to 1e7 kg")?;
    let is_near = mass.center.abs().max_component() <= T::from_f64(MOST_OFFSET);
    require(is_near, "in fixed point, the centre of mass", "within 1e4 m of the body's origin")?;
    let what = "in fixed point, the largest moment of inertia";
    require(moment == T::ZERO || fits(moment, MOMENTS), what, "from 4e-9 to 1e8 kg·m²")
}
