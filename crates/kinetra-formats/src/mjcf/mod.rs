//! MJCF, MuJoCo's format, as the manual of version 4.2 describes it.
//!
//! Each section has a file. They share a [`Context`] of what the file declares, and build one [`Model`].

mod actuator;
mod actuator_law;
mod assets;
mod body;
mod body_mass;
mod builtin_mesh;
mod compiler;
mod contact;
mod defaults;
mod equality;
mod expand;
mod flexcomp;
mod geom;
mod height_field;
mod joint;
mod keyframe;
mod mesh_mass;
mod option;
mod placement;
mod primitive;
mod sensor;
mod softness;
mod solver;
mod tendon;

use std::collections::HashSet;
use std::path::Path;

pub use expand::expand;
use kinetra_math::Pose;
use kinetra_scene::{BodyId, Scene};

use crate::error::Loaded;
use crate::limits::Limit;
use crate::xml::{Element, Names};
use crate::{Drive, LoadOptions};

/// What the file and the caller have settled before any body is read.
struct Context<'a> {
    root: Element<'a>,
    options: &'a LoadOptions,
    compiler: compiler::Compiler<'a>,
    settings: option::Settings,
    defaults: defaults::Defaults<'a>,
    assets: assets::Assets<'a>,
    /// The names of the geoms in explicit pairs, which collide whatever their filters.
    paired_geoms: HashSet<&'a str>,
    sensed: sensor::Needs<'a>,
}

/// The scene so far, and where each named element is in it.
struct Model<'a> {
    scene: Scene,
    bodies: Names<'a, BodyFrame>,
    /// Each in its body's frame.
    sites: Names<'a, BodyFrame>,
    joints: Names<'a, joint::JointPlace>,
    joint_count: usize,
    /// The number of each geom's body, if the geom became a collider.
    geoms: Names<'a, Option<usize>>,
    /// The index of each tendon, unless it was left out.
    tendons: Names<'a, Option<usize>>,
    /// The index of each deformable.
    flexes: Names<'a, usize>,
    spring_dampers: Vec<joint::SpringDamper<'a>>,
}

/// A body with a pose: its own in the world, or that of something on it.
#[derive(Clone, Copy)]
struct BodyFrame {
    /// `None` is the world.
    id: Option<BodyId>,
    pose: Pose<f64>,
}

pub fn read(root: Element, folder: &Path, expansion: &expand::Expansion, options: &LoadOptions) -> Loaded<Scene> {
    root.ignore_parts(&["visual", "statistic", "size", "custom"]);
    if options.floating_base || options.drive != Drive::default() || !options.joint_drives.is_empty() {
        root.warn("a floating base and drives are options for URDF, and are not applied: MJCF states its own");
    }
    for (tag, limit) in [("body", Limit::Bodies), ("geom", Limit::Shapes)] {
        let tree = root.all("worldbody").flat_map(Element::descendants);
        root.spend(limit, tree.filter(|element| element.tag() == tag).count())?;
    }
    let (compiler, defaults) =
        (compiler::Compiler::read_all(root, folder, &expansion.models)?, defaults::Defaults::read(root)?);
    let (settings, assets) = (option::Settings::read(root)?, assets::Assets::read(root, &compiler, &defaults)?);
    let paired_geoms = contact::paired_geoms(root);
    let sensed = sensor::Needs::read(root, &defaults)?;
    let context = Context { root, options, compiler, settings, defaults, assets, paired_geoms, sensed };
    let mut model = Model {
        scene: Scene::new(),
        bodies: Names::new("body"),
        sites: Names::new("site"),
        joints: Names::new("joint"),
        joint_count: 0,
        geoms: Names::new("geom"),
        tendons: Names::new("tendon"),
        flexes: Names::new("flex"),
        spring_dampers: Vec::new(),
    };
    model.scene.name = root.get("model").map_or("", |name| name.text()).to_owned();

    body::read(&context, &mut model)?;
    body_mass::set_total(&context, &mut model.scene)?;
    contact::read(&context, &mut model)?;
    tendon::read(&context, &mut model)?;
    equality::read(&context, &mut model)?;
    actuator::read(&context, &mut model)?;
    sensor::read(&context, &mut model)?;
    joint::tune_spring_dampers(&mut model)?;
    keyframe::read(root, &expansion.keyframes, options, &mut model.scene)?;
    context.settings.apply(&mut model.scene);
    // With the section read, each kind of element in it gets a warning of its own.
    for section in ["deformable", "extension"].into_iter().flat_map(|tag| root.all(tag)) {
        section.ignore_parts(&["skin"]);
    }
    Ok(model.scene)
}

/// The children of every section with this tag, in order.
fn items<'a>(root: Element<'a>, section: &'static str) -> impl Iterator<Item = Element<'a>> {
    root.all(section).flat_map(Element::children)
}
