//! Random calls across the whole API, valid and not, with ordinary and with extreme numbers.
//!
//! No call may panic or hang. One that is refused changes nothing. All state stays finite, and a distant witness moves
//! to the bit as its twin does in a world of its own.
//!
//! A run is a row of episodes, each with its own seed and world. `KINETRA_SOAK=7,1000000` starts from seed 7 and makes
//! a million calls. A failure gives its episode's seed, and the fewest of its calls that still fail.

mod descriptions;
mod dice;
mod readings;
mod run;
mod scenes;
mod things;
mod worlds;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use fastrand::Rng;
use kinetra::draw::{Appearance, Recording};
use kinetra::math::Fixed;
use kinetra::prelude::*;
use kinetra::{Batch, History, Number, Snapshot, StepReport};

use dice::Dice;
use run::Run;

const CALLS_IN_AN_EPISODE: usize = 400;
const WITNESS_LAYER: u32 = 1 << 31;
/// A call takes milliseconds. This only turns a hang into a message.
const PATIENCE: Duration = Duration::from_secs(120);

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// What a program keeps beside its world.
struct Kit<S: Number> {
    /// The witness, alone.
    twin: World<S>,
    /// Of the world and of the twin.
    snapshots: [Snapshot<S>; 2],
    history: History<S, World<S>>,
    batch: Batch<S>,
    scene: Scene,
    context: Context<S>,
    appearance: Appearance,
    recording: Recording,
    sights: Sights,
}

/// How often steps showed each thing.
#[derive(Debug, Default)]
struct Sights(BTreeMap<String, usize>);

impl Sights {
    fn note<S: Number>(&mut self, world: &World<S>, report: StepReport<S>) {
        let solver = format!("{:?} contacts", world.settings().solver);
        *self.0.entry(solver).or_default() += report.contacts;
        for event in world.events() {
            *self.0.entry(format!("{event:?}").chars().take_while(|it| it.is_alphabetic()).collect()).or_default() += 1;
        }
    }
}

/// What an operation may change, beside the world.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    World,
    Batch,
    Scene,
}

/// What an operation must be seen to refuse.
#[derive(Clone, Copy)]
enum Refuses {
    Never,
    Handles,
    Values,
}

struct Operation<S: Number> {
    name: &'static str,
    refuses: Refuses,
    subject: Subject,
    weight: usize,
    call: fn(&mut World<S>, &mut Dice, &mut Kit<S>) -> Outcome,
}

/// Each row is what it refuses, its name, perhaps how much more often it comes, and the call.
macro_rules! operations {
    (
        |$world:ident, $dice:ident, $kit:ident| in $subject:ident:
        $($refuses:ident $name:ident $(* $weight:literal)? => $call:expr;)*
    ) => {
        vec![$(Operation {
            name: stringify!($name),
            refuses: super::Refuses::$refuses,
            subject: super::Subject::$subject,
            weight: [1, $($weight)?].into_iter().product(),
            call: |$world, $dice, $kit| {
                _ = (&$world, &$dice, &$kit);
                let _answer = $call;
                Ok(())
            },
        }),*]
    };
}

use operations;

/// Those that leave the world in its place, and keep nothing beside it.
fn edits<S: Number>() -> Vec<Operation<S>> {
    use things::*;
    let groups = [bodies, constraints, characters_and_vehicles, deformables, spawns, worlds::steps, readings::queries];
    groups.into_iter().flat_map(|group| group()).collect()
}

fn all_operations<S: Number>() -> Vec<Operation<S>> {
    let groups = [edits, worlds::rollbacks, worlds::batches, scenes::operations, readings::dynamics, readings::drawing];
    groups.into_iter().flat_map(|group| group()).collect()
}

#[derive(Clone, Copy)]
struct Call {
    operation: usize,
    seed: u64,
    /// That an argument is wild.
    odds: f64,
}

/// Ordinary calls that fill a world, and then calls of any kind. Some episodes are wilder than others.
///
/// The `wanted` operations come more often.
fn plan<S: Number>(operations: &[Operation<S>], seed: u64, wanted: &[&str]) -> Vec<Call> {
    let random = &mut Rng::with_seed(seed);
    let named = |name: &str| operations.iter().position(|it| it.name == name).unwrap();
    let things =
        ["spawn", "add_constraint", "add_vehicle", "add_character", "add_deformable", "add_compliant_distance"];
    let first = ["set_settings"].into_iter().chain(["add_body"; 6]).chain(things).chain(["add_vehicle"; 2]);
    let mut calls: Vec<_> = first.map(|it| Call { operation: named(it), seed: random.u64(..), odds: 0.0 }).collect();
    let mut tickets: Vec<_> = operations.iter().enumerate().flat_map(|(index, it)| vec![index; it.weight]).collect();
    tickets.extend(wanted.iter().cycle().take(tickets.len()).map(|&it| named(it)));
    let wild_share = [0.05, 0.3, 0.6][random.usize(..3)];
    calls.resize_with(CALLS_IN_AN_EPISODE, || {
        let odds = if random.f64() < wild_share { [0.1, 0.4][random.usize(..2)] } else { 0.0 };
        Call { operation: tickets[random.usize(..tickets.len())], seed: random.u64(..), odds }
    });
    calls
}

/// What a run has seen.
#[derive(Default)]
struct Tally {
    /// By operation, the count of each answer.
    answers: BTreeMap<&'static str, [usize; 3]>,
    sights: Sights,
    failures: Vec<String>,
}

impl Tally {
    /// The operations that have not been both taken and refused.
    fn untried(&self) -> Vec<&'static str> {
        let is_tried = |it: &Operation<f64>| {
            let [taken, stale, refused] = self.answers.get(it.name).copied().unwrap_or_default();
            taken > 0 && [true, stale > 0, refused > 0][it.refuses as usize]
        };
        all_operations().iter().filter(|it| !is_tried(it)).map(|it| it.name).collect()
    }
}

/// A message without its particulars.
fn gist(message: &str) -> &str {
    message.split(':').next().unwrap_or(message)
}

/// The seed, and the call that is being made.
type Progress = Sender<(u64, usize, &'static str)>;

struct Episode<'a, S: Number> {
    seed: u64,
    operations: Vec<Operation<S>>,
    progress: &'a Progress,
}

impl<S: Number> Episode<'_, S> {
    /// A failure has its message, and each call up to it with its wild numbers.
    fn play(&self, calls: &[Call], tally: &mut Tally) -> Result<(), (String, Vec<String>)> {
        let (mut run, mut story) = (Run::<S>::new(), Vec::new());
        for (index, &call) in calls.iter().enumerate() {
            let operation = &self.operations[call.operation];
            _ = self.progress.send((self.seed, index, operation.name));
            let answer = catch_unwind(AssertUnwindSafe(|| run.make(operation, call)));
            story.push((operation.name, run.dice.wild.clone()));
            let answer = answer.map_err(|panic| {
                let message =
                    panic.downcast_ref::<String>().cloned().or(panic.downcast_ref::<&str>().map(|&it| it.into()));
                (message.unwrap_or_default(), story.iter().map(|(name, wild)| format!("{name}{wild:?}")).collect())
            })?;
            tally.answers.entry(operation.name).or_default()[answer as usize] += 1;
        }
        run.kit.sights.0.into_iter().for_each(|(sight, count)| *tally.sights.0.entry(sight).or_default() += count);
        Ok(())
    }

    /// Leaves out ever shorter stretches of the calls, as long as they fail in the same way.
    fn shorten(&self, mut calls: Vec<Call>, (mut message, mut story): (String, Vec<String>)) -> String {
        let mut stretch = story.len();
        calls.truncate(stretch);
        while stretch > 1 {
            stretch = stretch.div_ceil(2);
            for start in (0..calls.len()).step_by(stretch).rev() {
                let rest =
                    [&calls[..start.min(calls.len())], calls.get(start + stretch..).unwrap_or_default()].concat();
                if let Err(failure) = self.play(&rest, &mut Tally::default())
                    && gist(&failure.0) == gist(&message)
                {
                    (message, story) = failure;
                    calls = rest[..story.len()].to_vec();
                }
            }
        }
        format!("{message}\n    after {}", story.join(", "))
    }
}

fn episode<S: Number>(seed: u64, wanted: &[&str], tally: &mut Tally, progress: &Progress) {
    let episode = Episode { seed, operations: all_operations::<S>(), progress };
    let calls = plan(&episode.operations, seed, wanted);
    if let Err(failure) = episode.play(&calls, tally) {
        let (number, index) = (std::any::type_name::<S>(), failure.1.len() - 1);
        let place = format!("seed {seed}, in {number}, call {index}, {}", failure.1[index]);
        let is_new = !tally.failures.iter().any(|it| it.contains(gist(&failure.0)));
        let cause = if is_new { episode.shorten(calls, failure) } else { failure.0 };
        println!("{place}: {cause}");
        tally.failures.push(format!("{place}: {cause}"));
    }
}

/// Without a length, it goes on until every operation has been both taken and refused.
fn soak(first_seed: u64, length: Option<usize>, progress: &Progress) -> Tally {
    let mut tally = Tally::default();
    for (done, seed) in (first_seed..).enumerate().take(length.map_or(60, |it| it.div_ceil(CALLS_IN_AN_EPISODE))) {
        let is_topping_up = length.is_none() && done >= 6;
        let wanted = if is_topping_up { tally.untried() } else { Vec::new() };
        if is_topping_up && (wanted.is_empty() || !tally.failures.is_empty()) {
            break;
        }
        [episode::<f64>, episode::<f32>, episode::<Fixed>][seed as usize % 3](seed, &wanted, &mut tally, progress);
    }
    tally
}

fn seed_and_length() -> (u64, Option<usize>) {
    let Ok(asked) = std::env::var("KINETRA_SOAK") else { return (0, None) };
    let (seed, length) = asked.split_once(',').expect("KINETRA_SOAK is a seed, a comma and a number of calls");
    (seed.parse().unwrap(), Some(length.parse().unwrap()))
}

#[test]
fn random_calls_do_no_harm() {
    let (seed, length) = seed_and_length();
    let (progress, watch) = channel();
    let (worker, mut last) = (std::thread::spawn(move || soak(seed, length, &progress)), None);
    loop {
        match watch.recv_timeout(PATIENCE) {
            Ok(call) => last = Some(call),
            Err(RecvTimeoutError::Timeout) => panic!("this seed, call and operation hang: {last:?}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let tally = worker.join().unwrap();
    let [taken, stale, refused] = [0, 1, 2].map(|answer| tally.answers.values().map(|it| it[answer]).sum::<usize>());
    println!("{} operations: {taken} calls taken, {stale} with stale handles, {refused} refused", tally.answers.len());
    println!("{:?}\n{:?}", tally.sights.0, tally.answers);
    assert!(tally.failures.is_empty(), "{}", tally.failures.join("\n"));
    if length.is_none_or(|length| length >= 100_000) {
        assert_eq!(tally.untried(), [""; 0]);
    }
}

/// One world is filled, abused and emptied again and again. Slots come in another order each time, so a buffer may
/// still meet a new peak. But soon a cycle keeps not a byte, and the later ones together keep less than the first.
#[test]
fn memory_does_not_grow() {
    let ((seed, length), operations, mut run) = (seed_and_length(), edits::<f64>(), Run::<f64>::new());
    let calls = plan(&operations, seed, &[]);
    let mut cycle = || {
        calls.iter().for_each(|&call| _ = run.make(&operations[call.operation], call));
        run.thin_out(0);
        run.world.add_body(&Body::fixed().with_collider(Collider::plane())).unwrap();
    };
    let (least_cycles, mut kept) = (length.map_or(6, |calls| 6 + calls / (10 * CALLS_IN_AN_EPISODE)), Vec::new());
    while kept.len() < least_cycles || (kept.iter().all(|&bytes| bytes > 0) && kept.len() < 40) {
        kept.push(allocation_counter::measure(&mut cycle).bytes_current);
    }
    println!("bytes kept by each cycle: {kept:?}");
    assert!(kept.iter().any(|&bytes| bytes <= 0) && kept[1..].iter().sum::<i64>() < kept[0], "{kept:?}");
}

/// Episodes that long runs have found fault in. They repeat only while the list of operations stays as it is.
#[test]
fn episodes_that_once_failed_do_no_harm() {
    let (progress, _watch) = channel();
    for seed in [5096, 5211, 5523, 6213, 6249, 6525, 6994, 7423] {
        assert_eq!(soak(seed, Some(1), &progress).failures, [""; 0]);
    }
}
