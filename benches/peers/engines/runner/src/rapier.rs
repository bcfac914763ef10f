//! Rapier, with its default solver settings.

use rapier3d::prelude::*;

use crate::{Engine, Result, State, scene};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(scene: &scene::Scene, threads: u8) -> Result<Self> {
        let v = Vector::from_array;
        let mut world = PhysicsWorld::new();
        world.gravity = v(scene.gravity);
        world.physics_pipeline.counters.enable();
        world.configure_thread_pool(threads.into())?;

        let hull = |p: &Vec<scene::V3>| SharedShape::convex_hull(&p.iter().map(|&p| v(p)).collect::<Vec<_>>());
        let hulls =
            scene.hulls.iter().map(hull).collect::<Option<Vec<_>>>().ok_or("Rapier cannot build one of the hulls")?;
        // Bodies of one shape share it.
        let mut shapes: Vec<(scene::Shape, SharedShape)> = Vec::new();
        let mut bodies = Vec::new();
        for b in &scene.bodies {
            let known = shapes.iter().position(|(s, _)| *s == b.shape).unwrap_or_else(|| {
                shapes.push((
                    b.shape,
                    match b.shape {
                        scene::Shape::Box { half: [x, y, z] } => SharedShape::cuboid(x, y, z),
                        scene::Shape::Sphere { radius } => SharedShape::ball(radius),
                        scene::Shape::Capsule { radius, half_length } => SharedShape::capsule_z(half_length, radius),
                        scene::Shape::Hull { index } => hulls[index].clone(),
                    },
                ));
                shapes.len() - 1
            });
            let [w, x, y, z] = b.quat;
            let body = if b.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() }
                .pose(Pose::from_parts(v(b.pos), Rotation::from_xyzw(x, y, z, w)))
                .can_sleep(false);
            let collider = ColliderBuilder::new(shapes[known].1.clone()).density(b.density).friction(b.friction);
            bodies.push(world.insert(body, collider).0);
        }
        for j in &scene.joints {
            let [a, b] = scene.local_anchors(j);
            let joint = SphericalJointBuilder::new().local_anchor1(v(a)).local_anchor2(v(b)).contacts_enabled(false);
            world.insert_impulse_joint(bodies[j.a], bodies[j.b], joint);
        }
        for (b, &link) in scene.bodies.iter().zip(&bodies) {
            b.hinge.iter().try_for_each(|hinge| add_hinge(&mut world, hinge, bodies[hinge.parent], link))?;
        }
        Ok(Self { world, bodies })
    }
}

fn add_hinge(
    world: &mut PhysicsWorld,
    hinge: &scene::Hinge,
    parent: RigidBodyHandle,
    link: RigidBodyHandle,
) -> Result<()> {
    let [first, second] = hinge.anchors.map(Vector::from_array);
    let joint = RevoluteJointBuilder::new(Vector::from_array(hinge.axis)).limits(hinge.range).contacts_enabled(false);
    let joint = world.insert_multibody_joint(parent, link, joint.local_anchor1(first).local_anchor2(second));
    let (multibody, _) = joint.and_then(|it| world.multibody_joints.get_mut(it)).ok_or("Rapier refuses a hinge")?;
    // The newest degree of freedom is the last, and the first six are the free root's.
    let dof = multibody.ndofs() - 1;
    multibody.damping_mut()[dof] = hinge.damping;
    multibody.armature_mut()[dof] = hinge.armature;
    multibody.damping_mut().rows_mut(0, 6).fill(0.0);
    Ok(())
}

impl Engine for Rapier {
    fn step(&mut self, dt: f32) {
        self.world.integration_parameters.dt = dt;
        self.world.step();
    }

    fn state(&self, body: usize) -> State {
        let b = &self.world.bodies[self.bodies[body]];
        let q = b.rotation();
        State {
            pos: b.translation().to_array(),
            quat: [q.w, q.x, q.y, q.z],
            vel: b.linvel().to_array(),
            mass: b.mass(),
            awake: !b.is_sleeping(),
        }
    }

    fn touching_pairs(&self) -> usize {
        self.world.contact_pairs().filter(|p| p.has_any_active_contact()).count()
    }

    fn profile(&self) -> Vec<(&'static str, f64)> {
        let c = &self.world.physics_pipeline.counters;
        vec![
            ("broad", c.cd.broad_phase_time.time_ms()),
            ("broad_final", c.cd.final_broad_phase_time.time_ms()),
            ("narrow", c.cd.narrow_phase_time.time_ms()),
            ("islands", c.stages.island_construction_time.time_ms()),
            ("collect", c.stages.island_constraints_collection_time.time_ms()),
            ("solver", c.stages.solver_time.time_ms()),
            ("update", c.stages.update_time.time_ms()),
            ("ccd", c.stages.ccd_time.time_ms()),
        ]
    }
}
