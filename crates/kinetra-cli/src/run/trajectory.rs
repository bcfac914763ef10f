//! Writing every step's coordinates, vertices and sensor values to a CSV file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use kinetra::dynamics::Model;
use kinetra::{Number, Scene};
use kinetra_files::Draft;

use super::{Arguments, Simulation};
use crate::coordinates::{position_names, sensor_names, velocity_names};
use crate::output::printable;

/// A file keeps its old content until the run has ended. A pipe or a device gets each row as it comes.
enum Destination {
    File(Draft),
    Stream(File),
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        match path.metadata() {
            Ok(found) if !found.is_file() => File::create(path).map(Self::Stream),
            _ => Draft::create(path).map(Self::File),
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::File(draft) => draft.write(bytes),
            Self::Stream(stream) => stream.write(bytes),
        }
    }

    /// Neither has a buffer.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Trajectory {
    path: PathBuf,
    writer: csv::Writer<Destination>,
    /// The state, the time and the coordinates of the row that has been begun.
    row: (usize, f64, Vec<f64>, Vec<f64>),
    vertices: Vec<[f64; 3]>,
}

impl Trajectory {
    /// Starts the file that `--out` names, if any.
    pub fn create(arguments: &Arguments, scene: &Scene, model: &Model<f64>) -> Result<Option<Self>> {
        let Some(path) = arguments.out.clone() else { return Ok(None) };
        let mut inputs = arguments.states.iter().chain(&arguments.controls).chain([&arguments.model.path]);
        ensure!(
            !inputs.any(|input| same_file(input, &path)),
            "--out {} is an input; name another file",
            path.display()
        );

        let positions = position_names(model).into_iter().map(|name| format!("qpos.{name}"));
        let velocities = velocity_names(model).into_iter().map(|name| format!("qvel.{name}"));
        let header = ["state".to_owned(), "time".to_owned()].into_iter().chain(positions).chain(velocities);
        let header = header.chain(scene.deformables().iter().flat_map(|it| {
            (0..it.vertices.len())
                .flat_map(move |index| ["x", "y", "z"].map(|axis| format!("vertex.{}.{index}.{axis}", it.name)))
        }));
        let header = header.chain(sensor_names(scene).into_iter().map(|name| format!("sensor.{name}")));
        // Each begins with a word, so it is no formula. Nor may a spreadsheet that splits at `;` or a tab find one in it.
        let header = header.map(|heading| printable(&heading).replace(';', r"\u{3b}"));
        let mut writer = csv::Writer::from_writer(Destination::open(&path).with_context(|| cannot_write(&path))?);
        writer.write_record(header).with_context(|| cannot_write(&path))?;
        Ok(Some(Self { path, writer, row: Default::default(), vertices: Vec::new() }))
    }

    /// Begins a row for the world with this index. The sensors of its state are read by the step from there.
    pub fn begin_row<S: Number>(&mut self, index: usize, simulation: &Simulation<S>) -> Result<()> {
        let (qpos, qvel) = simulation.coordinates()?;
        self.row = (index, simulation.time(), qpos, qvel);
        self.vertices = simulation.vertices()?;
        Ok(())
    }

    pub fn end_row(&mut self, sensordata: &[f64]) -> Result<()> {
        self.writer.serialize((&self.row, &self.vertices, sensordata)).with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let finished = match self.writer.into_inner() {
            Ok(Destination::File(draft)) => draft.finish(),
            Ok(Destination::Stream(_)) => Ok(()),
            Err(error) => Err(error.into_error()),
        };
        finished.with_context(|| cannot_write(&self.path))
    }
}

pub fn same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
