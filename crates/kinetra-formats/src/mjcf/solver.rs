//! The attributes of `<option>` that choose and tune the solver and the integrator.

use kinetra_scene::{FrictionCone, Integrator, SceneOptions, Softness, SoftnessRule, Solver};

use crate::error::Loaded;
use crate::xml::{Attribute, Element};

/// The conjugate gradient method solves the same problem as Newton's.
const SOLVERS: [(&str, Solver); 3] = [("PGS", Solver::Pgs), ("CG", Solver::Newton), ("Newton", Solver::Newton)];

const INTEGRATORS: [(&str, Integrator); 5] = [
    ("Euler", Integrator::Euler),
    ("RK4", Integrator::Rk4),
    ("implicit", Integrator::Implicit),
    ("implicitfast", Integrator::ImplicitFast),
    ("discrete", Integrator::ImplicitFast),
];

/// Replaces `value` if the attribute is there.
fn update<T>(value: &mut T, option: Element, name: &str, parse: impl Fn(Attribute) -> Loaded<T>) -> Loaded {
    option.get(name).map_or(Ok(()), |attribute| parse(attribute).map(|parsed| *value = parsed))
}

fn count(attribute: Attribute) -> Loaded<u32> {
    attribute.text().trim().parse().map_err(|_| attribute.invalid("a whole number that is not negative"))
}

pub fn read(option: Element, options: &mut SceneOptions) -> Loaded {
    let SceneOptions { solver, integrator, optimizer, .. } = options;
    update(solver, option, "solver", |it| it.keyword(&SOLVERS))?;
    update(integrator, option, "integrator", |it| it.keyword(&INTEGRATORS))?;
    if option.get("integrator").is_some_and(|it| it.text().trim() == "discrete") {
        option.warn("<option integrator=\"discrete\"> is not applied: implicitfast is used");
    }
    let cones = [("pyramidal", FrictionCone::Pyramidal), ("elliptic", FrictionCone::Elliptic)];
    update(&mut optimizer.cone, option, "cone", |it| it.keyword(&cones))?;
    let rules = [("average", SoftnessRule::Average), ("series", SoftnessRule::Series)];
    update(&mut optimizer.softness_rule, option, "solmix", |it| it.keyword(&rules))?;
    update(&mut optimizer.iterations, option, "iterations", count)?;
    update(&mut optimizer.tolerance, option, "tolerance", |it| it.not_negative())?;
    update(&mut optimizer.line_search_iterations, option, "ls_iterations", |it| count(it).map(|count| count.max(1)))?;
    update(&mut optimizer.line_search_tolerance, option, "ls_tolerance", |it| it.not_negative())?;
    update(&mut optimizer.impedance_ratio, option, "impratio", |it| match it.number()? {
        ratio @ 1e-9..=1e9 => Ok(ratio),
        _ => Err(it.invalid("a number from 1e-9 to 1e9")),
    })
}

/// What replaces every contact's own parameters when the flag `override` is on.
pub struct ContactOverride {
    pub softness: Softness,
    pub friction: [f64; 5],
}

impl Default for ContactOverride {
    fn default() -> Self {
        Self { softness: Softness::default(), friction: [1.0, 1.0, 0.005, 1e-4, 1e-4] }
    }
}

impl ContactOverride {
    pub fn read(&mut self, option: Element) -> Loaded {
        let Softness { solref, solimp, margin, .. } = &mut self.softness;
        for (name, values) in [("o_solref", &mut solref[..]), ("o_solimp", solimp), ("o_friction", &mut self.friction)]
        {
            option.get(name).map_or(Ok(()), |attribute| attribute.overwrite(values))?;
        }
        update(margin, option, "o_margin", |it| it.number())
    }
}
