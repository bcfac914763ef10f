//! The iteration, and the implicit step that follows it.

use kinetra_math::{InstructionSet, Kernel, Lanes, Real, Scalar};

use super::ArticulatedProblem;
use super::constraints::Departure;
use crate::newton::search;
use crate::rows::vectorized;
use crate::{Budget, Outcome};

/// A smaller budget is raised to this. Most solves need one iteration, but one that starts from the wrong zones is far
/// off until it has had a few.
const LEAST_ITERATIONS: u32 = 3;

impl ArticulatedProblem {
    /// The linkage has been loaded with the guess.
    #[inline(never)]
    pub(super) fn minimise(
        &mut self,
        has_guess: bool,
        budget: &Budget<f64>,
        set: InstructionSet,
    ) -> Option<Outcome<f64>> {
        let outcome = f64::dispatch_chunks(set, Minimise(self, budget, has_guess))?;
        self.forces.clear();
        self.forces.resize(self.rows, 0.0);
        self.constraints.write_results(&mut self.forces, &mut self.zones);
        Some(outcome)
    }

    /// The linkage's diagonal has the implicit inertia `B`, and its forces are `−B qacc`.
    #[inline(never)]
    pub(super) fn damp(&mut self, set: InstructionSet) -> Option<()> {
        f64::dispatch_chunks(set, Damp(self))
    }

    /// Finds the Newton step. Returns twice what it promises the cost to fall by.
    #[inline(always)]
    fn find_direction<L: Lanes<Scalar = f64>>(&mut self, zero: L) -> Option<f64> {
        let mut promise = self.linkage.factor(zero)?;
        if self.constraints.bridges.rank() > 0 {
            self.constraints.list_springs(&self.linkage);
            promise -= self.constraints.bridges.correct(&mut self.linkage, zero)?;
        }
        self.linkage.spread(zero);
        promise.is_finite().then_some(promise)
    }

    /// What the next step would promise with the last one's Hessian, when only surprises are left of the loads.
    fn next_promise<L: Lanes<Scalar = f64>>(&mut self, zero: L) -> f64 {
        let mut reduced = std::mem::take(&mut self.forces);
        reduced.clone_from(&self.linkage.forces);
        self.linkage.reduce(&mut reduced, zero);
        let terms = reduced.iter().zip(&self.linkage.inverses);
        let promise = terms.fold(0.0, |sum, (force, inverse)| sum + force * force * inverse);
        self.forces = reduced;
        promise
    }
}

struct Minimise<'a>(&'a mut ArticulatedProblem, &'a Budget<f64>, bool);

impl Kernel<f64> for Minimise<'_> {
    type Output = Option<Outcome<f64>>;

    #[inline(always)]
    fn run<L: Lanes<Scalar = f64>>(self, zero: L) -> Self::Output {
        let Self(it, budget, has_guess) = self;
        let (mut outcome, mut promise, mut least) = (Outcome::default(), None::<f64>, budget.tolerance);
        it.qacc.clear();
        if it.rows == 0 {
            it.linkage.factor(zero)?;
            it.linkage.spread(zero);
            it.qacc.extend_from_slice(&it.linkage.rates[..it.linkage.freedoms.len()]);
            return Some(outcome);
        }
        it.qacc.resize(it.linkage.freedoms.len(), 0.0);
        // The first round goes from no acceleration to the guess.
        loop {
            let moves = has_guess || promise.is_some();
            if moves {
                it.constraints.aim(&mut it.linkage, zero);
            }
            // Without a guess, the first step has nothing worth staying near.
            let was_astray = it.constraints.is_astray || (!has_guess && outcome.iterations == 1);
            let length = promise.map(|promise| {
                let derivatives = |length: f64| {
                    let (slope, curvature) = vectorized!(zero, it.constraints.derivatives(length, zero));
                    (slope - (1.0 - length) * promise, (curvature + promise).larger(promise * f64::EPSILON))
                };
                // Lines that are astray may lead uphill, and a step that promises nothing is rounding error.
                if promise > 0.0 && !was_astray { search(-promise, budget, &derivatives) } else { 1.0 }
            });
            let share = length.unwrap_or(1.0);
            if moves {
                it.qacc.iter_mut().zip(&it.linkage.rates).for_each(|(sum, rate)| *sum += rate * share);
            }
            let departure = it.constraints.advance(length, &mut it.linkage, zero);

            if let Some(promise) = promise {
                outcome.residual = 0.5 * promise.larger(0.0);
                if outcome.iterations == 1 {
                    least = least.larger(outcome.residual * f64::EPSILON * f64::EPSILON);
                }
                match departure {
                    Departure::None => outcome.residual *= f64::EPSILON,
                    Departure::Smooth if outcome.residual > least || was_astray => {
                        outcome.residual = 0.5 * it.next_promise(zero)
                    }
                    _ => {}
                }
                let is_measure = departure != Departure::Switched || !was_astray;
                if departure == Departure::None || (is_measure && outcome.residual <= least) {
                    return (share > 0.0).then_some(outcome);
                }
            }
            if outcome.iterations >= budget.iterations.max(LEAST_ITERATIONS) || share == 0.0 {
                return (outcome.iterations >= LEAST_ITERATIONS).then_some(outcome);
            }
            promise = Some(it.find_direction(zero)?);
            outcome.iterations += 1;
        }
    }
}

struct Damp<'a>(&'a mut ArticulatedProblem);

impl Kernel<f64> for Damp<'_> {
    type Output = Option<()>;

    /// `damped` is `qacc` and the response to those forces.
    #[inline(always)]
    fn run<L: Lanes<Scalar = f64>>(self, zero: L) -> Option<()> {
        let ArticulatedProblem { linkage, qacc, damped, .. } = self.0;
        linkage.bodies.iter_mut().for_each(|body| body.is_pressed = false);
        linkage.share = 0.0;
        linkage.factor(zero)?;
        linkage.spread(zero);
        damped.iter_mut().zip(&*qacc).zip(&linkage.rates).for_each(|((damped, plain), rate)| *damped = plain + rate);
        Some(())
    }
}
