//! Inverse kinematics, against closed forms and poses that are known to be within reach.

use std::f64::consts::FRAC_PI_2;

use kinetra_dynamics::{
    Context, DynamicsScalar, Frame, IkOptions, IkOutcome, IkReport, IkTarget, JointDescription, JointKind,
    LinkDescription, Model, State,
};
use kinetra_math::{Fixed, Pose, Quat, Vec3};

use crate::support::*;

/// Two links of 1 m along x, which turn about z.
fn planar_arm<S: DynamicsScalar>(elbow: [f64; 2]) -> (Model<S>, Frame<S>) {
    let (hinge, along) = (JointDescription::hinge("", Vec3::Z), Pose::from_translation(Vec3::X));
    let upper = LinkDescription::new("", None).with_joint(hinge.clone());
    let fore = LinkDescription::new("", Some(0)).with_pose(along).with_joint(hinge.with_range(elbow[0], elbow[1]));
    (Model::new(&described([upper, fore])).unwrap(), Frame::new(Some(1), along.cast()))
}

fn one_joint(joint: JointDescription) -> Model<f64> {
    Model::new(&described([LinkDescription::new("", None).with_joint(joint)])).unwrap()
}

fn solve<S: DynamicsScalar>(model: &Model<S>, targets: &[IkTarget<S>], options: IkOptions) -> (Vec<S>, IkReport) {
    let mut state = model.reference_state();
    let report = Context::new(model).inverse_kinematics(&mut state, targets, &options).unwrap();
    (state.qpos().to_vec(), report)
}

#[test]
fn a_planar_arm_takes_the_solution_that_its_limits_allow() {
    fn check<S: DynamicsScalar>() {
        for (elbow, expected) in [([0.1, 3.0], [0.0, FRAC_PI_2]), ([-3.0, -0.1], [FRAC_PI_2, -FRAC_PI_2])] {
            let (model, tip) = planar_arm::<S>(elbow);
            let (qpos, report) =
                solve(&model, &[IkTarget::position(tip, [S::ONE, S::ONE, S::ZERO])], IkOptions::default());
            assert!(report.converged() && report.iterations < 20 && report.position_error <= 1e-5, "{report:?}");
            assert_close(&qpos, &expected, 2e-5);
        }
    }
    check::<f64>();
    check::<f32>();
    check::<Fixed>();
}

#[test]
fn several_targets_within_reach_are_met_on_every_forest() {
    for Case { mut random, model, mut context, mut state, .. } in cases() {
        let kinematics = context.kinematics(&state).unwrap();
        let frames = [0; 3].map(|_| Frame::new(Some(random.0.usize(..model.link_count())), random.pose()));
        let poses = frames.map(|frame| kinematics.pose(frame).unwrap());
        let targets = [
            IkTarget::pose(frames[0], poses[0]).with_weights(3.0, 0.5),
            IkTarget::position(frames[1], poses[1].translation),
            IkTarget::orientation(frames[2], poses[2].rotation),
        ];
        model.integrate(&mut state, 0.1).unwrap();
        let options = IkOptions::default().with_tolerances(1e-8, 1e-8);
        let report = context.inverse_kinematics(&mut state, &targets, &options).unwrap();
        assert!(report.converged(), "{report:?}");
        let kinematics = context.kinematics(&state).unwrap();
        let found = frames.map(|frame| kinematics.pose(frame).unwrap());
        assert_same_pose(found[0], poses[0], 1e-8);
        assert_same_pose(Pose { rotation: poses[1].rotation, ..found[1] }, poses[1], 1e-8);
        assert_same_pose(Pose { translation: poses[2].translation, ..found[2] }, poses[2], 1e-8);
    }
}

#[test]
fn a_target_out_of_reach_is_approached_and_reported() {
    let (model, tip) = planar_arm([-3.0, 3.0]);
    let targets = [IkTarget::position(tip, [0.0, 5.0, 0.0])];
    let (qpos, report) = solve(&model, &targets, IkOptions::default());
    assert_eq!(report.outcome, IkOutcome::Stalled);
    assert_close(&[qpos[0], qpos[1], report.position_error], &[FRAC_PI_2, 0.0, 3.0], 1e-4);
    let (_, hurried) = solve(&model, &targets, IkOptions::default().with_iterations(2));
    assert_eq!((hurried.outcome, hurried.iterations), (IkOutcome::OutOfIterations, 2));
}

#[test]
fn a_joint_stops_at_its_limit_and_the_others_do_their_best() {
    let (model, tip) = planar_arm([0.1, 1.0]);
    let targets = [IkTarget::position(tip, [1.0, 1.0, 0.0])];
    let (qpos, report) = solve(&model, &targets, IkOptions::default());
    assert_eq!((report.outcome, qpos[1]), (IkOutcome::Stalled, 1.0));
    // The tip lies half the elbow's angle beyond the shoulder's, and should point at the target.
    assert_close(&qpos[..1], &[FRAC_PI_2 / 2.0 - 0.5], 1e-5);
    assert!(solve(&model, &targets, IkOptions::default().with_limits(false)).1.converged());
}

#[test]
fn a_ball_slides_along_its_cone() {
    let model = one_joint(JointDescription::new("", JointKind::Ball).with_range(0.0, 0.5));
    let mut state = State::new(Quat::from_axis_angle(Vec3::X, 0.9).to_array(), [0.0; 3]);
    let targets = [IkTarget::orientation(0, Quat::from_axis_angle(Vec3::Y, 1.2))];
    let report = Context::new(&model).inverse_kinematics(&mut state, &targets, &IkOptions::default()).unwrap();
    assert_eq!(report.outcome, IkOutcome::Stalled);
    assert_close(state.qpos(), &Quat::from_axis_angle(Vec3::Y, 0.5).to_array(), 1e-5);
    assert_close(&[report.orientation_error], &[0.7], 1e-9);
}

#[test]
fn conflicting_targets_give_their_weighted_mean() {
    let model = one_joint(JointDescription::slide("", Vec3::X));
    let at = |x: f64, weight| IkTarget::position(0, [x, 0.0, 0.0]).with_weights(weight, 0.0);
    let (qpos, report) = solve(&model, &[at(100.0, 3.0), at(200.0, 1.0)], IkOptions::default());
    assert_eq!(report.outcome, IkOutcome::Stalled);
    assert_close(&[qpos[0], report.position_error], &[125.0, 75.0], 1e-6);
    assert!(solve(&model, &[at(100.0, 3.0), at(200.0, 0.0)], IkOptions::default()).1.converged());
}

#[test]
fn bad_input_is_refused_and_moves_nothing() {
    let (model, tip) = planar_arm([0.1, 3.0]);
    let (good, usual) = (IkTarget::position(tip, Vec3::Y), IkOptions::default());
    let refusals = [
        (IkTarget::position(tip, [f64::NAN; 3]), usual, "target 1: its position is not finite"),
        (IkTarget::orientation(tip, Quat::new(0.0, 0.0, 0.0, 0.0)), usual, "target 1: its quaternion is zero"),
        (good.with_weights(-1.0, 1.0), usual, "target 1: a weight is negative"),
        (IkTarget::position(7, Vec3::Y), usual, "there is no link 7"),
        (IkTarget::position(tip, [1e200; 3]), usual, "the result is too large"),
        (good, usual.with_tolerances(f64::NAN, 1.0), "a tolerance is negative or not finite"),
    ];
    for (target, options, message) in refusals {
        let mut state = model.reference_state();
        let error = Context::new(&model).inverse_kinematics(&mut state, &[good, target], &options).unwrap_err();
        assert!(error.to_string().starts_with(message), "{error}");
        assert_eq!(state, model.reference_state());
    }
    let backwards =
        LinkDescription::new("", None).with_joint(JointDescription::hinge("", Vec3::Z).with_range(1.0, 0.0));
    assert!(Model::<f64>::new(&described([backwards])).unwrap_err().to_string().contains("its range is 1 to 0"));
}
