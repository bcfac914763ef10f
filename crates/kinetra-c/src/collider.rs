//! Shapes on bodies.

use kinetra::math::Scalar;
use kinetra::{Collider, ColliderMass, ColliderRef, Number, Shape};

use crate::border::{Buffer, Definition, Failure, Mirror, Outcome};
use crate::handles::{KinetraBody, KinetraCollider, KinetraShape, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{
    KINETRA_UNSET, KinetraBool, KinetraFilter, KinetraMaterial, KinetraParty, KinetraPose, KinetraVec3, optional,
};

/// A definition of a collider.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraColliderDef {
    /// Set by `kinetra_collider_def_init`.
    pub size: u32,
    /// A trigger notices what enters it, pushes nothing and weighs nothing.
    pub trigger: KinetraBool,
    /// Its geometry. There is no default.
    pub shape: KinetraShape,
    /// In its body's frame.
    pub pose: KinetraPose,
    /// In kg/m^3. Default 1000.
    pub density: f64,
    /// In place of the density (kg). Default: unset.
    pub mass: f64,
    /// How it rubs and bounces.
    pub material: KinetraMaterial,
    /// Default: it touches everything.
    pub filter: KinetraFilter,
    /// The host's own.
    pub user_data: u64,
    /// Whether the hook of `kinetra_world_step_with_hook` gets its contacts.
    pub hooked: KinetraBool,
    /// Padding, which is never read.
    pub padding: u32,
}

mirror!(KinetraColliderDef, Collider { trigger, pose, material, filter, user_data, hooked });

definition!(KinetraColliderDef, it => {
    let collider = Collider::new(Shape::plane());
    it.reflect(&collider);
    it.mass = KINETRA_UNSET;
    if let ColliderMass::Density(density) = collider.mass {
        it.density = density;
    }
});

impl KinetraColliderDef {
    pub(crate) fn describe(&self) -> Outcome<Collider> {
        let mut collider = self.applied(Collider::new(self.shape.get()?))?;
        collider.mass = optional(self.mass).map_or(ColliderMass::Density(self.density), ColliderMass::Total);
        Ok(collider)
    }
}

/// Writes the defaults. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_collider_def_init(def: *mut KinetraColliderDef, size: usize) -> KinetraStatus {
    call!(KinetraColliderDef::defaults().write(def, size)?)
}

/// Adds a collider to a body or a link. The body's mass follows, unless it was given outright.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_collider_add(
    world: KinetraWorld,
    body: KinetraBody,
    def: *const KinetraColliderDef,
    mut collider: Option<&mut KinetraCollider>,
) -> KinetraStatus {
    call! {
        let (collider, description) = (need!(collider), KinetraColliderDef::read(def)?.describe()?);
        *collider = changing!(world => world.add_collider(body.handle(), &description)?).into();
    }
}

/// Removes a collider, and wakes what it touched.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_remove(world: KinetraWorld, collider: KinetraCollider) -> KinetraStatus {
    call!(changing!(world => world.remove_collider(collider.handle())?))
}

/// A collider as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraColliderInfo {
    /// The body that it is on.
    pub body: KinetraBody,
    /// The host's own.
    pub user_data: u64,
    /// In the world's frame.
    pub pose: KinetraPose,
    /// In its body's frame.
    pub local_pose: KinetraPose,
    /// The lowest and the highest corner of the box around it, in the world.
    pub aabb: [KinetraVec3; 2],
    /// How it rubs and bounces.
    pub material: KinetraMaterial,
    /// What it may touch.
    pub filter: KinetraFilter,
    /// Whether it only notices what enters it.
    pub trigger: KinetraBool,
    /// Whether a step's hook gets its contacts.
    pub hooked: KinetraBool,
}

pub(crate) fn corners<S: Scalar>(bounds: kinetra::Aabb<S>) -> [KinetraVec3; 2] {
    [bounds.min.into(), bounds.max.into()]
}

fn info<S: Number>(collider: ColliderRef<'_, S>) -> KinetraColliderInfo {
    KinetraColliderInfo {
        body: collider.body().into(),
        user_data: collider.user_data(),
        pose: collider.pose().into(),
        local_pose: collider.local_pose().into(),
        aabb: corners(collider.aabb()),
        material: Mirror::of(&collider.material()),
        filter: Mirror::of(&collider.filter()),
        trigger: collider.is_trigger().into(),
        hooked: collider.is_hooked().into(),
    }
}

/// Reads a collider.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_get_info(
    world: KinetraWorld,
    collider: KinetraCollider,
    mut info: Option<&mut KinetraColliderInfo>,
) -> KinetraStatus {
    call!(*need!(info) = reading!(world => self::info(world.collider(collider.handle())?)))
}

/// Lists what was in a trigger when the last step ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_collider_get_occupants(
    world: KinetraWorld,
    collider: KinetraCollider,
    occupants: *mut KinetraParty,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let occupants = Buffer::list("occupants", occupants, capacity, need!(count))?;
        reading!(world => occupants.fill(&mut world.collider(collider.handle())?.occupants().map(Into::into))?)
    }
}

/// Replaces a collider's geometry. It keeps its density.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_set_shape(
    world: KinetraWorld,
    collider: KinetraCollider,
    shape: KinetraShape,
) -> KinetraStatus {
    call!(changing!(world => world.collider_mut(collider.handle())?.set_shape(shape.get()?)?))
}

/// Moves a collider within its body.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_set_local_pose(
    world: KinetraWorld,
    collider: KinetraCollider,
    pose: KinetraPose,
) -> KinetraStatus {
    call!(changing!(world => world.collider_mut(collider.handle())?.set_local_pose(pose.into())?))
}

/// Sets how a collider rubs and bounces. It keeps any softness that its file gave it.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_set_material(
    world: KinetraWorld,
    collider: KinetraCollider,
    material: Option<&KinetraMaterial>,
) -> KinetraStatus {
    call! {
        let material = material.ok_or_else(|| Failure::null("material"))?;
        changing!(world => {
            let mut collider = world.collider_mut(collider.handle())?;
            collider.set_material(material.applied(collider.get().material())?)?
        })
    }
}

/// Sets what a collider may touch.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_set_filter(
    world: KinetraWorld,
    collider: KinetraCollider,
    filter: KinetraFilter,
) -> KinetraStatus {
    call!(changing!(world => world.collider_mut(collider.handle())?.set_filter(filter.into())))
}

/// Sets whether a step's hook gets a collider's contacts.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_set_hooked(
    world: KinetraWorld,
    collider: KinetraCollider,
    hooked: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.collider_mut(collider.handle())?.set_hooked(hooked != 0)))
}

/// Sets a collider's user data.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_collider_set_user_data(
    world: KinetraWorld,
    collider: KinetraCollider,
    user_data: u64,
) -> KinetraStatus {
    call!(changing!(world => world.collider_mut(collider.handle())?.set_user_data(user_data)))
}
