//! The command line.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::layers::Layer;
use crate::scenes::SCENES;
use crate::source::{ModelOptions, Source};
use crate::viewer::Viewer;

/// Shows a model, a saved world, a recording or a built-in scene in a window.
#[derive(clap::Parser)]
#[command(name = "kinetra-view", version, after_help = scene_list())]
pub struct Arguments {
    /// An MJCF or a URDF file, a saved world, a recorded .glb, or the name of a built-in scene
    #[arg(value_name = "MODEL", default_value = SCENES[0].name)]
    subject: PathBuf,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Play this long before showing anything
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = seconds)]
    time: f64,
    /// Switch on these overlays, separated by commas
    #[arg(long, value_name = "OVERLAYS", value_delimiter = ',')]
    show: Vec<Layer>,
    /// Hide the panels
    #[arg(long)]
    no_panels: bool,
    /// The size of the window or the screenshot
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x800", value_parser = size)]
    pub size: [u32; 2],
    /// Write one picture to a PNG file, and exit
    #[arg(long, value_name = "FILE.png", value_parser = png_path)]
    pub screenshot: Option<PathBuf>,
    #[command(flatten, next_help_heading = "For MJCF and URDF")]
    model: ModelOptions,
}

impl Arguments {
    /// The viewer as it is first shown.
    pub fn viewer(&self) -> Result<Viewer> {
        if let Some(path) = &self.screenshot {
            let has_folder = path.parent().is_none_or(|folder| folder.as_os_str().is_empty() || folder.is_dir());
            ensure!(has_folder, "--screenshot {}: name a file in a folder that exists", path.display());
        }
        let mut viewer = Viewer::open(Source::find(&self.subject, &self.model)?)?;
        ensure!(self.show.is_empty() || viewer.subject.is_simulated(), "a recording has no overlays; leave out --show");
        self.show.iter().for_each(|&layer| viewer.layers.set(layer, true));
        viewer.play_for(self.time)?;
        (viewer.is_playing, viewer.has_panels) = (!self.paused, !self.no_panels);
        Ok(viewer)
    }
}

fn scene_list() -> String {
    let lines = SCENES.iter().map(|scene| format!("\n  {:<12}{}", scene.name, scene.summary));
    format!("Built-in scenes:{}", lines.collect::<String>())
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|time| (0.0..=86_400.0).contains(time)).ok_or("give a number of seconds from 0 to 86400")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (64..=4096).contains(pixels));
    let sides = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("give two numbers from 64 to 4096, as in 1280x800")
}

/// Insisting on the extension keeps a slip from overwriting a model.
fn png_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase().ends_with(".png").then(|| text.into()).ok_or("give a name that ends in .png")
}
