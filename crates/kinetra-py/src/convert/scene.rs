//! The items of a scene.

use kinetra::math::{Pose, Quat, Vec3};
use kinetra::{
    Activation, Actuator, Body, BodyId, Collider, ColliderMass, CompliantDistance, Constraint, ConstraintAxis,
    ContactChoice, ContactPair, Coupling, Deformable, DeformableMass, Elements, FluidEllipsoid, Joint, JointKind,
    Keyframe, Material, Motor, Pin, Sensor, SensorField, SensorKind, SensorTarget, Shape, Site, Tendon, TendonPath,
    Transmission, Visual, VisualGeometry, Warning, Waypoint,
};
use kinetra_record::{Reader, Record, Value};
use pyo3::prelude::*;

use super::macros::chosen;
use super::{FromPython, Object, Target, ToPython, choices, described, field, items, require_class};
use crate::error::{Outcome, invalid};
use crate::pickle;

choices! {
    JointKind { "hinge" Hinge, "slide" Slide, "ball" Ball, "free" Free }
    VisualGeometry {
        "shape" Shape(shape), "mesh_file" MeshFile { path, scale }, "triangles" Triangles { vertices, triangles },
    }
    Transmission {
        "joint" Joint(name), "joint_in_parent" JointInParent(name), "tendon" Tendon(name), "site" Site(name),
        "site_from" SiteFrom { site, reference }, "slider_crank" SliderCrank { crank, slider, rod_length },
        "adhesion" Adhesion(body), "idle" Idle,
    }
    Activation { "integrator" Integrator, "filter" Filter(lag), "exact_filter" ExactFilter(lag) }
    TendonPath { "fixed" Fixed(joints), "spatial" Spatial(waypoints) }
    Waypoint { "site" Site(name), "wrap" Wrap { shape, side }, "pulley" Pulley(divisor) }
    SensorKind {
        "position" Position, "velocity" Velocity, "acceleration" Acceleration, "orientation" Orientation,
        "x_axis" XAxis, "y_axis" YAxis, "z_axis" ZAxis, "angular_velocity" AngularVelocity,
        "angular_acceleration" AngularAcceleration, "angular_momentum" AngularMomentum, "actuator_force" ActuatorForce,
        "limit_distance" LimitDistance, "limit_velocity" LimitVelocity, "limit_force" LimitForce,
        "accelerometer" Accelerometer, "gyro" Gyro, "velocimeter" Velocimeter, "magnetometer" Magnetometer(field),
        "force" Force, "torque" Torque, "touch" Touch, "rangefinder" Rangefinder, "inside" Inside,
        "distance" Distance, "distance_normal" DistanceNormal, "nearest_points" NearestPoints,
        "contacts" Contacts { slots, choice }, "clock" Clock, "kinetic_energy" KineticEnergy,
        "potential_energy" PotentialEnergy, "idle" Idle(size),
    }
    SensorTarget {
        "joint" Joint(name), "tendon" Tendon(name), "actuator" Actuator(name), "body" Body(name),
        "center_of_mass" CenterOfMass(name), "subtree" Subtree(name), "collider" Collider(name), "site" Site(name),
    }
    ContactChoice { "first" First, "deepest" Deepest, "strongest" Strongest, "net" Net }
    SensorField {
        "found" Found, "force" Force, "torque" Torque, "distance" Distance, "point" Point, "normal" Normal,
        "tangent" Tangent, "velocity" Velocity, "angular_velocity" AngularVelocity, "direction" Direction,
        "origin" Origin,
    }
    ConstraintAxis {
        "x" X, "y" Y, "z" Z, "swing_x" SwingX, "swing_y" SwingY, "twist" Twist, "distance" Distance, "cone" Cone,
        "gear" Gear,
    }
    Elements { "cloth" Cloth(triangles), "rope" Rope(segments), "rods" Rods(strands), "solid" Solid(tetrahedra) }
}

const WATER: f64 = 1000.0;

described! {
    Body = Body::fixed(); {
        name, position = pose.translation, rotation = pose.rotation, joints, colliders, sites, visuals,
        mass_properties, inertia_axes, fluid_ellipsoids, ray_surfaces, gravity_compensation, is_kinematic = kinematic,
        self_collision, linear_velocity, angular_velocity, linear_damping, angular_damping, locked_axes, continuous,
        can_sleep, user_data,
    }
    Joint = Joint::free(); {
        name, kind, axis, anchor, reference, initial_position, range, armature, damping, stiffness, spring_rest,
        friction_loss, actuator_force_range, actuators_compensate_gravity, limit_softness, friction_softness,
    }
    Collider = Collider::plane(); {
        name, shape, position = pose.translation, rotation = pose.rotation, material, filter, trigger, hooked, color,
        user_data,
    }
    + [mass, density]
        |it: &Collider| match it.mass {
            ColliderMass::Total(mass) => (Some(mass), WATER),
            ColliderMass::Density(density) => (None, density),
            _ => (None, f64::NAN),
        },
        |it: &mut Collider, mass: Option<f64>, density| {
            it.mass = mass.map_or(ColliderMass::Density(density), ColliderMass::Total);
        };
    Site = Site::new(""); { name, position = pose.translation, rotation = pose.rotation, shape }
    Visual = Visual::new(VisualGeometry::Shape(Shape::plane())); {
        name, geometry, position = pose.translation, rotation = pose.rotation, color,
    }
    FluidEllipsoid = FluidEllipsoid::new(Vec3::ZERO); {
        radii, position = pose.translation, rotation = pose.rotation, blunt_drag, slender_drag, angular_drag,
        kutta_lift, magnus_lift,
    }
    Actuator = Actuator::idle(); {
        name, transmission, gear, axes, gain, gain_slopes, bias, damping_ratio, activation, acts_early, control_range,
        activation_range, force_range, speed_limit, initial_control, enabled,
    }
    Tendon = Tendon::spatial([]); {
        name, path, range, stiffness, spring_rest, damping, armature, friction_loss, actuator_force_range,
        limit_softness, friction_softness,
    }
    Coupling = Coupling::constant("", 0.0); { name, follower, leader, coefficients, softness }
    ContactPair = ContactPair::new("", "", Material::default()); {
        name, colliders, material, second_friction, friction_solref,
    }
    Sensor = Sensor::new(SensorKind::Clock); { name, kind, target, reference, cutoff, fields }
    Keyframe = Keyframe::new(""); { name, time, qpos, qvel, ctrl, act, kinematic_poses }
    Motor = Motor::velocity(0.0, 0.0); { target_position, target_velocity, stiffness, damping, force_limit }
    CompliantDistance = CompliantDistance::new(0.0, 0.0); { name, anchors, length, compliance, damping, substeps }
    Deformable = Deformable::rope([Vec3::ZERO; 0], 0.0); {
        name, position = pose.translation, rotation = pose.rotation, vertices, elements, weld, radius,
        youngs_modulus, poissons_ratio, shear_modulus, stretch_stiffness, shear_stiffness, bending_stiffness,
        pressure, tethers, damping, linear_damping, drag, linear_velocity, angular_velocity, material, filter,
        self_collision, substeps, pins, color, user_data,
    }
    + [mass, vertex_mass, density]
        |it: &Deformable| match it.mass {
            DeformableMass::Total(mass) => (Some(mass), None, WATER),
            DeformableMass::PerVertex(mass) => (None, Some(mass), WATER),
            DeformableMass::Density(density) => (None, None, density),
            _ => (None, None, f64::NAN),
        },
        |it: &mut Deformable, mass: Option<f64>, vertex_mass: Option<f64>, density| {
            let given = mass.map(DeformableMass::Total).or(vertex_mass.map(DeformableMass::PerVertex));
            it.mass = given.unwrap_or(DeformableMass::Density(density));
        };
    Pin = Deformable::rope([Vec3::ZERO; 0], 0.0).with_pins([0]).pins.remove(0); { vertex, body, clamped }
}

impl ToPython for Warning {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        self.to_string().to_python(target)
    }
}

/// Python has the number that a saved scene has.
impl ToPython for BodyId {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        pickle::from_bytes::<usize>(&pickle::to_bytes(self))?.to_python(target)
    }
}

impl FromPython for BodyId {
    fn from_python(object: &Object) -> Outcome<Self> {
        let number = Value::Whole(u64::from_python(object)?);
        Self::read_from(&number, &mut Reader::new(&[], false, 0)).map_err(|fault| invalid(fault.problem()))
    }
}

/// Rust keeps a constraint's axes to itself, so it is made by its builders, and never goes back.
impl FromPython for Constraint {
    fn from_python(object: &Object) -> Outcome<Self> {
        const CLASS: &str = "Constraint";
        require_class(object, CLASS)?;
        let (kind, sizes) = chosen(&object.getattr("kind")?)?;
        let sizes = sizes.iter().map(f64::from_python).collect::<Outcome<Vec<_>>>();
        let sizes = sizes.map_err(|error| error.within(object.py(), "Constraint.kind"))?;
        let mut it = match (kind.as_str(), &sizes[..]) {
            ("fixed", []) => Self::fixed(),
            ("ball", []) => Self::ball(),
            ("hinge", []) => Self::hinge(),
            ("slider", []) => Self::slider(),
            ("six_axis", []) => Self::six_axis(),
            ("distance", &[length]) => Self::distance(length),
            ("rope", &[length]) => Self::rope(length),
            ("gear", &[ratio]) => Self::gear(ratio),
            ("spring", &[length, stiffness, damping]) => Self::spring(length, stiffness, damping),
            _ => return Err(invalid("make a constraint by one of its class methods")),
        };
        let [anchor_a, anchor_b]: [Vec3<f64>; 2] = field(object, CLASS, "anchors")?;
        let [rotation_a, rotation_b]: [Quat<f64>; 2] = field(object, CLASS, "rotations")?;
        it.frames = [Pose::new(anchor_a, rotation_a), Pose::new(anchor_b, rotation_b)];
        if let Some([on_a, on_b]) = field::<Option<[Vec3<f64>; 2]>>(object, CLASS, "axes")? {
            it = it.with_axes(on_a, on_b);
        }
        if let Some([lowest, highest]) = field::<Option<[f64; 2]>>(object, CLASS, "range")? {
            it = it.with_range(lowest, highest);
        }
        if let Some(motor) = field(object, CLASS, "motor")? {
            it = it.with_motor(motor);
        }
        for pair in items(&object.getattr("axis_ranges")?.call_method0("items")?)? {
            it = match <(_, Option<[f64; 2]>)>::from_python(&pair)? {
                (axis, Some([lowest, highest])) => it.with_axis_range(axis, lowest, highest),
                (axis, None) => it.with_free_axis(axis),
            };
        }
        for pair in items(&object.getattr("axis_motors")?.call_method0("items")?)? {
            let (axis, motor) = FromPython::from_python(&pair)?;
            it = it.with_axis_motor(axis, motor);
        }
        if let Some((target, motor)) = field::<Option<(Quat<f64>, Motor)>>(object, CLASS, "orientation_motor")? {
            it = it.with_orientation_motor(target, motor);
        }
        macro_rules! take {
            ($($name:ident),*) => { $(it.$name = field(object, CLASS, stringify!($name))?;)* };
        }
        take!(name, break_force, break_torque, collide_connected, enabled, softness, torque_scale, user_data);
        Ok(it)
    }
}
