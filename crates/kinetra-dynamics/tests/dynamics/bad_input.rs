//! Bad descriptions and arguments are errors that say what is wrong.

use std::f64::consts::FRAC_PI_2;

use kinetra_dynamics::{
    Context, DynamicsError, DynamicsScalar, Frame, FrameDescription, JointDescription, JointKind, LinkDescription,
    Model, ModelDescription, ModelProblem, State,
};
use kinetra_math::{Fixed, MassProperties, Pose, Quat, Vec3, Wrench};

use crate::support::*;

fn arm() -> ModelDescription {
    let mut random = Random::new(0);
    described([
        LinkDescription::new("upper", None)
            .with_mass(random.mass())
            .with_joint(JointDescription::new("shoulder", JointKind::Ball)),
        LinkDescription::new("lower", Some(0))
            .with_mass(random.mass())
            .with_joint(JointDescription::hinge("elbow", Vec3::Y)),
    ])
}

#[test]
fn a_bad_description_names_the_element_and_the_problem() {
    use ModelProblem::*;
    let refused = |edit: fn(&mut ModelDescription), element: &str, problem| {
        let mut description = arm();
        edit(&mut description);
        let error = Model::<Fixed>::new(&description).unwrap_err();
        assert_eq!((error.element.as_str(), error.problem), (element, problem));
    };
    let (upper, lower, elbow) = (r#"link "upper""#, r#"link "lower""#, r#"joint "elbow""#);
    refused(|arm| arm.links[1].parent = Some(2), lower, UnknownLink(2));
    refused(|arm| arm.links[0].parent = Some(1), upper, Loop);
    refused(|arm| arm.links[1].parent = Some(1), lower, Loop);
    refused(|arm| arm.links[1].name = "upper".into(), upper, DuplicateName);
    refused(|arm| arm.links[0].joints[0].name = "elbow".into(), elbow, DuplicateName);
    refused(|arm| arm.links[1].mass.mass = -0.3, lower, Negative("mass", -0.3));
    refused(|arm| arm.links[1].mass.mass = 1e10, lower, NotFinite("mass"));
    refused(|arm| arm.links[1].mass.center.x = 1e6, lower, NotFinite("inertia about its joint"));
    refused(|arm| arm.links[1].mass.inertia.yy = -1.0, lower, Negative("least moment of inertia", -1.0));
    refused(|arm| arm.links[1].pose.translation.x = f64::NAN, lower, NotFinite("pose"));
    refused(|arm| arm.links[1].pose.rotation.w = 0.0, lower, ZeroLength("quaternion"));
    refused(|arm| arm.links[1].joints[0].axis = Vec3::ZERO, elbow, ZeroLength("axis"));
    refused(|arm| arm.links[1].joints[0].armature = -1.0, elbow, Negative("armature", -1.0));
    refused(|arm| arm.links[1].joints.push(JointDescription::new("", JointKind::Free)), lower, FreeJointNotAlone);
    refused(|arm| arm.frames.push(FrameDescription::new("", Some(5), Pose::IDENTITY)), "frame 0", UnknownLink(5));
    refused(|arm| arm.gravity.z = f64::INFINITY, "the model", NotFinite("gravity"));
}

#[test]
fn a_bad_argument_is_named() {
    let model = Model::<f64>::new(&arm()).unwrap();
    let (mut context, state) = (Context::new(&model), model.reference_state());
    let says = |result: Result<(), DynamicsError>, text: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(text), "{message}");
    };
    let (zeros, out) = ([0.0; 4], &mut [0.0; 4]);
    says(context.forward_dynamics(&state, &[0.0; 3], out), "`forces` has length 3, but this model needs 4");
    says(context.forward_dynamics(&state, &zeros, &mut []), "`qacc` has length 0");
    says(context.inverse_dynamics(&State::new(zeros, zeros), &zeros, out), "`qpos` has length 4");
    says(context.inverse_dynamics(&State::new(state.qpos(), [0.0]), &zeros, out), "`qvel` has length 1");
    says(context.inverse_dynamics(&state, &[0.0, f64::NAN, 0.0, 0.0], out), "element 1 of `qacc` is not finite");
    says(context.inverse_dynamics(&State::new(state.qpos(), [1e200; 4]), &zeros, out), "too large");
    says(context.inverse_dynamics_with_wrenches(&state, &zeros, &[Wrench::ZERO], out), "`wrenches` has length 1");
    let wrenches = [Wrench::ZERO, Wrench::ZERO * f64::NAN];
    says(context.forward_dynamics_with_wrenches(&state, &zeros, &wrenches, out), "element 1 of `wrenches`");
    says(context.mass_matrix(&state, out), "`matrix` has length 4, but this model needs 16");
    says(context.mass_matrix(&State::new([0.0; 5], zeros), &mut [0.0; 16]), r#"quaternion of joint "shoulder""#);
    says(
        context.forward_dynamics_batch(&[1.0; 10], &zeros, &zeros, out),
        "`qvel` has length 4, but this model needs 8",
    );
    says(context.inverse_dynamics_batch(&[0.0; 5], &zeros, &zeros, out), "state 0 of the batch: the quaternion");
    says(model.integrate(&mut state.clone(), f64::NAN), "`duration` is not finite");
    says(model.difference(state.qpos(), &zeros, out), "`to` has length 4");

    let kinematics = context.kinematics(&state).unwrap();
    says(kinematics.pose(2).map(drop), "there is no link 2; this model has 2");
    says(kinematics.jacobian(1, out), "needs 24");
    let no_rotation = Pose::from_rotation(Quat::from(zeros));
    says(kinematics.velocity(Frame::new(None, no_rotation)).map(drop), "quaternion is zero");
}

fn singular_joints_are_named<S: DynamicsScalar>() {
    let skew = Vec3::new(1.0, 2.0, 3.0);
    let (hinge, solid) = (JointDescription::hinge, Random::new(1).mass());
    let gimbal = vec![hinge("it", Vec3::Z), hinge("", Vec3::Y).with_reference(-FRAC_PI_2), hinge("", Vec3::X)];
    for (mass, joints) in [
        (MassProperties::ZERO, vec![hinge("it", skew)]),
        (MassProperties::ZERO, vec![JointDescription::slide("it", skew)]),
        (point_mass(1.0, skew * 0.1), vec![hinge("it", skew)]),
        (point_mass(1.0, skew * 0.1), vec![JointDescription::new("it", JointKind::Ball)]),
        (point_mass(1.0, skew * 0.1), vec![JointDescription::new("it", JointKind::Free)]),
        (solid, vec![hinge("it", skew), hinge("", skew)]),
        (solid, vec![JointDescription::slide("it", skew), JointDescription::slide("", skew)]),
        (solid, gimbal),
    ] {
        println!("{}: {joints:?}", S::NAME);
        let mut description = arm();
        (description.links[1].mass, description.links[1].joints) = (mass, joints);
        let model = Model::<S>::new(&description).unwrap();
        let (mut context, mut state) = (Context::new(&model), model.reference_state());
        if model.joints().len() == 4 {
            state.qpos_mut()[5] = S::ZERO;
        }
        let (forces, mut qacc) = (vec![S::ZERO; model.dof_count()], vec![S::ZERO; model.dof_count()]);
        let error = context.forward_dynamics(&state, &forces, &mut qacc).unwrap_err();
        assert!(matches!(error, DynamicsError::SingularJoint { joint: 1, .. }), "{error}");
        assert!(error.to_string().starts_with(r#"joint "it" of link "lower" moves no inertia"#));
        let in_batch = context.forward_dynamics_batch(state.qpos(), state.qvel(), &forces, &mut qacc).unwrap_err();
        assert_eq!(in_batch.to_string(), format!("state 0 of the batch: {error}"));
    }
}

#[test]
fn a_joint_that_moves_no_inertia_is_named() {
    singular_joints_are_named::<f64>();
    singular_joints_are_named::<f32>();
    singular_joints_are_named::<Fixed>();
}

#[test]
fn a_saturated_fixed_point_input_is_not_finite() {
    let model = Model::<Fixed>::new(&arm()).unwrap();
    let forces = [Fixed::from_f64(1e12); 4];
    let result = Context::new(&model).forward_dynamics(&model.reference_state(), &forces, &mut [Fixed::ZERO; 4]);
    assert!(matches!(result, Err(DynamicsError::NotFinite { array: "forces", index: 0, .. })));
}
