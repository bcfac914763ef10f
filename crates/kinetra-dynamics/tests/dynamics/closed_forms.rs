//! Small models whose answers are known.

use std::f64::consts::FRAC_PI_2;

use kinetra_dynamics::{
    Context, FrameDescription, JointDescription, JointKind, LinkDescription, Model, ModelDescription, State,
};
use kinetra_math::{MassProperties, Pose, Quat, Sym3, Vec3};

use crate::support::*;

const G: f64 = 9.81;

/// Two 1 m links in the xz plane, with 1 kg at each tip.
fn planar_arm() -> ModelDescription {
    let hinge = |name| JointDescription::hinge(name, -Vec3::Y).with_armature(0.1);
    let (mass, along) = (point_mass(1.0, Vec3::X), Pose::from_translation(Vec3::X));
    let mut description = described([
        LinkDescription::new("upper", None).with_mass(mass).with_joint(hinge("shoulder")),
        LinkDescription::new("lower", Some(0)).with_pose(along).with_mass(mass).with_joint(hinge("elbow")),
    ]);
    description.frames.push(FrameDescription::new("tip", Some(1), along));
    description
}

#[test]
fn a_planar_arm_with_a_square_elbow_has_the_textbook_dynamics() {
    let mut context = Context::new(&Model::new(&planar_arm()).unwrap());
    let (state, qacc) = (State::new([0.0, FRAC_PI_2], [0.5, -2.0]), [0.7, -1.3]);
    let matrix = mass_matrix(&mut context, &state);
    assert_close(&matrix, &[3.1, 1.0, 1.0, 1.1], 1e-14);

    let bias = inverse(&mut context, &state, &[0.0; 2]);
    assert_close(&bias, &[2.0 * G - (2.0 * 0.5 * -2.0 + 2.0 * 2.0), 0.5 * 0.5], 1e-14);
    let forces = inverse(&mut context, &state, &qacc);
    assert_close(&minus(&forces, &bias), &times(&matrix, 2, &qacc), 1e-13);
    assert_close(&forward(&mut context, &state, &forces), &qacc, 1e-13);
}

#[test]
fn links_joints_and_frames_are_found_by_name() {
    let model = Model::<f64>::new(&planar_arm()).unwrap();
    let elbow = model.find_joint("elbow").unwrap();
    assert_eq!((elbow.kind(), elbow.qpos_range(), elbow.dof_range()), (JointKind::Hinge, 1..2, 1..2));
    assert_eq!(model.find_link("lower"), Some(elbow.link()));
    assert_eq!(model.link_parents().collect::<Vec<_>>(), [None, Some(0)]);
    assert_eq!((model.find_link("elbow"), model.find_joint(""), model.find_frame("lower")), (None, None, None));

    let (mut context, state) = (Context::new(&model), State::new([0.0, FRAC_PI_2], [0.0; 2]));
    let tip = context.kinematics(&state).unwrap().pose(model.find_frame("tip").unwrap()).unwrap();
    assert_same_pose(tip, Pose::new(Vec3::new(1.0, 0.0, 1.0), Quat::from_axis_angle(-Vec3::Y, FRAC_PI_2)), 1e-15);
}

#[test]
fn a_free_body_obeys_newton_in_the_worlds_axes_and_euler_in_its_own() {
    let mass = MassProperties { mass: 2.0, center: Vec3::ZERO, inertia: Sym3::from_diagonal(Vec3::new(2.0, 3.0, 4.0)) };
    let link = LinkDescription::new("", None).with_mass(mass).with_joint(JointDescription::new("", JointKind::Free));
    let model = Model::new(&described([link])).unwrap();
    // The quaternion is normalised from any scale.
    for scale in [1.0, 1e-170, -1e170] {
        let qpos = [5.0, 6.0, 7.0, 0.1 * scale, 0.7 * scale, -0.3 * scale, 0.5 * scale];
        let state = State::new(qpos, [9.0, 8.0, 7.0, 1.0, 2.0, 3.0]);
        let qacc = forward(&mut Context::new(&model), &state, &[1.0, 0.0, 0.0, 0.0, 0.0, 6.0]);
        assert_close(&qacc, &[0.5, 0.0, -G, -6.0 / 2.0, 6.0 / 3.0, (6.0 - 2.0) / 4.0], 1e-15);
    }
}

#[test]
fn a_universal_joint_may_have_a_massless_link_between_its_hinges() {
    let model = Model::new(&described([
        LinkDescription::new("cross", None).with_joint(JointDescription::hinge("", Vec3::Y)),
        LinkDescription::new("", Some(0))
            .with_mass(point_mass(3.0, Vec3::X * 2.0))
            .with_joint(JointDescription::hinge("", Vec3::Z)),
    ]))
    .unwrap();
    assert_close(&forward(&mut Context::new(&model), &model.reference_state(), &[0.0, 6.0]), &[G / 2.0, 0.5], 1e-15);
}

#[test]
fn a_model_without_joints_answers_every_call() {
    let fixed = LinkDescription::new("", None).with_mass(point_mass(2.0, Vec3::Z));
    for (description, center) in [(described([]), None), (described([fixed]), Some(Vec3::Z))] {
        let model = Model::<f64>::new(&description).unwrap();
        let (mut context, mut state) = (Context::new(&model), model.reference_state());
        assert_eq!(context.forward_dynamics(&state, &[], &mut []), Ok(()));
        assert_eq!(context.inverse_dynamics(&state, &[], &mut []), Ok(()));
        assert_eq!(context.mass_matrix(&state, &mut []), Ok(()));
        assert_eq!(context.forward_dynamics_batch(&[], &[], &[], &mut []), Ok(()));
        assert_eq!(model.integrate(&mut state, 1.0), Ok(()));
        assert_eq!(context.kinematics(&state).unwrap().center_of_mass(), center);
    }
}
