//! Tells Snake's cases from those of other problems.

use super::instance;
use crate::model::corpus::Case;

/// Cases are taken for those of another problem once this many are no games.
const MOST_REFUSALS: usize = 16;

/// Returns nothing if the cases may be Snake's: some input is a game with a turn, or all are games. Three
/// numbers such as 5, 0 and 0 are a game too, but as likely the input of another problem.
///
/// A user who mistyped a game needs to see the fault, so that is returned as a line for a message.
pub fn unless_games(cases: &[Case]) -> Option<String> {
    let mut faults = Vec::new();
    for case in cases {
        let Ok(contents) = case.open() else { continue };
        let Ok(start) = contents.input.head(1 << 12) else {
            continue;
        };
        // A long input that does not start like a game is not worth reading.
        let may_be_game = start.len() < 1 << 12 || instance::has_line_like_turn(&start);
        let game = may_be_game
            .then(|| instance::read_content(&contents.input).ok())
            .flatten();
        match game {
            Some(Ok(game)) if game.has_turn() => return None,
            Some(Ok(_)) => {}
            Some(Err(fault)) if instance::has_line_like_turn(&start) => {
                faults.push(format!(
                    "\n  as a Snake game: {}:{fault}",
                    case.input.name()
                ));
            }
            _ => faults.push(String::new()),
        }
        if faults.len() == MOST_REFUSALS {
            break;
        }
    }
    faults.into_iter().next()
}
