//! Spawning, in two parts: all that can fail, and then all that changes the world.

use std::sync::Arc;

use kinetra_collision::internal::{ShapeConverter, Surface};
use kinetra_math::Pose;
use kinetra_scene::Scene;
use kinetra_scene::internal::{Resolved, Target};

use super::actuation::NamedTendon;
use super::group::articulations;
use super::{Home, Layout, LooseActuator, NamedFrame, NamedJoint, Spawn};
use crate::body::NewBody;
use crate::constraint::ConstraintData;
use crate::error::{Checked, applicable, finite};
use crate::rules::Family;
use crate::sensor::{SensorPlan, Sensors};
use crate::state::State;
use crate::store::NONE;
use crate::tree::{Tree, TreeParts};
use crate::{BodyKind, ColliderHandle, ConstraintHandle, Number};

pub(super) struct Plan<'a, S> {
    scene: Resolved<'a>,
    /// By the scene's body.
    bodies: Vec<NewBody<S>>,
    /// By the scene's body: which one it is simulated as, and its pose in that. What is welded to a kinematic body
    /// becomes part of it.
    hosts: Vec<(usize, Pose<f64>)>,
    trees: Vec<(TreeParts, Tree<S>)>,
    constraints: Vec<ConstraintData<S>>,
    pair_surfaces: Vec<Surface<S>>,
    controls: Vec<S>,
    tendons: Vec<NamedTendon<S>>,
    loose: Vec<LooseActuator<S>>,
    sensors: Option<SensorPlan<S>>,
}

impl<'a, S: Number> Plan<'a, S> {
    pub fn new(scene: &'a Scene) -> Checked<Self> {
        let scene = Resolved::new(scene)?;
        let (mut bodies, mut hosts, mut poses) =
            (Vec::<NewBody<S>>::new(), Vec::<(usize, Pose<f64>)>::new(), Vec::new());
        let articulations = articulations(&scene);
        let (mut articulated, mut housed) = (vec![false; scene.trees.len()], vec![false; scene.actuators.len()]);
        for parts in &articulations {
            parts.trees.iter().for_each(|&tree| articulated[tree] = true);
            parts.actuators.iter().for_each(|&actuator| housed[actuator] = true);
        }
        let mut shapes = ShapeConverter::default();
        for (index, it) in scene.bodies.iter().enumerate() {
            let tree = &scene.trees[it.tree];
            let carried = it.parent.filter(|_| scene.bodies[tree.bodies.start].body.kinematic);
            let remedy = "give the robot a free base, and join that to the kinematic body by a fixed constraint";
            let jointed_to_kinematic =
                applicable(carried.is_none() || !it.jointed, "it hangs by a joint from a kinematic body", remedy);
            jointed_to_kinematic.map_err(|error| error.within("body", &it.body.name))?;
            let kind = if it.jointed && articulated[it.tree] { BodyKind::Link } else { BodyKind::of_lone(it.body) };
            poses.push(it.parent.map_or(it.pose, |parent| poses[parent] * it.pose));
            hosts.push(carried.map_or((index, Pose::IDENTITY), |parent| (hosts[parent].0, hosts[parent].1 * it.pose)));
            let mut body = NewBody::new(it.body, kind, poses[index], it.mass_properties, &mut shapes)?;
            if carried.is_some() {
                body.colliders.iter_mut().for_each(|collider| collider.pose = hosts[index].1.cast() * collider.pose);
                bodies[hosts[index].0].colliders.append(&mut body.colliders);
            }
            bodies.push(body);
        }
        let trees = articulations.into_iter().map(|parts| Tree::new(&scene, &parts).map(|tree| (parts, tree)));
        let pair_surfaces = scene.pairs.iter().map(|it| Surface::new(&it.pair.material));
        let controls = scene.initial.ctrl.iter().map(|&control| finite("a control", S::from_f64(control)));
        let constraints = scene.constraints.iter().map(|it| {
            let [a, b] = it.bodies.map(|body| body.map(|body| hosts[body].0));
            let apart = applicable(a != b, "both its bodies are welded to one kinematic body", "remove the constraint");
            apart.map_err(|error| error.within("constraint", &it.constraint.name))?;
            let frame = |side: usize| it.bodies[side].map_or(it.frames[side], |body| hosts[body].1 * it.frames[side]);
            ConstraintData::new(it.constraint, [frame(0), frame(1)], &it.coordinates)
        });
        let loose = (0..housed.len()).filter(|&index| !housed[index]).map(|index| LooseActuator::new(&scene, index));
        Ok(Self {
            tendons: scene.tendons.iter().map(NamedTendon::new).collect::<Checked<_>>()?,
            loose: loose.collect::<Checked<_>>()?,
            sensors: SensorPlan::new(&scene, &hosts)?,
            constraints: constraints.collect::<Checked<_>>()?,
            bodies,
            hosts,
            trees: trees.collect::<Checked<_>>()?,
            pair_surfaces: pair_surfaces.collect::<Result<_, _>>()?,
            controls: controls.collect::<Checked<_>>()?,
            scene,
        })
    }

    /// Returns the index of the new spawn.
    pub fn carry_out(self, state: &mut State<S>) -> u32 {
        let Self { scene, bodies, hosts, trees, constraints, pair_surfaces, controls, tendons, loose, sensors } = self;
        let spawn = state.spawns.insert(Spawn::default());
        let (mut indices, mut colliders) = (Vec::<u32>::new(), Vec::new());
        for (index, mut body) in bodies.into_iter().enumerate() {
            body.data.spawn = spawn;
            if hosts[index].0 == index {
                indices.push(state.insert_body(body));
                colliders.extend(state.colliders_of(indices[index]));
            } else {
                indices.push(indices[hosts[index].0]);
            }
        }
        let mut layout = name_parts(&scene, &hosts, &indices, &colliders, state);
        layout.tendons = tendons;
        for mut actuator in loose {
            if let Target::Adhesion(body) = scene.actuators[actuator.index].target {
                actuator.body = Some(layout.links[body].body);
            }
            actuator.spawn = spawn;
            state.loose.insert(state.loose.partition_point(|other| other.spawn <= spawn), actuator);
        }
        for (parts, tree) in trees {
            plant(&scene, &parts, tree, &indices, &mut layout, state);
        }
        for &[a, b] in scene.exclusions.iter().filter(|&&[a, b]| indices[a] != indices[b]) {
            state.rules.set_excluded([indices[a], indices[b]], true);
        }
        for (pair, surface) in scene.pairs.iter().zip(pair_surfaces) {
            state.rules.add_explicit_pair(pair.colliders.map(|collider| colliders[collider]), surface, pair.pair);
        }
        indices.iter().for_each(|&body| state.set_enabled(body, true));
        for (it, data) in scene.constraints.iter().zip(constraints) {
            let index = state.insert_constraint(it.bodies.map(|body| body.map_or(NONE, |body| indices[body])), data);
            layout.constraints.push((it.constraint.name.clone(), ConstraintHandle(state.constraints.all.key(index))));
        }
        if sensors.is_some() {
            layout.links_by_body = indices.into_iter().zip(0..).collect();
            layout.links_by_body.sort_unstable();
            state.sensing.insert(spawn);
        }
        state.spawns[spawn] = Spawn { layout: Arc::new(layout), controls, sensors: sensors.map(Sensors::new) };
        spawn
    }
}

/// The layout, as if there were no articulations.
fn name_parts<S: Number>(
    scene: &Resolved,
    hosts: &[(usize, Pose<f64>)],
    bodies: &[u32],
    colliders: &[u32],
    state: &State<S>,
) -> Layout<S> {
    let frame = |name: &String, body: usize, pose: Pose<f64>| NamedFrame {
        name: name.clone(),
        body: state.body_handle(bodies[body]),
        pose: (hosts[body].1 * pose.normalized().unwrap_or_default()).cast(),
    };
    let numbered = || scene.bodies.iter().map(|it| it.body).enumerate();
    let joints = scene.joints.iter().map(|it| NamedJoint {
        name: it.joint.name.clone(),
        kind: it.joint.kind,
        qpos_index: it.qpos_index,
        dof_index: it.qvel_index,
        home: Home::Body(state.body_handle(bodies[it.body])),
    });
    let handles = colliders.iter().map(|&collider| ColliderHandle(state.colliders.key(collider)));
    Layout {
        links: numbered().map(|(index, body)| frame(&body.name, index, Pose::IDENTITY)).collect(),
        sites: numbered()
            .flat_map(|(index, body)| body.sites.iter().map(move |site| frame(&site.name, index, site.pose)))
            .collect(),
        colliders: scene.colliders.iter().map(|it| it.collider.name.clone()).zip(handles).collect(),
        links_by_body: Vec::new(),
        constraints: Vec::new(),
        joints: joints.collect(),
        actuators: scene.actuators.iter().map(|it| (it.actuator.name.clone(), None)).collect(),
        tendons: Vec::new(),
        kinematic_bodies: numbered().filter(|it| it.1.kinematic).map(|it| state.body_handle(bodies[it.0])).collect(),
        trees: Vec::new(),
        qpos_count: scene.initial.qpos.len(),
        dof_count: scene.initial.qvel.len(),
    }
}

/// Stores an articulation, and ties it to its links' bodies and to the layout.
fn plant<S: Number>(
    scene: &Resolved,
    parts: &TreeParts,
    mut tree: Tree<S>,
    bodies: &[u32],
    layout: &mut Layout<S>,
    state: &mut State<S>,
) {
    let links = || parts.trees.iter().flat_map(|&tree| scene.trees[tree].bodies.clone());
    tree.bodies = links().map(|link| bodies[link]).collect();
    tree.moving_bodies = links().filter(|&link| scene.bodies[link].jointed).map(|link| bodies[link]).collect();
    for anchor in &mut tree.anchors {
        anchor.host = Some((layout.links[anchor.member].body, layout.links[anchor.member].pose));
    }
    let index = state.trees.insert(tree);
    for (link, member) in links().enumerate() {
        let (weld, root) = (scene.bodies[member].weld_root, scene.trees[scene.bodies[member].tree].bodies.start);
        let moving_parent = scene.bodies[weld].parent.filter(|&parent| scene.bodies[parent].jointed);
        let parent = moving_parent.filter(|_| !scene.scene.options.parent_collision);
        let body = &mut state.bodies[bodies[member]];
        (body.tree, body.link) = (index, link as u32);
        body.family = Family {
            weld: bodies[weld],
            parent: parent.map_or(NONE, |parent| bodies[scene.bodies[parent].weld_root]),
            shy_root: if scene.bodies[root].body.self_collision { NONE } else { bodies[root] },
        };
    }
    state.trees[index].place_links(&mut state.bodies);
    for (joint, member) in parts.trees.iter().flat_map(|&tree| scene.trees[tree].joints.clone()).enumerate() {
        layout.joints[member].home = Home::Tree { tree: index, joint };
    }
    for (actuator, &member) in parts.actuators.iter().enumerate() {
        layout.actuators[member].1 = Some((index, actuator));
    }
    for (tendon, &member) in parts.tendons.iter().enumerate() {
        layout.tendons[member].home = Some((index, tendon));
    }
    layout.trees.push(index);
}
