//! Runs the device's detector of each size on readings, for `benches/peers/series.py`.
//!
//! `judge TRAINING` reads what `watch --readings` wrote. For each size it writes little-endian words:
//! the bytes of RAM for a channel, and then each row's highest score, whether it is in alarm, and
//! whether that is raised. With no argument, as under `cargo bench`, it does nothing.

mod shapes;

use std::io::{self, BufWriter, Write};

use anyhow::Result;
use learnlet_core::detector::{BorrowedDetector, Config, moments_for, push_row};

fn main() -> Result<()> {
    let Some(Ok(training)) = std::env::args().nth(1).map(|text| text.parse()) else {
        return Ok(());
    };
    let text = io::read_to_string(io::stdin())?;
    let rows: Vec<Vec<Option<i32>>> =
        text.lines().map(|line| line.split(',').map(|cell| cell.parse().ok()).collect()).collect();
    let channels = rows.first().map_or(1, Vec::len);
    let config = Config { training, ..Config::DEFAULT }.shared_by(channels);

    let mut out = BufWriter::new(io::stdout().lock());
    let mut sizes: Vec<_> = shapes::BUDGETS.into_iter().filter_map(shapes::shape_for).collect();
    sizes.dedup();
    for shape in sizes {
        let (mut memory, mut moments) =
            (vec![0; channels * shape.words()], vec![0; moments_for(channels)]);
        let create = |memory| BorrowedDetector::create(memory, config, shape);
        let mut group =
            memory.chunks_mut(shape.words()).map(create).collect::<Result<Vec<_>, _>>()?;
        group.iter_mut().for_each(|detector| detector.keep_score(true));
        out.write_all(&(4 * shape.words() as u32).to_le_bytes())?;
        for row in &rows {
            let mut greatest = [0; 3];
            push_row(
                &mut group,
                &mut moments,
                |channel| row[channel],
                |_, verdict| {
                    let own = [verdict.score, verdict.is_alarm().into(), verdict.raised.into()];
                    greatest = std::array::from_fn(|part| own[part].max(greatest[part]));
                },
            );
            out.write_all(greatest.map(u32::to_le_bytes).as_flattened())?;
        }
    }
    Ok(out.flush()?)
}
