//! Merging the coplanar triangles of a hull into polygons.

use kinetra_math::{Real, Vec3};

use super::Face;
use super::quickhull::Facet;

const UNMERGED: u32 = u32::MAX;

/// The polygons of a hull, over the same points as its facets.
pub(super) struct Polygons {
    pub faces: Vec<Face<f64>>,
    pub corners: Vec<u32>,
    pub face_of_facet: Vec<u32>,
}

/// Grows a face from each facet, largest first, over the facets within `tolerance` (m) of its plane.
pub(super) fn merge(points: &[Vec3<f64>], facets: &[Facet], tolerance: f64) -> Polygons {
    let corners_of = |facet: usize| facets[facet].corners.map(|index| points[index as usize]);
    let crosses: Vec<_> = (0..facets.len()).map(corners_of).map(|[a, b, c]| (b - a).cross(c - a)).collect();
    let mut order: Vec<_> = crosses.iter().map(|cross| cross.length()).zip(0usize..).collect();
    order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

    let mut merged = Polygons { faces: Vec::new(), corners: Vec::new(), face_of_facet: vec![UNMERGED; facets.len()] };
    let (mut region, mut members) = (Vec::new(), Vec::new());
    for (twice_area, seed) in order {
        if merged.face_of_facet[seed] != UNMERGED {
            continue;
        }
        let [a, b, c] = corners_of(seed);
        // A sliver's normal cannot be trusted, and it adds nothing to the face beside it.
        if twice_area <= tolerance * (b - a).length().larger((c - a).length()) {
            let beside = facets[seed].neighbors.map(|facet| merged.face_of_facet[facet as usize]);
            if let Some(face) = beside.into_iter().filter(|&face| face != UNMERGED).min() {
                merged.face_of_facet[seed] = face;
                continue;
            }
        }
        let (face, normal) = (merged.faces.len() as u32, crosses[seed].normalized().unwrap_or(Vec3::Z));
        merged.face_of_facet[seed] = face;
        region.push(seed);
        members.clear();
        while let Some(facet) = region.pop() {
            members.extend(facets[facet].corners);
            for beyond in facets[facet].neighbors.map(|beyond| beyond as usize) {
                let in_plane = |corner: &Vec3<f64>| normal.dot(*corner - a).abs() <= tolerance;
                if merged.face_of_facet[beyond] == UNMERGED && corners_of(beyond).iter().all(in_plane) {
                    merged.face_of_facet[beyond] = face;
                    region.push(beyond);
                }
            }
        }
        let start = merged.corners.len() as u32;
        let polygon = if members.len() > 3 { outline(points, &members, normal, tolerance) } else { Vec::new() };
        merged.corners.extend(if polygon.len() >= 3 { &polygon[..] } else { &facets[seed].corners });
        merged.faces.push(Face { normal, offset: normal.dot(a), corners: [start, merged.corners.len() as u32] });
    }
    merged
}

/// The corners of the convex polygon around coplanar points, anticlockwise about `normal`, by Andrew's monotone chain.
fn outline(points: &[Vec3<f64>], members: &[u32], normal: Vec3<f64>, tolerance: f64) -> Vec<u32> {
    let ([u, v], origin) = (normal.perpendiculars(), points[members[0] as usize]);
    let flatten = |&index: &u32| {
        let offset = points[index as usize] - origin;
        (robust::Coord { x: u.dot(offset), y: v.dot(offset) }, index)
    };
    let mut flat: Vec<_> = members.iter().map(flatten).collect();
    // Adding zero makes −0 and 0 sort alike.
    flat.sort_by(|(a, _), (b, _)| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    flat.dedup_by_key(|member| member.0);
    let mut polygon = Vec::new();
    for _ in ["lower chain", "upper chain"] {
        let mut chain: Vec<(robust::Coord<f64>, u32)> = Vec::new();
        for &member in &flat {
            while matches!(chain[..], [.., a, b] if robust::orient2d(a.0, b.0, member.0) <= 0.0) {
                chain.pop();
            }
            chain.push(member);
        }
        chain.pop();
        polygon.extend(chain.iter().map(|member| member.1));
        flat.reverse();
    }
    without_straight_corners(points, polygon, tolerance)
}

/// Drops corners while all those dropped stay within `tolerance` of the edge that replaces them.
fn without_straight_corners(points: &[Vec3<f64>], mut polygon: Vec<u32>, tolerance: f64) -> Vec<u32> {
    let at = |index: u32| points[index as usize];
    let Some(&any) = polygon.first() else { return polygon };
    // The corner farthest from any other is a true one.
    let reach = |k: &usize| (at(polygon[*k]) - at(any)).length_squared();
    let start = (0..polygon.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(0);
    polygon.rotate_left(start);
    polygon.push(polygon[0]);
    let (mut kept, mut last) = (vec![polygon[0]], 0);
    for corner in 1..polygon.len() - 1 {
        let (from, chord) = (at(polygon[last]), at(polygon[corner + 1]) - at(polygon[last]));
        let on_chord = |&index: &u32| {
            let offset = at(index) - from;
            let share = (offset.dot(chord) * chord.length_squared().inverse_or_zero()).clamped(0.0, 1.0);
            (offset - chord * share).length() <= tolerance
        };
        if !polygon[last + 1..=corner].iter().all(on_chord) {
            kept.push(polygon[corner]);
            last = corner;
        }
    }
    kept
}
