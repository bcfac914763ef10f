//! The segments of rope and rods.

use std::ops::Range;

use kinetra_math::{Quat, Vec3};

use super::repairs::Repairs;
use super::{Edge, Prepared, corners};
use crate::SceneError;

pub fn rope(welded: &[u32], segments: &[[u32; 2]], repairs: &mut Repairs) -> Vec<Edge> {
    repairs.distinct("segment", welded, segments).into_iter().map(|(_, ends)| Edge::joining(ends)).collect()
}

/// The edges, and the range of them that each strand has.
pub fn rods(
    welded: &[u32],
    strands: &[Vec<u32>],
    repairs: &mut Repairs,
) -> Result<(Vec<Edge>, Vec<Range<u32>>), SceneError> {
    let (mut edges, mut ranges, mut taken) = (Vec::new(), Vec::new(), vec![false; welded.len()]);
    for (index, strand) in strands.iter().enumerate() {
        let mut path: Vec<u32> = strand.iter().map(|&vertex| welded[vertex as usize]).collect();
        path.dedup();
        if path.len() < 2 {
            repairs.note("strand", index, "has no length, and is left out");
            continue;
        }
        if let Some(vertex) = path.iter().find(|&&vertex| std::mem::replace(&mut taken[vertex as usize], true)) {
            let problem = format!("its strand {index} uses vertex {vertex} again; give each strand its own vertices");
            return Err(repairs.item.error(problem));
        }
        let first = edges.len() as u32;
        edges.extend(path.windows(2).map(|pair| Edge::joining([pair[0], pair[1]])));
        ranges.push(first..edges.len() as u32);
    }
    Ok((edges, ranges))
}

impl Prepared {
    /// Each frame of a strand is the one before it, turned by the least that aligns it with its edge.
    pub(super) fn measure_lines(&mut self) {
        self.edges.iter_mut().for_each(|edge| *edge = Edge::between(&self.positions, edge.particles));
        for strand in &self.strands {
            let mut frame = Quat::IDENTITY;
            for edge in &self.edges[strand.start as usize..strand.end as usize] {
                let [start, end] = corners(&self.positions, edge.particles);
                frame = (Quat::between(frame * Vec3::Z, (end - start) / edge.length) * frame).renormalized();
                self.frames.push(frame);
            }
        }
    }
}
