//! The constraints of an articulated problem, and what they do to its linkage as Newton's method moves.
//!
//! An *edge* is a spring whose force is clamped. A constraint of one row is one edge, and a pyramid is two for each row
//! of friction. The linkage holds each constraint's law as a straight line. After a step it needs to be told only of
//! those that have left their line: by how much, which is their *surprise*, and how their curvature has changed.

use kinetra_math::{Chunk, Lanes, Mask};

use super::bridges::Bridges;
use super::cone::{Cone, Zone, with_rows};
use super::linkage::{Linkage, Six, dot, for_rows, in_bias};
use super::pyramid::Pyramid;
use super::recall::{Key, Recall};

/// Where a row acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grip {
    /// On one degree of freedom. The first number of its wrench is its force there.
    Dof(u32),
    /// On a body or a pair of them, with its wrench.
    Body(u32),
    /// As a row of the [`Bridges`].
    Bridge(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub grip: Grip,
    pub key: Key,
    /// Its force counts for this row, and times `slope` for the row `across`.
    pub row: u32,
    pub across: u32,
    pub slope: f64,
    pub wrench: [f64; 8],
}

impl Edge {
    const IDLE: Self = Self { grip: Grip::Dof(0), key: Key::NONE, row: 0, across: 0, slope: 0.0, wrench: [0.0; 8] };
}

/// What the edges in half of an [`Eight`] are.
#[derive(Clone, Copy, Debug)]
struct Four {
    /// How many of `edges` it has. With none, it is `pyramid`.
    count: usize,
    edges: [Edge; 4],
    pyramid: Pyramid,
}

impl Four {
    const IDLE: Self = Self { count: 0, edges: [Edge::IDLE; 4], pyramid: Pyramid::IDLE };

    #[inline(always)]
    fn edges(&self) -> &[Edge] {
        &self.edges[..self.count.min(4)]
    }
}

/// The lanes of the [`Four`] of this index.
#[inline(always)]
fn half(Chunk(lanes): &Six, four: usize) -> &[f64; 4] {
    &lanes.as_chunks().0[four % 2]
}

#[inline(always)]
fn half_mut(Chunk(lanes): &mut Six, four: usize) -> &mut [f64; 4] {
    &mut lanes.as_chunks_mut().0[four % 2]
}

#[derive(Clone, Copy, Debug)]
struct Eight {
    stiffness: Chunk<f64>,
    /// The bounds of the force.
    low: Chunk<f64>,
    high: Chunk<f64>,
    /// The acceleration less the reference, and its change along the direction.
    excess: Chunk<f64>,
    change: Chunk<f64>,
    force: Chunk<f64>,
    /// The curvature that the linkage has for it.
    held: Chunk<f64>,
    /// The code of its zone in the last solve, or zero.
    recalled: Chunk<f64>,
}

/// An edge's zones.
pub(super) const SPRING: u8 = 1;
pub(super) const AT_LOW: u8 = 2;
const AT_HIGH: u8 = 3;

impl Eight {
    /// Edges that give no force.
    const IDLE: Self = {
        let zero = Chunk::ZERO;
        Self {
            stiffness: zero,
            low: zero,
            high: zero,
            excess: zero,
            change: zero,
            force: zero,
            held: zero,
            recalled: zero,
        }
    };

    /// At `step` from the excess: the force, the curvature, the surprise, and whether it has left its line.
    #[inline(always)]
    fn law<L: Lanes<Scalar = f64>>(&self, step: L) -> (L, L, L, L::Mask) {
        let (stiffness, low, high) = (self.stiffness.lanes(step), self.low.lanes(step), self.high.lanes(step));
        let (spring, zero) = (-(stiffness * (self.excess.lanes(step) + step)), step.zero());
        let (is_low, is_high) = (spring.less_or_equal(low), high.less_or_equal(spring));
        let force = L::select(is_low, low, L::select(is_high, high, spring));
        let (curvature, held) = (L::select(is_low | is_high, zero, stiffness), self.held.lanes(step));
        let surprise = force - (self.force.lanes(step) - held * step);
        let is_straight = (zero.less(curvature) & zero.less(held)) | surprise.abs().less_or_equal(zero);
        let keeps = is_straight & (curvature - held).abs().less_or_equal(zero);
        (force, curvature, L::select(is_straight, zero, surprise), !keeps)
    }

    /// The force and the curvature on the line of its recalled zone. Without one they stay as given.
    #[inline(always)]
    fn recalled_line<L: Lanes<Scalar = f64>>(&self, excess: L, [force, curvature]: [L; 2]) -> [L; 2] {
        let (zone, stiffness, zero) = (self.recalled.lanes(excess), self.stiffness.lanes(excess), excess.zero());
        let (is_spring, is_low) = (zone.less(zero.splat(AT_LOW.into())), zone.less(zero.splat(AT_HIGH.into())));
        let bound = L::select(is_low, self.low.lanes(zero), self.high.lanes(zero));
        let recalled = L::select(is_spring, -(stiffness * excess), bound);
        // A key may have passed to a row that has no such bound.
        let holds = zero.less(zone) & recalled.abs().less(zero.splat(f64::MAX));
        [L::select(holds, recalled, force), L::select(holds, L::select(is_spring, stiffness, zero), curvature)]
    }
}

/// How the laws differ from their lines after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Departure {
    None,
    /// Cones slide as they did.
    Smooth,
    Switched,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Constraints {
    /// As far as `count`. The rest is memory to reuse.
    fours: Vec<Four>,
    eights: Vec<Eight>,
    count: usize,
    /// The one that has room for more edges, if any has.
    open: Option<usize>,
    /// As far as `cone_count`.
    cones: Vec<Cone>,
    cone_count: usize,
    pub bridges: Bridges,
    /// Whether a line is that of a recalled zone, and so does not touch its law where the solve is.
    pub is_astray: bool,
}

impl Constraints {
    #[inline(always)]
    pub fn clear(&mut self, dofs: usize) {
        (self.count, self.open, self.cone_count) = (0, None, 0);
        self.bridges.clear(dofs);
    }

    /// Returns its index.
    #[inline(always)]
    fn add_four(&mut self) -> usize {
        #[cold]
        fn grow(fours: &mut Vec<Four>, eights: &mut Vec<Eight>) {
            fours.resize(2 * fours.len() + 8, Four::IDLE);
            eights.resize(fours.len() / 2, Eight::IDLE);
        }
        let index = self.count;
        if index == self.fours.len() {
            grow(&mut self.fours, &mut self.eights);
        }
        if index.is_multiple_of(2) {
            self.eights[index / 2] = Eight::IDLE;
        }
        (self.fours[index].count, self.count) = (0, index + 1);
        index
    }

    #[inline(always)]
    pub fn add_edge(&mut self, edge: Edge, stiffness: f64, [low, high]: [f64; 2], offset: f64) {
        let index = if let Some(open) = self.open { open } else { self.add_four() };
        let (four, it) = (&mut self.fours[index], &mut self.eights[index / 2]);
        let (place, lane) = (four.count % 4, 4 * (index % 2) + four.count % 4);
        (it.stiffness.0[lane], it.low.0[lane], it.high.0[lane], it.excess.0[lane]) = (stiffness, low, high, offset);
        (four.edges[place], four.count) = (edge, place + 1);
        self.open = (place < 3).then_some(index);
    }

    /// `offsets` are by row. The caller fills in the rest of it, in place: a copy would wait for its many small stores.
    #[inline(always)]
    pub fn add_pyramid(&mut self, friction: [f64; 2], stiffness: f64, offsets: [f64; 3]) -> &mut Pyramid {
        let index = self.add_four();
        let (it, pyramid) = (&mut self.eights[index / 2], &mut self.fours[index].pyramid);
        pyramid.friction = friction;
        *half_mut(&mut it.stiffness, index) = [stiffness; 4];
        *half_mut(&mut it.high, index) = [f64::MAX; 4];
        *half_mut(&mut it.excess, index) = pyramid.on_edges(offsets);
        pyramid
    }

    /// The caller [starts](Cone::start) it.
    #[inline(always)]
    pub fn add_cone(&mut self) -> &mut Cone {
        #[cold]
        fn grow(cones: &mut Vec<Cone>) {
            cones.push(Cone::IDLE);
        }
        if self.cone_count == self.cones.len() {
            grow(&mut self.cones);
        }
        self.cone_count += 1;
        &mut self.cones[self.cone_count - 1]
    }

    /// Looks up each one's zone in what [`Self::write_results`] wrote in the last solve. Returns whether that gives
    /// each a line, so that no guess is needed.
    pub fn recall(&mut self, zones: &[u32]) -> bool {
        let (mut recall, mut is_whole) = (Recall::new(zones), true);
        for (index, four) in self.fours[..self.count].iter().enumerate() {
            let recalled = half_mut(&mut self.eights[index / 2].recalled, index);
            if four.count == 0 {
                match recall.find_set(four.pyramid.key) {
                    Some(springs) => *recalled = Pyramid::zones(springs),
                    None => is_whole = false,
                }
            }
            for (zone, edge) in recalled.iter_mut().zip(four.edges()) {
                let code = recall.find(edge.key);
                (*zone, is_whole) = (code.into(), is_whole & (code != 0));
            }
        }
        for cone in &mut self.cones[..self.cone_count] {
            cone.recalled = Zone::of_code(recall.find(cone.key));
            is_whole &= cone.recalled.is_some_and(|zone| zone != Zone::Sliding);
        }
        is_whole
    }

    /// Takes the linkage's rates and motions as the direction.
    #[inline(always)]
    pub fn aim<L: Lanes<Scalar = f64>>(&mut self, linkage: &mut Linkage, zero: L) {
        self.bridges.move_pairs(linkage, zero);
        let (motions, rates) = (&linkage.motions[..], &linkage.rates[..]);
        for (index, four) in self.fours[..self.count].iter().enumerate() {
            let changes = half_mut(&mut self.eights[index / 2].change, index);
            if four.count == 0 {
                *changes = four.pyramid.changes(motions, zero);
            }
            for (change, edge) in changes.iter_mut().zip(four.edges()) {
                *change = match edge.grip {
                    Grip::Dof(dof) => rates[dof as usize] * edge.wrench[0],
                    Grip::Body(body) => dot(zero.load(&edge.wrench), motions[body as usize].lanes(zero)),
                    Grip::Bridge(bridge) => self.bridges.project(bridge as usize, rates, zero),
                };
            }
        }
        for cone in &mut self.cones[..self.cone_count] {
            with_rows!(cone, |rows| cone.aim(rows, motions[cone.body].lanes(zero), zero));
        }
    }

    /// By how much the cost's slope and curvature, at `length` along the direction, are above those of the lines.
    #[inline(always)]
    pub fn derivatives<L: Lanes<Scalar = f64>>(&self, length: f64, zero: L) -> (f64, f64) {
        let (mut slope, mut curvature) = (zero, zero);
        for it in &self.eights[..self.count.div_ceil(2)] {
            let change = it.change.lanes(zero);
            let (_, own, surprise, _) = it.law(change * zero.splat(length));
            slope -= surprise * change;
            curvature += (own - it.held.lanes(zero)) * change * change;
        }
        let (mut slope, mut curvature) = (Chunk::of(slope).sum(), Chunk::of(curvature).sum());
        for cone in &self.cones[..self.cone_count] {
            let own = cone.derivatives(length);
            (slope, curvature) = (slope + own.0, curvature + own.1);
        }
        (slope, curvature)
    }

    /// Goes `length` along a Newton step, or else to the guess and onto the recalled lines. Gives the linkage the new
    /// curvatures and the surprises, on top of what the step leaves of its loads.
    #[inline(always)]
    pub fn advance<L: Lanes<Scalar = f64>>(
        &mut self,
        length: Option<f64>,
        linkage: &mut Linkage,
        zero: L,
    ) -> Departure {
        let (mut departure, share) = (Departure::None, length.unwrap_or(1.0));
        // Without a departure the solve ends, and needs no loads.
        macro_rules! depart {
            ($how:expr) => {
                if departure == Departure::None && length.is_some() {
                    linkage.scale_loads(1.0 - share, zero);
                }
                departure = departure.max($how);
            };
        }
        self.is_astray = false;
        if share != 1.0 {
            depart!(Departure::Switched);
        }
        for (it, fours) in self.eights.iter_mut().zip(self.fours[..self.count].chunks(2)) {
            let step = it.change.lanes(zero) * zero.splat(share);
            let (mut force, mut curvature, mut surprise, mut has_left) = it.law(step);
            if length.is_none() {
                let line = it.recalled_line(it.excess.lanes(zero) + step, [force, curvature]);
                let differs = zero.less((line[0] - force).abs() + (line[1] - curvature).abs());
                self.is_astray |= differs.any();
                ([force, curvature], surprise, has_left) = (line, line[0], has_left | differs);
            }
            let (lacks, surprises) = (Chunk::of(curvature - it.held.lanes(zero)), Chunk::of(surprise));
            it.excess = Chunk::of(it.excess.lanes(zero) + step);
            (it.force, it.held) = (Chunk::of(force), Chunk::of(curvature));
            if !has_left.any() {
                continue;
            }
            depart!(Departure::Switched);
            for (index, four) in fours.iter().enumerate() {
                let news = [half(&lacks, index), half(&surprises, index)];
                if four.count == 0 {
                    four.pyramid.tell(news, linkage, zero);
                } else {
                    tell(four.edges(), news, &self.bridges, linkage, zero);
                }
            }
        }
        for cone in &mut self.cones[..self.cone_count] {
            with_rows!(cone, |rows| {
                let (before, mut lack) = (cone.zone, [Chunk::ZERO; 6]);
                if let Some(surprise) = cone.advance((rows, share), (&mut lack, &mut self.is_astray), zero) {
                    depart!(if before == cone.zone { Departure::Smooth } else { Departure::Switched });
                    cone.tell(rows, (&lack, &surprise), linkage, zero);
                }
            });
        }
        if departure != Departure::None && self.bridges.rank() > 0 {
            self.bridges.pass_on_biases(linkage);
        }
        departure
    }

    /// Tells the bridges which of their rows are springs now.
    pub fn list_springs(&mut self, linkage: &Linkage) {
        let fours = self.fours[..self.count].iter().enumerate();
        let edges = fours.flat_map(|(index, four)| four.edges().iter().zip(half(&self.eights[index / 2].held, index)));
        let mut rows = edges.filter_map(|(edge, &stiffness)| match edge.grip {
            Grip::Bridge(row) if stiffness > 0.0 => Some((row as usize, stiffness)),
            _ => None,
        });
        self.bridges.list_springs(&mut rows, linkage);
    }

    /// Adds each row's force, and lists each one's zone.
    pub fn write_results(&self, forces: &mut [f64], zones: &mut Vec<u32>) {
        zones.clear();
        for (index, four) in self.fours[..self.count].iter().enumerate() {
            let it = &self.eights[index / 2];
            let (own, held, low) = (half(&it.force, index), half(&it.held, index), half(&it.low, index));
            if four.count == 0 {
                zones.push(four.pyramid.write_results(own, held, forces));
            }
            for (lane, edge) in four.edges().iter().enumerate() {
                forces[edge.row as usize] += own[lane];
                forces[edge.across as usize] += own[lane] * edge.slope;
                let bound = if own[lane] > low[lane] { AT_HIGH } else { AT_LOW };
                zones.push(edge.key.with(if held[lane] > 0.0 { SPRING } else { bound }));
            }
        }
        for cone in &self.cones[..self.cone_count] {
            forces[cone.first_row..][..cone.rows].iter_mut().zip(cone.force.0).for_each(|(sum, force)| *sum += force);
            zones.push(cone.key.with(cone.zone as u8));
        }
    }
}

/// Gives the linkage the curvature that it lacks for up to four edges, and their surprises.
#[inline(always)]
fn tell<L: Lanes<Scalar = f64>>(
    edges: &[Edge],
    [lacks, surprises]: [&[f64; 4]; 2],
    bridges: &Bridges,
    linkage: &mut Linkage,
    zero: L,
) {
    let (count, mut lane) = (edges.len().min(4), 0);
    while lane < count {
        let (edge, lack, surprise) = (&edges[lane], lacks[lane], surprises[lane]);
        match edge.grip {
            _ if lack.abs() + surprise.abs() == 0.0 => {}
            Grip::Dof(dof) => {
                linkage.diagonal[dof as usize] += lack * edge.wrench[0] * edge.wrench[0];
                linkage.forces[dof as usize] += surprise * edge.wrench[0];
            }
            Grip::Bridge(bridge) => bridges.apply(bridge as usize, surprise, &mut linkage.forces, zero),
            Grip::Body(body) => {
                // Its matrix stays in registers for all the edges that follow on it.
                let (matrix, mut rows) = linkage.open(body as usize, zero);
                while lane < count && edges[lane].grip == edge.grip {
                    let wrench = &edges[lane].wrench;
                    let weighted = zero.load(wrench) * zero.splat(lacks[lane]) - in_bias(surprises[lane], zero);
                    for_rows!(row => rows[row] += weighted * zero.splat(wrench[row]));
                    lane += 1;
                }
                for_rows!(row => matrix[row] = Chunk::of(rows[row]));
                continue;
            }
        }
        lane += 1;
    }
}
