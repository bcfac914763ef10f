//! Giving a new articulation its actuators, tendons and fluid.

use std::f64::consts::TAU;

use kinetra_math::{Motion, Vec3, Wrench};
use kinetra_scene::internal::{Resolved, ResolvedActuator, ResolvedTendon, Target};
use kinetra_scene::{Actuator, Tendon, TendonPath};

use super::build::number;
use super::gauge::{Anchor, Gauge};
use super::smooth::Smooth;
use super::tendon::TendonData;
use super::{ActuatorData, CouplingData, Tree, TreeParts};
use crate::Number;
use crate::error::{Checked, finite_vector};
use crate::route::Route;

/// An actuator's first three axes as a force, and its last three as a torque.
pub(crate) fn axes_of<S: Number>(actuator: &Actuator) -> Checked<Wrench<S>> {
    let [x, y, z, a, b, c] = actuator.axes.map(S::from_f64);
    Ok(Wrench { torque: finite_vector("the axes", [a, b, c])?, force: finite_vector("the axes", [x, y, z])? })
}

/// Numbers the bodies that routes are tied to: the articulation's moving links, and after all its links the anchors.
struct Numbering<'a> {
    scene: &'a Resolved<'a>,
    /// The scene's indices, in order.
    links: Vec<usize>,
    joints: Vec<usize>,
    anchors: Vec<usize>,
}

impl Numbering<'_> {
    fn slot(&mut self, body: usize) -> usize {
        self.links.binary_search(&body).unwrap_or_else(|_| {
            let known = self.anchors.iter().position(|&other| other == body);
            self.anchors.extend(known.is_none().then_some(body));
            self.links.len() + known.unwrap_or(self.anchors.len() - 1)
        })
    }

    fn joint(&self, joint: usize) -> usize {
        self.joints.partition_point(|&other| other < joint)
    }
}

impl<S: Number> Tree<S> {
    /// Its joints must be in place. It leaves the workspace out of date.
    pub(super) fn equip(&mut self, scene: &Resolved, parts: &TreeParts) -> Checked {
        let trees = || parts.trees.iter().map(|&tree| &scene.trees[tree]);
        let (links, joints) = (trees().flat_map(|it| it.bodies.clone()), trees().flat_map(|it| it.joints.clone()));
        let mut numbering = Numbering { scene, links: links.collect(), joints: joints.collect(), anchors: Vec::new() };
        let actuators: Vec<_> = parts.actuators.iter().map(|&index| &scene.actuators[index]).collect();
        for it in &actuators {
            let data = ActuatorData::new(it.actuator, self.act.len());
            self.actuators.push(data.map_err(|error| error.within("actuator", &it.actuator.name))?);
            self.act.extend(it.activation.map(|_| S::ZERO));
        }
        let mut next = 0;
        let mut take_while = |belongs: &dyn Fn(&ResolvedActuator) -> bool| {
            let first = next;
            next += actuators[first..].iter().take_while(|it| belongs(it)).count();
            first..next
        };
        for (joint, &member) in self.joints.iter_mut().zip(&numbering.joints) {
            joint.actuators = take_while(&|it| it.joint == Some(member));
        }
        for &member in &parts.tendons {
            let (it, own) = (&scene.tendons[member], take_while(&|it| it.target == Target::Tendon(member)));
            let tendon =
                self.gauge_of_tendon(it, &mut numbering).and_then(|gauge| TendonData::new(it.tendon, gauge, own));
            self.tendons.push(tendon.map_err(|error| error.within("tendon", &it.tendon.name))?);
        }
        for index in take_while(&|_| true) {
            let it = actuators[index];
            self.add_transmission(index, it, &mut numbering)
                .map_err(|error| error.within("actuator", &it.actuator.name))?;
        }
        for coupling in parts.tendon_couplings.iter().map(|&index| &scene.tendon_couplings[index]) {
            let own = |tendon: usize| parts.tendons.partition_point(|&other| other < tendon);
            self.tendon_couplings.push(CouplingData::new(coupling, own)?);
        }
        self.add_surroundings(&numbering)?;
        let timestep = S::from_f64(scene.scene.options.timestep);
        self.smooth = Smooth::new(self.qvel.len(), actuators.len(), self.act.len(), timestep);
        self.calibrate(scene, parts)
    }

    fn gauge_of_tendon(&self, it: &ResolvedTendon, numbering: &mut Numbering) -> Checked<Gauge<S>> {
        if it.joints.is_empty() {
            return Ok(Gauge::of_route(&self.model, Route::path(&it.legs, &mut |body| numbering.slot(body))?));
        }
        let term = |&(joint, weight)| Ok((&self.joints[numbering.joint(joint)], number("a coefficient", weight)?));
        Ok(Gauge::of_joints(&self.model, &it.joints.iter().map(term).collect::<Checked<Vec<_>>>()?))
    }

    /// For the actuator at `index`, which is on neither a hinge, a slide nor a tendon.
    fn add_transmission(&mut self, index: usize, it: &ResolvedActuator, numbering: &mut Numbering) -> Checked {
        let (axes, [x, y, z, a, b, c]) = (axes_of(it.actuator)?, it.actuator.axes);
        let (first, last) = (Vec3::new(x, y, z).length(), Vec3::new(a, b, c).length());
        let route = Route::of_target(it.target, axes, &mut |body| numbering.slot(body))?;
        let (gauge, per_radian) = match (route, it.target) {
            (Some(route), target) => {
                let only_turns = first == 0.0 && matches!(target, Target::Site { reference: Some(_), .. });
                (Gauge::of_route(&self.model, route), if only_turns { last } else { 0.0 })
            }
            (None, Target::Joint { joint, in_parent }) => {
                let joint = &self.joints[numbering.joint(joint)];
                (
                    Gauge::of_turning(&self.model, joint, axes, in_parent),
                    if joint.dofs().len() == 3 { first } else { 0.0 },
                )
            }
            (None, _) => unreachable!("other actuators belong to a joint, to a tendon or to no articulation"),
        };
        if it.actuator.is_position_servo() {
            self.actuators[index].period = number("the gear", TAU * per_radian * it.actuator.gear.abs())?;
        }
        self.tendons.push(TendonData::new(&Tendon::new(TendonPath::Fixed(Vec::new())), gauge, index..index + 1)?);
        Ok(())
    }

    /// The anchors and the fluid.
    fn add_surroundings(&mut self, &Numbering { scene, ref links, ref anchors, .. }: &Numbering) -> Checked {
        for &member in anchors {
            let lineage = std::iter::successors(Some(&scene.bodies[member]), |it| Some(&scene.bodies[it.parent?]));
            let pose = lineage.fold(kinetra_math::Pose::IDENTITY, |below, it| it.pose * below).cast();
            self.anchors.push(Anchor { member, host: None, pose, velocity: Motion::ZERO });
        }
        for (link, it) in links.iter().map(|&member| &scene.bodies[member]).enumerate() {
            if it.jointed && !scene.scene.options.fluid.is_vacuum() {
                let added = self.medium.add_link(link, it.body, it.mass_properties);
                added.map_err(|error| error.within("body", &it.body.name))?;
            }
        }
        Ok(())
    }

    /// Takes what depends on the pose in which the joints' springs are slack, and on the reference pose.
    fn calibrate(&mut self, scene: &Resolved, parts: &TreeParts) -> Checked {
        let ratios = || parts.actuators.iter().map(|&index| scene.actuators[index].actuator).enumerate();
        let has_ratios = ratios().any(|(_, it)| it.damping_ratio.is_some());
        if self.tendons.is_empty() && !has_ratios && !self.joints.iter().any(|joint| joint.compensates_gravity) {
            return Ok(());
        }
        let start = self.qpos.clone();
        self.measure_at(|joint| joint.spring_rest[0]);
        for (tendon, &member) in self.tendons.iter_mut().zip(&parts.tendons) {
            if scene.tendons[member].tendon.spring_rest.is_none() {
                tendon.spring.slack = [tendon.gauge.length; 2];
            }
        }
        self.measure_at(|joint| joint.reference);
        self.tendons.iter_mut().for_each(|tendon| tendon.reference = tendon.gauge.length);
        self.factor()?;
        self.prepare_sharing();
        let factor = if has_ratios { self.factor_with_tendons() } else { Vec::new() };
        for (index, it) in ratios().filter(|(_, it)| it.enabled) {
            let Some(ratio) = it.damping_ratio else { continue };
            let mobility = it.gear * it.gear * self.mobility_of(index, &factor);
            let damping = if mobility > 0.0 { 2.0 * ratio * (-it.bias[1] / mobility).sqrt() } else { 0.0 };
            self.actuators[index].bias[2] =
                number("the damping", -damping).map_err(|error| error.within("actuator", &it.name))?;
        }
        self.qpos = start;
        Ok(())
    }

    fn measure_at(&mut self, position: impl Fn(&super::JointData<S>) -> S) {
        for joint in self.joints.iter().filter(|joint| joint.dofs().len() == 1) {
            self.qpos[joint.qpos_index] = position(joint);
        }
        self.refresh();
        self.measure_tendons();
    }

    /// Cholesky's lower factor of the mass matrix with the tendons' armature, row by row.
    fn factor_with_tendons(&mut self) -> Vec<f64> {
        let size = self.qvel.len();
        let mut matrix = vec![S::ZERO; size * size];
        self.mass_matrix(&mut matrix);
        let mut factor: Vec<f64> = matrix.into_iter().map(S::to_f64).collect();
        for (row, column) in (0..size).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let known: f64 = (0..column).map(|k| factor[row * size + k] * factor[column * size + k]).sum();
            let rest = factor[row * size + column] - known;
            factor[row * size + column] = if row == column { rest.sqrt() } else { rest / factor[column * (size + 1)] };
        }
        factor
    }

    /// `J M⁻¹ Jᵀ` of an actuator's transmission.
    fn mobility_of(&self, actuator: usize, factor: &[f64]) -> f64 {
        let size = self.qvel.len();
        let mut row = vec![0.0; size];
        if let Some(joint) = self.joints.iter().find(|joint| joint.actuators.contains(&actuator)) {
            row[joint.dof_index] = 1.0;
        }
        if let Some(tendon) = self.tendons.iter().find(|tendon| tendon.actuators.contains(&actuator)) {
            tendon.gauge.terms().for_each(|(dof, entry)| row[dof] = entry.to_f64());
        }
        for dof in 0..size {
            let known: f64 = (0..dof).map(|k| factor[dof * size + k] * row[k]).sum();
            row[dof] = (row[dof] - known) / factor[dof * (size + 1)];
        }
        row.iter().map(|entry| entry * entry).sum()
    }
}
