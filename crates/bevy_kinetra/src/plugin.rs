//! The plugin, and where its systems run.

use std::marker::PhantomData;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use kinetra::{Number, Settings};

use crate::declaration::{Journal, note_release, read_declarations};
use crate::step::{place_wheels, step};
use crate::sync::{list_stirred, synchronize};
use crate::transforms::{forget_strides, interpolate, settle};
use crate::{Interpolation, Physics, PhysicsEvent, PhysicsFailure};

/// Simulates the app's entities in the number type `S`: `f32`, `f64` or [`Fixed`](kinetra::math::Fixed).
///
/// An app has one. By default it steps in `FixedPostUpdate`, by the step of Bevy's `Time<Fixed>`.
#[derive(Clone, Debug)]
pub struct KinetraPlugin<S: Number = f32> {
    schedule: InternedScheduleLabel,
    settings: Settings,
    timestep: Option<f64>,
    number: PhantomData<S>,
}

/// The two parts of a tick, in their order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Brings new, edited and removed components and edited `Transform`s into the world.
    Sync,
    /// Takes a step, and writes its events and the `Transform`s. Give it a run condition to pause.
    Step,
}

impl<S: Number> Default for KinetraPlugin<S> {
    fn default() -> Self {
        let settings = Settings::default().with_gravity([0.0, -9.81, 0.0]);
        Self { schedule: FixedPostUpdate.intern(), settings, timestep: None, number: PhantomData }
    }
}

impl<S: Number> KinetraPlugin<S> {
    /// Takes one step each time that this schedule runs.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Makes each step this long (s), whatever Bevy's clocks say.
    #[must_use]
    pub fn with_timestep(self, timestep: f64) -> Self {
        Self { timestep: Some(timestep), ..self }
    }

    /// Changes some of the settings. They start as kinetra's defaults, with gravity along −y.
    #[must_use]
    pub fn with_settings(self, change: impl FnOnce(Settings) -> Settings) -> Self {
        Self { settings: change(self.settings), ..self }
    }

    fn follows_fixed_time(&self) -> bool {
        let fixed = [FixedFirst.intern(), FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern()];
        fixed.contains(&self.schedule) || self.schedule == FixedLast.intern()
    }
}

impl<S: Number> Plugin for KinetraPlugin<S> {
    fn build(&self, app: &mut App) {
        app.add_message::<PhysicsEvent>().add_message::<PhysicsFailure>();
        if app.world().contains_resource::<Journal>() {
            let (problem, remedy) = ("the app has a `KinetraPlugin` already", "add only one");
            let error = crate::PhysicsError::NotApplicable { problem, remedy };
            app.world_mut().write_message(PhysicsFailure::logged(None, error));
            return;
        }
        let mut world = kinetra::World::<S>::new();
        if let Err(error) =
            world.set_settings(Self::default().settings).and_then(|()| world.set_settings(self.settings))
        {
            app.world_mut().write_message(PhysicsFailure::logged(None, error.into()));
        }
        let interpolation = if self.follows_fixed_time() { Interpolation::FixedTime } else { Interpolation::Off };
        let sync = (settle::<S>, read_declarations::<S>, list_stirred.pipe(synchronize::<S>)).chain();
        app.insert_resource(Physics::new(world, self.timestep, interpolation))
            .init_resource::<Journal>()
            .add_observer(note_release::<ChildOf>)
            .add_observer(note_release::<Disabled>)
            .configure_sets(self.schedule, (PhysicsSystems::Sync, PhysicsSystems::Step).chain())
            .add_systems(self.schedule, sync.in_set(PhysicsSystems::Sync))
            .add_systems(self.schedule, (step::<S>, place_wheels::<S>).chain().in_set(PhysicsSystems::Step))
            .add_systems(First, settle::<S>.before(PhysicsSystems::Sync))
            .configure_sets(PostUpdate, PhysicsSystems::Step.before(TransformSystems::Propagate));
        if self.follows_fixed_time() {
            app.add_systems(FixedFirst, (settle::<S>, forget_strides::<S>).chain().before(PhysicsSystems::Sync))
                .add_systems(RunFixedMainLoop, interpolate::<S>.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        } else {
            app.add_systems(
                PostUpdate,
                interpolate::<S>.after(PhysicsSystems::Step).before(TransformSystems::Propagate),
            );
        }
    }

    /// A second one is reported by [`Self::build`], where Bevy would panic.
    fn is_unique(&self) -> bool {
        false
    }
}
