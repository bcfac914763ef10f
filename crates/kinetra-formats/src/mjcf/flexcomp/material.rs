//! A flex's `<edge>`, `<elasticity>` and `<contact>`.

use kinetra_scene::{Deformable, Elements};

use crate::error::Loaded;
use crate::mjcf::defaults::Styled;
use crate::mjcf::{Context, contact, geom, items};
use crate::xml::Attribute;

/// One kind of child of a flex, with those of its defaults.
fn part<'a>(flex: &Styled<'a>, tag: &'a str) -> Styled<'a> {
    Styled { element: flex.element, layers: flex.layers.iter().flat_map(|layer| layer.all(tag)).collect() }
}

/// A number that is off at zero.
fn positive(styled: &Styled, name: &str) -> Loaded<Option<f64>> {
    Ok(styled.get(name).map(Attribute::not_negative).transpose()?.filter(|&value| value > 0.0))
}

/// Whether a flex is a rod, given that its elements are segments.
pub fn bends(flex: &Styled) -> Loaded<bool> {
    Ok(positive(&part(flex, "elasticity"), "young")?.is_some())
}

pub fn apply_contact(context: &Context, flex: &Styled, it: &mut Deformable) -> Loaded {
    let styled = part(flex, "contact");
    (it.material, it.filter) = (contact::geom_material(context, &styled)?, geom::filter(&styled)?);
    let choices = [("none", false), ("narrow", true), ("bvh", true), ("sap", true), ("auto", true)];
    it.self_collision = styled.keyword("selfcollide", &choices, true)? && it.filter.layers() != 0;
    styled.ignore(&["activelayers", "solmix"]);
    styled.warn_unless_off(&["solref", "solimp", "margin", "gap", "internal", "ipc", "surfacevel"]);
    Ok(())
}

pub fn apply_elasticity(context: &Context, flex: &Styled, it: &mut Deformable) -> Loaded {
    let (element, edge, elasticity) = (flex.element, part(flex, "edge"), part(flex, "elasticity"));
    let keeps_lengths = keeps_lengths(context, &edge)?;
    let (young, shear) = (positive(&elasticity, "young")?, positive(&elasticity, "shear")?);
    it.poissons_ratio = elasticity.number("poisson", 0.0)?;
    edge.warn_unless_off(&["damping"]);
    elasticity.warn_unless_off(&["damping", "yield"]);
    elasticity.get("section").filter(|it| it.text() != "circle").inspect(|it| it.element.warn_not_applied("section"));
    elasticity.ignore(&["thickness", "elastic2d", "sectionsize"]);

    match it.elements {
        Elements::Solid(_) => {
            match young {
                None => element.warn_by_name("it has no `young`, and is given 100 kPa"),
                Some(_) if keeps_lengths => element.warn_by_name("its edge `equality` is not applied to a solid"),
                Some(_) => {}
            }
            it.youngs_modulus = young.or(it.youngs_modulus);
            return Ok(());
        }
        Elements::Cloth(_) => {
            let modes =
                [("none", [false; 2]), ("bend", [false, true]), ("stretch", [true, false]), ("both", [true; 2])];
            let [stretches, bends] = elasticity.keyword("elastic2d", &modes, [false; 2])?;
            if let Some(young) = young.filter(|_| stretches || bends) {
                let thickness = elasticity.number("thickness", -1.0)?;
                element.require(thickness > 0.0, "its elasticity has no thickness; give a positive `thickness`")?;
                let plate =
                    young * thickness * thickness * thickness / (12.0 - 12.0 * it.poissons_ratio * it.poissons_ratio);
                it.bending_stiffness = bends.then_some(plate);
                if stretches && !keeps_lengths {
                    (it.stretch_stiffness, it.shear_stiffness) =
                        (Some(young * thickness), shear.map(|it| it * thickness));
                }
            }
        }
        _ => {
            // MuJoCo's stiffness is that of each edge (N/m).
            let length = mean_edge(it);
            it.stretch_stiffness = positive(&edge, "stiffness")?.filter(|_| !keeps_lengths).map(|it| it * length);
            if matches!(it.elements, Elements::Rods(_)) {
                (it.youngs_modulus, it.shear_modulus) = (young, shear);
                it.stretch_stiffness.get_or_insert(f64::INFINITY);
            } else if young.is_some() {
                element.warn_by_name("its `young` is not applied: only one open chain of edges resists bending");
            }
        }
    }
    if !keeps_lengths && it.stretch_stiffness.is_none_or(f64::is_infinite) && it.pins.len() < it.vertices.len() {
        element.warn_by_name("nothing in the file keeps its edges from stretching, and they are made inextensible");
    }
    Ok(())
}

/// Whether an equality holds its edges: its own, or one in `<equality>`.
fn keeps_lengths(context: &Context, edge: &Styled) -> Loaded<bool> {
    let mut held = edge.keyword("equality", &[("false", false), ("true", true), ("strain", true)], false)?;
    let names_it = |name: Attribute| name.text() == edge.element.name();
    for equality in
        items(context.root, "equality").filter(|it| it.tag() == "flex" && it.peek("flex").is_some_and(names_it))
    {
        equality.mark_read().ignore_parts(&["name", "flex"]);
        held |= equality.get("active").map_or(Ok(true), Attribute::boolean)?;
    }
    Ok(held && context.settings.has_equalities())
}

fn mean_edge(it: &Deformable) -> f64 {
    let edges: Vec<&[u32]> = match &it.elements {
        Elements::Rope(segments) => segments.iter().map(|segment| &segment[..]).collect(),
        Elements::Rods(strands) => strands.iter().flat_map(|strand| strand.windows(2)).collect(),
        _ => Vec::new(),
    };
    let length = |edge: &&[u32]| (it.vertices[edge[1] as usize] - it.vertices[edge[0] as usize]).length();
    edges.iter().map(length).sum::<f64>() / edges.len().max(1) as f64
}
