//! `kinetra-view`, a window onto models, saved worlds, recordings and built-in scenes.
//!
//! A [`Viewer`](viewer::Viewer) has all the behaviour, and knows no graphics. `window` gives it events and draws it.

#![cfg_attr(not(feature = "window"), allow(dead_code))]

mod arguments;
mod camera;
mod layers;
mod pick;
mod replay;
mod scenes;
mod simulation;
mod source;
mod subject;
#[cfg(test)]
mod tests;
mod viewer;
#[cfg(feature = "window")]
mod window;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use arguments::Arguments;
use viewer::Viewer;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = arguments.viewer().and_then(|viewer| show(viewer, &arguments));
    outcome.inspect_err(|error| note(&format!("error: {error:#}"))).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(feature = "window")]
fn show(viewer: Viewer, arguments: &Arguments) -> Result<()> {
    viewer.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
    match &arguments.screenshot {
        Some(path) => window::take_screenshot(viewer, arguments.size, path),
        None => window::run(viewer, arguments.size),
    }
}

#[cfg(not(feature = "window"))]
fn show(_: Viewer, _: &Arguments) -> Result<()> {
    anyhow::bail!("this viewer was built without its feature `window`; build it with the default features")
}

/// Writes to standard error, which may be closed.
fn note(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}
