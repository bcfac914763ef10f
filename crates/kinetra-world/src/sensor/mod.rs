//! Reading the sensors of spawned scenes.

use crate::Number;
use crate::state::State;

impl<S: Number> State<S> {
    /// The place in a step at which sensors are read: poses, velocities, forces and accelerations are all known.
    pub fn read_sensors(&mut self) {}
}
