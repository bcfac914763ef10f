//! The shapes, and how they are made.

mod bounds;
mod compound;
mod convert;
mod error;
mod height_field;
mod hull;
mod mass;
mod mesh;
mod origin;
mod palette;
mod stored;
pub(crate) mod tree;

use std::sync::Arc;

use kinetra_math::{Pose, Scalar, Vec3};

pub use bounds::inner_ball;
pub(crate) use compound::Compound;
pub use convert::ShapeConverter;
pub use error::ShapeError;
pub use height_field::HeightField;
pub use hull::ConvexHull;
pub use mesh::TriangleMesh;
use palette::Palette;
pub use palette::part_surface;

use crate::Material;

/// The geometry of a collider, in its own frame. It is always valid, and cheap to clone.
///
/// Meshes, height fields and compounds have numbered *parts*: their triangles or children. Any other shape is its
/// own part 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape<S>(pub(crate) Kind<S>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind<S> {
    Sphere { radius: S },
    Capsule { radius: S, half_height: S },
    Cylinder { radius: S, half_height: S },
    Cone { radius: S, half_height: S },
    Cuboid { half_extents: Vec3<S> },
    Ellipsoid { radii: Vec3<S> },
    Plane,
    Hull(Arc<ConvexHull<S>>),
    Mesh(Arc<TriangleMesh<S>>),
    HeightField(Arc<HeightField<S>>),
    Compound(Arc<Compound<S>>),
}

/// What a [`Shape`] is, to match on. Each variant is described at the constructor of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the constructors describe the variants and their fields")]
pub enum ShapeView<'a, S> {
    Sphere { radius: S },
    Capsule { radius: S, half_height: S },
    Cylinder { radius: S, half_height: S },
    Cone { radius: S, half_height: S },
    Cuboid { half_extents: Vec3<S> },
    Ellipsoid { radii: Vec3<S> },
    Plane,
    ConvexHull(&'a ConvexHull<S>),
    TriangleMesh(&'a TriangleMesh<S>),
    HeightField(&'a HeightField<S>),
    Compound(&'a [(Pose<S>, Shape<S>)]),
}

impl<S: Scalar> Shape<S> {
    /// A ball about the origin.
    pub fn sphere(radius: S) -> Result<Self, ShapeError> {
        Self(Kind::Sphere { radius }).cast()
    }

    /// All points within `radius` of the segment from z = −`half_height` to z = `half_height`, which may be zero.
    pub fn capsule(radius: S, half_height: S) -> Result<Self, ShapeError> {
        Self(Kind::Capsule { radius, half_height }).cast()
    }

    /// A cylinder along z, with its caps at ±`half_height`.
    pub fn cylinder(radius: S, half_height: S) -> Result<Self, ShapeError> {
        Self(Kind::Cylinder { radius, half_height }).cast()
    }

    /// A cone with its base at z = −`half_height` and its apex at z = `half_height`.
    pub fn cone(radius: S, half_height: S) -> Result<Self, ShapeError> {
        Self(Kind::Cone { radius, half_height }).cast()
    }

    /// A box about the origin, from half the length of each side.
    pub fn cuboid(half_extents: impl Into<Vec3<S>>) -> Result<Self, ShapeError> {
        Self(Kind::Cuboid { half_extents: half_extents.into() }).cast()
    }

    /// An ellipsoid about the origin, from its radii along x, y and z.
    pub fn ellipsoid(radii: impl Into<Vec3<S>>) -> Result<Self, ShapeError> {
        Self(Kind::Ellipsoid { radii: radii.into() }).cast()
    }

    /// The half space z ≤ 0.
    pub fn plane() -> Self {
        Self(Kind::Plane)
    }

    /// The smallest convex shape that holds the points, to within a few millionths of their size.
    pub fn convex_hull(points: &[Vec3<S>]) -> Result<Self, ShapeError> {
        let hull = hull::build(&error::points(points.iter().copied())?)?;
        Shape(Kind::Hull(Arc::new(hull))).cast()
    }

    /// A surface of triangles, each three indices into `vertices`. It is hollow, and both its sides collide.
    ///
    /// Vertices in the same place count as one. Triangles without area keep their numbers and touch nothing.
    pub fn triangle_mesh(vertices: &[Vec3<S>], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        let mesh = mesh::build(error::points(vertices.iter().copied())?, triangles)?;
        Shape(Kind::Mesh(Arc::new(mesh))).cast()
    }

    /// Terrain over a grid that is centred on the origin, solid down to `thickness` (m) below its surface.
    ///
    /// `heights` holds z, in rows of `columns`. Columns are `spacing[0]` apart along +x, and rows `spacing[1]` apart
    /// along +y. [`HeightField`] says how the cells are split and numbered.
    pub fn height_field(heights: &[S], columns: usize, spacing: [S; 2], thickness: S) -> Result<Self, ShapeError> {
        let heights = error::points(heights.iter().map(|&height| Vec3::repeat(height)))?;
        let heights = heights.iter().map(|point| point.z).collect();
        let field = height_field::build(heights, columns, spacing.map(S::to_f64), thickness.to_f64())?;
        Shape(Kind::HeightField(Arc::new(field))).cast()
    }

    /// The union of convex shapes, each at a pose. A child that is itself a compound is replaced by its children.
    pub fn compound(children: impl IntoIterator<Item = (Pose<S>, Self)>) -> Result<Self, ShapeError> {
        Ok(Self(Kind::Compound(Arc::new(Compound::new(children)?))))
    }

    /// This mesh or height field with a material for each triangle, in place of its collider's.
    ///
    /// `per_triangle` holds indices into `materials`.
    pub fn with_materials(mut self, materials: &[Material], per_triangle: &[u16]) -> Result<Self, ShapeError> {
        let palette = |triangles| Palette::new(materials, per_triangle, triangles);
        match &mut self.0 {
            Kind::Mesh(mesh) => Arc::make_mut(mesh).palette = palette(mesh.triangles().len())?,
            Kind::HeightField(field) => Arc::make_mut(field).palette = palette(field.triangle_count())?,
            _ => return Err(ShapeError::WrongKind),
        }
        Ok(self)
    }

    /// This height field without the triangles whose entry in `per_triangle` is true.
    pub fn with_holes(mut self, per_triangle: &[bool]) -> Result<Self, ShapeError> {
        let Kind::HeightField(field) = &mut self.0 else { return Err(ShapeError::WrongKind) };
        Arc::make_mut(field).set_holes(per_triangle)?;
        Ok(self)
    }

    /// What kind of shape this is, and its dimensions.
    #[inline]
    pub fn view(&self) -> ShapeView<'_, S> {
        match self.0 {
            Kind::Sphere { radius } => ShapeView::Sphere { radius },
            Kind::Capsule { radius, half_height } => ShapeView::Capsule { radius, half_height },
            Kind::Cylinder { radius, half_height } => ShapeView::Cylinder { radius, half_height },
            Kind::Cone { radius, half_height } => ShapeView::Cone { radius, half_height },
            Kind::Cuboid { half_extents } => ShapeView::Cuboid { half_extents },
            Kind::Ellipsoid { radii } => ShapeView::Ellipsoid { radii },
            Kind::Plane => ShapeView::Plane,
            Kind::Hull(ref hull) => ShapeView::ConvexHull(hull),
            Kind::Mesh(ref mesh) => ShapeView::TriangleMesh(mesh),
            Kind::HeightField(ref field) => ShapeView::HeightField(field),
            Kind::Compound(ref compound) => ShapeView::Compound(&compound.children),
        }
    }

    /// The material that [`Self::with_materials`] gave to a triangle, if any.
    pub fn material(&self, part: u32) -> Option<Material> {
        self.palette()?.material(part)
    }

    #[inline]
    pub(crate) fn palette(&self) -> Option<&Palette<S>> {
        match &self.0 {
            Kind::Mesh(mesh) => Some(&mesh.palette),
            Kind::HeightField(field) => Some(&field.palette),
            _ => None,
        }
    }
}
