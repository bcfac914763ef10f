//! Characters as part of a world's state.

use kinetra::math::Fixed;
use kinetra::{BodyKind, Number};

use super::*;

/// A character that walks up a step, across a moving deck and into a crate.
fn course<S: Number>() -> (World<S>, CharacterHandle) {
    let (mut world, _) = with_floor::<S>(Settings::default());
    world
        .add_body(&Body::fixed().at([1.5, 0.0, 0.0]).with_collider(Collider::cuboid([0.5, 9.0, 0.25]).unwrap()))
        .unwrap();
    let deck = Body::kinematic().at([3.0, 0.0, 0.0]).with_collider(Collider::cuboid([1.0, 9.0, 0.1]).unwrap());
    world.add_body(&deck.with_linear_velocity([0.0, 1.0, 0.0])).unwrap();
    world.add_body(&cube(1.0, 20.0).at([6.0, 1.0, 0.5]).with_locked_axes(kinetra::LockedAxes::ROTATION)).unwrap();
    let hero = world.add_character(&Character::default()).unwrap();
    world.character_mut(hero).unwrap().walk(Vec3::X * S::TWO).unwrap();
    (world, hero)
}

fn finish_course<S: Number>() -> Vec3<f64> {
    let (mut world, hero) = course::<S>();
    run(&mut world, 1.5, FRAME);
    let (mut twin, mut shifted) = (world.clone(), world.clone());
    let origin = Vec3::new(40.0, -7.0, 3.0);
    shifted.shift_origin(origin.cast()).unwrap();
    [&mut world, &mut twin, &mut shifted].into_iter().for_each(|world| run(world, 2.5, FRAME));
    assert_eq!(world.state_hash(), twin.state_hash());
    let end = world.character(hero).unwrap().position().cast::<f64>();
    assert!((shifted.character(hero).unwrap().position().cast() + origin - end).length() < 0.02);
    end
}

#[test]
fn clones_shifted_origins_and_all_number_types_agree() {
    let exact = finish_course::<f64>();
    assert!((exact - Vec3::new(7.7, 1.0, 0.0)).length() < 0.3, "{exact:?}");
    for end in [finish_course::<f32>(), finish_course::<Fixed>()] {
        assert!((end - exact).length() < 0.02, "{end:?} {exact:?}");
    }
}

#[test]
fn a_walking_character_allocates_nothing() {
    let (mut world, _) = course::<f32>();
    run(&mut world, 4.0, FRAME);
    assert_eq!(allocation_counter::measure(|| run(&mut world, 1.0, FRAME)).count_total, 0);
}

#[test]
fn it_outlives_its_ground_waits_as_a_dynamic_body_and_goes_with_its_own() {
    let mut stage = Stage::plain(Character::at([0.0, 0.0, 2.0]));
    let stool = stage.block([-1.0, -1.0, 0.0], [1.0, 1.0, 2.0]);
    stage.tick_on_ground();
    stage.world.remove_body(stool).unwrap();
    stage.run(1.0);
    assert_near(stage.feet().z, 0.0, 1e-3);

    let body = stage.hero().body();
    stage.world.body_mut(body).unwrap().set_position([5.0, 0.0, 3.0]).unwrap();
    assert_near(stage.tick().z, -GRAVITY * FRAME * FRAME / 2.0, 1e-5);
    stage.steer().set_position([9.0, 0.0, 0.0]).unwrap();
    stage.walk([1.0, 0.0, 0.0]);
    stage.world.body_mut(body).unwrap().set_kind(BodyKind::Dynamic).unwrap();
    assert!(stage.tick().x.abs() < 1e-4 && stage.hero().ground().is_none());
    stage.world.body_mut(body).unwrap().set_kind(BodyKind::Kinematic).unwrap();
    assert_near(stage.tick_on_ground().x, FRAME, 1e-4);

    stage.world.remove_body(body).unwrap();
    let heir = stage.world.add_character(&Character::default()).unwrap();
    assert!(stage.world.character(stage.hero).is_err() && stage.world.characters().count() == 1);
    stage.run(0.1);
    stage.world.remove_character(heir).unwrap();
    assert!(stage.world.remove_character(heir).is_err() && stage.world.bodies().count() == 1);
}

#[test]
fn bad_input_is_refused() {
    let mut stage = Stage::plain(Character::default());
    let good = Character::default();
    for (bad, word) in [
        (Character::at([f64::NAN, 0.0, 0.0]), "position"),
        (good.with_radius(-1.0), "radius"),
        (good.with_height(0.5), "height"),
        (good.with_height(f64::INFINITY), "height"),
        (good.with_crouched_height(2.0), "crouched"),
        (good.with_skin(0.0), "skin"),
        (good.with_max_slope(2.0), "slope"),
        (good.with_step_height(f64::NAN), "step"),
        (good.with_mass(0.0), "mass"),
        (good.with_strength(-1.0), "strength"),
        (good.with_up([0.0; 3]), "up axis"),
        (good.with_gravity(-1.0), "gravity"),
    ] {
        let message = stage.world.add_character(&bad).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    assert_eq!(stage.world.bodies().count(), 2);
    let mut hero = stage.steer();
    assert!(hero.walk([f32::NAN; 3]).is_err() && hero.walk([1e30; 3]).is_err() && hero.jump(-1.0).is_err());
    assert!(hero.set_up([0.0; 3]).is_err() && hero.set_position([f32::INFINITY; 3]).is_err());
    assert_eq!(stage.tick_on_ground(), Vec3::ZERO);
}
