//! Surface properties, and how two of them combine at a contact.

use std::cmp::Ordering;

use kinetra_math::{Scalar, Vec3};
use kinetra_record::{Fault, record, variants};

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
    fn apply<S: Scalar>(self, a: S, b: S) -> S {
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

/// A checked [`Material`] in a world's number type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Material`")]
pub struct Surface<S> {
    pub friction: S,
    pub restitution: S,
    pub rolling_friction: S,
    pub torsional_friction: S,
    pub friction_rule: CombineRule,
    pub restitution_rule: CombineRule,
    pub priority: i32,
    pub surface_velocity: Vec3<S>,
    pub condim: Option<u8>,
    pub softness: Softness,
    pub gap: f64,
}

record!(Surface<S> {
    saved {
        friction, restitution, rolling_friction, torsional_friction, friction_rule, restitution_rule, priority,
        surface_velocity, condim, softness, gap,
    }
    check |it: &mut Self| Self::new(&it.to_material()).map(drop).map_err(Fault::new)
});

/// The coefficients of a contact between two surfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of `Material`")]
pub struct PairMaterial<S> {
    pub friction: S,
    pub restitution: S,
    pub rolling_friction: S,
    pub torsional_friction: S,
}

impl<S: Scalar> Surface<S> {
    /// Checks and converts a material.
    pub fn new(material: &Material) -> Result<Self, MaterialError> {
        let convert = |property, value: f64, least: f64| {
            let converted = S::from_f64(value);
            if value >= least && converted.is_finite() { Ok(converted) } else { Err(MaterialError { property, value }) }
        };
        let [x, y, z] = material.surface_velocity.to_array().map(|speed| convert("surface_velocity", speed, f64::MIN));
        let Softness { solref, solimp, margin } = material.softness;
        for (property, values) in
            [("solref", &solref[..]), ("solimp", &solimp), ("margin", &[margin]), ("gap", &[material.gap])]
        {
            values.iter().try_for_each(|&value| convert(property, value, f64::MIN).map(drop))?;
        }
        if let Some(condim) = material.condim.filter(|condim| ![1, 3, 4, 6].contains(condim)) {
            return Err(MaterialError { property: "condim", value: condim.into() });
        }
        Ok(Self {
            friction: convert("friction", material.friction, 0.0)?,
            restitution: convert("restitution", material.restitution, 0.0)?,
            rolling_friction: convert("rolling_friction", material.rolling_friction, 0.0)?,
            torsional_friction: convert("torsional_friction", material.torsional_friction, 0.0)?,
            friction_rule: material.friction_rule,
            restitution_rule: material.restitution_rule,
            priority: material.priority,
            surface_velocity: Vec3::new(x?, y?, z?),
            condim: material.condim,
            softness: material.softness,
            gap: material.gap,
        })
    }

    /// The material again, as rounded to this number type.
    pub fn to_material(&self) -> Material {
        Material {
            friction: self.friction.to_f64(),
            restitution: self.restitution.to_f64(),
            rolling_friction: self.rolling_friction.to_f64(),
            torsional_friction: self.torsional_friction.to_f64(),
            friction_rule: self.friction_rule,
            restitution_rule: self.restitution_rule,
            priority: self.priority,
            surface_velocity: self.surface_velocity.cast(),
            condim: self.condim,
            softness: self.softness,
            gap: self.gap,
        }
    }

    /// Its share of the distance within which Newton and PGS look for contacts (m).
    #[inline]
    pub fn reach(&self) -> f64 {
        self.softness.margin + self.gap.max(0.0)
    }

    /// The `condim` of a contact with `other`; `None` if all its friction acts.
    #[inline]
    pub fn combined_condim(&self, other: &Self) -> Option<u8> {
        let needed = |it: &Self| {
            let coefficients = [(it.rolling_friction, 6), (it.torsional_friction, 4), (it.friction, 3)];
            it.condim.unwrap_or_else(|| coefficients.iter().find(|it| it.0 > S::ZERO).map_or(1, |it| it.1))
        };
        match self.priority.cmp(&other.priority) {
            Ordering::Greater => self.condim,
            Ordering::Less => other.condim,
            Ordering::Equal => self.condim.or(other.condim).map(|_| needed(self).max(needed(other))),
        }
    }

    /// The coefficients of a contact with `other`. The order does not matter.
    #[inline]
    pub fn combine(&self, other: &Self) -> PairMaterial<S> {
        let mut pair = self.combine_coefficients(other);
        if let Some(condim) = self.combined_condim(other) {
            let acts = [(&mut pair.friction, 3), (&mut pair.torsional_friction, 4), (&mut pair.rolling_friction, 6)];
            acts.into_iter().filter(|it| condim < it.1).for_each(|it| *it.0 = S::ZERO);
        }
        pair
    }

    #[inline]
    fn combine_coefficients(&self, other: &Self) -> PairMaterial<S> {
        let winner = match self.priority.cmp(&other.priority) {
            Ordering::Greater => self,
            Ordering::Less => other,
            Ordering::Equal => {
                let restitution_rule = self.restitution_rule.max(other.restitution_rule);
                let friction_rule = self.friction_rule.max(other.friction_rule);
                let turning_rule = self.condim.and(other.condim).map_or(CombineRule::Max, |_| friction_rule);
                return PairMaterial {
                    friction: friction_rule.apply(self.friction, other.friction),
                    restitution: restitution_rule.apply(self.restitution, other.restitution),
                    rolling_friction: turning_rule.apply(self.rolling_friction, other.rolling_friction),
                    torsional_friction: turning_rule.apply(self.torsional_friction, other.torsional_friction),
                };
            }
        };
        let Self { friction, restitution, rolling_friction, torsional_friction, .. } = *winner;
        PairMaterial { friction, restitution, rolling_friction, torsional_friction }
    }
}
