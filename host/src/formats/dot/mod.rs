//! Graphviz's DOT language, as a plain graph that every kind of automaton reads and writes.
//!
//! # What is read
//!
//! | What | Forms that are read |
//! |---|---|
//! | The start, which is required | An edge from `__start`, or from a blank or invisible node; `initial=true`; `start=true`; `root=NAME`; or else the only red or bold node |
//! | An accepting state | `shape=doublecircle`, `peripheries=2`, `accepting=true` |
//! | Several inputs on an edge | `a, b`, `a \| b`, or one a line |
//! | A Mealy edge | `a/x`; `a, b / x`; `a/x, b/y`; HTML table rows |
//! | A Moore state | `s0\|x`, `s0 / x`, two lines, or labels that repeat |
//! | Punctuation in a name | `ACK(1,0)`, `a\/b` |
//!
//! The kind follows from the labels, unless the graph has an attribute such as `automaton=mealy`.
//! Set it if every input of a finite automaton has a `/`. With `literal=true`, each edge is one
//! transition, whatever its label holds.
//!
//! A Mealy or Moore machine may not have two transitions for one input. One that it lacks has the
//! output `(undefined)`. These rules are for finite automata:
//!
//! | In the diagram | Meaning |
//! |---|---|
//! | `shape=doublecircle` | The state accepts. |
//! | Several edges for one input | One must accept. In a UFA, all must. |
//! | An edge into a `shape=point` node | All the states that the point leads to must accept. |
//! | No edge for an input | The word is rejected. In a UFA, it is accepted. |
//! | `automaton=dfa`, `nfa`, `ufa` or `afa` | This sets the kind. By default it is the simplest that fits. |
//! | `inputs="a b c"` | This lists the inputs. By default they are the labels, sorted. |
//!
//! [Weighted automata](super::weighted) have labels of their own.
//!
//! # Example
//!
//! ```
//! use learnlet::formats::dot::{Graph, Style};
//!
//! let graph = Graph::parse(r#"digraph { __start -> off; off -> on [label="press/click"] }"#)?;
//! assert_eq!(graph.style(), Style::Mealy);
//! assert_eq!(graph.nodes[graph.start()?].name, "off");
//! assert_eq!(graph.edges[0].label.pairs(), Some(vec![("press".into(), "click".into())]));
//! assert!(graph.to_string().contains("off -> on"));
//! # Ok::<(), learnlet::formats::dot::Error>(())
//! ```

mod drawing;
mod graph;
mod label;
mod lexer;
mod marks;
mod merging;
mod parser;
mod spelling;
#[cfg(test)]
mod tests;
mod writer;

pub use super::Error;
pub(crate) use super::Position;
pub use graph::{Edge, Graph, Node, Start, Style};
pub use label::Label;

/// The attribute of a graph in which each edge is one transition, whatever signs its label holds.
const LITERAL: &str = "literal";
/// The size of the largest DOT file that is read, in bytes.
pub(crate) const MAX_BYTES: u64 = 128 << 20;
/// How deep subgraphs may nest.
pub(crate) const MAX_DEPTH: usize = 64;
/// How many nodes and edges a graph may have, together.
pub(crate) const MAX_ELEMENTS: usize = 4_000_000;
/// How many nodes and merged edges a picture may have, together.
pub(crate) const MAX_DRAWN: usize = 600;
