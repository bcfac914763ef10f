//! Geometry, which any world can use.

use std::sync::OnceLock;

use kinetra::math::{Fixed, Scalar, Vec3};
use kinetra::{DecompositionOptions, Material, Shape};

use crate::border::{Failure, Mirror, Outcome, Table, items};
use crate::handles::KinetraShape;
use crate::status::KinetraStatus;
use crate::values::{KinetraMaterial, KinetraPose, KinetraVec3};

/// A shape, and its copies in the number types in which queries have used it.
pub(crate) struct Shapes {
    double: Shape<f64>,
    single: OnceLock<Shape<f32>>,
    fixed: OnceLock<Shape<Fixed>>,
}

static SHAPES: Table<Shapes> = Table::new("shape");

pub(crate) trait HasShape: Scalar {
    fn shape_of(shapes: &Shapes) -> Outcome<Shape<Self>>;
}

fn converted<S: Scalar>(shape: &Shape<f64>, kept: &OnceLock<Shape<S>>) -> Outcome<Shape<S>> {
    let converted = kept.get().cloned().map_or_else(|| shape.cast(), Ok)?;
    Ok(kept.get_or_init(|| converted).clone())
}

impl HasShape for f64 {
    fn shape_of(shapes: &Shapes) -> Outcome<Shape<Self>> {
        Ok(shapes.double.clone())
    }
}

impl HasShape for f32 {
    fn shape_of(shapes: &Shapes) -> Outcome<Shape<Self>> {
        converted(&shapes.double, &shapes.single)
    }
}

impl HasShape for Fixed {
    fn shape_of(shapes: &Shapes) -> Outcome<Shape<Self>> {
        converted(&shapes.double, &shapes.fixed)
    }
}

impl KinetraShape {
    pub(crate) fn get<S: HasShape>(self) -> Outcome<Shape<S>> {
        S::shape_of(&*SHAPES.get(self.id)?.read()?)
    }
}

fn create(mut shape: Option<&mut KinetraShape>, make: &dyn Fn() -> Outcome<Shape<f64>>) -> KinetraStatus {
    call! {
        let shape = need!(shape);
        shape.id = SHAPES.insert(Shapes { double: make()?, single: OnceLock::new(), fixed: OnceLock::new() });
    }
}

pub(crate) unsafe fn points(name: &str, first: *const KinetraVec3, count: usize) -> Outcome<Vec<Vec3<f64>>> {
    Ok(items(name, first, count)?.iter().map(|&point| point.into()).collect())
}

/// Creates a ball about the origin.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_sphere(radius: f64, shape: Option<&mut KinetraShape>) -> KinetraStatus {
    create(shape, &|| Ok(Shape::sphere(radius)?))
}

/// Creates a box about the origin, from half the length of each side.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_cuboid(
    half_extents: KinetraVec3,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| Ok(Shape::cuboid(half_extents)?))
}

/// Creates all points within `radius` of the segment from z = `-half_height` to z = `half_height`.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_capsule(
    radius: f64,
    half_height: f64,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| Ok(Shape::capsule(radius, half_height)?))
}

/// Creates a cylinder along z.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_cylinder(
    radius: f64,
    half_height: f64,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| Ok(Shape::cylinder(radius, half_height)?))
}

/// Creates a cone with its apex at z = `half_height`.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_cone(
    radius: f64,
    half_height: f64,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| Ok(Shape::cone(radius, half_height)?))
}

/// Creates an ellipsoid about the origin.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_ellipsoid(
    radii: KinetraVec3,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| Ok(Shape::ellipsoid(radii)?))
}

/// Creates the half space z <= 0.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_create_plane(shape: Option<&mut KinetraShape>) -> KinetraStatus {
    create(shape, &|| Ok(Shape::plane()))
}

/// Creates the smallest convex shape that holds some points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_convex_hull(
    vertices: *const KinetraVec3,
    vertex_count: usize,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| Ok(Shape::convex_hull(&points("vertices", vertices, vertex_count)?)?))
}

/// Creates a surface of triangles, with three indices for each. It is hollow, and both its sides collide.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_triangle_mesh(
    vertices: *const KinetraVec3,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| {
        let triangles = items("indices", indices.cast(), triangle_count)?;
        Ok(Shape::triangle_mesh(&points("vertices", vertices, vertex_count)?, triangles)?)
    })
}

/// Creates a compound of hulls that covers a mesh and keeps its cavities: the shape for a concave body that moves.
///
/// `max_pieces` is from 1 to 1024; try 32. `tolerance` is a share of the mesh's diagonal; try 0.01.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_convex_decomposition(
    vertices: *const KinetraVec3,
    vertex_count: usize,
    indices: *const u32,
    triangle_count: usize,
    max_pieces: u32,
    tolerance: f64,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| {
        let options = DecompositionOptions::default().with_max_pieces(max_pieces as usize).with_tolerance(tolerance);
        let triangles = items("indices", indices.cast(), triangle_count)?;
        Ok(Shape::convex_decomposition(&points("vertices", vertices, vertex_count)?, triangles, options)?)
    })
}

/// Creates terrain over a grid that is centred on the origin, and solid down to `thickness` below its surface.
///
/// `heights` holds z, row by row. Columns are `spacing_x` apart along x, and rows `spacing_y` apart along y.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_height_field(
    heights: *const f64,
    rows: usize,
    columns: usize,
    spacing_x: f64,
    spacing_y: f64,
    thickness: f64,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| {
        let heights = items("heights", heights, rows.saturating_mul(columns))?;
        Ok(Shape::height_field(heights, columns, [spacing_x, spacing_y], thickness)?)
    })
}

/// Creates the union of `count` convex shapes or compounds, each at a pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_compound(
    children: *const KinetraShape,
    poses: *const KinetraPose,
    count: usize,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| {
        let placed = items("poses", poses, count)?.iter().zip(items("children", children, count)?);
        let placed: Outcome<Vec<_>> = placed.map(|(&pose, child)| Ok((pose.into(), child.get()?))).collect();
        Ok(Shape::compound(placed?)?)
    })
}

/// Creates a copy of a mesh or a height field in which each triangle has the material at an index of `materials`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_with_materials(
    original: KinetraShape,
    materials: *const KinetraMaterial,
    material_count: usize,
    per_triangle: *const u16,
    triangle_count: usize,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| {
        let materials = items("materials", materials, material_count)?.iter();
        let materials = materials.map(|it| it.applied(Material::default())).collect::<Result<Vec<_>, Failure>>()?;
        Ok(original.get()?.with_materials(&materials, items("per_triangle", per_triangle, triangle_count)?)?)
    })
}

/// Creates a copy of a height field without the triangles whose byte is not zero. Each cell has two, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_shape_create_with_holes(
    original: KinetraShape,
    per_triangle: *const u8,
    triangle_count: usize,
    shape: Option<&mut KinetraShape>,
) -> KinetraStatus {
    create(shape, &|| {
        let holes: Vec<_> = items("per_triangle", per_triangle, triangle_count)?.iter().map(|&it| it != 0).collect();
        Ok(original.get()?.with_holes(&holes)?)
    })
}

/// Destroys a shape. The colliders and compounds that were made from it go on.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_shape_destroy(shape: KinetraShape) -> KinetraStatus {
    call!(SHAPES.remove(shape.id)?)
}
