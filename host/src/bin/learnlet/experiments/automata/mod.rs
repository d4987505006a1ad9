//! The experiments of chapter 4.

mod compare;
mod families;
mod non_residual;
mod random_targets;
mod trial;

use learnlet::automata::targets;

use crate::console::Console;
use families::Family;

#[derive(clap::Subcommand)]
pub enum Experiment {
    /// AL* ends with a state that is not residual, and AL** does not
    #[command(
        visible_alias = "lemma-4.23",
        after_help = "Example:\n  learnlet experiment non-residual"
    )]
    NonResidual(non_residual::Args),
    /// The five table learners on random AFAs of 7 states (section 4.4.2)
    #[command(after_help = "Example:\n  learnlet experiment rat1 --count 1000 --plot rat1.svg")]
    Rat1(random_targets::Args),
    /// The five table learners on random AFAs of 6 states (section 4.4.2)
    #[command(after_help = "Example:\n  learnlet experiment rat2 --count 1000 --csv rat2.csv")]
    Rat2(random_targets::Args),
    /// A_n for n up to --count: residual AFAs far smaller than any NFA or UFA
    #[command(
        visible_alias = "theorem-4.32",
        after_help = "Example:\n  learnlet experiment family-a --count 4"
    )]
    FamilyA(families::Args),
    /// B_n for n up to --count: UFAs far smaller than any residual AFA
    #[command(
        visible_alias = "theorem-4.33",
        after_help = "Example:\n  learnlet experiment family-b --count 6"
    )]
    FamilyB(families::Args),
    /// The complement of B_n: NFAs far smaller than any residual AFA
    #[command(after_help = "Example:\n  learnlet experiment family-co-b --count 6")]
    FamilyCoB(families::Args),
    /// C_n for n up to --count: residual AFAs doubly exponentially smaller than any DFA
    #[command(
        visible_alias = "theorem-4.35",
        after_help = "Example:\n  learnlet experiment family-c --count 2"
    )]
    FamilyC(families::Args),
    Compare(compare::Args),
}

impl Experiment {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::NonResidual(args) => non_residual::run(&args, console),
            Self::Rat1(args) => random_targets::run("RAT1", targets::rat1, &args, console),
            Self::Rat2(args) => random_targets::run("RAT2", targets::rat2, &args, console),
            Self::FamilyA(args) => families::run(Family::A, &args, console),
            Self::FamilyB(args) => families::run(Family::B, &args, console),
            Self::FamilyCoB(args) => families::run(Family::CoB, &args, console),
            Self::FamilyC(args) => families::run(Family::C, &args, console),
            Self::Compare(args) => compare::run(&args, console),
        }
    }
}
