//! Sleep, edits, removal, rays and bad input.

use kinetra::prelude::*;
use kinetra::{CompliantDistance, Deformable, Event, Fluid};

use super::*;
use crate::support::*;

fn is_asleep(world: &World<f64>, deformable: DeformableHandle) -> bool {
    world.deformable(deformable).unwrap().is_asleep()
}

fn sleeping_hammock() -> (World<f64>, DeformableHandle, BodyHandle) {
    let (mut world, cloth) = alone::<f64>(&hammock(9).with_damping(10.0), Settings::default());
    let load = world.add_body(&cube(0.3, 1.0).at([0.0, 0.0, 1.16]).with_damping(2.0, 2.0)).unwrap();
    run(&mut world, 4.0, FRAME);
    assert!(is_asleep(&world, cloth) && world.body(load).unwrap().is_asleep());
    (world, cloth, load)
}

#[test]
fn a_hammock_sleeps_with_its_load_and_wakes_with_it_undisturbed() {
    let (mut world, cloth, load) = sleeping_hammock();
    let (shape, place) = (vertices(&world, cloth), position(&world, load));
    run(&mut world, 0.5, FRAME);
    assert_eq!(vertices(&world, cloth), shape);
    world.body_mut(load).unwrap().wake();
    run(&mut world, FRAME, FRAME);
    assert!(world.events().contains(&Event::DeformableWoke(cloth)));
    run(&mut world, 0.2, FRAME);
    assert_near((position(&world, load) - place).length(), 0.0, 1e-3);
}

#[test]
fn a_sleeping_load_falls_when_its_hammock_is_removed_unpinned_or_moved() {
    let asleep = sleeping_hammock();
    let edits: [fn(&mut World<f64>, DeformableHandle); 3] = [
        |world, cloth| world.remove_deformable(cloth).unwrap(),
        |world, cloth| (0..81).for_each(|vertex| drop(world.deformable_mut(cloth).unwrap().unpin(vertex))),
        |world, cloth| world.deformable_mut(cloth).unwrap().transform(Pose::from_translation([5.0, 0.0, 0.0])).unwrap(),
    ];
    for edit in edits {
        let (mut world, cloth, load) = asleep.clone();
        edit(&mut world, cloth);
        run(&mut world, 0.7, FRAME);
        assert!(position(&world, load).z < 0.0);
    }
}

#[test]
fn sleeping_cloth_wakes_for_whatever_changes_around_it_but_not_for_a_new_origin() {
    let mut asleep = empty::<f64>(Settings::default());
    let table = asleep.add_body(&Body::fixed().with_collider(Collider::cuboid([1.0, 1.0, 0.1]).unwrap())).unwrap();
    let cloth = asleep.add_deformable(&sheet(4, 0.11)).unwrap();
    run(&mut asleep, 1.0, FRAME);
    type Edit<'a> = &'a dyn Fn(&mut World<f64>);
    let edits: [(bool, Edit); 7] = [
        (false, &|world| world.shift_origin([100.3, -7.0, 2.1]).unwrap()),
        (false, &|world| drop(world.add_body(&ball(0.1, 1.0).at([5.0, 0.0, 0.0])))),
        (true, &|world| world.remove_body(table).unwrap()),
        (true, &|world| world.body_mut(table).unwrap().set_position([0.0, 0.0, -0.01]).unwrap()),
        (true, &|world| drop(world.add_body(&ball(0.1, 1.0).at([0.0, 0.0, 0.35])))),
        (true, &|world| drop(world.add_deformable(&sheet(3, 0.2)))),
        (true, &|world| world.set_settings(Settings::default().with_gravity([0.0, 0.0, 1.0])).unwrap()),
    ];
    for (index, (wakes, edit)) in edits.into_iter().enumerate() {
        let mut world = asleep.clone();
        edit(&mut world);
        run(&mut world, 0.3, FRAME);
        assert_eq!(is_asleep(&world, cloth), !wakes, "edit {index}");
    }
}

#[test]
fn a_moved_pin_arrives_in_one_step_and_drags_the_rope_along() {
    let rope = Deformable::rope_between([0.0; 3], [0.0, 0.0, -1.0], 10, 0.01).unwrap().with_pins([0]);
    let (mut world, rope) = alone::<f64>(&rope, awake());
    for step in 1..=60 {
        let target = Vec3::Z * (f64::from(step) * FRAME);
        world.deformable_mut(rope).unwrap().move_pin(0, target).unwrap();
        run(&mut world, FRAME, FRAME);
        assert!((vertices(&world, rope)[0] - target).length() < 1e-12);
    }
    assert_near(world.deformable(rope).unwrap().linear_velocity().z, 1.0, 0.01);
}

#[test]
fn a_cape_goes_with_a_teleported_body_and_falls_when_that_is_removed() {
    let (mut world, cape) = alone::<f64>(&sheet(5, 0.0).with_linear_damping(5.0), awake());
    let wearer = world.add_body(&Body::kinematic()).unwrap();
    world.deformable_mut(cape).unwrap().pin_all(&[0, 1, 2, 3, 4], wearer).unwrap();
    run(&mut world, 3.0, FRAME);
    let (before, jump) =
        (center(&world, cape), Pose::new(Vec3::new(50.0, 0.0, 0.0), Quat::from_axis_angle(Vec3::Z, 2.0)));
    world.body_mut(wearer).unwrap().set_pose(jump).unwrap();
    run(&mut world, FRAME, FRAME);
    assert_near((center(&world, cape) - jump * before).length(), 0.0, 1e-3);
    world.remove_body(wearer).unwrap();
    assert_eq!(world.deformable(cape).unwrap().pin_force(0).unwrap(), None);
    run(&mut world, 1.0, FRAME);
    assert!(center(&world, cape).z < before.z - 1.0);
}

#[test]
fn rays_hit_cloth_solids_and_rope_and_normals_point_outward() {
    let (mut world, cloth) = alone::<f64>(&sheet(12, 1.0), awake());
    let solid = world.add_deformable(&block(0.4, 4)).unwrap();
    let rope =
        world.add_deformable(&Deformable::rope_between([2.0, -1.0, 0.0], [2.0, 1.0, 0.0], 7, 0.05).unwrap()).unwrap();
    let cast = |ray: Ray<f64>| world.cast_ray_at_deformables(&ray, &QueryFilter::default()).unwrap();
    for (ray, expected, distance, normal) in [
        (Ray::new([0.1, 0.1, 3.0], -Vec3::Z), cloth, 2.0, Vec3::Z),
        (Ray::new([0.4, 0.1, 0.0], Vec3::Z), cloth, 1.0, -Vec3::Z),
        (Ray::new([0.0, 0.0, 0.5], -Vec3::Z), solid, 0.3, Vec3::Z),
        (Ray::new([2.03, 0.1, 1.0], -Vec3::Z), rope, 0.96, Vec3::new(0.6, 0.0, 0.8)),
    ] {
        let hit = cast(ray).unwrap();
        assert_eq!(hit.deformable, expected);
        assert!((hit.distance - distance).abs() < 1e-9 && (hit.normal - normal).length() < 1e-9, "{hit:?}");
    }
    assert_eq!(cast(Ray::new([0.49, 0.49, 3.0], -Vec3::Z)).unwrap().vertex, 143);
    assert_eq!(cast(Ray::new([0.1, 0.1, 3.0], -Vec3::Z).with_max_distance(1.9)), None);
    let masked = QueryFilter::default().with_mask(2);
    assert_eq!(world.cast_ray_at_deformables(&Ray::new([0.0, 0.0, 3.0], -Vec3::Z), &masked).unwrap(), None);

    let mut normals = Vec::new();
    world.deformable(solid).unwrap().normals(&mut normals);
    for (normal, at) in normals.iter().zip(vertices(&world, solid)) {
        assert!(if at.abs().max_component() > 0.19 { normal.dot(at) > 0.19 } else { *normal == Vec3::ZERO });
    }
}

#[test]
fn a_deformable_that_stops_being_finite_is_frozen_and_the_rest_go_on() {
    let (mut world, doomed) = alone::<f64>(&sheet(4, 0.0).with_self_collision(true), awake());
    let (load, other) =
        (world.add_body(&ball(0.1, 1.0).at([0.0, 0.0, 0.1])).unwrap(), world.add_deformable(&sheet(4, 9.0)).unwrap());
    let shape = vertices(&world, doomed);
    world.deformable_mut(doomed).unwrap().apply_impulse(5, [1e200, 0.0, 1e200]).unwrap();
    assert_eq!(world.step(FRAME).unwrap().frozen, 1);
    assert!(world.events().contains(&Event::DeformableFrozen(doomed)));
    run(&mut world, 1.0, FRAME);
    assert!(!world.deformable(doomed).unwrap().is_enabled() && vertices(&world, doomed) == shape);
    assert_near(velocity(&world, load).z, -GRAVITY, 0.2);
    assert_near(world.deformable(other).unwrap().linear_velocity().z, -GRAVITY, 0.2);
}

#[test]
fn every_kind_survives_being_crushed_to_a_point() {
    let rod = Deformable::rod_between([0.0; 3], [1.0, 0.0, 0.0], 6, 0.01).unwrap();
    let rope = Deformable::rope_between([0.0; 3], [1.0, 0.0, 0.0], 6, 0.01).unwrap();
    for deformable in [sheet(4, 0.0).with_bending_stiffness(1.0), block(0.4, 3), rod, rope] {
        let (mut world, _) = with_floor::<f64>(awake());
        let handle = world.add_deformable(&deformable.clone().with_self_collision(true)).unwrap();
        world.deformable_mut(handle).unwrap().set_vertices(&vec![Vec3::Z; deformable.vertices.len()]).unwrap();
        run(&mut world, 0.5, FRAME);
        assert!(vertices(&world, handle).iter().all(|it| it.is_finite()));
    }
}

#[test]
fn bad_edits_and_stale_handles_are_errors_that_change_nothing() {
    let (mut world, cloth) = alone::<f64>(&sheet(3, 0.0).with_pins([0]), awake());
    let gone = world.add_body(&ball(0.1, 1.0)).unwrap();
    world.remove_body(gone).unwrap();
    let before = world.state_hash();
    assert!(world.add_deformable(&sheet(3, 0.0).with_pins_on("hand", [0])).is_err());
    assert!(world.add_compliant_distance(None, gone, &CompliantDistance::new(1.0, 0.0)).is_err());
    assert!(world.add_compliant_distance(None, None, &CompliantDistance::new(1.0, 0.0)).is_err());
    let mut edit = world.deformable_mut(cloth).unwrap();
    let refusals = [
        edit.pin(9, None),
        edit.pin(1, gone),
        edit.pin_all(&[1, 9], None),
        edit.clamp(1, None),
        edit.unpin(1),
        edit.move_pin(0, [f64::NAN; 3]),
        edit.set_vertices(&[Vec3::ZERO; 8]),
        edit.set_velocities(&[Vec3::repeat(f64::INFINITY); 9]),
        edit.apply_force(0, [f64::NAN; 3]),
        edit.set_pressure(100.0),
        edit.set_fluid(Fluid::new(-1.0, 0.0)),
        edit.set_damping(1.0, -1.0),
        edit.set_substeps(Some(0)),
    ];
    assert!(refusals.iter().all(Result::is_err), "{refusals:?}");
    assert_eq!(world.state_hash(), before);
    world.remove_deformable(cloth).unwrap();
    assert!(world.deformable(cloth).is_err() && world.remove_deformable(cloth).is_err());
}

#[test]
fn a_scenes_deformables_go_when_it_is_despawned() {
    let mut scene = Scene::new();
    let load = scene.add_body(ball(0.1, 1.0).named("load"));
    scene.add_deformable(sheet(3, 0.2).with_pins_on("load", [4])).unwrap();
    scene.add_compliant_distance(None, load, CompliantDistance::new(1.0, 0.1)).unwrap();
    let (mut world, spawn) = spawn::<f64>(&scene, awake());
    let link = world.spawned(spawn).unwrap().compliant_distances()[0];
    run(&mut world, 0.1, FRAME);
    world.despawn(spawn).unwrap();
    run(&mut world, 0.1, FRAME);
    assert!(world.deformables().count() == 0 && world.compliant_distance(link).is_err());
}
