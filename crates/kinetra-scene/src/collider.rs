//! Shapes that touch others.

use kinetra_collision::{Filter, Material, Shape, ShapeError};
use kinetra_math::{MassProperties, Pose, Quat, Vec3};

/// How heavy a collider is. Either way, the mass is spread evenly through its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderMass {
    /// Mass per volume (kg/m³).
    Density(f64),
    /// The whole mass (kg).
    Total(f64),
}

/// A shape on a body that touches others. By default it is as dense as water.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    /// Unique among the scene's colliders, or empty.
    pub name: String,
    /// Its geometry.
    pub shape: Shape<f64>,
    /// Where it is in the body's frame.
    pub pose: Pose<f64>,
    /// What it adds to a body that has no mass properties of its own.
    pub mass: ColliderMass,
    /// How it rubs and bounces.
    pub material: Material,
    /// What it may touch.
    pub filter: Filter,
    /// A trigger notices what enters it, pushes nothing and weighs nothing.
    pub trigger: bool,
    /// Whether a step's hook gets its contacts, to drop or change them.
    pub hooked: bool,
    /// Red, green, blue and opacity, from 0 to 1. `None` leaves the choice to the viewer, and on a body that has
    /// visuals it is then not drawn.
    pub color: Option<[f32; 4]>,
    /// The user's own; kinetra only hands it back.
    pub user_data: u64,
}

impl Collider {
    /// A collider of any shape, at the body's origin.
    pub fn new(shape: Shape<f64>) -> Self {
        Self {
            name: String::new(),
            shape,
            pose: Pose::IDENTITY,
            mass: ColliderMass::Density(1000.0),
            material: Material::default(),
            filter: Filter::default(),
            trigger: false,
            hooked: false,
            color: None,
            user_data: 0,
        }
    }

    /// A [`Shape::sphere`].
    pub fn sphere(radius: f64) -> Result<Self, ShapeError> {
        Shape::sphere(radius).map(Self::new)
    }

    /// A [`Shape::cuboid`], from half the length of each side.
    pub fn cuboid(half_extents: impl Into<Vec3<f64>>) -> Result<Self, ShapeError> {
        Shape::cuboid(half_extents).map(Self::new)
    }

    /// A [`Shape::capsule`], along z.
    pub fn capsule(radius: f64, half_height: f64) -> Result<Self, ShapeError> {
        Shape::capsule(radius, half_height).map(Self::new)
    }

    /// A capsule around the segment between two points of the body.
    pub fn capsule_between(
        start: impl Into<Vec3<f64>>,
        end: impl Into<Vec3<f64>>,
        radius: f64,
    ) -> Result<Self, ShapeError> {
        let (start, end) = (start.into(), end.into());
        let rotation = (end - start).normalized().map_or(Quat::IDENTITY, |along| Quat::between(Vec3::Z, along));
        Ok(Self::capsule(radius, (end - start).length() / 2.0)?.with_pose(Pose::new((start + end) / 2.0, rotation)))
    }

    /// A [`Shape::cylinder`], along z.
    pub fn cylinder(radius: f64, half_height: f64) -> Result<Self, ShapeError> {
        Shape::cylinder(radius, half_height).map(Self::new)
    }

    /// A [`Shape::plane`]: the half space z ≤ 0.
    pub fn plane() -> Self {
        Self::new(Shape::plane())
    }

    /// What it adds to its body, in the body's frame.
    pub fn mass_properties(&self) -> MassProperties<f64> {
        let own = match self.mass {
            _ if self.trigger => MassProperties::ZERO,
            ColliderMass::Density(density) => self.shape.mass_properties(density),
            ColliderMass::Total(mass) => match self.shape.mass_properties(1.0) {
                unit if unit.mass > 0.0 => MassProperties { mass, ..unit.scaled(mass / unit.mass) },
                _ => MassProperties::ZERO,
            },
        };
        own.in_parent(self.pose.normalized().unwrap_or(self.pose))
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the position in the body's frame (m).
    #[must_use]
    pub fn at(mut self, position: impl Into<Vec3<f64>>) -> Self {
        self.pose.translation = position.into();
        self
    }

    /// Sets the orientation in the body's frame.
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

    /// Sets the density (kg/m³).
    #[must_use]
    pub fn with_density(self, density: f64) -> Self {
        Self { mass: ColliderMass::Density(density), ..self }
    }

    /// Sets the whole mass (kg).
    #[must_use]
    pub fn with_mass(self, mass: f64) -> Self {
        Self { mass: ColliderMass::Total(mass), ..self }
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

    /// Sets the material's [`restitution`](Material::restitution).
    #[must_use]
    pub fn with_restitution(self, restitution: f64) -> Self {
        Self { material: self.material.with_restitution(restitution), ..self }
    }

    /// Sets the [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`trigger`](Self::trigger).
    #[must_use]
    pub fn with_trigger(self, trigger: bool) -> Self {
        Self { trigger, ..self }
    }

    /// Sets [`hooked`](Self::hooked).
    #[must_use]
    pub fn with_hooked(self, hooked: bool) -> Self {
        Self { hooked, ..self }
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
}

impl From<Shape<f64>> for Collider {
    fn from(shape: Shape<f64>) -> Self {
        Self::new(shape)
    }
}
