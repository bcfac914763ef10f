//! Three-dimensional vectors.

use std::ops::{AddAssign, Div, Index, IndexMut, SubAssign};

use crate::{Real, Scalar};

/// Derives `a += b` and the like from `a + b`.
macro_rules! assign_operators {
    ($generics:tt $type:ty: $($operator:ident $method:ident $symbol:tt),*) => {
        $($crate::vector::assign_operators!(@one $generics $type, $operator $method $symbol);)*
    };
    (@one [$($generics:tt)*] $type:ty, $operator:ident $method:ident $symbol:tt) => {
        impl<$($generics)*> $operator for $type {
            #[inline(always)]
            fn $method(&mut self, other: Self) {
                *self = *self $symbol other;
            }
        }
    };
}

/// Makes a struct a vector space, field by field: `+`, `-`, negation and scaling, with `splat` and `cast`.
macro_rules! vector_space {
    ($type:ident { $($field:ident),* }) => {
        impl<R: Real> std::ops::Add for $type<R> {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field),* }
            }
        }

        impl<R: Real> std::ops::Sub for $type<R> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $($field: self.$field - other.$field),* }
            }
        }

        impl<R: Real> std::ops::Neg for $type<R> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),* }
            }
        }

        impl<R: Real> std::ops::Mul<R> for $type<R> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, scale: R) -> Self {
                Self { $($field: self.$field * scale),* }
            }
        }

        $crate::vector::assign_operators!([R: Real] $type<R>: AddAssign add_assign +, SubAssign sub_assign -);
        $crate::vector::conversions!($type { $($field),* });
    };
}

/// Conversions of a struct of scalars, field by field.
macro_rules! conversions {
    ($type:ident { $($field:ident),* }) => {
        impl<S: Scalar> $type<S> {
            /// The nearest value in another number type.
            #[inline(always)]
            pub fn cast<T: Scalar>(self) -> $type<T> {
                $type { $($field: self.$field.cast()),* }
            }

            /// Whether every number in it is finite.
            #[inline(always)]
            pub fn is_finite(self) -> bool {
                true $(& self.$field.is_finite())*
            }

            /// A copy in each lane of `like`'s type.
            #[doc(hidden)]
            #[inline(always)]
            pub fn broadcast<L: Real<Scalar = S>>(self, like: L) -> $type<L> {
                #[allow(unused_imports, reason = "only structs with plain numbers need it")]
                use $crate::vector::BroadcastNumber;
                $type { $($field: self.$field.broadcast(like)),* }
            }
        }
    };
}

pub(crate) use {assign_operators, conversions, vector_space};

/// Gives plain numbers the method that `conversions!` gives structs.
pub(crate) trait BroadcastNumber: Scalar {
    #[inline(always)]
    fn broadcast<L: Real<Scalar = Self>>(self, like: L) -> L {
        like.splat(self)
    }
}

impl<S: Scalar> BroadcastNumber for S {}

/// A vector or a point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[expect(missing_docs, reason = "the components need no explanation")]
pub struct Vec3<R> {
    pub x: R,
    pub y: R,
    pub z: R,
}

vector_space!(Vec3 { x, y, z });

impl<R> Vec3<R> {
    /// A vector from its components.
    #[inline(always)]
    pub const fn new(x: R, y: R, z: R) -> Self {
        Self { x, y, z }
    }
}

impl<R: Real> Vec3<R> {
    /// `value` in all three components.
    #[inline(always)]
    pub fn repeat(value: R) -> Self {
        Self::new(value, value, value)
    }

    /// The components x, y, z.
    #[inline(always)]
    pub fn to_array(self) -> [R; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        R::sum_of_products([self.x, self.y, self.z], [other.x, other.y, other.z])
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            R::difference_of_products([self.y, other.z], [self.z, other.y]),
            R::difference_of_products([self.z, other.x], [self.x, other.z]),
            R::difference_of_products([self.x, other.y], [self.y, other.x]),
        )
    }

    /// The product, component by component.
    #[inline(always)]
    pub fn scale(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y, self.z * factors.z)
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> R {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> R {
        R::root_of_squares([self.x, self.y, self.z])
    }

    /// The absolute value of each component.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    /// The smaller of each pair of components.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.smaller(other.x), self.y.smaller(other.y), self.z.smaller(other.z))
    }

    /// The larger of each pair of components.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.larger(other.x), self.y.larger(other.y), self.z.larger(other.z))
    }

    /// The smallest component.
    #[inline(always)]
    pub fn min_component(self) -> R {
        self.x.smaller(self.y).smaller(self.z)
    }

    /// The largest component.
    #[inline(always)]
    pub fn max_component(self) -> R {
        self.x.larger(self.y).larger(self.z)
    }

    /// `if_true` where `mask` holds, else `if_false`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn select(mask: R::Mask, if_true: Self, if_false: Self) -> Self {
        Self::new(
            R::select(mask, if_true.x, if_false.x),
            R::select(mask, if_true.y, if_false.y),
            R::select(mask, if_true.z, if_false.z),
        )
    }

    /// Two unit vectors that make a right-handed frame (first, second, `self`) with this unit vector.
    ///
    /// Duff et al., *Building an Orthonormal Basis, Revisited* (2017).
    #[inline(always)]
    pub fn perpendiculars(self) -> [Self; 2] {
        let Self { x, y, z } = self;
        let one = x.one();
        let sign = R::select(z.less(x.zero()), -one, one);
        let a = -one / (sign + z);
        let b = x * y * a;
        [Self::new(one + sign * x * x * a, sign * b, -sign * x), Self::new(b, sign + y * y * a, -y)]
    }
}

impl<S: Scalar> Vec3<S> {
    /// (0, 0, 0).
    pub const ZERO: Self = Self::new(S::ZERO, S::ZERO, S::ZERO);
    /// (1, 0, 0).
    pub const X: Self = Self::new(S::ONE, S::ZERO, S::ZERO);
    /// (0, 1, 0).
    pub const Y: Self = Self::new(S::ZERO, S::ONE, S::ZERO);
    /// (0, 0, 1).
    pub const Z: Self = Self::new(S::ZERO, S::ZERO, S::ONE);

    /// The unit vector in this direction, at any scale; `None` if it is zero or not finite.
    #[inline]
    pub fn normalized(self) -> Option<Self> {
        let square = self.length_squared();
        if square > S::from_f64(0.01) && square < S::from_f64(1e3) {
            return Some(self * (S::ONE / square.sqrt()));
        }
        // Rescale first: the square would lose digits in fixed point, or leave the range.
        let largest = self.abs().max_component();
        (self.is_finite() && largest > S::ZERO).then(|| {
            let scaled = self / largest;
            scaled * (S::ONE / scaled.length())
        })
    }
}

impl<R: Real> Div<R> for Vec3<R> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: R) -> Self {
        Self::new(self.x / divisor, self.y / divisor, self.z / divisor)
    }
}

impl<R> From<[R; 3]> for Vec3<R> {
    #[inline(always)]
    fn from([x, y, z]: [R; 3]) -> Self {
        Self { x, y, z }
    }
}

/// Components by number: 0 is x, 1 is y, and 2 is z. Like an array, it panics beyond that.
impl<R> Index<usize> for Vec3<R> {
    type Output = R;

    #[inline(always)]
    fn index(&self, axis: usize) -> &R {
        [&self.x, &self.y, &self.z][axis]
    }
}

impl<R> IndexMut<usize> for Vec3<R> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut R {
        [&mut self.x, &mut self.y, &mut self.z][axis]
    }
}
