//! The window, its events, and screenshots.

mod canvas;
mod panels;
mod plots;
mod renderer;

use std::panic;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};
use three_d::{
    Context, Event, FrameOutput, Key, MouseButton, PhysicalPoint, RenderTargetMultisample, Viewport, Window,
    WindowSettings,
};

use crate::viewer::Viewer;
use crate::viewer::input::Tool;
use canvas::Canvas;

/// A paused window goes on drawing for this long after an event, while the panels and the camera settle (ms).
const SETTLING_TIME: f64 = 700.0;
/// Where nothing waits for the display, as when the window is hidden, frames are kept at least this long (ms).
const SHORTEST_FRAME: f64 = 4.0;
/// What three-d reports for a notch of the wheel.
const NOTCH: f32 = 24.0;

/// Returns only with an error. Closing the window ends the process.
pub fn run(mut viewer: Viewer, size: [u32; 2]) -> Result<()> {
    let window = open(size)?;
    let mut canvas = Canvas::new(&window.gl())?;
    let (mut last_activity, mut has_waited) = (0.0, true);
    window.render_loop(move |mut frame| {
        let (events, viewport, now) = (&mut frame.events, frame.viewport, frame.accumulated_time);
        if viewer.is_playing || !events.is_empty() {
            last_activity = now;
        }
        let is_typing = canvas.is_typing();
        let mut for_panels = events.clone();
        for_panels.retain(|it| is_typing || !matches!(it, Event::KeyPress { .. } | Event::Text(_)));
        canvas.lay_out(&mut viewer, &mut for_panels, now, viewport, frame.device_pixel_ratio);
        events.iter().for_each(|event| pass_on(event, &mut viewer, &canvas, is_typing));

        viewer.advance(if has_waited { 0.0 } else { frame.elapsed_time / 1000.0 });
        canvas.prepare(&viewer);
        let is_broken = frame.screen().clear(renderer::SKY).write(|| canvas.draw(&viewer)).is_err();
        if frame.elapsed_time < SHORTEST_FRAME {
            std::thread::sleep(Duration::from_secs_f64(SHORTEST_FRAME / 1000.0));
        }
        has_waited = !viewer.is_playing && now - last_activity > SETTLING_TIME;
        FrameOutput { exit: is_broken, wait_next_event: has_waited, ..FrameOutput::default() }
    });
    Ok(())
}

pub fn take_screenshot(mut viewer: Viewer, [width, height]: [u32; 2], path: &Path) -> Result<()> {
    // The window only lends its graphics context.
    let window = open([64, 64])?;
    let context: Context = window.gl();
    let mut canvas = Canvas::new(&context)?;
    let target = RenderTargetMultisample::<[u8; 4], f32>::new(&context, width, height, 4);
    viewer.advance(0.0);
    canvas.prepare(&viewer);
    // The panels take a few frames to find their sizes and fade in.
    for second in 0..3 {
        canvas.lay_out(&mut viewer, &mut [], 1000.0 * f64::from(second), Viewport::new_at_origo(width, height), 1.0);
        target.write(|| canvas.draw_panels())?;
    }
    canvas.lay_out(&mut viewer, &mut [], 3000.0, Viewport::new_at_origo(width, height), 1.0);
    target.clear(renderer::SKY).write(|| canvas.draw(&viewer))?;
    let pixels = target.resolve_color().as_color_target(None).read::<[u8; 4]>();
    let bytes: Vec<u8> = pixels.into_iter().flat_map(|[red, green, blue, _]| [red, green, blue]).collect();
    write_png(path, [width, height], &bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn write_png(path: &Path, [width, height]: [u32; 2], bytes: &[u8]) -> Result<()> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()?;
    Ok(kinetra_files::replace(path, &file)?)
}

fn open([width, height]: [u32; 2]) -> Result<Window> {
    let settings =
        WindowSettings { title: "kinetra".into(), initial_size: Some((width, height)), ..Default::default() };
    // Without a display, winit panics.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let window = panic::catch_unwind(|| Window::new(settings));
    panic::set_hook(hook);
    let advice = "run it on a desktop, or under xvfb-run for a screenshot";
    let window = window.map_err(|_| anyhow!("there is no display to open a window on; {advice}"))?;
    window.context("cannot open a window with OpenGL 3.3")
}

/// Gives the viewer what is not meant for the panels.
fn pass_on(event: &Event, viewer: &mut Viewer, canvas: &Canvas, is_typing: bool) {
    let place = |point: PhysicalPoint| canvas.view_point(point);
    match *event {
        Event::KeyPress { kind, modifiers, .. } if !is_typing && !modifiers.command && !modifiers.alt => {
            character(kind).into_iter().for_each(|key| viewer.press_key(key));
        }
        Event::KeyRelease { kind, .. } => character(kind).into_iter().for_each(|key| viewer.release_key(key)),
        Event::MousePress { button, position, modifiers, .. } if canvas.shows_scene_at(position) => {
            let tool = match button {
                MouseButton::Left if !modifiers.shift => Tool::Pull,
                MouseButton::Right if !modifiers.shift => Tool::Orbit,
                _ => Tool::Pan,
            };
            viewer.press_button(tool, place(position));
        }
        Event::MouseMotion { position, .. } => viewer.move_pointer(place(position)),
        Event::MouseRelease { .. } => viewer.release_button(),
        Event::MouseWheel { delta, position, .. } if canvas.shows_scene_at(position) => {
            viewer.scroll((delta.1 / NOTCH).into());
        }
        Event::PinchGesture { delta, .. } => viewer.scroll((8.0 * delta).into()),
        _ => {}
    }
}

fn character(key: Key) -> Option<char> {
    use Key::*;
    #[rustfmt::skip]
    let keys = [
        (W, 'w'), (A, 'a'), (S, 's'), (D, 'd'), (ArrowUp, 'w'), (ArrowLeft, 'a'), (ArrowDown, 's'), (ArrowRight, 'd'),
        (E, 'e'), (C, 'c'), (R, 'r'), (F, 'f'), (H, 'h'), (Space, ' '), (Period, '.'), (Comma, ','),
        (Minus, '-'), (Equals, '='), (Plus, '='),
        (Num1, '1'), (Num2, '2'), (Num3, '3'), (Num4, '4'), (Num5, '5'), (Num6, '6'), (Num7, '7'),
    ];
    keys.into_iter().find(|it| it.0 == key).map(|it| it.1)
}
