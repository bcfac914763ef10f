//! Materials by triangle.

use kinetra_math::Scalar;

use super::{Shape, ShapeError};
use crate::Material;
use crate::surface::Surface;

/// The materials of a shape's triangles. It is empty if they have none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Palette<S> {
    materials: Vec<(Material, Surface<S>)>,
    per_triangle: Vec<u16>,
}

impl<S: Scalar> Palette<S> {
    pub(super) fn new(materials: &[Material], per_triangle: &[u16], triangles: usize) -> Result<Self, ShapeError> {
        if per_triangle.len() != triangles {
            return Err(ShapeError::WrongCount { given: per_triangle.len(), triangles });
        }
        let count = materials.len();
        if let Some(triangle) = per_triangle.iter().position(|&index| usize::from(index) >= count) {
            let index = per_triangle[triangle].into();
            return Err(ShapeError::InvalidIndex { triangle, list: "material", index, count });
        }
        let materials = materials.iter().map(|material| Surface::new(material).map(|surface| (*material, surface)));
        Ok(Self { materials: materials.collect::<Result<_, _>>()?, per_triangle: per_triangle.to_vec() })
    }

    pub(super) fn cast<T: Scalar>(&self) -> Result<Palette<T>, ShapeError> {
        let materials: Vec<_> = self.materials.iter().map(|&(material, _)| material).collect();
        Palette::new(&materials, &self.per_triangle, self.per_triangle.len())
    }

    /// What [`Self::new`] was given, unless it is empty.
    pub(super) fn given(&self) -> Option<(Vec<Material>, Vec<u16>)> {
        let materials = self.materials.iter().map(|&(material, _)| material);
        (!self.per_triangle.is_empty()).then(|| (materials.collect(), self.per_triangle.clone()))
    }

    #[inline]
    pub(crate) fn index(&self, triangle: u32) -> Option<u16> {
        self.per_triangle.get(triangle as usize).copied()
    }

    pub(super) fn material(&self, triangle: u32) -> Option<Material> {
        Some(self.materials[usize::from(self.index(triangle)?)].0)
    }
}

/// The converted material of a part, if it has its own.
#[inline]
pub fn part_surface<S: Scalar>(shape: &Shape<S>, part: u32) -> Option<&Surface<S>> {
    let palette = shape.palette()?;
    Some(&palette.materials[usize::from(palette.index(part)?)].1)
}
