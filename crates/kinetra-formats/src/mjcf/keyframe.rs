//! `<keyframe>`.

use kinetra_scene::{Keyframe, Scene};

use super::defaults::Styled;
use super::items;
use crate::error::Loaded;
use crate::xml::{Attribute, Element};

/// Elements that add coordinates in MuJoCo and are not applied here.
const GENERATORS: [&str; 2] = ["composite", "flexcomp"];

pub fn read(root: Element, scene: &mut Scene) -> Loaded {
    let lacks_coordinates = root.descendants().any(|element| GENERATORS.contains(&element.tag()));
    for key in items(root, "keyframe").filter(|element| element.tag() == "key") {
        if lacks_coordinates {
            key.ignore();
            key.warn("<key> is not applied, because it may count the coordinates of bodies that were left out");
            continue;
        }
        Styled::plain(key).warn_unless_off(&["act"]);
        let values = |name| key.get(name).map_or(Ok(Vec::new()), Attribute::numbers);
        let keyframe = Keyframe::new(key.name()).with_time(key.number_or("time", 0.0)?);
        let keyframe = keyframe.with_qpos(values("qpos")?).with_qvel(values("qvel")?).with_ctrl(values("ctrl")?);
        scene.add_keyframe(keyframe).map_err(|error| key.error(error))?;
    }
    Ok(())
}
