//! `kinetra view`, which starts the viewer. That is a program of its own, so that this one needs no graphics.

use std::env;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::Command;

use anyhow::{Context, Result, bail};

const PROGRAM: &str = "kinetra-view";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    /// Passed on to kinetra-view; `kinetra view --help` lists them
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// Runs the viewer that is beside this program, or else on the path, and returns its exit status.
pub fn start(Arguments { arguments }: &Arguments, json: bool) -> Result<u8> {
    anyhow::ensure!(!json, "the viewer prints no JSON; leave out --json");
    let beside = env::current_exe().map(|own| own.with_file_name(format!("{PROGRAM}{}", env::consts::EXE_SUFFIX)));
    let program = beside.ok().filter(|path| path.is_file()).unwrap_or(PROGRAM.into());
    match Command::new(&program).args(arguments).status() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "the viewer is not installed; in a copy of kinetra's repository, run\n\n    \
             cargo install --locked --path crates/{PROGRAM}"
        ),
        status => {
            let status = status.with_context(|| format!("cannot start {}", program.display()))?;
            status.code().and_then(|code| code.try_into().ok()).with_context(|| format!("the viewer ended by {status}"))
        }
    }
}
