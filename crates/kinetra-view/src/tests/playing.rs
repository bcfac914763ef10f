use kinetra::draw::{Color, Painter};

use super::*;
use crate::layers::Layer;
use crate::viewer::input::Tool;

const PENDULUM: &str = r#"<mujoco><option timestep="0.01" integrator="RK4"/><worldbody>
  <body name="arm"><joint name="pivot" axis="0 1 0"/><geom size="0.05" pos="0.5 0 0" mass="2"/></body>
</worldbody></mujoco>"#;

#[test]
fn keys_pause_step_and_change_the_speed() {
    let mut viewer = open_file("pendulum.xml", PENDULUM).unwrap();
    let mut tick_after = |keys: &str, frames: u32| {
        keys.chars().for_each(|key| viewer.press_key(key));
        (0..frames).for_each(|_| viewer.advance(0.01));
        viewer.subject.tick()
    };
    assert_eq!(tick_after("", 20), 20);
    assert_eq!(tick_after(" ", 20), 20);
    assert_eq!(tick_after("...", 5), 23);
    assert_eq!(tick_after(",,,,,", 5), 18);
    assert_eq!(tick_after("-- ", 20), 23);
    assert_eq!(tick_after("== ,", 1), 22);
}

#[test]
fn the_plotted_energy_of_a_pendulum_is_conserved() {
    let mut viewer = open_file("pendulum.xml", PENDULUM).unwrap();
    viewer.play_for(1.0).unwrap();
    let readings = viewer.subject.readings();
    assert!(readings.iter().all(|it| (it.kinetic_energy + it.gravitational_energy).abs() < 1e-4));
    let peak = readings.iter().map(|it| it.kinetic_energy).fold(0.0, f64::max);
    assert!((peak - 2.0 * 9.81 * 0.5).abs() < 0.03, "{peak}");
    assert!(readings.iter().all(|it| it.stages.iter().any(|stage| stage.1 > 0.0)));

    viewer.seek(30);
    viewer.play_for(0.1).unwrap();
    assert!(viewer.subject.readings().iter().map(|it| it.tick).is_sorted());
    assert_eq!(viewer.subject.readings().back().unwrap().tick, 40);
}

#[test]
fn a_slider_sets_its_actuator_and_a_rewind_puts_it_back() {
    let mut viewer = open("models/quadruped.xml --time 0.02 --paused");
    let knee = viewer.controls().iter().position(|it| it.name == "front_left_knee").unwrap();
    let [low, high] = viewer.controls()[knee].range;
    assert!(low < -0.5 && high > 0.0 && high - low < 3.0);

    viewer.set_control(knee, -0.5);
    assert_eq!((viewer.controls()[knee].value, viewer.subject.controls()[knee].value), (-0.5, 0.0));
    viewer.press_key('.');
    assert_eq!(viewer.subject.controls()[knee].value, -0.5);
    viewer.press_key(',');
    assert_eq!(viewer.controls()[knee].value, 0.0);
}

#[test]
fn the_camera_orbits_pans_and_zooms() {
    let mut viewer = open("models/quadruped.xml --paused");
    let first = viewer.camera;
    viewer.press_button(Tool::Pull, [0.0, 0.0]);
    viewer.move_pointer([0.3, -5.0]);
    viewer.scroll(2.0);
    let offset = viewer.camera.pose().translation - first.target;
    assert!(offset.length() < 0.8 * first.distance && offset.z > 0.99 * offset.length());

    viewer.press_button(Tool::Pan, [0.0, 0.0]);
    viewer.move_pointer([0.4, 0.2]);
    let [right, up] = seen(&viewer, first.target);
    assert!((right - 0.4).abs() < 1e-9 && (up - 0.2).abs() < 1e-9);
    viewer.press_key('r');
    assert_eq!(seen(&viewer, first.target), [right, up]);
}

#[test]
fn number_keys_switch_the_overlays() {
    struct Count(u32);
    impl Painter for Count {
        fn line(&mut self, _: Vec3<f64>, _: Vec3<f64>, _: Color) {
            self.0 += 1;
        }
        fn point(&mut self, _: Vec3<f64>, _: Color) {
            self.0 += 1;
        }
    }
    let mut viewer = open("models/quadruped.xml --time 0.1");
    for (key, &layer) in ('1'..).zip(Layer::all()).filter(|it| !matches!(it.1, Layer::Sleep | Layer::Colliders)) {
        for is_on in [true, false] {
            let mut count = Count(0);
            viewer.press_key(key);
            viewer.draw_lines(&mut count);
            assert_eq!(count.0 > 0, is_on, "{layer:?}");
        }
    }
}
