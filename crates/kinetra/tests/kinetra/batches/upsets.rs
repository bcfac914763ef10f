//! Bad input and failures stay in their own world.

use kinetra::{Deformable, Keyframe, Status};

use super::*;
use crate::support::*;

#[test]
fn one_nan_control_and_one_explosion_among_64_worlds_touch_no_other() {
    let scene = yard();
    let mut clean = varied_batch::<f64>(&scene, Settings::from(&scene.options).with_threads(3), &Vec::from_iter(0..64));
    let (mut upset, handle) = (clean.clone(), clean.spawn());
    let mut ctrl = vec![0.25; 2 * 64];
    let mut skipped = [true; 64];
    skipped[17] = false;
    clean.write(Quantity::Ctrl, &ctrl, Some(&skipped)).unwrap();
    ctrl[2 * 17 + 1] = f64::NAN;
    assert_eq!(upset.write(Quantity::Ctrl, &ctrl, None).unwrap(), 1);
    let blasted: Vec<_> = (0..64).map(|slot| slot == 42).collect();
    let mut forces = vec![0.0; 17 * 64];
    forces[17 * 42 + 6] = 1e300;
    assert_eq!(upset.write(Quantity::JointForces, &forces, Some(&blasted)).unwrap(), 0);
    [&mut clean, &mut upset].into_iter().for_each(|batch| batch.step(DT, 12).unwrap());

    for slot in (0..64).filter(|&slot| slot != 42) {
        assert_same(&upset.worlds()[slot], &clean.worlds()[slot], handle, &format!("world {slot}"));
        assert_eq!(upset.statuses()[slot].is_sound(), slot != 17);
    }
    let said = upset.statuses()[17].to_string();
    assert!(said.starts_with(r#"a row of ctrl was refused: actuator "ankle": ctrl must be finite"#), "{said}");
    assert!(
        matches!(&upset.statuses()[42], Status::Frozen { body, .. } if body == "trunk"),
        "{}",
        upset.statuses()[42]
    );
    assert!(rows(&upset, Quantity::Qpos).iter().all(|it| it.is_finite()));

    [&mut clean, &mut upset].into_iter().for_each(|it| it.reset(Some(&blasted)).and_then(|()| it.step(DT, 5)).unwrap());
    assert_same(&upset.worlds()[42], &clean.worlds()[42], handle, "thawed");
    assert!(upset.statuses()[42].is_sound() && !upset.statuses()[17].is_sound());
}

#[test]
fn a_cloth_that_blows_up_is_flagged_and_reset_with_its_world() {
    let mut scene = yard();
    scene.add_deformable(Deformable::cloth_grid([0.3; 2], [4; 2]).unwrap().named("rug").at([0.0, 0.0, 0.25])).unwrap();
    let mut batch = Batch::<f64>::new(&scene, 3).unwrap();
    let (rug, (mut alone, handle)) = (batch.initial().deformable("rug").unwrap(), World::from_scene(&scene).unwrap());
    batch.worlds_mut()[1].deformable_mut(rug).unwrap().apply_force(5, [0.0, 0.0, 1e300]).unwrap();
    batch.step(DT, 20).unwrap();
    step_alone(&mut alone, 20);
    assert_same(&batch.worlds()[2], &alone, handle, "beside it");
    assert!(matches!(&batch.statuses()[1], Status::Frozen { body, .. } if body == "rug"), "{}", batch.statuses()[1]);
    batch.reset(None).and_then(|()| batch.step(DT, 20)).unwrap();
    assert_same(&batch.worlds()[1], &alone, handle, "reset");
}

#[test]
fn a_row_is_taken_whole_or_not_at_all() {
    let scene = yard();
    let cases = [
        (Quantity::Qpos, "tail", 0.0, "each quaternion of qpos must be other than zero"),
        (Quantity::KinematicPoses, "paddle", 0.0, r#"body "paddle": the pose must be"#),
        (Quantity::AppliedWrenches, "foot", f64::INFINITY, r#"body "foot": applied_wrenches must be finite"#),
        (Quantity::Mass, "crate", 0.0, r#"body "crate": a dynamic body's mass must be positive"#),
        (Quantity::Inertia, "tail", -1.0, r#"body "tail": the inertia must be"#),
        (Quantity::Friction, "foot", -1.0, r#"collider "foot": friction must be finite and not negative"#),
        (Quantity::Damping, "crate", 1.0, r#"joint "crate": it moves a lone rigid body"#),
        (Quantity::Armature, "crate", 1.0, r#"joint "crate": it moves a lone rigid body"#),
    ];
    for (quantity, name, value, reason) in cases {
        let mut batch = Batch::<f64>::new(&scene, 1).unwrap();
        let (before, own) = (batch.worlds()[0].clone(), own_rows::<f64>(&scene, 0));
        let (_, mut row) = own.into_iter().find(|it| it.0 == quantity).unwrap();
        row[batch.columns(quantity, name).unwrap()].fill(value);
        assert_eq!(batch.write(quantity, &row, None).unwrap(), 1);
        assert!(batch.statuses()[0].to_string().contains(reason), "{}", batch.statuses()[0]);
        assert_eq!(batch.worlds()[0].diff(&before), None);
    }
}

#[test]
fn a_call_that_is_wrong_for_all_is_an_error_and_changes_nothing() {
    let scene = yard();
    let mut batch = Batch::<f64>::new(&scene, 2).unwrap();
    batch.step(DT, 1).unwrap();
    let before = batch.to_bytes();
    let foreign = World::<f64>::from_scene(&sample("quadruped.xml")).unwrap().0.snapshot();
    let refusals = [
        (Batch::<f64>::new(&scene, 0).map(drop), "the number of worlds must be from 1 to 1,048,576"),
        (Batch::<f64>::new(&scene, usize::MAX).map(drop), "the number of worlds must be from 1 to 1,048,576"),
        (batch.step(0.0, 1), "the time step must be"),
        (batch.set_threads(0), "threads must be from 1 to 1024"),
        (batch.write(Quantity::Ctrl, &[0.0; 3], None).map(drop), "ctrl has 3 numbers; give 4"),
        (batch.read(Quantity::Ctrl, &mut [0.0; 4], Some(&[true])), "the mask has 1 numbers; give 2"),
        (batch.write(Quantity::Qacc, &[0.0; 34], None).map(drop), r#"quantity "qacc": it is a result"#),
        (batch.reset_to(None, &[(Quantity::Qpos, &[0.0])], None).map(drop), "qpos has 1 numbers"),
        (batch.reset_to(Some(&Keyframe::new("short")), &[], None).map(drop), "qvel has 0 numbers"),
        (batch.snapshot(2).map(drop), "the slot must be less than the number of worlds"),
        (batch.restore(0, &foreign), "the snapshot is of another scene"),
    ];
    for (outcome, start) in refusals {
        let said = outcome.unwrap_err().to_string();
        assert!(said.starts_with(start), "{said}");
    }
    assert!(batch.to_bytes() == before);
    assert!(Batch::<f64>::from_bytes(&before[..before.len() - 1]).is_err());
    assert!(Batch::<f64>::from_bytes(&batch.worlds()[0].to_bytes()).is_err());
}

#[test]
fn a_world_that_has_lost_its_scene_is_mended_by_a_reset() {
    let mut batch = Batch::<f64>::new(&yard(), 2).unwrap();
    batch.worlds_mut()[1] = World::new();
    assert!(batch.read(Quantity::Ctrl, &mut [0.0; 4], None).is_err());
    assert_eq!(batch.write(Quantity::Ctrl, &[0.0; 4], None).unwrap(), 1);
    batch.step(DT, 1).and_then(|()| batch.reset(None)).and_then(|()| batch.step(DT, 3)).unwrap();
    assert_same(&batch.worlds()[1], &batch.worlds()[0], batch.spawn(), "mended");
}

#[test]
fn a_reset_brings_back_what_was_removed_with_its_parameters() {
    let mut batch = Batch::<f64>::new(&yard(), 3).unwrap();
    let spawned = batch.worlds()[0].spawned(batch.spawn()).unwrap();
    let (floor, cargo) = (spawned.collider("floor").unwrap(), spawned.body("crate").unwrap());
    batch.worlds_mut()[1].remove_collider(floor).unwrap();
    batch.worlds_mut()[2].remove_body(cargo).unwrap();
    batch.reset(None).and_then(|()| batch.step(DT, 30)).unwrap();
    for world in &batch.worlds()[1..] {
        assert_same(world, &batch.worlds()[0], batch.spawn(), "reset");
    }
}
