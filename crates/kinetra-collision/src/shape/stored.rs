//! Shapes in a saved world: what their constructors were given, and none of what those derive.

use std::sync::Arc;

use kinetra_math::{Fixed, Pose, Scalar, Vec3};
use kinetra_record::{Fault, Part, Read, Reader, Record, Stored, Value, Writer, ensure, plain_part, variants};

use super::{Kind, Shape, ShapeError};
use crate::Material;

/// Each costs a pass over the shape.
const MOST_ROUNDINGS: usize = 16;

type Points = Arc<[Vec3<f64>]>;
type Materials = Option<(Vec<Material>, Vec<u16>)>;

#[derive(Clone)]
enum Form<S> {
    Sphere { radius: S },
    Capsule { radius: S, half_height: S },
    Cylinder { radius: S, half_height: S },
    Cone { radius: S, half_height: S },
    Cuboid { half_extents: Vec3<S> },
    Ellipsoid { radii: Vec3<S> },
    Plane,
    Compound(Vec<(Pose<S>, Shape<S>)>),
    Built(Built),
}

/// A shape that is built in `f64`, whatever its number type.
#[derive(Clone)]
enum Built {
    ConvexHull {
        points: Points,
        roundings: Vec<String>,
    },
    TriangleMesh {
        vertices: Points,
        triangles: Arc<[[u32; 3]]>,
        materials: Materials,
        roundings: Vec<String>,
    },
    HeightField {
        heights: Arc<[f64]>,
        columns: usize,
        spacing: [f64; 2],
        thickness: f64,
        holes: Vec<bool>,
        materials: Materials,
        roundings: Vec<String>,
    },
}

variants!(Form<S> {
    Sphere { radius }, Capsule { radius, half_height }, Cylinder { radius, half_height }, Cone { radius, half_height },
    Cuboid { half_extents }, Ellipsoid { radii }, Plane, Compound(children), Built(shape),
});

variants!(Built {
    ConvexHull { points, roundings },
    TriangleMesh { vertices, triangles, materials, roundings },
    HeightField { heights, columns, spacing, thickness, holes, materials, roundings },
});

impl Built {
    fn build(&self) -> Read<Shape<f64>> {
        let with_materials = |shape: Shape<f64>, materials: &Materials| match materials {
            Some((materials, per_triangle)) => shape.with_materials(materials, per_triangle),
            None => Ok(shape),
        };
        let (shape, roundings) = match self {
            Self::ConvexHull { points, roundings } => (Shape::convex_hull(points), roundings),
            Self::TriangleMesh { vertices, triangles, materials, roundings } => {
                (Shape::triangle_mesh(vertices, triangles).and_then(|it| with_materials(it, materials)), roundings)
            }
            Self::HeightField { heights, columns, spacing, thickness, holes, materials, roundings } => {
                let field = Shape::height_field(heights, *columns, *spacing, *thickness);
                let field = field.and_then(|field| if holes.is_empty() { Ok(field) } else { field.with_holes(holes) });
                (field.and_then(|field| with_materials(field, materials)), roundings)
            }
        };
        ensure(roundings.len() <= MOST_ROUNDINGS, "a shape has been rounded too often")?;
        roundings.iter().try_fold(shape.map_err(Fault::new)?, |shape, number| {
            let rounded = match number.as_str() {
                f32::NAME => shape.cast::<f32>().and_then(|shape| shape.cast()),
                Fixed::NAME => shape.cast::<Fixed>().and_then(|shape| shape.cast()),
                other => return Err(Fault::unknown(other)),
            };
            rounded.map_err(Fault::new)
        })
    }
}

impl<S: Stored> Form<S> {
    fn of(shape: &Shape<S>) -> Self {
        match shape.0 {
            Kind::Sphere { radius } => Self::Sphere { radius },
            Kind::Capsule { radius, half_height } => Self::Capsule { radius, half_height },
            Kind::Cylinder { radius, half_height } => Self::Cylinder { radius, half_height },
            Kind::Cone { radius, half_height } => Self::Cone { radius, half_height },
            Kind::Cuboid { half_extents } => Self::Cuboid { half_extents },
            Kind::Ellipsoid { radii } => Self::Ellipsoid { radii },
            Kind::Plane => Self::Plane,
            Kind::Compound(ref compound) => Self::Compound(compound.children.clone()),
            Kind::Hull(ref hull) => Self::Built(Built::ConvexHull {
                points: hull.origin.given.clone(),
                roundings: hull.origin.roundings.clone(),
            }),
            Kind::Mesh(ref mesh) => Self::Built(Built::TriangleMesh {
                vertices: mesh.origin.given.clone(),
                triangles: mesh.triangles.clone(),
                materials: mesh.palette.given(),
                roundings: mesh.origin.roundings.clone(),
            }),
            Kind::HeightField(ref field) => {
                let (ref heights, [x, y, thickness]) = field.origin.given;
                Self::Built(Built::HeightField {
                    heights: heights.clone(),
                    columns: field.columns(),
                    spacing: [x, y],
                    thickness,
                    holes: field.holes.clone(),
                    materials: field.palette.given(),
                    roundings: field.origin.roundings.clone(),
                })
            }
        }
    }

    fn read_shape(value: &Value, reader: &mut Reader) -> Read<Shape<S>> {
        let shape: Result<_, ShapeError> = match Self::read_from(value, reader)? {
            Self::Sphere { radius } => Shape::sphere(radius),
            Self::Capsule { radius, half_height } => Shape::capsule(radius, half_height),
            Self::Cylinder { radius, half_height } => Shape::cylinder(radius, half_height),
            Self::Cone { radius, half_height } => Shape::cone(radius, half_height),
            Self::Cuboid { half_extents } => Shape::cuboid(half_extents),
            Self::Ellipsoid { radii } => Shape::ellipsoid(radii),
            Self::Plane => Ok(Shape::plane()),
            Self::Compound(children) => {
                let is_flat = children.iter().all(|(_, child)| !matches!(child.0, Kind::Compound(_)));
                ensure(is_flat, "a compound's child is a compound")?;
                Shape::compound(children)
            }
            Self::Built(built) => built.build()?.cast(),
        };
        shape.map_err(Fault::new)
    }
}

impl<S: Stored> Part for Shape<S> {
    plain_part!();

    /// Outside a file, a shape of many parts stands as their number and its bounds.
    fn write_to(&self, out: &mut Writer) {
        let (kind, parts, bounds) = match &self.0 {
            Kind::Hull(hull) => ("ConvexHull", hull.vertices.len(), hull.bounds),
            Kind::Mesh(mesh) => ("TriangleMesh", mesh.triangles.len(), mesh.bounds),
            Kind::HeightField(field) => ("HeightField", field.triangle_count(), field.bounds),
            Kind::Compound(compound) => ("Compound", compound.children.len(), compound.bounds),
            _ => return Form::of(self).write_to(out),
        };
        if let Some(address) = self.address().filter(|_| out.is_for_file()) {
            return out.shared(address, &|out| Form::of(self).write_to(out));
        }
        out.variant(kind);
        out.begin();
        out.field("parts", &parts);
        out.field("bounds", &bounds);
        out.end();
    }
}

impl<S: Stored> Record for Shape<S> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        match value {
            Value::Whole(_) => reader.shared(value, Form::read_shape),
            _ => Form::read_shape(value, reader),
        }
    }
}
