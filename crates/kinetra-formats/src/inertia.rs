//! Inertia tensors, as files give them.

use kinetra_math::{Sym3, Vec3};

/// Why no real body has this inertia, if none does.
pub fn flaw(inertia: Sym3<f64>) -> Option<&'static str> {
    let (moments, _) = inertia.principal_axes();
    let (least, most) = (moments.min_component(), moments.max_component());
    // A thin plate is on the limit, and files round their numbers.
    let slack = 1e-6 * most.abs();
    if least < -slack {
        Some("has a negative principal moment")
    } else if moments.x + moments.y + moments.z - most < most - slack {
        Some("breaks the triangle inequality")
    } else {
        None
    }
}

/// The inertia tensor from the second moments of mass, `∫ r rᵀ dm`.
pub fn from_spread(spread: Sym3<f64>) -> Sym3<f64> {
    Sym3::from_diagonal(Vec3::repeat(spread.xx + spread.yy + spread.zz)) - spread
}
