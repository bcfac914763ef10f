//! Stepping a world at a fixed rate from frames of any length, and drawing it between steps.

use kinetra_math::{Pose, Quat, Scalar, Vec3};
use kinetra_record::reusing_clone;

use crate::error::{not_negative, require};
use crate::state::State;
use crate::store::{ActiveList, grown};
use crate::{BodyHandle, Number, StepReport, World, WorldError};

/// A frame that falls short of a step by this share of one, through rounding, takes that step.
const ROUNDING: f64 = 1e-9;

/// Turns frames of any length into steps of one length, and gives the poses to draw between them.
///
/// For each frame, call [`Self::advance`], then [`Self::step`] as often as that says, then read [`Self::poses`].
/// What is drawn is one step behind the frames' time.
#[derive(Clone, Debug)]
pub struct Driver {
    timestep: f64,
    max_steps: u32,
    /// The time that frames have brought and steps have not used, in steps.
    remainder: f64,
    dropped_time: f64,
    /// The bodies that the last step moved.
    moving: Vec<u32>,
    /// Those, and the bodies that have stopped since the last frame was drawn.
    changed: ActiveList,
}

impl Driver {
    /// A driver whose steps last `timestep` seconds, and that takes at most 8 for a frame.
    pub fn new(timestep: f64) -> Result<Self, WorldError> {
        require((1e-7..=1000.0).contains(&timestep), "the time step", "from 1e-7 to 1000 s")?;
        let (moving, changed) = Default::default();
        Ok(Self { timestep, max_steps: 8, remainder: 0.0, dropped_time: 0.0, moving, changed })
    }

    /// Takes at most this many steps for a frame. The rest of a longer frame is dropped, so the world slows down.
    pub fn with_max_steps(self, max_steps: u32) -> Result<Self, WorldError> {
        require(max_steps > 0, "max_steps", "at least 1")?;
        Ok(Self { max_steps, ..self })
    }

    /// The length of a step (s).
    pub fn timestep(&self) -> f64 {
        self.timestep
    }

    /// Begins a frame, `frame_time` seconds after the last one, and says how many steps are due.
    pub fn advance(&mut self, frame_time: f64) -> Result<u32, WorldError> {
        let owed = self.remainder + not_negative("the frame's time", frame_time)? / self.timestep;
        require(owed.is_finite(), "the frame's time", "a finite number of steps")?;
        let whole = (owed + ROUNDING).floor();
        let due = whole.min(f64::from(self.max_steps));
        self.remainder = owed - whole;
        self.dropped_time += (whole - due) * self.timestep;
        self.changed.clear();
        self.note_moving();
        Ok(due as u32)
    }

    /// Takes one step. Give input before it, and read [`World::events`] after it.
    pub fn step<S: Number>(&mut self, world: &mut World<S>) -> Result<StepReport<S>, WorldError> {
        world.state.trail.recording = true;
        let report = world.step(S::from_f64(self.timestep));
        world.state.trail.recording = false;
        self.moving.clear();
        self.moving.extend(world.moved.iter().map(|body| body.0.index));
        self.note_moving();
        report
    }

    fn note_moving(&mut self) {
        for &body in &self.moving {
            self.changed.insert(body);
        }
    }

    /// Where the frame is between the start and the end of the last step, from 0 to 1.
    pub fn blend(&self) -> f64 {
        self.remainder.max(0.0)
    }

    /// All the time that long frames have lost (s).
    pub fn dropped_time(&self) -> f64 {
        self.dropped_time
    }

    /// The pose at which to draw a body in this frame. One that was teleported since the last step is where it is.
    pub fn pose<S: Number>(&self, world: &World<S>, body: BodyHandle) -> Result<Pose<S>, WorldError> {
        Ok(world.state.pose_during_step(body.find(&world.state.bodies)?, S::from_f64(self.blend())))
    }

    /// [`Self::pose`] of each body that steps have moved since the last frame was drawn.
    pub fn poses<S: Number>(&self, world: &World<S>) -> impl Iterator<Item = (BodyHandle, Pose<S>)> {
        let (state, blend) = (&world.state, S::from_f64(self.blend()));
        let present =
            self.changed.members().iter().filter(|&&it| it < state.bodies.slots() && state.bodies.contains(it));
        present.map(move |&body| (state.body_handle(body), state.pose_during_step(body, blend)))
    }
}

/// Where the bodies that could move were when the last step began, if a [`Driver`] took it. No result depends on it.
#[derive(Debug)]
pub(crate) struct Trail<S> {
    recording: bool,
    bodies: ActiveList,
    /// By body.
    poses: Vec<Pose<S>>,
}

reusing_clone!(Trail<S> { recording, bodies, poses });

impl<S> Default for Trail<S> {
    fn default() -> Self {
        Self { recording: false, bodies: ActiveList::default(), poses: Vec::new() }
    }
}

impl<S: Scalar> Trail<S> {
    /// Has a body drawn where it is, as it did not get there by moving.
    pub fn forget(&mut self, body: u32) {
        self.bodies.remove(body);
    }

    pub fn shift_origin(&mut self, origin: Vec3<S>) {
        self.bodies.members().iter().for_each(|&body| self.poses[body as usize].translation -= origin);
    }
}

impl<S: Number> State<S> {
    /// Comes after all waking, and before any motion.
    pub fn record_trail(&mut self) {
        self.trail.bodies.clear();
        if !self.trail.recording {
            return;
        }
        let mut trail = std::mem::take(&mut self.trail);
        let simulated = self.awake.members().iter().flat_map(|&node| self.node_bodies(node));
        for body in simulated.chain(self.driven.members().iter().copied()).chain(self.character_bodies()) {
            let start = self.bodies[body].pose;
            *grown(&mut trail.poses, body, start) = start;
            trail.bodies.insert(body);
        }
        self.trail = trail;
    }

    /// The centre of mass goes in a straight line, and the body turns about it at a steady rate.
    fn pose_during_step(&self, body: u32, blend: S) -> Pose<S> {
        let (end, center) = (self.bodies[body].pose, self.bodies[body].local_center());
        if !self.trail.bodies.contains(body) {
            return end;
        }
        let start = self.trail.poses[body as usize];
        if start == end {
            return end;
        }
        let turn = (end.rotation * start.rotation.inverse()).to_rotation_vector();
        let rotation = Quat::from_rotation_vector(turn * blend) * start.rotation;
        let (from, to) = (start.rotation * center, end.rotation * center);
        let travel = (end.translation - start.translation) + (to - from);
        Pose::new(start.translation + (travel * blend + (from - rotation * center)), rotation)
    }
}
