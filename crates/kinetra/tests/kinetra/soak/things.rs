//! Calls that add, change, read and remove what is in a world.

use kinetra::prelude::*;
use kinetra::*;

use super::descriptions as random;
use super::dice::Dice;
use super::scenes::{self, actuator_name, body_name, collider_name, joint_name, site_name, tendon_name};
use super::{Operation, Outcome, operations};

pub fn bodies<S: Number>() -> Vec<Operation<S>> {
    use BodyKind::*;
    operations!(|world, dice, kit| in World:
        Values add_body * 6 => world.add_body(&random::body(dice)?)?;
        Values remove_body => world.remove_body(dice.body())?;
        Values set_pose => world.body_mut(dice.body())?.set_pose(dice.pose())?;
        Values set_position => world.body_mut(dice.body())?.set_position(dice.point::<S>())?;
        Values set_rotation => world.body_mut(dice.body())?.set_rotation(dice.rotation::<S>())?;
        Values move_to * 2 => world.body_mut(dice.body())?.move_to(dice.pose())?;
        Values set_linear_velocity => world.body_mut(dice.body())?.set_linear_velocity(dice.vector::<S>(20.0))?;
        Values set_angular_velocity => world.body_mut(dice.body())?.set_angular_velocity(dice.vector::<S>(20.0))?;
        Values set_state => {
            let state = BodyState::new(dice.pose(), dice.vector::<S>(3.0), dice.vector::<S>(3.0));
            world.body_mut(dice.body())?.set_state(state)?
        };
        Values apply_force => world.body_mut(dice.body())?.apply_force(dice.vector::<S>(100.0))?;
        Values apply_force_at => {
            world.body_mut(dice.body())?.apply_force_at(dice.vector::<S>(100.0), dice.point::<S>())?
        };
        Values apply_torque => world.body_mut(dice.body())?.apply_torque(dice.vector::<S>(10.0))?;
        Values apply_impulse => world.body_mut(dice.body())?.apply_impulse(dice.vector::<S>(10.0))?;
        Values apply_impulse_at => {
            world.body_mut(dice.body())?.apply_impulse_at(dice.vector::<S>(10.0), dice.point::<S>())?
        };
        Values apply_angular_impulse => world.body_mut(dice.body())?.apply_angular_impulse(dice.vector::<S>(1.0))?;
        Values set_gravity_scale => world.body_mut(dice.body())?.set_gravity_scale(dice.number(-1.0, 2.0))?;
        Values set_damping => world.body_mut(dice.body())?.set_damping(dice.number(0.0, 2.0), dice.number(0.0, 2.0))?;
        Values set_locked_axes => world.body_mut(dice.body())?.set_locked_axes(dice.locks())?;
        Values set_mass_properties => world.body_mut(dice.body())?.set_mass_properties(dice.mass())?;
        Values set_kind => {
            world.body_mut(dice.body())?.set_kind(dice.pick(&[Fixed, Kinematic, Dynamic, Dynamic, Link]))?
        };
        Handles set_enabled * 2 => world.body_mut(dice.body())?.set_enabled(!dice.one_in(3));
        Handles set_continuous => world.body_mut(dice.body())?.set_continuous(dice.flag());
        Handles set_can_sleep => world.body_mut(dice.body())?.set_can_sleep(dice.flag());
        Handles wake => world.body_mut(dice.body())?.wake();
        Handles set_user_data => world.body_mut(dice.body())?.set_user_data(dice.bits());
        Values set_excluded => world.set_excluded(dice.body(), dice.body(), dice.flag())?;
        Handles read_body => {
            let it = world.body(dice.body())?;
            let contacts = it.contacts().map(|it| (it.parties(), it.parts(), it.points().last(), it.force()));
            _ = (it.center_of_mass(), it.velocity_at(dice.point::<S>()), it.kinetic_energy(), it.contact_wrench());
            _ = (contacts.last(), it.constraints().count(), it.colliders().count(), it.spawn(), it.name());
        };

        Values add_collider * 2 => world.add_collider(dice.body(), &random::collider(dice)?)?;
        Handles remove_collider => world.remove_collider(dice.collider())?;
        Values set_shape => world.collider_mut(dice.collider())?.set_shape(random::shape(dice)?)?;
        Values set_local_pose => world.collider_mut(dice.collider())?.set_local_pose(dice.local_pose())?;
        Values set_material => world.collider_mut(dice.collider())?.set_material(random::material(dice))?;
        Handles set_filter => world.collider_mut(dice.collider())?.set_filter(dice.filter());
        Handles set_hooked => world.collider_mut(dice.collider())?.set_hooked(dice.flag());
        Handles set_collider_data => world.collider_mut(dice.collider())?.set_user_data(dice.bits());
        Handles read_collider => {
            let it = world.collider(dice.collider())?;
            (it.pose(), it.aabb(), it.material(), it.color(), it.contacts().count(), it.occupants().count())
        };
    )
}

pub fn constraints<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Values add_constraint * 3 => {
            world.add_constraint(dice.body_or_world(), dice.body_or_world(), &random::constraint(dice))?
        };
        Handles remove_constraint => world.remove_constraint(dice.constraint())?;
        Values set_motor => world.constraint_mut(dice.constraint())?.set_motor(dice.axis(), dice.maybe(random::motor))?;
        Values set_orientation_motor => {
            world.constraint_mut(dice.constraint())?.set_orientation_motor(dice.maybe(random::motor))?
        };
        Values set_target_orientation => {
            world.constraint_mut(dice.constraint())?.set_target_orientation(dice.rotation::<S>())?
        };
        Values set_range => world.constraint_mut(dice.constraint())?.set_range(dice.axis(), dice.maybe(Dice::range))?;
        Values set_frames => world.constraint_mut(dice.constraint())?.set_frames(dice.local_pose(), dice.local_pose())?;
        Values set_breaking => {
            let [force, torque] = [(); 2].map(|()| dice.maybe(|dice| dice.within(1.0, 1e3)));
            world.constraint_mut(dice.constraint())?.set_breaking(force, torque)?
        };
        Handles enable_constraint => world.constraint_mut(dice.constraint())?.set_enabled(dice.flag());
        Handles set_constraint_data => world.constraint_mut(dice.constraint())?.set_user_data(dice.bits());
        Handles read_constraint => {
            let (it, axis) = (world.constraint(dice.constraint())?, dice.axis());
            (it.bodies(), it.world_frames(), it.position(axis), it.velocity(axis), it.motor_force(axis), it.reaction())
        };

        Values add_compliant_distance => {
            world.add_compliant_distance(dice.body_or_world(), dice.body_or_world(), &random::compliant_distance(dice))?
        };
        Handles remove_compliant_distance => world.remove_compliant_distance(dice.distance())?;
        Values set_length => world.compliant_distance_mut(dice.distance())?.set_length(dice.number(0.1, 2.0))?;
        Values set_compliance => world.compliant_distance_mut(dice.distance())?.set_compliance(dice.number(0.0, 0.1))?;
        Handles read_compliant_distance => {
            world.compliant_distance(dice.distance()).map(|it| (it.ends(), it.extension(), it.tension()))?
        };
    )
}

pub fn characters_and_vehicles<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Values add_character * 2 => world.add_character(&random::character(dice))?;
        Handles remove_character => world.remove_character(dice.character())?;
        Values walk => world.character_mut(dice.character())?.walk(dice.vector::<S>(5.0))?;
        Values jump => world.character_mut(dice.character())?.jump(dice.number(0.0, 6.0))?;
        Values set_vertical_speed => world.character_mut(dice.character())?.set_vertical_speed(dice.number(-6.0, 6.0))?;
        Handles set_crouching => world.character_mut(dice.character())?.set_crouching(dice.flag());
        Values place_character => world.character_mut(dice.character())?.set_position(dice.point::<S>())?;
        Values set_up => world.character_mut(dice.character())?.set_up(dice.vector::<S>(1.0))?;
        Values set_character_gravity => {
            world.character_mut(dice.character())?.set_gravity(dice.flag().then(|| dice.number(0.0, 20.0)))?
        };
        Handles read_character => {
            world.character(dice.character()).map(|it| (it.body(), it.collider(), it.ground(), it.hits(), it.height()))?
        };

        Values add_vehicle * 3 => world.add_vehicle(dice.body(), &random::vehicle(dice))?;
        Handles remove_vehicle => world.remove_vehicle(dice.vehicle())?;
        Values set_throttle => world.vehicle_mut(dice.vehicle())?.set_throttle(dice.number(0.0, 1.0))?;
        Values set_brake => world.vehicle_mut(dice.vehicle())?.set_brake(dice.number(0.0, 1.0))?;
        Values set_handbrake => world.vehicle_mut(dice.vehicle())?.set_handbrake(dice.number(0.0, 1.0))?;
        Values set_clutch => world.vehicle_mut(dice.vehicle())?.set_clutch(dice.number(0.0, 1.0))?;
        Values set_steering => world.vehicle_mut(dice.vehicle())?.set_steering(dice.number(-1.0, 1.0))?;
        Values set_gear => world.vehicle_mut(dice.vehicle())?.set_gear((dice.count(0..=3) as i32).wrapping_sub(1))?;
        Handles read_vehicle => {
            let it = world.vehicle(dice.vehicle())?;
            (it.speed(), it.engine_torque(), it.wheels().map(|it| (it.pose(), it.compression(), it.contact())).last())
        };
    )
}

/// A deformable, and one of its vertices.
fn vertex<S: Number>(world: &World<S>, dice: &mut Dice) -> Outcome<(DeformableHandle, u32)> {
    let it = world.deformable(dice.deformable())?;
    let end = if dice.flag() { 2 } else { it.vertex_count() };
    Ok((it.handle(), dice.index(end) as u32))
}

/// A deformable, and a vector for each of its vertices.
fn field<S: Number>(world: &World<S>, dice: &mut Dice) -> Outcome<(DeformableHandle, Vec<Vec3<S>>)> {
    let it = world.deformable(dice.deformable())?;
    let count = dice.length(it.vertex_count());
    Ok((it.handle(), dice.calmly(1.0 + count as f64, |dice| (0..count).map(|_| dice.point()).collect())))
}

pub fn deformables<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Values add_deformable * 3 => world.add_deformable(&dice.calmly(2.0, random::deformable)?)?;
        Handles remove_deformable => world.remove_deformable(dice.deformable())?;
        Values pin => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.pin(vertex, dice.body_or_world())?
        };
        Values pin_all => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.pin_all(&[0, vertex], dice.body_or_world())?
        };
        Values clamp => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.clamp(vertex, dice.body_or_world())?
        };
        Values unpin => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.unpin(vertex)?
        };
        Values move_pin => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.move_pin(vertex, dice.point::<S>())?
        };
        Values push_vertex => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.apply_force(vertex, dice.vector::<S>(10.0))?
        };
        Values strike_vertex => {
            let (it, vertex) = vertex(world, dice)?;
            world.deformable_mut(it)?.apply_impulse(vertex, dice.vector::<S>(0.1))?
        };
        Values set_vertices => {
            let (it, positions) = field(world, dice)?;
            world.deformable_mut(it)?.set_vertices(&positions)?
        };
        Values set_velocities => {
            let (it, velocities) = field(world, dice)?;
            world.deformable_mut(it)?.set_velocities(&velocities)?
        };
        Values transform => world.deformable_mut(dice.deformable())?.transform(dice.local_pose())?;
        Values set_fluid => world.deformable_mut(dice.deformable())?.set_fluid(random::fluid(dice))?;
        Values set_pressure => world.deformable_mut(dice.deformable())?.set_pressure(dice.number(0.0, 500.0))?;
        Values damp_deformable => {
            world.deformable_mut(dice.deformable())?.set_damping(dice.number(0.0, 9.0), dice.number(0.0, 2.0))?
        };
        Values coat_deformable => world.deformable_mut(dice.deformable())?.set_material(random::material(dice))?;
        Values set_substeps => {
            world.deformable_mut(dice.deformable())?.set_substeps(dice.flag().then(|| dice.count(1..=4)))?
        };
        Handles filter_deformable => world.deformable_mut(dice.deformable())?.set_filter(dice.filter());
        Handles set_self_collision => world.deformable_mut(dice.deformable())?.set_self_collision(dice.flag());
        Handles enable_deformable => world.deformable_mut(dice.deformable())?.set_enabled(!dice.one_in(3));
        Handles wake_deformable => world.deformable_mut(dice.deformable())?.wake();
        Handles set_deformable_data => world.deformable_mut(dice.deformable())?.set_user_data(dice.bits());
        Values read_deformable => {
            let (it, vertex) = vertex(world, dice)?;
            let it = world.deformable(it)?;
            it.normals(&mut Vec::new());
            _ = (it.segment_frames().last(), it.aabb(), it.center_of_mass(), it.linear_velocity(), it.volume());
            (it.pressure(), it.total_pin_force(), it.vertex(vertex)?, it.pin_force(vertex)?)
        };
    )
}

pub fn scan<S: Number>(dice: &mut Dice, scene: &Scene) -> Outcome<RayScan<S>> {
    let range = dice.number(1.0, 5.0);
    let it = if dice.flag() {
        RayScan::on_link(body_name(dice, scene), range)
    } else {
        RayScan::on_site(site_name(dice, scene), range)
    };
    let it = it?.with_ray(dice.vector::<S>(0.3), dice.vector::<S>(1.0))?.with_yaw_only(dice.flag());
    let side = dice.count(1..=2) as u16;
    Ok(it.with_grid(dice.vector::<S>(0.3), [side; 2], dice.number(0.1, 0.3))?)
}

pub fn spawns<S: Number>() -> Vec<Operation<S>> {
    operations!(|world, dice, kit| in World:
        Values spawn * 3 => world.spawn(&scenes::scene(dice)?)?;
        Values spawn_edited => world.spawn(&kit.scene)?;
        Handles despawn => world.despawn(dice.spawn())?;
        Values set_qpos => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_qpos(&dice.numbers(it.get().qpos_count(), -1.0, 1.0))?
        };
        Values set_qvel => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_qvel(&dice.numbers(it.get().dof_count(), -3.0, 3.0))?
        };
        Values set_ctrl => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_ctrl(&dice.numbers(it.get().ctrl().len(), -1.0, 1.0))?
        };
        Values set_act => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_act(&dice.numbers(it.get().act().len(), -1.0, 1.0))?
        };
        Values set_control => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_control(&actuator_name(dice, it.get().scene()), dice.number(-1.0, 1.0))?
        };
        Values set_keyframe => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_keyframe(&scenes::keyframe(dice, it.get().scene())?)?
        };
        Values apply_joint_forces => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.apply_joint_forces(&dice.numbers(it.get().dof_count(), -10.0, 10.0))?
        };
        Values set_joint_damping => {
            let mut it = world.spawned_mut(dice.spawn())?;
            it.set_joint_damping(&joint_name(dice, it.get().scene()), dice.number(0.0, 2.0))?
        };
        Values set_wind => world.spawned_mut(dice.spawn())?.set_wind(dice.vector::<S>(5.0))?;
        Values write_quantity * 5 => {
            let (mut it, quantity) = (world.spawned_mut(dice.spawn())?, dice.pick(Quantity::ALL));
            let mut row = vec![S::ZERO; it.get().width(quantity)];
            it.get().read(quantity, &mut row)?;
            it.write(quantity, &dice.altered(row))?;
            // Gravity is the whole world's.
            kit.twin.set_settings(world.settings())?
        };
        Values read_quantity => {
            let (it, quantity) = (world.spawned(dice.spawn())?, dice.pick(Quantity::ALL));
            (it.parts(quantity), it.read(quantity, &mut dice.room(it.width(quantity)))?)
        };
        Values spawn_dynamics => {
            let mut it = world.spawned_mut(dice.spawn())?;
            let dofs = it.get().dof_count();
            (it.mass_matrix(&mut dice.room(dofs * dofs))?, it.bias_forces(&mut dice.room(dofs))?)
        };
        Values read_spawn => {
            let it = world.spawned(dice.spawn())?;
            _ = (it.joint_frames(), it.sensors().last(), it.sensor("sensor0"), it.constraint("constraint"));
            _ = (it.deformable("soft"), it.collider(&collider_name(dice, it.scene())));
            let (joint, tendon) = (joint_name(dice, it.scene()), tendon_name(dice, it.scene()));
            _ = (it.joint_position(&joint), it.joint_velocity(&joint), it.joint_actuator_force(&joint));
            _ = (it.tendon_length(&tendon), it.tendon_velocity(&tendon), it.tendon_limit_force(&tendon));
            _ = (it.joint_reaction(&joint), it.actuator_force(&actuator_name(dice, it.scene())));
            it.read_state(&mut dice.room(it.qpos_count()), &mut dice.room(it.dof_count()))?
        };
        Values read_frame => {
            let it = world.spawned(dice.spawn())?;
            let (link, site) = (body_name(dice, it.scene()), site_name(dice, it.scene()));
            let frame = if dice.flag() { it.link(&link) } else { it.site(&site) }?;
            (frame.pose(), frame.velocity(), frame.jacobian(&mut dice.room(6 * it.dof_count()))?)
        };
        Values scan_rays => {
            let it = world.spawned(dice.spawn())?;
            let scan = scan(dice, it.scene())?;
            it.scan(&scan, &mut dice.room(scan.ray_count()))?
        };
    )
}
