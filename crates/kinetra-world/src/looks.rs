//! Names, visuals and colours. They go with snapshots and files, but no step reads them and no hash holds them.

use std::sync::Arc;

use kinetra_math::Pose;
use kinetra_record::{Fields, Part, Read, Reader, Writer, record};
use kinetra_scene::{Body, Visual};

use crate::{BodyRef, ColliderRef, Number};

/// Copies share it until one of them changes.
#[derive(Debug, Default)]
pub(crate) struct Looks(Option<Arc<Table>>);

/// By slot. A list ends at or after the last slot that has anything.
#[derive(Clone, Debug, Default)]
struct Table {
    bodies: Vec<Option<Arc<BodyLook>>>,
    colors: Vec<Option<[f32; 4]>>,
}

record!(Table { saved { bodies, colors } });

#[derive(Clone, Debug, Default)]
struct BodyLook {
    name: String,
    visuals: Vec<Visual>,
}

record!(BodyLook { saved { name, visuals } });

/// That of a body that is yet to be added, and of its colliders in their order.
#[derive(Default)]
pub(crate) struct NewLook {
    body: BodyLook,
    pub colors: Vec<Option<[f32; 4]>>,
}

impl NewLook {
    pub fn of(body: &Body) -> Self {
        let colored = body.colliders.iter().any(|collider| collider.color.is_some());
        let colors = body.colliders.iter().filter(|_| colored).map(|collider| collider.color).collect();
        Self { body: BodyLook { name: body.name.clone(), visuals: body.visuals.clone() }, colors }
    }

    /// Takes in a body that is welded on at `pose`, and whose colliders follow this one's `colliders`.
    pub fn weld(&mut self, colliders: usize, other: Self, pose: Pose<f64>) {
        self.colors.resize(colliders, None);
        self.colors.extend(other.colors);
        for mut visual in other.body.visuals {
            visual.pose = pose * visual.pose.normalized().unwrap_or_default();
            self.body.visuals.push(visual);
        }
    }
}

impl Clone for Looks {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, from: &Self) {
        self.0.copy_from(&from.0);
    }
}

impl Looks {
    /// The default look frees the slot.
    pub fn set_body(&mut self, body: u32, NewLook { body: look, .. }: NewLook) {
        let look = (!look.name.is_empty() || !look.visuals.is_empty()).then(|| Arc::new(look));
        if look.is_some() || self.body(body).is_some() {
            *slot(&mut self.table().bodies, body) = look;
        }
    }

    pub fn set_color(&mut self, collider: u32, color: Option<[f32; 4]>) {
        if color != self.color(collider) {
            *slot(&mut self.table().colors, collider) = color;
        }
    }

    pub fn write(&self, out: &mut Writer) {
        if out.is_for_file() {
            out.added_field("looks", &self.0);
        }
    }

    pub fn read(&mut self, fields: &mut Fields, reader: &mut Reader) -> Read {
        fields.read_added("looks", &mut self.0, reader)
    }

    fn table(&mut self) -> &mut Table {
        Arc::make_mut(self.0.get_or_insert_default())
    }

    fn body(&self, body: u32) -> Option<&BodyLook> {
        self.0.as_ref()?.bodies.get(body as usize)?.as_deref()
    }

    fn color(&self, collider: u32) -> Option<[f32; 4]> {
        *self.0.as_ref()?.colors.get(collider as usize)?
    }
}

fn slot<T: Clone>(list: &mut Vec<Option<T>>, index: u32) -> &mut Option<T> {
    list.resize(list.len().max(index as usize + 1), None);
    &mut list[index as usize]
}

impl<'a, S: Number> BodyRef<'a, S> {
    /// The name that it was given, which may be empty.
    pub fn name(self) -> &'a str {
        self.state.looks.body(self.index).map_or("", |look| &look.name)
    }

    /// Its shapes that are only drawn. A kinematic body also has those of what is welded to it.
    pub fn visuals(self) -> &'a [Visual] {
        self.state.looks.body(self.index).map_or(&[], |look| &look.visuals)
    }
}

impl<S: Number> ColliderRef<'_, S> {
    /// The colour that it was given: red, green, blue and opacity.
    pub fn color(self) -> Option<[f32; 4]> {
        self.state.looks.color(self.index)
    }
}
