//! The exact convex hull of a set of points, as triangles.
//!
//! Barber, Dobkin and Huhdanpaa, *The Quickhull Algorithm for Convex Hulls* (1996). Every decision is taken by
//! Shewchuk's exact orientation predicate, so no input can tear the surface.

use kinetra_math::Vec3;
use robust::Coord3D;

const NONE: u32 = u32::MAX;

/// A triangle of the hull, anticlockwise from outside.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub corners: [u32; 3],
    /// The facet beyond the edge from each corner to the next.
    pub neighbors: [u32; 3],
}

/// A facet of the growing hull, with the points that still lie above it.
struct Slot {
    facet: Facet,
    /// The head of a list through `Builder::next_outside`. It is the highest of the points.
    outside: u32,
    height: f64,
    alive: bool,
}

struct Builder<'a> {
    points: &'a [Vec3<f64>],
    slots: Vec<Slot>,
    next_outside: Vec<u32>,
    /// For a vertex on the horizon, the new facet whose base starts there.
    facet_from: Vec<u32>,
    visible: Vec<u32>,
}

/// The hull, or `None` if the points are within `thickness` of one plane.
pub(super) fn triangulate(points: &[Vec3<f64>], thickness: f64) -> Option<Vec<Facet>> {
    let [a, b, c, d] = first_tetrahedron(points, thickness)?;
    let unset = vec![NONE; points.len()];
    let mut builder =
        Builder { points, slots: Vec::new(), next_outside: unset.clone(), facet_from: unset, visible: Vec::new() };
    builder.add_facet([a, b, c], [1, 2, 3]);
    builder.add_facet([b, a, d], [0, 3, 2]);
    builder.add_facet([c, b, d], [0, 1, 3]);
    builder.add_facet([a, c, d], [0, 2, 1]);
    for point in 0..points.len() as u32 {
        builder.assign(point, 0);
    }
    // New facets join the end of the queue, and old ones never gain points.
    let mut index = 0;
    while let Some(slot) = builder.slots.get(index) {
        if slot.alive && slot.outside != NONE {
            builder.add_vertex(index as u32);
        }
        index += 1;
    }
    Some(builder.finish())
}

/// Four points far apart, the last below the triangle of the others.
fn first_tetrahedron(points: &[Vec3<f64>], thickness: f64) -> Option<[u32; 4]> {
    let farthest = |distance: &dyn Fn(Vec3<f64>) -> f64| {
        let (index, most) =
            points.iter().map(|&point| distance(point)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (most > thickness).then_some(index)
    };
    let a = farthest(&|point| (point - points[0]).length())?;
    let b = farthest(&|point| (point - points[a]).length())?;
    let along = (points[b] - points[a]).normalized()?;
    let c = farthest(&|point| (point - points[a]).cross(along).length())?;
    let normal = along.cross(points[c] - points[a]).normalized()?;
    let d = farthest(&|point| (point - points[a]).dot(normal).abs())?;
    let corners = if (points[d] - points[a]).dot(normal) < 0.0 { [a, b, c, d] } else { [b, a, c, d] };
    Some(corners.map(|index| index as u32))
}

impl Builder<'_> {
    /// A multiple of the point's height above the facet, with the exact sign.
    #[inline]
    fn height(&self, slot: usize, point: u32) -> f64 {
        let at = |index: u32| {
            let Vec3 { x, y, z } = self.points[index as usize];
            Coord3D { x, y, z }
        };
        let [a, b, c] = self.slots[slot].facet.corners;
        if point == a || point == b || point == c { 0.0 } else { -robust::orient3d(at(a), at(b), at(c), at(point)) }
    }

    fn add_facet(&mut self, corners: [u32; 3], neighbors: [u32; 3]) {
        self.slots.push(Slot { facet: Facet { corners, neighbors }, outside: NONE, height: 0.0, alive: true });
    }

    /// Gives the point to a facet from `first` on that it is above. If there is none, it is inside.
    fn assign(&mut self, point: u32, first: usize) {
        for index in first..self.slots.len() {
            let height = self.height(index, point);
            if height > 0.0 {
                let slot = &mut self.slots[index];
                if height > slot.height {
                    self.next_outside[point as usize] = slot.outside;
                    (slot.outside, slot.height) = (point, height);
                } else {
                    self.next_outside[point as usize] = self.next_outside[slot.outside as usize];
                    self.next_outside[slot.outside as usize] = point;
                }
                return;
            }
        }
    }

    /// Replaces the facets seen from the highest point above `start` by a cone from that point to their horizon.
    fn add_vertex(&mut self, start: u32) {
        let (eye, first_new) = (self.slots[start as usize].outside, self.slots.len());
        self.visible.clear();
        self.visible.push(start);
        self.slots[start as usize].alive = false;
        let mut visited = 0;
        while let Some(&seen) = self.visible.get(visited) {
            visited += 1;
            let Facet { corners, neighbors } = self.slots[seen as usize].facet;
            for (edge, beyond) in neighbors.into_iter().enumerate() {
                if !self.slots[beyond as usize].alive {
                    continue;
                }
                if self.height(beyond as usize, eye) > 0.0 {
                    self.slots[beyond as usize].alive = false;
                    self.visible.push(beyond);
                    continue;
                }
                let (from, to, new) = (corners[edge], corners[(edge + 1) % 3], self.slots.len() as u32);
                let kept = &mut self.slots[beyond as usize].facet;
                (0..3).filter(|&k| kept.corners[k] == to).for_each(|k| kept.neighbors[k] = new);
                self.facet_from[from as usize] = new;
                self.add_facet([from, to, eye], [beyond, NONE, NONE]);
            }
        }
        for new in first_new..self.slots.len() {
            let next = self.facet_from[self.slots[new].facet.corners[1] as usize];
            self.slots[new].facet.neighbors[1] = next;
            self.slots[next as usize].facet.neighbors[2] = new as u32;
        }
        for index in 0..self.visible.len() {
            let mut point = self.slots[self.visible[index] as usize].outside;
            while point != NONE {
                let next = self.next_outside[point as usize];
                self.assign(point, first_new);
                point = next;
            }
        }
    }

    fn finish(self) -> Vec<Facet> {
        let mut count = 0;
        let number = |slot: &Slot| {
            count += u32::from(slot.alive);
            count.wrapping_sub(1)
        };
        let numbers: Vec<u32> = self.slots.iter().map(number).collect();
        let renumbered =
            |slot: &Slot| Facet { neighbors: slot.facet.neighbors.map(|k| numbers[k as usize]), ..slot.facet };
        self.slots.iter().filter(|slot| slot.alive).map(renumbered).collect()
    }
}
