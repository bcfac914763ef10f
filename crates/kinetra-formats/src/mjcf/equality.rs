//! `<equality>`: `connect` and `weld` become constraints, and `joint` and `tendon` couplings.

use std::collections::BTreeMap;

use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::{Constraint, Coupling};

use super::defaults::{Class, Styled};
use super::{BodyFrame, Context, Model, flexcomp, items, softness};
use crate::error::Loaded;
use crate::xml::{Attribute, Element, Names};

pub fn read(context: &Context, model: &mut Model) -> Loaded {
    let (mut names, mut connected) = (Names::new("equality"), BTreeMap::new());
    for element in
        items(context.root, "equality").filter(|it| ["connect", "weld", "joint", "tendon"].contains(&it.tag()))
    {
        names.insert(element, element.name(), ())?;
        let styled = context.defaults.style(element, "equality", Class::MAIN)?;
        match element.tag() {
            "joint" => add_coupling(&styled, model)?,
            "tendon" => add_tendon_coupling(&styled, model)?,
            _ if flexcomp::connect(context, &styled, model, &mut connected)? => {}
            _ => add_constraint(&styled, model)?,
        }
    }
    for (index, element) in connected {
        model.scene.deformables()[index].validate().map_err(|error| element.error(error))?;
    }
    Ok(())
}

fn add_coupling(styled: &Styled, model: &mut Model) -> Loaded {
    let element = styled.element;
    let joint_name = |name: Attribute| match model.joints.find(name)?.is_scalar {
        true => Ok(name.text().to_owned()),
        false => Err(name.invalid("the name of a hinge or a slide")),
    };
    let coefficients = styled.overlay("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
    let follower = joint_name(element.required("joint1")?)?;
    let mut coupling = match element.get("joint2").map(joint_name).transpose()? {
        Some(leader) if leader == follower => return Err(element.broken_rule("it names one joint twice; name two")),
        Some(leader) => Coupling::polynomial(follower, leader, coefficients),
        None => Coupling::constant(follower, coefficients[0]),
    };
    coupling.softness = softness::read(styled, "")?;
    if styled.boolean("active", true)? {
        model.scene.couplings.push(coupling.named(element.name()));
    } else {
        element.warn_by_name("it is inactive, and is left out");
    }
    Ok(())
}

fn add_tendon_coupling(styled: &Styled, model: &mut Model) -> Loaded {
    let element = styled.element;
    let (follower, leader) = (element.required("tendon1")?, element.get("tendon2"));
    let coefficients = styled.overlay("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
    let mut coupling = match leader.map(Attribute::text) {
        Some(leader) if leader == follower.text() => {
            return Err(element.broken_rule("it names one tendon twice; name two"));
        }
        Some(leader) => Coupling::polynomial(follower.text(), leader, coefficients),
        None => Coupling::constant(follower.text(), coefficients[0]),
    };
    coupling.softness = softness::read(styled, "")?;
    let tendons = [follower].into_iter().chain(leader).map(|name| model.tendons.find(name).copied());
    if tendons.collect::<Loaded<Vec<_>>>()?.contains(&None) {
        element.warn_by_name("its tendon is left out, and so is it");
    } else if styled.boolean("active", true)? {
        model.scene.tendon_couplings.push(coupling.named(element.name()));
    } else {
        element.warn_by_name("it is inactive, and is left out");
    }
    styled.ignore(&["active"]);
    Ok(())
}

fn add_constraint(styled: &Styled, model: &mut Model) -> Loaded {
    let element = styled.element;
    let [a, b] = if element.peek("site1").or(element.peek("site2")).is_some() {
        [*model.sites.find(element.required("site1")?)?, *model.sites.find(element.required("site2")?)?]
    } else {
        frames_on_bodies(element, model)?
    };
    let torque_scale = if element.tag() == "weld" { styled.number("torquescale", 1.0)? } else { 0.0 };
    let mut constraint = if torque_scale == 0.0 { Constraint::ball() } else { Constraint::fixed() };
    (constraint.softness, constraint.torque_scale) = (softness::read(styled, "")?, torque_scale.abs());
    let constraint = constraint.named(element.name()).with_frames(a.pose, b.pose).with_collide_connected(true);
    let constraint = constraint.with_enabled(styled.boolean("active", true)?);
    model.scene.add_constraint(a.id, b.id, constraint).map_err(|error| element.error(error))
}

/// A frame on each body. They coincide in the reference pose, unless `relpose` says otherwise.
fn frames_on_bodies(element: Element, model: &Model) -> Loaded<[BodyFrame; 2]> {
    let first = *model.bodies.find(element.required("body1")?)?;
    let world = BodyFrame { id: None, pose: Pose::IDENTITY };
    let second = element.get("body2").map_or(Ok(&world), |name| model.bodies.find(name))?;
    let (on_first, on_second) = if element.tag() == "connect" {
        let on_first = Pose::from_translation(element.required("anchor")?.array()?);
        (on_first, second.pose.inverse_mul(first.pose * on_first))
    } else {
        let on_second = Pose::from_translation(element.array_or("anchor", [0.0; 3])?);
        let [x, y, z, rotation @ ..] = element.array_or("relpose", [0.0; 7])?;
        let given = Quat::from(rotation).normalized().map(|rotation| Pose::new(Vec3::new(x, y, z), rotation));
        (given.unwrap_or_else(|| first.pose.inverse_mul(second.pose * on_second)), on_second)
    };
    Ok([BodyFrame { id: first.id, pose: on_first }, BodyFrame { id: second.id, pose: on_second }])
}
