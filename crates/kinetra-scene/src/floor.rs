//! A floor for a robot that comes without one.

use kinetra_collision::Filter;
use kinetra_math::Pose;

use crate::resolve::Resolved;
use crate::{Body, BodyId, Collider, Scene, SceneError};

/// The gap that is left between the floor and whatever would be in it (m).
const CLEARANCE: f64 = 0.001;

impl Scene {
    /// Adds a fixed, unnamed plane that faces +z, with a friction of 1.
    ///
    /// It is at z = 0, or just under the lowest jointed link of a fixed robot if that is lower. If free bodies would
    /// start in it, all of them are raised by one distance, until they are clear; each keyframe is raised likewise,
    /// and so is the world's end of each constraint on them. A deformable that is pinned to one is raised with it, and the
    /// floor stays under any other.
    pub fn add_floor(&mut self) -> Result<BodyId, SceneError> {
        let resolved = Resolved::new(self)?;
        let is_raised = |body: &usize| resolved.in_free_tree(*body);
        let carried: Vec<bool> =
            resolved.deformables.iter().map(|it| it.pin_bodies.iter().flatten().any(is_raised)).collect();
        let lowest_deformable = |is_carried: bool| {
            let chosen = resolved.deformables.iter().zip(&carried).filter(|it| *it.1 == is_carried);
            chosen.map(|(it, _)| it.lowest_point()).fold(f64::INFINITY, f64::min)
        };
        let lowest_fixed = resolved.lowest_point(&resolved.initial.qpos, false).min(lowest_deformable(false));
        let height = (lowest_fixed - CLEARANCE).min(0.0);
        let rise = |qpos: &[f64]| (height + CLEARANCE - resolved.lowest_point(qpos, true)).max(0.0);
        let initial_rise = rise(&resolved.initial.qpos).max(height + CLEARANCE - lowest_deformable(true));
        let keyframe_rises: Vec<f64> = resolved.keyframes().iter().map(|keyframe| rise(&keyframe.qpos)).collect();
        let raised: Vec<bool> =
            resolved.constraints.iter().map(|it| it.bodies.iter().flatten().any(is_raised)).collect();
        let raised_distances: Vec<bool> =
            resolved.distances.iter().map(|it| it.bodies.iter().flatten().any(is_raised)).collect();

        let lift = Pose::from_translation([0.0, 0.0, initial_rise]);
        self.deformables.iter_mut().zip(carried).filter(|it| it.1).for_each(|(it, _)| it.move_by(lift));
        self.distances
            .iter_mut()
            .zip(raised_distances)
            .filter(|it| it.1)
            .for_each(|(it, _)| it.move_world_anchor(lift));
        for (constraint, _) in self.constraints.iter_mut().zip(raised).filter(|&(_, raised)| raised) {
            constraint.move_world_frame(lift);
        }
        self.bodies_mut().filter(|body| body.is_free()).for_each(|body| body.pose.translation.z += initial_rise);
        for (keyframe, rise) in self.keyframes.iter_mut().zip(keyframe_rises) {
            keyframe.move_free_joints(Pose::from_translation([0.0, 0.0, rise]));
        }
        let floor = Collider::plane().with_friction(1.0).with_filter(Filter::new(u32::MAX, u32::MAX));
        Ok(self.add_body(Body::fixed().at([0.0, 0.0, height]).with_collider(floor)))
    }
}

impl Resolved<'_> {
    fn in_free_tree(&self, body: usize) -> bool {
        self.bodies[self.trees[self.bodies[body].tree].bodies.start].body.is_free()
    }

    /// The least z on the moving bodies of the free trees, or of the others; infinite if there are none.
    fn lowest_point(&self, qpos: &[f64], free: bool) -> f64 {
        let poses = self.placement(qpos).bodies;
        let counts = |body: usize| self.bodies[body].jointed && self.in_free_tree(body) == free;
        let origins = (0..poses.len()).filter(|&body| counts(body)).map(|body| poses[body].translation.z);
        let colliders = self.colliders.iter().filter(|it| counts(it.body));
        let surfaces = colliders.map(|it| it.collider.shape.aabb(poses[it.body] * it.pose).min.z);
        surfaces.reduce(f64::min).or_else(|| origins.reduce(f64::min)).unwrap_or(f64::INFINITY)
    }
}
