use kinetra_math::Pose;
use kinetra_scene::{Scene, Sensor, SensorField, SensorKind, SensorTarget};

use crate::arm;

fn sensing_arm() -> Scene {
    let mut scene = arm();
    scene.sensors = vec![
        Sensor::at_joint(SensorKind::Position, "shoulder").named("angle"),
        Sensor::at_site(SensorKind::Position, "tip").relative_to(SensorTarget::Body("base".into())).named("reach"),
        Sensor::new(SensorKind::ActuatorForce).of(SensorTarget::Actuator("elbow".into())).named("effort"),
        Sensor::new(SensorKind::Clock).named("clock"),
    ];
    scene
}

fn names(scene: &Scene) -> Vec<&str> {
    scene.validate().unwrap();
    scene.sensors.iter().map(|sensor| sensor.name.as_str()).collect()
}

#[test]
fn sensors_go_with_what_they_measure() {
    let mut scene = sensing_arm();
    scene.remove_body(scene.body_id("fore").unwrap()).unwrap();
    assert_eq!(names(&scene), ["angle", "clock"]);
    scene.remove_joint("shoulder").unwrap();
    assert_eq!(scene.remove_sensor("clock").unwrap().size(), 1);
    assert!(names(&scene).is_empty() && scene.sensor("clock").is_err());
}

#[test]
fn attached_sensors_follow_and_refer_to_the_copy() {
    let mut scene = sensing_arm();
    scene.attach(&sensing_arm(), Pose::IDENTITY, "b/").unwrap();
    assert_eq!(names(&scene)[3..6], ["clock", "b/angle", "b/reach"]);
    assert_eq!(scene.sensor("b/reach").unwrap().reference, Some(SensorTarget::Body("b/base".into())));
}

#[test]
fn a_sensor_that_makes_no_sense_is_an_error() {
    let tip = |kind| Sensor::at_site(kind, "tip");
    for (sensor, reason) in [
        (Sensor::at_site(SensorKind::Gyro, "absent"), "no site named \"absent\""),
        (Sensor::at_joint(SensorKind::Gyro, "elbow"), "its target does not suit"),
        (Sensor::at_joint(SensorKind::Orientation, "elbow"), "no ball"),
        (tip(SensorKind::Distance), "its reference does not suit"),
        (tip(SensorKind::Touch), "has no shape"),
        (tip(SensorKind::Orientation).with_cutoff(0.5), "remove the cutoff"),
        (tip(SensorKind::Gyro).with_cutoff(f64::NAN), "its cutoff is NaN"),
        (tip(SensorKind::Rangefinder).with_fields([SensorField::Force]), "cannot give the field Force"),
        (Sensor::new(SensorKind::Idle(usize::MAX)), "ask for fewer"),
        (Sensor::new(SensorKind::Clock).named("angle"), "more than one sensor"),
    ] {
        let mut scene = sensing_arm();
        scene.sensors.push(sensor);
        let message = scene.validate().unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
