//! Closing the small holes of a mesh, so that it has an inside.

use std::collections::BTreeMap;

use kinetra_math::Vec3;

use super::solid::area_vector;

/// The largest hole that is closed, as a share of the mesh's area. A larger one is the mouth of a cavity.
const LARGEST_HOLE: f64 = 0.05;
/// If the small holes together are more than this share, they are the rims of loose sheets, and stay open.
const ALL_HOLES: f64 = 0.2;

type Triangle = [Vec3<f64>; 3];

/// A fan of triangles across each small hole. The mesh's triangles may face either way, and so may these.
pub(super) fn caps(triangles: &[Triangle]) -> Vec<Triangle> {
    let mut edges: Vec<_> = triangles
        .iter()
        .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
        .map(|edge| edge.map(|end| end.to_array().map(f64::to_bits)))
        .collect();
    edges.iter_mut().for_each(|edge| edge.sort_unstable());
    edges.sort_unstable();
    let mut rims = BTreeMap::<_, Vec<_>>::new();
    for &[from, to] in edges.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1).map(|uses| &uses[0]) {
        rims.entry(from).or_default().push(to);
        rims.entry(to).or_default().push(from);
    }
    let area = |triangles: &[Triangle]| triangles.iter().map(|corners| area_vector(corners).length()).sum::<f64>();
    let (total, mut caps) = (area(triangles), Vec::new());
    while let Some((&first, _)) = rims.first_key_value() {
        let (mut waiting, mut rim) = (vec![first], Vec::new());
        while let Some(from) = waiting.pop() {
            for to in rims.remove(&from).into_iter().flatten() {
                waiting.push(to);
                rim.extend((from < to).then(|| [from, to].map(|end| Vec3::from(end.map(f64::from_bits)))));
            }
        }
        let middle = rim.iter().fold(Vec3::ZERO, |sum, &[from, to]| sum + from + to) / (2 * rim.len()) as f64;
        let fan: Vec<_> = rim.iter().map(|&[from, to]| [from, to, middle]).collect();
        if area(&fan) <= LARGEST_HOLE * total {
            caps.extend(fan);
        }
    }
    if area(&caps) <= ALL_HOLES * total { caps } else { Vec::new() }
}
