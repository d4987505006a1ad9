//! The letters that an expression names.

use std::collections::BTreeSet;

use itertools::Itertools;
use regex_syntax::ast::{self, AssertionKind, Ast, ClassSetItem, Span};
use regex_syntax::hir::{Hir, HirKind};

use super::positions::contains;
use super::{Error, error_at};
use crate::automata::Alphabet;

/// The most letters that ranges may name.
const MAX_NAMED: usize = 4096;

/// The alphabet of an expression. It also refuses the assertions that whole words have no use for.
pub(super) fn of(
    pattern: &str,
    syntax: &Ast,
    inputs: Option<&Alphabet>,
) -> Result<Vec<char>, Error> {
    let letter = |name: &str| name.chars().exactly_one().map_err(|_| Error::LongInput(name.into()));
    let given = inputs.map(|inputs| inputs.names().map(letter).try_collect()).transpose()?;
    let mut outer = Vec::new();
    outer_anchors(syntax, true, true, &mut outer);
    ast::visit(syntax, Letters { pattern, given, named: BTreeSet::new(), outer, folds: false })
}

/// Collects the anchors that hold anyway, since nothing can be matched before or after them.
fn outer_anchors(syntax: &Ast, first: bool, last: bool, found: &mut Vec<Span>) {
    match syntax {
        Ast::Assertion(assertion) => found.extend(match assertion.kind {
            AssertionKind::StartLine | AssertionKind::StartText if first => Some(assertion.span),
            AssertionKind::EndLine | AssertionKind::EndText if last => Some(assertion.span),
            _ => None,
        }),
        Ast::Group(group) => outer_anchors(&group.ast, first, last, found),
        Ast::Alternation(choice) => {
            choice.asts.iter().for_each(|branch| outer_anchors(branch, first, last, found));
        }
        Ast::Concat(concat) => {
            let parts = concat.asts.iter().filter(|part| !matches!(part, Ast::Flags(_)));
            let count = parts.clone().count();
            for (index, part) in parts.enumerate() {
                outer_anchors(part, first && index == 0, last && index + 1 == count, found);
            }
        }
        _ => {}
    }
}

struct Letters<'a> {
    pattern: &'a str,
    given: Option<Vec<char>>,
    named: BTreeSet<char>,
    outer: Vec<Span>,
    /// Whether some part ignores case.
    folds: bool,
}

impl Letters<'_> {
    fn literal(&mut self, literal: &ast::Literal) -> Result<(), Error> {
        let same = |input: &char| {
            *input == literal.c || self.folds && input.to_lowercase().eq(literal.c.to_lowercase())
        };
        if self.given.as_ref().is_some_and(|given| !given.iter().any(same)) {
            let cause = format_args!("the letter {:?} is not among the inputs", literal.c);
            return Err(error_at(self.pattern, &literal.span, cause));
        }
        self.named.insert(literal.c);
        Ok(())
    }

    /// A class such as `\d` or `[:alpha:]` names its ASCII members; so does its negation.
    fn ascii_class(&mut self, span: &Span, negated: bool) {
        let alone = format!("[{}]", &self.pattern[span.start.offset..span.end.offset]);
        if let Ok(HirKind::Class(class)) = regex_syntax::parse(&alone).map(Hir::into_kind) {
            self.named
                .extend(('\0'..='\x7f').filter(|&letter| contains(&class, letter) != negated));
        }
    }

    fn unicode_class(&self, span: &Span) -> Result<(), Error> {
        let cause = "a Unicode class names too many letters: list the inputs";
        self.given.as_ref().map(drop).ok_or_else(|| error_at(self.pattern, span, cause))
    }

    fn flags(&mut self, flags: &ast::Flags) {
        self.folds |= flags.flag_state(ast::Flag::CaseInsensitive) == Some(true);
    }
}

impl ast::Visitor for Letters<'_> {
    type Output = Vec<char>;
    type Err = Error;

    fn visit_pre(&mut self, syntax: &Ast) -> Result<(), Error> {
        match syntax {
            Ast::Literal(literal) => self.literal(literal)?,
            Ast::ClassPerl(class) => self.ascii_class(&class.span, class.negated),
            Ast::ClassUnicode(class) => self.unicode_class(&class.span)?,
            Ast::Flags(set) => self.flags(&set.flags),
            Ast::Group(group) => group.flags().into_iter().for_each(|flags| self.flags(flags)),
            Ast::Assertion(assertion) if !self.outer.contains(&assertion.span) => {
                let cause = "whole words are matched, so the only anchors are a leading ^ and a \
                             closing $; write \\^ or \\$ for the letter";
                return Err(error_at(self.pattern, &assertion.span, cause));
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Error> {
        match item {
            ClassSetItem::Literal(literal) => self.literal(literal)?,
            ClassSetItem::Range(range) if self.given.is_none() => {
                self.named.extend(range.start.c..=range.end.c);
                if self.named.len() > MAX_NAMED {
                    let cause = format_args!("over {MAX_NAMED} letters are named: list the inputs");
                    return Err(error_at(self.pattern, &range.span, cause));
                }
            }
            ClassSetItem::Perl(class) => self.ascii_class(&class.span, class.negated),
            ClassSetItem::Ascii(class) => self.ascii_class(&class.span, class.negated),
            ClassSetItem::Unicode(class) => self.unicode_class(&class.span)?,
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<char>, Error> {
        if self.folds {
            let cases = |letter: &char| {
                [letter.to_lowercase().exactly_one().ok(), letter.to_uppercase().exactly_one().ok()]
            };
            let other_cases = self.named.iter().flat_map(cases).flatten().collect_vec();
            self.named.extend(other_cases);
        }
        Ok(self.given.unwrap_or_else(|| self.named.into_iter().collect()))
    }
}
