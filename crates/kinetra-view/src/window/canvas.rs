//! A frame: the panels, and the scene in the room that they leave.

use anyhow::Result;
use three_d::{Context, CoreError, Event, GUI, PhysicalPoint, Viewport, egui};

use super::panels;
use super::renderer::Renderer;
use crate::camera::ViewPoint;
use crate::viewer::Viewer;

pub struct Canvas {
    gui: GUI,
    renderer: Renderer,
    /// The scene's part of the window, in pixels from the bottom left.
    view: Viewport,
}

impl Canvas {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self { gui: GUI::new(context), renderer: Renderer::new(context)?, view: Viewport::new_at_origo(1, 1) })
    }

    /// Runs the panels, at a time in milliseconds.
    pub fn lay_out(&mut self, viewer: &mut Viewer, events: &mut [Event], time: f64, window: Viewport, scale: f32) {
        let mut room = egui::Rect::ZERO;
        self.gui.update(events, time, window, scale, |ui| {
            panels::show(ui, viewer);
            room = ui.available_rect_before_wrap() * scale;
        });
        let [width, height] = [room.width(), room.height()].map(|side| side.ceil().max(1.0) as u32);
        self.view = Viewport { x: room.left() as i32, y: window.height as i32 - room.bottom() as i32, width, height };
    }

    /// Whether the keys belong to a field of text.
    pub fn is_typing(&self) -> bool {
        self.gui.context().text_edit_focused()
    }

    pub fn shows_scene_at(&self, point: PhysicalPoint) -> bool {
        let ([right, up], Viewport { width, height, .. }) = (self.view_point(point), self.view);
        let is_inside = up.abs() < 1.0 && right.abs() < f64::from(width) / f64::from(height);
        is_inside && !self.gui.context().egui_is_using_pointer() && !self.gui.context().any_popup_open()
    }

    pub fn view_point(&self, point: PhysicalPoint) -> ViewPoint {
        let Viewport { x, y, width, height } = self.view;
        let from_center = |at: f32, start: i32, size: u32| f64::from(at) - f64::from(start) - f64::from(size) / 2.0;
        [from_center(point.x, x, width), from_center(point.y, y, height)].map(|it| 2.0 * it / f64::from(height))
    }

    /// Does what must come before the frame's own target is written.
    pub fn prepare(&mut self, viewer: &Viewer) {
        self.renderer.prepare(viewer);
    }

    pub fn draw(&self, viewer: &Viewer) -> Result<(), CoreError> {
        self.renderer.draw(viewer, self.view, self.gui.context().pixels_per_point());
        self.draw_panels()
    }

    /// Once after each [`Self::lay_out`].
    pub fn draw_panels(&self) -> Result<(), CoreError> {
        self.gui.render()
    }
}
