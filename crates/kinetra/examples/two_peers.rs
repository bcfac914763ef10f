//! Two players push their balls at a pile of crates, each on a machine of their own.
//!
//! Only inputs cross the network, late and out of order. Each peer predicts the other's input, rolls back when it
//! learns better, and ends on the same hash.

use std::collections::BTreeMap;

use kinetra::prelude::*;
use kinetra::{History, WorldError};

const TICKS: u64 = 600;
/// The longest that a packet is on its way, in ticks.
const MOST_DELAY: u64 = 9;

/// The stick's two axes, each −1, 0 or 1.
type Input = [i8; 2];

/// What rolls back with the world.
#[derive(Clone, Debug, Default, PartialEq)]
struct Score {
    hits: [u32; 2],
}

struct Peer {
    world: World,
    score: Score,
    history: History<f32, Score>,
    rules: Rules,
    rollbacks: u32,
}

/// All that a tick needs, and what it does outside the simulation.
struct Rules {
    balls: [BodyHandle; 2],
    /// By player, the inputs that are known.
    inputs: [BTreeMap<u64, Input>; 2],
    sounds: u32,
}

impl Rules {
    /// An input that has not arrived is taken to be the last one before it.
    fn input(&self, player: usize, tick: u64) -> Input {
        self.inputs[player].range(..=tick).next_back().map_or([0; 2], |(_, &input)| input)
    }

    fn play(&mut self, tick: u64, world: &mut World, score: &mut Score) -> Result<(), WorldError> {
        for (player, &ball) in self.balls.iter().enumerate() {
            let [x, y] = self.input(player, tick).map(f32::from);
            let homeward = world.body(ball)?.position() * -15.0;
            world.body_mut(ball)?.apply_force(Vec3::new(x, y, 0.0) * 60.0 + homeward)?;
        }
        world.step(1.0 / 60.0)?;
        for event in world.events() {
            let Event::Impact(impact) = event else { continue };
            for (hits, &ball) in score.hits.iter_mut().zip(&self.balls) {
                *hits += u32::from(impact.parties.iter().any(|party| party.body == ball));
            }
            self.sounds += u32::from(!world.is_replaying());
        }
        Ok(())
    }
}

impl Peer {
    fn new(world: World, balls: [BodyHandle; 2]) -> Result<Self, WorldError> {
        let (history, rules) =
            (History::new(MOST_DELAY as usize)?, Rules { balls, inputs: Default::default(), sounds: 0 });
        Ok(Self { world, score: Score::default(), history, rules, rollbacks: 0 })
    }

    /// Takes the other player's packets, and replays from the first tick that was predicted wrongly.
    fn receive(&mut self, player: usize, packets: impl Iterator<Item = (u64, Input)>) -> Result<(), WorldError> {
        let mut wrong = Vec::new();
        for (tick, input) in packets {
            wrong.extend((self.rules.input(player, tick) != input).then_some(tick));
            self.rules.inputs[player].insert(tick, input);
        }
        let Some(first) = wrong.into_iter().min() else { return Ok(()) };
        let Self { world, score, history, rules, rollbacks } = self;
        *rollbacks += 1;
        history.resimulate(first, world, score, |tick, world, score| rules.play(tick, world, score))
    }

    fn advance(&mut self) -> Result<(), WorldError> {
        let Self { world, score, history, rules, .. } = self;
        history.advance(world, score, |tick, world, score| rules.play(tick, world, score))
    }
}

fn arena() -> Result<(World, [BodyHandle; 2]), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.add_body(&Body::fixed().with_collider(Collider::plane()))?;
    for index in 0..27 {
        let place = [index % 3 - 1, index / 3 % 3 - 1, index / 9].map(|count| 0.4 * f64::from(count));
        let crate_ = Collider::cuboid([0.19, 0.19, 0.2])?.with_mass(1.0).at([0.0, 0.0, 0.2]);
        world.add_body(&Body::dynamic().at(place).with_collider(crate_))?;
    }
    let ball = Body::dynamic().with_collider(Collider::sphere(0.4)?.with_mass(8.0));
    let balls = [world.add_body(&ball.clone().at([-3.0, 0.0, 0.4]))?, world.add_body(&ball.at([3.0, 0.0, 0.4]))?];
    Ok((world, balls))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The second player joins with the first one's saved world, in which the same handles hold.
    let (world, balls) = arena()?;
    let joined = World::from_bytes(&world.to_bytes())?;
    let mut peers = [Peer::new(world, balls)?, Peer::new(joined, balls)?];

    let (mut random, mut sticks) = (fastrand::Rng::with_seed(1), [[0; 2]; 2]);
    // By sender: when each packet arrives, and its tick and input.
    let mut wires: [Vec<(u64, (u64, Input))>; 2] = Default::default();
    for now in 0..TICKS + MOST_DELAY {
        for (player, peer) in peers.iter_mut().enumerate() {
            let arrived = wires[1 - player].extract_if(.., |packet| packet.0 == now);
            peer.receive(1 - player, arrived.map(|packet| packet.1))?;
            if now < TICKS {
                if random.u8(..12) == 0 {
                    sticks[player] = [random.i8(-1..=1), random.i8(-1..=1)];
                }
                peer.rules.inputs[player].insert(now, sticks[player]);
                wires[player].push((now + random.u64(1..=MOST_DELAY), (now, sticks[player])));
                peer.advance()?;
            }
        }
    }

    for (player, Peer { world, score, rules, rollbacks, .. }) in peers.iter().enumerate() {
        let (hash, sounds) = (world.state_hash(), rules.sounds);
        println!("peer {player}: hash {hash:016x}, hits {:?}, {rollbacks} rollbacks, {sounds} sounds", score.hits);
    }
    match peers[0].world.diff(&peers[1].world) {
        Some(difference) => Err(difference.to_string().into()),
        None if peers[0].score != peers[1].score => Err("the scores differ".into()),
        None => Ok(()),
    }
}

#[test]
fn the_peers_agree() {
    main().unwrap();
}
