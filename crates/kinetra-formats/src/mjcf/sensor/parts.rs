//! What sensors need on the bodies: frames that become sites, the shapes of sites, and what rangefinders see.

use std::collections::HashSet;

use kinetra_collision::Shape;
use kinetra_math::{Pose, Vec3};
use kinetra_scene::{Body, Site};

use crate::error::Loaded;
use crate::mjcf::assets::MeshAsset;
use crate::mjcf::body::Part;
use crate::mjcf::defaults::{Class, Defaults, Styled};
use crate::mjcf::geom::Geometry;
use crate::mjcf::primitive::Primitive;
use crate::mjcf::{Context, items, placement};
use crate::xml::{Attribute, Element, Names};

/// Stands for no bound on one side of a plane that has one on the other (m).
const ENDLESS: f64 = 1e4;

/// What the sensors refer to, which is known before any body is read.
pub struct Needs<'a> {
    /// Kinds and names.
    frames: HashSet<(&'a str, &'a str)>,
    zones: HashSet<&'a str>,
    /// These must be colliders, even if nothing can touch them.
    pub geoms: HashSet<&'a str>,
    has_rays: bool,
    /// Only read if a sensor names one.
    pub(super) cameras: Names<'a, Styled<'a>>,
}

/// The name of the site that stands for a geom's, a camera's or a body's inertial frame.
pub fn site_name(kind: &str, name: &str) -> String {
    format!("{}:{name}", if kind == "body" { "inertial" } else { kind })
}

impl<'a> Needs<'a> {
    pub fn read(root: Element<'a>, defaults: &Defaults<'a>) -> Loaded<Self> {
        let (frames, zones, geoms) = Default::default();
        let mut needs = Self { frames, zones, geoms, has_rays: false, cameras: Names::new("camera") };
        for sensor in items(root, "sensor") {
            let text = |attribute| sensor.peek(attribute).map(Attribute::text).filter(|text| !text.is_empty());
            let frames = [text("objtype").zip(text("objname")), text("reftype").zip(text("refname"))];
            needs.frames.extend(frames.into_iter().chain([Some("camera").zip(text("camera"))]).flatten());
            needs.geoms.extend(["geom1", "geom2"].into_iter().filter_map(text));
            needs.has_rays |= sensor.tag() == "rangefinder" && text("site").is_some();
            if ["touch", "contact", "insidesite", "distance", "normal", "fromto"].contains(&sensor.tag()) {
                needs.zones.extend(["site", "site1", "site2"].into_iter().filter_map(text));
            }
        }
        let mut pending: Vec<_> = root.all("worldbody").rev().map(|section| (section, None)).collect();
        while let Some((element, class)) = pending.pop() {
            pending.extend(element.children().rev().map(|child| (child, element.peek("childclass").or(class))));
            let is_sensed =
                |name: &Attribute| element.tag() == "camera" && needs.frames.contains(&("camera", name.text()));
            if let Some(name) = element.peek("name").filter(is_sensed) {
                let inherited = defaults.class_or(class, Class::MAIN)?;
                let styled = defaults.style(element, "camera", inherited)?;
                styled.layers.iter().for_each(|layer| layer.ignore());
                needs.cameras.insert(element, name.text(), styled)?;
            }
        }
        Ok(needs)
    }

    pub(super) fn pixel_count(&self, camera: Attribute) -> Loaded<usize> {
        let [width, height] = self.cameras.find(camera)?.array("resolution", [1.0; 2])?;
        Ok((width * height) as usize)
    }

    /// The sites for those of a body's cameras, and for its inertial frame, that sensors name.
    pub fn add_frames(&self, context: &Context, parts: &[Part], inertial: Pose<f64>, body: &mut Body) -> Loaded {
        if self.frames.contains(&("body", &body.name)) && body.name != "world" {
            body.sites.push(Site::new(site_name("body", &body.name)).with_pose(inertial));
        }
        for part in parts.iter().filter(|part| part.element.tag() == "camera") {
            let Some(camera) = self.cameras.get(part.element.name()) else { continue };
            // One that tracks or aims at a body has no fixed frame.
            if camera.get("mode").is_none_or(|mode| mode.text() == "fixed") {
                let pose = part.body_from_frame * placement::pose(camera, &context.compiler)?;
                body.sites.push(Site::new(site_name("camera", part.element.name())).with_pose(pose));
            }
        }
        if self.has_rays {
            body.ray_surfaces.get_or_insert_default();
        }
        Ok(())
    }

    /// The site for a geom's frame, if a sensor names that.
    pub fn geom_site(&self, name: &str, geometry: &Geometry, pose: Pose<f64>) -> Loaded<Option<Site>> {
        let site = || Ok(Site::new(site_name("geom", name)).with_pose(pose * geometry.own_frame()?));
        self.frames.contains(&("geom", name)).then(site).transpose()
    }

    /// What rangefinders see of a geom, whether it collides or not: a mesh's triangles, and a plane within its size.
    pub fn ray_surface(&self, context: &Context, geom: &Styled, geometry: &Geometry) -> Loaded<Option<Shape<f64>>> {
        if !self.has_rays || geometry.missing_asset().is_some() {
            return Ok(None);
        }
        let material = geom.get("material").and_then(|name| context.assets.materials.get(name.text()));
        let opacity = geom.overlay("rgba", [1.0; 4])?[3];
        if material.map_or(opacity == 0.0, |color| color[3] == 0.0) {
            return Ok(None);
        }
        let [x, y, _] = geom.overlay("size", [0.0; 3])?;
        let surface = match geometry {
            Geometry::Mesh(asset) if !asset.mesh()?.triangles.is_empty() => return asset.surface().map(Some),
            Geometry::Plane if x > 0.0 || y > 0.0 => {
                let [x, y] = [x, y].map(|half| if half > 0.0 { half } else { ENDLESS });
                let corners = [[-x, -y], [x, -y], [x, y], [-x, y]].map(|[x, y]| Vec3::new(x, y, 0.0));
                Shape::triangle_mesh(&corners, &[[0, 1, 2], [0, 2, 3]])
            }
            _ => return geometry.shape(context).map(Some),
        };
        surface.map(Some).map_err(|error| geom.element.error(error))
    }

    /// A site's shape, if a sensor needs it. `half_length` is that of its `fromto`.
    pub fn zone(&self, context: &Context, site: &Styled, half_length: Option<f64>) -> Loaded<Option<Shape<f64>>> {
        use Primitive::*;
        let element = site.element;
        if !self.zones.contains(element.name()) {
            return Ok(None);
        }
        let primitives = [("sphere", Sphere), ("capsule", Capsule), ("ellipsoid", Ellipsoid), ("cylinder", Cylinder)];
        let types =
            [&primitives.map(|(word, it)| (word, Some(it)))[..], &[("box", Some(Box)), ("mesh", None)]].concat();
        let Some(primitive) = site.keyword("type", &types, Some(Sphere))? else {
            let name = site.get("mesh").map_or_else(|| element.required("mesh"), Ok)?;
            return context.assets.meshes.find(name).and_then(|mesh| MeshAsset::shape(mesh, context.options)).map(Some);
        };
        let size = site.overlay("size", [0.005; 3])?;
        let size = half_length.and_then(|half_length| primitive.stretched(size[0], half_length)).unwrap_or(size);
        primitive.shape(size).map(Some).map_err(|error| element.error(error))
    }
}
