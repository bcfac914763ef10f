//! Adding and removing constraints, and following their bodies as those wake, sleep, come and go.

use kinetra_math::{Motion, Pose, Vec3, Wrench, prefetch};
use kinetra_scene::internal::check_constraint;
use kinetra_scene::{Constraint, ConstraintAxis};

use super::geometry::Measure;
use super::{ConstraintData, Gauge, Signature, vertex};
use crate::error::applicable;
use crate::state::State;
use crate::store::{LINKED, NONE};
use crate::workers::ahead;
use crate::{BodyHandle, BodyKind, Breakage, ConstraintHandle, Event, Number, World, WorldError};

const TWIST: usize = ConstraintAxis::Twist as usize;

impl<S: Number> World<S> {
    /// Joins two different bodies or links. `None` is the world.
    pub fn add_constraint(
        &mut self,
        body_a: impl Into<Option<BodyHandle>>,
        body_b: impl Into<Option<BodyHandle>>,
        constraint: &Constraint,
    ) -> Result<ConstraintHandle, WorldError> {
        let find = |body: Option<BodyHandle>| body.map_or(Ok(NONE), |body| body.find(&self.state.bodies));
        let bodies = [find(body_a.into())?, find(body_b.into())?];
        applicable(bodies[0] != bodies[1], "the constraint joins a body to itself", "give two different bodies")?;
        let (frames, coordinates) = check_constraint(constraint)?;
        let index = self.state.insert_constraint(bodies, ConstraintData::new(constraint, frames, &coordinates)?);
        Ok(ConstraintHandle(self.state.constraints.all.key(index)))
    }

    /// Removes a constraint, and wakes its bodies.
    pub fn remove_constraint(&mut self, constraint: ConstraintHandle) -> Result<(), WorldError> {
        let index = constraint.find(&self.state.constraints.all)?;
        self.state.delete_constraint(index);
        Ok(())
    }
}

impl<S: Number> State<S> {
    pub fn insert_constraint(&mut self, bodies: [u32; 2], mut data: ConstraintData<S>) -> u32 {
        data.bodies = bodies;
        // Of the angles that look alike, it starts at the one nearest to the middle of its range.
        let [low, high] = data.coordinates[TWIST].range;
        data.coordinates[TWIST].forces.position =
            (low * S::HALF + high * S::HALF).clamped(-S::from_int(1000), S::from_int(1000));
        let centered = self.measure(&data, Signature::EVERY, TWIST).position;
        data.coordinates[TWIST].forces.position = S::ZERO;
        let plain = self.measure(&data, Signature::EVERY, TWIST).position;
        let slack = S::from_f64(0.01);
        data.coordinates[TWIST].forces.position =
            if plain + slack >= low && plain - slack <= high { plain } else { centered };

        let index = self.constraints.all.insert(data);
        self.constraints.graph.link(index, bodies.map(vertex));
        self.engage(index);
        self.refilter_joined(index);
        index
    }

    pub fn delete_constraint(&mut self, index: u32) {
        self.set_constraint_active(index, false);
        self.constraints.graph.unlink(index);
        self.constraints.all.remove(index);
    }

    pub(super) fn set_constraint_active(&mut self, index: u32, active: bool) {
        if std::mem::replace(&mut self.constraints.all[index].active, active) != active {
            self.disengage(index);
            self.engage(index);
            self.refilter_joined(index);
        }
    }

    fn refilter_joined(&mut self, index: u32) {
        let ConstraintData { bodies, collide_connected, .. } = self.constraints.all[index];
        if !collide_connected && !bodies.contains(&NONE) {
            self.refilter_between(bodies);
        }
    }

    /// A constraint's nodes and whether a side is a link, if the solver should have it.
    pub(super) fn engagement(&self, data: &ConstraintData<S>) -> Option<([u32; 2], bool)> {
        let bodies = data.bodies.map(|body| (body != NONE).then(|| &self.bodies[body]));
        let nodes = bodies.map(|body| body.map_or(NONE, |body| body.node));
        let acts = data.active && nodes != [NONE; 2] && bodies.iter().flatten().all(|body| body.enabled);
        acts.then(|| (nodes, bodies.iter().flatten().any(|body| body.kind == BodyKind::Link)))
    }

    /// Hands a constraint to the solver, if it should be there.
    pub fn engage(&mut self, index: u32) {
        let data = &self.constraints.all[index];
        let Some((nodes, linked)) = self.engagement(data).filter(|_| !data.is_engaged()) else { return };
        let colour = if linked { LINKED } else { self.constraints.colours.take(nodes) };
        let data = &mut self.constraints.all[index];
        (data.nodes, data.colour) = (nodes, colour);
        self.constraints.awake.insert(index);
        self.wake_joined(index);
    }

    pub fn disengage(&mut self, index: u32) {
        if self.constraints.all[index].is_engaged() {
            self.wake_joined(index);
            let data = &mut self.constraints.all[index];
            self.constraints.colours.release(std::mem::replace(&mut data.nodes, [NONE; 2]), data.colour);
            self.constraints.awake.remove(index);
            for forces in data.coordinates.iter_mut().map(|coordinate| &mut coordinate.forces) {
                (forces.bound, forces.motor, forces.mean) = (S::ZERO, S::ZERO, S::ZERO);
            }
        }
    }

    pub fn wake_joined(&mut self, index: u32) {
        self.constraints.all[index].nodes.into_iter().for_each(|node| self.wake(node));
    }

    /// Resumes a constraint of a body that is waking, and queues its nodes to wake too.
    pub fn resume_constraint(&mut self, index: u32) {
        for node in self.constraints.all[index].nodes.into_iter().filter(|&node| node != NONE) {
            self.constraints.awake.insert(index);
            self.awake.insert(node);
        }
    }

    pub fn constraints_of(&self, body: u32) -> impl Iterator<Item = u32> {
        self.constraints.graph.edges(vertex(body)).map(|(index, _)| index)
    }

    /// Calls `visit` for each constraint of a body, or of the world for [`NONE`]. It may delete that constraint.
    #[inline]
    pub fn for_constraints(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut cursor = self.constraints.graph.cursor(vertex(body));
        while let Some((index, _)) = cursor.next(&self.constraints.graph) {
            visit(self, index);
        }
    }

    /// Whether a constraint keeps two bodies from colliding.
    pub fn joined_apart(&self, bodies: [u32; 2]) -> bool {
        // A fixed body may hold thousands of constraints.
        let [own, other] = if self.bodies[bodies[0]].is_movable() { bodies } else { [bodies[1], bodies[0]] };
        let mut between = self.constraints.graph.edges(vertex(own)).filter(|&(_, end)| end == vertex(other));
        between.any(|(index, _)| self.constraints.all[index].active && !self.constraints.all[index].collide_connected)
    }

    pub fn shift_world_anchors(&mut self, origin: Vec3<S>) {
        self.for_constraints(NONE, |state, index| {
            let data = &mut state.constraints.all[index];
            data.frames[usize::from(data.bodies[1] == NONE)].translation -= origin;
        });
    }

    /// Counts the turns that the step made, and breaks what it overloaded.
    pub fn review_constraints(&mut self) {
        let all = &self.constraints.all;
        if !ahead(self.constraints.awake.members(), |it| prefetch(&all[it].watched)).any(|it| all[it].watched) {
            return;
        }
        // Breaking one moves the last into its place, and wakes nothing new.
        for place in (0..self.constraints.awake.len()).rev() {
            let index = self.constraints.awake.members()[place];
            let data = &self.constraints.all[index];
            if !data.watched {
                continue;
            }
            if data.counts_turns() {
                let (twist, full_turn) = (self.measure(data, Signature::EVERY, TWIST), S::PI * S::TWO);
                let expected =
                    data.coordinates[TWIST].forces.position + twist.rate(&self.velocities(data)) * self.clock.dt;
                let position = twist.position + ((expected - twist.position) / full_turn).nearest_whole() * full_turn;
                if position.is_finite() {
                    self.constraints.all[index].coordinates[TWIST].forces.position = position;
                }
            }
            let data = &self.constraints.all[index];
            if data.can_break() {
                let reaction = self.reaction(data);
                let (force, torque) = (reaction.force.length(), reaction.torque.length());
                if force > data.break_force || torque > data.break_torque {
                    let (constraint, user_data) = (ConstraintHandle(self.constraints.all.key(index)), data.user_data);
                    self.events.push(Event::Broke(Breakage { constraint, user_data, force, torque }));
                    self.set_constraint_active(index, false);
                }
            }
        }
    }

    pub fn anchoring(&self, data: &ConstraintData<S>, signature: Signature) -> super::Anchoring<S> {
        let bodies = data.bodies.map(|body| (body != NONE).then(|| &self.bodies[body]));
        let poses = bodies.map(|body| body.map_or(Pose::IDENTITY, |body| body.pose));
        data.anchoring(signature, poses, bodies.map(|body| body.map_or(Vec3::ZERO, |body| body.center_offset())))
    }

    pub fn velocities(&self, data: &ConstraintData<S>) -> [Motion<S>; 2] {
        data.bodies.map(|body| if body == NONE { Motion::ZERO } else { self.bodies[body].velocity })
    }

    pub fn measure(&self, data: &ConstraintData<S>, signature: Signature, coordinate: usize) -> Measure<S> {
        let last = data.coordinates[coordinate].forces.position;
        Gauge::new(&self.anchoring(data, signature), signature).measure(coordinate, last)
    }

    /// What a constraint applied to one of its bodies over the last step, about the point that that body turns about.
    pub fn constraint_wrench(&self, data: &ConstraintData<S>, side: usize) -> Wrench<S> {
        let anchoring = self.anchoring(data, data.signature);
        let gauge = Gauge::new(&anchoring, data.signature);
        let wrench = |row: usize| gauge.measure(row, S::ZERO).wrenches[side] * data.coordinates[row].forces.mean;
        data.signature.rows().fold(Wrench::ZERO, |sum, row| sum + wrench(row))
    }

    /// What a constraint applied to its second body over the last step, about that body's frame of it.
    pub(super) fn reaction(&self, data: &ConstraintData<S>) -> Wrench<S> {
        self.constraint_wrench(data, 1).at(self.anchoring(data, data.signature).arms[1])
    }
}
