//! An automaton from queries to a diagram, an expression or a running system.
//!
//! ```
//! use learnlet::learn::{self, automaton::{Kind, Options, Source}};
//!
//! let source = Source::Expression("(a|b)*a(a|b){3}".into());
//! let options = Options { kind: Some(Kind::Nfa), ..Options::default() };
//! let learned = learn::automaton(source, &options, &())?;
//! assert_eq!((learned.report.learner, learned.report.states), ("NL*", 5));
//! assert!(learned.model.diagram()?.to_string().starts_with("digraph"));
//! # Ok::<(), learnlet::Error>(())
//! ```

mod explain;
mod job;
mod keep;
mod known;
mod options;
mod report;
mod source;
pub(crate) mod tables;
mod transducer;
mod weighted;

pub use explain::Explained;
pub use options::{Kind, Learner, Options, Oracle};
pub use report::{Details, Report, Stop, Tested};
pub use source::Source;

use super::{Learned, Unsuitable};
use crate::formats::dot::Style;
use crate::{Error, Observer};
use job::Job;
use keep::Keeper;

/// Learns an automaton of the kind that `options` ask for, or else of the source's own.
///
/// A run that meets its budget, or that `observer` stops, gives the best model so far, and its
/// report says so. If the options say where to [save](Options::save), that happens however the run
/// ends.
pub fn automaton(
    mut source: Source,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Learned<Report>, Error> {
    options.check()?;
    let keeper = &Keeper::new(options.save.as_deref());
    if let Source::System(system) = &mut source {
        system.interrupt_on(keeper.interrupted.clone());
    }
    let job = Job { options, observer, keeper };
    let learned = keeper.attend(source.is_system(), observer, || learn(job, source));
    keeper.finish(learned.as_ref().ok().map(|learned| &learned.model), observer)?;
    learned
}

fn learn(job: Job, source: Source) -> Result<Learned<Report>, Error> {
    let options = job.options;
    let needs_weights =
        options.prime.is_some() || matches!(source, Source::Formula { .. } | Source::Tree { .. });
    let samples = matches!(options.oracle, Some(Oracle::Random | Oracle::Pac));
    let by_table = matches!(options.learner, Some(Learner::Table(_)))
        || options.kind == Some(Kind::Dfa)
            && (samples || options.explain || options.suffixes.is_some());
    // A running system's queries are costly, and L# asks the fewest.
    let by_lsharp = options.learner == Some(Learner::LSharp)
        || !by_table
            && (source.is_system() || matches!(options.oracle, Some(Oracle::Conformance(_))));

    let style = source.style();
    let has_outputs = matches!(style, Style::Mealy | Style::Moore);
    let outcome = match options.kind {
        Some(Kind::Weighted) => weighted::learn(job, source),
        Some(_) if needs_weights => Err(Unsuitable::WeightedOnly.into()),
        None if needs_weights || options.learner == Some(Learner::Hankel) => {
            weighted::learn(job, source)
        }
        None if style == Style::Weighted && !by_table => weighted::learn(job, source),
        kind @ Some(Kind::Mealy | Kind::Moore) => transducer::learn(job, source, kind),
        None if has_outputs && !by_table => transducer::learn(job, source, None),
        None | Some(Kind::Dfa) if by_lsharp => {
            transducer::learn(job, source, options.kind.or((!has_outputs).then_some(Kind::Dfa)))
        }
        _ => tables::learn(job, source),
    }?;
    Ok(outcome.into())
}
