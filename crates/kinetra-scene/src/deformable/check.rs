//! Checks on a deformable's values.

use super::{Deformable, DeformableMass, Elements};
use crate::error::Item;
use crate::{SceneError, validate};

/// No vertex is farther from its frame's origin (m), so that squares of volumes stay finite.
const FARTHEST: f64 = 1e12;
const MOST_SUBSTEPS: u32 = 10_000;

pub(super) fn values(item: Item, it: &Deformable) -> Result<(), SceneError> {
    item.finite("linear velocity", &it.linear_velocity.to_array())?;
    item.finite("angular velocity", &it.angular_velocity.to_array())?;
    item.not_negative("damping", it.damping)?;
    item.not_negative("linear damping", it.linear_damping)?;
    item.not_negative("drag", it.drag)?;
    validate::material(item, &it.material)?;
    match it.elements {
        Elements::Solid(_) => item.not_negative("radius", it.radius)?,
        _ => item.positive("radius", it.radius)?,
    }
    match it.mass {
        DeformableMass::Density(density) => item.positive("density", density)?,
        DeformableMass::Total(mass) | DeformableMass::PerVertex(mass) => item.positive("mass", mass)?,
    }
    substeps(item, it.substeps)?;
    elasticity(item, it)?;
    mesh(item, it)
}

pub(super) fn substeps(item: Item, substeps: Option<u32>) -> Result<(), SceneError> {
    match substeps.filter(|count| !(1..=MOST_SUBSTEPS).contains(count)) {
        Some(count) => Err(item.error(format_args!("it has {count} substeps; give from 1 to {MOST_SUBSTEPS}"))),
        None => Ok(()),
    }
}

fn elasticity(item: Item, it: &Deformable) -> Result<(), SceneError> {
    let (cloth, rods) = (matches!(it.elements, Elements::Cloth(_)), matches!(it.elements, Elements::Rods(_)));
    let solid = matches!(it.elements, Elements::Solid(_));
    let given = [
        ("Young's modulus", it.youngs_modulus, true, ""),
        ("shear modulus", it.shear_modulus, cloth || rods, "cloth and rods have"),
        ("stretch stiffness", it.stretch_stiffness, !solid, "cloth, rope and rods have"),
        ("shear stiffness", it.shear_stiffness, cloth, "cloth has"),
        ("bending stiffness", it.bending_stiffness, cloth || rods, "cloth and rods have"),
        ("pressure", it.pressure, cloth, "closed cloth has"),
    ];
    for (what, value, applies, who) in given {
        match value {
            Some(_) if !applies => return Err(item.error(format_args!("it has a {what}, which only {who}; remove it"))),
            Some(f64::INFINITY) if matches!(what, "stretch stiffness" | "shear stiffness") => {}
            Some(value) if matches!(what, "bending stiffness" | "pressure") => item.not_negative(what, value)?,
            Some(value) => item.positive(what, value)?,
            None => {}
        }
    }
    item.require(it.youngs_modulus.is_some() || !(rods || solid), "it has no Young's modulus; give one")?;
    let ratio = it.poissons_ratio;
    if !(ratio > -1.0 && ratio < 0.5) {
        return Err(item.error(format_args!("its Poisson's ratio is {ratio}; give one above -1 and below 0.5")));
    }
    item.require(rods || it.pins.iter().all(|pin| !pin.clamped), "it has a clamp, which only rods have; use a pin")
}

fn mesh(item: Item, it: &Deformable) -> Result<(), SceneError> {
    let count = it.vertices.len();
    let within_reach = |index: &usize| it.vertices[*index].to_array().iter().all(|value| value.abs() <= FARTHEST);
    if let Some(index) = (0..count).find(|index| !within_reach(index)) {
        let position = it.vertices[index].to_array();
        return Err(
            item.error(format_args!("its vertex {index} is at {position:?}; give finite numbers below {FARTHEST:e}"))
        );
    }
    let known = |what: &str, index: usize, vertices: &[u32]| match vertices.iter().find(|&&it| it as usize >= count) {
        Some(vertex) => Err(item.error(format_args!(
            "its {what} {index} refers to vertex {vertex}, and it has {count} vertices; count from zero"
        ))),
        None => Ok(()),
    };
    it.elements.each().enumerate().try_for_each(|(index, element)| known(it.elements.noun(), index, element))?;
    it.pins.iter().enumerate().try_for_each(|(index, pin)| known("pin", index, &[pin.vertex]))
}

impl Elements {
    /// The vertices of each element.
    pub(super) fn each(&self) -> Box<dyn Iterator<Item = &[u32]> + '_> {
        match self {
            Self::Cloth(triangles) => Box::new(triangles.iter().map(|it| &it[..])),
            Self::Rope(segments) => Box::new(segments.iter().map(|it| &it[..])),
            Self::Rods(strands) => Box::new(strands.iter().map(|it| &it[..])),
            Self::Solid(tetrahedra) => Box::new(tetrahedra.iter().map(|it| &it[..])),
        }
    }

    pub(super) fn noun(&self) -> &'static str {
        match self {
            Self::Cloth(_) => "triangle",
            Self::Rope(_) => "segment",
            Self::Rods(_) => "strand",
            Self::Solid(_) => "tetrahedron",
        }
    }
}
