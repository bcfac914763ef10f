//! What C cannot test: that the header is current, and that a panic stays inside. `.ci/c-api` runs the rest.
#![expect(unsafe_code, reason = "it calls the C API")]

use std::ffi::{CStr, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use kinetra_c::body::{KinetraBodyDef, kinetra_body_add, kinetra_body_def_init};
use kinetra_c::collider::{KinetraColliderDef, kinetra_collider_def_init};
use kinetra_c::contact::{KinetraPendingContact, kinetra_world_step_with_hook};
use kinetra_c::handles::KinetraWorld;
use kinetra_c::settings::{KinetraSettings, kinetra_settings_init};
use kinetra_c::shape::kinetra_shape_create_sphere;
use kinetra_c::status::{KinetraStatus, kinetra_last_error};
use kinetra_c::threads::{KinetraTask, kinetra_world_lend_threads};
use kinetra_c::world::{KinetraNumber, kinetra_world_create, kinetra_world_destroy, kinetra_world_step};

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (path, mut generated) = (folder.join("include/kinetra.h"), Vec::new());
    bindings.write(&mut generated);
    if std::env::var_os("KINETRA_WRITE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap().lines().eq(String::from_utf8(generated).unwrap().lines()),
        "include/kinetra.h is stale; run this test with KINETRA_WRITE_HEADER=1"
    );
}

fn initialised<T>(init: unsafe extern "C" fn(*mut T, usize) -> KinetraStatus) -> T {
    let mut definition = MaybeUninit::uninit();
    // SAFETY: there is room for one, and `init` fills it.
    unsafe {
        assert_eq!(init(definition.as_mut_ptr(), size_of::<T>()), KinetraStatus::Ok);
        definition.assume_init()
    }
}

/// Hooked balls that touch, and are enough for a step to use threads.
fn row_of_balls() -> KinetraWorld {
    let (mut world, settings): (_, KinetraSettings) = (KinetraWorld::default(), initialised(kinetra_settings_init));
    let mut collider = KinetraColliderDef { hooked: 1, ..initialised(kinetra_collider_def_init) };
    assert_eq!(kinetra_shape_create_sphere(0.5, Some(&mut collider.shape)), KinetraStatus::Ok);
    let mut body = KinetraBodyDef { colliders: &collider, collider_count: 1, ..initialised(kinetra_body_def_init) };
    // SAFETY: each pointer is to one item.
    unsafe {
        let status = kinetra_world_create(MaybeUninit::new(KinetraNumber::F64), &settings, Some(&mut world));
        assert_eq!(status, KinetraStatus::Ok);
        for index in 0..400 {
            body.pose.position.x = f64::from(index);
            assert_eq!(kinetra_body_add(world, &body, Some(&mut Default::default())), KinetraStatus::Ok);
        }
    }
    world
}

unsafe extern "C-unwind" fn failing_hook(_: *mut c_void, _: *mut KinetraPendingContact) {
    panic!("a deliberate failure");
}

unsafe extern "C-unwind" fn in_turn(_: *mut c_void, count: u32, task: KinetraTask, job: *mut c_void) {
    // SAFETY: the task is given its own job.
    (0..count).for_each(|_| unsafe { task.unwrap()(job) });
}

#[test]
fn a_panic_becomes_a_status_and_spoils_only_its_world() {
    let bystander = row_of_balls();
    for lends_threads in [false, true] {
        let (world, context) = (row_of_balls(), std::ptr::null_mut());
        // SAFETY: neither callback reads its context, and the message is a string.
        unsafe {
            if lends_threads {
                assert_eq!(kinetra_world_lend_threads(world, 2, Some(in_turn), context), KinetraStatus::Ok);
            }
            assert_eq!(kinetra_world_step_with_hook(world, 0.01, Some(failing_hook), context), KinetraStatus::Internal);
            assert!(CStr::from_ptr(kinetra_last_error()).to_str().unwrap().contains("a deliberate failure"));
        }
        assert_eq!(kinetra_world_step(world, 0.01), KinetraStatus::Internal);
        assert_eq!(kinetra_world_destroy(world), KinetraStatus::Ok);
        assert_eq!(kinetra_world_step(bystander, 0.01), KinetraStatus::Ok);
    }
}
