//! The console as the library's observer.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use learnlet::{Note, Observer, Progress};

use crate::advice;
use crate::console::Console;

impl Observer for Console {
    fn progress(&self, progress: Progress) {
        Console::progress(self, progress);
    }

    fn note(&self, note: Note) {
        Console::note(self, advice::for_note(&note));
    }

    /// Ctrl-C is caught only once some work has asked, since only such work would stop by itself.
    /// A second Ctrl-C ends the process.
    fn should_stop(&self) -> bool {
        static CATCH: Once = Once::new();
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        CATCH.call_once(|| {
            let caught = ctrlc::set_handler(|| {
                if INTERRUPTED.swap(true, Ordering::Relaxed) {
                    std::process::exit(2);
                }
            });
            if let Err(cause) = caught {
                Console::note(self, format_args!("Ctrl-C will save nothing: {cause}"));
            }
        });
        INTERRUPTED.load(Ordering::Relaxed)
    }
}
