//! A material in a world's number type, and how two of them combine at a contact.

use std::cmp::Ordering;

use kinetra_math::{Scalar, Vec3};
use kinetra_record::{Fault, record};

use crate::{CombineRule, Material, MaterialError, Softness};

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
    #[inline(always)]
    pub fn combine(&self, other: &Self) -> PairMaterial<S> {
        let mut pair = self.combine_coefficients(other);
        if let Some(condim) = self.combined_condim(other) {
            let acts = [(&mut pair.friction, 3), (&mut pair.torsional_friction, 4), (&mut pair.rolling_friction, 6)];
            acts.into_iter().filter(|it| condim < it.1).for_each(|it| *it.0 = S::ZERO);
        }
        pair
    }

    #[inline(always)]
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
