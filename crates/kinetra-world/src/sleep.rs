//! Islands at rest fall asleep, and cost nothing until something wakes them.

use kinetra_math::{Motion, Scalar, Vec3};
use kinetra_record::record;

use crate::impulse::Islands;
use crate::state::State;
use crate::store::NONE;
use crate::{Event, Number};

/// What no contact or joint holds, and what motors drive, may be slow on purpose: it must be this much slower.
const UNHELD_SHARE: f64 = 0.01;

/// How long a body has been at rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rest<S> {
    /// In seconds.
    pub time: S,
    /// Its velocity when that time began. A body at the top of its swing is slow too, but its velocity is changing.
    velocity: Motion<S>,
}

record!(Rest<S> { saved { time, velocity } });

impl<S: Scalar> Default for Rest<S> {
    fn default() -> Self {
        Self { time: S::ZERO, velocity: Motion { angular: Vec3::ZERO, linear: Vec3::ZERO } }
    }
}

impl<S: Number> State<S> {
    /// Wakes a node, which may be [`NONE`], and all that is connected to it.
    pub fn wake(&mut self, node: u32) {
        if node == NONE {
            return;
        }
        self.bodies[node].rest.time = S::ZERO;
        // The list of those awake grows as the search goes, and is its queue.
        let mut place = self.awake.len();
        self.awake.insert(node);
        while let Some(&node) = self.awake.members().get(place) {
            place += 1;
            self.for_node_bodies(node, |state, body| {
                state.bodies[body].rest = Rest::default();
                state.events.push(Event::Woke(state.body_handle(body)));
                state.for_colliders(body, Self::refile_collider);
                state.for_colliders(body, Self::wake_pairs);
                state.for_constraints(body, Self::resume_constraint);
            });
        }
    }

    /// However slowly a kinematic body moves, what it carries or pushes must follow.
    pub fn wake_neighbours_of_driven_bodies(&mut self) {
        for place in 0..self.driven.len() {
            self.for_colliders(self.driven.members()[place], Self::wake_touching);
            self.for_constraints(self.driven.members()[place], Self::wake_joined);
        }
    }

    pub fn sleep_resting_islands(&mut self, islands: &mut Islands<S>) {
        if !self.settings.sleep {
            return;
        }
        for &(node, island) in &islands.nodes {
            let island = &mut islands.islands[island as usize];
            let powered = self.trees.get(self.bodies[node].tree).is_some_and(|tree| !tree.actuators.is_empty());
            island.restless |= self.trees.get(self.bodies[node].tree).is_some_and(|tree| tree.is_being_driven());
            let unheld = island.edges == 0 && !self.deformables.hold(node);
            let share = if unheld || powered { S::from_f64(UNHELD_SHARE) } else { S::ONE };
            self.for_node_bodies(node, |state, body| island.restless |= !state.time_rest(body, share));
        }
        let sleepers = || islands.nodes.iter().filter(|(_, island)| !islands.islands[*island as usize].restless);
        sleepers().for_each(|&(node, _)| self.awake.remove(node));
        for &(node, _) in sleepers() {
            if let Some(tree) = self.trees.get_mut(self.bodies[node].tree) {
                tree.stop();
            }
            self.for_node_bodies(node, |state, body| {
                state.bodies[body].velocity = Motion::ZERO;
                state.events.push(Event::Slept(state.body_handle(body)));
                state.for_colliders(body, Self::refile_collider);
                state.for_colliders(body, Self::rest_pairs);
                state.for_constraints(body, |state, constraint| state.constraints.awake.remove(constraint));
            });
        }
    }

    /// Counts a step towards a body's rest, and says whether that has lasted long enough.
    fn time_rest(&mut self, body: u32, share: S) -> bool {
        let (body, limit) = (&mut self.bodies[body], self.tuning.sleep_speed * share);
        let extent = body.extent;
        let speed = |motion: Motion<S>| motion.linear.length() + motion.angular.length() * extent;
        if body.can_sleep
            && speed(body.velocity) <= limit
            && speed(body.velocity - body.rest.velocity) <= limit * S::HALF
        {
            body.rest.time += self.clock.dt;
            return body.rest.time >= self.tuning.sleep_time;
        }
        body.rest = Rest { time: S::ZERO, velocity: body.velocity };
        false
    }
}
