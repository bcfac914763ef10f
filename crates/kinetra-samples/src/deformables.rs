//! Cloth, rope, rods and soft solids. They take few substeps, to be quick under an emulator.

use kinetra_math::Vec3;
use kinetra_scene::{Body, Collider, CompliantDistance, Deformable, Fluid, Joint, Scene};
use kinetra_world::Number;

use crate::{Outcome, Sample};

/// Places a scene with these deformables, and reads the centre of each.
fn watch<S: Number>(sample: &mut Sample<S>, mut scene: Scene, all: Vec<Deformable>, origin: Vec3<f64>) -> Outcome {
    all.into_iter().try_for_each(|it| scene.add_deformable(it.with_substeps(4).with_damping(5.0)).map(drop))?;
    let spawn = sample.place(&scene, origin)?;
    sample.script(move |world, _, readings| {
        for &handle in world.spawned(spawn)?.deformables() {
            readings.extend((world.deformable(handle)?.center_of_mass() - origin.cast()).to_array());
        }
        Ok(())
    });
    Ok(())
}

/// A box falls into a hammock, in a wind.
pub fn cloth<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let mut scene = Scene::new();
    scene.options.fluid = Fluid::AIR.with_wind([0.0, 1.0, 1.0]);
    let load = Collider::cuboid([0.15; 3])?.with_mass(1.0);
    scene.add_body(Body::dynamic().at([0.0, 0.0, 1.2]).with_collider(load));
    let hammock = Deformable::cloth_grid([1.0; 2], [6; 2])?.at([0.0, 0.0, 1.0]).with_mass(2.0);
    let edges = hammock.vertices_where(|at| at.x.abs() > 0.49);
    watch(sample, scene, vec![hammock.with_pins(edges).with_bending_stiffness(1e-3).with_self_collision(true)], origin)
}

/// A rod is clamped to a sprung arm, and a weight hangs from a rope and from a compliant distance.
pub fn strands<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let mut scene = Scene::new();
    let ball = || Collider::sphere(0.1).map(|it| it.with_mass(1.0));
    let arm = Body::link(Joint::hinge(Vec3::Y).with_spring(5.0, 0.0).with_damping(0.5));
    scene.add_body(arm.named("arm").at([0.0, 0.0, 1.0]).with_collider(ball()?));
    let weight = scene.add_body(Body::dynamic().named("weight").at([2.0, 0.0, 1.0]).with_collider(ball()?));
    let spring = CompliantDistance::new(0.8, 0.02).with_anchors([1.4, 0.0, 1.8], [0.0; 3]).with_substeps(4);
    scene.add_compliant_distance(None, weight, spring.with_damping(5.0))?;
    let rod = Deformable::rod_between([0.1, 0.0, 1.0], [0.6, 0.0, 1.0], 5, 0.01)?.with_youngs_modulus(5e7);
    let rope = Deformable::rope_between([2.0, 0.0, 1.1], [2.0, 0.0, 1.7], 5, 0.01)?.with_pins([5]);
    watch(sample, scene, vec![rod.with_clamps_on("arm", [0]), rope.with_pins_on("weight", [0])], origin)
}

/// One soft block falls on another, beside an inflated one.
pub fn solids<S: Number>(sample: &mut Sample<S>, origin: Vec3<f64>) -> Outcome {
    let block = |half: f64, count| Deformable::solid_box([half; 3], [count; 3]).map(|it| it.with_radius(0.01));
    let corners = [[0.3, 0.0, 0.0], [-0.15, 0.26, 0.0], [-0.15, -0.26, 0.0], [0.0, 0.0, 0.4]];
    let bag = Deformable::cloth(corners, [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]).with_mass(2.0);
    let bag = bag.with_stretch_stiffness(1e4).with_pressure(500.0).at([2.0, 0.0, 0.05]);
    let all = vec![block(0.3, 3)?.at([0.0, 0.0, 0.32]), block(0.15, 2)?.at([0.02, 0.01, 0.85]), bag];
    watch(sample, Scene::new(), all, origin)
}
