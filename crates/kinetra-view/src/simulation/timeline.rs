//! The past of a simulation, as checkpoints and the input between them. Determinism makes each step of it exact.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use anyhow::Result;
use kinetra::Number;

use super::Moment;
use crate::subject::Input;

/// Between checkpoints, which is the most that a seek simulates again (s).
const SPACING: f64 = 0.25;
/// The fewest and the most checkpoints: 10 s and 2 min.
const CHECKPOINTS: [usize; 2] = [40, 480];
/// Within those limits, so many colliders are kept in all. Ten vertices count as one.
const COLLIDER_BUDGET: usize = 200_000;

pub struct Timeline<S: Number> {
    /// Never empty. All but the last have `spacing` inputs, and that has fewer.
    stretches: VecDeque<Stretch<S>>,
    spacing: u64,
    capacity: usize,
}

struct Stretch<S: Number> {
    start: Moment<S>,
    inputs: Vec<Input>,
}

impl<S: Number> Timeline<S> {
    pub fn new(start: &Moment<S>) -> Self {
        let vertices: usize = start.world.deformables().map(|it| it.vertex_count()).sum();
        let size = 1 + start.world.colliders().count() + vertices / 10;
        Self {
            stretches: [Stretch { start: start.clone(), inputs: Vec::new() }].into(),
            spacing: (SPACING / start.step_length()).round().clamp(1.0, 500.0) as u64,
            capacity: (COLLIDER_BUDGET / size).clamp(CHECKPOINTS[0], CHECKPOINTS[1]),
        }
    }

    pub fn ticks(&self) -> RangeInclusive<u64> {
        let last = &self.stretches[self.stretches.len() - 1];
        self.stretches[0].start.tick..=last.start.tick + last.inputs.len() as u64
    }

    /// Takes a step from `now`, in place of whatever followed it.
    pub fn step(&mut self, now: &mut Moment<S>, input: &Input) -> Result<()> {
        let (tick, index) = (now.tick, self.stretch_at(now.tick));
        if let Err(error) = now.step(input) {
            // Some of the input may have been applied.
            *now = self.stretches[index].start.clone();
            return self.seek(now, tick).and(Err(error));
        }
        self.stretches.truncate(index + 1);
        let Stretch { start, inputs } = &mut self.stretches[index];
        inputs.truncate((tick - start.tick) as usize);
        inputs.push(input.clone());
        if inputs.len() as u64 == self.spacing {
            self.stretches.push_back(Stretch { start: now.clone(), inputs: Vec::new() });
        }
        if self.stretches.len() > self.capacity {
            self.stretches.pop_front();
        }
        Ok(())
    }

    pub fn seek(&self, now: &mut Moment<S>, tick: u64) -> Result<()> {
        let tick = tick.clamp(*self.ticks().start(), *self.ticks().end());
        let Stretch { start, inputs } = &self.stretches[self.stretch_at(tick)];
        if !(start.tick..=tick).contains(&now.tick) {
            *now = start.clone();
        }
        let [from, to] = [now.tick, tick].map(|tick| (tick - start.tick) as usize);
        inputs[from..to].iter().try_for_each(|input| now.step(input))
    }

    fn stretch_at(&self, tick: u64) -> usize {
        ((tick - self.ticks().start()) / self.spacing) as usize
    }
}
