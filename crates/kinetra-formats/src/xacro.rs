//! Recognising a xacro template, which has to be expanded before it is a model.

use crate::error::{Loaded, has_xacro_expression};
use crate::xml::Element;

/// A macro is an error. An expression is one only where a number or a file is needed, and here gets a warning.
pub fn check(root: Element) -> Loaded {
    let is_templated = |element: &Element| element.attributes().any(|(_, value)| has_xacro_expression(value));
    if let Some(element) = root.descendants().find(|element| element.tag().starts_with("xacro:")) {
        return Err(element.broken_rule("this is a xacro template; run xacro on it, and load the file that it prints"));
    }
    // The plugins of Gazebo and of ROS are given such expressions to expand for themselves.
    let read = root.children().filter(|section| !["gazebo", "ros2_control"].contains(&section.tag()));
    if let Some(element) = read.flat_map(Element::descendants).find(is_templated) {
        element.doubt("`${…}` and `$(…)` are taken as written; if this is a xacro template, run xacro on it first");
    }
    Ok(())
}
