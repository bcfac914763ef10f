//! Vectors, rotations, poses and masses.

use kinetra::math::{MassProperties, Mat3, Pose, Quat, Scalar, Sym3, Vec3};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::plain::vector;
use super::{FromPython, Object, Target, ToPython, field, require_class};
use crate::arrays::{Floats, array};
use crate::error::{Outcome, invalid};

fn numbers<const N: usize>(object: &Object) -> Outcome<[f64; N]> {
    // A short tuple or list is read several times faster without NumPy.
    if (object.is_exact_instance_of::<PyTuple>() || object.is_exact_instance_of::<PyList>())
        && let Ok(numbers) = object.extract()
    {
        return Ok(numbers);
    }
    Ok(Floats::shaped(object, &[Some(N)])?.values().try_into().expect("its shape has been checked"))
}

macro_rules! components {
    ($($type:ident $count:literal [$($part:ident),*])*) => {$(
        impl<S: Scalar> ToPython for $type<S> {
            fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                vector(&[$(self.$part.to_f64()),*], target)
            }

            fn list_to_python<'py>(list: &[Self], target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                let values = list.iter().flat_map(|it| [$(it.$part.to_f64()),*]).collect();
                array(target.py, values, &[list.len(), $count])
            }
        }

        impl<S: Scalar> FromPython for $type<S> {
            fn from_python(object: &Object) -> Outcome<Self> {
                numbers(object).map(|[$($part),*]| Self::new($(S::from_f64($part)),*))
            }

            fn list_from_python(object: &Object) -> Outcome<Vec<Self>> {
                let floats = Floats::shaped(object, &[None, Some($count)])?;
                Ok(floats.values().as_chunks().0.iter().map(|&[$($part),*]| Self::new($(S::from_f64($part)),*)).collect())
            }
        }
    )*};
}

components!(Vec3 3 [x, y, z] Quat 4 [w, x, y, z]);

impl<S: Scalar> ToPython for Pose<S> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        target.instance("Pose", &[("position", &self.translation), ("rotation", &self.rotation)])
    }
}

impl<S: Scalar> FromPython for Pose<S> {
    fn from_python(object: &Object) -> Outcome<Self> {
        require_class(object, "Pose")?;
        Ok(Self::new(field(object, "Pose", "position")?, field(object, "Pose", "rotation")?))
    }
}

impl<S: Scalar> ToPython for MassProperties<S> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        let Mat3 { x, y, z } = self.inertia.to_matrix();
        let inertia = [x, y, z].map(|row| row.cast::<f64>().to_array());
        let fields: [(_, &dyn ToPython); _] =
            [("mass", &self.mass.to_f64()), ("center", &self.center), ("inertia", &inertia)];
        Target { in_description: true, ..target }.instance("MassProperties", &fields)
    }
}

impl<S: Scalar> FromPython for MassProperties<S> {
    fn from_python(object: &Object) -> Outcome<Self> {
        let class = "MassProperties";
        require_class(object, class)?;
        let inertia: Sym3<f64> = field(object, class, "inertia")?;
        let (mass, center) = (S::from_f64(field(object, class, "mass")?), field(object, class, "center")?);
        Ok(Self { mass, center, inertia: inertia.cast() })
    }
}

/// Three principal moments, or a whole matrix.
impl FromPython for Sym3<f64> {
    fn from_python(object: &Object) -> Outcome<Self> {
        if let Ok(moments) = Vec3::from_python(object) {
            return Ok(Self::from_diagonal(moments));
        }
        let [x, y, z] = <[Vec3<f64>; 3]>::from_python(object)?;
        let skew = Vec3::new(x.y - y.x, x.z - z.x, y.z - z.y).length();
        if skew > 1e-9 * (x.x + y.y + z.z).abs() {
            return Err(invalid("the matrix must be symmetric"));
        }
        Ok(Self::from_upper(Mat3::from_columns(x, y, z)))
    }
}
