//! The `kinetra` command.

fn main() -> std::process::ExitCode {
    kinetra_cli::execute(std::env::args_os().collect()).into()
}
