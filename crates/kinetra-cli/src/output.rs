//! Writing results to standard output, and warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use serde::Serialize;

/// Prints a report as JSON or as text. A reader that stops early, such as `head`, is no error.
pub fn print(report: &(impl Serialize + Display), json: bool) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let written = if json {
        serde_json::to_writer(&mut out, report).map_err(io::Error::from).and_then(|()| writeln!(out))
    } else {
        write_lines(&mut out, report)
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the result"),
    }
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Unlike `eprintln!`, does not panic if standard error is closed.
pub fn note(line: impl Display) {
    let _ = write_lines(&mut io::stderr(), format_args!("{line}\n"));
}

fn write_lines(out: &mut impl Write, text: impl Display) -> io::Result<()> {
    out.write_all(text.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n").as_bytes())
}

/// With control characters spelled out, as `\t` or `\u{1b}`, so that a name from a model cannot command a terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() { printable.extend(letter.escape_default()) } else { printable.push(letter) }
    }
    printable
}

/// A table whose first `text_columns` are aligned left, and the others right.
pub fn table(header: &[&str], text_columns: usize, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < text_columns { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}

/// Four decimals, or an exponent where those would be too few or the number too long.
pub fn number(value: f64) -> String {
    match value.abs() {
        ..1e-12 => "0".to_owned(),
        1e-3..1e7 => format!("{value:.4}"),
        _ => format!("{value:.1e}"),
    }
}

/// `1 joint`, `2 joints`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
