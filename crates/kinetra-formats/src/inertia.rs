//! Inertia tensors, as files give them.

use kinetra_math::{MassProperties, Pose, Quat, Sym3, Vec3};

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

/// The centre of mass and the principal axes, with the largest moment about x and the least about z.
///
/// Of the four such frames it is MuJoCo's: the one reached from the axes nearest the given ones by quarter turns, each
/// of which exchanges two neighbouring moments.
pub fn principal_frame(mass: MassProperties<f64>) -> Pose<f64> {
    let (moments, mut axes) = mass.inertia.principal_axes();
    let mut moments = moments.to_array();
    for (first, about) in [(0, Vec3::Z), (1, Vec3::X), (0, Vec3::Z)] {
        if moments[first] < moments[first + 1] * (1.0 - 1e-9) {
            moments.swap(first, first + 1);
            axes = axes * Quat::from_axis_angle(about, std::f64::consts::FRAC_PI_2);
        }
    }
    Pose::new(mass.center, axes)
}
