//! Jolt, through the library that is built from `jolt.cpp` and named by `JOLT_LIBRARY`.

use libloading::Library;

use crate::scene::{Body, Quat, Scene, Shape, V3};
use crate::{Engine, Result, State};

#[repr(C)]
struct BodyDescription {
    kind: i32,
    size: V3,
    points: *const V3,
    point_count: i32,
    fixed: i32,
    pos: V3,
    quat: Quat,
    density: f32,
    friction: f32,
}

#[repr(C)]
struct Api {
    create: extern "C" fn(gravity: &V3, bodies: i32, threads: i32),
    add_body: extern "C" fn(&BodyDescription),
    add_joint: extern "C" fn(a: i32, b: i32, anchor: &V3),
    finish: extern "C" fn(),
    step: extern "C" fn(dt: f32) -> i32,
    state: extern "C" fn(body: i32, out: &mut State),
    touching_pairs: extern "C" fn(dt: f32) -> i32,
}

pub struct Jolt {
    api: &'static Api,
    dt: f32,
}

impl Jolt {
    pub fn new(scene: &Scene, threads: u8) -> Result<Self> {
        let path = std::env::var_os("JOLT_LIBRARY").ok_or("set JOLT_LIBRARY to the build of jolt.cpp")?;
        // SAFETY: the library is the build of `jolt.cpp`, whose table has the layout of `Api`. It is never unloaded.
        let api = unsafe { *Box::leak(Box::new(Library::new(path)?)).get::<&'static Api>(b"jolt_api")? };
        (api.create)(&scene.gravity, scene.bodies.len() as i32, threads.into());
        for &Body { shape, pos, quat, density, friction, fixed, .. } in &scene.bodies {
            let (kind, size, points): (_, _, &[V3]) = match shape {
                Shape::Box { half } => (0, half, &[]),
                Shape::Sphere { radius } => (1, [radius, 0.0, 0.0], &[]),
                Shape::Capsule { radius, half_length } => (2, [radius, half_length, 0.0], &[]),
                Shape::Hull { index } => (3, [index as f32, 0.0, 0.0], &scene.hulls[index]),
            };
            let (points, point_count, fixed) = (points.as_ptr(), points.len() as i32, fixed.into());
            (api.add_body)(&BodyDescription { kind, size, points, point_count, fixed, pos, quat, density, friction });
        }
        scene.joints.iter().for_each(|joint| (api.add_joint)(joint.a as i32, joint.b as i32, &joint.anchor));
        (api.finish)();
        Ok(Self { api, dt: scene.dt })
    }
}

impl Engine for Jolt {
    fn step(&mut self, dt: f32) {
        assert_eq!((self.api.step)(dt), 0, "one of Jolt's buffers was full, and contacts were dropped");
    }

    fn state(&self, body: usize) -> State {
        let mut state = State::default();
        (self.api.state)(body as i32, &mut state);
        state
    }

    fn touching_pairs(&self) -> usize {
        (self.api.touching_pairs)(self.dt) as usize
    }
}
