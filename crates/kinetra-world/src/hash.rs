//! A fingerprint of where everything is.

use xxhash_rust::xxh3::Xxh3;

use crate::{Number, World};

impl<S: Number> World<S> {
    /// A hash of the bits of every pose, velocity, joint coordinate and activation. The same calls give the same hash on any
    /// platform, lane width and thread count.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        // Adding zero makes the two zeros one.
        let mut add =
            |values: &[S]| values.iter().for_each(|&value| hasher.update(&(value + S::ZERO).bits().to_le_bytes()));
        for index in self.state.bodies.indices() {
            let body = &self.state.bodies[index];
            add(&body.pose_row());
            add(&body.velocity_row());
        }
        for tree in self.state.trees.iter() {
            add(&tree.qpos);
            add(&tree.qvel);
            add(&tree.act);
        }
        self.state.loose.iter().for_each(|actuator| add(&[actuator.activation()]));
        hasher.digest()
    }
}
