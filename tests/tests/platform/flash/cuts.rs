//! Wherever the power fails, the old model or the new one comes back.

use rand::RngExt;

use super::mock::{Mock, TEARS, Tear};
use super::model;

/// Cuts a save at each of its steps. Then the next save must work.
pub fn cut_everywhere<const WORD: usize, const PAGE: usize>(flash: &Mock<WORD, PAGE>, new: &[u32]) {
    let (old, next) = (flash.clone().load().unwrap(), model(100, new.len() as u32));
    for power in 0.. {
        for tear in TEARS {
            let mut cut = flash.clone();
            (cut.power, cut.tear, cut.generator) = (power, tear, learnlet::generator(power as u64));
            if cut.save(new).is_ok() {
                return assert!(power * WORD > 4 * new.len());
            }
            let (loaded, dumped) = (cut.load().unwrap(), cut.dumped());
            assert!(loaded == dumped || !matches!(tear, Tear::Bits(_)), "step {power}, {tear:?}");
            for found in [loaded, dumped] {
                assert!(found == old || found.as_deref() == Some(new), "step {power}, {tear:?}");
            }
            assert_eq!(cut.save(&next), Ok(()), "step {power}, {tear:?}");
            assert_eq!(cut.load().unwrap().as_ref(), Some(&next), "step {power}, {tear:?}");
        }
    }
}

#[test]
fn a_cut_at_any_step_leaves_the_old_model_or_the_new() {
    /// In the least range, until every page has been erased and used again.
    fn check<const WORD: usize, const PAGE: usize>(words: u32, saves: u32) {
        let mut flash = Mock::<WORD, PAGE>::for_life(words, 0, 1);
        for save in 0..saves {
            cut_everywhere(&flash, &model(save, words));
            flash.save(&model(save, words)).unwrap();
        }
        assert!(flash.wear.iter().all(|&erasures| erasures >= 2));
    }
    check::<4, 1024>(60, 10);
    check::<16, 512>(300, 4);
    check::<1, 128>(26, 4);
    check::<256, 256>(100, 4);
}

/// Most saves are cut, so a cut often meets what earlier ones left. The models differ in length.
fn cut_again_and_again<const WORD: usize, const PAGE: usize, const READ: usize>(
    fresh: Mock<WORD, PAGE, READ>,
    words: u32,
    saves: u32,
) {
    let mut generator = learnlet::generator(words.into());
    for tear in TEARS {
        let mut flash = fresh.clone();
        flash.tear = tear;
        // The last model whose save returned `Ok`, and each that was cut since.
        let mut allowed = vec![None];
        for save in 0..saves {
            let new = model(save, generator.random_range(words / 2..=words));
            let mut uncut = flash.clone();
            assert_eq!(uncut.save(&new), Ok(()), "save {save}, {tear:?}");
            let steps = uncut.steps - flash.steps;
            flash.power = match generator.random_range(0..5) {
                0 => usize::MAX,
                1 => 0,
                2 => steps - 1,
                _ => generator.random_range(0..steps),
            };
            if flash.save(&new).is_ok() {
                allowed.clear();
            }
            allowed.push(Some(new));
            let loaded = flash.load().unwrap();
            assert!(allowed.contains(&loaded), "save {save}, {tear:?}");
            // Unless words are unsteady, what was loaded once does not give way to an older model.
            if tear != Tear::Unsteady {
                allowed = vec![loaded];
            }
        }
    }
}

#[test]
fn cut_after_cut_loses_nothing_on_any_geometry() {
    fn least<const WORD: usize, const PAGE: usize, const READ: usize>(words: u32, saves: u32) {
        cut_again_and_again(Mock::<WORD, PAGE, READ>::for_life(words, 0, 1), words, saves);
    }
    least::<1, 128, 1>(100, 200);
    least::<2, 128, 4>(27, 200);
    least::<128, 128, 1>(60, 200);
    least::<4, 1024, 1>(700, 200);
    least::<3, 264, 1>(130, 200);
    least::<8, 2048, 8>(100, 200);
    least::<64, 256, 64>(100, 200);
    least::<256, 4096, 1>(1018, 100);
    least::<1, 4096, 1>(300, 100);
    least::<32, { 128 * 1024 }, 1>(8000, 12);
    cut_again_and_again(Mock::<4, 1024>::erased(24), 2423, 100);
    cut_again_and_again(Mock::<8, 256>::erased(11), 100, 200);
}
