//! `<sensor>`. One that a scene cannot express is idle, and keeps its place in `sensordata`.

mod parts;

use std::collections::HashSet;

use kinetra_math::{MassProperties, Vec3};
use kinetra_scene::internal::check_sensor;
use kinetra_scene::{Body, ContactChoice, Scene, Sensor, SensorField, SensorKind, SensorTarget};
pub use parts::Needs;

use super::defaults::Styled;
use super::{Context, Model, items};
use crate::LoadProblem;
use crate::error::Loaded;
use crate::xml::{Attribute, Element, Names};

/// Stands for `objtype` with `objname`, and perhaps `reftype` with `refname`.
const FRAME: &str = "objname";
/// Stands for one of `geom1`, `body1` and the like, and one of `geom2`, `body2` and the like.
const PAIR: &str = "geom1";

/// Each tag with what it measures, and the attribute that names its target. Those that take more are in [`kind`].
const TAGS: [(&str, SensorKind, &str); 43] = {
    use SensorKind::*;
    [
        ("touch", Touch, "site"),
        ("accelerometer", Accelerometer, "site"),
        ("velocimeter", Velocimeter, "site"),
        ("gyro", Gyro, "site"),
        ("force", Force, "site"),
        ("torque", Torque, "site"),
        ("rangefinder", Rangefinder, "site"),
        ("jointpos", Position, "joint"),
        ("jointvel", Velocity, "joint"),
        ("ballquat", Orientation, "joint"),
        ("ballangvel", AngularVelocity, "joint"),
        ("jointactuatorfrc", ActuatorForce, "joint"),
        ("jointlimitpos", LimitDistance, "joint"),
        ("jointlimitvel", LimitVelocity, "joint"),
        ("jointlimitfrc", LimitForce, "joint"),
        ("tendonpos", Position, "tendon"),
        ("tendonvel", Velocity, "tendon"),
        ("tendonactuatorfrc", ActuatorForce, "tendon"),
        ("tendonlimitpos", LimitDistance, "tendon"),
        ("tendonlimitvel", LimitVelocity, "tendon"),
        ("tendonlimitfrc", LimitForce, "tendon"),
        ("actuatorpos", Position, "actuator"),
        ("actuatorvel", Velocity, "actuator"),
        ("actuatorfrc", ActuatorForce, "actuator"),
        ("framepos", Position, FRAME),
        ("framequat", Orientation, FRAME),
        ("framexaxis", XAxis, FRAME),
        ("frameyaxis", YAxis, FRAME),
        ("framezaxis", ZAxis, FRAME),
        ("framelinvel", Velocity, FRAME),
        ("frameangvel", AngularVelocity, FRAME),
        ("framelinacc", Acceleration, FRAME),
        ("frameangacc", AngularAcceleration, FRAME),
        ("insidesite", Inside, FRAME),
        ("subtreecom", Position, "body"),
        ("subtreelinvel", Velocity, "body"),
        ("subtreeangmom", AngularMomentum, "body"),
        ("distance", Distance, PAIR),
        ("normal", DistanceNormal, PAIR),
        ("fromto", NearestPoints, PAIR),
        ("e_potential", PotentialEnergy, ""),
        ("e_kinetic", KineticEnergy, ""),
        ("clock", Clock, ""),
    ]
};

const RAY_FIELDS: [(&str, SensorField); 6] = {
    use SensorField::*;
    [
        ("dist", Distance),
        ("dir", Direction),
        ("origin", Origin),
        ("point", Point),
        ("normal", Normal),
        ("depth", Distance),
    ]
};

const CONTACT_FIELDS: [(&str, SensorField); 9] = {
    use SensorField::*;
    [
        ("found", Found),
        ("force", Force),
        ("torque", Torque),
        ("dist", Distance),
        ("pos", Point),
        ("normal", Normal),
        ("tangent", Tangent),
        ("linvel", Velocity),
        ("angvel", AngularVelocity),
    ]
};

pub fn read(context: &Context, model: &mut Model) -> Loaded {
    let options = || context.root.all("option");
    let magnetic = options().filter_map(|option| option.get("magnetic")).reduce(|_, later| later);
    let magnetic = magnetic.map_or(Ok([0.0, -0.5, 0.0]), Attribute::array)?.into();
    let switch =
        options().flat_map(|option| option.all("flag")).filter_map(|flag| flag.get("sensor")).reduce(|_, later| later);
    let enabled = switch.map_or(Ok(true), |it| it.keyword(&[("enable", true), ("disable", false)]))?;

    let (mut names, mut held) = (Names::new("sensor"), None);
    for element in items(context.root, "sensor") {
        let Some((kind, attribute)) = kind(context, element, magnetic)? else { continue };
        names.insert(element, element.name(), ())?;
        let mut sensor = Sensor::new(kind).named(element.name());
        if let SensorKind::Idle(size) = kind {
            element.ignore();
            element.warn_by_name(format_args!("it is not supported, and its {size} values in `sensordata` stay zero"));
        } else {
            let held = held.get_or_insert_with(|| Held::of(&model.scene));
            describe(&mut sensor, (element, attribute), Finder { context, model, held, is_missing: false })?;
        }
        if !enabled {
            sensor = Sensor::new(SensorKind::Idle(sensor.size())).named(sensor.name);
        }
        check_sensor(&sensor).map_err(|error| element.error(error))?;
        model.scene.sensors.push(sensor);
    }
    Ok(())
}

/// What an element measures, and the attribute that names its target; `None` if its size cannot be known.
fn kind(context: &Context, element: Element, magnetic: Vec3<f64>) -> Loaded<Option<(SensorKind, &'static str)>> {
    let count = |attribute: Attribute| {
        usize::try_from(attribute.integer()?).map_err(|_| attribute.invalid("a number that is not negative"))
    };
    let idle = |size: usize| Some((SensorKind::Idle(size), ""));
    Ok(match element.tag() {
        "magnetometer" => Some((SensorKind::Magnetometer(magnetic), "site")),
        "contact" => {
            use ContactChoice::*;
            let choices = [("none", First), ("mindist", Deepest), ("maxforce", Strongest), ("netforce", Net)];
            let choice = element.get("reduce").map_or(Ok(First), |it| it.keyword(&choices))?;
            Some((SensorKind::Contacts { slots: element.get("num").map_or(Ok(1), count)?, choice }, PAIR))
        }
        "rangefinder" if element.peek("camera").is_some() => {
            let each = fields(element, &RAY_FIELDS)?.iter().map(|field| field.size()).sum::<usize>();
            idle(context.sensed.pixel_count(element.required("camera")?)?.saturating_mul(each))
        }
        "insidesite" if element.get("enclosed").map_or(Ok(false), Attribute::boolean)? => idle(1),
        "camprojection" => idle(2),
        "user" => idle(count(element.required("dim")?)?),
        "tactile" => idle(context.assets.meshes.find(element.required("mesh")?)?.vertex_count()?.saturating_mul(3)),
        "plugin" => {
            element.ignore();
            element
                .warn_by_name("it is not supported, and its size is unknown, so later sensors move up in `sensordata`");
            None
        }
        tag => TAGS.iter().find(|(own, ..)| *own == tag).map(|&(_, kind, attribute)| (kind, attribute)),
    })
}

/// The words of `data`, which must be in the order of `choices`. Without any, it is the first of those.
fn fields(element: Element, choices: &[(&str, SensorField)]) -> Loaded<Vec<SensorField>> {
    let Some(data) = element.get("data") else { return Ok(vec![choices[0].1]) };
    let mut rest = choices.iter();
    let fields: Option<Vec<_>> =
        data.text().split_whitespace().map(|word| Some(rest.find(|it| it.0 == word)?.1)).collect();
    let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" ");
    fields.ok_or_else(|| data.invalid(&format!("some of these, in this order: {}", words())))
}

fn describe(sensor: &mut Sensor, (element, attribute): (Element, &str), mut finder: Finder) -> Loaded {
    let styled = Styled::plain(element);
    // MuJoCo only stores the noise, and keeps samples for a call that has no counterpart here.
    styled.ignore(&["user", "noise", "nsample", "interp"]);
    styled.warn_unless_off(&["delay", "interval"]);
    sensor.cutoff = element.get("cutoff").map(Attribute::not_negative).transpose()?.filter(|&cutoff| cutoff > 0.0);
    match sensor.kind {
        SensorKind::Rangefinder => sensor.fields = fields(element, &RAY_FIELDS)?,
        SensorKind::Contacts { .. } => (sensor.fields, sensor.cutoff) = (fields(element, &CONTACT_FIELDS)?, None),
        _ => {}
    }
    match attribute {
        "" => {}
        FRAME => {
            sensor.target = finder.frame(element.required("objtype")?, element.required("objname")?)?;
            if sensor.kind == SensorKind::Inside {
                sensor.reference = finder.named("site", element.required("site")?)?;
            } else if element.peek("reftype").or(element.peek("refname")).is_some() {
                sensor.reference = finder.frame(element.required("reftype")?, element.required("refname")?)?;
            }
        }
        PAIR => {
            sensor.target = finder.one_of(element, &["geom1", "body1", "subtree1", "site1", "site"])?;
            sensor.reference = finder.one_of(element, &["geom2", "body2", "subtree2", "site2"])?;
        }
        "body" => sensor.target = finder.named("subtree", element.required("body")?)?,
        kind => sensor.target = finder.named(kind, element.required(kind)?)?,
    }
    if finder.is_missing {
        element.warn_by_name("what it measures is not supported, and its values in `sensordata` stay zero");
        *sensor = Sensor::new(SensorKind::Idle(sensor.size())).named(element.name());
    }
    Ok(())
}

/// The names in the scene that the model does not list.
struct Held {
    actuators: HashSet<String>,
    sites: HashSet<String>,
    has_world: bool,
}

impl Held {
    fn of(scene: &Scene) -> Self {
        let actuators = scene.actuators().iter().map(|it| it.name.clone()).filter(|name| !name.is_empty()).collect();
        let sites = scene.bodies().flat_map(|(_, body)| &body.sites).map(|site| site.name.clone()).collect();
        Self { actuators, sites, has_world: scene.body_id("world").is_ok() }
    }
}

/// Turns MJCF's names into a scene's targets.
struct Finder<'f, 'c, 'm> {
    context: &'f Context<'c>,
    model: &'f mut Model<'m>,
    held: &'f mut Held,
    /// Whether one was found that the scene does not hold.
    is_missing: bool,
}

impl Finder<'_, '_, '_> {
    fn one_of(&mut self, element: Element, attributes: &[&str]) -> Loaded<Option<SensorTarget>> {
        let mut given = attributes.iter().filter_map(|attribute| Some((attribute, element.get(attribute)?)));
        let Some((attribute, name)) = given.next() else { return Ok(None) };
        element.require(given.next().is_none(), &format!("it has several of {}; keep one", attributes.join(", ")))?;
        self.named(attribute.trim_end_matches(['1', '2']), name)
    }

    fn named(&mut self, kind: &str, reference: Attribute) -> Loaded<Option<SensorTarget>> {
        let (model, name) = (&mut *self.model, reference.text().to_owned());
        Ok(Some(match kind {
            "site" => model.sites.find(reference).map(|_| SensorTarget::Site(name))?,
            "joint" => model.joints.find(reference).map(|_| SensorTarget::Joint(name))?,
            "actuator" if self.held.actuators.contains(&name) => SensorTarget::Actuator(name),
            "actuator" => return Err(reference.element.error(LoadProblem::UnknownName { kind: "actuator", name })),
            "tendon" => {
                self.is_missing |= model.tendons.find(reference)?.is_none();
                SensorTarget::Tendon(name)
            }
            "geom" => {
                self.is_missing |= model.geoms.find(reference)?.is_none();
                SensorTarget::Collider(name)
            }
            "subtree" if name == "world" => return Ok(None),
            "subtree" => model.bodies.find(reference).map(|_| SensorTarget::Subtree(name))?,
            _ => {
                if model.bodies.find(reference)?.id.is_none() && !std::mem::replace(&mut self.held.has_world, true) {
                    model.scene.add_body(Body::fixed().named("world").with_mass_properties(MassProperties::ZERO));
                }
                SensorTarget::Body(name)
            }
        }))
    }

    fn frame(&mut self, kind: Attribute, name: Attribute) -> Loaded<Option<SensorTarget>> {
        let kinds = ["body", "xbody", "geom", "site", "camera"].map(|kind| (kind, kind));
        let kind = kind.keyword(&kinds)?;
        match kind {
            "site" | "xbody" => return self.named(kind, name),
            "body" if name.text() == "world" => return self.named(kind, name),
            "body" => self.model.bodies.find(name).map(drop)?,
            "geom" => self.model.geoms.find(name).map(drop)?,
            _ => self.context.sensed.cameras.find(name).map(drop)?,
        }
        let site = parts::site_name(kind, name.text());
        self.is_missing |= !self.held.sites.contains(&site);
        Ok(Some(SensorTarget::Site(site)))
    }
}
