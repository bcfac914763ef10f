//! The resident memory of a world alone, for each body with its contacts or joints. It reads Linux's `/proc`.

use std::process::Command;

use kinetra_samples::{Outcome, Sample};
use kinetra_world::Settings;

/// Each has about 40,000 bodies.
const SCENES: [&str; 3] = ["pyramid", "pile", "net"];

fn peak_bytes() -> Outcome<usize> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(1024 * peak.ok_or("the status has no peak of memory")?.trim().parse::<usize>()?)
}

fn weigh(scene: &str) -> Outcome {
    let (before, settings) = (peak_bytes()?, Settings::default().with_sleep(false));
    let (mut sample, steps) = match scene {
        "pyramid" => (Sample::<f32>::pyramid(283, settings)?, 10),
        "pile" => (Sample::pile([100, 100, 4], settings)?, 90),
        _ => (Sample::net(200, settings)?, 10),
    };
    (1..steps).try_for_each(|_| sample.step().map(drop))?;
    let (contacts, bodies) = (sample.step()?.contacts, sample.world.bodies().count());
    println!("{scene}: {bodies} bodies, {contacts} contacts, {} bytes a body", (peak_bytes()? - before) / bodies);
    Ok(())
}

fn main() -> Outcome {
    if let Some(scene) = std::env::args().find(|argument| SCENES.contains(&argument.as_str())) {
        return weigh(&scene);
    }
    // Each in a process of its own, which has no freed memory to use again.
    for scene in SCENES {
        if !Command::new(std::env::current_exe()?).arg(scene).status()?.success() {
            return Err(format!("{scene} failed").into());
        }
    }
    Ok(())
}
