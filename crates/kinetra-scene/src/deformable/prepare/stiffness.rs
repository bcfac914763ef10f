//! A deformable's material, with every default filled in.

use std::f64::consts::PI;

use crate::error::Item;
use crate::{Deformable, Elements, SceneError};

/// The constants of a continuum, which do not depend on the mesh. What its kind does not have is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stiffness {
    /// Strain per tension: `1 / (E t)` of cloth (m/N), `1 / (E A)` of rope and rods (1/N). Zero is inextensible.
    pub stretch_compliance: f64,
    /// Angle per shear force: `1 / (G t)` of cloth (m/N), `1 / (G A)` of rods (1/N). Zero does not shear.
    pub shear_compliance: f64,
    /// Moment per curvature: `E t³ / (12 − 12ν²)` of cloth (N·m), `E I` of rods (N·m²). Zero bends freely.
    pub bending: f64,
    /// Of rods: torque per twist, `G J` (N·m²).
    pub twist: f64,
    /// Of a solid: Lamé's first parameter (Pa).
    pub lambda: f64,
    /// Of a solid: the shear modulus (Pa).
    pub mu: f64,
}

impl Stiffness {
    pub(super) fn new(item: Item, it: &Deformable) -> Result<Self, SceneError> {
        let (young, ratio) = (it.youngs_modulus, it.poissons_ratio);
        let shear_of = |stretch: f64| stretch / (2.0 + 2.0 * ratio);
        let section = if matches!(it.elements, Elements::Cloth(_)) { 2.0 } else { PI * it.radius } * it.radius;
        let stretch = it.stretch_stiffness.or(young.map(|young| young * section));
        let compliance = |stiffness: Option<f64>| stiffness.map_or(0.0, f64::recip);
        let mut made = Self { stretch_compliance: compliance(stretch), ..Self::default() };
        let young = young.unwrap_or(0.0);
        match it.elements {
            Elements::Cloth(_) => {
                let of_modulus = it.shear_modulus.map(|modulus| modulus * section);
                made.shear_compliance = compliance(it.shear_stiffness.or(of_modulus).or(stretch.map(shear_of)));
                let of_plate = young * section * section * section / (12.0 - 12.0 * ratio * ratio);
                made.bending = it.bending_stiffness.unwrap_or(of_plate);
            }
            Elements::Rope(_) => {}
            Elements::Rods(_) => {
                let (modulus, moment) =
                    (it.shear_modulus.unwrap_or(shear_of(young)), section * it.radius * it.radius / 4.0);
                made.shear_compliance = (modulus * section).recip();
                made.bending = it.bending_stiffness.unwrap_or(young * moment);
                made.twist = modulus * 2.0 * moment;
            }
            Elements::Solid(_) => {
                let mu = shear_of(young);
                made = Self { mu, lambda: 2.0 * mu * ratio / (1.0 - 2.0 * ratio), ..Self::default() };
            }
        }
        let Self { stretch_compliance, shear_compliance, bending, twist, lambda, mu } = made;
        item.finite("stiffness", &[stretch_compliance, shear_compliance, bending, twist, lambda, mu])?;
        Ok(made)
    }
}
