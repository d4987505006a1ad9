//! The words and signs of a formula or a tree.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Constant(bool),
    Not,
    And,
    Or,
    Then,
    Else,
    Open,
    Close,
    Comma,
    Other,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: usize,
    pub column: usize,
}

/// The tokens of a text, and then its end.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut end) = (Vec::new(), (1, 1));
    let in_name = |character: char| character.is_alphanumeric() || character == '_';
    for (line, whole) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let (mut rest, mut column) = (whole.split('#').next().unwrap_or_default(), 1);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                _ if in_name(first) => rest.find(|next| !in_name(next)).unwrap_or(rest.len()),
                '&' | '|' if rest[1..].starts_with(first) => 2,
                _ => first.len_utf8(),
            };
            let (text, after) = rest.split_at(length);
            if !first.is_whitespace() {
                tokens.push(Token { kind: kind(text, first), text, line, column });
                end = (line, column + text.chars().count());
            }
            (rest, column) = (after, column + text.chars().count());
        }
    }
    tokens.push(Token { kind: Kind::End, text: "", line: end.0, column: end.1 });
    tokens
}

fn kind(text: &str, first: char) -> Kind {
    match &*text.to_ascii_lowercase() {
        "0" | "false" => Kind::Constant(false),
        "1" | "true" => Kind::Constant(true),
        "!" | "~" | "¬" | "not" => Kind::Not,
        "&" | "&&" | "*" | "∧" | "and" => Kind::And,
        "|" | "||" | "+" | "∨" | "or" => Kind::Or,
        "?" => Kind::Then,
        ":" => Kind::Else,
        "(" => Kind::Open,
        ")" => Kind::Close,
        "," => Kind::Comma,
        _ if first.is_alphabetic() || first == '_' => Kind::Name,
        _ => Kind::Other,
    }
}
