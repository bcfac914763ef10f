//! Calls that change no world: queries, dynamics and drawing.

use kinetra::collision::{ImpactOptions, Sweep};
use kinetra::draw::{Appearance, Color, Overlays, Painter, Recording};
use kinetra::dynamics::{Derivatives, IkOptions, IkTarget};
use kinetra::math::Wrench;
use kinetra::prelude::*;
use kinetra::*;

use super::descriptions as random;
use super::dice::Dice;
use super::{Kit, Operation, Outcome, operations};

fn ray<S: Number>(dice: &mut Dice) -> Ray<S> {
    let ray = Ray::new(dice.point::<S>(), dice.vector::<S>(1.0));
    let ray = ray.with_interior(dice.pick(&[Interior::Solid, Interior::Hollow, Interior::Ignored]));
    if dice.flag() { ray.with_max_distance(dice.number(0.0, 5.0)) } else { ray }
}

fn cast_options<S: Number>(dice: &mut Dice) -> CastOptions<S> {
    let options = CastOptions::default().with_gap(dice.number(0.0, 0.05)).with_sliding(dice.flag());
    if dice.flag() { options.with_max_distance(dice.number(0.0, 5.0)) } else { options }
}

fn sweep<S: Number>(dice: &mut Dice) -> Sweep<S> {
    let sweep = Sweep::new(dice.pose()).with_translation(dice.vector::<S>(2.0));
    sweep.with_rotation(dice.vector::<S>(1.0)).with_center(dice.vector::<S>(0.1))
}

/// A filter may name what is gone.
fn filter<S: Number>(dice: &mut Dice) -> QueryFilter<'static, S> {
    let all = QueryFilter::default().with_triggers(dice.flag());
    let filter = match dice.below(6) {
        0 => all.colliding_with(dice.filter()),
        1 => all.as_collider(dice.collider()),
        2 => all.without_body(dice.body()),
        3 => all.with_kinds(&[BodyKind::Dynamic, BodyKind::Link]),
        4 => all.with_predicate(&|collider| !collider.is_hooked()),
        _ => all,
    };
    dice.gave_stale = false;
    filter
}

pub fn queries<S: Number>() -> Vec<Operation<S>> {
    use random::shape;
    operations!(|world, dice, kit| in World:
        Values cast_ray => world.cast_ray(&ray(dice), &filter(dice))?;
        Values ray_hits_any => world.ray_hits_any(&ray(dice), &filter(dice))?;
        Values cast_ray_all => world.cast_ray_all(&ray(dice), &filter(dice), &mut Vec::new())?;
        Values cast_rays => world.cast_rays(&[ray(dice), ray(dice)], &filter(dice), &mut Vec::new())?;
        Values cast_ray_at_deformables => world.cast_ray_at_deformables(&ray(dice), &filter(dice))?;
        Values cast_shape => {
            world.cast_shape(&shape(dice)?, dice.pose(), dice.vector::<S>(1.0), cast_options(dice), &filter(dice))?
        };
        Values overlaps => world.overlaps(&shape(dice)?, dice.pose(), &filter(dice), &mut Vec::new())?;
        Values closest_point => world.closest_point(dice.point::<S>(), dice.number(0.0, 5.0), &filter(dice))?;
        Values distance => world.distance(&shape(dice)?, dice.pose(), dice.number(0.0, 5.0), &filter(dice))?;
        Values shape_contacts => {
            world.shape_contacts(&shape(dice)?, dice.pose(), dice.number(0.0, 0.1), &filter(dice), &mut Vec::new())?
        };
        Values query_shape => {
            let (it, pose) = (shape::<S>(dice)?, dice.pose());
            _ = (it.aabb(pose), it.mass_properties(dice.number(1.0, 1e3)), it.material(dice.index(4) as u32));
            _ = (it.cast_ray(pose, &ray(dice)), it.cast_ray_all(pose, &ray(dice)));
            it.closest_point(pose, dice.point::<S>(), dice.number(0.0, 5.0))?
        };
        Values query_two_shapes => {
            let (it, pose, other, other_pose) = (shape::<S>(dice)?, dice.pose(), shape(dice)?, dice.pose());
            _ = it.contacts(pose, &other, other_pose, dice.number(0.0, 0.1), dice.convex_method());
            _ = it.penetration(pose, &other, other_pose, dice.convex_method());
            _ = it.distance(pose, &other, other_pose, dice.number(0.0, 5.0));
            _ = it.cast_shape(pose, &other, other_pose, dice.vector::<S>(1.0), cast_options(dice));
            it.overlaps(pose, &other, other_pose)?
        };
        Values time_of_impact => {
            let options = ImpactOptions::default().with_gap(dice.number(0.0, 0.05)).with_graze(dice.number(0.0, 0.05));
            shape::<S>(dice)?.time_of_impact(&sweep(dice), &shape(dice)?, &sweep(dice), options)?
        };
        Values decompose => {
            let options = DecompositionOptions::default().with_max_pieces(dice.count(1..=2) as usize);
            let (vertices, triangles) = random::mesh(dice);
            Shape::convex_decomposition(&vertices, &triangles, options.with_tolerance(dice.within(0.1, 0.5)))?
        };
        Values fill => {
            let (vertices, triangles) = random::mesh(dice);
            // A cell of a millimetre is valid, and makes millions of elements.
            let cell = Some(dice.within(0.1, 0.2)).filter(|it| !(1e-4..0.1).contains(it)).unwrap_or(0.1);
            match dice.flag() {
                true => Deformable::filled(vertices, triangles, cell)?,
                false => Deformable::solid_sphere(0.3, cell)?,
            }
        };
    )
}

/// A random state of the kit's model, and its number of degrees of freedom.
fn state<S: Number>(dice: &mut Dice, kit: &Kit<S>) -> (State<S>, usize) {
    let (model, dofs) = (kit.context.model(), kit.context.model().dof_count());
    (State::new(dice.numbers(model.qpos_count(), -1.0, 1.0), dice.numbers(dofs, -3.0, 3.0)), dofs)
}

/// A result that is given as good is finite.
fn finite<S: Number>(numbers: &[S]) {
    assert!(numbers.iter().all(|it| it.is_finite()), "a result is not finite");
}

fn differentiate<S: Number>(dice: &mut Dice, kit: &mut Kit<S>, is_forward: bool) -> Outcome {
    let (state, dofs) = state(dice, kit);
    let (given, mut found) = (dice.numbers(dofs, -5.0, 5.0), dice.room(dofs));
    let [by_qpos, by_qvel, by_input] = &mut [(); 3].map(|()| dice.room(dofs * dofs));
    let derivatives = Derivatives { by_qpos, by_qvel, by_input };
    let run = if is_forward { Context::forward_dynamics_derivatives } else { Context::inverse_dynamics_derivatives };
    run(&mut kit.context, &state, &given, &mut found, derivatives)?;
    [&found, by_qpos, by_qvel, by_input].into_iter().for_each(|it| finite(it));
    Ok(())
}

pub fn dynamics<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Values to_model => kit.context = Context::new(&kit.scene.to_model()?);
        Values lock_joints => {
            let (state, model) = (state(dice, kit).0, kit.context.model());
            model.with_locked_joints(&[dice.index(model.joints().len())], state.qpos())?
        };
        Values integrate_state => {
            let ((mut state, dofs), model) = (state(dice, kit), kit.context.model());
            model.integrate(&mut state, dice.time_step())?;
            finite(state.qpos());
            model.difference(state.qpos(), model.reference_state().qpos(), &mut dice.room(dofs))?
        };
        Values kinematics => {
            let ((state, dofs), links) = (state(dice, kit), kit.context.model().link_count());
            let (it, link) = (kit.context.kinematics(&state)?, dice.index(links));
            _ = (it.center_of_mass(), it.centroidal_momentum(), it.kinetic_energy(), it.potential_energy());
            _ = (it.pose(link), it.velocity(link), it.jacobian_rate(link, &mut dice.room(6 * dofs)));
            it.jacobian(link, &mut dice.room(6 * dofs))?
        };
        Values forward_or_inverse_dynamics => {
            let (state, dofs) = state(dice, kit);
            let (given, mut found) = (dice.numbers(dofs, -5.0, 5.0), dice.room(dofs));
            let wrench = Wrench { force: dice.vector(5.0), torque: dice.vector(5.0) };
            let wrenches = vec![wrench; dice.length(kit.context.model().link_count())];
            match dice.below(6) {
                0 => kit.context.forward_dynamics(&state, &given, &mut found),
                1 => kit.context.inverse_dynamics(&state, &given, &mut found),
                2 => kit.context.forward_dynamics_with_wrenches(&state, &given, &wrenches, &mut found),
                3 => kit.context.inverse_dynamics_with_wrenches(&state, &given, &wrenches, &mut found),
                4 => kit.context.forward_dynamics_batch(state.qpos(), state.qvel(), &given, &mut found),
                _ => kit.context.inverse_dynamics_batch(state.qpos(), state.qvel(), &given, &mut found),
            }?;
            finite(&found)
        };
        Values dynamics_matrix => {
            let ((state, dofs), context) = (state(dice, kit), &mut kit.context);
            match dice.below(5) {
                0 => context.mass_matrix(&state, &mut dice.room(dofs * dofs)),
                1 => context.inverse_mass_matrix(&state, &mut dice.room(dofs * dofs)),
                2 => context.coriolis_matrix(&state, &mut dice.room(dofs * dofs)),
                3 => context.centroidal_momentum_matrix(&state, &mut dice.room(6 * dofs)),
                _ => context.center_of_mass_jacobian(&state, &mut dice.room(3 * dofs)),
            }?
        };
        Values forward_derivatives => differentiate(dice, kit, true)?;
        Values inverse_derivatives => differentiate(dice, kit, false)?;
        Values inverse_kinematics => {
            let (mut state, link) = (state(dice, kit).0, dice.index(kit.context.model().link_count()));
            let target = IkTarget::pose(link, dice.pose()).with_weights(dice.within(0.5, 2.0), dice.within(0.0, 2.0));
            let options = IkOptions::default().with_iterations(dice.below(20)).with_limits(dice.flag());
            let options = options.with_tolerances(dice.within(1e-6, 1e-3), dice.within(1e-6, 1e-3));
            _ = kit.context.inverse_kinematics(&mut state, &[target], &options)?;
            finite(state.qpos())
        };
    )
}

struct Blind;

impl Painter for Blind {
    fn line(&mut self, _: Vec3<f64>, _: Vec3<f64>, _: Color) {}

    fn point(&mut self, _: Vec3<f64>, _: Color) {}
}

pub fn drawing<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Never update_appearance => {
            if dice.one_in(8) {
                kit.appearance = if dice.flag() { Appearance::new() } else { Appearance::of_colliders() };
            }
            kit.appearance.update(world)
        };
        Never draw_overlays => {
            let mut overlays = Overlays::ALL;
            (overlays.marker_size, overlays.force_scale) = (dice.within(0.01, 0.2), dice.within(0.0, 0.01));
            overlays.draw(world, &mut Blind)
        };
        Values record => {
            if kit.recording.times().len() >= 3 {
                let frame_rate = dice.within(10.0, 100.0);
                let whole = std::mem::replace(&mut kit.recording, Recording::new(frame_rate)?);
                let read = Recording::from_glb(&whole.to_glb()?).expect("a recording is read back");
                _ = read.frame(dice.index(3));
            }
            if dice.flag() { kit.recording.record(world) } else { kit.recording.capture(world) }?
        };
    )
}
