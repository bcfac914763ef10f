//! Scenes that tests, benchmarks and viewers share, made in code and in any number type.
//!
//! Each of [`Sample::features`] shows one part of the engine, and [`Sample::everything`] has them all side by side.

mod bodies;
mod deformables;
mod drivers;
mod joints;
mod robots;
mod shapes;

use std::sync::Arc;

use kinetra_math::{Pose, Vec3};
use kinetra_scene::{Body, Collider, Scene};
use kinetra_world::{Number, Settings, SpawnHandle, StepReport, World};

/// Whatever building or stepping a sample can fail with.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Adds something to a sample, about a point of its floor. It keeps within 20 m of that point along y.
pub type Feature<S> = fn(&mut Sample<S>, Vec3<f64>) -> Outcome;

/// What a game would do before a step: it is given the world and the number of steps so far, and adds what it reads.
type Script<S> = dyn Fn(&mut World<S>, u32, &mut Vec<S>) -> Outcome + Send + Sync;

/// A world with a floor at z = 0, and the input that drives it. That input depends on nothing but the world and the
/// tick, so a clone goes on as the original does.
#[derive(Clone)]
pub struct Sample<S: Number> {
    /// The world.
    pub world: World<S>,
    /// In seconds. Default 1/60.
    pub time_step: S,
    /// The number of steps so far.
    pub tick: u32,
    /// What queries and sensors gave before the last step.
    pub readings: Vec<S>,
    scripts: Vec<Arc<Script<S>>>,
}

impl<S: Number> Sample<S> {
    /// Every feature, by name.
    pub fn features() -> Vec<(&'static str, Feature<S>)> {
        vec![
            ("pyramid", |sample, origin| bodies::pyramid(sample, origin, 8)),
            ("pile", |sample, origin| bodies::pile(sample, origin, [4, 4, 3])),
            ("shapes", shapes::every_shape),
            ("terrain", shapes::terrain),
            ("queries", shapes::queries),
            ("surfaces", bodies::surfaces),
            ("bullets", bodies::bullets),
            ("edits", bodies::edits),
            ("constraints", joints::constraints),
            ("machine", joints::machine),
            ("robot", robots::robot),
            ("character", drivers::character),
            ("vehicles", drivers::vehicles),
            ("cloth", deformables::cloth),
            ("strands", deformables::strands),
            ("soft solids", deformables::solids),
        ]
    }

    /// The floor alone.
    pub fn empty(settings: Settings) -> Outcome<Self> {
        Self::floor_about(Vec3::ZERO, settings)
    }

    fn floor_about(origin: Vec3<f64>, settings: Settings) -> Outcome<Self> {
        let mut world = World::with_settings(settings)?;
        world.add_body(&Body::fixed().at(origin).with_collider(Collider::plane()))?;
        Ok(Self { world, time_step: S::from_f64(1.0 / 60.0), tick: 0, readings: Vec::new(), scripts: Vec::new() })
    }

    /// One of [`Self::features`] with its floor, about `origin`.
    pub fn feature(name: &str, origin: Vec3<f64>, settings: Settings) -> Outcome<Self> {
        let (_, add) =
            Self::features().into_iter().find(|it| it.0 == name).ok_or(format!("no sample is named {name}"))?;
        let mut sample = Self::floor_about(origin, settings)?;
        add(&mut sample, origin).map(|()| sample)
    }

    /// All of [`Self::features`] in one world. Within a second, each has done all that it shows.
    pub fn everything(settings: Settings) -> Outcome<Self> {
        let mut sample = Self::empty(settings)?;
        for ((_, add), place) in Self::features().into_iter().zip(-6..) {
            add(&mut sample, Vec3::Y * f64::from(40 * place))?;
        }
        Ok(sample)
    }

    /// A pyramid of unit cubes, one cube thick, which is one island.
    pub fn pyramid(rows: u32, settings: Settings) -> Outcome<Self> {
        let mut sample = Self::empty(settings)?;
        bodies::pyramid(&mut sample, Vec3::ZERO, rows).map(|()| sample)
    }

    /// Boxes, balls and capsules that fall into a bin, so many along each axis.
    pub fn pile(counts: [u32; 3], settings: Settings) -> Outcome<Self> {
        let mut sample = Self::empty(settings)?;
        bodies::pile(&mut sample, Vec3::ZERO, counts).map(|()| sample)
    }

    /// A square net of balls on ball joints, so many along a side, that swings down from one edge.
    pub fn net(side: u32, settings: Settings) -> Outcome<Self> {
        let mut sample = Self::empty(settings)?;
        joints::net(&mut sample, side).map(|()| sample)
    }

    /// Four-legged robots that trot on the spot, in steps of 4 ms.
    pub fn robots(count: u32, settings: Settings) -> Outcome<Self> {
        let mut sample = Self { time_step: S::from_f64(0.004), ..Self::empty(settings)? };
        (0..count).try_for_each(|index| robots::robot(&mut sample, Vec3::X * f64::from(2 * index)))?;
        Ok(sample)
    }

    /// Applies this tick's input, and takes a step.
    pub fn step(&mut self) -> Outcome<StepReport<S>> {
        self.readings.clear();
        self.scripts.iter().try_for_each(|script| script(&mut self.world, self.tick, &mut self.readings))?;
        self.tick += 1;
        Ok(self.world.step_with(self.time_step, bodies::let_through_from_below)?)
    }

    fn script(&mut self, script: impl Fn(&mut World<S>, u32, &mut Vec<S>) -> Outcome + Send + Sync + 'static) {
        self.scripts.push(Arc::new(script));
    }

    fn place(&mut self, scene: &Scene, origin: Vec3<f64>) -> Outcome<SpawnHandle> {
        let mut moved = Scene::new();
        moved.options = scene.options.clone();
        moved.attach(scene, Pose::from_translation(origin), "")?;
        Ok(self.world.spawn(&moved)?)
    }
}

fn cube(side: f64) -> Outcome<Body> {
    Ok(Body::dynamic().with_collider(Collider::cuboid([side / 2.0; 3])?))
}

fn ball(radius: f64) -> Outcome<Body> {
    Ok(Body::dynamic().with_collider(Collider::sphere(radius)?))
}

fn block(half_extents: [f64; 3], center: impl Into<Vec3<f64>>) -> Outcome<Body> {
    Ok(Body::fixed().at(center).with_collider(Collider::cuboid(half_extents)?))
}
