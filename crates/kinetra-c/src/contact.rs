//! Reading contacts, and changing them as a step makes them.

use std::ffi::c_void;

use kinetra::{Contact, Number, PendingContact, WorldError};

use crate::border::{Buffer, Context, Failure, number};
use crate::handles::{KinetraBody, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{KinetraBool, KinetraParty, KinetraVec3};

/// A point of a contact.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraContactPoint {
    /// Midway between the surfaces, in the world (m).
    pub position: KinetraVec3,
    /// The distance between the surfaces, negative where they overlap (m).
    pub separation: f64,
    /// Along the normal (N).
    pub force: f64,
}

/// Where two colliders touch. Forces are means over the last step that simulated it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraContact {
    /// Who touches.
    pub parties: [KinetraParty; 2],
    /// From the first party to the second.
    pub normal: KinetraVec3,
    /// The whole force on the second party, friction included (N).
    pub force: KinetraVec3,
    /// The first `point_count` are used.
    pub points: [KinetraContactPoint; 4],
    /// The triangle or child of each party's shape.
    pub parts: [u32; 2],
    /// From 1 to 4.
    pub point_count: u32,
    /// Padding, which is never read.
    pub padding: u32,
}

impl<S: Number> From<Contact<'_, S>> for KinetraContact {
    fn from(contact: Contact<'_, S>) -> Self {
        let mut points = [KinetraContactPoint::default(); 4];
        for (to, point) in points.iter_mut().zip(contact.points()) {
            *to = KinetraContactPoint {
                position: point.position.into(),
                separation: point.separation.to_f64(),
                force: point.force.to_f64(),
            };
        }
        Self {
            parties: contact.parties().map(Into::into),
            normal: contact.normal().into(),
            force: contact.force().into(),
            points,
            parts: contact.parts(),
            point_count: contact.points().len() as u32,
            padding: 0,
        }
    }
}

/// Lists all contacts, those of sleeping bodies too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_get_contacts(
    world: KinetraWorld,
    contacts: *mut KinetraContact,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let contacts = Buffer::list("contacts", contacts, capacity, need!(count))?;
        reading!(world => contacts.fill(&mut world.contacts().map(Into::into))?)
    }
}

/// Lists a body's contacts. It may be either party of each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_body_get_contacts(
    world: KinetraWorld,
    body: KinetraBody,
    contacts: *mut KinetraContact,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let contacts = Buffer::list("contacts", contacts, capacity, need!(count))?;
        reading!(world => contacts.fill(&mut world.body(body.handle())?.contacts().map(Into::into))?)
    }
}

/// A contact that is about to be solved. A hook may change the fields from `surface_velocity` on, for this step.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraPendingContact {
    /// Who may touch.
    pub parties: [KinetraParty; 2],
    /// The triangle or child of each party's shape.
    pub parts: [u32; 2],
    /// The point of the first party that is nearest to the second (m).
    pub point: KinetraVec3,
    /// From the first party to the second.
    pub normal: KinetraVec3,
    /// The distance between the surfaces, negative where they overlap (m).
    pub separation: f64,
    /// The second party's velocity there, less the first's (m/s).
    pub relative_velocity: KinetraVec3,
    /// The second surface's own velocity, less the first's (m/s).
    pub surface_velocity: KinetraVec3,
    /// The coefficient of sliding friction.
    pub friction: f64,
    /// The share of the approach speed that a bounce returns.
    pub restitution: f64,
    /// Set it to let the two pass through each other here.
    pub discard: KinetraBool,
    /// Padding, which is never read.
    pub padding: u32,
}

/// Gets each contact of a hooked collider once, in a fixed order: one at a time, but perhaps on another thread.
pub type KinetraContactHook =
    Option<unsafe extern "C-unwind" fn(context: *mut c_void, contact: *mut KinetraPendingContact)>;

fn amend<S: Number>(
    contact: &mut PendingContact<'_, S>,
    hook: &(dyn Fn(&mut KinetraPendingContact) + Sync),
) -> Result<(), WorldError> {
    let before = KinetraPendingContact {
        parties: contact.parties().map(Into::into),
        parts: contact.parts(),
        point: contact.point().into(),
        normal: contact.normal().into(),
        separation: contact.separation().to_f64(),
        relative_velocity: contact.relative_velocity().into(),
        surface_velocity: contact.surface_velocity().into(),
        friction: contact.friction().to_f64(),
        restitution: contact.restitution().to_f64(),
        discard: 0,
        padding: 0,
    };
    let mut after = before;
    hook(&mut after);
    if after.discard != 0 {
        contact.discard();
        return Ok(());
    }
    if after.friction != before.friction {
        contact.set_friction(number(after.friction))?;
    }
    if after.restitution != before.restitution {
        contact.set_restitution(number(after.restitution))?;
    }
    if after.surface_velocity != before.surface_velocity {
        contact.set_surface_velocity(after.surface_velocity)?;
    }
    Ok(())
}

/// `kinetra_world_step`, with a hook that may drop or change contacts, as for a one-way platform.
///
/// If the hook writes a value that is not valid, the step is taken without it, and the call then fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_step_with_hook(
    world: KinetraWorld,
    dt: f64,
    hook: KinetraContactHook,
    context: *mut c_void,
) -> KinetraStatus {
    call! {
        let (hook, context) = (hook.ok_or_else(|| Failure::null("hook"))?, Context(context));
        let (hook, mut refusal) = (|contact: &mut KinetraPendingContact| hook(context.pointer(), contact), None);
        changing!(world => {
            world.step_with(number(dt), |contact| refusal = refusal.take().or(amend(contact, &hook).err()))?;
        });
        if let Some(error) = refusal {
            return Err(Failure::invalid(format!("the step was taken, but ignored a value from its hook: {error}")));
        }
    }
}
