//! A deformable's builders.

use kinetra_collision::{Filter, Material};
use kinetra_math::{Pose, Quat, Vec3};

use super::{Deformable, DeformableMass, Pin};

impl Deformable {
    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the position of its frame (m).
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3<f64>>) -> Self {
        self.pose.translation = position.into();
        self
    }

    /// Sets the orientation of its frame.
    #[must_use]
    pub fn with_rotation(mut self, rotation: impl Into<Quat<f64>>) -> Self {
        self.pose.rotation = rotation.into();
        self
    }

    /// Sets the [`pose`](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: Pose<f64>) -> Self {
        Self { pose, ..self }
    }

    /// Sets [`weld`](Self::weld).
    #[must_use]
    pub fn with_weld(self, weld: bool) -> Self {
        Self { weld, ..self }
    }

    /// Sets the [`radius`](Self::radius) (m).
    #[must_use]
    pub fn with_radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Sets the [`radius`](Self::radius) to half of this (m).
    #[must_use]
    pub fn with_thickness(self, thickness: f64) -> Self {
        self.with_radius(thickness / 2.0)
    }

    /// Sets the density (kg/m³).
    #[must_use]
    pub fn with_density(self, density: f64) -> Self {
        Self { mass: DeformableMass::Density(density), ..self }
    }

    /// Sets the whole mass (kg).
    #[must_use]
    pub fn with_mass(self, mass: f64) -> Self {
        Self { mass: DeformableMass::Total(mass), ..self }
    }

    /// Sets the [`youngs_modulus`](Self::youngs_modulus) (Pa).
    #[must_use]
    pub fn with_youngs_modulus(self, youngs_modulus: f64) -> Self {
        Self { youngs_modulus: Some(youngs_modulus), ..self }
    }

    /// Sets the [`poissons_ratio`](Self::poissons_ratio).
    #[must_use]
    pub fn with_poissons_ratio(self, poissons_ratio: f64) -> Self {
        Self { poissons_ratio, ..self }
    }

    /// Sets the [`shear_modulus`](Self::shear_modulus) (Pa).
    #[must_use]
    pub fn with_shear_modulus(self, shear_modulus: f64) -> Self {
        Self { shear_modulus: Some(shear_modulus), ..self }
    }

    /// Sets the [`stretch_stiffness`](Self::stretch_stiffness).
    #[must_use]
    pub fn with_stretch_stiffness(self, stretch_stiffness: f64) -> Self {
        Self { stretch_stiffness: Some(stretch_stiffness), ..self }
    }

    /// Sets the [`shear_stiffness`](Self::shear_stiffness).
    #[must_use]
    pub fn with_shear_stiffness(self, shear_stiffness: f64) -> Self {
        Self { shear_stiffness: Some(shear_stiffness), ..self }
    }

    /// Sets the [`bending_stiffness`](Self::bending_stiffness).
    #[must_use]
    pub fn with_bending_stiffness(self, bending_stiffness: f64) -> Self {
        Self { bending_stiffness: Some(bending_stiffness), ..self }
    }

    /// Sets the [`pressure`](Self::pressure) (Pa).
    #[must_use]
    pub fn with_pressure(self, pressure: f64) -> Self {
        Self { pressure: Some(pressure), ..self }
    }

    /// Sets [`tethers`](Self::tethers).
    #[must_use]
    pub fn with_tethers(self, tethers: bool) -> Self {
        Self { tethers: Some(tethers), ..self }
    }

    /// Sets the [`damping`](Self::damping) (1/s).
    #[must_use]
    pub fn with_damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the [`linear_damping`](Self::linear_damping) (1/s).
    #[must_use]
    pub fn with_linear_damping(self, linear_damping: f64) -> Self {
        Self { linear_damping, ..self }
    }

    /// Sets the [`drag`](Self::drag).
    #[must_use]
    pub fn with_drag(self, drag: f64) -> Self {
        Self { drag, ..self }
    }

    /// Sets the [`linear_velocity`](Self::linear_velocity) (m/s).
    #[must_use]
    pub fn with_linear_velocity(self, linear_velocity: impl Into<Vec3<f64>>) -> Self {
        Self { linear_velocity: linear_velocity.into(), ..self }
    }

    /// Sets the [`angular_velocity`](Self::angular_velocity) (rad/s).
    #[must_use]
    pub fn with_angular_velocity(self, angular_velocity: impl Into<Vec3<f64>>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// Sets the [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Sets the material's [`friction`](Material::friction).
    #[must_use]
    pub fn with_friction(self, friction: f64) -> Self {
        Self { material: self.material.with_friction(friction), ..self }
    }

    /// Sets the [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`self_collision`](Self::self_collision).
    #[must_use]
    pub fn with_self_collision(self, self_collision: bool) -> Self {
        Self { self_collision, ..self }
    }

    /// Sets the [`substeps`](Self::substeps).
    #[must_use]
    pub fn with_substeps(self, substeps: u32) -> Self {
        Self { substeps: Some(substeps), ..self }
    }

    /// Sets the [`color`](Self::color).
    #[must_use]
    pub fn with_color(self, color: [f32; 4]) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets the [`user_data`](Self::user_data).
    #[must_use]
    pub fn with_user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// Pins vertices to the world.
    #[must_use]
    pub fn with_pins(self, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.holding(None, vertices, false)
    }

    /// Pins vertices to the body or link of this name, which then feels their pull.
    #[must_use]
    pub fn with_pins_on(self, body: &str, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.holding(Some(body), vertices, false)
    }

    /// Pins vertices of rods to the world, with their direction and twist.
    #[must_use]
    pub fn with_clamps(self, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.holding(None, vertices, true)
    }

    /// Pins vertices of rods to the body or link of this name, with their direction and twist.
    #[must_use]
    pub fn with_clamps_on(self, body: &str, vertices: impl IntoIterator<Item = u32>) -> Self {
        self.holding(Some(body), vertices, true)
    }

    fn holding(mut self, body: Option<&str>, vertices: impl IntoIterator<Item = u32>, clamped: bool) -> Self {
        self.pins.extend(vertices.into_iter().map(|vertex| Pin { vertex, body: body.map(str::to_owned), clamped }));
        self
    }
}
