//! The order of the particles: in compact blocks that fit a cache, and that threads can take at once.

use kinetra_math::{MAX_LANES, Vec3};
use kinetra_scene::internal::Prepared;

/// The most particles in a block of cloth or of a solid.
const BLOCK: usize = 1024;

pub(super) struct Layout {
    /// The prepared mesh's particle in each slot.
    pub particles: Vec<u32>,
    /// The slot of each of those particles.
    pub slots: Vec<u32>,
    /// The numbers of particles and of segments in each block.
    pub blocks: Vec<[usize; 2]>,
    /// Of rope and rods: the slots along each strand. Segments are numbered along them.
    pub strands: Vec<Vec<u32>>,
}

impl Layout {
    pub fn new(mesh: &Prepared) -> Self {
        let mut particles: Vec<u32> = (0..mesh.positions.len() as u32).collect();
        let (mut blocks, mut strands) = (Vec::new(), Vec::<Vec<u32>>::new());
        if !mesh.triangles.is_empty() {
            cut(&mut particles, &mesh.positions, &mut blocks);
        } else if mesh.strands.is_empty() {
            strands = chains(mesh);
            blocks.push([particles.len(), mesh.edges.len()]);
        } else {
            for edges in mesh.strands.iter().map(|range| &mesh.edges[range.start as usize..range.end as usize]) {
                strands
                    .push([edges[0].particles[0]].into_iter().chain(edges.iter().map(|it| it.particles[1])).collect());
            }
            particles = strands.concat();
            let per_block = (BLOCK * strands.len() / particles.len()).max(1).next_multiple_of(MAX_LANES);
            let counts = strands.chunks(per_block).map(|block| (block.iter().map(Vec::len).sum(), block.len()));
            blocks.extend(counts.map(|(particles, strands): (usize, usize)| [particles, particles - strands]));
        }
        let mut slots = vec![0; particles.len()];
        (0..).zip(&particles).for_each(|(slot, &particle)| slots[particle as usize] = slot);
        strands.iter_mut().flatten().for_each(|particle| *particle = slots[*particle as usize]);
        Self { particles, slots, blocks, strands }
    }
}

fn cut(particles: &mut [u32], positions: &[Vec3<f64>], blocks: &mut Vec<[usize; 2]>) {
    let pieces = particles.len().div_ceil(BLOCK);
    if pieces == 1 {
        particles.sort_unstable();
        return blocks.push([particles.len(), 0]);
    }
    let (low, high) = bisect(particles, positions, particles.len() * (pieces / 2) / pieces);
    cut(low, positions, blocks);
    cut(high, positions, blocks);
}

/// Splits off the `count` items that come first along the longest side of their bounds.
pub(super) fn bisect<'a>(items: &'a mut [u32], places: &[Vec3<f64>], count: usize) -> (&'a mut [u32], &'a mut [u32]) {
    let at = |item: &u32| places[*item as usize];
    let extreme = |pick: fn(Vec3<f64>, Vec3<f64>) -> Vec3<f64>| items.iter().map(at).fold(at(&items[0]), pick);
    let sides = extreme(Vec3::max) - extreme(Vec3::min);
    let axis = (0..3).find(|&axis| sides[axis] == sides.max_component()).unwrap_or(0);
    items.sort_unstable_by(|a, b| at(a)[axis].total_cmp(&at(b)[axis]).then(a.cmp(b)));
    items.split_at_mut(count)
}

/// A net's segments as chains from knot to knot. None has a particle twice, so a ring becomes two.
fn chains(mesh: &Prepared) -> Vec<Vec<u32>> {
    let mut edges_at = vec![Vec::new(); mesh.positions.len()];
    for (index, edge) in mesh.edges.iter().enumerate() {
        edge.particles.iter().for_each(|&particle| edges_at[particle as usize].push(index));
    }
    let (mut used, mut chains) = (vec![false; mesh.edges.len()], Vec::new());
    let knots = (0..edges_at.len()).filter(|&particle| edges_at[particle].len() != 2);
    for start in knots.chain(0..edges_at.len()) {
        for &first in &edges_at[start] {
            let (mut chain, mut next) = (vec![start as u32], Some(first));
            while let Some(edge) = next.filter(|&edge| !std::mem::replace(&mut used[edge], true)) {
                let [a, b] = mesh.edges[edge].particles;
                let end = if chain.last() == Some(&a) { b } else { a };
                chain.push(end);
                let onward = &edges_at[end as usize];
                next = onward.iter().copied().find(|&other| other != edge && onward.len() == 2);
            }
            match chain.len() {
                1 => {}
                count if chain[count - 1] == chain[0] => {
                    chains.extend([chain[..=count / 2].to_vec(), chain[count / 2..].to_vec()]);
                }
                _ => chains.push(chain),
            }
        }
    }
    chains
}
