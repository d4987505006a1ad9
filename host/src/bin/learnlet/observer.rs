//! The console as the library's observer.

use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use learnlet::{Note, Observer, Progress};

use crate::advice;
use crate::console::Console;

/// How long work has to stop by itself, before another signal ends it.
const GRACE: Duration = Duration::from_secs(5);

impl Observer for Console {
    fn progress(&self, progress: Progress) {
        Console::progress(self, progress);
    }

    fn note(&self, note: Note) {
        Console::note(self, advice::for_note(&note));
    }

    /// Ctrl-C is caught only once some work has asked, since only such work would stop by itself.
    /// `timeout` and service managers send two signals at once, so only a late one ends the process.
    fn should_stop(&self) -> bool {
        static CATCH: Once = Once::new();
        static INTERRUPTED: OnceLock<Instant> = OnceLock::new();
        CATCH.call_once(|| {
            let caught = ctrlc::set_handler(|| {
                if INTERRUPTED.get_or_init(Instant::now).elapsed() > GRACE {
                    std::process::exit(2);
                }
            });
            if let Err(cause) = caught {
                Console::note(self, format_args!("Ctrl-C will save nothing: {cause}"));
            }
        });
        INTERRUPTED.get().is_some()
    }
}
