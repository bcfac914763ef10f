//! Handles, and what a world reports.

use kinetra::math::Wrench;
use kinetra::vehicle::{WheelContact, WheelRef};
use kinetra::{
    BodyHandle, Breakage, CharacterHandle, CharacterHit, ColliderHandle, CompliantDistanceHandle, ConstraintHandle,
    Contact, DeformableHandle, DeformableHit, Event, Ground, Hit, Impact, Party, SpawnHandle, VehicleHandle,
};
use pyo3::prelude::*;

use super::{FromPython, Object, Target, ToPython, package_class, reported};
use crate::error::Outcome;
use crate::world::Precision;

/// A handle goes to Python with its world, and comes back as its bits, once Python has checked its kind and its world.
macro_rules! handles {
    ($($class:ident),*) => {$(
        impl ToPython for $class {
            fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
                Ok(package_class(target.py, stringify!($class))?.call1((target.world, self.to_bits()))?)
            }
        }

        impl FromPython for $class {
            fn from_python(object: &Object) -> Outcome<Self> {
                u64::from_python(object).map(Self::from_bits)
            }
        }
    )*};
}

handles!(
    BodyHandle,
    CharacterHandle,
    ColliderHandle,
    CompliantDistanceHandle,
    ConstraintHandle,
    DeformableHandle,
    SpawnHandle,
    VehicleHandle
);

reported! {
    Party as Party { collider, body, collider_user_data, body_user_data }
    Wrench<S> as Wrench { force, torque }
    Hit<S> as Hit { collider = party.collider, body = party.body, part, point, normal, distance, separation, material }
    DeformableHit<S> as DeformableHit { deformable, vertex, point, normal, distance }
    Impact<S> as Impact { parties, point, normal, speed, impulse }
    Breakage<S> as Broke { constraint, user_data, force, torque }
    Ground<S> as Ground {
        collider = party.collider, body = party.body, part, point, normal, velocity, angular_velocity, material,
    }
    CharacterHit<S> as CharacterHit { collider = party.collider, body = party.body, part, point, normal }
    WheelContact<S> as WheelContact {
        collider = party.collider, body = party.body, part, point, normal, load, forward_force, side_force,
        slip_ratio, slip_angle, combined_slip,
    }
}

impl<S: Precision> ToPython for Event<S> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        match self {
            Self::Woke(body) => target.instance("Woke", &[("body", body)]),
            Self::Slept(body) => target.instance("Slept", &[("body", body)]),
            Self::Frozen(body) => target.instance("Frozen", &[("body", body)]),
            Self::DeformableWoke(it) => target.instance("DeformableWoke", &[("deformable", it)]),
            Self::DeformableSlept(it) => target.instance("DeformableSlept", &[("deformable", it)]),
            Self::DeformableFrozen(it) => target.instance("DeformableFrozen", &[("deformable", it)]),
            Self::ContactBegan(parties) => target.instance("ContactBegan", &[("parties", parties)]),
            Self::ContactEnded(parties) => target.instance("ContactEnded", &[("parties", parties)]),
            Self::TriggerEntered { trigger, other, .. } => {
                target.instance("TriggerEntered", &[("trigger", trigger), ("other", other)])
            }
            Self::TriggerExited { trigger, other, .. } => {
                target.instance("TriggerExited", &[("trigger", trigger), ("other", other)])
            }
            Self::Impact(impact) => impact.to_python(target),
            Self::Broke(breakage) => breakage.to_python(target),
            _ => target.instance("Event", &[]),
        }
    }
}

impl<S: Precision> ToPython for Contact<'_, S> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        let parties = self.parties();
        target.instance(
            "Contact",
            &[
                ("colliders", &parties.map(|party| party.collider)),
                ("bodies", &parties.map(|party| party.body)),
                ("parts", &self.parts()),
                ("normal", &self.normal()),
                ("points", &self.points().map(|point| point.position).collect::<Vec<_>>()),
                ("separations", &self.points().map(|point| point.separation).collect::<Vec<_>>()),
                ("normal_forces", &self.points().map(|point| point.force).collect::<Vec<_>>()),
                ("friction_force", &self.friction_force()),
                ("force", &self.force()),
            ],
        )
    }
}

impl<S: Precision> ToPython for WheelRef<'_, S> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        target.instance(
            "WheelState",
            &[
                ("pose", &self.pose()),
                ("local_pose", &self.local_pose()),
                ("spin", &self.spin()),
                ("steering_angle", &self.steering_angle()),
                ("compression", &self.compression()),
                ("contact", &self.contact()),
            ],
        )
    }
}
