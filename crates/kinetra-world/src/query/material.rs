//! The material that a hit reports. Characters and wheels query inside a step, which in fixed point uses integers alone.

use kinetra_collision::Material;
use kinetra_collision::internal::Surface;
use kinetra_math::{Scalar, Vec3};

/// The same as [`Surface::to_material`], with no floating-point instruction in fixed point.
#[inline]
pub(crate) fn reported_material<S: Scalar>(surface: &Surface<S>) -> Material {
    if const { !S::IS_FIXED_POINT } {
        return surface.to_material();
    }
    let widen = |value: S| nearest_double(value.bits() as i64);
    let belt = surface.surface_velocity;
    let mut material = Material::default();
    material.friction = widen(surface.friction);
    material.restitution = widen(surface.restitution);
    material.rolling_friction = widen(surface.rolling_friction);
    material.torsional_friction = widen(surface.torsional_friction);
    material.friction_rule = surface.friction_rule;
    material.restitution_rule = surface.restitution_rule;
    material.priority = surface.priority;
    material.surface_velocity = Vec3 { x: widen(belt.x), y: widen(belt.y), z: widen(belt.z) };
    material.condim = surface.condim;
    material.softness = surface.softness;
    material.gap = surface.gap;
    material
}

/// The IEEE 754 double nearest to `raw` / 2³², with ties to even.
#[inline]
fn nearest_double(raw: i64) -> f64 {
    if raw == 0 {
        return 0.0;
    }
    let zeros = raw.unsigned_abs().leading_zeros();
    let aligned = raw.unsigned_abs() << zeros;
    let (significand, rest) = (aligned >> 11, aligned & 0x7ff);
    let round_up = u64::from(rest + (significand & 1) > 0x400);
    // The significand's leading bit, and a carry out of it, each add one to the exponent.
    let exponent = u64::from(1022 + 31 - zeros);
    f64::from_bits((u64::from(raw < 0) << 63) | ((exponent << 52) + significand + round_up))
}

#[cfg(test)]
mod tests {
    use kinetra_math::Fixed;

    use super::*;

    #[test]
    fn integers_give_the_processors_conversion() {
        for shift in 0..64 {
            for pattern in [i64::MAX, i64::MIN, 0x4000_0000_0000_0200, 0x4000_0000_0000_0600, -0x5a5a_1234_9876_4321] {
                let raw = pattern >> shift;
                assert_eq!(nearest_double(raw).to_bits(), (raw as f64 / 4_294_967_296.0).to_bits(), "{raw}");
            }
        }
    }

    #[test]
    fn a_hit_reports_the_colliders_material() {
        let mut material = Material::default();
        (material.friction, material.restitution, material.rolling_friction) = (0.7, 0.3, 0.01);
        (material.torsional_friction, material.priority, material.condim, material.gap) = (0.02, 3, Some(4), 0.1);
        material.surface_velocity = Vec3::new(1.0, -2.5, 0.1);
        let surface = Surface::<Fixed>::new(&material).unwrap();
        assert_eq!(reported_material(&surface), surface.to_material());
    }
}
