//! From C's pointers to Rust's references.
//!
//! Each function here checks what can be checked. That a sound-looking pointer leads to as much
//! memory as its length says, which nothing else is using, is the caller's promise.

use core::mem::MaybeUninit;
use core::slice;

use learnlet_core::model::Model;

use crate::status::*;

#[inline(always)]
fn check<T>(pointer: *const T, length: usize) -> Result<(), Failure> {
    let is_sound = !pointer.is_null()
        && pointer.is_aligned()
        && length <= isize::MAX as usize / size_of::<T>();
    if !is_sound {
        core::hint::cold_path();
        return Err(Failure(LEARNLET_ERROR_POINTER));
    }
    Ok(())
}

/// Something to read.
#[inline(always)]
pub(crate) unsafe fn input<'a, T>(pointer: *const T) -> Result<&'a T, Failure> {
    check(pointer, 1).map(|()| unsafe { &*pointer })
}

/// A place for a result, which may not be initialised.
#[inline(always)]
pub(crate) unsafe fn output<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>, Failure> {
    check(pointer, 1).map(|()| unsafe { &mut *pointer.cast() })
}

/// An array to read. An empty one may be null.
#[inline(always)]
pub(crate) unsafe fn array<'a, T>(start: *const T, length: usize) -> Result<&'a [T], Failure> {
    match length {
        0 => Ok(&[]),
        _ => check(start, length).map(|()| unsafe { slice::from_raw_parts(start, length) }),
    }
}

/// Elements to work in, of which there must be at least `needed`. An empty array may be null.
#[inline(always)]
pub(crate) unsafe fn memory<'a, T>(
    start: *mut T,
    length: usize,
    needed: usize,
) -> Result<&'a mut [T], Failure> {
    match length {
        _ if length < needed => Err(Failure(LEARNLET_ERROR_NO_ROOM)),
        0 => Ok(&mut []),
        _ => check(start, length).map(|()| unsafe { slice::from_raw_parts_mut(start, length) }),
    }
}

/// A model whose header and checksum are sound.
#[inline(always)]
pub(crate) unsafe fn model<'a>(start: *const u32, words: usize) -> Result<Model<'a>, Failure> {
    check(start, words)?;
    // Moving the model whole would link `memcpy`, for its padding.
    match &Model::from_words(unsafe { slice::from_raw_parts(start, words) }) {
        Ok(model) => Ok(Model { kind: model.kind, body: model.body, labels: &[] }),
        Err(error) => Err((*error).into()),
    }
}

/// An array of words that C holds, and that is really a [`Slot`] for an `Inner`.
pub(crate) trait Handle: Sized {
    type Inner;
    /// What the first word holds once the rest is valid. Small, so that an M0 compares it at once.
    const TAG: usize;

    /// Fills the handle with what `make` gives. If that fails, the handle stays as it was.
    #[inline(always)]
    unsafe fn set_up(
        handle: *mut Self,
        make: impl FnOnce() -> Result<Self::Inner, Failure>,
    ) -> Status {
        status(|| {
            let slot = slot(handle)?;
            let inner = MaybeUninit::new(make()?);
            unsafe { slot.write(Slot { tag: Self::TAG, inner }) };
            Ok(())
        })
    }

    #[inline(always)]
    unsafe fn get<'a>(handle: *const Self) -> Result<&'a Self::Inner, Failure> {
        unsafe { inner(handle.cast_mut()).map(|inner| &*inner) }
    }

    #[inline(always)]
    unsafe fn get_mut<'a>(handle: *mut Self) -> Result<&'a mut Self::Inner, Failure> {
        unsafe { inner(handle).map(|inner| &mut *inner) }
    }
}

#[repr(C)]
struct Slot<T> {
    tag: usize,
    inner: MaybeUninit<T>,
}

#[inline(always)]
fn slot<H: Handle>(handle: *mut H) -> Result<*mut Slot<H::Inner>, Failure> {
    const {
        assert!(size_of::<Slot<H::Inner>>() <= size_of::<H>(), "the handle needs more words");
        assert!(align_of::<Slot<H::Inner>>() <= align_of::<H>());
    }
    check(handle, 1).map(|()| handle.cast())
}

#[inline(always)]
unsafe fn inner<H: Handle>(handle: *mut H) -> Result<*mut H::Inner, Failure> {
    let slot = slot(handle)?;
    match unsafe { (*slot).tag } == H::TAG {
        true => Ok(unsafe { &raw mut (*slot).inner }.cast()),
        false => Err(Failure(LEARNLET_ERROR_HANDLE)),
    }
}
