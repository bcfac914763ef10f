//! Forward and inverse dynamics of many states: one state in each lane, and a share of the states on each thread.

use std::ops::Range;

use kinetra_math::{Kernel, LaneScratch, Lanes, MAX_LANES, Mask, Scalar};
use rayon::prelude::*;

use crate::algorithms::Inputs;
use crate::algorithms::aba::Aba;
use crate::algorithms::placement::Placements;
use crate::algorithms::rnea::Rnea;
use crate::check::{self, Checked, all_finite};
use crate::context::{self, Direction};
use crate::{Context, DynamicsError, DynamicsScalar, Model};

/// Less work than this, in states times degrees of freedom, does not repay waking a thread.
const LEAST_SHARE: usize = 2048;

/// The row-major inputs of some states.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a, S> {
    pub qpos: &'a [S],
    pub qvel: &'a [S],
    /// Joint forces for forward dynamics, and accelerations for inverse dynamics.
    pub given: &'a [S],
}

impl<S: DynamicsScalar> Rows<'_, S> {
    #[inline(always)]
    fn of_states(self, model: &Model<S>, Range { start, end }: Range<usize>) -> Self {
        let (positions, dofs) = (model.qpos_count(), model.dof_count());
        Self {
            qpos: &self.qpos[start * positions..end * positions],
            qvel: &self.qvel[start * dofs..end * dofs],
            given: &self.given[start * dofs..end * dofs],
        }
    }
}

pub(crate) fn run<S: DynamicsScalar>(
    context: &mut Context<S>,
    direction: Direction,
    rows: Rows<S>,
    results: &mut [S],
) -> Checked {
    let Context { model, instruction_set, thread_count, lanes, .. } = context;
    let (model, dofs) = (&*model, model.dof_count());
    let count = rows.qpos.len().checked_div(model.qpos_count()).unwrap_or(0);
    let (given_name, result_name) = direction.array_names();
    check::size("qpos", rows.qpos, count * model.qpos_count())?;
    check::size("qvel", rows.qvel, count * dofs)?;
    check::size(given_name, rows.given, count * dofs)?;
    check::size(result_name, results, count * dofs)?;
    if count == 0 {
        return Ok(());
    }

    let threads = if *thread_count == 0 { rayon::current_num_threads() } else { *thread_count };
    let share = count.div_ceil(threads).max(LEAST_SHARE / dofs).next_multiple_of(MAX_LANES);
    lanes.resize_with(lanes.len().max(count.div_ceil(share)), LaneScratch::default);
    let run_share = |(index, (results, scratch)): (usize, (&mut [S], &mut LaneScratch))| {
        let first = index * share;
        let rows = rows.of_states(model, first..count.min(first + share));
        S::dispatch(*instruction_set, Share { model, direction, rows, results, scratch }).map(|failed| first + failed)
    };
    let failed_group = if count <= share {
        run_share((0, (results, &mut lanes[0])))
    } else {
        results.par_chunks_mut(share * dofs).zip(lanes).enumerate().filter_map(run_share).min()
    };

    // Lanes tell only that something failed. One state at a time tells what.
    for state in failed_group.map_or(0..0, |first| first..count) {
        let (row, result) = (rows.of_states(&context.model, state..state + 1), &mut results[state * dofs..][..dofs]);
        context::one_state(context, direction, row, &[], result)
            .map_err(|error| DynamicsError::InBatch { state, error: Box::new(error) })?;
    }
    Ok(())
}

/// The states that one thread evaluates.
struct Share<'a, S> {
    model: &'a Model<S>,
    direction: Direction,
    rows: Rows<'a, S>,
    results: &'a mut [S],
    scratch: &'a mut LaneScratch,
}

/// The memory for as many states as there are lanes.
struct Group<L> {
    qpos: Vec<L>,
    qvel: Vec<L>,
    given: Vec<L>,
    results: Vec<L>,
    placements: Placements<L>,
    aba: Aba<L>,
    rnea: Rnea<L>,
}

impl<L: Lanes<Scalar: DynamicsScalar>> Group<L> {
    #[cold]
    fn new(model: &Model<L::Scalar>, zero: L) -> Self {
        let (tree, by_dof) = (&model.0.tree, vec![zero; model.dof_count()]);
        Self {
            qpos: vec![zero; model.qpos_count()],
            qvel: by_dof.clone(),
            given: by_dof.clone(),
            results: by_dof,
            placements: Placements::new(tree, zero),
            aba: Aba::new(tree, zero),
            rnea: Rnea::new(tree, zero),
        }
    }
}

impl<S: DynamicsScalar> Kernel<S> for Share<'_, S> {
    /// The first state of the first group in which one failed.
    type Output = Option<usize>;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> Option<usize> {
        let Self { model, direction, rows, results, scratch } = self;
        let group = scratch.get::<Option<Group<L>>>().get_or_insert_with(|| Group::new(model, zero));
        let (tree, dofs) = (&model.0.tree, model.dof_count());
        let mut failed = None;
        for (index, results) in results.chunks_mut(L::LANES * dofs).enumerate() {
            let (first, count) =
                (index * L::LANES, if results.len() < L::LANES * dofs { results.len() / dofs } else { L::LANES });
            let rows = rows.of_states(model, first..first + count);
            let mut valid = zero.less(zero.one());
            for (rows, columns) in
                [(rows.qpos, &mut group.qpos), (rows.qvel, &mut group.qvel), (rows.given, &mut group.given)]
            {
                rows_to_lanes(rows, count, columns);
                valid = valid & all_finite(columns, zero);
            }
            valid = valid & group.placements.update_lanes(tree, &group.qpos, zero);
            let inputs = Inputs {
                inertias: &model.0.inertias,
                armature: model.armature(),
                gravity: model.gravity().broadcast(zero),
                qvel: &group.qvel,
                given: &group.given,
                external: &[],
            };
            match direction {
                Direction::Forward => {
                    valid = valid & group.aba.run(tree, &group.placements, &inputs, &mut group.results)
                }
                Direction::Inverse => group.rnea.run(tree, &group.placements, &inputs, &mut group.results),
            }
            lanes_to_rows(&group.results, count, results);
            if !(valid & all_finite(&group.results, zero)).all() {
                failed = failed.or(Some(first));
            }
        }
        failed
    }
}

/// Transposes `count` rows, eight columns at a time. Spare lanes repeat the last row.
#[inline(always)]
fn rows_to_lanes<L: Lanes>(rows: &[L::Scalar], count: usize, columns: &mut [L]) {
    let width = columns.len();
    if width < 8 || count < L::LANES {
        for (k, column) in columns.iter_mut().enumerate() {
            for (lane, value) in column.as_mut_slice().iter_mut().enumerate() {
                *value = rows[lane.min(count - 1) * width + k];
            }
        }
        return;
    }
    for block in 0..width.div_ceil(8) {
        // The last block overlaps the one before it.
        let start = (8 * block).min(width - 8);
        let table = columns[0].gather(
            #[inline(always)]
            |lane| rows[lane * width + start..][..8].try_into().unwrap_or([L::Scalar::ZERO; 8]),
        );
        columns[start..start + 8].copy_from_slice(&table);
    }
}

/// The inverse of [`rows_to_lanes`].
#[inline(always)]
fn lanes_to_rows<L: Lanes>(columns: &[L], count: usize, rows: &mut [L::Scalar]) {
    let width = columns.len();
    if width < 8 || count < L::LANES {
        for (k, column) in columns.iter().enumerate() {
            for (lane, &value) in column.as_slice()[..count].iter().enumerate() {
                rows[lane * width + k] = value;
            }
        }
        return;
    }
    for block in 0..width.div_ceil(8) {
        let start = (8 * block).min(width - 8);
        let mut table = [columns[start]; 8];
        table.copy_from_slice(&columns[start..start + 8]);
        L::scatter(
            table,
            #[inline(always)]
            |lane, row| rows[lane * width + start..][..8].copy_from_slice(&row),
        );
    }
}
