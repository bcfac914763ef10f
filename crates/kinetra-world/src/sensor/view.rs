//! Reading what sensors have measured, and the reactions of joints.

use std::ops::Range;

use kinetra_math::Wrench;

use super::Sensors;
use crate::{Number, SpawnRef, WorldError};

impl<'a, S: Number> SpawnRef<'a, S> {
    fn own_sensors(self) -> Option<&'a Sensors<S>> {
        self.state.spawns[self.index].sensors.as_deref()
    }

    /// The values of all its sensors, in their order. They are of the state in which the last step began, and are zero
    /// until there has been one.
    pub fn sensordata(self) -> &'a [S] {
        self.own_sensors().map_or(&[], |sensors| &sensors.values)
    }

    /// Each sensor's name, and where it is in [`sensordata`](Self::sensordata).
    pub fn sensors(self) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let probes = self.own_sensors().into_iter().flat_map(|sensors| &sensors.plan.probes);
        probes.map(|probe| (probe.name.as_str(), probe.values.clone()))
    }

    /// The values of the sensor of this name.
    pub fn sensor(self, name: &str) -> Result<&'a [S], WorldError> {
        let found = self.sensors().find(|(own, _)| *own == name && !name.is_empty());
        let unknown = || WorldError::UnknownName { kind: "sensor", name: name.into() };
        Ok(&self.sensordata()[found.ok_or_else(unknown)?.1])
    }

    /// All that the joint of this name passed to its body in the last step, its actuators and limits included: in the
    /// world's axes, and about the origin of that body. The joints of one body share one reaction.
    ///
    /// It costs a pass over the articulation, and allocates. At every step, a `Force` and a `Torque` sensor cost less.
    pub fn joint_reaction(self, joint: &str) -> Result<Wrench<S>, WorldError> {
        let Some((index, top)) = self.link_of_joint(joint)? else { return Ok(Wrench::ZERO) };
        let (state, tree) = (self.state, &self.state.trees[index]);
        let (origin, mut sum) = (state.bodies[tree.bodies[top]].pose.translation, Wrench::ZERO);
        let below = tree.model.link_parents().skip(top + 1).take_while(|parent| parent.is_some_and(|it| it >= top));
        let subtree = top..=top + below.count();
        state.for_link_accelerations(
            index,
            &mut Vec::new(),
            |link| subtree.contains(&link),
            |link, acceleration| {
                let body = &state.bodies[tree.bodies[link]];
                let lift = state.tuning.gravity * (body.mass.mass * (body.gravity_scale - S::ONE));
                let pushed = tree.work.center_wrenches.get(link).map(|it| Wrench { force: it.force - lift, ..*it });
                let touched = crate::BodyRef { state, index: tree.bodies[link] }.contact_wrench();
                let wrench =
                    state.joint_wrench(tree.bodies[link], acceleration, pushed.unwrap_or(Wrench::ZERO) + touched);
                sum += wrench.at(origin - body.pose.translation);
            },
        );
        self.for_tendon_wrenches(&mut |body, wrench| {
            let body = &state.bodies[body];
            if body.tree == index && subtree.contains(&(body.link as usize)) {
                sum -= wrench.at(origin - body.pose.translation);
            }
        });
        Ok(sum)
    }
}
