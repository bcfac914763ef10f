//! Constraints in a saved world.

use kinetra_math::{Pose, Scalar};
use kinetra_record::{Fault, Read, ensure, overlay, record};
use kinetra_scene::Constraint;
use kinetra_scene::internal::check_constraint;

use super::{ConstraintData, Constraints, CoordinateData, CoordinateForces, MotorData, Signature, vertex};
use crate::Number;
use crate::rollback::ensure_pose;
use crate::state::State;
use crate::store::{LINKED, NONE, Vacant};

overlay!(Constraints<S> { saved { all } cached { graph, awake } derived { colours } });

record!(ConstraintData<S> {
    saved {
        bodies, frames, target_orientation, gear_ratio, coordinates, motors, softness, torque_scale, break_force,
        break_torque, main_axis, collide_connected, active, user_data,
    }
    cached { colour: 0 }
    derived { signature: Signature::default(), nodes: [NONE; 2], restless: false, watched: false }
    check |it: &mut Self| {
        it.summarise();
        it.frames.into_iter().chain([Pose::from_rotation(it.target_orientation)]).try_for_each(ensure_pose)
    }
});
record!(CoordinateData<S> { saved { range, forces as "state" } });
record!(CoordinateForces<S> { saved { position } cached { bound: S::ZERO, motor: S::ZERO, mean: S::ZERO } });
record!(MotorData<S> { saved { target, stiffness, push, damping, limit } });

impl<S: Scalar> Vacant for ConstraintData<S> {
    fn vacant() -> Read<Self> {
        let constraint = Constraint::fixed();
        let (frames, coordinates) = check_constraint(&constraint).map_err(Fault::new)?;
        Self::new(&constraint, frames, &coordinates).map_err(Fault::new)
    }
}

impl<S: Number> State<S> {
    /// After reading: checks each index, and derives what was left out.
    pub fn settle_constraints(&mut self, has_cache: bool) -> Read {
        let mut edges = Vec::new();
        for index in self.constraints.all.indices().collect::<Vec<_>>() {
            let [a, b] = self.constraints.all[index].bodies;
            let known = [a, b].iter().all(|&body| body == NONE || self.bodies.holds(body));
            ensure(known && a != b, "a constraint does not join two of the bodies")?;
            edges.push((index, [vertex(a), vertex(b)]));
            let Some((nodes, linked)) = self.engagement(&self.constraints.all[index]) else { continue };
            let Constraints { all, colours, awake, .. } = &mut self.constraints;
            all[index].nodes = nodes;
            if has_cache {
                colours.claim(nodes, all[index].colour, linked)?;
                continue;
            }
            all[index].colour = if linked { LINKED } else { colours.take(nodes) };
            if nodes.iter().any(|&node| self.awake.contains(node)) {
                awake.insert(index);
            }
        }
        let Constraints { all, awake, graph, .. } = &mut self.constraints;
        let is_awake = |&index: &u32| all.holds(index) && all[index].nodes.iter().any(|&it| self.awake.contains(it));
        ensure(awake.members().iter().all(is_awake), "an awake constraint is not there, or its bodies sleep")?;
        graph.settle(edges, has_cache)
    }
}
