//! NumPy arrays of `float64`, in and out.

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::convert::Object;
use crate::error::{Outcome, invalid, wrong_type};

/// Numbers from Python, row after row.
pub struct Floats<'py>(PyReadonlyArrayDyn<'py, f64>);

impl<'py> Floats<'py> {
    /// Borrows an array of `float64` in C order. Any other array, sequence or number is copied into one.
    pub fn new(object: &Object<'py>) -> Outcome<Self> {
        static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        if let Ok(array) = object.cast::<PyArrayDyn<f64>>()
            && array.is_c_contiguous()
            && array.data().is_aligned()
        {
            return Self::borrow(array);
        }
        let array = AS_ARRAY.import(object.py(), "numpy", "asarray")?.call1((object,))?;
        // NumPy would turn `None` into NaN, parse text, and drop an imaginary part.
        if !b"biuf".contains(&array.cast::<PyUntypedArray>()?.dtype().kind()) {
            return Err(wrong_type(object, "real numbers"));
        }
        Self::borrow(array.call_method1("astype", ("float64", "C"))?.cast()?)
    }

    /// [`Self::new`], for an array of this shape. `None` is any length.
    pub fn shaped(object: &Object<'py>, shape: &[Option<usize>]) -> Outcome<Self> {
        let floats = Self::new(object)?;
        let found = floats.shape();
        let fits = found.len() == shape.len() && shape.iter().zip(found).all(|(it, &n)| it.is_none_or(|it| it == n));
        if fits || (found == [0] && shape.first() == Some(&None)) {
            return Ok(floats);
        }
        let expected = shape_text(shape.iter().map(|it| it.map_or("n".into(), |it| it.to_string())));
        Err(invalid(format_args!("its shape is {}; give {expected}", shape_text(found))))
    }

    fn borrow(array: &Bound<'py, PyArrayDyn<f64>>) -> Outcome<Self> {
        array.try_readonly().map(Self).map_err(|_| crate::error::in_use("array"))
    }

    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    pub fn values(&self) -> &[f64] {
        self.0.as_slice().expect("it is contiguous and aligned")
    }
}

/// As Python prints a shape.
pub fn shape_text(lengths: impl IntoIterator<Item = impl ToString>) -> String {
    let lengths: Vec<_> = lengths.into_iter().map(|length| length.to_string()).collect();
    format!("({}{})", lengths.join(", "), if lengths.len() == 1 { "," } else { "" })
}

/// An array that takes over `values`, without copying them.
pub fn array<'py>(py: Python<'py>, values: Vec<f64>, shape: &[usize]) -> Outcome<Object<'py>> {
    let flat = PyArray1::from_vec(py, values);
    Ok(if shape.len() == 1 { flat.into_any() } else { flat.reshape(shape)?.into_any() })
}

/// A new array of zeros to write into. One that is too large is a `MemoryError`.
pub fn zeros<'py>(py: Python<'py>, shape: &[usize]) -> Outcome<Bound<'py, PyArrayDyn<f64>>> {
    static ZEROS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    if shape.iter().try_fold(1usize, |count, &length| count.checked_mul(length.max(1))).is_some_and(|it| it < 4096) {
        return Ok(PyArrayDyn::zeros(py, shape, false));
    }
    Ok(ZEROS.import(py, "numpy", "zeros")?.call1((shape,))?.cast()?.clone())
}
