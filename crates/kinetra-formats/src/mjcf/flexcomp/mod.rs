//! `<flexcomp>`: a deformable, where MuJoCo makes a body of each point.

mod material;
mod pins;
mod points;

use kinetra_scene::{Deformable, DeformableMass, Elements};

pub use pins::connect;
use points::{Points, TYPES, Type};

use super::body::Part;
use super::defaults::Styled;
use super::{BodyFrame, Context, Model, geom, placement};
use crate::error::Loaded;
use crate::limits::Limit;

/// Reads those among the parts of a body, whose frame in the world is as the file gives it.
pub fn read_all<'a>(context: &Context<'a>, parts: &[Part<'a>], body: BodyFrame, model: &mut Model<'a>) -> Loaded {
    for part in parts.iter().filter(|part| part.element.tag() == "flexcomp") {
        let (element, styled) = (part.element, context.defaults.style(part.element, "flex", part.class)?);
        let name = element.required("name")?.text();
        let Some((deformable, pinned)) = read(context, &styled)? else {
            element.ignore();
            continue;
        };
        let pose = body.pose * part.body_from_frame * placement::pose(&styled, &context.compiler)?;
        let mut deformable = pins::hold(deformable.named(name).with_pose(pose), pinned, body.id, &mut model.scene);
        pins::clamp_ends(&mut deformable);
        material::apply_elasticity(context, &styled, &mut deformable)?;
        material::apply_contact(context, &styled, &mut deformable)?;

        let index = model.scene.add_deformable(deformable).map_err(|error| element.error(error))?;
        model.scene.warnings.drain(..).for_each(|repair| element.doubt(repair.message));
        model.flexes.insert(element, name, index)?;
        if context.compiler.total_mass.is_some() {
            element.warn("`settotalmass` is not applied to a <flexcomp>");
        }
    }
    Ok(())
}

/// Its mesh, mass and looks, and the vertices that are pinned.
fn read(context: &Context, styled: &Styled) -> Loaded<Option<(Deformable, Vec<u32>)>> {
    styled.ignore(&["texcoord", "flatskin", "inertiabox"]);
    let kind =
        styled.keyword("type", &TYPES, if styled.element.peek("mesh").is_some() { Type::Mesh } else { Type::Grid })?;
    let Some(mut points) = points::read(context, styled, kind)? else { return Ok(None) };
    styled.element.spend(Limit::FlexParts, points.positions.len() + points.corners.len() / (points.dimension + 1))?;
    let mut pinned = pins::read(styled, kind, &points)?;
    drop_unused(&mut points, &mut pinned);

    let elements = elements(&points, material::bends(styled)?);
    let mut deformable = Deformable::new(points.positions, elements).with_radius(styled.number("radius", 0.005)?);
    deformable.mass = DeformableMass::PerVertex(styled.number("mass", 1.0)? / pinned.len().max(1) as f64);
    // Points that are listed twice are meant, but a mesh file doubles them along its seams.
    deformable.weld = kind == Type::Mesh;
    deformable.color = geom::color(context, styled, styled.integer("group", 0)?)?;
    Ok(Some((deformable, (0..).zip(pinned).filter(|it| it.1).map(|it| it.0).collect())))
}

/// MuJoCo makes no vertex of a point that no element has.
fn drop_unused(points: &mut Points, pinned: &mut Vec<bool>) {
    let mut used = points.corners.clone();
    used.sort_unstable();
    used.dedup();
    points.corners.iter_mut().for_each(|corner| *corner = used.partition_point(|other| other < corner) as u32);
    (points.positions, *pinned) = used.iter().map(|&it| (points.positions[it as usize], pinned[it as usize])).unzip();
}

fn elements(Points { positions, dimension, corners }: &Points, bends: bool) -> Elements {
    match dimension {
        1 => {
            let segments: &[[u32; 2]] = corners.as_chunks().0;
            let is_chain = segments.len() + 1 == positions.len() && segments.windows(2).all(|it| it[0][1] == it[1][0]);
            match segments.first().filter(|_| bends && is_chain) {
                Some(first) => {
                    Elements::Rods(vec![[first[0]].into_iter().chain(segments.iter().map(|it| it[1])).collect()])
                }
                None => Elements::Rope(segments.to_vec()),
            }
        }
        2 => Elements::Cloth(corners.as_chunks().0.to_vec()),
        // The order of a tetrahedron's corners means nothing in MJCF.
        _ => {
            let turned = |&[a, b, c, d]: &[u32; 4]| {
                let [u, v, w] = [b, c, d].map(|corner| positions[corner as usize] - positions[a as usize]);
                if u.cross(v).dot(w) < 0.0 { [a, c, b, d] } else { [a, b, c, d] }
            };
            Elements::Solid(corners.as_chunks().0.iter().map(turned).collect())
        }
    }
}
