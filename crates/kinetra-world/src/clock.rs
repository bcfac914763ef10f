//! Simulated time.

use kinetra_math::Scalar;
use kinetra_record::{ensure, record};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clock<S> {
    /// A compensated sum (Kahan): the time is `sum − excess`.
    sum: S,
    excess: S,
    /// The length of the current step, or between steps of the last one (s).
    pub dt: S,
    /// The longest recent step. Stiffness follows it, so that a varying step does not shake what rests.
    pub steady_dt: S,
    /// The longest step of the current second, and how much of that second has passed.
    window_dt: S,
    window_time: S,
}

record!(Clock<S> {
    saved { sum as "time", excess, dt, steady_dt, window_dt, window_time }
    check |it: &mut Self| {
        let spans = [it.dt, it.steady_dt, it.window_dt, it.window_time];
        ensure(spans.iter().all(|&span| span >= S::ZERO && span <= S::from_int(1001)), "a step is out of range")
    }
});

impl<S: Scalar> Clock<S> {
    pub fn advance(&mut self, dt: S) {
        let added = dt - self.excess;
        let sum = self.sum + added;
        (self.sum, self.excess) = (sum, (sum - self.sum) - added);

        (self.dt, self.steady_dt, self.window_dt) = (dt, self.steady_dt.larger(dt), self.window_dt.larger(dt));
        self.window_time += dt;
        if self.window_time > S::ONE {
            if self.window_dt < self.steady_dt * S::from_f64(0.75) {
                self.steady_dt = self.window_dt;
            }
            (self.window_dt, self.window_time) = (S::ZERO, S::ZERO);
        }
    }

    /// Whether the current step passes one of the ticks that come about `rate` times a second.
    pub fn has_just_ticked(&self, rate: i32) -> bool {
        let ticks = |time: S| (time * S::from_int(rate)).floor_to_int();
        ticks(self.window_time) != ticks(self.window_time - self.dt)
    }

    /// The time in the world's number type, for use within a step.
    pub fn reading(&self) -> S {
        self.sum - self.excess
    }

    pub fn time(&self) -> f64 {
        self.sum.to_f64() - self.excess.to_f64()
    }

    pub fn set_time(&mut self, time: f64) {
        self.sum = S::from_f64(time);
        self.excess = S::from_f64(self.sum.to_f64() - time);
    }
}
