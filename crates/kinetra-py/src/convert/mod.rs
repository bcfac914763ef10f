//! Values from Python and back. A description is a dataclass there, whose fields are listed here by [`described`].

mod games;
mod geometry;
pub mod macros;
mod plain;
mod results;
mod scene;
mod settings;

pub(crate) use macros::{choices, described, fields, reported};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::error::{Outcome, wrong_type};

pub type Object<'py> = Bound<'py, PyAny>;

/// Where a value is going.
#[derive(Clone, Copy)]
pub struct Target<'a, 'py> {
    pub py: Python<'py>,
    /// The `kinetra.World` that handles belong to.
    pub world: Option<&'a Object<'py>>,
    /// Descriptions hold short vectors as tuples, so that they compare and print plainly. All else has arrays.
    pub in_description: bool,
}

impl<'py> Target<'_, 'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { py, world: None, in_description: false }
    }

    /// An instance of a class of the package, from keyword arguments.
    pub fn instance(self, class: &str, fields: &[(&str, &dyn ToPython)]) -> Outcome<Object<'py>> {
        let keywords = PyDict::new(self.py);
        for (name, value) in fields {
            keywords.set_item(PyString::intern(self.py, name), value.to_python(self)?)?;
        }
        Ok(package_class(self.py, class)?.call((), Some(&keywords))?)
    }

    pub fn tuple(self, items: &[&dyn ToPython]) -> Outcome<Object<'py>> {
        let items: Outcome<Vec<_>> = items.iter().map(|item| item.to_python(self)).collect();
        Ok(PyTuple::new(self.py, items?)?.into_any())
    }
}

pub fn package_class<'py>(py: Python<'py>, name: &str) -> Outcome<Object<'py>> {
    static PACKAGE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(PACKAGE.get_or_try_init(py, || py.import("kinetra").map(Bound::unbind))?.bind(py).getattr(name)?)
}

pub fn require_class(object: &Object, class: &str) -> Outcome {
    let fits = object.is_instance(&package_class(object.py(), class)?)?;
    if fits { Ok(()) } else { Err(wrong_type(object, &format!("a kinetra.{class}"))) }
}

/// An attribute of an instance of `class`.
pub fn field<T: FromPython>(object: &Object, class: &str, name: &str) -> Outcome<T> {
    T::from_python(&object.getattr(name)?).map_err(|error| error.within(object.py(), format_args!("{class}.{name}")))
}

/// The items of any sequence but a text.
pub fn items<'py>(object: &Object<'py>) -> Outcome<Vec<Object<'py>>> {
    match object.try_iter() {
        Ok(items) if !object.is_instance_of::<PyString>() => Ok(items.collect::<PyResult<_>>()?),
        _ => Err(wrong_type(object, "a sequence")),
    }
}

pub trait ToPython {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>>;

    /// Many of them: a tuple, unless they make an array.
    fn list_to_python<'py>(list: &[Self], target: Target<'_, 'py>) -> Outcome<Object<'py>>
    where
        Self: Sized,
    {
        target.tuple(&list.iter().map(|item| item as &dyn ToPython).collect::<Vec<_>>())
    }
}

pub trait FromPython: Sized {
    fn from_python(object: &Object) -> Outcome<Self>;

    fn list_from_python(object: &Object) -> Outcome<Vec<Self>> {
        let mut list = Vec::new();
        for (index, item) in items(object)?.iter().enumerate() {
            list.push(Self::from_python(item).map_err(|error| error.within(item.py(), format_args!("item {index}")))?);
        }
        Ok(list)
    }
}

/// A description that can be read over another, which then keeps whatever Python does not see of it.
pub trait Described {
    fn read_over(&mut self, object: &Object) -> Outcome;
}
