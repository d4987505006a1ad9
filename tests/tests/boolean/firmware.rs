//! Rules and their learner under QEMU.

use learnlet::boolean::{self, Domain, Examples};
use learnlet_core::model::{Kind, Model};
use learnlet_tests::firmware::{Board, Firmware, value, values};
use rand::RngExt;

#[test]
#[ignore = "needs QEMU"]
fn the_example_names_the_clause_that_each_fault_breaks() {
    for board in Board::ALL {
        let log = Firmware::build("status_words", board).run(&[]);
        let broken: Vec<_> =
            log.lines().filter_map(|line| Some(line.split_once("breaks: ")?.1)).collect();
        assert_eq!(values::<u32>(&log, "row"), [250, 500, 750], "{log}");
        assert_eq!(broken, ["bit 1 = 0 or bit 2 = 0", "bit 1 = 0 or bit 3 = 1", "bit 15 = 0"]);
    }
}

#[test]
#[ignore = "needs QEMU"]
fn a_device_agrees_with_the_host_within_its_budget() {
    let (domain, generator) = (Domain::bits(32).unwrap(), &mut learnlet::generator(1));
    let target = boolean::random_dnf(&domain, 4, 4..=6, generator);
    let words: Vec<u32> = (0..300).map(|_| generator.random()).collect();
    let model = Model { kind: Kind::Rules, body: &target.to_body(), labels: &[] };
    let content = [model.write(&mut [0; 32]).unwrap(), &words].concat();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytemuck::cast_slice(&content)).unwrap();

    let all = Examples::from_rows(&domain, words.chunks(1));
    let good = Examples::from_rows(&domain, all.rows().filter(|row| target.accepts(row)));
    let learned = [1, 2, 3].map(|width| boolean::learn_clauses(&good, width, &|_| ()).unwrap());
    for board in Board::ALL {
        let log = Firmware::build("rule_costs", board).run(&[file.path().to_str().unwrap()]);
        log.lines()
            .filter(|line| line.contains(": "))
            .for_each(|line| println!("{board:?} {line}"));
        assert!(
            values::<bool>(&log, "accepted")
                .into_iter()
                .eq(all.rows().map(|row| target.accepts(row)))
        );
        assert_eq!(
            values::<usize>(&log, "clauses"),
            learned.each_ref().map(|one| one.patterns().len())
        );
        assert_eq!(
            values::<usize>(&log, "passed"),
            learned.each_ref().map(|one| one.accepted(&all).count())
        );
        assert!(value::<u32>(&log, "worst") <= 40, "{board:?}");
    }
}
