//! URDF: links, joined into a tree by joints.

mod geometry;
mod joint;
mod link;
mod packages;
mod self_collision;

use std::path::Path;

use kinetra_math::{Pose, Quat, Vec3};
use kinetra_scene::internal::check_body;
use kinetra_scene::{BodyId, Joint, Scene};

use crate::LoadOptions;
use crate::error::Loaded;
use crate::limits::Limit;
use crate::xml::{Element, Names};
use joint::{Kind, UrdfJoint};
use link::LinkReader;

pub fn read(robot: Element, folder: &Path, options: &LoadOptions) -> Loaded<Scene> {
    // These configure ROS's controllers and drivers, not the mechanism.
    robot.ignore_parts(&["version", "transmission", "ros2_control"]);
    let mut scene = Scene::new();
    scene.name = robot.name().to_owned();
    if robot.child("link").or(robot.child("joint")).is_none() {
        robot.doubt(
            "it has no <link>, so the scene is empty; if xacro made it, run that on the file that calls its macros",
        );
        return Ok(scene);
    }
    let tree = Tree::new(robot)?;
    let joints = tree.add_bodies(&mut LinkReader::new(robot, folder, options)?, options, &mut scene)?;
    joint::add_couplings(&joints, &mut scene)?;
    joint::add_drives(robot, &joints, options, &mut scene)?;
    self_collision::add_exclusions(robot, options.self_collision, &mut scene)?;
    Ok(scene)
}

/// Links by their place in the file.
struct Tree<'a> {
    links: Vec<Element<'a>>,
    /// The joint that each link hangs by.
    joints: Vec<Option<UrdfJoint<'a>>>,
    /// In the order of their joints in the file.
    children: Vec<Vec<usize>>,
    root: usize,
}

/// The body that a link hangs from.
#[derive(Clone, Copy)]
struct Parent {
    id: BodyId,
    /// Where it is, if nothing can move it.
    fixed_pose: Option<Pose<f64>>,
}

impl<'a> Tree<'a> {
    fn new(robot: Element<'a>) -> Loaded<Self> {
        robot.required_child("link")?;
        let links: Vec<_> = robot.all("link").collect();
        robot.spend(Limit::Bodies, links.len())?;
        let (mut link_names, mut joint_names) = (Names::new("link"), Names::new("joint"));
        for (index, &link) in links.iter().enumerate() {
            link_names.insert(link, required_name(link)?, index)?;
        }
        let (mut joints, mut children) = (vec![None; links.len()], vec![Vec::new(); links.len()]);
        for element in robot.all("joint") {
            joint_names.insert(element, required_name(element)?, ())?;
            let link = |end| link_names.find(element.required_child(end)?.required("link")?).copied();
            let (parent, child) = (link("parent")?, link("child")?);
            let is_first = joints[child].replace(UrdfJoint::new(element)?).is_none();
            element.require(is_first, "its child already has a parent; URDF holds trees, so remove one joint")?;
            children[parent].push(child);
        }
        let mut roots = (0..links.len()).filter(|&link| joints[link].is_none());
        let root = roots.next().ok_or_else(|| robot.broken_rule("its joints form a loop; remove one of them"))?;
        if let Some(other) = roots.next() {
            let first = links[root].name();
            return Err(links[other].broken_rule(format!("it and {first:?} both lack a parent; join them by a joint")));
        }
        Ok(Self { links, joints, children, root })
    }

    /// Adds the links depth first, and returns their joints in that order.
    fn add_bodies(
        mut self,
        reader: &mut LinkReader<'a>,
        options: &LoadOptions,
        scene: &mut Scene,
    ) -> Loaded<Vec<UrdfJoint<'a>>> {
        let floats_already = self.children[self.root].iter().any(|&child| self.floats(child))
            && self.links[self.root].child("inertial").is_none();
        let (mut added, mut pending) = (Vec::new(), vec![(self.root, None::<Parent>)]);
        while let Some((link, mut parent)) = pending.pop() {
            let mut body = reader.body(self.links[link])?.with_self_collision(options.self_collision);
            let floats = self.floats(link);
            let mut joint = self.joints[link].take();
            body.pose = joint.as_ref().map_or(Ok(Pose::IDENTITY), |joint| origin(joint.element))?;
            let fixed_pose = parent.map_or(Some(body.pose), |parent| Some(parent.fixed_pose? * body.pose));
            match (&joint, fixed_pose) {
                (None, _) if options.floating_base && !floats_already => body.joints.push(Joint::free()),
                (None, _) => {}
                (Some(joint), Some(pose)) if floats => {
                    (body.pose, parent) = (pose, None);
                    body.joints.push(Joint::free().named(joint.element.name()));
                }
                (Some(joint), _) => body.joints = joint.freedoms()?,
            }
            check_body(&body).map_err(|error| self.links[link].error(error))?;
            let fixed_pose = fixed_pose.filter(|_| body.joints.is_empty());
            let id = match parent {
                Some(parent) => scene.add_child(parent.id, body).map_err(|error| self.links[link].error(error))?,
                None => scene.add_body(body),
            };
            joint.iter_mut().for_each(|joint| joint.body = Some(id));
            added.extend(joint);
            pending.extend(self.children[link].iter().rev().map(|&child| (child, Some(Parent { id, fixed_pose }))));
        }
        match self.joints.iter().flatten().next() {
            Some(joint) => Err(joint.element.broken_rule("it is on a loop that misses the root; remove a joint of it")),
            None => Ok(added),
        }
    }

    fn floats(&self, link: usize) -> bool {
        self.joints[link].as_ref().is_some_and(|joint| joint.kind == Kind::Floating)
    }
}

fn required_name(element: Element<'_>) -> Loaded<&str> {
    let name = element.required("name")?;
    if name.text().is_empty() { Err(name.invalid("a name")) } else { Ok(name.text()) }
}

/// The pose that an element's `<origin>` gives. Roll, pitch and yaw turn about the fixed x, y and z, in that order.
fn origin(element: Element) -> Loaded<Pose<f64>> {
    let Some(origin) = element.child("origin") else { return Ok(Pose::IDENTITY) };
    let rotation = match origin.peek("rpy").map_or_else(|| origin.get("quat_xyzw"), |_| None) {
        Some(attribute) => {
            let [x, y, z, w] = attribute.array()?;
            Quat::new(w, x, y, z).normalized().ok_or_else(|| attribute.invalid("a quaternion that is not zero"))?
        }
        None => {
            let [roll, pitch, yaw] = origin.array_or("rpy", [0.0; 3])?;
            let turn = Quat::from_axis_angle;
            turn(Vec3::Z, yaw) * turn(Vec3::Y, pitch) * turn(Vec3::X, roll)
        }
    };
    Ok(Pose::new(origin.array_or("xyz", [0.0; 3])?.into(), rotation))
}
