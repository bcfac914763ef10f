//! A world's appearance over time.

mod error;
mod gltf;
mod track;

use std::path::Path;

pub use error::RecordingError;
use kinetra_math::Vec3;
use kinetra_scene::Warning;
use kinetra_world::{Number, World};
use rustc_hash::FxHashMap;
use track::Track;

use crate::{Appearance, Figure};

/// No frame is added once the motion takes this many bytes. Browsers hold no larger file.
const MOST_BYTES: u64 = 1 << 31;

/// A frame that is early by less than this share of a period is due. Steps' lengths are rounded.
const EARLY: f64 = 1e-3;

/// Frames of a world's [`Appearance`], which are written as an animated glTF file, and read back to be replayed.
///
/// Bodies may come, go and change shape meanwhile. If the world's time goes back, as at a reset, the recording goes
/// on one frame later.
pub struct Recording {
    frames_per_second: f64,
    appearance: Appearance,
    /// The world's time when it was last seen, and what turns that into the recording's (s).
    seen: f64,
    offset: f64,
    times: Vec<f64>,
    up: Vec3<f64>,
    /// In the order of their first frames.
    tracks: Vec<Track>,
    /// By a figure's id.
    track_of: FxHashMap<u64, usize>,
    bytes: u64,
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Recording").field("frames", &self.times.len()).finish_non_exhaustive()
    }
}

impl Recording {
    /// One with no frame yet, for which [`Self::record`] takes this many in a simulated second.
    pub fn new(frames_per_second: f64) -> Result<Self, RecordingError> {
        if !(frames_per_second > 0.0 && frames_per_second.is_normal()) {
            return Err(RecordingError::FrameRate { given: frames_per_second });
        }
        let (appearance, times, tracks, track_of) = Default::default();
        Ok(Self {
            frames_per_second,
            appearance,
            seen: f64::INFINITY,
            offset: 0.0,
            times,
            up: Vec3::Z,
            tracks,
            track_of,
            bytes: 0,
        })
    }

    /// Takes a frame if one is due. Call it before the first step and after each.
    pub fn record<S: Number>(&mut self, world: &World<S>) -> Result<(), RecordingError> {
        if self.is_due(world.time()) { self.capture(world) } else { Ok(()) }
    }

    /// Takes a frame now, as is best at the end. It replaces the last one if the world's time is still the same.
    ///
    /// It fails once the recording is too large to grow, and keeps the frames that it has.
    pub fn capture<S: Number>(&mut self, world: &World<S>) -> Result<(), RecordingError> {
        self.appearance.update(world);
        self.add_frame(world.time())
    }

    /// The time of each frame since the first (s), ascending.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// What there is to draw in a frame, as [`Appearance::figures`] gave it but rounded to `f32`.
    pub fn frame(&self, index: usize) -> Option<Vec<Figure>> {
        (index < self.times.len()).then(|| self.tracks.iter().filter_map(|track| track.figure_at(index)).collect())
    }

    /// [`Appearance::up`] in the first frame. A glTF file has it turned to y.
    pub fn up(&self) -> Vec3<f64> {
        self.up
    }

    /// Why any visuals are not in it.
    pub fn warnings(&self) -> &[Warning] {
        self.appearance.warnings()
    }

    /// The bytes of a binary glTF 2.0 file, which needs no other file and no extension.
    pub fn to_glb(&self) -> Result<Vec<u8>, RecordingError> {
        gltf::write(self)
    }

    /// Reads what [`Self::to_glb`] wrote. No other glTF is a recording.
    pub fn from_glb(bytes: &[u8]) -> Result<Self, RecordingError> {
        gltf::read(bytes)
    }

    /// Writes [`Self::to_glb`] to a file. If that fails, the file is as it was.
    pub fn write_file(&self, path: impl AsRef<Path>) -> Result<(), RecordingError> {
        kinetra_files::replace(path.as_ref(), &self.to_glb()?).map_err(refusal_of(path.as_ref()))
    }

    /// Reads what [`Self::write_file`] wrote.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        Self::from_glb(&gltf::read_file(path.as_ref()).map_err(refusal_of(path.as_ref()))?)
    }

    /// The recording's time for the world's.
    fn follow_clock(&mut self, time: f64) -> f64 {
        if time < self.seen {
            self.offset = self.times.last().map_or(0.0, |last| last + 1.0 / self.frames_per_second) - time;
        }
        self.seen = time;
        time + self.offset
    }

    fn is_due(&mut self, time: f64) -> bool {
        let now = self.follow_clock(time);
        let periods = |time: f64| (time * self.frames_per_second + EARLY).floor();
        self.times.last().is_none_or(|&last| periods(now) > periods(last))
    }

    fn add_frame(&mut self, time: f64) -> Result<(), RecordingError> {
        if self.bytes > MOST_BYTES {
            return Err(RecordingError::TooLarge);
        }
        let now = self.follow_clock(time);
        let now = self.times.last().copied().filter(|&last| last >= now).inspect(|_| self.pop_frame()).unwrap_or(now);
        let frame = self.times.len();
        self.times.push(now);
        if frame == 0 {
            self.up = self.appearance.up();
        }
        for figure in self.appearance.figures() {
            let index = *self.track_of.entry(figure.id).or_insert_with(|| {
                self.tracks.push(Track::new(figure.clone(), frame));
                self.tracks.len() - 1
            });
            let track = &mut self.tracks[index];
            self.bytes -= track.bytes();
            track.push(figure);
            self.bytes += track.bytes();
        }
        self.bytes += 16;
        Ok(())
    }

    fn pop_frame(&mut self) {
        let end = self.times.len();
        self.times.pop();
        for track in self.tracks.iter_mut().filter(|track| track.frames.end == end) {
            self.bytes -= track.bytes();
            track.pop();
            self.bytes += track.bytes();
        }
        while let Some(track) = self.tracks.pop_if(|track| track.frames.is_empty()) {
            self.track_of.remove(&track.figure.id);
        }
    }
}

fn refusal_of(path: &Path) -> impl FnOnce(std::io::Error) -> RecordingError {
    |source| RecordingError::Io { path: path.into(), source }
}
