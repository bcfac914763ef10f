//! `f32` and fixed point against `f64`.

use kinetra_dynamics::internal::{self, Forcing, Workspace};
use kinetra_dynamics::{Context, DynamicsScalar, JointDescription, JointKind, LinkDescription, Model, State};
use kinetra_math::{Fixed, MassProperties, Pose, Sym3, Vec3, Wrench};

use crate::support::*;

fn agrees_on_forests<S: DynamicsScalar>(tolerance: f64) {
    for Case { mut random, description, model, mut context, state, dofs } in cases() {
        let other_model = Model::<S>::new(&description).unwrap();
        let (mut other, mut other_state) =
            (Context::new(&other_model), State::new(cast(state.qpos()), cast(state.qvel())));
        let given = random.numbers(dofs);
        assert_close(
            &forward(&mut other, &other_state, &cast(&given)),
            &forward(&mut context, &state, &given),
            tolerance,
        );
        assert_close(
            &inverse(&mut other, &other_state, &cast(&given)),
            &inverse(&mut context, &state, &given),
            tolerance,
        );
        assert_close(&mass_matrix(&mut other, &other_state), &mass_matrix(&mut context, &state), tolerance);

        let mut state = state;
        model.integrate(&mut state, 0.01).unwrap();
        other_model.integrate(&mut other_state, S::from_f64(0.01)).unwrap();
        assert_close(other_state.qpos(), state.qpos(), tolerance);
    }
}

#[test]
fn f32_agrees_with_f64() {
    agrees_on_forests::<f32>(1e-4);
}

#[test]
fn fixed_point_agrees_with_f64() {
    agrees_on_forests::<Fixed>(1e-6);
}

/// On a chain of 1,000 links: the accelerations, and the change of `qvel` under an impulse at the tip.
fn long_chain<S: DynamicsScalar>(kind: JointKind) -> [Vec<f64>; 2] {
    const LINKS: usize = 1000;
    let mass = MassProperties { mass: 1.0, center: Vec3::X * 0.05, inertia: Sym3::from_diagonal(Vec3::repeat(1e-3)) };
    let description = described((0..LINKS).map(|index| {
        let mut joint = JointDescription::hinge("", [Vec3::Y, Vec3::Z][index % 2]);
        joint.kind = kind;
        let pose = Pose::from_translation(Vec3::X * 0.1);
        LinkDescription::new("", index.checked_sub(1)).with_pose(pose).with_mass(mass).with_joint(joint)
    }));
    let model = Model::<S>::new(&description).unwrap();
    let (dofs, mut qpos) = (model.dof_count(), model.reference_state().qpos().to_vec());
    let qvel = cast(&Random::new(1).numbers(dofs).iter().map(|rate| 0.05 * rate).collect::<Vec<_>>());
    internal::integrate(&model, &mut qpos, &qvel, S::ONE);

    let [mut qacc, mut row, mut change, forces] = [(); 4].map(|()| vec![S::ZERO; dofs]);
    let mut workspace = Workspace::new(&model);
    workspace.update_positions(&qpos);
    workspace.forward_dynamics(&Forcing::of(&model), &qvel, &forces, &mut qacc).unwrap();
    workspace.link_row(LINKS - 1, Wrench::from_force_at(Vec3::repeat(1.0), Vec3::X * 0.1).cast(), &mut row);
    workspace.add_unwhitened(&row, &mut change);
    [cast(&qacc), cast(&change)]
}

#[test]
fn a_chain_of_a_thousand_links_stays_accurate_in_f32_and_fixed_point() {
    for kind in [JointKind::Hinge, JointKind::Ball] {
        let expected = long_chain::<f64>(kind);
        for (found, tolerance) in [(long_chain::<f32>(kind), 1e-3), (long_chain::<Fixed>(kind), 1e-4)] {
            assert_close(&found[0], &expected[0], tolerance);
            assert_close(&found[1], &expected[1], tolerance);
        }
    }
}

#[test]
fn the_place_and_speed_of_a_floating_base_cost_no_digits() {
    let mut random = Random::new(2);
    let model = Model::<f32>::new(&described([
        LinkDescription::new("", None).with_mass(random.mass()).with_joint(JointDescription::new("", JointKind::Free)),
        LinkDescription::new("", Some(0)).with_mass(random.mass()).with_joint(JointDescription::hinge("", Vec3::Y)),
    ]))
    .unwrap();
    let (mut context, mut state) = (Context::new(&model), random.state(&model));
    let near = forward(&mut context, &state, &[1.0; 7]);
    state.qpos_mut()[..3].fill(1e6);
    state.qvel_mut()[..3].fill(8e3);
    assert_eq!(forward(&mut context, &state, &[1.0; 7]), near);
}
