//! The `completions` verb.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::console::{Console, Source};

/// Print a script that completes learnlet's verbs and options in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(learnlet completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    // The generator panics if it cannot write, so it is not given the pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "learnlet", &mut script);
    Ok(console.print(&Source { source: String::from_utf8(script)? })?)
}
