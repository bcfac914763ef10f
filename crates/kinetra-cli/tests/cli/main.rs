//! The `kinetra` binary, run as a user runs it.

mod animation;
mod bench;
mod controls;
mod deformables;
mod dynamics;
mod info;
mod manual;
mod output;
mod run;
mod saved;
mod states_file;
mod support;
mod trajectory;
#[cfg(unix)]
mod view;
