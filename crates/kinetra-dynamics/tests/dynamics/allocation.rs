//! Calls do not allocate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use kinetra_dynamics::internal::{self, Forcing, Workspace};
use kinetra_dynamics::{Context, Derivatives, IkOptions, IkTarget, Model};

use crate::support::Random;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged, and counting does not allocate.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn the_basic_calls_never_allocate_and_a_batch_only_at_first() {
    let mut random = Random::new(3);
    let model = Model::<f64>::new(&random.forest(20)).unwrap();
    let (mut context, mut workspace) = (Context::new(&model), Workspace::new(&model));
    let (dofs, mut state, other) = (model.dof_count(), random.state(&model), random.state(&model));
    let (given, mut result, mut matrix) = (random.numbers(dofs), vec![0.0; dofs], vec![0.0; dofs * dofs]);
    let (wrenches, mut triples) = (vec![random.wrench(); 20], vec![[0.0; 3]; dofs]);
    let mut inertias = internal::body_inertias(&model).to_vec();

    let public = allocations(|| {
        context.forward_dynamics_with_wrenches(&state, &given, &wrenches, &mut result).unwrap();
        context.inverse_dynamics_with_wrenches(&state, &given, &wrenches, &mut result).unwrap();
        context.mass_matrix(&state, &mut matrix).unwrap();
        let kinematics = context.kinematics(&state).unwrap();
        kinematics.jacobian(7, &mut matrix[..6 * dofs]).unwrap();
        std::hint::black_box((kinematics.pose(7).unwrap(), kinematics.center_of_mass(), kinematics.kinetic_energy()));
        model.integrate(&mut state, 0.1).unwrap();
        model.difference(state.qpos(), other.qpos(), &mut result).unwrap();
    });
    let stages = allocations(|| {
        internal::fold_masses(&model, model.link_masses(), &mut inertias);
        workspace.update_positions(state.qpos());
        workspace.forward_dynamics(&Forcing::of(&model), state.qvel(), &given, &mut result).unwrap();
        workspace.link_rows(7, [wrenches[0]; 3], &mut triples);
        workspace.dof_row(3, &mut result);
        workspace.whiten(state.qvel(), &mut result);
        workspace.add_unwhitened(&result, state.qvel_mut());
    });
    assert_eq!((public, stages), (0, 0));

    let (qpos, rows, mut results) = (state.qpos().repeat(50), given.repeat(50), given.repeat(50));
    let mut batches = || {
        context.forward_dynamics_batch(&qpos, &rows, &rows, &mut results).unwrap();
        context.inverse_dynamics_batch(&qpos, &rows, &rows, &mut results).unwrap();
    };
    assert!(allocations(&mut batches) > 0);
    assert_eq!(allocations(&mut batches), 0);
}

#[test]
fn derivatives_matrices_and_inverse_kinematics_allocate_only_at_first() {
    let mut random = Random::new(3);
    let model = Model::<f64>::new(&random.forest(20)).unwrap();
    let (mut context, mut state, dofs) = (Context::new(&model), random.state(&model), model.dof_count());
    let (given, mut result) = (random.numbers(dofs), vec![0.0; dofs]);
    let mut matrices = [0; 3].map(|_| vec![0.0; dofs * dofs]);
    let mut calls = || {
        let [by_qpos, by_qvel, by_input] = &mut matrices;
        for method in [Context::forward_dynamics_derivatives, Context::inverse_dynamics_derivatives] {
            method(&mut context, &state, &given, &mut result, Derivatives { by_qpos, by_qvel, by_input }).unwrap();
        }
        context.inverse_mass_matrix(&state, by_qpos).unwrap();
        context.coriolis_matrix(&state, by_qpos).unwrap();
        context.centroidal_momentum_matrix(&state, &mut by_qpos[..6 * dofs]).unwrap();
        context.kinematics(&state).unwrap().jacobian_rate(7, &mut by_qpos[..6 * dofs]).unwrap();
        let targets = [7, 11].map(|link| IkTarget::pose(link, random.pose()));
        assert!(context.inverse_kinematics(&mut state, &targets, &IkOptions::default()).unwrap().iterations > 0);
    };
    calls();
    assert_eq!(allocations(calls), 0);
}
