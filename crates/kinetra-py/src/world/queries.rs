//! Rays, casts and distances. The first argument of each is its filter.

use kinetra::math::Vec3;
use kinetra::{BodyHandle, BodyKind, CastOptions, ColliderHandle, Explosion, Filter, Hit, QueryFilter, Ray, World};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::Precision;
use crate::call::{Call, Reply};
use crate::convert::{FromPython, Object, field};
use crate::error::Outcome;
use crate::interrupt;

/// A `kinetra.QueryFilter`, with the bits of its handles.
#[derive(Default)]
struct Selection {
    mask: Option<u32>,
    colliding_with: Option<Filter>,
    as_collider: Option<ColliderHandle>,
    without: Vec<BodyHandle>,
    kinds: Option<Vec<BodyKind>>,
    triggers: bool,
}

impl FromPython for Selection {
    fn from_python(object: &Object) -> Outcome<Self> {
        const CLASS: &str = "QueryFilter";
        if object.is_none() {
            return Ok(Self::default());
        }
        let (filter, as_collider, without): (Object, Object, Object) = object.extract()?;
        Ok(Self {
            mask: field(&filter, CLASS, "mask")?,
            colliding_with: field(&filter, CLASS, "colliding_with")?,
            as_collider: FromPython::from_python(&as_collider)?,
            without: FromPython::from_python(&without)?,
            kinds: field(&filter, CLASS, "kinds")?,
            triggers: field(&filter, CLASS, "triggers")?,
        })
    }
}

impl Selection {
    fn filter<S>(&self) -> QueryFilter<'_, S> {
        let filter = QueryFilter::default().without_bodies(&self.without).with_triggers(self.triggers);
        let filter = self.mask.into_iter().fold(filter, QueryFilter::with_mask);
        let filter = self.colliding_with.into_iter().fold(filter, QueryFilter::colliding_with);
        let filter = self.as_collider.into_iter().fold(filter, QueryFilter::as_collider);
        self.kinds.as_deref().into_iter().fold(filter, QueryFilter::with_kinds)
    }
}

pub fn ask<'py, S: Precision>(world: &World<S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let selection: Selection = call.arg(0)?;
    let filter = &selection.filter();
    let vector = |index| call.arg::<Vec3<S>>(index);
    let ray = || -> Outcome<_> {
        Ok(Ray::new(vector(1)?, vector(2)?).with_max_distance(call.arg(3)?).with_interior(call.arg(4)?))
    };
    let mut hits = Vec::new();
    match call.name {
        "cast_ray" => call.give(world.cast_ray(&ray()?, filter)?),
        "cast_ray_all" => world.cast_ray_all(&ray()?, filter, &mut hits).map(|()| call.give(hits))?,
        "cast_ray_at_deformables" => call.give(world.cast_ray_at_deformables(&ray()?, filter)?),
        "cast_rays" => cast_rays(world, filter, call),
        "cast_shape" => {
            let options = CastOptions::default().with_max_distance(call.arg(4)?).with_gap(call.arg(5)?);
            call.give(world.cast_shape(&call.arg(1)?, call.arg(2)?, vector(3)?, options, filter)?)
        }
        "overlaps" => {
            let mut found = Vec::new();
            world.overlaps(&call.arg(1)?, call.arg(2)?, filter, &mut found)?;
            call.give_all(found.iter().map(|party| party.collider))
        }
        "closest_point" => call.give(world.closest_point(vector(1)?, call.arg(2)?, filter)?),
        "distance" => call.give(world.distance(&call.arg(1)?, call.arg(2)?, call.arg(3)?, filter)?),
        "shape_contacts" => {
            world.shape_contacts(&call.arg(1)?, call.arg(2)?, call.arg(3)?, filter, &mut hits)?;
            call.give(hits)
        }
        _ => call.unknown(),
    }
}

/// Gives the columns of `kinetra.RayHits`.
fn cast_rays<'py, S: Precision>(world: &World<S>, filter: &QueryFilter<'_, S>, call: &Call<'_, 'py>) -> Reply<'py> {
    const RAYS_AT_ONCE: usize = 8192;
    let (origins, directions): (Vec<Vec3<S>>, Vec<Vec3<S>>) = (call.arg(1)?, call.arg(2)?);
    let (py, reach, interior) = (call.py(), call.arg(3)?, call.arg(4)?);
    let ray = |(&origin, &direction)| Ray::new(origin, direction).with_max_distance(reach).with_interior(interior);
    let rays: Vec<Ray<S>> = origins.iter().zip(&directions).map(ray).collect();
    let (mut hits, mut distances, mut points, mut normals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let (mut bodies, mut colliders) = (Vec::new(), Vec::new());
    let chunks: Vec<_> = rays.chunks(RAYS_AT_ONCE).collect();
    interrupt::repeat(py, chunks.len(), &mut |chunk| {
        hits.clear();
        world.cast_rays(chunks[chunk], filter, &mut hits)?;
        for hit in &hits {
            let vector =
                |of: fn(&Hit<S>) -> Vec3<S>| hit.as_ref().map_or([f64::NAN; 3], |hit| of(hit).cast().to_array());
            distances.push(hit.as_ref().map_or(f64::INFINITY, |hit| hit.distance.to_f64()));
            points.extend(vector(|hit| hit.point));
            normals.extend(vector(|hit| hit.normal));
            bodies.push(hit.as_ref().map_or(0, |hit| hit.party.body.to_bits()));
            colliders.push(hit.as_ref().map_or(0, |hit| hit.party.collider.to_bits()));
        }
        Ok(())
    })?;
    let numbers = [distances, points, normals].map(|values| PyArray1::from_vec(py, values));
    Ok((numbers, [bodies, colliders].map(|ids| PyArray1::from_vec(py, ids))).into_bound_py_any(py)?)
}

pub fn explode<'py, S: Precision>(world: &mut World<S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let explosion = Explosion::new(call.arg::<Vec3<S>>(1)?, call.arg(2)?, call.arg(3)?).with_full_radius(call.arg(4)?);
    call.give(world.explode(&explosion, &call.arg::<Selection>(0)?.filter())?)
}
