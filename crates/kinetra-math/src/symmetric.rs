//! Symmetric 3 × 3 matrices: inertia tensors and effective masses.

use std::ops::{AddAssign, Mul, SubAssign};

use crate::vector::vector_space;
use crate::{Mat3, Quat, Real, Scalar, Vec3};

/// A symmetric 3 × 3 matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the elements are named for their row and column")]
pub struct Sym3<R> {
    pub xx: R,
    pub yy: R,
    pub zz: R,
    pub xy: R,
    pub xz: R,
    pub yz: R,
}

vector_space!(Sym3 { xx, yy, zz, xy, xz, yz });

impl<R: Real> Sym3<R> {
    /// A diagonal matrix.
    #[inline(always)]
    pub fn from_diagonal(diagonal: Vec3<R>) -> Self {
        let zero = diagonal.x.zero();
        Self { xx: diagonal.x, yy: diagonal.y, zz: diagonal.z, xy: zero, xz: zero, yz: zero }
    }

    /// The upper triangle of a matrix that is known to be symmetric.
    #[inline(always)]
    pub fn from_upper(Mat3 { x, y, z }: Mat3<R>) -> Self {
        Self { xx: x.x, yy: y.y, zz: z.z, xy: y.x, xz: z.x, yz: z.y }
    }

    /// `a bᵀ`, for parallel `a` and `b`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn outer(a: Vec3<R>, b: Vec3<R>) -> Self {
        Self::from_upper(Mat3::outer(a, b))
    }

    /// The inertia tensor of a unit mass at `r` about the origin: `|r|² 1 − r rᵀ`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn point_inertia(r: Vec3<R>) -> Self {
        let Self { xx, yy, zz, xy, xz, yz } = Self::outer(r, r);
        Self { xx: yy + zz, yy: xx + zz, zz: xx + yy, xy: -xy, xz: -xz, yz: -yz }
    }

    /// The diagonal.
    #[inline(always)]
    pub fn diagonal(self) -> Vec3<R> {
        Vec3::new(self.xx, self.yy, self.zz)
    }

    /// All nine elements.
    #[inline(always)]
    pub fn to_matrix(self) -> Mat3<R> {
        let Self { xx, yy, zz, xy, xz, yz } = self;
        Mat3::from_columns(Vec3::new(xx, xy, xz), Vec3::new(xy, yy, yz), Vec3::new(xz, yz, zz))
    }

    /// `rotation · self · rotationᵀ`: the same tensor in the frame that `rotation` maps into.
    #[inline(always)]
    pub fn rotated(self, rotation: Mat3<R>) -> Self {
        Self::from_upper(rotation * self.to_matrix() * rotation.transpose())
    }

    /// The inverse of a positive semi-definite matrix, by LDLᵀ. A zero pivot contributes nothing.
    #[doc(hidden)]
    #[inline(always)]
    pub fn inverse(self) -> Self {
        let d0 = self.xx.inverse_or_zero();
        let (l10, l20) = (self.xy * d0, self.xz * d0);
        let d1 = (self.yy - l10 * self.xy).inverse_or_zero();
        let reduced_yz = self.yz - l10 * self.xz;
        let l21 = reduced_yz * d1;
        let d2 = (self.zz - l20 * self.xz - l21 * reduced_yz).inverse_or_zero();
        // The last row of L⁻¹ is (corner, −l21, 1).
        let corner = l10 * l21 - l20;
        let (xz, yz) = (corner * d2, -(l21 * d2));
        Self { xx: d0 + l10 * (l10 * d1) + corner * xz, yy: d1 - l21 * yz, zz: d2, xy: corner * yz - l10 * d1, xz, yz }
    }
}

impl<S: Scalar> Sym3<S> {
    /// All zeros.
    pub const ZERO: Self = Self { xx: S::ZERO, yy: S::ZERO, zz: S::ZERO, xy: S::ZERO, xz: S::ZERO, yz: S::ZERO };

    /// The eigenvalues, and the rotation whose columns are their eigenvectors, by Jacobi's method.
    ///
    /// The eigenvalues are not sorted, so a diagonal matrix gives the identity.
    pub fn principal_axes(self) -> (Vec3<S>, Quat<S>) {
        const MOST_SWEEPS: usize = 12;
        let mut axes = Quat::IDENTITY;
        let mut tensor = self;
        for _ in 0..MOST_SWEEPS {
            let mut turned = false;
            for (about, p, q) in [(Vec3::Z, 0, 1), (Vec3::X, 1, 2), (Vec3::Y, 2, 0)] {
                let matrix = tensor.to_matrix();
                let (off, diagonal) = ([matrix.x, matrix.y, matrix.z][p][q], tensor.diagonal());
                if off.abs() <= S::EPSILON * (diagonal[p].abs() + diagonal[q].abs()) {
                    continue;
                }
                let gap = diagonal[p] - diagonal[q];
                let angle = (if gap < S::ZERO { -off } else { off } * S::TWO).arctangent(gap.abs()) * S::HALF;
                axes = (axes * Quat::from_axis_angle(about, angle)).renormalized();
                tensor = self.rotated(axes.to_matrix().transpose());
                turned = true;
            }
            if !turned {
                break;
            }
        }
        (tensor.diagonal(), axes)
    }
}

impl<R: Real> Mul<Vec3<R>> for Sym3<R> {
    type Output = Vec3<R>;

    #[inline(always)]
    fn mul(self, v: Vec3<R>) -> Vec3<R> {
        self.to_matrix() * v
    }
}
