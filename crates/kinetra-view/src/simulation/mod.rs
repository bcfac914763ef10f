//! A world that is stepped as it is watched, and can be rewound.

mod controls;
mod hand;
mod meter;
mod player;
mod timeline;

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use anyhow::Result;
use kinetra::draw::{Appearance, Figure, Overlays, Owner, Painter};
use kinetra::math::Vec3;
use kinetra::{BodyKind, Event, Number, World};

use crate::subject::{Control, Grip, Input, Player, Reading, Subject};
use hand::Hand;
use meter::Meter;
use timeline::Timeline;

pub struct Simulation<S: Number> {
    now: Moment<S>,
    timeline: Timeline<S>,
    meter: Meter,
    appearance: Appearance,
    shows_colliders: bool,
    /// The tick of the first step that froze something.
    frozen_at: Option<u64>,
}

/// All that decides what the next input does.
#[derive(Clone)]
struct Moment<S: Number> {
    tick: u64,
    world: World<S>,
    hand: Hand,
}

impl<S: Number> Moment<S> {
    fn step_length(&self) -> f64 {
        self.world.settings().expected_timestep
    }

    fn step(&mut self, input: &Input) -> Result<()> {
        let dt = self.step_length();
        controls::set(&mut self.world, &input.controls)?;
        input.steering.map_or(Ok(()), |steering| player::steer(&mut self.world, steering))?;
        self.hand.pull(&mut self.world, input.pull, dt)?;
        self.world.step(S::from_f64(dt))?;
        self.tick += 1;
        Ok(())
    }
}

impl<S: Number> Simulation<S> {
    /// It steps by the world's `expected_timestep`.
    pub fn new(world: World<S>) -> Result<Self> {
        let meter = Meter::new(&world)?;
        let now = Moment { tick: 0, world, hand: Hand::default() };
        let (timeline, appearance) = (Timeline::new(&now), Appearance::new());
        Ok(Self { now, timeline, meter, appearance, shows_colliders: false, frozen_at: None })
    }

    pub fn boxed(world: World<S>) -> Result<Box<dyn Subject>> {
        Ok(Box::new(Self::new(world)?))
    }

    #[cfg(test)]
    pub fn world(&self) -> &World<S> {
        &self.now.world
    }
}

impl<S: Number> Subject for Simulation<S> {
    fn ticks(&self) -> RangeInclusive<u64> {
        self.timeline.ticks()
    }

    fn tick(&self) -> u64 {
        self.now.tick
    }

    fn time(&self) -> f64 {
        self.now.world.time()
    }

    fn step_length(&self) -> f64 {
        self.now.step_length()
    }

    fn seek(&mut self, tick: u64) -> Result<()> {
        self.timeline.seek(&mut self.now, tick)
    }

    fn step(&mut self, input: &Input) -> Result<()> {
        self.frozen_at = self.frozen_at.filter(|&tick| tick <= self.now.tick);
        self.meter.forget_after(self.now.tick);
        // A copy from the timeline has it off.
        self.now.world.set_profiling(true);
        self.timeline.step(&mut self.now, input)?;
        self.meter.count_step(&self.now.world);
        if self.now.world.events().iter().any(|it| matches!(it, Event::Frozen(_) | Event::DeformableFrozen(_))) {
            self.frozen_at.get_or_insert(self.now.tick);
        }
        Ok(())
    }

    fn refresh(&mut self, colliders_only: bool) {
        if colliders_only != self.shows_colliders {
            self.shows_colliders = colliders_only;
            self.appearance = if colliders_only { Appearance::of_colliders() } else { Appearance::new() };
        }
        self.appearance.update(&self.now.world);
    }

    fn figures(&self) -> &[Figure] {
        self.appearance.figures()
    }

    fn up(&self) -> Vec3<f64> {
        self.appearance.up()
    }

    fn is_simulated(&self) -> bool {
        true
    }

    fn warnings(&self) -> Vec<String> {
        let frozen = self.frozen_at.map(|tick| format!("something stopped being finite in step {tick}, and is frozen"));
        frozen.into_iter().chain(self.appearance.warnings().iter().map(ToString::to_string)).collect()
    }

    fn draw_overlays(&self, mut overlays: Overlays, painter: &mut dyn Painter) {
        if overlays.forces || overlays.wheels {
            // A typical weight is about half as long as the view is high.
            overlays.force_scale = 16.0 * overlays.marker_size / self.meter.typical_weight();
        }
        overlays.draw(&self.now.world, painter);
    }

    fn controls(&self) -> Vec<Control> {
        controls::list(&self.now.world)
    }

    fn grip(&self, owner: Owner, point: Vec3<f64>) -> Option<Grip> {
        hand::grip(&self.now.world, owner, point)
    }

    fn place_of(&self, grip: Grip) -> Option<Vec3<f64>> {
        Some(match grip {
            Grip::Body(body, point) => self.now.world.body(body).ok()?.pose().cast() * point,
            Grip::Vertex(deformable, vertex) => self.now.world.deformable(deformable).ok()?.vertex(vertex).ok()?.cast(),
        })
    }

    fn is_scenery(&self, owner: Owner) -> bool {
        matches!(owner, Owner::Body(body) if self.now.world.body(body).is_ok_and(|it| it.kind() == BodyKind::Fixed))
    }

    fn player(&self) -> Option<Player> {
        player::describe(&self.now.world)
    }

    fn take_reading(&mut self) {
        self.meter.take_reading(&self.now.world, self.now.tick, *self.timeline.ticks().start());
    }

    fn readings(&self) -> &VecDeque<Reading> {
        self.meter.readings()
    }
}
