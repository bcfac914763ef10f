//! Debug drawing with Bevy's gizmos.

use std::marker::PhantomData;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::gizmos::Gizmos;
use kinetra::Number;
use kinetra::draw::Overlays;

use crate::{Physics, PhysicsSystems};

/// Draws what [`PhysicsGizmos`] asks for in each frame. In an app without gizmos it does nothing.
#[derive(Clone, Debug, Default)]
pub struct KinetraGizmosPlugin<S: Number = f32>(PhantomData<S>);

/// What the [`KinetraGizmosPlugin`] draws. By default that is the colliders' outlines.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct PhysicsGizmos(pub Overlays);

impl Default for PhysicsGizmos {
    fn default() -> Self {
        let mut overlays = Overlays::NONE;
        overlays.shapes = true;
        Self(overlays)
    }
}

impl<S: Number> Plugin for KinetraGizmosPlugin<S> {
    fn build(&self, app: &mut App) {
        let draw = draw::<S>.run_if(resource_exists::<GizmoConfigStore>).run_if(resource_exists::<Physics<S>>);
        app.init_resource::<PhysicsGizmos>().add_systems(PostUpdate, draw.after(PhysicsSystems::Step));
    }
}

fn draw<S: Number>(physics: Res<Physics<S>>, overlays: Res<PhysicsGizmos>, mut gizmos: Gizmos) {
    physics.draw(&overlays.0, |from, to, [red, green, blue, alpha]| {
        gizmos.line(from, to, Color::srgba(red, green, blue, alpha));
    });
}
