//! The store of models in flash.

mod cuts;
mod mock;
mod released;

use embassy_futures::block_on;
use embedded_storage::nor_flash::NorFlashErrorKind;
use learnlet_core::detector::Detector;
use learnlet_core::flash::{Blocking, Error, Geometry, Store};
use learnlet_core::model::{Error as ModelError, Kind, Model};
use rand::RngExt;

use self::mock::Mock;

/// A model of `length` words that shares none of its body with that of another `save`.
fn model(save: u32, length: u32) -> Vec<u32> {
    let body: Vec<_> =
        (0..length - 5).map(|at| (save << 16 | at).wrapping_mul(0x9E37_79B9)).collect();
    mock::words(&Model { kind: Kind::Detector, body: &body, labels: &[] })
}

#[test]
fn the_range_for_a_life_lasts_it_and_a_page_less_does_not() {
    fn check<const WORD: usize, const PAGE: usize>(words: u32) {
        let (saves, endurance) = (200, 7);
        let pages = Mock::<WORD, PAGE>::for_life(words, saves, endurance).wear.len();
        let lasts = |pages| {
            let mut flash = Mock::<WORD, PAGE>::erased(pages);
            (0..saves).for_each(|save| flash.save(&model(save, words)).unwrap());
            assert_eq!(flash.dumped(), Some(model(saves - 1, words)));
            flash.wear.iter().all(|&erasures| erasures <= endurance)
        };
        assert!(lasts(pages) && !lasts(pages - 1), "{words} words in {pages} pages of {PAGE}");
    }
    // Around the lengths at which a seal, and then a word, needs another page.
    for words in [6, 116, 117, 244, 245, 250, 251, 500] {
        check::<4, 1024>(words);
    }
    check::<1, 128>(30);
    check::<256, 256>(58);
    check::<256, 4096>(59);
}

#[test]
fn a_page_of_128_kib_takes_many_saves_between_erasures() {
    let mut flash = Mock::<32, { 128 * 1024 }>::erased(2);
    (0..26).for_each(|save| flash.save(&model(save, 2423)).unwrap());
    assert_eq!(flash.wear, [1, 1]);
    assert_eq!(flash.load(), Ok(Some(model(25, 2423))));
}

#[test]
fn a_refused_save_changes_nothing() {
    let mut flash = Mock::<4, 1024>::erased(3);
    flash.save(&model(0, 100)).unwrap();
    let before = flash.bytes.clone();
    assert_eq!(flash.save(&model(1, 100)[..99]), Err(Error::Model(ModelError::Truncated)));
    assert_eq!(flash.save(&model(1, 1000)), Err(Error::Full));
    assert_eq!(flash.save(&model(1, 500)), Err(Error::Full));
    let nothing = block_on(flash.boot().save_detectors::<Detector>(&[]));
    assert_eq!(nothing, Err(Error::Model(ModelError::Malformed)));
    assert_eq!(flash.bytes, before);
}

#[test]
fn a_range_or_a_geometry_that_cannot_work_is_refused() {
    for (start, end) in [(0, 0), (0, 1024), (4, 2052), (0, 2052), (4096, 0)] {
        let store = Store::new(Blocking(Mock::<4, 1024>::erased(4)), start..end);
        assert_eq!(store.err(), Some(Error::Range));
    }
    for (page, write, read) in
        [(64, 4, 1), (1024, 512, 1), (1024, 0, 1), (1024, 4, 0), (1024, 3, 1), (1024, 128, 128)]
    {
        assert_eq!(Geometry::new(page, write, read), None);
    }
}

#[test]
fn any_damaged_byte_costs_at_most_the_last_save() {
    let mut flash = Mock::<4, 1024>::erased(2);
    (0..8).for_each(|save| flash.save(&model(save, 30)).unwrap());
    // Six copies of 168 bytes fill the first page.
    let last = 1024 + 168..1024 + 2 * 168;
    for at in 0..flash.bytes.len() {
        let mut damaged = flash.clone();
        damaged.bytes[at] ^= 1 << (at % 8);
        let expected = Some(model(if last.contains(&at) { 6 } else { 7 }, 30));
        assert_eq!((damaged.dumped(), damaged.load()), (expected.clone(), Ok(expected)), "{at}");
    }
}

#[test]
fn damage_to_the_only_copy_is_reported_and_saving_goes_on() {
    let mut flash = Mock::<4, 1024>::erased(2);
    flash.save(&model(0, 100)).unwrap();
    flash.bytes[200] ^= 1;
    assert_eq!(flash.load(), Err(Error::Corrupted));
    flash.save(&model(1, 100)).unwrap();
    assert_eq!(flash.load(), Ok(Some(model(1, 100))));
    block_on(flash.boot().erase()).unwrap();
    assert_eq!(flash.load(), Ok(None));
}

#[test]
fn other_data_in_the_range_is_no_model_and_is_overwritten() {
    let mut generator = learnlet::generator(1);
    for bytes in [vec![0; 4096], (0..4096).map(|_| generator.random()).collect()] {
        let mut flash = Mock::<4, 1024>::new(bytes);
        assert_eq!(flash.load(), Ok(None));
        flash.save(&model(0, 300)).unwrap();
        assert_eq!(flash.load(), Ok(Some(model(0, 300))));
    }
}

#[test]
fn a_worn_page_is_passed_over_or_else_reported() {
    let mut flash = Mock::<4, 1024>::erased(8);
    flash.worn_out = Some(2);
    for save in 0..20 {
        flash.save(&model(save, 300)).unwrap();
        assert_eq!(flash.load(), Ok(Some(model(save, 300))));
    }
    let mut flash = Mock::<4, 1024>::erased(4);
    flash.worn_out = Some(2);
    flash.save(&model(0, 300)).unwrap();
    assert_eq!(flash.save(&model(1, 300)), Err(Error::ReadBack));
    assert_eq!(flash.load(), Ok(Some(model(0, 300))));
}

#[test]
fn a_glitch_is_not_taken_for_damage_nor_a_dead_flash_for_an_empty_one() {
    let mut flash = Mock::<4, 1024>::erased(4);
    (0..2).for_each(|save| flash.save(&model(save, 300)).unwrap());
    flash.load().unwrap();
    for read in 0..flash.reads {
        flash.glitches = read..read + 1;
        assert_eq!(flash.load(), Ok(Some(model(1, 300))));
    }
    flash.glitches = 0..usize::MAX;
    let (dead, steps) = (Error::Flash(NorFlashErrorKind::Other), flash.steps);
    assert_eq!((flash.load(), flash.save(&model(2, 300))), (Err(dead), Err(dead)));
    assert_eq!(flash.steps, steps);
}

#[test]
fn a_range_may_grow_at_either_end() {
    let mut flash = Mock::<4, 1024>::erased(5);
    // The third copy takes the last page and the first.
    (0..3).for_each(|save| flash.save(&model(save, 300)).unwrap());
    let mut grown = Mock::<4, 1024>::new([&[0; 2048], &*flash.bytes, &[0; 1024]].concat());
    assert_eq!(grown.load(), Ok(Some(model(2, 300))));
    cuts::cut_everywhere(&grown, &model(3, 40));
}

#[test]
fn a_stores_futures_may_move_between_threads() {
    fn run<T>(future: impl Future<Output = T> + Send) -> T {
        block_on(future)
    }
    let (mut flash, mut detectors) = (Mock::<4, 4096>::erased(2), [<Detector>::default()]);
    run(flash.boot().save_detectors(&detectors)).unwrap();
    assert_eq!(run(flash.boot().load_detectors(&mut detectors)), Ok(true));
}
