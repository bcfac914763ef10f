//! Bodies and links as an island's proxies: there, and back.

use kinetra_deformable::{Island, Proxies, Support};
use kinetra_dynamics::internal::{integrate, link_support};
use kinetra_math::{Motion, Pose, Quat, Scalar, Vec3, Wrench};

use super::Load;
use crate::body::BodyData;
use crate::impulse::Whitening;
use crate::range::{holds_coordinates, holds_pose, holds_velocity};
use crate::state::State;
use crate::store::NONE;
use crate::{BodyRef, Number};

/// Among deformables that are at rest, a sleeper bears an imbalance so many times as large. Its stopping makes one.
const PATIENCE: i32 = 16;

/// What a step knows of a body.
#[derive(Clone, Copy)]
pub(super) struct Note<S> {
    /// Its pose when the step began, if it was under way then.
    start: Option<Pose<S>>,
    load: Wrench<S>,
    proxy: u32,
    /// Of a node: its first whitened coordinate in its island, and one of the things that it ties together.
    coordinate: u32,
    pub member: u32,
}

/// By body. Only the notes that were used are cleared, so that sleeping bodies cost nothing.
#[derive(Default)]
pub(super) struct Notes<S> {
    notes: Vec<Option<Note<S>>>,
    used: Vec<u32>,
}

impl<S: Scalar> Notes<S> {
    fn clear(&mut self, bodies: u32) {
        self.used.drain(..).for_each(|body| self.notes[body as usize] = None);
        self.notes.resize(bodies as usize, None);
    }

    pub fn of(&mut self, body: u32) -> &mut Note<S> {
        self.notes[body as usize].get_or_insert_with(|| {
            self.used.push(body);
            Note { start: None, load: Wrench::ZERO, proxy: NONE, coordinate: NONE, member: NONE }
        })
    }

    pub fn start(&self, index: u32, body: &BodyData<S>, dt: S) -> Pose<S> {
        let woke_late =
            || if body.is_movable() && body.velocity != Motion::ZERO { body.pose_after(-dt) } else { body.pose };
        self.notes[index as usize].and_then(|note| note.start).unwrap_or_else(woke_late)
    }
}

#[derive(Default)]
pub(super) struct Coupling<S> {
    pub notes: Notes<S>,
    /// The bodies that have a proxy that forces move, island by island.
    pub bodies: Vec<u32>,
    columns: Vec<(u32, Motion<S>)>,
    numbers: [Vec<S>; 3],
    loads: Vec<Load<S>>,
}

/// One about each axis, and then one along each.
fn unit_wrench<S: Scalar>(index: usize) -> Wrench<S> {
    let axis = [Vec3::X, Vec3::Y, Vec3::Z][index % 3];
    if index < 3 { Wrench { torque: axis, force: Vec3::ZERO } } else { Wrench { torque: Vec3::ZERO, force: axis } }
}

impl<S: Number> Coupling<S> {
    /// Before the rigid step: notes where bodies start, and gives the awake ones their loads.
    pub fn begin_step(&mut self, state: &mut State<S>) {
        self.notes.clear(state.bodies.slots());
        self.bodies.clear();
        let awake = state.awake.members().iter().flat_map(|&node| state.node_bodies(node));
        for body in awake.chain(state.driven.members().iter().copied()) {
            self.notes.of(body).start = Some(state.bodies[body].pose);
        }
        let State { deformables, bodies, awake, .. } = state;
        deformables.loads.retain(|load| bodies.find(load.body.0).is_some_and(|body| bodies[body].node == load.node));
        for &Load { node, body, wrench } in &deformables.loads {
            self.notes.of(body.0.index).load = wrench;
            if awake.contains(node) {
                bodies[body.0.index].applied += wrench;
            }
        }
    }

    /// A body's proxy in an island, and the body's pose in that proxy's frame.
    pub fn proxy(&mut self, state: &mut State<S>, island: &mut Island<S>, index: u32) -> (u32, Pose<S>) {
        let body = &state.bodies[index];
        let (start, origin, center) =
            (self.notes.start(index, body, state.clock.dt), island.origin, body.local_center());
        let in_island = |pose: Pose<S>| Pose::new((pose.translation - origin) + pose.rotation * center, pose.rotation);
        let (path, node) = ([in_island(start), in_island(body.pose)], body.node);
        if node == NONE && start == body.pose {
            return (Proxies::<S>::GROUND, Pose::new(start.translation - origin, start.rotation));
        }
        // What forces do not move may be in many islands.
        let note = *self.notes.of(index);
        if node == NONE {
            if note.proxy == NONE || island.proxies.all.get(note.proxy as usize).is_none_or(|it| it.user != index) {
                self.notes.of(index).proxy = island.proxies.add(index, path, &[], Wrench::ZERO);
            }
        } else if note.proxy == NONE {
            self.find_columns(state, &mut island.proxies, index);
            // A sleeper's load is in balance, as if it had been given. One that woke within the step has had none.
            let load = if note.start.is_none() && state.awake.contains(node) { Wrench::ZERO } else { note.load };
            self.notes.of(index).proxy = island.proxies.add(index, path, &self.columns, load);
            self.bodies.push(index);
        }
        (self.notes.of(index).proxy, Pose::from_translation(-center))
    }

    /// The motion of a body's centre of mass for each whitened coordinate that moves it.
    fn find_columns(&mut self, state: &mut State<S>, proxies: &mut Proxies<S>, index: u32) {
        let body = &state.bodies[index];
        let (tree, note) = (state.trees.get_mut(body.tree), self.notes.of(body.node));
        let is_first = note.coordinate == NONE;
        if is_first {
            note.coordinate = proxies.add_coordinates(tree.as_ref().map_or(6, |tree| tree.qvel.len()));
        }
        self.columns.clear();
        let Some(tree) = tree else {
            let whitening = Whitening::of(body);
            let column =
                |k: usize| whitening.unwhitened(&std::array::from_fn(|it| if it == k { S::ONE } else { S::ZERO }));
            return self.columns.extend((0..6).map(|k| (note.coordinate + k as u32, column(k))));
        };
        // The rigid solver freezes a tree that cannot be factored.
        if is_first && tree.factor().is_err() {
            return;
        }
        let (link, row) = (body.link as usize, &mut self.numbers[0]);
        self.columns.extend(link_support(&tree.model, link).iter().map(|&dof| (note.coordinate + dof, Motion::ZERO)));
        row.resize(tree.qvel.len(), S::ZERO);
        for k in 0..6 {
            tree.workspace.link_row(link, unit_wrench(k).at(-body.center_offset()), row);
            for ((_, column), &entry) in self.columns.iter_mut().zip(row.iter()) {
                *if k < 3 { &mut column.angular[k] } else { &mut column.linear[k - 3] } = entry;
            }
        }
    }

    /// Gives an island the rigid contacts of its bodies, which are those from `first` on.
    pub fn add_supports(&mut self, state: &State<S>, island: &mut Island<S>, first: usize) {
        for &index in &self.bodies[first..] {
            for contact in (BodyRef { state, index }).contacts() {
                let [a, b] = contact.parties().map(|party| party.body.0.index);
                let (other, normal) = if a == index { (b, -contact.normal()) } else { (a, contact.normal()) };
                let of_other = self.notes.of(other).proxy;
                let shared = island.proxies.all.get(of_other as usize).is_some_and(|proxy| proxy.user == other);
                let (body, under) = (&state.bodies[index], &state.bodies[other]);
                if body.node == under.node || (shared && under.node != NONE && other < index) {
                    continue;
                }
                let proxies = [self.notes.of(index).proxy, if shared { of_other } else { Proxies::<S>::GROUND }];
                island.supports.extend(contact.points().map(|point| Support {
                    proxies,
                    arms: [body.arm_to(point.position), under.arm_to(point.position)],
                    normal,
                    gap: if point.force > S::ZERO { S::ZERO } else { point.separation.larger(S::ZERO) },
                    force: point.force.larger(S::ZERO),
                    friction: contact.friction_coefficient(),
                }));
            }
        }
    }

    /// Moves the nodes of a solved island's `bodies` by their deviations, and notes their loads.
    pub fn write_back(
        &mut self,
        state: &mut State<S>,
        island: &Island<S>,
        bodies: std::ops::Range<usize>,
        restless: bool,
    ) {
        let rate = S::ONE / state.clock.dt;
        for place in bodies.clone() {
            let index = self.bodies[place];
            let (node, proxy) = (state.bodies[index].node, self.notes.of(index).proxy);
            if restless && island.proxies.all[proxy as usize].impulse != Wrench::ZERO {
                state.bodies[node].rest.time = S::ZERO;
            }
            // A sleeper keeps the load that it fell asleep under, and wakes when the true one is too far from that.
            let velocity = island.proxies.velocity_change(proxy);
            let speed = velocity.linear.length() + velocity.angular.length() * state.bodies[index].extent;
            let allowed = state.tuning.sleep_speed * if restless { S::ONE } else { S::from_int(PATIENCE) };
            if !state.awake.contains(node) && speed * rate * state.tuning.sleep_time > allowed {
                state.wake(node);
            }
        }
        for place in bodies {
            let index = self.bodies[place];
            let (node, proxy) = (state.bodies[index].node, self.notes.of(index).proxy);
            let wrench = island.proxies.all[proxy as usize].impulse * rate;
            if state.awake.contains(node) {
                if wrench != Wrench::ZERO && wrench.is_finite() {
                    self.loads.push(Load { node, body: state.body_handle(index), wrench });
                }
                match std::mem::replace(&mut self.notes.of(node).coordinate, NONE) {
                    NONE => {}
                    first => self.deviate(state, &island.proxies, node, first),
                }
            }
        }
    }

    /// A deviation that is not finite is dropped, as its deformable is frozen.
    fn deviate(&mut self, state: &mut State<S>, proxies: &Proxies<S>, node: u32, first: u32) {
        let count = state.trees.get(state.bodies[node].tree).map_or(6, |tree| tree.qvel.len());
        let [shift, velocity, change] = &mut self.numbers;
        shift.clear();
        velocity.clear();
        for (far, fast) in (first..).take(count).map(|coordinate| proxies.deviation(coordinate)) {
            shift.push(far);
            velocity.push(fast);
        }
        if shift.iter().chain(velocity.iter()).all(|&it| it == S::ZERO) || !holds_coordinates(shift, velocity) {
            return;
        }
        let Some(tree) = state.trees.get_mut(state.bodies[node].tree) else {
            let body = &mut state.bodies[node];
            let (whitening, offset) = (Whitening::of(body), body.center_offset());
            let [shift, velocity] = [shift, velocity].map(|it| whitening.unwhitened(&std::array::from_fn(|k| it[k])));
            let turn = Quat::from_rotation_vector(shift.angular);
            let translation = body.pose.translation + (shift.linear - (turn * offset - offset));
            let pose = Pose::new(translation, (turn * body.pose.rotation).renormalized());
            if holds_pose(pose) && holds_velocity(body.velocity + velocity) {
                (body.pose, body.velocity) = (pose, body.velocity + velocity);
            }
            return;
        };
        tree.save_checkpoint();
        change.clear();
        change.resize(count, S::ZERO);
        tree.workspace.add_unwhitened(shift, change);
        tree.workspace.add_unwhitened(velocity, &mut tree.qvel);
        integrate(&tree.model, &mut tree.qpos, change, S::ONE);
        tree.twice_energy = None;
        tree.refresh();
        if !tree.is_in_range() {
            tree.rewind();
            tree.refresh();
        }
        tree.place_links(&mut state.bodies);
    }

    /// Replaces the loads of the nodes that are awake.
    pub fn end_step(&mut self, state: &mut State<S>) {
        let loads = &mut state.deformables.loads;
        loads.retain(|load| !state.awake.contains(load.node));
        loads.append(&mut self.loads);
        loads.sort_unstable_by_key(|load| (load.node, load.body));
    }
}
