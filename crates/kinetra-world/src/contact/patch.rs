//! A patch: up to four points of contact with one normal. It is stored in rows, which lanes gather.

use std::mem::offset_of;

use kinetra_collision::internal::PairMaterial;
use kinetra_math::{Lanes, Real, Row, Scalar, Vec3, Wrench, prefetch_start};
use kinetra_record::{ensure, record};

/// The offset of a muted point, which no step closes (m).
const MUTED: f64 = 1e5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch<S> {
    /// The normal, the four coefficients of [`PatchColumns`], and the number of points.
    head: Row<S>,
    /// Two anchors, a gap and an offset each.
    points: [Row<S>; 4],
    pub forces: PatchForces<S>,
    /// The second surface's own velocity less the first's, in the world's axes (m/s).
    pub surface_velocity: Vec3<S>,
    /// What touches at each point, to match it with the next manifold's.
    pub features: [u32; 4],
    /// The triangle or child of each collider.
    pub parts: [u32; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PatchPoint<R> {
    /// The point on each surface, in its body's frame.
    pub anchors: [Vec3<R>; 2],
    /// Their distance along the normal when the manifold was made (m).
    pub gap: R,
    /// What the solver adds to their present distance (m), for a patch that is still to come or is muted.
    pub offset: R,
}

/// What the last step found. Forces act on the second body, in the world's axes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct PatchForces<R> {
    /// At each point, in the last substep (N). The next step starts from these.
    pub last: [R; 4],
    /// At each point, over the step (N).
    pub mean: [R; 4],
    pub last_friction: Wrench<R>,
    /// The highest speed at which a point that pressed had been approaching (m/s).
    pub approach_speed: R,
    /// At the end of the step (m).
    pub least_gap: R,
    pub mean_friction: Vec3<R>,
    /// The largest force over effective mass (m/s²).
    pub load: R,
    /// See [`StepReport::residual`](crate::StepReport::residual).
    pub residual: R,
}

record!(Patch<S> {
    saved { head, points, forces, surface_velocity, features, parts }
    check |it: &mut Self| ensure((1..=4).any(|count| it.head[7] == S::from_int(count)), "a patch has 1 to 4 points")
});
record!(PatchForces<S> {
    saved { last, mean, last_friction, approach_speed, least_gap, mean_friction, load, residual }
});

#[inline(always)]
fn vector<R: Copy>(row: &[R; 8], first: usize) -> Vec3<R> {
    Vec3::new(row[first], row[first + 1], row[first + 2])
}

impl<R: Copy> PatchPoint<R> {
    #[inline(always)]
    fn from_row(row: [R; 8]) -> Self {
        Self { anchors: [vector(&row, 0), vector(&row, 3)], gap: row[6], offset: row[7] }
    }
}

impl<S: Scalar> Patch<S> {
    /// Without points. `normal` is in the first body's frame.
    #[inline]
    pub fn new(normal: Vec3<S>, material: PairMaterial<S>, surface_velocity: Vec3<S>, parts: [u32; 2]) -> Self {
        let PairMaterial { friction, restitution, rolling_friction, torsional_friction } = material;
        Self {
            head: [normal.x, normal.y, normal.z, friction, torsional_friction, rolling_friction, restitution, S::ZERO],
            points: [[S::ZERO; 8]; 4],
            forces: PatchForces::ZERO,
            surface_velocity,
            features: [0; 4],
            parts,
        }
    }

    /// Hints that a patch's forces are about to be used.
    #[inline(always)]
    pub fn prefetch_forces(patch: *const Self) {
        prefetch_start(patch.wrapping_byte_add(offset_of!(Self, forces)), size_of::<PatchForces<S>>());
    }

    /// Points are set in order.
    #[inline]
    pub fn set_point(
        &mut self,
        index: usize,
        PatchPoint { anchors: [a, b], gap, offset }: PatchPoint<S>,
        feature: u32,
    ) {
        self.points[index] = [a.x, a.y, a.z, b.x, b.y, b.z, gap, offset];
        (self.features[index], self.head[7]) = (feature, S::from_int(index as i32 + 1));
    }

    #[inline]
    pub fn normal(&self) -> Vec3<S> {
        vector(&self.head, 0)
    }

    pub fn rolls(&self) -> bool {
        self.head[5] > S::ZERO
    }

    #[inline]
    pub fn point_count(&self) -> usize {
        (self.head[7].floor_to_int() as usize).min(4)
    }

    #[inline]
    pub fn point(&self, index: usize) -> PatchPoint<S> {
        PatchPoint::from_row(self.points[index])
    }

    pub fn set_normal(&mut self, normal: Vec3<S>) {
        self.head[..3].copy_from_slice(&normal.to_array());
    }

    pub fn friction(&self) -> S {
        self.head[3]
    }

    /// Sliding, torsional and rolling.
    pub fn frictions(&self) -> [S; 3] {
        [self.head[3], self.head[4], self.head[5]]
    }

    pub fn set_friction(&mut self, friction: S) {
        self.head[3] = friction;
    }

    pub fn restitution(&self) -> S {
        self.head[6]
    }

    pub fn set_restitution(&mut self, restitution: S) {
        self.head[6] = restitution;
    }

    pub(super) fn mute(&mut self) {
        self.points.iter_mut().for_each(|point| point[7] = S::from_f64(MUTED));
    }

    pub fn is_muted(&self) -> bool {
        self.points[0][7] == S::from_f64(MUTED)
    }
}

/// Patches side by side, one to a lane.
pub(crate) struct PatchColumns<R> {
    pub normal: Vec3<R>,
    pub friction: R,
    pub torsional_friction: R,
    pub rolling_friction: R,
    pub restitution: R,
    count: R,
    pub points: [PatchPoint<R>; 4],
    pub point_forces: [R; 4],
    pub friction_wrench: Wrench<R>,
    pub surface_velocity: Vec3<R>,
}

impl<R: Real> PatchColumns<R> {
    #[inline(always)]
    pub fn has_point(&self, index: usize) -> R::Mask {
        self.count.splat(R::Scalar::from_int(index as i32)).less(self.count)
    }
}

impl<L: Lanes> PatchColumns<L> {
    /// No lane has more than `count` points.
    #[inline(always)]
    pub fn gather<'a>(zero: L, count: usize, patch: impl Fn(usize) -> &'a Patch<L::Scalar>) -> Self {
        macro_rules! gather {
            (|$patch:ident| $row:expr) => {
                zero.gather(
                    #[inline(always)]
                    |lane| {
                        let $patch = patch(lane);
                        $row
                    },
                )
            };
        }
        let head = gather!(|patch| patch.head);
        let mut points = [PatchPoint::from_row([zero; 8]); 4];
        for (index, point) in points.iter_mut().enumerate().take(count) {
            *point = PatchPoint::from_row(gather!(|patch| patch.points[index]));
        }
        let friction = gather!(|patch| patch.forces.friction_row());
        let rest = gather!(|patch| {
            let ([a, b, c, d], belt) = (patch.forces.last, patch.surface_velocity);
            [a, b, c, d, belt.x, belt.y, belt.z, belt.z]
        });
        Self {
            normal: vector(&head, 0),
            friction: head[3],
            torsional_friction: head[4],
            rolling_friction: head[5],
            restitution: head[6],
            count: head[7],
            points,
            point_forces: [rest[0], rest[1], rest[2], rest[3]],
            friction_wrench: Wrench { torque: vector(&friction, 0), force: vector(&friction, 3) },
            surface_velocity: vector(&rest, 4),
        }
    }
}

impl<S: Scalar> PatchForces<S> {
    pub const ZERO: Self = Self {
        last: [S::ZERO; 4],
        mean: [S::ZERO; 4],
        last_friction: Wrench::ZERO,
        approach_speed: S::ZERO,
        least_gap: S::ZERO,
        mean_friction: Vec3::ZERO,
        load: S::ZERO,
        residual: S::ZERO,
    };

    /// The mean force along the normal (N).
    #[inline]
    pub fn pressure(&self) -> S {
        (self.mean[0] + self.mean[1]) + (self.mean[2] + self.mean[3])
    }
}

impl<R: Copy> PatchForces<R> {
    #[inline(always)]
    fn friction_row(&self) -> [R; 8] {
        let Wrench { torque: t, force: f } = self.last_friction;
        [t.x, t.y, t.z, f.x, f.y, f.z, self.approach_speed, self.least_gap]
    }
}

impl<L: Lanes> PatchForces<L> {
    /// Writes as many lanes as `out` has room for.
    #[inline(always)]
    pub fn scatter(&self, out: &mut [PatchForces<L::Scalar>]) {
        macro_rules! scatter {
            ($columns:expr, |$out:ident, $row:ident| $put:expr) => {
                L::scatter(
                    $columns,
                    #[inline(always)]
                    |lane, $row| {
                        if let Some($out) = out.get_mut(lane) {
                            $put
                        }
                    },
                )
            };
        }
        let Self { last: l, mean: m, mean_friction: f, load, residual, .. } = *self;
        scatter!([l[0], l[1], l[2], l[3], m[0], m[1], m[2], m[3]], |out, r| {
            (out.last, out.mean) = ([r[0], r[1], r[2], r[3]], [r[4], r[5], r[6], r[7]]);
        });
        scatter!(self.friction_row(), |out, r| {
            out.last_friction = Wrench { torque: vector(&r, 0), force: vector(&r, 3) };
            (out.approach_speed, out.least_gap) = (r[6], r[7]);
        });
        scatter!([f.x, f.y, f.z, load, residual, load, load, load], |out, r| {
            (out.mean_friction, out.load, out.residual) = (vector(&r, 0), r[3], r[4]);
        });
    }
}
