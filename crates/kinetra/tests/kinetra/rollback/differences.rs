//! The hash, and naming where two worlds differ.

use kinetra::{BroadPhase, WorldError};

use super::*;

#[test]
fn a_difference_names_the_first_body_and_field() {
    let (mut world, robot) = spawn::<f64>(&sample("quadruped.xml"), awake());
    let boxes = tower(&mut world, 3.0, 3);
    let mut other = world.clone();
    assert_eq!(world.diff(&other), None);
    other.body_mut(boxes[2]).unwrap().set_gravity_scale(0.5).unwrap();
    other.body_mut(boxes[1]).unwrap().set_position([3.0, 0.0, 1.5f64.next_up()]).unwrap();
    let (difference, index) = (world.diff(&other).unwrap(), boxes[1].to_bits() as u32);
    assert_eq!((difference.body, difference.is_cached), (Some(boxes[1]), false));
    let expected =
        format!("body {index}: bodies.items[{index}].pose.translation[2] is 1.5 here and 1.5000000000000002 there");
    assert_eq!(difference.to_string(), expected);

    let trunk = world.spawned(robot).unwrap().body("trunk").unwrap();
    other.body_mut(trunk).unwrap().set_user_data(7);
    let text = world.diff(&other).unwrap().to_string();
    assert!(text.starts_with("body \"trunk\": ") && text.ends_with(".user_data is 0 here and 7 there"), "{text}");
}

#[test]
fn the_hash_covers_what_has_not_moved_anything_yet() {
    let mut world = playground::<f64>(Settings::default(), &["contraption.xml"]);
    (0..3).for_each(|_| tick(&mut world));
    let (vehicle, character) = (world.vehicles().next().unwrap().handle(), world.characters().next().unwrap().handle());
    let (spawn, constraint) = (world.spawns().next().unwrap().handle(), world.constraints().next().unwrap().handle());
    let collider = world.colliders().last().unwrap().handle();
    type Edit<'a> = &'a dyn Fn(&mut World<f64>) -> Result<(), WorldError>;
    let edits: [(&str, Edit); 9] = [
        ("controls.brake", &|it| it.vehicle_mut(vehicle)?.set_brake(0.5)),
        ("walk[1]", &|it| it.character_mut(character)?.walk([3.0, 1.0, 0.0])),
        ("controls[0]", &|it| it.spawned_mut(spawn)?.set_ctrl(&[0.1, 0.0])),
        ("act[0]", &|it| it.spawned_mut(spawn)?.set_act(&[0.3])),
        ("break_force", &|it| it.constraint_mut(constraint)?.set_breaking(Some(5.0), None)),
        ("material.friction", &|it| it.collider_mut(collider)?.set_material(Material::default().with_friction(0.9))),
        ("bodies.generations", &|it| it.add_body(&Body::fixed()).and_then(|body| it.remove_body(body))),
        ("settings.substeps", &|it| it.set_settings(it.settings().with_substeps(5))),
        ("clock.time", &|it| it.set_time(9.0)),
    ];
    // Any edit restarts a body's rest, which would be the first difference.
    let handles: Vec<_> = world.bodies().map(|body| body.handle()).collect();
    handles.into_iter().for_each(|body| world.body_mut(body).unwrap().wake());
    for (field, edit) in edits {
        let mut edited = world.clone();
        edit(&mut edited).unwrap();
        let difference = world.diff(&edited).unwrap();
        assert!(difference.field.contains(field) && edited.state_hash() != world.state_hash(), "{field}: {difference}");
    }
}

#[test]
fn threads_lanes_and_the_broad_phase_make_no_difference() {
    let narrow = Settings::default().with_instruction_set(kinetra::math::InstructionSet::ALL[0]);
    let mut worlds = [Settings::default(), narrow.with_threads(3).with_broad_phase(BroadPhase::SweepAndPrune)]
        .map(|settings| playground::<f64>(settings, &["contraption.xml"]));
    for world in &mut worlds {
        (0..12).for_each(|column| _ = tower(world, 20.0 + 1.01 * f64::from(column), 8));
        (0..40).for_each(|_| tick(world));
    }
    assert_same(&worlds[0], &worlds[1]);
}

#[test]
fn a_difference_in_the_caches_is_found_and_not_hashed() {
    let (mut world, _) = with_floor::<f64>(awake());
    tower(&mut world, 0.0, 2);
    run(&mut world, 0.2, FRAME);
    let cold = World::from_bytes(&world.to_compact_bytes()).unwrap();
    assert!(world.diff(&cold).unwrap().is_cached && world.state_hash() == cold.state_hash());
}
