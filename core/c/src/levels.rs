//! A fixed level set of one reading.

use learnlet_core::density::Region;

use crate::boundary::{self, Handle, output};
use crate::status::{Status, status};

/// The intervals that `learnlet levels` found, run in place.
#[repr(C)]
pub struct Levels {
    opaque: [usize; 3],
}

impl Handle for Levels {
    type Inner = Region<'static>;
    const TAG: usize = 0xD2;
}

/// Validates a level set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_levels_load(
    levels: *mut Levels,
    model: *const u32,
    model_words: usize,
) -> Status {
    unsafe {
        Levels::set_up(levels, || Ok(Region::from_model(&boundary::model(model, model_words)?)?))
    }
}

/// How far a reading is from the nearest interval: 0 inside, and UINT32_MAX if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn learnlet_levels_distance(
    levels: *const Levels,
    reading: i32,
    distance: *mut u32,
) -> Status {
    status(|| unsafe {
        output(distance)?.write(Levels::get(levels)?.distance(reading));
        Ok(())
    })
}
