//! Reading a spawned scene's quantities as rows.

use kinetra_math::{MassProperties, Motion, Pose, Scalar, Sym3, Vec3};

use super::{Home, NamedFrame, NamedJoint, Quantity, SpawnRef};
use crate::body::BodyData;
use crate::error::has_length;
use crate::integrate::free_acceleration;
use crate::state::State;
use crate::tree::{JointData, Tree};
use crate::{BodyRef, Number, WorldError};

fn fill<S: Scalar, const N: usize>(row: &mut [S], items: impl Iterator<Item = [S; N]>) {
    row.as_chunks_mut().0.iter_mut().zip(items).for_each(|(place, item)| *place = item);
}

fn pose_numbers<S: Scalar>(Pose { translation: t, rotation: q }: Pose<S>) -> [S; 7] {
    [t.x, t.y, t.z, q.w, q.x, q.y, q.z]
}

fn spatial_numbers<S: Scalar>(angular: Vec3<S>, linear: Vec3<S>) -> [S; 6] {
    [angular.x, angular.y, angular.z, linear.x, linear.y, linear.z]
}

impl<'a, S: Number> SpawnRef<'a, S> {
    /// Fills `row`, of the quantity's [width](Self::width). What has been removed reads as at rest at the origin.
    pub fn read(self, quantity: Quantity, row: &mut [S]) -> Result<(), WorldError> {
        has_length(quantity.name(), row, self.width(quantity)).map(|()| S::read_quantity(self, quantity, row))
    }

    pub(crate) fn read_checked(self, quantity: Quantity, row: &mut [S]) {
        let (layout, state) = (self.layout(), self.state);
        let actuators = || (0..layout.actuators.len()).map(|index| self.actuator_data(index).0);
        let masses = || layout.links.iter().map(|link| self.movable(link).map_or(MassProperties::ZERO, |it| it.mass));
        match quantity {
            Quantity::Time => row[0] = state.clock.reading(),
            Quantity::Qpos => self.read_qpos(row),
            Quantity::Qvel => self.read_qvel(row),
            Quantity::Act => fill(row, self.activations().map(|activation| [activation])),
            Quantity::Ctrl => row.copy_from_slice(self.ctrl()),
            Quantity::JointForces | Quantity::AppliedWrenches => self.read_pushes(quantity, row),
            Quantity::KinematicPoses => {
                let bodies = layout.kinematic_bodies.iter().map(|body| state.bodies.find(body.0));
                fill(row, bodies.map(|body| pose_numbers(body.map_or(Pose::IDENTITY, |body| state.bodies[body].pose))));
            }
            Quantity::Gravity => row.copy_from_slice(&state.tuning.gravity.to_array()),
            Quantity::Mass => fill(row, masses().map(|it| [it.mass])),
            Quantity::MassCenter => fill(row, masses().map(|it| it.center.to_array())),
            Quantity::Inertia => {
                fill(
                    row,
                    masses().map(|it| it.inertia).map(|Sym3 { xx, yy, zz, xy, xz, yz }| [xx, yy, zz, xy, xz, yz]),
                );
            }
            Quantity::Armature => self.read_dofs(row, |tree| &tree.armature, |_| [S::ZERO; 6]),
            Quantity::Damping => self.read_joints(row, |joint| joint.damping),
            Quantity::Stiffness => self.read_joints(row, |joint| joint.stiffness),
            Quantity::FrictionLoss => self.read_joints(row, |joint| joint.friction_loss),
            Quantity::Friction => {
                let colliders = (0..layout.colliders.len()).map(|index| self.collider_index(index));
                fill(row, colliders.map(|it| it.map_or([S::ZERO; 3], |it| state.colliders[it].frictions())));
            }
            Quantity::Gain => fill(row, actuators().map(|it| it.gain)),
            Quantity::Bias => fill(row, actuators().map(|it| it.bias)),
            Quantity::Qacc => {
                let is_moving = |body: &BodyData<S>| state.has_fresh_contacts() && state.awake.contains(body.node);
                let of_body = |body: &BodyData<S>| if is_moving(body) { free_acceleration(body) } else { [S::ZERO; 6] };
                self.read_dofs(row, |tree| &tree.qacc, of_body);
            }
            Quantity::LinkPoses => {
                let pose = |link| self.host(link).map_or(Pose::IDENTITY, |body| body.data().pose * link.pose);
                fill(row, layout.links.iter().map(pose).map(pose_numbers));
            }
            Quantity::LinkVelocities => {
                let velocity = |link| super::FrameRef::new(self, link).map_or(Motion::ZERO, |frame| frame.velocity());
                fill(row, layout.links.iter().map(velocity).map(|it| spatial_numbers(it.angular, it.linear)));
            }
            Quantity::LinkCenters => {
                let center = |body: &BodyData<S>, link: &NamedFrame<S>| body.pose * (link.pose * body.local_center());
                let center = |link| self.host(link).map_or(Vec3::ZERO, |body| center(body.data(), link));
                fill(row, layout.links.iter().map(center).map(Vec3::to_array));
            }
            Quantity::Sensors => row.copy_from_slice(self.sensordata()),
            Quantity::ActuatorForces => fill(row, actuators().map(|it| [it.force])),
            Quantity::ContactWrenches => {
                let wrenches = layout.links.iter().map(|link| self.host(link).map(BodyRef::contact_wrench));
                fill(row, wrenches.map(|it| it.map_or([S::ZERO; 6], |it| spatial_numbers(it.torque, it.force))));
            }
        }
    }

    /// Whether the body or the collider that has an item of a parameter's row still has that parameter.
    pub(crate) fn has_item(self, quantity: Quantity, item: usize) -> bool {
        match quantity {
            Quantity::Mass | Quantity::MassCenter | Quantity::Inertia => {
                self.movable(&self.layout().links[item]).is_some()
            }
            Quantity::Friction => self.collider_index(item).is_some(),
            _ => true,
        }
    }

    fn host(self, link: &NamedFrame<S>) -> Option<BodyRef<'a, S>> {
        Some(BodyRef { state: self.state, index: self.state.bodies.find(link.body.0)? })
    }

    fn movable(self, link: &NamedFrame<S>) -> Option<&'a BodyData<S>> {
        self.host(link).map(BodyRef::data).filter(|body| body.is_movable())
    }

    fn read_joints(self, row: &mut [S], value: impl Fn(&JointData<S>) -> S) {
        fill(row, (0..row.len()).map(|joint| [self.tree_joint(joint).map_or(S::ZERO, |(_, joint)| value(joint))]));
    }

    fn read_dofs(self, row: &mut [S], of_tree: impl Fn(&Tree<S>) -> &[S], of_body: impl Fn(&BodyData<S>) -> [S; 6]) {
        let State { bodies, trees, .. } = self.state;
        for named @ NamedJoint { home, .. } in &self.layout().joints {
            let place = &mut row[named.dofs()];
            match *home {
                Home::Body(body) => {
                    place.copy_from_slice(&bodies.find(body.0).map_or([S::ZERO; 6], |body| of_body(&bodies[body])));
                }
                Home::Tree { tree, joint } => {
                    place.copy_from_slice(&of_tree(&trees[tree])[trees[tree].joints[joint].dofs()])
                }
            }
        }
    }
}
