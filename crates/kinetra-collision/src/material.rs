//! What a surface is made of, as users give it.

use kinetra_math::{Scalar, Vec3};
use kinetra_record::{record, variants};

use crate::Softness;

/// How the coefficients of two surfaces become one. Where the two rules differ, the later in this list wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CombineRule {
    /// `(a + b) / 2`.
    #[default]
    Average,
    /// `√(a b)`.
    GeometricMean,
    /// The smaller.
    Min,
    /// `a b`.
    Multiply,
    /// The larger, as in MuJoCo.
    Max,
}

variants!(CombineRule { Average, GeometricMean, Min, Multiply, Max });

impl CombineRule {
    #[inline]
    pub(crate) fn apply<S: Scalar>(self, a: S, b: S) -> S {
        match self {
            Self::Average => (a + b) * S::HALF,
            Self::GeometricMean => (a * b).sqrt(),
            Self::Min => a.smaller(b),
            Self::Multiply => a * b,
            Self::Max => a.larger(b),
        }
    }
}

/// How a surface rubs and bounces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The coefficient of sliding friction. Default 0.5.
    pub friction: f64,
    /// The share of the approach speed that a bounce returns. Default 0.
    pub restitution: f64,
    /// The largest torque against rolling, per unit of normal force (m). A pair takes the larger. Default 0.
    pub rolling_friction: f64,
    /// The largest torque about the normal, per unit of normal force (m). A pair takes the larger. Default 0.
    pub torsional_friction: f64,
    /// How `friction` combines.
    pub friction_rule: CombineRule,
    /// How `restitution` combines.
    pub restitution_rule: CombineRule,
    /// Where two priorities differ, the higher one's coefficients are used and nothing is combined. Default 0.
    pub priority: i32,
    /// The velocity of the surface, as of a conveyor belt, in the collider's frame (m/s).
    pub surface_velocity: Vec3<f64>,
    /// Which friction acts, as in MJCF: 1 for none, 3 for sliding, 4 for torsional too, and 6 for all. A pair takes the
    /// larger. Where both have one, `friction_rule` combines all three coefficients. Default: all that is not zero.
    pub condim: Option<u8>,
    /// How its contacts yield under Newton and PGS. The margins of two surfaces add.
    pub softness: Softness,
    /// Under Newton and PGS, contacts are found this far beyond the margin, without force (m). Gaps add. Default 0.
    pub gap: f64,
}

record!(Material {
    saved {
        friction, restitution, rolling_friction, torsional_friction, friction_rule, restitution_rule, priority,
        surface_velocity, condim, softness, gap,
    }
});

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.5,
            restitution: 0.0,
            rolling_friction: 0.0,
            torsional_friction: 0.0,
            friction_rule: CombineRule::Average,
            restitution_rule: CombineRule::Average,
            priority: 0,
            surface_velocity: Vec3::ZERO,
            condim: None,
            softness: Softness::default(),
            gap: 0.0,
        }
    }
}

macro_rules! setters {
    ($($method:ident $field:ident: $type:ty),*) => {$(
        #[doc = concat!("With this [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
    )*};
}

impl Material {
    setters!(
        with_friction friction: f64,
        with_restitution restitution: f64,
        with_rolling_friction rolling_friction: f64,
        with_torsional_friction torsional_friction: f64,
        with_friction_rule friction_rule: CombineRule,
        with_restitution_rule restitution_rule: CombineRule,
        with_priority priority: i32,
        with_softness softness: Softness,
        with_gap gap: f64
    );

    /// With this [`condim`](Self::condim).
    #[must_use]
    pub fn with_condim(self, condim: u8) -> Self {
        Self { condim: Some(condim), ..self }
    }

    /// With this [`surface_velocity`](Self::surface_velocity).
    #[must_use]
    pub fn with_surface_velocity(self, velocity: impl Into<Vec3<f64>>) -> Self {
        Self { surface_velocity: velocity.into(), ..self }
    }
}

const FINITE: &str = "a finite number, and no negative coefficient";

/// A number of a [`Material`] is negative, not finite, or out of the number type's range.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the material's {property} is {value}; give {}", if *.property == "condim" { "1, 3, 4 or 6" } else { FINITE })]
#[non_exhaustive]
pub struct MaterialError {
    /// The name of the field.
    pub property: &'static str,
    /// What it holds.
    pub value: f64,
}
