//! Cloth, rope, rods and soft solids.

mod builders;
mod check;
mod distance;
mod fill;
mod in_scene;
mod prepare;
mod shapes;

use kinetra_collision::{Filter, Material};
use kinetra_math::{Pose, Vec3};
use kinetra_record::record;

pub(crate) use distance::StoredDistance;
pub use distance::{CompliantDistance, ResolvedDistance, check_distance};
pub use in_scene::ResolvedDeformable;
pub use prepare::{Edge, Hinge, Prepared, PreparedPin, Stiffness, Tether, prepare_deformable};

use crate::{SceneError, Warning};

/// How a deformable's vertices are joined, which makes it what it is. Each number is an index of a vertex.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Elements {
    /// The triangles of a sheet or a shell.
    Cloth(Vec<[u32; 3]>),
    /// Segments that resist stretching alone. They may branch, as in a net.
    Rope(Vec<[u32; 2]>),
    /// Strands that also resist bending and twisting, each from its root to its tip. No two share a vertex.
    Rods(Vec<Vec<u32>>),
    /// Tetrahedra.
    Solid(Vec<[u32; 4]>),
}

/// How heavy a deformable is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DeformableMass {
    /// Mass per volume (kg/m³). Cloth is twice its radius thick, and rope and rods are round.
    Density(f64),
    /// The whole mass (kg), spread evenly over its length, area or volume.
    Total(f64),
    /// The mass of every vertex (kg), whatever the size of the elements around it.
    PerVertex(f64),
}

/// Holds a vertex to the world or to a body, where it is when it is spawned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pin {
    /// The index of the vertex.
    pub vertex: u32,
    /// The name of a body or link. `None` is the world.
    pub body: Option<String>,
    /// Whether it also holds the direction and the twist of a rod there.
    pub clamped: bool,
}

/// Cloth, rope, rods or a soft solid. It rests in the shape that its vertices have.
///
/// Vertices keep their numbers: those that are welded move as one.
///
/// ```
/// use kinetra_scene::{Deformable, Scene};
///
/// let sheet = Deformable::cloth_grid([1.0, 1.0], [20, 20])?.at([0.0, 0.0, 2.0]).with_mass(0.2);
/// let edge = sheet.vertices_where(|position| position.y > 0.49);
/// let mut scene = Scene::new();
/// scene.add_deformable(sheet.with_pins(edge).with_bending_stiffness(1e-5))?;
/// # Ok::<(), kinetra_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deformable {
    /// Unique among the scene's deformables, or empty.
    pub name: String,
    /// Where its frame is in the scene.
    pub pose: Pose<f64>,
    /// Its shape at rest, in its own frame (m).
    pub vertices: Vec<Vec3<f64>>,
    /// What joins them.
    pub elements: Elements,
    /// Whether vertices that coincide become one, which closes the seams of a render mesh. The default is true. Strands
    /// of rods are never welded to each other, and the ends of an edge without length always are.
    pub weld: bool,
    /// How far from its elements it touches (m): half the thickness of cloth, the radius of rope and rods, and the skin
    /// of a solid. The default for cloth and solids is 1 mm.
    pub radius: f64,
    /// By default cloth has 100 kg/m³, which makes 0.2 kg/m² at its default thickness, and the rest are as dense as water.
    pub mass: DeformableMass,
    /// Young's modulus (Pa), from which follows each stiffness that is not given. Without it, cloth and rope do not
    /// stretch and bend freely. The default is 1 GPa for rods and 100 kPa for solids, which need one.
    pub youngs_modulus: Option<f64>,
    /// Above −1 and below 0.5. The default is 0.3.
    pub poissons_ratio: f64,
    /// Of cloth and rods (Pa). By default it is `E / (2 + 2ν)`.
    pub shear_modulus: Option<f64>,
    /// Tension per strain: of cloth, per width (N/m); of rope and rods, in all (N). Infinity is inextensible.
    pub stretch_stiffness: Option<f64>,
    /// Of cloth: shear force per width and angle (N/m). By default it follows from the stiffness against stretch.
    pub shear_stiffness: Option<f64>,
    /// Moment per curvature: of cloth, per width (N·m); of rods, in all (N·m²).
    pub bending_stiffness: Option<f64>,
    /// Of the gas in closed cloth, above that outside, at the volume that its vertices enclose (Pa).
    pub pressure: Option<f64>,
    /// Whether no vertex may get farther from its nearest pin than it is along the elements at rest. By default cloth
    /// and rope that do not stretch have such tethers.
    pub tethers: Option<bool>,
    /// The rate at which motion dies that is not rigid (1/s). The default is 1.
    pub damping: f64,
    /// The rate at which all motion dies (1/s). The default is 0.
    pub linear_damping: f64,
    /// Its drag coefficient in the scene's [`Fluid`](crate::Fluid), which has the density and the wind. The default is 1.
    pub drag: f64,
    /// Of its centre of mass, at the start, in the scene's axes (m/s).
    pub linear_velocity: Vec3<f64>,
    /// About its centre of mass, at the start, in the scene's axes (rad/s).
    pub angular_velocity: Vec3<f64>,
    /// How it rubs.
    pub material: Material,
    /// What it may touch.
    pub filter: Filter,
    /// Whether it collides with itself. The default is false.
    pub self_collision: bool,
    /// How many substeps it takes in a step. `None` leaves the choice to the world.
    pub substeps: Option<u32>,
    /// The vertices that are held.
    pub pins: Vec<Pin>,
    /// Red, green, blue and opacity, from 0 to 1. `None` leaves the choice to the viewer.
    pub color: Option<[f32; 4]>,
    /// The user's own; kinetra only hands it back.
    pub user_data: u64,
    /// Those of the mesh that it fills.
    repairs: Vec<Warning>,
}

record!(Deformable {
    saved {
        name, pose, vertices, elements, weld, radius, mass, youngs_modulus, poissons_ratio, shear_modulus,
        stretch_stiffness, shear_stiffness, bending_stiffness, pressure, tethers, damping, linear_damping, drag,
        linear_velocity, angular_velocity, material, filter, self_collision, substeps, pins, color, user_data, repairs,
    }
});

impl Deformable {
    /// A deformable of any kind, with the defaults of that kind.
    pub fn new(vertices: impl IntoIterator<Item = impl Into<Vec3<f64>>>, elements: Elements) -> Self {
        let (density, youngs_modulus) = match elements {
            Elements::Cloth(_) => (100.0, None),
            Elements::Rope(_) => (1000.0, None),
            Elements::Rods(_) => (1000.0, Some(1e9)),
            Elements::Solid(_) => (1000.0, Some(1e5)),
        };
        Self {
            name: String::new(),
            pose: Pose::IDENTITY,
            vertices: vertices.into_iter().map(Into::into).collect(),
            elements,
            weld: true,
            radius: 0.001,
            mass: DeformableMass::Density(density),
            youngs_modulus,
            poissons_ratio: 0.3,
            shear_modulus: None,
            stretch_stiffness: None,
            shear_stiffness: None,
            bending_stiffness: None,
            pressure: None,
            tethers: None,
            damping: 1.0,
            linear_damping: 0.0,
            drag: 1.0,
            linear_velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            material: Material::default(),
            filter: Filter::default(),
            self_collision: false,
            substeps: None,
            pins: Vec::new(),
            color: None,
            user_data: 0,
            repairs: Vec::new(),
        }
    }

    /// The indices of the vertices whose position in the scene passes a test.
    pub fn vertices_where(&self, mut test: impl FnMut(Vec3<f64>) -> bool) -> Vec<u32> {
        let pose = self.pose.normalized().unwrap_or(self.pose);
        (0..).zip(&self.vertices).filter(|&(_, &vertex)| test(pose * vertex)).map(|(index, _)| index).collect()
    }

    /// The first vertex of each strand of rods. Other kinds have none.
    pub fn roots(&self) -> Vec<u32> {
        match &self.elements {
            Elements::Rods(strands) => strands.iter().filter_map(|strand| strand.first().copied()).collect(),
            _ => Vec::new(),
        }
    }

    /// Checks it, and tells what has to be repaired in its mesh to simulate it.
    pub fn validate(&self) -> Result<Vec<Warning>, SceneError> {
        prepare_deformable(self).map(|prepared| prepared.warnings)
    }

    /// The mass of each vertex (kg). Welded vertices share theirs.
    pub fn vertex_masses(&self) -> Result<Vec<f64>, SceneError> {
        let Prepared { masses, particle_of_vertex, .. } = prepare_deformable(self)?;
        let mut sharing = vec![0.0; masses.len()];
        particle_of_vertex.iter().for_each(|&particle| sharing[particle as usize] += 1.0);
        Ok(particle_of_vertex.iter().map(|&particle| masses[particle as usize] / sharing[particle as usize]).collect())
    }
}
