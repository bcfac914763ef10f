//! Snapshots, histories, hashes and saved worlds.

mod damage;
mod differences;
mod files;
mod history;
mod random_edits;
mod scenarios;
mod version_1;

use kinetra::Number;
use kinetra::prelude::*;
use kinetra::vehicle::{Balance, Differential, WheelCast};
use kinetra::{CompliantDistance, Fluid};

use crate::support::*;

const TICK: f64 = 1.0 / 120.0;

fn reference(name: &str) -> Scene {
    kinetra::load(format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR")), &LoadOptions::default()).unwrap()
}

/// A rolling square of `2 cells²` triangles of half a metre, about the origin.
fn level(cells: u32) -> Shape<f64> {
    let corner = |index: u32| {
        let [x, y] = [index % (cells + 1), index / (cells + 1)].map(|it| 0.5 * (f64::from(it) - f64::from(cells / 2)));
        Vec3::new(x, y, 0.05 * libm::sin(x) * libm::cos(0.7 * y))
    };
    let firsts = (0..cells * cells).map(|cell| cell + cell / cells);
    let triangles = firsts.flat_map(|it| [[it, it + 1, it + cells + 2], [it, it + cells + 2, it + cells + 1]]);
    Shape::triangle_mesh(&(0..(cells + 1).pow(2)).map(corner).collect::<Vec<_>>(), &triangles.collect::<Vec<_>>())
        .unwrap()
}

/// One of each kind that a body may carry, about 0.4 m across.
fn solids() -> Vec<Shape<f64>> {
    let spiral = |it: f64| Vec3::new(libm::cos(2.4 * it), libm::sin(2.4 * it), 0.2 * it - 1.1) * 0.2;
    let hull = Shape::convex_hull(&(0..12).map(f64::from).map(spiral).collect::<Vec<_>>()).unwrap();
    let turned = Pose::new(Vec3::X * 0.15, Quat::from_axis_angle(Vec3::Y, 0.7));
    let pair = Shape::compound([(Pose::IDENTITY, hull.clone()), (turned, Shape::sphere(0.1).unwrap())]).unwrap();
    let solids = [
        Shape::sphere(0.2),
        Shape::cuboid([0.2, 0.15, 0.1]),
        Shape::capsule(0.1, 0.15),
        Shape::cylinder(0.15, 0.1),
        Shape::cone(0.2, 0.15),
        Shape::ellipsoid([0.2, 0.15, 0.1]),
        hull.cast::<f32>().unwrap().cast(),
        Shape::compound([(turned, pair), (Pose::IDENTITY, Shape::cuboid([0.1; 3]).unwrap())]),
        Ok(hull),
    ];
    solids.map(Result::unwrap).into()
}

/// Something of everything, but that `scenes` give the articulations. A slot of each kind has been freed.
fn playground<S: Number>(settings: Settings, scenes: &[&str]) -> World<S> {
    let (mut world, floor) = with_floor::<S>(settings);
    let doomed = world.spawn(&sample("arm.urdf")).unwrap();
    scenes.iter().for_each(|name| _ = world.spawn(&reference(name)).unwrap());
    world.despawn(doomed).unwrap();

    let materials =
        [Material::default().with_friction(0.1), Material::default().with_surface_velocity([0.3, 0.0, 0.0])];
    let mesh = level(2).with_materials(&materials, &[0, 1, 0, 0, 1, 0, 0, 0]).unwrap();
    let field = Shape::height_field(&[0.1, 0.0, 0.2, 0.0, 0.1, 0.0], 3, [0.7, 1.1], 0.3).unwrap();
    for (x, shape) in [(10.0, mesh), (11.3, field.with_holes(&[false, false, false, true]).unwrap())] {
        world.add_body(&Body::fixed().at([x, 0.0, 0.1]).with_collider(shape)).unwrap();
    }
    let mut pile = Vec::new();
    for (index, shape) in (0u32..).zip(solids()) {
        let place = [9.8 + 0.45 * f64::from(index % 5), 0.02 * f64::from(index), 0.4 + 0.4 * f64::from(index / 5)];
        let body = Body::dynamic().at(place).with_collider(shape).with_user_data(index.into());
        pile.push(world.add_body(&body.with_continuous(index == 0)).unwrap());
    }
    world.set_excluded(pile[1], pile[2], true).unwrap();
    let zone = Collider::cuboid([0.6; 3]).unwrap().with_trigger(true);
    world.add_body(&Body::kinematic().at([10.0, 0.0, 0.5]).with_collider(zone).with_linear_velocity(Vec3::X)).unwrap();
    let sleepers = tower(&mut world, 14.0, 2);
    let hinge = Constraint::hinge().with_range(-1.0, 1.0).with_motor(Motor::velocity(1.0, 2.0));
    let spare = world.add_constraint(floor, sleepers[0], &Constraint::ball()).unwrap();
    world.add_constraint(pile[3], pile[4], &hinge.with_anchors([0.45, 0.0, 0.0], [0.0; 3])).unwrap();
    let rope = Constraint::rope(1.0).with_anchors([10.0, 0.0, 1.7], [0.0; 3]).with_break_force(4000.0);
    world.add_constraint(None, pile[5], &rope).unwrap();
    world.remove_constraint(spare).unwrap();

    let car = Vehicle::car(2.6, 1.6, 0.2)
        .with_anti_roll_bar([0, 1], 4e3)
        .with_differential(Differential::limited_slip([2], [3]));
    let mut bike = Vehicle::two_wheeler(1.4, 0.2).with_balance(Balance::default());
    bike.cast = WheelCast::Cylinder;
    for (y, vehicle) in [(-20.0, &car), (-25.0, &bike), (-30.0, &car)] {
        let shell = Collider::cuboid([1.0, 0.4, 0.2]).unwrap().with_mass(400.0);
        let chassis = world.add_body(&Body::dynamic().at([0.0, y, 0.53]).with_collider(shell)).unwrap();
        let vehicle = world.add_vehicle(chassis, vehicle).unwrap();
        world.vehicle_mut(vehicle).unwrap().set_throttle(S::HALF).unwrap();
        let character = world.add_character(&Character::at([-1.6, y, 0.0])).unwrap();
        world.character_mut(character).unwrap().walk(Vec3::X * S::from_int(3)).unwrap();
        if y == -30.0 {
            world.remove_character(character).unwrap();
            world.remove_body(chassis).unwrap();
        }
    }
    world
}

/// Cloth, a rod, a rope, a solid and a balloon, of a few vertices each, about the origin.
fn soft_shapes() -> [Deformable; 5] {
    let corners = [[0.3, 0.0, 0.0], [-0.15, 0.26, 0.0], [-0.15, -0.26, 0.0], [0.0, 0.0, 0.4]];
    let balloon = Deformable::cloth(corners, [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]);
    let all = [
        Deformable::cloth_grid([0.6; 2], [3; 2]).unwrap().with_bending_stiffness(1e-3).with_self_collision(true),
        Deformable::rod_between([0.0; 3], [0.4, 0.0, 0.0], 3, 0.01).unwrap().with_youngs_modulus(5e7),
        Deformable::rope_between([0.0; 3], [0.0, 0.0, 0.5], 3, 0.01).unwrap(),
        Deformable::solid_box([0.15; 3], [2; 3]).unwrap().with_radius(0.01),
        balloon.with_mass(2.0).with_stretch_stiffness(1e4).with_pressure(500.0),
    ];
    all.map(|it| it.with_substeps(3).with_damping(5.0))
}

/// Each of those: free, or on the world, a link or a body, which also hangs from a compliant distance.
fn soft_scene() -> Scene {
    let (mut scene, [cloth, rod, rope, solid, balloon]) = (Scene::new(), soft_shapes());
    (scene.name, scene.options.fluid) = ("soft".into(), Fluid::AIR.with_wind([0.0, 1.0, 1.0]));
    let arm = Body::link(Joint::hinge(Vec3::Y).with_spring(5.0, 0.0)).named("arm").at([0.0, 10.0, 1.0]);
    scene.add_body(arm.with_collider(Collider::sphere(0.1).unwrap().with_mass(1.0)));
    let weight = scene.add_body(ball(0.1, 1.0).named("weight").at([2.0, 10.0, 1.0]));
    let spring = CompliantDistance::new(0.8, 0.02).with_anchors([1.4, 10.0, 1.8], [0.0; 3]).with_substeps(3);
    scene.add_compliant_distance(None, weight, spring).unwrap();
    for deformable in [
        cloth.named("cloth").at([4.0, 10.0, 0.4]).with_pins([0, 2]),
        rod.named("rod").at([0.1, 10.0, 1.0]).with_clamps_on("arm", [0]),
        rope.named("rope").at([2.0, 10.0, 1.1]).with_pins([3]).with_pins_on("weight", [0]),
        solid.named("solid").at([4.0, 10.0, 0.17]),
        balloon.named("balloon").at([6.0, 10.0, 0.02]),
    ] {
        scene.add_deformable(deformable).unwrap();
    }
    scene
}

fn tick<S: Number>(world: &mut World<S>) {
    world.step(S::from_f64(TICK)).unwrap();
}

#[track_caller]
fn assert_same<S: Number>(world: &World<S>, other: &World<S>) {
    if let Some(difference) = world.diff(other) {
        panic!("at {} s, {difference}", world.time());
    }
    assert_eq!(world.state_hash(), other.state_hash());
    assert_eq!(observations(world), observations(other));
}

/// What a user can see, through the public interface and not through the lists of fields that are under test.
fn observations<S: Number>(world: &World<S>) -> Vec<String> {
    let mut seen = vec![format!("{:?}", (world.time(), world.events(), world.moved_bodies()))];
    for it in world.bodies() {
        let motion = (it.pose(), it.linear_velocity(), it.angular_velocity(), it.is_asleep());
        seen.push(format!("{:?}", (it.handle(), motion, it.mass_properties(), it.spawn())));
    }
    for it in world.spawns() {
        let joints = it.scene().bodies().flat_map(|(_, body)| &body.joints);
        let reactions: Vec<_> = joints.map(|joint| it.joint_reaction(&joint.name).ok()).collect();
        seen.push(format!("{:?}", (it.qpos(), it.qvel(), it.act(), it.ctrl(), it.sensordata(), reactions)));
    }
    seen.extend(world.colliders().map(|it| format!("{:?}", (it.handle(), it.aabb(), it.material()))));
    seen.extend(world.contacts().map(|it| format!("{:?}", (it.parties(), it.normal(), it.normal_force()))));
    seen.extend(world.characters().map(|it| format!("{:?}", (it.velocity(), it.ground(), it.hits()))));
    let wheels = world.vehicles().flat_map(|vehicle| vehicle.wheels());
    seen.extend(wheels.map(|it| format!("{:?}", (it.pose(), it.spin(), it.contact()))));
    for it in world.deformables() {
        let motion: Vec<_> = it.vertices().zip(it.velocities()).collect();
        let frames: Vec<_> = it.segment_frames().collect();
        seen.push(format!("{:?}", (it.handle(), motion, frames, it.total_pin_force(), it.pressure(), it.is_asleep())));
    }
    seen.extend(world.compliant_distances().map(|it| format!("{:?}", (it.handle(), it.ends(), it.tension()))));
    let ray = Ray::new(Vec3::new(9.0, 0.0, 0.6).cast(), Vec3::new(1.0, 0.0, -0.2).cast());
    seen.push(format!("{:?}", world.cast_ray(&ray, &QueryFilter::default()).ok()));
    seen
}

/// A saved world's content, without its header and its checksum.
fn content(bytes: &[u8]) -> &[u8] {
    &bytes[24..bytes.len() - 8]
}

/// `content` under the header of `bytes`, with the right length and checksum.
fn reframed(bytes: &[u8], content: &[u8]) -> Vec<u8> {
    let mut framed = [&bytes[..16], &(content.len() as u64).to_le_bytes(), content].concat();
    framed.extend(xxhash_rust::xxh3::xxh3_64(&framed).to_le_bytes());
    framed
}

/// A valid frame, in whose content the first `old` has become `new`.
fn rewritten(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let content = content(bytes);
    let at = content.windows(old.len()).position(|window| window == old).unwrap();
    reframed(bytes, &[&content[..at], new, &content[at + old.len()..]].concat())
}
