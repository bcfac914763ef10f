//! Air or water around a scene's bodies.

use kinetra_math::{Pose, Vec3};

/// A uniform medium that resists motion. It gives no buoyancy: use gravity compensation for that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fluid {
    /// Gives forces that grow with the square of the speed (kg/m³).
    pub density: f64,
    /// Gives forces in proportion to the speed (Pa·s).
    pub viscosity: f64,
    /// The medium's own velocity (m/s).
    pub wind: Vec3<f64>,
}

impl Fluid {
    /// No medium, which is the default.
    pub const VACUUM: Self = Self::new(0.0, 0.0);
    /// Still air at 20 °C.
    pub const AIR: Self = Self::new(1.2, 1.8e-5);
    /// Still water at 20 °C.
    pub const WATER: Self = Self::new(998.0, 1e-3);

    /// A medium at rest.
    pub const fn new(density: f64, viscosity: f64) -> Self {
        Self { density, viscosity, wind: Vec3::ZERO }
    }

    /// Sets the [`wind`](Self::wind).
    #[must_use]
    pub fn with_wind(self, wind: impl Into<Vec3<f64>>) -> Self {
        Self { wind: wind.into(), ..self }
    }

    /// Whether it applies no force.
    pub fn is_vacuum(&self) -> bool {
        self.density == 0.0 && self.viscosity == 0.0
    }
}

/// A part of a body as a [`Fluid`] sees it, with lift as well as drag: a wing, a fin or a spinning ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FluidEllipsoid {
    /// Its semi-axes (m).
    pub radii: Vec3<f64>,
    /// Where it is in the body's frame.
    pub pose: Pose<f64>,
    /// The coefficient of drag on the area that faces the flow. The default is 0.5.
    pub blunt_drag: f64,
    /// The coefficient of drag on the rest of its largest section. The default is 0.25.
    pub slender_drag: f64,
    /// The coefficient of drag on its turning. The default is 1.5.
    pub angular_drag: f64,
    /// The coefficient of lift from its angle of attack. The default is 1.
    pub kutta_lift: f64,
    /// The coefficient of lift from its spin. The default is 1.
    pub magnus_lift: f64,
}

impl FluidEllipsoid {
    /// One at the body's origin, with the default coefficients.
    pub fn new(radii: impl Into<Vec3<f64>>) -> Self {
        Self {
            radii: radii.into(),
            pose: Pose::IDENTITY,
            blunt_drag: 0.5,
            slender_drag: 0.25,
            angular_drag: 1.5,
            kutta_lift: 1.0,
            magnus_lift: 1.0,
        }
    }

    /// Sets the [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose<f64>) -> Self {
        Self { pose, ..self }
    }

    /// Sets the three coefficients of drag.
    #[must_use]
    pub fn with_drag(self, blunt_drag: f64, slender_drag: f64, angular_drag: f64) -> Self {
        Self { blunt_drag, slender_drag, angular_drag, ..self }
    }

    /// Sets the two coefficients of lift.
    #[must_use]
    pub fn with_lift(self, kutta_lift: f64, magnus_lift: f64) -> Self {
        Self { kutta_lift, magnus_lift, ..self }
    }
}
