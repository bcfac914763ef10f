//! A steady step allocates nothing.

use kinetra::prelude::*;

use crate::support::*;

#[test]
fn a_steady_step_allocates_nothing() {
    let (mut world, _) = spawn::<f32>(&sample("quadruped.xml"), awake());
    for column in 0..6 {
        tower(&mut world, 3.0 + 2.0 * f64::from(column), 2 + 3 * column as usize);
    }
    world.add_body(&cube(0.1, 0.5).at([0.0, 0.0, 0.47])).unwrap();
    world.add_body(&ball(0.2, 1.0).at([0.0, 3.0, 0.2]).with_linear_velocity([0.0, 2.0, 0.0])).unwrap();
    let bob = world.add_body(&ball(0.1, 1.0).at([1.0, -3.0, 3.0])).unwrap();
    world.add_constraint(None, bob, &Constraint::ball().with_anchors([0.0, -3.0, 3.0], [-1.0, 0.0, 0.0])).unwrap();
    assert!(allocation_counter::measure(|| run(&mut world, 3.0, FRAME)).count_total > 0, "the counter counts");
    assert_eq!(allocation_counter::measure(|| run(&mut world, 3.0, FRAME)).count_total, 0);
}
