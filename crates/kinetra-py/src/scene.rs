//! Scenes: loading, reading and editing them.

use std::path::PathBuf;

use kinetra::{Actuator, BodyId, DecompositionOptions, Exclusion, LoadOptions, Scene};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyTuple};

use crate::call::{Call, Reply};
use crate::convert::{Described, FromPython, Object, require_class};
use crate::error::{Outcome, in_use};
use crate::pickle;

#[pyclass(name = "Scene", module = "kinetra._core")]
pub struct NativeScene(pub Scene);

impl NativeScene {
    /// What a `kinetra.Scene` holds.
    pub fn within<'py>(scene: &Object<'py>) -> Outcome<PyRef<'py, Self>> {
        require_class(scene, "Scene")?;
        scene.getattr("_core")?.cast::<Self>()?.try_borrow().map_err(|_| in_use("scene"))
    }
}

#[pymethods]
impl NativeScene {
    #[new]
    #[pyo3(signature = (data=None))]
    fn new(data: Option<&[u8]>) -> Outcome<Self> {
        data.map_or_else(|| Ok(Scene::new()), pickle::from_bytes).map(Self)
    }

    /// From a file, or from `text` as if that were a file in the folder `path`.
    #[staticmethod]
    fn load(path: PathBuf, text: Option<&str>, options: &Bound<'_, PyDict>) -> Outcome<Self> {
        let (py, options) = (options.py(), load_options(options)?);
        Ok(Self(py.detach(|| match text {
            Some(text) => kinetra::load_str(text, path, &options),
            None => kinetra::load(path, &options),
        })?))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &pickle::to_bytes(&self.0))
    }

    #[pyo3(signature = (name, *arguments))]
    fn read<'py>(slf: &Bound<'py, Self>, name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        read(&slf.try_borrow().map_err(|_| in_use("scene"))?.0, &Call::new(name, arguments))
    }

    #[pyo3(signature = (name, *arguments))]
    fn edit<'py>(slf: &Bound<'py, Self>, name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        edit(&mut slf.try_borrow_mut().map_err(|_| in_use("scene"))?.0, &Call::new(name, arguments))
    }
}

fn load_options(given: &Bound<'_, PyDict>) -> Outcome<LoadOptions> {
    let mut options = LoadOptions::new();
    for (name, value) in given {
        let name = String::from_python(&name)?;
        let mut take = || -> Outcome {
            match name.as_str() {
                "floating_base" => options.floating_base = FromPython::from_python(&value)?,
                "drive" => options.drive = FromPython::from_python(&value)?,
                "joint_drives" => options.joint_drives = FromPython::from_python(&value)?,
                "self_collision" => options.self_collision = FromPython::from_python(&value)?,
                "package_folders" => options.package_folders = FromPython::from_python(&value)?,
                "skip_missing_geometry" => options.skip_missing_geometry = FromPython::from_python(&value)?,
                "strict" => options.strict = FromPython::from_python(&value)?,
                "convex_decomposition" => {
                    options.convex_decomposition = bool::from_python(&value)?.then(DecompositionOptions::default);
                }
                _ => return Err(pyo3::exceptions::PyTypeError::new_err("there is no such option").into()),
            }
            Ok(())
        };
        take().map_err(|error| error.within(given.py(), &name))?;
    }
    Ok(options)
}

/// The body whose name or id is this argument; `None` for the world.
fn optional_body(scene: &Scene, call: &Call, index: usize) -> Outcome<Option<BodyId>> {
    if call.object(index)?.is_none() { Ok(None) } else { body(scene, call, index).map(Some) }
}

fn body(scene: &Scene, call: &Call, index: usize) -> Outcome<BodyId> {
    match call.object(index)?.extract::<&str>() {
        Ok(name) => Ok(scene.body_id(name)?),
        Err(_) => call.arg(index),
    }
}

fn read<'py>(scene: &Scene, call: &Call<'_, 'py>) -> Reply<'py> {
    let bodies = || scene.bodies().map(|(_, body)| body);
    match call.name {
        "name" => call.give(&scene.name),
        "options" => call.give(&scene.options),
        "warnings" => call.give(scene.warnings.get(call.arg(0)?..).unwrap_or_default()),
        "warning_count" => call.give(scene.warnings.len()),
        "model_warnings" => call.give(scene.model_warnings()),
        "validate" => call.give(scene.validate()?),
        "body_ids" => call.give_all(scene.bodies().map(|(id, _)| id)),
        "body_names" => call.give_all(bodies().map(|body| &body.name)),
        "joint_names" => call.give_all(bodies().flat_map(|body| &body.joints).map(|joint| &joint.name)),
        "actuator_names" => call.give_all(scene.actuators().iter().map(|actuator| &actuator.name)),
        "constraint_names" => call.give_all(scene.constraints().map(|(_, constraint)| &constraint.name)),
        "bodies" => call.give_all(bodies()),
        "joints" => call.give_all(bodies().flat_map(|body| &body.joints)),
        "actuators" => call.give(scene.actuators()),
        "tendons" => call.give(&scene.tendons),
        "sensors" => call.give(&scene.sensors),
        "couplings" => call.give(&scene.couplings),
        "deformables" => call.give(scene.deformables()),
        "keyframes" => call.give(scene.keyframes()?),
        "initial_state" => call.give(scene.initial_state()?),
        "body" => call.give(scene.get(body(scene, call, 0)?)?),
        "parent" => call.give(scene.parent(body(scene, call, 0)?)?),
        "joint" => call.give(scene.joint(&call.item_name()?)?),
        "collider" => call.give(scene.collider(&call.item_name()?)?),
        "site" => call.give(scene.site(&call.item_name()?)?),
        "actuator" => call.give(scene.actuator(&call.item_name()?)?),
        "tendon" => call.give(scene.tendon(&call.item_name()?)?),
        "sensor" => call.give(scene.sensor(&call.item_name()?)?),
        "deformable" => call.give(scene.deformable(&call.item_name()?)?),
        "keyframe" => call.give(scene.keyframe(&call.item_name()?)?),
        _ => call.unknown(),
    }
}

/// After an error, the item is as it was.
fn replace<T: Clone + Described>(item: &mut T, description: &Object) -> Outcome {
    let mut changed = item.clone();
    changed.read_over(description).map(|()| *item = changed)
}

fn edit<'py>(scene: &mut Scene, call: &Call<'_, 'py>) -> Reply<'py> {
    let name = || call.item_name();
    match call.name {
        "add_body" => {
            return call.give(match optional_body(scene, call, 1)? {
                Some(parent) => scene.add_child(parent, call.arg(0)?)?,
                None => scene.add_body(call.arg(0)?),
            });
        }
        "add_floor" => return call.give(scene.add_floor()?),
        "add_actuator" => return call.give(scene.add_actuator(call.arg(0)?)),
        "add_holding_drives" => scene.add_holding_drives()?,
        "add_tendon" => scene.tendons.push(call.arg(0)?),
        "add_sensor" => scene.sensors.push(call.arg(0)?),
        "add_coupling" => scene.couplings.push(call.arg(0)?),
        "add_tendon_coupling" => scene.tendon_couplings.push(call.arg(0)?),
        "add_pair" => scene.pairs.push(call.arg(0)?),
        "exclude" => scene.exclusions.push(Exclusion::new(name()?, call.arg::<String>(1)?)),
        "add_keyframe" => scene.add_keyframe(call.arg(0)?)?,
        "add_deformable" => _ = scene.add_deformable(call.arg(0)?)?,
        "add_constraint" => {
            scene.add_constraint(optional_body(scene, call, 0)?, optional_body(scene, call, 1)?, call.arg(2)?)?;
        }
        "add_compliant_distance" => {
            let (first, second) = (optional_body(scene, call, 0)?, optional_body(scene, call, 1)?);
            scene.add_compliant_distance(first, second, call.arg(2)?)?;
        }
        "attach" => {
            let (other, pose, prefix) = (NativeScene::within(&call.object(0)?)?, call.arg(1)?, call.arg::<String>(2)?);
            match call.arg::<Option<String>>(3)? {
                Some(link) => scene.attach_to(&link, &other.0, pose, &prefix)?,
                None => scene.attach(&other.0, pose, &prefix)?,
            }
        }
        "name" => scene.name = name()?,
        "options" => scene.options = call.arg(0)?,
        "body" => replace(scene.get_mut(body(scene, call, 0)?)?, &call.object(1)?)?,
        "joint" => replace(scene.joint_mut(&name()?)?, &call.object(1)?)?,
        "collider" => replace(scene.collider_mut(&name()?)?, &call.object(1)?)?,
        "site" => replace(scene.site_mut(&name()?)?, &call.object(1)?)?,
        "actuator" => replace(scene.actuator_mut(&name()?)?, &call.object(1)?)?,
        "tendon" => replace(scene.tendon_mut(&name()?)?, &call.object(1)?)?,
        "sensor" => replace(scene.sensor_mut(&name()?)?, &call.object(1)?)?,
        "deformable" => replace(scene.deformable_mut(&name()?)?, &call.object(1)?)?,
        "remove_body" => scene.remove_body(body(scene, call, 0)?)?,
        "remove_joint" => _ = scene.remove_joint(&name()?)?,
        "remove_collider" => _ = scene.remove_collider(&name()?)?,
        "remove_tendon" => _ = scene.remove_tendon(&name()?)?,
        "remove_sensor" => _ = scene.remove_sensor(&name()?)?,
        "remove_constraint" => _ = scene.remove_constraint(&name()?)?,
        "remove_deformable" => _ = scene.remove_deformable(&name()?)?,
        "remove_keyframe" => scene.remove_keyframe(&name()?)?,
        "remove_actuator" => {
            let name = scene.actuator(&name()?)?.name.clone();
            scene.retain_actuators(|actuator: &Actuator| actuator.name != name);
        }
        _ => return call.unknown(),
    }
    call.give(())
}
