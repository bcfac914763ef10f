//! A state in a batch has the bits that it has alone.

use kinetra_dynamics::{Context, DynamicsError, DynamicsScalar, Model, State};
use kinetra_math::{Fixed, InstructionSet, Scalar};

use crate::support::*;

fn bits<S: Scalar>(values: &[S]) -> Vec<u64> {
    values.iter().map(|value| value.bits()).collect()
}

fn batches_have_the_bits_of_single_states<S: DynamicsScalar>() {
    // Rows narrower and wider than a transposed block; counts below, at and between whole lanes and shares.
    for (seed, links, count) in [(1, 2, 1), (2, 3, 37), (3, 6, 16), (4, 9, 3), (5, 14, 531), (6, 25, 200)] {
        let mut random = Random::new(seed);
        let model = Model::<S>::new(&random.forest(links)).unwrap();
        let (states, dofs): (Vec<_>, _) = ((0..count).map(|_| random.state(&model)).collect(), model.dof_count());
        let given = cast(&random.numbers(count * dofs));
        let qpos: Vec<S> = states.iter().flat_map(State::qpos).copied().collect();
        let qvel: Vec<S> = states.iter().flat_map(State::qvel).copied().collect();
        let alone = |context: &mut Context<S>| {
            [forward, inverse].map(|algorithm| {
                let rows = states.iter().zip(given.chunks(dofs));
                rows.flat_map(|(state, given)| bits(&algorithm(context, state, given))).collect::<Vec<_>>()
            })
        };

        let mut context = Context::new(&model).with_instruction_set(InstructionSet::Scalar);
        let expected = alone(&mut context);
        for &set in InstructionSet::ALL {
            context = context.with_instruction_set(set);
            assert!(alone(&mut context) == expected, "seed {seed}, {set:?}");
            for threads in [1, 2, 3, 8, 0] {
                context = context.with_threads(threads);
                let [mut qacc, mut forces] = [(); 2].map(|()| vec![S::MAX; count * dofs]);
                context.forward_dynamics_batch(&qpos, &qvel, &given, &mut qacc).unwrap();
                context.inverse_dynamics_batch(&qpos, &qvel, &given, &mut forces).unwrap();
                assert!([bits(&qacc), bits(&forces)] == expected, "seed {seed}, {set:?}, {threads} threads");
            }
        }
    }
}

#[test]
fn f64_batches_have_the_bits_of_single_states() {
    batches_have_the_bits_of_single_states::<f64>();
}

#[test]
fn f32_batches_have_the_bits_of_single_states() {
    batches_have_the_bits_of_single_states::<f32>();
}

#[test]
fn fixed_point_batches_have_the_bits_of_single_states() {
    batches_have_the_bits_of_single_states::<Fixed>();
}

#[test]
fn the_first_bad_state_is_named_and_the_good_ones_are_written() {
    let (mut random, count) = (Random::new(7), 600);
    let model = Model::<f64>::new(&random.forest(12)).unwrap();
    let dofs = model.dof_count();
    let (qpos, forces) = (random.numbers(count * model.qpos_count()), random.numbers(count * dofs));
    let (mut qvel, mut expected) = (random.numbers(count * dofs), vec![0.0; count * dofs]);
    Context::new(&model).forward_dynamics_batch(&qpos, &qvel, &forces, &mut expected).unwrap();

    let bad_states = [301, 590];
    bad_states.iter().for_each(|state| qvel[state * dofs + 2] = f64::NAN);
    for &set in InstructionSet::ALL {
        let (mut context, mut qacc) =
            (Context::new(&model).with_instruction_set(set).with_threads(4), vec![0.0; count * dofs]);
        let error = context.forward_dynamics_batch(&qpos, &qvel, &forces, &mut qacc).unwrap_err();
        assert!(matches!(error, DynamicsError::InBatch { state: 301, .. }));
        assert_eq!(error.to_string(), "state 301 of the batch: element 2 of `qvel` is not finite");
        for state in (0..count).filter(|state| !bad_states.contains(state)) {
            assert_eq!(qacc[state * dofs..][..dofs], expected[state * dofs..][..dofs]);
        }
    }
}
