//! Lanes give the bits of scalars, under every instruction set that this processor has.

use kinetra_math::{Fixed, InstructionSet, Kernel, Lanes, MAX_LANES, Mask, Quat, Real, Row, Scalar, Sym3, Vec3};

const RESULTS: usize = 20;

#[inline(always)]
fn every_operation<R: Real>(a: R, b: R) -> [R; RESULTS] {
    let (sine, cosine) = a.sine_cosine();
    let (below, within) = (a.less(b), a.abs().less_or_equal(b));
    let vector = Vec3::new(a, b, sine);
    [
        a + b,
        a - b,
        a * b + a,
        a / b,
        -a,
        a.abs(),
        a.sqrt(),
        a.smaller(b),
        a.larger(b),
        a.clamped(-a.one(), b.constant(0.3)),
        a.inverse_or_zero(),
        a.nearest_whole(),
        sine,
        cosine,
        a.arctangent(b),
        R::select(below & within, a, b),
        R::select(!below | within, a, b),
        Quat::from_rotation_vector(vector).to_rotation_vector().y,
        (Sym3::point_inertia(vector) + Sym3::from_diagonal(vector.abs())).inverse().xz,
        vector.perpendiculars()[1].y,
    ]
}

struct Evaluate<'a, S>(&'a [S], &'a [S]);

impl<S: Scalar> Kernel<S> for Evaluate<'_, S> {
    type Output = Vec<[S; RESULTS]>;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> Self::Output {
        let mut results = Vec::new();
        for (a, b) in self.0.chunks(L::LANES).zip(self.1.chunks(L::LANES)) {
            let wide = every_operation(zero.load(a), zero.load(b));
            results.extend((0..L::LANES).map(|lane| wide.map(|result| result.as_slice()[lane])));
        }
        results
    }
}

fn check_arithmetic<S: Scalar>() {
    let edges = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, 1e-40, -1e-310, 1e30, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let ordinary = (0..52).map(|step| f64::from(step - 25) * f64::from(step * step) / 1237.0);
    let values: Vec<S> = edges.into_iter().chain(ordinary).map(S::from_f64).collect();
    let (a, b): (Vec<S>, Vec<S>) = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))).unzip();
    // IEEE 754 leaves a NaN's sign and payload open.
    let bits = |results: [S; RESULTS]| results.map(|value| (!value.to_f64().is_nan()).then(|| value.bits()));
    for &set in InstructionSet::ALL {
        let results = S::dispatch(set, Evaluate(&a, &b));
        assert_eq!(results.len(), a.len());
        for ((&a, &b), found) in a.iter().zip(&b).zip(results) {
            assert_eq!(bits(found), bits(every_operation(a, b)), "{} under {set:?} at {a}, {b}", S::NAME);
        }
    }
}

#[test]
fn arithmetic_gives_the_bits_of_scalars() {
    check_arithmetic::<f32>();
    check_arithmetic::<f64>();
    check_arithmetic::<Fixed>();
}

/// Checks what moves numbers between lanes, and returns the number of lanes.
struct Shuffle;

impl<S: Scalar> Kernel<S> for Shuffle {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> usize {
        let row = |lane: usize| -> Row<S> { std::array::from_fn(|k| S::from_int((10 * lane + k) as i32)) };
        let columns = zero.gather(row);
        for (k, column) in columns.iter().enumerate() {
            assert_eq!(column.as_slice(), (0..L::LANES).map(|lane| row(lane)[k]).collect::<Vec<_>>());
        }
        let mut scattered = Vec::new();
        L::scatter(columns, |lane, row| scattered.push((lane, row)));
        assert_eq!(scattered, (0..L::LANES).map(|lane| (lane, row(lane))).collect::<Vec<_>>());

        assert!(!zero.less(zero).any() && zero.less_or_equal(zero).all());
        for lane in 0..L::LANES {
            let mut one_hot = zero;
            one_hot.as_mut_slice()[lane] = S::ONE;
            assert!(zero.less(one_hot).any() && !one_hot.less_or_equal(zero).all());
        }
        L::LANES
    }
}

#[test]
fn rows_transpose_and_masks_reduce_at_each_sets_width() {
    for &set in InstructionSet::ALL {
        let widths = match set.min(InstructionSet::detect()) {
            InstructionSet::Scalar => (1, 1),
            InstructionSet::Baseline => (4, 2),
            InstructionSet::Avx2 => (8, 4),
            _ => (MAX_LANES, 8),
        };
        assert_eq!((f32::dispatch(set, Shuffle), f64::dispatch(set, Shuffle)), widths);
        assert_eq!(Fixed::dispatch(set, Shuffle), 1);
    }
}
