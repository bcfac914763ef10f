//! Adding bodies to a world, taking them out, and changing what they are.

use kinetra_collision::internal::ShapeConverter;
use kinetra_math::{MassProperties, Motion, Pose, Vec3, Wrench};
use kinetra_scene::internal::check_body;
use kinetra_scene::{Body, LockedAxes};

use super::{BodyData, BodyKind, Strain, check_mass};
use crate::collider::ColliderData;
use crate::error::{Checked, applicable, finite, finite_vector, not_negative, valid_pose};
use crate::looks::NewLook;
use crate::range::check_mass_range;
use crate::rules::Family;
use crate::sleep::Rest;
use crate::state::State;
use crate::store::NONE;
use crate::{BodyHandle, Event, Number, World, WorldError};

/// A body that has been checked and converted, so that adding it cannot fail.
pub(crate) struct NewBody<S> {
    pub data: BodyData<S>,
    pub colliders: Vec<ColliderData<S>>,
    pub look: NewLook,
}

impl<S: Number> NewBody<S> {
    /// `pose` is in the world.
    pub fn new(
        body: &Body,
        kind: BodyKind,
        pose: Pose<f64>,
        mass: MassProperties<f64>,
        shapes: &mut ShapeConverter<f64, S>,
    ) -> Checked<Self> {
        let mut convert = || {
            let mut data = BodyData {
                pose: valid_pose("the pose", pose.cast())?,
                velocity: Motion::ZERO,
                mass: MassProperties::ZERO,
                applied: Wrench::ZERO,
                gravity_scale: finite("the gravity compensation", S::from_f64(1.0 - body.gravity_compensation))?,
                angular_damping: not_negative("the angular damping", S::from_f64(body.angular_damping))?,
                linear_damping: not_negative("the linear damping", S::from_f64(body.linear_damping))?,
                locked: body.locked_axes,
                own_locks: body.locked_axes,
                kind,
                enabled: true,
                isotropic: false,
                can_sleep: body.can_sleep,
                continuous: body.continuous,
                mass_from_colliders: body.mass_properties.is_none(),
                node: NONE,
                tree: NONE,
                link: NONE,
                first_collider: NONE,
                extent: S::ZERO,
                core: S::ZERO,
                strain: Strain::default(),
                rest: Rest::default(),
                target: None,
                aimed: false,
                acceleration: Motion::ZERO,
                family: Family::NONE,
                spawn: NONE,
                user_data: body.user_data,
            };
            if data.is_movable() {
                check_mass_range::<S, f64>(&mass, kind == BodyKind::Link)?;
            }
            let mass = mass.cast();
            if kind == BodyKind::Dynamic {
                check_mass(&mass, true)?;
            }
            let plain = body.locked_axes == LockedAxes::NONE && body.linear_damping + body.angular_damping == 0.0;
            let remedy = "give its joints a damping or a range instead";
            applicable(plain || kind != BodyKind::Link, "a link has damping or locked axes of its own", remedy)?;
            data.set_mass(mass);
            data.set_origin_velocity(Motion {
                angular: finite_vector("the angular velocity", body.angular_velocity.cast())?,
                linear: finite_vector("the linear velocity", body.linear_velocity.cast())?,
            });
            // Collecting results would make room for four.
            let mut colliders = Vec::with_capacity(body.colliders.len());
            for collider in &body.colliders {
                colliders.push(ColliderData::new(collider, shapes)?);
            }
            Ok(Self { data, colliders, look: NewLook::of(body) })
        };
        convert().map_err(|error: WorldError| error.within("body", &body.name))
    }
}

impl<S: Number> World<S> {
    /// Adds a fixed, kinematic or dynamic body with its colliders. For links and joints, see [`Self::spawn`].
    pub fn add_body(&mut self, body: &Body) -> Result<BodyHandle, WorldError> {
        let (pose, mass) = check_body(body)?;
        let kind = BodyKind::of_lone(body);
        applicable(kind != BodyKind::Link, "the body has a joint of its own", "put it in a scene, and spawn that")?;
        let index = self.state.insert_body(NewBody::new(body, kind, pose, mass, &mut ShapeConverter::default())?);
        self.state.enter(index);
        Ok(self.state.body_handle(index))
    }

    /// Removes a body with its colliders and constraints, and wakes what it touched.
    ///
    /// A link goes only with its whole scene, by [`Self::despawn`].
    pub fn remove_body(&mut self, body: BodyHandle) -> Result<(), WorldError> {
        let index = body.find(&self.state.bodies)?;
        applicable(!self.state.bodies[index].is_in_tree(), "the body is part of an articulation", "despawn its scene")?;
        self.state.leave(index);
        self.state.delete_body(index);
        Ok(())
    }
}

impl BodyKind {
    /// The kind of a body with no parent and no children.
    pub(crate) fn of_lone(body: &Body) -> Self {
        let plain = |joint: &kinetra_scene::Joint| {
            [joint.armature, joint.damping, joint.stiffness, joint.friction_loss] == [0.0; 4]
        };
        match body.joints.as_slice() {
            [] if body.kinematic => Self::Kinematic,
            [] => Self::Fixed,
            [joint] if body.is_free() && plain(joint) => Self::Dynamic,
            _ => Self::Link,
        }
    }
}

impl<S: Number> State<S> {
    /// Stores a body, which takes no part until it [enters](Self::enter).
    pub fn insert_body(&mut self, NewBody { mut data, colliders, look }: NewBody<S>) -> u32 {
        data.enabled = false;
        data.apply_locks(self.settings.locked_axes);
        let body = self.bodies.insert(data);
        let mut last = NONE;
        for (index, collider) in colliders.into_iter().enumerate() {
            last = self.insert_collider(body, last, collider);
            self.looks.set_color(last, look.colors.get(index).copied().flatten());
        }
        self.looks.set_body(body, look);
        self.measure_extent(body);
        body
    }

    /// Frees a body that has [left](Self::leave).
    pub fn delete_body(&mut self, body: u32) {
        self.for_constraints(body, Self::delete_constraint);
        while self.bodies[body].first_collider != NONE {
            self.delete_collider(self.bodies[body].first_collider);
        }
        self.unpin_from(body);
        self.rules.forget_body(body);
        self.looks.set_body(body, NewLook::default());
        self.bodies.remove(body);
    }

    pub(super) fn node_when_enabled(&self, body: u32) -> u32 {
        match self.bodies[body].kind {
            BodyKind::Dynamic => body,
            BodyKind::Link => self.trees[self.bodies[body].tree].moving_bodies[0],
            _ => NONE,
        }
    }

    /// Brings a body into the simulation, awake.
    pub fn enter(&mut self, body: u32) {
        let node = self.node_when_enabled(body);
        let data = &mut self.bodies[body];
        (data.enabled, data.node) = (true, node);
        if data.node == body {
            (data.rest, data.strain) = (Rest::default(), Strain::default());
            self.awake.insert(body);
        }
        self.for_colliders(body, Self::show_collider);
        self.for_constraints(body, Self::engage);
        self.stir(body);
    }

    /// Takes a body out of the simulation, and wakes what it touched.
    pub fn leave(&mut self, body: u32) {
        if self.bodies[body].enabled {
            self.for_colliders(body, Self::hide_collider);
            self.for_constraints(body, Self::disengage);
            self.awake.remove(body);
            self.driven.remove(body);
            self.edited.remove(body);
            self.trail.forget(body);
            let data = &mut self.bodies[body];
            if let Some(tree) = self.trees.get_mut(data.tree).filter(|_| data.node == body) {
                tree.applied.fill(S::ZERO);
            }
            (data.enabled, data.node, data.applied) = (false, NONE, Wrench::ZERO);
        }
    }

    /// [`Self::enter`] or [`Self::leave`], for a rigid body or for the whole of a link's articulation.
    pub fn set_enabled(&mut self, body: u32, enabled: bool) {
        let BodyData { tree, enabled: was, .. } = self.bodies[body];
        if enabled == was {
            return;
        }
        let change = if enabled { Self::enter } else { Self::leave };
        match self.trees.get(tree).map(|tree| tree.bodies.len()) {
            // Links wake their node as they go, so it enters first and leaves last.
            Some(count) => (0..count).for_each(|link| {
                let link = if enabled { link } else { count - 1 - link };
                change(self, self.trees[tree].bodies[link]);
            }),
            None => change(self, body),
        }
    }

    /// Notes that a body's motion may have changed: wakes it, or starts to drive it.
    pub fn stir(&mut self, body: u32) {
        let data = &self.bodies[body];
        if !data.enabled {
            return;
        }
        if data.kind == BodyKind::Kinematic {
            if (data.target.is_some() || data.velocity != Motion::ZERO) && self.driven.insert(body) {
                self.for_colliders(body, Self::watch_pairs);
            }
        } else {
            self.wake(data.node);
        }
        self.edited.insert(body);
        self.wake_anchored(body);
    }

    /// Refuses a collider, new or in the place of `replaced`, that would take its body's mass out of range.
    pub fn check_mass_with(&self, body: u32, collider: &ColliderData<S>, replaced: u32) -> Checked {
        let data = &self.bodies[body];
        if !(S::IS_FIXED_POINT && data.is_movable() && data.mass_from_colliders) {
            return Ok(());
        }
        let others = self.colliders_of(body).filter(|&it| it != replaced).map(|it| self.colliders[it].mass_in_body());
        let mass = others.fold(collider.mass_in_body(), MassProperties::combined);
        check_mass_range::<S, S>(&mass, data.kind == BodyKind::Link || mass.mass == S::ZERO)
    }

    /// Sets a body's mass to that of its colliders, if it follows them and they have any.
    pub fn recount_mass(&mut self, body: u32) {
        let data = &self.bodies[body];
        if data.mass_from_colliders {
            let masses = self.colliders_of(body).map(|collider| self.colliders[collider].mass_in_body());
            let mass = masses.reduce(MassProperties::combined).unwrap_or(MassProperties::ZERO);
            // Scenery may outweigh the number type, and must then be refused if it is made dynamic.
            if check_mass(&mass, data.is_movable()).is_ok() || !(data.is_movable() || mass.is_finite()) {
                return self.set_mass(body, mass);
            }
        }
        self.measure_extent(body);
    }

    pub fn set_mass(&mut self, body: u32, mass: MassProperties<S>) {
        let data = &mut self.bodies[body];
        data.set_mass(mass);
        if data.is_in_tree() {
            self.trees[data.tree].set_link_mass(data.link as usize, mass);
            self.trees[data.tree].twice_energy = None;
        }
        self.measure_extent(body);
        self.stir(body);
    }

    pub fn measure_extent(&mut self, body: u32) {
        let BodyData { mass, .. } = self.bodies[body];
        let center = self.bodies[body].local_center();
        // A body without colliders has the size of its inertia.
        let moments = mass.inertia.diagonal().dot(Vec3::repeat(S::ONE));
        let mut extent = (moments * S::HALF * mass.mass.inverse_or_zero()).abs().sqrt();
        self.for_colliders(body, |state, collider| {
            extent = extent.larger(state.colliders[collider].measure_from(center));
        });
        let solids = self.colliders_of(body).map(|collider| &self.colliders[collider]).filter(|it| !it.trigger);
        let core = solids.fold(S::MAX, |least, collider| least.smaller(collider.core));
        (self.bodies[body].extent, self.bodies[body].core) = (extent, core);
    }

    /// Disables the nodes whose state stopped being finite, and counts their bodies.
    pub fn freeze(&mut self, nodes: &[u32]) -> usize {
        let before = self.events.len();
        for &node in nodes {
            self.for_node_bodies(node, |state, body| state.events.push(Event::Frozen(state.body_handle(body))));
        }
        let count = self.events.len() - before;
        nodes.iter().for_each(|&node| self.set_enabled(node, false));
        count
    }
}
