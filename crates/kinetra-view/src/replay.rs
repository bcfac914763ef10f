//! Playing a recording.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use kinetra::draw::{Figure, Recording};
use kinetra::math::Vec3;

use crate::subject::{Input, Subject};

/// How long the last frame stays before the first comes again (s).
const LAST_FRAME_TIME: f64 = 0.5;

/// Each frame is a tick.
pub struct Replay {
    recording: Recording,
    frame: usize,
    figures: Vec<Figure>,
    /// The frame that `figures` is of.
    shown: usize,
}

impl Replay {
    pub fn new(recording: Recording) -> Result<Self> {
        let figures = recording.frame(0).context("the recording has no frames")?;
        Ok(Self { recording, frame: 0, figures, shown: 0 })
    }
}

impl Subject for Replay {
    fn ticks(&self) -> RangeInclusive<u64> {
        0..=self.recording.times().len() as u64 - 1
    }

    fn tick(&self) -> u64 {
        self.frame as u64
    }

    fn time(&self) -> f64 {
        self.recording.times()[self.frame]
    }

    fn step_length(&self) -> f64 {
        self.recording.times().get(self.frame + 1).map_or(LAST_FRAME_TIME, |next| next - self.time())
    }

    fn seek(&mut self, tick: u64) -> Result<()> {
        self.frame = tick.min(*self.ticks().end()) as usize;
        Ok(())
    }

    fn step(&mut self, _: &Input) -> Result<()> {
        self.frame = (self.frame + 1) % self.recording.times().len();
        Ok(())
    }

    fn refresh(&mut self, _: bool) {
        if self.shown != self.frame {
            (self.figures, self.shown) = (self.recording.frame(self.frame).unwrap_or_default(), self.frame);
        }
    }

    fn figures(&self) -> &[Figure] {
        &self.figures
    }

    fn up(&self) -> Vec3<f64> {
        self.recording.up()
    }
}
