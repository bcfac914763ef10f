//! Headless Bevy apps.

mod bodies;
mod determinism;
mod edits;
mod machines;
mod misuse;
mod rollback;
mod transforms;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_kinetra::kinetra::Number;
use bevy_kinetra::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

/// Bevy's default step.
const DT: f64 = 1.0 / 64.0;

#[derive(Resource, Default)]
struct Log {
    events: Vec<PhysicsEvent>,
    failures: Vec<(Option<Entity>, String)>,
}

fn keep_log(
    mut log: ResMut<Log>,
    mut events: MessageReader<PhysicsEvent>,
    mut failures: MessageReader<PhysicsFailure>,
) {
    log.events.extend(events.read());
    log.failures.extend(failures.read().map(|failure| (failure.entity, failure.error.to_string())));
}

struct Game<S: Number = f64> {
    app: App,
    number: std::marker::PhantomData<S>,
}

impl Game {
    fn new() -> Self {
        Self::with(KinetraPlugin::default())
    }
}

impl<S: Number> Game<S> {
    fn with(plugin: KinetraPlugin<S>) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin));
        app.init_resource::<Log>().add_systems(Last, keep_log);
        let mut game = Self { app, number: std::marker::PhantomData };
        game.frame(0.0);
        game
    }

    /// One frame, which lasts this many steps.
    fn frame(&mut self, steps: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(steps * DT)));
        self.app.update();
    }

    /// Frames of one step each, and then one that draws the last step whole.
    fn run(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.frame(1.0));
        self.app.world_mut().run_schedule(First);
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn exists(&self, entity: Entity) -> bool {
        self.app.world().get_entity(entity).is_ok()
    }

    fn edit<C: Component<Mutability = bevy_ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn transform(&self, entity: Entity) -> Transform {
        *self.app.world().get(entity).unwrap()
    }

    /// Where Bevy's own arithmetic puts an entity.
    fn global(&self, entity: Entity) -> Transform {
        let parent = self.app.world().get::<ChildOf>(entity);
        parent.map_or(Transform::IDENTITY, |it| self.global(it.parent())) * self.transform(entity)
    }

    fn physics(&self) -> &Physics<S> {
        self.app.world().resource()
    }

    fn physics_mut(&mut self) -> Mut<'_, Physics<S>> {
        self.app.world_mut().resource_mut()
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.physics().body(entity).unwrap().position().to_bevy()
    }

    fn velocity(&self, entity: Entity) -> Vec3 {
        self.physics().body(entity).unwrap().linear_velocity().to_bevy()
    }

    fn mass(&self, entity: Entity) -> f64 {
        self.physics().body(entity).unwrap().mass_properties().mass.to_f64()
    }

    fn hash(&self) -> u64 {
        self.physics().world().state_hash()
    }

    /// Of bodies, colliders and constraints.
    fn counts(&self) -> [usize; 3] {
        let world = self.physics().world();
        [world.bodies().count(), world.colliders().count(), world.constraints().count()]
    }

    fn take_events(&mut self) -> Vec<PhysicsEvent> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Log>().events)
    }

    fn take_failures(&mut self) -> Vec<(Option<Entity>, String)> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Log>().failures)
    }

    #[track_caller]
    fn expect_failure(&mut self, entity: impl Into<Option<Entity>>, words: &str) {
        let (failures, entity) = (self.take_failures(), entity.into());
        assert!(matches!(&failures[..], [(of, text)] if *of == entity && text.contains(words)), "{failures:?}");
    }

    fn floor(&mut self) -> Entity {
        self.spawn(PhysicsCollider::upright(Collider::plane()))
    }
}

/// No test may leave a failure unexamined.
impl<S: Number> Drop for Game<S> {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.take_failures().is_empty(), "there was a failure");
    }
}

fn weightless() -> Game {
    Game::with(KinetraPlugin::default().with_settings(|settings| settings.with_gravity([0.0; 3])))
}

/// Of 1 kg, with a radius of 0.5 m.
fn sphere() -> PhysicsCollider {
    PhysicsCollider(Collider::sphere(0.5).unwrap().with_mass(1.0))
}

fn ball(x: f32, y: f32, z: f32) -> (PhysicsBody, PhysicsCollider, Transform) {
    (PhysicsBody(Body::dynamic()), sphere(), Transform::from_xyz(x, y, z))
}

fn cube(x: f32, y: f32, z: f32) -> (PhysicsBody, PhysicsCollider, Transform) {
    (PhysicsBody(Body::dynamic()), PhysicsCollider(Collider::cuboid([0.5; 3]).unwrap()), Transform::from_xyz(x, y, z))
}

fn model(name: &str) -> Robot {
    Robot::load(format!("{}/../../models/{name}", env!("CARGO_MANIFEST_DIR")), &LoadOptions::default()).unwrap()
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(found.distance(expected.into()) <= tolerance, "{found} is not {expected:?}");
}
