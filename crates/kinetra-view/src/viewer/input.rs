//! What the keys and the mouse do.

use kinetra::math::{Vec3, exp};

use super::{SPEEDS, Viewer, frame};
use crate::camera::ViewPoint;
use crate::layers::Layer;
use crate::pick;
use crate::subject::{Grip, Pull, Steering};

/// Each key and what it does, for the panel. Arrow keys come as W, A, S and D.
pub const HELP: [(&str, &str); 11] = [
    ("Left drag", "Pull a body, or orbit"),
    ("Right drag", "Orbit"),
    ("Shift drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Space", "Pause or play"),
    (", and .", "Step back and on"),
    ("- and =", "Slower and faster"),
    ("R", "Reload"),
    ("F", "Frame all"),
    ("H", "Hide the panels"),
    ("1 to 7", "Overlays"),
];

/// What a moving pointer does while a button is down.
#[derive(Clone, Copy)]
pub enum Tool {
    /// Orbits, where there is nothing to pull.
    Pull,
    Orbit,
    Pan,
}

#[derive(Clone, Copy)]
pub(super) enum Gesture {
    /// The target stays at this depth in front of the eye (m).
    Pull {
        grip: Grip,
        depth: f64,
    },
    Orbit,
    Pan,
}

impl Viewer {
    /// Letters are in lower case.
    pub fn press_key(&mut self, key: char) {
        match key {
            ' ' => self.is_playing ^= true,
            '.' => self.step_on(),
            ',' => self.seek(self.subject.tick().saturating_sub(1)),
            '-' => self.speed = (self.speed / 2.0).max(SPEEDS[0]),
            '=' => self.speed = (self.speed * 2.0).min(SPEEDS[1]),
            'r' => self.reopen(self.source.clone()),
            'f' => frame(&mut self.camera, &*self.subject),
            'h' => self.has_panels ^= true,
            'w' | 'a' | 's' | 'd' | 'e' | 'c' if !self.held.contains(key) => {
                self.held.push(key);
                self.tapped.extend(self.is_playing.then_some(key));
                self.has_steered = true;
            }
            '1'..='9' => {
                if let Some(&layer) = Layer::all().get(key as usize - '1' as usize) {
                    self.layers.set(layer, !self.layers.has(layer));
                }
            }
            _ => {}
        }
    }

    pub fn release_key(&mut self, key: char) {
        self.held.retain(|held| held != key);
    }

    pub fn press_button(&mut self, tool: Tool, at: ViewPoint) {
        self.pointer = at;
        self.gesture = Some(match tool {
            Tool::Pull if self.is_playing => self.grab().unwrap_or(Gesture::Orbit),
            Tool::Pull | Tool::Orbit => Gesture::Orbit,
            Tool::Pan => Gesture::Pan,
        });
    }

    pub fn move_pointer(&mut self, to: ViewPoint) {
        let shift = [to[0] - self.pointer[0], to[1] - self.pointer[1]];
        self.pointer = to;
        match self.gesture {
            Some(Gesture::Orbit) => self.camera.orbit(shift),
            Some(Gesture::Pan) => {
                self.camera.pan(shift);
                self.follows_player = false;
            }
            _ => {}
        }
    }

    pub fn release_button(&mut self) {
        self.gesture = None;
    }

    /// Zooms in by so many notches of a wheel, or pushes away what is held.
    pub fn scroll(&mut self, notches: f64) {
        match &mut self.gesture {
            Some(Gesture::Pull { depth, .. }) => *depth *= exp(0.03 * notches),
            _ => self.camera.zoom(exp(-0.12 * notches)),
        }
    }

    fn grab(&self) -> Option<Gesture> {
        let eye = self.camera.pose();
        let direction = self.camera.point_at(self.pointer, 1.0) - eye.translation;
        let (owner, point) = pick::first_hit(self.subject.figures(), eye.translation, direction)?;
        Some(Gesture::Pull { grip: self.subject.grip(owner, point)?, depth: eye.inverse_point(point).x })
    }

    pub(super) fn pull(&self) -> Option<Pull> {
        let Some(Gesture::Pull { grip, depth }) = self.gesture else { return None };
        Some(Pull { grip, target: self.camera.point_at(self.pointer, depth) })
    }

    pub(super) fn steering(&self) -> Steering {
        let is_down = |key| self.held.contains(key) || self.tapped.contains(key);
        let axis = |plus, minus| f64::from(is_down(plus)) - f64::from(is_down(minus));
        let (forward, left) = (axis('w', 's'), axis('a', 'd'));
        let direction = (self.camera.heading() * Vec3::new(forward, left, 0.0)).normalized().unwrap_or(Vec3::ZERO);
        Steering { forward, left, direction, acts: is_down('e'), crouches: is_down('c') }
    }
}
