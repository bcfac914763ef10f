//! `<actuator>`. Each element is brought to the form of `<general>`. One that a scene cannot express is idle, and keeps
//! its place in `ctrl`.

use kinetra_scene::Actuator;
use kinetra_scene::internal::check_actuator;

use super::defaults::{Class, Styled};
use super::joint::{self, JointPlace};
use super::{Context, Model, items};
use crate::Problem;
use crate::error::Loaded;
use crate::xml::{Attribute, Element, Names};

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

const OTHER_TRANSMISSIONS: [&str; 4] = ["tendon", "site", "body", "cranksite"];

/// The force law, as `<general>` states it.
#[derive(Clone, Copy)]
struct General<'a> {
    dynamics_type: &'a str,
    gain_type: &'a str,
    bias_type: &'a str,
    gain: [f64; 3],
    /// On a position servo, a positive third number is a damping ratio.
    bias: [f64; 3],
}

impl<'a> General<'a> {
    const MOTOR: Self =
        Self { dynamics_type: "none", gain_type: "fixed", bias_type: "none", gain: [1.0, 0.0, 0.0], bias: [0.0; 3] };

    /// A `<general>` inherits from the layer before it. A shortcut inherits only from one of its own kind, or from a
    /// `<general>` but without its dynamics.
    fn new(styled: &Styled<'a>) -> Loaded<Self> {
        let mut laws: Vec<(&str, Self)> = Vec::new();
        for &layer in &styled.layers {
            let tag = layer.tag();
            let mut law = match laws.iter().rfind(|(outer, _)| tag == "general" || [tag, "general"].contains(outer)) {
                Some(&("general", law)) if tag != "general" => Self { dynamics_type: "none", ..law },
                Some(&(_, law)) => law,
                None => Self::MOTOR,
            };
            law.overwrite(layer)?;
            laws.push((tag, law));
        }
        Ok(laws.pop().map_or(Self::MOTOR, |(_, law)| law))
    }

    fn overwrite(&mut self, layer: Element<'a>) -> Loaded {
        let mut set_types = |types| (self.dynamics_type, self.gain_type, self.bias_type) = types;
        match layer.tag() {
            "general" => {
                let word = |name, inherited| layer.get(name).map_or(inherited, Attribute::text);
                self.dynamics_type = word("dyntype", self.dynamics_type);
                (self.gain_type, self.bias_type) = (word("gaintype", self.gain_type), word("biastype", self.bias_type));
                // Only laws that are not supported use more than three.
                for (name, values) in [("gainprm", &mut self.gain), ("biasprm", &mut self.bias)] {
                    let given = layer.get(name).map_or(Ok(Vec::new()), Attribute::numbers)?;
                    values.iter_mut().zip(given).for_each(|(value, given)| *value = given);
                }
            }
            "motor" => {
                set_types(("none", "fixed", "none"));
                self.gain[0] = 1.0;
            }
            "velocity" => {
                set_types(("none", "fixed", "affine"));
                (self.gain[0], self.bias) = (layer.number_or("kv", self.gain[0])?, [0.0; 3]);
                self.bias[2] = -self.gain[0];
            }
            "position" | "intvelocity" => self.overwrite_servo(layer)?,
            other => set_types(("none", other, "none")),
        }
        Ok(())
    }

    fn overwrite_servo(&mut self, layer: Element) -> Loaded {
        let given = |name| layer.get(name).map(Attribute::not_negative).transpose();
        (self.gain_type, self.bias_type) = ("fixed", "affine");
        self.gain[0] = layer.number_or("kp", self.gain[0])?;
        self.bias[1] = -self.gain[0];
        self.bias[2] = match (given("kv")?, given("dampratio")?) {
            (Some(_), Some(_)) => return Err(layer.broken_rule("it has both `kv` and `dampratio`; keep one")),
            (damping, ratio) => damping.map(|damping| -damping).or(ratio).unwrap_or(self.bias[2]),
        };
        self.dynamics_type = match given("timeconst")? {
            _ if layer.tag() == "intvelocity" => "integrator",
            Some(0.0) => "none",
            Some(_) => "filterexact",
            None => self.dynamics_type,
        };
        Ok(())
    }

    /// What of it a scene cannot express, if anything.
    fn unsupported(&self) -> Option<String> {
        let has_fixed_gain = self.gain_type == "fixed" || self.gain_type == "affine" && self.gain[1..3] == [0.0; 2];
        [
            ("gaintype", self.gain_type, has_fixed_gain),
            ("biastype", self.bias_type, ["none", "affine"].contains(&self.bias_type)),
            ("dyntype", self.dynamics_type, ["none", "filter", "filterexact"].contains(&self.dynamics_type)),
        ]
        .into_iter()
        .find_map(|(name, value, is_supported)| (!is_supported).then(|| format!("{name}=\"{value}\"")))
    }
}

/// A position servo whose damping is still a ratio.
struct Undamped<'a> {
    element: Element<'a>,
    joint: JointPlace,
    actuator: usize,
}

pub fn read(context: &Context, model: &mut Model) -> Loaded {
    let (mut names, mut undamped) = (Names::new("actuator"), Vec::new());
    for element in items(context.root, "actuator").filter(|it| it.tag() == "plugin" || TAGS.contains(&it.tag())) {
        names.insert(element, element.name(), ())?;
        let styled = context.defaults.style(element, "actuator", Class::MAIN)?;
        styled.ignore(&["user", "lengthrange", "input", "actlimited", "actrange", "actdim", "actearly", "dynprm"]);
        styled.ignore(&["interp", "nsample", "group", "gear", "inheritrange"]);
        let general = General::new(&styled)?;
        let mut actuator = Actuator::idle().named(element.name());
        actuator.control_range = styled.limits("ctrllimited", "ctrlrange", &context.compiler)?;
        actuator.force_range = styled.limits("forcelimited", "forcerange", &context.compiler)?;
        match driven_joint(&styled, &general, model)? {
            Ok((name, joint)) => {
                actuator = on_joint(context, &styled, &general, (name, joint), actuator, model)?;
                if actuator.bias[2] > 0.0 && actuator.gain == -actuator.bias[1] {
                    undamped.push(Undamped { element, joint, actuator: model.scene.actuators().len() });
                }
            }
            Err(what) => {
                element.ignore();
                element.warn(format!("<{}> {what} is not applied: its control does nothing", element.tag()));
            }
        }
        check_actuator(&actuator).map_err(|error| element.error(error))?;
        model.scene.add_actuator(actuator);
        for _ in 1..control_count(&styled, &general) {
            model.scene.add_actuator(Actuator::idle());
        }
    }
    resolve_damping_ratios(&undamped, model)
}

/// The hinge or slide that it drives, or else what about it is not supported.
fn driven_joint<'a>(
    styled: &Styled<'a>,
    general: &General,
    model: &mut Model,
) -> Loaded<Result<(&'a str, JointPlace), String>> {
    let element = styled.element;
    let Some(name) = element.get("joint").or(element.get("jointinparent")) else {
        return match OTHER_TRANSMISSIONS.into_iter().find(|name| element.get(name).is_some()) {
            Some(transmission) => Ok(Err(format!("on a {transmission}"))),
            None => Err(element.error(Problem::Missing("the attribute `joint`".to_owned()))),
        };
    };
    let place = *model.joints.find(name)?;
    // What an actuator adds to its joint is there whether or not its force is.
    let (gear, joint) = (styled.overlay("gear", GEAR)?[0], place.in_scene(&mut model.scene, element)?);
    if !place.is_scalar {
        return Ok(Err("on a ball or a free joint".to_owned()));
    }
    joint.damping += gear * gear * styled.linear_term("damping")?;
    joint.armature += gear * gear * styled.number("armature", 0.0)?;
    Ok(match general.unsupported() {
        Some(what) if ["general", "motor", "position", "velocity"].contains(&element.tag()) => {
            Err(format!("with {what}"))
        }
        Some(_) => Err("on a joint".to_owned()),
        None => Ok((name.text(), place)),
    })
}

const GEAR: [f64; 6] = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];

fn on_joint(
    context: &Context,
    styled: &Styled,
    general: &General,
    (name, place): (&str, JointPlace),
    mut actuator: Actuator,
    model: &mut Model,
) -> Loaded<Actuator> {
    let element = styled.element;
    styled.warn_unless_off(&["delay"]);
    if general.dynamics_type != "none" {
        element.warn(format!("the filter of <{}> is not applied: its control acts at once", element.tag()));
    }
    (actuator.gear, actuator.gain) = (styled.overlay("gear", GEAR)?[0], general.gain[0]);
    if general.bias_type == "affine" {
        actuator.bias = general.bias;
    }
    let share = styled.number("inheritrange", 0.0)?;
    if share > 0.0 && general.bias_type == "affine" && actuator.gain == -actuator.bias[1] {
        let range = place.in_scene(&mut model.scene, element)?.range;
        let no_range = || element.broken_rule("it has `inheritrange` and its joint has no range; give the joint one");
        let [lowest, highest] = range.ok_or_else(no_range)?;
        let (middle, radius) = ((lowest + highest) / 2.0, (highest - lowest) / 2.0 * share);
        let is_limited = styled.get("ctrllimited").is_none_or(|switch| switch.text() != "false");
        actuator.control_range = is_limited.then_some([middle - radius, middle + radius]);
    }
    if !context.settings.disabled_actuator_groups.contains(&styled.integer("group", 0)?) {
        actuator.transmission = kinetra_scene::Transmission::Joint(name.to_owned());
    }
    Ok(actuator)
}

/// A few kinds take several controls.
fn control_count(styled: &Styled, general: &General) -> usize {
    let input = styled.get("input").map(Attribute::text).filter(|input| !input.trim().is_empty());
    let listed = input.map(|input| input.split_whitespace().take(4).count());
    match general.gain_type {
        "pid" => listed.unwrap_or(2),
        "dcmotor" => listed.unwrap_or(1),
        "orientation" | "so3" if input == Some("quat") => 4,
        "orientation" | "so3" => 3,
        _ => 1,
    }
}

/// `kv = 2 ζ √(kp m)`, where `m` is the joint's reflected inertia as the actuator sees it through its gear.
fn resolve_damping_ratios(servos: &[Undamped], model: &mut Model) -> Loaded {
    let joints: Vec<_> = servos.iter().map(|servo| (servo.element, servo.joint)).collect();
    for (servo, inertia) in servos.iter().zip(joint::reflected_inertias(&model.scene, &joints)?) {
        let actuator = &mut model.scene.actuators_mut()[servo.actuator];
        actuator.bias[2] *= -2.0 * (actuator.gain * inertia).sqrt() / actuator.gear.abs();
        check_actuator(actuator).map_err(|error| servo.element.error(error))?;
    }
    Ok(())
}
