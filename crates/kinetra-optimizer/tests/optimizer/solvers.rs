use fastrand::Rng;
use kinetra_math::{Chunk, InstructionSet, Scalar};
use kinetra_optimizer::{Budget, Law, Method, Problem};

const WIDEST: InstructionSet = InstructionSet::Avx512;

fn budget<S: Scalar>(iterations: u32, tolerance: f64) -> Budget<S> {
    Budget { iterations, tolerance: tolerance.cast(), search_iterations: 50, search_tolerance: 0.01.cast() }
}

/// Gives some rows of the next constraint their entries at one degree of freedom.
fn add_entries<S: Scalar>(problem: &mut Problem<S>, dof: usize, first_row: usize, entries: &[[S; 1]]) {
    let mut unit = Chunk::ZERO;
    unit.0[dof % 8] = S::ONE;
    let span = problem.basis.add(dof as u32 / 8, &[unit]);
    problem.add_term(span, first_row, entries);
}

fn added<S: Scalar>(problem: &Problem<S>) -> Vec<f64> {
    problem.added.iter().flat_map(|chunk| chunk.0).map(S::to_f64).collect()
}

/// A unit mass with a row along each axis, no reference acceleration, and a compliance of 0.25.
fn point_mass(law: Law<f64>, acceleration: &[f64], method: Method) -> Vec<f64> {
    let mut problem = Problem::default();
    Chunk::append(acceleration, &mut problem.unconstrained);
    problem.added.push(Chunk::ZERO);
    (0..acceleration.len()).for_each(|axis| add_entries(&mut problem, axis, axis, &[[1.0]]));
    problem.add(law, 0.25, &vec![0.0; acceleration.len()]);
    problem.solve(method, &budget(10_000, 1e-26), WIDEST);
    problem.forces
}

fn difference(a: &[f64], b: &[f64]) -> f64 {
    assert!(a.len() == b.len() && a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).fold(0.0, |most, (a, b)| (a - b).abs().max(most))
}

#[test]
fn single_constraints_give_their_closed_forms() {
    let ellipse = Law::Ellipse { friction: [0.5; 5], ratio: 0.25 };
    let cases: [(Law<f64>, &[f64], &[f64]); 9] = [
        (Law::Equality, &[5.0], &[-4.0]),
        (Law::Unilateral, &[5.0], &[0.0]),
        (Law::Unilateral, &[-5.0], &[4.0]),
        (Law::Bounded(1.5), &[5.0], &[-1.5]),
        (Law::Bounded(4.5), &[5.0], &[-4.0]),
        (Law::Pyramid { friction: [0.5; 5] }, &[-17.0, 0.0, 0.0], &[16.0, 0.0, 0.0]),
        (ellipse, &[-5.0, 1.0, 0.0], &[4.0, -0.8, 0.0]),
        // Sliding, with f₀ = (μ |aₜ| − a₀) / (1.25 (1 + μ²)); the second would lift off but for its slip.
        (ellipse, &[-10.0, 18.0, 24.0], &[16.0, -4.8, -6.4]),
        (ellipse, &[2.5, 18.0, 24.0], &[8.0, -2.4, -3.2]),
    ];
    for (law, acceleration, expected) in cases {
        for method in [Method::Newton, Method::Pgs] {
            let forces = point_mass(law, acceleration, method);
            assert!(difference(&forces, expected) < 1e-7, "{method:?} on {law:?}: {forces:?}");
        }
    }
}

/// Constraints of every kind, each on a few degrees of freedom.
fn random_problem<S: Scalar>(seed: u64) -> Problem<S> {
    let mut rng = Rng::with_seed(seed);
    let (size, mut problem) = (rng.usize(3..45), Problem::default());
    let between = |rng: &mut Rng, low: f64, high: f64| S::from_f64(low + (high - low) * rng.f64());
    for vector in [&mut problem.unconstrained, &mut problem.added] {
        Chunk::append(&(0..size).map(|_| between(&mut rng, -1.0, 1.0)).collect::<Vec<_>>(), vector);
    }
    for _ in 0..rng.u32(1..16) {
        let friction = [1.0, 1.0, 0.1, 0.05, 0.05].map(|most| between(&mut rng, 0.2 * most, most));
        let cone_rows = [3, 4, 6][rng.usize(..3)];
        let (law, rows) = match rng.u32(..5) {
            0 => (Law::Equality, 1),
            1 => (Law::Unilateral, 1),
            2 => (Law::Bounded(friction[0]), 1),
            3 => (Law::Pyramid { friction }, cone_rows),
            _ => (Law::Ellipse { friction, ratio: between(&mut rng, 0.05, 1.0) }, cone_rows),
        };
        let (first, reach) = (rng.usize(..size), [9, 30][rng.usize(..2)]);
        for _ in 0..5 {
            let entries: Vec<_> = (0..rows).map(|_| [between(&mut rng, -1.0, 1.0)]).collect();
            add_entries(&mut problem, rng.usize(first..size.min(first + reach)), 0, &entries);
        }
        let offsets: Vec<_> = (0..rows).map(|_| between(&mut rng, -3.0, 1.0)).collect();
        problem.add(law, between(&mut rng, 0.02, 0.3), &offsets);
    }
    problem
}

#[test]
fn pgs_converges_to_newtons_answer() {
    for seed in 0..300 {
        let (mut newton, mut pgs) = (random_problem::<f64>(seed), random_problem::<f64>(seed));
        let outcome = newton.solve(Method::Newton, &budget(100, 1e-20), WIDEST);
        assert!(outcome.iterations < 25, "seed {seed}: {outcome:?}");
        pgs.solve(Method::Pgs, &budget(20_000, 1e-22), WIDEST);
        assert!(difference(&added(&newton), &added(&pgs)) < 1e-5, "seed {seed}");
        assert!(difference(&newton.forces, &pgs.forces) < 1e-4, "seed {seed}");
    }
}

#[test]
fn a_warm_start_at_the_answer_ends_at_once() {
    for seed in 0..50 {
        let mut problem = random_problem::<f64>(seed);
        problem.solve(Method::Newton, &budget(100, 1e-20), WIDEST);
        assert_eq!(problem.solve(Method::Newton, &budget(100, 1e-10), WIDEST).iterations, 0);
        assert_eq!(problem.solve(Method::Pgs, &budget(100, 1e-10), WIDEST).iterations, 1);
    }
}

#[test]
fn single_precision_stops_near_the_same_answer() {
    for seed in 0..100 {
        let (mut single, mut double) = (random_problem::<f32>(seed), random_problem::<f64>(seed));
        let outcome = single.solve(Method::Newton, &budget(100, 1e-8), WIDEST);
        double.solve(Method::Newton, &budget(100, 1e-20), WIDEST);
        assert!(
            outcome.iterations < 25 && difference(&added(&single), &added(&double)) < 1e-3,
            "seed {seed}: {outcome:?}"
        );
    }
}

#[test]
fn one_newton_step_solves_equalities() {
    for seed in 0..100 {
        let (mut rng, mut problem) = (Rng::with_seed(seed), Problem::<f64>::default());
        let size = rng.usize(1..60);
        Chunk::append(&vec![0.0; size], &mut problem.unconstrained);
        Chunk::append(&vec![0.0; size], &mut problem.added);
        for _ in 0..rng.usize(1..40) {
            (0..3).for_each(|_| add_entries(&mut problem, rng.usize(..size), 0, &[[rng.f64() - 0.5]]));
            problem.add(Law::Equality, 0.01, &[rng.f64()]);
        }
        problem.solve(Method::Newton, &budget(1, 0.0), WIDEST);
        assert!(problem.solve(Method::Newton, &budget(0, 0.0), WIDEST).residual < 1e-20, "seed {seed}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for (seed, method) in (0..40).zip([Method::Newton, Method::Pgs].into_iter().cycle()) {
        let solve = |set| {
            let mut problem = random_problem::<f32>(seed);
            problem.solve(method, &budget(20, 1e-8), set);
            problem.forces.iter().map(|force| force.to_bits()).collect::<Vec<_>>()
        };
        assert!(InstructionSet::ALL.iter().all(|&set| solve(set) == solve(WIDEST)), "seed {seed}");
    }
}
