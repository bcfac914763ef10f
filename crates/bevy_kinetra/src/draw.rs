//! Debug drawing, as lines in Bevy's types.

use bevy_math::Vec3;
use kinetra::draw::{Color, Overlays, Painter};
use kinetra::{Number, math};

use crate::{Physics, ToBevy};

struct Lines<'a> {
    line: &'a mut dyn FnMut(Vec3, Vec3, Color),
    /// Of each arm of the cross that stands for a point (m).
    arm: f32,
}

impl Painter for Lines<'_> {
    fn line(&mut self, from: math::Vec3<f64>, to: math::Vec3<f64>, color: Color) {
        (self.line)(from.to_bevy(), to.to_bevy(), color);
    }

    fn point(&mut self, at: math::Vec3<f64>, color: Color) {
        for arm in Vec3::AXES.map(|axis| axis * self.arm) {
            (self.line)(at.to_bevy() - arm, at.to_bevy() + arm, color);
        }
    }
}

impl<S: Number> Physics<S> {
    /// Draws the world as the last tick left it. Each line has its two ends, and its colour in sRGB with opacity.
    pub fn draw(&self, overlays: &Overlays, mut line: impl FnMut(Vec3, Vec3, Color)) {
        overlays.draw(&self.world, &mut Lines { line: &mut line, arm: overlays.marker_size as f32 / 8.0 });
    }
}
