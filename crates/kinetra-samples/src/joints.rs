//! Constraints between bodies, and an articulation with all that can act on one.

use kinetra_math::functions::sin;
use kinetra_math::{Quat, Vec3};
use kinetra_scene::{
    Activation, Actuator, Body, Collider, Constraint, ConstraintAxis, Coupling, Fluid, FluidEllipsoid, Joint, Motor,
    Scene, Sensor, SensorKind, Site, Tendon, Transmission, Waypoint,
};
use kinetra_world::Number;

use crate::{Outcome, Sample, ball, cube};

/// Two boxes on each kind of constraint, swinging down from level, bobs on lines, and a pair of gears.
pub fn constraints<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    sample.place(&constraint_scene()?, origin).map(drop)
}

/// It starts level, with each ball joined to the one before it along x and along y.
pub fn net<S: Number>(sample: &mut Sample<S>, side: u32) -> Outcome {
    let mut balls = Vec::new();
    for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
        let body = if x == 0 { Body::fixed() } else { ball(0.4)? };
        let body = sample.world.add_body(&body.at([x, y, 2 * side].map(f64::from)))?;
        for (joined, back, axis) in [(x > 0, side as usize, Vec3::X), (x > 0 && y > 0, 1, Vec3::Y)] {
            if joined {
                let joint = Constraint::ball().with_anchors(axis * 0.5, axis * -0.5);
                sample.world.add_constraint(balls[balls.len() - back], body, &joint)?;
            }
        }
        balls.push(body);
    }
    Ok(())
}

fn constraint_scene() -> Outcome<Scene> {
    let hinge = || Constraint::hinge().with_axes(Vec3::Y, Vec3::Y);
    let servo = Motor::position(0.0, 300.0, 20.0);
    let kinds = [
        Constraint::fixed(),
        Constraint::fixed().with_break_force(60.0),
        Constraint::ball(),
        Constraint::ball().with_cone(0.4).with_twist(-0.1, 0.1),
        Constraint::ball().with_orientation_motor(Quat::from_axis_angle(Vec3::X, 0.5), servo),
        hinge().with_range(-0.3, 0.6),
        hinge().with_motor(Motor::velocity(-1.0, 200.0).with_force_limit(150.0)),
        Constraint::slider().with_range(-0.3, 0.3),
        Constraint::six_axis().with_locked_axis(ConstraintAxis::X, 0.0).with_axis_motor(ConstraintAxis::Z, servo),
    ];
    let mut scene = Scene::new();
    for (kind, y) in kinds.into_iter().zip(-5..) {
        let pivot = Vec3::new(0.0, f64::from(y), 3.0);
        let [first, second] = [0.2, 0.6].map(|x| pivot + Vec3::X * x);
        let first = scene.add_body(cube(0.2)?.at(first));
        let second = scene.add_body(cube(0.2)?.at(second).with_linear_velocity([0.0, 0.3, 0.0]));
        scene.add_constraint(None, first, kind.clone().with_anchors(pivot, [-0.2, 0.0, 0.0]))?;
        scene.add_constraint(first, second, kind.with_anchors([0.2, 0.0, 0.0], [-0.2, 0.0, 0.0]))?;
    }
    let lines = [Constraint::distance(1.0), Constraint::rope(1.2), Constraint::spring(0.9, 200.0, 5.0)];
    for (line, y) in lines.into_iter().zip([-1.0, 0.0, 1.0]) {
        let bob = scene.add_body(ball(0.1)?.at([4.0, y, 2.0]));
        scene.add_constraint(None, bob, line.with_anchors([3.0, y, 2.0], [0.0; 3]))?;
    }
    let mut gears = Vec::new();
    for (x, motor) in [(6.0, Motor::velocity(2.0, 50.0)), (7.0, Motor::velocity(0.0, 1.0))] {
        let gear = scene.add_body(Body::dynamic().at([x, 0.0, 1.0]).with_collider(Collider::cylinder(0.3, 0.05)?));
        scene.add_constraint(
            None,
            gear,
            Constraint::hinge().with_anchors([x, 0.0, 1.0], [0.0; 3]).with_motor(motor),
        )?;
        gears.push(gear);
    }
    scene.add_constraint(gears[0], gears[1], Constraint::gear(-2.0))?;
    Ok(scene)
}

/// Every kind of joint and actuator, tendons, a coupling and sensors, in a wind.
pub fn machine<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let scene = machine_scene()?;
    let (spawn, actuators) = (sample.place(&scene, origin)?, scene.actuators().len() as i32);
    sample.script(move |world, tick, readings| {
        readings.extend(world.spawned(spawn)?.sensordata());
        let control = |index| sin(S::from_int(tick as i32 + 7 * index) / S::from_int(10)).abs() * S::HALF;
        Ok(world.spawned_mut(spawn)?.set_ctrl(&(0..actuators).map(control).collect::<Vec<_>>())?)
    });
    Ok(())
}

fn machine_scene() -> Outcome<Scene> {
    let rod = Collider::capsule_between([0.05, 0.0, 0.0], [0.35, 0.0, 0.0], 0.03)?;
    let link = |joint: Joint| Body::link(joint).at([0.4, 0.0, 0.0]).with_collider(rod.clone());
    let mut scene = Scene::new();
    scene.options.fluid = Fluid::new(1.2, 2e-5).with_wind([0.0, 3.0, 0.0]);

    let drum = Collider::sphere(0.1)?.named("drum").at([0.8, 0.02, 0.3]);
    let mut last = scene.add_body(
        Body::fixed().at([0.0, 0.0, 2.0]).with_site(Site::new("mast").at([0.0, 0.0, 0.35])).with_collider(drum),
    );
    let links = [
        link(Joint::slide(Vec3::Z).named("lift").with_range(-0.2, 0.2).with_spring(300.0, 0.0).with_damping(20.0)),
        link(Joint::hinge(Vec3::Y).named("shoulder").with_armature(0.02).with_friction_loss(0.2)),
        link(Joint::hinge(Vec3::Y).named("elbow").with_range(-0.8, 0.8))
            .with_site(Site::new("eye").at([0.2, 0.0, 0.1])),
        link(Joint::hinge(Vec3::Z).named("wrist").with_damping(0.05)),
        link(Joint::hinge(Vec3::Z).named("finger")),
        link(Joint::ball().with_cone(0.7).with_damping(0.02)).with_site(Site::new("tip").at([0.4, 0.0, 0.0])),
    ];
    for link in links {
        last = scene.add_child(last, link)?;
    }
    let load = scene.add_body(ball(0.05)?.at([2.8, 0.0, 1.7]));
    scene.add_constraint(last, load, Constraint::rope(0.3).with_anchors([0.4, 0.0, 0.0], [0.0; 3]))?;
    let wing = Body::dynamic().at([0.0, 3.0, 3.0]).with_collider(Collider::cuboid([0.3, 0.2, 0.02])?.with_mass(0.3));
    let wing = wing.with_fluid_ellipsoid(FluidEllipsoid::new([0.3, 0.2, 0.02])).with_site(Site::new("rotor"));
    scene.add_body(wing.with_angular_velocity([0.3, 0.2, 2.0]));
    scene.add_body(cube(0.2)?.named("sucker").at([0.0, -3.0, 0.1]).with_linear_velocity([2.0, 0.0, 0.0]));

    scene.couplings.push(Coupling::linear("finger", "wrist", -0.5, 0.0));
    let path = [Waypoint::site("mast"), Waypoint::around("drum"), Waypoint::site("eye")];
    scene.tendons.push(Tendon::spatial(path).named("stay").with_range(0.0, 1.55).with_damping(2.0));
    scene.tendons.push(Tendon::fixed([("shoulder", 0.1), ("elbow", -0.1)]).with_spring(500.0, 0.0));
    let actuators = [
        Actuator::torque("lift").with_gear(40.0).with_activation(Activation::ExactFilter(0.05)),
        Actuator::position("shoulder", 80.0, 8.0).with_force_range(-40.0, 40.0),
        Actuator::integrated_velocity("elbow", 60.0, 4.0).with_activation_range(-0.5, 0.5),
        Actuator::velocity("wrist", 2.0).with_activation(Activation::Filter(0.1)),
        Actuator::damper("finger", 0.5).with_control_range(0.0, 1.0),
        Actuator::torque("").on(Transmission::Tendon("stay".into())).with_gear(-30.0),
        Actuator::thruster("rotor", [0.0, 0.0, 8.0, 0.0, 0.0, 0.02]),
        Actuator::adhesion("sucker", 100.0),
    ];
    for actuator in actuators {
        scene.add_actuator(actuator);
    }
    use SensorKind::*;
    scene.sensors.extend([Accelerometer, Gyro, Force, Torque, Orientation].map(|kind| Sensor::at_site(kind, "tip")));
    scene.sensors.extend([Position, ActuatorForce, LimitForce].map(|kind| Sensor::at_joint(kind, "elbow")));
    scene.sensors.extend([Clock, KineticEnergy, PotentialEnergy].map(Sensor::new));
    Ok(scene)
}
