//! Spawning, in two parts: all that can fail, and then all that changes the world.

use std::sync::Arc;

use kinetra_collision::internal::{ShapeConverter, Surface};
use kinetra_math::Pose;
use kinetra_record::{Read, ensure};
use kinetra_scene::Scene;
use kinetra_scene::internal::{Resolved, Target};

use super::actuation::NamedTendon;
use super::group::articulations;
use super::joint_frames::JointSeat;
use super::stored::Handles;
use super::{Home, Layout, LooseActuator, NamedFrame, NamedJoint, Spawn};
use crate::body::NewBody;
use crate::constraint::ConstraintData;
use crate::deformable::{DeformablePlan, Spawned};
use crate::error::{Checked, applicable, finite};
use crate::rules::Family;
use crate::sensor::{SensorPlan, Sensors};
use crate::state::State;
use crate::store::NONE;
use crate::tree::{Tree, TreeParts};
use crate::{BodyHandle, BodyKind, ColliderHandle, ConstraintHandle, Number};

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
    soft: DeformablePlan<S>,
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
                let host = &mut bodies[hosts[index].0];
                host.look.weld(host.colliders.len(), std::mem::take(&mut body.look), hosts[index].1);
                host.colliders.append(&mut body.colliders);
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
            soft: DeformablePlan::new(&scene, &hosts)?,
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
    pub fn carry_out(self, source: Arc<Scene>, state: &mut State<S>) -> u32 {
        let Self { scene, bodies, hosts, trees, constraints, pair_surfaces, controls, tendons, loose, sensors, soft } =
            self;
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
        let body_handles: Vec<_> = indices.iter().map(|&body| state.body_handle(body)).collect();
        let collider_handles: Vec<_> = colliders.iter().map(|&it| ColliderHandle(state.colliders.key(it))).collect();
        let mut layout = Layout { tendons, ..name_parts(source, &scene, &hosts, &body_handles, &collider_handles) };
        loosen(&scene, loose, &layout, spawn, state);
        for (parts, tree) in trees {
            let index = state.trees.insert(tree);
            plant(&scene, &parts, index, &indices, &mut layout, state);
            state.trees[index].place_links(&mut state.bodies);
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
        layout.soft = soft.carry_out(&body_handles, state);
        state.spawns[spawn] = finish(layout, controls, sensors, spawn, state);
        spawn
    }

    /// As [`Self::carry_out`], where a saved world already has the bodies, colliders, rules and constraints.
    pub fn adopt(self, source: Arc<Scene>, handles: &Handles, spawn: u32, state: &mut State<S>) -> Read<Spawn<S>> {
        let Self { scene, bodies, hosts, trees, controls, tendons, loose, sensors, .. } = self;
        let given = [handles.bodies.len(), handles.colliders.len(), handles.constraints.len(), handles.trees.len()];
        let wanted = [bodies.len(), scene.colliders.len(), scene.constraints.len(), trees.len()];
        ensure(given == wanted, "there is not one handle for each part of the scene")?;
        for (index, (&handle, &(host, _))) in handles.bodies.iter().zip(&hosts).enumerate() {
            ensure(handle == handles.bodies[host], "what is welded to a kinematic body has another handle")?;
            if let Some(body) = state.bodies.find(handle.0).filter(|_| host == index) {
                ensure(std::mem::replace(&mut state.bodies[body].spawn, spawn) == NONE, "a body is owned twice")?;
            }
        }
        let mut layout = Layout { tendons, ..name_parts(source, &scene, &hosts, &handles.bodies, &handles.colliders) };
        loosen(&scene, loose, &layout, spawn, state);
        let indices: Vec<_> = handles.bodies.iter().map(|handle| handle.0.index).collect();
        for ((parts, tree), &index) in trees.into_iter().zip(&handles.trees) {
            let is_there = |link: usize| {
                let body = state.bodies.find(handles.bodies[link].0);
                body.is_some_and(|body| state.bodies[body].kind == bodies[link].data.kind)
            };
            let whole = parts.trees.iter().flat_map(|&tree| scene.trees[tree].bodies.clone()).all(is_there);
            ensure(whole && state.trees.awaits(index), "an articulation lacks a link, or a slot of its own")?;
            state.trees.take_back(index, Box::new(tree));
            plant(&scene, &parts, index, &indices, &mut layout, state);
        }
        let names = scene.constraints.iter().map(|it| it.constraint.name.clone());
        layout.constraints = names.zip(handles.constraints.iter().copied()).collect();
        layout.soft = Spawned { deformables: handles.deformables.clone(), distances: handles.distances.clone() };
        let counts = [handles.deformables.len(), handles.distances.len()];
        ensure(
            counts == [scene.deformables.len(), scene.distances.len()],
            "there is not one handle for each deformable",
        )?;
        Ok(finish(layout, controls, sensors, spawn, state))
    }
}

fn loosen<S: Number>(
    scene: &Resolved,
    loose: Vec<LooseActuator<S>>,
    layout: &Layout<S>,
    spawn: u32,
    state: &mut State<S>,
) {
    for mut actuator in loose {
        if let Target::Adhesion(body) = scene.actuators[actuator.index].target {
            actuator.body = Some(layout.links[body].body);
        }
        actuator.spawn = spawn;
        state.loose.insert(state.loose.partition_point(|other| other.spawn <= spawn), actuator);
    }
}

fn finish<S: Number>(
    mut layout: Layout<S>,
    controls: Vec<S>,
    sensors: Option<SensorPlan<S>>,
    spawn: u32,
    state: &mut State<S>,
) -> Spawn<S> {
    if sensors.is_some() {
        layout.links_by_body = layout.links.iter().map(|link| link.body.0.index).zip(0..).collect();
        layout.links_by_body.sort_unstable();
        // What is welded to a kinematic body comes after it, and has its slot.
        layout.links_by_body.dedup_by_key(|it| it.0);
        state.sensing.insert(spawn);
    }
    Spawn { layout: Arc::new(layout), controls, pushes: Vec::new(), sensors: sensors.map(Sensors::new) }
}

/// The layout, as if there were no articulations.
fn name_parts<S: Number>(
    source: Arc<Scene>,
    scene: &Resolved,
    hosts: &[(usize, Pose<f64>)],
    bodies: &[BodyHandle],
    colliders: &[ColliderHandle],
) -> Layout<S> {
    let frame = |name: &String, body: usize, pose: Pose<f64>| NamedFrame {
        name: name.clone(),
        body: bodies[body],
        pose: (hosts[body].1 * pose.normalized().unwrap_or_default()).cast(),
    };
    let numbered = || scene.bodies.iter().map(|it| it.body).enumerate();
    let joints = scene.joints.iter().map(|it| NamedJoint {
        name: it.joint.name.clone(),
        kind: it.joint.kind,
        qpos_index: it.qpos_index,
        dof_index: it.qvel_index,
        home: Home::Body(bodies[it.body]),
        seat: JointSeat::new(it),
    });
    Layout {
        scene: source,
        links: numbered().map(|(index, body)| frame(&body.name, index, Pose::IDENTITY)).collect(),
        sites: numbered()
            .flat_map(|(index, body)| body.sites.iter().map(move |site| frame(&site.name, index, site.pose)))
            .collect(),
        colliders: scene.colliders.iter().map(|it| it.collider.name.clone()).zip(colliders.iter().copied()).collect(),
        links_by_body: Vec::new(),
        constraints: Vec::new(),
        joints: joints.collect(),
        actuators: scene.actuators.iter().map(|it| (it.actuator.name.clone(), None)).collect(),
        tendons: Vec::new(),
        kinematic_bodies: numbered().filter(|it| it.1.kinematic).map(|it| bodies[it.0]).collect(),
        trees: Vec::new(),
        soft: Spawned::default(),
        qpos_count: scene.initial.qpos.len(),
        dof_count: scene.initial.qvel.len(),
    }
}

/// Ties the articulation at `index` to its links' bodies and to the layout.
fn plant<S: Number>(
    scene: &Resolved,
    parts: &TreeParts,
    index: u32,
    bodies: &[u32],
    layout: &mut Layout<S>,
    state: &mut State<S>,
) {
    let links = || parts.trees.iter().flat_map(|&tree| scene.trees[tree].bodies.clone());
    let tree = &mut state.trees[index];
    tree.bodies = links().map(|link| bodies[link]).collect();
    tree.moving_bodies = links().filter(|&link| scene.bodies[link].jointed).map(|link| bodies[link]).collect();
    for anchor in &mut tree.anchors {
        anchor.host = Some((layout.links[anchor.member].body, layout.links[anchor.member].pose));
    }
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
