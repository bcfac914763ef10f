//! A scene in a saved world. Its values are checked when it is spawned again; only its links by index are checked here.

use kinetra_record::{Read, ensure, record, stored_as, variants};

use crate::constraint::{Bound, ConstraintCoordinates, Coordinate, StoredConstraint};
use crate::deformable::StoredDistance;
use crate::keyframe::{JointState, StoredKeyframe};
use crate::scene::Node;
use crate::*;

record!(Scene {
    saved {
        name, options, nodes as "bodies", actuators, tendons, couplings, tendon_couplings, constraints, exclusions,
        pairs, sensors, keyframes, warnings,
    }
    added { deformables, distances }
    check |scene: &mut Scene| scene.check_links()
});

impl Scene {
    fn check_links(&self) -> Read {
        let exists = |id: BodyId| self.get(id).is_ok();
        let mut parents = self.live_nodes().filter_map(|(id, node)| Some((id, node.parent?)));
        ensure(parents.all(|(id, parent)| parent < id && exists(parent)), "a body's parent does not come before it")?;
        let joins = |[a, b]: [Option<BodyId>; 2]| a != b && a.is_none_or(exists) && b.is_none_or(exists);
        let mut joined = self.constraints.iter().map(|it| it.bodies).chain(self.distances.iter().map(|it| it.bodies));
        ensure(joined.all(joins), "a constraint does not join two of its bodies")
    }
}

stored_as!(BodyId: usize, into |id| id.0, from |slot| Ok(Self(slot)));
record!(Node { saved { parent, body } });
record!(Warning { saved { file, line, message } });

record!(SceneOptions {
    saved { timestep, gravity, contacts, parent_collision, fluid, solver, integrator, optimizer, sleep }
});
record!(Fluid { saved { density, viscosity, wind } });
variants!(Solver { Impulse, Pgs, Newton });
variants!(Integrator { Euler, ExplicitEuler, Verlet, Rk4, ImplicitFast, Implicit });
variants!(FrictionCone { Pyramidal, Elliptic });
variants!(SoftnessRule { Average, Series });
record!(OptimizerOptions {
    saved {
        iterations, tolerance, line_search_iterations, line_search_tolerance, cone, impedance_ratio, softness_rule,
        warm_start, safe_reference, implicit_damping,
    }
});

record!(Body {
    saved {
        name, pose, mass_properties, inertia_axes, joints, colliders, visuals, sites, fluid_ellipsoids, ray_surfaces,
        gravity_compensation, kinematic, self_collision, linear_velocity, angular_velocity, linear_damping,
        angular_damping, locked_axes, continuous, can_sleep, user_data,
    }
});
record!(Joint {
    saved {
        name, kind, axis, anchor, reference, initial_position, range, armature, damping, stiffness, spring_rest,
        friction_loss, actuator_force_range, actuators_compensate_gravity, limit_softness, friction_softness,
    }
});
record!(Collider { saved { name, shape, pose, mass, material, filter, trigger, hooked, color, user_data } });
variants!(ColliderMass { Density(density), Total(mass) });
record!(Visual { saved { name, geometry, pose, color } });
variants!(VisualGeometry { Shape(shape), MeshFile { path, scale }, Triangles { vertices, triangles } });
record!(Site { saved { name, pose, shape } });
record!(FluidEllipsoid { saved { radii, pose, blunt_drag, slender_drag, angular_drag, kutta_lift, magnus_lift } });

record!(Actuator {
    saved {
        name, transmission, gear, axes, gain, gain_slopes, bias, damping_ratio, activation, acts_early, control_range,
        activation_range, force_range, speed_limit, initial_control, enabled,
    }
});
variants!(Transmission {
    Joint(joint), JointInParent(joint), Tendon(tendon), Site(site), SiteFrom { site, reference },
    SliderCrank { crank, slider, rod_length }, Adhesion(body), Idle,
});
variants!(Activation { Integrator, Filter(lag), ExactFilter(lag) });

record!(Tendon {
    saved {
        name, path, range, stiffness, spring_rest, damping, armature, friction_loss, actuator_force_range,
        limit_softness, friction_softness,
    }
});
variants!(TendonPath { Fixed(joints), Spatial(waypoints) });
variants!(Waypoint { Site(site), Wrap { shape, side }, Pulley(divisor) });
record!(Coupling { saved { name, follower, leader, coefficients, softness } });

record!(StoredConstraint { saved { bodies, constraint } });
record!(ConstraintCoordinates { saved { all, gear_ratio, target_orientation } });
record!(Coordinate { saved { bound, motor } });
variants!(Bound { Free, Locked(position), Limited(range) });
record!(Motor { saved { target_position, target_velocity, stiffness, damping, force_limit } });
variants!(ConstraintAxis { X, Y, Z, SwingX, SwingY, Twist, Distance, Cone, Gear });

variants!(Elements { Cloth(triangles), Rope(segments), Rods(strands), Solid(tetrahedra) });
variants!(DeformableMass { Density(density), Total(mass), PerVertex(mass) });
record!(Pin { saved { vertex, body, clamped } });
record!(StoredDistance { saved { bodies, distance } });
record!(CompliantDistance { saved { name, anchors, length, compliance, damping, substeps } });

record!(Exclusion { saved { bodies } });
record!(ContactPair { saved { name, colliders, material, second_friction, friction_solref } });

record!(Sensor { saved { name, kind, target, reference, cutoff, fields } });
variants!(SensorKind {
    Position, Velocity, Acceleration, Orientation, XAxis, YAxis, ZAxis, AngularVelocity, AngularAcceleration,
    AngularMomentum, ActuatorForce, LimitDistance, LimitVelocity, LimitForce, Accelerometer, Gyro, Velocimeter,
    Magnetometer(field), Force, Torque, Touch, Rangefinder, Inside, Distance, DistanceNormal, NearestPoints,
    Contacts { slots, choice }, Clock, KineticEnergy, PotentialEnergy, Idle(size),
});
variants!(SensorTarget {
    Joint(name), Tendon(name), Actuator(name), Body(name), CenterOfMass(name), Subtree(name), Collider(name), Site(name),
});
variants!(ContactChoice { First, Deepest, Strongest, Net });
variants!(SensorField {
    Found,
    Force,
    Torque,
    Distance,
    Point,
    Normal,
    Tangent,
    Velocity,
    AngularVelocity,
    Direction,
    Origin,
});

record!(StoredKeyframe { saved { name, time, bodies as "joints", ctrl, act, poses } });
record!(JointState {
    saved { kind, qpos, qvel }
    check |it: &mut Self| {
        let fits = |values: &[f64], count: usize| values.is_empty() || values.len() == count;
        let whole = fits(&it.qpos, it.kind.qpos_count()) && fits(&it.qvel, it.kind.dof_count());
        ensure(whole, "a joint has the wrong number of values")
    }
});
