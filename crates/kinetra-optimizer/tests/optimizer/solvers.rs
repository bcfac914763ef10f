use fastrand::Rng;
use kinetra_math::Scalar;
use kinetra_optimizer::{Budget, Jacobian, Law, Method, Problem, Reference};

fn budget<S: Scalar>(iterations: u32, tolerance: f64) -> Budget<S> {
    Budget { iterations, tolerance: tolerance.cast(), search_iterations: 50, search_tolerance: 0.01.cast() }
}

/// A unit mass with a row along each axis, no reference acceleration, and a compliance of 0.25.
fn point_mass(law: Law<f64>, acceleration: &[f64], method: Method) -> Vec<f64> {
    let (mut problem, mut jacobian, size) = (Problem::default(), Jacobian::default(), acceleration.len());
    (problem.velocity, problem.unconstrained, problem.added) = (vec![0.0; size], acceleration.into(), vec![0.0; size]);
    (0..size).for_each(|axis| jacobian.column(axis as u32)[axis] = 1.0);
    problem.add(law, 0.25, &jacobian, &vec![Reference::default(); size]);
    problem.solve(method, &budget(10_000, 1e-26));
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

/// Constraints of every kind, each on a few nearby degrees of freedom.
fn random_problem<S: Scalar>(seed: u64) -> Problem<S> {
    let mut rng = Rng::with_seed(seed);
    let (size, mut problem, mut jacobian) = (rng.u32(3..30), Problem::default(), Jacobian::default());
    let between = |rng: &mut Rng, low: f64, high: f64| S::from_f64(low + (high - low) * rng.f64());
    for vector in [&mut problem.velocity, &mut problem.unconstrained, &mut problem.added] {
        vector.extend((0..size).map(|_| between(&mut rng, -1.0, 1.0)));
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
        jacobian.clear();
        let first = rng.u32(..size);
        for _ in 0..5 {
            let column = jacobian.column(rng.u32(first..size.min(first + 9)));
            column.iter_mut().for_each(|entry| *entry += between(&mut rng, -1.0, 1.0));
        }
        let references: Vec<_> =
            (0..rows).map(|_| Reference { damping: S::ONE, push: between(&mut rng, -3.0, 1.0) }).collect();
        problem.add(law, between(&mut rng, 0.02, 0.3), &jacobian, &references);
    }
    problem
}

#[test]
fn pgs_converges_to_newtons_answer() {
    for seed in 0..300 {
        let (mut newton, mut pgs) = (random_problem::<f64>(seed), random_problem::<f64>(seed));
        let outcome = newton.solve(Method::Newton, &budget(100, 1e-20));
        assert!(outcome.iterations < 25, "seed {seed}: {outcome:?}");
        pgs.solve(Method::Pgs, &budget(20_000, 1e-22));
        assert!(difference(&newton.added, &pgs.added) < 1e-5, "seed {seed}");
        assert!(difference(&newton.forces, &pgs.forces) < 1e-4, "seed {seed}");
    }
}

#[test]
fn a_warm_start_at_the_answer_ends_at_once() {
    for seed in 0..50 {
        let mut problem = random_problem::<f64>(seed);
        problem.solve(Method::Newton, &budget(100, 1e-20));
        assert_eq!(problem.solve(Method::Newton, &budget(100, 1e-10)).iterations, 0);
        assert_eq!(problem.solve(Method::Pgs, &budget(100, 1e-10)).iterations, 1);
    }
}

#[test]
fn single_precision_stops_near_the_same_answer() {
    for seed in 0..100 {
        let (mut single, mut double) = (random_problem::<f32>(seed), random_problem::<f64>(seed));
        let outcome = single.solve(Method::Newton, &budget(100, 1e-8));
        double.solve(Method::Newton, &budget(100, 1e-20));
        let widened: Vec<f64> = single.added.iter().map(|&value| value.into()).collect();
        assert!(outcome.iterations < 25 && difference(&widened, &double.added) < 1e-3, "seed {seed}: {outcome:?}");
    }
}
