//! The bodies' inertias, from the links' mass properties.

use kinetra_math::{MassProperties, RigidInertia, Scalar, Sym3};

use super::{Tree, WORLD};

/// The inertia of all the links that one joint moves as a whole, in the form that the algorithms use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyInertia<S> {
    pub(crate) rigid: RigidInertia<S>,
    /// A joint's inertia against turning (kg·m²) at or below this is rounding error, and counts as zero.
    pub(crate) negligible_moment: S,
    /// The same against shifting (kg).
    pub(crate) negligible_mass: S,
}

impl<S: Scalar> Tree<S> {
    pub fn fold_masses(&self, link_masses: &[MassProperties<S>], inertias: &mut [BodyInertia<S>]) {
        inertias.fill(BodyInertia::default());
        for (link, mass) in self.links.iter().zip(link_masses) {
            let center = link.body_from_link * mass.center;
            let inertia = mass.inertia.rotated(link.body_from_link.rotation);
            inertias[link.body].rigid += MassProperties { mass: mass.mass, center, inertia }.into();
        }
        // The world never turns, and far from the origin this would not fit in fixed point.
        inertias[WORLD].rigid.rotational = Sym3::ZERO;
        let rounding = S::EPSILON * S::TWO;
        for (index, body) in self.moving_bodies().rev() {
            let own = &mut inertias[index];
            let moments = own.rigid.rotational.diagonal() * rounding;
            own.negligible_moment = own.negligible_moment.larger(moments.x + moments.y + moments.z + S::TINY);
            own.negligible_mass = own.negligible_mass.larger(own.rigid.mass * rounding + S::TINY);
            // A massless body's inertia is what is left of its children's, so it has their rounding error.
            let (own, parent) = (*own, &mut inertias[body.parent]);
            if parent.rigid.mass == S::ZERO {
                parent.negligible_moment = parent.negligible_moment.larger(own.negligible_moment);
                parent.negligible_mass = parent.negligible_mass.larger(own.negligible_mass);
            }
        }
    }
}
