//! Writing poses to `Transform`s, at a step or between two.

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use kinetra::Number;
use kinetra::math::{Pose, Quat, Vec3};

use crate::hierarchy::Hierarchy;
use crate::registry::{Entry, Registry};
use crate::{NoInterpolation, Physics, ToBevy};

/// Where between the last two steps `Transform`s are drawn. It changes no result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Interpolation {
    /// At the last step. It is the default outside Bevy's fixed schedules.
    Off,
    /// As far as `Time<Fixed>` has run toward its next step. It is the default in Bevy's fixed schedules.
    FixedTime,
    /// This far, from 0 to 1. Set it in each frame, if a clock of your own runs the ticks.
    At(f32),
}

/// How a body moved in the last step.
#[derive(Clone, Copy)]
pub(crate) struct Stride {
    pub entity: Entity,
    pub from: Pose<f64>,
    pub to: Pose<f64>,
    /// Its centre of mass, in its own frame (m).
    pub center: Vec3<f64>,
}

impl Stride {
    /// The centre of mass goes straight, and the body turns steadily about it.
    fn at(&self, blend: f64) -> Pose<f64> {
        let Self { from, to, center, .. } = *self;
        let turn = (from.rotation.inverse() * to.rotation).to_rotation_vector();
        let rotation = from.rotation * Quat::from_rotation_vector(turn * blend);
        Pose::new((from * center) * (1.0 - blend) + (to * center) * blend - rotation * center, rotation)
    }
}

impl Entry {
    /// Whether the translation and the rotation are other than was last read or written.
    pub fn edits_in(&self, transform: &Transform) -> (bool, bool) {
        let translation = |it: &Transform| it.translation.to_array().map(f32::to_bits);
        let rotation = |it: &Transform| it.rotation.to_array().map(f32::to_bits);
        (translation(transform) != translation(&self.local), rotation(transform) != rotation(&self.local))
    }

    /// Writes the drawn pose, but keeps any part that the game has edited and the world has yet to take.
    fn show(&mut self, entity: Entity, hierarchy: &mut Hierarchy) {
        let Ok(mut transform) = hierarchy.transforms.get_mut(entity) else { return };
        let (local, (moved, turned)) = (self.frame.localize(self.drawn).to_bevy(), self.edits_in(&transform));
        let mut shown = *transform;
        if !moved {
            (shown.translation, self.local.translation) = (local.translation, local.translation);
        }
        if !turned && self.character().is_none() {
            (shown.rotation, self.local.rotation) = (local.rotation, local.rotation);
        }
        transform.set_if_neq(shown);
    }
}

impl Registry {
    /// Draws some entities at new poses. Bodies below them stay where they are in the world.
    fn show(&mut self, hierarchy: &mut Hierarchy, poses: &mut dyn Iterator<Item = (Entity, Pose<f64>)>) {
        // One that the game has carried along with an ancestor is left for the next tick to teleport.
        let undisturbed = |&entity: &Entity| {
            let entry = self.entries.get(&entity).filter(|entry| entry.core.is_some())?;
            (entry.frame == hierarchy.frame_above(entity)).then_some((entry.site.moving_ancestors, entity))
        };
        let mut nested: Vec<_> = self.nested.iter().filter_map(undisturbed).collect();
        for (entity, pose) in poses {
            if let Some(entry) = self.entries.get_mut(&entity) {
                entry.drawn = pose;
                if entry.site.moving_ancestors == 0 {
                    entry.show(entity, hierarchy);
                }
            }
        }
        // A robot's links have as many moving ancestors as it has, and must come after it.
        nested.sort_unstable_by_key(|&(depth, entity)| (depth, self.entries[&entity].robot().is_none()));
        for (_, entity) in nested {
            let entry = self.enter(entity);
            entry.frame = hierarchy.frame_above(entity);
            entry.show(entity, hierarchy);
        }
    }

    pub fn show_strides(&mut self, hierarchy: &mut Hierarchy, pose: &dyn Fn(&Stride) -> Pose<f64>) {
        let strides = std::mem::take(&mut self.strides);
        self.show(hierarchy, &mut strides.iter().map(|stride| (stride.entity, pose(stride))));
        self.strides = strides;
    }
}

impl<S: Number> Physics<S> {
    /// Writes the `Transform`s of what may have been teleported through the world.
    pub(crate) fn show_touched(&mut self, hierarchy: &mut Hierarchy) {
        let Self { world, registry, .. } = self;
        let mut touched: Vec<_> = registry.touched.drain().collect();
        let mut poses = Vec::new();
        while let Some(entity) = touched.pop() {
            let Some(entry) = registry.entries.get_mut(&entity) else { continue };
            touched.extend(entry.robot().iter().flat_map(|made| &made.from.links));
            if let Some(body) = entry.body().and_then(|body| world.body(body).ok()) {
                entry.pose = body.pose().cast();
                poses.push((entity, entry.pose));
            }
        }
        if !poses.is_empty() {
            registry.show(hierarchy, &mut poses.into_iter());
        }
    }
}

pub(crate) fn interpolate<S: Number>(
    mut physics: ResMut<Physics<S>>,
    time: Option<Res<Time<Fixed>>>,
    mut hierarchy: Hierarchy,
    exempt: Query<(), With<NoInterpolation>>,
) {
    let blend = match (physics.interpolation, time) {
        (Interpolation::FixedTime, Some(time)) => time.overstep_fraction_f64(),
        (Interpolation::At(blend), _) => f64::from(blend),
        _ => return,
    };
    if blend < 1.0 {
        let pose = |stride: &Stride| if exempt.contains(stride.entity) { stride.to } else { stride.at(blend.max(0.0)) };
        physics.registry.show_strides(&mut hierarchy, &pose);
        physics.registry.blended = true;
    }
}

/// Undoes [`interpolate`], so that what a tick reads does not depend on the frame rate.
pub(crate) fn settle<S: Number>(mut physics: ResMut<Physics<S>>, mut hierarchy: Hierarchy) {
    if std::mem::take(&mut physics.registry.blended) {
        physics.registry.show_strides(&mut hierarchy, &|stride| stride.to);
    }
}

/// Keeps bodies still while the step is paused and the clock is not.
pub(crate) fn forget_strides<S: Number>(mut physics: ResMut<Physics<S>>) {
    physics.registry.strides.clear();
}
