//! Rigid bodies: stacks, materials, continuous collision, and what a game does to them.

use kinetra_collision::Material;
use kinetra_math::{Pose, Quat, Vec3, functions::sin};
use kinetra_scene::{Body, Collider, LockedAxes, Scene};
use kinetra_world::{BodyKind, Explosion, Number, PendingContact, QueryFilter};

use crate::{Outcome, Sample, ball, block, cube};

pub fn pyramid<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>, rows: u32) -> Outcome {
    let cube = cube(1.0)?;
    for (row, column) in (0..rows).flat_map(|row| (row..rows).map(move |column| (f64::from(row), f64::from(column)))) {
        sample.world.add_body(&cube.clone().at(origin + Vec3::new(column - row / 2.0, 0.0, row + 0.5)))?;
    }
    Ok(())
}

pub fn pile<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>, [columns, rows, layers]: [u32; 3]) -> Outcome {
    const PITCH: f64 = 0.55;
    let [x, y, z] = [columns + 1, rows + 1, layers].map(|count| f64::from(count) * PITCH / 2.0);
    for side in [-1.0, 1.0] {
        sample.world.add_body(&block([0.2, y, z], origin + Vec3::new(side * (x + 0.2), 0.0, z))?)?;
        sample.world.add_body(&block([x, 0.2, z], origin + Vec3::new(0.0, side * (y + 0.2), z))?)?;
    }
    let rough = Material::default().with_rolling_friction(0.02).with_torsional_friction(0.02);
    let colliders = [Collider::cuboid([0.2, 0.22, 0.18])?, Collider::sphere(0.22)?, Collider::capsule(0.14, 0.1)?];
    for index in 0..columns * rows * layers {
        let [column, row, layer] = [index % columns, index / columns % rows, index / (columns * rows)].map(f64::from);
        let stagger = 0.15 * sin(2.0 * layer + 0.3);
        let place = Vec3::new(
            (column + 1.0) * PITCH - x + stagger,
            (row + 1.0) * PITCH - y - stagger / 2.0,
            0.3 + layer * PITCH,
        );
        let body = Body::dynamic().with_collider(colliders[index as usize % 3].clone().with_material(rough));
        sample.world.add_body(&body.at(origin + place).with_angular_velocity([0.5, -0.3, 0.2]))?;
    }
    Ok(())
}

/// Bouncing, sliding, rolling, a belt, a one-way platform, damping, locked axes, tumbling, and a heavy load.
pub fn surfaces<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    sample.place(&surface_scene()?, origin).map(drop)
}

fn surface_scene() -> Outcome<Scene> {
    let rubber = Collider::sphere(0.2)?.with_restitution(0.9);
    let rough = Collider::sphere(0.2)?.with_material(Material::default().with_rolling_friction(0.02));
    let belt = Material::default().with_surface_velocity([0.0, 1.0, 0.0]);
    let racket = Body::dynamic().with_collider(Collider::cuboid([0.3, 0.15, 0.02])?).with_gravity_compensation(1.0);
    let bodies = [
        Body::dynamic().at([0.0, 0.0, 0.8]).with_collider(rubber),
        cube(0.4)?.at([2.0, 0.0, 0.2]).with_linear_velocity([0.0, 3.0, 0.0]).with_angular_velocity([0.0, 0.0, 2.0]),
        Body::dynamic().at([4.0, 0.0, 0.2]).with_collider(rough).with_linear_velocity([0.0, 2.0, 0.0]),
        Body::fixed().at([6.0, 0.0, 0.1]).with_collider(Collider::cuboid([0.5, 4.0, 0.1])?.with_material(belt)),
        cube(0.4)?.at([6.0, 0.0, 0.4]),
        Body::fixed().at([8.0, 0.0, 0.7]).with_collider(Collider::cuboid([0.5, 0.5, 0.02])?.with_hooked(true)),
        ball(0.1)?.at([8.0, 0.0, 0.2]).with_linear_velocity([0.0, 0.0, 4.5]),
        cube(0.4)?.at([10.0, 0.0, 1.0]).with_damping(2.0, 1.0).with_angular_velocity([0.0, 1.0, 0.0]),
        cube(0.4)?.at([12.0, 0.0, 0.5]).with_locked_axes(LockedAxes::PLANAR_XZ).with_angular_velocity([1.0; 3]),
        racket.at([14.0, 0.0, 2.0]).with_angular_velocity([0.1, 8.0, 0.1]),
        Body::dynamic().at([16.0, 0.0, 0.25]).with_collider(Collider::cuboid([0.25; 3])?.with_mass(1.0)),
        cube(0.5)?.at([16.0, 0.0, 0.8]),
    ];
    Ok(scene_of(bodies))
}

/// The contact hook that makes each hooked collider a one-way platform.
pub fn let_through_from_below<S: Number>(contact: &mut PendingContact<'_, S>) {
    let [first, second] = contact.bodies();
    let (platform, mover) = if first.kind() == BodyKind::Fixed { (first, second) } else { (second, first) };
    if mover.position().z < platform.position().z || mover.linear_velocity().z > S::HALF {
        contact.discard();
    }
}

/// Fast bodies against a thin wall and a loose plate, and a blade that swings through a ball.
pub fn bullets<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    sample.place(&bullet_scene()?, origin).map(drop)
}

fn bullet_scene() -> Outcome<Scene> {
    let fired = |body: Body, y: f64| body.at([-8.0, y, 1.0]).with_linear_velocity([200.0, 0.0, 0.0]);
    let blade = Body::kinematic().with_collider(Collider::cuboid([0.5, 0.005, 0.2])?.at([0.5, 0.0, 0.0]));
    Ok(scene_of([
        block([0.01, 2.0, 2.0], [0.0, 0.0, 2.0])?,
        fired(ball(0.02)?, -1.0),
        fired(cube(0.05)?, 0.0),
        fired(Body::dynamic().with_collider(Collider::capsule(0.02, 0.1)?), 1.0),
        Body::dynamic().at([0.0, 4.0, 1.0]).with_collider(Collider::cuboid([0.02, 0.5, 1.0])?),
        fired(ball(0.02)?.with_continuous(true), 4.0),
        blade.at([5.0, -5.0, 0.21]).with_angular_velocity([0.0, 0.0, 30.0]),
        ball(0.05)?.at([5.0, -4.1, 0.05]),
    ]))
}

/// A lift, a trigger, forces, a blast that wakes a sleeper, and bodies that come and go.
pub fn edits<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let spawn = sample.place(
        &scene_of([
            Body::kinematic().named("lift").at([0.0, 0.0, 0.1]).with_collider(Collider::cuboid([1.0, 1.0, 0.1])?),
            cube(0.4)?.at([0.0, 0.0, 0.4]),
            Body::fixed().at([0.0, 0.0, 0.9]).with_collider(Collider::cuboid([0.5, 0.5, 0.1])?.with_trigger(true)),
            cube(0.4)?.named("pushed").at([3.0, 0.0, 0.2]),
            cube(0.4)?.at([9.0, 0.0, 0.2]),
        ]),
        origin,
    )?;
    let spawned = sample.world.spawned(spawn)?;
    let (lift, pushed) = (spawned.body("lift")?, spawned.body("pushed")?);
    // Bodies have no names once added, so the guest is known by its user data.
    let mark = lift.to_bits() + 1;
    let guest = ball(0.2)?.at(origin + Vec3::new(-3.0, 0.0, 0.5)).with_user_data(mark);
    let at = move |offset: [f64; 3]| (origin + offset.into()).cast::<S>();
    sample.script(move |world, tick, _| {
        let phase = S::from_int(tick as i32) / S::from_int(12);
        let place = at([0.0, 0.0, 0.1]) + Vec3::Z * (sin(phase) * sin(phase) * S::from_f64(0.3));
        world.body_mut(lift)?.move_to(Pose::new(place, Quat::from_axis_angle(Vec3::Z, phase / S::from_int(8))))?;
        world.body_mut(pushed)?.apply_force(Vec3::Y * (sin(phase) * S::from_int(700)))?;
        match tick % 60 {
            5 => drop(world.add_body(&guest)?),
            40 => {
                let guest = world.bodies().find(|body| body.user_data() == mark).ok_or("the guest is missing")?;
                world.remove_body(guest.handle())?;
            }
            45 => {
                let blast = Explosion::new(at([8.0, 0.0, 0.1]), S::from_int(3), S::from_int(1000));
                world.explode(&blast, &QueryFilter::default())?;
            }
            _ => {}
        }
        Ok(())
    });
    Ok(())
}

pub fn scene_of(bodies: impl IntoIterator<Item = Body>) -> Scene {
    let mut scene = Scene::new();
    for body in bodies {
        scene.add_body(body);
    }
    scene
}
