//! The triangles of cloth.

use std::collections::HashMap;

use kinetra_math::{Real, Vec3};

use super::repairs::Repairs;
use super::{Edge, Hinge, Prepared, area_vector, corners, signed_volume, sorted};
use crate::SceneError;
use crate::error::Item;

/// A triangle is flat if its height is less than this share of its longest side.
const FLAT: f64 = 1e-6;

/// One side of one triangle. Sides sort so that those of an edge are together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    edge: [u32; 2],
    triangle: u32,
    opposite: u32,
    /// Whether the triangle runs from the edge's lower end to its higher.
    rising: bool,
}

fn sides(triangles: &[[u32; 3]]) -> Vec<Side> {
    let of_triangle = |(triangle, &[a, b, c]): (u32, &[u32; 3])| {
        [[a, b, c], [b, c, a], [c, a, b]].map(|[a, b, opposite]| Side {
            edge: sorted([a, b]),
            triangle,
            opposite,
            rising: a < b,
        })
    };
    let mut sides: Vec<Side> = (0..).zip(triangles).flat_map(of_triangle).collect();
    sides.sort_unstable();
    sides
}

fn by_edge(sides: &[Side]) -> impl Iterator<Item = &[Side]> {
    sides.chunk_by(|a, b| a.edge == b.edge)
}

/// Distinct triangles that have an area, at most two at an edge, wound alike.
pub fn repair(
    vertices: &[Vec3<f64>],
    welded: &[u32],
    triangles: &[[u32; 3]],
    has_cavities: bool,
    repairs: &mut Repairs,
) -> Result<Vec<[u32; 3]>, SceneError> {
    let mut numbered = repairs.distinct("triangle", welded, triangles);
    mend_flat(vertices, &mut numbered, repairs);
    let (numbers, mut triangles): (Vec<usize>, Vec<[u32; 3]>) = numbered.into_iter().unzip();
    let sides = sides(&triangles);
    if let Some(shared) = by_edge(&sides).find(|shared| shared.len() > 2) {
        let ([a, b], users) = (shared[0].edge, shared.iter().take(4).map(|side| numbers[side.triangle as usize]));
        return Err(repairs.item.error(format_args!(
            "its triangles {:?} share the edge from vertex {a} to {b}; give an edge at most two",
            users.collect::<Vec<_>>()
        )));
    }
    for triangle in wrongly_wound(vertices, &triangles, &sides, has_cavities) {
        triangles[triangle].swap(1, 2);
        repairs.note("triangle", numbers[triangle], "faces the wrong way, and is turned over");
    }
    Ok(triangles)
}

/// A flat triangle's corners, with the ends of its longest side first.
fn flat(vertices: &[Vec3<f64>], [a, b, c]: [u32; 3]) -> Option<[u32; 3]> {
    let base = |[a, b, _]: [u32; 3]| (vertices[b as usize] - vertices[a as usize]).length_squared();
    let turned =
        [[b, c, a], [c, a, b]].into_iter().fold([a, b, c], |best, it| if base(it) > base(best) { it } else { best });
    (2.0 * area_vector(corners(vertices, turned)).length() <= FLAT * base(turned)).then_some(turned)
}

/// A flat triangle seals a T-junction, so leaving it out would tear the cloth. Instead the triangle across its longest
/// side is split at its middle corner. That may give the next flat one a sound neighbour, hence the rounds.
fn mend_flat(vertices: &[Vec3<f64>], triangles: &mut Vec<(usize, [u32; 3])>, repairs: &mut Repairs) {
    const ROUNDS: usize = 32;
    for _ in 0..ROUNDS {
        let flats = triangles.iter().enumerate().filter_map(|(at, it)| Some((at, flat(vertices, it.1)?)));
        let mut by_base: HashMap<_, _> = flats.map(|(at, [a, b, middle])| (sorted([a, b]), (at, middle))).collect();
        let count = by_base.len();
        for at in 0..triangles.len() {
            let [a, b, c] = triangles[at].1;
            if by_base.is_empty() || flat(vertices, [a, b, c]).is_some() {
                continue;
            }
            let mut turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
            if let Some(([a, b, c], (other, middle))) =
                turns.find_map(|it| Some((it, by_base.remove(&sorted([it[0], it[1]]))?)))
            {
                (triangles[at].1, triangles[other].1) = ([a, middle, c], [middle, b, c]);
                repairs.note("triangle", triangles[other].0, "has no area, and takes a part of its neighbour");
            }
        }
        if by_base.len() == count {
            break;
        }
    }
    for (number, _) in triangles.extract_if(.., |it| flat(vertices, it.1).is_some()) {
        repairs.note("triangle", number, "has no area, and is left out");
    }
}

/// In each connected piece: those that face inward if it is closed, or else those that are wound as the fewer are.
/// Where there may be cavities, a piece is inside out only if the whole is.
fn wrongly_wound(vertices: &[Vec3<f64>], triangles: &[[u32; 3]], sides: &[Side], has_cavities: bool) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); triangles.len()];
    for shared in by_edge(sides) {
        if let [a, b] = shared {
            neighbours[a.triangle as usize].push((b.triangle as usize, a.rising == b.rising));
            neighbours[b.triangle as usize].push((a.triangle as usize, a.rising == b.rising));
        }
    }
    let (mut opposed, mut wrong, mut whole) = (vec![None; triangles.len()], vec![false; triangles.len()], 0.0);
    for seed in 0..triangles.len() {
        if opposed[seed].is_some() {
            continue;
        }
        opposed[seed] = Some(false);
        let (mut piece, mut next, mut volume) = (vec![(seed, false)], 0, 0.0);
        while let Some(&(triangle, is_opposed)) = piece.get(next) {
            next += 1;
            let [a, b, c] = corners(vertices, triangles[triangle]);
            volume +=
                signed_volume([vertices[triangles[seed][0] as usize], a, b, c]) * if is_opposed { -1.0 } else { 1.0 };
            for &(neighbour, differs) in &neighbours[triangle] {
                if opposed[neighbour].is_none() {
                    opposed[neighbour] = Some(is_opposed != differs);
                    piece.push((neighbour, is_opposed != differs));
                }
            }
        }
        let seed_is_wrong = match !has_cavities && piece.iter().all(|&(triangle, _)| neighbours[triangle].len() == 3) {
            true => volume < 0.0,
            false => 2 * piece.iter().filter(|(_, is_opposed)| *is_opposed).count() > piece.len(),
        };
        whole += if seed_is_wrong { -volume } else { volume };
        piece.into_iter().for_each(|(triangle, is_opposed)| wrong[triangle] = is_opposed != seed_is_wrong);
    }
    (0..triangles.len()).filter(|&triangle| wrong[triangle] != (has_cavities && whole < 0.0)).collect()
}

impl Prepared {
    pub(super) fn measure_cloth(&mut self, item: Item, must_be_closed: bool) -> Result<(), SceneError> {
        let mut opening = None;
        for shared in by_edge(&sides(&self.triangles)) {
            let mut edge = Edge::between(&self.positions, shared[0].edge);
            for side in shared {
                let [a, b, c] = corners(&self.positions, [side.edge[0], side.edge[1], side.opposite]);
                let area = area_vector([a, b, c]).length();
                edge.area += area;
                edge.cotangent_weight += (a - c).dot(b - c) / (4.0 * area);
            }
            if let [first, second] = shared {
                let [low, high] = edge.particles;
                let [a, b] = if first.rising { [low, high] } else { [high, low] };
                let particles = [a, b, first.opposite, second.opposite];
                let [a, b, c, d] = corners(&self.positions, particles);
                let (from, to) = (area_vector([a, b, c]), area_vector([b, a, d]));
                let angle = Real::arctangent(from.cross(to).dot(b - a) / edge.length, from.dot(to));
                self.hinges.push(Hinge { particles, edge: self.edges.len() as u32, angle });
            }
            if !matches!(shared, [first, second] if first.rising != second.rising) {
                opening.get_or_insert(edge.particles);
            }
            self.edges.push(edge);
        }
        match opening {
            None => self.volume = self.enclosed_volume(),
            Some(edge) if must_be_closed => {
                let [a, b] = edge.map(|particle| self.vertex_of(particle));
                return Err(item.error(format_args!("it is open at the edge from vertex {a} to {b}; close the mesh")));
            }
            Some(_) => {}
        }
        item.require(self.volume > 0.0 || !must_be_closed, "it encloses no volume; give it one")
    }

    pub(super) fn enclosed_volume(&self) -> f64 {
        let triangles = self.triangles.iter().map(|&triangle| corners(&self.positions, triangle));
        triangles.map(|[a, b, c]| signed_volume([Vec3::ZERO, a, b, c])).sum()
    }
}
