//! Joint positions and velocities.

/// The positions and velocities of a model's joints. [`Model::reference_state`](crate::Model::reference_state)
/// gives one of the right size.
#[derive(Clone, Debug, PartialEq)]
pub struct State<S> {
    qpos: Vec<S>,
    qvel: Vec<S>,
}

impl<S> State<S> {
    /// A state from its arrays, whose lengths are checked where it is used.
    pub fn new(qpos: impl Into<Vec<S>>, qvel: impl Into<Vec<S>>) -> Self {
        Self { qpos: qpos.into(), qvel: qvel.into() }
    }

    /// The joints' positions; see [`JointKind`](crate::JointKind). Quaternions are normalised on use.
    pub fn qpos(&self) -> &[S] {
        &self.qpos
    }

    /// The joints' velocities; see [`JointKind`](crate::JointKind).
    pub fn qvel(&self) -> &[S] {
        &self.qvel
    }

    /// The positions, to change.
    pub fn qpos_mut(&mut self) -> &mut [S] {
        &mut self.qpos
    }

    /// The velocities, to change.
    pub fn qvel_mut(&mut self) -> &mut [S] {
        &mut self.qvel
    }

    /// The positions and the velocities, to change both at once.
    pub fn parts_mut(&mut self) -> (&mut [S], &mut [S]) {
        (&mut self.qpos, &mut self.qvel)
    }
}
