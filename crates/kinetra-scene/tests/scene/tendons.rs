use kinetra_math::Pose;
use kinetra_scene::{
    Activation, Actuator, Body, Collider, Coupling, Fluid, FluidEllipsoid, Keyframe, Scene, Site, Tendon, Transmission,
    Waypoint,
};

use crate::arm;

/// The arm with a rope from a kinematic hook, a belt, and actuators with activations on both.
fn rigged() -> Scene {
    let mut scene = arm();
    scene.add_body(Body::kinematic().named("crane").with_site(Site::new("hook")));
    let rope = Tendon::spatial([Waypoint::site("hook"), Waypoint::around_by("upper", "hook"), Waypoint::site("tip")]);
    scene.tendons.extend([rope.named("rope"), Tendon::fixed([("shoulder", 1.0)]).named("belt")]);
    scene.tendon_couplings.push(Coupling::linear("belt", "rope", 2.0, 0.0));
    for name in ["rope", "belt"] {
        scene.add_actuator(
            Actuator::integrated_velocity("", 1.0, 0.0).on(Transmission::Tendon(name.into())).named(name),
        );
    }
    scene.add_actuator(Actuator::thruster("tip", [1.0; 6]).named("jet"));
    scene.add_actuator(Actuator::adhesion("fore", 1.0).named("pad"));
    let poses = [Pose::from_translation([0.0, 0.0, 2.0])];
    scene.add_keyframe(Keyframe::new("wound").with_act([5.0, 6.0]).with_kinematic_poses(poses)).unwrap();
    scene
}

#[test]
fn removing_a_part_removes_what_names_it() {
    let left = |edit: fn(&mut Scene)| {
        let mut scene = rigged();
        edit(&mut scene);
        let names = scene.tendons.iter().map(|it| &it.name).chain(scene.actuators().iter().map(|it| &it.name));
        (
            names.cloned().collect::<Vec<_>>().join(" "),
            scene.keyframe("wound").unwrap().act,
            scene.tendon_couplings.len(),
        )
    };
    let without_rope = ("belt shoulder elbow belt jet pad".to_owned(), vec![6.0], 0);
    assert_eq!(left(|it| drop(it.remove_tendon("rope"))), without_rope);
    assert_eq!(left(|it| drop(it.remove_collider("upper"))), without_rope);
    assert_eq!(left(|it| drop(it.remove_body(it.body_id("crane").unwrap()))), without_rope);
    assert_eq!(left(|it| drop(it.remove_joint("shoulder"))), ("rope elbow rope jet pad".to_owned(), vec![5.0], 0));
    assert_eq!(left(|it| drop(it.remove_body(it.body_id("fore").unwrap()))).0, "belt shoulder belt");
}

#[test]
fn attaching_renames_tendons_and_moves_keyframes() {
    let (mut scene, mut other) = (rigged(), rigged());
    other.options.fluid = Fluid::WATER;
    scene.attach(&other, Pose::from_translation([1.0, 0.0, 0.0]), "b/").unwrap();
    let expected = [Waypoint::site("b/hook"), Waypoint::around_by("b/upper", "b/hook"), Waypoint::site("b/tip")];
    assert_eq!(scene.tendon("b/rope").unwrap(), &Tendon::spatial(expected).named("b/rope"));
    assert_eq!(scene.tendon_couplings[1], Coupling::linear("b/belt", "b/rope", 2.0, 0.0));
    assert_eq!(scene.actuator("b/pad").unwrap().transmission, Transmission::Adhesion("b/fore".into()));
    let key = scene.keyframe("b/wound").unwrap();
    assert_eq!(key.act, [0.0, 0.0, 5.0, 6.0]);
    assert_eq!(key.kinematic_poses, [Pose::IDENTITY, Pose::from_translation([1.0, 0.0, 2.0])]);
    assert!(scene.warnings[0].to_string().contains("`fluid`"));
}

#[test]
fn bad_tendons_actuators_and_fluids_are_refused() {
    let refused = |edit: &dyn Fn(&mut Scene), words: &str| {
        let mut scene = rigged();
        scene.body_mut("base").unwrap().colliders.push(Collider::cuboid([1.0; 3]).unwrap().named("box"));
        edit(&mut scene);
        let message = scene.validate().unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    let (site, round) = (|| Waypoint::site("tip"), Waypoint::around);
    let tendons = [
        (Tendon::spatial([]), "tendon 2: a branch lacks an end"),
        (Tendon::spatial([site(), round("upper")]), "lacks an end"),
        (Tendon::spatial([site(), site(), Waypoint::Pulley(2.0)]), "lacks an end"),
        (Tendon::spatial([Waypoint::Pulley(0.0), site(), site()]), "divisor is 0"),
        (Tendon::spatial([site(), round("upper"), round("fore"), site()]), "two obstacles"),
        (Tendon::spatial([site(), round("box"), site()]), "a sphere or a cylinder"),
        (Tendon::spatial([site(), round("upper"), site()]).with_armature(1.0), "an obstacle and armature"),
        (Tendon::between("tip", "nowhere"), r#"no site named "nowhere""#),
        (Tendon::between("tip", "hook").named("rope"), "more than one tendon"),
        (Tendon::between("tip", "hook").with_spring(-1.0, 0.0), "stiffness is -1"),
        (Tendon::between("tip", "hook").with_actuator_force_range(1.0, 2.0), "leaves out zero"),
        (Tendon::fixed([("elbow", f64::NAN)]), "holds NaN"),
    ];
    tendons.iter().for_each(|(tendon, words)| refused(&|it| it.tendons.push(tendon.clone()), words));
    let actuators = [
        (Actuator::idle().on(Transmission::Tendon("elbow".into())), "no tendon named"),
        (Actuator::idle().with_activation_range(0.0, 1.0), "no activation"),
        (Actuator::idle().with_activation(Activation::Filter(-1.0)), "time constant is -1"),
        (Actuator::position("elbow", -1.0, 0.0).with_damping_ratio(1.0), "negative stiffness"),
    ];
    actuators.iter().for_each(|(actuator, words)| refused(&|it| _ = it.add_actuator(actuator.clone()), words));
    refused(&|it| it.tendon_couplings[0].leader = Some("belt".into()), "a tendon follows itself");
    refused(&|it| it.options.fluid.density = -1.0, "density is -1");
    refused(&|it| it.body_mut("fore").unwrap().fluid_ellipsoids.push(FluidEllipsoid::new([0.0; 3])), "radius is 0");
}
