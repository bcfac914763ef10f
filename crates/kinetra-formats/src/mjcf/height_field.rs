//! `<hfield>`, from a PNG, a binary file or numbers in the element.

use std::io::Cursor;
use std::path::Path;

use kinetra_collision::Shape;

use crate::error::Loaded;
use crate::files;
use crate::limits::Limit;
use crate::xml::{Attribute, Element};

/// A small PNG can claim any size.
const MOST_PIXELS: u64 = 4097 * 4097;

/// Rows run along +y.
struct Grid {
    columns: usize,
    values: Vec<f64>,
}

impl Grid {
    /// From rows in the order of an image's: the first is at the top, toward +y.
    fn from_top(columns: usize, values: &[f64]) -> Self {
        Self { columns, values: values.rchunks(columns.max(1)).flatten().copied().collect() }
    }
}

pub fn read(element: Element, path: Option<&Path>) -> Loaded<Shape<f64>> {
    let size = element.required("size")?;
    let lengths @ [half_x, half_y, height, base] = size.array()?;
    if lengths.iter().any(|&length| length <= 0.0) {
        return Err(size.invalid("four positive lengths"));
    }
    let Grid { columns, mut values } = match path {
        Some(path) => {
            element.spend_on_file(path)?;
            let types = [("image/png", true), ("image/vnd.mujoco.hfield", false)];
            let is_png =
                element.get("content_type").map_or(Ok(files::extension(path) == "png"), |it| it.keyword(&types));
            files::decode(path, if is_png? { png } else { binary }).map_err(|problem| element.error(problem))?
        }
        None => inline(element)?,
    };
    element.spend(Limit::Heights, values.len())?;
    let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let relief = if high > low { height } else { 0.0 };
    values.iter_mut().for_each(|value| *value = if high > low { (*value - low) / (high - low) * height } else { 0.0 });
    let rows = values.len() / columns.max(1);
    let spacing = [2.0 * half_x / (columns as f64 - 1.0), 2.0 * half_y / (rows as f64 - 1.0)];
    // Thick enough to reach the bottom of MuJoCo's base from the highest point.
    Shape::height_field(&values, columns, spacing, base + relief).map_err(|error| element.error(error))
}

fn inline(element: Element) -> Loaded<Grid> {
    let count = |attribute: Attribute| match attribute.integer()? {
        count @ 2.. => Ok(count as usize),
        _ => Err(attribute.invalid("a whole number of at least 2")),
    };
    let (rows, columns) = (count(element.required("nrow")?)?, count(element.required("ncol")?)?);
    // Without data it is level, and one cell has the same surface as any number.
    let Some(elevation) = element.get("elevation") else { return Ok(Grid { columns: 2, values: vec![0.0; 4] }) };
    match elevation.numbers()? {
        values if Some(values.len()) == rows.checked_mul(columns) => Ok(Grid::from_top(columns, &values)),
        _ => Err(elevation.invalid(&format!("{rows} rows of {columns} numbers"))),
    }
}

/// Two 32-bit counts, of rows and of columns, and then the rows as 32-bit floats.
fn binary(bytes: &[u8]) -> Result<Grid, String> {
    let ([rows, columns, values @ ..], []) = bytes.as_chunks() else { return Err("it is cut short".to_owned()) };
    let (rows, columns) = (u32::from_le_bytes(*rows), u32::from_le_bytes(*columns));
    if u64::from(rows) * u64::from(columns) != values.len() as u64 {
        return Err(format!("it counts {rows} rows of {columns}, and holds {} heights", values.len()));
    }
    let values: Vec<f64> = values.iter().map(|&value| f32::from_le_bytes(value).into()).collect();
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(format!("height {index} is not finite")),
        None => Ok(Grid { columns: columns as usize, values }),
    }
}

/// As in MuJoCo, the height is the top eight bits of the first channel: grey, or red.
fn png(bytes: &[u8]) -> Result<Grid, String> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    let length = reader.output_buffer_size().filter(|_| u64::from(width) * u64::from(height) <= MOST_PIXELS);
    let mut pixels =
        vec![0; length.ok_or_else(|| format!("its {width} × {height} pixels are more than 4097 × 4097"))?];
    let frame = reader.next_frame(&mut pixels).map_err(|error| error.to_string())?;
    let first_channel = pixels[..frame.buffer_size()].iter().step_by(frame.color_type.samples());
    Ok(Grid::from_top(frame.width as usize, &first_channel.map(|&value| value.into()).collect::<Vec<_>>()))
}
