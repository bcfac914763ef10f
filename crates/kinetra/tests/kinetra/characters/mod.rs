//! Characters, on a stage that can face any way and be built of boxes or of meshes.

mod bodies;
mod handles;
mod platforms;
mod terrain;

use kinetra::math::Real;
use kinetra::prelude::*;
use kinetra::{CharacterHandle, CharacterMut, CharacterRef};

use crate::support::*;

/// Its methods take and give vectors in its own frame, in which z is up and the floor is at zero.
struct Stage {
    world: World<f32>,
    turn: Quat<f64>,
    meshes: bool,
    hero: CharacterHandle,
}

fn tilt(axis: Vec3<f64>, degrees: f64) -> Quat<f64> {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

fn box_mesh(half: Vec3<f64>) -> Shape<f64> {
    let sign = |corner: u32, bit: u32| if corner & bit == 0 { -1.0 } else { 1.0 };
    let corners: Vec<_> = (0..8).map(|it| half.scale(Vec3::new(sign(it, 1), sign(it, 2), sign(it, 4)))).collect();
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles: Vec<_> = faces.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Shape::triangle_mesh(&corners, &triangles).unwrap()
}

/// With z up, y up and a skew axis up; each of boxes and of meshes.
fn stages(hero: Character) -> impl Iterator<Item = Stage> {
    let turns = [Quat::IDENTITY, tilt(Vec3::X, -90.0), Quat::from_rotation_vector(Vec3::new(1.1, -2.0, 0.7))];
    turns.into_iter().flat_map(move |turn| [false, true].map(|meshes| Stage::new(turn, meshes, hero)))
}

impl Stage {
    fn new(turn: Quat<f64>, meshes: bool, hero: Character) -> Self {
        let mut world = empty(Settings::default().with_gravity(turn * Vec3::new(0.0, 0.0, -GRAVITY)));
        let mut turned = hero;
        turned.position = turn * hero.position;
        let hero = world.add_character(&turned).unwrap();
        let mut stage = Self { world, turn, meshes, hero };
        stage.block([-30.0, -30.0, -1.0], [30.0, 30.0, 0.0]);
        stage
    }

    fn plain(hero: Character) -> Self {
        Self::new(Quat::IDENTITY, false, hero)
    }

    fn add(&mut self, mut body: Body) -> BodyHandle {
        body.pose = Pose::from_rotation(self.turn) * body.pose;
        (body.linear_velocity, body.angular_velocity) =
            (self.turn * body.linear_velocity, self.turn * body.angular_velocity);
        self.world.add_body(&body).unwrap()
    }

    /// A box between two corners, in a body's frame.
    fn solid(&self, low: [f64; 3], high: [f64; 3]) -> Collider {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let half = (high - low) / 2.0;
        Collider::new(if self.meshes { box_mesh(half) } else { Shape::cuboid(half).unwrap() }).at(low + half)
    }

    fn block(&mut self, low: [f64; 3], high: [f64; 3]) -> BodyHandle {
        self.add(Body::fixed().with_collider(self.solid(low, high)))
    }

    /// A slope that rises towards +x from a line on the floor.
    fn ramp(&mut self, foot: f64, degrees: f64) -> BodyHandle {
        let slab = self.solid([-2.0, -8.0, -1.0], [10.0, 8.0, 0.0]);
        self.add(Body::fixed().at([foot, 0.0, 0.0]).with_rotation(tilt(Vec3::Y, -degrees)).with_collider(slab))
    }

    fn hero(&self) -> CharacterRef<'_, f32> {
        self.world.character(self.hero).unwrap()
    }

    fn steer(&mut self) -> CharacterMut<'_, f32> {
        self.world.character_mut(self.hero).unwrap()
    }

    fn walk(&mut self, velocity: [f64; 3]) {
        let velocity = (self.turn * Vec3::from(velocity)).cast();
        self.steer().walk(velocity).unwrap();
    }

    fn local(&self, vector: Vec3<f32>) -> Vec3<f64> {
        self.turn.inverse() * vector.cast()
    }

    fn feet(&self) -> Vec3<f64> {
        self.local(self.hero().position())
    }

    /// Takes a step, and returns how far the feet went.
    fn tick(&mut self) -> Vec3<f64> {
        let before = self.feet();
        self.run(FRAME);
        self.feet() - before
    }

    #[track_caller]
    fn tick_on_ground(&mut self) -> Vec3<f64> {
        let moved = self.tick();
        assert!(self.hero().ground().is_some(), "in the air at {:?}, meshes {}", self.feet(), self.meshes);
        moved
    }

    fn run(&mut self, seconds: f64) {
        run(&mut self.world, seconds, FRAME);
    }
}

fn heading(degrees: f64, speed: f64) -> [f64; 3] {
    let (sine, cosine) = degrees.to_radians().sine_cosine();
    [speed * cosine, speed * sine, 0.0]
}
