//! What is shown, and what the passing of time does to it.

pub mod input;

use std::time::Instant;

use anyhow::Result;
use input::Gesture;
use kinetra::draw::{Color, Owner, Painter};
use kinetra::math::{Vec3, exp};

use crate::camera::{Camera, HALF_VIEW, ViewPoint};
use crate::layers::{Layer, Layers};
use crate::pick;
use crate::source::{Opened, Source};
use crate::subject::{Control, Input, Pull, Subject};

/// The slowest and the fastest playing, as multiples of real time.
pub const SPEEDS: [f64; 2] = [1.0 / 64.0, 4.0];
/// A longer frame counts as this long (s).
const LONGEST_FRAME: f64 = 0.2;
/// A frame may spend this long on steps, or half the last frame's time if that is more (s).
const STEPPING_TIME: f64 = 0.012;
/// How fast the camera catches up with the player's place and heading (1/s).
const FOLLOWING_RATES: [f64; 2] = [10.0, 2.0];
const PULL_COLOR: Color = [1.0, 0.85, 0.1, 1.0];

pub struct Viewer {
    pub source: Source,
    /// Kept while a built-in scene is shown, to come back to.
    pub last_file: Option<Source>,
    pub subject: Box<dyn Subject>,
    /// From opening.
    pub warnings: Vec<String>,
    /// The last thing that failed.
    pub error: Option<String>,
    /// `None` for anything but a model.
    pub keyframes: Option<Vec<String>>,
    pub camera: Camera,
    /// The camera's first distance, which the ground's pattern suits (m).
    pub scale: f64,
    /// Along the vertical, the lowest point at the start or else zero (m).
    pub lowest: f64,
    pub layers: Layers,
    pub is_playing: bool,
    pub follows_player: bool,
    pub has_panels: bool,
    /// The wanted multiple of real time.
    pub speed: f64,
    /// The multiple that recent frames have reached.
    pub achieved_speed: f64,
    /// Time that is due and not yet stepped (s).
    owed: f64,
    pointer: ViewPoint,
    gesture: Option<Gesture>,
    /// The steering keys that are down, and those that were pressed since the last step.
    held: String,
    tapped: String,
    /// Until a steering key is pressed, a saved world's player keeps its own controls.
    has_steered: bool,
    changed_controls: Vec<(usize, f64)>,
}

impl Viewer {
    pub fn open(source: Source) -> Result<Self> {
        let Opened { mut subject, mut warnings, keyframes } = source.open()?;
        subject.refresh(false);
        warnings.extend(subject.warnings());
        let mut camera = Camera::new(Vec3::ZERO, 3.0, subject.up());
        match &source {
            Source::BuiltIn(scene) => (camera.target, camera.distance) = (scene.target.into(), scene.distance),
            Source::File(..) => frame(&mut camera, &*subject),
        }
        if let Some(player) = subject.player() {
            let own = pick::bounds(subject.figures().iter().filter(|it| it.owner() == Owner::Body(player.body)));
            camera.distance = own.map_or(camera.distance, |it| camera.distance.min(9.0 * it.half_extents().length()));
            camera.target = player.position;
            camera.turn_towards(camera.world_from_level * Vec3::new(1.0, 0.45, 0.0), 1.0);
        }
        let (up, bounds) = (subject.up(), pick::bounds(subject.figures()));
        Ok(Self {
            last_file: matches!(source, Source::File(..)).then(|| source.clone()),
            source,
            subject,
            warnings,
            error: None,
            keyframes,
            camera,
            scale: camera.distance,
            lowest: bounds.map_or(0.0, |it| it.center().dot(up) - it.half_extents().dot(up.abs())).min(0.0),
            layers: Layers::default(),
            is_playing: true,
            follows_player: true,
            has_panels: true,
            speed: 1.0,
            achieved_speed: 1.0,
            owed: 0.0,
            pointer: [0.0; 2],
            gesture: None,
            held: String::new(),
            tapped: String::new(),
            has_steered: false,
            changed_controls: Vec::new(),
        })
    }

    /// Opens something else, or the same again with the camera where it is. After an error, the old stays.
    pub fn reopen(&mut self, source: Source) {
        let opened = Self::open(source).map(|new| {
            let camera = if new.source.title() == self.source.title() { self.camera } else { new.camera };
            let Self { layers, is_playing, has_panels, speed, .. } = *self;
            let last_file = new.last_file.or(self.last_file.take());
            *self = Self { last_file, camera, layers, is_playing, has_panels, speed, ..new };
        });
        self.report(opened);
    }

    /// With the values that the next step will have.
    pub fn controls(&self) -> Vec<Control> {
        let mut controls = self.subject.controls();
        self.changed_controls.iter().for_each(|&(index, value)| controls[index].value = value);
        controls
    }

    pub fn set_control(&mut self, index: usize, value: f64) {
        self.changed_controls.retain(|change| change.0 != index);
        self.changed_controls.extend(value.is_finite().then_some((index, value)));
    }

    /// Pauses at a tick.
    pub fn seek(&mut self, tick: u64) {
        (self.is_playing, self.gesture) = (false, None);
        self.changed_controls.clear();
        let outcome = self.subject.seek(tick);
        self.report(outcome);
    }

    /// Pauses a tick later. That is on the timeline as it was, unless there is new input.
    pub fn step_on(&mut self) {
        let next = self.subject.tick() + 1;
        if self.subject.ticks().contains(&next) && self.changed_controls.is_empty() && self.held.is_empty() {
            return self.seek(next);
        }
        let outcome = self.step();
        self.subject.take_reading();
        self.is_playing = false;
        self.report(outcome);
    }

    /// Plays for a time, however long that takes, and stops at the end of a recording.
    pub fn play_for(&mut self, seconds: f64) -> Result<()> {
        let (mut played, mut last_reading) = (0.0, 0.0);
        while played + self.subject.step_length() / 2.0 < seconds
            && (self.subject.is_simulated() || self.subject.tick() < *self.subject.ticks().end())
        {
            played += self.subject.step_length();
            self.follow_player(self.subject.step_length());
            self.step()?;
            if played - last_reading > 0.015 {
                self.subject.take_reading();
                last_reading = played;
            }
        }
        self.finish_frame();
        Ok(())
    }

    /// Lets a frame of so many seconds pass. Steps that would make the window sluggish are left out.
    pub fn advance(&mut self, frame_time: f64) {
        let counted = frame_time.min(LONGEST_FRAME);
        if self.is_playing {
            let outcome = self.catch_up(counted).map(|played| {
                self.achieved_speed += (played - self.achieved_speed * frame_time) / (1.0 + frame_time);
            });
            self.report(outcome);
        }
        self.follow_player(counted);
        self.finish_frame();
    }

    /// The overlays, and the line of a pull.
    pub fn draw_lines(&self, painter: &mut dyn Painter) {
        let mut overlays = self.layers.overlays();
        overlays.marker_size = 0.02 * self.camera.distance;
        self.subject.draw_overlays(overlays, painter);
        if let Some(Pull { grip, target }) = self.pull() {
            painter.point(target, PULL_COLOR);
            if let Some(place) = self.subject.place_of(grip) {
                painter.line(place, target, PULL_COLOR);
            }
        }
    }

    /// Returns the time that it played (s).
    fn catch_up(&mut self, frame_time: f64) -> Result<f64> {
        let (start, mut played) = (Instant::now(), 0.0);
        self.owed += frame_time * self.speed;
        // Half a step early, so that frames as long as a step take one each.
        while self.owed > self.subject.step_length() / 2.0 {
            let length = self.subject.step_length();
            (self.owed, played) = (self.owed - length, played + length);
            self.step()?;
            if start.elapsed().as_secs_f64() > STEPPING_TIME.max(frame_time / 2.0) {
                self.owed = self.owed.min(0.0);
            }
        }
        Ok(played)
    }

    fn step(&mut self) -> Result<()> {
        let (pull, steering) = (self.pull(), self.has_steered.then(|| self.steering()));
        self.tapped.clear();
        self.subject.step(&Input { controls: std::mem::take(&mut self.changed_controls), pull, steering })
    }

    fn finish_frame(&mut self) {
        self.subject.take_reading();
        self.subject.refresh(self.layers.has(Layer::Colliders));
    }

    /// Not during a pull, whose target moves with the camera.
    fn follow_player(&mut self, time: f64) {
        let is_following = self.follows_player && self.pull().is_none();
        let Some(player) = self.subject.player().filter(|_| is_following) else { return };
        let [moving, turning] = FOLLOWING_RATES.map(|rate| 1.0 - exp(-rate * time));
        self.camera.target += (player.position - self.camera.target) * moving;
        if let Some(heading) = player.heading.filter(|_| self.is_playing && self.gesture.is_none()) {
            self.camera.turn_towards(heading, turning);
        }
    }

    /// An error pauses, and is shown.
    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            (self.error, self.is_playing, self.gesture) = (Some(format!("{error:#}")), false, None);
        }
    }
}

/// Fits in the view all that moves, with any scenery that is not much larger.
fn frame(camera: &mut Camera, subject: &dyn Subject) {
    let (scenery, movers): (Vec<_>, Vec<_>) = subject.figures().iter().partition(|it| subject.is_scenery(it.owner()));
    let Some(core) = pick::bounds(movers).or_else(|| pick::bounds(subject.figures())) else { return };
    let surroundings = core.expanded(core.half_extents().length());
    let near = scenery.into_iter().filter_map(|it| pick::bounds([it])).filter(|&it| surroundings.contains(it));
    let bounds = near.fold(core, kinetra::Aabb::union);
    (camera.target, camera.distance) = (bounds.center(), bounds.half_extents().length() / HALF_VIEW);
    camera.zoom(1.3);
}
