//! What the tests of worlds share.

use kinetra::prelude::*;
use kinetra::{Number, SpawnHandle};

pub const GRAVITY: f64 = 9.81;
pub const FRAME: f64 = 1.0 / 60.0;

/// The defaults, but without sleep.
pub fn awake() -> Settings {
    Settings::default().with_sleep(false)
}

pub fn empty<S: Number>(settings: Settings) -> World<S> {
    World::with_settings(settings).unwrap()
}

/// A world with a plane at z = 0, and that plane's body.
pub fn with_floor<S: Number>(settings: Settings) -> (World<S>, BodyHandle) {
    let mut world = empty(settings);
    let floor = world.add_body(&Body::fixed().with_collider(Collider::plane())).unwrap();
    (world, floor)
}

pub fn cube(side: f64, mass: f64) -> Body {
    Body::dynamic().with_collider(Collider::cuboid([side / 2.0; 3]).unwrap().with_mass(mass))
}

pub fn ball(radius: f64, mass: f64) -> Body {
    Body::dynamic().with_collider(Collider::sphere(radius).unwrap().with_mass(mass))
}

/// A column of unit cubes that stands on z = 0, from the bottom up.
pub fn tower<S: Number>(world: &mut World<S>, x: f64, height: usize) -> Vec<BodyHandle> {
    (0..height).map(|level| world.add_body(&cube(1.0, 1.0).at([x, 0.0, 0.5 + level as f64])).unwrap()).collect()
}

pub fn run<S: Number>(world: &mut World<S>, seconds: f64, dt: f64) {
    for _ in 0..(seconds / dt).round() as usize {
        assert_eq!(world.step(S::from_f64(dt)).unwrap().frozen, 0);
    }
}

pub fn position<S: Number>(world: &World<S>, body: BodyHandle) -> Vec3<f64> {
    world.body(body).unwrap().position().cast()
}

pub fn velocity<S: Number>(world: &World<S>, body: BodyHandle) -> Vec3<f64> {
    world.body(body).unwrap().linear_velocity().cast()
}

pub fn sample(name: &str) -> Scene {
    kinetra::load(format!("{}/../../models/{name}", env!("CARGO_MANIFEST_DIR")), &LoadOptions::default()).unwrap()
}

pub fn spawn<S: Number>(scene: &Scene, settings: Settings) -> (World<S>, SpawnHandle) {
    let mut world = empty(settings);
    let spawn = world.spawn(scene).unwrap();
    (world, spawn)
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
