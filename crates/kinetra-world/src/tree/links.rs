//! Keeping an articulation and the bodies that stand for its links in step.

use kinetra_dynamics::internal::link_support;
use kinetra_math::{Motion, Pose, Vec3, Wrench};

use super::Tree;
use crate::Number;
use crate::body::BodyData;
use crate::error::{Checked, require};
use crate::range::{are_modest, holds_coordinates, is_about_unit};
use crate::state::State;
use crate::store::Arena;

impl<S: Number> Tree<S> {
    /// Comes before the substeps of the impulse solver.
    pub fn begin_step(&mut self, bodies: &Arena<BodyData<S>>, gravity: Vec3<S>) {
        self.save_checkpoint();
        self.take_loads(bodies, gravity);
    }

    /// Takes what acts on its links in the coming step.
    pub fn take_loads(&mut self, bodies: &Arena<BodyData<S>>, gravity: Vec3<S>) {
        let links = || self.bodies.iter().map(|&body| &bodies[body]);
        self.work.center_wrenches.clear();
        let bits = links().fold(0, |bits, BodyData { applied: Wrench { torque, force }, gravity_scale, .. }| {
            let loads = [torque.x, torque.y, torque.z, force.x, force.y, force.z];
            loads.iter().fold(bits, |bits, load| bits | load.bits()) | (gravity_scale.bits() ^ S::ONE.bits())
        });
        if bits != 0 {
            self.work.center_wrenches.extend(links().map(|link| {
                let lift = gravity * (link.mass.mass * (link.gravity_scale - S::ONE));
                Wrench { torque: link.applied.torque, force: link.applied.force + lift }
            }));
        }
        for (lift, link) in self.sharing.lifts.iter_mut().zip(links()) {
            *lift = gravity * (link.mass.mass * (link.gravity_scale - S::ONE));
        }
        self.follow_anchors(bodies);
    }

    /// Whether a world can go on from its coordinates and from where they put its links. The workspace is current.
    #[inline]
    pub fn is_in_range(&self) -> bool {
        are_modest(&self.qpos, &self.qvel) || self.has_links_in_range()
    }

    #[cold]
    fn has_links_in_range(&self) -> bool {
        let mut links = self.masses.iter().enumerate().map(|(link, mass)| self.workspace.link_state(link, mass.center));
        holds_coordinates(&self.qpos, &self.qvel)
            && links.all(|(pose, velocity)| pose.is_finite() && is_about_unit(pose.rotation) && velocity.is_finite())
    }

    /// Gives the links their poses and velocities, from a workspace that is current.
    pub fn place_links(&self, bodies: &mut Arena<BodyData<S>>) {
        for &body in &self.moving_bodies {
            let body = &mut bodies[body];
            self.set_link(body, &self.workspace.link_state(body.link as usize, body.mass.center));
        }
    }

    /// Gives a link a pose in the model's frame, and a velocity.
    #[inline(always)]
    pub fn set_link(&self, link: &mut BodyData<S>, (pose, velocity): &(Pose<S>, Motion<S>)) {
        link.pose = Pose::new(pose.translation + self.origin, pose.rotation);
        link.velocity = *velocity;
    }

    /// [`Self::place_links`] after a step. Returns the fastest motion that substeps must resolve (rad/s).
    ///
    /// A link that is pulled taut swings about its joint at about `2 √(pull · lever / inertia)`, as a bead on a
    /// string does. The pull comes from the accelerations of the links beyond it. A whip's pull peaks far
    /// above its mean over a step, so that frequency counts four times.
    pub fn end_step(&mut self, bodies: &mut Arena<BodyData<S>>, gravity: Vec3<S>, dt: S) -> S {
        self.applied.fill(S::ZERO);
        for (pull, &body) in self.work.pulls.iter_mut().zip(&self.bodies) {
            *pull = bodies[body].velocity.linear;
        }
        self.place_links(bodies);
        let turning = self.turning_frequency();
        let (pulls, rate) = (&mut self.work.pulls, S::ONE / dt);
        for (pull, &body) in pulls.iter_mut().zip(&self.bodies) {
            let body = &mut bodies[body];
            *pull = ((body.velocity.linear - *pull) * rate - gravity * body.gravity_scale) * body.mass.mass
                - body.applied.force;
            body.applied = Wrench::ZERO;
        }
        for link in (0..pulls.len()).rev() {
            if let Some(parent) = self.parents[link] {
                pulls[parent] = pulls[parent] + pulls[link];
            }
        }
        let scales = self.workspace.pivot_scales();
        let swings = self.levers.iter().map(|lever| {
            let scale = scales[lever.dofs.clone()].iter().fold(S::MAX, |least, &scale| least.smaller(scale));
            (pulls[lever.link].abs().max_component() * lever.length).sqrt() * scale * S::from_int(8)
        });
        swings.fold(turning, S::larger)
    }
}

impl<S: Number> State<S> {
    /// Follows a change of a tree's velocities, and of its positions if it `jumped`.
    pub fn tree_edited(&mut self, tree: u32, jumped: bool) {
        let data = &mut self.trees[tree];
        data.qacc.fill(S::ZERO);
        data.zones.entries.clear();
        data.twice_energy = None;
        data.refresh();
        data.place_links(&mut self.bodies);
        let node = data.moving_bodies[0];
        self.for_node_bodies(node, if jumped { Self::teleported } else { Self::stir });
    }

    /// Applies an impulse to a link, about its centre of mass.
    pub fn strike_link(&mut self, body: u32, impulse: Wrench<S>) -> Checked {
        self.try_striking_link(body, impulse)?;
        let index = self.bodies[body].tree;
        let tree = &mut self.trees[index];
        tree.qvel.copy_from_slice(&tree.work.velocity);
        self.tree_edited(index, false);
        Ok(())
    }

    /// Finds the joints' velocities after that impulse, and leaves them in the tree's `work.velocity`.
    pub fn try_striking_link(&mut self, body: u32, impulse: Wrench<S>) -> Checked {
        let BodyData { tree: index, link, .. } = self.bodies[body];
        let offset = self.bodies[body].center_offset();
        let tree = &mut self.trees[index];
        tree.factor()?;
        let work = &mut tree.work;
        let (row, whitened) = (&mut work.acceleration, &mut work.forces);
        tree.workspace.link_row(link as usize, impulse.at(-offset), row);
        for (&dof, &entry) in link_support(&tree.model, link as usize).iter().zip(row.iter()) {
            whitened[dof as usize] = entry;
        }
        work.velocity.copy_from_slice(&tree.qvel);
        tree.workspace.add_unwhitened(whitened, &mut work.velocity);
        require(tree.work.velocity.iter().all(|speed| speed.is_finite()), "the velocity after the impulse", "finite")
    }
}
