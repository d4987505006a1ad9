//! Runs a stored acceptor over two inputs on every word of 8 symbols, and counts what that costs.

#![no_std]
#![no_main]

use core::hint::black_box;

use learnlet_core::automata::Symbol;
use learnlet_core::automata::acceptor::Acceptor;
use learnlet_core::model::Model;
use learnlet_firmware::host;
use learnlet_firmware::measure::Costs;

learnlet_firmware::main!(main);

const LENGTH: usize = 8;

fn main() {
    let mut buffer = [0; 1024];
    let model =
        defmt::unwrap!(Model::from_words(host::with_argument(host::Input::open).read(&mut buffer)));
    let automaton = defmt::unwrap!(Acceptor::from_model(&model));
    let (mut costs, mut scratch) = (Costs::default(), [0; Acceptor::scratch_words(64)]);
    for number in 0..1_u16 << LENGTH {
        let word: [Symbol; LENGTH] = core::array::from_fn(|place| Symbol(number >> place & 1));
        let mut accepts = || black_box(&automaton).accepts(black_box(&word), &mut scratch);
        costs.record(|| _ = black_box(accepts()));
        if accepts() == Ok(true) {
            defmt::info!("accepted={}", number);
        }
    }
    defmt::info!("each={}", costs.mean() / LENGTH as u32);
}
