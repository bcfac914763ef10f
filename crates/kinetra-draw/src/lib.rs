//! A world as meshes, as lines and as animated glTF.
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! What is generic over the number type only reads the world and converts to `f64`, since it is compiled in the
//! user's crate.

mod appearance;
mod figure;
mod id;
mod mesh;
mod overlay;
mod piece;
mod recording;

pub use appearance::Appearance;
pub use figure::{Figure, Owner, Part};
pub use mesh::Mesh;
pub use overlay::{Overlays, Painter};
pub use recording::{Recording, RecordingError};

/// Red, green and blue in sRGB, and opacity, each from 0 to 1.
pub type Color = [f32; 4];

type Point = kinetra_math::Vec3<f64>;
type Pose = kinetra_math::Pose<f64>;
