//! A small game and a robot controller, each whole, as a user would write them.

use kinetra::CompliantDistance;
use kinetra::prelude::*;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const TICK: f64 = 1.0 / 60.0;

#[derive(Clone, Debug, Default, PartialEq)]
struct Score {
    delivered: u32,
}

#[test]
fn a_hero_pushes_a_crate_through_a_door_into_the_goal() -> Outcome {
    let mut world = World::<f64>::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    let hero = world.add_character(&Character::at([0.0; 3]).with_strength(800.0))?;
    let cargo = Collider::cuboid([0.4; 3])?.with_mass(20.0).with_friction(0.3);
    let cargo = world.add_body(&Body::dynamic().at([1.5, 0.0, 0.4]).with_collider(cargo).with_user_data(7))?;
    let goal = Collider::cuboid([0.5, 2.0, 1.0])?.with_trigger(true);
    world.add_body(&Body::fixed().at([6.0, 0.0, 1.0]).with_collider(goal))?;
    let flap = Collider::cuboid([0.02, 0.7, 0.4])?.with_mass(2.0);
    let flap = world.add_body(&Body::dynamic().at([3.0, 0.0, 0.6]).with_collider(flap))?;
    let hinge = Constraint::hinge().with_anchors([3.0, 0.7, 0.6], [0.0, 0.7, 0.0]);
    let hinge = world.add_constraint(None, flap, &hinge)?;

    let hero_body = world.character(hero)?.body();
    let sight = Ray::new([0.0, 0.0, 0.4], [1.0, 0.0, 0.0]).with_max_distance(10.0);
    let hit = world.cast_ray(&sight, &QueryFilter::default().without_body(hero_body))?.ok_or("nothing in sight")?;
    assert_eq!((hit.party.body, hit.party.body_user_data), (cargo, 7));
    assert!((sight.origin() + sight.direction() * hit.distance - Vec3::new(1.1, 0.0, 0.4)).length() < 1e-9);

    let tick = |speed: f64| {
        move |_: u64, world: &mut World<f64>, score: &mut Score| -> Result<(), WorldError> {
            world.character_mut(hero)?.walk([speed, 0.0, 0.0])?;
            world.step(TICK)?;
            for event in world.events() {
                if let Event::TriggerEntered { other, .. } = event {
                    score.delivered += u32::from(other.body == cargo);
                }
            }
            Ok(())
        }
    };
    let (mut history, mut score) = (History::new(256)?, Score::default());
    for _ in 0..240 {
        history.advance(&mut world, &mut score, tick(1.5))?;
    }
    assert_eq!(score.delivered, 1);
    assert!(world.constraint(hinge)?.position(ConstraintAxis::Twist).abs() > 1.0);

    // Word arrives that the player let go after a second.
    history.resimulate(60, &mut world, &mut score, tick(0.0))?;
    assert_eq!(score.delivered, 0);
    Ok(())
}

#[test]
fn an_arm_reaches_a_point_under_control_through_its_inverse_dynamics() -> Outcome {
    let mut scene =
        kinetra::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../../models/arm.urdf"), &LoadOptions::default())?;
    scene.add_sensor(Sensor::at_body(SensorKind::Position, "tool").named("where"));
    let model: Model<f64> = scene.to_model()?;
    let (mut context, mut state) = (Context::new(&model), model.reference_state());
    let tool = model.find_link("tool").ok_or("no tool")?;
    let (mut world, arm) = World::<f64>::from_scene(&scene)?;

    let count = model.dof_count();
    let (mut jacobian, mut torques) = (vec![0.0; 6 * count], vec![0.0; count]);
    let target = Vec3::new(0.4, 0.1, 0.5);
    for _ in 0..1500 {
        let (qpos, qvel) = state.parts_mut();
        world.spawned(arm)?.read_state(qpos, qvel)?;
        let kinematics = context.kinematics(&state)?;
        kinematics.jacobian(tool, &mut jacobian)?;
        let pull = (target - kinematics.pose(tool)?.translation) * 400.0;
        let qacc: Vec<f64> = (0..count)
            .map(|dof| {
                let column = Vec3::new(jacobian[3 * count + dof], jacobian[4 * count + dof], jacobian[5 * count + dof]);
                column.dot(pull) - 10.0 * state.qvel()[dof]
            })
            .collect();
        context.inverse_dynamics(&state, &qacc, &mut torques)?;
        world.spawned_mut(arm)?.apply_joint_forces(&torques)?;
        world.step(0.002)?;
    }
    world.forward()?;
    let sensed = world.spawned(arm)?.sensor("where")?;
    assert!((Vec3::new(sensed[0], sensed[1], sensed[2]) - target).length() < 5e-3, "{sensed:?}");
    Ok(())
}

#[test]
fn a_tethered_prop_is_turned_and_read_back() -> Outcome {
    let mut world = World::<f64>::new();
    let prop = Body::dynamic().at([0.0, 0.0, -2.0]).with_collider(Collider::sphere(0.1)?).with_can_sleep(false);
    let prop = world.add_body(&prop)?;
    let tether = world.add_compliant_distance(None, prop, &CompliantDistance::new(1.5, 0.01))?;

    let turn = Quat::new(0.5, 0.5, 0.5, 0.5);
    world.body_mut(prop)?.set_rotation(turn)?;
    let body = world.body(prop)?;
    assert_eq!((body.rotation(), body.position().z, body.can_sleep()), (turn, -2.0, false));
    assert!(world.compliant_distances().map(|it| it.handle()).eq([tether]));
    assert_eq!(world.compliant_distance_mut(tether)?.get().extension(), 0.5);
    Ok(())
}
