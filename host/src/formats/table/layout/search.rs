//! How many lines are waited for before a layout is chosen.

use super::head::Head;
use super::{Found, Layout};
use crate::formats::table::lines::{Flow, Window};
use crate::formats::table::{Error, MAX_LINE_BYTES, Options, Problem};

/// The lines that decide a layout, comments and blank lines aside.
const USUAL_LINES: usize = 256;
/// If no layout explains those, more are looked at, up to this many.
const MOST_LINES: usize = 4096;
/// A live stream that pauses after this many lines is started on, however doubtful they are.
const ENOUGH_LINES: usize = 64;
const MAX_HEAD_BYTES: usize = 20 * MAX_LINE_BYTES;

/// Finds the layout of the unused lines, and uses none. Also returns whether it is final, or had to
/// be chosen early because a live stream has paused.
pub(crate) fn search(window: &mut Window, options: &Options) -> Result<(Found, bool), Error> {
    let (mut wanted, mut tried) = (USUAL_LINES, 0);
    loop {
        let (bytes, flow) = (window.rest().len(), window.flow);
        if flow != Flow::Lines || bytes > 2 * tried || bytes > MAX_HEAD_BYTES {
            tried = bytes;
            window.join_signs(wanted);
            let head = Head::new(window.rest(), window.line, wanted, flow == Flow::End);
            let is_final = head.is_full || flow == Flow::End;
            if is_final || flow == Flow::Lull && !head.lines.is_empty() {
                match find(&head, window, options) {
                    Ok(found) if !found.is_likely && head.is_full && wanted < MOST_LINES => {
                        (wanted, tried) = (4 * wanted, 0);
                        continue;
                    }
                    Ok(found) if found.is_plain => return Ok((found, is_final)),
                    found if is_final || head.lines.len() >= ENOUGH_LINES => {
                        return Ok((found?, is_final));
                    }
                    _ => {}
                }
            }
            if bytes > MAX_HEAD_BYTES {
                return Err(Error::new(&window.name, None, Problem::LongPreamble));
            }
        }
        window.extend()?;
    }
}

fn find(head: &Head, window: &Window, options: &Options) -> Result<Found, Error> {
    // A board may send a few wrong bytes as it starts, but text does not have them in every line.
    let is_binary = |text: &str| text.trim_matches('\0').contains('\0');
    match &head.lines[..] {
        [] => Err(Error::new(&window.name, None, Problem::Empty)),
        lines if 2 * lines.iter().filter(|line| is_binary(line.text)).count() > lines.len() => {
            Err(window.error(lines[0].number, Problem::NotText))
        }
        lines => Layout::find(head, options).map_err(|(index, problem)| match problem {
            Problem::NoSuchColumn { .. } | Problem::AmbiguousColumn(_) => {
                Error::new(&window.name, None, problem)
            }
            _ => window.error(lines[index].number, problem),
        }),
    }
}
