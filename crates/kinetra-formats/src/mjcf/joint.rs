//! `<joint>` and `<freejoint>`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use kinetra_dynamics::{Context as Dynamics, JointKind, Model as DynamicsModel};
use kinetra_math::Vec3;
use kinetra_scene::internal::{Resolved, check_joint};
use kinetra_scene::{BodyId, Joint, Scene};

use super::body::Part;
use super::compiler::TRISTATE;
use super::defaults::Styled;
use super::{Context, Model, softness};
use crate::error::Loaded;
use crate::limits::Limit;
use crate::xml::Element;

const KINDS: [(&str, JointKind); 4] =
    [("hinge", JointKind::Hinge), ("slide", JointKind::Slide), ("ball", JointKind::Ball), ("free", JointKind::Free)];

/// Where a joint is in the scene.
#[derive(Clone, Copy)]
pub struct JointPlace {
    body: BodyId,
    /// Among its body's joints.
    index: usize,
    /// Among all joints.
    number: usize,
    pub is_scalar: bool,
}

impl JointPlace {
    pub fn in_scene<'s>(self, scene: &'s mut Scene, user: Element) -> Loaded<&'s mut Joint> {
        Ok(&mut scene.get_mut(self.body).map_err(|error| user.error(error))?.joints[self.index])
    }
}

/// A joint whose spring and damping are given by a time constant (s) and a damping ratio.
pub struct SpringDamper<'a>(Element<'a>, JointPlace, [f64; 2]);

pub struct ReadJoint<'a> {
    pub joint: Joint,
    /// Whether its body's frame is to be moved to its inertial frame.
    pub aligns: bool,
    element: Element<'a>,
    spring_damper: [f64; 2],
}

/// The joints among the parts of one body.
pub fn read_all<'a>(context: &Context<'a>, parts: &[Part<'a>]) -> Loaded<Vec<ReadJoint<'a>>> {
    let is_leaf = parts.iter().all(|part| part.element.tag() != "body");
    let read = |part: &Part<'a>| {
        let styled = match part.element.tag() {
            "joint" => context.defaults.style(part.element, "joint", part.class)?,
            _ => Styled::plain(part.element),
        };
        let mut joint = joint(context, &styled)?;
        (joint.anchor, joint.axis) = (part.body_from_frame * joint.anchor, part.body_from_frame.rotation * joint.axis);
        let aligns = styled.keyword("align", &TRISTATE, None)?.unwrap_or(context.compiler.of(part.element).align_free);
        let aligns = aligns && is_leaf && joint.kind == JointKind::Free;
        check_joint(&joint).map_err(|error| part.element.error(error))?;
        Ok(ReadJoint { joint, aligns, element: part.element, spring_damper: styled.array("springdamper", [0.0; 2])? })
    };
    parts.iter().filter(|part| ["joint", "freejoint"].contains(&part.element.tag())).map(read).collect()
}

fn joint(context: &Context, styled: &Styled) -> Loaded<Joint> {
    let usual = if styled.element.tag() == "freejoint" { JointKind::Free } else { JointKind::Hinge };
    let mut joint = Joint::new(styled.keyword("type", &KINDS, usual)?).named(styled.element.name());
    styled.ignore(&["group", "user", "pos", "axis", "ref", "springref", "range", "limited"]);
    styled.ignore(&["actuatorfrcrange", "actuatorfrclimited", "margin", "solreflimit", "solimplimit"]);
    styled.ignore(&["solreffriction", "solimpfriction"]);
    styled.warn_unless_off(&["springyield"]);
    joint.actuators_compensate_gravity = styled.boolean("actuatorgravcomp", false)?;
    (joint.stiffness, joint.damping) = (styled.linear_term("stiffness")?, styled.linear_term("damping")?);
    (joint.armature, joint.friction_loss) = (styled.number("armature", 0.0)?, styled.number("frictionloss", 0.0)?);
    let unit = if joint.kind == JointKind::Slide { 1.0 } else { context.compiler.of(styled.element).angle_unit };
    if joint.kind != JointKind::Free {
        joint.anchor = styled.array("pos", [0.0; 3])?.into();
        joint.range = styled.limits("limited", "range", &context.compiler)?.map(|range| range.map(|end| end * unit));
    }
    if is_scalar(&joint) {
        joint.axis = styled.array("axis", [0.0, 0.0, 1.0])?.into();
        (joint.reference, joint.spring_rest) =
            (styled.number("ref", 0.0)? * unit, styled.number("springref", 0.0)? * unit);
        joint.actuator_force_range = styled.limits("actuatorfrclimited", "actuatorfrcrange", &context.compiler)?;
    }
    joint.limit_softness = softness::read(styled, "limit")?.with_margin(styled.number("margin", 0.0)?);
    joint.friction_softness = softness::read(styled, "friction")?;
    Ok(joint)
}

fn is_scalar(joint: &Joint) -> bool {
    joint.kind.dof_count() == 1
}

pub fn register<'a>(joints: Vec<ReadJoint<'a>>, body: BodyId, model: &mut Model<'a>) -> Loaded {
    for (index, ReadJoint { joint, element, spring_damper, .. }) in joints.into_iter().enumerate() {
        let place = JointPlace { body, index, number: model.joint_count, is_scalar: is_scalar(&joint) };
        model.joint_count += 1;
        model.joints.insert(element, element.name(), place)?;
        if spring_damper.iter().all(|&value| value > 0.0) {
            model.spring_dampers.push(SpringDamper(element, place, spring_damper));
        }
    }
    Ok(())
}

/// With `I` the joint's inertia: `stiffness = I / (τ ζ)²` and `damping = 2 I / τ`.
pub fn tune_spring_dampers(model: &mut Model) -> Loaded {
    let joints: Vec<_> = model.spring_dampers.iter().map(|&SpringDamper(element, place, _)| (element, place)).collect();
    let inertias = reflected_inertias(&model.scene, &joints)?;
    let lacks_inertia = !model.scene.model_warnings().is_empty();
    for (&SpringDamper(element, place, [time, ratio]), inertia) in model.spring_dampers.iter().zip(inertias) {
        if lacks_inertia {
            element.warn("the armature of tendons is not applied to the gains of <joint springdamper>");
        }
        let joint = place.in_scene(&mut model.scene, element)?;
        (joint.stiffness, joint.damping) = (inertia / (time * ratio * time * ratio), 2.0 * inertia / time);
    }
    Ok(())
}

/// The inertia that each joint shows in the reference pose with all others free: one over the mean of its entries on
/// the diagonal of M⁻¹. An error is reported at the element that is given with the joint.
fn reflected_inertias(scene: &Scene, joints: &[(Element, JointPlace)]) -> Loaded<Vec<f64>> {
    let Some((first, _)) = joints.first() else { return Ok(Vec::new()) };
    let resolved = Resolved::new(scene).map_err(|error| first.error(error))?;
    for &(element, place) in joints {
        let tree = &resolved.trees[resolved.bodies[resolved.joints[place.number].body].tree];
        element.spend(Limit::Visits, tree.bodies.len() + tree.qvel.len())?;
    }
    let mut dynamics_of_trees = BTreeMap::new();
    let mut inertia = |place: JointPlace| -> Result<f64, Box<dyn std::error::Error>> {
        let joint = &resolved.joints[place.number];
        let tree_index = resolved.bodies[joint.body].tree;
        let tree = &resolved.trees[tree_index];
        let dynamics = match dynamics_of_trees.entry(tree_index) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let mut description = resolved.description(tree.bodies.clone());
                description.gravity = Vec3::ZERO;
                entry.insert(Dynamics::new(&DynamicsModel::<f64>::new(&description)?))
            }
        };
        let (state, count) = (dynamics.model().reference_state(), joint.joint.kind.dof_count());
        let mut sum = 0.0;
        for dof in (joint.qvel_index - tree.qvel.start..).take(count) {
            let (mut forces, mut qacc) = (vec![0.0; tree.qvel.len()], vec![0.0; tree.qvel.len()]);
            forces[dof] = 1.0;
            dynamics.forward_dynamics(&state, &forces, &mut qacc)?;
            sum += qacc[dof];
        }
        Ok(count as f64 / sum)
    };
    let explained =
        |element: Element, error| element.broken_rule(format!("its gains need the joint's inertia: {error}"));
    joints.iter().map(|&(element, place)| inertia(place).map_err(|error| explained(element, error))).collect()
}
