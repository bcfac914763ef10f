//! The `kinetra` command, for its own binary and for the Python package.
//!
//! This crate is internal to `kinetra` and promises no stable API.

mod bench;
mod coordinates;
mod dynamics;
mod info;
mod model_file;
mod output;
mod run;
mod states_file;
mod text_file;
mod view;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

/// Inspects, simulates and times MJCF and URDF models.
#[derive(Parser)]
#[command(name = "kinetra", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of tables
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a model
    Run(Box<run::Arguments>),
    /// List a model's joints, actuators, sensors, deformables and keyframes
    Info(info::Arguments),
    /// Evaluate the mass matrix, and inverse and forward dynamics
    Dynamics(dynamics::Arguments),
    /// Time the dynamics algorithms on a model
    Bench(bench::Arguments),
    /// Show a model, a saved world, a recording or a built-in scene in a window
    View(view::Arguments),
}

/// Carries out a command line, which begins with the program's name, and returns the exit status.
pub fn execute(command_line: Vec<OsString>) -> u8 {
    let Arguments { command, json } = match Arguments::try_parse_from(command_line) {
        Ok(arguments) => arguments,
        Err(message) => {
            let _ = message.print();
            return message.exit_code() as u8;
        }
    };
    let outcome = match command {
        Command::Run(arguments) => {
            run::simulate(&arguments).and_then(|report| output::print(&report, json).and(report.check_finite()))
        }
        Command::Info(arguments) => info::describe(&arguments).and_then(|report| output::print(&report, json)),
        Command::Dynamics(arguments) => dynamics::evaluate(&arguments).and_then(|report| output::print(&report, json)),
        Command::Bench(arguments) => bench::measure(&arguments).and_then(|report| output::print(&report, json)),
        Command::View(arguments) => return view::start(&arguments, json).inspect_err(output::error).unwrap_or(1),
    };
    outcome.inspect_err(output::error).is_err().into()
}
