//! The tetrahedra of a solid.

use kinetra_math::Vec3;

use super::repairs::Repairs;
use super::{Edge, Prepared, corners, signed_volume, sorted};
use crate::SceneError;

/// A tetrahedron is flat if its volume is less than this share of the cube on its longest edge.
const FLAT: f64 = 1e-8;

pub fn edges_of([a, b, c, d]: [u32; 4]) -> [[u32; 2]; 6] {
    [[a, b], [a, c], [a, d], [b, c], [b, d], [c, d]]
}

/// Each face, anticlockwise from outside, with the index of its tetrahedron. Those that coincide are together.
pub fn faces(tetrahedra: &[[u32; 4]]) -> Vec<([u32; 3], usize)> {
    let of_one = |(index, &[a, b, c, d]): (usize, &[u32; 4])| {
        [[a, c, b], [a, b, d], [b, c, d], [a, d, c]].map(|face| (face, index))
    };
    let mut faces: Vec<_> = tetrahedra.iter().enumerate().flat_map(of_one).collect();
    faces.sort_by_cached_key(|&(face, _)| sorted(face));
    faces
}

type Repaired = (Vec<[u32; 4]>, Vec<[u32; 3]>);

/// Distinct tetrahedra of positive volume, and their surface.
pub fn repair(
    vertices: &[Vec3<f64>],
    welded: &[u32],
    given: &[[u32; 4]],
    repairs: &mut Repairs,
) -> Result<Repaired, SceneError> {
    let (mut numbers, mut tetrahedra) = (Vec::new(), Vec::new());
    for (number, mut tetrahedron) in repairs.distinct("tetrahedron", welded, given) {
        let volume = signed_volume(corners(vertices, tetrahedron));
        let longest =
            edges_of(tetrahedron).map(|it| Edge::between(vertices, it).length).into_iter().fold(0.0, f64::max);
        if volume.abs() <= FLAT * longest * longest * longest {
            repairs.note("tetrahedron", number, "has no volume, and is left out");
            continue;
        }
        if volume < 0.0 {
            tetrahedron.swap(1, 2);
            repairs.note("tetrahedron", number, "is inverted, and has two corners swapped");
        }
        numbers.push(number);
        tetrahedra.push(tetrahedron);
    }

    let is_rising = |[a, b, c]: [u32; 3]| (a < b) ^ (b < c) ^ (a < c);
    let mut surface = Vec::new();
    for shared in faces(&tetrahedra).chunk_by(|a, b| sorted(a.0) == sorted(b.0)) {
        match shared {
            [(face, _)] => surface.push(*face),
            [(first, _), (second, _)] if is_rising(*first) != is_rising(*second) => {}
            _ => {
                let users: Vec<_> = shared.iter().take(4).map(|&(_, index)| numbers[index]).collect();
                return Err(repairs.item.error(format_args!(
                    "its tetrahedra {users:?} overlap at the face of vertices {:?}; untangle the mesh",
                    sorted(shared[0].0)
                )));
            }
        }
    }
    Ok((tetrahedra, surface))
}

impl Prepared {
    pub(super) fn measure_solid(&mut self) {
        let mut edges: Vec<_> = self.tetrahedra.iter().copied().flat_map(edges_of).map(sorted).collect();
        edges.sort_unstable();
        edges.dedup();
        self.edges = edges.into_iter().map(|ends| Edge::between(&self.positions, ends)).collect();
        self.volume = self.enclosed_volume();
    }
}
