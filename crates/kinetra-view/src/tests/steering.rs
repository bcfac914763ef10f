use super::*;

fn hold(viewer: &mut Viewer, keys: &str, seconds: f64) -> Vec3<f64> {
    let start = viewer.subject.player().unwrap().position;
    keys.chars().for_each(|key| viewer.press_key(key));
    viewer.play_for(seconds).unwrap();
    keys.chars().for_each(|key| viewer.release_key(key));
    viewer.subject.player().unwrap().position - start
}

#[test]
fn the_car_drives_turns_and_reverses_with_the_camera_behind() {
    let mut viewer = open("car");
    assert!(hold(&mut viewer, "s", 1.5).x < -1.0);
    hold(&mut viewer, "e", 1.5);
    assert!(hold(&mut viewer, "e", 0.2).length() < 0.05);
    let straight = hold(&mut viewer, "w", 1.5);
    assert!(straight.x > 2.0 && straight.y.abs() < 0.05, "{straight:?}");
    assert!(hold(&mut viewer, "wa", 0.8).y > 0.5);
    let [right, up] = seen(&viewer, viewer.subject.player().unwrap().position);
    assert!(right.abs() < 0.2 && up.abs() < 0.2);
}

#[test]
fn the_character_walks_as_the_camera_sees_it_and_jumps_at_a_tap() {
    let mut viewer = open("character --time 0.1");
    viewer.camera.turn_towards(Vec3::Y, 1.0);
    assert!((hold(&mut viewer, "a", 1.0) - Vec3::X * -3.5).length() < 0.01);
    assert!((hold(&mut viewer, "sd", 0.5).length() - 1.75).abs() < 0.01);
    hold(&mut viewer, "e", 0.0);
    let jump = hold(&mut viewer, "", 0.5);
    assert!((jump - Vec3::Z * (25.0 / (2.0 * 9.81))).length() < 0.06, "{jump:?}");
    hold(&mut viewer, "", 0.7);
    assert!((hold(&mut viewer, "c", 0.1).z + 0.3).abs() < 0.01);
}
