//! A ring of the most recent ticks.

use std::ops::Range;

use super::Snapshot;
use crate::error::{Checked, require};
use crate::{Number, World, WorldError};

/// The states in which a world and a game began their most recent ticks.
///
/// `G` is whatever else must roll back with the world: scores, timers, lists of handles. It is copied by
/// [`Clone::clone_from`]. A *tick* is one call of the game's own function, which gives input and steps the world.
#[derive(Clone, Debug)]
pub struct History<S: Number = f32, G = ()> {
    capacity: u64,
    /// Tick `t` is at `(t − origin) % capacity`. It grows until the ring is full.
    ring: Vec<(Snapshot<S>, G)>,
    origin: u64,
    held: Range<u64>,
    /// The first tick that has never been simulated.
    frontier: u64,
}

impl<S: Number, G: Clone> History<S, G> {
    /// One that keeps `capacity` ticks, and is about to take tick 0.
    pub fn new(capacity: usize) -> Result<Self, WorldError> {
        Self::starting_at(0, capacity)
    }

    /// One that is about to take `tick`, as for a player who joins late.
    pub fn starting_at(tick: u64, capacity: usize) -> Result<Self, WorldError> {
        require(capacity > 0, "a history's capacity", "at least 1")?;
        require(tick < 1 << 63, "the first tick", "below 2^63")?;
        Ok(Self { capacity: capacity as u64, ring: Vec::new(), origin: tick, held: tick..tick, frontier: tick })
    }

    /// The tick that [`Self::advance`] takes next.
    pub fn next_tick(&self) -> u64 {
        self.held.end
    }

    /// The ticks whose first states it holds.
    pub fn ticks(&self) -> Range<u64> {
        self.held.clone()
    }

    fn place(&self, tick: u64) -> usize {
        ((tick - self.origin) % self.capacity) as usize
    }

    fn find(&self, tick: u64) -> Checked<usize> {
        let Range { start: first, end } = self.held;
        let unknown = WorldError::UnknownTick { tick, first, count: end - first };
        if self.held.contains(&tick) { Ok(self.place(tick)) } else { Err(unknown) }
    }

    /// The world as `tick` began, to read and to query: a shot can be cast at what its shooter saw.
    pub fn world_at(&self, tick: u64) -> Result<&World<S>, WorldError> {
        Ok(self.ring[self.find(tick)?].0.world())
    }

    /// The game's state as `tick` began.
    pub fn game_at(&self, tick: u64) -> Result<&G, WorldError> {
        Ok(&self.ring[self.find(tick)?].1)
    }

    /// The world and the game's state as `tick` began, to correct before resimulating from there.
    pub fn amend(&mut self, tick: u64) -> Result<(&mut World<S>, &mut G), WorldError> {
        let place = self.find(tick)?;
        let (snapshot, game) = &mut self.ring[place];
        Ok((&mut snapshot.0, game))
    }

    /// Saves both states, and calls `simulate` with the next tick. The oldest tick makes room for it.
    ///
    /// If that fails, both are put back as they were, and the tick is still the next.
    pub fn advance<E>(
        &mut self,
        world: &mut World<S>,
        game: &mut G,
        simulate: impl FnOnce(u64, &mut World<S>, &mut G) -> Result<(), E>,
    ) -> Result<(), E> {
        let (tick, place) = (self.held.end, self.place(self.held.end));
        match self.ring.get_mut(place) {
            Some((snapshot, saved)) => {
                world.save(snapshot);
                saved.clone_from(game);
            }
            None => self.ring.push((world.snapshot(), game.clone())),
        }
        self.held.start = self.held.start.max((tick + 1).saturating_sub(self.capacity));
        world.replaying = tick < self.frontier;
        let outcome = simulate(tick, world, game);
        match outcome {
            Ok(()) => (self.held.end, self.frontier) = (tick + 1, self.frontier.max(tick + 1)),
            Err(_) => self.put_back(place, world, game),
        }
        outcome
    }

    fn put_back(&self, place: usize, world: &mut World<S>, game: &mut G) {
        let (snapshot, saved) = &self.ring[place];
        world.restore(snapshot);
        game.clone_from(saved);
    }

    /// Goes back to the start of `tick`, which becomes the next, and forgets the later ones.
    pub fn roll_back(&mut self, tick: u64, world: &mut World<S>, game: &mut G) -> Result<(), WorldError> {
        self.put_back(self.find(tick)?, world, game);
        (self.held.end, world.replaying) = (tick, true);
        Ok(())
    }

    /// [Rolls back](Self::roll_back) to `tick`, and [advances](Self::advance) to the present again.
    pub fn resimulate<E: From<WorldError>>(
        &mut self,
        tick: u64,
        world: &mut World<S>,
        game: &mut G,
        mut simulate: impl FnMut(u64, &mut World<S>, &mut G) -> Result<(), E>,
    ) -> Result<(), E> {
        let present = self.held.end;
        self.roll_back(tick, world, game)?;
        (tick..present).try_for_each(|_| self.advance(world, game, &mut simulate))
    }
}

impl<S: Number> World<S> {
    /// Whether a [`History`] has taken the present tick before, so that [`Self::events`] are *replayed*: those that
    /// were not mispredicted have had their sounds and sparks. It holds from a rollback until the first new tick.
    pub fn is_replaying(&self) -> bool {
        self.replaying
    }
}
