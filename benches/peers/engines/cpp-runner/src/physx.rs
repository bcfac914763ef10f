//! PhysX, through its C bindings.

use std::collections::HashMap;
use std::ptr::{from_ref, null, null_mut};

use physx_sys::*;

use crate::scene::{Quat, Scene, Shape, V3};
use crate::{Engine, Result, State};

/// Nothing is ever released, so the pointers stay valid.
pub struct Physx {
    scene: *mut PxScene,
    /// And whether each is fixed.
    bodies: Vec<(*mut PxRigidActor, bool)>,
}

fn v([x, y, z]: V3) -> PxVec3 {
    PxVec3 { x, y, z }
}

fn pose(p: V3, [w, x, y, z]: Quat) -> PxTransform {
    PxTransform { q: PxQuat { x, y, z, w }, p: v(p) }
}

impl Physx {
    /// With its default solver, PGS, or with TGS. Both take their default 4 + 1 iterations.
    pub fn new(scene: &Scene, threads: u8, tgs: bool) -> Result<Self> {
        const NO_TURN: Quat = [1.0, 0.0, 0.0, 0.0];
        // SAFETY: every description starts from its default, and every pointer outlives the call that reads it.
        unsafe {
            let sdk = physx_create_physics(physx_create_foundation());
            phys_PxInitExtensions(sdk, null_mut());
            let scale = PxPhysics_getTolerancesScale(sdk);
            let mut desc = PxSceneDesc_new(scale);
            desc.gravity = v(scene.gravity);
            desc.filterShader = get_default_simulation_filter_shader();
            if tgs {
                desc.solverType = PxSolverType::Tgs;
            }
            // The calling thread works only when there is no worker.
            let workers = if threads == 1 { 0 } else { threads.into() };
            let wait = PxDefaultCpuDispatcherWaitForWorkMode::WaitForWork;
            desc.cpuDispatcher = phys_PxDefaultCpuDispatcherCreate(workers, null_mut(), wait, 0).cast();
            let world = PxPhysics_createScene_mut(sdk, &desc);

            let hull = |points: &Vec<V3>| {
                let mut desc = PxConvexMeshDesc_new();
                (desc.points.data, desc.points.count, desc.points.stride) =
                    (points.as_ptr().cast(), points.len() as u32, 12);
                desc.flags = PxConvexFlags::ComputeConvex;
                let sink = PxPhysics_getPhysicsInsertionCallback_mut(sdk);
                let mesh = phys_PxCreateConvexMesh(&PxCookingParams_new(scale), &desc, sink, null_mut());
                let flags = PxConvexMeshGeometryFlags::TightBounds;
                (!mesh.is_null()).then(|| PxConvexMeshGeometry_new(mesh, &PxMeshScale_new(), flags))
            };
            let hulls: Option<Vec<_>> = scene.hulls.iter().map(hull).collect();
            let hulls = hulls.ok_or("PhysX cannot build one of the hulls")?;
            let mut materials = HashMap::new();
            let mut bodies = Vec::new();
            for b in &scene.bodies {
                let material = *materials
                    .entry(b.friction.to_bits())
                    .or_insert_with(|| PxPhysics_createMaterial_mut(sdk, b.friction, b.friction, 0.0));
                let add = |geometry: *const PxGeometry, turn: Quat| -> *mut PxRigidActor {
                    let (at, offset) = (pose(b.pos, b.quat), pose([0.0; 3], turn));
                    if b.fixed {
                        return phys_PxCreateStatic(sdk, &at, geometry, material, &offset).cast();
                    }
                    let body = phys_PxCreateDynamic(sdk, &at, geometry, material, b.density, &offset);
                    PxRigidDynamic_setSleepThreshold_mut(body, 0.0);
                    PxRigidBody_setAngularDamping_mut(body.cast(), 0.0);
                    body.cast()
                };
                let actor = match b.shape {
                    Shape::Box { half: [x, y, z] } => add(from_ref(&PxBoxGeometry_new(x, y, z)).cast(), NO_TURN),
                    Shape::Sphere { radius } => add(from_ref(&PxSphereGeometry_new(radius)).cast(), NO_TURN),
                    Shape::Capsule { radius, half_length } => {
                        // PhysX's capsules lie along x, the scene's along z.
                        let h = std::f32::consts::FRAC_1_SQRT_2;
                        add(from_ref(&PxCapsuleGeometry_new(radius, half_length)).cast(), [h, 0.0, h, 0.0])
                    }
                    Shape::Hull { index } => add(from_ref(&hulls[index]).cast(), NO_TURN),
                };
                PxScene_addActor_mut(world, actor.cast(), null());
                bodies.push((actor, b.fixed));
            }
            for j in &scene.joints {
                let [a, b] = scene.local_anchors(j).map(|p| pose(p, NO_TURN));
                phys_PxSphericalJointCreate(sdk, bodies[j.a].0, &a, bodies[j.b].0, &b);
            }
            Ok(Self { scene: world, bodies })
        }
    }
}

impl Engine for Physx {
    fn step(&mut self, dt: f32) {
        let mut error = 0;
        // SAFETY: the scene lives, and each simulation is fetched before the next.
        unsafe {
            PxScene_simulate_mut(self.scene, dt, null_mut(), null_mut(), 0, true);
            PxScene_fetchResults_mut(self.scene, true, &mut error);
        }
        assert_eq!(error, 0);
    }

    fn state(&self, body: usize) -> State {
        let (actor, fixed) = self.bodies[body];
        // SAFETY: the actor lives, and is dynamic unless it is fixed.
        unsafe {
            let PxTransform { p, q } = PxRigidActor_getGlobalPose(actor);
            let mut state = State { pos: [p.x, p.y, p.z], quat: [q.w, q.x, q.y, q.z], ..State::default() };
            if !fixed {
                let u = PxRigidDynamic_getLinearVelocity(actor.cast());
                state.vel = [u.x, u.y, u.z];
                state.mass = PxRigidBody_getMass(actor.cast());
                state.awake = !PxRigidDynamic_isSleeping(actor.cast());
            }
            state
        }
    }

    fn touching_pairs(&self) -> usize {
        // SAFETY: the scene lives, and is not being simulated.
        unsafe {
            let mut stats = PxSimulationStatistics_new();
            PxScene_getSimulationStatistics(self.scene, &mut stats);
            stats.nbDiscreteContactPairsWithContacts as usize
        }
    }
}
