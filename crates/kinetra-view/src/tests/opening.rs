use kinetra::draw::Recording;
use kinetra::math::Fixed;
use kinetra::prelude::*;

use super::*;
use crate::pick;
use crate::scenes::SCENES;

fn falling_ball<S: kinetra::Number>() -> World<S> {
    let mut world = World::new();
    let ball = Body::dynamic().named("ball").at([0.0, 0.0, 10.0]).with_collider(Collider::sphere(0.5).unwrap());
    world.add_body(&ball).unwrap();
    world
}

#[track_caller]
fn assert_refused(outcome: Result<Viewer>, message: &str) {
    let error = format!("{:#}", outcome.err().expect("it opened"));
    assert!(error.contains(message), "{error}");
}

#[test]
fn the_manuals_command_lines_parse() {
    let lines = include_str!("../../../../docs/viewer.md").lines().filter(|line| line.starts_with("kinetra-view "));
    let parsed: Vec<_> = lines.map(|line| Arguments::try_parse_from(line.split_whitespace()).unwrap()).collect();
    assert!(parsed.iter().any(|arguments| arguments.screenshot.is_some()));
}

#[test]
fn each_built_in_scene_opens_and_steps_without_a_warning() {
    for scene in &SCENES {
        let viewer = open(&format!("{} --time 0.05", scene.name));
        assert!(viewer.subject.tick() >= 3 && viewer.subject.figures().len() > 3, "{}", scene.name);
        assert_eq!([viewer.warnings, viewer.subject.warnings()].concat(), [""; 0], "{}", scene.name);
    }
}

#[test]
fn a_model_starts_at_its_keyframe_and_fits_in_the_view() {
    let viewer = open("models/quadruped.xml --keyframe drop");
    assert_eq!(position(&viewer, "trunk").z, 0.7);
    assert_eq!(viewer.keyframes.as_ref().unwrap(), &["crouch", "drop"]);
    let bounds = pick::bounds(viewer.subject.figures()).unwrap();
    let extremes = [bounds.min, bounds.max].map(|corner| seen(&viewer, corner));
    assert!(extremes.as_flattened().iter().all(|it| it.abs() < 1.0), "{extremes:?}");
    assert!(extremes[1][1] - extremes[0][1] > 0.5, "{extremes:?}");
}

#[test]
fn a_urdf_can_be_held_over_a_floor() {
    let has_floor = |viewer: &Viewer| viewer.subject.figures().iter().any(|it| it.parts()[0].is_plane());
    let [limp, held] = ["", "--ground --hold"].map(|flags| open(&format!("models/arm.urdf --time 0.3 {flags}")));
    assert!(has_floor(&held) && !has_floor(&limp));
    let [limp, held] = [limp, held].map(|it| it.subject.readings().back().unwrap().gravitational_energy);
    assert!(held.abs() < 0.1 * limp.abs(), "{held} {limp}");
}

#[test]
fn a_saved_world_goes_on_in_any_number_type() {
    for bytes in
        [falling_ball::<f64>().to_bytes(), falling_ball::<f32>().to_bytes(), falling_ball::<Fixed>().to_bytes()]
    {
        let mut viewer = open_file("any name", bytes).unwrap();
        viewer.play_for(1.0).unwrap();
        assert!((position(&viewer, "ball").z - (10.0 - 9.81 / 2.0)).abs() < 0.03);
    }
}

#[test]
fn a_recording_is_replayed_and_starts_over() {
    let (mut world, mut recording) = (falling_ball::<f64>(), Recording::new(60.0).unwrap());
    let mut heights = Vec::new();
    for _ in 0..31 {
        recording.capture(&world).unwrap();
        heights.push(world.bodies().next().unwrap().position().z);
        world.step(1.0 / 60.0).unwrap();
    }
    let mut viewer = open_file("fall.glb", recording.to_glb().unwrap()).unwrap();
    assert_eq!(viewer.subject.ticks(), 0..=30);
    for (seconds, frame) in [(0.25, 15), (9.0, 30)] {
        viewer.play_for(seconds).unwrap();
        assert!((position(&viewer, "ball").z - heights[frame]).abs() < 1e-5);
    }
    viewer.press_key('.');
    viewer.advance(0.0);
    assert!((position(&viewer, "ball").z - 10.0).abs() < 1e-5);
}

#[test]
fn what_cannot_be_opened_gets_a_reason() {
    assert_refused(try_open("stack"), "there is no file stack; name one, or a built-in scene: stacks, ragdolls");
    assert_refused(try_open("models/"), "cannot read");
    assert_refused(try_open("car --hold"), "apply only to MJCF and URDF");
    assert_refused(try_open("models/quadruped.xml --keyframe sit"), "the model has crouch, drop");
    assert_refused(try_open("--screenshot robot.xml"), "ends in .png");
    assert_refused(try_open("--screenshot absent/picture.png"), "a folder that exists");
    assert_refused(try_open("--size 0x10"), "as in 1280x800");
    assert_refused(try_open("--time NaN"), "give a number of seconds");
    assert_refused(open_file("empty.xml", ""), "empty.xml: the file is empty");
    assert_refused(open_file("broken.xml", "<mujoco><worldbody>"), "broken.xml");
    assert_refused(open_file("broken.glb", "glTF"), "broken.glb");
    assert_refused(open_file("cut.kinetra", &falling_ball::<f64>().to_bytes()[..200]), "cut short");
}

#[test]
fn a_failed_reload_keeps_what_is_shown() {
    let mut viewer = open_world(&falling_ball());
    viewer.play_for(0.5).unwrap();
    viewer.press_key('r');
    assert!(viewer.error.unwrap().contains("cannot read"));
    assert_eq!(viewer.subject.tick(), 250);
}
