//! Random scenes with robots, and calls that load and edit a scene.

use kinetra::prelude::*;
use kinetra::*;

use super::descriptions::{self as random, vary};
use super::dice::Dice;
use super::{Operation, Outcome, operations};

pub fn joint_name(dice: &mut Dice, scene: &Scene) -> String {
    dice.name(scene.bodies().flat_map(|(_, body)| &body.joints).map(|it| &*it.name))
}

/// Of a hinge or a slide.
fn axis_name(dice: &mut Dice, scene: &Scene) -> String {
    let joints = scene.bodies().flat_map(|(_, body)| &body.joints);
    dice.name(joints.filter(|it| it.kind.dof_count() == 1).map(|it| &*it.name))
}

pub fn body_name(dice: &mut Dice, scene: &Scene) -> String {
    dice.name(scene.bodies().map(|(_, body)| &*body.name))
}

pub fn site_name(dice: &mut Dice, scene: &Scene) -> String {
    dice.name(scene.bodies().flat_map(|(_, body)| &body.sites).map(|it| &*it.name))
}

pub fn collider_name(dice: &mut Dice, scene: &Scene) -> String {
    dice.name(scene.bodies().flat_map(|(_, body)| &body.colliders).map(|it| &*it.name))
}

pub fn actuator_name(dice: &mut Dice, scene: &Scene) -> String {
    dice.name(scene.actuators().iter().map(|it| &*it.name))
}

pub fn tendon_name(dice: &mut Dice, scene: &Scene) -> String {
    dice.name(scene.tendons.iter().map(|it| &*it.name))
}

/// One of the scene's, or of a larger scene.
fn body_id(dice: &mut Dice, scene: &Scene) -> BodyId {
    let (mut ids, mut other): (Vec<_>, _) = (scene.bodies().map(|(id, _)| id).collect(), Scene::new());
    if ids.is_empty() || dice.is_wild() {
        ids = (0..40).map(|_| other.add_body(Body::fixed())).collect();
    }
    dice.pick(&ids)
}

fn joint(dice: &mut Dice, kind: JointKind) -> Joint {
    let mut it = Joint::new(kind);
    vary!(
        dice,
        5,
        it {
            armature: dice.within(0.0, 0.1),
            damping: dice.within(0.0, 2.0),
            stiffness: dice.within(0.0, 50.0),
            friction_loss: dice.within(0.0, 1.0),
        }
    );
    if kind.dof_count() == 1 {
        it.axis = dice.vector(1.0);
        vary!(
            dice,
            5,
            it {
                anchor: dice.vector(0.2),
                reference: dice.within(-0.5, 0.5),
                initial_position: Some(dice.within(-0.5, 0.5)),
                range: Some(dice.range()),
                spring_rest: dice.within(-0.5, 0.5),
                actuator_force_range: Some(dice.range()),
                actuators_compensate_gravity: true,
                limit_softness: random::softness(dice),
                friction_softness: random::softness(dice),
            }
        );
    } else if kind == JointKind::Ball && dice.flag() {
        it = it.with_cone(dice.within(0.2, 1.5));
    }
    it
}

fn link(dice: &mut Dice, index: usize, kind: JointKind) -> Outcome<Body> {
    let collider = Collider::new(random::solid(dice)?).with_material(random::material(dice));
    let site = Site::new(format!("site{index}")).with_pose(dice.local_pose()).with_shape(Shape::sphere(0.05)?);
    let mut it = Body::link(joint(dice, kind).named(format!("joint{index}"))).named(format!("body{index}"));
    it = it.with_site(site).with_collider(collider.named(format!("collider{index}")));
    it.pose = if index == 0 { dice.pose() } else { dice.local_pose() };
    vary!(
        dice,
        8,
        it {
            mass_properties: Some(dice.mass()),
            gravity_compensation: dice.within(0.0, 1.0),
            self_collision: dice.flag(),
            fluid_ellipsoids: vec![
                FluidEllipsoid::new(dice.array::<3>(0.05, 0.3)).with_lift(dice.within(0.0, 1.0), 1.0)
            ],
        }
    );
    Ok(it)
}

fn tendon(dice: &mut Dice, scene: &Scene) -> Tendon {
    let mut it = match dice.below(3) {
        0 => Tendon::fixed([(axis_name(dice, scene), dice.within(-1.0, 1.0))]),
        1 => Tendon::between("site0", "site1"),
        _ => {
            let [start, end] = ["site0", "site1"].map(Waypoint::site);
            let pulley = Waypoint::Pulley(dice.within(1.0, 2.0));
            Tendon::spatial([start.clone(), Waypoint::around("site2"), end.clone(), pulley, end, start])
        }
    };
    vary!(
        dice,
        4,
        it {
            range: Some([0.0, dice.within(0.2, 1.0)]),
            stiffness: dice.within(0.0, 100.0),
            spring_rest: Some(dice.range()),
            damping: dice.within(0.0, 2.0),
            friction_loss: dice.within(0.0, 1.0),
            actuator_force_range: Some(dice.range()),
        }
    );
    if matches!(it.path, TendonPath::Fixed(_)) {
        vary!(dice, 3, it { armature: dice.within(0.0, 0.1) });
    }
    it
}

fn actuator(dice: &mut Dice, scene: &Scene) -> Actuator {
    let (joint, stiffness, damping) = (axis_name(dice, scene), dice.within(1.0, 200.0), dice.within(0.1, 10.0));
    let mut it = match dice.below(10) {
        0 => Actuator::position(joint, stiffness, damping),
        1 => Actuator::velocity(joint, damping).with_speed_limit(dice.within(1.0, 5.0)),
        2 => Actuator::integrated_velocity(joint, stiffness, damping).with_activation_range(-1.0, 1.0),
        3 => Actuator::damper(joint, damping).with_control_range(0.0, 1.0),
        4 => Actuator::thruster(site_name(dice, scene), dice.array(-1.0, 1.0)),
        5 => Actuator::adhesion(body_name(dice, scene), stiffness),
        6 if !scene.tendons.is_empty() => Actuator::torque("").on(Transmission::Tendon(tendon_name(dice, scene))),
        7 => {
            let (crank, slider) = ("site0".into(), "site1".into());
            Actuator::torque("").on(Transmission::SliderCrank { crank, slider, rod_length: dice.within(0.5, 2.0) })
        }
        8 => Actuator::affine(joint, stiffness, dice.array(-1.0, 0.0)),
        _ => Actuator::torque(joint),
    };
    vary!(
        dice,
        6,
        it {
            gear: dice.within(0.5, 5.0),
            gain_slopes: dice.array(-1.0, 1.0),
            activation: Some(Activation::Integrator),
            activation: Some(Activation::Filter(dice.within(0.01, 0.1))),
            activation: Some(Activation::ExactFilter(dice.within(0.01, 0.1))),
            acts_early: true,
            force_range: Some(dice.range()),
            initial_control: dice.within(0.0, 1.0),
        }
    );
    it
}

fn sensor(dice: &mut Dice, scene: &Scene) -> Sensor {
    use SensorKind::*;
    let [first, second] = ["collider0", "collider1"].map(|it| SensorTarget::Collider(it.into()));
    let of_site = [Position, Orientation, Acceleration, Accelerometer, Gyro, Force, Torque, Touch, Rangefinder];
    let choice =
        dice.pick(&[ContactChoice::First, ContactChoice::Deepest, ContactChoice::Strongest, ContactChoice::Net]);
    match dice.below(8) {
        0 => Sensor::at_joint(dice.pick(&[Position, Velocity, ActuatorForce, LimitForce]), axis_name(dice, scene)),
        1 => Sensor::new(dice.pick(&[Clock, KineticEnergy, PotentialEnergy])),
        2 => Sensor::new(Idle(dice.count(1..=2) as usize)),
        3 => Sensor::new(Contacts { slots: dice.count(1..=1) as usize, choice }).of(first),
        4 => {
            let it = Sensor::new(dice.pick(&[Distance, DistanceNormal, NearestPoints]));
            it.of(first).relative_to(second).with_cutoff(dice.within(0.1, 2.0))
        }
        _ => Sensor::at_site(dice.pick(&of_site), site_name(dice, scene)),
    }
}

pub fn keyframe(dice: &mut Dice, scene: &Scene) -> Outcome<Keyframe> {
    let mut it = scene.initial_state()?;
    vary!(
        dice,
        2,
        it {
            time: dice.within(0.0, 10.0),
            qpos: dice.numbers(it.qpos.len(), -1.0, 1.0),
            qvel: dice.numbers(it.qvel.len(), -1.0, 1.0),
            ctrl: dice.numbers(it.ctrl.len(), -1.0, 1.0),
            act: dice.numbers(it.act.len(), -1.0, 1.0),
            kinematic_poses: (0..dice.length(it.kinematic_poses.len())).map(|_| dice.pose()).collect(),
        }
    );
    Ok(it)
}

/// A robot of three or four links, with some of all that a scene can hold.
pub fn scene(dice: &mut Dice) -> Outcome<Scene> {
    use JointKind::*;
    dice.calmly(8.0, |dice| {
        let mut scene = Scene::new();
        let root = dice.pick(&[Free, Free, Hinge, Ball]);
        let mut links = vec![scene.add_body(link(dice, 0, root)?)];
        for index in 1..3 + dice.below(2) {
            let kind = if index < 3 { dice.pick(&[Hinge, Hinge, Slide]) } else { Ball };
            links.push(scene.add_child(dice.pick(&links), link(dice, index, kind)?)?);
        }
        vary!(dice, 4, scene {
            options.fluid: random::fluid(dice),
            options.timestep: dice.time_step(),
            options.parent_collision: true,
            couplings: vec![Coupling::polynomial("joint2", "joint1", dice.array(-0.5, 0.5))],
            exclusions: vec![Exclusion::new("body0", "body2")],
            pairs: vec![ContactPair::new("collider1", "collider2", random::material(dice))],
        });
        if dice.flag() {
            scene.tendons.push(tendon(dice, &scene).named("tendon"));
        }
        for index in 0..dice.below(3) {
            scene.add_actuator(actuator(dice, &scene).named(format!("actuator{index}")));
            scene.sensors.push(sensor(dice, &scene).named(format!("sensor{index}")));
        }
        let mut other = None;
        if dice.one_in(3) {
            other = Some(scene.add_body(random::body(dice)?.named("other")));
        }
        match dice.below(8) {
            0 | 1 => scene.add_constraint(other, links[2], random::constraint(dice).named("constraint"))?,
            2 => scene.add_compliant_distance(other, links[1], random::compliant_distance(dice))?,
            3 => _ = scene.add_deformable(random::deformable(dice)?.named("soft").with_pins_on("body1", [2]))?,
            _ => {}
        }
        Ok(scene)
    })
}

fn load(dice: &mut Dice) -> Outcome<Scene> {
    let (stiffness, damping) = (dice.within(1.0, 100.0), dice.within(0.1, 5.0));
    let drives = [Drive::Passive, Drive::Torque, Drive::Position { stiffness, damping }, Drive::Velocity { damping }];
    let options = LoadOptions::new().with_drive(dice.pick(&drives)).with_floating_base(dice.one_in(4));
    let path = format!("{}/../../models/{}", env!("CARGO_MANIFEST_DIR"), dice.name(["arm.urdf"]));
    Ok(kinetra::load(path, &options.with_self_collision(dice.flag()).with_strict(dice.one_in(4)))?)
}

fn load_text(dice: &mut Dice) -> Outcome<Scene> {
    let [size, mass, range, gain] = dice.array(0.1, 0.5);
    let text = format!(
        r#"<mujoco><worldbody><body name="body" pos="0 0 1"><joint name="joint" range="0 {range}" axis="0 1 0"/>
        <geom name="geom" size="{size}" pos="0.2 0 0" mass="{mass}"/></body></worldbody>
        <actuator><position name="servo" joint="joint" kp="{gain}" dampratio="1"/></actuator></mujoco>"#
    );
    Ok(kinetra::load_str(&text, ".", &LoadOptions::default())?)
}

/// They edit the kit's scene, which other calls spawn.
pub fn operations<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in Scene:
        Values build_scene * 3 => kit.scene = scene(dice)?;
        Values load_scene => kit.scene = load(dice)?;
        Values load_scene_text => kit.scene = load_text(dice)?;
        Values validate_scene => (kit.scene.model_warnings(), kit.scene.validate()?, kit.scene.keyframes()?);
        Values add_scene_child => kit.scene.add_child(body_id(dice, &kit.scene), random::body(dice)?)?;
        Values remove_scene_body => kit.scene.remove_body(body_id(dice, &kit.scene))?;
        Values remove_scene_joint => kit.scene.remove_joint(&joint_name(dice, &kit.scene))?;
        Values remove_scene_collider => kit.scene.remove_collider(&collider_name(dice, &kit.scene))?;
        Values remove_scene_tendon => kit.scene.remove_tendon(&tendon_name(dice, &kit.scene))?;
        Values remove_scene_sensor => kit.scene.remove_sensor(&dice.name(["sensor0"]))?;
        Never retain_actuators => kit.scene.retain_actuators(|_| dice.flag());
        Values add_floor => {
            let floor = kit.scene.add_floor()?;
            // It would be on every layer, the witness's too.
            kit.scene.get_mut(floor)?.colliders[0].filter = Filter::default();
        };
        Values add_holding_drives => kit.scene.add_holding_drives()?;
        Values add_keyframe => kit.scene.add_keyframe(keyframe(dice, &kit.scene)?)?;
        Values add_scene_constraint => {
            let [first, second] = [(); 2].map(|()| body_id(dice, &kit.scene));
            kit.scene.add_constraint(first, second, random::constraint(dice))?
        };
        Values attach => kit.scene.attach(&load_text(dice)?, dice.pose(), &dice.name(["left_", "right_"]))?;
        Values attach_to => {
            kit.scene.attach_to(&body_name(dice, &kit.scene), &load_text(dice)?, dice.local_pose(), "tool_")?
        };
    )
}
