//! From `solref` and `solimp` to a row's spring, damper and compliance. The formulas are those of the *Modeling*
//! chapter of MuJoCo's manual.

use kinetra_math::Real;

/// An impedance is kept this far from zero and from one.
const LEAST_IMPEDANCE: f64 = 1e-4;
/// Divisors are kept above this.
const LEAST: f64 = 1e-15;

/// How a row behaves at one violation. Its reference acceleration is `−stiffness · violation − damping · speed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gains {
    /// In 1/s².
    pub stiffness: f64,
    /// In 1/s.
    pub damping: f64,
    /// The row's compliance, as a share of its inverse inertia.
    pub give: f64,
}

#[inline(always)]
fn within_unit(value: f64) -> f64 {
    value.clamped(LEAST_IMPEDANCE, 1.0 - LEAST_IMPEDANCE)
}

#[inline(always)]
fn impedance(&[near, far, width, midpoint, power]: &[f64; 5], violation: f64) -> f64 {
    let (near, far) = (within_unit(near), within_unit(far));
    if width <= LEAST {
        return (near + far) / 2.0;
    }
    if violation.abs() >= width {
        return far;
    }
    let (along, midpoint) = (violation.abs() / width, within_unit(midpoint));
    let raised = |base: f64| match power {
        2.0 => base * base,
        ..=1.0 => base,
        _ => libm::pow(base, power),
    };
    let share = match along <= midpoint {
        true => midpoint * raised(along / midpoint),
        false => 1.0 - (1.0 - midpoint) * raised((1.0 - along) / (1.0 - midpoint)),
    };
    near + share * (far - near)
}

impl Gains {
    /// A time constant below `least_time` (s) is raised to it.
    #[inline(always)]
    pub fn new(solref: [f64; 2], solimp: &[f64; 5], violation: f64, least_time: f64) -> Self {
        let (impedance, far) = (impedance(solimp, violation), within_unit(solimp[1]));
        let [stiffness, damping] = match solref {
            [time, ratio] if time > 0.0 => spring([time.larger(least_time), ratio]),
            direct => spring(direct),
        };
        let (stiffness, damping) = (stiffness * impedance / (far * far), damping / far);
        Self { stiffness, damping, give: (1.0 - impedance) / impedance }
    }
}

/// The stiffness and the damping that a `solref` of either form stands for.
#[inline(always)]
fn spring([first, second]: [f64; 2]) -> [f64; 2] {
    if first > 0.0 {
        [1.0 / (first * second * first * second).larger(LEAST), 2.0 / first.larger(LEAST)]
    } else {
        [-first, second.abs()]
    }
}

fn means(a: &[f64; 5], b: &[f64; 5]) -> [f64; 5] {
    std::array::from_fn(|index| (a[index] + b[index]) / 2.0)
}

fn harmonic_mean(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 }
}

/// The `solref` and `solimp` of a contact, as the means of its two surfaces'. Of direct forms the stiffer wins.
pub fn mix_on_average([a, b]: [[f64; 2]; 2], solimps: [&[f64; 5]; 2]) -> ([f64; 2], [f64; 5]) {
    let mix =
        |index: usize| if a[0] > 0.0 && b[0] > 0.0 { (a[index] + b[index]) / 2.0 } else { a[index].min(b[index]) };
    ([mix(0), mix(1)], means(solimps[0], solimps[1]))
}

/// The same for two surfaces that yield in series, so that the softer counts for more.
pub fn mix_in_series([a, b]: [[f64; 2]; 2], solimps: [&[f64; 5]; 2]) -> ([f64; 2], [f64; 5]) {
    let mut solimp = means(solimps[0], solimps[1]);
    for index in 0..2 {
        solimp[index] = harmonic_mean(solimps[0][index], solimps[1][index]);
    }
    let ([first_stiffness, first_damping], [second_stiffness, second_damping]) = (spring(a), spring(b));
    let stiffness = harmonic_mean(first_stiffness, second_stiffness);
    let damping = match (first_stiffness > 0.0, second_stiffness > 0.0) {
        (true, true) => {
            // Each damping ratio counts by its surface's share of the strain energy.
            let first = second_stiffness * first_damping / first_stiffness.sqrt();
            let second = first_stiffness * second_damping / second_stiffness.sqrt();
            stiffness.sqrt() * (first + second) / (first_stiffness + second_stiffness)
        }
        (false, true) => first_damping,
        (true, false) => second_damping,
        (false, false) => harmonic_mean(first_damping, second_damping),
    };
    let standard = a[0] > 0.0 && b[0] > 0.0 && stiffness > 0.0;
    (if standard { [2.0 / damping, damping / (2.0 * stiffness.sqrt())] } else { [-stiffness, -damping] }, solimp)
}
