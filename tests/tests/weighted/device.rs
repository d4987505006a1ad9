//! The core at a fixed capacity, with a field chosen at compile time.

use learnlet::automata::weighted::{self, Automaton, Representation, Shape, witness};
use learnlet::automata::{Learner, LearnerError, Symbol};
use learnlet::field::Vectorized;
use learnlet::theory::targets::weighted as families;
use learnlet_core::automata::weighted::{HankelLearner, Layer, Stored};
use learnlet_core::field::{Field, Gf2, Zp};
use learnlet_core::model::{self, Model};
use learnlet_core::storage::Borrowed;
use learnlet_tests::firmware::{Board, Firmware, values};

/// Learns in step with the host, until done or full, and returns the dimension that was reached.
fn learn_beside_the_host<const TABLE: usize, const RECORDS: usize>(
    field: impl Field,
    dimension: usize,
) -> usize {
    let host_field = Vectorized(field.prime());
    let target = families::dense(host_field, 2, dimension, &mut learnlet::generator(7)).unwrap();
    let mut system = |word: &[Symbol]| target.weight(word);
    let (mut table, mut records) =
        (heapless::Vec::<u32, TABLE>::new(), heapless::Vec::<u32, RECORDS>::new());
    let mut scratch = heapless::Vec::<u32, 64>::new();
    let [table, records, scratch] =
        [table.as_mut_view(), records.as_mut_view(), scratch.as_mut_view()].map(Borrowed);
    let query = heapless::Vec::<Symbol, 32>::new();
    let mut device =
        HankelLearner::any_length(2, Layer::new(field, table, records), scratch, query);
    let mut host = weighted::learner(host_field, 2, Shape::AnyLength);

    while let Some(word) = witness(device.hypothesis(), &target).unwrap() {
        let result = device.refine(&mut system, &word);
        host = host.with_max_width(device.hypothesis().dimension());
        assert_eq!(host.refine(&mut system, &word).is_ok(), result.is_ok());
        assert_eq!(
            Automaton::copy_of(device.hypothesis()).unwrap(),
            Automaton::copy_of(host.hypothesis()).unwrap()
        );
        if let Err(error) = result {
            assert_eq!(error, LearnerError::Full);
            break;
        }
    }
    let mut flash = [u32::MAX; 512];
    let saved = Model::from_words(device.hypothesis().save(&mut flash).unwrap()).unwrap();
    assert_eq!(
        witness(&Stored::from_model_over(&saved, field).unwrap(), host.hypothesis()).unwrap(),
        None
    );
    assert_eq!(Stored::from_model_over(&saved, Zp::<13>).err(), Some(model::Error::Malformed));
    assert_eq!(device.hypothesis().save(&mut [0; 12]), Err(model::Error::NoRoom));
    device.hypothesis().dimension()
}

#[test]
fn a_device_learns_what_the_host_does() {
    assert!(learn_beside_the_host::<256, 1024>(Gf2::default(), 40) > 32);
    assert_eq!(learn_beside_the_host::<256, 1024>(Zp::<251>, 8), 8);
    assert_eq!(learn_beside_the_host::<256, 1024>(Zp::<2_147_483_647>, 8), 8);
}

#[test]
fn a_full_buffer_leaves_the_last_hypothesis() {
    // Five states take (3 × 5 + 2) × 5 words.
    assert_eq!(learn_beside_the_host::<85, 1024>(Zp::<251>, 8), 5);
    assert_eq!(learn_beside_the_host::<84, 1024>(Zp::<251>, 8), 4);
    assert!(learn_beside_the_host::<256, 20>(Zp::<251>, 8) < 7);
}

#[test]
#[ignore = "needs QEMU"]
fn firmware_learns_saves_and_runs_two_automata() {
    for board in Board::ALL {
        let log = Firmware::build("weighted", board).run(&[]);
        assert_eq!(values::<u32>(&log, "dimension"), [14, 3], "{board:?}: {log}");
        assert_eq!(values::<u32>(&log, "wrong"), [0, 0], "{board:?}: {log}");
    }
}
