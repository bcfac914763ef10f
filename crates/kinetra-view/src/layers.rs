//! What can be drawn over a world, or in its place.

use clap::ValueEnum;
use kinetra::draw::Overlays;

/// In the order of the number keys.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Layer {
    Contacts,
    Forces,
    Joints,
    Boxes,
    Sleep,
    Wireframe,
    Colliders,
}

impl Layer {
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Contacts => "Contacts",
            Self::Forces => "Forces",
            Self::Joints => "Joints",
            Self::Boxes => "Bounding boxes",
            Self::Sleep => "Sleep",
            Self::Wireframe => "Wireframe",
            Self::Colliders => "Colliders only",
        }
    }
}

/// The layers that are on.
#[derive(Clone, Copy, Default)]
pub struct Layers(u32);

impl Layers {
    pub fn has(self, layer: Layer) -> bool {
        self.0 >> layer as u32 & 1 == 1
    }

    pub fn set(&mut self, layer: Layer, is_on: bool) {
        self.0 = self.0 & !(1 << layer as u32) | u32::from(is_on) << layer as u32;
    }

    /// Sleep is shown by colour, since outlines would hide a pile.
    pub fn overlays(self) -> Overlays {
        let mut overlays = Overlays::NONE;
        overlays.contacts = self.has(Layer::Contacts);
        overlays.characters = self.has(Layer::Contacts);
        overlays.forces = self.has(Layer::Forces);
        overlays.wheels = self.has(Layer::Forces);
        overlays.joints = self.has(Layer::Joints);
        overlays.bounding_boxes = self.has(Layer::Boxes);
        overlays.shapes = self.has(Layer::Wireframe);
        overlays.deformables = self.has(Layer::Wireframe);
        overlays
    }
}
