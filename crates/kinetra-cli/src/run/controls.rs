//! Controls over time, from a table with a column of times and a column for each actuator that it drives.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use kinetra::Scene;

use crate::coordinates::label;
use crate::text_file;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is among this many lines at the top.
const MOST_LINES_TO_HEADER: usize = 1000;
/// Thousands of columns fit in a line of this length.
const MOST_BYTES_IN_A_LINE: usize = 16 << 20;

pub struct Controls {
    /// By column, its place in `ctrl`.
    actuators: Vec<usize>,
    /// Increasing times (s), each with a value for each column. There is at least one.
    rows: Vec<(f64, Vec<f64>)>,
    interpolate: bool,
}

/// Cuts single lines into cells. Making a reader takes far longer than reading a line.
struct Splitter(csv::Reader<Cursor<Vec<u8>>>);

impl Splitter {
    fn new(delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        Self(builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(Cursor::default()))
    }

    /// The cells of a line, without the spaces around them or the empty ones at its end.
    fn cells(&mut self, line: &str) -> Vec<String> {
        let mut record = csv::StringRecord::new();
        *self.0.get_mut() = Cursor::new(line.into());
        let rewound = self.0.seek_raw(std::io::SeekFrom::Start(0), csv::Position::new());
        let _ = rewound.and_then(|()| self.0.read_record(&mut record));
        let mut cells: Vec<_> = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        cells
    }
}

fn is_time(heading: &str) -> bool {
    ["time", "time(s)", "time[s]"].contains(&&*heading.to_lowercase().replace(' ', ""))
}

/// The decimal marks of a table. `1,200` or `1.200` might be twelve hundred, and only the other cells can tell.
#[derive(Default)]
struct Marks {
    /// Whether a point, and whether a comma, stands where it can only be a decimal mark.
    certain: [bool; 2],
    /// The first line and cell in which each might group thousands.
    doubtful: [Option<(usize, String)>; 2],
}

impl Marks {
    fn note(&mut self, line: usize, cell: &str) {
        for (index, mark) in ['.', ','].into_iter().enumerate() {
            let Some((whole, rest)) = cell.trim_start_matches(['+', '-', '\u{2212}']).split_once(mark) else {
                continue;
            };
            let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
            if is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
                self.doubtful[index].get_or_insert_with(|| (line, cell.to_owned()));
            } else {
                self.certain[index] = true;
            }
        }
    }

    /// A cell whose mark is not the table's. That is a point, unless spreadsheets' semicolons or its cells say otherwise.
    fn ambiguous(&self, delimiter: u8) -> Option<&(usize, String)> {
        let ([has_points, has_commas], [point, comma]) = (self.certain, &self.doubtful);
        let commas_are_decimal = !has_points && (has_commas || delimiter == b';');
        comma.as_ref().filter(|_| !commas_are_decimal).or(point.as_ref().filter(|_| has_commas || comma.is_some()))
    }
}

/// What a table's header says.
struct Header {
    delimiter: u8,
    headings: Vec<String>,
    time: usize,
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            // NumPy's `savetxt` writes the header as a comment.
            let headings = Splitter::new(delimiter).cells(line.trim_start_matches('#'));
            let time = headings.iter().position(|heading| is_time(heading)).filter(|_| headings.len() > 1)?;
            Some(Self { delimiter, headings, time })
        })
    }

    /// Each column that drives an actuator, with that actuator's place in `ctrl`.
    fn columns(&self, names: &[String]) -> Result<Vec<(usize, usize)>> {
        let (mut columns, mut driven, mut exact, mut alike) =
            (Vec::new(), HashSet::new(), HashMap::new(), HashMap::new());
        for (index, name) in names.iter().enumerate() {
            exact.entry(name).or_insert(index);
            alike.entry(name.trim().to_lowercase()).and_modify(|only| *only = None).or_insert(Some(index));
        }
        for (column, heading) in self.headings.iter().enumerate() {
            if column == self.time || heading.is_empty() {
                continue;
            }
            let Some(actuator) = exact.get(heading).copied().or_else(|| *alike.get(&heading.to_lowercase())?) else {
                ensure!(!names.is_empty(), "there is no actuator {heading:?}; the model has none");
                bail!("there is no actuator {heading:?}; remove the column, or name one of: {}", names.join(", "));
            };
            ensure!(driven.insert(actuator), "there are two columns for {heading:?}; keep one");
            columns.push((column, actuator));
        }
        Ok(columns)
    }

    fn number(&self, cells: &[String], column: usize) -> Result<f64> {
        let (cell, heading) = (cells.get(column).map_or("", String::as_str), &self.headings[column]);
        ensure!(!cell.is_empty(), "{heading:?} has no value; give a number in every column");
        let number =
            cell.replace(',', ".").replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite());
        number.with_context(|| format!("{heading:?} is {cell:?}; give a finite number, such as -1234.5"))
    }

    fn row(&self, cells: &[String], columns: &[(usize, usize)]) -> Result<(f64, Vec<f64>)> {
        let has_heading = |column: usize| self.headings.get(column).is_some_and(|heading| !heading.is_empty());
        if let Some((column, cell)) = cells.iter().enumerate().find(|(at, cell)| !cell.is_empty() && !has_heading(*at))
        {
            bail!("{cell:?} is in column {}, which has no heading; name an actuator there, or remove it", column + 1);
        }
        let values = columns.iter().map(|&(column, _)| self.number(cells, column));
        Ok((self.number(cells, self.time)?, values.collect::<Result<_>>()?))
    }
}

impl Controls {
    pub fn read(path: &Path, scene: &Scene, interpolate: bool) -> Result<Self> {
        let text = text_file::read(path, "CSV")?.replace("\r\n", "\n");
        let place = |line: usize| format!("{}:{line}", path.display());
        let names: Vec<_> =
            scene.actuators().iter().enumerate().map(|(i, it)| label(&it.name, "actuator", i)).collect();
        let mut lines = (1..).zip(text.split(['\n', '\r']));
        if let Some((line, _)) = lines.clone().find(|(_, line)| line.len() > MOST_BYTES_IN_A_LINE) {
            bail!(
                "{}: the line is longer than {} MiB; give a line for each time",
                place(line),
                MOST_BYTES_IN_A_LINE >> 20
            );
        }
        let mut top =
            lines.by_ref().take(MOST_LINES_TO_HEADER).filter(|(_, line)| line.to_lowercase().contains("time"));
        let Some((line, header)) = top.find_map(|(number, line)| Some((number, Header::of(line)?))) else {
            let example = format!("time,{}", names.first().map_or("ACTUATOR", String::as_str));
            bail!(
                "{}: it has no header with `time` and an actuator; begin it with one, such as {example}",
                path.display()
            );
        };
        let columns = header.columns(&names).with_context(|| place(line))?;

        let (mut rows, mut splitter) = (Vec::<(f64, Vec<f64>)>::new(), Splitter::new(header.delimiter));
        let mut marks = Marks::default();
        // A comment needs its space, since a spreadsheet's errors begin with `#` too.
        for (line, text) in lines.filter(|(_, text)| text.split_whitespace().next() != Some("#")) {
            let cells = splitter.cells(text);
            if cells.is_empty() {
                continue;
            }
            let (time, values) = header.row(&cells, &columns).with_context(|| place(line))?;
            if let Some((before, _)) = rows.last().filter(|(before, _)| *before >= time) {
                bail!(
                    "{}: the time {time} does not come after {before}; sort the rows, one for each time",
                    place(line)
                );
            }
            cells.iter().for_each(|cell| marks.note(line, cell));
            rows.push((time, values));
        }
        if let Some((line, cell)) = marks.ambiguous(header.delimiter) {
            bail!("{}: {cell:?} might have a separator of thousands; use none, and one decimal mark", place(*line));
        }
        ensure!(!rows.is_empty(), "{}: it has no rows; add one below the header", path.display());
        Ok(Self { actuators: columns.into_iter().map(|(_, actuator)| actuator).collect(), rows, interpolate })
    }

    /// Calls `set` with each driven actuator and its control, for the step that begins at `time` (s).
    pub fn for_step(&self, time: f64, timestep: f64, mut set: impl FnMut(usize, f64)) {
        // A row that is due but for rounding does not wait a step.
        let begun = self.rows.partition_point(|(start, _)| *start <= time + 1e-6 * timestep);
        let Some((start, values)) = self.rows[..begun].last() else { return };
        let next = self.rows.get(begun).filter(|_| self.interpolate);
        for (column, (&actuator, &value)) in self.actuators.iter().zip(values).enumerate() {
            let between =
                |(end, later): &(f64, Vec<f64>)| value + (later[column] - value) * (time - start) / (end - start);
            set(actuator, next.map_or(value, between));
        }
    }
}
