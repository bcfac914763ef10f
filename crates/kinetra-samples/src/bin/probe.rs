//! Prints hashes of samples, for `.ci/platforms` to compare between builds.
//!
//! Each argument is a way to run them all: a number of threads and an instruction set, as in `8:avx2`. Each line has
//! a sample, a number type, a hash and the way. With the one argument `fixed` or `f64` it only steps the sample of
//! everything in that type, for `.ci/no_floating_point.py` to watch. With `count`, some work and an instruction set, it
//! takes a few steps for `.ci/inlining.py` to count.

use kinetra_math::functions::*;
use kinetra_math::{Fixed, InstructionSet, Vec3};
use kinetra_samples::{Outcome, Sample};
use kinetra_scene::{FrictionCone, OptimizerOptions, Solver};
use kinetra_world::{Number, Settings};
use xxhash_rust::xxh3::Xxh3;

const STEPS: u32 = 60;

fn main() -> Outcome {
    let mut ways: Vec<String> = std::env::args().skip(1).collect();
    if ways == ["fixed"] {
        return history(Sample::<Fixed>::everything(Settings::default())?, STEPS).map(drop);
    } else if ways == ["f64"] {
        return history(Sample::<f64>::everything(Settings::default())?, 1).map(drop);
    } else if let [count, work, set] = &ways[..]
        && count == "count"
    {
        return step_for_counting(work, Settings::default().with_sleep(false).with_instruction_set(set_named(set)?));
    } else if ways.is_empty() {
        ways = vec!["1:scalar".into(), "1:baseline".into()];
    }
    for way in &ways {
        let (threads, name) = way.split_once(':').ok_or("give threads and an instruction set, as in 8:avx2")?;
        let set = set_named(name)?;
        let settings = Settings::default().with_threads(threads.parse()?).with_instruction_set(set);
        let way = format!("{threads}:{:?}", set.min(InstructionSet::detect()));
        report::<f32>(settings, &way)?;
        report::<f64>(settings, &way)?;
        report::<Fixed>(settings, &way)?;
    }
    Ok(())
}

fn set_named(name: &str) -> Outcome<InstructionSet> {
    let is_named = |set: &&InstructionSet| format!("{set:?}").eq_ignore_ascii_case(name);
    Ok(*InstructionSet::ALL.iter().find(is_named).ok_or(format!("no instruction set is named {name}"))?)
}

fn step_for_counting(work: &str, settings: Settings) -> Outcome {
    #[inline(never)]
    fn counted_steps(sample: &mut Sample<f32>) -> Outcome {
        (0..3).try_for_each(|_| sample.step().map(drop))
    }
    let mut sample = match work {
        "pyramid" => Sample::pyramid(20, settings)?,
        "net" => Sample::net(16, settings)?,
        "newton" => Sample::robots(1, settings.with_solver(Solver::Newton))?,
        feature => Sample::feature(feature, Vec3::ZERO, settings)?,
    };
    // The first steps find every pair, and the robot takes longer to land.
    let uncounted = if work == "newton" { 40 } else { 2 };
    (0..uncounted).try_for_each(|_| sample.step().map(drop))?;
    counted_steps(&mut sample)
}

fn report<S: Number>(settings: Settings, way: &str) -> Outcome {
    let say = |sample: &str, hash: u64| print_line(&format!("{sample} {} {hash:016x} {way}", S::NAME));
    say("functions", hash_of_functions::<S>());
    say("everything", history(Sample::<S>::everything(settings)?, STEPS)?);
    // Large enough for threads to share one island.
    say("pyramid", history(Sample::<S>::pyramid(46, settings)?, 2)?);
    if !S::IS_FIXED_POINT {
        let elliptic = OptimizerOptions::default().with_cone(FrictionCone::Elliptic);
        let newton = settings.with_solver(Solver::Newton).with_optimizer(elliptic);
        say("newton", history(Sample::<S>::robots(8, newton)?, STEPS)?);
    }
    Ok(())
}

/// A hash of the state, the number of events and the readings after every step.
fn history<S: Number>(mut sample: Sample<S>, steps: u32) -> Outcome<u64> {
    let mut hasher = Xxh3::new();
    for _ in 0..steps {
        if sample.step()?.frozen > 0 {
            return Err("a body froze".into());
        }
        // Adding zero makes the two zeros one.
        let readings = sample.readings.iter().map(|&reading| (reading + S::ZERO).bits());
        let words = readings.chain([sample.world.state_hash(), sample.world.events().len() as u64]);
        words.for_each(|word| hasher.update(&word.to_le_bytes()));
    }
    Ok(hasher.digest())
}

fn hash_of_functions<S: Number>() -> u64 {
    let mut hasher = Xxh3::new();
    for step in 1..1000 {
        let (share, size) = (S::from_int(step) / S::from_int(1000), S::from_int(step * step) / S::from_int(77));
        let angles = [sin(size), cos(size), tan(size), asin(share), acos(share), atan(size), atan2(share, -size)];
        let growths = [exp(share), exp_m1(share), tanh(share), ln(size), log2(size), log10(size), pow(size, share)];
        let results = angles.into_iter().chain(growths).chain([sqrt(size), cbrt(size), hypot(size, share)]);
        results.for_each(|result| hasher.update(&result.bits().to_le_bytes()));
    }
    hasher.digest()
}

#[cfg(not(target_family = "wasm"))]
fn print_line(line: &str) {
    println!("{line}");
}

/// WebAssembly has no output of its own.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "a function of the host")]
fn print_line(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn put_byte(byte: u32);
    }
    line.bytes().chain([b'\n']).for_each(|byte| put_byte(byte.into()));
}
