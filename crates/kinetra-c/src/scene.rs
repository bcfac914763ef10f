//! Robot files.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kinetra::{DecompositionOptions, Drive, LoadOptions, Scene, Settings};

use crate::border::{Buffer, Definition, Mirror, Outcome, Table, choice, items, text};
use crate::handles::KinetraScene;
use crate::settings::KinetraSettings;
use crate::status::KinetraStatus;
use crate::values::KinetraBool;

pub(crate) static SCENES: Table<Scene> = Table::new("scene");

/// What moves each joint of a URDF, within its limits of effort and velocity.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraDrive {
    /// Nothing.
    Passive,
    /// The control is a torque or a force.
    Torque,
    /// The control is a target position.
    Position,
    /// The control is a target velocity.
    Velocity,
}

/// A definition of how to load a file. Null stands for the defaults.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraLoadOptions {
    /// Set by `kinetra_load_options_init`.
    pub size: u32,
    /// Default: torque.
    pub drive: MaybeUninit<KinetraDrive>,
    /// Of a position drive: force per unit of distance from the target.
    pub stiffness: f64,
    /// Of a position or a velocity drive: force per unit of velocity.
    pub damping: f64,
    /// An array of ROS packages, or folders of them, that are searched first for `package://` paths.
    pub package_folders: *const *const c_char,
    /// The length of that array.
    pub package_folder_count: usize,
    /// Whether a URDF's root link moves freely. Default: false.
    pub floating_base: KinetraBool,
    /// Whether the links of one robot collide with each other. Default: true.
    pub self_collision: KinetraBool,
    /// Whether a collision mesh whose file is absent is only a warning. Default: false.
    pub skip_missing_geometry: KinetraBool,
    /// Whether whatever is not applied is an error, and not a warning. Default: false.
    pub strict: KinetraBool,
    /// Cuts each collision mesh into at most this many hulls. At 0, the default, it takes the mesh's hull.
    pub convex_pieces: u32,
    /// Whether to add a floor under the robot. Default: false.
    pub add_floor: KinetraBool,
}

mirror!(KinetraLoadOptions, LoadOptions { floating_base, self_collision, skip_missing_geometry, strict });

definition!(KinetraLoadOptions, it => {
    it.reflect(&LoadOptions::new());
    it.drive.write(KinetraDrive::Torque)
});

/// Writes the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_load_options_init(options: *mut KinetraLoadOptions, size: usize) -> KinetraStatus {
    call!(KinetraLoadOptions::defaults().write(options, size)?)
}

unsafe fn load(
    options: *const KinetraLoadOptions,
    mut scene: Option<&mut KinetraScene>,
    read: &dyn Fn(&LoadOptions) -> Outcome<Scene>,
) -> KinetraStatus {
    call! {
        let (scene, given) = (need!(scene), KinetraLoadOptions::read_or_defaults(options)?);
        let (mut options, KinetraLoadOptions { stiffness, damping, .. }) = (given.applied(LoadOptions::new())?, given);
        let drives =
            [Drive::Passive, Drive::Torque, Drive::Position { stiffness, damping }, Drive::Velocity { damping }];
        options.drive = choice(&given.drive, &drives)?;
        for &folder in items("package_folders", given.package_folders, given.package_folder_count)? {
            options.package_folders.push(text("a package folder", folder)?.into());
        }
        if given.convex_pieces > 0 {
            let pieces = given.convex_pieces as usize;
            options.convex_decomposition = Some(DecompositionOptions::default().with_max_pieces(pieces));
        }
        let mut loaded = read(&options)?;
        if given.add_floor != 0 {
            loaded.add_floor()?;
        }
        scene.id = SCENES.insert(loaded);
    }
}

/// Creates a scene from an MJCF or a URDF file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_scene_load(
    path: *const c_char,
    options: *const KinetraLoadOptions,
    scene: Option<&mut KinetraScene>,
) -> KinetraStatus {
    load(options, scene, &|options| Ok(kinetra::load(text("path", path)?, options)?))
}

/// Creates a scene from the text of such a file. The files that it names are looked for in `folder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_scene_load_string(
    xml: *const c_char,
    folder: *const c_char,
    options: *const KinetraLoadOptions,
    scene: Option<&mut KinetraScene>,
) -> KinetraStatus {
    load(options, scene, &|options| Ok(kinetra::load_str(text("xml", xml)?, text("folder", folder)?, options)?))
}

/// Destroys a scene. Its spawns and models go on.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_scene_destroy(scene: KinetraScene) -> KinetraStatus {
    call!(SCENES.remove(scene.id)?)
}

/// Writes what the file asks for and is not applied, by a world or by a model: a line for each. Show it to the user.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_scene_get_warnings(
    scene: KinetraScene,
    text: *mut c_char,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let (text, slot) = (Buffer::list("text", text, capacity, need!(count))?, SCENES.get(scene.id)?);
        let scene = slot.read()?;
        let warnings = scene.warnings.iter().cloned().chain(scene.model_warnings());
        text.fill_text(&warnings.map(|warning| format!("{warning}\n")).collect::<String>())?;
    }
}

/// Writes the settings that a scene asks for, with its solver and its time step. `size` is `sizeof *settings`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_scene_get_settings(
    scene: KinetraScene,
    settings: *mut KinetraSettings,
    size: usize,
) -> KinetraStatus {
    call!(KinetraSettings::from(Settings::from(&SCENES.get(scene.id)?.read()?.options)).write(settings, size)?)
}
