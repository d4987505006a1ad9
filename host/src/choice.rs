//! Options that are one of a few words.

/// An option that people choose by a word, in any interface.
///
/// ```
/// use learnlet::Choice;
/// use learnlet::automata::table::Algorithm;
///
/// assert_eq!(Algorithm::parse("NL*"), Some(Algorithm::NlStar));
/// assert_eq!(Algorithm::NlStar.word(), "nlstar");
/// ```
pub trait Choice: Copy + PartialEq + 'static {
    /// Every value, in the order in which to list them.
    const VALUES: &'static [Self];

    /// The words for this value, in lower case. The usual one comes first.
    fn words(self) -> &'static [&'static str];

    /// The usual word for this value.
    fn word(self) -> &'static str {
        self.words()[0]
    }

    /// The value that a word stands for, in any letter case.
    fn parse(word: &str) -> Option<Self> {
        let is_meant = |value: &Self| value.words().iter().any(|w| w.eq_ignore_ascii_case(word));
        Self::VALUES.iter().copied().find(is_meant)
    }
}
