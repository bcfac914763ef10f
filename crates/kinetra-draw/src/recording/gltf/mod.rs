//! A recording as glTF 2.0.
//!
//! Node 0 turns the world's up axis to y, and its children are the tracks. Each has a child for each part, or else
//! its only part's mesh. A track is scaled to nothing outside its frames. A deformable has a morph target for each
//! mesh after its first. What glTF has no word for is in `extras`.

mod accessors;
mod container;
mod read;
mod write;

pub(super) use container::read_file;
use kinetra_math::{Quat, Vec3, functions};
use kinetra_world::{BodyHandle, DeformableHandle, VehicleHandle};
pub(super) use read::read;
use serde_json::{Value, json};
pub(super) use write::write;

use crate::Owner;

/// Of the layout. A change that an older reader would misread needs a new one.
const VERSION: u64 = 1;

const FLOAT: u64 = 5126;
const UNSIGNED_INT: u64 = 5125;

/// glTF's name for an element of this many numbers.
const fn element_type(width: usize) -> &'static str {
    ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]
}

fn xyzw(rotation: Quat<f32>) -> [f32; 4] {
    [rotation.x, rotation.y, rotation.z, rotation.w]
}

fn upright(up: Vec3<f64>) -> Quat<f32> {
    Quat::between(up, Vec3::Y).cast()
}

/// The sRGB transfer function, and its inverse. glTF's colour factors are linear.
fn to_srgb(linear: f64) -> f64 {
    if linear <= 0.0031308 { linear * 12.92 } else { 1.055 * functions::pow(linear, 1.0 / 2.4) - 0.055 }
}

fn to_linear(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { functions::pow((srgb + 0.055) / 1.055, 2.4).min(1.0) }
}

/// Its kind, its handle's slot and generation, and a wheel's index.
fn owner_parts(owner: Owner) -> (&'static str, [u32; 2], usize) {
    let (kind, bits, wheel) = match owner {
        Owner::Body(body) => ("body", body.to_bits(), 0),
        Owner::Wheel(vehicle, wheel) => ("wheel", vehicle.to_bits(), wheel),
        Owner::Deformable(deformable) => ("deformable", deformable.to_bits(), 0),
    };
    (kind, [bits as u32, (bits >> 32) as u32], wheel)
}

fn owner_to_json(owner: Owner) -> Value {
    let (kind, [slot, generation], wheel) = owner_parts(owner);
    json!([kind, slot, generation, wheel])
}

fn owner_from_json(value: &Value) -> Option<Owner> {
    let number = |index: usize| u32::try_from(value[index].as_u64()?).ok();
    let bits = u64::from(number(1)?) | u64::from(number(2)?) << 32;
    match value[0].as_str()? {
        "body" => Some(Owner::Body(BodyHandle::from_bits(bits))),
        "wheel" => Some(Owner::Wheel(VehicleHandle::from_bits(bits), number(3)? as usize)),
        "deformable" => Some(Owner::Deformable(DeformableHandle::from_bits(bits))),
        _ => None,
    }
}

/// The name of the node of a figure that has none.
fn label(owner: Owner) -> String {
    match owner_parts(owner) {
        ("wheel", [slot, _], wheel) => format!("vehicle {slot} wheel {wheel}"),
        (kind, [slot, _], _) => format!("{kind} {slot}"),
    }
}
