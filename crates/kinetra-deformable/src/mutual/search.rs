//! Listing the features that may touch before the step ends.

use kinetra_collision::Aabb;
use kinetra_math::{Scalar, Vec3};

use super::{Couple, Features, Mutual, Pair};
use crate::model::{Facet, Skin};
use crate::particle::Particles;
use crate::step::Substep;
use crate::{Member, Step};

/// Bodies keep at least this share of their spacing apart, however thin they are.
const LEAST_GAP: f64 = 0.05;

/// A body's own features keep no farther apart than this share of their distance at rest.
const SHARE_OF_REST: f64 = 0.8;

/// Boxes at the start and at the end of straight paths.
#[derive(Clone, Copy, Debug, Default)]
struct Swept<S>([Aabb<S>; 2]);

impl<S: Scalar> Swept<S> {
    #[inline(always)]
    fn point([start, end]: [Vec3<S>; 2]) -> Self {
        Self([Aabb::new(start, start), Aabb::new(end, end)])
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self([self.0[0].union(other.0[0]), self.0[1].union(other.0[1])])
    }

    /// False if one side of them is more than `range` apart at both ends, and so all the way. Moving both changes nothing.
    #[inline(always)]
    fn meets(&self, other: &Self, range: S) -> bool {
        let ([a, a_end], [b, b_end]) = (&self.0, &other.0);
        let gaps = (a.min - b.max).min(a_end.min - b_end.max).max((b.min - a.max).min(b_end.min - a_end.max));
        (gaps.x <= range) & (gaps.y <= range) & (gaps.z <= range)
    }
}

/// The boxes of the members' facets and nodes.
#[derive(Default)]
pub(super) struct Trees<S> {
    boxes: Vec<Swept<S>>,
    /// By member, where its facets and its nodes begin.
    firsts: Vec<[usize; 2]>,
}

impl<S: Scalar> Trees<S> {
    fn fit(&mut self, members: &[Member<S>], paths: &[[Vec3<S>; 2]]) {
        self.boxes.clear();
        self.firsts.clear();
        for member in members {
            let (skin, paths) = (&member.body.model.skin, &paths[member.particles.clone()]);
            let (facets, nodes) = (self.boxes.len(), self.boxes.len() + skin.facets.len());
            self.firsts.push([facets, nodes]);
            let point = |corner: u32| Swept::point(paths[corner as usize]);
            self.boxes.extend(
                skin.facets.iter().map(|&Facet { corners: [a, b, c], .. }| point(a).union(point(b)).union(point(c))),
            );
            self.boxes.resize(nodes + skin.nodes.len(), Swept::default());
            for (index, node) in skin.nodes.iter().enumerate().rev() {
                let of_leaf = node.facets.clone().map(|facet| self.boxes[facets + facet as usize]);
                self.boxes[nodes + index] = match node.second_child as usize {
                    0 => of_leaf.reduce(Swept::union).unwrap_or_default(),
                    second => self.boxes[nodes + index + 1].union(self.boxes[nodes + second]),
                };
            }
        }
    }
}

/// One member of a couple.
#[derive(Clone, Copy)]
struct Side<'a, S> {
    skin: &'a Skin,
    facets: &'a [Swept<S>],
    nodes: &'a [Swept<S>],
    first_particle: u32,
}

struct Search<'a, S> {
    sides: [Side<'a, S>; 2],
    /// Of the couples, for its own order and for the reverse.
    couples: [u32; 2],
    spacing: S,
    /// The shape at rest, if both sides are one body.
    rest: Option<&'a [Vec3<S>]>,
    paths: &'a [[Vec3<S>; 2]],
    gap: S,
    margin: S,
    /// If overlaps are to be undone gently.
    gentle: Option<&'a Step<'a, S>>,
    pairs: &'a mut Vec<Pair<S>>,
}

impl<S: Scalar> Mutual<S> {
    pub(super) fn search(
        &mut self,
        members: &[Member<S>],
        particles: &Particles<S>,
        step: &Step<S>,
        substep: &Substep<S>,
    ) {
        if self.horizon == 0 {
            let reversed = |&couple: &Couple<S>| Couple { mass_ratio: S::ONE / couple.mass_ratio, ..couple };
            (0..self.couples.len()).for_each(|index| self.couples.push(reversed(&self.couples[index])));
        }
        (self.horizon, self.odometer) = (substep.left + 1, S::ZERO);
        self.paths.clear();
        self.paths.extend((0..particles.slots.len() as u32).map(|index| {
            // What the elements push a particle by in one substep, contacts may well take back.
            let end =
                particles.get(index).predicted + particles.strides[index as usize] * S::from_int(substep.left as i32);
            [particles.start(index), end]
        }));
        self.trees.fit(members, &self.paths);
        self.pairs.clear();
        let count = self.couples.len() / 2;
        for (index, couple) in self.couples[..count].iter().enumerate() {
            let [a, b] = couple.members.map(|member| &members[member].body);
            let sides = couple.members.map(|member| Side {
                skin: &members[member].body.model.skin,
                facets: &self.trees.boxes[self.trees.firsts[member][0]..],
                nodes: &self.trees.boxes[self.trees.firsts[member][1]..],
                first_particle: members[member].particles.start as u32,
            });
            let mut search = Search {
                sides,
                couples: [index as u32, (count + index) as u32],
                spacing: couple.spacing,
                rest: (couple.members[0] == couple.members[1]).then_some(&a.model.rest),
                paths: &self.paths,
                gap: (a.model.radius + b.model.radius).larger(couple.spacing * S::from_f64(LEAST_GAP)),
                margin: self.margin,
                gentle: (a.grace + b.grace > S::ZERO).then_some(step),
                pairs: &mut self.pairs,
            };
            search.nodes(0, 0);
        }
    }
}

impl<S: Scalar> Search<'_, S> {
    fn nodes(&mut self, first: usize, second: usize) {
        let ([a, b], range) = (self.sides, self.gap + self.margin);
        if !a.nodes[first].meets(&b.nodes[second], range) {
            return;
        }
        let (of_a, of_b, same) = (&a.skin.nodes[first], &b.skin.nodes[second], self.rest.is_some() && first == second);
        let (after_a, after_b) = (of_a.second_child as usize, of_b.second_child as usize);
        if after_a == 0 && after_b == 0 {
            for i in of_a.facets.clone().map(|i| i as usize) {
                for j in if same { i + 1 } else { of_b.facets.start as usize }..of_b.facets.end as usize {
                    if a.facets[i].meets(&b.facets[j], range) {
                        self.facets([i, j]);
                    }
                }
            }
        } else if same {
            self.nodes(first + 1, first + 1);
            self.nodes(first + 1, after_a);
            self.nodes(after_a, after_a);
        } else if after_b == 0 || (after_a != 0 && of_a.facets.len() >= of_b.facets.len()) {
            self.nodes(first + 1, second);
            self.nodes(after_a, second);
        } else {
            self.nodes(first, second + 1);
            self.nodes(first, after_b);
        }
    }

    fn facets(&mut self, indices: [usize; 2]) {
        let (sides, paths, range) = (self.sides, self.paths, self.gap + self.margin);
        let facets = [0, 1].map(|side| sides[side].skin.facets[indices[side]]);
        let corners = [0, 1].map(|side| facets[side].corners.map(|corner| sides[side].first_particle + corner));
        let owned =
            |side: usize, first_bit: usize| (0..3).filter(move |k| facets[side].owned >> (first_bit + k) & 1 != 0);
        let point = |corner: u32| Swept::point(paths[corner as usize]);
        for (side, other) in [(0, 1), (1, 0)].into_iter().filter(|&(_, other)| !sides[other].skin.is_line) {
            let [b, c, d] = corners[other];
            for a in owned(side, 0).map(|k| corners[side][k]).filter(|&a| a != b && a != c && a != d) {
                if point(a).meets(&sides[other].facets[indices[other]], range) {
                    self.try_pair(Features::CornerTriangle, [a, b, c, d], side);
                }
            }
        }
        let features =
            if sides[0].skin.is_line || sides[1].skin.is_line { Features::Segments } else { Features::Edges };
        let edges = |side: usize| owned(side, 3).map(move |k| (corners[side][k], corners[side][(k + 1) % 3]));
        for (a, b) in edges(0) {
            for (c, d) in edges(1).filter(|&(c, d)| a != c && a != d && b != c && b != d) {
                if point(a).union(point(b)).meets(&point(c).union(point(d)), range) {
                    self.try_pair(features, [a, b, c, d], 0);
                }
            }
        }
    }

    /// `side` has the first feature.
    fn try_pair(&mut self, features: Features, corners: [u32; 4], side: usize) {
        let nearest = features.nearest(corners.map(|corner| self.paths[corner as usize][0]), self.spacing);
        // The normal parts the two at the start. If it does at the end as well, it does all the way.
        let heights = corners.map(|corner| self.paths[corner as usize][1].dot(nearest.normal));
        let (upper, lower) = heights.split_at(features.split());
        let at_end = upper.iter().fold(S::MAX, |a, &b| a.smaller(b)) - lower.iter().fold(-S::MAX, |a, &b| a.larger(b));
        let (least, mut gap) = (nearest.distance.smaller(at_end), self.gap);
        if least > gap + self.margin {
            return;
        }
        if let Some(rest) = self.rest {
            let at_rest = corners.map(|corner| rest[(corner - self.sides[0].first_particle) as usize]);
            gap = gap.smaller(features.nearest(at_rest, self.spacing).distance * S::from_f64(SHARE_OF_REST));
        }
        let overlap = self.gentle.map_or(S::ZERO, |_| (gap - nearest.distance).larger(S::ZERO));
        let (growth, due) = (self.gentle.map_or(S::ZERO, |step| step.recovery(overlap)), nearest.distance - gap);
        if least <= gap + self.margin {
            let couple = self.couples[side];
            self.pairs.push(Pair { features, corners, couple, gap: gap - overlap, growth, due, normal: Vec3::ZERO });
        }
    }
}
