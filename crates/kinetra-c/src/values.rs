//! Small values that many calls share.

use std::mem::MaybeUninit;

use kinetra::math::{MassProperties, Pose, Quat, Scalar, Sym3, Vec3};
use kinetra::{CombineRule, Filter, LockedAxes, Material, Party};

use crate::border::{Failure, Mirror, Outcome, number};
use crate::handles::{KinetraBody, KinetraCollider};
use crate::status::KinetraStatus;

/// Zero is false, and anything else true. It has four bytes, so that structs have no padding.
pub type KinetraBool = u32;

/// In place of an optional number: no limit, or the value that follows from the others.
pub const KINETRA_UNSET: f64 = -1e300;

/// A set of the world's axes: the `KINETRA_LOCK_` bits.
pub type KinetraLockedAxes = u32;

/// No motion along x.
pub const KINETRA_LOCK_X: KinetraLockedAxes = 1;
/// No motion along y.
pub const KINETRA_LOCK_Y: KinetraLockedAxes = 2;
/// No motion along z.
pub const KINETRA_LOCK_Z: KinetraLockedAxes = 4;
/// No turning about x.
pub const KINETRA_LOCK_TURN_X: KinetraLockedAxes = 8;
/// No turning about y.
pub const KINETRA_LOCK_TURN_Y: KinetraLockedAxes = 16;
/// No turning about z.
pub const KINETRA_LOCK_TURN_Z: KinetraLockedAxes = 32;

impl Mirror<LockedAxes> for KinetraLockedAxes {
    fn reflect(&mut self, from: &LockedAxes) {
        let locked = from.translation().into_iter().chain(from.rotation());
        *self = locked.zip(0..).map(|(locked, bit)| u32::from(locked) << bit).sum();
    }

    fn apply(&self, to: &mut LockedAxes) -> Outcome {
        use LockedAxes as Axes;
        let axes = [Axes::X, Axes::Y, Axes::Z, Axes::TURN_X, Axes::TURN_Y, Axes::TURN_Z];
        if self >> axes.len() != 0 {
            return Err(Failure::invalid(format!("{self} is not a set of KINETRA_LOCK_ bits")));
        }
        let chosen = axes.into_iter().zip(0..).filter(|(_, bit)| self >> bit & 1 == 1);
        *to = chosen.fold(Axes::NONE, |all, (axis, _)| all | axis);
        Ok(())
    }
}

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the components need no explanation")]
pub struct KinetraVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A rotation, with its real part first. It is normalised on the way in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the components need no explanation")]
pub struct KinetraQuat {
    pub w: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A frame within another.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KinetraPose {
    /// Its origin (m).
    pub position: KinetraVec3,
    /// Its orientation.
    pub rotation: KinetraQuat,
}

/// How much mass a body has and where it is, in the body's frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraMassProperties {
    /// In kilograms.
    pub mass: f64,
    /// The centre of mass (m).
    pub center: KinetraVec3,
    /// About that centre: xx, yy, zz, xy, xz, yz (kg m^2).
    pub inertia: [f64; 6],
}

macro_rules! conversions {
    ($($mirror:ident $engine:ident { $($ours:ident $theirs:ident),* } $import:expr, $export:expr;)*) => {$(
        impl<S: Scalar> From<$mirror> for $engine<S> {
            fn from(value: $mirror) -> Self {
                Self { $($theirs: $import(value.$ours)),* }
            }
        }

        impl<S: Scalar> From<$engine<S>> for $mirror {
            fn from(value: $engine<S>) -> Self {
                Self { $($ours: $export(value.$theirs)),* }
            }
        }
    )*};
}

conversions! {
    KinetraVec3 Vec3 { x x, y y, z z } number, Scalar::to_f64;
    KinetraQuat Quat { w w, x x, y y, z z } number, Scalar::to_f64;
    KinetraPose Pose { position translation, rotation rotation } Into::into, Into::into;
}

impl<S: Scalar> From<KinetraMassProperties> for MassProperties<S> {
    fn from(KinetraMassProperties { mass, center, inertia }: KinetraMassProperties) -> Self {
        let [xx, yy, zz, xy, xz, yz] = inertia.map(number);
        Self { mass: number(mass), center: center.into(), inertia: Sym3 { xx, yy, zz, xy, xz, yz } }
    }
}

impl<S: Scalar> From<MassProperties<S>> for KinetraMassProperties {
    fn from(MassProperties { mass, center, inertia }: MassProperties<S>) -> Self {
        let Sym3 { xx, yy, zz, xy, xz, yz } = inertia;
        Self { mass: mass.to_f64(), center: center.into(), inertia: [xx, yy, zz, xy, xz, yz].map(S::to_f64) }
    }
}

/// Two things touch if each one's mask has one of the other's layers.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraFilter {
    /// The layers that it is on, a bit each.
    pub layers: u32,
    /// The layers that it accepts.
    pub mask: u32,
}

impl From<KinetraFilter> for Filter {
    fn from(filter: KinetraFilter) -> Self {
        Self::new(filter.layers, filter.mask)
    }
}

mirror_by! {
    KinetraFilter, Filter, |filter| KinetraFilter { layers: filter.layers(), mask: filter.mask() }, Into::into;
}

/// How the coefficients of two surfaces become one. Where their rules differ, the later in this list wins.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names need no explanation")]
pub enum KinetraCombineRule {
    Average,
    GeometricMean,
    Min,
    Multiply,
    Max,
}

mirror_enum!(KinetraCombineRule, CombineRule { Average, GeometricMean, Min, Multiply, Max });

/// How a surface rubs and bounces.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraMaterial {
    /// The coefficient of sliding friction.
    pub friction: f64,
    /// The share of the approach speed that a bounce returns.
    pub restitution: f64,
    /// The largest torque against rolling, per unit of normal force (m).
    pub rolling_friction: f64,
    /// The largest torque about the normal, per unit of normal force (m).
    pub torsional_friction: f64,
    /// As of a conveyor belt, in the collider's frame (m/s).
    pub surface_velocity: KinetraVec3,
    /// How `friction` combines.
    pub friction_rule: MaybeUninit<KinetraCombineRule>,
    /// How `restitution` combines.
    pub restitution_rule: MaybeUninit<KinetraCombineRule>,
    /// Where two priorities differ, the higher one's coefficients are used alone.
    pub priority: i32,
    /// Padding, which is never read.
    pub padding: u32,
}

impl Default for KinetraMaterial {
    fn default() -> Self {
        // SAFETY: it is valid whatever its bytes.
        unsafe { std::mem::zeroed() }
    }
}

mirror!(
    KinetraMaterial,
    Material {
        friction,
        restitution,
        rolling_friction,
        torsional_friction,
        surface_velocity,
        friction_rule,
        restitution_rule,
        priority,
    }
);

/// Writes the default material, which has a friction of 0.5 and does not bounce.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_material_init(mut material: Option<&mut KinetraMaterial>) -> KinetraStatus {
    call!(*need!(material) = KinetraMaterial::of(&Material::default()))
}

/// A collider and its body, as events and queries name them. Either may have been removed since.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraParty {
    /// The collider.
    pub collider: KinetraCollider,
    /// The body that it is on.
    pub body: KinetraBody,
    /// The collider's user data.
    pub collider_user_data: u64,
    /// The body's user data.
    pub body_user_data: u64,
}

impl From<Party> for KinetraParty {
    fn from(Party { collider, body, collider_user_data, body_user_data, .. }: Party) -> Self {
        Self { collider: collider.into(), body: body.into(), collider_user_data, body_user_data }
    }
}

/// An optional number.
pub(crate) fn optional(value: f64) -> Option<f64> {
    (value != KINETRA_UNSET).then_some(value)
}
