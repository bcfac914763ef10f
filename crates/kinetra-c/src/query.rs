//! Asking what is where. Any number of threads may ask one world at once.

use std::ffi::c_void;

use kinetra::math::Scalar;
use kinetra::{BodyHandle, BodyKind, CastOptions, ColliderRef, Explosion, Hit, Number, QueryFilter, Ray};

use crate::border::{Buffer, Context, Definition, Outcome, items, number};
use crate::handles::{KinetraBody, KinetraCollider, KinetraDeformable, KinetraShape, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{KINETRA_UNSET, KinetraBool, KinetraParty, KinetraPose, KinetraVec3};

/// Says whether a query sees a collider. It may read the world, and is asked in no set order, on any of its threads.
pub type KinetraPredicate =
    Option<unsafe extern "C-unwind" fn(context: *mut c_void, collider: KinetraCollider, user_data: u64) -> KinetraBool>;

/// A definition of what a query sees. By default, or given null, it sees all colliders of enabled bodies but triggers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraQueryFilter {
    /// Set by `kinetra_query_filter_init`.
    pub size: u32,
    /// Only colliders on one of these layers. With every bit, as by default, layers do not matter.
    pub mask: u32,
    /// Only bodies whose kind has its bit, `1 << kind`.
    pub kinds: u32,
    /// Whether triggers are seen too.
    pub triggers: KinetraBool,
    /// Unless it is zero, only what this collider may meet.
    pub as_collider: KinetraCollider,
    /// An array of bodies that are not seen.
    pub without_bodies: *const KinetraBody,
    /// The length of that array.
    pub without_body_count: usize,
    /// Unless it is null, only what this accepts.
    pub predicate: KinetraPredicate,
    /// For the predicate.
    pub context: *mut c_void,
}

const KINDS: [BodyKind; 4] = [BodyKind::Fixed, BodyKind::Kinematic, BodyKind::Dynamic, BodyKind::Link];

definition!(KinetraQueryFilter, it => (it.mask, it.kinds) = (u32::MAX, u32::MAX));

/// Writes the defaults. `size` is `sizeof *filter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_query_filter_init(filter: *mut KinetraQueryFilter, size: usize) -> KinetraStatus {
    call!(KinetraQueryFilter::defaults().write(filter, size)?)
}

/// What a [`QueryFilter`] borrows.
struct Sieve {
    given: KinetraQueryFilter,
    ignored: Vec<BodyHandle>,
}

impl Sieve {
    unsafe fn new(filter: *const KinetraQueryFilter) -> Outcome<Self> {
        let given = KinetraQueryFilter::read_or_defaults(filter)?;
        let ignored = items("without_bodies", given.without_bodies, given.without_body_count)?;
        Ok(Self { given, ignored: ignored.iter().map(|body| body.handle()).collect() })
    }

    fn predicate<S: Number>(&self) -> Option<impl Fn(ColliderRef<'_, S>) -> bool + Sync + use<S>> {
        let (accepts, context) = (self.given.predicate?, Context(self.given.context));
        Some(move |it: ColliderRef<'_, S>| {
            // SAFETY: the caller of `new` gave this function for this context.
            unsafe { accepts(context.pointer(), it.handle().into(), it.user_data()) != 0 }
        })
    }

    fn filter<'a, S: Number>(
        &'a self,
        predicate: &'a Option<impl Fn(ColliderRef<'_, S>) -> bool + Sync>,
    ) -> QueryFilter<'a, S> {
        let KinetraQueryFilter { mask, kinds, triggers, as_collider, .. } = self.given;
        let mut filter = QueryFilter::default().with_triggers(triggers != 0).without_bodies(&self.ignored);
        if kinds != u32::MAX {
            let chosen = KINDS.into_iter().zip(0..).filter(|(_, bit)| kinds >> bit & 1 == 1);
            filter = filter.with_kinds(&chosen.map(|(kind, _)| kind).collect::<Vec<_>>());
        }
        if mask != u32::MAX {
            filter = filter.with_mask(mask);
        }
        if as_collider.id != 0 {
            filter = filter.as_collider(as_collider.handle());
        }
        if let Some(predicate) = predicate {
            filter = filter.with_predicate(predicate);
        }
        filter
    }
}

/// `reading!` or `changing!`, in which the name of a C filter stands for the engine's.
macro_rules! filtered {
    ($access:ident, $world:ident, $filter:ident => $body:expr) => {{
        let sieve = Sieve::new($filter)?;
        $access!($world => {
            let predicate = sieve.predicate();
            let $filter = &sieve.filter(&predicate);
            $body
        })
    }};
}

/// A half line.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraRay {
    /// Where it starts (m).
    pub origin: KinetraVec3,
    /// Its length does not matter.
    pub direction: KinetraVec3,
    /// How far it reaches (m), or unset.
    pub max_distance: f64,
}

fn reach<S: Scalar>(distance: f64) -> S {
    if distance == KINETRA_UNSET || distance >= S::MAX.to_f64() { S::MAX } else { number(distance) }
}

impl<S: Scalar> From<KinetraRay> for Ray<S> {
    fn from(ray: KinetraRay) -> Self {
        Self::new(ray.origin, ray.direction).with_max_distance(reach(ray.max_distance))
    }
}

/// Where a query met a collider, in the world's frame. If it met none, all is zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraHit {
    /// Whether it met one.
    pub found: KinetraBool,
    /// The triangle or child of the collider's shape.
    pub part: u32,
    /// The collider and its body.
    pub party: KinetraParty,
    /// On the collider (m).
    pub point: KinetraVec3,
    /// Out of the collider.
    pub normal: KinetraVec3,
    /// How far a ray or a shape travelled (m). For a query that does not move, it is the separation.
    pub distance: f64,
    /// From `point` along `normal` to the query's point or shape (m); negative where they overlap.
    pub separation: f64,
    /// Of the triangle if that has a material, else of the collider.
    pub friction: f64,
    /// Likewise.
    pub restitution: f64,
}

fn describe<S: Scalar>(hit: Option<Hit<S>>) -> KinetraHit {
    hit.map_or_else(KinetraHit::default, |hit| KinetraHit {
        found: 1,
        part: hit.part,
        party: hit.party.into(),
        point: hit.point.into(),
        normal: hit.normal.into(),
        distance: hit.distance.to_f64(),
        separation: hit.separation.to_f64(),
        friction: hit.material.friction,
        restitution: hit.material.restitution,
    })
}

/// Finds a ray's nearest hit. One that starts in a solid hits it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_cast_ray(
    world: KinetraWorld,
    ray: KinetraRay,
    filter: *const KinetraQueryFilter,
    mut hit: Option<&mut KinetraHit>,
) -> KinetraStatus {
    call!(*need!(hit) = filtered!(reading, world, filter => describe(world.cast_ray(&ray.into(), filter)?)))
}

/// Lists all a ray's hits, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_cast_ray_all(
    world: KinetraWorld,
    ray: KinetraRay,
    filter: *const KinetraQueryFilter,
    hits: *mut KinetraHit,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let hits = Buffer::list("hits", hits, capacity, need!(count))?;
        filtered!(reading, world, filter => {
            let mut found = Vec::new();
            world.cast_ray_all(&ray.into(), filter, &mut found)?;
            hits.fill(&mut found.into_iter().map(Some).map(describe))?
        })
    }
}

/// Finds the nearest hit of each of many rays, on the world's threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_cast_rays(
    world: KinetraWorld,
    rays: *const KinetraRay,
    ray_count: usize,
    filter: *const KinetraQueryFilter,
    hits: *mut KinetraHit,
    capacity: usize,
) -> KinetraStatus {
    call! {
        let (rays, hits) = (items("rays", rays, ray_count)?, Buffer::row("hits", hits, capacity)?);
        filtered!(reading, world, filter => {
            let (rays, mut found): (Vec<_>, _) = (rays.iter().map(|&ray| ray.into()).collect(), Vec::new());
            world.cast_rays(&rays, filter, &mut found)?;
            hits.fill(&mut found.into_iter().map(describe))?
        })
    }
}

/// Finds the first thing that a shape meets as it travels from a pose, by up to `max_distance` (m), which may be unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_cast_shape(
    world: KinetraWorld,
    shape: KinetraShape,
    start: KinetraPose,
    direction: KinetraVec3,
    max_distance: f64,
    filter: *const KinetraQueryFilter,
    mut hit: Option<&mut KinetraHit>,
) -> KinetraStatus {
    call! {
        *need!(hit) = filtered!(reading, world, filter => {
            let options = CastOptions::default().with_max_distance(reach(max_distance));
            describe(world.cast_shape(&shape.get()?, start.into(), direction, options, filter)?)
        })
    }
}

/// Lists the colliders that share a point with a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_overlaps(
    world: KinetraWorld,
    shape: KinetraShape,
    pose: KinetraPose,
    filter: *const KinetraQueryFilter,
    parties: *mut KinetraParty,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let (parties, mut found) = (Buffer::list("parties", parties, capacity, need!(count))?, Vec::new());
        filtered!(reading, world, filter => world.overlaps(&shape.get()?, pose.into(), filter, &mut found)?);
        parties.fill(&mut found.into_iter().map(Into::into))?;
    }
}

/// Finds the nearest point of any surface within `max_distance` (m), which may be unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_closest_point(
    world: KinetraWorld,
    point: KinetraVec3,
    max_distance: f64,
    filter: *const KinetraQueryFilter,
    mut hit: Option<&mut KinetraHit>,
) -> KinetraStatus {
    call! {
        *need!(hit) = filtered!(reading, world, filter => {
            describe(world.closest_point(point, reach(max_distance), filter)?)
        })
    }
}

/// Finds the collider nearest to a shape within `max_distance` (m), or the one that it overlaps most deeply.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_distance(
    world: KinetraWorld,
    shape: KinetraShape,
    pose: KinetraPose,
    max_distance: f64,
    filter: *const KinetraQueryFilter,
    mut hit: Option<&mut KinetraHit>,
) -> KinetraStatus {
    call! {
        *need!(hit) = filtered!(reading, world, filter => {
            describe(world.distance(&shape.get()?, pose.into(), reach(max_distance), filter)?)
        })
    }
}

/// Strikes each body near a point: with `impulse` (N s) at the centre, and linearly less out to `radius` (m).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_explode(
    world: KinetraWorld,
    center: KinetraVec3,
    radius: f64,
    impulse: f64,
    filter: *const KinetraQueryFilter,
) -> KinetraStatus {
    call! {
        filtered!(changing, world, filter => {
            world.explode(&Explosion::new(center, number(radius), number(impulse)), filter)?
        });
    }
}

/// Where a ray met a deformable, in the world's frame. If it met none, all is zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraDeformableHit {
    /// Whether it met one.
    pub found: KinetraBool,
    /// The nearest vertex.
    pub vertex: u32,
    /// What it met.
    pub deformable: KinetraDeformable,
    /// In metres.
    pub point: KinetraVec3,
    /// On the side that the ray came from.
    pub normal: KinetraVec3,
    /// How far the ray travelled (m).
    pub distance: f64,
}

/// Finds a ray's nearest hit among the deformables, which other queries do not see. Only the filter's mask counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_cast_ray_at_deformables(
    world: KinetraWorld,
    ray: KinetraRay,
    filter: *const KinetraQueryFilter,
    mut hit: Option<&mut KinetraDeformableHit>,
) -> KinetraStatus {
    call! {
        let found = filtered!(reading, world, filter => {
            world.cast_ray_at_deformables(&ray.into(), filter)?.map(|hit| KinetraDeformableHit {
                found: 1,
                vertex: hit.vertex,
                deformable: hit.deformable.into(),
                point: hit.point.into(),
                normal: hit.normal.into(),
                distance: hit.distance.to_f64(),
            })
        });
        *need!(hit) = found.unwrap_or_default();
    }
}
