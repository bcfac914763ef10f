//! Numbers, text and containers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use kinetra::math::{Fixed, Scalar};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PySlice, PyTuple};

use super::{FromPython, Object, Target, ToPython, items};
use crate::arrays::{Floats, array};
use crate::error::{Outcome, invalid, wrong_type};

macro_rules! native {
    ($($type:ty),*) => {$(
        impl ToPython for $type {
            fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                Ok(self.into_bound_py_any(target.py)?)
            }
        }

        impl FromPython for $type {
            fn from_python(object: &Object) -> Outcome<Self> {
                Ok(object.extract()?)
            }
        }
    )*};
}

native!(bool, u8, u32, u64, usize, i32, String, PathBuf);

/// An array, or in a description a tuple.
pub fn vector<'py>(values: &[f64], target: Target<'_, 'py>) -> Outcome<Object<'py>> {
    Ok(if target.in_description {
        PyTuple::new(target.py, values)?.into_any()
    } else {
        numpy::PyArray1::from_slice(target.py, values).into_any()
    })
}

/// Python sees every number type as `f64`.
macro_rules! real {
    ($($type:ty),*) => {$(
        impl ToPython for $type {
            fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                Ok(Scalar::to_f64(*self).into_bound_py_any(target.py)?)
            }

            fn list_to_python<'py>(list: &[Self], target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                let values: Vec<f64> = list.iter().map(|&value| Scalar::to_f64(value)).collect();
                if target.in_description { vector(&values, target) } else { array(target.py, values, &[list.len()]) }
            }
        }

        impl FromPython for $type {
            fn from_python(object: &Object) -> Outcome<Self> {
                Ok(Scalar::from_f64(object.extract()?))
            }

            fn list_from_python(object: &Object) -> Outcome<Vec<Self>> {
                Ok(Floats::shaped(object, &[None])?.values().iter().map(|&value| Scalar::from_f64(value)).collect())
            }
        }
    )*};
}

real!(f32, f64, Fixed);

impl ToPython for () {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        Ok(target.py.None().into_bound(target.py))
    }
}

impl ToPython for str {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        Ok(self.into_bound_py_any(target.py)?)
    }
}

impl ToPython for Range<usize> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        Ok(target.py.get_type::<PySlice>().call1((self.start, self.end))?)
    }
}

impl<T: ToPython + ?Sized> ToPython for &T {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        T::to_python(self, target)
    }
}

impl<T: ToPython> ToPython for Option<T> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        self.as_ref().map_or_else(|| ().to_python(target), |value| value.to_python(target))
    }
}

impl<T: FromPython> FromPython for Option<T> {
    fn from_python(object: &Object) -> Outcome<Self> {
        if object.is_none() { Ok(None) } else { T::from_python(object).map(Some) }
    }
}

macro_rules! lists {
    ($($type:ty),*) => {$(
        impl<T: ToPython> ToPython for $type {
            fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                T::list_to_python(self, target)
            }
        }
    )*};
}

lists!([T], Vec<T>, Arc<[T]>);

impl<T: ToPython, const N: usize> ToPython for [T; N] {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        match target.in_description {
            true => target.tuple(&self.each_ref().map(|item| item as &dyn ToPython)),
            false => T::list_to_python(self, target),
        }
    }
}

impl<T: FromPython> FromPython for Vec<T> {
    fn from_python(object: &Object) -> Outcome<Self> {
        T::list_from_python(object)
    }
}

impl<T: FromPython> FromPython for Arc<[T]> {
    fn from_python(object: &Object) -> Outcome<Self> {
        T::list_from_python(object).map(Self::from)
    }
}

impl<T: FromPython, const N: usize> FromPython for [T; N] {
    fn from_python(object: &Object) -> Outcome<Self> {
        let wrong_length = |list: Vec<T>| invalid(format_args!("it has {} items; give {N}", list.len()));
        T::list_from_python(object)?.try_into().map_err(wrong_length)
    }
}

impl<A: ToPython, B: ToPython> ToPython for (A, B) {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        target.tuple(&[&self.0, &self.1])
    }
}

impl<A: FromPython, B: FromPython> FromPython for (A, B) {
    fn from_python(object: &Object) -> Outcome<Self> {
        match &items(object)?[..] {
            [first, second] => Ok((A::from_python(first)?, B::from_python(second)?)),
            other => Err(invalid(format_args!("it has {} items; give 2", other.len()))),
        }
    }
}

impl<T: FromPython> FromPython for BTreeMap<String, T> {
    fn from_python(object: &Object) -> Outcome<Self> {
        let dict = object.cast::<PyDict>().map_err(|_| wrong_type(object, "a dict"))?;
        Ok(Vec::from_python(&dict.items())?.into_iter().collect())
    }
}
