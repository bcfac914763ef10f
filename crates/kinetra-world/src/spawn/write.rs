//! Writing a spawned scene's quantities as rows.
//!
//! A parameter that keeps its value is not touched, so a world depends on what it was given and not on how.

use kinetra_math::{MassProperties, Pose, Sym3};

use super::{Home, NamedJoint, Quantity, SpawnMut};
use crate::body::check_mass;
use crate::error::{Checked, applicable, finite, has_length, not_negative, valid_pose};
use crate::range::check_mass_range;
use crate::settings::Tuning;
use crate::tree::{ActuatorData, JointData, quaternion_at, vector_at};
use crate::{BodyKind, BodyMut, Number, World, WorldError};

impl<S: Number> SpawnMut<'_, S> {
    /// Sets a quantity from a row of its [width](super::SpawnRef::width). A row is taken whole or not at all, and all
    /// that is derived from it follows.
    pub fn write(&mut self, quantity: Quantity, row: &[S]) -> Result<(), WorldError> {
        check_writable(quantity)?;
        has_length(quantity.name(), row, self.get().width(quantity))?;
        S::write_quantity(self, quantity, row)
    }

    pub(crate) fn write_checked(&mut self, quantity: Quantity, row: &[S]) -> Checked {
        use Quantity::*;
        let is_amount = matches!(quantity, Mass | Armature | Damping | Stiffness | FrictionLoss | Friction);
        if let Some(place) = row.iter().position(|&value| !value.is_finite() || is_amount && value < S::ZERO) {
            let check = if is_amount { not_negative } else { finite };
            return self.blame(quantity, place, check(quantity.name(), row[place]).map(drop));
        }
        match quantity {
            Time => self.state.clock.set_time(row[0].to_f64()),
            Qpos => self.set_qpos(row)?,
            Qvel => self.set_qvel(row)?,
            Act => self.set_act(row)?,
            Ctrl => self.set_ctrl(row)?,
            JointForces | AppliedWrenches => self.write_pushes(quantity, row),
            KinematicPoses => self.write_kinematic_poses(row)?,
            Gravity if vector_at(row, 0) != self.state.tuning.gravity => {
                let settings = self.state.settings.with_gravity(vector_at(row, 0).cast::<f64>());
                World::adopt_settings(self.state, settings, Tuning::new(&settings)?);
            }
            Mass => self.write_masses(quantity, row, |mass, given| mass.mass = given[0])?,
            MassCenter => self.write_masses(quantity, row, |mass, given| mass.center = vector_at(given, 0))?,
            Inertia => self.write_masses(quantity, row, |mass, it| {
                mass.inertia = Sym3 { xx: it[0], yy: it[1], zz: it[2], xy: it[3], xz: it[4], yz: it[5] };
            })?,
            Armature => self.write_armature(row)?,
            Damping => self.write_joints(row, |joint| &mut joint.damping)?,
            Stiffness => self.write_joints(row, |joint| &mut joint.stiffness)?,
            FrictionLoss => self.write_joints(row, |joint| &mut joint.friction_loss)?,
            Friction => self.write_friction(row),
            Gain => self.write_actuators(row, |actuator| &mut actuator.gain),
            Bias => self.write_actuators(row, |actuator| &mut actuator.bias),
            _ => {}
        }
        Ok(())
    }

    /// Names the part that has a place of the row, if its check failed.
    fn blame(&self, quantity: Quantity, place: usize, check: Checked) -> Checked {
        check.map_err(|error| {
            let part = self.get().parts(quantity).into_iter().find(|(_, places)| places.contains(&place));
            error.within(quantity.part_kind(), part.map_or("", |(name, _)| name))
        })
    }

    fn write_kinematic_poses(&mut self, row: &[S]) -> Checked {
        let poses = || row.chunks(7).map(|given| Pose::new(vector_at(given, 0), quaternion_at(given, 3)));
        for (index, pose) in poses().enumerate() {
            self.blame(Quantity::KinematicPoses, 7 * index, valid_pose("the pose", pose).map(drop))?;
        }
        for (body, pose) in self.layout.kinematic_bodies.iter().zip(poses()) {
            if let Some(index) = self.state.bodies.find(body.0).filter(|&body| self.state.bodies[body].pose != pose) {
                BodyMut { state: self.state, index }.set_pose(pose)?;
            }
        }
        Ok(())
    }

    fn write_masses(&mut self, quantity: Quantity, row: &[S], edit: fn(&mut MassProperties<S>, &[S])) -> Checked {
        let width = quantity.item_width();
        for checking in [true, false] {
            for (link, given) in row.chunks(width).enumerate() {
                let Some(index) = self.get().body_index(link) else { continue };
                let body = &mut self.state.bodies[index];
                let (mut mass, is_link) = (body.mass, body.kind == BodyKind::Link);
                edit(&mut mass, given);
                if mass == body.mass || !body.is_movable() {
                    continue;
                }
                if checking {
                    let check = check_mass(&mass, !is_link).and_then(|()| check_mass_range::<S, S>(&mass, is_link));
                    self.blame(quantity, link * width, check)?;
                } else {
                    body.mass_from_colliders = false;
                    self.state.set_mass(index, mass);
                }
            }
        }
        Ok(())
    }

    /// A lone rigid body has no joint to keep a parameter in. `given` is a joint's part of a row.
    fn require_joints<'a>(&self, given: impl Fn(usize, &NamedJoint) -> &'a [S]) -> Checked {
        let lone = self.layout.joints.iter().enumerate().filter(|(_, named)| matches!(named.home, Home::Body(_)));
        lone.into_iter().try_for_each(|(index, named)| {
            let is_plain = given(index, named).iter().all(|&value| value == S::ZERO);
            let (problem, remedy) =
                ("it moves a lone rigid body", "write zero for it, or give it damping in its scene");
            applicable(is_plain, problem, remedy).map_err(|error| error.within("joint", &named.name))
        })
    }

    fn write_armature(&mut self, row: &[S]) -> Checked {
        self.require_joints(|_, named| &row[named.dofs()])?;
        for named in &self.layout.joints {
            let Home::Tree { tree, joint } = named.home else { continue };
            let tree = &mut self.state.trees[tree];
            let (own, node) = (&mut tree.armature[tree.joints[joint].dofs()], tree.moving_bodies[0]);
            if *own != row[named.dofs()] {
                own.copy_from_slice(&row[named.dofs()]);
                tree.forget_weights();
                tree.twice_energy = None;
                self.state.stir(node);
            }
        }
        Ok(())
    }

    fn write_joints(&mut self, row: &[S], field: fn(&mut JointData<S>) -> &mut S) -> Checked {
        self.require_joints(|index, _| &row[index..=index])?;
        for (named, &given) in self.layout.joints.iter().zip(row) {
            let Home::Tree { tree, joint } = named.home else { continue };
            let tree = &mut self.state.trees[tree];
            let (own, node) = (field(&mut tree.joints[joint]), tree.moving_bodies[0]);
            if *own != given {
                *own = given;
                self.state.stir(node);
            }
        }
        Ok(())
    }

    fn write_friction(&mut self, row: &[S]) {
        for (member, &given) in row.as_chunks().0.iter().enumerate() {
            let found = self.get().collider_index(member);
            if let Some(collider) = found.filter(|&collider| self.state.colliders[collider].frictions() != given) {
                let surface = &mut self.state.colliders[collider].surface;
                [surface.friction, surface.torsional_friction, surface.rolling_friction] = given;
                self.state.disturb_pairs(collider);
            }
        }
    }

    fn write_actuators(&mut self, row: &[S], field: fn(&mut ActuatorData<S>) -> &mut [S; 3]) {
        for (index, &given) in row.as_chunks().0.iter().enumerate() {
            if *field(&mut { *self.get().actuator_data(index).0 }) != given {
                self.edit_actuator(index, |actuator, _| *field(actuator) = given);
            }
        }
    }
}

pub(crate) fn check_writable(quantity: Quantity) -> Checked {
    applicable(quantity.is_writable(), "it is a result of stepping", "write a state, an input or a parameter")
        .map_err(|error| error.within("quantity", quantity.name()))
}
