//! One operation that Python asks for by name.

use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{FromPython, Object, Target, ToPython};
use crate::error::Outcome;

pub type Reply<'py> = Outcome<Object<'py>>;

pub struct Call<'a, 'py> {
    pub name: &'a str,
    pub arguments: &'a Bound<'py, PyTuple>,
    pub target: Target<'a, 'py>,
}

impl<'a, 'py> Call<'a, 'py> {
    /// One that concerns no world.
    pub fn new(name: &'a str, arguments: &'a Bound<'py, PyTuple>) -> Self {
        Self { name, arguments, target: Target::new(arguments.py()) }
    }

    pub fn py(&self) -> Python<'py> {
        self.target.py
    }

    /// An argument as it was given.
    pub fn object(&self, index: usize) -> Reply<'py> {
        Ok(self.arguments.get_item(index)?)
    }

    pub fn arg<T: FromPython>(&self, index: usize) -> Outcome<T> {
        T::from_python(&self.object(index)?).map_err(|error| error.within(self.py(), self.name))
    }

    /// The first argument, as the name of something.
    pub fn item_name(&self) -> Outcome<String> {
        self.arg(0)
    }

    pub fn give(&self, value: impl ToPython) -> Reply<'py> {
        value.to_python(self.target)
    }

    /// Gives numbers or vectors as an array, and anything else as a tuple.
    pub fn give_all<T: ToPython>(&self, items: impl Iterator<Item = T>) -> Reply<'py> {
        self.give(items.collect::<Vec<_>>())
    }

    pub fn unknown(&self) -> Reply<'py> {
        Err(PyAttributeError::new_err(format!("there is no operation {:?}", self.name)).into())
    }
}
