//! Cloth, rope, rods and soft solids. Vertices keep the numbers that their definition gave them.

use std::mem::MaybeUninit;

use kinetra::math::Vec3;
use kinetra::{Deformable, DeformableMass, DeformableRef, Elements, Fluid, Number};

use crate::border::{Buffer, Definition, Failure, Mirror, Outcome, choice, items, number};
use crate::collider::corners;
use crate::handles::{KinetraBody, KinetraDeformable, KinetraWorld};
use crate::shape::points;
use crate::status::KinetraStatus;
use crate::values::{KINETRA_UNSET, KinetraBool, KinetraFilter, KinetraMaterial, KinetraPose, KinetraVec3, optional};

/// How a deformable's vertices are joined.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraDeformableKind {
    /// Three indices for each triangle.
    Cloth,
    /// Two for each segment, which resists stretching alone.
    Rope,
    /// `strand_length` for each strand, from root to tip. Strands also resist bending and twisting.
    Rods,
    /// Four for each tetrahedron.
    Solid,
}

/// A definition of a deformable, which rests in the shape that its vertices have. Optional numbers start unset.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraDeformableDef {
    /// Set by `kinetra_deformable_def_init`.
    pub size: u32,
    /// Default: cloth.
    pub kind: MaybeUninit<KinetraDeformableKind>,
    /// An array of points in its own frame (m).
    pub vertices: *const KinetraVec3,
    /// The length of that array.
    pub vertex_count: usize,
    /// An array of indices of vertices.
    pub indices: *const u32,
    /// The length of that array.
    pub index_count: usize,
    /// An array of the vertices that are held to the world. Those of rods are clamped.
    pub pins: *const u32,
    /// The length of that array.
    pub pin_count: usize,
    /// Its frame in the world's.
    pub pose: KinetraPose,
    /// How far from its elements it touches (m). Default 0.001.
    pub radius: f64,
    /// Optional (kg/m^3). Without it cloth has 100, and the rest 1000.
    pub density: f64,
    /// Optional, in place of the density (kg).
    pub mass: f64,
    /// Optional (Pa). Without it, cloth and rope do not stretch and bend freely; rods have 1e9, and solids 1e5.
    pub youngs_modulus: f64,
    /// Default 0.3.
    pub poissons_ratio: f64,
    /// Optional: tension per strain, of cloth per width (N/m), and of rope and rods in all (N).
    pub stretch_stiffness: f64,
    /// Optional, of cloth (N/m).
    pub shear_stiffness: f64,
    /// Optional: moment per curvature, of cloth per width (N m), and of rods in all (N m^2).
    pub bending_stiffness: f64,
    /// Optional: of the gas in closed cloth, above that outside (Pa).
    pub pressure: f64,
    /// The rate at which motion dies that is not rigid (1/s). Default 1.
    pub damping: f64,
    /// The rate at which all motion dies (1/s).
    pub linear_damping: f64,
    /// Its drag coefficient in the air of `kinetra_deformable_set_air`. Default 1.
    pub drag: f64,
    /// At the start (m/s).
    pub linear_velocity: KinetraVec3,
    /// At the start (rad/s).
    pub angular_velocity: KinetraVec3,
    /// How it rubs.
    pub material: KinetraMaterial,
    /// What it may touch.
    pub filter: KinetraFilter,
    /// The host's own.
    pub user_data: u64,
    /// Whether vertices that coincide move as one, which closes a render mesh's seams. Default: true.
    pub weld: KinetraBool,
    /// Whether it collides with itself. Default: false.
    pub self_collision: KinetraBool,
    /// In each step. At 0, the default, the world chooses.
    pub substeps: u32,
    /// Of rods: the vertices in each strand. At 0, the default, all indices make one strand.
    pub strand_length: u32,
}

mirror!(
    KinetraDeformableDef,
    Deformable {
        pose,
        radius,
        poissons_ratio,
        stretch_stiffness,
        shear_stiffness,
        bending_stiffness,
        pressure,
        damping,
        linear_damping,
        drag,
        linear_velocity,
        angular_velocity,
        material,
        filter,
        user_data,
        weld,
        self_collision,
        substeps,
    }
);

definition!(KinetraDeformableDef, it => {
    it.reflect(&Deformable::cloth([Vec3::ZERO; 0], []));
    (it.density, it.mass, it.youngs_modulus) = (KINETRA_UNSET, KINETRA_UNSET, KINETRA_UNSET);
});

impl KinetraDeformableDef {
    unsafe fn elements(&self) -> Outcome<Elements> {
        use KinetraDeformableKind::*;
        let indices = items("indices", self.indices, self.index_count)?;
        let strand = if self.strand_length == 0 { indices.len().max(1) } else { self.strand_length as usize };
        let (width, elements) = match choice(&self.kind, &[Cloth, Rope, Rods, Solid])? {
            Cloth => (3, Elements::Cloth(indices.as_chunks().0.to_vec())),
            Rope => (2, Elements::Rope(indices.as_chunks().0.to_vec())),
            Rods => (strand, Elements::Rods(indices.chunks(strand).map(Vec::from).collect())),
            Solid => (4, Elements::Solid(indices.as_chunks().0.to_vec())),
        };
        let refusal = || Failure::invalid(format!("`index_count` is {}; give a multiple of {width}", indices.len()));
        indices.len().is_multiple_of(width).then_some(elements).ok_or_else(refusal)
    }

    unsafe fn describe(&self) -> Outcome<Deformable> {
        let vertices = points("vertices", self.vertices, self.vertex_count)?;
        let mut it = self.applied(Deformable::new(vertices, self.elements()?))?;
        let density = optional(self.density).map(DeformableMass::Density);
        it.mass = optional(self.mass).map(DeformableMass::Total).or(density).unwrap_or(it.mass);
        it.youngs_modulus = optional(self.youngs_modulus).or(it.youngs_modulus);
        let pins = items("pins", self.pins, self.pin_count)?.iter().copied();
        Ok(if matches!(it.elements, Elements::Rods(_)) { it.with_clamps(pins) } else { it.with_pins(pins) })
    }
}

/// Writes the defaults. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_def_init(def: *mut KinetraDeformableDef, size: usize) -> KinetraStatus {
    call!(KinetraDeformableDef::defaults().write(def, size)?)
}

/// Writes what adding a deformable would repair in its mesh: a line for each kind of repair.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_def_get_warnings(
    def: *const KinetraDeformableDef,
    text: *mut std::ffi::c_char,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let text = Buffer::list("text", text, capacity, need!(count))?;
        let warnings = KinetraDeformableDef::read(def)?.describe()?.validate()?;
        text.fill_text(&warnings.iter().map(|warning| format!("{warning}\n")).collect::<String>())?;
    }
}

/// Adds a deformable, in a vacuum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_add(
    world: KinetraWorld,
    def: *const KinetraDeformableDef,
    mut deformable: Option<&mut KinetraDeformable>,
) -> KinetraStatus {
    call! {
        let (deformable, description) = (need!(deformable), KinetraDeformableDef::read(def)?.describe()?);
        *deformable = changing!(world => world.add_deformable(&description)?).into();
    }
}

/// Removes a deformable, and wakes what it touched.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_remove(world: KinetraWorld, deformable: KinetraDeformable) -> KinetraStatus {
    call!(changing!(world => world.remove_deformable(deformable.handle())?))
}

/// A deformable as it is now, in the world's frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraDeformableInfo {
    /// The lowest and the highest corner of the box around it.
    pub aabb: [KinetraVec3; 2],
    /// In metres.
    pub center_of_mass: KinetraVec3,
    /// Of that centre (m/s).
    pub linear_velocity: KinetraVec3,
    /// What it applied to all its pins in the last step (N).
    pub total_pin_force: KinetraVec3,
    /// In kilograms.
    pub mass: f64,
    /// What a solid or closed cloth encloses (m^3).
    pub volume: f64,
    /// The host's own.
    pub user_data: u64,
    /// Whether it takes part in the simulation.
    pub enabled: KinetraBool,
    /// Whether it has come to rest, and costs nothing.
    pub asleep: KinetraBool,
}

fn info<S: Number>(deformable: DeformableRef<'_, S>) -> KinetraDeformableInfo {
    KinetraDeformableInfo {
        aabb: corners(deformable.aabb()),
        center_of_mass: deformable.center_of_mass().into(),
        linear_velocity: deformable.linear_velocity().into(),
        total_pin_force: deformable.total_pin_force().into(),
        mass: deformable.mass().to_f64(),
        volume: deformable.volume().to_f64(),
        user_data: deformable.user_data(),
        enabled: deformable.is_enabled().into(),
        asleep: deformable.is_asleep().into(),
    }
}

/// Reads a deformable.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_get_info(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    mut info: Option<&mut KinetraDeformableInfo>,
) -> KinetraStatus {
    call!(*need!(info) = reading!(world => self::info(world.deformable(deformable.handle())?)))
}

/// Lists where each vertex is, in the world (m).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_get_vertices(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertices: *mut KinetraVec3,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let vertices = Buffer::list("vertices", vertices, capacity, need!(count))?;
        reading!(world => vertices.fill(&mut world.deformable(deformable.handle())?.vertices().map(Into::into))?)
    }
}

/// Lists each vertex's unit normal, to the side from which triangles turn anticlockwise. Rope and rods give tangents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_get_normals(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    normals: *mut KinetraVec3,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let normals = Buffer::list("normals", normals, capacity, need!(count))?;
        reading!(world => {
            let mut found = Vec::new();
            world.deformable(deformable.handle())?.normals(&mut found);
            normals.fill(&mut found.into_iter().map(Into::into))?
        })
    }
}

/// Lists three indices for each triangle of cloth or of a solid's surface, as repaired.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_get_triangles(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    indices: *mut u32,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let indices = Buffer::list("indices", indices, capacity, need!(count))?;
        reading!(world => {
            indices.fill(&mut world.deformable(deformable.handle())?.triangles().as_flattened().iter().copied())?
        })
    }
}

/// Holds vertices where they are, to a body or a link. Zero is the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_pin(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertices: *const u32,
    count: usize,
    body: KinetraBody,
) -> KinetraStatus {
    call! {
        let vertices = items("vertices", vertices, count)?;
        changing!(world => world.deformable_mut(deformable.handle())?.pin_all(vertices, body.or_world())?)
    }
}

/// Teleports every vertex (m). Its shape at rest and its pins stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_deformable_set_vertices(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertices: *const KinetraVec3,
    count: usize,
) -> KinetraStatus {
    call! {
        let vertices = items("vertices", vertices, count)?.iter().copied();
        changing!(world => {
            world.deformable_mut(deformable.handle())?.set_vertices(&Vec::from_iter(vertices.map(Into::into)))?
        })
    }
}

/// Pins a vertex of a rod, and holds its direction and twist there too. Zero is the world.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_clamp(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertex: u32,
    body: KinetraBody,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.clamp(vertex, body.or_world())?))
}

/// Lets a pinned vertex go.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_unpin(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertex: u32,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.unpin(vertex)?))
}

/// Has a pin go to a point during the next step, and stay. The point is in the frame of what the pin is on (m).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_move_pin(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertex: u32,
    point: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.move_pin(vertex, point)?))
}

/// Teleports a deformable by a rigid motion, with its velocities and its pins on the world.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_transform(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    new_from_old: KinetraPose,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.transform(new_from_old.into())?))
}

/// Pushes a vertex during the next step (N).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_apply_force(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertex: u32,
    force: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.apply_force(vertex, force)?))
}

/// Strikes a vertex, now (N s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_apply_impulse(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    vertex: u32,
    impulse: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.apply_impulse(vertex, impulse)?))
}

/// Sets the density (kg/m^3; air has 1.2) and the velocity (m/s) of the medium around a deformable.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_set_air(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    density: f64,
    wind: KinetraVec3,
) -> KinetraStatus {
    call! {
        let air = Fluid::new(density, 0.0).with_wind(wind);
        changing!(world => world.deformable_mut(deformable.handle())?.set_fluid(air)?)
    }
}

/// Sets the pressure in closed cloth (Pa).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_set_pressure(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    pressure: f64,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.set_pressure(number(pressure))?))
}

/// Sets what a deformable may touch.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_set_filter(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    filter: KinetraFilter,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.set_filter(filter.into())))
}

/// Takes a deformable out of the simulation, or brings it back, also after it was frozen.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_deformable_set_enabled(
    world: KinetraWorld,
    deformable: KinetraDeformable,
    enabled: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.deformable_mut(deformable.handle())?.set_enabled(enabled != 0)))
}
