//! A link's mass, colliders and visuals.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use kinetra_collision::Material;
use kinetra_math::{MassProperties, Sym3, Vec3};
use kinetra_scene::{Body, Collider, Visual};

use super::geometry::GeometryReader;
use super::origin;
use crate::error::Loaded;
use crate::limits::Limit;
use crate::xml::Element;
use crate::{LoadOptions, inertia};

/// An exporter's arithmetic can leave a point mass with a moment this far below zero (kg·m²).
const ROUNDED_ZERO: f64 = 1e-16;

pub struct LinkReader<'a> {
    geometry: GeometryReader<'a>,
    colors: HashMap<&'a str, [f32; 4]>,
    collider_names: HashSet<String>,
    /// Whether any link has an `<inertial>`. If so, those without one are massless frames.
    gives_masses: bool,
}

impl<'a> LinkReader<'a> {
    pub fn new(robot: Element<'a>, folder: &Path, options: &'a LoadOptions) -> Loaded<Self> {
        let gives_masses = robot.all("link").any(|link| link.child("inertial").is_some());
        if !gives_masses && (options.floating_base || robot.child("joint").is_some()) {
            robot.doubt("no link has an <inertial>, so each weighs what its collision shapes would in water");
        }
        let geometry = GeometryReader::new(folder, options);
        let mut reader = Self { geometry, colors: HashMap::new(), collider_names: HashSet::new(), gives_masses };
        robot.all("material").try_for_each(|material| reader.color(material).map(drop))?;
        Ok(reader)
    }

    pub fn body(&mut self, link: Element<'a>) -> Loaded<Body> {
        // A shape that ROS removes from laser scans.
        link.ignore_parts(&["self_filter", "type"]);
        let mut body = Body::fixed().named(link.name());
        body.mass_properties = match link.child("inertial") {
            Some(inertial) => Some(mass_properties(link, inertial)?),
            None => self.gives_masses.then_some(MassProperties::ZERO),
        };
        let material = link.child("contact").map_or(Ok(default_material()), contact_material)?;
        for collision in link.all("collision") {
            collision.ignore_parts(&["material"]);
            let pose = origin(collision)?;
            let shapes = self.geometry.shapes(collision)?;
            collision.spend(Limit::Shapes, shapes.len())?;
            for shape in shapes {
                let name = self.unique_name(collision.name());
                body.colliders.push(Collider::new(shape).named(name).with_pose(pose).with_material(material));
            }
        }
        for element in link.all("visual") {
            element.ignore();
            match self.visual(element) {
                Ok(visual) => body.visuals.push(visual),
                Err(error) => element.doubt_by_name(match error.problem {
                    crate::LoadProblem::FileNotFound { name, .. } => format!("it is not drawn: cannot find {name:?}"),
                    problem => format!("it is not drawn: {problem}"),
                }),
            }
        }
        Ok(body)
    }

    fn visual(&mut self, element: Element<'a>) -> Loaded<Visual> {
        let mut visual = Visual::new(self.geometry.appearance(element)?).named(element.name());
        visual.pose = origin(element)?;
        visual.color = element.child("material").map_or(Ok(None), |material| self.color(material))?;
        Ok(visual)
    }

    /// The colour that a `<material>` defines or refers to.
    fn color(&mut self, material: Element<'a>) -> Loaded<Option<[f32; 4]>> {
        material.ignore();
        let Some(rgba) = material.child("color").and_then(|color| color.get("rgba")) else {
            return Ok(self.colors.get(material.name()).copied());
        };
        let mut color = [1.0; 4];
        color.iter_mut().zip(rgba.numbers()?).for_each(|(channel, value)| *channel = value as f32);
        self.colors.entry(material.name()).or_insert(color);
        Ok(Some(color))
    }

    /// URDF lets collisions share a name, and a scene does not.
    fn unique_name(&mut self, given: &str) -> String {
        let (mut name, mut number) = (given.to_owned(), self.collider_names.len());
        while !name.is_empty() && !self.collider_names.insert(name.clone()) {
            name = format!("{given}_{number}");
            number += 1;
        }
        name
    }
}

fn mass_properties(link: Element, inertial: Element) -> Loaded<MassProperties<f64>> {
    let mass = inertial.required_child("mass")?.required("value")?.not_negative()?;
    let mut inertia = match inertial.child("inertia") {
        None if mass == 0.0 => Sym3::ZERO,
        _ => {
            let tensor = inertial.required_child("inertia")?;
            let (moment, product) = (|name| tensor.required(name)?.number(), |name| tensor.number_or(name, 0.0));
            let (xx, yy, zz) = (moment("ixx")?, moment("iyy")?, moment("izz")?);
            Sym3 { xx, yy, zz, xy: product("ixy")?, xz: product("ixz")?, yz: product("iyz")? }
        }
    };
    for moment in [&mut inertia.xx, &mut inertia.yy, &mut inertia.zz] {
        if (-ROUNDED_ZERO..0.0).contains(moment) {
            link.doubt_by_name("a moment of its inertia is negative by a rounding error, and is taken as zero");
            *moment = 0.0;
        }
    }
    if let Some(flaw) = inertia::flaw(inertia) {
        link.doubt_by_name(format_args!("its inertia {flaw}, and is used as written"));
    }
    Ok(MassProperties { mass, center: Vec3::ZERO, inertia }.in_parent(origin(inertial)?))
}

/// URDF has no friction of its own. This is the default of Gazebo and of MuJoCo, for which its models are tuned.
fn default_material() -> Material {
    Material::default().with_friction(1.0)
}

/// PyBullet's `<contact>`.
fn contact_material(contact: Element) -> Loaded<Material> {
    let mut material = default_material();
    for (tag, coefficient) in [
        ("lateral_friction", &mut material.friction),
        ("restitution", &mut material.restitution),
        ("rolling_friction", &mut material.rolling_friction),
        ("spinning_friction", &mut material.torsional_friction),
    ] {
        if let Some(element) = contact.child(tag) {
            *coefficient = element.required("value")?.not_negative()?;
        }
    }
    Ok(material)
}
