//! Formulas and decision trees as text.
//!
//! A formula is terms joined by `|`, and a term is literals joined by `&`, in brackets or not. A
//! tree is `0`, `1` or `variable ? tree : tree`, with the branch for 1 first. `#` starts a comment.
//!
//! A first line `variables: a b c` gives the variables' order. Without one, names such as `x3` stand
//! for `x1`, `x2`, … up to the highest, and other names go in the order of their appearance.
//!
//! ```
//! use learnlet::formats::weighted::text;
//!
//! let (formula, names) = text::formula("x1 & !x3 | x2")?;
//! assert_eq!((formula.terms(), names.join(" ")), (2, "x1 x2 x3".into()));
//! let (tree, names) = text::tree("rain ? (wind ? 0 : 1) : 0")?;
//! assert_eq!((tree.formula().terms(), names.join(" ")), (1, "rain wind".into()));
//! # Ok::<(), text::Error>(())
//! ```

mod parser;
mod tokens;

use learnlet_core::boolean::Literal;

pub use crate::formats::Error;

use self::parser::Parser;
use self::tokens::Kind;
use crate::automata::weighted::{MAX_VARIABLES, Node, SatDnf, Tree};

/// The size of the largest text that is read from a file, in bytes.
pub(crate) const MAX_BYTES: u64 = 4 << 20;

/// Parses a DNF. Returns it with the names of its variables, in order.
pub fn formula(text: &str) -> Result<(SatDnf, Vec<String>), Error> {
    let (mut parser, mut terms) = (Parser::new(text)?, Vec::new());
    loop {
        terms.extend(term(&mut parser)?);
        if !parser.takes(Kind::Or) {
            break;
        }
    }
    parser.expect(Kind::End, "`&`, `|` or the end")?;
    let formula = SatDnf::new(parser.variables(), terms).map_err(|cause| parser.error(cause))?;
    Ok((formula, parser.into_names()))
}

/// Parses a decision tree. Returns it with the names of its variables, in order.
pub fn tree(text: &str) -> Result<(Tree, Vec<String>), Error> {
    let mut parser = Parser::new(text)?;
    let root = node(&mut parser, 0)?;
    parser.expect(Kind::End, "the end")?;
    let tree = Tree::new(parser.variables(), root).map_err(|cause| parser.error(cause))?;
    Ok((tree, parser.into_names()))
}

/// The literals of a term; `None` if it has the constant 0.
fn term(parser: &mut Parser) -> Result<Option<Vec<Literal>>, Error> {
    let (bracketed, mut literals, mut possible) = (parser.takes(Kind::Open), Vec::new(), true);
    loop {
        match parser.constant() {
            Some(constant) => possible &= constant,
            None => {
                let value = !parser.takes(Kind::Not);
                literals.push(Literal::new(parser.variable("a variable")?, value));
            }
        }
        if !parser.takes(Kind::And) {
            break;
        }
    }
    if bracketed {
        parser.expect(Kind::Close, "`&` or `)`, since brackets hold one term of a DNF")?;
    }
    Ok(possible.then_some(literals))
}

fn node(parser: &mut Parser, depth: usize) -> Result<Node, Error> {
    if depth > MAX_VARIABLES {
        return Err(parser.error(format_args!("the tree is over {MAX_VARIABLES} tests deep")));
    }
    let brackets = std::iter::from_fn(|| parser.takes(Kind::Open).then_some(())).count();
    let found = match parser.constant() {
        Some(answer) => Node::Leaf(answer),
        None => {
            let variable = parser.variable("`0`, `1` or a variable")?;
            parser.expect(Kind::Then, "`?`")?;
            let one = node(parser, depth + 1)?;
            parser.expect(Kind::Else, "`:`")?;
            Node::Test(variable, Box::new([node(parser, depth + 1)?, one]))
        }
    };
    (0..brackets).try_for_each(|_| parser.expect(Kind::Close, "`)`"))?;
    Ok(found)
}
