//! What happened in a step.

use kinetra::{BodyHandle, Event, Number, World};

use crate::border::Buffer;
use crate::handles::{KinetraConstraint, KinetraDeformable, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{KinetraParty, KinetraVec3};

/// What happened. Later versions may add kinds, so ignore any that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KinetraEventKind {
    /// The body of the first party woke.
    #[default]
    Woke,
    /// The parties stopped touching, or one of them was removed.
    ContactEnded,
    /// The parties began to touch.
    ContactBegan,
    /// The parties hit each other.
    Impact,
    /// The second party entered the first, which is a trigger.
    TriggerEntered,
    /// It left, or one of the two was removed, disabled or filtered out.
    TriggerExited,
    /// A constraint broke. It is still in the world, but now disabled.
    Broke,
    /// The state of the first party's body stopped being finite. It is disabled, at its last pose.
    Frozen,
    /// The body of the first party fell asleep.
    Slept,
    /// A deformable woke.
    DeformableWoke,
    /// A deformable's state stopped being finite. It is disabled.
    DeformableFrozen,
    /// A deformable fell asleep.
    DeformableSlept,
}

/// Something that happened in a step, or through an edit before it. What its kind does not have is zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraEvent {
    /// What happened.
    pub kind: KinetraEventKind,
    /// Padding, which is never read.
    pub padding: u32,
    /// To whom.
    pub parties: [KinetraParty; 2],
    /// The constraint that broke.
    pub constraint: KinetraConstraint,
    /// The deformable that it is about.
    pub deformable: KinetraDeformable,
    /// That of the constraint or the deformable.
    pub user_data: u64,
    /// Of an impact, in the world (m).
    pub point: KinetraVec3,
    /// Of an impact, from the first party to the second.
    pub normal: KinetraVec3,
    /// Of an impact: the speed of approach (m/s).
    pub speed: f64,
    /// Of an impact, along the normal (N s).
    pub impulse: f64,
    /// What a constraint applied as it broke (N).
    pub force: f64,
    /// The same (N m).
    pub torque: f64,
}

fn describe<S: Number>(world: &World<S>, event: &Event<S>) -> Option<KinetraEvent> {
    use KinetraEventKind as Kind;
    let between = |kind, parties: [kinetra::Party; 2]| KinetraEvent {
        kind,
        parties: parties.map(Into::into),
        ..Default::default()
    };
    let of_body = |kind, body: BodyHandle| {
        let body_user_data = world.body(body).map_or(0, |body| body.user_data());
        let party = KinetraParty { body: body.into(), body_user_data, ..Default::default() };
        KinetraEvent { kind, parties: [party, KinetraParty::default()], ..Default::default() }
    };
    let of_deformable = |kind, deformable: kinetra::DeformableHandle| {
        let user_data = world.deformable(deformable).map_or(0, |deformable| deformable.user_data());
        KinetraEvent { kind, deformable: deformable.into(), user_data, ..Default::default() }
    };
    Some(match *event {
        Event::Woke(body) => of_body(Kind::Woke, body),
        Event::ContactEnded(parties) => between(Kind::ContactEnded, parties),
        Event::ContactBegan(parties) => between(Kind::ContactBegan, parties),
        Event::Impact(impact) => KinetraEvent {
            point: impact.point.into(),
            normal: impact.normal.into(),
            speed: impact.speed.to_f64(),
            impulse: impact.impulse.to_f64(),
            ..between(Kind::Impact, impact.parties)
        },
        Event::TriggerEntered { trigger, other, .. } => between(Kind::TriggerEntered, [trigger, other]),
        Event::TriggerExited { trigger, other, .. } => between(Kind::TriggerExited, [trigger, other]),
        Event::Broke(breakage) => KinetraEvent {
            kind: Kind::Broke,
            constraint: breakage.constraint.into(),
            user_data: breakage.user_data,
            force: breakage.force.to_f64(),
            torque: breakage.torque.to_f64(),
            ..Default::default()
        },
        Event::Frozen(body) => of_body(Kind::Frozen, body),
        Event::Slept(body) => of_body(Kind::Slept, body),
        Event::DeformableWoke(deformable) => of_deformable(Kind::DeformableWoke, deformable),
        Event::DeformableFrozen(deformable) => of_deformable(Kind::DeformableFrozen, deformable),
        Event::DeformableSlept(deformable) => of_deformable(Kind::DeformableSlept, deformable),
        _ => return None,
    })
}

/// Lists the last step's events, with those of one kind together, in an order that is the same in every run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_get_events(
    world: KinetraWorld,
    events: *mut KinetraEvent,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let events = Buffer::list("events", events, capacity, need!(count))?;
        reading!(world => events.fill(&mut world.events().iter().filter_map(|event| describe(world, event)))?)
    }
}
