//! What holds a flex's points: `<pin>`, and `<connect>` on the bodies that MuJoCo makes of them.

use std::collections::BTreeMap;

use kinetra_scene::{BodyId, Deformable, Elements, Scene};

use super::points::{Grid, Points, Type, places};
use crate::error::Loaded;
use crate::limits::Limit;
use crate::mjcf::defaults::Styled;
use crate::mjcf::{Context, Model};
use crate::xml::{Attribute, Element};

/// Whether each point is pinned.
pub fn read(flex: &Styled, kind: Type, points: &Points) -> Loaded<Vec<bool>> {
    let element = flex.element;
    let mut pinned = vec![flex.boolean("rigid", false)?; points.positions.len()];
    if let Some(dof) = flex.get("dof").filter(|dof| dof.text() != "full") {
        let has_nodes = dof.keyword(&[("radial", false), ("2d", false), ("trilinear", true), ("quadratic", true)])?;
        element.warn("<flexcomp dof> is not applied: every vertex moves freely");
        flex.ignore(&["cellcount"]);
        if has_nodes {
            // Its pins count the nodes of a coarser grid, and get their warning by being left unread.
            return Ok(pinned);
        }
    }
    let grid = (kind == Type::Grid).then(|| Grid::read(element)).transpose()?;
    for pin in element.all("pin") {
        let line = [pinned.len() as u32, 1, 1];
        for (name, is_range) in [("id", false), ("range", true), ("grid", false), ("gridrange", true)] {
            let Some(attribute) = pin.get(name) else { continue };
            if name.starts_with("grid") {
                let message = "only a flexcomp of type grid has grid coordinates; use `id` or `range`";
                let counts = grid.as_ref().ok_or_else(|| pin.broken_rule(message))?.counts_in(points.dimension);
                mark(attribute, (counts, points.dimension), is_range, &mut pinned)?;
            } else {
                mark(attribute, (line, 1), is_range, &mut pinned)?;
            }
        }
    }
    Ok(pinned)
}

/// Pins the places that an attribute lists in a grid, or all that lie between each two of them.
fn mark(attribute: Attribute, (counts, dimension): ([u32; 3], usize), is_range: bool, pinned: &mut [bool]) -> Loaded {
    let width = dimension * (1 + usize::from(is_range));
    let expected = format!("indices in groups of {width}, from 0 to below {:?}", &counts[..dimension]);
    let indices: Vec<u32> = attribute.list(&expected)?;
    let is_outside = |(place, &index): (usize, &u32)| index >= counts[place % dimension];
    if !indices.len().is_multiple_of(width) || indices.iter().enumerate().any(is_outside) {
        return Err(attribute.invalid(&expected));
    }
    for group in indices.chunks(width) {
        let padded = |place: &[u32]| [0, 1, 2].map(|axis| place.get(axis).copied().unwrap_or(0));
        let (low, high) = (padded(&group[..dimension]), padded(&group[width - dimension..]));
        let spans = [0, 1, 2].map(|axis| (high[axis] + 1).saturating_sub(low[axis]));
        attribute
            .element
            .spend(Limit::Visits, spans.iter().map(|&span| span.max(1) as usize).product::<usize>() / 32)?;
        for [x, y, z] in places(spans) {
            pinned[(((low[0] + x) * counts[1] + low[1] + y) * counts[2] + low[2] + z) as usize] = true;
        }
    }
    Ok(())
}

/// Pins vertices to a body, or to the world. Pins go by name, so a body that has none is named after the flex.
pub fn hold(it: Deformable, vertices: Vec<u32>, body: Option<BodyId>, scene: &mut Scene) -> Deformable {
    let Some(body) = body.filter(|_| !vertices.is_empty()).and_then(|id| scene.get_mut(id).ok()) else {
        return it.with_pins(vertices);
    };
    if body.name.is_empty() {
        body.name = format!("{}_holder_{}", it.name, vertices[0]);
    }
    it.with_pins_on(&body.name, vertices)
}

/// An end of a rod is clamped if both points of its edge are pinned.
pub fn clamp_ends(it: &mut Deformable) {
    let Elements::Rods(strands) = &it.elements else { return };
    for strand in strands {
        let last = strand.len() - 1;
        for ends in [[0, 1], [last, last - 1]] {
            let [end, next] = ends.map(|place| it.pins.iter().position(|pin| pin.vertex == strand[place]));
            if let (Some(end), Some(_)) = (end, next) {
                it.pins[end].clamped = true;
            }
        }
    }
}

/// The index of a deformable and one of its vertices, if this is MuJoCo's name for that vertex's body.
fn vertex_named(name: Attribute, model: &Model) -> Option<(usize, u32)> {
    let (flex, number) = name.text().rsplit_once('_').filter(|_| model.bodies.get(name.text()).is_none())?;
    let (index, vertex) = (*model.flexes.get(flex)?, number.parse().ok()?);
    ((vertex as usize) < model.scene.deformables()[index].vertices.len()).then_some((index, vertex))
}

/// Makes a pin of a `<connect>` or a `<weld>` that names a vertex. False if it names none.
///
/// `connected` gets the latest such element of each deformable, whose pins are yet to be checked.
pub fn connect<'a>(
    context: &Context,
    equality: &Styled<'a>,
    model: &mut Model,
    connected: &mut BTreeMap<usize, Element<'a>>,
) -> Loaded<bool> {
    let element = equality.element;
    let names = ["body1", "body2"].map(|attribute| element.get(attribute));
    let ((index, vertex), other) = match names.map(|name| name.and_then(|name| vertex_named(name, model))) {
        [None, None] => return Ok(false),
        [Some(vertex), None] => (vertex, names[1]),
        [None, Some(vertex)] => (vertex, names[0]),
        [Some(_), Some(_)] => {
            element.ignore();
            element.warn_by_name("it is left out: it joins two vertices of flexes");
            return Ok(true);
        }
    };
    element.ignore_parts(&["anchor"]);
    let body = other.map(|name| model.bodies.find(name)).transpose()?.and_then(|frame| frame.id);
    if equality.boolean("active", true)? && context.settings.has_equalities() {
        let empty = Deformable::new([[0.0; 3]; 0], Elements::Rope(Vec::new()));
        let free = std::mem::replace(&mut model.scene.deformables_mut()[index], empty);
        model.scene.deformables_mut()[index] = hold(free, vec![vertex], body, &mut model.scene);
        connected.insert(index, element);
    } else {
        element.warn_by_name("it is inactive, and is left out");
    }
    Ok(true)
}
