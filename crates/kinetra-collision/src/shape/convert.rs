//! Converting shapes between number types.

use std::any::Any;
use std::sync::Arc;

use kinetra_math::Scalar;
use rustc_hash::FxHashMap;

use super::error::{size, sizes};
use super::{Compound, Kind, Shape, ShapeError};

impl<S: Scalar> Shape<S> {
    /// The nearest shape in another number type. It fails if a size is lost in that type's resolution.
    pub fn cast<T: Scalar>(&self) -> Result<Shape<T>, ShapeError> {
        ShapeConverter::default().convert(self)
    }

    /// Where its data lies, if its clones share that.
    pub(super) fn address(&self) -> Option<usize> {
        match &self.0 {
            Kind::Hull(data) => Some(Arc::as_ptr(data).addr()),
            Kind::Mesh(data) => Some(Arc::as_ptr(data).addr()),
            Kind::HeightField(data) => Some(Arc::as_ptr(data).addr()),
            Kind::Compound(data) => Some(Arc::as_ptr(data).addr()),
            _ => None,
        }
    }
}

/// Converts shapes from `S` to `T` so that those which shared their data still do.
#[derive(Clone, Debug, Default)]
pub struct ShapeConverter<S, T> {
    /// By the address of the source's data. The source is kept so that its address is not reused.
    converted: FxHashMap<usize, (Shape<S>, Shape<T>)>,
}

impl<S: Scalar, T: Scalar> ShapeConverter<S, T> {
    /// As [`Shape::cast`], but each hull, mesh, height field and compound is converted only once.
    pub fn convert(&mut self, shape: &Shape<S>) -> Result<Shape<T>, ShapeError> {
        let Some(address) = shape.address() else { return self.convert_anew(shape) };
        if let Some(same) = (shape as &dyn Any).downcast_ref::<Shape<T>>() {
            return Ok(same.clone());
        }
        if let Some((_, converted)) = self.converted.get(&address) {
            return Ok(converted.clone());
        }
        let converted = self.convert_anew(shape)?;
        self.converted.insert(address, (shape.clone(), converted.clone()));
        Ok(converted)
    }

    fn convert_anew(&mut self, shape: &Shape<S>) -> Result<Shape<T>, ShapeError> {
        Ok(Shape(match shape.0 {
            Kind::Sphere { radius } => Kind::Sphere { radius: size("radius", radius)? },
            Kind::Capsule { radius, half_height } => {
                let negligible = half_height >= S::ZERO && half_height.cast::<T>() <= T::TINY;
                let half_height = if negligible { T::ZERO } else { size("half height", half_height)? };
                Kind::Capsule { radius: size("radius", radius)?, half_height }
            }
            Kind::Cylinder { radius, half_height } => {
                Kind::Cylinder { radius: size("radius", radius)?, half_height: size("half height", half_height)? }
            }
            Kind::Cone { radius, half_height } => {
                Kind::Cone { radius: size("radius", radius)?, half_height: size("half height", half_height)? }
            }
            Kind::Cuboid { half_extents } => Kind::Cuboid { half_extents: sizes("half extent", half_extents)? },
            Kind::Ellipsoid { radii } => Kind::Ellipsoid { radii: sizes("radius", radii)? },
            Kind::Plane => Kind::Plane,
            Kind::Hull(ref hull) => Kind::Hull(Arc::new(hull.cast()?)),
            Kind::Mesh(ref mesh) => Kind::Mesh(Arc::new(mesh.cast()?)),
            Kind::HeightField(ref field) => Kind::HeightField(Arc::new(field.cast()?)),
            Kind::Compound(ref compound) => {
                let children = compound.children.iter().map(|(pose, child)| Ok((pose.cast(), self.convert(child)?)));
                Kind::Compound(Arc::new(Compound::new(children.collect::<Result<Vec<_>, ShapeError>>()?)?))
            }
        }))
    }
}
