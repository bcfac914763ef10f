//! The pose, velocity and Jacobian of a link or a site.

use kinetra_math::{Mat3, Motion, Pose, Vec3};

use super::{Home, NamedFrame, SpawnRef};
use crate::body::BodyData;
use crate::error::{Checked, has_length};
use crate::{BodyHandle, Number, WorldError};

/// A link or a site of a spawned scene. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct FrameRef<'a, S> {
    spawn: SpawnRef<'a, S>,
    frame: &'a NamedFrame<S>,
    body: &'a BodyData<S>,
}

impl<S: Number> std::fmt::Debug for FrameRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("FrameRef").field("name", &self.frame.name).field("pose", &self.pose()).finish()
    }
}

impl<'a, S: Number> FrameRef<'a, S> {
    pub(super) fn new(spawn: SpawnRef<'a, S>, frame: &'a NamedFrame<S>) -> Checked<Self> {
        Ok(Self { spawn, frame, body: &spawn.state.bodies[frame.body.find(&spawn.state.bodies)?] })
    }

    /// The body that it is on.
    pub fn body(self) -> BodyHandle {
        self.frame.body
    }

    /// Its frame in the world's.
    pub fn pose(self) -> Pose<S> {
        self.body.pose * self.frame.pose
    }

    /// Its angular velocity (rad/s), and the velocity of its origin (m/s).
    pub fn velocity(self) -> Motion<S> {
        self.body.velocity.at(self.body.pose.rotation * (self.frame.pose.translation - self.body.local_center()))
    }

    /// Writes the matrix that turns the scene's `qvel` into [`Self::velocity`]: six rows of
    /// [`SpawnRef::dof_count`](crate::SpawnRef::dof_count) numbers, one after another, the angular ones first.
    pub fn jacobian(self, matrix: &mut [S]) -> Result<(), WorldError> {
        let (layout, point) = (self.spawn.layout(), self.frame.pose.translation);
        let columns = layout.dof_count;
        has_length("the Jacobian", matrix, 6 * columns)?;
        let tree = self.spawn.state.trees.get(self.body.tree);
        if let Some(tree) = tree.filter(|tree| tree.qvel.len() == columns) {
            tree.workspace.jacobian(self.body.link as usize, point, matrix);
            return Ok(());
        }
        let mut own = vec![S::ZERO; tree.map_or(0, |tree| 6 * tree.qvel.len())];
        tree.into_iter().for_each(|tree| tree.workspace.jacobian(self.body.link as usize, point, &mut own));
        matrix.fill(S::ZERO);
        let mut set_column = |column: usize, Motion { angular, linear }: Motion<S>| {
            let values = angular.to_array().into_iter().chain(linear.to_array());
            values.enumerate().for_each(|(row, value)| matrix[row * columns + column] = value);
        };
        for named in &layout.joints {
            match (named.home, tree) {
                (Home::Body(body), _) if body == self.frame.body => {
                    let Mat3 { x, y, z } = self.body.pose.rotation.to_matrix();
                    for (axis, (along, about)) in [(Vec3::X, x), (Vec3::Y, y), (Vec3::Z, z)].into_iter().enumerate() {
                        set_column(named.dof_index + axis, Motion { angular: Vec3::ZERO, linear: along });
                        let turning = Motion { angular: about, linear: Vec3::ZERO };
                        set_column(named.dof_index + 3 + axis, turning.at(self.body.pose.rotation * point));
                    }
                }
                (Home::Tree { tree: index, joint }, Some(tree)) if index == self.body.tree => {
                    for (column, dof) in named.dofs().zip(tree.joints[joint].dofs()) {
                        let part =
                            |first: usize| Vec3::from([0, 1, 2].map(|row| own[(first + row) * tree.qvel.len() + dof]));
                        set_column(column, Motion { angular: part(0), linear: part(3) });
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
