//! `<option>` and its flags.

use kinetra_collision::CombineRule;
use kinetra_math::Vec3;
use kinetra_scene::{Scene, SceneOptions, Solver};

use super::solver::{self, ContactOverride};
use crate::error::Loaded;
use crate::xml::Element;

/// The flags that are applied. All are enabled by default.
const APPLIED_FLAGS: [&str; 14] = [
    "warmstart",
    "refsafe",
    "eulerdamp",
    "constraint",
    "equality",
    "frictionloss",
    "limit",
    "contact",
    "spring",
    "damper",
    "gravity",
    "clampctrl",
    "filterparent",
    "actuation",
];

/// The flags that only change how MuJoCo gets its answer, or what else it reports.
const IRRELEVANT_FLAGS: [&str; 6] = ["midphase", "island", "autoreset", "energy", "fwdinv", "invdiscrete"];

/// The other flags, which get a warning unless they have this, their default value.
const OTHER_FLAGS: [(&str, bool); 6] = [
    ("nativeccd", true),
    ("multiccd", true),
    ("diagexact", false),
    ("ipc", false),
    ("speculative", false),
    ("primalnoslip", false),
];

pub struct Settings {
    pub friction_rule: CombineRule,
    pub disabled_actuator_groups: Vec<i32>,
    options: SceneOptions,
    contact_override: ContactOverride,
    overrides_contacts: bool,
    disabled: Vec<&'static str>,
}

impl Settings {
    pub fn read(root: Element) -> Loaded<Self> {
        let mut settings = Self {
            friction_rule: CombineRule::Max,
            disabled_actuator_groups: Vec::new(),
            options: SceneOptions::default(),
            contact_override: ContactOverride::default(),
            overrides_contacts: false,
            disabled: Vec::new(),
        };
        settings.options.solver = Solver::Newton;
        for option in root.all("option") {
            settings.read_option(option)?;
            option.all("flag").try_for_each(|flag| settings.read_flags(flag))?;
        }
        Ok(settings)
    }

    fn read_option(&mut self, option: Element) -> Loaded {
        option.ignore_parts(&["jacobian", "apirate"]);
        if let Some(timestep) = option.get("timestep") {
            self.options.timestep = timestep.number()?;
            if self.options.timestep <= 0.0 {
                return Err(timestep.invalid("a positive number of seconds"));
            }
        }
        self.options.gravity = option.array_or("gravity", self.options.gravity.to_array())?.into();
        if let Some(mix) = option.get("fricmix") {
            use CombineRule::{GeometricMean, Max, Min};
            self.friction_rule = mix.keyword(&[("max", Max), ("geometric", GeometricMean), ("min", Min)])?;
        }
        if let Some(groups) = option.get("actuatorgroupdisable") {
            self.disabled_actuator_groups.extend(groups.list::<i32>("whole numbers")?);
        }
        let fluid = &mut self.options.fluid;
        fluid.wind = option.array_or("wind", fluid.wind.to_array())?.into();
        for (name, value) in [("density", &mut fluid.density), ("viscosity", &mut fluid.viscosity)] {
            *value = option.get(name).map_or(Ok(*value), |given| given.not_negative())?;
        }
        option.peek("noslip_iterations").filter(|it| it.is_zero()).inspect(|it| it.mark_read());
        solver::read(option, &mut self.options)?;
        self.contact_override.read(option)
    }

    pub fn contact_override(&self) -> Option<&ContactOverride> {
        self.overrides_contacts.then_some(&self.contact_override)
    }

    fn read_flags(&mut self, flags: Element) -> Loaded {
        flags.ignore_parts(&IRRELEVANT_FLAGS);
        let enabled = |name| flags.get(name).map(|it| it.keyword(&[("enable", true), ("disable", false)])).transpose();
        for name in APPLIED_FLAGS {
            match enabled(name)? {
                Some(true) => self.disabled.retain(|&other| other != name),
                Some(false) => self.disabled.push(name),
                None => {}
            }
        }
        self.overrides_contacts = enabled("override")?.unwrap_or(self.overrides_contacts);
        self.options.sleep = enabled("sleep")?.or(self.options.sleep);
        for (name, default) in OTHER_FLAGS {
            if enabled(name)? == Some(!default) {
                flags.warn_not_applied(name);
            }
        }
        Ok(())
    }

    /// Sets the scene's options, and takes out of it what the flags disable.
    pub fn has_equalities(&self) -> bool {
        !self.disabled.iter().any(|flag| ["equality", "constraint"].contains(flag))
    }

    pub fn apply(&self, scene: &mut Scene) {
        let off = |flag| self.disabled.contains(&flag);
        let constraint_off = |flag| off(flag) || off("constraint");
        scene.options = self.options.clone();
        scene.options.contacts = !constraint_off("contact");
        scene.options.parent_collision = off("filterparent");
        let optimizer = &mut scene.options.optimizer;
        (optimizer.warm_start, optimizer.safe_reference) = (!off("warmstart"), !off("refsafe"));
        optimizer.implicit_damping = !off("eulerdamp");
        if off("gravity") {
            scene.options.gravity = Vec3::ZERO;
        }
        if !self.has_equalities() {
            scene.couplings.clear();
            scene.tendon_couplings.clear();
            scene.constraints_mut().for_each(|constraint| constraint.enabled = false);
        }
        let unless = |is_off: bool, value: f64| if is_off { 0.0 } else { value };
        for joint in scene.bodies_mut().flat_map(|body| &mut body.joints) {
            joint.range = joint.range.filter(|_| !constraint_off("limit"));
            joint.friction_loss = unless(constraint_off("frictionloss"), joint.friction_loss);
            joint.stiffness = unless(off("spring"), joint.stiffness);
            joint.damping = unless(off("damper"), joint.damping);
            if off("actuation") && joint.actuators_compensate_gravity && joint.kind.dof_count() == 1 {
                joint.actuator_force_range = Some([0.0; 2]);
            }
        }
        for tendon in &mut scene.tendons {
            tendon.range = tendon.range.filter(|_| !constraint_off("limit"));
            tendon.friction_loss = unless(constraint_off("frictionloss"), tendon.friction_loss);
            tendon.stiffness = unless(off("spring"), tendon.stiffness);
            tendon.damping = unless(off("damper"), tendon.damping);
        }
        // In MuJoCo, these two together disable every passive force.
        if off("spring") && off("damper") {
            scene.bodies_mut().for_each(|body| body.gravity_compensation = 0.0);
            scene.options.fluid = kinetra_scene::Fluid::VACUUM;
        }
        for actuator in scene.actuators_mut() {
            actuator.control_range = actuator.control_range.filter(|_| !off("clampctrl"));
            actuator.enabled &= !off("actuation");
        }
    }
}
