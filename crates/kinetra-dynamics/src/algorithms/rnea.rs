//! Inverse dynamics: the recursive Newton-Euler algorithm (Featherstone 2008, §5.3 and §5.4).

use kinetra_math::{Motion, Real, RigidInertia, Sym3, Vec3, Wrench};

use super::placement::{Placement, Placements, with_placement};
use super::{Inputs, joint};
use crate::tree::{Tree, WORLD};

#[derive(Clone, Debug)]
pub(crate) struct Rnea<R> {
    /// By branch: the angular velocity and the acceleration of the last body visited.
    motions: Vec<(Vec3<R>, Motion<R>)>,
    /// By body: the wrench across its joint.
    wrenches: Vec<Wrench<R>>,
}

impl<R: Real> Rnea<R> {
    pub fn new(tree: &Tree<R::Scalar>, zero: R) -> Self {
        Self {
            motions: vec![(Vec3::repeat(zero), Motion::ZERO.broadcast(zero)); tree.paths.len()],
            wrenches: vec![Wrench::ZERO.broadcast(zero); tree.bodies.len()],
        }
    }

    #[inline(always)]
    pub fn run(&mut self, tree: &Tree<R::Scalar>, placements: &Placements<R>, inputs: &Inputs<R>, forces: &mut [R]) {
        let Inputs { inertias, armature, gravity, qvel, given: qacc, external } = *inputs;
        let (motions, wrenches) = (&mut self.motions[..], &mut self.wrenches[..tree.bodies.len()]);
        let like = gravity.x;

        motions[WORLD].1.linear = -gravity;
        for (index, body) in tree.moving_bodies() {
            with_placement!(placements, body, |placement, kind| {
                let (spin, mut acceleration) = motions[body.parent_branch];
                if let Some(offset) = placement.offset() {
                    acceleration.linear += acceleration.angular.cross(offset) + spin.cross(spin.cross(offset));
                }
                let (mut spin, mut acceleration) = placement.to_body_axes((spin, acceleration));
                joint::add_velocity(kind, (qvel, body.first_dof), &mut spin, &mut acceleration);
                joint::add_motion(kind, placement, (qacc, body.first_dof), &mut acceleration);
                motions[body.branch] = (spin, acceleration);
                wrenches[index] = newton_euler(inertias[index].rigid.broadcast(like), spin, acceleration);
            });
        }
        for (wrench, &applied) in wrenches.iter_mut().zip(external) {
            *wrench -= applied;
        }

        for (index, body) in tree.moving_bodies().rev() {
            with_placement!(placements, body, |placement, kind| {
                let wrench = wrenches[index];
                joint::project(kind, placement, wrench, (forces, body.first_dof));
                if body.parent != WORLD {
                    wrenches[body.parent] += placement.wrench_in_parent(wrench);
                }
            });
        }
        for ((force, &armature), &acceleration) in forces.iter_mut().zip(armature).zip(qacc) {
            *force += like.splat(armature) * acceleration;
        }
    }
}

/// The wrench that gives a body this motion. With `h` the mass times its centre:
///
/// ~~~text
/// force  = m a + α × h + ω × (ω × h)
/// torque = I α + ω × I ω + h × a
/// ~~~
///
/// Both are written in the elements of `[α]× + [ω]× [ω]×`, which saves a third of the work.
#[inline(always)]
fn newton_euler<R: Real>(inertia: RigidInertia<R>, spin: Vec3<R>, acceleration: Motion<R>) -> Wrench<R> {
    let RigidInertia { mass, moment: h, rotational: i } = inertia;
    let Motion { angular, linear } = acceleration;
    let Sym3 { xx, yy, zz, xy, xz, yz } = Sym3::outer(spin, spin);
    let products = Vec3::new(yz, xz, xy);
    let (plus, minus) = (products + angular, products - angular);
    let force = Vec3::new(
        (minus.z * h.y + plus.y * h.z) - (yy + zz) * h.x,
        (minus.x * h.z + plus.z * h.x) - (xx + zz) * h.y,
        (minus.y * h.x + plus.x * h.y) - (xx + yy) * h.z,
    );
    let torque = Vec3::new(
        (i.xx * angular.x + (i.zz - i.yy) * yz) + (i.xz * plus.z - i.xy * minus.y) + i.yz * (yy - zz),
        (i.yy * angular.y + (i.xx - i.zz) * xz) + (i.xy * plus.x - i.yz * minus.z) + i.xz * (zz - xx),
        (i.zz * angular.z + (i.yy - i.xx) * xy) + (i.yz * plus.y - i.xz * minus.x) + i.xy * (xx - yy),
    );
    Wrench { torque: torque + h.cross(linear), force: force + linear * mass }
}
