//! A mesh or a height field against a convex shape, with one manifold for each plane of contact.

use kinetra_math::{Pose, Scalar, Vec3};

use super::clip::Limits;
use super::collide::{Request, Scratch};
use super::convex::{Convex, Pair};
use super::feature;
use super::manifold::{Manifold, ManifoldPoint, deepest};
use super::seam::Floor;
use super::surface::Surface;
use super::triangle::{FLAT, Triangle};
use crate::Aabb;

/// How many of the latest planes a triangle is compared with, which keeps rough ground linear in its triangles.
pub(crate) const MOST_COMPARED: usize = 32;

/// The contacts of the triangles that share a plane and a material.
#[derive(Debug, Default)]
struct Group<S> {
    normal: Vec3<S>,
    material: Option<u16>,
    part: u32,
    /// A point of the plane.
    origin: Vec3<S>,
    /// The middle of one of the triangles.
    middle: Vec3<S>,
    points: Vec<ManifoldPoint<S>>,
}

/// The first `count` groups are in use; the rest keep their buffers.
#[derive(Debug, Default)]
pub(crate) struct Groups<S> {
    groups: Vec<Group<S>>,
    count: usize,
}

impl<S: Scalar> Groups<S> {
    fn add(&mut self, triangle: &Triangle<'_, S>, normal: Vec3<S>, points: &[ManifoldPoint<S>], slack: S) {
        let Some(deepest) = deepest(points) else { return };
        let (part, material) = (triangle.part, triangle.surface.material(triangle.part));
        let matches = |group: &Group<S>| {
            (group.normal - normal).abs().max_component() <= S::from_f64(FLAT)
                && group.material == material
                && normal.dot(group.origin - deepest.point).abs() <= slack * S::from_int(4)
        };
        let found = (0..self.count).rev().take(MOST_COMPARED).find(|&index| matches(&self.groups[index]));
        let index = found.unwrap_or_else(|| {
            if self.count == self.groups.len() {
                self.groups.push(Group::default());
            }
            let group = &mut self.groups[self.count];
            (group.normal, group.origin, group.material, group.part) = (normal, deepest.point, material, part);
            group.middle = Convex::triangle(triangle.corners).center();
            group.points.clear();
            self.count += 1;
            self.count - 1
        });
        let group = &mut self.groups[index];
        group.part = group.part.min(part);
        for point in points {
            let point = ManifoldPoint { feature: feature::on_triangle(point.feature, part), ..*point };
            let is_shared = feature::is_vertex_of_b(point.feature);
            match is_shared.then(|| group.points.iter_mut().find(|known| known.feature == point.feature)).flatten() {
                Some(known) if point.separation < known.separation => *known = point,
                Some(_) => {}
                None => group.points.push(point),
            }
        }
    }

    /// Empties the groups that `pair.b` could reach only by sinking through another: as it slides over a table, the
    /// table's side meets the sliver of it that is below the top.
    fn drop_buried(&mut self, pair: &Pair<'_, S>, slack: S) {
        for index in 0..self.count {
            let group = &self.groups[index];
            let buries = |cover: &Group<S>| {
                let floor = Floor { normal: cover.normal, point: cover.origin, slack };
                !cover.points.is_empty()
                    && floor.is_across(group.normal)
                    && floor.height(group.middle) < S::ZERO
                    && group.points.iter().all(|point| floor.is_over(point.point))
                    && floor.carries(pair)
            };
            if self.groups[..self.count].iter().take(MOST_COMPARED).any(buries) {
                self.groups[index].points.clear();
            }
        }
    }
}

/// Appends the manifolds, and returns a lower bound on the distance (m). `bounds` holds the convex shape, in the
/// surface's frame.
pub(crate) fn collide<S: Scalar>(
    surface: Surface<'_, S>,
    convex: Convex<'_, S>,
    surface_from_convex: &Pose<S>,
    bounds: Aabb<S>,
    request: Request<S>,
    scratch: &mut Scratch<S>,
    out: &mut Vec<Manifold<S>>,
) -> S {
    let Some((near, mut bound)) = request.search_box(bounds, surface.bounds()) else {
        return bounds.gap(surface.bounds());
    };
    // Working about the convex shape keeps the digits that the surface's coordinates would cost.
    let origin = surface_from_convex.translation;
    let pair = Pair::new(convex, convex, &Pose::from_rotation(surface_from_convex.rotation));
    let Scratch { searcher, clipper, groups, .. } = scratch;
    let (mut slack, is_under) = (S::ZERO, surface.covers(origin + pair.place(convex.center())));
    groups.count = 0;
    surface.visit(near, |part, corners, normal| {
        let corners = corners.map(|corner| corner - origin);
        let scale = Convex::triangle(corners).scale().larger(convex.scale());
        let limits = Limits { margin: request.margin, slack: convex.slack(scale) };
        let triangle = Triangle { surface, part, corners, normal, is_under };
        let (normal, distance) = triangle.collide(&pair, limits, request.method, searcher, clipper);
        (bound, slack) = (bound.smaller(distance), slack.larger(limits.slack));
        groups.add(&triangle, normal, &clipper.points, limits.slack);
    });
    groups.drop_buried(&pair, slack);
    for group in &mut groups.groups[..groups.count] {
        // The shape's own vertices go first, so that they win against the points where its edges cross triangles'.
        let mut vertices = 0;
        for index in 0..group.points.len() {
            if feature::is_vertex_of_b(group.points[index].feature) {
                group.points.swap(vertices, index);
                vertices += 1;
            }
        }
        out.extend(Manifold::reduced(group.normal, &group.points, slack).map(|mut manifold| {
            manifold.points.iter_mut().take(manifold.count.into()).for_each(|point| point.point += origin);
            Manifold { parts: [group.part, 0], ..manifold }
        }));
    }
    bound
}
