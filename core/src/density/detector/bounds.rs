//! How much training a false-alarm rate takes. This is the only floating point in the detector,
//! and nothing else calls it.

/// The shortest training that can vouch for a false-alarm rate with 95% confidence.
///
/// The second half of training is a held-out test. If none of its m independent readings alarms,
/// a rate of P is ruled out once (1 - P)^m is below 0.05. Each alarm calls for more.
///
/// ```
/// use learnlet_core::density::detector::shortest_training;
///
/// assert_eq!(shortest_training(0.001), 5990);
/// ```
pub fn shortest_training(false_alarms: f64) -> u32 {
    let held_out = libm::ceil(libm::log(0.05) / libm::log1p(-false_alarms));
    (2.0 * held_out) as u32
}
