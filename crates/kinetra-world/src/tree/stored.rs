//! Articulations in a snapshot or a saved world. Each is built again from its scene, and then given its state.

use kinetra_dynamics::internal::is_same_model;
use kinetra_record::{Fault, Fields, Part, Read, Reader, Record, Stored, Value, Writer, ensure, overlay, record};

use super::smooth::Smooth;
use super::{ActuatorReading, CouplingData, DofForces, JointData, Tree, Trees, Weights, Work, Zones};
use crate::Number;
use crate::store::Arena;

overlay!(Tree<S: Number> {
    saved { qpos, qvel, act, origin, applied, joints, actuators, armature, masses, reweighed, medium }
    cached {
        qacc, steadiness, twice_energy, dofs, couplings, tendons, tendon_couplings, anchors, sharing, weights, work, smooth,
        zones,
    }
    derived { bodies, moving_bodies, inertias, inverse_mass }
    kept { model, workspace, parents, levers }
    check Tree::settle
});

overlay!(JointData<S> {
    saved { damping, stiffness, spring_rest, friction_loss }
    kept {
        kind, qpos_index, dof_index, range, reference, limit_softness, friction_softness, actuators,
        actuator_force_range, compensates_gravity,
    }
});
overlay!(CouplingData<S> { saved { force } kept { follower, leader, coefficients, softness } });
// Sensors go on reading the actuators of a tree that sleeps.
overlay!(Smooth<S> { saved { actuators, timestep } kept { forces, act_dot } });
record!(ActuatorReading<S> { saved { length, velocity, force } derived { slope: S::ZERO } });
record!(DofForces<S> { saved { limit, friction, actuators } });
record!(reusing Zones { saved { entries } });
record!(reusing Weights<S> { saved { links, dofs, tendons, inertia } });

/// A joint's reaction is found from the last step's wrenches. The rest is scratch.
impl<S: Stored> Part for Work<S> {
    fn copy_from(&mut self, from: &Self) {
        self.center_wrenches.copy_from(&from.center_wrenches);
    }

    fn write_to(&self, out: &mut Writer) {
        self.center_wrenches.write_to(out);
    }

    fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read {
        Record::read_from(value, reader).map(|wrenches| self.center_wrenches = wrenches)
    }
}

impl<S: Number> Tree<S> {
    fn settle(&mut self) -> Read {
        let (weights, links) = (std::mem::take(&mut self.weights), self.masses.len());
        let counts = [weights.links.len(), weights.dofs.len(), weights.tendons.len()];
        let whole = (counts[0] == 0 || counts == [links, self.qvel.len(), self.tendons.len()])
            && [0, links].contains(&self.work.center_wrenches.len());
        ensure(whole, "a cached list has the wrong length")?;
        let placed = self.origin.is_finite() && self.qpos.iter().all(|position| position.is_finite());
        ensure(placed, "a position is not finite")?;
        for link in 0..links {
            if self.reweighed[link] {
                crate::body::check_mass(&self.masses[link], false).map_err(Fault::new)?;
                self.set_link_mass(link, self.masses[link]);
            }
        }
        self.weights = weights;
        self.refresh();
        Ok(())
    }
}

impl<S: Number> Trees<S> {
    /// Only the slots, each still without its tree.
    pub fn read_slots(value: &Value, reader: &mut Reader) -> Read<Self> {
        Arena::read_with(value, reader, None, |_, _, _| Ok(None)).map(Self)
    }

    /// Whether a slot is in use, and has yet to be given its tree by [`Self::take_back`].
    pub fn awaits(&self, index: u32) -> bool {
        self.0.holds(index) && self.0[index].is_none()
    }
}

impl<S: Number> Part for Trees<S> {
    fn copy_from(&mut self, from: &Self) {
        self.0.copy_with(&from.0, |to, from| {
            to.resize(from.len(), None);
            for (to, from) in to.iter_mut().zip(from) {
                match (to, from) {
                    (Some(to), Some(from)) if is_same_model(&to.model, &from.model) => {
                        to.copy_from(from);
                        to.workspace.copy_motion_from(&from.workspace);
                    }
                    (to, from) => *to = from.clone(),
                }
            }
        });
    }

    fn write_to(&self, out: &mut Writer) {
        self.0.write_with(out, |tree, out| tree.iter().for_each(|tree| tree.write_to(out)));
    }

    fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read {
        for (index, value) in Fields::of(value)?.take("items")?.list()?.iter().enumerate() {
            let read = match self.get_mut(index as u32) {
                Some(tree) => tree.read_over(value, reader),
                None => ensure(matches!(value, Value::Null), "no scene has this articulation"),
            };
            read.map_err(|fault| fault.at(index).within("items"))?;
        }
        Ok(())
    }
}
