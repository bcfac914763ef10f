//! What fixed point costs: a step of about 1,000 awake bodies, beside the same step in `f64` without lanes.

use std::time::Instant;

use kinetra_math::{Fixed, InstructionSet};
use kinetra_samples::{Outcome, Sample};
use kinetra_world::{Number, Settings};

const STRETCHES: usize = 12;
const STEPS: u32 = 10;
const RUNS: usize = 3;

fn main() -> Outcome {
    let settings = Settings::default().with_sleep(false).with_instruction_set(InstructionSet::Scalar);
    println!("{:28} {:>9} {:>9} {:>6}", "ms a step", "f64", "fixed", "ratio");
    compare("a pile of 1,000, as it falls", &Sample::pile([10; 3], settings)?, &Sample::pile([10; 3], settings)?)?;
    compare("a pyramid of 990", &Sample::pyramid(44, settings)?, &Sample::pyramid(44, settings)?)?;
    compare("8 robots", &Sample::robots(8, settings)?, &Sample::robots(8, settings)?)
}

/// The two take turns, and each stretch of steps counts with its best time, so that a noisy machine treats both alike.
fn compare(name: &str, floating: &Sample<f64>, fixed: &Sample<Fixed>) -> Outcome {
    let mut best = [[f64::MAX; 2]; STRETCHES];
    for _ in 0..RUNS {
        let (mut floating, mut fixed) = (floating.clone(), fixed.clone());
        for best in &mut best {
            *best = [best[0].min(time_step(&mut floating)?), best[1].min(time_step(&mut fixed)?)];
        }
    }
    let [floating, fixed] = [0, 1].map(|side| best.iter().map(|best| best[side]).sum::<f64>() / STRETCHES as f64);
    println!("{name:28} {:9.2} {:9.2} {:6.2}", floating * 1e3, fixed * 1e3, fixed / floating);
    Ok(())
}

/// The mean time of the next few steps (s).
fn time_step<S: Number>(sample: &mut Sample<S>) -> Outcome<f64> {
    let start = Instant::now();
    (0..STEPS).try_for_each(|_| sample.step().map(drop))?;
    Ok(start.elapsed().as_secs_f64() / f64::from(STEPS))
}
