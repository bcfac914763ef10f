//! `<tendon>`.

use kinetra_scene::internal::{Resolved, check_tendon};
use kinetra_scene::{Tendon, TendonPath, Waypoint};

use super::defaults::{Class, Styled};
use super::{Context, Model, items, softness};
use crate::error::Loaded;
use crate::xml::{Attribute, Element};

pub fn read<'a>(context: &Context<'a>, model: &mut Model<'a>) -> Loaded {
    let mut elements = Vec::new();
    for element in items(context.root, "tendon").filter(|it| ["fixed", "spatial"].contains(&it.tag())) {
        let styled = context.defaults.style(element, "tendon", Class::MAIN)?;
        styled.ignore(&["group", "user", "width", "material", "rgba", "tensionref"]);
        styled.warn_unless_off(&["springyield"]);
        let path = if element.tag() == "fixed" { fixed_path(element, model)? } else { spatial_path(element, model)? };
        let tendon = tendon(context, &styled, path)?;
        if let Some(what) = unsupported(element) {
            element.ignore();
            element.warn_by_name(format_args!("{what} is not supported, so the tendon is left out"));
            model.tendons.insert(element, element.name(), None)?;
            continue;
        }
        check_tendon(&tendon).map_err(|error| element.error(error))?;
        model.tendons.insert(element, element.name(), Some(model.scene.tendons.len()))?;
        model.scene.tendons.push(tendon);
        elements.push(element);
    }
    // Only the whole scene knows what shape an obstacle has.
    match elements.first().map(|&first| (first, Resolved::new(&model.scene))) {
        Some((first, Err(error))) => {
            let at_fault =
                |it: &&Element| matches!(&error, kinetra_scene::SceneError::Invalid { name, .. } if name == it.name());
            Err(elements.iter().find(at_fault).unwrap_or(&first).error(error.clone()))
        }
        _ => Ok(()),
    }
}

fn unsupported(tendon: Element) -> Option<&'static str> {
    let tags: Vec<_> = tendon.children().map(Element::tag).collect();
    if tendon.children().any(|part| part.peek("turns").is_some()) {
        return Some("a spool (`turns`)");
    }
    tags.windows(2).any(|pair| pair == ["geom"; 2]).then_some("a chain of geoms without sites between them")
}

fn tendon(context: &Context, styled: &Styled, path: TendonPath) -> Loaded<Tendon> {
    let mut tendon = Tendon::new(path).named(styled.element.name());
    tendon.range = styled.limits("limited", "range", &context.compiler)?;
    tendon.actuator_force_range = styled.limits("actuatorfrclimited", "actuatorfrcrange", &context.compiler)?;
    (tendon.stiffness, tendon.damping) = (styled.linear_term("stiffness")?, styled.linear_term("damping")?);
    (tendon.armature, tendon.friction_loss) = (styled.number("armature", 0.0)?, styled.number("frictionloss", 0.0)?);
    tendon.limit_softness = softness::read(styled, "limit")?.with_margin(styled.number("margin", 0.0)?);
    tendon.friction_softness = softness::read(styled, "friction")?;
    if let Some(rest) = styled.get("springlength") {
        tendon.spring_rest = match rest.numbers()?[..] {
            [-1.0] | [-1.0, -1.0] => None,
            [length] => Some([length; 2]),
            [shortest, longest] => Some([shortest, longest]),
            _ => return Err(rest.invalid("one or two numbers")),
        };
    }
    Ok(tendon)
}

fn fixed_path(tendon: Element, model: &Model) -> Loaded<TendonPath> {
    let term = |part: Element| {
        let name = part.required("joint")?;
        match model.joints.find(name)?.is_scalar {
            true => Ok((name.text().to_owned(), part.required("coef")?.number()?)),
            false => Err(name.invalid("the name of a hinge or a slide")),
        }
    };
    tendon.all("joint").map(term).collect::<Loaded<_>>().map(TendonPath::Fixed)
}

fn spatial_path(tendon: Element, model: &Model) -> Loaded<TendonPath> {
    let site = |name: Attribute| model.sites.find(name).map(|_| name.text().to_owned());
    let waypoint = |part: Element| {
        Styled::plain(part).warn_unless_off(&["capstan"]);
        Ok(match part.tag() {
            "site" => Waypoint::Site(site(part.required("site")?)?),
            "geom" => {
                let (name, side) = (part.required("geom")?, part.get("sidesite").map(site).transpose()?);
                model.geoms.find(name)?;
                Waypoint::Wrap { shape: name.text().to_owned(), side }
            }
            _ => Waypoint::Pulley(part.required("divisor")?.number()?),
        })
    };
    let parts = tendon.children().filter(|part| ["site", "geom", "pulley"].contains(&part.tag()));
    parts.map(waypoint).collect::<Loaded<_>>().map(TendonPath::Spatial)
}
