//! The colours of what was given none.

use kinetra_world::BodyKind;

use crate::Color;

pub const LINK: Color = [0.72, 0.74, 0.78, 1.0];
pub const TYRE: Color = [0.14, 0.14, 0.15, 1.0];
pub const TRIGGER: Color = [0.95, 0.85, 0.3, 0.25];

const FIXED: Color = [0.6, 0.61, 0.62, 1.0];
const KINEMATIC: Color = [0.38, 0.55, 0.75, 1.0];
const VARIED: [Color; 7] = [
    [0.87, 0.48, 0.27, 1.0],
    [0.3, 0.6, 0.78, 1.0],
    [0.91, 0.74, 0.31, 1.0],
    [0.42, 0.68, 0.44, 1.0],
    [0.78, 0.35, 0.38, 1.0],
    [0.56, 0.47, 0.76, 1.0],
    [0.33, 0.71, 0.67, 1.0],
];

/// Neighbouring slots differ. `handle` is a handle's bits, of which the lower half is its slot.
pub fn varied(handle: u64) -> Color {
    VARIED[handle as u32 as usize % VARIED.len()]
}

pub fn of_body(kind: BodyKind, handle: u64) -> Color {
    match kind {
        BodyKind::Dynamic => varied(handle),
        BodyKind::Link => LINK,
        BodyKind::Kinematic => KINEMATIC,
        _ => FIXED,
    }
}
