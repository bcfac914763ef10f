//! Reading and setting a spawned scene's activations, actuators, tendons and wind.

use kinetra_math::{Pose, Vec3, Wrench};
use kinetra_scene::internal::ResolvedTendon;

use super::{Home, SpawnMut, SpawnRef, find_name};
use crate::error::{Checked, finite, finite_slice, finite_vector};
use crate::route::{Grip, Route};
use crate::state::State;
use crate::store::NONE;
use crate::tree::ActuatorData;
use crate::{Number, WorldError};

#[derive(Debug)]
pub(super) struct NamedTendon<S> {
    name: String,
    /// Its tree and its index there, unless no force acts along it.
    pub home: Option<(u32, usize)>,
    /// Both are in terms of the scene's own indices, so that it can be measured between steps.
    joints: Vec<(usize, S)>,
    route: Route<S>,
}

impl<S: Number> NamedTendon<S> {
    pub fn new(it: &ResolvedTendon) -> Checked<Self> {
        let named = || {
            let joints =
                it.joints.iter().map(|&(joint, weight)| Ok((joint, finite("a coefficient", S::from_f64(weight))?)));
            let (joints, route) = (joints.collect::<Checked<_>>()?, Route::path(&it.legs, &mut |body| body)?);
            Ok(Self { name: it.tendon.name.clone(), home: None, joints, route })
        };
        named().map_err(|error: WorldError| error.within("tendon", &it.tendon.name))
    }
}

impl<'a, S: Number> SpawnRef<'a, S> {
    /// An actuator, with its owner's activations.
    pub(crate) fn actuator_data(self, index: usize) -> (&'a ActuatorData<S>, &'a [S]) {
        match (self.layout().actuators[index].1, self.state.loose_place(self.index, index)) {
            (Some((tree, own)), _) => (&self.state.trees[tree].actuators[own], &self.state.trees[tree].act),
            (None, Some(place)) => (&self.state.loose[place].data, &self.state.loose[place].act),
            (None, None) => unreachable!("an actuator is in a tree or loose"),
        }
    }

    pub(super) fn activations(self) -> impl Iterator<Item = S> {
        let actuators = (0..self.layout().actuators.len()).map(move |index| self.actuator_data(index));
        actuators.filter_map(|(actuator, act)| Some(act[actuator.activation_index()?]))
    }

    /// The activations of the actuators that have one.
    pub fn act(self) -> Vec<S> {
        self.activations().collect()
    }

    /// The force that an actuator last applied, before its gear and before the bounds of any joint.
    pub fn actuator_force(self, actuator: &str) -> Result<S, WorldError> {
        Ok(self.actuator_data(self.actuator_index(actuator)?).0.force)
    }

    fn tendon_index(self, name: &str) -> Checked<usize> {
        find_name("tendon", self.layout().tendons.iter().map(|tendon| &tendon.name), name)
    }

    /// The present length of the tendon of this name (m, or a fixed tendon's sum of joint positions).
    pub fn tendon_length(self, tendon: &str) -> Result<S, WorldError> {
        Ok(self.measure_tendon(self.tendon_index(tendon)?)?[0])
    }

    /// The present rate of that length.
    pub fn tendon_velocity(self, tendon: &str) -> Result<S, WorldError> {
        Ok(self.measure_tendon(self.tendon_index(tendon)?)?[1])
    }

    /// The force of a tendon's range at the end of the last step. It is negative where it keeps the tendon short.
    pub fn tendon_limit_force(self, tendon: &str) -> Result<S, WorldError> {
        let home = self.layout().tendons[self.tendon_index(tendon)?].home;
        Ok(home.map_or(S::ZERO, |(tree, own)| self.state.trees[tree].tendons[own].forces.limit))
    }

    /// Calls `visit` with each body that a spatial tendon pulls on, and the wrench about that body's origin.
    pub(crate) fn for_tendon_wrenches(self, visit: &mut dyn FnMut(u32, Wrench<S>)) {
        let (layout, bodies) = (self.layout(), &self.state.bodies);
        let frames = |slot: usize| {
            self.body_index(slot).map_or(Pose::IDENTITY, |body| bodies[body].pose * layout.links[slot].pose).into()
        };
        for tendon in layout.tendons.iter().filter(|tendon| tendon.joints.is_empty()) {
            let Some(force) = tendon.home.map(|(tree, own)| self.state.trees[tree].tendon_force(own)) else { continue };
            tendon.route.trace(&frames, &mut |pull| {
                for Grip { slot, point, wrench } in [pull.near].into_iter().chain(pull.far) {
                    if let Some(body) = self.body_index(slot) {
                        visit(body, (wrench * force).at(bodies[body].pose.translation - point));
                    }
                }
            });
        }
    }

    /// A tendon's length and velocity. It fails if a body on its way has been removed.
    pub(crate) fn measure_tendon(self, index: usize) -> Checked<[S; 2]> {
        let (layout, state) = (self.layout(), self.state);
        let (tendon, lost) = (&layout.tendons[index], std::cell::Cell::new(None));
        let body = |slot: usize| {
            let found = layout.links[slot].body.find(&state.bodies);
            found.inspect_err(|_| lost.set(Some(slot))).ok().map(|body| &state.bodies[body])
        };
        let frames = |slot: usize| body(slot).map_or(Pose::IDENTITY, |body| body.pose * layout.links[slot].pose).into();
        let mut velocity = S::ZERO;
        let mut length = tendon.route.trace(&frames, &mut |pull| {
            for Grip { slot, point, wrench } in [pull.near].into_iter().chain(pull.far) {
                let motion = body(slot).map(|body| body.origin_velocity().at(point - body.pose.translation));
                velocity += motion.map_or(S::ZERO, |motion| motion.dot(wrench));
            }
        });
        lost.get().map(|slot| layout.links[slot].body.find(&state.bodies)).transpose()?;
        for &(joint, weight) in &tendon.joints {
            if let Home::Tree { tree, joint } = layout.joints[joint].home {
                let tree = &state.trees[tree];
                length += weight * tree.qpos[tree.joints[joint].qpos_index];
                velocity += weight * tree.qvel[tree.joints[joint].dof_index];
            }
        }
        Ok([length, velocity])
    }
}

impl<S: Number> SpawnMut<'_, S> {
    pub(super) fn check_act(&self, act: &[S]) -> Checked {
        finite_slice("act", act, self.get().activations().count())
    }

    /// Sets the activations of the actuators that have one.
    pub fn set_act(&mut self, act: &[S]) -> Result<(), WorldError> {
        self.check_act(act)?;
        let mut given = act.iter().copied();
        for index in 0..self.layout.actuators.len() {
            if let Some(place) = self.get().actuator_data(index).0.activation_index() {
                let activation = given.next().unwrap_or_default();
                self.edit_actuator(index, |_, act| act[place] = activation);
            }
        }
        Ok(())
    }

    /// Changes an actuator or its owner's activations, and wakes what it moves.
    pub(super) fn edit_actuator(&mut self, index: usize, edit: impl FnOnce(&mut ActuatorData<S>, &mut [S])) {
        if let Some((tree, own)) = self.layout.actuators[index].1 {
            let tree = &mut self.state.trees[tree];
            edit(&mut tree.actuators[own], &mut tree.act);
            let node = tree.moving_bodies[0];
            self.state.stir(node);
        } else if let Some(place) = self.state.loose_place(self.index, index) {
            let loose = &mut self.state.loose[place];
            edit(&mut loose.data, &mut loose.act);
            self.state.wake_adherent(place);
        }
    }

    /// Sets the velocity of the scene's fluid (m/s).
    pub fn set_wind(&mut self, wind: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let wind = finite_vector("the wind", wind)?;
        for &tree in &self.layout.trees {
            let tree = &mut self.state.trees[tree];
            if std::mem::replace(&mut tree.medium.wind, wind) != wind && !tree.medium.parts.is_empty() {
                let node = tree.moving_bodies[0];
                self.state.stir(node);
            }
        }
        self.layout.soft.deformables.iter().for_each(|&handle| self.state.set_wind_around(handle, wind));
        Ok(())
    }
}

impl<S: Number> State<S> {
    /// Whether a tendon or an actuator of an articulation is tied to a body that is not part of it.
    pub fn is_anchor(&self, body: u32) -> bool {
        let (spawn, handle) = (self.bodies[body].spawn, self.body_handle(body));
        let trees = if spawn == NONE { &[][..] } else { &self.spawns[spawn].layout.trees };
        trees
            .iter()
            .flat_map(|&tree| &self.trees[tree].anchors)
            .any(|it| it.host.is_some_and(|(host, _)| host == handle))
    }

    /// Wakes the articulations whose tendons or actuators are tied to a fixed or a kinematic body.
    pub fn wake_anchored(&mut self, body: u32) {
        let (spawn, handle) = (self.bodies[body].spawn, self.body_handle(body));
        if spawn == NONE || self.bodies[body].is_movable() {
            return;
        }
        for place in 0..self.spawns[spawn].layout.trees.len() {
            let tree = &self.trees[self.spawns[spawn].layout.trees[place]];
            if tree.anchors.iter().any(|anchor| anchor.host.is_some_and(|(host, _)| host == handle)) {
                self.stir(tree.moving_bodies[0]);
            }
        }
    }
}
