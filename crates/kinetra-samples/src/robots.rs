//! A four-legged robot.

use kinetra_math::functions::sin;
use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::{Actuator, Body, Collider, Joint, Scene, Sensor, SensorKind, Site};
use kinetra_world::Number;

use crate::{Outcome, Sample};

/// The angles of a leg's three joints when it stands (rad).
const STANCE: [f64; 3] = [0.0, 0.6, -1.2];

/// It trots on the spot.
pub fn robot<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let (spawn, time_step) = (sample.place(&quadruped()?, origin)?, sample.time_step);
    sample.script(move |world, tick, readings| {
        readings.extend(world.spawned(spawn)?.sensordata());
        let swing = sin(S::from_int(12 * tick as i32) * time_step) * S::from_f64(0.15);
        let leg = |lift: S| STANCE.map(|angle| S::from_f64(angle) * (S::ONE + lift));
        Ok(world.spawned_mut(spawn)?.set_ctrl([swing, -swing, -swing, swing].map(leg).as_flattened())?)
    });
    Ok(())
}

fn quadruped() -> Outcome<Scene> {
    let downwards = Quat::from_axis_angle(Vec3::X, std::f64::consts::PI);
    let eye = Site::new("eye").with_pose(Pose::from_rotation(downwards));
    let trunk =
        Body::dynamic().at([0.0, 0.0, 0.37]).with_collider(Collider::cuboid([0.25, 0.08, 0.05])?.with_mass(6.0));
    let mut scene = Scene::new();
    let trunk = scene.add_body(trunk.with_site(eye));
    let bone = Collider::capsule_between([0.0, 0.0, -0.03], [0.0, 0.0, -0.2], 0.02)?;
    for (leg, [x, y]) in [[0.2, 0.13], [0.2, -0.13], [-0.2, 0.13], [-0.2, -0.13]].into_iter().enumerate() {
        let parts = [
            (Vec3::X, [x, y, 0.0], Collider::sphere(0.03)?.with_mass(0.5)),
            (Vec3::Y, [0.0; 3], bone.clone().with_mass(0.8)),
            (Vec3::Y, [0.0, 0.0, -0.2], bone.clone().with_mass(0.2)),
        ];
        let mut parent = trunk;
        for (index, ((axis, place, collider), angle)) in parts.into_iter().zip(STANCE).enumerate() {
            let name = format!("leg{leg}_joint{index}");
            let joint =
                Joint::hinge(axis).named(&name).with_initial_position(angle).with_range(angle - 0.8, angle + 0.8);
            let joint = joint.with_armature(0.01).with_damping(0.5).with_friction_loss(0.1);
            parent = scene.add_child(parent, Body::link(joint).at(place).with_collider(collider))?;
            scene.add_actuator(Actuator::position(name, 80.0, 1.0).with_force_range(-25.0, 25.0));
        }
    }
    let kinds = [SensorKind::Gyro, SensorKind::Velocimeter, SensorKind::Rangefinder];
    scene.sensors.extend(kinds.map(|kind| Sensor::at_site(kind, "eye")));
    Ok(scene)
}
