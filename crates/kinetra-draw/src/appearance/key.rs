//! Lists of numbers that are equal only if two things look the same.

use kinetra_collision::{Shape, ShapeView};
use kinetra_math::{Scalar, Vec3};
use kinetra_scene::{Visual, VisualGeometry};

use crate::{Color, Point, Pose};

/// Large geometry goes by its address, so whoever keeps a key must keep that geometry alive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Key(Vec<u64>);

#[derive(Clone, Copy)]
pub(super) enum Tag {
    Sphere,
    Capsule,
    Cylinder,
    Cone,
    Cuboid,
    Ellipsoid,
    Plane,
    Shared,
    File,
    Tyre,
    Spokes,
}

impl Key {
    pub fn clear(&mut self) -> &mut Self {
        self.0.clear();
        self
    }

    pub fn sized(&mut self, tag: Tag, size: Point) -> &mut Self {
        self.0.extend([tag as u64, size.x.to_bits(), size.y.to_bits(), size.z.to_bits()]);
        self
    }

    pub fn address(&mut self, address: usize) -> &mut Self {
        self.0.extend([Tag::Shared as u64, address as u64]);
        self
    }

    pub fn text(&mut self, text: &[u8]) -> &mut Self {
        self.0.push(text.len() as u64);
        self.0.extend(text.chunks(8).map(|chunk| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))));
        self
    }

    pub fn indices(&mut self, indices: &[u32]) -> &mut Self {
        self.0.push(indices.len() as u64);
        self.0.extend(indices.iter().map(|&index| u64::from(index)));
        self
    }

    pub fn color(&mut self, color: Option<Color>) -> &mut Self {
        self.0.push(color.is_some().into());
        self.0.extend(color.unwrap_or_default().map(|channel| u64::from(channel.to_bits())));
        self
    }

    pub fn pose(&mut self, pose: Pose) -> &mut Self {
        self.0.extend(pose.translation.to_array().map(f64::to_bits));
        self.0.extend(pose.rotation.to_array().map(f64::to_bits));
        self
    }

    pub fn shape<S: Scalar>(&mut self, shape: &Shape<S>) -> &mut Self {
        let upright = |radius: S, half_height: S| Vec3::new(radius, radius, half_height).cast();
        match shape.view() {
            ShapeView::Sphere { radius } => self.sized(Tag::Sphere, upright(radius, radius)),
            ShapeView::Capsule { radius, half_height } => self.sized(Tag::Capsule, upright(radius, half_height)),
            ShapeView::Cylinder { radius, half_height } => self.sized(Tag::Cylinder, upright(radius, half_height)),
            ShapeView::Cone { radius, half_height } => self.sized(Tag::Cone, upright(radius, half_height)),
            ShapeView::Cuboid { half_extents } => self.sized(Tag::Cuboid, half_extents.cast()),
            ShapeView::Ellipsoid { radii } => self.sized(Tag::Ellipsoid, radii.cast()),
            ShapeView::ConvexHull(hull) => self.address(std::ptr::from_ref(hull).addr()),
            ShapeView::TriangleMesh(mesh) => self.address(std::ptr::from_ref(mesh).addr()),
            ShapeView::HeightField(field) => self.address(std::ptr::from_ref(field).addr()),
            ShapeView::Compound(children) => self.address(children.as_ptr().addr()),
            _ => self.sized(Tag::Plane, Vec3::ZERO),
        }
    }

    pub fn geometry(&mut self, geometry: &VisualGeometry) -> &mut Self {
        match geometry {
            VisualGeometry::Shape(shape) => self.shape(shape),
            VisualGeometry::MeshFile { path, scale } => {
                self.sized(Tag::File, *scale).text(path.as_os_str().as_encoded_bytes())
            }
            VisualGeometry::Triangles { vertices, triangles } => {
                self.address(vertices.as_ptr().addr()).address(triangles.as_ptr().addr())
            }
            _ => self,
        }
    }

    pub fn visuals(&mut self, visuals: &[Visual]) -> &mut Self {
        self.0.push(visuals.len() as u64);
        visuals
            .iter()
            .fold(self, |key, it| key.text(it.name.as_bytes()).geometry(&it.geometry).pose(it.pose).color(it.color))
    }
}
