//! What the viewer shows: a simulation, or the replay of one.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use anyhow::Result;
use kinetra::draw::{Figure, Overlays, Owner, Painter};
use kinetra::math::Vec3;

/// Something with a timeline, whose moments are numbered by ticks. The provided methods are a recording's.
pub trait Subject {
    /// Those that [`Self::seek`] can reach.
    fn ticks(&self) -> RangeInclusive<u64>;
    fn tick(&self) -> u64;
    /// In seconds.
    fn time(&self) -> f64;
    /// From this tick to the next (s).
    fn step_length(&self) -> f64;
    /// Goes to the nearest of [`Self::ticks`].
    fn seek(&mut self, tick: u64) -> Result<()>;
    /// Goes on by a tick. A simulation takes a new step, and forgets any future; a recording starts over at its end.
    fn step(&mut self, input: &Input) -> Result<()>;

    /// Brings [`Self::figures`] up to date.
    fn refresh(&mut self, colliders_only: bool);
    fn figures(&self) -> &[Figure];
    /// A unit vector.
    fn up(&self) -> Vec3<f64>;

    fn is_simulated(&self) -> bool {
        false
    }

    /// Why something is missing from the figures, or has stopped moving.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn draw_overlays(&self, _: Overlays, _: &mut dyn Painter) {}

    /// One for each actuator.
    fn controls(&self) -> Vec<Control> {
        Vec::new()
    }

    /// Takes hold of a figure at a point of the world, if it can be moved.
    fn grip(&self, _: Owner, _: Vec3<f64>) -> Option<Grip> {
        None
    }

    /// Where the gripped point is now.
    fn place_of(&self, _: Grip) -> Option<Vec3<f64>> {
        None
    }

    /// Whether a figure is part of the surroundings.
    fn is_scenery(&self, _: Owner) -> bool {
        false
    }

    /// What the keys steer.
    fn player(&self) -> Option<Player> {
        None
    }

    /// Adds to [`Self::readings`], if there have been steps since the last one.
    fn take_reading(&mut self) {}

    /// Oldest first.
    fn readings(&self) -> &VecDeque<Reading> {
        const { &VecDeque::new() }
    }
}

/// All that the user does to a world before a step.
#[derive(Clone, Default)]
pub struct Input {
    /// New values, by their index in [`Subject::controls`].
    pub controls: Vec<(usize, f64)>,
    pub pull: Option<Pull>,
    /// `None` leaves the player as it was.
    pub steering: Option<Steering>,
}

#[derive(Clone, Copy)]
pub struct Pull {
    pub grip: Grip,
    /// Where the gripped point should go.
    pub target: Vec3<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// With a point in its frame.
    Body(kinetra::BodyHandle, Vec3<f64>),
    Vertex(kinetra::DeformableHandle, u32),
}

#[derive(Clone, Copy)]
pub struct Steering {
    /// From −1 to 1.
    pub forward: f64,
    /// From −1 to 1.
    pub left: f64,
    /// Where a character walks for those two: a unit vector or zero.
    pub direction: Vec3<f64>,
    /// A character jumps, and a vehicle's handbrake is on.
    pub acts: bool,
    pub crouches: bool,
}

pub struct Control {
    pub name: String,
    pub value: f64,
    /// The actuator's own, or a guess at what is useful.
    pub range: [f64; 2],
}

pub struct Player {
    pub body: kinetra::BodyHandle,
    pub position: Vec3<f64>,
    /// A vehicle's direction of travel, if it is going forward.
    pub heading: Option<Vec3<f64>>,
    pub is_vehicle: bool,
    /// Its speed and the like, in words.
    pub status: String,
}

/// A point of the plots.
pub struct Reading {
    pub tick: u64,
    /// In seconds.
    pub time: f64,
    /// In joules.
    pub kinetic_energy: f64,
    /// In joules, from its value at the start.
    pub gravitational_energy: f64,
    /// The mean time that each stage took in a step since the last reading (s).
    pub stages: Vec<(&'static str, f64)>,
    /// Means over the same steps.
    pub counts: Vec<(&'static str, u64)>,
}

/// What the `kinetra` command also calls an item, which may have no name.
pub fn label(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind}_{index}") } else { name.into() }
}
