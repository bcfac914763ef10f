//! The force law of an actuator: each shortcut, and each layer of defaults, brought to the form of `<general>`.

use kinetra_scene::{Activation, Actuator};

use super::defaults::Styled;
use crate::error::Loaded;
use crate::xml::{Attribute, Element};

#[derive(Clone, Copy)]
pub struct General<'a> {
    dynamics_type: &'a str,
    gain_type: &'a str,
    bias_type: &'a str,
    time_constant: [f64; 1],
    gain: [f64; 3],
    /// On a position servo, a positive third number is a damping ratio.
    bias: [f64; 3],
}

impl<'a> General<'a> {
    const MOTOR: Self = Self {
        dynamics_type: "none",
        gain_type: "fixed",
        bias_type: "none",
        time_constant: [1.0],
        gain: [1.0, 0.0, 0.0],
        bias: [0.0; 3],
    };

    /// A `<general>` inherits from the layer before it. A shortcut inherits only from one of its own kind, or from a
    /// `<general>` but without its dynamics.
    pub fn new(styled: &Styled<'a>) -> Loaded<Self> {
        let mut laws: Vec<(&str, Self)> = Vec::new();
        for &layer in &styled.layers {
            let tag = layer.tag();
            let mut law = match laws.iter().rfind(|(outer, _)| tag == "general" || [tag, "general"].contains(outer)) {
                Some(&("general", law)) if tag != "general" => Self { dynamics_type: "none", ..law },
                Some(&(_, law)) => law,
                None => Self::MOTOR,
            };
            law.overwrite(layer)?;
            laws.push((tag, law));
        }
        Ok(laws.pop().map_or(Self::MOTOR, |(_, law)| law))
    }

    fn overwrite(&mut self, layer: Element<'a>) -> Loaded {
        let mut set_types = |types| (self.dynamics_type, self.gain_type, self.bias_type) = types;
        match layer.tag() {
            "general" => {
                let word = |name, inherited| layer.get(name).map_or(inherited, Attribute::text);
                self.dynamics_type = word("dyntype", self.dynamics_type);
                (self.gain_type, self.bias_type) = (word("gaintype", self.gain_type), word("biastype", self.bias_type));
                // Only laws that are not supported use more than three.
                for (name, values) in
                    [("gainprm", &mut self.gain[..]), ("biasprm", &mut self.bias), ("dynprm", &mut self.time_constant)]
                {
                    let given = layer.get(name).map_or(Ok(Vec::new()), Attribute::numbers)?;
                    values.iter_mut().zip(given).for_each(|(value, given)| *value = given);
                }
            }
            "motor" => {
                set_types(("none", "fixed", "none"));
                self.gain[0] = 1.0;
            }
            "velocity" => {
                set_types(("none", "fixed", "affine"));
                (self.gain[0], self.bias) = (layer.number_or("kv", self.gain[0])?, [0.0; 3]);
                self.bias[2] = -self.gain[0];
            }
            "position" | "intvelocity" => self.overwrite_servo(layer)?,
            "damper" => {
                set_types(("none", "affine", "none"));
                self.gain = [0.0, 0.0, -layer.get("kv").map_or(Ok(-self.gain[2]), Attribute::not_negative)?];
            }
            "cylinder" => {
                set_types(("filter", "fixed", "affine"));
                self.time_constant = [layer.number_or("timeconst", self.time_constant[0])?];
                let (area, diameter) = (layer.number_or("area", self.gain[0])?, layer.get("diameter"));
                let diameter = diameter.map(Attribute::not_negative).transpose()?;
                self.gain[0] = diameter.map_or(area, |diameter| std::f64::consts::FRAC_PI_4 * diameter * diameter);
                self.bias = layer.array_or("bias", self.bias)?;
            }
            "adhesion" => {
                set_types(("none", "fixed", "none"));
                self.gain[0] = layer.get("gain").map_or(Ok(self.gain[0]), Attribute::not_negative)?;
            }
            "muscle" => set_types(("muscle", "muscle", "muscle")),
            other => set_types(("none", other, "none")),
        }
        Ok(())
    }

    fn overwrite_servo(&mut self, layer: Element) -> Loaded {
        let given = |name| layer.get(name).map(Attribute::not_negative).transpose();
        (self.gain_type, self.bias_type) = ("fixed", "affine");
        self.gain[0] = layer.number_or("kp", self.gain[0])?;
        self.bias[1] = -self.gain[0];
        self.bias[2] = match (given("kv")?, given("dampratio")?) {
            (Some(_), Some(_)) => return Err(layer.broken_rule("it has both `kv` and `dampratio`; keep one")),
            (damping, ratio) => damping.map(|damping| -damping).or(ratio).unwrap_or(self.bias[2]),
        };
        self.dynamics_type = match given("timeconst")? {
            _ if layer.tag() == "intvelocity" => "integrator",
            Some(0.0) => "none",
            Some(lag) => {
                self.time_constant = [lag];
                "filterexact"
            }
            None => self.dynamics_type,
        };
        Ok(())
    }

    /// What of it a scene cannot express, if anything.
    pub fn unsupported(&self) -> Option<String> {
        let known: [(_, _, &[&str]); 3] = [
            ("gaintype", self.gain_type, &["fixed", "affine"]),
            ("biastype", self.bias_type, &["none", "affine"]),
            ("dyntype", self.dynamics_type, &["none", "integrator", "filter", "filterexact"]),
        ];
        known
            .into_iter()
            .find_map(|(name, value, known)| (!known.contains(&value)).then(|| format!("{name}=\"{value}\"")))
    }

    /// An idle actuator that takes the same place in `act`.
    pub fn placeholder(&self) -> Actuator {
        let mut actuator = Actuator::idle();
        actuator.enabled = false;
        actuator.activation = (self.dynamics_type != "none").then_some(Activation::Integrator);
        actuator
    }

    /// An actuator with this law, which must be supported, and no transmission.
    pub fn actuator(&self) -> Actuator {
        let (mut actuator, [lag]) = (Actuator::idle(), self.time_constant);
        actuator.gain = self.gain[0];
        if self.gain_type == "affine" {
            actuator.gain_slopes = [self.gain[1], self.gain[2]];
        }
        if self.bias_type == "affine" {
            actuator.bias = self.bias;
        }
        if actuator.bias[2] > 0.0 && actuator.gain == -actuator.bias[1] {
            actuator.damping_ratio = Some(std::mem::take(&mut actuator.bias[2]));
        }
        actuator.activation = match self.dynamics_type {
            "integrator" => Some(Activation::Integrator),
            "filter" => Some(Activation::Filter(lag)),
            "filterexact" => Some(Activation::ExactFilter(lag)),
            _ => None,
        };
        actuator
    }

    /// A few kinds take several controls.
    pub fn control_count(&self, styled: &Styled) -> usize {
        let input = styled.get("input").map(Attribute::text).filter(|input| !input.trim().is_empty());
        let listed = input.map(|input| input.split_whitespace().take(4).count());
        match self.gain_type {
            "pid" => listed.unwrap_or(2),
            "dcmotor" => listed.unwrap_or(1),
            "orientation" | "so3" if input == Some("quat") => 4,
            "orientation" | "so3" => 3,
            _ => 1,
        }
    }
}
