//! `<geom>`: a collider if anything can touch it, and otherwise a visual. Either may give its body mass.

use kinetra_collision::{Filter, Shape};
use kinetra_math::{MassProperties, Pose};
use kinetra_scene::internal::check_collider;
use kinetra_scene::{Collider, ColliderMass, FluidEllipsoid, Visual, VisualGeometry};

use super::assets::{HeightFieldAsset, MeshAsset};
use super::contact;
use super::defaults::Styled;
use super::primitive::Primitive;
use super::{Context, placement};
use crate::error::Loaded;
use crate::limits::Limit;
use crate::xml::{Attribute, Element};
use crate::{LoadProblem, inertia};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Primitive(Primitive),
    Plane,
    HeightField,
    Mesh,
    DistanceField,
}

const TYPES: [(&str, Type); 9] = [
    ("plane", Type::Plane),
    ("hfield", Type::HeightField),
    ("sphere", Type::Primitive(Primitive::Sphere)),
    ("capsule", Type::Primitive(Primitive::Capsule)),
    ("ellipsoid", Type::Primitive(Primitive::Ellipsoid)),
    ("cylinder", Type::Primitive(Primitive::Cylinder)),
    ("box", Type::Primitive(Primitive::Box)),
    ("mesh", Type::Mesh),
    ("sdf", Type::DistanceField),
];

/// MuJoCo draws only the groups up to this by default.
const LAST_VISIBLE_GROUP: i32 = 2;

pub enum Geometry<'c, 'a> {
    Primitive(Primitive, [f64; 3], Shape<f64>),
    Plane,
    HeightField(&'c HeightFieldAsset<'a>),
    Mesh(&'c MeshAsset<'a>),
}

/// The colour of a geom that is given none.
pub const GREY: [f64; 4] = [0.5, 0.5, 0.5, 1.0];

/// What a geom adds to its body, in the body's frame.
#[derive(Default)]
pub struct Geom {
    pub collider: Option<Collider>,
    pub visual: Option<Visual>,
    pub mass: Option<MassProperties<f64>>,
    /// MuJoCo's frame for it, if it has mass.
    pub frame: Pose<f64>,
    pub fluid_ellipsoid: Option<FluidEllipsoid>,
    pub site: Option<kinetra_scene::Site>,
    pub ray_surface: Option<(Pose<f64>, Shape<f64>)>,
    /// Whether that mass is what the collider says of itself.
    pub is_plain_solid: bool,
}

/// `weighs` says whether the body takes its mass from its geoms.
pub fn read<'a>(context: &Context<'a>, styled: &Styled<'a>, body_from_frame: Pose<f64>, weighs: bool) -> Loaded<Geom> {
    let (element, name) = (styled.element, styled.element.name());
    styled.ignore(&["user", "castshadow", "solmix", "fluidcoef", "fitscale", "mesh", "hfield", "size"]);
    styled.ignore(&contact::GEOM_ATTRIBUTES);
    let (group, is_shell) = (styled.integer("group", 0)?, styled.boolean("shellinertia", false)?);
    let filter = filter(styled)?;
    let collides = filter.layers() != 0 || context.paired_geoms.contains(name) || context.sensed.geoms.contains(name);
    let (amount, color) = (amount(styled)?, color(context, styled, group)?);
    let Some((geometry, pose)) = geometry(context, styled)? else { return Ok(Geom::default()) };
    let pose = body_from_frame * pose;

    let counts = context.compiler.of(element).inertia_groups.contains(&group) && geometry.has_volume();
    let amount = if counts { amount } else { ColliderMass::Density(0.0) };
    let is_massless = [ColliderMass::Density(0.0), ColliderMass::Total(0.0)].contains(&amount);
    let mass = (weighs && !is_massless).then(|| geometry.mass(amount, is_shell)).transpose()?;
    let is_plain_solid = collides && !is_shell && matches!(geometry, Geometry::Primitive(..));
    let mut geom = Geom { mass: mass.map(|mass| mass.in_parent(pose)), is_plain_solid, ..Geom::default() };
    if mass.is_some() {
        geom.frame = pose * geometry.own_frame()?;
    }
    geom.fluid_ellipsoid = fluid_ellipsoid(styled, &geometry)?.map(|ellipsoid| ellipsoid.with_pose(pose));
    geom.site = context.sensed.geom_site(name, &geometry, pose)?;
    geom.ray_surface = context.sensed.ray_surface(context, styled, &geometry)?.map(|shape| (pose, shape));

    if let Some(asset) = geometry.missing_asset().filter(|_| !collides || context.options.skip_missing_geometry) {
        let (loss, file) = (if collides { "touches nothing" } else { "is not drawn" }, asset.required("file")?.text());
        asset.doubt_by_name(format_args!("it {loss}: cannot find {file:?}"));
    } else if collides {
        let mut collider = Collider::new(geometry.shape(context)?).named(name).with_pose(pose).with_filter(filter);
        (collider.material, collider.color) = (contact::geom_material(context, styled)?, color);
        collider.mass = match mass {
            Some(mass) if !is_plain_solid => ColliderMass::Density(density_for(mass.mass, &collider.shape)),
            _ if is_plain_solid => amount,
            _ => ColliderMass::Density(0.0),
        };
        check_collider(&collider).map_err(|error| element.error(error))?;
        geom.collider = Some(collider);
    } else {
        let appearance = match geometry {
            Geometry::Mesh(asset) => asset.appearance()?,
            _ => VisualGeometry::Shape(geometry.shape(context)?),
        };
        geom.visual.insert(Visual::new(appearance).named(name).with_pose(pose)).color = color;
    }
    Ok(geom)
}

/// The geometry and its pose in the geom's parent frame; `None`, after a warning, if it is not supported.
fn geometry<'c, 'a>(context: &'c Context<'a>, styled: &Styled) -> Loaded<Option<(Geometry<'c, 'a>, Pose<f64>)>> {
    let element = styled.element;
    let (mut pose, half_length) = placement::pose_or_segment(styled, &context.compiler)?;
    let missing = |name| element.error(LoadProblem::Missing(format!("the attribute `{name}`")));
    let mesh = styled.get("mesh").filter(|name| !name.text().is_empty());
    let mesh = mesh.map(|name| context.assets.meshes.find(name)).transpose()?;
    let kind = styled.keyword("type", &TYPES, Type::Primitive(Primitive::Sphere))?;
    if kind == Type::DistanceField || mesh.is_some_and(|mesh| mesh.is_generated) {
        element.warn_by_name("an `sdf` or a generated mesh is not supported, so it has no mass and touches nothing");
        return Ok(None);
    }
    let no_length = || element.broken_rule("only a capsule, cylinder, box or ellipsoid has `fromto`; use `pos`");
    let geometry = match kind {
        Type::Primitive(primitive) => {
            let mut size = styled.overlay("size", [0.0; 3])?;
            if let Some(asset) = mesh {
                let (mesh, to_bounds) = (asset.mesh()?, context.compiler.of(element).fit_to_bounds);
                element.spend(Limit::Visits, if to_bounds { mesh.vertices.len() / 32 } else { 0 })?;
                let (fitted, offset) = primitive.fitted(mesh, asset.unit_mass()?, to_bounds);
                let scale = styled.number("fitscale", 1.0)?;
                (size, pose) = (fitted.map(|length| length * scale), pose * offset);
            } else if styled.get("size").is_none() {
                return Err(missing("size"));
            } else if let Some(half_length) = half_length {
                size = primitive.stretched(size[0], half_length).ok_or_else(no_length)?;
            }
            Geometry::Primitive(primitive, size, primitive.shape(size).map_err(|error| element.error(error))?)
        }
        _ if half_length.is_some() => return Err(no_length()),
        Type::Plane => Geometry::Plane,
        Type::HeightField => {
            let name = styled.get("hfield").ok_or_else(|| missing("hfield"))?;
            Geometry::HeightField(context.assets.height_fields.find(name)?)
        }
        Type::Mesh | Type::DistanceField => Geometry::Mesh(mesh.ok_or_else(|| missing("mesh"))?),
    };
    Ok(Some((geometry, pose)))
}

impl<'a> Geometry<'_, 'a> {
    fn has_volume(&self) -> bool {
        matches!(self, Self::Primitive(..) | Self::Mesh(_))
    }

    /// MuJoCo moves a mesh to its centre of mass and its principal axes.
    pub fn own_frame(&self) -> Loaded<Pose<f64>> {
        match self {
            Self::Mesh(asset) => asset.unit_mass().map(inertia::principal_frame),
            _ => Ok(Pose::IDENTITY),
        }
    }

    pub fn missing_asset(&self) -> Option<Element<'a>> {
        match self {
            Self::Mesh(asset) if asset.is_missing() => Some(asset.styled.element),
            Self::HeightField(asset) if asset.is_missing() => Some(asset.element),
            _ => None,
        }
    }

    pub fn shape(&self, context: &Context) -> Loaded<Shape<f64>> {
        match self {
            Self::Primitive(_, _, shape) => Ok(shape.clone()),
            Self::Plane => Ok(Shape::plane()),
            Self::HeightField(asset) => asset.shape(),
            Self::Mesh(asset) => asset.shape(context.options),
        }
    }

    fn mass(&self, amount: ColliderMass, is_shell: bool) -> Loaded<MassProperties<f64>> {
        let unit = match self {
            Self::Primitive(primitive, size, _) if is_shell => primitive.shell(*size),
            Self::Primitive(_, _, shape) => shape.mass_properties(1.0),
            Self::Mesh(asset) => asset.unit_mass()?,
            Self::Plane | Self::HeightField(_) => return Ok(MassProperties::ZERO),
        };
        Ok(match amount {
            ColliderMass::Total(mass) => MassProperties { mass, ..unit.scaled(mass / unit.mass) },
            ColliderMass::Density(density) => unit.scaled(density),
            _ => unit,
        })
    }
}

fn fluid_ellipsoid(styled: &Styled, geometry: &Geometry) -> Loaded<Option<FluidEllipsoid>> {
    if !styled.keyword("fluidshape", &[("none", false), ("ellipsoid", true)], false)? {
        return Ok(None);
    }
    let radii = match *geometry {
        Geometry::Primitive(Primitive::Sphere, [radius, ..], _) => [radius; 3],
        Geometry::Primitive(Primitive::Capsule, [radius, half, _], _) => [radius, radius, half + radius],
        Geometry::Primitive(Primitive::Cylinder, [radius, half, _], _) => [radius, radius, half],
        Geometry::Primitive(_, size, _) => size,
        _ => {
            styled.element.warn("<geom fluidshape> is not applied to a mesh, a plane or a height field");
            return Ok(None);
        }
    };
    let [blunt, slender, angular, kutta, magnus] = styled.overlay("fluidcoef", [0.5, 0.25, 1.5, 1.0, 1.0])?;
    Ok(Some(FluidEllipsoid::new(radii).with_drag(blunt, slender, angular).with_lift(kutta, magnus)))
}

fn density_for(mass: f64, shape: &Shape<f64>) -> f64 {
    let volume = shape.mass_properties(1.0).mass;
    if volume > 0.0 { mass / volume } else { 0.0 }
}

fn amount(styled: &Styled) -> Loaded<ColliderMass> {
    let density = styled.get("density").map_or(Ok(1000.0), Attribute::not_negative)?;
    let mass = styled.get("mass").map(Attribute::not_negative).transpose()?;
    Ok(mass.map_or(ColliderMass::Density(density), ColliderMass::Total))
}

pub fn filter(styled: &Styled) -> Loaded<Filter> {
    Ok(Filter::mjcf(bits(styled.get("contype"))?, bits(styled.get("conaffinity"))?))
}

/// A mask, which may be written with a sign or without.
fn bits(attribute: Option<Attribute>) -> Loaded<u32> {
    let Some(attribute) = attribute else { return Ok(1) };
    match attribute.list("a whole number")?[..] {
        [bits @ -0x8000_0000..=0xffff_ffff_i64] => Ok(bits as u32),
        _ => Err(attribute.invalid("a whole number of 32 bits")),
    }
}

pub fn color(context: &Context, styled: &Styled, group: i32) -> Loaded<Option<[f32; 4]>> {
    let of_material = styled.get("material").and_then(|name| context.assets.materials.get(name.text())).copied();
    let rgba = styled.overlay("rgba", GREY)?;
    let own = rgba.map(|channel| channel as f32);
    let color = if rgba == GREY { of_material } else { Some(own) };
    let [red, green, blue, _] = color.unwrap_or(own);
    Ok(if group > LAST_VISIBLE_GROUP { Some([red, green, blue, 0.0]) } else { color })
}
