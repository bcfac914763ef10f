//! Models with locked joints, against the whole model with those joints at rest.

use kinetra_dynamics::{
    Context, DynamicsError, FrameDescription, JointDescription, JointKind, LinkDescription, Model, State,
};
use kinetra_math::{Quat, Vec3};

use crate::support::*;

#[test]
fn a_locked_model_moves_as_the_whole_does_with_those_joints_at_rest() {
    for Case { mut random, mut description, mut state, dofs, .. } in cases() {
        description.frames.push(FrameDescription::new("tool", Some(0), random.pose()));
        let model = Model::new(&description).unwrap();
        let locked: Vec<_> = (0..model.joints().len()).filter(|_| random.0.bool()).collect();
        let smaller = model.with_locked_joints(&locked, state.qpos()).unwrap();

        let (mut qacc, mut qpos, mut kept_dofs) = (random.numbers(dofs), Vec::new(), Vec::new());
        for (index, joint) in model.joints().iter().enumerate() {
            if locked.contains(&index) {
                state.qvel_mut()[joint.dof_range()].fill(0.0);
                qacc[joint.dof_range()].fill(0.0);
            } else {
                qpos.extend(&state.qpos()[joint.qpos_range()]);
                kept_dofs.extend(joint.dof_range());
            }
        }
        let kept = |values: &[f64]| kept_dofs.iter().map(|&dof| values[dof]).collect::<Vec<_>>();
        let part = State::new(qpos, kept(state.qvel()));
        let (mut whole, mut reduced) = (Context::new(&model), Context::new(&smaller));
        assert_close(&inverse(&mut reduced, &part, &kept(&qacc)), &kept(&inverse(&mut whole, &state, &qacc)), 1e-12);

        let (found, expected) = (reduced.kinematics(&part).unwrap(), whole.kinematics(&state).unwrap());
        for frame in (0..model.link_count()).map(Into::into).chain([smaller.find_frame("tool").unwrap()]) {
            assert_same_pose(found.pose(frame).unwrap(), expected.pose(frame).unwrap(), 1e-13);
        }
    }
}

#[test]
fn a_ball_before_a_locked_hinge_is_measured_in_the_turned_axes() {
    let ball = JointDescription::new("ball", JointKind::Ball).with_anchor([0.1, 0.2, 0.3]).with_range(0.0, 1.0);
    let link = LinkDescription::new("", None).with_joint(ball).with_joint(JointDescription::hinge("", Vec3::Z));
    let model = Model::new(&described([link])).unwrap();
    let (swing, turn) = (Quat::from_axis_angle(Vec3::X, 0.4), Quat::from_axis_angle(Vec3::Z, 0.9));
    let state = State::new([&swing.to_array()[..], &[0.9]].concat(), [0.0; 4]);
    let smaller = model.with_locked_joints(&[1], state.qpos()).unwrap();
    assert_eq!(smaller.find_joint("ball").unwrap().range(), Some([0.0, 1.0]));
    let pose = |model, state| Context::new(model).kinematics(&state).unwrap().pose(0).unwrap();
    let part = State::new((turn.inverse() * swing * turn).to_array(), [0.0; 3]);
    assert_same_pose(pose(&smaller, part), pose(&model, state), 1e-14);
}

#[test]
fn bad_input_is_refused() {
    let link = LinkDescription::new("", None).with_joint(JointDescription::hinge("", Vec3::Z));
    let model = Model::new(&described([link])).unwrap();
    assert!(matches!(model.with_locked_joints(&[1], &[0.0]), Err(DynamicsError::UnknownJoint { joint: 1, .. })));
    assert!(matches!(model.with_locked_joints(&[0], &[]), Err(DynamicsError::WrongLength { .. })));
    assert!(matches!(model.with_locked_joints(&[0], &[f64::NAN]), Err(DynamicsError::NotFinite { .. })));
}
