//! `<actuator>`. One that a scene cannot express is idle, and keeps its place in `ctrl`.

use kinetra_scene::internal::{check_actuator, check_tendon};
use kinetra_scene::{Activation, Actuator, Transmission};

use super::actuator_law::General;
use super::defaults::{Class, Styled};
use super::{Context, Model, items};
use crate::LoadProblem;
use crate::error::Loaded;
use crate::xml::{Attribute, Names};

/// All kinds share one default in each class.
pub const TAGS: [&str; 12] = [
    "general",
    "motor",
    "position",
    "velocity",
    "intvelocity",
    "damper",
    "cylinder",
    "muscle",
    "adhesion",
    "dcmotor",
    "pid",
    "orientation",
];

const TARGETS: [&str; 6] = ["joint", "jointinparent", "tendon", "site", "cranksite", "body"];

/// What an actuator pushes on.
struct Target {
    /// With its gear. It is idle if the tendon that it names was left out.
    actuator: Actuator,
    /// The limits of its joint or tendon.
    range: Option<[f64; 2]>,
}

pub fn read(context: &Context, model: &mut Model) -> Loaded {
    let mut names = Names::new("actuator");
    for element in items(context.root, "actuator").filter(|it| it.tag() == "plugin" || TAGS.contains(&it.tag())) {
        names.insert(element, element.name(), ())?;
        let styled = context.defaults.style(element, "actuator", Class::MAIN)?;
        styled.ignore(&["user", "lengthrange", "input", "actdim", "interp", "nsample", "cranklength"]);
        styled.ignore(&["group", "gear", "inheritrange", "actlimited", "actrange", "actearly"]);
        let general = General::new(&styled)?;
        let target = target(&styled, general.actuator(), model)?;
        let flaw = match general.unsupported() {
            Some(what) if element.tag() == "general" => Some(format!(" with {what}")),
            Some(_) => Some(String::new()),
            None => {
                (target.actuator.transmission == Transmission::Idle).then(|| " on a tendon that is left out".into())
            }
        };
        let actuator = match flaw {
            Some(what) => {
                element.ignore();
                element.warn(format!("<{}>{what} is not applied: its control does nothing", element.tag()));
                general.placeholder()
            }
            None => with_limits(context, &styled, target)?,
        };
        let actuator = actuator.named(element.name());
        check_actuator(&actuator).map_err(|error| element.error(error))?;
        model.scene.add_actuator(actuator);
        for _ in 1..general.control_count(&styled) {
            model.scene.add_actuator(Actuator::idle());
        }
    }
    Ok(())
}

/// Gives an actuator its transmission, and that the damping and armature which are there whether or not its force is.
fn target(styled: &Styled, actuator: Actuator, model: &mut Model) -> Loaded<Target> {
    let element = styled.element;
    let mut given = TARGETS.into_iter().filter_map(|kind| Some((kind, element.get(kind)?)));
    let missing =
        || element.error(LoadProblem::Missing("the attribute `joint`, `tendon`, `site` or `body`".to_owned()));
    let (kind, name) = given.next().ok_or_else(missing)?;
    element.require(given.next().is_none(), "it names several things to push on; keep one")?;
    let (axes, text) = (styled.overlay("gear", Actuator::idle().axes)?, name.text().to_owned());
    let (damping, armature) = (styled.linear_term("damping")?, styled.number("armature", 0.0)?);
    let reflected = axes[0] * axes[0];
    let site = |name: Attribute| model.sites.find(name).map(|_| name.text().to_owned());
    let (transmission, is_scalar, range) = match kind {
        "joint" | "jointinparent" => {
            let place = *model.joints.find(name)?;
            let joint = place.in_scene(&mut model.scene, element)?;
            joint.damping += reflected * damping;
            joint.armature += reflected * armature;
            let transmission = if kind == "joint" { Transmission::Joint } else { Transmission::JointInParent };
            (transmission(text), place.is_scalar, joint.range)
        }
        "tendon" => match model.tendons.find(name)?.map(|index| &mut model.scene.tendons[index]) {
            Some(tendon) => {
                tendon.damping += reflected * damping;
                tendon.armature += reflected * armature;
                check_tendon(tendon).map_err(|error| element.error(error))?;
                (Transmission::Tendon(text), true, tendon.range)
            }
            None => (Transmission::Idle, true, None),
        },
        "site" => match element.get("refsite") {
            Some(reference) => (Transmission::SiteFrom { site: site(name)?, reference: site(reference)? }, false, None),
            None => (Transmission::Site(site(name)?), false, None),
        },
        "cranksite" => {
            let (slider, rod_length) = (site(element.required("slidersite")?)?, styled.number("cranklength", 0.0)?);
            (Transmission::SliderCrank { crank: site(name)?, slider, rod_length }, true, None)
        }
        _ => {
            let is_body = model.bodies.find(name)?.id.is_some();
            element.require(is_body, "the world cannot adhere; put its geoms in a <body>")?;
            (Transmission::Adhesion(text), false, None)
        }
    };
    if !["joint", "jointinparent", "tendon"].contains(&kind) {
        styled.warn_unless_off(&["damping", "armature"]);
    }
    let actuator = if is_scalar { actuator.with_gear(axes[0]) } else { actuator.with_axes(axes) };
    Ok(Target { actuator: actuator.on(transmission), range })
}

fn with_limits(context: &Context, styled: &Styled, Target { mut actuator, range }: Target) -> Loaded<Actuator> {
    let (element, compiler) = (styled.element, &context.compiler);
    styled.warn_unless_off(&["delay"]);
    actuator.enabled = !context.settings.disabled_actuator_groups.contains(&styled.integer("group", 0)?);
    actuator.acts_early = styled.boolean("actearly", false)?;
    actuator.force_range = styled.limits("forcelimited", "forcerange", compiler)?;
    if ["damper", "adhesion"].contains(&element.tag()) {
        let range @ [lowest, highest] = styled.array("ctrlrange", [0.0; 2])?;
        element.require(0.0 <= lowest && lowest < highest, "it needs a `ctrlrange` that is not negative; give one")?;
        styled.ignore(&["ctrllimited"]);
        actuator.control_range = Some(range);
    } else {
        actuator.control_range = styled.limits("ctrllimited", "ctrlrange", compiler)?;
    }
    if actuator.activation.is_some() {
        actuator.activation_range = styled.limits("actlimited", "actrange", compiler)?;
    }
    let share = styled.number("inheritrange", 0.0)?;
    if share > 0.0 && actuator.is_position_servo() {
        let no_range = || element.broken_rule("it has `inheritrange`, and what it drives has no range; give that one");
        let [lowest, highest] = range.ok_or_else(no_range)?;
        let (middle, radius) = ((lowest + highest) / 2.0, (highest - lowest) / 2.0 * share);
        let (switch, inherited) = match actuator.activation {
            Some(Activation::Integrator) => ("actlimited", &mut actuator.activation_range),
            _ => ("ctrllimited", &mut actuator.control_range),
        };
        let is_limited = styled.get(switch).is_none_or(|switch| switch.text() != "false");
        *inherited = is_limited.then_some([middle - radius, middle + radius]);
    }
    Ok(actuator)
}
