//! What the flash store costs, with the detector's encoder and decoder.

use learnlet_tests::firmware::{Board, Firmware, value};
use learnlet_tests::link::{Image, probes};

pub fn print() {
    let logs = Board::ALL.map(|board| Firmware::build("store_costs", board).run(&[]));
    println!("### The flash store\n");
    println!(
        "| Detector | Bytes stored | Worst save | Worst load | Stack |\n|---|--:|--:|--:|--:|"
    );
    for (index, line) in logs[0].lines().enumerate() {
        let own = logs.each_ref().map(|log| log.lines().nth(index).expect("every board has each"));
        let figures =
            ["save", "load", "stack"].map(|key| own.map(|it| value::<String>(it, key)).join(" / "));
        let [preset, bytes] = ["preset", "bytes"].map(|key| value::<String>(line, key));
        println!("| {preset} | {bytes} | {} |", figures.join(" | "));
    }
    println!("\n| Code | Flash |\n|---|--:|");
    for (code, probe) in [
        ("`save` and `load`", "probe_store_words"),
        ("The detector's encoder, and its decoder of both versions", "probe_detector_in_pieces"),
        ("`save_detectors` and `load_detectors`, with those", "probe_store_detectors"),
    ] {
        let flash =
            |board| Image::link(&probes(board), &[probe]).expect("it links").flash.to_string();
        println!("| {code} | {} |", Board::ALL.map(flash).join(" / "));
    }
}
