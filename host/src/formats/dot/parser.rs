//! From tokens to nodes and edges, with subgraphs and default attributes resolved.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::lexer::{Lexer, Token};
use super::{Edge, Error, Label, MAX_BYTES, MAX_DEPTH, MAX_ELEMENTS, Position};

pub(super) type Attributes<'a> = BTreeMap<Cow<'a, str>, Token<'a>>;

/// A graph as the text gives it.
#[derive(Default)]
pub(super) struct Parsed<'a> {
    pub(super) attributes: Attributes<'a>,
    pub(super) nodes: IndexMap<String, (Position, Attributes<'a>), FxBuildHasher>,
    /// The visible edges: an invisible one only steers the layout.
    pub(super) edges: Vec<Edge>,
}

#[derive(Clone, Default)]
struct Defaults<'a> {
    node: Attributes<'a>,
    edge: Attributes<'a>,
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    position: Position,
    graph: Parsed<'a>,
    defaults: Defaults<'a>,
    depth: usize,
    /// Defaults and `{a b} -> {c d}` let a short text ask for any number of copies.
    copied_bytes: usize,
}

pub(super) fn parse(text: &str) -> Result<Parsed<'_>, Error> {
    let mut lexer = Lexer::new(text);
    let (position, token) = lexer.next()?;
    let (graph, defaults) = Default::default();
    let mut parser = Parser { lexer, token, position, graph, defaults, depth: 0, copied_bytes: 0 };
    parser.eat_keyword("strict")?;
    if !parser.eat_keyword("digraph")? {
        return Err(parser.expected("`digraph`"));
    }
    parser.body()?;
    parser.eat(";")?;
    match parser.token {
        Token::End => Ok(parser.graph),
        _ => Err(parser.expected("nothing after the graph")),
    }
}

/// The label among some attributes, where `\N` stands for `node`.
pub(super) fn label(attributes: &Attributes, node: &str) -> Label {
    match attributes.get("label") {
        Some(Token::Html(text)) => Label::from_html(text),
        other => Label::from_quoted(other.and_then(Token::text).unwrap_or_default(), node),
    }
}

/// Whether the `style` among some attributes includes `wanted`.
pub(super) fn has_style(attributes: &Attributes, wanted: &str) -> bool {
    attributes.get("style").and_then(Token::text).is_some_and(|style| style.contains(wanted))
}

fn size(attributes: &Attributes) -> usize {
    let entry = size_of::<(String, Token)>();
    attributes.iter().map(|(key, value)| entry + key.len() + value.text().map_or(0, str::len)).sum()
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>, Error> {
        let token;
        (self.position, token) = self.lexer.next()?;
        Ok(mem::replace(&mut self.token, token))
    }

    #[inline]
    fn eat_if(&mut self, found: bool) -> Result<bool, Error> {
        if found { self.advance().map(|_| true) } else { Ok(false) }
    }

    #[inline]
    fn eat(&mut self, sign: &str) -> Result<bool, Error> {
        self.eat_if(self.token.is_sign(sign))
    }

    fn eat_keyword(&mut self, keyword: &str) -> Result<bool, Error> {
        self.eat_if(self.token.is_keyword(keyword))
    }

    fn expected(&self, what: &str) -> Error {
        self.position.error(format_args!("expected {what}, but found {}", self.token))
    }

    fn value(&mut self, what: &str) -> Result<Token<'a>, Error> {
        if self.token.text().is_some() { self.advance() } else { Err(self.expected(what)) }
    }

    fn name(&mut self, what: &str) -> Result<Cow<'a, str>, Error> {
        Ok(match self.value(what)? {
            Token::Word(text) | Token::Html(text) => text.into(),
            Token::Quoted(text) => text,
            Token::Sign(_) | Token::End => Cow::default(),
        })
    }

    /// Checks the limits before `elements` are added and `bytes` are copied.
    fn reserve(&mut self, at: Position, elements: usize, bytes: usize) -> Result<(), Error> {
        self.copied_bytes = self.copied_bytes.saturating_add(bytes);
        if elements.saturating_add(self.graph.nodes.len() + self.graph.edges.len()) > MAX_ELEMENTS {
            return Err(at.error(format_args!("the graph has over {MAX_ELEMENTS} nodes and edges")));
        }
        if self.copied_bytes as u64 > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(at.error(format_args!("the graph's attributes expand to over {limit} MiB")));
        }
        Ok(())
    }

    /// An optional name, and statements in braces. Returns the nodes that they mention.
    fn body(&mut self) -> Result<Vec<usize>, Error> {
        self.eat_if(self.token.text().is_some())?;
        let start = self.position;
        if !self.eat("{")? {
            return Err(self.expected("`{`"));
        }
        if self.depth > MAX_DEPTH {
            return Err(start.error(format_args!("subgraphs nest over {MAX_DEPTH} deep")));
        }
        self.reserve(start, 0, size(&self.defaults.node) + size(&self.defaults.edge))?;
        let outer = self.defaults.clone();
        let mut mentioned = Vec::new();
        self.depth += 1;
        while !self.eat("}")? {
            if matches!(self.token, Token::End) {
                return Err(start.error("this `{` is never closed"));
            }
            if !self.eat(";")? {
                self.statement(&mut mentioned)?;
            }
        }
        self.depth -= 1;
        self.defaults = outer;
        Ok(mentioned.into_iter().unique().collect())
    }

    fn statement(&mut self, mentioned: &mut Vec<usize>) -> Result<(), Error> {
        let start = self.position;
        if self.eat_keyword("node")? {
            self.attributes().map(|new| self.defaults.node.extend(new))
        } else if self.eat_keyword("edge")? {
            self.attributes().map(|new| self.defaults.edge.extend(new))
        } else if self.eat_keyword("graph")? {
            self.attributes().map(|new| self.set_on_graph(new))
        } else if let Some(nodes) = self.subgraph()? {
            self.chain(start, nodes, mentioned)
        } else {
            let name = self.name("a node, an edge or `}`")?;
            if self.eat("=")? {
                return self.value("a value").map(|value| self.set_on_graph([(name, value)]));
            }
            let nodes = self.nodes(start, name)?;
            self.chain(start, nodes, mentioned)
        }
    }

    fn set_on_graph(&mut self, new: impl IntoIterator<Item = (Cow<'a, str>, Token<'a>)>) {
        if self.depth == 1 {
            self.graph.attributes.extend(new);
        }
    }

    fn subgraph(&mut self) -> Result<Option<Vec<usize>>, Error> {
        let found = self.eat_keyword("subgraph")? || self.token.is_sign("{");
        found.then(|| self.body()).transpose()
    }

    /// The rest of `a:port, b, c`, whose first name has been read.
    fn nodes(&mut self, mut at: Position, mut name: Cow<'a, str>) -> Result<Vec<usize>, Error> {
        let mut nodes = Vec::new();
        loop {
            while self.eat(":")? {
                self.value("a port")?;
            }
            nodes.push(match self.graph.nodes.get_index_of(&*name) {
                Some(known) => known,
                None => {
                    self.reserve(at, 1, size(&self.defaults.node))?;
                    self.graph.nodes.insert_full(name.into(), (at, self.defaults.node.clone())).0
                }
            });
            if !self.eat(",")? {
                return Ok(nodes);
            }
            (at, name) = (self.position, self.name("a node")?);
        }
    }

    /// The rest of `a -> b -> c [attributes]`, or of `a [attributes]`.
    fn chain(
        &mut self,
        start: Position,
        first: Vec<usize>,
        mentioned: &mut Vec<usize>,
    ) -> Result<(), Error> {
        let mut groups = vec![first];
        while self.eat("->")? {
            let at = self.position;
            groups.push(match self.subgraph()? {
                Some(nodes) => nodes,
                None => self.name("a node").and_then(|name| self.nodes(at, name))?,
            });
        }
        if self.token.is_sign("--") {
            return Err(self.position.error("an automaton's edges are directed: write `->`"));
        }
        if self.depth > 1 {
            mentioned.extend(groups.iter().flatten());
        }
        let mut attributes = self.attributes()?;
        if let [nodes] = &groups[..] {
            self.reserve(start, 0, size(&attributes).saturating_mul(nodes.len().max(1) - 1))?;
            nodes.iter().for_each(|&node| self.graph.nodes[node].1.extend(attributes.clone()));
            return Ok(());
        }
        for key in ["label", "style"] {
            if let (None, Some(value)) = (attributes.get(key), self.defaults.edge.get(key).cloned())
            {
                self.reserve(start, 0, value.text().map_or(0, str::len))?;
                attributes.insert(key.into(), value);
            }
        }
        if has_style(&attributes, "invis") {
            return Ok(());
        }
        let label = label(&attributes, "");
        for (sources, targets) in groups.iter().tuple_windows() {
            let count = sources.len().saturating_mul(targets.len());
            self.reserve(start, count, count.saturating_mul(label.glyphs.len()))?;
            let edge = |(&from, &to)| Edge { from, to, label: label.clone(), position: start };
            self.graph.edges.extend(sources.iter().cartesian_product(targets).map(edge));
        }
        Ok(())
    }

    fn attributes(&mut self) -> Result<Attributes<'a>, Error> {
        let mut attributes = Attributes::new();
        while self.eat("[")? {
            while !self.eat("]")? {
                let key = self.name("an attribute or `]`")?;
                let value =
                    if self.eat("=")? { self.value("a value")? } else { Token::Word("true") };
                attributes.insert(key, value);
                let _ = self.eat(",")? || self.eat(";")?;
            }
        }
        Ok(attributes)
    }
}
