//! What each device learner reaches in each budget of RAM, and at what cost, under QEMU.
//!
//! Prints Markdown tables, and draws `target/memory.svg`. If `PYTHON` names an interpreter that has
//! emlearn, that runs too.

mod emlearn;
mod shapes;
mod store;
mod suite;

use std::{env, fs};

use anyhow::Result;
use learnlet::formats::plot::{self, Chart, Layer, Scale};
use learnlet_core::detector::{BorrowedDetector, Config};
use learnlet_tests::firmware::{Board, Firmware, value};
use learnlet_tests::link::{Image, probes};
use learnlet_tests::root;

use crate::shapes::{BUDGETS, shape_for};

/// What a learner costs on one board.
#[derive(Clone, Copy, Default)]
struct Cost {
    mean: u64,
    worst: u64,
    flash: u64,
    stack: u64,
}

/// One size of a learner.
struct Row {
    ram: usize,
    setting: String,
    quality: u32,
    /// In the order of [`Board::ALL`].
    costs: Vec<Cost>,
}

struct Study {
    title: &'static str,
    quality: &'static str,
    rows: Vec<Row>,
    peer: Option<Row>,
}

fn main() -> Result<()> {
    let peer = env::var_os("PYTHON").map(|python| emlearn::measure(python.as_ref())).transpose()?;
    let study = |title, quality, rows| Study { title, quality, rows, peer: None };
    let by_width = |row| (format!("width {}", row + 1), format!("probe_clauses_{}", row + 1));
    let whole = |probe: &'static str| move |_| ("the whole budget".into(), probe.into());
    let studies = [
        Study { peer, ..study("Detector", "faults found, %", detectors()?) },
        study("Clause learner", "bad words rejected, %", measure("sized_clauses", "", by_width)),
        study("L*", "states learned", measure("sized_automata", "lstar", whole("probe_lstar"))),
        study(
            "Hankel learner over GF(2)",
            "dimension learned",
            measure("sized_automata", "hankel", whole("probe_hankel_gf2")),
        ),
    ];
    studies.iter().for_each(Study::print);
    store::print();
    Ok(fs::write(
        root().join("target/memory.svg"),
        plot::stack(&studies.each_ref().map(Study::chart))?,
    )?)
}

/// Runs a program on every board. Each line of its log is a row, for which `name` gives the
/// setting, and the probe that links the same code.
fn measure(program: &str, argument: &str, name: impl Fn(usize) -> (String, String)) -> Vec<Row> {
    let runs =
        Board::ALL.map(|board| (Firmware::build(program, board).run(&[argument]), probes(board)));
    let row = |(index, line): (usize, &str)| {
        let (setting, probe) = name(index);
        let costs = runs.iter().map(|(log, archive)| {
            let own = log.lines().nth(index).expect("every board reaches the same sizes");
            assert_eq!(value::<u32>(own, "quality"), value::<u32>(line, "quality"));
            let flash = Image::link(archive, &[&probe]).expect("the probe links").flash;
            Cost {
                mean: value(own, "mean"),
                worst: value(own, "worst"),
                flash,
                stack: value(own, "stack"),
            }
        });
        Row {
            ram: value(line, "ram"),
            setting,
            quality: value(line, "quality"),
            costs: costs.collect(),
        }
    };
    runs[0].0.lines().enumerate().map(row).collect()
}

fn detectors() -> Result<Vec<Row>> {
    let (runs, file) = (suite::runs().concat(), tempfile::NamedTempFile::new()?);
    let mut rows = Vec::new();
    for shape in BUDGETS.into_iter().filter_map(shape_for) {
        let (mut memory, mut score) = (vec![0; shape.words()], suite::Score::default());
        for run in &runs {
            let mut detector = BorrowedDetector::create(&mut memory, Config::DEFAULT, shape)?;
            score.add(
                &run.iter().map(|&reading| detector.push(reading).is_alarm()).collect::<Vec<_>>(),
            );
        }
        let header = [shape.views(), shape.bins(), suite::ROWS].map(|number| number as i32);
        let words = header.into_iter().chain(runs.concat());
        fs::write(&file, words.flat_map(i32::to_le_bytes).collect::<Vec<_>>())?;

        let setting = format!(
            "views: {}, bins: {}; {:.2}% false alarms",
            shape.views(),
            shape.bins(),
            score.false_alarms()
        );
        let name = |_| (setting.clone(), "probe_detector_push".into());
        let measured = measure("sized_detector", &file.path().to_string_lossy(), name);
        rows.extend(measured.into_iter().map(|row| Row { quality: score.found(), ..row }));
    }
    Ok(rows)
}

impl Study {
    fn best_within(&self, budget: usize) -> Option<&Row> {
        self.rows.iter().rfind(|row| row.ram <= budget)
    }

    fn print(&self) {
        println!("### {}\n", self.title);
        println!("| Budget | RAM | Setting | {} | Mean | Worst | Flash | Stack |", self.quality);
        println!("|--:|--:|---|--:|--:|--:|--:|--:|");
        let rows = BUDGETS.iter().map(|&budget| (budget.to_string(), self.best_within(budget)));
        for (budget, row) in rows.chain(self.peer.iter().map(|peer| (String::new(), Some(peer)))) {
            let Some(Row { ram, setting, quality, costs }) = row else {
                println!("| {budget} | | does not fit | | | | | |");
                continue;
            };
            let each = |figure: fn(&Cost) -> u64| {
                costs.iter().map(|cost| figure(cost).to_string()).collect::<Vec<_>>().join(" / ")
            };
            let figures =
                [each(|c| c.mean), each(|c| c.worst), each(|c| c.flash), each(|c| c.stack)];
            println!("| {budget} | {ram} | {setting} | {quality} | {} |", figures.join(" | "));
        }
        println!();
    }

    fn chart(&self) -> Chart {
        let point = |budget: usize, row: &Row| (budget as f64, f64::from(row.quality));
        let own =
            BUDGETS.iter().filter_map(|&budget| Some(point(budget, self.best_within(budget)?)));
        let peer =
            self.peer.iter().map(|peer| Layer::line(BUDGETS.map(|budget| point(budget, peer))));
        let chart = Chart::new(self.title, "budget of RAM, bytes", self.quality)
            .x_scale(Scale::Log)
            .x_range(110.0..19_000.0)
            .x_ticks(BUDGETS.map(|budget| (budget as f64, budget.to_string())))
            .with(Layer::line_with_points(own).label("learnlet"))
            .with_all(peer.map(|layer| layer.label("emlearn, trained on a host")));
        if self.quality.ends_with('%') {
            chart.y_range(0.0..105.0)
        } else {
            chart.y_scale(Scale::Log)
        }
    }
}
