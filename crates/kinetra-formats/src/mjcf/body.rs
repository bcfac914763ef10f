//! `<worldbody>`, `<body>`, `<frame>` and `<site>`.

use kinetra_math::Pose;
use kinetra_scene::internal::check_body;
use kinetra_scene::{Body, BodyId, Site};

use super::body_mass::BodyMass;
use super::defaults::{Class, Styled};
use super::{BodyFrame, Context, Model, flexcomp, geom, joint, placement};
use crate::error::Loaded;
use crate::xml::Element;

/// An element with what the frames and bodies around it hand down.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub element: Element<'a>,
    pub class: Class,
    /// The frame that the element is written in, in that of the body that holds it.
    pub body_from_frame: Pose<f64>,
}

#[derive(Clone, Copy)]
struct Parent {
    /// Its pose is in the world.
    frame: BodyFrame,
    moves: bool,
}

pub fn read<'a>(context: &Context<'a>, model: &mut Model<'a>) -> Loaded {
    let world = Parent { frame: BodyFrame { id: None, pose: Pose::IDENTITY }, moves: false };
    model.bodies.insert(context.root, "world", world.frame)?;
    let mut parts = Vec::new();
    for section in context.root.all("worldbody") {
        let class = context.defaults.class_or(section.get("childclass"), Class::MAIN)?;
        parts.extend(flatten(context, section, class)?);
    }
    add_world(context, &parts, model)?;
    flexcomp::read_all(context, &parts, world.frame, model)?;
    let children = |parts: Vec<Part<'a>>, parent: Parent| {
        parts.into_iter().rev().filter(|part| part.element.tag() == "body").map(move |part| (part, parent))
    };
    let mut pending: Vec<_> = children(parts, world).collect();
    let mut number = 0;
    while let Some((part, parent)) = pending.pop() {
        number += 1;
        let class = context.defaults.class_or(part.element.get("childclass"), part.class)?;
        let parts = flatten(context, part.element, class)?;
        let added = add_body(context, part, &parts, (parent, number), model)?;
        pending.extend(children(parts, added));
    }
    Ok(())
}

/// What is directly in a body or in its frames, in the file's order.
fn flatten<'a>(context: &Context<'a>, body: Element<'a>, class: Class) -> Loaded<Vec<Part<'a>>> {
    let inside = |outer: Part<'a>| outer.element.children().rev().map(move |element| Part { element, ..outer });
    let mut pending: Vec<_> = inside(Part { element: body, class, body_from_frame: Pose::IDENTITY }).collect();
    let mut parts = Vec::new();
    while let Some(part @ Part { element, .. }) = pending.pop() {
        match element.tag() {
            "frame" => {
                element.ignore_parts(&["name"]);
                let class =
                    context.defaults.class_or(element.get("childclass").or(element.get("class")), part.class)?;
                let pose = placement::pose(&Styled::plain(element), &context.compiler)?;
                pending.extend(inside(Part { element, class, body_from_frame: part.body_from_frame * pose }));
            }
            "light" => element.ignore(),
            "camera" => {
                element.ignore();
                parts.push(part);
            }
            _ => parts.push(part),
        }
    }
    Ok(parts)
}

/// The world's own geoms and sites go on a fixed body, if there are any.
fn add_world<'a>(context: &Context<'a>, parts: &[Part<'a>], model: &mut Model<'a>) -> Loaded {
    if let Some(part) = parts.iter().find(|part| ["joint", "freejoint", "inertial"].contains(&part.element.tag())) {
        return Err(part.element.broken_rule("the world cannot move or have mass; put this in a <body>"));
    }
    let mut world = Body::fixed().named("world");
    world.sites = sites(context, parts)?;
    add_geoms(context, parts, (&mut world, 0), None, model)?;
    context.sensed.add_frames(context, parts, Pose::IDENTITY, &mut world)?;
    register_sites(parts, None, &world.sites, model)?;
    if !(world.colliders.is_empty() && world.visuals.is_empty() && world.sites.is_empty()) {
        model.scene.add_body(world.with_mass_properties(kinetra_math::MassProperties::ZERO));
    }
    Ok(())
}

fn add_body<'a>(
    context: &Context<'a>,
    Part { element, body_from_frame, .. }: Part<'a>,
    parts: &[Part<'a>],
    (parent, number): (Parent, usize),
    model: &mut Model<'a>,
) -> Loaded<Parent> {
    let styled = Styled::plain(element);
    styled.ignore(&["user", "simple", "fuse"]);
    element.peek("sleep").filter(|policy| policy.text() == "auto").inspect(|policy| policy.mark_read());
    let mut body = Body::fixed().named(element.name()).with_self_collision(context.options.self_collision);
    body.pose = body_from_frame * placement::pose(&styled, &context.compiler)?;
    body.kinematic = styled.boolean("mocap", false)?;
    body.gravity_compensation = styled.number("gravcomp", 0.0)?;
    let joints = joint::read_all(context, parts)?;
    body.joints = joints.iter().map(|it| it.joint.clone()).collect();
    body.sites = sites(context, parts)?;
    let mut mass = BodyMass::new(context, element, parts)?;
    add_geoms(context, parts, (&mut body, number), Some(&mut mass), model)?;
    context.sensed.add_frames(context, parts, mass.frame().unwrap_or(Pose::IDENTITY), &mut body)?;
    let aligned = mass.frame().filter(|_| joints.iter().any(|joint| joint.aligns));
    body.inertia_axes = mass.frame().map(|frame| frame.rotation);
    body.mass_properties = mass.finish(element, &context.compiler)?;
    let as_written = parent.frame.pose * body.pose;
    aligned.into_iter().for_each(|frame| move_frame(&mut body, frame));

    let is_root = parent.frame.id.is_none();
    let message = "a free or mocap body must be a child of the world; move it into <worldbody>";
    element.require(is_root || !(body.is_free() || body.kinematic), message)?;
    let moves = parent.moves || !body.joints.is_empty();
    let has_plane = body.colliders.iter().any(|it| it.shape.view() == kinetra_collision::ShapeView::Plane);
    element.require(!(moves && has_plane), "it can move and has a plane; use a box, or a fixed body")?;
    check_body(&body).map_err(|error| element.error(error))?;

    let (pose, sites) = (parent.frame.pose * body.pose, body.sites.clone());
    let id = match parent.frame.id {
        Some(parent) => model.scene.add_child(parent, body).map_err(|error| element.error(error))?,
        None => model.scene.add_body(body),
    };
    let frame = BodyFrame { id: Some(id), pose };
    model.bodies.insert(element, element.name(), frame)?;
    joint::register(joints, id, model)?;
    register_sites(parts, Some(id), &sites, model)?;
    flexcomp::read_all(context, parts, BodyFrame { pose: as_written, ..frame }, model)?;
    Ok(Parent { frame, moves })
}

/// Gives a free body another frame, and leaves all that is on it where it is.
fn move_frame(body: &mut Body, old_from_new: Pose<f64>) {
    body.pose = body.pose * old_from_new;
    body.mass_properties = body.mass_properties.map(|mass| mass.in_parent(old_from_new.inverse()));
    let shapes = body.colliders.iter_mut().map(|it| &mut it.pose).chain(body.visuals.iter_mut().map(|it| &mut it.pose));
    body.inertia_axes = body.inertia_axes.map(|axes| old_from_new.rotation.inverse() * axes);
    let shapes = shapes.chain(body.fluid_ellipsoids.iter_mut().map(|it| &mut it.pose));
    let shapes = shapes.chain(body.ray_surfaces.iter_mut().flatten().map(|(pose, _)| pose));
    shapes.chain(body.sites.iter_mut().map(|it| &mut it.pose)).for_each(|pose| *pose = old_from_new.inverse_mul(*pose));
}

fn add_geoms<'a>(
    context: &Context<'a>,
    parts: &[Part<'a>],
    (body, number): (&mut Body, usize),
    mut mass: Option<&mut BodyMass>,
    model: &mut Model<'a>,
) -> Loaded {
    let weighs = mass.as_ref().is_some_and(|mass| mass.comes_from_geoms());
    for part in parts.iter().filter(|part| part.element.tag() == "geom") {
        let styled = context.defaults.style(part.element, "geom", part.class)?;
        let geom = geom::read(context, &styled, part.body_from_frame, weighs)?;
        model.geoms.insert(part.element, part.element.name(), geom.collider.is_some().then_some(number))?;
        mass.iter_mut().for_each(|mass| mass.add(&geom));
        body.colliders.extend(geom.collider);
        body.visuals.extend(geom.visual);
        body.fluid_ellipsoids.extend(geom.fluid_ellipsoid);
        body.sites.extend(geom.site);
        geom.ray_surface.into_iter().for_each(|surface| body.ray_surfaces.get_or_insert_default().push(surface));
    }
    // Beside visuals, a collider is drawn only if it has a colour.
    for collider in body.colliders.iter_mut().filter(|_| !body.visuals.is_empty()) {
        collider.color.get_or_insert(geom::GREY.map(|channel| channel as f32));
    }
    body.colliders.shrink_to_fit();
    Ok(())
}

fn sites<'a>(context: &Context<'a>, parts: &[Part<'a>]) -> Loaded<Vec<Site>> {
    let site = |part: &Part<'a>| {
        let styled = context.defaults.style(part.element, "site", part.class)?;
        // Its shape matters only to sensors.
        styled.ignore(&["type", "size", "mesh", "group", "material", "rgba", "user"]);
        let (pose, half_length) = placement::pose_or_segment(&styled, &context.compiler)?;
        let mut site = Site::new(part.element.name()).with_pose(part.body_from_frame * pose);
        site.shape = context.sensed.zone(context, &styled, half_length)?;
        Ok(site)
    };
    parts.iter().filter(|part| part.element.tag() == "site").map(site).collect()
}

fn register_sites<'a>(parts: &[Part<'a>], id: Option<BodyId>, sites: &[Site], model: &mut Model<'a>) -> Loaded {
    let mut pairs = parts.iter().map(|part| part.element).filter(|element| element.tag() == "site").zip(sites);
    pairs.try_for_each(|(element, site)| model.sites.insert(element, element.name(), BodyFrame { id, pose: site.pose }))
}
