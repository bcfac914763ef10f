use kinetra_optimizer::{Gains, mix_in_series, mix_on_average};

const SOLIMP: [f64; 5] = [0.9, 0.95, 0.001, 0.5, 2.0];

fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-12 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn the_impedance_follows_its_sigmoid() {
    let impedance = |solimp, violation| 1.0 / (1.0 + Gains::new([0.02, 1.0], &solimp, violation, 0.0).give);
    for (violation, expected) in [(0.0, 0.9), (-0.00025, 0.90625), (0.0005, 0.925), (0.00075, 0.94375), (1.0, 0.95)] {
        assert_near(impedance(SOLIMP, violation), expected);
    }
    assert_near(impedance([0.1, 0.9, 1.0, 0.5, 3.0], 0.25), 0.1 + 0.8 * 0.5 / 8.0);
    assert_near(impedance([0.0, 1.0, 1.0, 0.5, 1.0], 2.0), 0.9999);
}

#[test]
fn both_forms_of_solref_agree_and_only_a_time_constant_is_bounded() {
    let gains = |solref, least_time| Gains::new(solref, &SOLIMP, 1.0, least_time);
    let (standard, direct) = (gains([0.02, 0.5], 0.0), gains([-1e4, -100.0], 1.0));
    assert_near(standard.stiffness, direct.stiffness);
    assert_near(standard.damping, direct.damping);
    assert_eq!(gains([0.001, 0.5], 0.02), standard);
}

#[test]
fn surfaces_mix_on_average_or_in_series() {
    let solimps = [&SOLIMP, &[0.0, 0.95, 0.003, 0.5, 2.0]];
    assert_eq!(mix_on_average([[0.25, 1.0], [0.75, 2.0]], solimps), ([0.5, 1.5], [0.45, 0.95, 0.002, 0.5, 2.0]));
    assert_eq!(mix_on_average([[0.02, 1.0], [-100.0, -5.0]], solimps).0, [-100.0, -5.0]);
    // Critically damped surfaces stay so, with the root mean square of their time constants.
    let ([time, ratio], solimp) = mix_in_series([[0.01, 1.0], [0.07, 1.0]], solimps);
    assert_near(time, 0.05);
    assert_near(ratio, 1.0);
    assert_eq!(solimp[0], 0.0);
}
