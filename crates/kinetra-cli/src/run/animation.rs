//! `--out FILE.glb`: a run as an animated glTF file.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kinetra::Number;
use kinetra::draw::Recording;

use super::trajectory::same_file;
use super::{Arguments, Progress, Simulation};
use crate::output;

const FRAMES_PER_SECOND: f64 = 30.0;

pub struct Animation<'a> {
    path: &'a Path,
    recording: Recording,
}

impl<'a> Animation<'a> {
    /// `None` unless `--out` names a glTF file. What would fail after the run is refused here.
    pub fn asked_by(arguments: &'a Arguments) -> Result<Option<Self>> {
        let ends_in = |path: &Path, end| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
        let Some(path) = arguments.out.as_deref().filter(|path| ends_in(path, "glb") || ends_in(path, "gltf")) else {
            ensure!(arguments.fps.is_none(), "--fps is for an animation; give --out FILE.glb");
            return Ok(None);
        };
        let shown = path.display();
        ensure!(ends_in(path, "glb"), "--out {shown}: glTF is written in its binary form; end the name in .glb");
        let mut inputs = arguments.states.iter().chain(&arguments.controls).chain([&arguments.model.path]);
        ensure!(!inputs.any(|input| same_file(input, path)), "--out {shown} is an input; name another file");
        kinetra_files::Draft::create(path).with_context(|| format!("cannot write {shown}"))?;
        let recording = Recording::new(arguments.fps.unwrap_or(FRAMES_PER_SECOND)).context("--fps")?;
        Ok(Some(Self { path, recording }))
    }

    /// Steps one world after another, and writes the file. Returns the wall time of the stepping alone.
    pub fn film<S: Number>(
        mut self,
        simulations: &mut [Simulation<S>],
        steps: u64,
        progress: &Progress,
    ) -> Result<Duration> {
        let mut stepping = Duration::ZERO;
        for simulation in simulations {
            self.recording.capture(&simulation.world)?;
            for _ in 0..steps {
                let start = Instant::now();
                simulation.step()?;
                stepping += start.elapsed();
                self.recording.record(&simulation.world)?;
                progress.count_steps(1);
            }
            self.recording.capture(&simulation.world)?;
        }
        self.recording.warnings().iter().for_each(output::warn);
        self.recording.write_file(self.path).context("cannot write the animation").map(|()| stepping)
    }
}
