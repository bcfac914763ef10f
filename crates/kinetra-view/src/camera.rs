//! A camera that orbits a point.

use std::f64::consts::{PI, TAU};

use kinetra::math::{Pose, Quat, Vec3, atan2};

/// The tangent of half the vertical field of view.
pub const HALF_VIEW: f64 = 0.36;
/// Short of straight up or down, where the view would flip (rad).
const STEEPEST: f64 = 1.55;

/// A place in the view: to the right and up from its centre, in halves of its height.
pub type ViewPoint = [f64; 2];

#[derive(Clone, Copy)]
pub struct Camera {
    pub target: Vec3<f64>,
    /// From the target to the eye (m).
    pub distance: f64,
    /// The direction of view about the vertical, from the level frame's x (rad).
    yaw: f64,
    /// How far it looks down (rad).
    pitch: f64,
    /// The level frame has z up.
    pub world_from_level: Quat<f64>,
}

impl Camera {
    /// It sees what faces +x from the front right, and from a little above.
    pub fn new(target: Vec3<f64>, distance: f64, up: Vec3<f64>) -> Self {
        Self { target, distance, yaw: 2.15, pitch: 0.36, world_from_level: Quat::between(Vec3::Z, up) }
    }

    /// Its frame has x forward, y to the left and z up.
    pub fn pose(&self) -> Pose<f64> {
        let rotation = self.heading() * Quat::from_axis_angle(Vec3::Y, self.pitch);
        Pose::new(self.target - rotation * Vec3::X * self.distance, rotation)
    }

    /// Its rotation if it were level.
    pub fn heading(&self) -> Quat<f64> {
        self.world_from_level * Quat::from_axis_angle(Vec3::Z, self.yaw)
    }

    /// The point that is seen at a place in the view, `depth` in front of the eye.
    pub fn point_at(&self, [right, up]: ViewPoint, depth: f64) -> Vec3<f64> {
        self.pose() * (Vec3::new(1.0, -right * HALF_VIEW, up * HALF_VIEW) * depth)
    }

    /// Turns the scene with the pointer.
    pub fn orbit(&mut self, [right, up]: ViewPoint) {
        self.yaw -= 2.0 * right;
        self.pitch = (self.pitch - 2.0 * up).clamp(-STEEPEST, STEEPEST);
    }

    /// Moves the scene with the pointer.
    pub fn pan(&mut self, shift: ViewPoint) {
        self.target = self.target + self.target - self.point_at(shift, self.distance);
    }

    /// Multiplies the distance.
    pub fn zoom(&mut self, factor: f64) {
        self.distance = (self.distance * factor).clamp(1e-3, 1e5);
    }

    /// Makes a share of the shortest turn to look along a direction.
    pub fn turn_towards(&mut self, direction: Vec3<f64>, share: f64) {
        let level = self.world_from_level.inverse() * direction;
        self.yaw += share * ((atan2(level.y, level.x) - self.yaw + PI).rem_euclid(TAU) - PI);
    }
}
