//! Spawned scenes in a saved world: the scene, and the handles that its parts were given.

use std::sync::Arc;

use kinetra_record::{Fault, Fields, Part, Read, Reader, Value, Writer, ensure, record};
use kinetra_scene::Scene;

use super::Spawn;
use super::build::Plan;
use crate::sensor::Sensors;
use crate::state::State;
use crate::store::Arena;
use crate::{
    BodyHandle, ColliderHandle, CompliantDistanceHandle, ConstraintHandle, DeformableHandle, Number, SpawnHandle,
};

/// Each list is in the scene's order. Some of the handles may be stale.
#[derive(Clone)]
pub(super) struct Handles {
    pub bodies: Vec<BodyHandle>,
    pub colliders: Vec<ColliderHandle>,
    pub constraints: Vec<ConstraintHandle>,
    pub trees: Vec<u32>,
    pub deformables: Vec<DeformableHandle>,
    pub distances: Vec<CompliantDistanceHandle>,
}

record!(Handles { saved { bodies, colliders, constraints, trees } added { deformables, distances } });

impl<S: Number> Spawn<S> {
    fn copy(&mut self, from: &Self) {
        let Self { layout, controls, pushes, sensors } = self;
        if !Arc::ptr_eq(layout, &from.layout) {
            *layout = from.layout.clone();
        }
        controls.copy_from(&from.controls);
        pushes.copy_from(&from.pushes);
        Sensors::copy(sensors, &from.sensors);
    }

    fn write(&self, out: &mut Writer) {
        let Self { layout, controls, pushes, sensors } = self;
        out.begin();
        out.field("controls", controls);
        out.added_field("pushes", pushes);
        if out.is_for_file() {
            let handles = Handles {
                bodies: layout.links.iter().map(|link| link.body).collect(),
                colliders: layout.colliders.iter().map(|collider| collider.1).collect(),
                constraints: layout.constraints.iter().map(|constraint| constraint.1).collect(),
                trees: layout.trees.clone(),
                deformables: layout.soft.deformables.clone(),
                distances: layout.soft.distances.clone(),
            };
            out.field("scene", &layout.scene);
            out.field("handles", &handles);
        }
        if out.begin_cache() {
            sensors.iter().for_each(|sensors| out.field("sensors", &**sensors));
            out.end();
        }
        out.end();
    }
}

/// It is read by [`State::read_spawns`].
impl<S: Number> Part for Arena<Spawn<S>> {
    fn copy_from(&mut self, from: &Self) {
        self.copy_with(from, |to, from| {
            to.truncate(from.len());
            to.iter_mut().zip(from).for_each(|(to, from)| to.copy(from));
            to.extend_from_slice(&from[to.len()..]);
        });
    }

    fn write_to(&self, out: &mut Writer) {
        self.write_with(out, Spawn::write);
    }

    fn read_over(&mut self, _: &Value, _: &mut Reader) -> Read {
        Err(Fault::new("spawned scenes are read with the bodies that they own"))
    }
}

impl<S: Number> State<S> {
    /// Builds each scene's articulations, loose actuators and sensors again, around bodies that have been read.
    pub fn read_spawns(&mut self, value: &Value, reader: &mut Reader) -> Read {
        let spawns = Arena::read_with(value, reader, Spawn::default(), |index, value, reader| {
            let mut fields = Fields::of(value)?;
            let scene: Arc<Scene> = fields.read("scene", reader)?;
            let values = scene.sensors.iter().fold(0usize, |sum, sensor| sum.saturating_add(sensor.size()));
            // A sensor of a few bytes can ask for millions of values.
            ensure(reader.allow_numbers(values), "its sensors have far more values than the file has bytes")?;
            let plan = Plan::new(&scene).map_err(|error| Fault::new(error).within("scene"))?;
            let mut spawn = plan.adopt(scene.clone(), &fields.read("handles", reader)?, index, self)?;
            fields.read_over("controls", &mut spawn.controls, reader)?;
            if fields.find("pushes").is_some() {
                spawn.pushes.resize(spawn.layout.push_count(), S::ZERO);
                fields.read_over("pushes", &mut spawn.pushes, reader)?;
                self.pushed.insert(index);
            }
            if let Some((mut cache, sensors)) = fields.cache(reader)?.zip(spawn.sensors.as_deref_mut()) {
                cache.read_over("sensors", sensors, reader)?;
            }
            fields.finish().map(|()| spawn)
        });
        spawns.map(|spawns| self.spawns = spawns)
    }

    /// Gives a spawn's articulations the models of another state's, if both were read with one scene. Only those of
    /// one model step in lanes together.
    pub fn share_models(&mut self, spawn: SpawnHandle, other: &Self) {
        let (Some(own), Some(others)) = (self.spawns.find(spawn.0), other.spawns.find(spawn.0)) else { return };
        let (own, others) = (&self.spawns[own].layout, &other.spawns[others].layout);
        for (&own, &others) in own.trees.iter().zip(&others.trees).filter(|_| Arc::ptr_eq(&own.scene, &others.scene)) {
            let (tree, from) = (&mut self.trees[own], &other.trees[others]);
            (tree.model, tree.workspace) = (from.model.clone(), from.workspace.clone());
            tree.refresh();
        }
    }
}
