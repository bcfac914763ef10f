//! The time of each stage, and the counts of a step.

use std::collections::BTreeMap;

use kinetra::Profile;
use kinetra::prelude::*;

use crate::support::*;

/// Three balls that rest far apart on the floor, and a column of two.
fn balls(solver: Solver) -> World<f64> {
    let (mut world, _) = with_floor(awake().with_solver(solver).with_integrator(Integrator::Rk4));
    for [x, z] in [[0.0, 0.499], [5.0, 0.499], [10.0, 0.499], [15.0, 0.499], [15.0, 1.498]] {
        world.add_body(&ball(0.5, 1.0).at([x, 0.0, z])).unwrap();
    }
    world
}

#[test]
fn every_solver_counts_what_it_solved_and_gives_the_same_bits() {
    for solver in [Solver::Impulse, Solver::Newton, Solver::Pgs] {
        let (mut plain, mut profiled, mut sum) = (balls(solver), balls(solver), Profile::default());
        profiled.set_profiling(true);
        assert_eq!(profiled.profile().unwrap().steps(), 0);
        for _ in 0..3 {
            plain.step(0.002).unwrap();
            profiled.step(0.002).unwrap();
            sum += profiled.profile().unwrap();
        }
        assert_eq!(plain.state_hash(), profiled.state_hash());
        assert!(plain.profile().is_none() && profiled.clone().profile().is_none());

        let counts: BTreeMap<_, _> = sum.counts().map(|(name, count)| (name, count / sum.steps())).collect();
        let found = ["awake_bodies", "contacts", "points", "islands"].map(|name| counts[name]);
        assert_eq!(found, [5, 5, 5, 4], "{solver}");
        // A point has a normal and two rows of sliding. The impulse solver adds one of twisting.
        assert_eq!(counts["rows"], if solver == Solver::Impulse { 20 } else { 15 }, "{solver}");
        assert!(counts["pairs"] >= 5 && counts["substeps"] >= 1);
        assert!(sum.stages().any(|(name, time)| name == "solver" && !time.is_zero()));
    }
}

#[test]
fn only_a_step_changes_the_profile() {
    let mut world = balls(Solver::Newton);
    let start = world.snapshot();
    world.set_profiling(true);
    world.step(0.002).unwrap();
    let total = world.profile().unwrap().total();
    world.forward().unwrap();
    world.restore(&start);
    world.set_profiling(true);
    assert_eq!(world.profile().unwrap().total(), total);
    world.set_profiling(false);
    world.step(0.002).unwrap();
    assert!(world.profile().is_none());
}
