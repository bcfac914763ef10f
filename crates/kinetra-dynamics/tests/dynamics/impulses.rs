//! Whitened rows against the dense mass matrix.

use kinetra_dynamics::internal::{self, Forcing, Workspace};
use kinetra_dynamics::{DynamicsScalar, Model};
use kinetra_math::{Fixed, Scalar, Vec3};

use crate::support::*;

fn dense<S: Scalar>(support: &[u32], values: &[S], dofs: usize) -> Vec<f64> {
    let mut dense = vec![0.0; dofs];
    support.iter().zip(values).for_each(|(&dof, value)| dense[dof as usize] = value.to_f64());
    dense
}

fn rows_agree_with_the_mass_matrix<S: DynamicsScalar>(tolerance: f64) {
    for Case { mut random, description, mut context, state, dofs, .. } in cases().filter(|case| case.dofs > 0) {
        // The armature differs between a joint's degrees of freedom, as implicit damping may make it.
        let model = Model::<S>::new(&description).unwrap();
        let added: Vec<_> = (0..dofs).map(|_| 0.1 * random.number().abs()).collect();
        let armature: Vec<_> = model.armature().iter().zip(&added).map(|(&own, more)| own + more.cast()).collect();
        let mut matrix = mass_matrix(&mut context, &state);
        (0..dofs).for_each(|dof| matrix[dof * dofs + dof] += added[dof]);

        let (qvel, mut qacc, mut workspace) = (cast(state.qvel()), vec![S::ZERO; dofs], Workspace::new(&model));
        let forcing = Forcing { armature: &armature, ..Forcing::of(&model) };
        workspace.update_positions(&cast(state.qpos()));
        workspace.forward_dynamics(&forcing, &qvel, &vec![S::ZERO; dofs], &mut qacc).unwrap();
        let bias = inverse(&mut context, &state, &vec![0.0; dofs]);
        assert_close(&qacc, &solve(&matrix, &minus(&vec![0.0; dofs], &bias)), tolerance);

        // Pairs of a row and its whitened form.
        let (mut rows, mut values) = (Vec::new(), vec![S::MAX; dofs]);
        for dof in 0..dofs {
            workspace.dof_row(dof, &mut values);
            rows.push((dense(&[dof as u32], &[1.0], dofs), dense(internal::dof_support(&model, dof), &values, dofs)));
        }
        let (kinematics, mut jacobian) = (context.kinematics(&state).unwrap(), vec![0.0; 6 * dofs]);
        for link in 0..model.link_count() {
            let (wrenches, mut triples) = ([(); 3].map(|()| random.wrench()), vec![[S::MAX; 3]; dofs]);
            let support = internal::link_support(&model, link);
            kinematics.jacobian(link, &mut jacobian).unwrap();
            workspace.link_rows(link, wrenches.map(|wrench| wrench.cast()), &mut triples);
            let (mut components, mut eights) = ([[S::ZERO; 8]; 6], vec![[S::MAX; 8]; dofs]);
            for (k, wrench) in wrenches.into_iter().enumerate() {
                let values = wrench.torque.to_array().into_iter().chain(wrench.force.to_array());
                components.iter_mut().zip(values).for_each(|(component, value)| component[k] = S::from_f64(value));
            }
            workspace.link_rows_in_lanes((link, Vec3::ZERO), (&components, 3), &mut eights, Default::default());
            assert!((0..support.len()).all(|entry| eights[entry][..3] == triples[entry]));
            for (k, wrench) in wrenches.into_iter().enumerate() {
                workspace.link_row(link, wrench.cast(), &mut values);
                assert!((0..support.len()).all(|entry| values[entry] == triples[entry][k]));
                let wrench = [wrench.torque.to_array(), wrench.force.to_array()].concat();
                let row = (0..dofs).map(|dof| (0..6).map(|axis| jacobian[axis * dofs + dof] * wrench[axis]).sum());
                rows.push((row.collect(), dense(support, &values, dofs)));
            }
        }

        let products = |plain: &[f64], whitened: &[f64]| -> (Vec<f64>, Vec<f64>) {
            rows.iter().map(|row| (dot(&row.1, whitened), dot(&row.0, plain))).unzip()
        };
        workspace.whiten(&qvel, &mut values);
        let (found, expected) = products(state.qvel(), &cast(&values));
        assert_close(&found, &expected, tolerance);

        for _ in 0..4 {
            let (row, whitened) = &rows[random.0.usize(..rows.len())];
            let response = solve(&matrix, row);
            let (found, expected) = products(&response, whitened);
            assert_close(&found, &expected, tolerance);
            let mut after = qvel.clone();
            workspace.add_unwhitened(&cast(whitened), &mut after);
            assert_close(&minus(&cast(&after), &cast(&qvel)), &response, tolerance);
        }
    }
}

#[test]
fn rows_agree_with_the_mass_matrix_in_f64() {
    rows_agree_with_the_mass_matrix::<f64>(1e-11);
}

#[test]
fn rows_agree_with_the_mass_matrix_in_f32() {
    rows_agree_with_the_mass_matrix::<f32>(1e-4);
}

#[test]
fn rows_agree_with_the_mass_matrix_in_fixed_point() {
    rows_agree_with_the_mass_matrix::<Fixed>(1e-6);
}
