//! The surfaces of geoms, and `<contact>`.

use std::collections::HashSet;

use kinetra_collision::{CombineRule, Material};
use kinetra_scene::internal::check_material;
use kinetra_scene::{ContactPair, Exclusion};

use super::defaults::{Class, Styled};
use super::{Context, Model, items};
use crate::error::Loaded;
use crate::xml::{Attribute, Element, Names};

/// They matter only on a geom that collides.
pub const GEOM_ATTRIBUTES: [&str; 9] =
    ["condim", "priority", "friction", "surfacevel", "solref", "solimp", "margin", "gap", "adhesion"];

const SOLVER_ATTRIBUTES: [&str; 5] = ["solref", "solimp", "margin", "gap", "adhesion"];

/// Finds where `condim="1"` cannot be a material without friction.
///
/// In MuJoCo a contact takes the larger `condim`, so such a geom's friction still counts against a geom that has
/// friction. Zero gives the same only if the other's is the larger and the larger is taken.
#[derive(Default)]
pub struct Frictions<'a> {
    largest_dropped: Option<(f64, Element<'a>)>,
    least_kept: Option<f64>,
}

impl<'a> Frictions<'a> {
    fn note(&mut self, geom: Element<'a>, friction: f64, is_kept: bool) {
        if is_kept {
            self.least_kept = Some(self.least_kept.map_or(friction, |least| least.min(friction)));
        } else if self.largest_dropped.is_none_or(|(largest, _)| friction > largest) {
            self.largest_dropped = Some((friction, geom));
        }
    }

    fn warn(&self, rule: CombineRule) {
        if let (Some((dropped, geom)), Some(kept)) = (self.largest_dropped, self.least_kept)
            && (dropped > kept || rule != CombineRule::Max)
        {
            geom.warn("the friction of a <geom> with condim=\"1\" is not applied, even against geoms with friction");
        }
    }
}

/// The coefficients that `condim` lets act.
fn material(styled: &Styled, [sliding, torsional, rolling]: [f64; 3]) -> Loaded<(Material, bool)> {
    let dimensions = styled.keyword("condim", &[("1", 1), ("3", 3), ("4", 4), ("6", 6)], 3)?;
    styled.warn_unless_off(&SOLVER_ATTRIBUTES);
    let from = |least: i32, coefficient: f64| if dimensions >= least { coefficient } else { 0.0 };
    let material = Material::default().with_friction(from(3, sliding));
    Ok((material.with_torsional_friction(from(4, torsional)).with_rolling_friction(from(6, rolling)), dimensions > 1))
}

pub fn geom_material<'a>(context: &Context, geom: &Styled<'a>, frictions: &mut Frictions<'a>) -> Loaded<Material> {
    let coefficients = geom.overlay("friction", [1.0, 0.005, 0.0001])?;
    let (material, has_friction) = material(geom, coefficients)?;
    frictions.note(geom.element, coefficients[0], has_friction);
    let [x, y, z, angular @ ..] = geom.overlay("surfacevel", [0.0; 6])?;
    if angular != [0.0; 3] {
        geom.element.warn("the angular part of <geom surfacevel> is not applied");
    }
    let material = material.with_friction_rule(context.settings.friction_rule).with_surface_velocity([x, y, z]);
    Ok(material.with_priority(geom.integer("priority", 0)?))
}

pub fn paired_geoms(root: Element<'_>) -> HashSet<&str> {
    let pairs = items(root, "contact").filter(|element| element.tag() == "pair");
    let names = pairs.flat_map(|pair| [pair.get("geom1"), pair.get("geom2")]).flatten().map(Attribute::text);
    names.filter(|name| !name.is_empty()).collect()
}

pub fn read<'a>(context: &Context<'a>, model: &mut Model) -> Loaded {
    model.frictions.warn(context.settings.friction_rule);
    let has_world = model.scene.body_id("world").is_ok();
    let mut pair_names = Names::new("pair");
    for element in items(context.root, "contact") {
        match element.tag() {
            "pair" => {
                pair_names.insert(element, element.name(), ())?;
                add_pair(&context.defaults.style(element, "pair", Class::MAIN)?, model)?;
            }
            "exclude" => {
                element.mark_read().ignore_parts(&["name"]);
                let (first, second) = (element.required("body1")?, element.required("body2")?);
                let bodies = [model.bodies.find(first)?, model.bodies.find(second)?];
                if has_world || bodies.iter().all(|body| body.id.is_some()) {
                    model.scene.exclusions.push(Exclusion::new(first.text(), second.text()));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn add_pair(pair: &Styled, model: &mut Model) -> Loaded {
    let element = pair.element;
    let [sliding, across, torsional, rolling, rolling_across] =
        pair.overlay("friction", [1.0, 1.0, 0.005, 1e-4, 1e-4])?;
    let (material, has_friction) = material(pair, [sliding, torsional, rolling])?;
    pair.warn_unless_off(&["solreffriction"]);
    if has_friction && sliding != across || material.rolling_friction != 0.0 && rolling != rolling_across {
        element.warn("anisotropic <pair friction> is not applied: the first direction's holds for both");
    }
    check_material(&material).map_err(|error| element.error(error))?;
    let (first, second) = (element.required("geom1")?, element.required("geom2")?);
    match (model.geoms.find(first)?, model.geoms.find(second)?) {
        (Some(a), Some(b)) if a != b => {
            model.scene.pairs.push(ContactPair::new(first.text(), second.text(), material).named(element.name()));
        }
        _ => element.warn_by_name("it is not applied: its geoms are on one body, or one was left out"),
    }
    Ok(())
}
