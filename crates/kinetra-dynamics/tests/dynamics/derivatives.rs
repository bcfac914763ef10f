//! Derivatives and the matrices of the equation of motion, against finite differences and identities.

use kinetra_dynamics::{
    Context, Derivatives, DynamicsError, DynamicsScalar, Frame, JointDescription, JointKind, LinkDescription, Model,
    State,
};
use kinetra_math::{Fixed, InstructionSet, Motion, Vec3, Wrench};

use crate::support::*;

/// The result and its derivatives by position, velocity and input: of forward dynamics, then of inverse dynamics.
fn differentiate<S: DynamicsScalar>(context: &mut Context<S>, state: &State<S>, given: &[S]) -> [[Vec<S>; 4]; 2] {
    [Context::forward_dynamics_derivatives, Context::inverse_dynamics_derivatives].map(|method| {
        let mut all = [1, 2, 2, 2].map(|power| vec![S::MAX; given.len().pow(power)]);
        let [result, by_qpos, by_qvel, by_input] = &mut all;
        method(context, state, given, result, Derivatives { by_qpos, by_qvel, by_input }).unwrap();
        all
    })
}

fn written<S: DynamicsScalar>(length: usize, write: impl FnOnce(&mut [S]) -> Result<(), DynamicsError>) -> Vec<S> {
    let mut matrix = vec![S::MAX; length];
    write(&mut matrix).unwrap();
    matrix
}

/// The derivative at zero, by central differences.
fn slope(mut function: impl FnMut(f64) -> Vec<f64>) -> Vec<f64> {
    minus(&function(1e-6), &function(-1e-6)).iter().map(|change| change / 2e-6).collect()
}

fn moved(model: &Model<f64>, state: &State<f64>, direction: &[f64], distance: f64) -> State<f64> {
    let mut moved = State::new(state.qpos(), direction);
    model.integrate(&mut moved, distance).unwrap();
    State::new(moved.qpos(), state.qvel())
}

fn plus(values: &[f64], direction: &[f64], distance: f64) -> Vec<f64> {
    values.iter().zip(direction).map(|(value, direction)| value + direction * distance).collect()
}

fn transposed(matrix: &[f64], size: usize) -> Vec<f64> {
    (0..size * size).map(|index| matrix[index % size * size + index / size]).collect()
}

#[test]
fn derivatives_match_finite_differences() {
    for Case { mut random, model, mut context, state, dofs, .. } in cases() {
        let given = random.numbers(dofs);
        let found = differentiate(&mut context, &state, &given);
        for ([result, by_qpos, by_qvel, by_input], evaluate) in found.iter().zip([forward, inverse]) {
            assert_eq!(*result, evaluate(&mut context, &state, &given));
            let along = random.numbers(dofs);
            let expected = slope(|h| evaluate(&mut context, &moved(&model, &state, &along, h), &given));
            assert_close(&times(by_qpos, dofs, &along), &expected, 1e-6);
            let faster = |h| State::new(state.qpos(), plus(state.qvel(), &along, h));
            assert_close(&times(by_qvel, dofs, &along), &slope(|h| evaluate(&mut context, &faster(h), &given)), 1e-6);
            let expected = slope(|h| evaluate(&mut context, &state, &plus(&given, &along, h)));
            assert_close(&times(by_input, dofs, &along), &expected, 1e-6);
        }
        assert_close(&found[1][3], &mass_matrix(&mut context, &state), 1e-13);
    }
}

#[test]
fn a_pendulum_has_the_derivatives_of_its_closed_form() {
    let bob = LinkDescription::new("", None).with_mass(point_mass(2.0, Vec3::Z * -0.5));
    let model = Model::new(&described([bob.with_joint(JointDescription::hinge("", Vec3::Y))])).unwrap();
    let sixty_degrees = State::new([std::f64::consts::FRAC_PI_3], [3.0]);
    let [forward, inverse] = differentiate(&mut Context::new(&model), &sixty_degrees, &[0.7]);
    assert_close(&inverse[1..].concat(), &[2.0 * 9.81 * 0.5 * 0.5, 0.0, 0.5], 1e-14);
    assert_close(&forward[1..].concat(), &[-9.81 / 0.5 * 0.5, 0.0, 2.0], 1e-14);
}

#[test]
fn the_inverse_mass_matrix_inverts_the_mass_matrix() {
    for Case { mut context, state, dofs, .. } in cases() {
        let mass = mass_matrix(&mut context, &state);
        let inverse = written(dofs * dofs, |matrix| context.inverse_mass_matrix(&state, matrix));
        assert_eq!(inverse, transposed(&inverse, dofs));
        for dof in 0..dofs {
            let unit: Vec<_> = (0..dofs).map(|other| f64::from(other == dof)).collect();
            assert_close(&times(&mass, dofs, &inverse[dof * dofs..][..dofs]), &unit, 1e-10);
        }
    }
}

#[test]
fn the_coriolis_matrix_gives_the_bias_and_the_rate_of_the_mass_matrix() {
    for Case { model, mut context, state, dofs, .. } in cases() {
        let coriolis = written(dofs * dofs, |matrix| context.coriolis_matrix(&state, matrix));
        let zeros = vec![0.0; dofs];
        let weight = inverse(&mut context, &State::new(state.qpos(), zeros.clone()), &zeros);
        let bias = inverse(&mut context, &state, &zeros);
        assert_close(&times(&coriolis, dofs, state.qvel()), &minus(&bias, &weight), 1e-12);
        // So Ṁ − 2C is skew.
        let rate = slope(|h| mass_matrix(&mut context, &moved(&model, &state, state.qvel(), h)));
        assert_close(&plus(&coriolis, &transposed(&coriolis, dofs), 1.0), &rate, 1e-6);
    }
}

#[test]
fn the_coriolis_matrix_of_hinges_and_slides_has_symmetric_christoffel_symbols() {
    let is_plain = |case: &Case| case.model.joints().iter().all(|joint| joint.kind().dof_count() == 1);
    for Case { mut random, mut context, state, dofs, .. } in cases().filter(is_plain) {
        let mut product = |a: &[f64], b: &[f64]| {
            times(
                &written(dofs * dofs, |matrix| context.coriolis_matrix(&State::new(state.qpos(), a), matrix)),
                dofs,
                b,
            )
        };
        let other = random.numbers(dofs);
        assert_close(&product(state.qvel(), &other), &product(&other, state.qvel()), 1e-12);
    }
}

#[test]
fn the_rate_of_a_jacobian_matches_finite_differences() {
    for Case { mut random, model, mut context, state, dofs, .. } in cases() {
        let frame = Frame::new(Some(random.0.usize(..model.link_count())), random.pose());
        let rate = written(6 * dofs, |matrix| context.kinematics(&state)?.jacobian_rate(frame, matrix));
        let later = |h| moved(&model, &state, state.qvel(), h);
        let expected = slope(|h| written(6 * dofs, |matrix| context.kinematics(&later(h))?.jacobian(frame, matrix)));
        assert_close(&rate, &expected, 1e-7);
    }
}

#[test]
fn centroidal_matrices_give_the_momentum_of_the_links_and_the_velocity_of_their_center() {
    for Case { model, mut context, state, dofs, .. } in cases() {
        let kinematics = context.kinematics(&state).unwrap();
        let Some(center) = kinematics.center_of_mass() else {
            assert_eq!(kinematics.centroidal_momentum(), None);
            assert_eq!(context.center_of_mass_jacobian(&state, &mut vec![0.0; 3 * dofs]), Err(DynamicsError::NoMass));
            continue;
        };
        let mut sum = Wrench::ZERO;
        for (link, mass) in model.link_masses().iter().enumerate() {
            let (pose, velocity) = (kinematics.pose(link).unwrap(), kinematics.velocity(link).unwrap());
            let mass = mass.in_parent(pose);
            let Motion { angular, linear } = velocity.at(mass.center - pose.translation);
            sum += Wrench { torque: mass.inertia * angular, force: linear * mass.mass }.at(center - mass.center);
        }
        let numbers = |Wrench { torque, force }| six(Motion { angular: torque, linear: force });
        assert_close(&numbers(kinematics.centroidal_momentum().unwrap()), &numbers(sum), 1e-12);
        let momenta = written(6 * dofs, |matrix| context.centroidal_momentum_matrix(&state, matrix));
        assert_close(&times(&momenta, 6, state.qvel()), &numbers(sum), 1e-12);

        let jacobian = written(3 * dofs, |matrix| context.center_of_mass_jacobian(&state, matrix));
        let mut center_at = |state| context.kinematics(&state).unwrap().center_of_mass().unwrap().to_array().to_vec();
        let expected = slope(|h| center_at(moved(&model, &state, state.qvel(), h)));
        assert_close(&times(&jacobian, 3, state.qvel()), &expected, 1e-7);
    }
}

#[test]
fn every_number_type_agrees_and_has_the_same_bits_under_every_instruction_set() {
    fn check<S: DynamicsScalar>(tolerance: f64) {
        for Case { mut random, description, mut context, state, dofs, .. } in cases().take(32) {
            let given = random.numbers(dofs);
            let expected = differentiate(&mut context, &state, &given).concat();
            let (model, state) =
                (Model::<S>::new(&description).unwrap(), State::new(cast(state.qpos()), cast(state.qvel())));
            let mut context = Context::new(&model);
            let found = differentiate(&mut context, &state, &cast(&given)).concat();
            found.iter().zip(&expected).for_each(|(found, expected)| assert_close(found, expected, tolerance));
            let bits = |all: &[Vec<S>]| all.concat().into_iter().map(S::bits).collect::<Vec<_>>();
            for &set in InstructionSet::ALL {
                context = context.with_instruction_set(set);
                assert_eq!(bits(&differentiate(&mut context, &state, &cast(&given)).concat()), bits(&found), "{set:?}");
            }
        }
    }
    check::<f64>(0.0);
    check::<f32>(1e-3);
    check::<Fixed>(1e-5);
}

#[test]
fn a_distant_and_fast_base_loses_no_digits() {
    let mut random = Random::new(1);
    let link = |parent, kind, random: &mut Random| {
        let link = LinkDescription::new("", parent).with_pose(random.pose()).with_mass(random.mass());
        link.with_joint(JointDescription::new("", kind))
    };
    let links = [link(None, JointKind::Free, &mut random), link(Some(0), JointKind::Hinge, &mut random)];
    let model = Model::<f32>::new(&described(links)).unwrap();
    let (mut context, mut state) = (Context::new(&model), random.state(&model));
    let near = differentiate(&mut context, &state, &[1.0; 7]);
    (state.qpos_mut()[0], state.qvel_mut()[1]) = (1e6, 1e4);
    assert_eq!(differentiate(&mut context, &state, &[1.0; 7]), near);
}

#[test]
fn bad_input_is_refused() {
    let hinge = LinkDescription::new("", None).with_joint(JointDescription::hinge("", Vec3::Y));
    let massless = Model::<f64>::new(&described([hinge.clone()])).unwrap();
    let bead = hinge.clone().with_joint(JointDescription::slide("", Vec3::X)).with_mass(point_mass(2.0, Vec3::ZERO));
    let mut spinning = described([bead]);
    spinning.links[0].joints[0].armature = 1.0;
    let model = Model::new(&described([hinge.with_mass(point_mass(2.0, Vec3::X))])).unwrap();
    let (mut context, rest, broken) = (Context::new(&model), model.reference_state(), State::new([f64::NAN], [0.0]));
    let says = |result: Result<(), DynamicsError>, text: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(text), "{message}");
    };
    for method in [Context::forward_dynamics_derivatives, Context::inverse_dynamics_derivatives] {
        let mut call = |state: &State<f64>, given: f64, lengths: [usize; 3]| {
            let [by_qpos, by_qvel, by_input] = &mut lengths.map(|length| vec![0.0; length]);
            method(&mut context, state, &[given], &mut [0.0], Derivatives { by_qpos, by_qvel, by_input })
        };
        says(call(&rest, 0.0, [2, 1, 1]), "`by_qpos` has length 2");
        says(call(&rest, 0.0, [1, 0, 1]), "`by_qvel` has length 0");
        says(call(&rest, 0.0, [1, 1, 3]), "`by_input` has length 3");
        says(call(&broken, 0.0, [1; 3]), "`qpos` is not finite");
        says(call(&rest, f64::INFINITY, [1; 3]), "is not finite");

        // The forces and accelerations are within range here, and a derivative by position is not.
        let mut spun = Context::new(&Model::new(&spinning).unwrap());
        let [by_qpos, by_qvel, by_input] = &mut [[0.0; 4]; 3];
        let (state, derivatives) =
            (State::new([0.0, 1e-100], [1e160, 0.0]), Derivatives { by_qpos, by_qvel, by_input });
        says(method(&mut spun, &state, &[0.0; 2], &mut [0.0; 2], derivatives), "too large");
    }
    let methods = [
        Context::inverse_mass_matrix,
        Context::coriolis_matrix,
        Context::centroidal_momentum_matrix,
        Context::center_of_mass_jacobian,
    ];
    for method in methods {
        says(method(&mut context, &rest, &mut [0.0; 2]), "`matrix` has length 2");
        says(method(&mut context, &broken, &mut [0.0]), "`qpos` is not finite");
    }
    says(context.kinematics(&rest).unwrap().jacobian_rate(0, &mut [0.0]), "`matrix` has length 1");
    says(Context::new(&massless).inverse_mass_matrix(&rest, &mut [0.0]), "moves no inertia");
}
