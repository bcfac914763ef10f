//! Any shape as a few kinds of surface, from which both meshes and wireframes are made.

use std::f64::consts::{FRAC_PI_2, PI};

use kinetra_collision::{Shape, ShapeView};
use kinetra_math::{Scalar, Vec3, functions};

use crate::{Point, Pose};

/// The chords of a whole circle.
pub(crate) const CHORDS: usize = 32;

pub(crate) enum Piece<'a> {
    Round(Round),
    /// A convex polygon of a closed solid, anticlockwise from outside.
    Face(&'a [Point]),
    /// A triangle of a surface that may be open.
    Triangle([Point; 3]),
    Plane,
}

/// A solid about z.
#[derive(Clone, Copy)]
pub(crate) enum Round {
    Ellipsoid { radii: Point },
    Capsule { radius: f64, half_height: f64 },
    Frustum { bottom: f64, top: f64, half_height: f64 },
}

/// A point of the curve that sweeps a [`Round`].
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    /// Its radius and its z.
    at: [f64; 2],
    normal: [f64; 2],
    scale: Point,
    /// Whether a wireframe has its circle.
    pub is_edge: bool,
}

impl Ring {
    pub fn point(&self, chord: usize) -> Point {
        swept(self.at, chord).scale(self.scale)
    }

    pub fn normal(&self, chord: usize) -> Point {
        let Vec3 { x, y, z } = swept(self.normal, chord);
        Vec3::new(x / self.scale.x, y / self.scale.y, z / self.scale.z).normalized().unwrap_or(Vec3::Z)
    }
}

fn swept([radius, z]: [f64; 2], chord: usize) -> Point {
    on_circle(chord) * radius + Vec3::Z * z
}

/// The start of a chord of the unit circle about z.
pub(crate) fn on_circle(chord: usize) -> Point {
    let (sine, cosine) = functions::sin_cos(2.0 * PI * (chord % CHORDS) as f64 / CHORDS as f64);
    Vec3::new(cosine, sine, 0.0)
}

impl Round {
    /// From the bottom to the top. A sharp edge has a ring for each of its sides.
    pub fn rings(self) -> Vec<Ring> {
        const QUARTER: i32 = CHORDS as i32 / 4;
        let one = Vec3::repeat(1.0);
        let on_ball = |step: i32, radius: f64, center: f64, scale: Point| {
            let (up, out) = functions::sin_cos(FRAC_PI_2 * f64::from(step) / f64::from(QUARTER));
            let out = if step.abs() == QUARTER { 0.0 } else { out };
            Ring { at: [out * radius, center + up * radius], normal: [out, up], scale, is_edge: step == 0 }
        };
        match self {
            Self::Ellipsoid { radii } => (-QUARTER..=QUARTER).map(|step| on_ball(step, 1.0, 0.0, radii)).collect(),
            Self::Capsule { radius, half_height } => {
                let lower = (-QUARTER..=0).map(|step| on_ball(step, radius, -half_height, one));
                lower.chain((0..=QUARTER).map(|step| on_ball(step, radius, half_height, one))).collect()
            }
            Self::Frustum { bottom, top, half_height } => {
                let ring = |at, normal, is_edge| Ring { at, normal, scale: one, is_edge };
                let side = [2.0 * half_height, bottom - top];
                vec![
                    ring([0.0, -half_height], [0.0, -1.0], false),
                    ring([bottom, -half_height], [0.0, -1.0], false),
                    ring([bottom, -half_height], side, true),
                    ring([top, half_height], side, top > 0.0),
                    ring([top, half_height], [0.0, 1.0], false),
                    ring([0.0, half_height], [0.0, 1.0], false),
                ]
            }
        }
    }
}

pub(crate) type Visitor<'a> = &'a mut dyn FnMut(Pose, Piece);

/// Calls `visit` with each piece of a shape that is at `pose`.
pub(crate) fn of_shape<S: Scalar>(shape: &Shape<S>, pose: Pose, visit: Visitor) {
    let frustum = |bottom: S, top: S, half_height: S| {
        Piece::Round(Round::Frustum { bottom: bottom.to_f64(), top: top.to_f64(), half_height: half_height.to_f64() })
    };
    let ellipsoid = |radii: Vec3<S>| Piece::Round(Round::Ellipsoid { radii: radii.cast() });
    match shape.view() {
        ShapeView::Sphere { radius } => visit(pose, ellipsoid(Vec3::repeat(radius))),
        ShapeView::Ellipsoid { radii } => visit(pose, ellipsoid(radii)),
        ShapeView::Capsule { radius, half_height } => {
            visit(pose, Piece::Round(Round::Capsule { radius: radius.to_f64(), half_height: half_height.to_f64() }));
        }
        ShapeView::Cylinder { radius, half_height } => visit(pose, frustum(radius, radius, half_height)),
        ShapeView::Cone { radius, half_height } => visit(pose, frustum(radius, S::ZERO, half_height)),
        ShapeView::Cuboid { half_extents } => of_cuboid(half_extents.cast(), pose, visit),
        ShapeView::Plane => visit(pose, Piece::Plane),
        ShapeView::ConvexHull(hull) => {
            let mut corners = Vec::new();
            for (_, face) in hull.faces() {
                corners.clear();
                corners.extend(face.iter().map(|&vertex| hull.vertices()[vertex as usize].cast()));
                visit(pose, Piece::Face(&corners));
            }
        }
        ShapeView::TriangleMesh(mesh) => {
            for triangle in mesh.triangles() {
                visit(pose, Piece::Triangle(triangle.map(|vertex| mesh.vertices()[vertex as usize].cast())));
            }
        }
        ShapeView::HeightField(field) => {
            for triangle in (0..field.triangle_count()).filter_map(|part| field.triangle(part as u32)) {
                visit(pose, Piece::Triangle(triangle.map(Vec3::cast)));
            }
        }
        ShapeView::Compound(children) => {
            children.iter().for_each(|(inner, child)| of_shape(child, pose * inner.cast(), visit));
        }
        _ => {}
    }
}

pub(crate) fn of_cuboid(half_extents: Point, pose: Pose, visit: Visitor) {
    let axes = [Vec3::X, Vec3::Y, Vec3::Z];
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let (out, u, v) = (axes[axis] * side, axes[(axis + 1) % 3] * side, axes[(axis + 2) % 3]);
        let corners = [out - u - v, out + u - v, out + u + v, out - u + v];
        visit(pose, Piece::Face(&corners.map(|corner| corner.scale(half_extents))));
    }
}
