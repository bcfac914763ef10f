//! The deformables' part of a step: grouping them into islands, solving those, and sleep.

use std::ops::Range;

use kinetra_collision::Aabb;
use kinetra_deformable::{Anchor, Clamp, Island, Obstacle, Proxies, Step};
use kinetra_math::{Pose, Vec3};

use super::coupling::Coupling;
use crate::state::State;
use crate::store::{NONE, Sets};
use crate::workers::Workers;
use crate::{Event, Number};

/// Without a number of substeps of its own, a deformable takes at least this many in a second.
const SUBSTEP_RATE: i32 = 960;

/// What nothing holds may be slow on purpose: it must be this much slower to be at rest.
const UNHELD_SHARE: f64 = 0.01;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Deformable,
    Distance,
}

/// A deformable or a compliant distance, in the search for islands.
#[derive(Clone)]
struct Member<S> {
    kind: Kind,
    index: u32,
    /// In the end, the first member of its island.
    first: u32,
    /// In the end, for the first of an island: whether any member has to be simulated.
    active: bool,
    bounds: Aabb<S>,
    colliders: Range<usize>,
}

#[derive(Default)]
struct Job<S> {
    island: Island<S>,
    /// Of the sorted members, and of the coupling's bodies.
    members: Range<usize>,
    bodies: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Scratch<S> {
    coupling: Coupling<S>,
    members: Vec<Member<S>>,
    sets: Sets,
    order: Vec<u32>,
    colliders: Vec<u32>,
    spare_colliders: Vec<u32>,
    jobs: Vec<Job<S>>,
}

impl<S: Number> State<S> {
    /// Before the rigid step.
    #[inline]
    pub fn load_bodies_with_deformables(&mut self, scratch: &mut Scratch<S>) {
        if !self.deformables.is_empty() {
            self.follow_teleported_carriers();
            self.wake_edited_distances();
            scratch.coupling.begin_step(self);
        }
    }

    /// After the rigid step. Returns how many deformables were frozen.
    #[inline]
    pub fn step_deformables(&mut self, scratch: &mut Scratch<S>, workers: Workers) -> usize {
        if self.deformables.is_empty() { 0 } else { scratch.step(self, workers) }
    }

    fn follow_teleported_carriers(&mut self) {
        self.for_deformables(|state, index| {
            let data = &mut state.deformables.all[index];
            let Some((last, body)) = data.carrier.zip(data.carrying_body()) else { return };
            let pose = state.bodies[body].pose;
            if pose != last {
                data.soft_mut().transform(pose * last.inverse());
                data.carrier = Some(pose);
            }
        });
    }
}

impl<S: Number> Scratch<S> {
    #[inline(never)]
    fn step(&mut self, state: &mut State<S>, workers: Workers) -> usize {
        self.list_members(state);
        self.join_overlapping(state);
        let count = self.fill_islands(state);
        let step = Step {
            dt: state.clock.dt,
            gravity: state.tuning.gravity,
            contacts: state.settings.contacts,
            max_push_speed: state.tuning.max_push_speed,
            instruction_set: state.settings.instruction_set,
            threads: None,
        };
        // Threads take an island each, but share the large ones if those are too few to go round.
        let jobs = &mut self.jobs[..count];
        let shares = jobs.iter().filter(|job| job.island.is_divisible()).count() < workers.0;
        let is_shared = |job: &&mut Job<S>| shares && job.island.is_divisible();
        workers.split(jobs, 1, &|_, jobs| {
            jobs.iter_mut().filter(|job| !is_shared(job)).for_each(|job| S::solve_island(&mut job.island, &step));
        });
        let threads = |count, work: &(dyn Fn() + Sync)| workers.each(count, &|_| work());
        for job in jobs.iter_mut().filter(is_shared) {
            S::solve_island(&mut job.island, &Step { threads: Some(&threads), ..step });
        }
        let frozen = (0..count).map(|job| self.empty_island(state, job)).sum();
        self.coupling.end_step(state);
        frozen
    }

    /// Lists sleepers too, with what is around them, and joins the members that share a node.
    fn list_members(&mut self, state: &State<S>) {
        let (Self { coupling, members, sets, colliders, .. }, dt) = (self, state.clock.dt);
        members.clear();
        colliders.clear();
        for index in state.deformables.all.indices().filter(|&index| state.deformables.all[index].enabled) {
            let (data, first) = (&state.deformables.all[index], colliders.len());
            let bounds = data.reach(state.tuning.gravity, dt);
            state.colliders_around(
                index,
                bounds,
                &|body| coupling.notes.start(body, &state.bodies[body], dt),
                colliders,
            );
            let active = data.asleep_among.is_none_or(|among| among != state.fingerprint(index, &colliders[first..]));
            let colliders = first..colliders.len();
            members.push(Member { kind: Kind::Deformable, index, first: NONE, active, bounds, colliders });
        }
        for index in state.deformables.distances.indices() {
            let active = state.deformables.distances[index].bodies().any(|body| state.is_under_way(body));
            members.push(Member {
                kind: Kind::Distance,
                index,
                first: NONE,
                active,
                bounds: Aabb::default(),
                colliders: 0..0,
            });
        }
        sets.reset(members.len());
        for member in 0..members.len() as u32 {
            let Member { kind, index, colliders: own, .. } = members[member as usize].clone();
            let mut meet = |body: u32| match state.bodies[body].node {
                NONE => {}
                node => match std::mem::replace(&mut coupling.notes.of(node).member, member) {
                    NONE => {}
                    other => sets.join(member, other),
                },
            };
            match kind {
                Kind::Deformable => state.bodies_at(index, &colliders[own]).for_each(&mut meet),
                Kind::Distance => state.deformables.distances[index].bodies().for_each(&mut meet),
            }
        }
    }

    fn join_overlapping(&mut self, state: &State<S>) {
        let Self { members, sets, order, .. } = self;
        order.clear();
        let is_solid = |&member: &u32| members[member as usize].kind == Kind::Deformable && state.settings.contacts;
        order.extend((0..members.len() as u32).filter(is_solid));
        let left = |&member: &u32| members[member as usize].bounds.min.x;
        order.sort_unstable_by(|a, b| left(a).partial_cmp(&left(b)).unwrap_or(std::cmp::Ordering::Equal));
        for (place, &a) in order.iter().enumerate() {
            for &b in &order[place + 1..] {
                let (of_a, of_b) = (&members[a as usize], &members[b as usize]);
                if of_b.bounds.min.x > of_a.bounds.max.x {
                    break;
                }
                let filter = |member: &Member<S>| state.deformables.all[member.index].soft().filter;
                if of_a.bounds.overlaps(of_b.bounds) && filter(of_a).collides_with(filter(of_b)) {
                    sets.join(a, b);
                }
            }
        }
    }

    /// Makes a job of each active island, and counts them.
    fn fill_islands(&mut self, state: &mut State<S>) -> usize {
        let Self { coupling, members, sets, order, colliders, jobs, .. } = self;
        for member in 0..members.len() {
            let first = sets.least(member as u32);
            members[member].first = first;
            members[first as usize].active |= members[member].active;
        }
        order.clear();
        order.extend(
            (0..members.len() as u32).filter(|&member| members[members[member as usize].first as usize].active),
        );
        order.sort_unstable_by_key(|&member| (members[member as usize].first, member));
        let by_rate = -(S::from_f64(0.01) - state.clock.dt * S::from_int(SUBSTEP_RATE)).floor_to_int();
        let (usual_substeps, mut count, mut done) = (by_rate.clamp(1, 1024) as u32, 0, 0);
        for island in order.chunk_by(|&a, &b| members[a as usize].first == members[b as usize].first) {
            jobs.resize_with(jobs.len().max(count + 1), Job::default);
            let (job, first_body, first) = (&mut jobs[count], coupling.bodies.len(), &members[island[0] as usize]);
            job.island.clear(match first.kind {
                Kind::Deformable => state.deformables.all[first.index].soft().origin,
                Kind::Distance => state.distance_end(first.index, 0),
            });
            for Member { kind, index, colliders: own, .. } in island.iter().map(|&member| &members[member as usize]) {
                let substeps = match kind {
                    Kind::Deformable => {
                        state.lend_deformable(*index, &colliders[own.clone()], coupling, &mut job.island)
                    }
                    Kind::Distance => state.lend_distance(*index, coupling, &mut job.island),
                };
                job.island.substeps = job.island.substeps.max(substeps.unwrap_or(usual_substeps));
            }
            coupling.add_supports(state, &mut job.island, first_body);
            (job.members, job.bodies) = (done..done + island.len(), first_body..coupling.bodies.len());
            (count, done) = (count + 1, done + island.len());
        }
        count
    }

    /// Takes back an island's results, and puts it to sleep if all of it rests. Returns how many it froze.
    fn empty_island(&mut self, state: &mut State<S>, job: usize) -> usize {
        let Job { island, members, bodies } = &mut self.jobs[job];
        let members = self.order[members.clone()].iter().map(|&member| &self.members[member as usize]);
        let of_kind = |kind: Kind| members.clone().filter(move |member| member.kind == kind);
        for (member, tie) in of_kind(Kind::Distance).zip(&island.ties) {
            state.deformables.distances[member.index].tension =
                if tie.tension.is_finite() { tie.tension } else { S::ZERO };
        }
        let (dt, mut frozen, mut least_rest) = (state.clock.dt, 0, S::MAX);
        for (member, solved) in of_kind(Kind::Deformable).zip(island.members.drain(..)) {
            let (data, outcome) = (&mut state.deformables.all[member.index], solved.outcome);
            for (pin, anchor) in data.pins.iter_mut().zip(&island.anchors[solved.anchors]) {
                pin.force = if outcome.failed { Vec3::ZERO } else { anchor.impulse / dt };
            }
            let share = if outcome.touched || !data.pins.is_empty() { S::ONE } else { S::from_f64(UNHELD_SHARE) };
            let rests = outcome.travel <= state.tuning.sleep_speed * share * dt;
            data.rest_time = if rests { (data.rest_time + dt).smaller(state.tuning.sleep_time + dt) } else { S::ZERO };
            (data.soft, data.enabled, least_rest) =
                (Some(solved.body), !outcome.failed, least_rest.smaller(data.rest_time));
            if outcome.failed {
                state.events.push(Event::DeformableFrozen(state.deformable_handle(member.index)));
                frozen += 1;
            }
        }
        island.obstacles.clear();
        if frozen == 0 {
            self.coupling.write_back(state, island, bodies.clone(), least_rest == S::ZERO);
        }
        let deformables =
            || of_kind(Kind::Deformable).map(|member| (member.index, &self.colliders[member.colliders.clone()]));
        deformables().for_each(|(index, _)| state.note_carrier(index));
        let rests = state.settings.sleep && frozen == 0 && least_rest > state.tuning.sleep_time;
        if rests
            && !deformables().any(|(index, around)| state.bodies_at(index, around).any(|it| state.is_under_way(it)))
        {
            for (index, _) in deformables() {
                state.put_deformable_to_sleep(index, &mut self.spare_colliders);
                state.events.push(Event::DeformableSlept(state.deformable_handle(index)));
            }
        }
        frozen
    }
}

impl<S: Number> State<S> {
    /// Returns the substeps that it asks for.
    fn lend_deformable(
        &mut self,
        index: u32,
        colliders: &[u32],
        coupling: &mut Coupling<S>,
        island: &mut Island<S>,
    ) -> Option<u32> {
        if self.deformables.all[index].asleep_among.is_some() {
            self.wake_deformable(index);
        }
        for place in 0..self.deformables.all[index].pins.len() {
            let pin = self.deformables.all[index].pins[place];
            let (proxy, pose) = self.proxy_or_world(pin.body.map(|body| body.0.index), coupling, island);
            let clamp = pin.clamp.map(|clamp| Clamp { frame: pose.rotation * clamp.frame, ..clamp });
            island.anchors.push(Anchor::new(pin.particle, proxy, pose * pin.point, clamp));
        }
        for &collider in colliders {
            let (proxy, pose) = coupling.proxy(self, island, self.colliders[collider].body);
            let collider = &self.colliders[collider];
            let (shape, surface) = (collider.shape.clone(), collider.surface);
            island.obstacles.push(Obstacle { proxy, shape, pose: pose * collider.pose, surface });
        }
        let data = &mut self.deformables.all[index];
        island.add_member(data.soft.take().expect("a deformable is in one island"));
        data.substeps
    }

    /// [`Coupling::proxy`], where `None` is the world.
    pub(super) fn proxy_or_world(
        &mut self,
        body: Option<u32>,
        coupling: &mut Coupling<S>,
        island: &mut Island<S>,
    ) -> (u32, Pose<S>) {
        match body {
            Some(body) => coupling.proxy(self, island, body),
            None => (Proxies::<S>::GROUND, Pose::from_translation(-island.origin)),
        }
    }
}
