//! Properties that hold on every forest.

use kinetra_dynamics::internal::{self, Forcing, Workspace};
use kinetra_dynamics::{Context, Frame, Model, State};
use kinetra_math::{MassProperties, Motion, Pose, Wrench};

use crate::reference;
use crate::support::*;

#[test]
fn poses_and_velocities_match_the_reference() {
    for Case { description, model, mut context, state, dofs, .. } in cases() {
        let kinematics = context.kinematics(&state).unwrap();
        let mut workspace = Workspace::new(&model);
        workspace.update_positions(state.qpos());
        workspace.update_velocities(state.qvel());
        for link in 0..model.link_count() {
            let expected = reference::link_motion(&description, link, &state, &vec![0.0; dofs]);
            let velocity = six(expected.velocity.at(expected.pose.translation));
            assert_same_pose(kinematics.pose(link).unwrap(), expected.pose, 1e-13);
            assert_same_pose(workspace.link_state(link, Default::default()).0, expected.pose, 1e-13);
            assert_close(&six(kinematics.velocity(link).unwrap()), &velocity, 1e-13);
            assert_close(&six(workspace.link_velocity(link)), &velocity, 1e-13);
        }
    }
}

#[test]
fn the_reference_state_puts_each_link_at_its_described_pose() {
    for Case { description, model, mut context, .. } in cases() {
        let state = model.reference_state();
        let kinematics = context.kinematics(&state).unwrap();
        for (index, link) in description.links.iter().enumerate() {
            let parent = kinematics.pose(Frame::new(link.parent, Pose::IDENTITY)).unwrap();
            assert_same_pose(kinematics.pose(index).unwrap(), parent * link.pose, 1e-13);
        }
    }
}

#[test]
fn rnea_matches_the_reference_and_aba_inverts_it() {
    for Case { mut random, description, model, mut context, state, dofs } in cases() {
        let qacc = random.numbers(dofs);
        let wrenches: Vec<_> = (0..model.link_count()).map(|_| random.wrench()).collect();
        let (mut forces, mut recovered) = (vec![0.0; dofs], vec![0.0; dofs]);
        context.inverse_dynamics_with_wrenches(&state, &qacc, &wrenches, &mut forces).unwrap();
        assert_close(&forces, &reference::inverse_dynamics(&description, &state, &qacc, &wrenches), 1e-12);
        context.forward_dynamics_with_wrenches(&state, &forces, &wrenches, &mut recovered).unwrap();
        assert_close(&recovered, &qacc, 1e-10);

        let (forces, none) = (inverse(&mut context, &state, &qacc), vec![Wrench::ZERO; wrenches.len()]);
        assert_close(&forces, &reference::inverse_dynamics(&description, &state, &qacc, &none), 1e-12);
        assert_close(&forward(&mut context, &state, &forces), &qacc, 1e-10);
    }
}

#[test]
fn crba_agrees_with_rnea_and_is_exactly_symmetric() {
    for Case { mut context, state, dofs, .. } in cases() {
        let matrix = mass_matrix(&mut context, &state);
        let bias = inverse(&mut context, &state, &vec![0.0; dofs]);
        for dof in 0..dofs {
            let mut unit = vec![0.0; dofs];
            unit[dof] = 1.0;
            let row = &matrix[dof * dofs..][..dofs];
            assert_close(row, &minus(&inverse(&mut context, &state, &unit), &bias), 1e-11);
            assert_eq!(row, times(&matrix, dofs, &unit));
        }
    }
}

#[test]
fn jacobians_agree_with_finite_differences_and_with_velocities() {
    const STEP: f64 = 1e-5;
    for Case { mut random, model, mut context, state, dofs, .. } in cases() {
        let link = random.0.usize(..model.link_count());
        let frame = Frame::new(Some(link), random.pose());
        let (mut jacobian, mut internal) = (vec![f64::NAN; 6 * dofs], vec![f64::NAN; 6 * dofs]);
        let kinematics = context.kinematics(&state).unwrap();
        kinematics.jacobian(frame, &mut jacobian).unwrap();
        assert_close(&times(&jacobian, 6, state.qvel()), &six(kinematics.velocity(frame).unwrap()), 1e-12);
        let mut workspace = Workspace::new(&model);
        workspace.update_positions(state.qpos());
        workspace.jacobian(link, frame.pose.translation, &mut internal);
        assert_eq!(internal, jacobian);

        for dof in 0..dofs {
            let mut unit = vec![0.0; dofs];
            unit[dof] = 1.0;
            let [before, after] = [-STEP, STEP].map(|duration| {
                let mut moved = State::new(state.qpos(), unit.clone());
                model.integrate(&mut moved, duration).unwrap();
                context.kinematics(&moved).unwrap().pose(frame).unwrap()
            });
            let angular = (after.rotation * before.rotation.inverse()).to_rotation_vector();
            let change = Motion { angular, linear: after.translation - before.translation };
            assert_close(&times(&jacobian, 6, &unit), &six(change * (0.5 / STEP)), 1e-9);
        }
    }
}

#[test]
fn difference_inverts_integrate() {
    for Case { model, state, dofs, .. } in cases() {
        // Half a second keeps every turn under half a revolution.
        let (mut moved, mut qvel) = (state.clone(), vec![f64::NAN; dofs]);
        model.integrate(&mut moved, 0.5).unwrap();
        model.difference(state.qpos(), moved.qpos(), &mut qvel).unwrap();
        assert_close(&qvel, &state.qvel().iter().map(|rate| 0.5 * rate).collect::<Vec<_>>(), 1e-14);
    }
}

#[test]
fn energy_and_centre_of_mass_are_sums_over_the_links() {
    for Case { description, mut context, state, dofs, .. } in cases() {
        let momentum = times(&mass_matrix(&mut context, &state), dofs, state.qvel());
        let kinematics = context.kinematics(&state).unwrap();
        let whole = description.links.iter().enumerate().fold(MassProperties::ZERO, |sum, (index, link)| {
            sum.combined(link.mass.in_parent(kinematics.pose(index).unwrap()))
        });
        assert_close(&[kinematics.kinetic_energy()], &[0.5 * dot(&momentum, state.qvel())], 1e-12);
        assert_close(&[kinematics.potential_energy()], &[-whole.mass * description.gravity.dot(whole.center)], 1e-12);
        match kinematics.center_of_mass() {
            Some(center) => assert_close(&center.to_array(), &whole.center.to_array(), 1e-13),
            None => assert_eq!(whole.mass, 0.0),
        }
    }
}

#[test]
fn replaced_masses_give_the_bits_of_a_model_built_with_them() {
    for Case { mut random, mut description, model, state, dofs, .. } in cases() {
        let masses: Vec<_> = (0..model.link_count()).map(|_| random.mass()).collect();
        let mut inertias = internal::body_inertias(&model).to_vec();
        internal::fold_masses(&model, &masses, &mut inertias);
        let forcing = Forcing { inertias: &inertias, ..Forcing::of(&model) };
        let (forces, mut qacc, mut workspace) = (random.numbers(dofs), vec![0.0; dofs], Workspace::new(&model));
        workspace.update_positions(state.qpos());
        workspace.forward_dynamics(&forcing, state.qvel(), &forces, &mut qacc).unwrap();

        description.links.iter_mut().zip(masses).for_each(|(link, mass)| link.mass = mass);
        assert_eq!(qacc, forward(&mut Context::new(&Model::new(&description).unwrap()), &state, &forces));
    }
}
