//! Arguments that hold one state or many.

use std::borrow::Cow;
use std::ops::Range;

use crate::arrays::{Floats, shape_text};
use crate::call::Call;
use crate::error::{Outcome, invalid};

/// An argument's numbers, without the GIL.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    values: &'a [f64],
    width: usize,
    /// Whether one row stands for all states.
    is_shared: bool,
}

impl<'a> Rows<'a> {
    pub fn row(self, state: usize) -> &'a [f64] {
        if self.is_shared { self.values } else { &self.values[state * self.width..][..self.width] }
    }

    /// The rows of these states, one after another.
    pub fn span(self, states: &Range<usize>) -> Cow<'a, [f64]> {
        match self.is_shared {
            true => self.values.repeat(states.len()).into(),
            false => self.values[states.start * self.width..states.end * self.width].into(),
        }
    }
}

/// The arguments of a call. Each is one item, or has the leading axes that all such arguments have.
pub struct Arguments<'py> {
    arrays: Vec<(Floats<'py>, usize, bool)>,
    pub leading: Vec<usize>,
}

impl<'py> Arguments<'py> {
    /// `expected` has each argument's name, and the shape of one item. It may go on past those that are given.
    pub fn new(call: &Call<'_, 'py>, expected: &[(&str, &[usize])]) -> Outcome<Self> {
        let (mut arrays, mut leading, mut leader) = (Vec::new(), Vec::new(), "");
        for (object, &(name, item)) in call.arguments.into_iter().zip(expected) {
            let floats = Floats::new(&object).map_err(|error| error.within(call.py(), name))?;
            let found = || shape_text(floats.shape());
            let Some(own) = floats.shape().strip_suffix(item) else {
                let item = shape_text(item);
                return Err(invalid(format_args!(
                    "{name} has the shape {}; give {item}, or an array of those",
                    found()
                )));
            };
            if leading.is_empty() {
                (leading, leader) = (own.to_vec(), name);
            } else if !own.is_empty() && own != leading {
                let (found, leading) = (found(), shape_text(&leading));
                return Err(invalid(format_args!("{name} has the shape {found}, but {leader} has {leading} states")));
            }
            let is_shared = own.is_empty();
            arrays.push((floats, item.iter().product(), is_shared));
        }
        Ok(Self { arrays, leading })
    }

    pub fn rows(&self) -> Vec<Rows<'_>> {
        self.arrays
            .iter()
            .map(|&(ref floats, width, is_shared)| Rows { values: floats.values(), width, is_shared })
            .collect()
    }
}
