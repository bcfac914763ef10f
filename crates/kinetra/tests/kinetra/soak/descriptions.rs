//! Random shapes, bodies, constraints, characters, vehicles, deformables and settings.

use kinetra::math::Scalar;
use kinetra::prelude::*;
use kinetra::vehicle::*;
use kinetra::*;

use super::Outcome;
use super::dice::Dice;

/// Gives some fields of a description new values, each with a chance of one in so many.
macro_rules! vary {
    ($dice:ident, $odds:literal, $it:ident { $($($field:ident).+: $value:expr),* $(,)? }) => {$(
        if $dice.one_in($odds) {
            $it.$($field).+ = $value;
        }
    )*};
}

pub(super) use vary;

const TETRAHEDRON: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];

/// A rough tetrahedron.
pub fn mesh(dice: &mut Dice) -> (Vec<Vec3<f64>>, Vec<[u32; 3]>) {
    let size = dice.within(0.3, 0.6);
    dice.calmly(4.0, |dice| {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|it| (it + dice.vector::<f64>(0.1)) * size);
        let mut triangles = TETRAHEDRON[..dice.length(4).min(4)].to_vec();
        if dice.is_wild() {
            triangles.push([(); 3].map(|()| dice.index(4) as u32));
        }
        (corners.into(), triangles)
    })
}

/// One that a moving body may carry.
pub fn solid(dice: &mut Dice) -> Outcome<Shape<f64>> {
    let [a, b, c] = dice.array(0.05, 0.4);
    Ok(match dice.below(9) {
        0 => Shape::sphere(a),
        1 => Shape::capsule(a, b),
        2 => Shape::cylinder(a, b),
        3 => Shape::cone(a, b),
        4 => Shape::ellipsoid([a, b, c]),
        5 => Shape::convex_hull(&mesh(dice).0),
        6 => Shape::compound([(dice.local_pose(), Shape::cuboid([a, b, c])?), (dice.local_pose(), solid(dice)?)]),
        _ => Shape::cuboid([a, b, c]),
    }?)
}

pub fn shape<S: Scalar>(dice: &mut Dice) -> Outcome<Shape<S>> {
    Ok(any_shape(dice)?.cast()?)
}

fn any_shape(dice: &mut Dice) -> Outcome<Shape<f64>> {
    Ok(match dice.below(16) {
        0 => Shape::plane(),
        1 => {
            let (vertices, triangles) = mesh(dice);
            let per_triangle: Vec<_> = (0..dice.length(triangles.len())).map(|_| dice.index(1) as u16).collect();
            Shape::triangle_mesh(&vertices, &triangles)?.with_materials(&[material(dice)], &per_triangle)?
        }
        2 => {
            let (heights, columns) = (dice.numbers(9, -0.2, 0.2), dice.count(3..=3) as usize);
            let field = Shape::height_field(&heights, columns, dice.array(0.5, 1.0), dice.within(0.1, 0.5))?;
            field.with_holes(&(0..dice.length(8)).map(|_| dice.one_in(6)).collect::<Vec<_>>())?
        }
        _ => solid(dice)?,
    })
}

pub fn softness(dice: &mut Dice) -> Softness {
    let mut it = Softness::default();
    vary!(
        dice,
        3,
        it {
            solref: [dice.within(0.01, 0.1), dice.within(0.3, 1.5)],
            solimp: [
                dice.within(0.5, 0.9),
                dice.within(0.9, 0.99),
                dice.within(1e-3, 0.01),
                0.5,
                dice.within(1.0, 3.0)
            ],
            margin: dice.within(0.0, 0.02),
        }
    );
    it
}

pub fn material(dice: &mut Dice) -> Material {
    use CombineRule::*;
    let (mut it, rules) = (Material::default(), [Average, GeometricMean, Min, Multiply, Max]);
    vary!(
        dice,
        5,
        it {
            friction: dice.within(0.0, 1.5),
            restitution: dice.within(0.0, 1.0),
            rolling_friction: dice.within(0.0, 0.05),
            torsional_friction: dice.within(0.0, 0.05),
            friction_rule: dice.pick(&rules),
            restitution_rule: dice.pick(&rules),
            priority: dice.count(0..=1) as i32,
            surface_velocity: dice.vector(1.0),
            condim: Some(if dice.is_wild() { 2 } else { dice.pick(&[1, 3, 4, 6]) }),
            softness: softness(dice),
            gap: dice.within(0.0, 0.01),
        }
    );
    it
}

pub fn collider(dice: &mut Dice) -> Outcome<Collider> {
    let mut it = Collider::new(any_shape(dice)?).with_trigger(dice.one_in(8)).with_hooked(dice.one_in(4));
    vary!(
        dice,
        3,
        it {
            pose: dice.local_pose(),
            mass: ColliderMass::Density(dice.within(100.0, 3000.0)),
            mass: ColliderMass::Total(dice.within(0.1, 50.0)),
            material: material(dice),
            filter: dice.filter(),
            color: Some(dice.array(0.0, 1.0).map(|it| it as f32)),
        }
    );
    Ok(it)
}

pub fn visual(dice: &mut Dice) -> Outcome<Visual> {
    let geometry = if dice.flag() {
        VisualGeometry::Shape(any_shape(dice)?)
    } else {
        let (vertices, triangles) = mesh(dice);
        VisualGeometry::Triangles { vertices: vertices.into(), triangles: triangles.into() }
    };
    Ok(Visual::new(geometry).with_pose(dice.local_pose()))
}

pub fn body(dice: &mut Dice) -> Outcome<Body> {
    let kind = dice.below(6);
    let mut it = [Body::fixed, Body::kinematic, Body::dynamic][kind.min(2)]().with_pose(dice.pose());
    it.colliders = (0..dice.pick(&[0, 1, 1, 1, 1, 2])).map(|_| collider(dice)).collect::<Outcome<_>>()?;
    if kind > 0 {
        vary!(dice, 2, it { linear_velocity: dice.vector(5.0), angular_velocity: dice.vector(5.0) });
    }
    vary!(
        dice,
        6,
        it {
            mass_properties: Some(dice.mass()),
            visuals: vec![visual(dice)?],
            gravity_compensation: dice.within(0.0, 1.5),
            linear_damping: dice.within(0.0, 2.0),
            angular_damping: dice.within(0.0, 2.0),
            locked_axes: dice.locks(),
            continuous: true,
            can_sleep: false,
        }
    );
    Ok(it)
}

pub fn motor(dice: &mut Dice) -> Motor {
    let mut it = Motor::position(dice.within(-1.0, 1.0), dice.within(0.0, 500.0), dice.within(0.0, 20.0));
    vary!(dice, 3, it { target_velocity: dice.within(-3.0, 3.0), force_limit: Some(dice.within(1.0, 100.0)) });
    it
}

pub fn constraint(dice: &mut Dice) -> Constraint {
    let [least, most] = dice.range();
    let mut it = match dice.below(12) {
        0 => Constraint::fixed(),
        1 => Constraint::ball(),
        2 => Constraint::ball().with_cone(most).with_twist(least, most),
        3 => Constraint::ball().with_orientation_motor(dice.rotation::<f64>(), motor(dice)),
        4 => Constraint::hinge().with_axes(dice.vector::<f64>(1.0), dice.vector::<f64>(1.0)).with_motor(motor(dice)),
        5 => Constraint::hinge().with_range(least, most),
        6 => Constraint::slider().with_range(least, most).with_motor(motor(dice)),
        7 => Constraint::distance(most),
        8 => Constraint::rope(most),
        9 => Constraint::spring(most, dice.within(1.0, 500.0), dice.within(0.0, 20.0)),
        10 => Constraint::gear(least),
        _ => {
            let it = Constraint::six_axis().with_free_axis(dice.axis()).with_axis_range(dice.axis(), least, most);
            it.with_locked_axis(dice.axis(), dice.within(0.0, 0.5)).with_axis_motor(dice.axis(), motor(dice))
        }
    };
    vary!(
        dice,
        4,
        it {
            frames: [dice.local_pose(), dice.local_pose()],
            break_force: Some(dice.within(10.0, 1e4)),
            break_torque: Some(dice.within(10.0, 1e4)),
            collide_connected: true,
            enabled: dice.flag(),
            softness: softness(dice),
            torque_scale: dice.within(0.5, 2.0),
        }
    );
    it
}

pub fn compliant_distance(dice: &mut Dice) -> CompliantDistance {
    let mut it = CompliantDistance::new(dice.within(0.1, 1.5), dice.within(0.0, 0.01));
    vary!(
        dice,
        3,
        it {
            anchors: [dice.vector(0.3), dice.vector(0.3)],
            damping: dice.within(0.0, 5.0),
            substeps: Some(dice.count(1..=4)),
        }
    );
    it
}

pub fn character(dice: &mut Dice) -> Character {
    let mut it = Character::at(dice.point::<f64>());
    vary!(
        dice,
        5,
        it {
            up: Some(dice.vector(1.0)),
            radius: dice.within(0.2, 0.35),
            height: dice.within(1.4, 2.0),
            crouched_height: Some(dice.within(0.9, 1.2)),
            skin: dice.within(0.005, 0.03),
            step_height: dice.within(0.0, 0.4),
            max_slope: dice.within(0.3, 1.2),
            snap_distance: dice.within(0.0, 0.4),
            mass: dice.within(20.0, 100.0),
            strength: dice.within(0.0, 1e3),
            gravity: Some(dice.within(0.0, 20.0)),
            filter: dice.filter(),
        }
    );
    it
}

fn wheel(dice: &mut Dice, mut it: Wheel) -> Wheel {
    vary!(dice, 24, it {
        position: dice.vector(1.0),
        radius: dice.within(0.2, 0.5),
        width: dice.within(0.1, 0.3),
        inertia: dice.within(0.5, 2.0),
        max_steering: dice.within(-0.6, 0.6),
        drive: dice.within(0.0, 1.0),
        brake_torque: dice.within(0.0, 2e3),
        handbrake_torque: dice.within(0.0, 2e3),
        suspension.frequency: dice.within(1.0, 3.0),
        suspension.damping_ratio: dice.within(0.2, 1.0),
        suspension.bump: dice.within(0.05, 0.2),
        suspension.droop: dice.within(0.05, 0.2),
        tyre.friction: dice.within(1.0, 1.5),
        tyre.sliding_friction: dice.within(0.5, 0.8),
        tyre.road_friction: dice.within(0.5, 1.0),
        tyre.peak_slip_ratio: dice.within(0.05, 0.2),
        tyre.peak_slip_angle: dice.within(0.05, 0.2),
        tyre.rolling_resistance: dice.within(0.0, 0.05),
    });
    it
}

pub fn vehicle(dice: &mut Dice) -> Vehicle {
    let ([wheelbase, track], depth) = (dice.array(0.8, 2.0), dice.within(0.1, 0.4));
    let plain =
        if dice.one_in(3) { Vehicle::two_wheeler(wheelbase, depth) } else { Vehicle::car(wheelbase, track, depth) };
    let (mut it, mut balance) = (plain.map_wheels(|it| wheel(dice, it)), Balance::default());
    vary!(
        dice,
        4,
        balance {
            max_lean: dice.within(0.2, 0.8),
            response_time: dice.within(0.1, 0.5),
            strength: dice.within(0.5, 2.0),
        }
    );
    vary!(dice, 10, it {
        engine.peak_torque: dice.within(50.0, 500.0),
        engine.torque_curve: vec![dice.array(0.0, 0.5), dice.array(0.5, 1.0)],
        engine.idle_speed: dice.within(50.0, 100.0),
        engine.max_speed: dice.within(400.0, 800.0),
        engine.inertia: dice.within(0.1, 0.5),
        engine.braking: dice.within(0.0, 0.3),
        gearbox.ratios: dice.numbers(1, 1.0, 4.0),
        gearbox.reverse_ratio: dice.within(2.0, 4.0),
        gearbox.final_ratio: dice.within(2.0, 4.0),
        gearbox.automatic: false,
        gearbox.shift_time: dice.within(0.0, 0.3),
        gearbox.upshift: dice.within(0.8, 0.95),
        gearbox.downshift: dice.within(0.2, 0.4),
        forward: dice.vector(1.0),
        ackermann: dice.within(0.0, 1.0),
        steering_time: dice.within(0.0, 0.3),
        balance: Some(balance),
        filter: dice.filter(),
    });
    it.cast = dice.pick(&[WheelCast::Ray, WheelCast::Sphere, WheelCast::Cylinder]);
    if dice.one_in(3) {
        it = it.with_anti_roll_bar([0, 1usize.saturating_add(dice.index(1))], dice.within(0.0, 5e3));
    }
    if dice.one_in(3) {
        let mut differential = Differential::limited_slip([2], [3usize.saturating_add(dice.index(1))]);
        vary!(dice, 2, differential { bias_ratio: dice.within(1.0, 4.0), preload: dice.within(0.0, 50.0) });
        it = it.with_differential(differential);
    }
    it
}

pub fn fluid(dice: &mut Dice) -> Fluid {
    Fluid::new(dice.within(0.0, 100.0), dice.within(0.0, 0.1)).with_wind(dice.vector::<f64>(3.0))
}

/// One of a few vertices.
pub fn deformable(dice: &mut Dice) -> Outcome<Deformable> {
    let (ends, radius) = ([(); 2].map(|()| dice.vector::<f64>(0.5)), dice.within(0.005, 0.03));
    let mut it = match dice.below(7) {
        0 => Deformable::cloth_grid(dice.array(0.3, 1.0), [dice.count(2..=4), dice.count(2..=4)])?,
        1 => Deformable::rope_between(ends[0], ends[1], dice.count(1..=5), radius)?,
        2 => Deformable::rod_between(ends[0], ends[1], dice.count(2..=5), radius)?.with_clamps(dice.maybe(|_| 0)),
        3 => Deformable::solid_box(dice.array::<3>(0.1, 0.3), [dice.count(2..=3), 2, 2])?,
        4 => Deformable::solid(mesh(dice).0, [[0, 1, 2, 3u32.saturating_add(dice.index(1) as u32)]]),
        5 => Deformable::rods([mesh(dice).0, mesh(dice).0], radius),
        _ => {
            let (vertices, triangles) = mesh(dice);
            Deformable::cloth(vertices, triangles).with_pressure(dice.within(0.0, 500.0))
        }
    };
    it = it.with_pose(dice.pose()).with_pins(dice.maybe(|dice| dice.index(2) as u32));
    it.substeps = (!dice.one_in(4)).then(|| dice.count(1..=4));
    vary!(
        dice,
        10,
        it {
            weld: false,
            radius: dice.within(0.005, 0.03),
            mass: DeformableMass::Density(dice.within(100.0, 2e3)),
            mass: DeformableMass::Total(dice.within(0.1, 5.0)),
            mass: DeformableMass::PerVertex(dice.within(0.01, 0.5)),
            youngs_modulus: Some(dice.within(1e4, 1e6)),
            poissons_ratio: dice.within(0.0, 0.49),
            shear_modulus: Some(dice.within(1e4, 1e6)),
            stretch_stiffness: Some(dice.within(1e2, 1e4)),
            shear_stiffness: Some(dice.within(1e2, 1e4)),
            bending_stiffness: Some(dice.within(0.0, 0.1)),
            tethers: Some(dice.flag()),
            damping: dice.within(0.0, 10.0),
            linear_damping: dice.within(0.0, 2.0),
            drag: dice.within(0.0, 2.0),
            linear_velocity: dice.vector(3.0),
            angular_velocity: dice.vector(3.0),
            material: material(dice),
            filter: dice.filter(),
            self_collision: true,
        }
    );
    Ok(it)
}

pub fn settings(dice: &mut Dice) -> Settings {
    use Integrator::*;
    let mut it =
        Settings::default().with_solver(dice.pick(&[Solver::Impulse, Solver::Impulse, Solver::Newton, Solver::Pgs]));
    it.integrator = dice.pick(&[Euler, ExplicitEuler, Verlet, Rk4, ImplicitFast, Implicit]);
    it.optimizer.cone = dice.pick(&[FrictionCone::Pyramidal, FrictionCone::Elliptic]);
    // Any count of iterations is valid, and is as slow as it is large.
    it.optimizer.iterations = dice.below(12) as u32;
    vary!(dice, 6, it {
        gravity: dice.vector(10.0),
        optimizer.tolerance: dice.within(0.0, 1e-6),
        optimizer.line_search_iterations: dice.below(20) as u32,
        optimizer.line_search_tolerance: dice.within(0.0, 0.1),
        optimizer.impedance_ratio: dice.within(1.0, 10.0),
        optimizer.softness_rule: SoftnessRule::Series,
        optimizer.warm_start: false,
        optimizer.safe_reference: false,
        optimizer.implicit_damping: false,
        expected_timestep: dice.time_step(),
        substeps: dice.count(1..=6),
        max_substeps: dice.count(1..=32),
        iterations: dice.count(1..=2),
        contacts: dice.flag(),
        continuous: false,
        contact_margin: dice.within(0.005, 0.05),
        max_push_speed: dice.within(1.0, 10.0),
        min_bounce_speed: dice.within(0.0, 1.0),
        min_impact_speed: dice.within(0.0, 1.0),
        sleep: false,
        sleep_speed: dice.within(0.0, 5.0),
        sleep_time: dice.within(0.0, 0.02),
        locked_axes: dice.locks(),
        broad_phase: BroadPhase::SweepAndPrune,
        convex_method: dice.convex_method(),
        instruction_set: dice.pick(math::InstructionSet::ALL),
    });
    it
}
