//! Slow, plain dynamics from the description alone: Newton's and Euler's laws for each link in the world's frame,
//! projected by virtual work.

use kinetra_dynamics::{JointKind, ModelDescription, State};
use kinetra_math::{Motion, Pose, Quat, Vec3, Wrench};

/// A link's pose, and its spatial velocity and acceleration about the world's origin.
#[derive(Clone, Copy, Default)]
pub struct LinkMotion {
    pub pose: Pose<f64>,
    pub velocity: Motion<f64>,
    acceleration: Motion<f64>,
}

pub fn link_motion(description: &ModelDescription, index: usize, state: &State<f64>, qacc: &[f64]) -> LinkMotion {
    let link = &description.links[index];
    let LinkMotion { mut pose, mut velocity, mut acceleration } =
        link.parent.map_or_else(LinkMotion::default, |parent| link_motion(description, parent, state, qacc));
    pose = pose * link.pose;

    let earlier = || description.links[..index].iter().flat_map(|link| &link.joints).map(|joint| joint.kind);
    let mut qpos = &state.qpos()[earlier().map(JointKind::qpos_count).sum()..];
    let mut dof: usize = earlier().map(JointKind::dof_count).sum();
    let quaternion = |q: &[f64]| Quat::new(q[0], q[1], q[2], q[3]).renormalized();
    let vector = |v: &[f64]| Vec3::new(v[0], v[1], v[2]);
    let turn = |angular: Vec3<f64>, point: Vec3<f64>| Motion { angular, linear: point.cross(angular) };
    let shift = |linear| Motion { angular: Vec3::ZERO, linear };

    for joint in &link.joints {
        let axis = joint.axis.normalized().unwrap();
        let about_anchor = |rotation| {
            Pose::from_translation(joint.anchor) * Pose::from_rotation(rotation) * Pose::from_translation(-joint.anchor)
        };
        match joint.kind {
            JointKind::Hinge => pose = pose * about_anchor(Quat::from_axis_angle(axis, qpos[0] - joint.reference)),
            JointKind::Slide => pose = pose * Pose::from_translation(axis * (qpos[0] - joint.reference)),
            JointKind::Ball => pose = pose * about_anchor(quaternion(qpos)),
            _ => {
                pose = Pose::new(vector(qpos), quaternion(&qpos[3..]));
                (velocity, acceleration) = (shift(vector(&state.qvel()[dof..])), shift(vector(&qacc[dof..])));
            }
        }
        let motion = |rates: &[f64]| match joint.kind {
            JointKind::Hinge => turn(pose.rotation * axis * rates[0], pose * joint.anchor),
            JointKind::Slide => shift(pose.rotation * axis * rates[0]),
            JointKind::Ball => turn(pose.rotation * vector(rates), pose * joint.anchor),
            _ => turn(pose.rotation * vector(&rates[3..]), pose.translation),
        };
        let own = motion(&state.qvel()[dof..]);
        acceleration += motion(&qacc[dof..]) + velocity.cross(own);
        velocity += own;
        (qpos, dof) = (&qpos[joint.kind.qpos_count()..], dof + joint.kind.dof_count());
    }
    LinkMotion { pose, velocity, acceleration }
}

pub fn inverse_dynamics(
    description: &ModelDescription,
    state: &State<f64>,
    qacc: &[f64],
    wrenches: &[Wrench<f64>],
) -> Vec<f64> {
    let joints = description.links.iter().flat_map(|link| &link.joints);
    let armature = joints.flat_map(|joint| vec![joint.armature; joint.kind.dof_count()]);
    let mut forces: Vec<f64> = armature.zip(qacc).map(|(armature, qacc)| armature * qacc).collect();

    for (index, link) in description.links.iter().enumerate() {
        let LinkMotion { pose, velocity, acceleration } = link_motion(description, index, state, qacc);
        let (mass, spin) = (link.mass.in_parent(pose), velocity.angular);
        let center_acceleration = acceleration.at(mass.center).linear + spin.cross(velocity.at(mass.center).linear);
        let needed = Wrench {
            torque: mass.inertia * acceleration.angular + spin.cross(mass.inertia * spin),
            force: (center_acceleration - description.gravity) * mass.mass,
        };
        for (dof, force) in forces.iter_mut().enumerate() {
            let mut unit = vec![0.0; qacc.len()];
            unit[dof] = 1.0;
            let virtual_motion = link_motion(description, index, &State::new(state.qpos(), unit), qacc).velocity;
            *force +=
                virtual_motion.at(mass.center).dot(needed) - virtual_motion.at(pose.translation).dot(wrenches[index]);
        }
    }
    forces
}
