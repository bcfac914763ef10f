//! Arrays of numbers in a glTF document. Each has a buffer view of its own, and four bytes a number.

use serde_json::{Value, json};

use super::{FLOAT, UNSIGNED_INT, element_type};
use crate::mesh::bounds;
use crate::recording::error::{Checked, RecordingError, damaged, ensure};

/// What an array is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Positions,
    Normals,
    Times,
    Motion,
}

const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

/// Each method returns the index of a new accessor.
#[derive(Default)]
pub struct ArrayWriter {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

pub fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl ArrayWriter {
    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]], usage: Usage) -> usize {
        let target = matches!(usage, Usage::Positions | Usage::Normals).then_some(VERTEX_BUFFER);
        let view = self.view(&mut elements.as_flattened().iter().map(|number| number.to_bits()), target);
        let index = self.accessor(view, FLOAT, elements.len(), N);
        if matches!(usage, Usage::Positions | Usage::Times) {
            let [min, max] = bounds(elements);
            (self.accessors[index]["min"], self.accessors[index]["max"]) = (min[..].into(), max[..].into());
        }
        index
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(&mut indices.iter().copied(), Some(INDEX_BUFFER));
        self.accessor(view, UNSIGNED_INT, indices.len(), 1)
    }

    /// `count` numbers that are zero but for those at `ones`, which ascend. It takes room only for those.
    pub fn sparse_ones(&mut self, count: usize, ones: &[usize]) -> Checked<usize> {
        let count = u32::try_from(count).map_err(|_| RecordingError::TooLarge)?;
        let places = self.view(&mut ones.iter().map(|&place| place as u32), None);
        let values = self.view(&mut ones.iter().map(|_| 1f32.to_bits()), None);
        let sparse = json!({
            "count": ones.len(),
            "indices": { "bufferView": places, "componentType": UNSIGNED_INT },
            "values": { "bufferView": values },
        });
        let accessor = json!({ "componentType": FLOAT, "count": count, "type": "SCALAR", "sparse": sparse });
        Ok(push(&mut self.accessors, accessor))
    }

    fn accessor(&mut self, view: usize, component: u64, count: usize, width: usize) -> usize {
        let kind = element_type(width);
        push(
            &mut self.accessors,
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        )
    }

    fn view(&mut self, words: &mut dyn Iterator<Item = u32>, target: Option<u32>) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        push(&mut self.views, view)
    }
}

pub struct ArrayReader<'a> {
    document: &'a Value,
    bytes: &'a [u8],
    /// How many more bytes may be read. Many accessors could name the same ones.
    allowance: usize,
}

pub fn whole(value: &Value) -> Checked<usize> {
    let whole = value.as_u64().and_then(|number| usize::try_from(number).ok());
    whole.ok_or_else(|| damaged("an index or a count is absent, or is no whole number"))
}

impl<'a> ArrayReader<'a> {
    pub fn new(document: &'a Value, bytes: &'a [u8]) -> Self {
        Self { document, bytes, allowance: bytes.len().saturating_mul(8) }
    }

    /// The item of one of the document's lists that `index` names.
    pub fn item(&self, list: &str, index: &Value) -> Checked<&'a Value> {
        let index = whole(index)?;
        self.document[list].get(index).ok_or_else(|| damaged(format!("there is no item {index} among its {list}")))
    }

    /// At least one element, and all finite.
    pub fn floats<const N: usize>(&mut self, accessor: &Value) -> Checked<Vec<[f32; N]>> {
        let numbers: Vec<_> = self.words(accessor, FLOAT, N)?.into_iter().map(f32::from_bits).collect();
        ensure(numbers.iter().all(|number| number.is_finite()), "a number is not finite")?;
        Ok(numbers.as_chunks().0.to_vec())
    }

    pub fn indices(&mut self, accessor: &Value) -> Checked<Vec<u32>> {
        self.words(accessor, UNSIGNED_INT, 1)
    }

    /// The places that [`ArrayWriter::sparse_ones`] was given.
    pub fn sparse_ones(&mut self, accessor: &Value) -> Checked<Vec<u32>> {
        self.view(&self.item("accessors", accessor)?["sparse"]["indices"]["bufferView"])
    }

    fn words(&mut self, accessor: &Value, component: u64, width: usize) -> Checked<Vec<u32>> {
        let accessor = self.item("accessors", accessor)?;
        let words = self.view(&accessor["bufferView"])?;
        let is_of_kind = accessor["componentType"] == component && accessor["type"] == element_type(width);
        let fits = whole(&accessor["count"])?.checked_mul(width) == Some(words.len()) && !words.is_empty();
        ensure(is_of_kind && fits, "an accessor is of the wrong type or length").map(|()| words)
    }

    fn view(&mut self, view: &Value) -> Checked<Vec<u32>> {
        let view = self.item("bufferViews", view)?;
        let (start, length) = (whole(&view["byteOffset"])?, whole(&view["byteLength"])?);
        let bytes = self.bytes.get(start..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| damaged("a buffer view goes past the end of the file"))?;
        self.allowance = self.allowance.checked_sub(length).ok_or_else(|| damaged("it uses its numbers too often"))?;
        Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }
}
