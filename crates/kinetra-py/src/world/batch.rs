//! Batches of worlds. Their arrays are NumPy's own, in the batch's number type, and are never copied here.

use std::any::Any;

use kinetra::math::{Scalar, Vec3};
use kinetra::{Batch, Keyframe, Quantity, RayScan, SavedWorldError, Snapshot, SpawnHandle, Status};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use super::{NativeSnapshot, Precision};
use crate::arrays::Floats;
use crate::call::{Call, Reply};
use crate::convert::{Object, items};
use crate::error::{Error, Outcome, in_use, invalid};
use crate::interrupt;

/// Ctrl-C is heeded after about this many steps of single worlds.
const STEPS_UNINTERRUPTED: usize = 1 << 15;
/// A group of worlds takes at least this many in a row, while it is in the cache.
const LEAST_STEPS_IN_A_ROW: usize = 16;

trait AnyBatch: Send + Sync {
    fn read<'py>(&self, call: &Call<'_, 'py>) -> Reply<'py>;
    fn edit<'py>(&mut self, call: &Call<'_, 'py>) -> Reply<'py>;
}

/// It is guarded as a world is.
#[pyclass(name = "Batch", module = "kinetra._core")]
pub struct NativeBatch(Box<dyn AnyBatch>);

#[pymethods]
impl NativeBatch {
    /// From a snapshot, the handle of a scene in it, and a count.
    #[new]
    #[pyo3(signature = (*arguments))]
    fn new(arguments: &Bound<'_, PyTuple>) -> Outcome<Self> {
        let call = Call::new("count", arguments);
        let (snapshot, spawn, count) = (snapshot_in(&call.object(0)?)?, call.arg(1)?, call.arg(2)?);
        let snapshot: &dyn Any = &*snapshot.0;
        match (snapshot.downcast_ref(), snapshot.downcast_ref()) {
            (Some(snapshot), _) => Self::copies::<f64>(call.py(), snapshot, spawn, count),
            (_, Some(snapshot)) => Self::copies::<f32>(call.py(), snapshot, spawn, count),
            _ => Err(invalid("a batch's number type is 'f64' or 'f32'")),
        }
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> Outcome<Self> {
        Ok(py.detach(|| match Batch::<f64>::from_bytes(data) {
            Err(SavedWorldError::NumberType { found: f32::NAME, .. }) => {
                Batch::<f32>::from_bytes(data).map(Self::holding)
            }
            read => read.map(Self::holding),
        })?)
    }

    #[pyo3(signature = (name, *arguments))]
    fn read<'py>(slf: &Bound<'py, Self>, name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        slf.try_borrow().map_err(|_| in_use("batch"))?.0.read(&Call::new(name, arguments))
    }

    #[pyo3(signature = (name, *arguments))]
    fn edit<'py>(slf: &Bound<'py, Self>, name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        slf.try_borrow_mut().map_err(|_| in_use("batch"))?.0.edit(&Call::new(name, arguments))
    }
}

impl NativeBatch {
    fn holding<S: Precision + Element>(batch: Batch<S>) -> Self {
        Self(Box::new(batch))
    }

    fn copies<S: Precision + Element>(py: Python, of: &Snapshot<S>, spawn: SpawnHandle, count: usize) -> Outcome<Self> {
        Ok(Self::holding(py.detach(|| Batch::from_world(of.world(), spawn, count))?))
    }
}

impl<S: Precision + Element> AnyBatch for Batch<S> {
    fn read<'py>(&self, call: &Call<'_, 'py>) -> Reply<'py> {
        let py = call.py();
        match call.name {
            "rows" => {
                let (quantity, mut rows, mask) = (call.arg(0)?, to_fill(&call.object(1)?)?, mask(call, 2)?);
                let rows = rows.as_slice_mut().map_err(unusable)?;
                call.give(py.detach(|| Batch::read(self, quantity, rows, mask.as_deref()))?)
            }
            "scan" => {
                let (scan, mut rows, mask) = (scan_of(&call.object(0)?)?, to_fill(&call.object(1)?)?, mask(call, 2)?);
                let rows = rows.as_slice_mut().map_err(unusable)?;
                call.give(py.detach(|| self.scan(&scan, rows, mask.as_deref()))?)
            }
            "description" => {
                let form = |&it: &Quantity| {
                    let parts = self.initial().parts(it).into_iter().map(|(name, at)| (name, at.start, at.end));
                    (it.name(), self.width(it), it.item_width(), it.part_kind(), parts.collect::<Vec<_>>())
                };
                let (forms, timestep) = (Quantity::ALL.iter().map(form), self.worlds()[0].settings().expected_timestep);
                Ok((S::NAME, self.world_count(), timestep, forms.collect::<Vec<_>>()).into_bound_py_any(py)?)
            }
            "keyframe" => call.give(self.initial().scene().keyframe(&call.item_name()?)?),
            "threads" => call.give(self.threads()),
            "failed" => Ok(PyArray1::from_iter(py, self.statuses().iter().map(|it| !it.is_sound())).into_any()),
            "status" => {
                let status = self.statuses().get(call.arg::<usize>(0)?).filter(|status| !status.is_sound());
                call.give(status.map(Status::to_string))
            }
            "hashes" => {
                let hashes = py.detach(|| self.worlds().iter().map(|world| world.state_hash()).collect());
                Ok(PyArray1::<u64>::from_vec(py, hashes).into_any())
            }
            "snapshot" => Ok(NativeSnapshot(Box::new(self.snapshot(call.arg(0)?)?)).into_bound_py_any(py)?),
            "copy" => Ok(NativeBatch::holding(py.detach(|| self.clone())).into_bound_py_any(py)?),
            "to_bytes" => Ok(PyBytes::new(py, &py.detach(|| self.to_bytes())).into_any()),
            _ => call.unknown(),
        }
    }

    fn edit<'py>(&mut self, call: &Call<'_, 'py>) -> Reply<'py> {
        let py = call.py();
        match call.name {
            "rows" => {
                let (quantity, rows, mask) = (call.arg(0)?, to_take(&call.object(1)?)?, mask(call, 2)?);
                let rows = rows.as_slice().map_err(unusable)?;
                call.give(py.detach(|| self.write(quantity, rows, mask.as_deref()))?)
            }
            "step" => {
                let dt: S = call.arg(0)?;
                let steps: usize =
                    call.arg(1).map_err(|_| invalid("steps must be a whole number, and not negative"))?;
                let most = (STEPS_UNINTERRUPTED / self.world_count()).max(LEAST_STEPS_IN_A_ROW);
                let mut take = |run: usize| Ok(self.step(dt, most.min(steps - run * most))?);
                call.give(interrupt::repeat(py, steps.div_ceil(most).max(1), &mut take)?)
            }
            "forward" => {
                let mask = mask(call, 0)?;
                call.give(py.detach(|| self.forward(mask.as_deref()))?)
            }
            "reset" => {
                let (keyframe, mask) = (call.arg::<Option<Keyframe>>(0)?, mask(call, 3)?);
                let (quantities, rows) = (call.arg::<Vec<Quantity>>(1)?, items(&call.object(2)?)?);
                let rows = rows.iter().map(to_take).collect::<Outcome<Vec<_>>>()?;
                let arrays = quantities.iter().zip(&rows);
                let arrays = arrays.map(|(&quantity, rows)| Ok((quantity, rows.as_slice().map_err(unusable)?)));
                let arrays = arrays.collect::<Outcome<Vec<_>>>()?;
                call.give(py.detach(|| self.reset_to(keyframe.as_ref(), &arrays, mask.as_deref()))?)
            }
            "restore" => {
                let snapshot = snapshot_in(&call.object(1)?)?;
                let snapshot = (&*snapshot.0 as &dyn Any).downcast_ref();
                call.give(self.restore(call.arg(0)?, snapshot.ok_or_else(super::whole::of_another_number_type)?)?)
            }
            "threads" => call.give(self.set_threads(call.arg(0)?)?),
            _ => call.unknown(),
        }
    }
}

fn snapshot_in<'py>(object: &Object<'py>) -> Outcome<PyRef<'py, NativeSnapshot>> {
    object.cast::<NativeSnapshot>()?.try_borrow().map_err(|_| in_use("snapshot"))
}

fn unusable(_: impl std::error::Error) -> Error {
    invalid("the array must be aligned and in C order")
}

fn to_take<'py, T: Element>(array: &Object<'py>) -> Outcome<PyReadonlyArrayDyn<'py, T>> {
    array.cast::<PyArrayDyn<T>>()?.try_readonly().map_err(|_| in_use("array"))
}

fn to_fill<'py, T: Element>(array: &Object<'py>) -> Outcome<PyReadwriteArrayDyn<'py, T>> {
    array.cast::<PyArrayDyn<T>>()?.try_readwrite().map_err(|_| in_use("array"))
}

/// It comes as bytes, since one of NumPy's booleans may hold any.
fn mask(call: &Call, index: usize) -> Outcome<Option<Vec<bool>>> {
    let flags = |mask: Object| Ok(to_take::<u8>(&mask)?.as_array().iter().map(|&flag| flag != 0).collect());
    Some(call.object(index)?).filter(|mask| !mask.is_none()).map(flags).transpose()
}

/// From the frame's name, whether it is a site, the range, whether it follows the yaw alone, and six numbers a ray.
fn scan_of<S: Precision>(parts: &Object) -> Outcome<RayScan<S>> {
    let call = Call::new("the scan", parts.cast()?);
    let (frame, range) = (call.item_name()?, call.arg(2)?);
    let mut scan = if call.arg(1)? { RayScan::on_site(frame, range) } else { RayScan::on_link(frame, range) }?;
    for &[x, y, z, u, v, w] in Floats::shaped(&call.object(4)?, &[None, Some(6)])?.values().as_chunks().0 {
        scan = scan.with_ray(Vec3::new(x, y, z).cast(), Vec3::new(u, v, w).cast())?;
    }
    Ok(scan.with_yaw_only(call.arg(3)?))
}
