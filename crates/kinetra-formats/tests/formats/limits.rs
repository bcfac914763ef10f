//! Models that are past a limit, and models with many of what could cost more than its share.

use kinetra_formats::LoadProblem;

use crate::{Folder, colliders, mjcf, robot_with_mesh, try_text, warnings};

fn many(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn in_world(inside: &str) -> String {
    format!("<worldbody>{inside}</worldbody>")
}

#[test]
fn each_refusal_names_its_limit() {
    let replicas = |inside: &str| format!(r#"<replicate count="1500">{inside}</replicate>"#);
    let chain = "<body><joint springdamper='1 1'/><geom size='1'/>".repeat(3200) + &"</body>".repeat(3200);
    let long = "0 ".repeat(100_000);
    let ball = |at| format!("<mesh name='{at}' builtin='supersphere' params='500 1 1'/>");
    for (inside, limit) in [
        ("<a>".repeat(100_000), "100000 levels of nested elements"),
        (format!("<a {}/>", many(257, |at| format!("a{at}='' "))), "256 attributes on one element"),
        (format!("<a name='{long}'/>"), "1024 bytes in one name"),
        (format!("<default><geom size='{long}'/></default>"), "4096 bytes in one default"),
        (in_world(&replicas(&replicas("<body/>"))), "2000000 elements"),
        (in_world(&replicas(&format!("<body user='{long}'/>"))), "268435456 bytes of XML"),
        (format!("<asset>{}</asset>", many(1000, ball)), "10000000 vertices and triangles"),
        (in_world(&chain), "20000000 repeated visits"),
        (in_world("<flexcomp name='f' count='90 90 90' dim='3'/>"), "4000000 vertices and elements"),
        (
            in_world(&"<body/>".repeat(3200)) + &format!("<keyframe>{}</keyframe>", "<key/>".repeat(3200)),
            "10000000 keyframes times",
        ),
    ] {
        let error = try_text(&format!("<mujoco>{inside}</mujoco>")).map(drop).unwrap_err();
        let message = error.to_string();
        assert!(matches!(error.problem, LoadProblem::TooLarge { .. }) && message.contains(limit), "{limit}: {message}");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::new();
    for name in ["huge.xml", "huge.stl"] {
        std::fs::File::create(folder.0.path().join(name)).unwrap().set_len((256 << 20) + 1).unwrap();
    }
    let error = folder.load("model.xml", r#"<mujoco><include file="huge.xml"/></mujoco>"#).unwrap_err();
    assert!(error.to_string().contains("more than 268435456 bytes in one file"), "{error}");
    let error = folder.load("model.urdf", robot_with_mesh("huge.stl")).unwrap_err();
    assert!(error.to_string().contains("huge.stl: it is larger than 256 MiB"), "{error}");
}

#[test]
fn each_of_many_replicates_copies_what_refers_to_it() {
    const COUNT: usize = 1000;
    let body =
        |at| format!("<replicate count='2' sep='-'><body><joint name='j{at}'/><site name='s{at}'/></body></replicate>");
    let scene = mjcf(&format!(
        "{}<tendon>{}</tendon><actuator>{}</actuator><sensor>{}</sensor>",
        in_world(&many(COUNT, body)),
        many(COUNT, |at| format!("<fixed name='t{at}'><joint joint='j{at}' coef='1'/></fixed>")),
        many(COUNT, |at| format!("<motor name='m{at}' tendon='t{at}'/>")),
        many(COUNT, |at| format!("<actuatorfrc name='f{at}' actuator='m{at}'/>")),
    ));
    let names = |prefix: &str| many(2 * COUNT, |at| format!("{prefix}{}-{} ", at / 2, at % 2));
    assert_eq!(many(scene.actuators().len(), |at| format!("{} ", scene.actuators()[at].name)), names("m"));
    assert_eq!(many(scene.sensors.len(), |at| format!("{} ", scene.sensors[at].name)), names("f"));
}

#[test]
fn each_of_many_attachments_has_its_keyframe() {
    let folder = Folder::new();
    let part = in_world("<body><joint name='j'/><geom size='1'/></body>");
    folder.write("part.xml", format!("<mujoco>{part}<keyframe><key name='k' qpos='0.5'/></keyframe></mujoco>"));
    let attach = |at| format!("<replicate count='2'><attach model='m' prefix='{at}/'/></replicate>");
    let text =
        format!("<mujoco><asset><model name='m' file='part.xml'/></asset>{}</mujoco>", in_world(&many(50, attach)));
    let keyframes = folder.load("model.xml", text).unwrap().keyframes().unwrap();
    assert_eq!(keyframes.len(), 50);
    for (index, key) in keyframes.iter().enumerate() {
        assert_eq!(key.qpos, (0..100).map(|at| if at == 2 * index { 0.5 } else { 0.0 }).collect::<Vec<_>>());
    }
}

#[test]
fn a_hull_of_many_chosen_corners_has_that_many() {
    let with_limit = |most: usize| {
        let mesh = format!("<mesh name='m' builtin='sphere' params='4' maxhullvert='{most}'/>");
        mjcf(&format!("<asset>{mesh}</asset>{}", in_world("<geom type='mesh' mesh='m'/>")))
    };
    let (limited, whole) = (with_limit(300), with_limit(1001));
    let shape = &colliders(&limited)[0].shape;
    assert!(matches!(shape.view(), kinetra_collision::ShapeView::ConvexHull(hull) if hull.vertices().len() == 300));
    // The best n points of a sphere hold about 1 − 5.5 / n of it.
    assert!(shape.mass_properties(1.0).mass > 0.97 * colliders(&whole)[0].shape.mass_properties(1.0).mass);
    assert_eq!(warnings(&whole), ["a <mesh maxhullvert> above 1000 is not applied"]);
}
