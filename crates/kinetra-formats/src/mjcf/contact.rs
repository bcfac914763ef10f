//! The surfaces of geoms, and `<contact>`.

use std::collections::HashSet;

use kinetra_collision::Material;
use kinetra_scene::internal::check_material;
use kinetra_scene::{ContactPair, Exclusion};

use super::defaults::{Class, Styled};
use super::{Context, Model, items, softness};
use crate::error::Loaded;
use crate::xml::{Attribute, Element, Names};

/// They matter only on a geom that collides.
pub const GEOM_ATTRIBUTES: [&str; 9] =
    ["condim", "priority", "friction", "surfacevel", "solref", "solimp", "margin", "gap", "adhesion"];

/// What geoms and pairs have in common. `margin_share` is its share of a contact's margin.
fn material(
    context: &Context,
    styled: &Styled,
    [sliding, torsional, rolling]: [f64; 3],
    margin_share: f64,
) -> Loaded<Material> {
    styled.warn_unless_off(&["adhesion"]);
    let own = softness::read(styled, "")?.with_margin(styled.number("margin", 0.0)?);
    let overridden =
        context.settings.contact_override().map(|it| it.softness.with_margin(it.softness.margin * margin_share));
    let material =
        Material::default().with_condim(styled.keyword("condim", &[("1", 1), ("3", 3), ("4", 4), ("6", 6)], 3)?);
    let material = material.with_softness(overridden.unwrap_or(own)).with_gap(styled.number("gap", 0.0)?);
    Ok(material.with_friction(sliding).with_torsional_friction(torsional).with_rolling_friction(rolling))
}

pub fn geom_material(context: &Context, geom: &Styled) -> Loaded<Material> {
    let own = geom.overlay("friction", [1.0, 0.005, 0.0001])?;
    let friction = context.settings.contact_override().map_or(own, |it| [0, 2, 3].map(|index| it.friction[index]));
    let material = material(context, geom, friction, 0.5)?;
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
    let has_world = model.scene.body_id("world").is_ok();
    let mut pair_names = Names::new("pair");
    for element in items(context.root, "contact") {
        match element.tag() {
            "pair" => {
                pair_names.insert(element, element.name(), ())?;
                add_pair(context, &context.defaults.style(element, "pair", Class::MAIN)?, model)?;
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

fn add_pair(context: &Context, pair: &Styled, model: &mut Model) -> Loaded {
    let element = pair.element;
    let own = pair.overlay("friction", [1.0, 1.0, 0.005, 1e-4, 1e-4])?;
    let overridden = context.settings.contact_override();
    let [sliding, across, torsional, rolling, rolling_across] = overridden.map_or(own, |it| it.friction);
    let material = material(context, pair, [sliding, torsional, rolling], 1.0)?;
    let friction_solref =
        Some(pair.overlay("solreffriction", [0.0; 2])?).filter(|&it| it != [0.0; 2] && overridden.is_none());
    check_material(&material).map_err(|error| element.error(error))?;
    let (first, second) = (element.required("geom1")?, element.required("geom2")?);
    match (model.geoms.find(first)?, model.geoms.find(second)?) {
        (Some(a), Some(b)) if a != b => {
            let mut pair = ContactPair::new(first.text(), second.text(), material).named(element.name());
            pair.second_friction = Some([across, rolling_across]).filter(|&second| second != [sliding, rolling]);
            pair.friction_solref = friction_solref;
            model.scene.pairs.push(pair);
        }
        _ => element.warn_by_name("it is not applied: its geoms are on one body, or one was left out"),
    }
    Ok(())
}
