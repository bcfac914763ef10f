//! One world under a list of calls, and what must hold after each.

use kinetra::draw::{Appearance, Recording};
use kinetra::prelude::*;
use kinetra::*;

use super::dice::Dice;
use super::{Call, Kit, Operation, Subject, WITNESS_LAYER, scenes};
use crate::support::{cube, empty};

/// What became of a call.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Taken,
    StaleHandle,
    Refused,
}

pub struct Run<S: Number> {
    pub world: World<S>,
    pub dice: Dice,
    pub kit: Kit<S>,
    witnesses: Vec<BodyHandle>,
}

/// A box that slides on a pad, with a pendulum on it: far from the rest, and on a layer of its own. It has a contact
/// and a constraint, so that it shares the solvers' lanes with the others.
fn add_witness<S: Number>(world: &mut World<S>) {
    let mut add = |mut body: Body, x: f64, z: f64| {
        body.colliders[0].filter = Filter::new(WITNESS_LAYER, WITNESS_LAYER);
        world.add_body(&body.at([x, 300.0, z]).with_can_sleep(false)).unwrap()
    };
    add(Body::fixed().with_collider(Collider::cuboid([9.0, 9.0, 0.5]).unwrap()), 0.0, 49.5);
    let (slider, bob) = (add(cube(1.0, 5.0).with_linear_velocity(Vec3::Y), 0.0, 50.5), add(cube(0.1, 1.0), 1.0, 52.0));
    world.add_constraint(slider, bob, &Constraint::ball().with_anchors([0.0, 0.0, 1.5], [-1.0, 0.0, 0.0])).unwrap();
}

impl<S: Number> Run<S> {
    pub fn new() -> Self {
        let (mut world, mut dice) = (empty::<S>(Settings::default()), Dice::default());
        add_witness(&mut world);
        dice.survey(&world);
        dice.reserve();
        let (twin, witnesses) = (world.clone(), world.bodies().map(|it| it.handle()).collect());
        world.add_body(&Body::fixed().with_collider(Collider::plane())).unwrap();
        dice.survey(&world);
        let mut scenes = (0..).filter_map(|seed| {
            dice.begin_call(seed, 0.0);
            scenes::scene(&mut dice).ok().filter(|scene| scene.validate().is_ok())
        });
        let scene = scenes.next().unwrap();
        let kit = Kit {
            snapshots: [world.snapshot(), twin.snapshot()],
            twin,
            history: History::new(3).unwrap(),
            batch: Batch::new(&scene, 2).unwrap(),
            context: Context::new(&scene.to_model().unwrap()),
            scene,
            appearance: Appearance::new(),
            recording: Recording::new(60.0).unwrap(),
            sights: Default::default(),
        };
        Self { world, dice, kit, witnesses }
    }

    fn fingerprint(&self, subject: Subject) -> (u64, Vec<u64>, Option<String>) {
        let batch = self.kit.batch.worlds().iter().filter(|_| subject == Subject::Batch).map(World::state_hash);
        (self.world.state_hash(), batch.collect(), (subject == Subject::Scene).then(|| format!("{:?}", self.kit.scene)))
    }

    pub fn make(&mut self, operation: &Operation<S>, call: Call) -> Answer {
        let before = self.fingerprint(operation.subject);
        self.dice.begin_call(call.seed, call.odds);
        let answer = match (operation.call)(&mut self.world, &mut self.dice, &mut self.kit) {
            Ok(()) => {
                assert!(!self.dice.gave_stale, "a stale handle was taken");
                Answer::Taken
            }
            Err(error) => {
                assert!(before == self.fingerprint(operation.subject), "a refused call changed something: {error}");
                match error.downcast_ref() {
                    Some(WorldError::StaleHandle { .. }) => Answer::StaleHandle,
                    _ => Answer::Refused,
                }
            }
        };
        self.thin_out(1);
        assert_finite(&self.world);
        if operation.subject == Subject::Batch {
            self.kit.batch.worlds().iter().for_each(assert_finite);
        }
        for &witness in &self.witnesses {
            let [own, alone] = [&self.world, &self.kit.twin].map(|it| it.body(witness).unwrap());
            assert!(
                (own.state(), own.is_enabled()) == (alone.state(), alone.is_enabled()),
                "the witness was disturbed"
            );
        }
        answer
    }

    /// Removes the oldest of each kind, down to `share` times its bound.
    pub fn thin_out(&mut self, share: usize) {
        let Self { world, dice, .. } = self;
        dice.survey(world);
        macro_rules! remove {
            ($($pool:ident: $bound:literal, $remove:ident $handle:ident;)*) => {$(
                for bits in dice.pools.$pool.live.clone() {
                    if dice.pools.$pool.live.len() > share * $bound && world.$remove($handle::from_bits(bits)).is_ok() {
                        dice.survey(world);
                    }
                }
            )*};
        }
        remove! {
            spawns: 2, despawn SpawnHandle;
            characters: 2, remove_character CharacterHandle;
            vehicles: 2, remove_vehicle VehicleHandle;
            deformables: 2, remove_deformable DeformableHandle;
            compliant_distances: 2, remove_compliant_distance CompliantDistanceHandle;
            constraints: 5, remove_constraint ConstraintHandle;
            bodies: 20, remove_body BodyHandle;
            colliders: 30, remove_collider ColliderHandle;
        }
    }
}

/// Frozen things too, which keep their last finite state.
fn assert_finite<S: Number>(world: &World<S>) {
    assert!(world.time().is_finite(), "the time is not finite");
    for it in world.bodies() {
        let BodyState { pose, linear_velocity, angular_velocity, .. } = it.state();
        let is_finite = pose.is_finite() && linear_velocity.is_finite() && angular_velocity.is_finite();
        assert!(is_finite, "a body of kind {:?} is not finite: {:?}", it.kind(), (it.is_enabled(), it.state()));
    }
    for it in world.spawns() {
        let state = [it.qpos(), it.qvel(), it.act()];
        assert!(state.iter().flatten().all(|it| it.is_finite()), "a robot is not finite: {state:?}");
    }
    for it in world.characters() {
        let state = (it.pose(), it.velocity());
        assert!(state.0.is_finite() && state.1.is_finite(), "a character is not finite: {state:?}");
    }
    for it in world.vehicles() {
        let wheels = it.wheels().flat_map(|it| [it.spin(), it.steering_angle(), it.compression()]);
        let state: Vec<_> = wheels.chain([it.engine_speed()]).collect();
        assert!(state.iter().all(|it| it.is_finite()), "a vehicle is not finite: {state:?}");
    }
    for it in world.deformables() {
        let is_finite = it.vertices().chain(it.velocities()).all(|it| it.is_finite());
        assert!(is_finite, "a deformable is not finite: {:?}", (it.is_enabled(), it.origin(), it.aabb()));
    }
}
