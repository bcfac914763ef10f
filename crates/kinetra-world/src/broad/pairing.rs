//! Keeping a pair for every two colliders whose bounding boxes overlap.

use kinetra_collision::broad::SweepAndPrune;

use super::{ASLEEP, AWAKE, Broad};
use crate::state::State;
use crate::workers::Workers;
use crate::{BroadPhase, Number};

/// With this many changed boxes, one walk of both trees finds the sleepers near them sooner than a query for each.
const LEAST_FOR_ONE_WALK: usize = 64;

#[derive(Default)]
pub(super) struct Scratch<S> {
    searches: Vec<Search>,
    sweep: SweepAndPrune<S>,
    /// What the sweep or the walk along the sleepers found: a changed collider, then another. Sorted.
    swept: Vec<[u32; 2]>,
    found: Vec<[u32; 2]>,
}

#[derive(Default)]
struct Search {
    found: Vec<[u32; 2]>,
    lost: Vec<u32>,
    /// By collider, `visit` if it already has a pair with the one being looked at.
    marks: Vec<u64>,
    visit: u64,
}

impl<S: Number> State<S> {
    /// Starts and ends pairs around the boxes that changed, in an order that depends on handles alone.
    pub fn find_pairs(&mut self, super::Scratch { pairing: scratch, .. }: &mut super::Scratch<S>, workers: Workers) {
        if self.broad.changed.len() == 0 || !self.settings.contacts {
            return self.broad.changed.clear();
        }
        if self.settings.broad_phase == BroadPhase::SweepAndPrune {
            self.sweep_boxes(scratch);
        } else {
            self.walk_along_sleepers(&mut scratch.swept);
        }
        let Scratch { searches, swept, found, .. } = scratch;
        let changed = self.broad.changed.members();
        let searches = workers.collect(changed.len(), 32, searches, &|range, search| {
            search.found.clear();
            search.lost.clear();
            search.marks.resize(self.colliders.slots() as usize, 0);
            changed[range].iter().for_each(|&collider| self.search_around(collider, swept, search));
        });
        found.clear();
        for search in searches {
            found.extend(&search.found);
            search.lost.iter().for_each(|&pair| self.end_pair(pair));
        }
        found.sort_unstable();
        found.iter().for_each(|&colliders| self.start_pair(colliders));
        self.broad.changed.clear();
    }

    fn sweep_boxes(&self, Scratch { sweep, swept, .. }: &mut Scratch<S>) {
        let Broad { boxes, changed, .. } = &self.broad;
        let shown = self.colliders.indices().filter(|&collider| self.bodies[self.colliders[collider].body].enabled);
        swept.clear();
        sweep.pairs(shown.map(|collider| (collider, boxes[collider as usize], changed.contains(collider))), |a, b| {
            swept.extend([[a, b], [b, a]].into_iter().filter(|pair| changed.contains(pair[0])));
        });
        swept.sort_unstable();
    }

    fn walk_along_sleepers(&self, found: &mut Vec<[u32; 2]>) {
        let Broad { trees, changed, .. } = &self.broad;
        found.clear();
        if changed.len() >= LEAST_FOR_ONE_WALK && !trees[AWAKE].is_empty() && !trees[ASLEEP].is_empty() {
            trees[AWAKE].pairs_with(&trees[ASLEEP], |awake, asleep| {
                found.extend(changed.contains(awake).then_some([awake, asleep]));
            });
            found.sort_unstable();
        }
    }

    fn search_around(&self, collider: u32, swept: &[[u32; 2]], search: &mut Search) {
        let Broad { trees, boxes, changed } = &self.broad;
        let aabb = boxes[collider as usize];
        // Of two colliders that both changed, the lower looks after their pair.
        let mine = |other: u32| collider < other || !changed.contains(other);
        search.visit += 1;
        for (pair, other) in self.contacts.graph.edges(collider) {
            search.marks[other as usize] = search.visit;
            if !aabb.overlaps(boxes[other as usize]) && mine(other) {
                search.lost.push(pair);
            }
        }
        let mut consider = |other: u32| {
            if search.marks[other as usize] != search.visit && mine(other) && self.may_collide([collider, other]) {
                search.found.push([collider.min(other), collider.max(other)]);
            }
        };
        let first = swept.partition_point(|pair| pair[0] < collider);
        swept[first..].iter().take_while(|pair| pair[0] == collider).for_each(|pair| consider(pair[1]));
        if self.settings.broad_phase == BroadPhase::Bvh {
            let own = self.tree_for(collider);
            let wanted = [own != 0, true, own != AWAKE || changed.len() < LEAST_FOR_ONE_WALK];
            for (tree, _) in trees.iter().zip(wanted).filter(|&(tree, wanted)| wanted && !tree.is_empty()) {
                tree.overlapping(&aabb, &mut consider);
            }
        }
    }
}
