//! Outlines and marks, as a painter's lines.

use kinetra_collision::Aabb;
use kinetra_dynamics::JointKind;
use kinetra_math::Vec3;

use super::Painter;
use crate::piece::{self, CHORDS, Piece, Round, on_circle};
use crate::{Color, Point, Pose};

/// A plane is a grid with a line each metre, this far from its origin.
const GRID_REACH: i32 = 10;

const AXES: [(Point, Color); 3] =
    [(Vec3::X, [0.9, 0.2, 0.2, 1.0]), (Vec3::Y, [0.2, 0.8, 0.2, 1.0]), (Vec3::Z, [0.25, 0.4, 1.0, 1.0])];

/// It passes on nothing that is not finite.
pub(super) struct Pen<'a> {
    pub painter: &'a mut dyn Painter,
    /// Of marks (m).
    pub size: f64,
}

impl Pen<'_> {
    pub fn line(&mut self, from: Point, to: Point, color: Color) {
        if from != to && from.is_finite() && to.is_finite() {
            self.painter.line(from, to, color);
        }
    }

    pub fn point(&mut self, at: Point, color: Color) {
        if at.is_finite() {
            self.painter.point(at, color);
        }
    }

    pub fn arrow(&mut self, from: Point, vector: Point, color: Color) {
        let Some(along) = vector.normalized() else { return };
        let (tip, head) = (from + vector, (vector.length() / 4.0).min(self.size / 2.0));
        self.line(from, tip, color);
        for side in along.perpendiculars().into_iter().flat_map(|side| [side, -side]) {
            self.line(tip, tip + (side * 0.35 - along) * head, color);
        }
    }

    /// A point, and a mark along a unit vector.
    pub fn normal(&mut self, at: Point, normal: Point, color: Color) {
        self.point(at, color);
        self.line(at, at + normal * (self.size / 2.0), color);
    }

    /// About z.
    pub fn circle(&mut self, pose: Pose, radius: f64, color: Color) {
        let point = |chord| pose * (on_circle(chord) * radius);
        (0..CHORDS).for_each(|chord| self.line(point(chord), point(chord + 1), color));
    }

    pub fn axes(&mut self, pose: Pose) {
        AXES.into_iter().for_each(|(axis, color)| self.line(pose.translation, pose * (axis * self.size), color));
    }

    pub fn bounds(&mut self, Aabb { min, max }: Aabb<f64>, color: Color) {
        let center = Pose::from_translation((min + max) / 2.0);
        piece::of_cuboid((max - min) / 2.0, center, &mut |pose, piece| self.outline(pose, piece, color));
    }

    pub fn joint(&mut self, kind: JointKind, pose: Pose, color: Color) {
        let (at, axis) = (pose.translation, pose.rotation * Vec3::Z * self.size);
        match kind {
            JointKind::Hinge => {
                self.arrow(at - axis, axis * 2.0, color);
                self.circle(pose, self.size / 2.0, color);
                self.line(at, pose * (Vec3::X * (self.size / 2.0)), color);
            }
            JointKind::Slide => [axis, -axis].into_iter().for_each(|way| self.arrow(at, way, color)),
            JointKind::Ball => {
                self.outline(pose, Piece::Round(Round::Ellipsoid { radii: Vec3::repeat(self.size / 2.0) }), color);
            }
            _ => return,
        }
        self.point(at, color);
    }

    /// The rims of a wheel about y, and a spoke on each.
    pub fn wheel(&mut self, pose: Pose, radius: f64, width: f64, color: Color) {
        let turn = kinetra_math::Quat::between(Vec3::Z, Vec3::Y);
        for rim in [-0.5, 0.5].map(|side| pose * Pose::new(Vec3::Y * (side * width), turn)) {
            self.circle(rim, radius, color);
            self.line(rim.translation, rim * (Vec3::X * radius), color);
        }
    }

    /// Each edge once.
    pub fn elements(&mut self, vertices: &[Point], triangles: &[[u32; 3]], segments: &[[u32; 2]], color: Color) {
        let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut edges: Vec<_> = sides.chain(segments.iter().copied()).map(|[a, b]| [a.min(b), a.max(b)]).collect();
        edges.sort_unstable();
        edges.dedup();
        edges.into_iter().for_each(|[a, b]| self.line(vertices[a as usize], vertices[b as usize], color));
    }

    pub fn outline(&mut self, pose: Pose, piece: Piece, color: Color) {
        let mut line = |from: Point, to: Point| self.line(pose * from, pose * to, color);
        match piece {
            Piece::Round(round) => {
                let rings = round.rings();
                for ring in rings.iter().filter(|ring| ring.is_edge) {
                    (0..CHORDS).for_each(|chord| line(ring.point(chord), ring.point(chord + 1)));
                }
                for chord in (0..CHORDS).step_by(CHORDS / 4) {
                    rings.windows(2).for_each(|pair| line(pair[0].point(chord), pair[1].point(chord)));
                }
            }
            Piece::Face(corners) => {
                // The face beyond an edge runs along it the other way.
                let edges = corners.iter().zip(corners.iter().cycle().skip(1));
                edges.filter(|(from, to)| from.to_array() < to.to_array()).for_each(|(&from, &to)| line(from, to));
            }
            Piece::Triangle([a, b, c]) => [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to)),
            Piece::Plane => {
                let reach = f64::from(GRID_REACH);
                for offset in (-GRID_REACH..=GRID_REACH).map(f64::from) {
                    line(Vec3::new(offset, -reach, 0.0), Vec3::new(offset, reach, 0.0));
                    line(Vec3::new(-reach, offset, 0.0), Vec3::new(reach, offset, 0.0));
                }
            }
        }
    }
}
