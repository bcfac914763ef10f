//! A constraint's coordinates, and the wrench that a unit force on each applies.

use kinetra_math::{Mat3, Motion, Pose, Quat, Real, Scalar, Vec3, Wrench};
use kinetra_scene::ConstraintAxis as Axis;
use kinetra_scene::internal::ConstraintCoordinates;

use super::{COORDINATES, ConstraintData, CoordinateData};

const SWING_X: usize = Axis::SwingX as usize;
const TWIST: usize = Axis::Twist as usize;
const DISTANCE: usize = Axis::Distance as usize;
const CONE: usize = Axis::Cone as usize;
const GEAR: usize = Axis::Gear as usize;
const ROTATION_VECTOR: usize = ConstraintCoordinates::ROTATION_VECTOR;

/// Sets of coordinates, a bit each.
const ALL: u64 = (1 << COORDINATES) - 1;
const LINEAR: u64 = 0b111;
const SWING_OR_TWIST: u64 = 0b111 << SWING_X | 1 << CONE;
const ROTATION: u64 = 0b111 << ROTATION_VECTOR;

/// Which coordinates are locked, which are limited and which have motors, in three sets of bits. Each of those
/// coordinates is a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signature(pub u64);

impl Signature {
    /// As if every coordinate were limited, so that all can be measured, each in the axes of frame *a*.
    pub const EVERY: Self = Self(ALL << COORDINATES);

    /// Of a ball joint with no limit and no motor.
    pub const BALL: Self = Self(LINEAR);

    pub fn of<S: Scalar>(data: &ConstraintData<S>) -> Self {
        Self(data.coordinates.iter().enumerate().fold(0, |bits, (index, CoordinateData { range, .. })| {
            let (limited, driven) = (u64::from(*range != [-S::MAX, S::MAX]), u64::from(data.motors[index].is_some()));
            bits | if range[0] == range[1] { 1 } else { limited << COORDINATES | driven << (2 * COORDINATES) } << index
        }))
    }

    #[inline(always)]
    fn used(self) -> u64 {
        (self.0 | self.0 >> COORDINATES | self.0 >> (2 * COORDINATES)) & ALL
    }

    #[inline(always)]
    pub fn row_count(self) -> usize {
        self.used().count_ones() as usize
    }

    /// One more than the last coordinate that is a row.
    #[inline(always)]
    pub fn span(self) -> usize {
        (u64::BITS - self.used().leading_zeros()) as usize
    }

    #[inline(always)]
    pub fn locked_count(self) -> usize {
        (self.0 & ALL).count_ones() as usize
    }

    /// The coordinate of each row. The locked ones come first.
    #[inline]
    pub fn rows(self) -> impl Iterator<Item = usize> {
        let mut left = self.0 & ALL | (self.used() & !self.0) << COORDINATES;
        std::iter::from_fn(move || {
            let next = (left != 0).then(|| left.trailing_zeros() as usize % COORDINATES);
            left &= left.wrapping_sub(1);
            next
        })
    }

    #[inline(always)]
    pub fn is_limited(self, coordinate: usize) -> bool {
        self.0 >> (COORDINATES + coordinate) & 1 == 1
    }

    #[inline(always)]
    pub fn is_driven(self, coordinate: usize) -> bool {
        self.0 >> (2 * COORDINATES + coordinate) & 1 == 1
    }

    /// Whether a row needs its position between two measurements.
    #[inline(always)]
    pub fn follows_positions(self) -> bool {
        self.0 >> COORDINATES & ALL != 0 || self.used() >> GEAR & 1 == 1
    }

    /// Whether the origins are tied. Their three rows then take the world's axes, which a spinning body does not turn.
    #[inline(always)]
    pub fn is_pinned(self) -> bool {
        self.0 & LINEAR == LINEAR
    }

    #[inline(always)]
    pub fn swings_or_twists(self) -> bool {
        self.used() & SWING_OR_TWIST != 0
    }
}

/// Where a constraint's two frames are, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchoring<R> {
    /// From each body's centre to its frame's origin.
    pub arms: [Vec3<R>; 2],
    /// From frame *a*'s origin to *b*'s.
    pub gap: Vec3<R>,
    pub gear_ratio: R,
    pub rotations: [Quat<R>; 2],
    pub target_orientation: Quat<R>,
}

impl<S: Scalar> ConstraintData<S> {
    /// `centers` are from each body's origin to the point that it turns about.
    #[inline(always)]
    pub fn anchoring(&self, signature: Signature, poses: [Pose<S>; 2], centers: [Vec3<S>; 2]) -> Anchoring<S> {
        let frames = [self.first_frame(signature), self.frames[1]];
        Anchoring::new(frames, self.target_orientation, self.gear_ratio, poses, centers)
    }

    /// Frame *a*, moved to where *b*'s origin is pinned, if it is.
    #[inline(always)]
    pub fn first_frame(&self, signature: Signature) -> Pose<S> {
        let mut frame = self.frames[0];
        let pin = Vec3::new(self.coordinates[0].range[0], self.coordinates[1].range[0], self.coordinates[2].range[0]);
        if signature.is_pinned() && pin != Vec3::ZERO {
            frame.translation = frame * pin;
        }
        frame
    }

    /// The range that a row's measure is held to.
    #[inline(always)]
    pub fn row_range(&self, coordinate: usize) -> [S; 2] {
        if coordinate < SWING_X && self.signature.is_pinned() {
            [S::ZERO; 2]
        } else {
            self.coordinates[coordinate].range
        }
    }
}

impl<R: Real> Anchoring<R> {
    /// From the frames in their bodies. `centers` are from each body's origin to the point that it turns about.
    #[inline(always)]
    pub fn new(
        [a, b]: [Pose<R>; 2],
        target_orientation: Quat<R>,
        gear_ratio: R,
        poses: [Pose<R>; 2],
        centers: [Vec3<R>; 2],
    ) -> Self {
        let offsets = [poses[0].rotation * a.translation, poses[1].rotation * b.translation];
        Self {
            arms: [offsets[0] - centers[0], offsets[1] - centers[1]],
            gap: (poses[1].translation - poses[0].translation) + (offsets[1] - offsets[0]),
            gear_ratio,
            rotations: [poses[0].rotation * a.rotation, poses[1].rotation * b.rotation],
            target_orientation,
        }
    }

    /// After each body has turned about its centre, and that has shifted.
    #[inline(always)]
    pub fn moved(&self, turns: [Quat<R>; 2], shifts: [Vec3<R>; 2]) -> Self {
        let arms = [turns[0] * self.arms[0], turns[1] * self.arms[1]];
        Self {
            arms,
            gap: self.gap + (shifts[1] - shifts[0]) + ((arms[1] - self.arms[1]) - (arms[0] - self.arms[0])),
            rotations: [turns[0] * self.rotations[0], turns[1] * self.rotations[1]],
            ..*self
        }
    }
}

/// What the coordinates of one constraint share. Only what its signature needs is filled in.
pub(crate) struct Gauge<'a, R> {
    at: &'a Anchoring<R>,
    pinned: bool,
    /// Frame *a*'s.
    axes: Mat3<R>,
    /// Frame *b*'s orientation in *a*, and its z there.
    relative: Quat<R>,
    pointing: Vec3<R>,
    /// The swing's angle and its sine, and its unit axis in *a*.
    swing: R,
    sine: R,
    swing_axis: Vec3<R>,
    /// The rotation vector from the target, and the target's axes.
    error: Vec3<R>,
    target_axes: Mat3<R>,
}

/// A coordinate, and the wrench of a unit force on it on each body, about that body's centre.
pub(crate) struct Measure<R> {
    pub position: R,
    pub wrenches: [Wrench<R>; 2],
}

impl<R: Real> Measure<R> {
    #[inline(always)]
    pub fn rate(&self, velocities: &[Motion<R>; 2]) -> R {
        velocities[0].dot(self.wrenches[0]) + velocities[1].dot(self.wrenches[1])
    }
}

#[inline(always)]
fn column<R: Copy>(matrix: &Mat3<R>, index: usize) -> Vec3<R> {
    *[&matrix.x, &matrix.y, &matrix.z][index]
}

impl<'a, R: Real> Gauge<'a, R> {
    #[inline(always)]
    pub fn new(at: &'a Anchoring<R>, signature: Signature) -> Self {
        let (zero, one) = (at.gear_ratio.zero(), at.gear_ratio.one());
        let axes =
            Mat3::from_columns(Vec3::new(one, zero, zero), Vec3::new(zero, one, zero), Vec3::new(zero, zero, one));
        let mut gauge = Self {
            at,
            pinned: signature.is_pinned(),
            axes,
            relative: at.target_orientation,
            pointing: axes.z,
            swing: zero,
            sine: zero,
            swing_axis: axes.x,
            error: axes.z,
            target_axes: axes,
        };
        if signature.0 == LINEAR {
            return gauge;
        }
        (gauge.axes, gauge.relative) = (at.rotations[0].to_matrix(), at.rotations[0].inverse() * at.rotations[1]);
        if signature.swings_or_twists() {
            let pointing = gauge.relative.to_matrix().z;
            let across = Vec3::new(-pointing.y, pointing.x, zero);
            gauge.sine = across.length();
            (gauge.pointing, gauge.swing) = (pointing, gauge.sine.arctangent(pointing.z));
            let swung = zero.splat(R::Scalar::TOLERANCE).less(gauge.sine);
            gauge.swing_axis = Vec3::select(swung, across * gauge.sine.inverse_or_zero(), axes.x);
        }
        if signature.used() & ROTATION != 0 {
            gauge.error = (at.target_orientation.inverse() * gauge.relative).to_rotation_vector();
            gauge.target_axes = (at.rotations[0] * at.target_orientation).to_matrix();
        }
        gauge
    }

    /// `last` is the coordinate's position a moment ago, which the twist and the gear go on from.
    ///
    /// With `u` frame *b*'s z, `θ` the swing, `a` its axis and `ω` the relative angular velocity, all in frame *a*:
    ///
    /// ~~~text
    /// cone    θ        rate  a · ω
    /// swing   θ a      rate  a (a · ω) + (θ / sin θ) (z × a) ((u × a) · ω)
    /// twist            rate  (z + u) · ω / (1 + cos θ)
    /// ~~~
    #[inline(always)]
    pub fn measure(&self, coordinate: usize, last: R) -> Measure<R> {
        let (Anchoring { arms, gap, .. }, zero) = (*self.at, last.zero());
        let nothing = Vec3::repeat(zero);
        if coordinate < SWING_X || coordinate == DISTANCE {
            let (force, lever) = if coordinate == DISTANCE {
                let length = gap.length();
                let apart = zero.splat(R::Scalar::TOLERANCE * R::Scalar::TOLERANCE).less(length);
                (Vec3::select(apart, gap * length.inverse_or_zero(), self.axes.z), arms[0])
            } else if self.pinned {
                let mut axis = nothing;
                axis[coordinate] = zero.one();
                (axis, arms[0])
            } else {
                (column(&self.axes, coordinate), arms[0] + gap)
            };
            let wrenches = [Wrench::from_force_at(-force, lever), Wrench::from_force_at(force, arms[1])];
            return Measure { position: force.dot(gap), wrenches };
        }

        // Half a turn of swing is singular. These floors keep the rows finite there.
        let (axis, floor) = (self.swing_axis, zero.constant(0.02));
        let (position, torque) = match coordinate {
            ..TWIST => {
                let (along, across) = if coordinate == SWING_X { (axis.x, -axis.y) } else { (axis.y, axis.x) };
                let stretch = R::select(self.swing.less(floor), zero.one(), self.swing / self.sine.larger(floor));
                (self.swing * along, self.axes * (axis * along + self.pointing.cross(axis) * (across * stretch)))
            }
            TWIST => {
                let (twice, full_turn) =
                    (self.relative.z.arctangent(self.relative.w), zero.splat(R::Scalar::PI * R::Scalar::TWO));
                let turns = ((last - (twice + twice)) / full_turn).nearest_whole();
                let Vec3 { x, y, z } = self.pointing;
                let share = zero.one() / (z + zero.one()).larger(floor);
                (twice + twice + turns * full_turn, self.axes * Vec3::new(x * share, y * share, zero.one()))
            }
            CONE => (self.swing, self.axes * axis),
            GEAR => (last, self.at.rotations[1].to_matrix().z),
            _ => (self.error[coordinate - ROTATION_VECTOR], column(&self.target_axes, coordinate - ROTATION_VECTOR)),
        };
        let on_first = if coordinate == GEAR { self.axes.z * self.at.gear_ratio } else { torque };
        Measure {
            position,
            wrenches: [Wrench { torque: -on_first, force: nothing }, Wrench { torque, force: nothing }],
        }
    }
}
