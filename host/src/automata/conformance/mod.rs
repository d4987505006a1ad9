//! Conformance testing: the equivalence oracle for a system of which there is no model.
//!
//! ```
//! use learnlet::automata::conformance::{Method, Tester};
//! use learnlet::automata::system::Session;
//! use learnlet::automata::transducer::{LSharp, Machine, Transducer};
//!
//! let hidden = Transducer::numbered(Machine::random(10, 3, 2, &mut learnlet::generator(1)));
//! let mut session = Session::mealy(hidden.simulation());
//! let (mut learner, mut tester) = (LSharp::new(3), Tester::new(Method::HybridAds, learnlet::generator(2)));
//! learnlet::automata::learn(&mut learner, &mut session, &mut tester).finished()?;
//!
//! assert_eq!(learner.hypothesis().minimized(), hidden.machine.minimized());
//! assert_eq!(tester.tested().complete_up_to_states, Some(learner.hypothesis().states() + 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod random;
mod splitting;
mod suite;
mod tester;

pub use suite::{Method, Suite};
pub use tester::{Tested, Tester};
